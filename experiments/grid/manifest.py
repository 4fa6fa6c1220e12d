"""What a run was made from, and on what."""

import json
import os
import platform
import shutil
import subprocess
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import distribution, distributions, version
from pathlib import Path
from typing import Any

from ...adjudicator import Adjudicator
from ...adjudicator.backends.interface import Announce
from ...envs.core import InputError
from ...envs.files import Section
from ...exercise.record.pinning import model_json
from .folder import MANIFEST, RunFolder
from .plan import Plan

PACKAGE = "ssa-wargame"
SOURCE = Path(__file__).resolve().parents[2]


def recipe(plan: Plan, model: Adjudicator | None) -> dict[str, Any]:
    return recipe_of(plan.config, plan.inputs(), model)


def recipe_of(config: Section, inputs: dict[str, Any], model: Adjudicator | None) -> dict[str, Any]:
    """All that decides the episodes, the code apart, as JSON would give it back."""
    found = {"config": config.model_dump(), "inputs": inputs, "model": None}
    if model:
        prompts = ("prefix_messages", "own_prefixes")
        found["model"] = {k: v for k, v in model_json(model).items() if k not in prompts}
    return dict(json.loads(json.dumps(found)))


def update_digest(earlier: dict[str, Any], model: Adjudicator | None) -> None:
    """An earlier release may have known the same model by another digest."""
    if model:
        for key, backend in (("model", model.backend), ("reviewer", model.reviewer)):
            recorded = (earlier.get("model") or {}).get(key)
            if backend and recorded and backend.identity.had(recorded.get("digest")):
                recorded["digest"] = backend.identity.digest


def update_costs(earlier: dict[str, Any], plan: Plan) -> None:
    """What exceptions cost has no bearing on a run in which no one speaks."""
    recorded = (earlier.get("inputs") or {}).get("scenarios") or {}
    for rules, scenario in () if any(map(plan.needs_model, plan.cells)) else plan.scenarios.items():
        key = "/".join(rules)
        if key in recorded and scenario.migrated(recorded[key]) == scenario.policy_digest:
            recorded[key] = scenario.digest


def check_same(folder: Path, earlier: dict[str, Any], now: dict[str, Any], *keys: str) -> None:
    for key in keys:
        # The order of a config's keys counts, since it is the order of the cells.
        if json.dumps(earlier.get(key)) != json.dumps(now[key]):
            old, new = earlier.get(key) or {}, now[key] or {}
            changed = [k for k in old | new if json.dumps(old.get(k)) != json.dumps(new.get(k))]
            raise InputError(
                f"{folder}: holds an unfinished run that differs in its {key}: "
                f"{', '.join(changed)}. Put that back to resume it, or give another --out."
            )


def begin(
    folder: RunFolder,
    earlier: dict[str, Any] | None,
    state: dict[str, Any],
    workers: int,
    announce: Announce,
) -> dict[str, Any]:
    """Write the manifest of a new run, or of one that resumes. `state` has its name and recipe."""
    if earlier:
        check_same(folder.path, earlier, state, "config", "inputs", "model")
    sittings = [*(earlier["sittings"] if earlier else ()), sitting(workers)]
    state = {"name": state["name"], "status": "unfinished", **state, "sittings": sittings}
    folder.write_json(MANIFEST, state)
    verb = "Resuming" if earlier else "Writing to"
    announce(f"{verb} {folder.path}. If it stops, that --out resumes it.")
    return state


def sitting(workers: int) -> dict[str, Any]:
    """This process: a run has one more sitting for each time that it is resumed."""
    return {
        "started": now(),
        "release": version(PACKAGE),
        **_commit(),
        "host": {
            "name": platform.node(),
            "platform": platform.platform(),
            "cores": os.cpu_count(),
            "python": platform.python_version(),
        },
        "workers": workers,
        "packages": _packages(),
    }


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@cache
def _packages() -> dict[str, str]:
    found = (package.metadata for package in distributions())
    return dict(sorted((one["Name"], one["Version"]) for one in found if one and one["Name"]))


@cache
def _commit() -> dict[str, Any]:
    """From the checkout that this code runs in, or from pip's note of a git install."""
    if (SOURCE / ".git").exists() and (git := shutil.which("git")):
        with suppress(OSError, subprocess.SubprocessError):
            head, changes = (
                subprocess.run(
                    [git, "-C", SOURCE, *command], capture_output=True, check=True, timeout=20
                ).stdout.strip()
                for command in (["rev-parse", "HEAD"], ["--no-optional-locks", "status", "-s"])
            )
            return {"commit": head.decode(), "uncommitted_changes": bool(changes)}
    origin = json.loads(distribution(PACKAGE).read_text("direct_url.json") or "{}")
    return {"commit": origin.get("vcs_info", {}).get("commit_id"), "uncommitted_changes": None}
