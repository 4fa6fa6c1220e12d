"""Standard orders and cards, typed as the menu shows them. These need no model."""

import re

from ..adjudicator.addressing import orders_a_turn
from ..adjudicator.asset_names import radar_pattern, standard_vehicles, station_refusal
from ..adjudicator.mentions import standard_names
from ..adjudicator.propose import order_refusal
from ..adjudicator.references import with_target
from ..adjudicator.text import clean
from ..envs import IllegalMoveError, Order, Side, View

_TYPED = (
    r"(?P<kind>{kinds})(?:\s*(?:sentinel)?[\s-]*(?P<number>\d{{1,6}}))?"
    r"(?P<ecm>[\s+,]+(?:with )?ecm)?"
)


class WhichSentinelError(IllegalMoveError):
    """An order lacks only its SENTINEL, so the player's next line may be the answer."""

    def __init__(self, message: str, order: Order, named: bool) -> None:
        super().__init__(message)
        self.order, self.named = order, named  # `named`: it gave one that does not exist


def menu_order(view: View, line: str) -> Order | None:
    """The order in `optical 2`, `close ecm` or an action number; None for any other text.

    Raises IllegalMoveError, with the reason, if it is an order that cannot be given now.
    """
    text = _unaddressed(view, with_target(view, clean(line).rstrip(".!"))).lower()
    number = None
    if re.fullmatch(r"-?\d{1,6}", text):
        if not 0 <= int(text) < len(view.orders):
            raise IllegalMoveError(f"The orders are numbered 0 to {len(view.orders) - 1}.")
        order = view.orders[int(text)]
    else:
        # The longest name first, since a card's may end in a digit.
        names = sorted({order.kind for order in view.orders}, key=lambda name: (-len(name), name))
        typed = re.fullmatch(_TYPED.format(kinds="|".join(names)), text)
        kinds = [order for order in view.orders if typed and order.kind == typed["kind"]]
        if not typed or not kinds:
            return None
        order, number = kinds[0], int(typed["number"]) if typed["number"] else None
        if order.sentinel and number not in view.scenario.sentinels:
            none = "" if number is None else f"There is no SENTINEL-{number}. "
            lacking = Order(order.kind, None, bool(typed["ecm"]))
            raise WhichSentinelError(
                f"{none}Say which SENTINEL, as in '{order}'.", lacking, bool(none)
            )
        if number is not None and number not in view.scenario.sentinels:
            raise IllegalMoveError(f"There is no SENTINEL-{number}.")
        if number and not order.sentinel and order.kind != "close":
            return None
        order = Order(order.kind, order.sentinel and number, bool(typed["ecm"]))
    if refusal := order_refusal(view, order, number):
        raise IllegalMoveError(refusal)
    if order.kind == "radar" and (refusal := station_refusal(view, clean(line))):
        raise IllegalMoveError(refusal)
    return order


def _unaddressed(view: View, text: str) -> str:
    """A side with several orders may name the asset: `NOMAD-8 shadows SENTINEL-5`, `S4 evades`."""
    scenario = view.scenario
    if view.slot is None or orders_a_turn(scenario, view.side) == 1 or text.isdecimal():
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
