"""Asks any policy for its chances, and checks them, since a user's own may answer anything."""

from collections.abc import Iterable, Mapping, Sequence
from math import isclose
from typing import Any

import numpy as np

from ...envs.core import InputError, State, View
from ...envs.interfaces.openspiel import Game, information_state
from .policy import Probabilities, ViewPolicy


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


def distribution(answer: Any, moves: tuple[int, ...]) -> list[float]:
    """The chance of each of these moves, or a ValueError that says what the policy does wrong."""
    if not isinstance(answer, Mapping):
        raise ValueError(f"returns a {type(answer).__name__}, not a dict from action to chance")
    if illegal := [action for action, p in answer.items() if p and action not in moves]:
        raise ValueError(f"gives a chance to the illegal action {illegal[0]}")
    try:
        chances = [float(answer.get(move, 0.0)) for move in moves]
    except (TypeError, ValueError):
        chances = [np.nan]
    if not all(p >= 0 for p in chances):
        raise ValueError("gives a chance that is negative or not a number")
    if not isclose(total := sum(chances), 1, abs_tol=1e-5):
        raise ValueError(f"gives chances that sum to {total:g}, not 1")
    return [p / total for p in chances]
