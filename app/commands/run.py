"""`ssa-wargame run` and `compare`."""

import json
from collections.abc import Mapping, Sequence
from math import isnan
from pathlib import Path
from typing import Annotated

import typer

from ...envs.core import InputError
from ..terminal.consoles import console, errors, plain
from ..terminal.rows import Figures, Row, interval, print_rows, print_table, signed
from ..terminal.study import print_findings
from .options import BackendOption, HostOption, ModelOption, SettingsOption, chosen_settings

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def run(
    config: Annotated[str, typer.Argument(help="A config's name or path, or a matrix scenario's.")],
    out: Annotated[
        Path | None,
        typer.Option(help="A new folder, or a run to resume.", show_default="one under runs"),
    ] = None,
    workers: Annotated[int, typer.Option(min=1, max=1024, help="More than 1 uses Ray.")] = 1,
    address: Annotated[
        str | None, typer.Option(help="Join this Ray cluster, as host:port, and start none.")
    ] = None,
    games: Annotated[int | None, typer.Option(min=1, help="Replaces the config's.")] = None,
    backend: BackendOption = None,
    model: ModelOption = None,
    host: HostOption = None,
    settings: SettingsOption = None,
) -> None:
    """Play a grid of scenarios, agents, presets and seeds. Exits 1 if a cell fails.

    Each cell is one seat of `evaluate --against --games`, with every game kept for `compare`.
    For matrix scenarios, the model takes every seat, and the spread of outcomes is shown.
    A config with the key `study` measures the counter-drone game's solvers.
    """
    from ...experiments.counter_drone.config import load_study
    from ...experiments.grid.plan import Cell, load_plan, side_names
    from ...experiments.grid.runner import run_plan
    from ...experiments.matrix.runs import matrix_plan, run_matrix
    from ..terminal.progress import progress

    changes = {"games": games} if games else {}
    chosen = chosen_settings(settings, backend, model, host)
    if in_words := matrix_plan(config, **changes):
        if workers > 1 or address:
            raise InputError("Matrix games stay with the model. Leave out --workers and --address.")
        with progress() as report:
            folder, spreads = run_matrix(
                in_words, out, chosen, report, lambda text: errors.print(plain(text))
            )
        print_rows(spreads)
        console.print(plain(f"Wrote {folder}"), soft_wrap=True)
        return
    if study := load_study(config, **changes):
        if workers > 1 or address:
            raise InputError("A study runs in one process. Leave out --workers and --address.")
        from ...experiments.counter_drone.runs import run_study

        with progress() as report:
            folder, findings = run_study(study, out, report)
        print_findings(findings)
        console.print(plain(f"Wrote {folder}"), soft_wrap=True)
        return
    plan = load_plan(config, **changes)
    with progress() as report:
        finished = run_plan(
            plan, out, workers, address, chosen, report, lambda text: errors.print(plain(text))
        )
    names = side_names(plan.scenarios.values())
    _print_report(_named(finished.cells, names))
    for row in _named(finished.failed, names):
        cell = Cell(*(row[key] for key in Cell._fields))
        errors.print(plain(f"FAILED: {cell}: {row['error']}"))
    console.print(plain(f"Wrote {finished.folder}"), soft_wrap=True)
    if finished.failed:
        errors.print("The other cells are kept. Run again with that --out to retry the failed.")
        raise typer.Exit(1)


def compare(
    sources: Annotated[
        list[Path], typer.Argument(help="Runs' folders, games' records, or folders of records.")
    ],
    by: Annotated[
        str | None,
        typer.Option(
            help="source, agent, talk, preset, scenario or opponent.",
            show_default="the first that differs",
        ),
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(help="What the others are set against.", show_default="the first")
    ] = None,
    csv: Annotated[Path | None, typer.Option(help="Write every table to this new folder.")] = None,
    as_json: Json = False,
) -> None:
    """Give differences in score, with 95% intervals, Welch's test and any exact values.

    It plays nothing: it reads what `run`, `play` and `serve` wrote.
    """
    from ...experiments import comparison
    from ...experiments.results import CELL, load_results

    results = load_results(*sources)
    for path in results.left_out:
        errors.print(plain(f"Left out, since the game is not over: {path}"))
    if failed := results.report["error"].notna().sum():
        errors.print(f"{failed} cell(s) failed, and may be missing. The report says why.")
    table = comparison.compare(results, by, baseline)
    if csv:
        errors.print(plain(f"Wrote {results.to_csv(csv, comparison=table)}"))
    if as_json:
        rows = json.loads(table.to_json(orient="records", double_precision=15))
        typer.echo(json.dumps({"by": table.attrs.get("by"), "rows": rows}))
    elif table.empty:
        _print_report(_named(results.report.to_dict("records"), results.side_names))
        way = f"only in their {by}" if by else "in just one way"
        console.print(f"No two cells differ {way}, so there is nothing to subtract.")
    else:
        by = table.attrs["by"]
        figures: Figures = {
            "games": lambda row: f"{row['games']:,}",
            "difference": lambda row: signed(row["difference"]),
            "95% (Welch)": lambda row: interval(row["low"], row["high"]),
            "p": lambda row: "" if isnan(row["p"]) else f"{row['p']:.2g}",
            "95% (paired)": lambda row: interval(row["paired_low"], row["paired_high"]),
            "exact": lambda row: signed(row["exact"]),
        }
        names = [*(name for name in CELL if name != by), by, "baseline"]
        print_table(_named(table.to_dict("records"), results.side_names), names, figures, kept=by)


def _named(rows: Sequence[Row], side_names: Mapping[str, Mapping[str, str]]) -> list[Row]:
    """The rows, with each side under its scenario's name for it. Files and JSON keep the keys."""

    def name(row: Row) -> str:
        names = side_names.get(row["scenario"].partition("@")[0], {})
        return names.get(key := str(row["side"]), key)

    return [{**row, "side": name(row)} for row in rows]


def _print_report(rows: Sequence[Row]) -> None:
    from ...experiments.grid.plan import Cell

    figures: Figures = {
        "games": lambda row: f"{row['games']:,}",
        "score": lambda row: signed(row["mean"]),
        "95% interval": lambda row: interval(row["low"], row["high"]),
        "exact": lambda row: signed(row["exact"]),
    }
    print_table(rows, Cell._fields, figures, kept="agent")
