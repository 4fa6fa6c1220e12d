"""The workbook's third exercise: change one number, to move the game's value and keep a game."""

from collections.abc import Callable, Iterator
from typing import Any

from ...agents.solver.check import check
from ...envs.core import Scenario, load_engine, load_scenario
from .marks import WrongError, call, marking

SCENARIO = "skirmish"
WANTED = (0.4, 0.6)  # Red's value
TARGET = 0.001
PARTS = ("blue", "red", "score")
WORDING = ("name", "description")


@marking
def check_rule(change: Callable[[Scenario], Scenario]) -> str:
    before = load_scenario(SCENARIO)
    after = call(change, before)
    if not isinstance(after, Scenario):
        raise WrongError(f"It returns {after!r:.60}. Return `scenario.changed(...)`.")
    old, new = (dict(_leaves(s.model_dump(exclude=set(WORDING)))) for s in (before, after))
    keys = [key for key in old | new if old.get(key) != new.get(key)]
    if len(keys) != 1:
        listed = f"{len(keys)} values: {', '.join(keys[:6])}" if keys else "nothing"
        raise WrongError(f"It changes {listed}. Change exactly one.")
    (key,) = keys
    if key.split(".")[0] not in PARTS or not isinstance(old.get(key), int | float):
        raise WrongError(f"It changes {key}. Change a single number under {', '.join(PARTS)}.")
    findings, (low, high) = check(load_engine(after), TARGET), WANTED
    value = findings.figures.value
    found = f"With {key} at {new[key]:g}, not {old[key]:g}, Red's value is {value:.3f}"
    if findings.figures.ceiling < low or findings.figures.floor > high:
        raise WrongError(f"{found}. That is too {'low' if value < low else 'high'}.")
    if findings.trivial:
        raise WrongError(f"{found}, but no real game is left. {' '.join(findings.trivial)}")
    return f"{found}, and both sides still have to mix their orders."


def _leaves(data: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in data.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
