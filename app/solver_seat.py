"""Seating `cfr` in `play` without making the players wait."""

from collections.abc import Mapping
from typing import Any

from ..agents.solver.library import known_policy
from ..agents.solver.memory import check_scenario
from ..envs import InputError, ProximityGame, Scenario, Side, load_engine
from ..exercise import Exercise
from ..exercise.stand_in import StandIn
from .keyboard import say

SOLVER = "cfr"


def feasible(
    defaults: Mapping[Side, str], scenario: Scenario, given: Mapping[Side, str]
) -> dict[Side, str]:
    """The default seats, with doctrine for the solver in a scenario too large to solve."""
    seats = dict(defaults)
    for side in (side for side in Side if seats[side] == SOLVER and side not in given):
        try:
            check_scenario(load_engine(scenario))
        except InputError:
            say(f"{scenario.name} is too large to solve, so doctrine plays {side.label}.")
            seats[side] = "doctrine"
    return seats


def seated_solver(game: ProximityGame, seeded: bool) -> Any:
    if known := known_policy(game):
        return known
    check_scenario(game.engine)
    return StandIn(game, patient=seeded)


def start_solving(exercise: Exercise, policies: Mapping[Side, Any]) -> None:
    """If the solver's seat is not ready, say who takes it, and keep that in the record."""
    stand_in = next((p for p in policies.values() if isinstance(p, StandIn)), None)
    if stand_in is None or exercise.history.state.over:
        return
    meanwhile = (
        "This game has a seed, so cfr's first move waits for that."
        if stand_in.patient
        else "Doctrine stands in for cfr until that is done."
    )
    say(f"This scenario is being solved, once. {meanwhile}", style="yellow")
    told = False

    def on_move(stood_in: bool) -> None:
        nonlocal told
        if stood_in:
            exercise.note_stand_in()
        if not told and stand_in.refusal:
            say(f"{stand_in.refusal} Doctrine plays in place of cfr.", style="yellow")
        elif not (told or stood_in or stand_in.patient):
            say("The scenario is solved, and cfr takes its seat.", style="yellow")
        told = bool(stand_in.refusal) or not stood_in

    stand_in.on_move = on_move
    stand_in.start()
