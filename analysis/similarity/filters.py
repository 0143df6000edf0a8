"""Choosing artists by genre, country, years and number of listeners."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from analysis.evidence import Evidence
from analysis.evidence.facts import artist_facts
from analysis.features import KINDS
from analysis.linalg import Numbers, row_sizes
from analysis.tags import Kind, Tag, Vocabulary, tag_key, vocabulary_of
from analysis.tags.cleaning import uncorrected_tags
from analysis.tags.corrections import corrections_of
from analysis.tags.labels import Labels
from crawler.errors import BandkinError, UsageError, choose, did_you_mean
from crawler.progress import log
from crawler.wording import counted

Mask: TypeAlias = NDArray[np.bool_]
Years: TypeAlias = str | int | tuple[int | None, int | None]

# Chosen.
LEAST_WEIGHT = 0.4  # of a genre's strongest tag, beside the artist's strongest genre
LEAST_FAMILY_SHARE = 0.25  # of the artist's genre tags, for the broad genre above it
CAREER_FROM_AGE = 15  # a person's first year is that of birth

_YEARS = re.compile(r"(\d{4}s?)?\s*(?:([-–—]|\.\.)\s*(\d{4}s?)?)?")
_COUNTRY_ALIASES = {"UK": "GB"}


@dataclass(frozen=True)
class Filters:
    """An artist must pass each filter, by any one of its values. An unknown fact does not pass."""

    genres: Sequence[str] = ()
    countries: Sequence[str] = ()
    active: tuple[float, float] | None = None
    max_listeners: int | None = None

    @classmethod
    def of(
        cls,
        genre: str | Iterable[str] | None = None,
        country: str | Iterable[str] | None = None,
        active: Years | None = None,
        max_listeners: int | None = None,
    ) -> Self:
        """From the options as they are typed."""
        genres, countries = ([v] if isinstance(v, str) else list(v or ()) for v in (genre, country))
        if not all(name.strip() for name in genres):
            raise UsageError("--genre needs a name, such as jazz.")
        if max_listeners is not None and max_listeners < 0:
            raise UsageError(f"--max-listeners cannot be negative, as {max_listeners} is.")
        codes = [_country(code) for listed in countries for code in listed.split(",")]
        return cls(genres, codes, None if active is None else _years(active), max_listeners)

    def __bool__(self) -> bool:
        return bool(self.genres or self.countries or self.active) or self.max_listeners is not None

    def passing(self, evidence: Evidence, among: Mask) -> Mask:
        """Those of `among` that pass. Each filter says how many it drops for want of its fact."""
        verdicts = list(self._verdicts(evidence))
        for option, fact, is_known, _ in verdicts:
            # Whoever fails a filter outright is not dropped for want of anything.
            wanting = among & ~is_known
            for _, _, other_known, other_passes in verdicts:
                wanting &= other_passes | ~other_known
            if count := int(wanting.sum()):
                log.warning(
                    "%s dropped %s with no known %s.", option, counted(count, "artist"), fact
                )
        for _, _, is_known, passes in verdicts:
            among = among & is_known & passes
        return among

    def _verdicts(self, evidence: Evidence) -> Iterator[tuple[str, str, Mask, Mask]]:
        """For each filter: its option, its fact, whose fact is known, and who passes."""
        if self.genres:
            yield "--genre", "genre", *_of_genres(evidence, self.genres)
        if self.countries:
            country = artist_facts(evidence).country
            yield "--country", "country", country != "", np.isin(country, self.countries)
        if self.active:
            (first, last), facts = self.active, artist_facts(evidence)
            begin = facts.begin + CAREER_FROM_AGE * (facts.type == "Person")
            is_known = ~np.isnan(begin) | (facts.end <= last)
            yield "--active", "years", is_known, ~(begin > last) & ~(facts.end < first)
        if self.max_listeners is not None:
            count = listener_counts(evidence)
            is_few = count <= self.max_listeners
            yield "--max-listeners", "number of listeners", ~np.isnan(count), is_few


def artists_among(evidence: Evidence, among: str) -> Mask:
    is_member = np.arange(len(evidence.artists)) < evidence.artists.size
    choices = {"all": np.ones_like(is_member), "collection": is_member, "outsiders": ~is_member}
    return choose("--among", among, choices)


def listener_counts(evidence: Evidence) -> NDArray[np.float64]:
    """ListenBrainz's figures; where none is stored, the stored listeners. Unknown is NaN."""
    counts = artist_facts(evidence).listeners
    if np.isnan(counts).all() and KINDS["listens"].is_stored(evidence):
        return row_sizes(KINDS["listens"].cached_matrix(evidence)).astype(np.float64)
    return counts


