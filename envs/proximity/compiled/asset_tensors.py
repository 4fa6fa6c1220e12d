"""An asset's local observation, from its side's log. `LocalLayout` says where each part is."""

from typing import Any

import numpy as np

from ...compiling import inner, kernel
from ...core import Engine, Side
from ...local import local_layout
from .. import asset_observations as a
from ..scenario import settings_of
from . import records as r

PARTS = ["asset", "turn", "elapsed", "budget", "spent", "windows", "recent", "counts", "target"]
PARTS += ["team", "target_windows", "place", "range"]
PLAN = np.dtype(
    [
        *((name, "i8") for name in (*PARTS, "budget_scale", "assets", "marks", "past", "passes")),
        ("ahead", "f4", (r.TURNS, r.PLACES, 2 * a.AHEAD)),  # the windows; at 0, the radar's
    ],
    align=True,
)
# What one side has taken from one game's log. Each event is read once.
MEMORY = np.dtype(
    [
        *((name, "i4") for name in ("serial", "read", "turn", "target", "cued")),
        ("marks", "i8", r.PLACES),  # by asset: a byte for each turn, with the latest lowest
        ("counts", "f4", (r.PLACES, 2 * len(a.BLUE_MARKS))),
        ("range", "u1", r.VEHICLES),
        ("at", "u1", r.VEHICLES),
    ],
    align=True,
)
KINDS = len(a.BLUE_MARKS)


def plans_of(engine: Engine) -> r.Records:
    plans = np.zeros(len(Side), PLAN)
    for side, plan in zip(Side, plans, strict=True):
        layout = local_layout(engine, side)
        for name, cells in layout.at.items():
            plan[name] = cells.start
        plan["budget_scale"], plan["assets"] = layout.budget_scale, layout.assets
        plan["marks"], plan["past"] = layout.shapes["recent"][1], layout.past.stop - plan["recent"]
        plan["passes"] = len(settings_of(engine).blue.radar.passes)
        turns, places, _ = layout.windows.shape
        plan["ahead"][:turns, :places] = layout.windows
        if side is Side.BLUE:
            plan["ahead"][:turns, 0] = [turn[1:].mean(axis=0) for turn in layout.windows]
    return plans


@inner
def _mark(m: Any, asset: int, mark: int) -> None:
    m.marks[asset] |= 1 << mark
    m.counts[asset, mark] += a.STEP
    m.counts[asset, KINDS + mark] += a.STEP


@inner
def _note_for_blue(n: Any, m: Any, event: Any) -> None:
    if event.kind == r.REPORTED:
        radar = event.what == r.RADAR
        clear = a.SWEEP_CLEAR if radar else a.LOOK_CLEAR
        if radar:
            _mark(m, 0, clear + (event.value != 0))
        for k in range(event.k or 1, (event.k or n.sentinels) + 1):
            if not radar or n.radars[event.turn, k]:
                _mark(m, k, clear + (event.value >> k & 1))
    elif event.kind == r.ORDERED and n.action[event.what].kind == r.EVADE:
        k = n.action[event.what].k
        for mark in range(KINDS):
            m.counts[k, mark] = 0
        _mark(m, k, a.EVADED)
    elif event.kind == r.LEARNED and event.flag:
        m.target = event.value


@inner
def _note_cue(n: Any, p: Any, m: Any, event: Any, target: int) -> None:
    m.cued, burned = event.flag, 0
    for vehicle in range(n.vehicles):
        if m.cued:
            m.marks[vehicle] |= 1 << a.CUED
            m.counts[vehicle, a.SWEEPS] += np.float32(1 / p.passes)
        if event.value >> vehicle & 1:
            k = m.at[vehicle]
            for each in range(0 if burned >> k & 1 else n.vehicles):
                m.counts[each, a.BURNS] += a.STEP
                m.counts[each, a.BURNS_AT_TARGET] += a.STEP * (k == target)
            burned |= 1 << k
            m.marks[vehicle] |= 1 << a.THROWN
            m.range[vehicle] = m.at[vehicle] = 0
            m.counts[vehicle, a.TURNS_HERE] = m.counts[vehicle, a.SWEEPS_HERE] = 0


@inner
def _note_move(n: Any, m: Any, event: Any) -> None:
    vehicle, ecm = event.slot, 0
    if event.kind == r.ORDERED:
        action = n.action[r.ACTIONS + event.what]
        kind = action.kind
        if kind == r.TRIAL:
            return
        distance = m.range[vehicle] + (kind == r.SHADOW) + (kind == r.CLOSE) - (kind == r.WITHDRAW)
        k, ecm = (action.k or m.at[vehicle]) if distance else 0, action.ecm
    elif event.kind == r.ROLLED and n.terms[event.what].side:
        change = n.changes[2 * event.what + event.flag]
        distance = change.amount if change.kind == r.MOVE else m.range[vehicle]
        k = event.k if change.kind == r.MOVE else m.at[vehicle]
    else:
        return
    if k != m.at[vehicle]:
        m.counts[vehicle, a.TURNS_HERE] = m.counts[vehicle, a.SWEEPS_HERE] = 0
    m.range[vehicle], m.at[vehicle] = distance, k
    if k:
        m.marks[vehicle] |= 1 << a.NEAR | (distance == 2) << a.CLOSE
        m.counts[vehicle, a.TURNS_HERE] += a.STEP / 2
        if m.cued and n.radars[event.turn, k]:
            m.marks[vehicle] |= 1 << a.SWEPT
            m.counts[vehicle, a.SWEEPS_HERE] += a.STEP
    for each in range(n.vehicles * ecm):
        m.marks[each] |= 1 << (a.OWN_ECM if each == vehicle else a.OTHERS_ECM)


