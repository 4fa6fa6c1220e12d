"""A training run of any learner, and the folder that it fills."""

import io
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from importlib.metadata import PackageNotFoundError, version
from math import isfinite
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from filelock import FileLock, Timeout
from ruamel.yaml import YAML

from ...agents import save_policy
from ...agents.extras import require
from ...agents.learner import Learner, LearnerConfig
from ...envs.core import InputError, Scenario
from ...envs.core.saving import move, write_whole
from ...envs.interfaces.openspiel import load_game
from ..evaluation.scoring import can_be_exact
from ..exploitability import exploitability
from .checkpoints import STATE, Checkpoint, last_checkpoint, save_checkpoint

CONFIG, SCENARIO = "config.yaml", "scenario.yaml"
POLICY, LATEST = "policy.safetensors", "latest.safetensors"


class Step(NamedTuple):
    iteration: int
    exploitability: float | None  # if it was measured in this iteration


def check_training(config: LearnerConfig, scenario: Scenario) -> None:
    """Raise InputError for whatever would stop the run, before it has a folder."""
    require(*config.extras)
    config.check(load_game(scenario))


def resume_command(folder: Path) -> str:
    quote = '"' * (" " in str(folder))
    return f"ssa-wargame train --resume {quote}{folder}{quote}"


def train(
    config: LearnerConfig,
    scenario: Scenario,
    folder: Path,
    on_step: Callable[[Step], object] = lambda step: None,
) -> Path:
    """Train into a folder, from its last checkpoint if it has one, and return the policy file.

    Until the run finishes, the last checkpoint's policy is in LATEST.
    """
    from .log import TrainingLog

    with _alone_in(folder):
        run = _Run(config, scenario, folder)
        run.write_settings()
        with (
            config.start(run.game) as learner,
            closing(TrainingLog(folder, run.saved.iteration, config.iterations)) as log,
        ):
            if run.saved.iteration:
                learner.restore(run.saved.folder(folder) / STATE)
            with suppress(FileNotFoundError):  # a finished run is being made longer
                move(folder / POLICY, folder / LATEST)
            seconds = run.saved.seconds  # of learning alone: no evaluation, log or checkpoint
            for iteration in range(run.saved.iteration + 1, config.iterations + 1):
                began = perf_counter()
                figures = run.iterate(learner, iteration)
                seconds += perf_counter() - began
                measured = run.measure(learner, iteration)
                log.add(iteration, {"seconds": seconds, "exploitability": measured, **figures})
                run.checkpoint(learner, iteration, seconds)
                on_step(Step(iteration, measured))
            run.export(learner, config.iterations, POLICY)
        (folder / LATEST).unlink(missing_ok=True)
    return folder / POLICY


class _Run:
    def __init__(self, config: LearnerConfig, scenario: Scenario, folder: Path) -> None:
        self.config, self.folder, self.game = config, folder, load_game(scenario)
        self._settings = config.model_dump(mode="json")
        fixed = {k: v for k, v in self._settings.items() if k in config.fixed}
        self.saved = last_checkpoint(folder, scenario, self._settings) or Checkpoint(
            iteration=0,
            seconds=0,
            scenario=scenario.name,
            scenario_digest=scenario.policy_digest,
            settings=fixed,
        )
        if self.saved.iteration > config.iterations:
            raise InputError(
                f"{folder}: has done {self.saved.iteration} iterations already, "
                f"which is more than {config.iterations}."
            )
        self._evaluations = config.evaluations if can_be_exact(self.game) else 0

    def write_settings(self) -> None:
        rules = self.game.scenario.model_dump(mode="json", exclude_none=True)
        _write_yaml(self.folder / SCENARIO, rules)
        _write_yaml(self.folder / CONFIG, self._settings | {"scenario": SCENARIO})

    def iterate(self, learner: Learner, iteration: int) -> dict[str, float]:
        figures = dict(learner.iterate(iteration))
        for name, value in figures.items():
            if not isfinite(value):
                raise self._diverged(iteration, f"{name} is {value}")
        return figures

    def measure(self, learner: Learner, iteration: int) -> float | None:
        count, total = self._evaluations, self.config.iterations
        if count * iteration // total == count * (iteration - 1) // total:
            return None
        return exploitability(self.game, self._policy(learner, iteration))

    def checkpoint(self, learner: Learner, iteration: int, seconds: float) -> None:
        due = seconds - self.saved.seconds >= self.config.checkpoint_seconds
        if due or iteration in (1, self.config.iterations):
            self.export(learner, iteration, LATEST)
            self.saved = self.saved.model_copy(update={"iteration": iteration, "seconds": seconds})
            save_checkpoint(self.folder, learner, self.saved)

    def export(self, learner: Learner, iteration: int, name: str) -> None:
        origin = {
            "config": self._settings | {"scenario": self.game.scenario.name},
            "versions": _versions("rllib" in self.config.extras),
            "iterations": iteration,
        }
        save_policy(self._policy(learner, iteration), self.game, self.folder / name, origin)

    def _policy(self, learner: Learner, iteration: int) -> Any:
        if not getattr(policy := learner.policy(), "finite", True):
            raise self._diverged(iteration, "some weights are not finite")
        return policy

    def _diverged(self, iteration: int, how: str) -> InputError:
        message = f"Training diverged in iteration {iteration}: {how}."
        if not self.saved.iteration:
            return InputError(f"{message} Lower the learning rate.")
        return InputError(
            f"{message} The last good checkpoint, of iteration {self.saved.iteration}, is kept, "
            f"and its policy is {self.folder / LATEST}. Lower the learning rate in "
            f"{self.folder / CONFIG}, then run: {resume_command(self.folder)}"
        )


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"{folder}: another process is training here. Stop it first.") from None
    try:
        yield
    finally:
        lock.release()


def _versions(with_ray: bool) -> dict[str, str]:
    found = {}
    for name in ("ssa-wargame", "torch", *["ray"] * with_ray):
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found


def _write_yaml(path: Path, data: dict[str, Any]) -> None:
    yaml: Any = YAML(typ="safe", pure=True)
    yaml.sort_base_mapping_type_on_output = False  # the order of effects is part of the digest
    text = io.BytesIO()
    yaml.dump(data, text)
    write_whole(path, text.getvalue())
