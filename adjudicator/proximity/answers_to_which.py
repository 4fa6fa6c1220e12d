"""A player's answer to "Say which SENTINEL", such as "3" or "S1 and S2"."""

import re

from ...envs.core import Order
from ...envs.proximity.view import ProximityView
from ..reading.text import clean
from . import mentions
from .asset_names import AND, NUMBER, value
from .references import with_target

_NAME = rf"(?:SENTINEL-\d{{1,4}}|{NUMBER})"
_ANSWER = rf"""(?:(?:ok(?:ay)?|oh|sorry|use|with|at|on|it's|i\ meant?|make\ it|that's)\W+)*
    (?P<names> (?> {_NAME} (?:{AND}{_NAME})* ) )
    (?P<ecm> \W+ (?:with\ |and\ )? (?:ecm|jam(?:ming)?) )?
    (?: (?:\W+(?:please|then|thanks))? \W*
      | (?P<more> (?:[,;.]\ ?|\ (?:and|then|because)\ ) .+ ) )"""


def names_alone(text: str) -> re.Match[str] | None:
    """More words may follow a bare number. After a name, they make a move of their own."""
    for spelling in (clean(text), clean(text).rstrip(".!") + " one"):  # as in "the third"
        found = re.fullmatch(_ANSWER, mentions.standard_names(spelling), re.I | re.X)
        if found and not (found["more"] and found["names"].startswith("SENTINEL")):
            return found
    return None


def completed(view: ProximityView, order: Order, text: str) -> str | None:
    """The line that an answer such as "3" or "S1 and S2" makes. None if it is no answer."""
    if (answer := names_alone(with_target(view, text))) is None:
        return None
    numbers, jams = re.findall(NUMBER, answer["names"], re.I | re.X), order.manner or answer["ecm"]
    orders = (f"{order.kind} {value(number)}{' ecm' if jams else ''}" for number in numbers)
    return ", ".join(orders) + (answer["more"] or "")
