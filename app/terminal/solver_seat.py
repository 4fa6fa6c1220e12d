"""Seating `cfr` in `play`, by choice or for an untrained force, without making anyone wait."""

from collections.abc import Container, Mapping
from typing import Any

from ...agents.policies.loading import able_player
from ...agents.policies.tactics import SOLVER
from ...envs.core import Scenario, Side
from ...exercise import Exercise
from ...exercise.seats.stand_in import StandIn
from .keyboard import say


def feasible(
    seats: Mapping[Side, str], scenario: Scenario, typed: Container[str | None]
) -> dict[Side, str]:
    """The policies, with another in place of a force that never learned this scenario."""
    able = {side: able_player(spec, scenario) for side, spec in seats.items()}
    for side, spec in seats.items():
        # Another scenario's own force needs no excuse, unless the player asked for this one.
        if able[side] != spec and (able[side] in (SOLVER, "doctrine") or spec in typed):
            outcome = f"so the solver, {SOLVER}, plays"
            if able[side] == "doctrine":
                outcome = "which is too large to solve, so doctrine plays"
            elif able[side] != SOLVER:
                outcome = f"so {able[side]}, which is, plays"
            say(
                f"{spec} is not trained for the rules of {scenario.name}, "
                f"{outcome} {scenario.label(side)}."
            )
    return able


def start_solving(exercise: Exercise, policies: Mapping[Side, Any]) -> None:
    """If the solver's seat is not ready, say who takes it, and keep that in the record."""
    stand_in = next((p for p in policies.values() if isinstance(p, StandIn)), None)
    if stand_in is None or exercise.history.state.over:
        return
    meanwhile = (
        f"This game has a seed, so {stand_in.name}'s first move waits for that."
        if stand_in.patient
        else f"Doctrine stands in for {stand_in.name} until that is done."
    )
    say(f"This scenario is being solved, once. {meanwhile}", style="yellow")
    told = False

    def on_move(stood_in: bool) -> None:
        nonlocal told
        if stood_in:
            exercise.note_stand_in()
        if not told and stand_in.refusal:
            say(f"{stand_in.refusal} Doctrine plays in place of {stand_in.name}.", style="yellow")
        elif not (told or stood_in or stand_in.patient):
            say(f"The scenario is solved, and {stand_in.name} takes its seat.", style="yellow")
        told = bool(stand_in.refusal) or not stood_in

    stand_in.on_move = on_move
    stand_in.start()
