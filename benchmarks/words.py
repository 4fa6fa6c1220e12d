"""The hybrid benchmark's tables and plot, from its run."""

from pathlib import Path
from typing import Annotated

import typer

from ssa_wargame.agents.extras import require
from ssa_wargame.app.terminal.consoles import console, plain
from ssa_wargame.app.terminal.rows import Figures, interval, print_table, signed
from ssa_wargame.experiments.folders import fresh_folder
from ssa_wargame.experiments.price_of_words import plot_changes, words_of
from ssa_wargame.experiments.results import write_csv

from .options import NewFolder


def words(
    run: Annotated[Path, typer.Argument(help="The folder from `ssa-wargame run hybrid`.")],
    out: NewFolder = None,
) -> None:
    """Report what misreading and exceptions did to each policy's score in a run."""
    require("plots")
    from ssa_wargame.experiments.plots import save_plot

    found = words_of(run)
    folder, overall = fresh_folder(out, "words"), found.overall
    for name, content in found.tables.items():
        write_csv(content.round(4), folder / f"{name}.csv")
    save_plot(plot_changes(overall, found.panels), folder / "benchmark.png")
    figures: Figures = {
        "games": lambda row: f"{row['games']:,}",
        "rules, exact": lambda row: signed(row["exact_rules_only"]),
        "score": lambda row: signed(row["score"]),
        "change": lambda row: signed(row["change"]),
        "95% interval": lambda row: interval(row["low"], row["high"]),
        "misread": lambda row: f"{row['misread'] / row['texts']:.1%}" if row["texts"] else "",
        "refused": lambda row: f"{row['refused'] / row['texts']:.1%}" if row["texts"] else "",
    }
    print_table(
        overall.to_dict("records"), ["agent", "opponent", "talk", "side"], figures, kept="talk"
    )
    console.print(plain(f"Wrote the tables and the plot to {folder}"), soft_wrap=True)
