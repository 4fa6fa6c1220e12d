"""The notebooks' pictures. Each function returns its Figure, which a notebook shows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps, rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from ...agents.learning.meta_game import nash_weights
from ...agents.solver.explain import Analyst, Explanation
from ...envs.core import Side
from ...exercise import History
from ..apparatus import apparatus_of
from ..price_of_words import COLOURS

SIDE_COLOURS = {"blue": COLOURS[0], "red": COLOURS[1]}
SHADES = {"blue": "Blues", "red": "Reds"}
LEAST_SHOWN = 1e-6  # exploitability, since a logarithmic axis has no zero
STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=[*COLOURS, "0.45"]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "figure.constrained_layout.use": True,
    "figure.dpi": 90,
    "figure.figsize": (8, 3.6),
    "legend.frameon": False,
}


def use_style() -> None:
    """Make a notebook's own plots look like these."""
    rcParams.update(STYLE)


def heatmap(
    axes: Axes,
    table: pd.DataFrame,
    shades: str,
    limits: tuple[float, float],
    text: str = "{:.2f}",
    least: float = -np.inf,
) -> None:
    """A table as shaded cells. Empty ones are grey, and those under `least` have no figure."""
    values, colours = table.to_numpy(float), colormaps[shades].with_extremes(bad="0.88")
    image = axes.imshow(values, colours, vmin=limits[0], vmax=limits[1], aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        if value >= least:
            dark = np.dot(colours(image.norm(value))[:3], (0.3, 0.6, 0.1)) < 0.5
            ink = "white" if dark else "black"
            axes.text(column, row, text.format(value), ha="center", va="center", c=ink, size=8)
    axes.set_xticks(range(table.shape[1]), table.columns)
    axes.set_yticks(range(table.shape[0]), table.index)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def plot_strategy_map(table: pd.DataFrame, side: Side) -> Figure:
    """A panel for each policy in a `strategy_map`, with chances in percent."""
    names = table.columns.unique("policy")
    figure = Figure(figsize=(11, 1.5 + 0.27 * len(table)), layout="constrained")
    for axes, name in zip(figure.subplots(1, len(names), squeeze=False)[0], names, strict=True):
        own = pd.DataFrame(100 * table[name])
        heatmap(axes, own, SHADES[side.key], (0, 100), "{:.0f}", least=0.5)
        axes.tick_params(axis="x", labelrotation=90, labelsize=9)
        axes.tick_params(axis="y", labelleft=name == names[0], labelsize=9)
        axes.set_title(name)
    figure.suptitle(f"{side.label}'s chance of each order, in percent (grey is illegal)")
    return figure


def plot_cross_play(scores: pd.DataFrame, value: float) -> Figure:
    """Red's scores, Blue by Red, shaded by the side that does better than the game's value."""
    figure = Figure(figsize=(7, 1.3 + 0.4 * len(scores)), layout="constrained")
    axes, spread = figure.subplots(), float(np.abs(scores.to_numpy() - value).max())
    heatmap(axes, scores, "RdBu_r", (value - spread, value + spread))
    axes.set(xlabel="As Red", ylabel="As Blue")
    axes.set_title(f"Red's exact score. The game's value is {value:.2f}")
    return figure


def plot_paths(payoffs: pd.DataFrame, paths: Mapping[str, NDArray[np.float64]]) -> Figure:
    """Learners' paths through a game of two orders a side, and their exploitability on the way.

    `payoffs` are Red's, with a row for each of Blue's orders. A path holds chances, indexed by
    iteration, side and order.
    """
    scores, count = payoffs.to_numpy(float), len(paths)
    best_blue, best_red = nash_weights(scores)
    figure = Figure(figsize=(3.8 + 2.4 * count, 3.1), layout="constrained")
    *squares, errors = figure.subplots(1, count + 1, width_ratios=[*[1] * count, 1.4])
    for number, (axes, (name, path)) in enumerate(zip(squares, paths.items(), strict=True)):
        blue, red, colour = path[:, Side.BLUE], path[:, Side.RED], f"C{number + 2}"
        axes.plot(blue[:, 1], red[:, 1], "o-", color=colour, lw=1, markevery=[-1])
        axes.plot(best_blue[1], best_red[1], "k+", markersize=12)
        axes.set(title=name, xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), yticks=[0, 0.5, 1])
        axes.set(xlabel=f"Blue's chance of '{payoffs.index[1]}'", xticks=[0, 0.5, 1])
        gap = (blue @ scores).max(axis=1) - (red @ scores.T).min(axis=1)
        errors.semilogy(np.maximum(gap / 2, LEAST_SHOWN), color=colour, lw=1)
    squares[0].set_ylabel(f"Red's chance of '{payoffs.columns[1]}'")
    errors.set(title="Exploitability", xlabel="Iterations")
    return figure


