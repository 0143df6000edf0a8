"""Everything that the page shows, as the JSON that `page/data.js` reads."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.evidence import Evidence
from analysis.publish.findings import Findings
from analysis.publish.provenance import provenance, shareable, withheld_note
from analysis.publish.report.artists import artist_content
from analysis.publish.report.counts import count_content
from analysis.publish.report.measures import measure_content
from crawler import VERSION
from crawler.errors import UsageError
from crawler.store.facts import listeners
from crawler.store.queries import State
from crawler.wording import counted

TITLE = "A map of artists"
MOST_ARTISTS = 20_000
# The number of items of these kinds says how well known an artist is.
PROMINENCE_KINDS = ("tags", "playlists", "listens", "text")


@dataclass(frozen=True, kw_only=True)
class Options:
    title: str = TITLE
    measures: Sequence[str] = ()  # none means the default beside the published ones
    evaluations: Sequence[dict[str, Any]] = ()  # from `analysis.publish.report.accuracy`
    limit: int = MOST_ARTISTS
    private: bool = False  # whether to show raw rows that may not be passed on
    notice: str = ""  # stands at the foot of every view

    def __post_init__(self) -> None:
        if self.limit < 1:
            raise UsageError(f"--limit must be at least 1, not {self.limit}.")


def report_content(findings: Findings, options: Options) -> dict[str, Any]:
    evidence = findings.evidence
    items = findings.items_per_artist
    shown = _by_prominence(evidence, items)[: options.limit]
    content = {
        "version": VERSION,
        "title": options.title,
        "total": evidence.artists.size,
        **measure_content(findings, shown, options.measures, list(items)),
        **artist_content(findings, shown, evidence if options.private else shareable(evidence)),
        "counts": count_content(evidence, private=options.private),
        "evaluations": options.evaluations,
        "coverage": {kind: int(np.count_nonzero(counts)) for kind, counts in items.items()},
        "sources": [asdict(source) for source in provenance(evidence)],
    }
    return content | _remarks(findings, options)


def _by_prominence(evidence: Evidence, items: dict[str, NDArray[Any]]) -> NDArray[np.intp]:
    """The collection's artists, the best known first: Σ log(1 + items) over the evidence."""
    artists, audience = evidence.artists, listeners(evidence.db)
    prominence = np.log1p([audience.get(mbid, 0) for mbid in artists.mbids[: artists.size]])
    for kind, counts in items.items():
        prominence += np.log1p(counts if kind in PROMINENCE_KINDS else counts > 0)
    return np.argsort(-prominence, kind="stable")


def _remarks(findings: Findings, options: Options) -> dict[str, Any]:
    """The notes on the Sources view, and the few words that lead to them from every other."""
    evidence = findings.evidence
    states = [s for source in provenance(evidence) for s in source.queries.values()]
    pending = sum(counts[State.PENDING] for counts in states)
    withheld = withheld_note(evidence)
    remarks = []
    if options.notice:
        remarks.append((options.notice, options.notice))
    if evidence.artists.size > options.limit:
        part = f"the {options.limit:,} most prominent of {evidence.artists.size:,} artists"
        remarks.append((f"Shows {part}", f"This page shows {part}. The exports hold them all."))
    if pending:
        queries = counted(pending, "query")
        note = f"The harvest is not finished: {queries} to go. `bandkin harvest` goes on with it."
        remarks.append((f"{queries} pending", note))
    if withheld and options.private:
        note = "This page holds raw rows whose terms forbid passing them on. Do not publish it."
        remarks.append(("Not for publishing", note))
    elif withheld:
        remarks.append(("", withheld))
    return {
        "banner": " · ".join(brief for brief, _ in remarks if brief),
        "notes": [note for _, note in remarks] + findings.missing,
    }
