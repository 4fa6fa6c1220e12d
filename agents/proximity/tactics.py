"""What the agents know of the proximity game beyond its rules."""

from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any

from ...envs.core import Engine, Scenario, Side, View
from ...envs.core.events import Event
from ...envs.files import InputError
from ...envs.interfaces.openspiel import Game
from ...envs.proximity.events import Drained
from ...envs.proximity.orders import Attempt
from ...envs.proximity.position import Blue, Position, Red
from ...envs.proximity.scenario import Settings
from ..policies.policy import ViewPolicy
from ..policies.policy_file import PolicyFile, carried_from, read_header
from ..policies.tactics import Tactics
from ..senses import Senses, Sight
from . import team_policy, transfer
from .likeness import ProximityLikeness
from .patterns import pattern
from .script import ProximityScript
from .shipped import FORCES, TEAMS, force_file, shipped_force, trained_for
from .team_senses import TeamSenses

MAX_PLACINGS = 500  # to imagine a hidden state, every one that fits the view is weighed
BREAKING_SHARE = 0.5  # of what Red scores for one turn close to its target


class ProximityTactics(Tactics):
    scenario: Settings
    likeness, script = ProximityLikeness, ProximityScript
    forces = (*FORCES, *TEAMS)
    score_unit = 1.0
    usual = FORCES[0]
    inert_changes = ("story", "score")

    def force(self, name: str, game: Game) -> ViewPolicy:
        return shipped_force(game, name) if name in self.forces else super().force(name, game)

    def trained_force(self, name: str) -> str | None:
        own = (each for each in (name, TEAMS[0]) if each in self.forces)
        return next((each for each in own if trained_for(self.scenario, each)), None)

    def from_file(self, path: Path, file: PolicyFile, game: Game) -> ViewPolicy | None:
        is_team = file.header.kind in team_policy.KINDS
        return team_policy.TeamPolicy.from_file(path, file, game) if is_team else None

    def team(self, game: Game, layers: Any, sees: Sight, activation: str) -> Any:
        return team_policy.TeamPolicy(game, layers, sees, activation)

    def team_senses(self, engine: Engine, side: Side, sees: Sight) -> Senses:
        return TeamSenses(engine, side, sees)

    def plainer(self) -> Iterable[Scenario]:
        return transfer.plainer(self.scenario)

    def force_scenario(self, name: str) -> Scenario:
        own = name in self.forces and carried_from(read_header(force_file(name)), self.scenario)
        return own or self.scenario

    def carried(self, policy: ViewPolicy, game: Game) -> ViewPolicy:
        return transfer.carried(policy, game)

    def check_searchable(self) -> None:
        scenario = self.scenario
        placings = (2 * len(scenario.sentinels) + 1) ** len(scenario.red.vehicles)
        if placings > MAX_PLACINGS:
            raise InputError(
                f"{scenario.name} is too large for IS-MCTS: it would weigh {placings:,} placings "
                f"of Red's vehicles at each step, and the limit is {MAX_PLACINGS:,}. Use doctrine."
            )

    def pattern(self, view: Any, order: Any) -> str:
        return pattern(view, order)

    def trivial(self, shares: Mapping[str, float], rare: float) -> list[str]:
        reasons = []
        if shares["shadow"] < rare:
            reasons.append("Red almost never leaves its lurking place.")
        elif shares["close"] < rare:
            reasons.append("Red almost never goes close, so Blue has nothing to catch.")
        if all(shares[kind] < rare for kind in ("optical", "radar")):
            reasons.append("Blue almost never looks, so its reports play no part.")
        return self.scenario.names.shown(reasons)

    def breaking_gain(self) -> float:
        return BREAKING_SHARE * abs(self.scenario.score.close_to_target)

    def betrayed(self, view: View, event: Event) -> tuple[int, Attempt] | None:
        """A secret drain shows only by its loss."""
        if isinstance(event, Drained):
            for name, effect in view.scenario.effects_of(view.side.opponent).items():
                for chance, change in ((1.0, effect.success), (0.0, effect.shortfall)):
                    if change and change.kind == "drain":
                        return event.slot, Attempt(name, None, chance)
        return None

    def is_news(self, event: Event, side: Side) -> bool:
        """A drain is news only where one of the side's cards could have made it."""
        if not isinstance(event, Drained):
            return super().is_news(event, side)
        effects = (self.scenario.card(name).effect for name in self.scenario.cards)
        return any(c.kind == "drain" for e in effects if e.belongs_to(side) for c in e.changes)

    def essentials(self, position: Position, side: Side) -> tuple[Position, bool]:
        red = position.red
        if position.turn > self.scenario.turns and side is Side.BLUE:
            # At the final call, only Red's places count.
            return position._replace(blue=Blue(0, 0), red=Red(0, red.places), conditions=()), False
        return self.untried(position), True

    def untried(self, position: Position) -> Position:
        blue, red = position.blue, position.red
        if blue.tried or red.tried:
            return position._replace(blue=blue._replace(tried=()), red=red._replace(tried=()))
        return position

    def stratum(self, engine: Engine, position: Position, side: Side) -> Hashable:
        played = position.own(side.opponent).played
        spent = tuple(name for name in played if self.scenario.card(name).open)
        due = () if side else tuple(report.look for report in position.reports)
        return position.turn, position.phase, position.slot, position.own(side), due, spent

    def card_rolled(self, position: Position) -> str | None:
        return position.card

    def sizes(self) -> dict[str, int]:
        scenario = self.scenario
        return {
            "turns": scenario.turns,
            "red.vehicles": len(scenario.red.vehicles),
            "blue.orders_per_turn": scenario.blue.orders_per_turn,
            "blue.sentinels": len(scenario.sentinels),
            "cards": len(scenario.cards),
        }
