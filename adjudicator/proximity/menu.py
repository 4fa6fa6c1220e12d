"""Standard orders and cards, typed as the menu shows them. These need no model."""

import re

from ...envs.core import IllegalMoveError, Order, Side
from ...envs.proximity import orders
from ...envs.proximity.position import Range, Red
from ...envs.proximity.view import ProximityView
from ..reading.reader import WhichTargetError, numbered_order
from ..reading.text import clean
from .asset_names import radar_pattern, standard_vehicles, station_refusal
from .mentions import standard_names
from .references import with_target

_TYPED = (
    r"(?P<kind>{kinds})(?:\s*(?:sentinel)?[\s-]*(?P<number>\d{{1,6}}))?"
    r"(?P<ecm>[\s+,]+(?:with )?ecm)?"
)


def menu_order(view: ProximityView, line: str) -> Order | None:
    """The order in `optical 2`, `close ecm` or an action number; None for any other text.

    Raises IllegalMoveError, with the reason, if it is an order that cannot be given now.
    """
    text = _unaddressed(view, with_target(view, clean(line).rstrip(".!"))).lower()
    number = None
    if (order := numbered_order(view, text)) is None:
        # The longest name first, since a card's may end in a digit.
        names = sorted({order.kind for order in view.orders}, key=lambda name: (-len(name), name))
        typed = re.fullmatch(_TYPED.format(kinds="|".join(names)), text)
        kinds = [order for order in view.orders if typed and order.kind == typed["kind"]]
        if not typed or not kinds:
            return None
        order, number = kinds[0], int(typed["number"]) if typed["number"] else None
        if order.target and number not in view.scenario.sentinels:
            none = "" if number is None else f"There is no SENTINEL-{number}. "
            lacking = orders.Order(order.kind, None, bool(typed["ecm"]))
            raise WhichTargetError(
                f"{none}Say which SENTINEL, as in '{order}'.", lacking, bool(none)
            )
        if number is not None and number not in view.scenario.sentinels:
            raise IllegalMoveError(f"There is no SENTINEL-{number}.")
        if number and not order.target and order.kind != "close":
            return None
        order = orders.Order(order.kind, order.target and number, bool(typed["ecm"]))
    if refusal := order_refusal(view, order, number):
        raise IllegalMoveError(refusal)
    if order.kind == "radar" and (refusal := station_refusal(view, clean(line))):
        raise IllegalMoveError(refusal)
    return order


def _unaddressed(view: ProximityView, text: str) -> str:
    """A side with several orders may name the asset: `NOMAD-8 shadows SENTINEL-5`, `S4 evades`."""
    scenario = view.scenario
    if view.slot is None or scenario.orders_a_turn(view.side) == 1 or text.isdecimal():
        return text
    if view.side is Side.RED:
        name = re.escape(scenario.red.vehicles[view.slot])
        shape = rf"{name}[:,]? (.+)|(hold|withdraw|close) {name}|(.+) with {name}"
        named = re.fullmatch(shape, standard_vehicles(scenario, view.side, text), re.IGNORECASE)
        if not named:
            return text
        text = named[1] or named[2] or named[3]
        text = re.sub(r"^(hold|shadow|close|withdraw)s\b", r"\1", text, flags=re.I)
        return standard_names(re.sub(r"^go(es)? close( to\b)?", "close", text, flags=re.I))
    radar = radar_pattern(scenario)
    sweep = rf"(?:(?:sweep\ with|use)\ )? {radar} (?:\ and\ {radar})* (?::?\ sweeps?)? | sweep"
    if re.fullmatch(sweep, text, re.IGNORECASE | re.VERBOSE):
        return "radar"
    verbs = r"(?:(optical|search(?:es)?|looks?)|evades?)"
    if named := re.fullmatch(rf"SENTINEL-(\d+)[:,]? {verbs}", standard_names(text), re.I):
        return f"{'optical' if named[2] else 'evade'} {named[1]}"
    return text


def order_refusal(view: ProximityView, order: Order, target: int | None) -> str | None:
    """Why an order cannot be given. `close` takes no number, so one that was named is checked."""
    if order.kind == "close" and isinstance(view.own, Red) and view.slot is not None:
        place = view.own.places[view.slot]
        if place.range == Range.SHADOWING and target not in (None, place.sentinel):
            name = view.scenario.red.vehicles[view.slot]
            return f"{name} is {place}, and can go close to that SENTINEL only."
    return view.refusal(order)
