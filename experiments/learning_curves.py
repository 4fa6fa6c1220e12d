"""Training runs over several seeds, and how their exact exploitability falls."""

import csv
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..agents.learner import LearnerConfig
from ..agents.training_config import load_training
from ..envs.core import InputError, Scenario
from ..envs.interfaces.openspiel import load_game
from .exploitability import check_evaluable
from .training import CONFIG, POLICY, Step, check_training, train


class Run(NamedTuple):
    name: str
    config: LearnerConfig
    scenario: Scenario
    folder: Path


class End(NamedTuple):
    config: str
    seed: int
    seconds: float
    exploitability: float


class Curve(NamedTuple):
    config: str
    seed: int
    seconds: list[float]  # at each evaluation, those before it included
    exploitability: list[float]

    @property
    def end(self) -> End:
        return End(self.config, self.seed, self.seconds[-1], self.exploitability[-1])


def planned(configs: Sequence[str], seeds: int, out: Path) -> list[Run]:
    """A run for each config and seed. A folder may hold the same run already, but no other."""
    names = [Path(source).stem for source in configs]
    if len(set(names)) < len(names):
        raise InputError("Two of the configs have the same name, and would share a folder.")
    runs = []
    for name, source in zip(names, configs, strict=True):
        for seed in range(seeds):
            config, scenario = load_training(source, seed=seed)
            if not config.evaluations:
                raise InputError(f"{source}: evaluations: a curve needs at least 1.")
            check_evaluable(load_game(scenario))
            runs.append(run := Run(name, config, scenario, out / f"{name}-{seed}"))
            check_run(run)
    return runs


def check_run(run: Run) -> None:
    check_training(run.config, run.scenario)
    if run.folder.exists() and not _holds(run):
        raise InputError(f"{run.folder}: holds something else. Give another --out.")


def _holds(run: Run) -> bool:
    if not (run.folder / CONFIG).is_file():
        return run.folder.is_dir() and not any(run.folder.iterdir())
    config, scenario = load_training(run.folder / CONFIG)
    same = config.model_copy(update={"scenario": run.config.scenario}) == run.config
    return same and run.scenario.policy_digest == scenario.policy_digest


def finished_log(run: Run, on_step: Callable[[Run, Step], object]) -> list[dict[str, str]]:
    """Finish the run, if need be, and read its log."""
    from .training_log import TABLE

    if not (run.folder / POLICY).is_file():
        run.folder.mkdir(parents=True, exist_ok=True)
        train(run.config, run.scenario, run.folder, lambda step: on_step(run, step))
    with (run.folder / TABLE).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def curve(run: Run, on_step: Callable[[Run, Step], object]) -> Curve:
    rows = [row for row in finished_log(run, on_step) if row["exploitability"]]
    columns = ([float(row[key]) for row in rows] for key in ("seconds", "exploitability"))
    return Curve(run.name, run.config.seed, *columns)


def plot_curves(curves: Sequence[Curve], path: Path) -> None:
    """A colour for each config, and a line for each seed."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator, NullFormatter

    from .plots import save_plot

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    names = list(dict.fromkeys(one.config for one in curves))
    for one in curves:
        colour, label = f"C{names.index(one.config)}", None if one.seed else one.config
        axes.plot(one.seconds, one.exploitability, ".-", color=colour, label=label)
    axes.set(yscale="log", xlim=0, xlabel="Seconds", ylabel="Points a game lost to a best response")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.set_title("Exact exploitability in training, by seed", loc="left", fontweight="bold")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.legend(frameon=False)
    save_plot(figure, path)
