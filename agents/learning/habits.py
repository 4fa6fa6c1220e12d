"""Exploration that lasts: in some games a side goes without some kinds of order, for some turns.

Drawing each action afresh never leads to a whole game without some kind of order. So self-play
meets no such opponent, and a response that plays like one finds the other side at a loss.
"""

import numpy as np
from numpy.typing import NDArray

from ...envs.interfaces.batch import BatchEnv, Games
from ..senses import Senses

GIVEN_UP = 0.4  # the chance of each kind, in a game that has habits
BEYOND = 1.5  # a habit lasts up to this many games' lengths, so a third of them never end


class Habits:
    def __init__(self, senses: Senses, games: int, share: float, dice: np.random.Generator) -> None:
        self._senses, self._kinds = senses, senses.kinds()
        shape = games, len(self._kinds)
        held = (dice.random((games, 1)) < share) & (dice.random(shape) < GIVEN_UP)
        self._until = held * dice.uniform(0, BEYOND * senses.engine.scenario.turns, shape)

    def barred(self, env: BatchEnv, games: Games) -> NDArray[np.bool_]:
        """Games × the network's outputs."""
        held = self._until[games] >= env.turns[games, None]
        barred: NDArray[np.bool_] = held.astype(np.float32) @ self._kinds > 0
        return barred
