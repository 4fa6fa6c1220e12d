"""OpenSpiel's information-set Monte Carlo tree search, as a policy."""

from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np

from ...envs.core import Side, View
from ...envs.core.events import Log
from ...envs.core.resample import resample
from ...envs.interfaces.openspiel import Game, GameState, information_state
from .policy import Probabilities, ViewPolicy
from .tactics import scripted, tactics_of

SIMULATIONS = 200
EXPLORATION = 2.0  # UCT's constant, near the spread of the scores


class SearchPolicy(ViewPolicy):
    """Each order's share of the visits. The search is seeded by the view, so answers repeat."""

    slow = True

    def __init__(self, game: Game, simulations: int = SIMULATIONS) -> None:
        super().__init__(game)
        tactics_of(game.scenario).check_searchable()
        self._simulations = simulations
        self._searched = lru_cache(maxsize=4096)(self._search)

    def probabilities(self, view: View) -> Probabilities:
        return self._searched(view.side, view.turn, view.slot, view.own, view.log).copy()

    def _search(self, side: Side, turn: int, slot: int | None, own: Any, log: Log) -> Probabilities:
        from open_spiel.python.algorithms import ismcts, mcts

        view = self.game.scenario.view_type(self.game.scenario, side, turn, slot, False, own, log)
        dice = np.random.RandomState(crc32(information_state(view).encode()))

        def imagined(*_: object) -> GameState:
            state = self.game.new_initial_state()
            for action in resample(self.game.engine, view, dice.uniform):
                state.apply_action(action)
            return state

        try:
            root = imagined()
        except ValueError:  # the side has seen an exception, which the search cannot imagine
            return scripted(self.game).probabilities(view)
        bot = ismcts.ISMCTSBot(
            self.game,
            mcts.RandomRolloutEvaluator(random_state=dice),
            EXPLORATION,
            self._simulations,
            random_state=dice,
            final_policy_type=ismcts.ISMCTSFinalPolicyType.NORMALIZED_VISITED_COUNT,
        )
        bot.set_resampler(imagined)
        chances = np.zeros(self.game.engine.num_actions)
        for action, share in bot.run_search(root):
            chances[action] = share
        return chances / chances.sum()
