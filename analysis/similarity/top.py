"""The most listened artists as newcomers to the collection."""

from collections import Counter

from analysis.evidence import Evidence
from analysis.similarity.filters import Filters, most_listened
from crawler.errors import UsageError
from crawler.names import name_key
from crawler.records import Artist
from crawler.store.members import read_members, removed_keys

KNOWN = "already in the collection"


def top_newcomers(
    evidence: Evidence, top: int, filters: Filters
) -> tuple[list[Artist], Counter[str]]:
    """Those of the `top` that are to be added, and how many are not, by reason."""
    if top < 1:
        raise UsageError("--top must be at least 1.")
    artists, members = evidence.artists, list(read_members(evidence.db))
    # A namesake with an id would make a member without one ambiguous.
    reasons = {m.key: "namesakes of an artist of yours" for m in members if not m.given_mbid}
    reasons |= dict.fromkeys(removed_keys(evidence.db), "that you removed")
    newcomers, skipped = [], Counter[str]()
    for row in most_listened(evidence, top, filters).tolist():
        name = artists.names[row]
        if reason := KNOWN if members and row < artists.size else reasons.get(name_key(name)):
            skipped[reason] += 1
        else:
            newcomers.append(Artist(name, artists.mbids[row]))
    return newcomers, skipped
