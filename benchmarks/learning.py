"""Training runs over several seeds, and how their exact exploitability falls."""

import csv
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Annotated, NamedTuple

import typer

from ssa_wargame.agents.extras import require
from ssa_wargame.agents.learner import LearnerConfig
from ssa_wargame.agents.solver.memory import check_scenario
from ssa_wargame.agents.training_config import load_training
from ssa_wargame.app.terminal.consoles import errors, plain
from ssa_wargame.app.terminal.progress import progress
from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.envs.core import InputError, Scenario, load_engine
from ssa_wargame.experiments.evaluation.scoring import Report
from ssa_wargame.experiments.training.runs import CONFIG, POLICY, check_training, train

from .options import Json, Runs, Seeds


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
            check_scenario(load_engine(scenario))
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


def finished_log(run: Run, report: Report) -> list[dict[str, str]]:
    """Finish the run, if need be, and read its log."""
    from ssa_wargame.experiments.training.log import TABLE

    if not (run.folder / POLICY).is_file():
        run.folder.mkdir(parents=True, exist_ok=True)
        name, total = run.folder.name, run.config.iterations
        train(run.config, run.scenario, run.folder, lambda s: report(name, s.iteration, total))
    with (run.folder / TABLE).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def curve(run: Run, report: Report) -> Curve:
    rows = [row for row in finished_log(run, report) if row["exploitability"]]
    columns = ([float(row[key]) for row in rows] for key in ("seconds", "exploitability"))
    return Curve(run.name, run.config.seed, *columns)


def plot_curves(curves: Sequence[Curve], path: Path) -> None:
    """A colour for each config, and a line for each seed."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator, NullFormatter

    from ssa_wargame.experiments.plots import save_plot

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


def learning(
    configs: Annotated[list[str], typer.Argument(help="Training configs' names or paths.")],
    seeds: Seeds = 3,
    out: Runs = Path("runs/learning"),
    as_json: Json = False,
) -> None:
    """Train over several seeds, plot exact exploitability, and report where it ends."""
    require("plots")
    runs = planned(configs, seeds, out := out.expanduser())
    with progress() as report:
        curves = [curve(run, report) for run in runs]
    plot_curves(curves, out / "exploitability.png")
    print_rows([one.end for one in curves], as_json)
    for name in dict.fromkeys(run.name for run in runs):
        middle = median(c.end.exploitability for c in curves if c.config == name)
        errors.print(plain(f"{name}: median exploitability {middle:.4f}"))
    errors.print(plain(f"Wrote {out / 'exploitability.png'}"))
