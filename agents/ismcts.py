"""OpenSpiel's information-set Monte Carlo tree search, as a policy."""

from functools import lru_cache
from zlib import crc32

import numpy as np

from ..envs import InputError, ProximityGame, ProximityState, Side, View
from ..envs.events import Log
from ..envs.openspiel import information_state
from ..envs.position import Blue, Red
from ..envs.resample import resample
from .doctrine import DoctrinePolicy
from .policy import Probabilities, ViewPolicy

SIMULATIONS = 200
MAX_PLACINGS = 500  # to imagine a hidden state, every one that fits the view is weighed
EXPLORATION = 2.0  # UCT's constant, near the spread of the scores


class SearchPolicy(ViewPolicy):
    """Each order's share of the visits. The search is seeded by the view, so answers repeat."""

    slow = True

    def __init__(self, game: ProximityGame, simulations: int = SIMULATIONS) -> None:
        super().__init__(game)
        scenario = game.scenario
        placings = (2 * len(scenario.sentinels) + 1) ** len(scenario.red.vehicles)
        if placings > MAX_PLACINGS:
            raise InputError(
                f"{scenario.name} is too large for IS-MCTS: it would weigh {placings:,} placings "
                f"of Red's vehicles at each step, and the limit is {MAX_PLACINGS:,}. Use doctrine."
            )
        self._simulations = simulations
        self._searched = lru_cache(maxsize=4096)(self._search)

    def probabilities(self, view: View) -> Probabilities:
        return self._searched(view.side, view.turn, view.slot, view.own, view.log).copy()

    def _search(
        self, side: Side, turn: int, slot: int | None, own: Blue | Red, log: Log
    ) -> Probabilities:
        from open_spiel.python.algorithms import ismcts, mcts

        view = View(self.game.scenario, side, turn, slot, False, own, log)
        dice = np.random.RandomState(crc32(information_state(view).encode()))

        def imagined(*_: object) -> ProximityState:
            state = self.game.new_initial_state()
            for action in resample(self.game.engine, view, dice.uniform):
                state.apply_action(action)
            return state

        try:
            root = imagined()
        except ValueError:  # the side has seen an exception, which the search cannot imagine
            return DoctrinePolicy(self.game).probabilities(view)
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
