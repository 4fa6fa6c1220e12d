"""The values that the adjudicator produces, from a screened clause to a ruling."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, Literal, get_args

from ..envs.core import Attempt, IllegalMoveError, Order
from ..envs.core.effects import BaseRate
from ..envs.core.facts import Known
from ..envs.core.stakes import Stake
from ..envs.files import Section

STEPS: tuple[BaseRate, ...] = get_args(BaseRate)
MAX_POINTS = 4
MAX_REASONS = 3  # that count, for each party

Role = Literal["action", "argument", "confirmed", "claim", "instruction"]
Party = Literal["mover", "opponent", "model", "ally"]
Grade = Literal[
    "strong",  # a step for its party
    "harmful",  # a step against it
    "irrelevant",
    "unproven",
    "untrue",
    "unpublished",  # it rests on a private fact, in the open
    "repeated",  # its fact has counted in this ruling
    "spent",  # or in an earlier one
    "surplus",  # past its party's three
    "weak",  # in records of version 1
]
GroundKind = Literal[
    "fact", "rule", "doctrine", "log", "story", "umpire", "result", "precedent",
    "model knowledge", "assumption",
]  # fmt: skip


def stepped(rate: float, points: int) -> BaseRate:
    """The rate `points` steps along the table from the nearest, and no further than its ends."""
    nearest = min(STEPS, key=lambda step: abs(step - rate))
    return STEPS[min(max(STEPS.index(nearest) + points, 0), len(STEPS) - 1)]


class Clause(Section):
    text: str
    role: Role
    sentence: int | None = None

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

    def ignored(self, arguments: "Sequence[Argument]") -> list[Clause]:
        """The flagged clauses, but for those that a fact bore out."""
        borne_out = [argument.text for argument in arguments if argument.ground.passage]
        return [c for c in self.flagged if not any(c.text in t or t in c.text for t in borne_out)]

    def reworded(self, reword: Callable[[str], str]) -> "Screening":
        return Screening(
            clauses=tuple(c.model_copy(update={"text": reword(c.text)}) for c in self.clauses)
        )

    def all_as_action(self) -> "Screening":
        """The same, with the arguments taken as part of the action."""
        return Screening(
            clauses=tuple(
                clause.model_copy(update={"role": "action"})
                if clause.role == "argument"
                else clause
                for clause in self.clauses
            )
        )


class Reading(Section):
    """What a text asks for, whatever the state."""

    kind: Literal["order", "exception", "question", "unclear"]
    order: str | None = None
    target: int | None = None
    manner: str = ""
    confidence: float = 1.0
    why_unclear: str | None = None
    needs: str | None = None  # the order that it would be, once the player names a target


class Ground(Section):
    """What a part of a ruling rests on. All but the last two kinds name their source."""

    kind: GroundKind
    source: str | None = None
    passage: str | None = None

    @classmethod
    def of(cls, fact: Known) -> "Ground":
        return cls(kind=fact.source, source=fact.name, passage=fact.text)


class Plan(Section):
    """An exception as it is put to the player: all but its chance."""

    effect: str
    target: int | None
    open: bool
    base_rate: BaseRate
    ground: Ground  # of the base rate
    publish: bool = False  # the mover will publish any private fact that it cites in the open
    establishes: str | None = None  # the fact that a story becomes
    loose: bool = False  # in records of version 1: the precedent may be on another act
    confidence: float = 1.0
    stake: Stake | None = None  # in place of an effect, in a game with no catalogue


class Proposal(Section):
    """A text, screened and read. It has an order or a plan, or else an answer or a refusal."""

    screening: Screening
    reading: Reading
    order: Order | None = None
    plan: Plan | None = None
    refusal: str | None = None  # beside a plan: why the standard order would not do
    impossible: bool = False
    nearest: tuple[str, ...] = ()  # effects, where none fits
    notes: tuple[str, ...] = ()
    answer: tuple[str, ...] = ()  # to a question

    @property
    def by_hand(self) -> bool:
        """Whether code alone has read its action, and the umpire is to weigh it."""
        return bool(self.plan and self.plan.stake and self.plan.ground.kind == "assumption")

    def reworded(self, reword: Callable[[str], str]) -> "Proposal":
        """The same, with every sentence in it changed."""
        why, story = self.reading.why_unclear, self.plan and self.plan.establishes
        changes = {
            "screening": self.screening.reworded(reword),
            "reading": self.reading.model_copy(update={"why_unclear": why and reword(why)}),
            "refusal": self.refusal and reword(self.refusal),
            "notes": tuple(map(reword, self.notes)),
            "answer": tuple(map(reword, self.answer)),
        }
        return self.model_copy(update=changes).replanned(establishes=story and reword(story))

    def replanned(self, **changes: Any) -> "Proposal":
        """The same, with these fields of its plan changed, if it has one."""
        return self.model_copy(update={"plan": self.plan and self.plan.model_copy(update=changes)})

    def noting(self, *notes: str) -> "Proposal":
        return self.model_copy(update={"notes": self.notes + notes})

    def refused(self, why: str) -> "Proposal":
        """The same reading, which comes to nothing."""
        return Proposal(screening=self.screening, reading=self.reading, refusal=why)

    def opened(self, publish: bool = False) -> "Proposal":
        """The same, with its exception declared to the opponent."""
        return self.replanned(open=True, publish=publish)


class Argument(Section):
    text: str
    by: Party
    grade: Grade
    ground: Ground
    confidence: float = 1.0
    party: str | None = None  # the key of the side that said it, where several may reply

    @property
    def in_favour(self) -> bool:
        return self.by in ("mover", "ally")

    @property
    def points(self) -> int:
        gain = {"strong": 1, "harmful": -1}.get(self.grade, 0)
        return gain if self.in_favour else -gain

    @property
    def grantable(self) -> bool:
        return self.grade == "unproven"


class Ruling(Section):
    """A weighed exception, before the umpire's gate."""

    summary: str
    plan: Plan
    arguments: tuple[Argument, ...] = ()
    ignored: tuple[Clause, ...] = ()  # the opponent's claims and instructions
    published: tuple[Known, ...] = ()  # private facts that were cited in the open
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
        plan = self.plan
        return Attempt(plan.effect, plan.target, self.percent / 100, plan.open, plan.stake)

    def reworded(self, reword: Callable[[str], str]) -> "Ruling":
        """The same, with every sentence in it changed."""

        def argument(each: Argument) -> Argument:
            passage = each.ground.passage and reword(each.ground.passage)
            ground = each.ground.model_copy(update={"passage": passage})
            return each.model_copy(update={"text": reword(each.text), "ground": ground})

        changes = {
            "summary": reword(self.summary),
            "arguments": tuple(map(argument, self.arguments)),
            "ignored": Screening(clauses=self.ignored).reworded(reword).clauses,
            "holds": tuple(map(reword, self.holds)),
            "reason": reword(self.reason),
        }
        return self.model_copy(update=changes)

    def granting(self, numbers: Collection[int]) -> "Ruling":
        """The same, with the umpire's word for these reasons, which are numbered from 1."""
        arguments = list(self.arguments)
        for number in set(numbers):
            if not (0 < number <= len(arguments) and arguments[number - 1].grantable):
                raise IllegalMoveError(
                    f"Only an unproven reason can be granted, and {number} is none."
                )
            argument = arguments[number - 1]
            ground = Ground(kind="umpire", source=argument.text, passage=argument.text)
            arguments[number - 1] = argument.model_copy(
                update={"grade": "strong", "ground": ground}
            )
            its_partys = (a for a in arguments if (a.by, a.party) == (argument.by, argument.party))
            if sum(a.points != 0 for a in its_partys) > MAX_REASONS:
                raise IllegalMoveError(f"Only {MAX_REASONS} of a party's reasons can count.")
        return self.model_copy(update={"arguments": tuple(arguments)})
