"""Builds prompts from the versioned templates.

A chat is user and assistant messages in strict turn. Chat templates refuse, drop or move system
messages, and many refuse two messages of one role together. Trusted text has messages of its own,
and a player's words stand only in the last.
"""

import hashlib
import json
from collections.abc import Callable, Collection, Mapping
from functools import cache
from pathlib import Path

from ...envs.core import Scenario
from ...envs.files import CONFIGS, ModelT, Section, read_yaml, validate
from ..backends import Message, Prompt
from ..reading.text import harmless


class Template(Section):
    ask: str
    briefing: str | None = None  # with one, the question has a prefix of its own


class PromptFile(Section):
    version: int
    briefing: str
    context: str
    acknowledgement: str
    questions: dict[str, Template]
    examples: tuple[dict[str, str], ...]


@cache
def prompt_file(model: type[ModelT], name: str, own: Path | None) -> ModelT:
    """A shared file, under the game's own of that name. Their `questions` are put together."""
    data = read_yaml(path := CONFIGS / "prompts" / name)
    if own:
        laid = read_yaml(path := own / name)
        data |= laid | {"questions": data["questions"] | laid["questions"]}
    return validate(model, data, path)


def prefix_id(prefix: tuple[Message, ...]) -> str:
    return hashlib.sha256(json.dumps(prefix).encode()).hexdigest()[:16]


class Prompts:
    def __init__(
        self, scenario: Scenario, own: Path | None = None, standard: Callable[[str], str] = str
    ) -> None:
        """`own` is the game's folder of prompts. `standard` puts a text under its usual names."""
        self.file, self._standard = prompt_file(PromptFile, "questions.yaml", own), standard
        self._choices = {
            side.label: ", ".join(scenario.effects_of(side)) for side in scenario.sides
        }
        effects = "\n".join(
            f"{name}: {standard(e.summary)}" for name, e in scenario.effects.items()
        )
        orders, shown = [], []
        for side in scenario.sides:
            kinds = {order.kind: scenario.describe_order(order) for order in scenario.orders(side)}
            orders += [f"\n{side.label}'s orders:", *(f"{k}: {text}" for k, text in kinds.items())]
            shown += [
                {"question": "order", "side": side.label, "text": text.capitalize(), "answer": kind}
                for kind, text in kinds.items()
            ]
        self._examples = [
            example
            for example in (*self.file.examples, *(() if own else shown))
            if example["question"] != "effect" or example["answer"] in scenario.effects
        ]
        parts = {"about": scenario.description, "orders": "\n".join(orders), "effects": effects}
        self.prefix = self._prefix(self.file.briefing.format(**parts), self.file.questions)
        self.own_prefixes = {
            name: self._prefix(template.briefing, [name])
            for name, template in self.file.questions.items()
            if template.briefing
        }

    def _prefix(self, briefing: str, questions: Collection[str]) -> tuple[Message, ...]:
        messages = [*self.told(briefing)]
        for example in self._examples:
            if example["question"] in questions:
                messages.append(self._user(example["question"], example))
                messages.append(Message("assistant", example["answer"]))
        return tuple(messages)

    def context(self, side: str, facts: list[str]) -> str:
        """`facts` come from the engine alone."""
        return self.file.context.format(side=side, facts=self._standard("\n".join(facts)))

    def build(self, question: str, fields: Mapping[str, str], context: str | None) -> Prompt:
        told = self.told(context) if context else ()
        prefix = self.own_prefixes.get(question, self.prefix)
        return Prompt(prefix, (*told, self._user(question, fields)))

    def told(self, text: str) -> tuple[Message, Message]:
        reply = Message("assistant", self.file.acknowledgement)
        return Message("user", harmless(text.strip())), reply

    def _user(self, question: str, fields: Mapping[str, str]) -> Message:
        # On one line, a text cannot pose as the next field of the template.
        flat = {key: " ".join(value.split()) for key, value in fields.items()}
        flat["effects"] = self._choices.get(flat.get("side", ""), "")
        return Message("user", harmless(self.file.questions[question].ask.format(**flat)))
