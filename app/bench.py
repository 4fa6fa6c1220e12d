"""`ssa-wargame bench`: speed measured on this machine."""

import json
from collections.abc import Mapping
from pathlib import Path
from statistics import median
from typing import Annotated, Any

import typer

from ..agents.solver.variants import DEFAULT_TARGET
from ..envs.core import InputError
from ..envs.core.loading import DEFAULT_SCENARIO
from ..envs.interfaces.openspiel import load_game
from .terminal.consoles import console, errors, plain
from .terminal.rows import print_rows

bench = typer.Typer(help="Measure speed on this machine.", no_args_is_help=True)
Scenario = Annotated[str, typer.Option(help="A scenario's name or path.")]
Target = Annotated[float, typer.Option(min=1e-9, help="The exploitability to reach.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


@bench.command("env")
def env(
    scenario: Scenario = DEFAULT_SCENARIO,
    games: Annotated[int, typer.Option(min=1, help="Games in each environment.")] = 20_000,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the dice and the actions.")] = 0,
    same_sampler: Annotated[
        bool, typer.Option(help="Draw actions with random.choice, not from each action space.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Time the PettingZoo environment beside PettingZoo's tic-tac-toe."""
    from ..experiments.env_speed import TARGET_RATIO, compare_speeds

    result = compare_speeds(scenario, games, seed, same_sampler)
    timings = {"ssa_proximity_v0": result.wargame, "tictactoe_v3": result.tictactoe}
    if as_json:
        typer.echo(json.dumps(_timing_rows(timings) | {"ratio": result.ratio}))
        return
    for name, timing in timings.items():
        console.print(f"{name:<17}{timing.steps_per_second:>9,.0f} steps a second")
    console.print(f"ratio {result.ratio:.2f}, against a target of {TARGET_RATIO:g}")


@bench.command("batch")
def batch(
    scenario: Scenario = DEFAULT_SCENARIO,
    games: Annotated[int, typer.Option(min=1, max=2**18, help="Games stepped together.")] = 4096,
    seconds: Annotated[float, typer.Option(min=0, max=3600, help="For each environment.")] = 5,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the dice and the actions.")] = 0,
    as_json: Json = False,
) -> None:
    """Time the batch environment beside OpenSpiel's Leduc poker, both on one core."""
    from ..agents.solver.memory import check_scenario
    from ..experiments.batch_speed import TARGET_RATE, TARGET_RATIO, compare_batch

    check_scenario(load_game(scenario).engine)
    result = compare_batch(scenario, games, seconds, seed)
    timings = {"batch_env": result.batch, "leduc_poker": result.leduc}
    if as_json:
        more = {"ratio": result.ratio, "setup_seconds": result.setup_seconds}
        typer.echo(json.dumps(_timing_rows(timings) | more))
        return
    for name, timing in timings.items():
        console.print(f"{name:<12}{timing.steps_per_second:>11,.0f} decisions a second")
    console.print(
        f"ratio {result.ratio:.1f}, against targets of {TARGET_RATIO:g} and {TARGET_RATE:,.0f} a "
        f"second\nCompiling the tables, once for each process: {result.setup_seconds:.1f} s"
    )


@bench.command("solver")
def solver(scenario: Scenario = "skirmish", target: Target = 0.005, as_json: Json = False) -> None:
    """Time the solver beside LiteEFG and OpenSpiel's CFR+, all on one thread."""
    from ..experiments.solver_speed import compare_solvers

    with errors.status("Timing each solver"):
        result = compare_solvers(load_game(scenario), target)
    if as_json:
        typer.echo(
            json.dumps(result._asdict() | {"timings": [t._asdict() for t in result.timings]})
        )
        return
    print_rows(result.timings)
    ratio = f"{result.against_liteefg:,.0f} times" if result.against_liteefg else "not measurably"
    console.print(
        f"Compiling the kernels, once for each installation: {result.compile_seconds:.1f} s\n"
        f"To exploitability {target:g}: {ratio} faster than LiteEFG's best variant\n"
        f"An iteration: {result.against_openspiel:,.0f} times faster than OpenSpiel's CFR+, "
        f"or {result.against_openspiel_native:,.0f} times with its tree in C++"
    )


@bench.command("variants")
def variants(
    scenario: Scenario = DEFAULT_SCENARIO,
    target: Target = DEFAULT_TARGET,
    threads: Annotated[int | None, typer.Option(min=1, max=8, show_default="all cores")] = None,
    as_json: Json = False,
) -> None:
    """Time each of the solver's variants to a target."""
    from ..experiments.solver_speed import time_variants

    with errors.status("Timing each variant"):
        print_rows(time_variants(load_game(scenario).engine, target, threads), as_json)


@bench.command("policy")
def policy(scenario: Scenario = DEFAULT_SCENARIO, as_json: Json = False) -> None:
    """Time the solved policy: loading it, a query, an exact evaluation, and a re-solve."""
    from ..experiments.policy_speed import time_policy

    with errors.status("Timing the policy"):
        print_rows(time_policy(load_game(scenario)), as_json)


@bench.command("recovery")
def recovery(scenario: Scenario = "skirmish", as_json: Json = False) -> None:
    """Compare ways to play on after an exception, by exact exploitability."""
    from ..experiments.recovery import compare_recoveries

    with errors.status("Evaluating each method"):
        print_rows(compare_recoveries(load_game(scenario)), as_json)


@bench.command("learning")
def learning(
    configs: Annotated[list[str], typer.Argument(help="Training configs' names or paths.")],
    seeds: Annotated[int, typer.Option(min=1, max=100, help="Runs of each, from seed 0.")] = 3,
    out: Annotated[Path, typer.Option(help="Runs found here are resumed.")] = Path("runs/learning"),
    as_json: Json = False,
) -> None:
    """Train over several seeds, plot exact exploitability, and report where it ends."""
    from ..agents.extras import require
    from ..experiments.learning_curves import curve, planned, plot_curves
    from .terminal.progress import progress

    require("plots")
    runs = planned(configs, seeds, out := out.expanduser())
    with progress() as report:
        curves = [
            curve(run, lambda r, step: report(r.folder.name, step.iteration, r.config.iterations))
            for run in runs
        ]
    plot_curves(curves, out / "exploitability.png")
    print_rows([one.end for one in curves], as_json)
    for name in dict.fromkeys(run.name for run in runs):
        middle = median(c.end.exploitability for c in curves if c.config == name)
        errors.print(plain(f"{name}: median exploitability {middle:.4f}"))
    errors.print(plain(f"Wrote {out / 'exploitability.png'}"), soft_wrap=True)


@bench.command("exceptions")
def exceptions(
    policies: Annotated[list[str], typer.Argument(help="Names, files or module:factory.")],
    scenario: Scenario = DEFAULT_SCENARIO,
    opponent: Annotated[str, typer.Option(help="The policy that they meet.")] = "doctrine",
    chance: Annotated[float, typer.Option(min=0, max=1, help="Of one in each order.")] = 0.15,
    games: Annotated[int, typer.Option(min=2, help="In each seat.")] = 10_000,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the dice and the actions.")] = 0,
    as_json: Json = False,
) -> None:
    """Score policies against an opponent while random exceptions take the place of orders."""
    from ..agents import load_policy
    from ..experiments.under_exceptions import match

    game = load_game(scenario)
    rival, loaded = load_policy(opponent, game), {s: load_policy(s, game) for s in policies}
    with errors.status("Playing the games"):
        rows = [match(game, s, p, rival, chance, games, seed) for s, p in loaded.items()]
    print_rows(rows, as_json)


@bench.command("scaling")
def scaling(
    turns: Annotated[int, typer.Option(min=2, max=12, help="From 2 up to this many.")] = 7,
    sentinels: Annotated[int, typer.Option(min=2, max=12, help="From 2 up to this many.")] = 6,
    gigabytes: Annotated[float, typer.Option(min=0, help="Skip sizes estimated at more.")] = 8,
    plot: Annotated[Path | None, typer.Option(help="Also draw a new .png file.")] = None,
    as_json: Json = False,
) -> None:
    """Measure the solver's time and memory over numbers of turns and SENTINELs."""
    from ..agents.extras import require
    from ..experiments.scaling import fit, plot_scaling, study
    from .terminal.progress import progress

    if plot:
        require("plots")
        if plot.suffix != ".png" or plot.exists() or not plot.parent.is_dir():
            raise InputError(f"{plot}: give --plot a new .png file in a folder that exists.")
    sizes = range(2, turns + 1), range(2, sentinels + 1)
    with progress() as report:
        cells = study(
            *sizes, gigabytes, lambda n: report("Sizes", n, (turns - 1) * (sentinels - 1))
        )
    if plot:
        plot_scaling(cells, plot)
    fits = {
        f"{y} against {x}": line
        for x in ("sequences", "histories")
        for y in ("iteration_seconds", "peak_megabytes")
        if (line := fit(cells, x, y))
    }
    if as_json:
        lines = {name: line._asdict() for name, line in fits.items()}
        typer.echo(json.dumps({"cells": [cell._asdict() for cell in cells], "fits": lines}))
        return
    print_rows(cells)
    for name, line in fits.items():
        console.print(f"{name}: log-log slope {line.exponent:.2f}, R² {line.r_squared:.3f}")


@bench.command("class")
def class_load(
    games: Annotated[int, typer.Option(min=2, max=300, help="Played at once.")] = 20,
    connections: Annotated[int | None, typer.Option(min=4, show_default="3 a game")] = None,
    seconds: Annotated[float, typer.Option(min=1, help="How long to play.")] = 30,
    think: Annotated[float, typer.Option(min=0, help="A player's mean seconds for a move.")] = 2,
    busy: Annotated[bool, typer.Option(help="Keep the model and the prices busy.")] = True,
    rush: Annotated[
        bool, typer.Option("--rush", help="Instead, every game sends an exception at once.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Time standard orders in a class, against a real `serve` process."""
    from ..experiments.class_load import time_class
    from ..experiments.class_rush import time_rush

    with errors.status("Playing a class"):
        if rush:
            print_rows([time_rush(games)], as_json)
            return
        print_rows([time_class(games, connections or 3 * games, seconds, think, busy)], as_json)


@bench.command("price")
def price(scenario: Scenario = DEFAULT_SCENARIO, as_json: Json = False) -> None:
    """Time the figure at the gate for every effect, on turn 1, where it takes longest."""
    from ..experiments.price_speed import time_prices

    with errors.status("Pricing each effect"):
        print_rows(time_prices(load_game(scenario)), as_json)


def _timing_rows(timings: Mapping[str, Any]) -> dict[str, Any]:
    return {n: t._asdict() | {"steps_per_second": t.steps_per_second} for n, t in timings.items()}
