"""A run's checkpoints. Each appears whole or not at all, so a kill leaves the one before."""

import hashlib
import os
import shutil
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ...agents.learner import Learner
from ...envs.core import InputError, Scenario
from ...envs.core.saving import move, write_whole

PREFIX, MANIFEST, DRAFT = "checkpoint-", "checkpoint.json", ".checkpoint-draft"
STATE = "learner"  # the folder that the learner fills


class Checkpoint(BaseModel):
    iteration: int
    seconds: float
    scenario: str
    scenario_digest: str
    settings: dict[str, object]  # those that the learner's state depends on
    files: dict[str, str] = {}  # SHA-256, by path

    def folder(self, run: Path) -> Path:
        return run / f"{PREFIX}{self.iteration}"


def save_checkpoint(run: Path, learner: Learner, checkpoint: Checkpoint) -> None:
    """Write this checkpoint, then remove the earlier ones."""
    draft = run / DRAFT
    shutil.rmtree(draft, ignore_errors=True)
    earlier = _saved(run)
    try:
        (draft / STATE).mkdir(parents=True)
        learner.save(draft / STATE)
        checkpoint = checkpoint.model_copy(update={"files": _digests(draft / STATE)})
        for name in checkpoint.files:  # a user's learner writes them in its own way
            with (draft / STATE / name).open("r+b") as file:
                os.fsync(file.fileno())
        write_whole(draft / MANIFEST, checkpoint.model_dump_json(indent=1).encode())
        move(draft, checkpoint.folder(run))
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    for folder in earlier.values():
        shutil.rmtree(folder, ignore_errors=True)


def last_checkpoint(
    run: Path, scenario: Scenario, settings: dict[str, object]
) -> Checkpoint | None:
    """The latest one, if any. One that is damaged, or is another run's, raises InputError."""
    if not (saved := _saved(run)):
        return None
    folder = saved[max(saved)]
    afresh = f"Restore it from a copy, or start again: ssa-wargame train {run / 'config.yaml'}"
    try:
        found = Checkpoint.model_validate_json((folder / MANIFEST).read_bytes())
        intact = found.folder(run) == folder and found.files == _digests(folder / STATE)
    except (OSError, ValidationError):
        intact = False
    if not intact:
        raise InputError(f"{folder}: damaged: its files do not match {MANIFEST}. {afresh}")
    if scenario.migrated(found.scenario_digest) != scenario.policy_digest:
        raise InputError(
            f"{folder}: made for the scenario {found.scenario} ({found.scenario_digest[:8]}), "
            f"whose rules differ from those of {scenario.name} ({scenario.policy_digest[:8]}). "
            "Resume on that scenario, or start a new run on this one."
        )
    for key, value in found.settings.items():
        if settings.get(key) != value:
            raise InputError(
                f"{folder}: made with {key}: {value}, and the config says {settings.get(key)}. "
                "That cannot change within a run. Put it back, or start a new run."
            )
    return found


def _saved(run: Path) -> dict[int, Path]:
    numbered = ((folder.name.removeprefix(PREFIX), folder) for folder in run.glob(f"{PREFIX}*"))
    return {int(number): folder for number, folder in numbered if number.isdecimal()}


def _digests(folder: Path) -> dict[str, str]:
    return {
        path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    }
