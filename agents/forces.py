"""The trained policies that ship. Each file is remade by the training config of its name."""

from pathlib import Path

from ..envs import InputError, ProximityGame, Scenario, Side, load_engine
from ..envs.files import CONFIGS
from .network import NetworkPolicy
from .policy_file import SUFFIX, carry_advice, fits, read_policy_file
from .solver.memory import check_scenario
from .team_policy import TeamPolicy

SOLVER = "cfr"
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


def able_player(spec: str, scenario: Scenario) -> str:
    """`spec` or, for a force that never learned this scenario, the team, the solver or doctrine."""
    if spec not in (*FORCES, *TEAMS) or trained_for(scenario, spec):
        return spec
    if trained_for(scenario, TEAM):
        return TEAM
    try:
        check_scenario(load_engine(scenario))
    except InputError:
        return "doctrine"
    return SOLVER


def shipped_force(game: ProximityGame, name: str) -> NetworkPolicy | TeamPolicy:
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
