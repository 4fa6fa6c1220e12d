"""What MAPPO's central critic is shown: an asset's input, and both sides' secrets around it."""

import numpy as np

from ...envs.core import Side, State
from ...envs.local import local_layout
from ...envs.proximity.position import Range
from ...envs.proximity.rules import closest
from ...envs.tensors import Tensor
from .team_games import TeamGames


def secrets(table: TeamGames, side: Side, asset: int, games: list[int]) -> Tensor:
    """A row for each game: the budgets, every vehicle, and Blue's evidence at two SENTINELs.

    They are Red's target and the asset's own, so one lesson holds for every target.
    """
    blue, red = (table.observations(each, games) for each in Side)
    of_blue, of_red = (local_layout(table.engine, each).at for each in Side)
    states, rows = [table.states[at] for at in games], np.arange(len(games))
    targets = [state.position.red.target or 0 for state in states]
    own = [(s.position.red.places[asset].sentinel or 0) if side else asset for s in states]
    parts = [blue[:, 0, of_blue["budget"]], blue[:, 0, of_blue["spent"]]]
    parts += [red[:, 0, of_red["budget"]], np.equal(own, targets)[:, None]]
    parts += [red[:, :, of_red[name]].reshape(len(games), -1) for name in ("range", "counts")]
    for sentinels in (targets, own):
        parts += [blue[rows, sentinels, of_blue[name]] for name in ("recent", "counts")]
        parts.append(np.array(list(map(_truth, states, sentinels))))
    return np.hstack(parts, dtype=np.float32)


def _truth(state: State, sentinel: int) -> tuple[bool, ...]:
    _, _, _, blue, red, *_ = state.position
    nearest = closest(red, sentinel)
    searched = sentinel in [look.sentinel for look in blue.looks]
    return searched, nearest is Range.SHADOWING, nearest is Range.CLOSE
