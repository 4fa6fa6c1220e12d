"""`ssa-wargame cross-play`: a table of policies against each other, and their weights."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.table import Column, Table

from ...envs.core import InputError, Side
from ...envs.core.loading import DEFAULT_SCENARIO
from ...envs.interfaces.openspiel import load_game
from ..terminal.consoles import console, errors, plain
from .evaluate import GAMES

if TYPE_CHECKING:
    from ...experiments.cross_play import CrossPlay

MAX_POLICIES = 50  # alpha-rank's time grows with the sixth power


def cross_play(
    policies: Annotated[
        list[str], typer.Argument(help="Two or more: names, policy files, or module:factory.")
    ],
    scenario: Annotated[str, typer.Option(help="A name or a path.")] = DEFAULT_SCENARIO,
    games: Annotated[
        int | None,
        typer.Option(min=2, help="Play this many games a pairing, in place of exact figures."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="For played games.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score each policy as Blue against each as Red, with Nash and alpha-rank weights.

    It is `evaluate --against` for every pair.
    """
    from ...agents import load_policy
    from ...agents.extras import require
    from ...experiments.cross_play import exact_cross_play, sampled_cross_play
    from ...experiments.evaluation.scoring import can_be_exact
    from ..terminal.progress import progress

    if not 2 <= len(policies) <= MAX_POLICIES:
        raise InputError(f"Give from 2 to {MAX_POLICIES} policies, not {len(policies)}.")
    if twice := [spec for at, spec in enumerate(policies) if spec in policies[:at]]:
        raise InputError(f"{twice[0]}: given twice, which would split its weight. Give it once.")
    require("crossplay")
    game = load_game(scenario)
    with errors.status("Loading the policies"):
        players = [load_policy(spec, game) for spec in policies]
    if not can_be_exact(game, players):
        games = games or GAMES
    with progress() as report:
        if games:
            found = sampled_cross_play(game, players, games, seed, report)
        else:
            found = exact_cross_play(game, players, report)
    name = game.scenario.name
    if as_json:
        head = {"scenario": name, "policies": policies, "games": games}
        typer.echo(json.dumps(head | _figures(found)))
        return
    how = f"from {games} games a pairing, with 95% intervals" if games else "exact"
    blue, red = labels = [plain(game.scenario.label(side)) for side in Side]
    console.print(plain(f"{red}'s score on {name}, {how}"))
    _print_scores(policies, found, blue, red)
    console.print()
    console.print(_weights(policies, found, labels))
    console.print(f"With the Nash weights, {red} scores {found.value:+.4f}.")


def _figures(found: "CrossPlay") -> dict[str, Any]:
    return {
        "red_scores": found.scores.tolist(),
        "margins": None if found.margins is None else found.margins.tolist(),
        "exploitability": found.exploitability,
        "value": found.value,
        "nash": {side.key: found.nash[side].tolist() for side in Side},
        "alpharank": {side.key: found.alpharank[side].tolist() for side in Side},
    }


def _print_scores(policies: list[str], found: "CrossPlay", blue: str, red: str) -> None:
    """In as many blocks of columns as the terminal needs."""

    def cell(row: int, column: int) -> str:
        margin = "" if found.margins is None else f" ±{found.margins[row, column]:.2f}"
        return f"{found.scores[row, column]:+.{2 if margin else 4}f}{margin}"

    count = len(policies)
    fit = max(1, (console.width - 26) // (max(len(cell(0, 0)), len(f"{red} {count}")) + 3))
    for first in range(0, count, fit):
        columns = range(first, min(first + fit, count))
        table = _table(blue, [f"{red} {column + 1}" for column in columns])
        for row, spec in enumerate(policies):
            table.add_row(str(row + 1), plain(spec), *(cell(row, column) for column in columns))
        console.print(table)


def _weights(policies: list[str], found: "CrossPlay", labels: list[str]) -> Table:
    columns = {
        f"{title}\n{labels[side]}": [f"{weight:.3f}" for weight in weights[side]]
        for title, weights in (("Nash", found.nash), ("alpha-rank", found.alpharank))
        for side in Side
    }
    if found.exploitability:
        columns["exploitability"] = [f"{figure:.4f}" for figure in found.exploitability]
    table = _table("policy", list(columns))
    for row, spec in enumerate(policies):
        table.add_row(str(row + 1), plain(spec), *(cells[row] for cells in columns.values()))
    return table


def _table(first: str, titles: list[str]) -> Table:
    numbers = (Column(title, justify="right", no_wrap=True) for title in titles)
    return Table(Column("", no_wrap=True), Column(first, overflow="fold"), *numbers, box=None)
