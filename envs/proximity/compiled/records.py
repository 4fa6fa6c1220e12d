"""A scenario, a game and an event as fixed records, which compiled code reads in place.

SENTINELs are numbered from 1, with 0 for none. In a set of them, bit k stands for SENTINEL-k.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core import Attempt, Engine, Side
from .. import rules
from ..assets import roster_of
from ..changes import Change
from ..orders import numbered_orders
from ..scenario import settings_of

Records = NDArray[np.void]

# Room for the largest scenario that can be written.
TURNS, PLACES, SLOTS, VEHICLES = 104, 13, 12, 8
TRIALS = 80  # the effects, and then the cards
ACTIONS = 40 + TRIALS * (PLACES - 1)

DRAW, BLUE, RED, ROLL, REPORT, OVER = range(6)  # a game's phase
KINDS = ("wait", "optical", "radar", "evade", "accuse", "hold", "shadow", "close", "withdraw")
WAIT, OPTICAL, RADAR, EVADE, ACCUSE, HOLD, SHADOW, CLOSE, WITHDRAW, TRIAL, NO_ORDER = range(11)
CHANGES = ["story", "look", "degrade", "harden", "false_contact", "gain", "drain", "learn"]
CHANGES += ["move", "throw_back", "score"]
STORY, LOOK, DEGRADE, HARDEN, FALSE_CONTACT, GAIN, DRAIN, LEARN, MOVE, THROW, SCORE = range(11)

# Each game has three logs: Blue's, Red's, and its moves. What an event's fields hold, by kind:
MOVES = 2
BRIEFED = 0  # k: the target
ORDERED = 1  # what: the action
CUED = 2  # flag: the radar is on; value: the vehicles thrown back, a bit each
REPORTED = 3  # what: OPTICAL, RADAR or TRIAL; k: where it looked; value: the contacts
ROLLED = 4  # what: the trial; k: its aim; flag: it succeeded; value: it was open
DRAINED = 5  # value: the loss
LEARNED = 6  # flag: of the target; value: what was learned
NUMBERED = 7  # a move. value: the action or the outcome
DRAWN = 8  # a random exception. what: the effect; k: its aim; flag: it was declared

EVENT = np.dtype(
    [(name, "u1") for name in ("kind", "turn", "slot", "k")]
    + [("flag", "u2"), ("what", "u2"), ("value", "i4")]
)
CHANGE = np.dtype(
    [
        ("kind", "i4"),
        ("amount", "i4"),  # of budget, of turns, or the range to go to
        ("of", "i4"),  # the sensor that is degraded; 1 if it is the target that is learned
        ("aimed", "i4"),  # whether it holds at one SENTINEL alone
        ("size", "f8"),  # a factor, a chance or a payoff
        ("by_range", "f8", 3),
    ]
)
TERMS = np.dtype(
    [(name, "i4") for name in ("side", "cost", "uses", "open", "aimed", "column")]
    + [("chance", "f8")]
)
ACTION = np.dtype([(name, "i2") for name in ("kind", "k", "ecm", "trial")] + [("chance", "f8")])
NUMBERS = np.dtype(
    [
        *((name, "i8") for name in ("turns", "sentinels", "vehicles", "slots", "effects")),
        *((name, "i8") for name in ("trials", "burns", "evade_from", "accuse_from", "tries")),
        *((name, "f8") for name in ("ecm", "ecm_factor", "cover_factor", "loss")),
        ("budgets", "i8", 2),
        ("actions", "i8", 2),
        ("by_asset", "i8", 2),
        ("cost", "i8", TRIAL),  # this and the next by kind of order
        ("payoff", "f8", TRIAL),
        ("accused", "f8", 3),  # this and the next two by range
        ("contact", "f8", (TRIAL, 3)),
        ("score", "f8", (2, 3)),  # away from the target, and at it
        ("worth", "f8", PLACES),
        ("in_sight", "i4", TURNS),
        ("passes", "i4", TURNS),
        ("radars", "u1", (TURNS, PLACES)),
        *((name, "i8") for name in ("asset_actions", "standard", "any_trials")),
        ("of_asset", "i2", (PLACES, 48)),  # Blue's action for each of an asset's own, or -1
        ("terms", TERMS, TRIALS),
        ("changes", CHANGE, 2 * TRIALS),  # each trial's shortfall, and then its success
        ("action", ACTION, 2 * ACTIONS),  # Blue's, and from ACTIONS on, Red's
    ],
    align=True,
)
GAME = np.dtype(
    [
        ("key", "u8", 2),
        ("score", "f8"),
        ("chance", "f8"),  # of the roll that is due
        ("budget", "i4", 2),
        ("logged", "i4", 3),
        ("row", "i4"),  # in the batch
        ("serial", "i4"),  # how many games that row has begun
        *((name, "i2") for name in ("turn", "phase", "slot", "up", "burns", "target")),
        *((name, "i2") for name in ("searched", "swept", "evading", "thrown", "jamming")),
        *((name, "i2") for name in ("looks", "reported", "trial", "aim", "declared")),
        ("any_trials", "i2"),
        ("tries", "i2", 2),
        ("range", "u1", VEHICLES),
        ("at", "u1", VEHICLES),
        ("look", "u1", (SLOTS, 4)),  # its slot, sensor, SENTINEL and change
        ("used", "i2", TRIALS),
    ],
    align=True,
)


def numbers_of(
    engine: Engine, by_asset: Sequence[bool], chosen: Sequence[Sequence[Attempt]], tries: int
) -> Records:
    """One record. `chosen` are the exceptions that each side has as further actions."""
    scenario, table = settings_of(engine), np.zeros(1, NUMBERS)
    blue, red, radar, score = scenario.blue, scenario.red, scenario.blue.radar, scenario.score
    paid: dict[int, Any] = {OPTICAL: blue.optical, RADAR: radar, EVADE: blue.evade}
    paid |= {SHADOW: red.shadow, CLOSE: red.close, WITHDRAW: red.withdraw}
    turns = range(scenario.turns + 1)
    values: dict[str, Any] = {
        "turns": scenario.turns,
        "sentinels": len(blue.sentinels),
        "vehicles": len(red.vehicles),
        "slots": blue.orders_per_turn,
        "effects": len(scenario.effects),
        "trials": len(scenario.effects) + len(scenario.cards),
        "burns": blue.burns,
        "evade_from": blue.evade.from_turn,
        "accuse_from": min(blue.accuse.from_turn, scenario.turns + 1),
        "tries": tries,
        "standard": max(len(numbered_orders(side, len(blue.sentinels))) for side in Side),
        "any_trials": bool(scenario.cards) or any(chosen),
        "ecm": red.ecm.payoff,
        "ecm_factor": radar.ecm_factor,
        "cover_factor": radar.ecm_factor if radar.cover_factor is None else radar.cover_factor,
        "loss": scenario.comms.loss,
        "budgets": (blue.isr, red.fuel),
        "by_asset": by_asset,
        "cost": [getattr(paid.get(kind), "cost", 0) for kind in range(TRIAL)],
        "payoff": [getattr(paid.get(kind), "payoff", 0) for kind in range(TRIAL)],
        "accused": (blue.accuse.elsewhere, blue.accuse.shadowing, blue.accuse.close),
        "score": (
            (0, 0, score.close_to_other),
            (0, score.shadowing_target, score.close_to_target),
        ),
        "worth": [0, *(each.value for each in blue.sentinels)],
        "in_sight": [sum(1 << k for k in rules.in_sight(scenario, turn)) for turn in turns],
        "passes": [turn in radar.passes for turn in turns],
        "radars": [
            [0, *(rules.radars_on(scenario, turn, k) for k in scenario.sentinels)] for turn in turns
        ],
        "contact": [
            (0, 0, 0),
            (blue.optical.false_alarm, blue.optical.contact, blue.optical.contact),
            (0, radar.shadowing, radar.close),
        ],
    }
    for name, value in values.items():
        corner: Any = (0, *map(slice, np.shape(value)))
        table[name][corner] = value
    _write_trials(engine, table[0])
    _write_actions(engine, table[0], chosen)
    return table


def _write_trials(engine: Engine, numbers: np.void) -> None:
    scenario = settings_of(engine)
    trials: list[tuple[Any, ...]] = [
        (
            e,
            e.cost,
            e.cap,
            e.open,
            list(scenario.effects_of(e.mover)).index(name),
            e.base_rate / 100,
        )
        for name, e in scenario.effects.items()
    ]
    for column, card in enumerate(map(scenario.card, scenario.cards)):
        trials.append((card.effect, card.cost, card.uses, card.open, column, card.chance))
    for trial, (effect, cost, uses, is_open, column, chance) in enumerate(trials):
        numbers["terms"][trial] = (effect.mover, cost, uses, is_open, effect.aimed, column, chance)
        for succeeded, change in enumerate((effect.shortfall, effect.success)):
            if change:
                numbers["changes"][2 * trial + succeeded] = _change(change)


def _change(change: Change) -> tuple[Any, ...]:
    fields = change.model_dump()
    amount = fields.get("amount", fields.get("turns", 1 + (fields.get("to") == "close")))
    of = KINDS.index(fields["sensor"]) if "sensor" in fields else fields.get("fact") == "target"
    aimed = change.kind == "false_contact" or fields.get("sensor") == "optical"
    size = fields.get("factor", fields.get("chance", fields.get("payoff", 0)))
    by_range = [fields.get(name, 0) for name in ("false_alarm", "shadowing", "close")]
    return CHANGES.index(change.kind), amount, of, aimed, size, by_range


def _write_actions(engine: Engine, numbers: np.void, chosen: Sequence[Sequence[Attempt]]) -> None:
    scenario, effects = engine.scenario, list(engine.scenario.effects)
    numbers["action"]["kind"] = NO_ORDER
    for side in Side:
        own = numbers["action"][side * ACTIONS :]
        for at, (kind, k, manner) in enumerate(engine.orders[side]):
            if kind in scenario.cards:
                trial = len(effects) + list(scenario.cards).index(kind)
                own[at] = (TRIAL, k or 0, 0, trial, scenario.card(kind).chance)
            else:
                own[at] = (KINDS.index(kind), k or 0, bool(manner), 0, 0)
        for at, (effect, k, chance, *_) in enumerate(chosen[side], start=engine.num_actions):
            own[at] = (TRIAL, k or 0, 0, effects.index(effect), chance)
        numbers["actions"][side] = engine.num_actions + len(chosen[side])
    for _, number, _, actions in roster_of(engine).assets[Side.BLUE]:
        numbers["asset_actions"] = len(actions)
        numbers["of_asset"][number, : len(actions)] = [-1 if a is None else a for a in actions]
