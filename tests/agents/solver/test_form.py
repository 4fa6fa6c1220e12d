"""The exact figures, against OpenSpiel's own."""

from zlib import crc32

import numpy as np
import pyspiel
import pytest

from ssa_wargame.agents import ViewPolicy, load_policy
from ssa_wargame.agents.policies.openspiel_tree import check_size, tree_of
from ssa_wargame.agents.solver import sweeps
from ssa_wargame.agents.solver.cfr import Solver
from ssa_wargame.agents.solver.form import SequenceForm, form_of
from ssa_wargame.envs import load_game
from ssa_wargame.envs.interfaces.openspiel import information_state
from ssa_wargame.envs.tables import CHANCE, END, Branch, tabulate
from ssa_wargame.experiments.exploitability import evaluate


class Arbitrary(ViewPolicy):
    """A different random mix at each information set, with some orders never given."""

    def probabilities(self, view):
        rng = np.random.default_rng(crc32(information_state(view).encode()))
        mask = self.legal_mask(view)
        weights = mask * rng.random(len(mask)) * (rng.random(len(mask)) < 0.8)
        weights[0] += 0.01
        return weights / weights.sum()


def assert_agrees_with_openspiel(game, policy):
    tree, table = tree_of(game.engine), {}
    for state, twin, actions in tree.decisions.values():
        chances = policy.action_probabilities(game.wrap(state))
        table[twin.information_state_string()] = sorted((n, chances[a]) for a, n in actions.items())
    ours = evaluate(game, policy)
    theirs = pyspiel.exploitability(tree.native, table)
    assert ours.exploitability == pytest.approx(theirs, abs=1e-9)
    root = tree.native.new_initial_state()
    scores = pyspiel.expected_returns(root, pyspiel.TabularPolicy(table), -1, True)
    assert ours.value == pytest.approx(scores[1], abs=1e-9)
    form = form_of(game.engine)
    assert (form.infosets, form.tables.histories) == (len(table), check_size(game.engine))


@pytest.mark.parametrize("name", ["drill", pytest.param("skirmish", marks=pytest.mark.slow)])
def test_shipped_scenarios_agree_with_openspiel(name, untrained):
    game = load_game(name)
    named = [load_policy(spec, game) for spec in ("cfr", "random", "doctrine")]
    for policy in (*named, Arbitrary(game), untrained(game)):
        assert_agrees_with_openspiel(game, policy)


@pytest.mark.parametrize(
    "seed", [*range(8), *(pytest.param(n, marks=pytest.mark.slow) for n in range(8, 40))]
)
def test_random_scenarios_agree_with_openspiel(seed, random_game):
    game = random_game(seed)
    solved = load_policy("cfr", game)
    assert evaluate(game, solved).exploitability <= 0.001
    for policy in (solved, Arbitrary(game)):
        assert_agrees_with_openspiel(game, policy)


def test_threads_do_not_change_the_result(skirmish, monkeypatch):
    monkeypatch.setattr(sweeps, "LEAST_SHARE", 1)
    monkeypatch.setattr(sweeps, "TILE_ROWS", 64)
    tables = form_of(skirmish.engine).tables
    one, three = (Solver(SequenceForm(tables, threads)) for threads in (1, 3))
    assert any(len(stage) > 1 for stage in three.form.trees[0].up._stages)
    one.iterate(20)
    three.iterate(20)
    np.testing.assert_array_equal(np.concatenate(one.averages), np.concatenate(three.averages))


def test_an_order_may_be_followed_by_a_roll_that_its_mover_sees():
    """Red may pay 0.1 to see a coin, and then guesses it for 1. Blue only ends the game."""

    def expand(node):
        stage, coin = node
        moves = {
            "deal": (CHANCE, [(n, 0.5, 0.0, (), ("buy", n)) for n in (0, 1)]),
            "buy": (1, [(0, 1.0, 0.0, (), ("guess", coin)), (1, 1.0, -0.1, (), ("roll", coin))]),
            "roll": (
                CHANCE,
                [(0, 0.4, 0.0, ("no",), ("guess", coin)), (1, 0.6, 0.0, (coin,), ("guess", coin))],
            ),
            "guess": (1, [(n, 1.0, float(n == coin), (), ("call", 0)) for n in (0, 1)]),
            "call": (0, [(0, 1.0, 0.0, (), ("end", 0))]),
            "end": (END, []),
        }
        mover, rows = moves[stage]
        return mover, [Branch(m, p, pay, ((), seen), to) for m, p, pay, seen, to in rows]

    solver = Solver(SequenceForm(tabulate(("deal", 0), expand)))
    assert solver.evaluate().ceiling == pytest.approx(0.6 + 0.4 * 0.5 - 0.1)


def test_a_game_whose_legal_moves_give_a_secret_away_is_refused():
    def expand(node):
        mover, children = {"deal": (CHANCE, "ab"), "a": (0, "z"), "b": (0, "zz"), "z": (END, "")}[
            node
        ]
        return mover, [Branch(n, 0.5, 1.0, ((), ()), to) for n, to in enumerate(children)]

    with pytest.raises(ValueError, match="depend on what it cannot see"):
        SequenceForm(tabulate("deal", expand))
