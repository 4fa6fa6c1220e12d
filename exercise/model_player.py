"""The language model in a seat. It is told what its side knows, and asked closed questions."""

from collections.abc import Callable, Iterable
from copy import copy
from functools import cache
from typing import Literal

import numpy as np

from ..adjudicator import Adjudicator, ModelError
from ..adjudicator.panel import Answer, NonsenseError, Panel, Question, Transcript
from ..adjudicator.prompts import Prompts, Template
from ..agents.policy import Probabilities, ViewPolicy
from ..envs import Order, ProximityGame, Side, View, rules
from ..envs.describe import describe_event, heading, status
from ..envs.events import Briefed
from ..envs.files import CONFIGS, Count, Section, read_yaml, validate

Choice = tuple[str, str]  # a question's name, and the kind of order that it is about, if any
KIND, ECM = ("play_order", ""), ("play_ecm", "")


class PlayerPrompts(Section):
    version: int
    recent_events: Count
    context: str
    goals: dict[Literal["blue", "red"], str]
    contacts: str
    contact: str
    questions: dict[str, Template]


@cache
def player_prompts() -> PlayerPrompts:
    path = CONFIGS / "prompts" / "player.yaml"
    return validate(PlayerPrompts, read_yaml(path), path)


class ModelPlayer(ViewPolicy):
    """Gives the model's likeliest answer or, if `mixed`, each answer with its probability.

    `opened` returns the adjudicator whose model it shares, and is not called until a decision
    comes. Asking may raise ModelError.
    """

    slow = True

    def __init__(
        self,
        game: ProximityGame,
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
        # With no choice it asks all the same: an instant move would tell Blue that its evade hit.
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
        prompts = _with_players_questions(adjudicator.prompts)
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
        panel = Panel(adjudicator.backend, prompts, self._transcript)
        panel.ask(ahead=list(questions.values()))

        @cache
        def answer(choice: Choice) -> Answer:
            try:
                return panel.ask(questions[choice])[0]
            except NonsenseError:  # its message lists the legal orders, which give the side away
                model = adjudicator.backend.identity.model
                raise ModelError(
                    f"{model} answered with none of its side's legal orders."
                ) from None

        return answer


def situation(view: View) -> list[str]:
    """All that the model is told of the game. It is short, since a local model reads slowly."""
    file, scenario = player_prompts(), view.scenario
    blue = view.side is Side.BLUE
    lines = [file.goals["blue" if blue else "red"], heading(view), *status(view)]
    if blue and view.approaches:
        seen = [file.contact.format(**approach._asdict()) for approach in view.approaches]
        lines.append(file.contacts.format(contacts=rules.listed(seen)))
    orders = scenario.blue.orders_per_turn if blue else len(scenario.red.vehicles)
    events = [event for event in view.log if not isinstance(event, Briefed)]
    recent = events[max(0, len(events) - file.recent_events * orders) :]
    return lines + [describe_event(scenario, view.side, event) for event in recent]


def _paths(legal: Iterable[Order]) -> dict[Order, dict[Choice, str]]:
    """The answers that lead to each order. ECM is asked about only where it is a choice."""
    paths: dict[Order, dict[Choice, str]] = {order: {KIND: order.kind} for order in legal}
    for order, path in paths.items():
        if order.sentinel:
            path["play_sentinel", order.kind] = str(order.sentinel)
        if order._replace(ecm=not order.ecm) in paths:
            path[ECM] = "yes" if order.ecm else "no"
    return paths


def _either(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} or {words[-1]}"


def _with_players_questions(shared: Prompts) -> Prompts:
    """The adjudicator's prefix stays, since a server caches only one."""
    own, prompts = player_prompts(), copy(shared)
    changes = {"context": own.context, "questions": own.questions}
    prompts.file = shared.file.model_copy(update=changes)
    return prompts
