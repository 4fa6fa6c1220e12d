"""The trained policies that ship. Each file is remade by the training config of its name."""

from pathlib import Path

from ...envs.core import InputError, Scenario, Side
from ...envs.files import CONFIGS
from ...envs.interfaces.openspiel import Game
from ..network import NetworkPolicy
from ..policies.policy_file import SUFFIX, carry_advice, fits, read_policy_file
from ..talker import Talker
from .team_policy import TeamPolicy

LEVELS = ("mmd", "mmd-medium", "mmd-easy")  # the hardest to exploit first
TALK = ("talk-blue", "talk-red")  # by side: the run in which it talks, and the other does not
WARY, TALKER = "mmd-wary", "mmd-talker"  # the silent sides of those runs, and the talking ones
FORCES = (WARY, TALKER, *LEVELS)  # the usual one first
TEAMS = ("mappo", "mappo-selfplay")  # likewise, for the campaign


def force_file(name: str) -> Path:
    """Or the file of its Red."""
    stem = {TALKER: TALK[Side.RED], WARY: TALK[Side.BLUE]}.get(name, name)
    return CONFIGS / "policies" / f"{stem}{SUFFIX}"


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
    if name not in (WARY, TALKER):
        return (TeamPolicy if name in TEAMS else NetworkPolicy).load(force_file(name), game)
    blue, red = runs = [Talker.load(force_file(run), game) for run in TALK]
    if name == WARY:
        return NetworkPolicy(
            game, {side: runs[side.opponent].layers[side] for side in Side}, "relu"
        )
    return Talker(game, {side: runs[side].layers[side] for side in Side}, {**blue.talk, **red.talk})
