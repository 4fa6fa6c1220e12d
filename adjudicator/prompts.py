"""Builds prompts from the versioned templates. Players' text goes only into user messages."""

import hashlib
import json
from collections.abc import Mapping

from ..envs import Scenario, Side
from ..envs.files import CONFIGS, Section, read_yaml, validate
from .backends import Message, Prompt
from .text import harmless


class Template(Section):
    ask: str
    weight: float = 0


class PromptFile(Section):
    version: int
    briefing: str
    context: str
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
        messages = [Message("system", harmless(self.file.briefing.format(effects=effects).strip()))]
        for example in self.file.examples:
            if example["question"] != "effect" or example["answer"] in scenario.effects:
                messages.append(self._user(example["question"], example))
                messages.append(Message("assistant", example["answer"]))
        self.prefix = tuple(messages)

    def context(self, side: str, facts: list[str]) -> Message:
        """A system message. `facts` come from the engine, the rule book and doctrine alone."""
        text = self.file.context.format(side=side, facts="\n".join(facts))
        return Message("system", harmless(text.strip()))

    def build(self, question: str, fields: Mapping[str, str], context: Message | None) -> Prompt:
        ask = self._user(question, fields)
        return Prompt(self.prefix, (context, ask) if context else (ask,))

    def _user(self, question: str, fields: Mapping[str, str]) -> Message:
        # On one line, a text cannot pose as the next field of the template.
        flat = {key: " ".join(value.split()) for key, value in fields.items()}
        flat["effects"] = self._choices.get(flat.get("side", ""), "")
        return Message("user", harmless(self.file.questions[question].ask.format(**flat)))
