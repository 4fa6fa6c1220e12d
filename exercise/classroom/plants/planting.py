"""Plausible errors, planted in draft rulings.

Plants are drawn from the game's seed, like its dice. None changes what is played.
"""

import random
from functools import cache
from typing import get_args

from ....adjudicator import Ruling
from ....adjudicator.rulings import Argument, Ground, stepped
from ....envs.core import View
from ....envs.files import CONFIGS, read_yaml
from ...record.history import History
from ...record.notes import Fault, Plant


@cache
def _objections() -> list[str]:
    return list(read_yaml(CONFIGS / "plants" / "plants.yaml")["objections"])


def plant_in(history: History, ruling: Ruling) -> Plant | None:
    """A false version of the mover's draft ruling, if the dice call for one."""
    dice = random.Random(f"{history.seed}/plant/{history.notes.steps.total()}")
    view = history.mover_view()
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
        shown = dice.choice(_objections()).format(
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
