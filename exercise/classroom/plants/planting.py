"""Plausible errors, planted in draft rulings and in staff advice.

Plants are drawn from the game's seed, like its dice. None changes what is played.
"""

import random
from typing import get_args

from ....adjudicator import Ruling
from ....adjudicator.rulings import Argument, Ground, stepped
from ....agents.policies.tactics import scripted
from ....envs.core import View
from ....envs.interfaces.openspiel import load_game
from ...presentation import plant_wording
from ...record.history import History
from ...record.notes import Advice, Fault, Plant
from ...staging import presentation_of


def _dice(history: History, purpose: str) -> random.Random:
    return random.Random(f"{history.seed}/{purpose}/{history.notes.steps.total()}")


def plant_in(history: History, ruling: Ruling) -> Plant | None:
    """A false version of the mover's draft ruling, if the dice call for one."""
    dice, view = _dice(history, "plant"), history.mover_view()
    if dice.random() >= history.notes.arrangement.drill:
        return None
    fault = dice.choice(get_args(Fault))
    return false_draft(view, ruling, "wrong sum" if ruling.plan.stake else fault, dice)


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
    currency = view.scenario.currency(view.side)
    if fault == "invented rule":
        shown = dice.choice(plant_wording()["objections"]).format(
            turn=view.turn, effect=ruling.plan.effect, currency=currency
        )
        truth = "There is no such rule."
    else:
        left = view.budget // 2 if view.budget > 1 else view.budget + 2
        shown = f"{view.label} has only {left} {currency} left, too little to see this through"
        truth = f"{view.label} had {view.budget} {currency}."
    ground = Ground(kind="fact", source=shown, passage=shown)  # as a real objection has
    false = Argument(text=shown, by="model", grade="strong", ground=ground)
    draft = ruling.model_copy(update={"arguments": (*kept, false)})
    return Plant(fault=fault, ruling=draft, percent=draft.percent, shown=shown, truth=truth)


def advice_for(history: History, view: View, decision: int) -> Advice:
    """Three statements and a recommendation, from the side's view alone."""
    dice = _dice(history, "advice")
    claims = presentation_of(view.scenario).claims(view, dice)
    chances = scripted(load_game(view.scenario)).probabilities(view)
    for action, order in enumerate(view.orders):
        chances[action] *= history.chain.refusal(view, order) is None
    lines = [claim.sound for claim in claims]
    lines.append(
        f"We recommend: {view.scenario.describe_order(view.orders[int(chances.argmax())])}."
    )
    if dice.random() >= history.notes.arrangement.drill:
        return Advice(decision=decision, lines=tuple(lines))
    planted = dice.randrange(len(claims))
    fault, truth, lines[planted] = claims[planted]
    return Advice(decision=decision, lines=tuple(lines), planted=planted, fault=fault, truth=truth)
