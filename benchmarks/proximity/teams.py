"""Learned Red teams against scripted Red, with and without cover from each other's ECM."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer
from numpy.typing import NDArray

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.extras import require
from ssa_wargame.agents.learning.opponents import scores_of
from ssa_wargame.agents.proximity.team_config import TeamConfig
from ssa_wargame.agents.training_config import load_training
from ssa_wargame.app.terminal.consoles import errors, plain
from ssa_wargame.app.terminal.progress import progress
from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.envs.core import InputError, Scenario, Side
from ssa_wargame.envs.interfaces.openspiel import load_game
from ssa_wargame.experiments.sampling import estimate, game_seed
from ssa_wargame.experiments.training.runs import POLICY, check_training
from ssa_wargame.experiments.training.seeds import Run, finish, logged, placed

from ..options import Json, Runs, Seed, Seeds

MAPPO, IPPO, UNCOVERED = "mappo", "ippo", "mappo-no-cover"
SCRIPTED, SCRIPTED_UNCOVERED = "doctrine", "doctrine-no-cover"
COMPARED = (
    (MAPPO, SCRIPTED),
    (IPPO, SCRIPTED),
    (MAPPO, UNCOVERED),
    (SCRIPTED, SCRIPTED_UNCOVERED),
    (MAPPO, IPPO),
)
Scores = NDArray[np.float64]  # seeds × games


class Summary(NamedTuple):
    """A team's score, or the difference between two on the same dice."""

    name: str
    mean: float
    games_margin: float  # half of the 95% interval, for these very networks
    seeds_margin: float | None  # for the method: it also counts the luck of training
    by_seed: list[float]


def without_cover(scenario: Scenario) -> Scenario:
    """A jammer still has its own ECM, which does nothing for any other SENTINEL."""
    name = f"{scenario.name[:39]}-no-cover"
    return scenario.changed(name=name, blue={"radar": {"cover_factor": 1}})


def planned(source: str, seeds: int, iterations: int | None, out: Path) -> list[Run]:
    """For each seed: MAPPO, independent PPO, and MAPPO without cover, otherwise all alike."""
    runs = []
    for seed in range(seeds):
        config, scenario = load_training(source, seed=seed, iterations=iterations)
        if not (isinstance(config, TeamConfig) and config.side == "red"):
            raise InputError(f"{source}: give an ippo or mappo config with `side: red`.")
        for name in (MAPPO, IPPO, UNCOVERED):
            own = config.model_copy(update={"learner": IPPO if name == IPPO else MAPPO})
            rules = without_cover(scenario) if name == UNCOVERED else scenario
            check_training(own, rules)
            runs.append(Run(name, own, rules, Path(f"{name}-{seed}")))
    return placed(runs, out)


def play_teams(
    runs: Sequence[Run], games: int, series: int, on_match: Callable[[int, int], object]
) -> dict[str, Scores]:
    """Every team against the Blue that the learners met. Each seed has its own fresh games."""
    matches: list[tuple[str, Any, Run]] = []
    for run in runs:
        matches.append((run.name, run.folder / POLICY, run))
        if run.name != IPPO:
            matches.append((SCRIPTED if run.name == MAPPO else SCRIPTED_UNCOVERED, SCRIPTED, run))
    found: dict[str, list[Scores]] = {}
    for done, (name, red, (_, config, scenario, _)) in enumerate(matches, start=1):
        assert isinstance(config, TeamConfig) and config.opponent
        game, specs = load_game(scenario), (config.opponent.policy, red)
        policies = {side: load_policy(specs[side], game) for side in Side}
        seeds = [game_seed(series, config.seed * games + number) for number in range(games)]
        found.setdefault(name, []).append(scores_of(game, policies, seeds))
        on_match(done, len(matches))
    return {name: np.array(rows) for name, rows in found.items()}


def summary(name: str, scores: Scores) -> Summary:
    means = scores.mean(axis=1).tolist()
    over_games, over_seeds = estimate(scores.ravel().tolist()), None
    if len(means) > 1:
        over_seeds = estimate(means).high - over_games.mean
    margin, by_seed = over_games.high - over_games.mean, [round(mean, 2) for mean in means]
    return Summary(name, over_games.mean, margin, over_seeds, by_seed)


def differences(scores: Mapping[str, Scores]) -> list[Summary]:
    return [summary(f"{a} − {b}", scores[a] - scores[b]) for a, b in COMPARED]


def plot_teams(
    curves: Mapping[str, Sequence[Sequence[float]]],
    games: int,
    teams: Sequence[Summary],
    path: Path,
) -> None:
    """Each run's score in training, with `games` an iteration, beside the scores on fresh games."""
    from matplotlib.figure import Figure

    from ssa_wargame.experiments.plots import save_plot

    colours = {MAPPO: "C0", IPPO: "C1", UNCOVERED: "C3"}
    figure = Figure(figsize=(10, 4), layout="constrained")
    training, final = figure.subplots(1, 2, width_ratios=(5, 4))
    for name, runs in curves.items():
        for seed, scores in enumerate(runs):
            width = min(8, len(scores))
            smooth = np.convolve(scores, np.ones(width) / width, "valid")
            played = games * (np.arange(len(smooth)) + (width + 1) / 2)
            training.plot(played, smooth, color=colours[name], label=None if seed else name, lw=1.2)
    training.set(xlim=0, xlabel="Games played", ylabel="Red's score")
    training.set_title("In training, by seed", loc="left", fontweight="bold")
    training.legend(frameon=False)
    ranked = sorted(teams, key=lambda team: team.mean)
    for row, (name, mean, margin, _, by_seed) in enumerate(ranked):
        final.barh(row, mean, 0.6, xerr=margin, color=colours.get(name, "0.6"), capsize=4)
        final.plot(by_seed, [row] * len(by_seed), "o", color="white", mec="black", ms=4)
    final.set_yticks(range(len(ranked)), [team.name for team in ranked])
    final.set_xlabel("Red's score, 95% interval and seeds")
    final.set_title("On fresh games", loc="left", fontweight="bold")
    for axes in (training, final):
        axes.spines[["top", "right"]].set_visible(False)
    save_plot(figure, path)


def teams(
    config: Annotated[str, typer.Option(help="A Red team's training config.")] = "mappo-red",
    seeds: Seeds = 3,
    iterations: Annotated[int | None, typer.Option(help="Replaces the config's number.")] = None,
    games: Annotated[int, typer.Option(min=2, max=10**6, help="For each team and seed.")] = 1000,
    seed: Seed = 1,
    out: Runs = Path("runs/teams"),
    as_json: Json = False,
) -> None:
    """Train Red teams by MAPPO, by independent PPO and without cover, against one Blue."""
    require("plots")
    runs = planned(config, seeds, iterations, out := out.expanduser())
    curves: dict[str, list[list[float]]] = {}
    with progress() as report:
        for run in runs:
            finish(run, report)
            log = logged(run)
            curves.setdefault(run.name, []).append([float(row["red_score"]) for row in log])
        scores = play_teams(runs, games, seed, lambda *done: report("Matches", *done))
    found = [summary(name, own) for name, own in scores.items()]
    plot_teams(curves, runs[0].config.model_dump()["games"], found, out / "teams.png")
    print_rows([*found, *differences(scores)], as_json)
    errors.print(plain(f"Wrote {out / 'teams.png'}"))
