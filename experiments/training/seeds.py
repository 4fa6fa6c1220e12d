"""Several learners over several seeds: a folder for each run, filled in this process or on Ray."""

import csv
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ...agents.learner import LearnerConfig
from ...agents.ray_cluster import ray_workers
from ...agents.training_config import load_training
from ...envs.core import InputError, Scenario
from ...envs.interfaces.openspiel import load_game
from ..evaluation.scoring import Report, can_be_exact
from ..grid.workers import Failure, guarded
from .runs import CONFIG, POLICY, check_training, train

_warm: set[str] = set()  # the configs, less their seeds, that this process has rehearsed


class Run(NamedTuple):
    name: str
    config: LearnerConfig
    scenario: Scenario
    folder: Path

    @property
    def finished(self) -> bool:
        return (self.folder / POLICY).is_file()


Ended = tuple[Run, Failure | None]


def planned(sources: Sequence[str], seeds: Sequence[int], **overrides: Any) -> list[Run]:
    """A run for each seed and config, in a folder that is yet to be `placed`.

    The learners take turns, so that a change in the machine's load falls on all of them.
    """
    names = [Path(source).stem for source in sources]
    if len(set(names)) < len(names):
        raise InputError("Two of the configs have the same name, and would share a folder.")
    runs = [
        Run(name, *load_training(source, seed=seed, **overrides), Path(f"{name}-{seed}"))
        for seed in seeds
        for name, source in zip(names, sources, strict=True)
    ]
    first = runs[0]
    for name, config, scenario, _ in runs[: len(names)]:
        if scenario.policy_digest != first.scenario.policy_digest:
            raise InputError(
                f"{first.name} trains on {first.scenario.name}, and {name} under the other rules "
                f"of {scenario.name}. To compare them, give --scenario."
            )
        if not config.evaluations and can_be_exact(load_game(scenario)):
            raise InputError(f"{name}: a curve needs at least 1 evaluation. Give --evaluations.")
        check_training(config, scenario)
    return runs


def placed(runs: Sequence[Run], out: Path) -> list[Run]:
    """The runs, inside `out`. A folder there may hold the same run already, but no other."""
    runs = [run._replace(folder=out / run.folder) for run in runs]
    for run in runs:
        if run.folder.exists() and not _holds(run):
            raise InputError(f"{run.folder}: holds something else. Give another --out.")
    return runs


def _holds(run: Run) -> bool:
    if not (run.folder / CONFIG).is_file():
        return run.folder.is_dir() and not any(run.folder.iterdir())
    config, scenario = load_training(run.folder / CONFIG)
    same = config.model_copy(update={"scenario": run.config.scenario}) == run.config
    return same and run.scenario.policy_digest == scenario.policy_digest


def finish(run: Run, report: Report = lambda job, done, total: None) -> None:
    """Train whatever is left of the run."""
    if run.finished:
        return
    run.folder.mkdir(parents=True, exist_ok=True)
    _rehearse(run)
    name, total = run.folder.name, run.config.iterations
    train(run.config, run.scenario, run.folder, lambda step: report(name, step.iteration, total))


def _rehearse(run: Run) -> None:
    """Imports, tables and compiled code are made on first use, which no seed should pay for.

    A run of two iterations has the start and the end of every schedule. It is thrown away.
    """
    key = run.scenario.digest + run.config.model_dump_json(exclude={"seed"})
    if key not in _warm:
        short = run.config.model_copy(update={"iterations": 2})
        with short.start(load_game(run.scenario)) as learner:
            learner.iterate(1)
            learner.iterate(2)
        _warm.add(key)


def finish_here(runs: Sequence[Run], report: Report) -> Iterator[Ended]:
    """A run that fails does not stop the others."""
    for run in runs:
        yield run, guarded(finish, run, report)


def finish_on_ray(runs: Sequence[Run], workers: int, address: str | None) -> Iterator[Ended]:
    """The same, with `workers` runs at a time. Every node must see the runs' folders."""
    import ray

    with ray_workers(workers, address) as workers:
        task, waiting = ray.remote(num_cpus=1, max_retries=1)(guarded), iter(runs)
        running: dict[Any, Run] = {}
        while True:
            for run in islice(waiting, workers - len(running)):
                running[task.remote(finish, run._replace(folder=run.folder.absolute()))] = run
            if not running:
                return
            (done,), _ = ray.wait(list(running))
            run, failure = running.pop(done), guarded(ray.get, done)
            if not (failure or run.finished):
                failure = Failure("Its files are on another node. Give --out a shared folder.")
            yield run, failure


def logged(run: Run) -> list[dict[str, str]]:
    """A row for each iteration."""
    from .log import TABLE

    with (run.folder / TABLE).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
