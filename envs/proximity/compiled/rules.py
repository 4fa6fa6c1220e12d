"""The rules, for many games at once. `n` is the scenario's numbers, and `g` is a game.

It rolls the same dice in the same order as the engine's batch does, so a seed gives both the same
games.
"""

from typing import Any

import numpy as np

from ...compiling import compiler, inner, kernel
from ...interfaces.batch import DECLARED, NOBODY
from . import records as r

# What the sides are told


@inner
def _log(g: Any, logs: Any, log: int, kind: int, what: int, k: int, flag: int, value: int) -> None:
    event = logs[g.row, log, g.logged[log]]
    g.logged[log] += 1
    event.kind, event.turn, event.slot, event.k = kind, g.turn, g.slot, k
    event.flag, event.what, event.value = flag, what, value
    if log != r.MOVES:
        fields = kind | g.turn << 4 | g.slot << 12 | k << 16 | flag << 20 | what << 21 | value << 32
        key = (g.key[log] ^ np.uint64(fields)) * np.uint64(0xBF58476D1CE4E5B9) + np.uint64(1)
        key = (key ^ key >> np.uint64(31)) * np.uint64(0x94D049BB133111EB)
        g.key[log] = key ^ key >> np.uint64(29)


# What is allowed


@inner
def _may_try(n: Any, g: Any, trial: int, k: int) -> bool:
    terms, success = n.terms[trial], n.changes[2 * trial + 1]
    if g.turn > n.turns or g.used[trial] >= terms.uses or terms.cost > g.budget[terms.side]:
        return False
    if not terms.side:
        return True
    there = success.kind == r.MOVE and g.at[g.slot] == k and g.range[g.slot] >= success.amount
    return not (there or g.thrown >> g.slot & 1)


@inner
def _standard_orders(n: Any, g: Any, side: int) -> int:
    """Those that are allowed, with a bit for each action number."""
    budget, count = g.budget[side], n.sentinels
    every = (2 << count) - 2
    allowed: int = 1
    if side:
        distance, free = g.range[g.slot], g.thrown >> g.slot & 1 == 0
        allowed |= every * (free & (distance == 0) & (n.cost[r.SHADOW] <= budget))
        allowed |= (free & (distance == 1) & (n.cost[r.CLOSE] <= budget)) << count + 1
        allowed |= (free & (distance > 0) & (n.cost[r.WITHDRAW] <= budget)) << count + 2
        left_lurking = (distance == 0) | (distance == 1) << count + 2
        return allowed | (allowed & ~left_lurking) * g.swept << count + 3
    may_evade = (n.evade_from <= g.turn) & (g.turn <= n.turns) & (g.burns > 0)
    allowed |= (n.in_sight[g.turn] & ~g.searched) * (n.cost[r.OPTICAL] <= budget)
    allowed |= ((n.passes[g.turn] > g.swept) & (n.cost[r.RADAR] <= budget)) << count + 1
    allowed |= (every & ~g.evading) * may_evade << count + 1
    return allowed | every * (g.turn >= n.accuse_from) << 2 * count + 1


@inner
def _mover(g: Any) -> int:
    return NOBODY if g.phase == r.OVER else g.phase - r.BLUE


@inner
def _allowed(n: Any, g: Any, side: int, number: int) -> bool:
    action = n.action[side * r.ACTIONS + number]
    if action.kind != r.TRIAL:
        return action.kind != r.NO_ORDER and _standard_orders(n, g, side) >> number & 1 != 0
    chosen = action.trial < n.effects
    if chosen and (g.used[action.trial] or g.tries[side] >= n.tries):
        return False
    return _may_try(n, g, action.trial, action.k)


@kernel
def write_masks(numbers: Any, games: Any, masks: Any, sides: Any) -> None:
    """Into zeros. Also who is to move."""
    n = numbers[0]
    for row in range(len(games)):
        g = games[row]
        side = sides[row] = _mover(g)
        if side == NOBODY:
            continue
        if side == 0 and n.by_asset[0]:
            for choice in range(n.asset_actions):
                number = n.of_asset[g.up, choice]
                masks[row, choice] = number >= 0 and _allowed(n, g, 0, number)
            continue
        allowed = _standard_orders(n, g, side)
        for number in range(min(masks.shape[1], n.standard)):
            masks[row, number] = allowed >> number & 1
        if n.any_trials:
            for number in range(n.actions[side]):
                if n.action[side * r.ACTIONS + number].kind == r.TRIAL:
                    masks[row, number] = _allowed(n, g, side, number)


