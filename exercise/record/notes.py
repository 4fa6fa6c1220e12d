"""What a class adds to a game's record. None of it changes the state of the game."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, NamedTuple

from pydantic import Field, StringConstraints

from ...adjudicator import Ruling
from ...envs.core import Scenario, Side
from ...envs.core.facts import EVERYONE
from ...envs.files import ONE_LINE, Chance, Line, Section
from ...envs.hybrid import MAX_MOVE_CHARACTERS
from .file import Entry

MAX_NAME = 100
Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME, pattern=ONE_LINE),
]
MAX_TEAM = 30
Names = Annotated[tuple[Name, ...], Field(max_length=MAX_TEAM)]
Seconds = Annotated[int, Field(ge=1, le=7 * 24 * 3600)]
Prose = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_MOVE_CHARACTERS)
]
Fault = Literal["wrong sum", "invented rule", "false premise"]
Audience = str  # a side's key, or a word for everyone
MessageKind = Literal["inject", "report", "summary"]
MAX_LETTERS = 20  # from one side in a turn

# The entries that take a side's own move a step further. The side is told of each.
STEPS = frozenset(
    {"text", "proposal", "confirmed", "dropped", "counter", "ruling", "referral", "decision"}
    | {"move", "challenge", "review", "directive", "offer", "went_on", "halt"}
)


class Note(Section):
    entry: ClassVar[str]  # its type in the record, and its key in that entry


class Student(NamedTuple):
    name: str
    key: str  # tells a seat's students apart. It is not their ID, since both sides get the record


class Arrangement(Note):
    """How the instructor has set a game up. The latest one holds."""

    entry = "arrangement"
    number: int = 0  # the game's, in its class
    students: tuple[Names, ...] = ((), ())  # by side
    keys: tuple[tuple[Line, ...], ...] = ((), ())  # one for each student, or none
    links: tuple[int, ...] = (0, 0)  # how often each seat's link has been revoked
    first_game: Line | None = None  # after a restart, the id of the game that the links name
    restarts: int = 0
    paused: bool = False  # on its own
    class_paused: bool = False
    deadline: Seconds | None = None  # for each decision
    drill: Chance = 0.0  # the share of drafts and briefs that carry a plant
    proposals: bool = False  # whether the game's adviser, if it has one, proposes each order

    @property
    def stopped(self) -> bool:
        return self.paused or self.class_paused

    def seated(self, side: Side) -> tuple[Student, ...]:
        names, keys = (
            each[side] if side < len(each) else () for each in (self.students, self.keys)
        )
        by_name = (f"{name}/{names[:at].count(name)}" for at, name in enumerate(names))
        return tuple(map(Student, names, keys or by_name))


class Message(Note):
    entry = "message"
    kind: MessageKind
    to: Audience
    text: Prose
    umpire: Name

    def reaches(self, side: Side) -> bool:
        return self.to in (*EVERYONE, side.key)


class Letter(Note):
    """A message from one party of a matrix game to another."""

    entry = "letter"
    kind: ClassVar[str] = "letter"
    sender: str
    to: str
    text: Prose

    def reaches(self, side: Side) -> bool:
        return side.key in (self.sender, self.to)


class Plant(Note):
    """A false draft of a ruling. The true one is what the game plays."""

    entry = "plant"
    fault: Fault
    ruling: Ruling
    percent: int
    shown: str
    truth: str


class Scrutiny(Note):
    """How an umpire dealt with a draft."""

    entry = "scrutiny"
    seconds: float = Field(ge=0)  # for which it was on the screen; 0 if it never was
    flagged: bool = False


class Advice(Note):
    """A drill's advice, in a record from before version 5. One line may be false."""

    entry = "advice"
    decision: int  # how many moves the side had made
    lines: tuple[Line, ...]
    planted: int | None = None  # a place in `lines`
    fault: Fault | None = None
    truth: Line = ""


class Doubt(Note):
    """A player flags a line of that advice as false."""

    entry = "doubt"
    line: int = Field(ge=0)


