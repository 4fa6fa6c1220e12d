"""What Blue gives up by keeping to the doctrine, exactly, in a scenario that can be tabulated."""

from typing import NamedTuple

from ...agents.counter_drone.restriction import restricted
from ...agents.solver.anytime import run
from ...agents.solver.cfr import Solver
from ...agents.solver.form import SequenceForm, form_of
from ...agents.solver.variants import MAX_ITERATIONS
from ...envs.interfaces.openspiel import Game

PRECISION = 0.0005  # the exploitability to which each game is solved, and so the error of its value


class Price(NamedTuple):
    """The first two are Red's scores."""

    scenario: str
    equilibrium: float
    floor: float  # the value when Blue gives only orders that some rule gives
    price: float


def price_of_doctrine(game: Game) -> Price:
    form = form_of(game.engine)
    free, bound = map(_value, (form, SequenceForm(restricted(form.tables, game.scenario))))
    return Price(game.scenario.name, free, bound, bound - free)


def _value(form: SequenceForm) -> float:
    run(solver := Solver(form), PRECISION, iterations=MAX_ITERATIONS)
    return sum(form.bounds(solver.profile())) / 2
