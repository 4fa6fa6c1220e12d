"""`ssa-wargame evaluate`: how much a best response gains against a policy."""

import json
from typing import Annotated

import typer

from ..envs import load_game
from .terminal import console, errors, plain


def evaluate(
    policy: Annotated[str, typer.Argument(help="A name, a policy file, or module:factory.")],
    scenario: Annotated[str, typer.Option(help="A scenario's name or path.")] = "drill",
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Compute a policy's exact exploitability: half of NashConv, and 0 at equilibrium."""
    from ..agents import load_policy
    from ..experiments.exploitability import check_evaluable, exploitability

    game = load_game(scenario)
    check_evaluable(game)
    with errors.status("Evaluating"):
        figure = exploitability(game, load_policy(policy, game))
    name = game.scenario.name
    if as_json:
        typer.echo(json.dumps({"policy": policy, "scenario": name, "exploitability": figure}))
    else:
        console.print(plain(f"{policy} on {name}: exploitability {figure:.4f}"), soft_wrap=True)
