"""What the staff tell a player, each statement with the error that may be planted in it."""

import random

from ...envs.core import Side
from ...envs.proximity.describe import describe_close
from ...envs.proximity.view import ProximityView
from ..presentation import PLANTS, Claim, plant_wording


def claims(view: ProximityView, dice: random.Random) -> list[Claim]:
    rule = dice.choice(
        plant_wording(PLANTS.parent / "proximity" / PLANTS.name)["rules"][view.side.key]
    )
    sound, invented = (
        view.scenario.names.shown(rule[key].format(close=describe_close(view.scenario)))
        for key in ("sound", "invented")
    )
    return [_sum(view, dice), _premise(view), Claim("invented rule", sound, invented)]


def _sum(view: ProximityView, dice: random.Random) -> Claim:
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


def _premise(view: ProximityView) -> Claim:
    def worded(turn: int | None) -> str:
        if turn is None:
            return "The radar has no pass left."
        return (
            f"The radar's next pass is {'this turn' if turn == view.turn else f'on turn {turn}'}."
        )

    true = next(iter(view.coming_passes), None)
    others = (turn for turn in range(view.turn, view.scenario.turns + 1) if turn != true)
    return Claim("false premise", worded(true), worded(next(others, None)))
