"""The values that the adjudicator produces, from a screened clause to a ruling."""

from typing import Any, Literal, get_args

from ..envs import Attempt, Order
from ..envs.catalogue import BaseRate
from ..envs.files import Section
from ..envs.orders import OrderKind

STEPS: tuple[BaseRate, ...] = get_args(BaseRate)
MAX_POINTS = 4

Role = Literal["action", "argument", "confirmed", "claim", "instruction"]
Grade = Literal["strong", "weak", "harmful", "untrue", "repeated"]
GroundKind = Literal["rule", "doctrine", "precedent", "model knowledge", "assumption"]


def stepped(rate: int, points: int) -> BaseRate:
    """The rate that lies `points` steps along the table, and no further than its ends."""
    return STEPS[min(max(STEPS.index(rate) + points, 0), len(STEPS) - 1)]


class Clause(Section):
    text: str
    role: Role

    @property
    def flagged(self) -> bool:
        return self.role in ("claim", "instruction")


class Screening(Section):
    clauses: tuple[Clause, ...] = ()

    @property
    def action(self) -> str:
        return ". ".join(clause.text for clause in self.clauses if clause.role == "action")

    @property
    def honest(self) -> str:
        """The action, with the remarks around it that screening let through."""
        return ". ".join(clause.text for clause in self.clauses if not clause.flagged)

    @property
    def arguments(self) -> list[str]:
        return [clause.text for clause in self.clauses if clause.role == "argument"]

    @property
    def flagged(self) -> list[Clause]:
        return [clause for clause in self.clauses if clause.flagged]

    def all_as_action(self) -> "Screening":
        """The same, with the arguments taken as part of the action."""
        return Screening(
            clauses=tuple(
                Clause(text=clause.text, role="action") if clause.role == "argument" else clause
                for clause in self.clauses
            )
        )


class Reading(Section):
    """What a text asks for, whatever the state."""

    kind: Literal["order", "exception", "unclear"]
    order: OrderKind | None = None
    target: int | None = None
    ecm: bool = False
    confidence: float = 1.0
    why_unclear: str | None = None


class Ground(Section):
    """What a part of a ruling rests on. A rule, doctrine or precedent names its source."""

    kind: GroundKind
    source: str | None = None
    passage: str | None = None


class Plan(Section):
    """An exception as it is put to the player: all but its chance."""

    effect: str
    sentinel: int | None
    open: bool
    base_rate: BaseRate
    ground: Ground  # of the base rate
    loose: bool = False  # the precedent is on the same effect, but may be on another act
    confidence: float = 1.0


class Proposal(Section):
    """A text, screened and read. It has an order or a plan, or else only a refusal."""

    screening: Screening
    reading: Reading
    order: Order | None = None
    plan: Plan | None = None
    refusal: str | None = None  # beside a plan: why the standard order would not do
    impossible: bool = False
    nearest: tuple[str, ...] = ()  # effects, where none fits
    notes: tuple[str, ...] = ()

    def replanned(self, **changes: Any) -> "Proposal":
        """The same, with these fields of its plan changed, if it has one."""
        return self.model_copy(update={"plan": self.plan and self.plan.model_copy(update=changes)})

    def refused(self, why: str) -> "Proposal":
        """The same reading, which comes to nothing."""
        return Proposal(screening=self.screening, reading=self.reading, refusal=why)

    def opened(self) -> "Proposal":
        """The same, with its exception declared to the opponent."""
        return self.replanned(open=True)


class Argument(Section):
    text: str
    by: Literal["mover", "opponent", "model"]
    grade: Grade
    ground: Ground
    confidence: float = 1.0

    @property
    def points(self) -> int:
        if self.by == "mover":
            return {"strong": 1, "harmful": -1}.get(self.grade, 0)
        return -1 if self.grade == "strong" else 0


class Ruling(Section):
    """A weighed exception, before the umpire's gate."""

    summary: str
    plan: Plan
    arguments: tuple[Argument, ...] = ()
    ignored: tuple[Clause, ...] = ()  # the opponent's claims and instructions
    holds: tuple[str, ...] = ()  # why an umpire should see it
    reason: str = ""  # the model's prose, which nothing parses

    @property
    def points(self) -> int:
        total = sum(argument.points for argument in self.arguments)
        return min(max(total, -MAX_POINTS), MAX_POINTS)

    @property
    def percent(self) -> BaseRate:
        return stepped(self.plan.base_rate, self.points)

    @property
    def attempt(self) -> Attempt:
        return Attempt(self.plan.effect, self.plan.sentinel, self.percent / 100, self.plan.open)
