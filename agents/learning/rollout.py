"""Whole games from a batch environment, with each information state observed only once.

Thousands of games pass through far fewer information states, so a network is asked about each
once, and a decision is kept as the number of a row.
"""

from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...envs.core import Side
from ...envs.interfaces.batch import BatchEnv, Games
from ...envs.tensors import Tensor
from ..senses import Numbers, Senses

Floats = NDArray[np.float64]
Actor = Callable[[Tensor, NDArray[np.bool_]], NDArray[Any]]  # tensors and masks to chances
Player = Callable[[Games], Numbers]  # an action in each of these games
ODD = np.uint64(0x9E3779B97F4A7C15)  # mixes two keys into one


class Decisions(NamedTuple):
    """One side's decisions at one step. No game has two."""

    track: Numbers  # the game, plus the number of games for each asset before this one
    row: Numbers  # of `Experience.tensors`
    action: Numbers  # as the network's output
    state_row: Numbers  # of `Experience.states`, or the same as `row` if there are none
    score: Floats  # the side's own so far, or zero if its critic is not told that
    ratio: Floats  # the action's chance under the policy, over that with which it was drawn
    weight: Floats  # the product of the ratios of all others' decisions in the game so far
    reach: Floats  # and of all, its own too


class Experience:
    """One side as it plays and learns. The lists are in pieces, and rows run through them all.

    With `exploration`, that share of its actions is drawn evenly from the legal ones.
    """

    def __init__(
        self, senses: Senses, actor: Actor, whole_state: bool = False, exploration: float = 0
    ) -> None:
        self.senses, self.side, self.whole_state = senses, senses.side, whole_state
        self._actor, self._exploration = actor, exploration
        self.tensors: list[Tensor] = []
        self.masks: list[NDArray[np.bool_]] = []
        self.chances: list[NDArray[Any]] = []
        self.states: list[Tensor] = []
        self.steps: list[Decisions] = []
        self.times: list[int] = []  # of each step, on a clock that the sides share

    def begin(self, ratios: Floats) -> None:
        """`ratios` is the product for each game of all its decisions, which the sides share."""
        self._all_ratios, self._own_ratios = ratios, np.ones(len(ratios) * self.senses.tracks)

    def decide(self, env: BatchEnv, games: Games, time: int, dice: np.random.Generator) -> Numbers:
        senses, keys = self.senses, env.keys[games]
        chosen, row = distinct(keys[:, self.side])
        tensors, masks = senses.see(env, games[chosen]), senses.masks(env, games[chosen])
        chances = drawn = self._actor(tensors, masks)
        if share := self._exploration:
            drawn = (1 - share) * chances + masks * (share / masks.sum(axis=1, keepdims=True))
        outputs = draw(drawn, row, dice)
        ratio = chances[row, outputs] / drawn[row, outputs] if share else np.ones(len(games))
        track = games + env.games * senses.track(env, games)
        reach = self._all_ratios[games]
        weight = reach / self._own_ratios[track]
        self._all_ratios[games] *= (ratio := np.maximum(ratio, 1e-6))
        self._own_ratios[track] *= ratio
        state_row = row = row + sum(map(len, self.tensors))
        paid = self.whole_state or senses.paid_as_it_goes
        score = self.own(env.score[games]) if paid else np.zeros(len(games))
        if self.whole_state:
            chosen, state_row = distinct(keys[:, 0] * ODD + keys[:, 1])
            state_row += sum(map(len, self.states))
            self.states.append(senses.state(env, games[chosen]))
        self.tensors.append(tensors)
        self.masks.append(masks)
        self.chances.append(chances)
        self.steps.append(Decisions(track, row, outputs, state_row, score, ratio, weight, reach))
        self.times.append(time)
        return senses.actions(env, games, outputs)

    def own(self, scores: Floats) -> Floats:
        """Red's scores as this side's, in its critic's unit."""
        return scores * (sign(self.side) / self.senses.unit)

    @cached_property
    def decisions(self) -> Decisions:
        """All the steps as one, once the games are over."""
        return Decisions(*map(np.concatenate, zip(*self.steps, strict=True)))

    def advantages(self, values: NDArray[Any], scores: Floats, decay: float) -> Floats:
        """GAE for each of `decisions`, corrected for exploration. `values` are by `state_row`."""
        target, found = np.tile(self.own(scores), self.senses.tracks), []
        later = np.tile(self._all_ratios, self.senses.tracks) / self._own_ratios
        for step in reversed(self.steps):
            value = values[step.state_row] + step.score
            found.append((target[step.track] - value) * later[step.track] / step.weight)
            target[step.track] = value + decay * step.ratio * found[-1]
            later[step.track] = step.weight
        return np.concatenate(found[::-1])


def play_out(
    env: BatchEnv, players: Mapping[Side, Experience | Player], dice: np.random.Generator
) -> Floats:
    """Red's score in one new game in each place. The environment must not reset by itself.

    Nobody is asked where there is only one legal action.
    """
    env.restart(int(dice.integers(2**63)))
    scores, ratios = np.zeros(env.games), np.ones(env.games)
    for player in players.values():
        if isinstance(player, Experience):
            player.begin(ratios)
    for time in count():
        if not ((movers := env.hindmost()) >= 0).any():
            break
        masks = env.masks()
        actions, free = masks.argmax(axis=1), np.einsum("ij->i", masks, dtype=np.int16) > 1
        for side, player in players.items():
            if not len(games := np.flatnonzero(free & (movers == side.value))):
                continue
            if isinstance(player, Experience):
                actions[games] = player.decide(env, games, time, dice)
            else:
                actions[games] = player(games)
        scores += env.catch_up(actions)
    return scores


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
