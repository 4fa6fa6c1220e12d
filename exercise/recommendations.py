"""An adviser's proposal for the decision in hand: making it, once, and putting it into words."""

from typing import Any

from ..envs.core import Scenario
from ..envs.core.wording import capitalised
from .game import Exercise
from .record.cases import Played
from .record.notes import Recommendation
from .seats.stand_in import StandIn

FROM_THE_SCRIPT = "The solver has not learned this situation, so this is the script's answer."


def recommend(exercise: Exercise, adviser: Any) -> Recommendation:
    """`adviser` is the staging's policy, or its stand-in, which then starts to solve."""
    history = exercise.history
    if isinstance(adviser, StandIn):
        adviser.start()
        adviser = adviser.solved
    if history.recommended is None:
        exercise.annotate(history.staging.recommendation(history, adviser))
    assert history.recommended
    return history.recommended


def _words(scenario: Scenario, order: str) -> str:
    every = (each for side in scenario.sides for each in scenario.orders(side))
    return next((scenario.describe_order(each) for each in every if str(each) == order), order)


def worded(scenario: Scenario, made: Recommendation) -> dict[str, Any]:
    return {
        "order": made.order,
        "words": capitalised(_words(scenario, made.order)),
        "reasons": [
            {
                "rule": capitalised(reason.rule),
                "weight": f"{reason.weight:.0%}" if not 0 < reason.weight < 0.01 else "<1%",
                "order": _words(scenario, reason.order),
                "because": reason.because,
                "drawn": reason.rule == made.rule,
            }
            for reason in made.reasons
        ],
        "notes": [FROM_THE_SCRIPT] * (made.source == "script") + [made.note] * bool(made.note),
    }


def outcome(scenario: Scenario, played: Played) -> str:
    """For the review."""
    if (made := played.recommended) is None:
        return ""
    what = f"{_words(scenario, made.order)}, by the rule '{made.rule}'"
    verb = "Modified" if played.modified else "Approved" if played.approved else "Not answered"
    return f"{verb}: the proposal was to {what}."
