"""The trained policies that ship. Each file is remade by the training config of its name."""

from pathlib import Path

from ...envs.core import InputError, Scenario, Side
from ...envs.files import CONFIGS
from ...envs.interfaces.openspiel import Game
from ..network import NetworkPolicy
from ..policies.policy_file import SUFFIX, carry_advice, fits, read_policy_file
from .team_policy import TeamPolicy

FORCES = ("mmd", "mmd-medium", "mmd-easy")  # the hardest to exploit first
TEAM = "mappo"  # the campaign's usual force
TEAMS = {
    TEAM: ("mappo-selfplay", "mappo-red"),
    "mappo-selfplay": ("mappo-selfplay",) * 2,
}  # by side


def force_file(name: str) -> Path:
    """A team's is its Red's."""
    return CONFIGS / "policies" / f"{TEAMS[name][Side.RED] if name in TEAMS else name}{SUFFIX}"


def trained_for(scenario: Scenario, name: str) -> bool:
    """Whether the force learned under these very rules, effects included."""
    return fits(read_policy_file(force_file(name), None).header, scenario)


def shipped_force(game: Game, name: str) -> NetworkPolicy | TeamPolicy:
    if not trained_for(game.scenario, name):
        header = read_policy_file(file := force_file(name), None).header
        raise InputError(
            f"{name} is trained for the rules of {header.scenario}, and those of "
            f"{game.scenario.name} differ.{carry_advice(header, game.scenario)} Use cfr or "
            f"doctrine, or train one: ssa-wargame train {file.stem} --scenario ..."
        )
    if name not in TEAMS:
        return NetworkPolicy.load(force_file(name), game)
    teams = [TeamPolicy.load(force_file(part), game) for part in TEAMS[name]]
    return TeamPolicy(game, {side: teams[side].layers[side] for side in Side})
