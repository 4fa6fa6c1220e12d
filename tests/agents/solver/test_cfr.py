import pyspiel
import pytest

from ssa_wargame.agents.solver.anytime import run
from ssa_wargame.agents.solver.cfr import Solver
from ssa_wargame.agents.solver.form import SequenceForm, form_of
from ssa_wargame.agents.solver.variants import VARIANTS
from ssa_wargame.envs import load_engine
from ssa_wargame.envs.tables import openspiel_tables


def poker(name):
    return SequenceForm(openspiel_tables(pyspiel.load_game(name)))


@pytest.mark.parametrize("variant", VARIANTS)
def test_kuhn_poker(variant):
    solver = Solver(poker("kuhn_poker"), variant)
    assert solver.form.infosets == 12
    assert run(solver, 1e-4, iterations=10_000) == "target"
    assert -solver.evaluate().value == pytest.approx(-1 / 18, abs=2e-4)


def test_leduc_poker():
    solver = Solver(poker("leduc_poker"))
    assert solver.form.infosets == 936
    assert run(solver, 0.001, iterations=1000) == "target"
    assert -solver.evaluate().value == pytest.approx(-0.0856, abs=0.002)


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(("name", "value"), [("drill", 0.5884), ("skirmish", 0.8355)])
def test_every_variant_finds_the_value(name, value, variant):
    solver = Solver(form_of(load_engine(name)), variant)
    assert run(solver, 1e-4, iterations=10_000) == "target"
    assert solver.evaluate().value == pytest.approx(value, abs=2e-4)
