"""A small scenario's whole tree, held inside OpenSpiel.

OpenSpiel's C++ algorithms spend nearly all their time calling back into a Python game. So the
engine is walked once, and the tree is handed over in Gambit's extensive-form format.
"""

from collections import Counter
from functools import lru_cache
from typing import Any, NamedTuple

import pyspiel

from ...envs.core import Engine, InputError, State
from ...envs.interfaces.openspiel import information_state
from ...envs.tables import check_two_sides

MAX_HISTORIES = 1_000_000
MAX_POSITIONS = 30_000  # bounds the time to count a tree whose histories seldom merge
Path = tuple[int, ...]


class Decision(NamedTuple):
    """One information set."""

    state: State  # one of the states in it
    twin: pyspiel.State  # that state in the native game
    actions: dict[int, int]  # the native action for each of the engine's


class Tree(NamedTuple):
    native: pyspiel.Game
    decisions: dict[str, Decision]  # by information-state string


def branches(engine: Engine, position: Any) -> tuple[int, ...]:
    """The legal actions or the chance outcomes."""
    return engine.legal_actions(position) or tuple(o for o, _ in engine.chance_outcomes(position))


def check_size(engine: Engine) -> int:
    """The number of histories. Raises InputError as soon as the count passes a limit."""
    layer, histories, positions = Counter({engine.opening().position: 1}), 1, 1
    while layer:
        following: Counter[Any] = Counter()
        for position, ways in layer.items():
            for action in branches(engine, position):
                following[engine.apply(engine.state_at(position), action).position] += ways
                histories += ways
            if histories > MAX_HISTORIES:
                raise _too_large(engine, f"{MAX_HISTORIES:,} histories")
            if positions + len(following) > MAX_POSITIONS:
                raise _too_large(engine, f"{MAX_POSITIONS:,} positions")
        layer, positions = following, positions + len(following)
    return histories


def _too_large(engine: Engine, size: str) -> InputError:
    return InputError(
        f"The scenario {engine.scenario.name} has over {size}, too many for a tree walk. "
        "Use a smaller one, such as drill or skirmish, or the policy cfr."
    )


@lru_cache(maxsize=2)
def tree_of(engine: Engine) -> Tree:
    """The tree of standard orders."""
    check_two_sides(engine)
    check_size(engine)
    text, first_seen = _extensive_form(engine)
    native = pyspiel.load_efg_game(text)
    decisions = {}
    for name, (state, path) in first_seen.items():
        twin = native.new_initial_state()
        for action in path:
            twin.apply_action(twin.string_to_action(str(action)))
        actions = {a: twin.string_to_action(str(a)) for a in engine.legal_actions(state.position)}
        decisions[name] = Decision(state, twin, actions)
    return Tree(native, decisions)


def _extensive_form(engine: Engine) -> tuple[str, dict[str, tuple[State, Path]]]:
    """The tree as text, depth first, and the first state met in each information set."""
    lines = ['EFG 2 R "game" { "Blue" "Red" }']
    first_seen: dict[str, tuple[State, Path]] = {}
    numbers: tuple[dict[str, int], ...] = ({}, {})
    stack: list[tuple[State, Path]] = [(engine.opening(), ())]
    while stack:
        state, path = stack.pop()
        actions, side = branches(engine, state.position), state.mover
        if state.over:
            blue, red = state.returns
            lines.append(f't "" {len(lines)} "" {{ {blue!r} {red!r} }}')
        elif side is None:
            odds = " ".join(f'"{o}" {p!r}' for o, p in engine.chance_outcomes(state.position))
            lines.append(f'c "" {len(lines)} "" {{ {odds} }} 0')
        else:
            name = information_state(engine.view(state, side))
            first_seen.setdefault(name, (state, path))
            number = numbers[side].setdefault(name, len(numbers[side]) + 1)
            labels = " ".join(f'"{action}"' for action in actions)
            lines.append(f'p "" {side + 1} {number} "" {{ {labels} }} 0')
        stack.extend((engine.apply(state, a), (*path, a)) for a in reversed(actions))
    return "\n".join(lines) + "\n", first_seen
