"""`ssa-wargame bench teams` and `bench assets`: learned teams, and the cost of many assets."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from .bench import Json
from .terminal.consoles import console, errors, plain
from .terminal.scores import Figures, interval, print_table, signed

SUMMARY: Figures = {
    "mean": lambda row: signed(row["over_games"].mean),
    "95% over games": lambda row: interval(*row["over_games"][1:]),
    "95% over seeds": lambda row: interval(*row["over_seeds"][1:]) if row["over_seeds"] else "",
    "by seed": lambda row: " ".join(f"{mean:+.2f}" for mean in row["by_seed"]),
}


def teams(
    config: Annotated[str, typer.Option(help="A Red team's training config.")] = "mappo-red",
    seeds: Annotated[int, typer.Option(min=1, max=100, help="Runs of each, from seed 0.")] = 3,
    iterations: Annotated[int | None, typer.Option(help="Replaces the config's number.")] = None,
    games: Annotated[int, typer.Option(min=2, max=10**6, help="For each team and seed.")] = 1000,
    seed: Annotated[int, typer.Option(min=0, help="Seeds those games' dice.")] = 1,
    out: Annotated[Path, typer.Option(help="Runs found here are resumed.")] = Path("runs/teams"),
    as_json: Json = False,
) -> None:
    """Train Red teams by MAPPO, by independent PPO and without cover, against one Blue."""
    from ..agents.extras import require
    from ..experiments import teamwork
    from ..experiments.learning_curves import finished_log
    from .terminal.progress import progress

    require("plots")
    runs = teamwork.planned(config, seeds, iterations, out := out.expanduser())
    curves: dict[str, list[list[float]]] = {}
    with progress() as report:
        for run in runs:
            log = finished_log(run, lambda r, s: report(r.folder.name, s[0], r.config.iterations))
            curves.setdefault(run.name, []).append([float(row["red_score"]) for row in log])
        scores = teamwork.play_teams(runs, games, seed, lambda *done: report("Matches", *done))
    found = {
        "teams": [teamwork.summary(name, own) for name, own in scores.items()],
        "differences": teamwork.differences(scores),
    }
    plot, each_iteration = out / "teams.png", runs[0].config.model_dump()["games"]
    teamwork.plot_teams(curves, each_iteration, found["teams"], plot)
    if as_json:
        rows = {part: [_named(row) for row in rows] for part, rows in found.items()}
        typer.echo(json.dumps({"seeds": seeds, "games": games} | rows))
    else:
        console.print(f"Red's score against the same Blue, over {games:,} games for each seed")
        for part in found.values():
            print_table([row._asdict() for row in part], ["name"], SUMMARY, kept="name")
    errors.print(plain(f"Wrote {plot}"), soft_wrap=True)


def _named(row: Any) -> dict[str, Any]:
    return {k: v._asdict() if hasattr(v, "_asdict") else v for k, v in row._asdict().items()}


def assets(
    games: Annotated[int, typer.Option(min=1, help="At each size, in each environment.")] = 100,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the dice and the actions.")] = 0,
    as_json: Json = False,
) -> None:
    """Time a step of the PettingZoo environments, from 4 assets to the most that there can be."""
    from ..experiments.asset_speed import exponents, step_costs

    with errors.status("Playing at each size"):
        costs = step_costs(games, seed)
    rows, slopes = [cost._asdict() for cost in costs], exponents(costs)
    if as_json:
        typer.echo(json.dumps({"rows": rows, "exponents": slopes}))
        return
    console.print("Microseconds of CPU for a step")
    print_table(rows, [], {name: f"{{0[{name}]:,.0f}}".format for name in rows[0]}, kept="")
    for kind, slope in slopes.items():
        console.print(f"{kind}: log-log slope {slope:.2f}, against a target of at most 1")
