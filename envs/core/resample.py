"""Drawing a history that fits one side's view, for IS-MCTS.

Only the view is read, so the true state cannot leak. The draw is the exact posterior against an
opponent who picks uniformly among standard orders: a forward pass weighs each pair of a position
and a count of events explained, and a backward pass samples a path through those pairs.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from .dice import pick
from .engine import Engine
from .events import Log
from .moves import Move
from .sides import Side
from .view import View

Node = tuple[int, Any, int]  # depth, position, events explained
Edge = tuple[Node, int, float]  # parent, action, weight of the paths through it


def resample(engine: Engine, view: View, uniform: Callable[[], float]) -> list[int]:
    """Actions and chance outcomes that lead from the opening to a state with this view."""
    ends, parents = _paths(engine, view.side, view.turn, view.slot, view.over, view.log)
    if not ends:
        raise ValueError("No game of standard orders explains this view: it shows an exception.")
    node = ends[_weighted([weight for _, weight in ends], uniform())][0]
    actions = []
    while edges := parents.get(node):
        node, action, _ = edges[_weighted([weight for *_, weight in edges], uniform())]
        actions.append(action)
    return actions[::-1]


def _weighted(weights: list[float], value: float) -> int:
    return pick(enumerate(weights), value * sum(weights))


@lru_cache(maxsize=16)
def _paths(
    engine: Engine, side: Side, turn: int, slot: int | None, over: bool, log: Log
) -> tuple[list[tuple[Node, float]], dict[Node, list[Edge]]]:
    ends: list[tuple[Node, float]] = []
    parents: dict[Node, list[Edge]] = defaultdict(list)
    layer: dict[Node, float] = {(0, engine.opening().position, 0): 1.0}
    while layer:
        following: dict[Node, float] = defaultdict(float)
        for node, weight in layer.items():
            depth, position, explained = node
            here = engine.view(engine.state_at(position), side)
            if explained == len(log) and (here.turn, here.slot, here.over) == (turn, slot, over):
                ends.append((node, weight))
                continue
            for action, move, p in _branches(engine, position):
                step = engine.advance(position, move)
                seen = step.seen[side]
                if step.position.turn <= turn and seen == log[explained : explained + len(seen)]:
                    child = (depth + 1, step.position, explained + len(seen))
                    following[child] += weight * p
                    parents[child].append((node, action, weight * p))
        layer = following
    return ends, dict(parents)


def _branches(engine: Engine, position: Any) -> list[tuple[int, Move, float]]:
    mover = engine.mover(position)
    if mover is None:
        return [(outcome, outcome, p) for outcome, p in engine.chance_outcomes(position)]
    legal = engine.legal_actions(position)
    return [(action, engine.orders[mover][action], 1 / len(legal)) for action in legal]
