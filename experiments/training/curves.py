"""How exact exploitability falls in training, over seeds: a paper's table and figure."""

import re
from collections.abc import Sequence
from math import isnan, nan
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullFormatter

from ...envs.core.saving import write_whole
from ...envs.interfaces.openspiel import load_game
from ..exploitability import exploitability
from ..plots import save_plot
from ..sampling import estimate
from .seeds import Run, logged

POINTS, TABLE, FIGURE = "curves.csv", "table.csv", "exploitability.png"
AXES = {"decisions": "Decisions sampled", "seconds": "Seconds of training"}
# Okabe and Ito's colours, which most colour-blind readers can tell apart. Markers serve in grey.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
MARKERS = "os^Dv<>P"
ZERO = 1e-7  # a logarithmic axis has no room for less, so such a curve leaves by the bottom


def write_curves(runs: Sequence[Run], folder: Path) -> pd.DataFrame:
    """Write every evaluation, the table and the figure, and return the table."""
    points = pd.concat(map(evaluations, runs), ignore_index=True)
    curves = over_seeds(points)
    table = curves.groupby("learner", sort=False).last(skipna=False).reset_index()
    write_whole(folder / POINTS, points.to_csv(index=False).encode())
    write_whole(folder / TABLE, table.to_csv(index=False, float_format="%.10g").encode())
    write_whole((folder / TABLE).with_suffix(".tex"), latex(table).encode())
    scenario = runs[0].scenario
    figure = plotted(curves, scenario.name, exploitability(load_game(scenario), "random"))
    for suffix in (".png", ".pdf"):
        save_plot(figure, (folder / FIGURE).with_suffix(suffix), dpi=200)
    return table


def evaluations(run: Run) -> pd.DataFrame:
    """A row for each, with the decisions so far. They are NaN for a learner that samples none."""
    log = pd.DataFrame(logged(run)).reindex(columns=["iteration", *AXES, "exploitability"])
    log = log.apply(pd.to_numeric)
    sampled = log["decisions"].cumsum()
    log = log.assign(decisions=sampled.where(sampled > 0), learner=run.name, seed=run.config.seed)
    columns = ["learner", "seed", "iteration", *AXES, "exploitability"]
    return log.dropna(subset="exploitability")[columns]


def over_seeds(points: pd.DataFrame) -> pd.DataFrame:
    """For each learner and iteration: the means, and exploitability's 95% interval by Student's t.

    An interval needs two seeds, and is cut off at 0.
    """
    rows = []
    for (learner, iteration), seeds in points.groupby(["learner", "iteration"], sort=False):
        found = seeds["exploitability"]
        mean, low, high = estimate(found.tolist()) if len(found) > 1 else (found.mean(), nan, nan)
        rows.append(
            {"learner": learner, "seeds": len(found), "iteration": iteration}
            | {axis: seeds[axis].mean() for axis in AXES}
            | {"mean": mean, "low": 0.0 if low < 0 else low, "high": high, "median": found.median()}
        )
    return pd.DataFrame(rows)


def cells(row: Any) -> dict[str, str]:
    """A row of the table in words, by heading. What is not known is blank."""
    return {
        "seeds": str(row["seeds"]),
        "decisions": "" if isnan(row["decisions"]) else f"{row['decisions']:,.0f}",
        "seconds": f"{row['seconds']:,.1f}",
        "exploitability": f"{row['mean']:.4f}",
        "95% interval": "" if isnan(row["low"]) else f"{row['low']:.4f} to {row['high']:.4f}",
        "median": f"{row['median']:.4f}",
    }


def latex(table: pd.DataFrame) -> str:
    """A tabular, for the booktabs package."""
    rows = [{"learner": row["learner"]} | cells(row) for row in table.to_dict("records")]
    head, *body = (
        " & ".join(re.sub(r"([_%&#${}])", r"\\\1", cell or "--") for cell in line) + r" \\"
        for line in (rows[0], *(row.values() for row in rows))
    )
    opening = rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}"
    lines = [opening, r"\toprule", head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
    return "\n".join(lines) + "\n"


def plotted(curves: pd.DataFrame, scenario: str, uniform: float) -> Figure:
    """A panel against samples, if any learner takes them, and one against time."""
    shown = [axis for axis in AXES if curves[axis].notna().any()]
    figure = Figure(figsize=(1.5 + 3.5 * len(shown), 3.8), layout="constrained")
    panels = figure.subplots(1, len(shown), squeeze=False)[0]
    for axes, axis in zip(panels, shown, strict=True):
        for number, (name, curve) in enumerate(curves.groupby("learner", sort=False)):
            colour, marker = COLOURS[number % len(COLOURS)], MARKERS[number % len(MARKERS)]
            x, (mean, low, high) = curve[axis], curve[["mean", "low", "high"]].clip(ZERO).T.values
            axes.plot(x, mean, color=colour, marker=marker, ms=3.5, lw=1.4, label=name)
            axes.fill_between(x, low, high, color=colour, alpha=0.18, lw=0)
        axes.axhline(uniform, color="0.45", ls="--", lw=1, label="random play")
        drawn = curves[curves[axis].notna() & (curves["mean"] > ZERO)]
        bottom = min([uniform, *drawn["mean"]]) / 1.5
        top = max([uniform, *drawn["high"].fillna(drawn["mean"])]) * 1.15
        axes.set(xscale="log", yscale="log", xlabel=AXES[axis])
        axes.set_ylim(max(bottom, ZERO), max(top, 10 * ZERO))
        _ticks(axes.yaxis, "{x:g}", 3)
        _ticks(axes.xaxis, EngFormatter(sep="") if axis == "decisions" else "{x:g}", 2)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
    panels[0].set_ylabel("Exploitability (points a game)")
    least, most = curves["seeds"].min(), curves["seeds"].max()
    seeds = f"{least} to {most}" if least < most else most
    method = f"mean and 95% interval over {seeds} seeds" if most > 1 else "one seed"
    figure.suptitle(f"{scenario}: {method}", fontsize="medium")
    lines, names = panels[-1].get_legend_handles_labels()
    figure.legend(lines, names, loc="outside lower center", ncols=1 + 2 * len(shown), frameon=False)
    return figure


def _ticks(axis: Any, formatter: Any, decades: int) -> None:
    """At 1, 2 and 5 on an axis of up to so many decades, and at powers of ten on a longer one."""
    low, high = axis.get_view_interval()
    steps = LogLocator(subs=(1, 2, 5) if high / low <= 10**decades else (1,))
    axis.set_major_locator(steps if high / low > 5 else MaxNLocator(5))
    axis.set_major_formatter(formatter)
    axis.set_minor_formatter(NullFormatter())
