"""The values that a game's history is made of: moves, the cases behind them, and challenges."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from ...adjudicator import Decision, Proposal, Ruling
from ...adjudicator.gate import decided_move
from ...envs.core import Attempt, IllegalMoveError, Order, Side, State, View, dice
from ...envs.core.stakes import Reply
from .conference import Conference
from .notes import Plant, Recommendation, Scrutiny, Student

HUMAN = "human"
MODEL_PLAYERS = {"llm": False, "llm-mixed": True}  # whether each mixes its answers
CaseStage = Literal["confirm", "argue", "gate", "roll"]


@dataclass(frozen=True)
class Case:
    """A move in words, on its way from the text to the roll."""

    text: str
    stage: CaseStage
    proposal: Proposal | None = None  # None: the umpire rules by hand
    replies: tuple[Reply, ...] = ()
    ruling: Ruling | None = None
    decision: Decision | None = None
    plant: Plant | None = None  # a false draft, which the umpire was shown in a drill
    scrutiny: Scrutiny | None = None
    students: tuple[Student, ...] = ()  # who had the seat when it was said
    open: bool = False  # words for the umpire, whose exception is to be declared
    seat: str = HUMAN  # or the policy that said it

    @property
    def counter(self) -> str | None:
        """The first reply's text."""
        return self.replies[0].text if self.replies else None

    @property
    def drafted(self) -> Attempt | None:
        return self.ruling.attempt if self.ruling else None

    def move(
        self, view: View, decision: Decision, drafted: Attempt | None
    ) -> Order | Attempt | None:
        """What a decision makes of the case. None if it is refused."""
        move = decided_move(view, drafted, decision)
        return move._replace(open=True) if self.open and isinstance(move, Attempt) else move

    def under(self, decision: Decision) -> "Case":
        """The case as decided. The reasons that the umpire grants then count in its ruling."""
        if decision.grant and self.ruling is None:
            raise IllegalMoveError("This move has no draft, so there is no reason to grant.")
        ruling = self.ruling and self.ruling.granting(decision.grant)
        return replace(self, decision=decision, ruling=ruling)


@dataclass(frozen=True)
class Played:
    """One side's move, with the dice that followed it."""

    side: Side
    before: State
    move: Order | Attempt
    rolls: Sequence[dice.Roll]
    after: State
    case: Case | None = None
    seat: str = HUMAN  # who gave it: a person, the seat's policy, or a person's partner
    by_partner: bool = False
    late: bool = False  # a deadline passed, and it was given for the person
    students: tuple[Student, ...] = ()  # who had the seat, even if a policy moved for them
    recommended: Recommendation | None = None
    seconds: float = field(default=0.0, compare=False)  # since the move before
    conference: Conference | None = field(default=None, compare=False)

    @property
    def approved(self) -> bool:
        return self._answers(same=True)

    @property
    def modified(self) -> bool:
        return self._answers(same=False)

    def _answers(self, same: bool) -> bool:
        made = self.recommended if self.seat == HUMAN and not self.late else None
        return made is not None and (made.order == str(self.move)) == same


@dataclass(eq=False)
class Judgement:
    """What one decision made of a case."""

    case: Case
    move: Order | Attempt | None  # None: it was refused
    precedent: str = ""  # what it did to the precedents, in words
    sets: int | None = None  # the id of the precedent that it set
    played: Played | None = None


@dataclass(eq=False)
class Decided:
    """A ruling: a case that has passed the gate, whether or not it led to a move."""

    number: int  # among its own side's, from 1, so that it tells nothing of the other's
    view: View
    before: State
    index: int  # how many moves came before it
    first: Judgement
    challenges: list["Challenge"] = field(default_factory=list)
    undone: bool = False  # the correction of an earlier ruling took it back

    @property
    def side(self) -> Side:
        return self.view.side

    @property
    def standing(self) -> Judgement:
        """The first judgement, or its latest correction."""
        corrections = (c.correction for c in reversed(self.challenges) if c.correction)
        return next(corrections, self.first)

    @property
    def contestable(self) -> bool:
        return not (self.challenges or self.undone)


@dataclass(eq=False)
class Challenge:
    ruled: Decided
    text: str
    decision: Decision | None = None
    correction: Judgement | None = None


class TakenBack(NamedTuple):
    """What a side has lost through no act of its own, and is still to be told."""

    moves: tuple[Played, ...] = ()
    kept: tuple[str, ...] = ()  # orders that it had kept for later in the turn
    corrected: bool = False  # by the correction of the other side's ruling
