"""Plots, drawn without a display."""

import io
from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from ..envs.core.saving import write_whole


def save_plot(figure: Figure, path: Path, dpi: int = 110) -> None:
    """In the format that the name's ending asks for."""
    figure.savefig(image := io.BytesIO(), dpi=dpi, format=path.suffix[1:] or "png")
    write_whole(path, image.getvalue())


def plot_exploitability(figures: Mapping[str, float], scenario: str, path: Path) -> None:
    """A bar for each policy, the most exploitable at the top."""
    names = sorted(figures, key=figures.__getitem__)
    values = [max(figures[name], 0.0) for name in names]  # rounding can leave −1e-17
    figure = Figure(figsize=(7, 1.2 + 0.4 * len(names)), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(names, values, height=0.6, color="#2f6690")
    axes.bar_label(bars, fmt="%.4f", padding=4)
    axes.set_xlim(0, 1.15 * max(values) or 1)
    axes.set_title(f"Exact exploitability on {scenario}", loc="left", fontweight="bold")
    axes.set_xlabel("Points a game lost to a best response (0 is an equilibrium)")
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(axis="y", length=0)
    save_plot(figure, path, dpi=130)