@inner
def _age(p: Any, m: Any, turn: int) -> None:
    while m.turn < turn:
        m.turn += 1
        for asset in range(p.assets):
            m.marks[asset] <<= 8


@inner
def _catch_up(n: Any, p: Any, g: Any, m: Any, logs: Any, side: int) -> None:
    if m.serial != g.serial:
        m.serial, m.read, m.turn, m.target, m.cued = g.serial, 0, 1, 0, 0
        for vehicle in range(r.VEHICLES):
            m.range[vehicle] = m.at[vehicle] = 0
        for asset in range(p.assets):
            m.marks[asset] = 0
            for count in range(2 * KINDS):
                m.counts[asset, count] = 0
    for place in range(m.read, g.logged[side]):
        event = logs[g.row, side, place]
        _age(p, m, event.turn)
        if side == 0:
            _note_for_blue(n, m, event)
        elif event.kind == r.CUED:
            _note_cue(n, p, m, event, g.target)
        else:
            _note_move(n, m, event)
    m.read = g.logged[side]
    _age(p, m, g.turn)


@inner
def _write_past(p: Any, m: Any, asset: int, out: Any, at: int) -> None:
    for age in range(a.RECENT):
        marks = m.marks[asset] >> 8 * (a.RECENT - 1 - age) & 255
        if marks:
            for mark in range(p.marks):
                out[at + age * p.marks + mark] = marks >> mark & 1
    for count in range(p.past - a.RECENT * p.marks):
        out[at + a.RECENT * p.marks + count] = min(1, m.counts[asset, count])


@inner
def _write_windows(p: Any, turn: int, k: int, out: Any, at: int) -> None:
    for cell in range(2 * a.AHEAD):
        out[at + cell] = p.ahead[turn, k, cell]


@inner
def _write_spent(n: Any, g: Any, out: Any, at: int) -> None:
    out[at] = 1 - g.burns / max(1, n.burns)
    out[at + 1] = g.slot / n.slots if g.phase == r.BLUE else 1
    out[at + 2] = g.swept


@inner
def _write_blue(n: Any, p: Any, g: Any, m: Any, asset: int, out: Any) -> None:
    _write_windows(p, g.turn, asset, out, p.windows)
    _write_spent(n, g, out, p.spent)
    if m.target:
        out[p.target], out[p.target + 1] = 1, m.target == asset
    for mark in range(KINDS):
        others = 0
        for k in range(1, p.assets):
            others += (k != asset) & (m.counts[k, KINDS + mark] > 0)
        out[p.team + mark] = np.float32(others) / np.float32(n.sentinels)


@inner
def _write_red(n: Any, p: Any, g: Any, asset: int, out: Any) -> None:
    out[p.target + g.target - 1] = 1
    _write_windows(p, g.turn, g.target, out, p.target_windows)
    _write_windows(p, g.turn, g.at[asset], out, p.windows)
    out[p.place + max(0, g.range[asset] - 1) * n.sentinels + g.at[asset]] = 1
    for vehicle in range(n.vehicles):
        kind = g.range[vehicle] + 3 * (g.at[vehicle] == g.target)
        out[(p.range if vehicle == asset else p.team) + kind] += 1
    for kind in range(6):
        out[p.team + kind] /= np.float32(max(1, n.vehicles - 1))


@kernel
def write_observations(
    numbers: Any,
    plans: Any,
    games: Any,
    logs: Any,
    memories: Any,
    rows: Any,
    sides: Any,
    assets: Any,
    pasts_at: int,
    observations: Any,
) -> None:
    """Into zeros. Unless `pasts_at` is 0, the past of each of the side's assets follows there."""
    n = numbers[0]
    for at in range(len(rows)):
        side, asset, out = sides[at], assets[at], observations[at]
        g, p, m = games[rows[at]], plans[side], memories[rows[at], side]
        _catch_up(n, p, g, m, logs, side)
        out[p.asset + asset] = out[p.turn + g.turn - 1] = 1
        out[p.elapsed] = (g.turn - 1) / n.turns
        out[p.budget] = g.budget[side] / p.budget_scale
        _write_past(p, m, asset, out, p.recent)
        if side:
            _write_red(n, p, g, asset, out)
        else:
            _write_blue(n, p, g, m, asset, out)
        for each in range(p.assets if pasts_at else 0):
            _write_past(p, m, each, out, pasts_at + each * p.past)


@kernel
def write_secrets(
    numbers: Any, plans: Any, games: Any, logs: Any, memories: Any, rows: Any, secrets: Any
) -> None:
    """Into zeros."""
    n, blue, red = numbers[0], plans[0], plans[1]
    for place in range(len(rows)):
        g, out = games[rows[place]], secrets[place]
        for side in range(2):
            _catch_up(n, plans[side], g, memories[g.row, side], logs, side)
            out[4 * side] = g.budget[side] / plans[side].budget_scale
        own = g.up if g.phase == r.BLUE else g.at[g.slot]
        _write_spent(n, g, out, 1)
        out[5] = own == g.target
        at, counts = 6 + 6 * n.vehicles, red.past - a.RECENT * red.marks
        for vehicle in range(n.vehicles):
            out[6 + 6 * vehicle + g.range[vehicle] + 3 * (g.at[vehicle] == g.target)] = 1
            for count in range(counts):
                out[at + count] = min(1, memories[g.row, 1].counts[vehicle, count])
            at += counts
        for second in range(2):
            k, nearest = own if second else g.target, 0
            _write_past(blue, memories[g.row, 0], k, out, at)
            at += blue.past + 3
            for vehicle in range(n.vehicles):
                nearest = max(nearest, g.range[vehicle] * (g.at[vehicle] == k))
            out[at - 3] = (k > 0) & g.searched >> k
            out[at - 2], out[at - 1] = nearest == 1, nearest == 2
