"""The least game for three sides. Its picture has a script in it."""

from typing import NamedTuple

from ssa_wargame.envs.core import OVER, Bounds, Order, Scenario, Side, Step, register

SIDES = Side.several("north", "south", "west")


class Position(NamedTuple):
    turn: int
    moved: int


@register
class Auction(Scenario):
    game: str = "auction"
    turns: int = 1

    @property
    def sides(self):
        return SIDES

    def opening(self):
        return Position(1, 0)

    def mover(self, position):
        return SIDES[position.moved] if position.moved < len(SIDES) else OVER

    def own(self, position, side):
        return position.moved > side

    def orders(self, side):
        return [Order("pass"), Order("bid")]

    def refusal(self, present, order):
        return None

    def chance_outcomes(self, position):
        return []

    def advance(self, position, move):
        payoffs = tuple(float(side == position.moved and move.kind == "bid") for side in SIDES)
        return Step(position._replace(moved=position.moved + 1), payoffs)

    def bounds(self):
        return Bounds(decisions=3, rolls=0, outcomes=1, score=1)

    def describe_order(self, order):
        return order.kind

    def status(self, view):
        return ["You have moved." if view.own else "You are still to move."]

    def rules_text(self):
        return "## Bidding\n\nA bid scores 1."

    def picture(self, views):
        script = "<script>top.ran = true</script>"
        return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 1">{script}</svg>'
