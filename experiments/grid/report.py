"""A cell's row in a run's report."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean

from ..sampling import estimate
from .episodes import Line

COUNTS = ("decisions", "texts", "refused", "misread", "exceptions")
EXACT = ("exact", "worst", "game_value")


def summary(episodes: Iterable[Line]) -> Line:
    """The agent's mean score with its 95% interval, and the sums of its counts."""
    scores, counts = [], Counter[str]()
    for episode in episodes:
        scores.append(episode["score"])
        counts.update({key: episode[key] or 0 for key in COUNTS})
    mean, low, high = (
        estimate(scores) if len(scores) > 1 else (fmean(scores) if scores else None, None, None)
    )
    row = {"games": len(scores), "mean": mean, "low": low, "high": high}
    return row | {key: counts[key] for key in COUNTS} | dict.fromkeys((*EXACT, "error"))
