"""The study's two pictures."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..plots import save_plot
from .convergence import EXACT, Arrival, Fit, Point
from .price import Price
from .responses import BEST, SCRIPT, TRAINED, Gap

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
REDS = {
    BEST: "each against its exact best response",
    TRAINED: "each against a Red trained on it",
    SCRIPT: "both against the scripted Red",
}
SOLVING = "Seconds of solving, on one core"


def plot_gaps(gaps: Sequence[Gap], path: Path) -> None:
    names = list(dict.fromkeys(gap.scenario for gap in gaps))
    figure = Figure(figsize=(8, 2 + 0.45 * len(names)), layout="constrained")
    axes = figure.subplots()
    for number, (red, label) in enumerate(REDS.items()):
        if rows := [gap for gap in gaps if gap.red == red]:
            axes.errorbar(
                [row.difference for row in rows],
                [names.index(row.scenario) + 0.2 * (number - 1) for row in rows],
                xerr=[0 if row.high is None else row.high - row.difference for row in rows],
                fmt="Dos"[number],
                markersize=4,
                color=COLOURS[number],
                label=label,
            )
    axes.axvline(0, color="0.4", linewidth=0.8)
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(axis="x", color="0.9")
    _label(axes, "The solver's Blue less the scripted Blue", "Points a game, with 95% intervals")
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    save_plot(figure, path)


def plot_convergence(
    curves: Sequence[Point],
    prices: Sequence[Price],
    arrivals: Sequence[Arrival],
    fit: Sequence[Fit],
    path: Path,
) -> None:
    figure = Figure(figsize=(11, 8 if prices else 4), layout="constrained")
    *exact, (bounds, times) = figure.subplots(2 if prices else 1, 2, squeeze=False)
    colours = {each.scenario: COLOURS[n % len(COLOURS)] for n, each in enumerate(arrivals)}
    for whole, blues in exact:
        _exact(whole, blues, curves, prices, colours)
    for points, figures in _series(curves, "lower_bound"):
        name = points[0].scenario
        bounds.semilogx([p.seconds for p in points], figures, "o-", color=colours[name], label=name)
    for each in arrivals:
        bounds.axhline(each.target, color=colours[each.scenario], linestyle=":")
    bounds.set_ylim(bottom=0)
    bounds.legend(frameon=False, title="dotted: the target")
    _label(bounds, "A sampled lower bound, within the abstraction", SOLVING, "Exploitability")
    _times(times, arrivals, fit, colours)
    save_plot(figure, path)


def _series(curves: Sequence[Point], figure: str) -> Iterator[tuple[list[Point], list[float]]]:
    groups: dict[tuple[str, str], list[Point]] = {}
    for point in curves:
        if getattr(point, figure) is not None:
            groups.setdefault((point.scenario, point.solver), []).append(point)
    return ((points, [getattr(point, figure) for point in points]) for points in groups.values())


def _exact(
    whole: Axes,
    blues: Axes,
    curves: Sequence[Point],
    prices: Sequence[Price],
    colours: dict[str, str],
) -> None:
    for axes, figure in ((whole, "exploitability"), (blues, "best_response")):
        for points, figures in _series(curves, figure):
            first = points[0]
            setup = f", after {first.setup_seconds:.0f} s of set-up" * (first.setup_seconds >= 1)
            label = f"{first.scenario}, {first.solver}{setup}" if axes is whole else None
            style: dict[str, Any] = {"color": colours[first.scenario], "markersize": 4}
            line = "s--" if first.solver == EXACT else "o-"
            axes.semilogx([p.seconds for p in points], figures, line, label=label, **style)
    for price in prices:
        floor: dict[str, Any] = {"color": colours[price.scenario], "linestyle": ":"}
        whole.axhline(price.price / 2, label="the least within the doctrine", **floor)
        blues.axhline(price.floor, label=f"the doctrine's floor, {price.floor:.3f}", **floor)
        value = f"the equilibrium, {price.equilibrium:.3f}"
        blues.axhline(price.equilibrium, label=value, color="0.4", linewidth=0.8)
    whole.set_yscale("log")
    _label(whole, "Exact exploitability", SOLVING, "Points a game")
    _label(blues, "Red's exact best response to Blue", SOLVING, "Red's score")
    for axes in (whole, blues):
        axes.legend(frameon=False, fontsize=9)


def _times(
    axes: Axes, arrivals: Sequence[Arrival], fit: Sequence[Fit], colours: dict[str, str]
) -> None:
    _label(axes, "Time for the bound to reach its target", "Effectors", "Seconds of solving")
    if not (timed := [each for each in arrivals if each.seconds]):
        axes.text(0.5, 0.5, "No curve crosses its target.", ha="center", transform=axes.transAxes)
        return
    for each in timed:
        label = f"{each.scenario}: {each.turns} turns, up to {each.tracks} tracks"
        axes.loglog(each.effectors, each.seconds, "o", color=colours[each.scenario], label=label)
    sizes = sorted({each.effectors for each in timed})
    for exponent, scale, points in fit:
        label = f"slope {exponent:.2f}, through {points} points"
        axes.loglog(sizes, scale * np.power(sizes, exponent), color="0.4", label=label, zorder=1)
    axes.set_xticks(sizes, map(str, sizes))
    axes.set_xticks([], minor=True)
    axes.legend(frameon=False, fontsize=9)


def _label(axes: Axes, title: str, across: str, up: str = "") -> None:
    axes.set_title(title, loc="left", fontweight="bold", fontsize=11)
    axes.set(xlabel=across, ylabel=up)
    axes.spines[["top", "right"]].set_visible(False)
