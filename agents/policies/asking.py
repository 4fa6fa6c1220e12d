"""Asks any policy for its chances, and checks them, since a user's own may answer anything."""

from collections.abc import Iterable, Mapping, Sequence
from math import isclose
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...envs.core import InputError, State, View
from ...envs.interfaces.openspiel import Game, information_state
from .policy import Probabilities, ViewPolicy

ROUNDING = 0.005  # of a sum of chances: bfloat16's, or that of a table printed to three places
NOISE = 1e-6  # a chance that stands for 0
RESCALE = "To rescale them over the legal actions, give load_policy normalise=True"


def chances_at(policy: Any, game: Game, states: Sequence[State]) -> Probabilities:
    """A row for each state, with the chance of each action number."""
    engine, wrapped = game.engine, [game.wrap(state) for state in states]
    answers: Iterable[Any]
    if isinstance(policy, ViewPolicy):
        answers = view_answers(policy, [state.view() for state in wrapped])
    else:
        answers = map(policy.action_probabilities, wrapped)
    chances = np.zeros((len(states), engine.num_actions))
    for row, state, answer in zip(chances, wrapped, answers, strict=True):
        legal = engine.legal_actions(state.state.position)
        try:
            row[list(legal)] = distribution(answer, legal)
        except ValueError as problem:
            raise refused(state.view(), problem) from None
    return chances


def view_answers(policy: ViewPolicy, views: Sequence[View]) -> Iterable[dict[int, float]]:
    return (dict(enumerate(row)) for row in np.asarray(policy.batch_probabilities(views)).tolist())


def refused(view: View, problem: object) -> InputError:
    return InputError(f"At '{information_state(view)}' the policy {problem}.")


def distribution(answer: Any, moves: tuple[int, ...], reach: float = 1.0) -> list[float]:
    """The chance of each of these moves, or a ValueError that says what the policy does wrong.

    Errors of rounding are removed. `reach` is the product of the side's own chances so far. A
    linear program finds reach × chance, so where reach is almost 0 its chances are noise over
    noise, and may be far below 0 with no effect on any score.
    """
    if not isinstance(answer, Mapping):
        raise ValueError(f"returns a {type(answer).__name__}, not a dict from action to chance")
    try:
        chances = [float(answer.get(move, 0.0)) for move in moves]
        illegal = [a for a, p in answer.items() if p and a not in moves and not abs(p) <= NOISE]
    except (TypeError, ValueError):
        chances, illegal = [np.nan], []
    if not all(p >= -ROUNDING or p * reach >= -NOISE for p in chances):
        raise ValueError("gives a chance that is negative or not a number")
    if illegal:
        raise ValueError(f"gives a chance to the illegal action {illegal[0]}. {RESCALE}")
    if not isclose(total := sum(chances), 1, abs_tol=ROUNDING):
        raise ValueError(f"gives chances that sum to {total:g}, not 1. {RESCALE}")
    if min(chances) < 0:
        total = sum(chances := [max(p, 0.0) for p in chances])
    return [p / total for p in chances]


def normalised(weights: Probabilities, masks: NDArray[np.bool_]) -> Probabilities:
    """The legal actions' weights, scaled to sum to 1. They are even if none is above 0."""
    weights = np.where(masks, np.maximum(weights, 0), 0)
    weights = np.where(weights.any(axis=-1, keepdims=True), weights, masks)
    with np.errstate(invalid="ignore"):  # weights that are not finite are refused later
        return weights / weights.sum(axis=-1, keepdims=True)
