"""The categories to choose from, and how much each tag says about each of them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from analysis.tags import Kind, Tag, Vocabulary, tag_key
from crawler.errors import BandkinError
from crawler.names import name_key

# Chosen.
MAIN_PARENT_SHARE = 0.8  # "blues rock" is mostly rock, and partly blues
HINT_SHARE = 0.2  # "saxophone" suggests jazz
BROADER_SHARE = 0.3  # "rock" says little where only kinds of rock are listed
MOST_LABELS = 2_000

_LIST_MARK = re.compile(r"\s*[/,;|]\s*")
_AND = re.compile(r"(?:^|\s+)(?:&|\+|and)\s+", re.I)


class Anchors:
    """Categories that each stand for some tags, and for the genres below those."""

    def __init__(self, anchors: list[list[Tag]], vocabulary: Vocabulary) -> None:
        self.anchors = anchors
        self.vocabulary = vocabulary
        self._own: defaultdict[str, list[int]] = defaultdict(list)
        for category, tags in enumerate(anchors):
            for key in {tag_key(tag.name) for tag in tags}:
                self._own[key].append(category)
        self._above: dict[Tag, dict[int, float]] = {}

    def __len__(self) -> int:
        return len(self.anchors)

    def above(self, tags: Sequence[Tag]) -> sparse.csr_array:
        """Tag × category: the nearest at or above each tag. A row sums to 1 at most."""
        return self._matrix(map(self._upwards, tags))

    def _upwards(self, tag: Tag) -> dict[int, float]:
        if tag not in self._above:
            self._above[tag] = self._nearest_above(tag)
        return self._above[tag]

    def _nearest_above(self, tag: Tag) -> dict[int, float]:
        if owners := self._own.get(tag_key(tag.name)):
            return dict.fromkeys(owners, 1 / len(owners))
        others = len(tag.parents) - 1
        if tag.kind is not Kind.GENRE or tag.is_root:
            weights = [HINT_SHARE] * len(tag.parents)
        elif others > 0:
            weights = [MAIN_PARENT_SHARE] + [(1 - MAIN_PARENT_SHARE) / others] * others
        else:
            weights = [1.0] * len(tag.parents)
        shares: defaultdict[int, float] = defaultdict(float)
        for parent, weight in zip(tag.parents, weights, strict=True):
            for category, share in self._upwards(self.vocabulary.tags[parent]).items():
                shares[category] += weight * share
        return shares

    def _matrix(self, rows: Iterable[dict[int, float]]) -> sparse.csr_array:
        listed = list(rows)
        return sparse.csr_array(
            (
                np.array([share for row in listed for share in row.values()], np.float32),
                np.array([category for row in listed for category in row], np.int32),
                np.cumsum([0, *map(len, listed)], dtype=np.int32),
            ),
            shape=(len(listed), len(self)),
        )


class Labels(Anchors):
    """The user's genres, or any other categories. Each has a name and any number of synonyms."""

    def __init__(self, synonyms: Iterable[Sequence[str]], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.synonyms: list[tuple[str, ...]] = []
        self._by_key: dict[str, int] = {}
        for spellings in synonyms:
            if self.find(spellings[0]) < 0:
                for spelling in spellings:
                    self._by_key.setdefault(self._key(spelling), len(self.synonyms))
                self.synonyms.append(tuple(spellings))
        if not 0 < (count := len(self.synonyms)) <= MOST_LABELS:
            raise BandkinError(f"Give between 1 and {MOST_LABELS:,} genres, not {count:,}.")
        self.names = [spellings[0] for spellings in self.synonyms]
        # What each label names: "Rap/Hip-Hop" is listed as "Rap" and "Hip-Hop".
        self.parts = [[p for s in spellings for p in self._split(s)] for spellings in self.synonyms]
        anchors = [[vocabulary.read(part) for part in parts] for parts in self.parts]
        self.are_genres = 2 * sum(map(_has_genre, anchors)) >= count
        if self.are_genres:
            anchors = [
                [self._as_music(part) or vocabulary.read(part) for part in parts]
                for parts in self.parts
            ]
        super().__init__(anchors, vocabulary)
        # The tags that text is searched for besides the vocabulary's genres.
        self.further_tags = tuple(
            tag
            for tag in dict.fromkeys(tag for tags in anchors for tag in tags)
            if tag.kind is not Kind.GENRE or tag.name not in vocabulary.tags
        )
        self._below: defaultdict[str, list[int]] = defaultdict(list)
        for label, tags in enumerate(anchors):
            for name in {name for tag in tags for name in vocabulary.lineage(tag)[1:]}:
                self._below[name].append(label)

    @classmethod
    def broad(cls, vocabulary: Vocabulary) -> "Labels":
        return cls([(name,) for name in vocabulary.broad], vocabulary)

    def find(self, name: str) -> int:
        """The label that a name spells; -1 if none."""
        return self._by_key.get(self._key(name), -1)

    def nearest(self, name: str) -> int:
        """The label that a name is, or is a subgenre of; -1 if none."""
        for ancestor in [name, *self.vocabulary.lineage(self.vocabulary.read(name))]:
            if (label := self.find(ancestor)) >= 0:
                return label
            if len(owners := self._own.get(tag_key(ancestor), [])) == 1:
                return owners[0]
        return -1

    def families(self) -> list[str]:
        """The root of each label in the genre tree; a label outside it is its own family."""
        return [self.vocabulary.lineage(anchors[-1])[-1] for anchors in self.anchors]

    def named_by(self, tags: Sequence[Tag]) -> sparse.csr_array:
        """Tag × label: 1 where the tag is the label itself, in any spelling."""
        return self._matrix(dict.fromkeys(self._own.get(tag_key(t.name), ()), 1.0) for t in tags)

    def holding(self, tags: Sequence[Tag]) -> sparse.csr_array:
        """Tag × label: 1 where the tag is the label, or a subgenre of it more than of another."""
        rows = []
        for tag in tags:
            is_hint = tag.kind is not Kind.GENRE and tag_key(tag.name) not in self._own
            shares = {} if is_hint else self._upwards(tag)
            rows.append({n: 1.0 for n, share in shares.items() if share == max(shares.values())})
        return self._matrix(rows)

    def shares(self, tags: Sequence[Tag]) -> sparse.csr_array:
        """As `above`, but a tag with no label above it counts a little for those below it."""
        return self._matrix(self._upwards(tag) or self._downwards(tag) for tag in tags)

    def _downwards(self, tag: Tag) -> dict[int, float]:
        """The labels under a tag, or else under its nearest ancestor that has any."""
        for steps, name in enumerate(self.vocabulary.lineage(tag), 1):
            if below := self._below.get(name):
                return dict.fromkeys(below, BROADER_SHARE / steps / len(below))
        return {}

    def _key(self, spelling: str) -> str:
        """Punctuation does not count in a known tag, but it may in the user's "A+" and "A-"."""
        return tag_key(spelling) if self.vocabulary.known(spelling) else name_key(spelling)

    def _split(self, label: str) -> list[str]:
        """A compound label's parts. "R&B" and "Singer/Songwriter" stay whole."""
        known = self.vocabulary.known
        items = [item for item in _LIST_MARK.split(label) if item]
        if not items or (known(label) and not all(map(known, items))):
            return [label]
        parts = []
        for item in items:
            pieces = [piece for piece in _AND.split(item) if piece]
            is_pair = not known(item) and any(known(p) or self._as_music(p) for p in pieces)
            parts += pieces if is_pair else [item]
        return parts

    def _as_music(self, part: str) -> Tag | None:
        """Among genres, "Romantic" and "Brazilian" mean romantic and Brazilian music."""
        tag = self.vocabulary.known(f"{part} music")
        return tag if tag and tag.kind is Kind.GENRE else None


def _has_genre(tags: list[Tag]) -> bool:
    return any(tag.kind is Kind.GENRE for tag in tags)
