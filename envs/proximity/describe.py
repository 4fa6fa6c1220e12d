"""This game's orders, effects, events and views in words, under the standard names."""

from ..core import Order, Side
from ..core.events import Event, Ordered
from ..core.wording import listed
from . import rules
from .changes import (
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
from .events import Briefed, Cued, Drained, Learned, Reported
from .orders import CURRENCIES, STANDARD_KINDS
from .position import Blue, Phase, Position
from .scenario import Settings
from .sight import sight_lines
from .turns import lost_report
from .view import ProximityView


def sentinel_names(numbers: tuple[int, ...] | list[int]) -> str:
    return listed([f"SENTINEL-{k}" for k in numbers])


def describe_order(order: Order) -> str:
    if order.kind not in STANDARD_KINDS:
        aim = f" on SENTINEL-{order.target}" if order.target else ""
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
    }[order.kind].format(order.target)
    return f"{text}, with ECM on" if order.manner else text


def order_cost(scenario: Settings, side: Side, order: Order) -> str:
    """What an order spends, such as `2 ISR`; empty if nothing."""
    if order.kind == "evade":
        return "1 burn"
    if order.kind not in STANDARD_KINDS:
        cost = scenario.card(order.kind).cost
    elif side is Side.RED:
        cost = rules.fuel_cost(scenario, order)
    else:
        sensors = {"optical": scenario.blue.optical.cost, "radar": scenario.blue.radar.cost}
        cost = sensors.get(order.kind, 0)
    return f"{cost} {CURRENCIES[side]}" if cost else ""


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
            return f"{side.label} gains {change.amount} {CURRENCIES[side]}"
        case Budget():
            return f"{side.opponent.label} loses up to {change.amount} {CURRENCIES[side.opponent]}"
        case Learn(fact="target"):
            return "Blue learns Red's target"
        case Learn():
            return f"{side.label} learns how much {CURRENCIES[side.opponent]} the other side has"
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


def describe_comms(scenario: Settings) -> str:
    return f"{scenario.comms.loss:.0%} of Blue's reports are lost, and read as no contact."


def stakes(scenario: Settings) -> list[str]:
    """Whose each satellite is, and how much it counts, if the scenario says."""
    lines = []
    for k, each in enumerate(scenario.blue.sentinels, start=1):
        facts = [f"belongs to {each.owner}"] * bool(each.owner)
        facts += [f"counts {each.value:g} times in the score"] * (each.value != 1)
        lines += [f"SENTINEL-{k} {', and '.join(facts)}."] * bool(facts)
    return lines


def describe_close(scenario: Settings) -> str:
    """The range within which a vehicle is close."""
    metres = scenario.close_metres
    return f"{metres:g} m" if metres < 1000 else f"{metres / 1000:g} km"


def describe_shadowing(scenario: Settings) -> str:
    """The range of shadowing. A vehicle circles between the geometry's range and half of it."""
    km = scenario.geometry.shadow_km if scenario.geometry else 0
    return f"{km / 2:g} to {km:g} km" if km >= 10 else "some kilometres"


def _lasting(turns: int) -> str:
    return "this turn" if turns == 1 else f"for {turns} turns, starting with this one"


def describe_event(scenario: Settings, side: Side, event: Event) -> str | None:
    """None for an event that reads as in any game."""
    match event:
        case Briefed():
            return f"Red's target is SENTINEL-{event.target}."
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
        case Drained():
            return f"{side.label} lost {event.amount} {CURRENCIES[side]} to hostile action."
        case Learned(fact="target"):
            return f"Intelligence: Red's target is SENTINEL-{event.value}."
        case Learned():
            left = f"{event.value} {CURRENCIES[side.opponent]}"
            return f"Intelligence: {side.opponent.label} has {left} left."
        case Ordered() if side is Side.RED:
            actor = scenario.red.vehicles[event.slot]
            return f"{actor} was ordered to {describe_order(event.order)}."
    return None


