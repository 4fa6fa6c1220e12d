"""What a class's pages show of the counter-drone game."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...envs.core import Order, Side, View
from ...envs.counter_drone.board import ATTACKER, track_number
from ...envs.counter_drone.game import CounterDrone
from ...envs.counter_drone.rules import is_breach, kill_chance
from ...envs.counter_drone.words import places, where
from ..presentation import Presentation
from .story import told_of_turn

if TYPE_CHECKING:
    from ..record.cases import Played
    from ..record.history import History

HELP = {
    "withhold": "Leave this track alone for the turn.",
    "jam": "It seldom harms a friend, and does little to a jammer.",
    "intercept": "It downs whatever it hits, and a miss may hit a friend.",
    "hold": "Ordinary traffic may appear in its place.",
    "attacker": "It scores most if it gets through.",
    "decoy": "It draws fire, and does no harm.",
    "jammer": "It cuts links in its sector, and is hard to jam.",
}


class DronePresentation(Presentation):
    scenario: CounterDrone

    def mission(self, side: Side) -> str:
        if side is Side.BLUE:
            return "Down the hostiles, and spare the friends."
        return "Reach the site, or waste its fire."

    def primer(self, side: Side) -> list[tuple[str, str]]:
        pay, blue = self.scenario.payoffs, self.scenario.label(Side.BLUE)
        own = (
            "You give one order for each track: withhold, jam or intercept. A track spends a turn "
            "in the outer ring and a turn in the inner, so you have two chances. The sensors may "
            "be wrong, and each shot burns fuel."
            if side is Side.BLUE
            else f"You choose when, where and what to launch, and all {self.scenario.red.drones} "
            f"drones must fly. {blue} cannot be sure which tracks are yours. You see only how "
            "much fuel is left in each sector, roughly."
        )
        score = (
            f"{blue} scores {pay.neutralised:+g} for downing a hostile, {pay.attacker_through:+g} "
            f"if an attacker gets through, {pay.friend_lost:+g} for downing a friend and "
            f"{pay.decoy_down:+g} for a decoy. What one side scores, the other loses."
        )
        return [
            (f"You are {self.scenario.label(side)}", self.scenario.description),
            ("Each turn", own),
            ("The score", score),
            *[self.anything_else()] * bool(self.scenario.effects_of(side)),
        ]

    def offered(self, view: View, order: Order) -> bool:
        """Only the effectors that cover the track in hand."""
        covers = self.scenario.site.covers
        return not order.target or bool(covers[order.target - 1][view.own.sector[view.own.at]])

    def order_group(self, order: Order) -> tuple[str, str]:
        return order.kind.capitalize(), HELP[order.kind]

    def button_label(self, order: Order) -> str:
        if order.target:
            return self.scenario.target_name(order.target)
        return f"From the {order.manner}" if order.manner else order.kind.capitalize()

    def payoff(self, view: View, order: Order) -> str:
        if not order.target:
            return ""
        site, effector = self.scenario.site, order.target - 1
        chance = f"downs an attacker {kill_chance(site, effector, ATTACKER, False):.0%}"
        return chance + ", a breach" * is_breach(site, view.own, effector)

    def slot(self, view: View, slot: int) -> tuple[str | None, str]:
        unit, _ = super().slot(view, slot)
        if view.side is Side.RED:
            return unit, ""
        scope, track = view.own, self.scenario.tracks_this_turn(view.own)[slot]
        site = self.scenario.site
        aloft = (at for at in places(scope) if track_number(site, scope.turn, at) == track)
        return unit, next((where(self.scenario, scope, at) for at in aloft), "")

    def turn_truth(self, history: "History", moves: Sequence["Played"]) -> list[str]:
        return told_of_turn(history, moves[0].before.turn)