def most_listened(evidence: Evidence, count: int, filters: Filters) -> Numbers:
    """The `count` artists with the most listeners that pass the filters, from the first down."""
    listeners = listener_counts(evidence)
    if not (listeners > 0).any():
        raise BandkinError(
            "The stored evidence says nothing of artists' listeners. Get some with"
            " `bandkin harvest --dumps` or `bandkin import listens FILE`."
        )
    passing = np.flatnonzero(filters.passing(evidence, listeners > 0))
    return passing[np.argsort(-listeners[passing], kind="stable")[:count]]


def _of_genres(evidence: Evidence, genres: Sequence[str]) -> tuple[Mask, Mask]:
    """By each artist's tags, or by the user's correction. A subgenre counts for its genre."""
    tags, vocabulary = uncorrected_tags(evidence), vocabulary_of(evidence)
    is_genre = np.array([tag.kind is Kind.GENRE for tag in tags.entries], np.bool_)
    corrected = {
        artist: [vocabulary.read(name) for name in (*fix.genres, *fix.styles)]
        for artist, fix in corrections_of(evidence).items()
    }

    def strongest(columns: Mask) -> NDArray[np.float32]:
        if not columns.any():
            return np.zeros(len(evidence.artists), np.float32)
        return np.asarray(tags.weights[:, np.flatnonzero(columns)].max(axis=1).toarray())

    top, squares = strongest(is_genre), tags.weights.power(2)
    is_known, passes = top > 0, np.zeros(len(top), np.bool_)
    for genre in genres:
        label = Labels([(genre,)], vocabulary)
        wanted = label.anchors[0]
        names = [tag.name for tag in wanted]
        held = _are_under(tags.entries, names, vocabulary)
        by_user = [n for n, own in corrected.items() if _are_under(own, names, vocabulary).any()]
        if not held.any() and not by_user and not vocabulary.known(genre):
            hint = did_you_mean(genre, [*vocabulary.tags, *tags.tags])
            raise UsageError(f"No genre or stored tag is called {genre!r}.{hint}")
        weight = strongest(held)
        fits = (weight > 0) & (weight >= LEAST_WEIGHT * top)
        asks_for_genres = all(tag.kind is Kind.GENRE for tag in wanted)
        if asks_for_genres and is_genre[held].any():
            # One stray vote must not make a rock band jazz.
            roots = [vocabulary.lineage(tag)[-1] for tag in wanted]
            family = _are_under(tags.entries, roots, vocabulary)
            fits &= squares @ family >= LEAST_FAMILY_SHARE * (squares @ is_genre)
        # A corrected genre overrules the tags, unless the filter asks for a style within it.
        # Corrected styles overrule only other styles, and neither overrules a mood or a place.
        is_broad = all(tag.name in vocabulary.broad for tag in wanted)
        for artist, fix in corrections_of(evidence).items() if asks_for_genres else ():
            is_within = _is_within(label, [vocabulary.read(name) for name in fix.genres])
            fits[artist] &= (is_broad or not fix.styles) and (is_within or not fix.genres)
        fits[by_user] = True
        passes |= fits
    is_known[list(corrected)] = True
    return is_known | passes, passes


def _are_under(tags: Sequence[Tag], names: Sequence[str], vocabulary: Vocabulary) -> Mask:
    """Which tags have one of the names, or descend from it by main parents.

    Hard rock's second parent is metal, but those who ask for metal do not mean The Who.
    """
    keys = set(map(tag_key, names))
    lines = (vocabulary.lineage(tag) if tag.kind is Kind.GENRE else [tag.name] for tag in tags)
    return np.array([not keys.isdisjoint(map(tag_key, line)) for line in lines], np.bool_)


def _is_within(label: Labels, genres: Sequence[Tag]) -> bool:
    above = {tag_key(name) for tag in label.anchors[0] for name in label.vocabulary.lineage(tag)}
    return any(tag_key(genre.name) in above for genre in genres)


def _country(typed: str) -> str:
    code = typed.strip().upper()
    if not re.fullmatch("[A-Z]{2}", code):
        raise UsageError(f"--country takes a two-letter code, such as GB or JP, not {typed!r}.")
    return _COUNTRY_ALIASES.get(code, code)


def _years(typed: Years) -> tuple[float, float]:
    text = "-".join(str(year or "") for year in typed) if isinstance(typed, tuple) else str(typed)
    found = _YEARS.fullmatch(text.strip())
    if found and (found[1] or found[3]):
        start, end = found[1], found[3] if found[2] else found[1]
        first = int(start[:4]) if start else -np.inf
        last = int(end[:4]) + 9 * end.endswith("s") if end else np.inf
        if first <= last:
            return first, last
    raise UsageError(
        f"--active takes years such as 1990-1999, 1970s, 1994 or 2010-, not {typed!r}."
    )
