"""The genres to propose for an album, and whether they may take the place of what it has."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from analysis.audio.verdicts import BUILT_IN_MODEL, TRUSTED_CONFIDENCE, TrackGenres, Verdict
from analysis.evidence import Evidence
from analysis.features import amounts_of
from analysis.genres import Classification, Recipe, classify
from analysis.genres.arrays import GIVEN
from analysis.genres.given import Genres
from analysis.genres.methods import DEFAULT_METHOD, TRAINED_METHOD
from analysis.retagging.albums import Album, AlbumKind
from analysis.retagging.spelling import capitalised
from analysis.tags import Kind, Tag, tag_key, vocabulary_of
from analysis.tags.ancestors import roots_of
from analysis.tags.cleaning import clean_tags
from crawler.files.labels import Label
from crawler.identity.artists import NOBODY
from crawler.store.album_genres import album_genres

# Chosen. `benchmarks/retag.py` shows what they do to right and to wrong tags.
DEFAULT_STYLES = 3
LEAST_TO_ADD = 0.5  # confidence in a genre, to write it where there is none
LEAST_TO_REPLACE = 0.85
MOST_FOR_PRESENT = 0.03  # probability of the present genre, for it to be replaced
LEAST_STYLE = 0.3
LEAST_MENTION = 0.1  # weight of an artist's tag, for it to speak for the present genre

_NO_GENRE = re.compile(
    r"other|unknown( genre)?|<unknown>|misc(ellaneous)?|none|genre|default|general|unclassifiable"
    r"|\(?\d{3}\)?|\W*|(https?://|www\.).*",
    re.I,
)
# These name a purpose or an origin, which music of any genre can have.
_PURPOSE_OR_ORIGIN = {
    "soundtrack",
    "comedy",
    "spoken word",
    "children's music",
    "religious",
    "world",
}
_NOT_THE_ARTISTS = (AlbumKind.CHRISTMAS, AlbumKind.SOUNDTRACK, AlbumKind.SPOKEN)


class Change(StrEnum):
    KEEP = "keep"
    ADD = "add"
    EXTEND = "extend"  # the present genres, and styles after them
    REPLACE = "replace"


class Proposal(NamedTuple):
    """With `Change.KEEP`, the genres are only what the evidence suggests."""

    genres: Sequence[str]
    confidence: float | None
    reason: str
    change: Change = Change.KEEP


@dataclass(frozen=True)
class Options:
    genres: Genres | None = None
    train: Sequence[Label] = ()
    styles: int = DEFAULT_STYLES
    add_styles: bool = False
    encoding: str | None = None  # of old ID3 tags


class Proposer:
    def __init__(self, evidence: Evidence, options: Options) -> None:
        self.evidence, self.options = evidence, options
        self.vocabulary = vocabulary_of(evidence)
        self.choices = album_genres(evidence.db)

    def propose(self, album: Album) -> Proposal:
        # A tag that was set in another program since the choice is the user's later word.
        if (chosen := self.choices.get(album.key)) and (album.genres or () in chosen):
            return choice(album, chosen.get(album.genres, ()), "your choice for this album")
        present = [genre for genre in album.genres if not _NO_GENRE.fullmatch(genre)]
        kind = AlbumKind.SPOKEN if self._sounds_spoken(album) else album.kind
        if kind and (present or kind in _NOT_THE_ARTISTS):
            return Proposal((), None, f"{kind} keeps what it has")
        answer, sound = self._answer(album), self._verdict(album)
        if self._differs_from_artist(answer, sound) or not (answer and answer.genre):
            proposal = self._by_sound(album, answer, sound)
        else:
            proposal = self._by_artist(album, answer, sound)
            if present:
                return self._against_present(album, present, proposal, answer, sound)
        if present or not proposal.genres:
            return proposal
        # Below this, a genre that the built-in model does not know could sound the same.
        guessed = (
            self._sound and self._sound.model == BUILT_IN_MODEL and not self._is_known(album.artist)
        )
        if (proposal.confidence or 0) < (TRUSTED_CONFIDENCE if guessed else LEAST_TO_ADD):
            return proposal._replace(reason=f"{proposal.reason}; too uncertain to write")
        return proposal._replace(change=Change.REPLACE if album.genres else Change.ADD)

    def _by_artist(self, album: Album, answer: Any, sound: Verdict | None) -> Proposal:
        reason = f"{'your label for' if answer.status == GIVEN else 'the genre of'} {answer.artist}"
        if not self._is_known(album.artist) and answer.status != GIVEN:
            reason += ", by sound alone"
        elif sound and sound.trusted and self._name(sound) == answer.genre:
            reason += "; it sounds like it"
        styles = [s for s, sure in self._styles.get(album.artist, ()) if sure >= LEAST_STYLE]
        genres = self._distinct([answer.genre, *styles])[: 1 + self.options.styles]
        return Proposal([capitalised(genre) for genre in genres], answer.confidence, reason)

    def _by_sound(self, album: Album, answer: Any, sound: Verdict | None) -> Proposal:
        """Sound fills an empty tag, and never replaces one."""
        if answer and answer.status == "other":
            return Proposal((), None, f"{answer.artist} is {answer.closest}, which is not listed")
        if self._sound and sound and sound.label is not None:
            if sound.trusted or not (answer and self._is_known(album.artist)):
                reason = f"its sound, by {self._sound.model}"
                if answer and answer.genre:
                    reason += f"; {answer.artist} is otherwise {answer.genre}"
                return Proposal([capitalised(self._name(sound))], sound.confidence, reason)
        elif sound and not (answer and answer.closest):
            return Proposal((), None, sound.reason)
        if answer:
            lack = "too little" if answer.closest else "nothing"
            return Proposal((), None, f"{lack} is known of {answer.artist}")
        if not album.artist_name:
            return Proposal((), None, "it has no artist tag")
        return Proposal((), None, f"{album.artist_name} is not in the collection")

    def _against_present(
        self, album: Album, present: list[str], new: Proposal, answer: Any, sound: Verdict | None
    ) -> Proposal:
        def keep(why: str) -> Proposal:
            return new._replace(reason=f"{new.reason}; {why}")

        tags = [self.vocabulary.read(part) for genre in present for part in self._parts(genre)]
        families = {name for tag in tags for name in self._families(tag)}
        labels = [self._found.labels.nearest(genre) for genre in present]
        main = self.vocabulary.read(answer.genre)
        if self._found.labels.find(answer.genre) in set(labels) - {-1} or families & self._families(
            main
        ):
            genres = self._distinct([*present, *new.genres[1:]])[
                : len(present) + self.options.styles
            ]
            if self.options.add_styles and len(genres) > len(present) == 1:
                return new._replace(genres=genres, change=Change.EXTEND)
            return keep("the present tag is of that family")
        if -1 in labels or (self._found.labels.are_genres and not all(map(self._families, tags))):
            return keep("the present tag is none that bandkin could have given")
        if families & _PURPOSE_OR_ORIGIN or (
            main.name in _PURPOSE_OR_ORIGIN and answer.status != GIVEN
        ):
            return keep("the two need not exclude each other")
        if answer.status != GIVEN:
            likelihood = self._found.scores[album.artist, list(set(labels))].sum()
            if answer.confidence < LEAST_TO_REPLACE or likelihood > MOST_FOR_PRESENT:
                return keep("not sure enough to replace the present tag")
            if not self._is_known(album.artist):
                return keep("sound replaces no tag")
            if album.artist in self.evidence.artists.namesakes:
                return keep("the evidence may be about a namesake")
            if families & self._mentioned(album.artist):
                return keep("the evidence mentions the present genre too")
            if sound and sound.trusted and sound.label in labels:
                return keep("but it sounds like its present tag")
        is_narrow = any(tag.kind is Kind.GENRE and not tag.is_root for tag in tags)
        if is_narrow and main.is_root and not new.genres[1:] and answer.status != GIVEN:
            return keep("the present tag is narrower")
        return new._replace(change=Change.REPLACE)

    def _differs_from_artist(self, answer: Any, sound: Verdict | None) -> bool:
        """Whether a model that has shown its worth, and knows the artist's genre, gives another."""
        if not (self._sound and answer and answer.genre and sound and sound.trusted):
            return False
        label = self._found.labels.find(answer.genre)
        return (
            answer.status != GIVEN and label not in (-1, sound.label) and self._sound.knows(label)
        )

    def _name(self, sound: Verdict) -> str:
        return self._found.labels.names[sound.label or 0]

    def _parts(self, genre: str) -> list[str]:
        """ "Pop/Rock" is two genres, and "Singer/Songwriter" one."""
        return [genre] if self.vocabulary.known(genre) else re.split(r"\s*[/,|]\s*", genre)

    def _families(self, tag: Tag) -> set[str]:
        return roots_of(self.vocabulary, tag)

    def _distinct(self, genres: Sequence[str]) -> list[str]:
        by_key: dict[str, str] = {}
        for genre in genres:
            known = self.vocabulary.known(genre)
            is_alias_of_broad = known and known.is_root and tag_key(known.name) != tag_key(genre)
            by_key.setdefault(
                tag_key(known.name if known and not is_alias_of_broad else genre), genre
            )
        return list(by_key.values())

    def _mentioned(self, artist: int) -> set[str]:
        """The broad genres of an artist's styles and of its stronger tags."""
        tags = [self.vocabulary.read(style) for style, _ in self._styles.get(artist, ())]
        if "tags" in self._found.problem.kinds:
            cleaned = clean_tags(self.evidence)
            row = cleaned.weights[[artist]]
            tags += [cleaned.entries[tag] for tag in row.indices[row.data >= LEAST_MENTION]]
        return {name for tag in tags for name in self._families(tag)}

    def _answer(self, album: Album) -> Any:
        return None if album.artist == NOBODY else self._answers[album.artist]

    def _is_known(self, artist: int) -> bool:
        """Whether there is evidence about it besides its sound."""
        return artist != NOBODY and bool(self._amounts[artist])

    def _verdict(self, album: Album) -> Verdict | None:
        rows = self._rows(album)
        return self._sound.verdict(rows) if self._sound and rows else None

    def _sounds_spoken(self, album: Album) -> bool:
        return bool(self._sound and self._sound.spoken(self._rows(album)))

    def _rows(self, album: Album) -> list[int]:
        return [row for file in album.files if (row := self._row_of.get(file)) is not None]

    @cached_property
    def _found(self) -> Classification:
        genres, train = self.options.genres, self.options.train
        recipe = Recipe(TRAINED_METHOD if train else DEFAULT_METHOD)
        return classify(self.evidence, genres, recipe, train)

    @cached_property
    def _answers(self) -> list[Any]:
        return list(self._found.table())

    @cached_property
    def _styles(self) -> dict[int, list[tuple[str, float]]]:
        found: dict[int, list[tuple[str, float]]] = {}
        if self._found.labels.are_genres:
            styles = self._found.styles
            columns = (styles.artist.tolist(), styles.style.tolist(), styles.confidence.tolist())
            for artist, style, confidence in zip(*columns, strict=True):
                found.setdefault(artist, []).append((styles.names[style], confidence))
        return found

    @cached_property
    def _amounts(self) -> Any:
        return amounts_of(self.evidence, set(self._found.problem.kinds) - {"audio"})

    @cached_property
    def _sound(self) -> TrackGenres | None:
        return self._found.sound if self.evidence.origins("tracks") else None

    @cached_property
    def _row_of(self) -> dict[Any, int]:
        tracks = self._sound.tracks if self._sound else ()
        return {track.file: row for row, track in enumerate(tracks)}


def choice(album: Album, genres: Sequence[str], reason: str) -> Proposal:
    """Genres that the user chose; none at all leaves the album as it is."""
    if not genres or tuple(genres) == album.genres:
        return Proposal(genres, None, reason)
    return Proposal(genres, 1.0, reason, Change.REPLACE if album.genres else Change.ADD)
