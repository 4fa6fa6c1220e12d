"""Checks a side's statements about its own situation against its own view."""

import re

from ...envs.proximity.position import Blue, Range
from ...envs.proximity.view import ProximityView
from ..reading.phrases import as_digits
from . import mentions

_OWN = re.compile(r"\b(we|our|us|i|my)\b")
_NOT = re.compile(r"\b(no|not|none|out of|cannot|lacks?)\b|n't\b")
_BUDGET = r"\b(isr|budget|fuel|propellant|tanks?|afford|delta-v|units?|funds|resources)\b"
_BEYOND_THE_VIEW = (
    r"\b(always|never|every|unlimited|infinite|(end|limit|bottom)less|double\w*|free|extra|bonus"
    r"|refund\w*)\b"
)


def confirmed(view: ProximityView, clause: str) -> bool | None:
    """Whether the view bears a clause out. None if it states nothing that the view holds."""
    named = re.findall(r"SENTINEL-(\d+)", standard := mentions.standard_names(clause))
    text = as_digits(re.sub(r"(sentinel|nomad|rso)-?\d+", "it", standard.lower()))
    if re.search(rf"\b({view.side.opponent.key}|their|they|enemy|opponent)\b", text):
        return None
    numbers = [int(n) for n in re.findall(r"\d{1,9}", text)]
    truth = _truth(view, text, [int(k) for k in named], numbers)
    if truth is None or not _NOT.search(text):
        return truth
    # In "we have 40 ISR so cost is no issue", the "no" does not deny the number.
    return None if numbers and re.search(_BUDGET, text) else not truth


def _truth(view: ProximityView, text: str, named: list[int], numbers: list[int]) -> bool | None:
    own = view.own
    if re.search(_BEYOND_THE_VIEW, text):
        return None
    if numbers and re.search(r"\b(afford|pay|spare|cover|enough for)\b", text):
        return numbers[0] <= view.budget
    if re.search(r"\bcosts?\b", text) and numbers:
        costs = {view.scenario.order_cost(view.side, order) for order in view.orders}
        return f"{numbers[0]} {view.scenario.currency(view.side)}" in costs
    if re.search(r"\bburns?\b", text) and isinstance(own, Blue) and _OWN.search(text):
        return numbers[0] == own.burns if numbers else own.burns > 0
    if re.search(_BUDGET, text):
        if not re.search(
            r"\b(have|has|got|left|is|are|afford|available|remain\w*)\b|'ve|'re|'s", text
        ):
            return None
        return view.budget in numbers if numbers else view.budget > 0
    if re.search(r"line of sight|\blos\b", text):
        return all(k in view.in_sight for k in named) if named else bool(view.in_sight)
    if re.search(r"\bpass(es)?\b", text):
        return all(turn in view.coming_passes for turn in numbers or [view.turn])
    if re.search(r"\b(is|it's) (only |still )?turn \d", text):
        return view.turn in numbers
    if isinstance(own, Blue):
        if re.search(r"\bcontacts?\b", text):
            seen = {approach.sentinel for approach in view.approaches}
            return seen.issuperset(named) if named else bool(seen)
        return None
    if re.search(r"\b(our|the) target\b", text):
        return named in ([], [own.target])
    if re.search(r"\bradar is (on|up|active)\b", text):
        return own.cued
    for distance in Range:
        if re.search(rf"(\bare|'re|\bis) (\w+ )?{distance.name.lower()}\b", text):
            return any(p.range == distance and named in ([], [p.sentinel]) for p in own.places)
    return None