def status(view: ProximityView) -> list[str]:
    """The present, a fact to a line."""
    own, scenario = view.own, view.scenario
    if isinstance(own, Blue):
        lines = [f"ISR: {own.isr}. Evasive burns: {own.burns}."]
    else:
        lines = [f"Fuel: {own.fuel}. Target: SENTINEL-{own.target}."]
        lines += [f"{n} is {p}." for n, p in zip(scenario.red.vehicles, own.places, strict=True)]
    lines += stakes(scenario)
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


def _card_lines(view: ProximityView) -> list[str]:
    """Whether the opponent has spent a card is hidden. That it was dealt one is not."""
    cards = {name: view.scenario.card(name) for name in view.scenario.cards}
    own = [name for name, card in cards.items() if card.effect.belongs_to(view.side)]
    left = [name for name in own if view.own.played.count(name) < cards[name].uses]
    lines = [f"Cards left: {', '.join(left) or 'none'}."] * bool(own)
    if others := [name for name in cards if name not in own]:
        lines.append(f"{view.side.opponent.label} began with: {', '.join(others)}.")
    return lines


def event_fact(side: Side, event: Event) -> str | None:
    match event:
        case Reported():
            if event.sentinel:
                sensor, where = f"telescope on SENTINEL-{event.sentinel}", "nearby"
            else:
                sensor = "radar" if event.sensor == "radar" else "outside tracking data"
                where = f"near {sentinel_names(event.contacts)}" if event.contacts else ""
            found = f"detected Red {where}" if event.contacts else "found nothing"
            return f"Blue's {sensor} {found}"
        case Cued(radar=True):
            return "Red noticed Blue's radar sweep"
        case Cued(thrown=(_, *_)):
            return "Red was thrown back by Blue's evasive burn"
        case Drained():
            lost = f"{event.amount} {CURRENCIES[side]}"
            return f"{side.label} lost {lost} to hostile action"
        case Learned(fact="target"):
            return f"Blue learned that Red's target is SENTINEL-{event.value}"
        case Learned():
            left = f"{side.opponent.label} had {event.value} {CURRENCIES[side.opponent]} left"
            return f"{side.label} learned that {left}"
    return None


def observation(view: ProximityView) -> list[str]:
    own = view.own
    if isinstance(own, Blue):
        tracks = sorted(view.tracks.items())
        facts = [f"isr {own.isr}", f"burns {own.burns}"]
        facts += [f"{'contact' if track.contact else 'clear'} {k}" for k, track in tracks]
    else:
        facts = [f"fuel {own.fuel}", f"target {own.target}", *map(str, own.places)]
        facts += ["radar"] * own.cued + [f"thrown{vehicle + 1}" for vehicle in own.thrown]
    return [*facts, *(f"played {card}" for card in own.played)]


def describe_outcome(scenario: Settings, position: Position, outcome: int) -> str:
    if position.phase is Phase.DRAW:
        return f"target {outcome + 1}"
    if position.phase is Phase.ROLL:
        return "success" if outcome else "shortfall"
    if outcome == lost_report(scenario):
        return "report lost"
    found = [str(k) for k in scenario.sentinels if outcome >> (k - 1) & 1]
    return f"contact {'+'.join(found)}" if found else "no contact"


def secrets(scenario: Settings, position: Position, side: Side) -> dict[str, str]:
    blue, red = position.blue, position.red
    if side is Side.BLUE:
        places = zip(scenario.red.vehicles, red.places, strict=True)
        return {f"{name} is": str(place) for name, place in places} | {
            "Red's target": f"SENTINEL-{red.target}",
            "Red's fuel": str(red.fuel),
        }
    doing = [f"{look.sensor} {look.sentinel or ''}".strip() for look in blue.looks]
    doing += [f"evade {k}" for k in blue.evading]
    return {
        "Blue's order this turn": " and ".join(doing) or "wait",
        "Blue's ISR": str(blue.isr),
        "Blue's burns": str(blue.burns),
    }