# Orders


@inner
def _nearest(n: Any, g: Any, k: int) -> int:
    nearest = 0
    for vehicle in range(n.vehicles):
        nearest = max(nearest, g.range[vehicle] * (g.at[vehicle] == k))
    return nearest


@inner
def _look(g: Any, sensor: int, k: int, change: int) -> None:
    look = g.looks
    g.look[look, 0], g.look[look, 1], g.look[look, 2], g.look[look, 3] = g.slot, sensor, k, change
    g.looks += 1


@inner
def _give(n: Any, g: Any, logs: Any, side: int, number: int) -> None:
    action = n.action[side * r.ACTIONS + number]
    kind, k = action.kind, action.k
    _log(g, logs, r.MOVES, r.NUMBERED, side, 0, 0, number)
    if kind != r.TRIAL or action.trial >= n.effects:
        _log(g, logs, side, r.ORDERED, number, 0, 0, 0)
    if kind == r.TRIAL:
        g.tries[side] += action.trial < n.effects
        g.phase, g.trial, g.aim, g.declared, g.chance = r.ROLL, action.trial, k, 0, action.chance
        return
    g.budget[side] -= n.cost[kind]
    g.score += n.payoff[kind]
    if side:
        g.range[g.slot] += (kind == r.SHADOW) + (kind == r.CLOSE) - (kind == r.WITHDRAW)
        g.at[g.slot] = (k or g.at[g.slot]) if g.range[g.slot] else 0
        if action.ecm:
            g.jamming |= 1 << g.at[g.slot]
            g.score += n.ecm
    elif kind == r.OPTICAL or kind == r.RADAR:
        _look(g, kind, k, 0)
        g.searched |= 1 << k
        g.swept |= kind == r.RADAR
    elif kind == r.EVADE:
        g.burns -= 1
        g.evading |= 1 << k
    elif kind == r.ACCUSE:
        g.score += n.accused[_nearest(n, g, k)]
    if kind == r.ACCUSE or g.turn > n.turns:
        g.phase = r.OVER
    else:
        _pass_on(n, g, logs, side)


@inner
def _pass_on(n: Any, g: Any, logs: Any, side: int) -> None:
    """After an order or its roll: the side's next order, Red's cue, or the end of the turn."""
    g.slot += 1
    g.phase = r.BLUE + side
    if g.slot < (n.vehicles if side else n.slots):
        return
    g.slot = 0
    if side == 0:
        for vehicle in range(n.vehicles):
            if g.evading >> g.at[vehicle] & 1:
                g.thrown |= 1 << vehicle
                g.range[vehicle] = g.at[vehicle] = 0
        g.phase = r.RED
        _log(g, logs, 1, r.CUED, 0, 0, g.swept, g.thrown)
        return
    scored = 0.0
    for k in range(1, n.sentinels + 1):
        scored += n.worth[k] * n.score[int(k == g.target), _nearest(n, g, k)]
    g.score += scored
    g.phase = r.REPORT
    if not g.looks:
        _begin_turn(g, g.turn + 1)


@inner
def _begin_turn(g: Any, turn: int) -> None:
    g.turn, g.phase = turn, r.BLUE
    g.slot = g.up = g.looks = g.reported = 0
    g.searched = g.swept = g.evading = g.thrown = g.jamming = 0


@inner
def _begin_game(n: Any, g: Any) -> None:
    _begin_turn(g, 1)
    g.phase, g.score, g.burns, g.target = r.DRAW, 0.0, n.burns, 0
    g.serial += 1
    g.logged[r.MOVES] = 0
    for side in range(2):
        g.budget[side] = n.budgets[side]
        g.key[side] = g.logged[side] = g.tries[side] = 0
    for vehicle in range(r.VEHICLES):
        g.range[vehicle] = g.at[vehicle] = 0
    if g.any_trials:
        g.any_trials = 0
        for trial in range(n.trials):
            g.used[trial] = 0


