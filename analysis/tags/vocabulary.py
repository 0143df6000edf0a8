"""What a tag means: its usual spelling, its kind, and its place in the genre tree."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from importlib import resources
from typing import NamedTuple

from crawler.config.tags import TagSettings
from crawler.errors import BandkinError, did_you_mean
from crawler.names import loose_key, name_key


class Kind(StrEnum):
    GENRE = "genre"
    MOOD = "mood"
    PLACE = "place"
    ERA = "era"
    STYLE = "style"  # instruments, voices, roles
    PERSONAL = "personal"  # about the listener, not the music
    OTHER = "other"


class Tag(NamedTuple):
    name: str
    kind: Kind
    # A genre's parents, the main one first; for another kind, the genre that it hints at.
    parents: tuple[str, ...] = ()
    is_root: bool = False  # then it has no main parent


class Spelling(NamedTuple):
    text: str
    everyday: bool  # also an ordinary word, as "house" is


INDENT = 2
MAX_COMPOUND_WORDS = 5

_AND = re.compile(r"&|(?<=[\s-])'?n'?(?=[\s-])|'n'")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_PLAIN_WORDS = re.compile(r"(?!the )[a-z0-9]+(?: (?!n )[a-z0-9]+)*")
_WORD_BREAK = re.compile(r"[\s/,_-]+")
_CONJUNCTION = re.compile(r" (?:and|&) ")
# Wikidata's and Wikipedia's names: "trap (music genre)", "music of Cuba".
_PAGE_TITLE_EXTRAS = re.compile(r"^music of (?:the )?| \([^()]*\)$")
_YEAR = re.compile(r"(19|20)\d\d")
_PERSONAL = re.compile(
    r"\b(i|i'm|i've|ive|my|me|fav\w*|best|seen|heard|listen(ed|s)?|playlists?|awesome|"
    r"amazing|great|good|shit|fucking|love (it|this|at))\b"
)


def tag_key(spelling: str) -> str:
    """Spellings with equal keys are one tag: "Hip-Hop" and "hiphop", "R&B" and "r and b"."""
    if _PLAIN_WORDS.fullmatch(lower := spelling.lower()):  # the usual case needs no more
        return lower.replace(" ", "")
    plain = name_key(spelling)
    return _NOT_ALPHANUMERIC.sub("", _AND.sub("and", loose_key(plain))) or plain


class Vocabulary:
    """The bundled tags, with the user's changes and the names of any further genres."""

    def __init__(
        self, settings: TagSettings | None = None, more_genres: Iterable[str] = ()
    ) -> None:
        self._more_genres = set(map(tag_key, more_genres))
        self.tags: dict[str, Tag] = {}  # by name
        self.spellings: dict[str, list[Spelling]] = {}
        self.broad: list[str] = []
        self._name_of_key: dict[str, str] = {}
        for name, above, aliases, parents in _read_outline("genres.txt"):
            if name.startswith("*"):
                name = name[1:]
                self.broad.append(name.rstrip("?"))
            self._define([name, *aliases], Kind.GENRE, above[-1:] + parents, is_root=not above)
        for name, above, aliases, parents in _read_outline("other_tags.txt"):
            if above:
                self._define([name, *aliases], Kind(above[0]), parents)
        self.ignored: set[str] = set()
        if settings:
            self._apply(settings)

    def known(self, spelling: str) -> Tag | None:
        """The vocabulary's own entry for a spelling."""
        key = tag_key(spelling)
        name = self._name_of_key.get(key) or self._name_of_key.get(key.removesuffix("music"))
        return self.tags[name] if name else None

    def read(self, spelling: str) -> Tag:
        """Any tag. One made of known words, such as "german hip hop", is a subgenre of its head."""
        if tag := self.known(spelling):
            return tag
        name = name_key(spelling)
        if _YEAR.fullmatch(name):
            return Tag(name, Kind.ERA)
        if tag := self.known(_PAGE_TITLE_EXTRAS.sub("", name)):
            return tag
        parts = self._known_parts(name)
        genres = tuple(dict.fromkeys(p.name for p in reversed(parts) if p.kind is Kind.GENRE))
        if len(genres) > 1 and _CONJUNCTION.search(name):  # a shop's shelf, not a genre
            return Tag(name, Kind.OTHER, genres)
        if tag_key(name) in self._more_genres:
            return Tag(name, Kind.GENRE, self._head_genre(name) or genres)
        if _PERSONAL.search(name):
            return Tag(name, Kind.PERSONAL)
        return Tag(name, Kind.GENRE if genres else Kind.OTHER, genres)

    def is_ignored(self, tag: Tag, spelling: str = "") -> bool:
        """Ignoring a tag's name drops all its spellings; ignoring an alias drops only that."""
        return any(tag_key(text) in self.ignored for text in (tag.name, spelling) if self.ignored)

    def lineage(self, tag: Tag) -> list[str]:
        """A genre, its main parent, that one's main parent, and so on."""
        names = [tag.name]
        while tag.kind is Kind.GENRE and tag.parents and not tag.is_root:
            tag = self.tags[tag.parents[0]]
            names.append(tag.name)
        return names

    def _head_genre(self, name: str) -> tuple[str, ...]:
        """The longest known genre that a name ends in, if any."""
        words = _WORD_BREAK.split(name)
        endings = (self.known(" ".join(words[start:])) for start in range(1, len(words)))
        return tuple(tag.name for tag in endings if tag and tag.kind is Kind.GENRE)[:1]

    def _known_parts(self, name: str) -> list[Tag]:
        """The known tags that make up a name, longest from the right; none if a word is left."""
        words = _WORD_BREAK.split(name)
        parts: list[Tag] = []
        while 0 < len(words) <= MAX_COMPOUND_WORDS:
            for start in range(len(words)):
                if tag := self.known(" ".join(words[start:])):
                    parts.insert(0, tag)
                    break
            else:
                if words[-1] not in ("and", "&"):
                    return []
            del words[start:]
        return parts

    def _define(
        self, spellings: list[str], kind: Kind, parents: list[str], *, is_root: bool = False
    ) -> None:
        name = spellings[0].rstrip("?")
        self.tags[name] = Tag(name, kind, tuple(parents), is_root)
        for spelling in spellings:
            self._spell(Spelling(spelling.rstrip("?"), spelling.endswith("?")), name)

    def _spell(self, spelling: Spelling, name: str) -> None:
        key = tag_key(spelling.text)
        if (before := self._name_of_key.get(key, name)) != name:
            self.spellings[before] = [s for s in self.spellings[before] if tag_key(s.text) != key]
        self._name_of_key[key] = name
        self.spellings.setdefault(name, []).append(spelling)

    def _own_entry(self, spelling: str, kind: Kind) -> Tag:
        """The entry of that very name, made now if the spelling is new or only an alias."""
        tag = self.known(spelling)
        if tag is None or tag_key(tag.name) != tag_key(spelling):
            self._define([name_key(spelling)], kind, [])
            return self.tags[name_key(spelling).rstrip("?")]
        return tag

    def _apply(self, settings: TagSettings) -> None:
        genres = {self._own_entry(g, Kind.GENRE).name: p for g, p in settings.genres.items()}
        for name, spelling in genres.items():
            parents = (self._parent(name, spelling),) if spelling else ()
            self.tags[name] = Tag(name, Kind.GENRE, parents)
            if not parents and name not in self.broad:
                self.broad.append(name)
        for name in genres:
            self._refuse_cycle([name])
        for spelling, kind in settings.kinds.items():
            name = self._own_entry(spelling, Kind(kind)).name
            self.tags[name] = Tag(name, Kind(kind))
        for spelling, meant in settings.aliases.items():
            tag = self.read(meant)
            if tag.name not in self.tags:
                self._define([tag.name], tag.kind, list(tag.parents))
            self._spell(Spelling(spelling, everyday=False), tag.name)
        self.ignored = {tag_key(spelling) for spelling in settings.ignore if spelling.strip()}
        self.broad = [
            name
            for name in self.broad
            if self.tags[name].kind is Kind.GENRE and not self.is_ignored(self.tags[name])
        ]

    def _parent(self, genre: str, spelling: str) -> str:
        parent = self.known(spelling)
        if parent is None or parent.kind is not Kind.GENRE:
            raise BandkinError(
                f"tags.genres: the parent of {genre!r}, {spelling!r}, is not a known genre."
                + (did_you_mean(spelling, self.tags) or " Add it to the same table.")
            )
        return parent.name

    def _refuse_cycle(self, path: list[str]) -> None:
        for parent in self.tags[path[-1]].parents:
            if parent in path:
                circle = " → ".join([*path, parent])
                raise BandkinError(f"tags.genres: a genre cannot be its own ancestor: {circle}.")
            self._refuse_cycle([*path, parent])


def _read_outline(file: str) -> Iterator[tuple[str, list[str], list[str], list[str]]]:
    """Each line's name, the names that it is indented under, its aliases and its "+" names."""
    above: list[str] = []
    for line in resources.files(__package__).joinpath(file).read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            del above[(len(line) - len(line.lstrip())) // INDENT :]
            spellings, *parents = line.strip().split(" + ")
            name, _, aliases = spellings.partition(" = ")
            yield name, above.copy(), aliases.split(", ") if aliases else [], parents
            above.append(name.strip("*?"))
