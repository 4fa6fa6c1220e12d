"""`ssa-wargame bench`: speed measured on this machine."""

import json
from typing import Annotated

import typer

from ..envs.scenario import DEFAULT_SCENARIO
from .terminal import console

bench = typer.Typer(help="Measure speed on this machine.", no_args_is_help=True)


@bench.command("env")
def env(
    scenario: Annotated[str, typer.Option(help="A scenario's name or path.")] = DEFAULT_SCENARIO,
    games: Annotated[int, typer.Option(min=1, help="Games in each environment.")] = 20_000,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the dice and the actions.")] = 0,
    same_sampler: Annotated[
        bool, typer.Option(help="Draw actions with random.choice, not from each action space.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Time the PettingZoo environment beside PettingZoo's tic-tac-toe."""
    from ..experiments.env_speed import TARGET_RATIO, compare_speeds

    result = compare_speeds(scenario, games, seed, same_sampler)
    timings = {"ssa_proximity_v0": result.wargame, "tictactoe_v3": result.tictactoe}
    if as_json:
        rows = {
            n: t._asdict() | {"steps_per_second": t.steps_per_second} for n, t in timings.items()
        }
        typer.echo(json.dumps({**rows, "ratio": result.ratio}))
        return
    for name, timing in timings.items():
        console.print(f"{name:<17}{timing.steps_per_second:>9,.0f} steps a second")
    console.print(f"ratio {result.ratio:.2f}, against a target of {TARGET_RATIO:g}")
