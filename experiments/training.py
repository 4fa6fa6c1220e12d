"""A training run, and the folder that it fills."""

import csv
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from time import perf_counter
from typing import Any

from ruamel.yaml import YAML

from ..agents.training_config import TrainingConfig
from ..envs import InputError, Scenario

POLICY = "policy.safetensors"
LATEST = "latest.safetensors"


def train(
    config: TrainingConfig,
    scenario: Scenario,
    folder: Path,
    on_iteration: Callable[[int], object] = lambda done: None,
) -> Path:
    """Train into an empty folder, and return the policy file.

    Until the run finishes, the last whole iteration's policy is in LATEST.
    """
    from ..agents.rllib_ppo import Figures, self_play

    settings = config.model_dump(mode="json") | {"scenario": "scenario.yaml"}
    _write_yaml(folder / "config.yaml", settings)
    _write_yaml(folder / "scenario.yaml", scenario.model_dump(mode="json", exclude_none=True))
    origin = {
        "config": settings | {"scenario": scenario.name},
        "versions": {name: version(name) for name in ("ssa-wargame", "ray", "torch")},
    }
    with (
        self_play(config, scenario) as run,
        (folder / "progress.csv").open("x", encoding="utf-8", newline="") as log,
    ):
        rows, start = csv.writer(log), perf_counter()
        rows.writerow(["iteration", "seconds", *Figures._fields])
        for done in range(1, config.iterations + 1):
            figures = run.iterate()
            if not (policy := run.policy()).finite:
                kept = f" The last good policy is {folder / LATEST}." if done > 1 else ""
                raise InputError(
                    f"Training diverged in iteration {done}. Lower learning_rate.{kept}"
                )
            policy.save(folder / LATEST, origin | {"iterations": done})
            rows.writerow(round(value, 4) for value in (done, perf_counter() - start, *figures))
            log.flush()
            on_iteration(done)
    return (folder / LATEST).rename(folder / POLICY)


def _write_yaml(path: Path, data: dict[str, Any]) -> None:
    yaml: Any = YAML(typ="safe", pure=True)
    yaml.sort_base_mapping_type_on_output = False  # the order of effects is part of the digest
    with path.open("x", encoding="utf-8") as file:
        yaml.dump(data, file)
