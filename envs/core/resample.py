"""Drawing a history that fits one side's view, for IS-MCTS.

Only the view is read, so the true state cannot leak. The draw is the exact posterior against
opponents who pick uniformly among standard orders: the forward pass keeps every way into each
course, and a path is sampled backwards through those ways, each in proportion to its weight.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

from .beliefs import Players, forward, own_orders
from .dice import pick
from .engine import Engine
from .events import Log
from .sides import Side
from .view import View


class _Paths(NamedTuple):
    """All the paths from the opening to one course."""

    chance: float
    ways: list[tuple["_Paths", int, float]]


def resample(engine: Engine, view: View, uniform: Callable[[], float]) -> list[int]:
    """Actions and chance outcomes that lead from the opening to a state with this view."""
    ends = _paths(engine, view.side, view.turn, view.slot, view.over, view.log)
    if not ends:
        raise ValueError("No game of standard orders explains this view: it shows an exception.")
    ways = ends[_weighted([end.chance for end in ends], uniform())].ways
    actions = []
    while ways:
        chances = [before.chance * p for before, _, p in ways]
        (_, ways), action, _ = ways[_weighted(chances, uniform())]
        actions.append(action)
    return actions[::-1]


def _weighted(weights: list[float], value: float) -> int:
    return pick(enumerate(weights), value * sum(weights))


@lru_cache(maxsize=16)
def _paths(
    engine: Engine, side: Side, turn: int, slot: int | None, over: bool, log: Log
) -> list[_Paths]:
    players = Players(engine, known=own_orders(engine, side, log), wanted=lambda p: p.turn <= turn)

    @cache
    def there(node: int) -> bool:
        here = engine.view(engine.state_at(players.positions[node]), side)
        return (here.turn, here.slot, here.over) == (turn, slot, over)

    def weigh(ways: list[Any]) -> _Paths:
        return _Paths(sum([before.chance * p for before, _, p in ways]), ways)

    opening, saw = [(players.opening(), _Paths(1.0, []))], (side, players.signal(log))
    return [paths for _, paths in forward(opening, players.onward, saw, there, weigh)]
