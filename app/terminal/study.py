"""A counter-drone study's findings, as tables."""

from typing import TYPE_CHECKING

from .consoles import console
from .rows import Figures, interval, print_rows, print_table, signed

if TYPE_CHECKING:
    from ...experiments.counter_drone.runs import Findings

LEAST_P = 1e-9
GAPS: Figures = {
    "script": lambda row: signed(row["script"]),
    "solver": lambda row: signed(row["solver"]),
    "difference": lambda row: signed(row["difference"]),
    "95% (Welch)": lambda row: interval(row["low"], row["high"]) if row["games"] else "exact",
    "p": lambda row: _p(row["p"]),
}


def print_findings(found: "Findings") -> None:
    if found.gaps:
        console.print("Blue's scores. A best response or a trained Red is made anew for each Blue.")
        print_table([gap._asdict() for gap in found.gaps], ("scenario", "red"), GAPS, kept="red")
        return
    print_rows(found.curves)
    console.print("The lower bound is sampled, and belongs to the abstraction. The rest is exact.")
    if found.prices:
        console.print("\nRed's value when Blue may give any order, and only the doctrine's:")
        print_rows(found.prices)
    console.print("\nSeconds of solving until the lower bound reaches its target:")
    print_rows(found.arrivals)
    if not all(each.seconds for each in found.arrivals):
        console.print("A bound never crossed its target. Change `target`, or raise `iterations`.")
    for exponent, scale, points in found.fit:
        console.print(
            f"Seconds = {scale:.2g} x effectors^{exponent:.2f}, fitted to {points} points. "
            "Turns and tracks may grow too."
        )


def _p(p: float | None) -> str:
    return "" if p is None else f"<{LEAST_P:g}" if p < LEAST_P else f"{p:.2g}"
