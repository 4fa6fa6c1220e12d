"""Reads a training config as its learner's own class, before any learner is loaded."""

from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from ..envs.core import InputError, Scenario, load_scenario
from ..envs.core.user_code import REFERENCE, imported
from ..envs.files import locate, read_yaml, validate
from .learner import LearnerConfig
from .learning.psro_config import PsroConfig
from .learning.rllib.config import RllibConfig
from .learning.torch_config import MmdConfig, PpoConfig

TEAMS = "ssa_wargame.agents.proximity.team_config:TeamConfig"
LEARNERS: dict[str, type[LearnerConfig] | str] = {
    "mmd": MmdConfig,
    "ppo": PpoConfig,
    "rllib-ppo": RllibConfig,
    "ippo": TEAMS,
    "mappo": TEAMS,
    "psro": PsroConfig,
}


def load_training(source: str | PathLike[str], **overrides: Any) -> tuple[LearnerConfig, Scenario]:
    """A shipped or a user's config, and its scenario. An override of None is ignored.

    Paths in the file are relative to the file. A `module:name` in it runs that code.
    """
    path = locate(source, "training")
    data = read_yaml(path)
    kind = _config_class(data.get("learner"), path)
    config = validate(kind, data, path).beside(path.parent)
    changes = {key: value for key, value in overrides.items() if value is not None}
    config = validate(kind, config.model_dump() | changes, "options")
    if "scenario" in changes:
        return config, load_scenario(config.scenario)
    try:
        return config, load_scenario(config.scenario, path.parent)
    except InputError as error:
        raise InputError(f"{path}: scenario: {error}") from None


def _config_class(name: object, path: Path) -> type[LearnerConfig]:
    choices = f"Give one of {', '.join(LEARNERS)}, or your own as module:ConfigClass."
    if not isinstance(name, str):
        raise InputError(f"{path}: learner: a name is required. {choices}")
    if name in LEARNERS:
        known = LEARNERS[name]
        return resolve_name(known) if isinstance(known, str) else known
    if not REFERENCE.fullmatch(name):
        near = get_close_matches(name.lower(), LEARNERS, n=1)
        hint = f"Did you mean {near[0]!r}?" if near else choices
        raise InputError(f"{path}: learner: there is no {name!r:.60}. {hint}")
    try:
        found = imported(name)
    except InputError as error:
        raise InputError(f"{path}: learner: {error}") from error
    if not (isinstance(found, type) and issubclass(found, LearnerConfig)):
        raise InputError(f"{path}: learner: {name} is not a subclass of LearnerConfig.")
    if found.start is LearnerConfig.start and not found.maker:
        raise InputError(f"{path}: learner: {name} has no method start(game).")
    return found