def plot_hunt(history: History, analyst: Analyst) -> Figure:
    """Where Blue should think that Red is before each of its orders, and where Red was."""
    beliefs, truth = apparatus_of(history.scenario).beliefs_by_turn(history, analyst)
    figure = Figure(figsize=(8, 3.8), layout="constrained")
    axes = figure.subplots()
    heatmap(axes, beliefs, "Blues", (0, 1), "{:.0%}", 0.005)
    axes.plot(truth, "o", markersize=25, fillstyle="none", mew=2, color=SIDE_COLOURS["red"])
    axes.set_title(
        f"{history.scenario.label(Side.BLUE)}'s belief before each order. The ring is the truth"
    )
    return figure


def plot_explanation(explanation: Explanation, side: Side) -> Figure:
    """The first fact in doubt, and each legal order's value and chance, the best order first."""
    fact, belief = min(explanation.beliefs.items(), key=lambda item: max(item[1].values()) > 0.995)
    belief = {answer: p for answer, p in belief.items() if p >= 0.005}
    values = {option: option.value for option in explanation.options if option.value is not None}
    options, colour = sorted(values, key=lambda option: -values[option]), SIDE_COLOURS[side.key]
    figure = Figure(figsize=(10.5, 1.5 + 0.24 * len(options)), layout="constrained")
    believed, worth, played = figure.subplots(1, 3, width_ratios=(3, 4, 3))
    _shares(believed, belief, "0.55", fact)
    _shares(played, {str(o.order): o.chance for o in options}, colour, "The equilibrium plays")
    worth.plot([values[o] for o in options], [str(o.order) for o in options], "o", color=colour)
    worth.axvline(max(values.values()), color="0.3", linewidth=0.8, zorder=0)
    worth.set(ylim=played.get_ylim(), title=f"{side.label}'s expected score from here")
    worth.grid(axis="y", alpha=0.3)
    believed.set_ylim(max(len(belief), len(options)) - 0.5, -0.5)
    played.tick_params(labelleft=False)
    return figure


def _shares(axes: Axes, shares: Mapping[str, float], colour: str, title: str) -> None:
    bars = axes.barh(list(shares), list(shares.values()), height=0.6, color=colour)
    axes.bar_label(bars, [f"{p:.0%}" if p >= 0.005 else "" for p in shares.values()], padding=3)
    axes.set(xlim=(0, 1.15), ylim=(len(shares) - 0.5, -0.5), xticks=[], title=title)
    axes.spines["bottom"].set_visible(False)


def plot_final_calls(
    calls: pd.DataFrame, close: float, shadowing: float, elsewhere: float
) -> Figure:
    """The table from `final_calls`, and the line on which these payoffs make accusing worth 0."""
    figure = Figure(figsize=(7, 4.8), layout="constrained")
    axes, y = figure.subplots(), np.linspace(0, 1, 400)
    x = (elsewhere + y * (shadowing - elsewhere)) / (elsewhere - close)
    axes.fill([0, 1, 0], [0, 0, 1], color="0.95", zorder=0)
    axes.plot(x[x + y <= 1], y[x + y <= 1], color="0.2", label="accusing is as good as waiting")
    sizes = 12 + 400 * calls["reach"] / calls["reach"].max()
    style: dict[str, Any] = {"cmap": "Blues", "vmin": 0, "vmax": 1, "ec": "0.3", "lw": 0.5}
    dots = axes.scatter(calls["close"], calls["shadowing"], sizes, calls["accuse"], **style)
    figure.colorbar(dots, label="The equilibrium accuses", format=PercentFormatter(1))
    axes.set(xlabel="Belief that Red is close", ylabel="Belief that Red is shadowing")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    axes.set_title("Blue's final calls. A larger dot comes up more often")
    axes.legend(loc="upper right")
    return figure


def plot_intervals(table: pd.DataFrame, column: str, title: str, xlabel: str) -> Figure:
    """A bar for each row, in the colour of its `side`, with a whisker from `low` to `high`."""
    figure = Figure(figsize=(7.5, 1.2 + 0.23 * len(table)), layout="constrained")
    axes = figure.subplots()
    for side, rows in table.sort_values(column, ascending=False).groupby("side"):
        errors = (rows[column] - rows["low"], rows["high"] - rows[column])
        colour, name = SIDE_COLOURS[str(side)], str(side).title()
        axes.barh(rows.index, rows[column], 0.65, xerr=errors, color=colour, label=name)
    axes.axvline(0, color="0.3", linewidth=0.8)
    axes.set(title=title, xlabel=xlabel, ylim=(len(table) - 0.4, -0.6))
    figure.legend(loc="outside right upper")
    return figure
