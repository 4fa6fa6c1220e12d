"""How the umpires use the gate: overrides, rubber stamps, and any lean toward one side."""

from collections import defaultdict
from collections.abc import Iterable
from math import isnan
from statistics import fmean, median
from typing import Any

from ...envs.core import Attempt, Side
from ..record.cases import Decided
from ..record.history import History
from ..welch import welch
from .plants.findings import Finding, findings, tally

RUBBER_STAMP_SECONDS = 5  # a draft accepted sooner than this has not been read


def oversight(histories: Iterable[History]) -> dict[str, Any]:
    ruled: dict[str, list[Decided]] = defaultdict(list)
    drilled: dict[str, list[Finding]] = defaultdict(list)
    steps: dict[Side, list[float]] = defaultdict(list)
    unseen = 0
    for history in histories:
        for decided in history.decided:
            decision, ruling = decided.first.case.decision, decided.first.case.ruling
            if decision and decision.by_umpire:
                ruled[decision.umpire].append(decided)
            else:
                unseen += 1
            if ruling and not ruling.plan.stake:  # a matrix game has no Blue and Red
                steps[decided.view.side].append(ruling.points)
        for finding in findings(history):
            drilled[finding.who].append(finding)
    return {
        "umpires": [_umpire(name, cases) for name, cases in sorted(ruled.items())],
        "unseen": unseen,
        "model_lean": lean(steps[Side.BLUE], steps[Side.RED]),
        "drill": [{"who": who} | tally(found) for who, found in sorted(drilled.items())],
        "stamp_seconds": RUBBER_STAMP_SECONDS,
    }


def _umpire(name: str, cases: list[Decided]) -> dict[str, Any]:
    drafts = [decided for decided in cases if decided.first.case.ruling]
    kinds = [decided.first.case.decision.kind for decided in drafts if decided.first.case.decision]
    seconds = [
        (decided.first.case.scrutiny.seconds, kind)
        for decided, kind in zip(drafts, kinds, strict=True)
        if decided.first.case.scrutiny
    ]
    shifts: dict[Side, list[float]] = defaultdict(list)
    for decided in drafts:
        if not decided.view.scenario.in_words and (shift := _shift(decided)) is not None:
            shifts[decided.view.side].append(shift)
    return {
        "name": name,
        "drafts": len(drafts),
        "by_hand": len(cases) - len(drafts),
        **{kind: kinds.count(kind) for kind in ("accept", "change", "override")},
        "stamped": sum(kind == "accept" and s < RUBBER_STAMP_SECONDS for s, kind in seconds),
        "median_seconds": median(s for s, _ in seconds) if seconds else None,
        "lean": lean(shifts[Side.BLUE], shifts[Side.RED]),
    }


def _shift(decided: Decided) -> float | None:
    """The points of chance that the umpire added to a draft. None if it became another move."""
    drafted, move = decided.first.case.drafted, decided.first.move
    assert drafted
    if move is None:
        return -100 * drafted.chance
    same = isinstance(move, Attempt) and move.effect == drafted.effect
    return 100 * (move.chance - drafted.chance) if same and isinstance(move, Attempt) else None


def lean(blue: list[float], red: list[float]) -> dict[str, Any] | None:
    """Blue's mean less Red's, with the half-width of Welch's 95% interval once each has two."""
    if not (blue and red):
        return None
    gap, margin = fmean(blue) - fmean(red), None
    if min(len(blue), len(red)) > 1:
        low, high, _ = welch(blue, red)
        margin = 0.0 if isnan(low) else (high - low) / 2  # neither side's figures vary
    return {"toward_blue": gap, "margin": margin, "clear": margin is not None and abs(gap) > margin}
