"""Teams trained on several seeds, each in the script's place."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.learning.opponents import scores_of
from ssa_wargame.agents.learning.rollout import sign
from ssa_wargame.agents.policies.tactics import SCRIPT
from ssa_wargame.app.terminal.progress import progress
from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.envs.core import Scenario, Side
from ssa_wargame.envs.interfaces.openspiel import load_game
from ssa_wargame.experiments.sampling import estimate
from ssa_wargame.experiments.training.runs import POLICY
from ssa_wargame.experiments.training.seeds import Run, finish, placed, planned

from ..options import Json, Runs, Seeds

TEAM = "team"


class Gain(NamedTuple):
    """What a team scores in one seat, less what the script scores there."""

    team: str
    side: str
    against: str  # the script, or the team's own other side
    mean: float
    low: float  # of the 95% interval over seeds, which counts the luck of training and of the dice
    high: float
    by_seed: list[float]


def without_cover(scenario: Scenario) -> Scenario:
    """A jammer still has its own ECM, which does nothing for any other SENTINEL."""
    name = f"{scenario.name[:39]}-no-cover"
    return scenario.changed(name=name, blue={"radar": {"cover_factor": 1}})


def gains(runs: Sequence[Run], games: int) -> Iterator[Gain]:
    """The runs are one config's. Each seed has games of its own, and so has the script."""
    game, found = load_game(runs[0].scenario), dict[tuple[Side, str], list[float]]()
    for run in runs:
        players = {SCRIPT: load_policy(SCRIPT, game), TEAM: load_policy(run.folder / POLICY, game)}
        sides = getattr(run.config, "sides", Side)
        able = {side: [SCRIPT, TEAM] if side in sides else [SCRIPT] for side in Side}
        scores = {
            pair: scores_of(
                game, dict(zip(Side, map(players.get, pair), strict=True)), games, run.config.seed
            ).mean()
            for pair in product(*able.values())
        }
        for side in sides:
            for rival in able[side.opponent]:
                own, scripted = (scores[(rival, n) if side else (n, rival)] for n in (TEAM, SCRIPT))
                found.setdefault((side, rival), []).append(sign(side) * float(own - scripted))
    for (side, rival), gained in found.items():
        yield Gain(runs[0].name, side.key, rival, *estimate(gained), np.round(gained, 2).tolist())


def teams(
    configs: Annotated[
        list[str] | None, typer.Argument(help="Training configs.", show_default="mappo")
    ] = None,
    seeds: Seeds = 5,
    iterations: Annotated[int | None, typer.Option(help="Replaces the config's number.")] = None,
    games: Annotated[int, typer.Option(min=2, max=10**6, help="For each seat and seed.")] = 1000,
    cover: Annotated[bool, typer.Option(help="Whether jammers can cover each other.")] = True,
    out: Runs = Path("runs/teams"),
    as_json: Json = False,
) -> None:
    """Train teams on several seeds, and say what each gains over the script, in each seat."""
    runs = planned(configs or ["mappo"], range(seeds), iterations=iterations)
    if not cover:
        runs = [run._replace(scenario=without_cover(run.scenario)) for run in runs]
    runs = placed(runs, out.expanduser())
    with progress() as report:
        for run in runs:
            finish(run, report)
    names = dict.fromkeys(run.name for run in runs)
    by_config = ([run for run in runs if run.name == name] for name in names)
    print_rows([gain for own in by_config for gain in gains(own, games)], as_json)
