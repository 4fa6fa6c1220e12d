"""The built-in agents, side by side, by exact exploitability."""

import csv
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from ..agents import load_policy
from ..agents.extras import require
from ..agents.openspiel_cfr import solve
from ..agents.policy_file import SUFFIX
from ..agents.training_config import TrainingConfig, load_training
from ..envs import ProximityGame, load_game
from .exploitability import check_evaluable, exploitability
from .folders import fresh_folder
from .training import train

TABLE, PLOT = "baselines.csv", "baselines.png"
Report = Callable[[str, int, int], None]  # the job, steps done, steps in all


class Row(NamedTuple):
    policy: str
    exploitability: float
    iterations: int | None = None
    seconds: float | None = None  # to solve or train


def run_baselines(
    scenario: str, ppo: str, cfr_iterations: int, seed: int | None, out: Path | None, report: Report
) -> tuple[list[Row], Path]:
    """The rows, and the folder with TABLE and PLOT. `ppo` is a training config or a policy file.

    Every input is checked before any work starts.
    """
    game = load_game(scenario)
    check_evaluable(game)
    learned: Row | TrainingConfig
    if ppo.endswith(SUFFIX):
        require("plots")
        learned = Row("PPO", exploitability(game, load_policy(Path(ppo), game)))
    else:
        require("train", "plots")
        learned, _ = load_training(ppo, scenario=scenario, seed=seed)
    folder = fresh_folder(out, "baselines")

    rows = [Row(n, exploitability(game, load_policy(n, game))) for n in ("random", "doctrine")]
    rows += [_solved(game, name, cfr_iterations, report) for name in ("CFR", "CFR+")]
    rows.append(learned if isinstance(learned, Row) else _trained(game, learned, folder, report))

    with (folder / TABLE).open("x", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([Row._fields, *rows])
    from .plots import plot_exploitability

    figures = {row.policy: row.exploitability for row in rows}
    plot_exploitability(figures, game.scenario.name, folder / PLOT)
    return rows, folder


def _solved(game: ProximityGame, name: str, iterations: int, report: Report) -> Row:
    start = perf_counter()
    policy = solve(
        game,
        plus=name == "CFR+",
        iterations=iterations,
        on_iteration=lambda done: report(name, done, iterations),
    )
    seconds = round(perf_counter() - start, 2)
    return Row(name, exploitability(game, policy), iterations, seconds)


def _trained(game: ProximityGame, config: TrainingConfig, folder: Path, report: Report) -> Row:
    start = perf_counter()
    run = fresh_folder(folder / "ppo", "ppo")
    path = train(config, game.scenario, run, lambda done: report("PPO", done, config.iterations))
    seconds = round(perf_counter() - start, 2)
    return Row("PPO", exploitability(game, load_policy(path, game)), config.iterations, seconds)
