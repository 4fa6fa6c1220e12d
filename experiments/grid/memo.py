"""Remembering answers by view. Games with the same dice pass through the same ones."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from ...envs.core import View

REMEMBERED = 2**17
Answer = TypeVar("Answer")


def by_view(function: Callable[..., Answer]) -> Callable[..., Answer]:
    """A memo for a function of one scenario's views, and of any further hashable arguments."""
    answers: dict[Hashable, Answer] = {}

    def remembering(view: View, *more: Hashable) -> Answer:
        key = view.side, view.turn, view.slot, view.own, view.log, view.ledger, more
        try:
            return answers[key]
        except KeyError:
            if len(answers) == REMEMBERED:
                answers.clear()
        answer = answers[key] = function(view, *more)
        return answer

    return remembering
