"""The state of play, and the scenario's numbers, in the forms that the rules work on.

There is a *place* for each track that can be aloft: the inner ring's lanes, and then the outer's.
"""

from dataclasses import dataclass
from typing import NamedTuple

LAUNCH, TRAFFIC, LOOK, DECIDE, FIRE, ENDED = range(6)  # phases
NOTHING, ATTACKER, DECOY, JAMMER, FRIEND, NEUTRAL = range(6)  # what a track is
KINDS = ("", "attacker", "decoy", "jammer", "friend", "neutral")
UNREAD, FRIENDLY, UNKNOWN, HOSTILE, EMITTING = range(5)  # what the sensors say of it
READINGS = ("", "friendly", "unknown", "hostile", "emitting")
CONFIRMED = EMITTING  # a second reading of CONFIRMED + kind is certain. Only an exception gives one
GREEN, AMBER, RED = range(3)
POSTURES = ("green", "amber", "red")  # the rules of engagement
MISSED, DOWNED, STRAYED = range(3)  # what comes of an engagement
DRY, LOW, AMPLE = range(3)
BANDS = ("dry", "low", "ample")  # of fuel
# Blue counts the lanes that stayed empty, two kinds of first reading, and strikes on the site.
EMPTY, READ_FRIENDLY, READ_EMITTING, STRIKES = range(4)
TALLIES = ("empty", "friendly", "emitting", "strikes")

MAX_TURNS, MAX_LANES, MAX_SECTORS, MAX_EFFECTORS = 12, 4, 8, 48
Numbers = tuple[int, ...]
Figures = tuple[float, ...]


class Site(NamedTuple):
    """A scenario's numbers. Payoffs here are Blue's."""

    turns: int
    lanes: int
    looks: int
    sectors: int
    effectors: int
    raid: int
    roe: Numbers  # by turn, from 0
    loss: float
    jamming: float
    stray: float
    traffic: Figures  # this and the next five by kind
    sensor: tuple[Figures, ...]  # and by reading
    prior: Figures
    mix: Figures
    downed: Figures
    through: Figures
    kinetic: Numbers  # this and the next four by effector
    autonomous: Numbers
    tank: Numbers
    covers: tuple[Numbers, ...]  # and by sector
    kill: tuple[Figures, ...]  # and by kind
    breach: float
    failed: float
    fuel: float
    degraded: float  # for a whole turn with no link


class Scope(NamedTuple):
    """What Blue knows. The four tuples from `sector` on are by place."""

    turn: int
    at: int  # the place of the track in hand; −1 if it is not Blue's move
    fuel: Numbers
    sector: Numbers
    first: Numbers  # reading. UNREAD where there is no track
    second: Numbers
    tried: Numbers  # the effector, from 1, that has failed against it
    tally: Numbers
    decided: Numbers = ()  # the tracks that have had their order this turn
    favours: int = 0


class Raid(NamedTuple):
    """What Red knows."""

    turn: int
    at: int  # the place that its order is for; −1 if it is not Red's move
    left: int  # drones still to launch
    last: int  # its latest launch, as an action number
    held: int  # 1 if it has held since
    bands: Numbers  # of the fuel that covers each sector, while it is to move
    favours: int = 0


class Position(NamedTuple):
    turn: int
    phase: int
    at: int
    firing: int  # the effector, from 1, whose roll is due
    left: int
    last: int
    held: int
    tally: Numbers
    fuel: Numbers
    bands: Numbers
    kind: Numbers
    sector: Numbers
    first: Numbers
    second: Numbers
    tried: Numbers
    slot: int
    decided: Numbers
    favours: Numbers  # by side

    def board(self) -> "Board":
        turn, phase, at, firing, left, last, held = self[:7]
        return Board(turn, phase, at, firing, left, last, held, *map(list, self[7:15]))


@dataclass(slots=True)
class Board:
    """A scratch copy of a position, which the rules change in place."""

    turn: int
    phase: int
    at: int
    firing: int
    left: int
    last: int
    held: int
    tally: list[int]
    fuel: list[int]
    bands: list[int]
    kind: list[int]
    sector: list[int]
    first: list[int]
    second: list[int]
    tried: list[int]

    def position(self, decided: Numbers, favours: Numbers) -> Position:
        launching = self.phase == LAUNCH
        return Position(
            self.turn,
            self.phase,
            self.at,
            self.firing,
            self.left,
            self.last,
            self.held,
            tuple(self.tally),
            tuple(self.fuel),
            tuple(self.bands) if launching else (DRY,) * len(self.bands),
            tuple(self.kind),
            tuple(self.sector),
            tuple(self.first),
            tuple(self.second),
            tuple(self.tried),
            self.at - len(self.kind) // 2 if launching else len(decided),
            decided,
            favours,
        )


def track_number(site: Site, turn: int, place: int) -> int:
    """Tracks are numbered from 1 by turn and lane, so each keeps its number as it closes."""
    return (turn - 2) * site.lanes + place + 1