class Reason(Section):
    rule: Line
    weight: Chance
    order: Line
    because: Line


class Recommendation(Note):
    """The order that an adviser proposes, as it was shown, with the weights that chose it."""

    entry = "recommendation"
    order: Line
    rule: Line  # the one that was drawn
    reasons: tuple[Reason, ...]
    source: Literal["solver", "script", "forced"]
    note: Line = ""


class Timeout(Note):
    """A deadline has passed, and the next entry is made for the side."""

    entry = "timeout"
    missed: Literal["order", "argument"]


@dataclass
class Advised:
    turn: int
    advice: Advice
    doubted: int | None = None
    readers: tuple[Student, ...] | None = None  # who acted with it before them; None if nobody did


class Missed(NamedTuple):
    turn: int
    side: Side
    timeout: Timeout
    students: tuple[Student, ...]


class Notes:
    """The notes of one record, folded."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self.arrangement = Arrangement()
        self.students: dict[Side, dict[str, Student]] = {
            side: {} for side in scenario.sides
        }  # ever seated
        self.messages: list[tuple[int, Message | Letter]] = []  # each with its turn
        self.messages_in_play = 0  # how many of them came before the latest step
        self.advice: dict[Side, list[Advised]] = {side: [] for side in scenario.sides}
        self.advised: dict[Side, Advised] = {}  # on the decision in hand
        self.timeouts: list[Missed] = []
        self.missed: dict[Side, Missed] = {}  # until the side's people next act
        self.steps: Counter[Side] = Counter()
        self.latest: dict[Side, Entry] = {}  # each side's latest step
        self.texts = 0  # tries in words since the latest move
        self.questions = 0  # among those
        self._standing_in = False  # the next step is made for a side that is late

    def add(self, entry: Entry) -> bool:
        """Take in any entry. Returns whether it was a note."""
        kind = entry["type"]
        match kind:
            case Arrangement.entry:
                self.arrangement = Arrangement.model_validate(entry[kind])
                for side in self._scenario.sides:
                    self.students[side] |= {s.key: s for s in self.arrangement.seated(side)}
            case Message.entry:
                self.messages.append((int(entry["turn"]), Message.model_validate(entry[kind])))
            case Letter.entry:
                self.messages.append((int(entry["turn"]), Letter.model_validate(entry[kind])))
            case Advice.entry:
                side = self._scenario.side(entry["side"])
                self.advised[side] = Advised(int(entry["turn"]), Advice.model_validate(entry[kind]))
                self.advice[side].append(self.advised[side])
            case Doubt.entry:
                side, doubt = self._scenario.side(entry["side"]), Doubt(**entry[kind])
                advised = self.advice[side][-1]
                if doubt.line >= len(advised.advice.lines):
                    raise ValueError("a doubt about a line that the advice does not have")
                advised.doubted, advised.readers = doubt.line, self.arrangement.seated(side)
            case Timeout.entry:
                side, timeout = self._scenario.side(entry["side"]), Timeout(**entry[kind])
                missed = Missed(int(entry["turn"]), side, timeout, self.arrangement.seated(side))
                self.timeouts.append(missed)
                self.missed[side], self._standing_in = missed, True
            case _:
                if kind in STEPS and entry["side"]:
                    self._step(self._scenario.side(entry["side"]), entry)
                return False
        return True

    def heed(self, side: Side) -> None:
        """The side's people have given an order, so they have passed or flagged its advice."""
        if (advised := self.advised.get(side)) and advised.readers is None:
            advised.readers = self.arrangement.seated(side)

    def _step(self, side: Side, entry: Entry) -> None:
        kind = entry["type"]
        self.steps[side] += 1
        self.messages_in_play = len(self.messages)
        self.latest[side] = entry
        tried = kind in ("text", "referral", "offer")
        self.texts = 0 if kind == "move" else self.texts + tried
        asked = kind == "proposal" and bool(entry[kind].get("answer"))
        self.questions = 0 if kind == "move" else self.questions + asked
        if not self._standing_in and "partner" not in entry:
            self.missed.pop(side, None)
        self._standing_in = False
