"""How fast the PettingZoo environment steps, beside PettingZoo's own tic-tac-toe."""

import random
from collections.abc import Iterable
from importlib.util import find_spec
from time import perf_counter
from typing import NamedTuple

import pettingzoo

from ..envs import ssa_proximity_v0
from ..envs.core import InputError
from ..envs.core.loading import DEFAULT_SCENARIO, ScenarioSource

TARGET_RATIO = 2.0


class Timing(NamedTuple):
    steps: int  # moves made; the closing `step(None)` calls take time but do not count
    seconds: float

    @property
    def steps_per_second(self) -> float:
        return self.steps / self.seconds


class Comparison(NamedTuple):
    wargame: Timing
    tictactoe: Timing

    @property
    def ratio(self) -> float:
        return self.wargame.steps_per_second / self.tictactoe.steps_per_second


def time_games(env: pettingzoo.AECEnv, games: int, rng: random.Random | None = None) -> Timing:
    """Play games of masked random actions in PettingZoo's usual loop, resets included.

    Actions come from the environment's own action space, or from `rng` if there is one.
    """
    steps, start = 0, perf_counter()
    for _ in range(games):
        env.reset()
        for agent in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
                continue
            mask = observation["action_mask"]
            env.step(
                rng.choice(mask.nonzero()[0].tolist())
                if rng
                else env.action_space(agent).sample(mask)
            )
            steps += 1
    return Timing(steps, perf_counter() - start)


def compare_speeds(
    scenario: ScenarioSource = DEFAULT_SCENARIO,
    games: int = 20_000,
    seed: int = 0,
    same_sampler: bool = False,
) -> Comparison:
    """Time both environments in alternating batches, so that other load falls on both alike.

    There is no warm-up: the time includes filling the engine's caches. With `same_sampler`,
    both draw actions as PettingZoo's `performance_benchmark` does, and not from their spaces.
    """
    envs = ssa_proximity_v0.env(scenario), _tictactoe()
    for env in envs:
        env.reset(seed=seed)
        for number, agent in enumerate(env.possible_agents):
            env.action_space(agent).seed(seed + number)
    rng = random.Random(seed) if same_sampler else None
    batches = [min(100, games - done) for done in range(0, games, 100)]
    rounds = [[time_games(env, batch, rng) for env in envs] for batch in batches]
    return Comparison(*map(total, zip(*rounds, strict=True)))


def total(timings: Iterable[Timing]) -> Timing:
    steps, seconds = zip(*timings, strict=True)
    return Timing(sum(steps), sum(seconds))


def _tictactoe() -> pettingzoo.AECEnv:
    if find_spec("pygame") is None:
        raise InputError("PettingZoo's tic-tac-toe needs pygame. Run: pip install pygame-ce")
    from pettingzoo.classic.tictactoe import tictactoe

    return tictactoe.env()
