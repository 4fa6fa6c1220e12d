"""Putting a record's prompts to the model again, to see how far its answers drift."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...adjudicator import Backend
from ...adjudicator.backends import Message, Prompt
from ...adjudicator.voting.prompts import prefix_id
from ...adjudicator.voting.voters import Call
from .file import Contents


class Drift(NamedTuple):
    line: int
    question: str
    then: str
    now: str
    distance: float | None  # total variation between the two answers; None for prose

    @property
    def changed(self) -> bool:
        return self.then != self.now


def recorded_calls(contents: Contents, model: str) -> Iterator[tuple[int, Call, Prompt]]:
    """Each answered call to one model: its line, the call, and its full prompt."""
    prefixes: dict[str, tuple[Message, ...]] = {prefix_id(()): ()}
    for entry, line in zip(contents.entries, contents.lines, strict=True):
        if entry["type"] == "model":
            prefixes[entry["prefix"]] = tuple(Message(*m) for m in entry["prefix_messages"])
            for messages in entry.get("own_prefixes", ()):
                own = tuple(Message(*m) for m in messages)
                prefixes[prefix_id(own)] = own
        elif entry["type"] == "call" and entry["model"] == model and entry["answer"] is not None:
            call = Call.model_validate({key: entry[key] for key in Call.model_fields})
            yield line, call, Prompt(prefixes[call.prefix], call.messages)


def reask(contents: Contents, model: str, backend: Backend) -> Iterator[Drift]:
    for line, call, prompt in recorded_calls(contents, model):
        if isinstance(call.answer, dict):
            then, (now,) = call.answer, backend.next_tokens([prompt])
            gap = sum(abs(then.get(t, 0) - now.get(t, 0)) for t in then.keys() | now.keys()) / 2
            yield Drift(line, call.question, _top(then), _top(now), gap)
        else:
            text = backend.write(prompt, call.max_tokens or 1)
            yield Drift(line, call.question, call.answer or "", text, None)


def _top(tokens: Mapping[str, float]) -> str:
    return max(tokens, key=tokens.__getitem__, default="")
