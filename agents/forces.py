"""The trained policies that ship. Each is remade by the training config of its name."""

from pathlib import Path

from ..envs import InputError, ProximityGame, Scenario, load_engine
from ..envs.files import CONFIGS
from .network import NetworkPolicy
from .policy_file import SUFFIX, carry_advice, fits, read_policy_file
from .solver.memory import check_scenario

SOLVER = "cfr"
FORCES = ("mmd", "mmd-medium", "mmd-easy")  # the hardest to exploit first


def force_file(name: str) -> Path:
    return CONFIGS / "policies" / f"{name}{SUFFIX}"


def trained_for(scenario: Scenario, name: str) -> bool:
    """Whether the force learned under these very rules, effects included."""
    return fits(read_policy_file(force_file(name), None).header, scenario)


def able_player(spec: str, scenario: Scenario) -> str:
    """`spec`, or the solver or else doctrine for a force that never learned this scenario."""
    if spec not in FORCES or trained_for(scenario, spec):
        return spec
    try:
        check_scenario(load_engine(scenario))
    except InputError:
        return "doctrine"
    return SOLVER


def shipped_force(game: ProximityGame, name: str) -> NetworkPolicy:
    if not trained_for(game.scenario, name):
        advice = carry_advice(read_policy_file(force_file(name), None).header, game.scenario)
        raise InputError(
            f"{name} is trained for the rules of capstone, and those of {game.scenario.name} "
            f"differ.{advice} Use cfr or doctrine, or train one: "
            f"ssa-wargame train {name} --scenario ..."
        )
    return NetworkPolicy.load(force_file(name), game)
