"""Holding a game to the model that it began with."""

from typing import Any

from pydantic import TypeAdapter

from ...adjudicator import Adjudicator, Identity, ModelError, Settings
from ...adjudicator.backends.hosts import is_loopback, parse_host
from ...adjudicator.backends.interface import THIS_PROCESS
from ...adjudicator.voting.prompts import prefix_id
from ...adjudicator.voting.weights import Weights
from .file import Entry

BUILT_IN = ("embedded", "ollama", "openai")


def model_json(adjudicator: Adjudicator) -> dict[str, Any]:
    """Who answers, where text goes, and the prefixes that begin the prompts."""
    settings, reviewer = adjudicator.settings, adjudicator.reviewer
    return {
        "model": adjudicator.backend.identity.model_dump(),
        "reviewer": reviewer and reviewer.identity.model_dump(),
        "encoder": {"model": adjudicator.encoder.name, "digest": adjudicator.encoder.digest},
        "adapter": adjudicator.adapter_digest,
        "judge": {"model": adjudicator.judge.name, "digest": adjudicator.judge.digest},
        "weights": adjudicator.weights,
        "min_confidence": settings.min_confidence,
        "prompts_version": adjudicator.prompts.file.version,
        "prefix": prefix_id(adjudicator.prompts.prefix),
        "prefix_messages": [list(message) for message in adjudicator.prompts.prefix],
        "own_prefixes": [
            list(map(list, each)) for each in adjudicator.prompts.own_prefixes.values()
        ],
    }


def pinned(settings: Settings, entry: Entry | None) -> Settings:
    """The settings, with what they leave open filled in from a record's `model` entry.

    A record may come from anyone, so it cannot name code to run or another host to send text to.
    """
    if entry is None:
        return settings
    earlier, model = Identity.model_validate(entry["model"]), settings.model
    if model.backend not in ("auto", earlier.backend) or earlier.backend not in BUILT_IN:
        return settings
    host = model.host
    if host is None and earlier.host != THIS_PROCESS:
        if not is_loopback(parse_host(earlier.host, 80)):
            raise ModelError(f"This game used {earlier}. To send text there again, name that host.")
        host = earlier.host
    return settings.with_model(backend=earlier.backend, name=model.name or earlier.model, host=host)


def check_same_model(entry: Entry | None, now: Identity) -> None:
    if entry is None:
        return
    earlier = Identity.model_validate(entry["model"])
    if earlier.backend != now.backend or not now.had(earlier.digest):
        raise ModelError(
            f"This game began with {earlier}, digest {earlier.digest:.12}, and cannot switch to "
            f"{now}, digest {now.digest:.12}."
        )


def with_same_weights(entry: Entry | None, adjudicator: Adjudicator) -> Adjudicator:
    """A later `qualify` does not change how a game in progress is ruled."""
    if entry is None or entry.get("weights", adjudicator.weights) == adjudicator.weights:
        return adjudicator
    return adjudicator.weighted(TypeAdapter(Weights).validate_python(entry["weights"]))
