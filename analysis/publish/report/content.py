"""Everything that the page shows, as the JSON that its script reads."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.evidence import Evidence
from analysis.evidence.facts import artist_facts
from analysis.publish.findings import Findings
from analysis.publish.provenance import provenance, shareable, withheld_note
from analysis.publish.report.accuracy import Accuracy
from analysis.publish.report.artists import artist_content
from analysis.publish.report.counts import count_content
from analysis.publish.report.discoveries import discovery_content
from analysis.publish.report.measures import measure_content
from analysis.publish.report.parts import ARTISTS_IN_A_PART, Content, Shown, detail_parts, ranks_of
from analysis.publish.report.terms import linked_terms, publishing_terms
from crawler import VERSION
from crawler.errors import UsageError
from crawler.store.dumps import read_dumps
from crawler.store.queries import State
from crawler.wording import counted, day, listed

TITLE = "A map of artists"
MOST_IN_A_FILE = 20_000
# The number of items of these kinds says how well known an artist is.
PROMINENCE_KINDS = ("tags", "playlists", "listens", "text")
NAMED_IN_THE_DESCRIPTION = 3


@dataclass(frozen=True, kw_only=True)
class Options:
    title: str = TITLE
    description: str = ""  # for search engines and shared links
    url: str = ""  # where a site will stand
    measures: Sequence[str] = ()  # none means the default beside the published ones
    evaluations: Sequence[Accuracy] = ()
    limit: int = MOST_IN_A_FILE
    private: bool = False  # whether to show raw rows that may not be passed on
    notice: str = ""  # stands at the foot of every view

    def __post_init__(self) -> None:
        if self.limit < 1:
            raise UsageError(f"--limit must be at least 1, not {self.limit}.")
        if self.url and not self.url.startswith(("https://", "http://")):
            raise UsageError(f"--url must start with https:// or http://, unlike {self.url!r}.")


def report_content(findings: Findings, options: Options) -> Content:
    evidence, items = findings.evidence, findings.items_per_artist
    shown = _by_prominence(evidence, items)[: options.limit]
    quotable = evidence if options.private else shareable(evidence)
    measures, neighbours = measure_content(findings, shown, options.measures, quotable)
    artists = artist_content(findings, shown, quotable)
    ranks = ranks_of(shown, evidence.artists.size)
    counts = count_content(evidence, ranks, private=options.private)
    sources = provenance(evidence)
    summary = {
        "version": VERSION,
        "title": options.title,
        "description": options.description or _description(artists.index["name"]),
        "total": evidence.artists.size,
        "artistsInAPart": ARTISTS_IN_A_PART,
        **artists.summary,
        "measures": measures,
        "discoveries": discovery_content(findings, ranks, quotable),
        "countTables": len(counts),
        "evaluations": len(options.evaluations),
        "coverage": {kind: int(np.count_nonzero(counts)) for kind, counts in items.items()},
        "sources": [asdict(s) | {"terms": linked_terms(s.licence)} for s in sources],
        "dumps": [
            {"title": title, "made": made_at and day(made_at), "terms": linked_terms(licence)}
            for _, title, made_at, licence, _ in read_dumps(evidence.db)
        ],
        "publishing": publishing_terms(sources, private=options.private),
        **_remarks(findings, options),
    }
    parts: dict[str, Any] = {
        "artists": artists.index,
        **dict(detail_parts(artists.details, neighbours, len(shown))),
        **{f"counts-{number}": table for number, table in enumerate(counts)},
    }
    if options.evaluations:
        parts["accuracy"] = [e.content(evidence.artists.names, ranks) for e in options.evaluations]
    return Content(summary, parts)


def _by_prominence(evidence: Evidence, items: dict[str, NDArray[Any]]) -> Shown:
    """The collection's artists, the best known first: Σ log(1 + items) over the evidence."""
    prominence = np.log1p(np.nan_to_num(artist_facts(evidence).listeners[: evidence.artists.size]))
    for kind, counts in items.items():
        prominence += np.log1p(counts if kind in PROMINENCE_KINDS else counts > 0)
    return np.argsort(-prominence, kind="stable")


def _description(names: Sequence[str]) -> str:
    named = list(names[:NAMED_IN_THE_DESCRIPTION])
    if rest := len(names) - len(named):
        named.append(counted(rest, "other artist"))
    return f"Who is like whom, and in what genre: {listed(named)}." if named else "No artists yet."


def _remarks(findings: Findings, options: Options) -> dict[str, Any]:
    """The notes on the Sources view, and the few words that lead to them from every other."""
    evidence = findings.evidence
    states = [s for source in provenance(evidence) for s in source.queries.values()]
    pending = sum(counts[State.PENDING] for counts in states)
    remarks = []
    if options.notice:
        remarks.append((options.notice, options.notice))
    if evidence.artists.size > options.limit:
        part = f"the {options.limit:,} most prominent of {evidence.artists.size:,} artists"
        note = f"This page shows {part}. The exports hold them all, and a site can show more."
        remarks.append((f"Shows {part}", note))
    if pending:
        queries = counted(pending, "query")
        note = f"The harvest is not finished: {queries} to go. `bandkin harvest` goes on with it."
        remarks.append((f"{queries} pending", note))
    if options.private:
        remarks.append(("Not for publishing", ""))
    elif withheld := withheld_note(evidence):
        remarks.append(("", withheld))
    return {
        "banner": " · ".join(brief for brief, _ in remarks if brief),
        "notes": [note for _, note in remarks if note] + findings.missing,
    }
