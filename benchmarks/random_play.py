"""Random legal play through each public interface, as work to be timed.

Each decision is a step, and comes with its observation and mask. Resets and rolls take time but
are not steps. Nothing here imports the project, so it can drive any release, or another library.
"""

from collections.abc import Callable
from random import Random
from typing import Any

import pyspiel

from .timing import Work

TERMINAL = int(pyspiel.PlayerId.TERMINAL)  # comparing with the enum itself is slow
Choose = Callable[[str, Any], int]  # from an agent and its mask


def from_spaces(env: Any, seed: int) -> Choose:
    """PettingZoo's usual way."""
    for number, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seed + number)
    return lambda agent, mask: env.action_space(agent).sample(mask)


def from_masks(seed: int, idle: float = 0) -> Choose:
    """As PettingZoo's `performance_benchmark` does, but with action 0 in an `idle` share."""
    dice = Random(seed)
    return lambda agent, mask: (
        0 if idle and dice.random() < idle else dice.choice(mask.nonzero()[0].tolist())
    )


def aec_games(env: Any, choose: Choose, seed: int) -> Work:
    env.reset(seed=seed)

    def game() -> int:
        steps = 0
        env.reset()
        for agent in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(choose(agent, observation["action_mask"]))
                steps += 1
        return steps

    return game


def parallel_games(env: Any, choose: Choose, seed: int) -> Work:
    """A step is one call, for all the agents together."""
    env.reset(seed=seed)

    def game() -> int:
        steps, (seen, _) = 0, env.reset()
        while env.agents:
            seen, *_ = env.step({a: choose(a, seen[a]["action_mask"]) for a in env.agents})
            steps += 1
        return steps

    return game


def batch_steps(env: Any) -> Work:
    return lambda: len(env.step(env.sample()).observation)


def openspiel_games(game: Any, seed: int) -> Work:
    """Every chance outcome is taken to be as likely as another, as in Leduc poker they are."""
    dice = Random(seed)

    def play() -> int:
        steps, state = 0, game.new_initial_state()
        while (mover := state.current_player()) != TERMINAL:
            if mover >= 0:
                state.information_state_tensor(mover)
                steps += 1
            state.apply_action(dice.choice(state.legal_actions()))
        state.returns()
        return steps

    return play
