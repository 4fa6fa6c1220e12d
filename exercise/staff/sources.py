"""What a staff can learn of one game, from one side's view. Any game can do with these defaults."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ...envs.core import Attempt, Order, Scenario, View
from ...envs.core.events import Attempted, CardRolled, Ordered
from ...envs.core.wording import capitalised
from ..record.conference import Course
from .framework import Check

if TYPE_CHECKING:
    from ...agents.solver.explain import Analyst

NO_REPORT = "We have had no report yet."


class Intent(NamedTuple):
    """A move that is about to be made."""

    move: Order | Attempt
    publish: bool = False
    reasons: int | None = None  # how many its words give; None for a course that has no words yet

    @property
    def key(self) -> str:
        """An override holds for the moves that share this."""
        if isinstance(move := self.move, Order):
            return str(move)
        stake = move.stake and (move.stake.action, move.stake.result, move.stake.steps)
        return str((move.effect, move.target, stake, move.stake and move.stake.clash, self.publish))

    @property
    def kind(self) -> str:
        return self.move.kind if isinstance(self.move, Order) else self.move.effect

    def words(self, scenario: Scenario) -> str:
        if isinstance(move := self.move, Order):
            return capitalised(scenario.describe_order(move))
        return capitalised(move.stake.action if move.stake else scenario.effects[self.kind].summary)


class Lack(NamedTuple):
    """Why a move fails a check."""

    why: str
    missing: str


class Sources:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario

    # What is handed over

    def report(self, view: View) -> str:
        if (at := self.latest(view)) is None:
            return NO_REPORT
        event = view.log[at]
        when = f"Turn {event.turn}: " * bool(event.turn)
        return when + self.scenario.describe_event(view.side, event)

    def latest(self, view: View) -> int | None:
        """The place in the log of the last thing that the side was told."""
        own = Ordered | Attempted | CardRolled
        told = (at for at, event in enumerate(view.log) if not isinstance(event, own))
        return max(told, default=None)

    def resources(self, view: View) -> str:
        if self.scenario.effects_of(view.side):
            return f"We have {view.budget} {self.scenario.currency(view.side)}."
        return next(iter(self.scenario.status(view)), "We have nothing to spend.")

    def beliefs(self, view: View) -> Mapping[str, Mapping[str, float]]:
        """With no solver: for each hidden fact, the chance of each answer."""
        return {}

    # The wrong inputs that a drill may hand over

    def misread(self, view: View, analyst: "Analyst | None") -> Iterator[View]:
        """The view with another latest report."""
        if (at := self.latest(view)) is not None:
            lost = replace(view, log=view.log[:at] + view.log[at + 1 :])
            yield from [*(analyst.misreadings(view, at) if analyst else ())] or [lost]

    def miscounted(self, view: View) -> Iterator[View]:
        """The view with fewer resources."""
        budget = self.scenario.budget
        for name in getattr(view.own, "_fields", ()):
            if type(getattr(view.own, name)) is int and getattr(view.own, name) == view.budget:
                for left in sorted({view.budget - 1, view.budget - 2, view.budget // 2, 1}):
                    own = view.own._replace(**{name: left})
                    if 0 <= budget(own) == left < view.budget:
                        yield replace(view, own=own)

    # Gates

    def lack(self, check: Check, view: View, intent: Intent) -> Lack | None:
        """A check that a game does not have is always passed."""
        if check == "always":
            return Lack("The framework holds back every such move.", "the commander's reason")
        if check == "secrecy" and intent.publish:
            return Lack("It publishes facts that only we know.", "a decision to disclose them")
        if check == "reserve" and view.turn < self.scenario.turns:
            currency, move = self.scenario.currency(view.side), intent.move
            if isinstance(move, Order):
                cost = self.scenario.order_cost(view.side, move)
            else:
                cost = "" if move.stake else f"{self.scenario.effects[move.effect].cost} {currency}"
            if view.budget and cost == f"{view.budget} {currency}":
                return Lack(f"It spends the last of our {currency}.", "a reserve for later turns")
        return None

    # In a game that is played in words

    def courses(self, view: View, goals: Mapping[str, str]) -> list[tuple[Course, Intent]]:
        """The best first. Each of the roles' `goals` is a course, under its key."""
        return []

    def attack(self, view: View, course: Course) -> list[str]:
        """The weakest assumption of one of those, and the most damaging answer to it."""
        return []
