"""From a critic's values and the games' scores to what the actor and the critic should learn."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...envs.core import Side
from ..senses import Numbers
from .rollout import Experience, Floats


class Judged(NamedTuple):
    visits: NDArray[Any]  # of each information state
    gains: Floats  # by it and action: the chance times the advantage, where that is positive
    losses: Floats  # and where it is negative
    draws: NDArray[Any]  # by the critic's row and output: how often it was put to the test
    errors: Floats  # and how far it was under the mean return


def by_states(
    experience: Mapping[Side, Experience],
    values: Mapping[Side, NDArray[Any]],
    scores: Floats,
    decay: float,
    trust: float = 1,
) -> dict[Side, Judged]:
    """GAE, from a critic that gives each state one value."""
    found = {}
    for side, met in experience.items():
        _, row, action, state_row, _, ratio, weight = met.decisions
        advantage = met.advantages(values[side][:, 0], scores, decay) * ratio * weight
        gains, losses = (
            _summed(row, action, part, met.senses.outputs) / np.bincount(row, weight)[:, None]
            for part in (np.maximum(advantage, 0), np.minimum(advantage, 0))
        )
        errors = np.bincount(state_row, advantage) / np.bincount(state_row, weight)
        draws = np.bincount(state_row)
        found[side] = Judged(np.bincount(row), gains, losses, draws[:, None], errors[:, None])
    return found


def by_actions(
    experience: Mapping[Side, Experience],
    values: Mapping[Side, NDArray[Any]],
    scores: Floats,
    decay: float,
    trust: float = 1,
) -> dict[Side, Judged]:
    """From a critic that sees both sides' secrets, and values every action.

    Each action is then judged at each visit, and not only when it is drawn. The luck of all later
    draws, the other side's too, is taken out of the return, which leaves little but the dice.
    """
    chances, expected, rows = {}, {}, {}
    for side, met in experience.items():
        made = met.decisions
        rows[side] = np.zeros(len(values[side]), np.intp)  # each state's information state
        rows[side][made.state_row] = made.row
        chances[side] = np.concatenate(met.chances)[rows[side]]
        expected[side] = np.einsum("ij,ij->i", chances[side], values[side])

    target, surprises = scores.copy(), {side: list[Floats]() for side in experience}
    steps = [
        (*each, met)
        for met in experience.values()
        for each in zip(met.times, met.steps, strict=True)
    ]
    for _, step, met in sorted(steps, key=lambda each: -each[0]):
        games, side = step.track % len(scores), met.side
        surprise = met.own(target[games]) - step.score - values[side][step.state_row, step.action]
        onward = step.score + expected[side][step.state_row] + decay * step.ratio * surprise
        target[games] = onward / met.own(np.ones(1))
        surprises[side].append(surprise)

    found = {}
    for side, met in experience.items():
        _, row, action, state_row, _, ratio, weight = met.decisions
        surprise, (states, width) = np.concatenate(surprises[side][::-1]), values[side].shape
        sums = csr_array((np.bincount(state_row, weight), (rows[side], np.arange(states))))
        gains = sums @ (chances[side] * (values[side] - expected[side][:, None]))
        gains += trust * _summed(row, action, weight * ratio * surprise, width)
        gains /= np.bincount(row, weight)[:, None]
        draws = _summed(state_row, action, None, width)
        errors = _summed(state_row, action, surprise, width) / np.maximum(draws, 1)
        parts = np.maximum(gains, 0), np.minimum(gains, 0)
        found[side] = Judged(np.bincount(row), *parts, draws, errors)
    return found


def _summed(rows: Numbers, actions: Numbers, amounts: Floats | None, width: int) -> NDArray[Any]:
    return np.bincount(rows * width + actions, amounts, (rows.max() + 1) * width).reshape(-1, width)
