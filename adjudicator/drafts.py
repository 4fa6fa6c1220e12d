"""Free prose: an umpire's injects, reports and summaries, and a staff's remarks."""

import time
from collections.abc import Sequence
from functools import cache
from typing import Any

from ..envs.core.wording import sentences
from ..envs.files import CONFIGS, read_yaml
from .backends import Backend, Message, ModelError, Prompt
from .reading.text import clean
from .voting.prompts import prefix_id
from .voting.voters import Call, Transcript


@cache
def _templates() -> dict[str, Any]:
    return dict(read_yaml(CONFIGS / "prompts" / "drafts.yaml")["drafts"])


def draft(
    backend: Backend, kind: str, facts: Sequence[str], idea: str, transcript: Transcript
) -> str:
    """`facts` come from the engine, and `idea` is a person's steer."""
    template = _templates()[kind]
    fields = {"facts": " ".join(facts), "idea": " ".join(clean(idea).split()) or template["idea"]}
    tail = (
        Message("user", template["ask"].format(**template["example"])),
        Message("assistant", template["example"]["answer"]),
        Message("user", clean(template["ask"].format(**fields))),
    )
    prompt, started = Prompt((), tail), time.perf_counter()
    text = backend.write(prompt, template["tokens"])
    transcript(
        Call(
            model=backend.identity.model,
            question=kind,
            prefix=prefix_id(prompt.prefix),
            messages=tail,
            max_tokens=template["tokens"],
            answer=text,
            seconds=round(time.perf_counter() - started, 3),
        )
    )
    written = list(dict.fromkeys(sentences(clean(text[: 20 * template["tokens"]]))))
    if not written:
        raise ModelError(f"{backend.identity.model} wrote nothing.")
    cut_short = len(written) > 1 and not written[-1].endswith((".", "!", "?", '"'))
    return " ".join(written[:-1] if cut_short else written)
