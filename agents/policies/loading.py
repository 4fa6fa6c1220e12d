"""From what a user gives to a policy: a name, a policy file, `module:factory`, or an object."""

import os
from collections.abc import Callable
from difflib import get_close_matches
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from open_spiel.python.policy import Policy

from ...envs.core import InputError, Scenario, load_engine
from ...envs.core.user_code import REFERENCE, imported
from ...envs.interfaces.openspiel import Game, load_game
from .. import talker
from ..network import NetworkPolicy
from ..solver.memory import check_scenario
from ..solver.policy import NearestPolicy, SolvedPolicy
from ..solver.solution import Solution
from ..solver.stored_solutions import solved_policy
from .openspiel_cfr import ALGORITHMS, solve
from .own_policy import OwnPolicy, for_each_side, takes
from .policy import RandomPolicy, ViewPolicy
from .policy_file import CARRY, SOLVED, SUFFIX, TABLE, carried_from, read_policy_file
from .search import SearchPolicy
from .staff import STAFF, StaffPolicy
from .tactics import SCRIPT, SOLVER, scripted, shipped_forces, tactics_of
from .wrappers import BySide, Normalised

NAMED: dict[str, Callable[[Game], Policy]] = {
    "random": RandomPolicy,
    SCRIPT: scripted,
    SOLVER: solved_policy,
    "cfr-nearest": lambda game: NearestPolicy(game, solved_policy(game).solution),
    STAFF: lambda game: StaffPolicy(load_policy(solver_or_next_best(game.scenario), game)),
    **{f"openspiel-{name}": partial(solve, algorithm=name) for name in ALGORITHMS},
    "openspiel-ismcts": SearchPolicy,
}
SOLVERS = ("cfr", "cfr-nearest", *(f"openspiel-{name}" for name in ALGORITHMS))


def policy_names() -> tuple[str, ...]:
    names = list(NAMED)
    return (*names[:4], *shipped_forces(), *names[4:])


def load_policy(spec: Any, game: Game, carry: bool = False, normalise: bool = False) -> Policy:
    """An OpenSpiel policy that plays either side of `game`. A bad spec raises InputError.

    `spec` may also be whatever a factory may return, such as a function or a torch module. With
    `normalise`, the chances of the user's own policy are rescaled over the legal actions.

    With `carry`, or `+carry` after the spec, a file or a force may come from the same scenario
    without its cards or under other comms, and a solver's name means its solution of the scenario
    with neither. Any other policy is made for `game` itself.

    A `module:factory` spec runs the user's code, so never take one from an untrusted file.
    """
    game = load_game(game)
    if not isinstance(spec, str | PathLike):
        name = getattr(spec, "__name__", type(spec).__name__)
        policy = _from_object(spec, game, name, normalise)
        return carry_policy(policy, game) if carry and isinstance(policy, ViewPolicy) else policy
    text, tactics = fspath(spec), tactics_of(game.scenario)
    if isinstance(spec, str):
        if spec.endswith(CARRY):
            return load_policy(spec.removesuffix(CARRY), game, True, normalise)
        if carry and spec in SOLVERS:
            return carry_policy(NAMED[spec](load_game(next(iter(tactics.plainer())))), game)
        if carry and spec in shipped_forces():
            return carry_policy(load_policy(spec, load_game(tactics.force_scenario(spec))), game)
        if spec in shipped_forces():
            return tactics.force(spec, game)
        if spec in NAMED:
            return NAMED[spec](game)
        if _is_factory(spec):
            return _from_factory(spec, game, normalise)
    path = Path(os.path.expanduser(text))  # noqa: PTH111 (pathlib raises on an unknown ~user)
    if os.path.isfile(path):  # noqa: PTH113 (pathlib raises on a name that is too long)
        return _carried_file(path, game) if carry else _from_file(path, game)
    choices = f"A policy is a name ({', '.join(policy_names())}), a policy file, or module:factory."
    if text and os.path.isdir(path):  # noqa: PTH112
        inside = min(path.glob(f"*{SUFFIX}"), default=None)
        hint = f"Did you mean {inside}?" if inside else choices
        raise InputError(f"{text}: a folder, not a policy file. {hint}")
    near = get_close_matches(text.lower(), policy_names(), n=1)
    hint = f" Did you mean {near[0]!r}?" if near else ""
    raise InputError(f"{text}: no such policy or file.{hint} {choices}")


