"""How one game is staged for people, beyond its rules. Any game can do with these defaults."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from ..envs.core import Engine, Scenario, Side, State, View
from ..envs.core.events import Attempted, Ordered
from ..envs.core.games import extension
from .command import Chain
from .presentation import Presentation
from .staff.sources import Sources

if TYPE_CHECKING:
    from ..adjudicator import Adjudicator
    from ..adjudicator.voting.voters import Transcript
    from .record.cases import Played
    from .record.history import History
    from .record.notes import Recommendation
    from .seats.talker import Speech


class Grid(NamedTuple):
    """Text in columns."""

    headings: list[str]
    rows: list[list[str]]
    tight: bool = False  # it needs all the width that there is


class Staging:
    chain: ClassVar[type[Chain]] = Chain
    presentation: ClassVar[type[Presentation]] = Presentation
    sources: ClassVar[type[Sources]] = Sources
    adviser: ClassVar[str] = ""  # the policy that proposes orders, and explains them
    advised: ClassVar[tuple[Side, ...]] = ()  # the sides that it does so for

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario

    # The record

    def state_json(self, state: State) -> dict[str, Any]:
        """What the record shows of a position, beside its turn and score."""
        return {}

    def upgraded(self, entry: dict[str, Any]) -> dict[str, Any]:
        """An entry from an earlier version of the record, in today's form."""
        return entry

    # A seat

    def board(self, view: View) -> Grid | None:
        """What the terminal shows below the side's status."""
        return None

    def several_orders_help(self, view: View, first_asset: str) -> str:
        return ""

    def for_the_model(self, view: View) -> list[str]:
        """What the language-model player is told beside its status and latest events."""
        return []

    def recommendation(self, history: "History", policy: Any) -> "Recommendation":
        """The adviser's, from the mover's view alone. `policy` is None until it is solved."""
        raise NotImplementedError

    def blinded(self, engine: Engine, state: State) -> State:
        """The mover's view and nothing else, for a partner that is shown whole states."""
        raise NotImplementedError

    def speaker(self, history: "History") -> "Callable[[Adjudicator, Transcript], Speech | None]":
        """In a game that is played in words: the model's move, to be composed when it is called."""
        raise NotImplementedError

    # The review

    def account(self, history: "History") -> list[tuple[str, list[str]]]:
        """The whole game as titled passages, for the terminal to show in place of its table."""
        return []

    def time_score(self, played: "Played") -> float:
        """What the time taken over a move scores, outside the game's own score."""
        return 0.0

    def secret(self, history: "History") -> str:
        """What was hidden from the start."""
        return ""

    def turning_points(self, history: "History") -> list[str]:
        """What happened, before the moves that are worth telling."""
        return [self.ending(history)] * history.state.over

    def order_told(self, played: "Played") -> str | None:
        """A standard order as a clause, if it is worth telling."""
        return None

    def ending(self, history: "History") -> str:
        """How a finished game ended, for any side to read."""
        turn = history.moves[-1].before.turn if history.moves else 1
        when = "at the final call" if turn > self.scenario.turns else f"on turn {turn}"
        return f"The game ended {when}."

    def truth(self, history: "History", turns: Mapping[int, State]) -> Grid:
        """A row for each turn, given the state at its end: what its orders do not show."""
        scenario, rows = self.scenario, []
        for turn in turns:
            news = (
                f"{scenario.label(side)}: {scenario.describe_event(side, event)}"
                for side in scenario.sides
                for event in history.state.logs[side]
                if event.turn == turn and not isinstance(event, Ordered | Attempted)
            )
            rows.append(["\n".join(news)])
        return Grid(["Who was told what"], rows)


def staging_of(scenario: Scenario) -> Staging:
    return extension(scenario, "exercise", Staging)(scenario)


def chain_of(scenario: Scenario) -> Chain:
    """For a new game."""
    return staging_of(scenario).chain(scenario)


def sources_of(scenario: Scenario) -> Sources:
    return staging_of(scenario).sources(scenario)


def presentation_of(scenario: Scenario) -> Presentation:
    return staging_of(scenario).presentation(scenario)
