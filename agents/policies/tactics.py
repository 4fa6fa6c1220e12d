"""What the agents may know of one game beyond its rules. Any game can do with these defaults."""

from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar

from ...envs.core import Attempt, Engine, Order, Scenario, Side, View
from ...envs.core.events import Attempted, Event, Log
from ...envs.core.games import DEFAULT_GAME, built_in_games, extension
from ...envs.core.stepping import slot_of
from ...envs.files import InputError
from ...envs.interfaces.openspiel import Game
from ..senses import Senses, Sight
from .policy import ScriptedPolicy, ViewPolicy

SOLVER, SCRIPT = "cfr", "doctrine"


class Likeness:
    """How like a side's own history a solved one is. `places` is what that one did to the side.

    Only `distance` may depend on the side's present: the rest is shared among its views.
    """

    def __init__(self, view: View) -> None:
        self.view = view
        self.start: Hashable = ()

    def wording(self, events: Log) -> tuple[set[str], list[tuple[set[str], float]]]:
        """The solved events that agree with these, and what it costs to lack each group."""
        return set(map(str, events)), []

    def moved(self, events: Log, places: Any, move: int, roll: tuple[str, ...]) -> Hashable:
        return places

    def distance(self, places: Any) -> float:
        return 0.0


class Tactics:
    likeness: ClassVar[type[Likeness]] = Likeness
    script: ClassVar[type[ScriptedPolicy]] = ScriptedPolicy
    forces: ClassVar[tuple[str, ...]] = ()  # the names of its trained policies that ship
    inert_changes: ClassVar[tuple[str, ...]] = ("story",)  # kinds that have no bearing on play
    # In which the torch learners count points. By default, the spread of random games' scores.
    score_unit: ClassVar[float | None] = None
    usual = SOLVER  # the opponent, if none is chosen
    too_large = SCRIPT  # what plays in the solver's place, in a scenario that is too large for it

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario

    # Policies

    def force(self, name: str, game: Game) -> ViewPolicy:
        raise InputError(f"{name} is not trained for {self.scenario.game}. Use cfr or doctrine.")

    def ready_force(self, name: str, game: Game) -> ViewPolicy | None:
        """The same, or None if it would have to be solved first."""
        return self.force(name, game)

    def trained_force(self, name: str) -> str | None:
        """This force or, failing it, another that learned under the scenario's very rules."""
        return None

    def from_file(self, path: Path, file: Any, game: Game) -> ViewPolicy | None:
        """A policy of a kind that only this game has."""
        return None

    def team(self, game: Game, layers: Any, sees: Sight, activation: str) -> Any:
        """The policy whose networks the assets of each side share. It has their `senses`."""
        raise self._no_assets()

    def team_senses(self, engine: Engine, side: Side, sees: Sight) -> Senses:
        raise self._no_assets()

    def _no_assets(self) -> InputError:
        return InputError(f"The game {self.scenario.game} has no control by asset.")

    def plainer(self) -> Iterable[Scenario]:
        """The scenarios from which a policy can be carried to this one, the plainest first."""
        return [self.scenario]

    def force_scenario(self, name: str) -> Scenario:
        """The one among `plainer` that a force learned."""
        return self.scenario

    def carried(self, policy: ViewPolicy, game: Game) -> ViewPolicy:
        """A policy for one of the `plainer` scenarios, as one for this."""
        return policy

    def check_searchable(self) -> None:
        """Raise InputError if there are too many hidden states for IS-MCTS to weigh."""

    # Explaining the equilibrium

    def pattern(self, view: View, order: Order) -> str:
        """The name of the pattern of play that an order belongs to."""
        return order.kind

    def trivial(self, shares: Mapping[str, float], rare: float) -> list[str]:
        """Why there is no real game, given the share of games that use each kind of order."""
        return []

    def breaking_gain(self) -> float:
        """An exception that gains more than this would break the game."""
        return self.scenario.bounds().score / 4

    # Exceptions

    def betrayed(self, view: View, event: Event) -> tuple[int, Attempt] | None:
        """The slot and the opponent's secret exception, with its outcome, that an event shows."""
        return None

    def is_inert(self, event: Attempted) -> bool:
        """Whether an exception changed nothing that the rest of the game turns on, but a budget."""
        effect = self.scenario.effects[event.effect]
        change = effect.success if event.succeeded else effect.shortfall
        return change is None or change.kind in self.inert_changes

    def is_news(self, event: Event, side: Side) -> bool:
        """Whether the equilibrium's player takes notice of an event, when `side` opposes it."""
        return not (isinstance(event, Attempted) and event.side is side)

    def untried(self, position: Any) -> Any:
        """A position without its count of tries, for a game in which no more will be made."""
        return position

    def essentials(self, position: Any, side: Side) -> tuple[Any, bool]:
        """A position without what can no longer matter to a side, and if the other moves again."""
        return position, True

    # Estimating the solver's size

    def stratum(self, engine: Engine, position: Any, side: Side) -> Hashable:
        """Histories of a side that share this have about as many decisions still to come."""
        rules = engine.rules
        return position.turn, rules.mover(position), slot_of(position), rules.own(position, side)

    def card_rolled(self, position: Any) -> str | None:
        """The card for which a chance node rolls."""
        return None

    def sizes(self) -> dict[str, int]:
        """The keys of the scenario that make it large."""
        return {"turns": self.scenario.turns}


def tactics_of(scenario: Scenario) -> Tactics:
    return extension(scenario, "agents", Tactics)(scenario)


def shipped_forces() -> tuple[str, ...]:
    """Of every built-in game, the default one's first."""
    games = sorted(built_in_games(), key=lambda game: game.game_name() != DEFAULT_GAME)
    return tuple(name for game in games for name in extension(game, "agents", Tactics).forces)


def scripted(game: Game) -> ScriptedPolicy:
    return tactics_of(game.scenario).script(game)
