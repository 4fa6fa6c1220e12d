"""The built-in agents, side by side, by exact exploitability."""

import csv
import io
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from ...agents import load_policy
from ...agents.extras import require
from ...agents.learner import LearnerConfig
from ...agents.policies.openspiel_cfr import ALGORITHMS, solve
from ...agents.policies.openspiel_tree import check_size
from ...agents.policies.policy_file import SUFFIX
from ...agents.solver.anytime import run
from ...agents.solver.cfr import Solver
from ...agents.solver.form import form_of
from ...agents.solver.memory import check_scenario
from ...agents.solver.variants import DEFAULT_TARGET, MAX_ITERATIONS
from ...agents.training_config import load_training
from ...envs.core import InputError
from ...envs.core.saving import write_whole
from ...envs.interfaces.openspiel import Game, load_game
from ..exploitability import exploitability
from ..folders import fresh_folder
from ..training.runs import check_training, train
from .scoring import Report

TABLE, PLOT = "baselines.csv", "baselines.png"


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
    check_scenario(game.engine)
    try:
        check_size(game.engine)
        walkers = list(ALGORITHMS)
    except InputError:  # OpenSpiel's algorithms are left out where they cannot hold the tree
        walkers = []
    learned: Row | LearnerConfig
    if ppo.endswith(SUFFIX):
        require("plots")
        learned = Row("PPO", exploitability(game, load_policy(Path(ppo), game)))
    else:
        learned, _ = load_training(ppo, scenario=scenario, seed=seed, evaluations=0)
        require(*learned.extras, "plots")
        check_training(learned, game.scenario)
    folder = fresh_folder(out, "baselines")

    rows = [Row(n, exploitability(game, load_policy(n, game))) for n in ("random", "doctrine")]
    rows += [_solved(game, name, cfr_iterations, report) for name in walkers]
    rows.append(_ours(game))
    rows.append(learned if isinstance(learned, Row) else _trained(game, learned, folder, report))

    csv.writer(table := io.StringIO()).writerows([Row._fields, *rows])
    write_whole(folder / TABLE, table.getvalue().encode())
    from ..plots import plot_exploitability

    figures = {row.policy: row.exploitability for row in rows}
    plot_exploitability(figures, game.scenario.name, folder / PLOT)
    return rows, folder


def _ours(game: Game) -> Row:
    solver = Solver(form_of(game.engine))
    solver.warm_up()
    run(solver, DEFAULT_TARGET, iterations=MAX_ITERATIONS)
    return Row("cfr", solver.evaluate().exploitability, solver.iterations, round(solver.seconds, 4))


def _solved(game: Game, algorithm: str, iterations: int, report: Report) -> Row:
    start = perf_counter()
    name = f"openspiel-{algorithm}"
    policy = solve(game, algorithm, iterations, lambda done: report(name, done, iterations))
    seconds = round(perf_counter() - start, 2)
    return Row(name, exploitability(game, policy), iterations, seconds)


def _trained(game: Game, config: LearnerConfig, folder: Path, report: Report) -> Row:
    start = perf_counter()
    own = fresh_folder(folder / "ppo", "ppo")
    path = train(
        config, game.scenario, own, lambda step: report("PPO", step.iteration, config.iterations)
    )
    seconds = round(perf_counter() - start, 2)
    return Row("PPO", exploitability(game, load_policy(path, game)), config.iterations, seconds)
