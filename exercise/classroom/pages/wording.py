"""What several pages say alike."""

from functools import lru_cache
from typing import Any

from ....envs.core import Engine, Scenario, Side, State, View
from ....envs.describe import turn_label
from ...record.history import History
from ...record.notes import Letter, Message
from ...review.narrative import by_turn, message_title, told


def side_labels(scenario: Scenario) -> dict[str, str]:
    return {side.key: scenario.label(side) for side in scenario.sides}


def briefings(scenario: Scenario) -> dict[str, str]:
    """Every side's, so not for a seat while it plays."""
    return {side.key: scenario.force(side).briefing for side in scenario.sides}


def scores(scenario: Scenario, state: State) -> list[tuple[str, float]]:
    """By label."""
    return [(scenario.label(side), state.scores[side]) for side in scenario.scored_sides]


def message_data(scenario: Scenario, turn: int, message: Message | Letter) -> dict[str, Any]:
    """An umpire's name is left out."""
    data = {"turn": turn, "kind": message.kind, "text": message.text}
    return data | (
        {"title": message_title(scenario, message)} if isinstance(message, Letter) else {}
    )


def log(history: History, side: Side, partner: str = "Your partner") -> list[tuple[str, list[str]]]:
    return [
        (turn_label(history.scenario, turn), lines)
        for turn, lines in by_turn(told(history, side, partner))
    ]


def effect_help(engine: Engine, view: View) -> list[dict[str, Any]]:
    effects = _effects(engine, view.side)
    return [effect | {"left": view.tries_left(effect["name"])} for effect in effects]


@lru_cache(maxsize=64)
def _effects(engine: Engine, side: Side) -> list[dict[str, Any]]:
    scenario = engine.scenario
    return [
        {
            "name": name,
            "summary": effect.summary,
            "success": scenario.describe_change(effect.success, side, None),
            "example": next(iter(effect.examples), ""),
            "cost": f"{effect.cost} {scenario.currency(side)}",
            "rate": effect.base_rate,
            "aimed": effect.aimed,
        }
        for name, effect in scenario.effects_of(side).items()
    ]
