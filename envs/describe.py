"""Views, orders and effects in plain English, for people and for models alike."""

from itertools import groupby

from . import rules
from .catalogue import (
    Budget,
    Change,
    Degrade,
    ExtraLook,
    FalseContact,
    Harden,
    Learn,
    Move,
    ScoreShift,
    ThrowBack,
)
from .effects import rolled_change
from .engine import Engine, State
from .events import Attempted, Briefed, CardRolled, Cued, Drained, Event, Learned, Ordered, Reported
from .orders import Order, Side
from .position import Blue
from .scenario import Scenario
from .sight import sight_lines
from .view import View


def sentinel_names(numbers: tuple[int, ...] | list[int]) -> str:
    return rules.listed([f"SENTINEL-{k}" for k in numbers])


def describe_order(order: Order) -> str:
    if order.is_card:
        aim = f" on SENTINEL-{order.sentinel}" if order.sentinel else ""
        return f"play the card {order.kind}{aim}"
    text = {
        "wait": "wait",
        "optical": "search around SENTINEL-{} with its telescope",
        "radar": "sweep the shell with the ground radar",
        "evade": "make an evasive burn with SENTINEL-{}",
        "accuse": "accuse Red of being close to SENTINEL-{}, which ends the game",
        "hold": "hold position",
        "shadow": "shadow SENTINEL-{}",
        "close": "go close",
        "withdraw": "withdraw one step",
    }[order.kind].format(order.sentinel)
    return f"{text}, with ECM on" if order.ecm else text


def order_cost(scenario: Scenario, side: Side, order: Order) -> str:
    """What an order spends, such as `2 ISR`; empty if nothing."""
    if order.kind == "evade":
        return "1 burn"
    if order.is_card:
        cost = scenario.card(order.kind).cost
    elif side is Side.RED:
        cost = rules.fuel_cost(scenario, order)
    else:
        sensors = {"optical": scenario.blue.optical.cost, "radar": scenario.blue.radar.cost}
        cost = sensors.get(order.kind, 0)
    return f"{cost} {side.currency}" if cost else ""


def describe_change(change: Change | None, side: Side, sentinel: int | None) -> str:
    """The nominal result of an effect, whatever the hidden state makes of it."""
    where = f"SENTINEL-{sentinel}" if sentinel else "one SENTINEL"
    match change:
        case ExtraLook():
            return (
                f"an extra look at every SENTINEL this turn finds Red {change.shadowing:.0%} of "
                f"the time if shadowing and {change.close:.0%} if close"
            )
        case Degrade():
            sensor = "the radar" if change.sensor == "radar" else f"the telescope of {where}"
            return f"{sensor} works at {change.factor:.0%} {_lasting(change.turns)}"
        case Harden():
            return f"Blue's sensors ignore ECM and degradation {_lasting(change.turns)}"
        case FalseContact():
            return (
                f"a look at {where} gives a false contact {change.chance:.0%} of the time "
                f"{_lasting(change.turns)}"
            )
        case Budget(kind="gain"):
            return f"{side.label} gains {change.amount} {side.currency}"
        case Budget():
            return f"{side.opponent.label} loses up to {change.amount} {side.opponent.currency}"
        case Learn(fact="target"):
            return "Blue learns Red's target"
        case Learn():
            return f"{side.label} learns how much {side.opponent.currency} the other side has"
        case Move():
            return f"Red ends up {'close to' if change.to == 'close' else 'shadowing'} {where}"
        case ThrowBack():
            return f"whatever is near {where} is thrown back to lurking"
        case ScoreShift():
            winner = Side.RED if change.payoff > 0 else Side.BLUE
            return f"the score moves {abs(change.payoff):g} toward {winner.label}"
        case None:
            return "nothing happens"
    return "it becomes part of the story, and changes no number"


def describe_card(scenario: Scenario, name: str, sentinel: int | None = None) -> str:
    card = scenario.card(name)
    success, shortfall = (
        describe_change(change, card.effect.mover, sentinel)
        for change in (card.effect.success, card.effect.shortfall)
    )
    uses = "once" if card.uses == 1 else f"{card.uses} times"
    summary = card.summary[:1].upper() + card.summary[1:].rstrip(".")
    return (
        f"{summary}. {card.chance:.0%}: {success}. Otherwise {shortfall}. "
        f"{'Open' if card.open else 'Secret'}, {uses} in a game."
    )


def describe_comms(scenario: Scenario) -> str:
    return f"{scenario.comms.loss:.0%} of Blue's reports are lost, and read as no contact."


def _lasting(turns: int) -> str:
    return "this turn" if turns == 1 else f"for {turns} turns, starting with this one"


