"""Whether two methods differ on the same artists."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Difference(NamedTuple):
    """The mean of first − second, its 95% interval, and the two-sided p of there being none."""

    difference: float
    low: float
    high: float
    p: float


def paired_test(first: NDArray[Any], second: NDArray[Any]) -> Difference:
    """Of two scores for each case, shape (n,). The interval is Student's.

    Right-or-wrong scores get McNemar's exact test (McNemar 1947), others the paired t-test.
    """
    from scipy import special

    gaps = first.astype(np.float64) - second
    mean, freedom = float(gaps.mean()), len(gaps) - 1
    if not freedom:
        return Difference(mean, np.nan, np.nan, 1.0)
    error = float(gaps.std(ddof=1) / np.sqrt(len(gaps)))
    if first.dtype == np.bool_:
        wins, losses = int((gaps > 0).sum()), int((gaps < 0).sum())
        p = 2 * special.bdtr(min(wins, losses), wins + losses, 0.5)
    else:
        p = 2 * special.stdtr(freedom, -abs(mean) / error) if error else float(mean == 0)
    margin = error * float(special.stdtrit(freedom, 0.975))
    return Difference(mean, mean - margin, mean + margin, min(float(p), 1.0))
