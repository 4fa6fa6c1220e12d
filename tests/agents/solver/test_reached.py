"""The product over the rows that a plan reaches, against the product over all of them."""

import numpy as np
import pytest

from ssa_wargame.agents.solver import matrix, sweeps
from ssa_wargame.agents.solver.cfr import Solver
from ssa_wargame.agents.solver.form import SequenceForm, form_of


@pytest.fixture
def shortened(monkeypatch):
    """Compiles a game as if it were large."""

    def make(game, threads=1, row_by_row=1):
        with monkeypatch.context() as patch:
            patch.setattr(matrix, "LEAST_WORK", 0)
            patch.setattr(matrix, "ROW_BY_ROW", row_by_row)
            patch.setattr(sweeps, "LEAST_SHARE", 1)
            patch.setattr(sweeps, "TILE_ROWS", 64)
            return SequenceForm(form_of(game.engine).tables, threads)

    return make


def thin_strategy(form, seed):
    """A random mix, with most moves never made."""
    blue, rng = form.sequences[0], np.random.default_rng(seed)
    weights = rng.random(blue.size)
    for block in blue.blocks(weights):
        block[block < 0.8 * block.max(axis=0)] = 0
    return blue.normalised(weights)


def is_shortened(form, strategy):
    form.trees[0].realise(strategy)
    plan = form.trees[0].work
    return form._matrix._reached(plan, np.empty(len(form._matrix.cells) - len(plan)))


@pytest.mark.parametrize("seed", range(4))
def test_reds_values_are_those_of_the_whole_product(skirmish, shortened, seed):
    whole, short = form_of(skirmish.engine), shortened(skirmish)
    assert whole._matrix._reached is None
    short.move_values(0, short.sequences[1].uniform())  # leaves Blue's features in the cells
    thin, full = thin_strategy(whole, seed), whole.sequences[0].uniform()
    for strategy in (thin, full, thin):
        np.testing.assert_allclose(
            short.move_values(1, strategy), whole.move_values(1, strategy), atol=1e-12
        )
    assert is_shortened(short, thin) and not is_shortened(short, full)


@pytest.mark.parametrize("seed", range(8))
def test_on_random_scenarios(random_game, shortened, seed):
    game = random_game(seed)
    whole, short = form_of(game.engine), shortened(game, row_by_row=1e-3)
    thin = thin_strategy(whole, seed)
    plan, features = short.trees[0].work, np.full(10**5, np.nan)
    short.trees[0].realise(thin)
    assert short._matrix._reached(plan, features)
    whole.trees[0].realise(thin)
    whole.multiply(1)
    gradient = features[short._matrix._red_cells - len(plan)]
    np.testing.assert_allclose(gradient, whole.trees[1].work, atol=1e-12)


def test_too_little_room_is_declined_and_left_unwritten(skirmish, shortened):
    form = shortened(skirmish)
    assert is_shortened(form, thin_strategy(form, 0))
    room = np.ones(10)
    assert not form._matrix._reached(form.trees[0].work, room)
    assert room.all()


def test_threads_do_not_change_a_shortened_solve(skirmish, shortened):
    one, three = (Solver(shortened(skirmish, threads)) for threads in (1, 3))
    one.iterate(40)
    three.iterate(40)
    assert is_shortened(one.form, one.strategies[0])
    np.testing.assert_array_equal(np.concatenate(one.averages), np.concatenate(three.averages))
