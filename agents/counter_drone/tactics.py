"""What the agents know of the counter-drone game."""

from pathlib import Path

from ...envs.core import InputError, Order, Side, View
from ...envs.counter_drone.doctrine import ENGAGE, RULE_COUNT, RULES, apply_rules
from ...envs.counter_drone.game import TABULATED_TRACKS, CounterDrone
from ...envs.interfaces.openspiel import Game
from ..policies.policy import ViewPolicy
from ..policies.policy_file import PolicyFile
from ..policies.tactics import Tactics
from .policy import KIND, NAME, DoctrinePolicy, known_policy, solved_policy


class DroneTactics(Tactics):
    scenario: CounterDrone
    forces = (NAME,)
    too_large = NAME
    inert_changes = ("story", "learn")

    def force(self, name: str, game: Game) -> ViewPolicy:
        return solved_policy(game) if name == NAME else super().force(name, game)

    def ready_force(self, name: str, game: Game) -> ViewPolicy | None:
        return known_policy(game) if name == NAME else super().force(name, game)

    def trained_force(self, name: str) -> str | None:
        return name if name == NAME else None

    def from_file(self, path: Path, file: PolicyFile, game: Game) -> ViewPolicy | None:
        return DoctrinePolicy.from_file(path, file, game) if file.header.kind == KIND else None

    def check_searchable(self) -> None:
        if self.scenario.arrivals > TABULATED_TRACKS:
            raise InputError(f"{self.scenario.name} is too large for IS-MCTS. Use {NAME}.")

    def pattern(self, view: View, order: Order) -> str:
        """For Blue, the first doctrine rule that gives the order."""
        if view.side is Side.RED:
            return order.kind
        apply_rules(self.scenario.site, view.own, actions := [0] * RULE_COUNT)
        named = (RULES[rule] for rule in range(ENGAGE) if actions[rule] == (order.target or 0))
        return next(named, order.kind)

    def sizes(self) -> dict[str, int]:
        scenario = self.scenario
        sizes = {"turns": scenario.turns, "lanes": scenario.lanes, "sectors": len(scenario.sectors)}
        return sizes | {
            "blue.effectors": len(scenario.targets),
            "sensor.looks": scenario.sensor.looks,
        }
