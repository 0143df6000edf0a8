"""Each artist's type, country, years and number of listeners, whether listed or not."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.evidence.cache import Arrays
from analysis.evidence.snapshot import CACHED_FROM_NAMES, Evidence, per_evidence
from crawler.names import name_key
from crawler.store import facts, reading


class Facts(NamedTuple):
    """Arrays of shape (all artists,). Unknown is "" or NaN, which no comparison matches."""

    type: NDArray[np.str_]  # MusicBrainz's: "Person", "Group", "Orchestra"…
    country: NDArray[np.str_]  # ISO 3166-1, such as "GB"
    begin: NDArray[np.float64]  # the year of founding; of a person, of birth
    end: NDArray[np.float64]  # NaN also while the artist goes on
    listeners: NDArray[np.float64]  # at ListenBrainz


@per_evidence
def artist_facts(evidence: Evidence) -> Facts:
    if len(evidence.artists) < CACHED_FROM_NAMES:
        return Facts(**_load(evidence))
    return Facts(**evidence.cache.get("facts", evidence.revision, lambda: _load(evidence)))


def _load(evidence: Evidence) -> Arrays:
    artists, survivors = evidence.artists, reading.redirects(evidence.db)
    known: dict[str, facts.ArtistFacts] = {}
    for row in facts.artist_facts(evidence.db):
        key = survivors.get(row.key, row.key)
        known[key] = _merged(known[key], row) if key in known else row
    unknown = facts.ArtistFacts("", "", "", None, None)
    rows = [
        _merged(known.get(mbid, unknown), known.get(name_key(name), unknown))
        for name, mbid in zip(artists.names, artists.mbids, strict=True)
    ]
    listeners, others = facts.all_listeners(evidence.db)
    return {
        "type": np.array([row.type for row in rows], np.str_),
        "country": np.array([row.country for row in rows], np.str_),
        "begin": np.array([row.first_year for row in rows], np.float64),
        "end": np.array([row.last_year for row in rows], np.float64),
        "listeners": np.array(
            [listeners.get(m, others) if m else None for m in artists.mbids], float
        ),
    }


def _merged(first: facts.ArtistFacts, second: facts.ArtistFacts) -> facts.ArtistFacts:
    """Years are taken as a pair: a latest release must not end a band that goes on."""
    if first.first_year or first.last_year or not second.key:
        return first
    return first._replace(first_year=second.first_year, last_year=second.last_year)
