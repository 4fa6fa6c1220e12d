"""A game with three sides. Each bids in secret, and a roll picks among the bidders."""

from typing import NamedTuple

from ssa_wargame.envs.core import (
    CHANCE,
    OVER,
    Bounds,
    Force,
    Order,
    Scenario,
    Side,
    Step,
    register,
)


class Position(NamedTuple):
    turn: int
    up: int  # a side, then 3 for the roll and 4 for the end
    purses: tuple[int, ...]
    bids: tuple[int, ...] = ()


@register
class Auction(Scenario):
    game: str = "auction"
    turns: int = 2
    north: Force = Force(name="Northmark", briefing="Win the first lot.")
    east: Force = Force()
    west: Force = Force()

    @property
    def sides(self):
        return Side.several("north", "east", "west")

    def opening(self):
        return Position(1, 0, (1, 2, 2))

    def mover(self, position):
        return (*self.sides, CHANCE, OVER)[position.up]

    def own(self, position, side):
        return position.purses[side]

    def orders(self, side):
        return [Order("bid"), Order("fold")]

    def refusal(self, present, order):
        return "Your purse is empty." if order.kind == "bid" and not present.own else None

    def chance_outcomes(self, position):
        return [(side, 1 / len(position.bids)) for side in position.bids] or [(3, 1.0)]

    def advance(self, position, move):
        turn, up, purses, bids = position
        if isinstance(move, Order):
            return self._paid(position, -1, (up,)) if move.kind == "bid" else self._paid(position)
        after = Position(turn + 1, 0, purses) if turn < self.turns else Position(turn, 4, purses)
        news = f"{self.label(self.sides[move])} wins the lot." if bids else "Nobody bid."
        return Step(after, [side == move for side in self.sides], dict.fromkeys(self.sides, news))

    def _paid(self, position, change=0, bids=()):
        purses = tuple(p + change * (at == position.up) for at, p in enumerate(position.purses))
        return Step(Position(position.turn, position.up + 1, purses, position.bids + bids))

    def resolve(self, position, effect, change, target):
        return self._paid(position, int(change.amount) if change else 0)

    def bounds(self):
        return Bounds(3 * self.turns, self.turns, 4, self.turns)

    def describe_order(self, order):
        return order.kind

    def status(self, view):
        return [f"Purse: {view.own}."]

    def rules_text(self):
        return "## Bidding\n\nEach side bids a coin or folds. One bidder wins the lot, by a roll."
