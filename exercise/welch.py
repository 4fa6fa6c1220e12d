"""Welch's test of the difference between two means."""

from math import nan

import numpy as np
from numpy.typing import ArrayLike


def welch(ours: ArrayLike, theirs: ArrayLike) -> tuple[float, float, float]:
    """The 95% interval of our mean less theirs, and the two-sided p-value.

    All are NaN unless each sample has two values, and one of them varies.
    """
    first, second = samples = np.asarray(ours, float), np.asarray(theirs, float)
    if min(map(len, samples)) < 2 or not any(map(np.ptp, samples)):
        return nan, nan, nan
    # Not `scipy.stats.ttest_ind`, which is slow to import, and warns when one sample is constant.
    from scipy.special import stdtr, stdtrit

    parts = [(sample.var(ddof=1) / len(sample), len(sample) - 1) for sample in samples]
    variance = sum(part for part, _ in parts)
    freedom = variance**2 / sum(part**2 / degrees for part, degrees in parts)
    gap, error = first.mean() - second.mean(), variance**0.5
    margin = stdtrit(freedom, 0.975) * error
    return float(gap - margin), float(gap + margin), float(2 * stdtr(freedom, -abs(gap) / error))
