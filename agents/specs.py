"""From what a user types to a policy: a name, a policy file, or `module:factory`."""

import os
from collections.abc import Callable
from difflib import get_close_matches
from functools import partial
from os import PathLike, fspath
from pathlib import Path

from open_spiel.python.policy import Policy

from ..envs import InputError, ProximityGame, load_game
from ..envs.kin import plainer
from .carry import carry_policy
from .doctrine import DoctrinePolicy
from .forces import FORCES, TEAMS, force_file, shipped_force
from .ismcts import SearchPolicy
from .network import NetworkPolicy
from .openspiel_cfr import ALGORITHMS, solve
from .own_policy import OwnPolicy, takes
from .policy import RandomPolicy
from .policy_file import CARRY, SOLVED, SUFFIX, carried_from, read_policy_file
from .solver.library import solved_policy
from .solver.policy import NearestPolicy, SolvedPolicy
from .solver.solution import Solution
from .team_policy import KINDS as TEAM_KINDS
from .team_policy import TeamPolicy
from .user_code import REFERENCE, imported

NAMED: dict[str, Callable[[ProximityGame], Policy]] = {
    "random": RandomPolicy,
    "doctrine": DoctrinePolicy,
    "cfr": solved_policy,
    "cfr-nearest": lambda game: NearestPolicy(game, solved_policy(game).solution),
    **{name: partial(shipped_force, name=name) for name in (*FORCES, *TEAMS)},
    **{f"openspiel-{name}": partial(solve, algorithm=name) for name in ALGORITHMS},
    "openspiel-ismcts": SearchPolicy,
}
POLICY_NAMES = tuple(NAMED)
SOLVERS = ("cfr", "cfr-nearest", *(f"openspiel-{name}" for name in ALGORITHMS))
CHOICES = f"A policy is a name ({', '.join(NAMED)}), a policy file, or module:factory."


def load_policy(spec: str | PathLike[str], game: ProximityGame, carry: bool = False) -> Policy:
    """An OpenSpiel policy that plays either side of `game`. A bad spec raises InputError.

    With `carry`, or `+carry` after the spec, a file or a force may come from the same scenario
    without its cards or under other comms, and a solver's name means its solution of the scenario
    with neither. Any other policy is made for `game` itself.

    A `module:factory` spec runs the user's code, so never take one from an untrusted file.
    """
    text = fspath(spec)
    if isinstance(spec, str):
        if spec.endswith(CARRY):
            return load_policy(spec.removesuffix(CARRY), game, carry=True)
        if carry and spec in SOLVERS:
            return carry_policy(NAMED[spec](load_game(next(plainer(game.scenario)))), game)
        if carry and spec in FORCES:
            return _carried_file(force_file(spec), game)
        if carry and spec in TEAMS:
            plain = carried_from(read_policy_file(force_file(spec), None).header, game.scenario)
            return carry_policy(shipped_force(load_game(plain) if plain else game, spec), game)
        if spec in NAMED:
            return NAMED[spec](game)
        if _is_factory(spec):
            return _from_factory(spec, game)
    path = Path(os.path.expanduser(text))  # noqa: PTH111 (pathlib raises on an unknown ~user)
    if os.path.isfile(path):  # noqa: PTH113 (pathlib raises on a name that is too long)
        return _carried_file(path, game) if carry else _from_file(path, game)
    if text and os.path.isdir(path):  # noqa: PTH112
        inside = min(path.glob(f"*{SUFFIX}"), default=None)
        hint = f"Did you mean {inside}?" if inside else CHOICES
        raise InputError(f"{text}: a folder, not a policy file. {hint}")
    near = get_close_matches(text.lower(), NAMED, n=1)
    hint = f" Did you mean {near[0]!r}?" if near else ""
    raise InputError(f"{text}: no such policy or file.{hint} {CHOICES}")


def spec_beside(spec: str, folder: Path) -> str:
    """A spec from a config in `folder`, as one that means the same from anywhere."""
    if spec.endswith(CARRY):
        return spec_beside(spec.removesuffix(CARRY), folder) + CARRY
    if spec in NAMED or _is_factory(spec):
        return spec
    path = os.path.abspath(folder / os.path.expanduser(spec))  # noqa: PTH100, PTH111
    return path if spec.endswith(SUFFIX) or os.path.isfile(path) else spec  # noqa: PTH113


def _is_factory(spec: str) -> bool:
    return bool(REFERENCE.fullmatch(spec)) and not spec.endswith(SUFFIX)


def _from_file(path: Path, game: ProximityGame) -> Policy:
    file = read_policy_file(path, game.scenario)
    if file.header.kind == SOLVED:
        return SolvedPolicy(game, Solution.from_file(path, file))
    if file.header.kind in TEAM_KINDS:
        return TeamPolicy.from_file(path, file, game)
    return NetworkPolicy.from_file(path, file, game)


def _carried_file(path: Path, game: ProximityGame) -> Policy:
    plain = carried_from(read_policy_file(path, None).header, game.scenario)
    return carry_policy(_from_file(path, load_game(plain) if plain else game), game)


def _from_factory(spec: str, game: ProximityGame) -> Policy:
    factory = imported(spec)
    if not callable(factory) or not takes(factory, 1):
        raise InputError(f"{spec}: a factory is a function or class that takes the game.")
    made = factory(game)
    if callable(getattr(made, "action_probabilities", None)):
        return made
    return OwnPolicy(game, made, spec)
