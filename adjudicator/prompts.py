"""Builds prompts from the versioned templates.

A chat is user and assistant messages in strict turn. Chat templates refuse, drop or move system
messages, and many refuse two messages of one role together. Trusted text has messages of its own,
and a player's words stand only in the last.
"""

import hashlib
import json
from collections.abc import Collection, Mapping

from ..envs import Scenario, Side
from ..envs.files import CONFIGS, Section, read_yaml, validate
from .backends import Message, Prompt
from .text import harmless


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


def prefix_id(prefix: tuple[Message, ...]) -> str:
    return hashlib.sha256(json.dumps(prefix).encode()).hexdigest()[:16]


class Prompts:
    def __init__(self, scenario: Scenario) -> None:
        path = CONFIGS / "prompts" / "questions.yaml"
        self.file = validate(PromptFile, read_yaml(path), path)
        self._choices = {
            side.label: ", ".join(name for name, e in scenario.effects.items() if e.mover is side)
            for side in Side
        }
        effects = "\n".join(f"{name}: {e.summary}" for name, e in scenario.effects.items())
        self._examples = [
            example
            for example in self.file.examples
            if example["question"] != "effect" or example["answer"] in scenario.effects
        ]
        self.prefix = self._prefix(self.file.briefing.format(effects=effects), self.file.questions)
        self.own_prefixes = {
            name: self._prefix(template.briefing, [name])
            for name, template in self.file.questions.items()
            if template.briefing
        }

    def _prefix(self, briefing: str, questions: Collection[str]) -> tuple[Message, ...]:
        messages = [*self._told(briefing)]
        for example in self._examples:
            if example["question"] in questions:
                messages.append(self._user(example["question"], example))
                messages.append(Message("assistant", example["answer"]))
        return tuple(messages)

    def context(self, side: str, facts: list[str]) -> str:
        """`facts` come from the engine alone."""
        return self.file.context.format(side=side, facts="\n".join(facts))

    def build(self, question: str, fields: Mapping[str, str], context: str | None) -> Prompt:
        told = self._told(context) if context else ()
        prefix = self.own_prefixes.get(question, self.prefix)
        return Prompt(prefix, (*told, self._user(question, fields)))

    def _told(self, text: str) -> tuple[Message, Message]:
        reply = Message("assistant", self.file.acknowledgement)
        return Message("user", harmless(text.strip())), reply

    def _user(self, question: str, fields: Mapping[str, str]) -> Message:
        # On one line, a text cannot pose as the next field of the template.
        flat = {key: " ".join(value.split()) for key, value in fields.items()}
        flat["effects"] = self._choices.get(flat.get("side", ""), "")
        return Message("user", harmless(self.file.questions[question].ask.format(**flat)))
