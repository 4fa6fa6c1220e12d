"""The named patterns of play."""

from ...envs.proximity.orders import Order
from ...envs.proximity.position import Range, Red
from ...envs.proximity.view import ProximityView
from .script import prime_suspect


def pattern(view: ProximityView, order: Order) -> str:
    """The pattern that an order belongs to, from the mover's view."""
    if order.is_card:
        return "play a card"
    if isinstance(view.own, Red):
        return _reds(view.own, view.slot or 0, order)
    if order.kind in ("optical", "radar"):
        suspect = prime_suspect(view)
        return "confirm" if suspect and order.sentinel in (None, suspect.sentinel) else "search"
    return {"evade": "break contact", "accuse": "call out"}.get(order.kind, "save effort")


def _reds(red: Red, vehicle: int, order: Order) -> str:
    place = red.places[vehicle]
    if order.kind == "withdraw":
        return "break contact"
    if order.kind == "close":
        return "dash"
    if (sentinel := order.sentinel or place.sentinel) is None:
        return "lie low"
    if sentinel != red.target:
        return "feint"
    return "dwell" if place.range is Range.CLOSE else "stalk"
