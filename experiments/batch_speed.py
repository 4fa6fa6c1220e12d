"""How fast the batch environment steps, beside OpenSpiel's C++ Leduc poker driven from Python."""

import random
from time import perf_counter
from typing import Any, NamedTuple

import pyspiel

from ..envs import ssa_proximity_v0
from ..envs.core.loading import DEFAULT_SCENARIO, ScenarioSource
from ..envs.interfaces.batch import BatchEnv
from .env_speed import Timing, total

TARGET_RATE = 5e6  # decisions a second
TARGET_RATIO = 10.0
ROUNDS = 20
TERMINAL = int(pyspiel.PlayerId.TERMINAL)  # comparing with the enum itself is slow


class BatchComparison(NamedTuple):
    batch: Timing
    leduc: Timing
    setup_seconds: float  # compiling the tables, which is not in the timing

    @property
    def ratio(self) -> float:
        return self.batch.steps_per_second / self.leduc.steps_per_second


def time_batch(env: BatchEnv, seconds: float) -> Timing:
    """Random legal actions, each answered with a new observation and mask."""
    steps, start = 0, perf_counter()
    while (spent := perf_counter() - start) < seconds or not steps:
        steps += len(env.step(env.sample()).observation)
    return Timing(steps, spent)


def time_leduc(game: Any, seconds: float, rng: random.Random) -> Timing:
    """The same work: a tensor and the legal actions at each decision. Deals are not counted."""
    steps, start = 0, perf_counter()
    while (spent := perf_counter() - start) < seconds or not steps:
        state = game.new_initial_state()
        while (mover := state.current_player()) != TERMINAL:
            if mover >= 0:
                state.information_state_tensor(mover)
                steps += 1
            state.apply_action(rng.choice(state.legal_actions()))  # Leduc's deals are uniform
        state.returns()
    return Timing(steps, spent)


def compare_batch(
    scenario: ScenarioSource = DEFAULT_SCENARIO,
    games: int = 4096,
    seconds: float = 5.0,
    seed: int = 0,
) -> BatchComparison:
    """Time each for `seconds` on one core, in alternating rounds, so other load falls on both."""
    start = perf_counter()
    env = ssa_proximity_v0.batch_env(scenario, games, seed)
    setup = perf_counter() - start
    leduc, rng, share = pyspiel.load_game("leduc_poker"), random.Random(seed), seconds / ROUNDS
    rounds = [(time_batch(env, share), time_leduc(leduc, share, rng)) for _ in range(ROUNDS)]
    ours, theirs = map(total, zip(*rounds, strict=True))
    return BatchComparison(ours, theirs, setup)
