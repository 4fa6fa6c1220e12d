"""Whole games from batch environments, with each information state observed only once.

Thousands of games pass through far fewer information states, so a network is asked about each
once, and a decision is kept as the number of a row.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...envs.core import Side
from ...envs.interfaces.batch import BatchEnv, Games
from ...envs.tensors import Tensor

Numbers = NDArray[np.intp]
Actor = Callable[[Tensor, NDArray[np.bool_]], NDArray[Any]]  # tensors and masks to chances
Player = Callable[[BatchEnv, Games], Numbers]  # an action in each of these games
ODD = np.uint64(0x9E3779B97F4A7C15)  # mixes two keys into one


class Decisions(NamedTuple):
    """One side's decisions at one step. No game has two."""

    game: Games
    row: Numbers  # of `Experience.tensors`
    action: Numbers
    state_row: Numbers  # of `Experience.states`, or the same as `row` if there are none
    score: NDArray[np.float64]  # the side's own so far, if states are kept; else zero


class Experience:
    """What one side met. The lists are in pieces, and rows are numbered through them all."""

    def __init__(self, side: Side, whole_state: bool) -> None:
        self.side, self.whole_state = side, whole_state
        self.tensors: list[Tensor] = []
        self.masks: list[NDArray[np.bool_]] = []
        self.chances: list[NDArray[Any]] = []
        self.states: list[Tensor] = []
        self.steps: list[Decisions] = []

    def decide(
        self, actor: Actor, envs: "_Joined", games: Games, dice: np.random.Generator
    ) -> Numbers:
        chosen, row = distinct(envs.keys[games, self.side])
        tensors = envs.gather(games[chosen], lambda env, own: env.observe(own))
        masks = envs.gather(games[chosen], lambda env, own: env.masks(own))
        chances = actor(tensors, masks)
        actions = draw(chances, row, dice)
        state_row = row = row + sum(map(len, self.tensors))
        score = np.zeros(len(games))
        if self.whole_state:
            chosen, state_row = distinct(envs.keys[games, 0] * ODD + envs.keys[games, 1])
            state_row += sum(map(len, self.states))
            self.states.append(envs.gather(games[chosen], lambda env, own: env.state(own)))
            score = sign(self.side) * envs.gather(games, lambda env, own: env.score[own])
        self.tensors.append(tensors)
        self.masks.append(masks)
        self.chances.append(chances)
        self.steps.append(Decisions(games, row, actions, state_row, score))
        return actions


class _Joined:
    """Environments side by side, with their games numbered through."""

    def __init__(self, envs: Sequence[BatchEnv]) -> None:
        self.envs = envs
        self.starts = np.cumsum([0, *(env.games for env in envs)])
        self._look()

    def _look(self) -> None:
        self.side = np.concatenate([env.side for env in self.envs])
        self.keys = np.concatenate([env.keys for env in self.envs])

    def gather(self, games: Games, ask: Callable[[BatchEnv, Games], Any]) -> NDArray[Any]:
        """Each environment's answer about its share of the games, which are in ascending order."""
        shares = np.split(games, np.searchsorted(games, self.starts[1:-1]))
        answers = [
            ask(env, share - start)
            for env, share, start in zip(self.envs, shares, self.starts, strict=False)
            if len(share)
        ]
        return answers[0] if len(answers) == 1 else np.concatenate(answers)

    def advance(self, actions: Numbers) -> NDArray[np.float64]:
        shares = zip(self.envs, np.split(actions, self.starts[1:-1]), strict=True)
        scores = np.concatenate([env.advance(share)[0] for env, share in shares])
        self._look()
        return scores


def play_out(
    envs: Sequence[BatchEnv],
    actors: Mapping[Side, Actor],
    players: Mapping[Side, Player],
    dice: np.random.Generator,
    whole_state: bool = False,
) -> tuple[dict[Side, Experience], NDArray[np.float64]]:
    """One game in each place of the environments: the actors' experience, and Red's scores.

    The environments must not reset by themselves. A side with no actor needs a player.
    """
    for env in envs:
        env.restart(int(dice.integers(2**63)))
    joined = _Joined(envs)
    experience = {side: Experience(side, whole_state) for side in actors}
    scores = np.zeros(len(joined.side))
    while (joined.side >= 0).any():
        actions = np.zeros(len(scores), np.intp)
        for side in Side:
            if not len(games := np.flatnonzero(joined.side == side.value)):
                continue
            if side in actors:
                actions[games] = experience[side].decide(actors[side], joined, games, dice)
            else:
                actions[games] = joined.gather(games, players[side])
        scores += joined.advance(actions)
    return experience, scores


def sign(side: Side) -> int:
    """What turns Red's score into this side's."""
    return 1 if side is Side.RED else -1


def distinct(keys: NDArray[np.uint64]) -> tuple[Numbers, Numbers]:
    """One place for each distinct key, ascending, and for every key which of those it equals."""
    order = np.argsort(keys)
    ordered = keys[order]
    new = np.concatenate([[True], ordered[1:] != ordered[:-1]])
    chosen = np.minimum.reduceat(order, np.flatnonzero(new))
    is_chosen = np.zeros(len(keys), bool)
    is_chosen[chosen] = True
    row = np.empty(len(keys), np.intp)
    row[order] = (np.cumsum(is_chosen) - 1)[chosen][np.cumsum(new) - 1]
    return np.flatnonzero(is_chosen), row


def draw(chances: NDArray[Any], rows: Numbers, dice: np.random.Generator) -> Numbers:
    """An action from each of these rows of chances. One with no chance is never drawn."""
    ceilings = np.cumsum(chances.T, axis=0, dtype=np.float64)
    ceilings /= ceilings[-1]
    passed = ceilings.take(rows, axis=1) <= dice.random(len(rows))
    return passed.sum(axis=0, dtype=np.int16).astype(np.intp)


def advantages(
    steps: Sequence[Decisions], values: NDArray[Any], returns: NDArray[np.float64], decay: float
) -> NDArray[np.float64]:
    """GAE for each decision, in the order of the steps. `values` are by `state_row`."""
    target, found = returns.copy(), []
    for step in reversed(steps):
        value = values[step.state_row] + step.score
        found.append(target[step.game] - value)
        target[step.game] = value + decay * found[-1]
    return np.concatenate(found[::-1])
