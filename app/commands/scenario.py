"""`ssa-wargame scenario`: tools for whoever edits a scenario."""

import json
from typing import Annotated

import typer
from rich import box
from rich.table import Column, Table

from ...envs.core import Side, load_engine, load_scenario
from ...envs.core.loading import DEFAULT_SCENARIO
from ...envs.core.rule_book import rule_book
from ..terminal.consoles import console, plain
from .price import costs

scenario = typer.Typer(help="Tools for editing a scenario.", no_args_is_help=True)
scenario.command()(costs)


Source = Annotated[str, typer.Argument(help="A scenario's name or path.", metavar="SCENARIO")]


@scenario.command()
def rules(source: Source = DEFAULT_SCENARIO) -> None:
    """Print a scenario's rule book, as Markdown."""
    typer.echo(rule_book(load_scenario(source)), nl=False)


@scenario.command()
def check(
    source: Source = DEFAULT_SCENARIO,
    target: Annotated[
        float, typer.Option(min=1e-6, help="The exploitability to which each solve is taken.")
    ] = 0.002,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Solve a scenario: its value, each order's use and worth, and whether there is a game.

    For a matrix game, show the facts that are drawn from its prose.
    """
    engine = load_engine(source)
    if engine.scenario.in_words:
        from .matrix import show_facts

        show_facts(engine.scenario, as_json)
        return
    from ...agents.solver.memory import check_scenario

    check_scenario(engine)
    from ...agents.solver.check import check as examine
    from ..terminal.progress import progress

    with progress() as report:
        found = examine(engine, target, lambda done, total: report("Orders checked", done, total))
    name, figures = engine.scenario.name, found.figures
    if as_json:
        result = {
            "scenario": name,
            "value": figures.value,
            "exploitability": figures.exploitability,
            "orders": [row._asdict() | {"side": row.side.key} for row in found.orders],
            "trivial": bool(found.trivial),
            "warnings": found.trivial + found.warnings,
        }
        typer.echo(json.dumps(result))
        return
    red = engine.scenario.label(Side.RED)
    bounds = f"certainly from {figures.floor:z.3f} to {figures.ceiling:z.3f}"
    console.print(plain(f"{name}: {red}'s value is {figures.value:z.3f}, and {bounds}."))
    numbers = (Column(title, justify="right") for title in ("Games that use it", "Worth"))
    table = Table("Side", "Order", *numbers, box=box.SIMPLE_HEAD)
    for row in found.orders:
        worth = "-" if row.worth is None else f"{row.worth:.3f} ± {row.margin:.3f}"
        table.add_row(engine.scenario.label(row.side), row.kind, f"{row.share:.1%}", worth)
    console.print(table, "Worth is what the side loses at equilibrium without that kind of order.")
    for reason in found.trivial:
        console.print(f"Warning: the equilibrium is trivial. {reason}", style="bold yellow")
    for warning in found.warnings:
        console.print(f"Warning: {warning}", style="yellow")
