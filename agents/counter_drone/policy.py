"""The policy `doctrine-cfr`: shipped, or solved once and kept in the user's folder."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from ...envs.core import InputError, Side, View
from ...envs.counter_drone import doctrine
from ...envs.counter_drone.board import Raid, Scope, Site
from ...envs.counter_drone.doctrine import NO_ORDER, RULE_COUNT
from ...envs.files import CONFIGS, home
from ...envs.interfaces.openspiel import Game
from ..policies.policy import Probabilities, ViewPolicy
from ..policies.policy_file import SUFFIX, PolicyFile, damaged, read_policy_file, write_policy_file
from ..solver.bucket_strategy import BucketStrategy
from . import buckets

NAME, KIND = "doctrine-cfr", "doctrine-buckets"
SHIPPED = CONFIGS / "policies" / "counter_drone"
ITERATIONS = 1_000_000
SMALL_ITERATIONS = 8_000_000  # each is quicker there, and the buckets are finer


class Mix(NamedTuple):
    """One decision's choices: Blue's doctrine rules, or Red's own actions."""

    actions: list[int]  # that each gives, or NO_ORDER
    weights: list[float]
    costs: list[float] | None  # None where the script answers


def widths(site: Site) -> tuple[int, int]:
    return RULE_COUNT, 1 + 3 * site.sectors


def scripts(site: Site) -> list[BucketStrategy]:
    return [BucketStrategy.scripted(width) for width in widths(site)]


def mix_at(site: Site, strategies: Sequence[BucketStrategy], own: Scope | Raid) -> Mix:
    """The weights that choose the order. Both play and advice get theirs here."""
    side = int(isinstance(own, Raid))
    actions, weights = [NO_ORDER] * (width := widths(site)[side]), [0.0] * width
    if isinstance(own, Raid):
        buckets.reds_actions(site, own, actions)
        key = buckets.reds_bucket(site, own)
    else:
        doctrine.apply_rules(site, own, actions)
        key = buckets.blues_bucket(site, own, actions)
    if (row := strategies[side].row(key)) is not None:
        levels = zip(strategies[side].levels[row].tolist(), actions, strict=True)
        weights = [level * (action != NO_ORDER) for level, action in levels]
        if total := sum(weights):
            return Mix(actions, [w / total for w in weights], strategies[side].costs[row].tolist())
    if isinstance(own, Raid):
        doctrine.scripted_launch(site, own, weights)
    else:
        weights[doctrine.scripted_rule(site, own, actions)] = 1.0
    return Mix(actions, weights, None)


class DoctrinePolicy(ViewPolicy):
    """It goes by the present alone, so it plays on after any exception."""

    heeds_announcements = False

    def __init__(
        self, game: Game, strategies: Sequence[BucketStrategy], iterations: int = 0
    ) -> None:
        super().__init__(game)
        self.strategies, self.iterations = strategies, iterations
        self._site: Site = game.scenario.site  # type: ignore[attr-defined]
        self._chances = lru_cache(2**16)(self._find_chances)

    def probabilities(self, view: View) -> Probabilities:
        return self._chances(view.own).copy()

    def _find_chances(self, own: Scope | Raid) -> Probabilities:
        chances = np.zeros(self.game.engine.num_actions)
        actions, weights, _ = mix_at(self._site, self.strategies, own)
        np.add.at(chances, actions, weights)
        return chances

    def save(self, path: Path, seed: int = 0) -> None:
        arrays = {
            f"{side.key}.{name}": array
            for side in Side
            for name, array in self.strategies[side]._asdict().items()
        }
        origin = {"buckets": buckets.VERSION, "iterations": self.iterations, "seed": seed}
        write_policy_file(path, self.game.scenario, KIND, arrays, origin)

    @classmethod
    def from_file(cls, path: Path, file: PolicyFile, game: Game) -> Self:
        origin: dict[str, Any] = file.header.origin
        if origin.get("buckets") != buckets.VERSION:
            raise InputError(f"{path}: made for other buckets than this release's. Solve it again.")
        try:
            parts: Any = (
                [file.arrays[f"{s.key}.{n}"] for n in BucketStrategy._fields] for s in Side
            )
            policy = cls(game, [*map(BucketStrategy._make, parts)], int(origin["iterations"]))
        except (KeyError, TypeError, ValueError):
            raise damaged(path, "a part of it is missing") from None
        if not all(map(BucketStrategy.is_sound, policy.strategies, widths(policy._site))):
            raise damaged(path, "its strategies do not fit the scenario")
        return policy


def file_name(game: Game) -> str:
    return f"{game.scenario.policy_digest[:16]}-buckets-{buckets.VERSION}{SUFFIX}"


def known_policy(game: Game) -> DoctrinePolicy | None:
    """The scenario's policy, if it needs no solving."""
    for path in (*SHIPPED.glob(f"*-{file_name(game)}"), home() / "solved" / file_name(game)):
        with suppress(InputError):  # what is missing or damaged is solved again
            return DoctrinePolicy.from_file(path, read_policy_file(path, game.scenario), game)
    return None


def solve(game: Game, iterations: int = ITERATIONS, seed: int = 0) -> DoctrinePolicy:
    from .sampled import sampler_of

    sampler = sampler_of(game.scenario, seed)
    while sampler.iterations < iterations:  # in slices, so that Ctrl-C is heard
        sampler.iterate(min(2000, iterations - sampler.iterations))
    return DoctrinePolicy(game, [*map(sampler.strategy, Side)], iterations)


def solved_policy(game: Game) -> DoctrinePolicy:
    if known := known_policy(game):
        return known
    scenario: Any = game.scenario
    policy = solve(game, SMALL_ITERATIONS if buckets.is_small(scenario.site) else ITERATIONS)
    with suppress(OSError):  # a folder that cannot be written costs only a second solve
        policy.save(home() / "solved" / file_name(game))
    return policy
