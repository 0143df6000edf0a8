"""Artists outside the collection that suit it, as `page/discoveries.js` shows them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.evidence import Evidence
from analysis.publish.findings import Findings
from analysis.publish.report.artists import described_artists


def discovery_content(
    findings: Findings, ranks: NDArray[np.intp], quotable: Evidence
) -> list[dict[str, Any]]:
    """The best first. `because` has a name and a rank for each; -1 if it is not on the page."""
    evidence, found = findings.evidence, findings.if_possible(lambda: findings.discovered)
    if found is None or not len(found.artists):
        return []
    described = described_artists(evidence, found.artists, quotable)
    columns = described.index | described.details
    columns["why"] = found.why
    columns["because"] = [
        [{"name": evidence.artists.names[row], "rank": ranks[row]} for row in liked]
        for liked in found.because
    ]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
