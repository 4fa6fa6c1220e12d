"""What each track really was, and what became of it."""

from typing import TYPE_CHECKING, Any, NamedTuple

from ...envs.core import Side
from ...envs.counter_drone.board import DOWNED, KINDS, MISSED, STRAYED, track_number
from ...envs.counter_drone.events import PASSED, STRUCK, Fate
from ...envs.counter_drone.words import a

if TYPE_CHECKING:
    from ..record.history import History

ENDINGS = {
    MISSED: "survived an engagement",
    DOWNED: "was downed",
    STRAYED: "was downed by a stray interceptor",
    STRUCK: "struck the site",
    PASSED: "passed by",
}


class Story(NamedTuple):
    track: int
    kind: str
    sector: str
    arrived: int
    fates: list[Fate]

    @property
    def name(self) -> str:
        return f"Track {self.track}, {a(self.kind)} in the {self.sector},"

    @property
    def struck(self) -> bool:
        return any(event.fate == STRUCK for event in self.fates)

    @property
    def matters(self) -> bool:
        """Traffic that was left alone does not."""
        return self.kind in KINDS[1:4] or any(event.fate != PASSED for event in self.fates)

    @property
    def told(self) -> str:
        fates = (f"{ENDINGS[event.fate]} on turn {event.turn}" for event in self.fates)
        return f"{self.name} {', and '.join(fates) or 'is still aloft'}."


def stories(history: "History") -> list[Story]:
    scenario: Any = history.scenario
    fates = [event for event in history.state.logs[Side.BLUE] if isinstance(event, Fate)]
    found: dict[int, Story] = {}
    for position in (played.before.position for played in history.moves):
        for at in (at for at, reading in enumerate(position.first) if reading):
            track = track_number(scenario.site, position.turn, at)
            what = KINDS[position.kind[at]], scenario.sectors[position.sector[at]]
            own = [event for event in fates if event.track == track]
            found.setdefault(track, Story(track, *what, position.turn, own))
    return [found[track] for track in sorted(found)]


def told_of_turn(history: "History", turn: int) -> list[str]:
    lines = []
    for story in stories(history):
        fates = [ENDINGS[event.fate] for event in story.fates if event.turn == turn]
        if told := ["arrived"] * (story.arrived == turn) + fates:
            lines.append(f"{story.name} {', and '.join(told)}.")
    return lines
