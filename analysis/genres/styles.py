"""Styles: the several fine genres of each artist, each with the chance that it applies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from analysis.evidence import Evidence
from analysis.features import KINDS, stored_kinds
from analysis.genres.arrays import CLASSIFIED, GIVEN, UNKNOWN
from analysis.genres.inputs import trust_in_name
from analysis.genres.style_features import StyleEvidence
from analysis.linalg import Floats, Numbers
from analysis.network import fitted_network
from analysis.table import Coded, Column, Table
from analysis.tags import vocabulary_of
from analysis.tags.ancestors import roots_of
from analysis.tags.corrections import corrections_of
from analysis.tags.labels import Labels
from crawler.errors import UsageError

# Chosen. The F1 score is highest where the threshold is half of it (Lipton et al. 2014).
LEAST_CONFIDENCE = 0.18
LEAST_SUBGENRE_CONFIDENCE = 0.3
# These broad genres are styles too, where the artist plays no narrower kind.
STYLE_NAMES = {"metal": "heavy metal", "punk": "punk rock"}


@dataclass(frozen=True)
class Styles:
    """Parallel arrays, by artist and then best first."""

    evidence: Evidence
    sources: StyleEvidence
    names: list[str]  # those of `sources.tags`, then the user's own
    artist: Numbers
    style: Numbers
    confidence: Floats

    @property
    def rank(self) -> Numbers:
        return np.arange(1, len(self.artist) + 1) - np.searchsorted(self.artist, self.artist)

    def table(self, artist: int | None = None, top: int | None = None) -> Table:
        if top is not None and top < 1:
            raise UsageError(f"--top must be at least 1, not {top}.")
        kept = self.rank <= (top or len(self.artist))
        if artist is not None:
            kept &= self.artist == artist
        artists, rows = self.evidence.artists, self.artist[kept]
        is_given = self.style[kept] >= len(self.sources.tags)
        columns: dict[str, Column] = {
            "artist": Coded(rows, artists.names[: artists.size]),
            "style": Coded(self.style[kept], self.names),
            "confidence": self.confidence[kept].round(4),
            "rank": self.rank[kept],
            "artist_id": Coded(rows, artists.ids[: artists.size]),
            "status": Coded(is_given.astype(np.intp), (CLASSIFIED, GIVEN)),
        }
        return Table("styles", columns)

    def subgenres(self) -> Numbers:
        """For each artist of the collection, its best style if that is likely enough."""
        best = (self.rank == 1) & (self.confidence >= LEAST_SUBGENRE_CONFIDENCE)
        subgenres = np.full(self.evidence.artists.size, UNKNOWN)
        subgenres[self.artist[best]] = self.style[best]
        return subgenres

    def basis(self, artist: int, style: int) -> list[str]:
        """The sources that give an artist a style."""
        if style >= len(self.sources.tags):
            return [GIVEN]
        sources = self.sources.origins | self.sources.text
        del sources["whole article"]
        own = [source for source, terms in sources.items() if terms[artist, style]]
        neighbours = self.sources.neighbours(np.array([artist]))
        own += [source for source, shares in neighbours.items() if shares[0, style]]
        return own or ["narrower styles"]


def style_kinds(evidence: Evidence, asked: Sequence[str] = ()) -> list[str]:
    """The kinds of evidence to read. With corrections, there may be none."""
    if corrections_of(evidence) and not asked:
        return [name for name, kind in KINDS.items() if kind.is_stored(evidence)]
    return stored_kinds(evidence, asked)


def find_styles(
    evidence: Evidence,
    kinds: Sequence[str],
    labels: Labels | None = None,
    *,
    corrected: bool = True,
) -> Styles:
    """Each candidate is scored by itself, so an artist's confidences need not sum to 1."""
    labels = labels or Labels.broad(vocabulary_of(evidence))
    sources = StyleEvidence(evidence, labels, kinds, corrected=corrected)
    network, trust = fitted_network(__package__, "styles"), trust_in_name(evidence, tuple(kinds))
    blocks = [(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0, np.float32))]
    for artist, style, features in sources.candidates():
        confidence = expit(network.score(features)) * trust[artist]
        kept = confidence >= LEAST_CONFIDENCE
        blocks.append((artist[kept], style[kept], confidence[kept]))
    names = [STYLE_NAMES.get(tag.name, tag.name) for tag in sources.tags]
    found = Styles(evidence, sources, names, *map(np.concatenate, zip(*blocks, strict=True)))
    if corrected:
        found = _with_corrections(found)
    order = np.lexsort((-found.confidence, found.artist))
    return replace(
        found, **{part: getattr(found, part)[order] for part in ("artist", "style", "confidence")}
    )


def _with_corrections(found: Styles) -> Styles:
    """The user's styles replace an artist's own, and the user's genres drop those outside them."""
    vocabulary, kept = vocabulary_of(found.evidence), np.ones(len(found.artist), np.bool_)
    given_to: list[int] = []
    given: list[str] = []
    for artist, (genres, styles) in corrections_of(found.evidence).items():
        families = {root for g in genres for root in roots_of(vocabulary, vocabulary.read(g))}
        for cell in range(*np.searchsorted(found.artist, [artist, artist + 1])):
            own = roots_of(vocabulary, found.sources.tags[found.style[cell]])
            kept[cell] = not styles and (not families or not families.isdisjoint(own))
        given_to += [artist] * len(styles)
        given += styles
    number_of = {name: n for n, name in enumerate(dict.fromkeys(given), len(found.names))}
    return replace(
        found,
        names=[*found.names, *number_of],
        artist=np.append(found.artist[kept], np.array(given_to, np.intp)),
        style=np.append(found.style[kept], np.array([number_of[s] for s in given], np.intp)),
        confidence=np.append(found.confidence[kept], np.ones(len(given), np.float32)),
    )
