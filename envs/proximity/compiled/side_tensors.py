"""A side's tensor, from its log. `ProximityLayout` says where each part is."""

from typing import Any

import numpy as np

from ...compiling import inner, kernel
from ...core import Engine
from ...tensors import layout_of
from ..tensors import ProximityLayout
from . import records as r

PARTS = ["side", "turn", "slot", "over", "budget", "burns", "target", "places", "cue", "tracks"]
PARTS += ["cards_left", "orders", "cues", "reports", "exceptions", "drained", "learned", "cards"]
SIZES = ("slots", "actions", "exception_row", "card_row", "fact_scale")
PLAN = np.dtype([*((name, "i8") for name in (*PARTS, *SIZES)), ("budget_scale", "i8", 2)])


def plan_of(engine: Engine) -> r.Records:
    layout, plan = layout_of(engine), np.zeros(1, PLAN)
    assert isinstance(layout, ProximityLayout)
    for name, cells in layout.parts(np.arange(layout.size)).items():
        plan[name] = cells.flat[0]
    _, plan["slots"], plan["actions"] = layout.shapes["orders"]
    plan["exception_row"] = layout.shapes.get("exceptions", [0])[-1]
    plan["card_row"] = layout.shapes.get("cards", [0])[-1]
    plan["budget_scale"], plan["fact_scale"] = layout.budget_scale, layout.fact_scale
    return plan


@inner
def _write_present(n: Any, p: Any, g: Any, side: int, out: Any) -> None:
    out[p.side + side] = out[p.turn + g.turn - 1] = 1
    if g.phase == r.OVER:
        out[p.over] = 1
    elif g.phase == r.BLUE + side:
        out[p.slot + g.slot] = 1
    out[p.budget] = g.budget[side] / p.budget_scale[side]
    for trial in range(n.effects, n.trials):
        if n.terms[trial].side == side:
            out[p.cards_left + trial - n.effects] = 1 - g.used[trial] / n.terms[trial].uses
    if side == 0:
        out[p.burns] = g.burns / max(1, n.burns)
        return
    out[p.target + g.target - 1] = 1
    out[p.cue] = g.swept * (g.phase == r.RED)
    for vehicle in range(n.vehicles):
        column = max(0, g.range[vehicle] - 1) * n.sentinels + g.at[vehicle]
        out[p.places + vehicle * (1 + 2 * n.sentinels) + column] = 1
        out[p.cue + 1 + vehicle] = g.thrown >> vehicle & 1


@inner
def _write_event(n: Any, p: Any, event: Any, side: int, out: Any) -> None:
    t, kind, value = event.turn - 1, event.kind, event.value
    if kind == r.ORDERED:
        out[p.orders + (t * p.slots + event.slot) * p.actions + event.what] = 1
    elif kind == r.CUED:
        at = p.cues + t * (1 + n.vehicles)
        out[at] = event.flag
        for vehicle in range(n.vehicles):
            out[at + 1 + vehicle] = value >> vehicle & 1
    elif kind == r.REPORTED:
        at = p.reports + (t * n.slots + event.slot) * (1 + n.sentinels)
        out[at] = value == 0
        for k in range(event.k or 1, (event.k or n.sentinels) + 1):
            if event.what != r.RADAR or n.radars[event.turn, k]:
                contact = value >> k & 1
                out[at + k] = out[p.tracks + 2 * k - 1] = contact
                out[p.tracks + 2 * k - 2] = 1 - contact
    elif kind == r.ROLLED:
        terms, card = n.terms[event.what], event.what >= n.effects
        width = p.card_row if card else p.exception_row
        at = (p.cards if card else p.exceptions) + width * (
            (2 * t + terms.side) * p.slots + event.slot
        )
        out[at + terms.column] = 1
        out[at + width - 1] = event.flag
        if not card:
            out[at + width - 2] = value
        if event.k:
            out[at + width - (2 if card else 3) - n.sentinels + event.k] = 1
    elif kind == r.DRAINED:
        out[p.drained + t * p.slots + event.slot] = value / p.budget_scale[side]
    elif kind == r.LEARNED:
        out[p.learned + t * p.slots + event.slot] = (value + 1) / p.fact_scale


@kernel
def write_tensors(
    numbers: Any, plan: Any, games: Any, logs: Any, rows: Any, sides: Any, tensors: Any
) -> None:
    n, p = numbers[0], plan[0]
    for at in range(len(rows)):
        g, side, out = games[rows[at]], sides[at], tensors[at]
        for cell in range(len(out)):
            out[cell] = 0
        _write_present(n, p, g, side, out)
        for place in range(g.logged[side]):
            _write_event(n, p, logs[g.row, side, place], side, out)