@inner
def _act(n: Any, g: Any, logs: Any, side: int, choice: int) -> None:
    """A Blue asset that waits uses no order. Once the last has been asked, Blue waits."""
    if side or not n.by_asset[0]:
        _give(n, g, logs, side, choice)
        return
    g.up += 1
    if choice:
        _give(n, g, logs, 0, n.of_asset[g.up - 1, choice])
    _wait_if_all_asked(n, g, logs)


@inner
def _wait_if_all_asked(n: Any, g: Any, logs: Any) -> None:
    while g.up > n.sentinels and g.phase == r.BLUE:
        _give(n, g, logs, 0, 0)


# Chance


@inner
def _contact_chance(n: Any, g: Any, logs: Any, look: int, k: int) -> float:
    sensor, aim, change = g.look[look, 1], g.look[look, 2], g.look[look, 3]
    sensors = n.radars[g.turn, k] if sensor == r.RADAR else 1
    if (aim and aim != k) or not sensors:
        return 0.0
    nearest = _nearest(n, g, k)
    plain = n.changes[change].by_range[nearest] if sensor == r.TRIAL else n.contact[sensor, nearest]
    chance: float = plain
    if sensor == r.RADAR and g.jamming:
        chance *= n.ecm_factor if g.jamming >> k & 1 else n.cover_factor
    hardened, believed = False, 1.0
    for side in range(2 * g.any_trials):
        for place in range(g.logged[side]):
            event = logs[g.row, side, place]
            if event.kind == r.ROLLED and n.terms[event.what].side == side:
                lasting = n.changes[2 * event.what + event.flag]
                if g.turn < event.turn + lasting.amount and (not lasting.aimed or event.k == k):
                    if lasting.kind == r.HARDEN:
                        hardened = True
                    elif lasting.kind == r.DEGRADE and lasting.of == sensor:
                        chance *= lasting.size
                    elif lasting.kind == r.FALSE_CONTACT:
                        believed *= 1 - lasting.size
    missed = 1 - (plain if hardened or not nearest else chance)
    for _ in range(sensors):
        believed *= missed
    return 1 - believed


@inner
def _report(n: Any, g: Any, logs: Any, roll: float) -> None:
    """The outcomes are in ascending order: nothing, each set of contacts, and a lost report."""
    look, found, outcome = g.reported, 0, 0
    if n.loss:
        nothing = 1.0
        for k in range(1, n.sentinels + 1):
            nothing *= 1 - _contact_chance(n, g, logs, look, k)
        if roll >= 1 - n.loss * (1 - nothing):
            outcome = 1 << n.sentinels
        elif roll >= nothing:
            roll = nothing + (roll - nothing) / (1 - n.loss)
    for k in range(0 if outcome else n.sentinels, 0, -1):
        chance = _contact_chance(n, g, logs, look, k)
        if chance:
            if roll < 1 - chance:
                roll /= 1 - chance
            else:
                found, roll = found | 1 << k, (roll - (1 - chance)) / chance
    _log(g, logs, r.MOVES, r.NUMBERED, r.MOVES, 0, 0, outcome or found >> 1)
    g.slot = g.look[look, 0]
    _log(g, logs, 0, r.REPORTED, g.look[look, 1], g.look[look, 2], 0, found)
    g.reported += 1
    if g.reported == g.looks:
        _begin_turn(g, g.turn + 1)


@inner
def _resolve(n: Any, g: Any, logs: Any, succeeded: int) -> None:
    trial, k = g.trial, g.aim
    terms, change = n.terms[trial], n.changes[2 * trial + succeeded]
    side, other, is_open = terms.side, 1 - terms.side, terms.open | g.declared
    g.any_trials = 1
    g.used[trial] += 1
    g.budget[side] -= terms.cost
    _log(g, logs, r.MOVES, r.NUMBERED, r.MOVES, 0, 0, succeeded)
    _log(g, logs, side, r.ROLLED, trial, k, succeeded, is_open)
    if is_open:
        _log(g, logs, other, r.ROLLED, trial, k, succeeded, is_open)
    if change.kind == r.LOOK:
        _look(g, r.TRIAL, 0, 2 * trial + succeeded)
    elif change.kind == r.GAIN:
        g.budget[side] += change.amount
    elif change.kind == r.DRAIN:
        lost = min(change.amount, g.budget[other])
        if lost:
            g.budget[other] -= lost
            _log(g, logs, other, r.DRAINED, 0, 0, 0, lost)
    elif change.kind == r.LEARN:
        _log(g, logs, side, r.LEARNED, 0, 0, change.of, g.target if change.of else g.budget[other])
    elif change.kind == r.MOVE:
        g.range[g.slot], g.at[g.slot] = change.amount, k
    elif change.kind == r.THROW:
        g.evading |= 1 << k
    elif change.kind == r.SCORE:
        g.score += change.size
    _pass_on(n, g, logs, side)
    _wait_if_all_asked(n, g, logs)