def carry_policy(policy: ViewPolicy, game: Game) -> ViewPolicy:
    """`policy` as one for `game`. InputError if the two differ in more than cards and comms."""
    own, scenario = policy.game.scenario, game.scenario
    tactics = tactics_of(scenario)
    if own.policy_digest == scenario.policy_digest:
        return policy
    if own.policy_digest not in {plain.policy_digest for plain in tactics.plainer()}:
        raise InputError(
            f"A policy for {own.name} cannot be carried to {scenario.name}: their rules differ in "
            "more than added cards and a preset of comms."
        )
    return tactics.carried(policy, game)


def able_player(spec: str, scenario: Scenario) -> str:
    """`spec` or, for a force that never learned this scenario, the next best player."""
    if spec not in shipped_forces() or scenario.in_words:
        return spec
    return tactics_of(scenario).trained_force(spec) or solver_or_next_best(scenario)


def usual_player(scenario: Scenario) -> str:
    """The policy that takes a seat for which none is named. `able_player` may yet replace it."""
    usual = "llm" if scenario.in_words else tactics_of(scenario).usual
    return solver_or_next_best(scenario) if usual == SOLVER else usual


def solver_or_next_best(scenario: Scenario) -> str:
    try:
        check_scenario(load_engine(scenario))
    except InputError:
        return tactics_of(scenario).too_large
    return SOLVER


def spec_beside(spec: str, folder: Path) -> str:
    """A spec from a config in `folder`, as one that means the same from anywhere."""
    if spec.endswith(CARRY):
        return spec_beside(spec.removesuffix(CARRY), folder) + CARRY
    if spec in policy_names() or _is_factory(spec):
        return spec
    path = os.path.abspath(folder / os.path.expanduser(spec))  # noqa: PTH100, PTH111
    return path if spec.endswith(SUFFIX) or os.path.isfile(path) else spec  # noqa: PTH113


def runs_code(spec: str) -> bool:
    """Whether loading a spec would import the module that it names."""
    return runs_code(spec.removesuffix(CARRY)) if spec.endswith(CARRY) else _is_factory(spec)


def _is_factory(spec: str) -> bool:
    return bool(REFERENCE.fullmatch(spec)) and not spec.endswith(SUFFIX)


def _from_file(path: Path, game: Game) -> Policy:
    file = read_policy_file(path, game.scenario)
    if file.header.kind == SOLVED:
        return SolvedPolicy(game, Solution.from_file(path, file))
    if file.header.kind == talker.KIND:
        return talker.Talker.from_file(path, file, game)
    if file.header.kind == TABLE:
        return NearestPolicy(game, Solution.from_file(path, file))
    own = tactics_of(game.scenario).from_file(path, file, game)
    return own or NetworkPolicy.from_file(path, file, game)


def _carried_file(path: Path, game: Game) -> Policy:
    plain = carried_from(read_policy_file(path, None).header, game.scenario)
    return carry_policy(_from_file(path, load_game(plain) if plain else game), game)


def _from_factory(spec: str, game: Game, normalise: bool) -> Policy:
    factory = imported(spec)
    if not callable(factory) or not takes(factory, 1):
        raise InputError(f"{spec}: a factory is a function or class that takes the game.")
    return _from_object(factory(game), game, spec, normalise)


def _from_object(made: Any, game: Game, name: str, normalise: bool) -> Policy:
    if _answers_states(made):
        return Normalised(game, made) if normalise else made
    parts = for_each_side(made, game, name)
    if made is not parts[0] and any(
        isinstance(part, str | PathLike) or _answers_states(part) for part in parts
    ):
        return BySide(game, [load_policy(part, game, normalise=normalise) for part in parts])
    return OwnPolicy(game, made, name, normalise)


def _answers_states(made: Any) -> bool:
    return callable(getattr(made, "action_probabilities", None))
