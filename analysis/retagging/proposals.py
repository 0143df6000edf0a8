"""The genres to propose for an album, and whether they may take the place of what it has."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from analysis.audio.verdicts import BUILT_IN_MODEL, TRUSTED_CONFIDENCE, Verdict
from analysis.evidence import Evidence
from analysis.genres.given import Genres
from analysis.retagging.albums import Album, AlbumKind
from analysis.retagging.answers import Answer, Answers
from analysis.retagging.spelling import capitalised
from analysis.tags import Kind, Tag, tag_key, vocabulary_of
from analysis.tags.ancestors import roots_of
from crawler.files.labels import Label
from crawler.identity.artists import NOBODY
from crawler.store.album_genres import album_genres

# Chosen. `benchmarks/retag.py` shows what they do to right and to wrong tags.
DEFAULT_STYLES = 3
LEAST_TO_ADD = 0.5  # confidence in a genre, to write it where there is none
LEAST_TO_REPLACE = 0.85
MOST_FOR_PRESENT = 0.03  # probability of the present genre, for it to be replaced
LEAST_STYLE = 0.3

_NO_GENRE = re.compile(
    r"other|unknown( genre)?|<unknown>|misc(ellaneous)?|none|genre|default|general|unclassifiable"
    r"|\(?\d{3}\)?|\W*|(https?://|www\.).*",
    re.I,
)
# These name a purpose or an origin, which music of any genre can have.
_PURPOSES = {"soundtrack", "comedy", "spoken word", "children's music"}
_PURPOSE_OR_ORIGIN = {*_PURPOSES, "religious", "world"}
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
        self.answers = Answers(evidence, options.genres, options.train)
        self.choices = album_genres(evidence.db)

    def propose(self, album: Album) -> Proposal:
        # A tag that was set in another program since the choice is the user's later word.
        if (chosen := self.choices.get(album.key)) and (album.genres or () in chosen):
            return choice(album, chosen.get(album.genres, ()), "your choice for this album")
        present = [genre for genre in album.genres if not _NO_GENRE.fullmatch(genre)]
        kind = AlbumKind.SPOKEN if self.answers.are_spoken(album.files) else album.kind
        if kind and (present or kind in _NOT_THE_ARTISTS):
            return Proposal((), None, f"{kind} keeps what it has")
        answer = None if album.artist == NOBODY else self.answers.of_artist[album.artist]
        sound = self.answers.verdict(album.files)
        if answer and answer.genre and not self._sounds_otherwise(answer, sound):
            new = self._by_artist(album, answer)
            if present:
                return self._against_present(album, present, new, answer)
        else:
            new = self._by_sound(album, answer, sound)
        if present or not new.genres:
            return new
        if (new.confidence or 0) < self._least_to_add(answer):
            return new._replace(reason=f"{new.reason}; too uncertain to write")
        return new._replace(change=Change.REPLACE if album.genres else Change.ADD)

    def _by_artist(self, album: Album, answer: Answer) -> Proposal:
        reason = f"{'your label for' if answer.is_given else 'the genre of'} {answer.artist}"
        styles = [style for style, sure in self.answers.styles[album.artist] if sure >= LEAST_STYLE]
        if not answer.is_given:
            # One film score does not make an artist's other albums soundtracks.
            foreign = _PURPOSES - self._families([self.vocabulary.read(answer.genre or "")])
            styles = [s for s in styles if not self._families([self.vocabulary.read(s)]) & foreign]
        genres = self._distinct([answer.genre or "", *styles])[: 1 + self.options.styles]
        reason += ", by sound alone" * answer.by_sound_alone
        return Proposal([capitalised(genre) for genre in genres], answer.confidence, reason)

    def _by_sound(self, album: Album, answer: Answer | None, sound: Verdict | None) -> Proposal:
        """Sound fills an empty tag, and never replaces one."""
        if answer and answer.status == "other":
            return Proposal((), None, f"{answer.artist} is {answer.closest}, which is not listed")
        if sound and self.answers.sound and (sound.trusted or not answer or answer.by_sound_alone):
            if sound.label is None:
                return Proposal((), None, sound.reason)
            reason = f"its sound, by {self.answers.sound.model}"
            if answer and answer.genre:
                reason += f"; {answer.artist} is otherwise {answer.genre}"
            genre = self.answers.classification.labels.names[sound.label]
            return Proposal([capitalised(genre)], sound.confidence, reason)
        if answer:
            amount = "too little" if answer.closest else "nothing"
            return Proposal((), None, f"{amount} is known of {answer.artist}")
        if album.artist_name:
            return Proposal((), None, f"{album.artist_name} is not in the collection")
        return Proposal((), None, "it has no artist tag")

    def _sounds_otherwise(self, answer: Answer, sound: Verdict | None) -> bool:
        """Whether a trusted model, which knows the artist's genre, gives the album another."""
        if not (self.answers.sound and sound and sound.trusted) or answer.is_given:
            return False
        label = self.answers.classification.labels.find(answer.genre or "")
        return label not in (-1, sound.label) and self.answers.sound.knows(label)

    def _least_to_add(self, answer: Answer | None) -> float:
        """To the built-in model, a genre that it does not know can sound almost as sure."""
        built_in = self.answers.sound and self.answers.sound.model == BUILT_IN_MODEL
        by_sound = answer is None or answer.by_sound_alone
        return TRUSTED_CONFIDENCE if built_in and by_sound else LEAST_TO_ADD

    def _against_present(
        self, album: Album, present: list[str], new: Proposal, answer: Answer
    ) -> Proposal:
        labels = self.answers.classification.labels
        tags = [self.vocabulary.read(part) for genre in present for part in self._parts(genre)]
        numbers = set(map(labels.nearest, present))
        main = self.vocabulary.read(answer.genre or "")
        # The user's label overrules a sibling, such as Punk for Metal; the evidence does not.
        if answer.is_given:
            related = any(self._is_under(tag, main) or self._is_under(main, tag) for tag in tags)
        else:
            related = not self._families(tags).isdisjoint(self._families([main]))
        if related or labels.find(answer.genre or "") in numbers - {-1}:
            extended = self._distinct([*present, *new.genres[1:]])
            if self.options.add_styles and len(extended) > len(present) == 1:
                return new._replace(genres=extended, change=Change.EXTEND)
            why = "the present tag is of that family"
        elif -1 in numbers or (labels.are_genres and any(t.kind is not Kind.GENRE for t in tags)):
            why = "the present tag is none that bandkin could have given"
        elif self._families(tags) & _PURPOSE_OR_ORIGIN:
            why = "the present tag names a purpose or an origin"
        elif answer.is_given:
            why = ""
        elif main.is_root and not new.genres[1:] and not all(tag.is_root for tag in tags):
            why = "the present tag is narrower"
        else:
            why = self._doubt(album, answer, main, tags, list(numbers))
        if why:
            return new._replace(reason=f"{new.reason}; {why}")
        return new._replace(change=Change.REPLACE)

    def _doubt(
        self, album: Album, answer: Answer, main: Tag, present: list[Tag], labels: list[int]
    ) -> str:
        """Why the evidence does not clearly beat the present tags; empty if it does."""
        likelihood = self.answers.classification.scores[album.artist, labels].sum()
        if (answer.confidence or 0) < LEAST_TO_REPLACE or likelihood > MOST_FOR_PRESENT:
            return "not sure enough to replace the present tag"
        if answer.by_sound_alone:
            return "sound replaces no tag"
        if main.name in _PURPOSE_OR_ORIGIN:
            return "the two need not exclude each other"
        if album.artist in self.evidence.artists.namesakes:
            return "the evidence may be about a namesake"
        if self._families(present) & self._families(self.answers.mentioned(album.artist)):
            return "the evidence mentions the present genre too"
        sound = self.answers.verdict(album.files)
        sounds_present = sound and sound.trusted and sound.label in labels
        return "but it sounds like its present tag" if sounds_present else ""

    def _parts(self, genre: str) -> list[str]:
        """Pop/Rock is two genres, and Singer/Songwriter one."""
        return [genre] if self.vocabulary.known(genre) else re.split(r"\s*[/,|]\s*", genre)

    def _families(self, tags: Iterable[Tag]) -> set[str]:
        return {root for tag in tags for root in roots_of(self.vocabulary, tag)}

    def _is_under(self, tag: Tag, other: Tag) -> bool:
        parents = (self.vocabulary.tags[name] for name in tag.parents)
        return tag.name == other.name or any(self._is_under(each, other) for each in parents)

    def _distinct(self, genres: Sequence[str]) -> list[str]:
        """One spelling of each. A broad genre's other names, as "Heavy Metal", are styles."""
        by_key: dict[str, str] = {}
        for genre in genres:
            known = self.vocabulary.known(genre)
            by_key.setdefault(tag_key(known.name if known and not known.is_root else genre), genre)
        return list(by_key.values())


def choice(album: Album, genres: Sequence[str], reason: str) -> Proposal:
    """Genres that the user chose; none at all leaves the album as it is."""
    if not genres or tuple(genres) == album.genres:
        return Proposal(genres, None, reason)
    return Proposal(genres, 1.0, reason, Change.REPLACE if album.genres else Change.ADD)