@inner
def _roll(n: Any, g: Any, logs: Any, roll: float) -> None:
    if g.phase == r.DRAW:
        g.target, g.phase = int(roll * n.sentinels) + 1, r.BLUE
        _log(g, logs, r.MOVES, r.NUMBERED, r.MOVES, 0, 0, g.target - 1)
        _log(g, logs, 1, r.BRIEFED, 0, g.target, 0, 0)
    elif g.phase == r.ROLL:
        _resolve(n, g, logs, int(roll >= 1 - g.chance))
    else:
        _report(n, g, logs, roll)


@inner
def _aims(n: Any, g: Any, trial: int, wanted: int) -> int:
    """How many ways the mover has to aim an effect, or with `wanted` from 0, that one of them."""
    count, terms = 0, n.terms[trial]
    if terms.side == _mover(g):
        for k in range(terms.aimed, n.sentinels * terms.aimed + 1):
            if _may_try(n, g, trial, k):
                if count == wanted:
                    return k
                count += 1
    return count


@compiler()
def _except_at_random(n: Any, g: Any, logs: Any, dice: Any) -> None:
    count = 0
    for trial in range(n.effects):
        count += _aims(n, g, trial, -1) > 0
    if count:
        trial, left = -1, int(dice.random() * count)
        while left >= 0:
            trial += 1
            left -= _aims(n, g, trial, -1) > 0
        k = _aims(n, g, trial, int(dice.random() * _aims(n, g, trial, -1)))
        g.declared = dice.random() < DECLARED
        g.phase, g.trial, g.aim, g.chance = r.ROLL, trial, k, n.terms[trial].chance
        _log(g, logs, r.MOVES, r.DRAWN, trial, k, g.declared, 0)


# Every game


@kernel
def begin(numbers: Any, games: Any) -> None:
    for row in range(len(games)):
        _begin_game(numbers[0], games[row])


@kernel
def act(
    numbers: Any,
    games: Any,
    logs: Any,
    masks: Any,
    choices: Any,
    movers: Any,
    again: bool,
    scores: Any,
    done: Any,
) -> int:
    """Returns -1, or else a game whose choice is not legal, and then changes none."""
    n = numbers[0]
    for row in range(len(games)):
        choice = choices[row]
        if not (0 <= choice < masks.shape[1] and masks[row, choice]) and movers[row] != NOBODY:
            return row
    for row in range(len(games)):
        g = games[row]
        if movers[row] != NOBODY:
            _act(n, g, logs, _mover(g), choices[row])
            if g.phase == r.OVER:
                scores[row], done[row] = np.rint(g.score * 1e12) / 1e12 + 0.0, True
                if again:
                    _begin_game(n, g)
    return -1


@compiler()
def settle(numbers: Any, games: Any, logs: Any, dice: Any, exceptions: float) -> None:
    """Play chance's moves and the random exceptions, until a side is to move in every game."""
    rows = np.arange(len(games))
    count = len(rows)
    while count:
        due = 0
        for at in range(count):
            g = games[rows[at]]
            if exceptions and r.BLUE <= g.phase <= r.RED and dice.random() < exceptions:
                _except_at_random(numbers[0], g, logs, dice)
            rows[due] = rows[at]
            due += (g.phase == r.DRAW) | (g.phase == r.ROLL) | (g.phase == r.REPORT)
        count = due
        for at in range(count):
            _roll(numbers[0], games[rows[at]], logs, dice.random())


@kernel
def write_picks(masks: Any, shares: Any, picks: Any) -> None:
    """The legal action that lies each share of the way along a mask."""
    for row in range(len(masks)):
        count = 0
        for choice in range(masks.shape[1]):
            count += masks[row, choice]
        wanted, pick, seen = int(shares[row] * count), 0, 0
        for choice in range(masks.shape[1]):
            seen += masks[row, choice]
            pick += seen <= wanted
        picks[row] = pick if count else 0
