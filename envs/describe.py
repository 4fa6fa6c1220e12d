"""Views and orders in plain English, for people and for models alike."""

from itertools import groupby

from .core.engine import Engine, State
from .core.loading import DEFAULT_SCENARIO, ScenarioSource, load_scenario
from .core.moves import Order
from .core.scenario import Scenario
from .core.sides import Side
from .core.view import View
from .core.wording import capitalised


def describe_order(order: Order, scenario: ScenarioSource = DEFAULT_SCENARIO) -> str:
    return load_scenario(scenario).describe_order(order)


def order_cost(scenario: Scenario, side: Side, order: Order) -> str:
    """What an order spends, such as `2 fuel`; empty if nothing."""
    return scenario.order_cost(side, order)


def describe_card(scenario: Scenario, name: str, target: int | None = None) -> str:
    card = scenario.card(name)
    success, shortfall = (
        scenario.describe_change(change, scenario.side(card.effect.side), target)
        for change in (card.effect.success, card.effect.shortfall)
    )
    uses = "once" if card.uses == 1 else f"{card.uses} times"
    summary = capitalised(card.summary).rstrip(".")
    return (
        f"{summary}. {card.chance:.0%}: {success}. Otherwise {shortfall}. "
        f"{'Open' if card.open else 'Secret'}, {uses} in a game."
    )


def moment(view: View) -> str:
    """Where the game stands, such as `turn 2 of 6`."""
    if view.over or view.final_call:
        return "the game is over" if view.over else "the final call"
    parts = [f"turn {view.turn} of {view.scenario.turns}", view.scenario.up_next(view)]
    return ", ".join(filter(None, parts))


def heading(view: View) -> str:
    return f"{view.label}: {moment(view)}"


def story(view: View) -> list[tuple[int, list[str]]]:
    """The side's log as sentences, grouped by turn."""
    dated = [event for event in view.log if event.turn]
    return [
        (turn, [view.scenario.describe_event(view.side, event) for event in events])
        for turn, events in groupby(dated, key=lambda event: event.turn)
    ]


def turn_label(scenario: Scenario, turn: int) -> str:
    return "Final call" if turn > scenario.turns else f"Turn {turn}"


def describe_view(view: View) -> str:
    past = [f"{turn_label(view.scenario, turn)}: {' '.join(lines)}" for turn, lines in story(view)]
    return "\n".join([heading(view), *view.scenario.status(view), *past])


def describe_scores(scenario: Scenario, state: State) -> str:
    """The running score."""
    sides = scenario.scored_sides
    return ", ".join(f"{scenario.label(s)}'s score: {state.scores[s]:+.2f}" for s in sides)


def describe_truth(engine: Engine, state: State) -> str:
    """The umpire's picture: every side's view, and the running score."""
    views = [describe_view(engine.view(state, side)) for side in engine.sides]
    return "\n\n".join([*views, describe_scores(engine.scenario, state)])
