"""The language model in a seat. It is told what its side knows, and asked closed questions."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cache
from pathlib import Path

import numpy as np

from ...adjudicator import Adjudicator, ModelError
from ...adjudicator.reading.reader import reader_of
from ...adjudicator.voting.prompts import Prompts, Template, prompt_file
from ...adjudicator.voting.voters import Answer, NonsenseError, Question, Transcript, Voters
from ...agents.policies.policy import Probabilities, ViewPolicy
from ...envs.core import Order, View
from ...envs.describe import heading
from ...envs.files import Count, Section
from ...envs.interfaces.openspiel import Game
from ..staging import staging_of

Choice = tuple[str, str]  # a question's name, and the kind of order that it is about, if any
KIND = ("play_order", "")


class PlayerPrompts(Section):
    version: int
    recent_events: Count
    context: str
    goals: dict[str, str]
    questions: dict[str, Template]


def player_prompts(own: Path | None) -> PlayerPrompts:
    return prompt_file(PlayerPrompts, "player.yaml", own)


class ModelPlayer(ViewPolicy):
    """Gives the model's likeliest answer or, if `mixed`, each answer with its probability.

    `opened` returns the adjudicator whose model it shares, and is not called until a decision
    comes. Asking may raise ModelError.
    """

    slow = True

    def __init__(
        self,
        game: Game,
        opened: Callable[[], Adjudicator],
        mixed: bool = False,
        transcript: Transcript = lambda call: None,
    ) -> None:
        super().__init__(game)
        self._opened, self._mixed, self._transcript = opened, mixed, transcript

    def using(self, opened: Callable[[], Adjudicator], transcript: Transcript) -> "ModelPlayer":
        """The same player, on one game's model and into its record."""
        return ModelPlayer(self.game, opened, self._mixed, transcript)

    def probabilities(self, view: View) -> Probabilities:
        paths = _paths(view.legal_orders)
        labels: dict[Choice, dict[str, None]] = {}
        for path in paths.values():
            for choice, label in path.items():
                labels.setdefault(choice, {})[label] = None
        choices = {choice: list(own) for choice, own in labels.items() if len(own) > 1}
        # With no choice it asks all the same: an instant move would tell the opponent something.
        kinds = list(dict.fromkeys(order.kind for order in view.orders))
        answer = self._ask(view, choices or {KIND: kinds})
        chances = np.zeros(self.game.engine.num_actions)
        for order, path in paths.items():
            chance = 1.0
            for choice, label in path.items():
                if chance and choice in choices:
                    given = answer(choice)
                    chance *= given[label] if self._mixed else label == given.best
            chances[view.orders.index(order)] = chance
        return chances / chances.sum()

    def _ask(self, view: View, choices: dict[Choice, list[str]]) -> Callable[[Choice], Answer]:
        """All the questions go together, so that the situation is read once.

        An answer is judged only if it is looked up.
        """
        adjudicator = self._opened()
        prompts = _with_players_questions(adjudicator.prompts, adjudicator.reader.prompts)
        context = prompts.context(view.side.label, situation(view))
        questions = {
            (name, kind): Question(
                name,
                {"side": view.side.label, "kind": kind, "choices": _either(own)},
                {label: [label] for label in own},
                context=context,
            )
            for (name, kind), own in choices.items()
        }
        voters = Voters(adjudicator.backend, prompts, self._transcript)
        voters.ask(ahead=list(questions.values()))

        @cache
        def answer(choice: Choice) -> Answer:
            try:
                return voters.ask(questions[choice])[0]
            except NonsenseError:  # its message lists the legal orders, which give the side away
                model = adjudicator.backend.identity.model
                raise ModelError(
                    f"{model} answered with none of its side's legal orders."
                ) from None

        return answer


def situation(view: View) -> list[str]:
    """All that the model is told of the game. It is short, since a local model reads slowly."""
    scenario = view.scenario
    file, briefing = player_prompts(reader_of(scenario).prompts), scenario.force(view.side).briefing
    aims = filter(None, [file.goals.get(view.side.key), briefing])
    lines = [
        *aims,
        heading(view),
        *scenario.status(view),
        *staging_of(scenario).for_the_model(view),
    ]
    events = [event for event in view.log if event.turn]
    recent = events[max(0, len(events) - file.recent_events * scenario.orders_a_turn(view.side)) :]
    return lines + [scenario.describe_event(view.side, event) for event in recent]


def _paths(legal: Sequence[Order]) -> dict[Order, dict[Choice, str]]:
    """The answers that lead to each order. A manner is asked about only where it is a choice."""
    paths: dict[Order, dict[Choice, str]] = {order: {KIND: order.kind} for order in legal}
    for order, path in paths.items():
        if order.target:
            path["play_target", order.kind] = str(order.target)
        manners = sorted(other.manner for other in legal if other[:2] == order[:2])
        if len(manners) == 2 and not manners[0]:
            path["play_manner", manners[1]] = "yes" if order.manner else "no"
        elif len(manners) > 1:
            path["play_way", str(order._replace(manner=""))] = order.manner or "none"
    return paths


def _either(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} or {words[-1]}"


def _with_players_questions(shared: Prompts, folder: Path | None) -> Prompts:
    """The adjudicator's prefix stays, since a server caches only one."""
    own, prompts = player_prompts(folder), copy(shared)
    changes = {"context": own.context, "questions": own.questions}
    prompts.file = shared.file.model_copy(update=changes)
    return prompts
