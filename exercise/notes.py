"""What a class adds to a game's record. None of it changes the state of the game."""

from collections import Counter
from typing import Annotated, ClassVar, Literal

from pydantic import Field, StringConstraints

from ..adjudicator import Ruling
from ..envs import Side
from ..envs.aec import side_named
from ..envs.files import ONE_LINE, Chance, Line, Section
from ..envs.hybrid import MAX_MOVE_CHARACTERS
from .record import Entry

Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100, pattern=ONE_LINE)
]
Names = Annotated[tuple[Name, ...], Field(max_length=30)]
Seconds = Annotated[int, Field(ge=1, le=7 * 24 * 3600)]
Prose = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_MOVE_CHARACTERS)
]
Fault = Literal["wrong sum", "invented rule", "false premise"]
Audience = Literal["blue", "red", "both"]
MessageKind = Literal["inject", "report", "summary"]

# The entries that take a side's own move a step further. The side is told of each.
STEPS = frozenset(
    {"text", "proposal", "confirmed", "dropped", "counter", "ruling", "referral", "decision"}
    | {"move", "challenge", "review", "directive"}
)


class Note(Section):
    entry: ClassVar[str]  # its type in the record, and its key in that entry


class Arrangement(Note):
    """How the instructor has set a game up. The latest one holds."""

    entry = "arrangement"
    number: int = 0  # the game's, in its class
    students: tuple[Names, Names] = ((), ())  # by side
    links: tuple[int, int] = (0, 0)  # how often each seat's link has been revoked
    paused: bool = False
    deadline: Seconds | None = None  # for each decision
    drill: Chance = 0.0  # the share of drafts and advice that carry a plant


class Message(Note):
    entry = "message"
    kind: MessageKind
    to: Audience
    text: Prose
    umpire: Name

    def reaches(self, side: Side) -> bool:
        return self.to in ("both", side.key)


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
    seconds: float = Field(ge=0)  # for which it was open on the console
    flagged: bool = False


class Advice(Note):
    """The staff's advice before a decision, in a drill. One line may be false."""

    entry = "advice"
    decision: int  # how many moves the side had made
    lines: tuple[Line, ...]
    planted: int | None = None  # a place in `lines`
    fault: Fault | None = None
    truth: Line = ""


class Doubt(Note):
    """A player flags a line of the latest advice as false."""

    entry = "doubt"
    line: int = Field(ge=0)


class Timeout(Note):
    """A deadline has passed, and the next entry is made for the side."""

    entry = "timeout"
    missed: Literal["order", "argument"]


class Advised(Section):
    turn: int
    advice: Advice
    doubted: int | None = None


class Notes:
    """The notes of one record, folded."""

    def __init__(self) -> None:
        self.arrangement = Arrangement()
        self.messages: list[tuple[int, Message]] = []  # each with its turn
        self.advice: dict[Side, list[Advised]] = {side: [] for side in Side}
        self.timeouts: list[tuple[int, Side, Timeout]] = []
        self.steps: Counter[Side] = Counter()
        self.latest: dict[Side, Entry] = {}  # each side's latest step
        self.texts = 0  # tries in words since the latest move
        self.questions = 0  # among those

    def add(self, entry: Entry) -> bool:
        """Take in any entry. Returns whether it was a note."""
        kind = entry["type"]
        match kind:
            case Arrangement.entry:
                self.arrangement = Arrangement.model_validate(entry[kind])
            case Message.entry:
                self.messages.append((int(entry["turn"]), Message.model_validate(entry[kind])))
            case Advice.entry:
                advised = Advised(turn=entry["turn"], advice=entry[kind])
                self.advice[side_named(entry["side"])].append(advised)
            case Doubt.entry:
                given, doubt = self.advice[side_named(entry["side"])], Doubt(**entry[kind])
                if doubt.line >= len(given[-1].advice.lines):
                    raise ValueError("a doubt about a line that the advice does not have")
                given[-1] = given[-1].model_copy(update={"doubted": doubt.line})
            case Timeout.entry:
                side = side_named(entry["side"])
                self.timeouts.append((int(entry["turn"]), side, Timeout(**entry[kind])))
            case _:
                if kind in STEPS and entry["side"]:
                    self.steps[side := side_named(entry["side"])] += 1
                    self.latest[side] = entry
                    tried = kind in ("text", "referral", "directive")
                    self.texts = 0 if kind == "move" else self.texts + tried
                    asked = kind == "proposal" and bool(entry[kind].get("answer"))
                    self.questions = 0 if kind == "move" else self.questions + asked
                return False
        return True