def describe_event(scenario: Scenario, side: Side, event: Event) -> str:
    """An event in `side`'s log, as a sentence."""
    match event:
        case Briefed():
            return f"Red's target is SENTINEL-{event.target}."
        case Ordered():
            actor = scenario.red.vehicles[event.slot] if side is Side.RED else "Blue"
            return f"{actor} was ordered to {describe_order(event.order)}."
        case Cued():
            cues = ["Blue's radar is on."] * event.radar + [
                f"{scenario.red.vehicles[v]} was thrown back by an evasive burn."
                for v in event.thrown
            ]
            return " ".join(cues) or "No cue."
        case Reported():
            nothing = "no contact, or the report was lost" if scenario.comms.loss else "no contact"
            if event.sentinel:
                found = "CONTACT, range unknown" if event.contacts else nothing
                return f"Optical report from SENTINEL-{event.sentinel}: {found}."
            found = f"CONTACT at {sentinel_names(event.contacts)}" if event.contacts else ""
            source = "Radar report" if event.sensor == "radar" else f"Report from {event.sensor}"
            if len(covered := rules.searched(scenario, event)) < len(scenario.sentinels):
                source += f", covering only {sentinel_names(list(covered))}"
            return f"{source}: {found or nothing}."
        case Attempted():
            what = f"{'open' if event.open else 'secret'} exception {event.effect}"
            return _roll(scenario, what, event)
        case CardRolled():
            return _roll(scenario, f"card {event.card}", event)
        case Drained():
            return f"{side.label} lost {event.amount} {side.currency} to hostile action."
        case Learned(fact="target"):
            return f"Intelligence: Red's target is SENTINEL-{event.value}."
    return f"Intelligence: {side.opponent.label} has {event.value} {side.opponent.currency} left."


def _roll(scenario: Scenario, what: str, event: Attempted | CardRolled) -> str:
    change = describe_change(rolled_change(scenario, event), event.side, event.sentinel)
    result = "succeeded" if event.succeeded else "fell short"
    return f"{event.side.label}'s {what} {result}: {change}."


def heading(view: View) -> str:
    if view.over:
        return f"{view.side.label}: the game is over"
    if view.final_call:
        return f"{view.side.label}: the final call"
    text = f"{view.side.label}: turn {view.turn} of {view.scenario.turns}"
    vehicles, orders = view.scenario.red.vehicles, view.scenario.blue.orders_per_turn
    if view.slot is not None and view.side is Side.RED and len(vehicles) > 1:
        return f"{text}, orders for {vehicles[view.slot]}"
    if view.slot is not None and view.side is Side.BLUE and orders > 1:
        return f"{text}, order {view.slot + 1} of {orders}"
    return text


def status(view: View) -> list[str]:
    """The present, a fact to a line."""
    own, scenario = view.own, view.scenario
    if isinstance(own, Blue):
        lines = [f"ISR: {own.isr}. Evasive burns: {own.burns}."]
    else:
        lines = [f"Fuel: {own.fuel}. Target: SENTINEL-{own.target}."]
        lines += [f"{n} is {p}." for n, p in zip(scenario.red.vehicles, own.places, strict=True)]
    if scenario.comms.loss:
        lines.append(describe_comms(scenario))
    if scenario.cards and not view.over:
        lines += _card_lines(view)
    if not view.final_call and not view.over:
        passes = ["now" if t == view.turn else f"turn {t}" for t in view.coming_passes]
        lines.append(f"Radar passes: {', '.join(passes) or 'none left'}.")
        if scenario.blue.radar.stations and view.swept:
            lines.append(f"A sweep now covers {sentinel_names(view.swept)}.")
        lines.append(
            f"Line of sight: {sentinel_names(view.in_sight) if view.in_sight else 'none'}."
        )
        lines += sight_lines(scenario, view.turn)
    return lines


def _card_lines(view: View) -> list[str]:
    """Whether the opponent has spent a card is hidden. That it was dealt one is not."""
    cards = {name: view.scenario.card(name) for name in view.scenario.cards}
    own = [name for name, card in cards.items() if card.effect.mover is view.side]
    left = [name for name in own if view.own.played.count(name) < cards[name].uses]
    lines = [f"Cards left: {', '.join(left) or 'none'}."] * bool(own)
    if others := [name for name in cards if name not in own]:
        lines.append(f"{view.side.opponent.label} began with: {', '.join(others)}.")
    return lines


def story(view: View) -> list[tuple[int, list[str]]]:
    """The side's log as sentences, grouped by turn."""
    dated = [event for event in view.log if not isinstance(event, Briefed)]
    return [
        (turn, [describe_event(view.scenario, view.side, event) for event in events])
        for turn, events in groupby(dated, key=lambda event: event.turn)
    ]


def turn_label(scenario: Scenario, turn: int) -> str:
    return "Final call" if turn > scenario.turns else f"Turn {turn}"


def describe_view(view: View) -> str:
    past = [f"{turn_label(view.scenario, turn)}: {' '.join(lines)}" for turn, lines in story(view)]
    return "\n".join([heading(view), *status(view), *past])


def describe_truth(engine: Engine, state: State) -> str:
    """The umpire's picture: both views and the running score."""
    views = [describe_view(engine.view(state, side)) for side in Side]
    return "\n\n".join([*views, f"Red's score: {state.score:+.2f}"])
