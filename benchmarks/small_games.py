"""A small OpenSpiel game for the sampling solver, with a bucket for each information state."""

import sys
from typing import Any

import numpy as np
from open_spiel.python.policy import TabularPolicy

from ssa_wargame.agents.solver.sampling import Rules, SampledGame, Sampler
from ssa_wargame.envs.tables import CHANCE, END

WIDTH = 8  # the most moves at a node


def mover(tree: Any, state: Any) -> int:
    return tree.mover[state.node]


def moment(tree: Any, state: Any) -> int:
    return tree.depth[state.node]


def chances(tree: Any, state: Any, found: Any) -> int:
    for move in range(WIDTH):
        found[move] = tree.chance[state.node][move]
    return WIDTH


def offer(tree: Any, state: Any, moves: Any) -> int:
    for move in range(WIDTH):
        moves[move] = move if tree.child[state.node][move] else -1
    return tree.bucket[state.node]


def script(tree: Any, state: Any, moves: Any, weights: Any) -> None:
    chances(tree, state, weights)


def play(tree: Any, state: Any, move: int) -> float:
    state.node = tree.child[state.node][move]
    return tree.payoff[state.node]


class SmallGame:
    def __init__(self, game: Any) -> None:
        self.game, self._rows = game, TabularPolicy(game).state_lookup
        states, children = [game.new_initial_state()], []
        for state in states:
            children.append({a: len(states) + n for n, a in enumerate(state.legal_actions())})
            states += map(state.child, state.legal_actions())
        kinds = [(name, np.int64, len(states)) for name in ("mover", "depth", "bucket")]
        kinds += [("child", np.int64, (len(states), WIDTH)), ("payoff", np.float64, len(states))]
        trees = np.zeros(1, [*kinds, ("chance", np.float64, (len(states), WIDTH))])
        tree = trees[0]
        for node, (state, onward) in enumerate(zip(states, children, strict=True)):
            tree["depth"][node], tree["payoff"][node] = len(state.history()), state.returns()[1]
            tree["child"][node, list(onward)] = list(onward.values())
            tree["chance"][node, list(onward)] = 1 / max(1, len(onward))
            if (side := state.current_player()) >= 0:
                tree["bucket"][node] = self._rows[state.information_state_string()]
            for outcome, chance in state.chance_outcomes() if state.is_chance_node() else ():
                tree["chance"][node, outcome] = chance
            tree["mover"][node] = side if side >= 0 else END if state.is_terminal() else CHANCE
        rules, longest = Rules(mover, moment, chances, offer, script, play), game.max_game_length()
        opening, whole = np.zeros(1, [("node", np.int64)]), (longest, longest)
        here = (sys.modules[__name__],)
        self.sampled = SampledGame(rules, here, trees, opening, (WIDTH, WIDTH), WIDTH, whole, whole)

    def solved(self, iterations: int, seed: int) -> TabularPolicy:
        sampler, policy = Sampler(self.sampled, seed), TabularPolicy(self.game)
        sampler.iterate(iterations)
        for keys, levels, _ in map(sampler.strategy, range(2)):
            weights = levels[:, : self.game.num_distinct_actions()]
            policy.action_probability_array[keys] = weights / weights.sum(axis=1, keepdims=True)
        return policy
