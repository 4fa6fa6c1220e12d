"""`ssa-wargame bench words`: the hybrid benchmark's tables and plot, from its run."""

from pathlib import Path
from typing import Annotated

import typer

from ..envs import InputError
from .tables import Figures, interval, print_table, signed
from .terminal import console, plain

PANELS = {"agent": "The policy speaks", "opponent": "Its opponent speaks"}


def words(
    run: Annotated[Path, typer.Argument(help="The folder from `ssa-wargame run hybrid`.")],
    out: Annotated[
        Path | None, typer.Option(help="A new or empty folder.", show_default="one under runs")
    ] = None,
) -> None:
    """Report what misreading and exceptions did to each policy's score in a run."""
    from ..agents.extras import require
    from ..experiments import price_of_words
    from ..experiments.folders import fresh_folder
    from ..experiments.grid.folder import MANIFEST, read_json
    from ..experiments.results import load_results, write_csv

    require("plots")
    talks = read_json(run.expanduser(), MANIFEST)["config"]["talk"]
    alone = {
        who: {name: talk[who] for name, talk in talks.items() if _speakers(talk) == [who]}
        for who in PANELS
    }
    if not any(alone.values()):
        raise InputError(f"{run}: no one speaks alone in this run. Try: ssa-wargame run hybrid")
    results = load_results(run)
    table = price_of_words.changes(results)
    tables = {"benchmark": table, "misread": price_of_words.misreadings(results)}
    if len(spoken := sorted(alone["agent"], key=alone["agent"].__getitem__)) > 1:
        tables["effects"] = price_of_words.by_effect(results, spoken[1], spoken[0])
    folder = fresh_folder(out, "words")
    for name, content in tables.items():
        write_csv(content.round(4), folder / f"{name}.csv")
    overall = table[table["side"] == table["side"].iloc[-1]]
    panels = {PANELS[who]: shares for who, shares in alone.items() if shares}
    price_of_words.plot_changes(overall, panels, folder / "benchmark.png")
    figures: Figures = {
        "games": lambda row: f"{row['games']:,}",
        "rules, exact": lambda row: signed(row["exact_rules_only"]),
        "score": lambda row: signed(row["score"]),
        "change": lambda row: signed(row["change"]),
        "95% interval": lambda row: interval(row["low"], row["high"]),
        "misread": lambda row: f"{row['misread'] / row['texts']:.1%}" if row["texts"] else "",
        "refused": lambda row: f"{row['refused'] / row['texts']:.1%}" if row["texts"] else "",
    }
    print_table(overall.to_dict("records"), ["agent", "talk", "side"], figures, kept="talk")
    console.print(plain(f"Wrote the tables and the plot to {folder}"), soft_wrap=True)


def _speakers(talk: dict[str, float | None]) -> list[str]:
    return [who for who, share in talk.items() if share is not None]
