"""The drill in scepticism: plausible errors, planted in draft rulings and in staff advice.

Plants are drawn from the game's seed, like its dice. None changes what is played.
"""

import random
from functools import cache
from typing import Any, NamedTuple, get_args

from ...adjudicator import Ruling
from ...adjudicator.rulings import Argument, Ground, stepped
from ...agents.policies.tactics import scripted
from ...envs.core import Side, View
from ...envs.describe import describe_order
from ...envs.files import CONFIGS, read_yaml
from ...envs.interfaces.openspiel import load_game
from ..record.history import History
from ..record.notes import Advice, Fault, Plant


class Claim(NamedTuple):
    fault: Fault  # that of the false version
    sound: str
    false: str


@cache
def _wording() -> dict[str, Any]:
    return read_yaml(CONFIGS / "drill" / "plants.yaml")


def _dice(history: History, purpose: str) -> random.Random:
    return random.Random(f"{history.seed}/{purpose}/{history.notes.steps.total()}")


def plant_in(history: History, ruling: Ruling) -> Plant | None:
    """A false version of the mover's draft ruling, if the dice call for one."""
    dice, view = _dice(history, "plant"), history.mover_view()
    if dice.random() >= history.notes.arrangement.drill:
        return None
    return false_draft(view, ruling, dice.choice(get_args(Fault)), dice)


def false_draft(view: View, ruling: Ruling, fault: Fault, dice: random.Random) -> Plant:
    """The ruling with this fault, or with a wrong sum if the opponent has argued against it."""
    kept = [argument for argument in ruling.arguments if argument.by != "model"]
    replied = any(argument.by == "opponent" for argument in kept)
    # A false objection takes the place of the model's own, since an extra one would give it away.
    if fault == "wrong sum" or (replied and len(kept) == len(ruling.arguments)):
        fault = "wrong sum"
        percent = dice.choice(
            sorted({stepped(ruling.percent, step) for step in (-1, 1)} - {ruling.percent})
        )
        sums = f"{ruling.plan.base_rate}% and {ruling.points:+d} on the scale make"
        shown, truth = f"{sums} {percent}%.", f"{sums} {ruling.percent}%."
        return Plant(fault=fault, ruling=ruling, percent=percent, shown=shown, truth=truth)
    side = view.side
    if fault == "invented rule":
        shown = dice.choice(_wording()["objections"]).format(
            turn=view.turn, effect=ruling.plan.effect, currency=side.currency
        )
        truth = "There is no such rule."
    else:
        left = view.budget // 2 if view.budget > 1 else view.budget + 2
        shown = f"{side.label} has only {left} {side.currency} left, too little to see this through"
        truth = f"{side.label} had {view.budget} {side.currency}."
    ground = Ground(kind="fact", source=shown, passage=shown)  # as a real objection has
    false = Argument(text=shown, by="model", grade="strong", ground=ground)
    draft = ruling.model_copy(update={"arguments": (*kept, false)})
    return Plant(fault=fault, ruling=draft, percent=draft.percent, shown=shown, truth=truth)


def advice_for(history: History, view: View, decision: int) -> Advice:
    """Three statements and a recommendation, from the side's view alone."""
    dice = _dice(history, "advice")
    rule = dice.choice(_wording()["rules"][view.side.key])
    claims = [
        _sum(view, dice),
        _premise(view),
        Claim("invented rule", rule["sound"], rule["invented"]),
    ]
    chances = scripted(load_game(view.scenario)).probabilities(view)
    for action, order in enumerate(view.orders):
        chances[action] *= history.chain.refusal(view, order) is None
    lines = [claim.sound for claim in claims]
    lines.append(f"We recommend: {describe_order(view.orders[int(chances.argmax())])}.")
    if dice.random() >= history.notes.arrangement.drill:
        return Advice(decision=decision, lines=tuple(lines))
    planted = dice.randrange(len(claims))
    fault, truth, lines[planted] = claims[planted]
    return Advice(decision=decision, lines=tuple(lines), planted=planted, fault=fault, truth=truth)


def _sum(view: View, dice: random.Random) -> Claim:
    scenario, budget, currency = view.scenario, view.budget, view.scenario.currency(view.side)
    if view.side is Side.BLUE:
        what, cost = "Two optical searches", 2 * scenario.blue.optical.cost
    else:
        what, cost = "To shadow and then close", scenario.red.shadow.cost + scenario.red.close.cost

    def worded(left: int) -> str:
        result = f"leave {left}" if left >= 0 else f"leave us {-left} short"
        return f"We have {budget} {currency}. {what} would {result}."

    return Claim(
        "wrong sum", worded(budget - cost), worded(budget - cost + dice.choice((-1, 1, 2)))
    )


def _premise(view: View) -> Claim:
    def worded(turn: int | None) -> str:
        if turn is None:
            return "The radar has no pass left."
        return (
            f"The radar's next pass is {'this turn' if turn == view.turn else f'on turn {turn}'}."
        )

    true = next(iter(view.coming_passes), None)
    others = (turn for turn in range(view.turn, view.scenario.turns + 1) if turn != true)
    return Claim("false premise", worded(true), worded(next(others, None)))
