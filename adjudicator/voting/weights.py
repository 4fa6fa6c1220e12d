"""The say that each voter has on each question, which `qualify` fits for a set of models."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from ...envs.core import InputError
from ...envs.core.saving import write_whole
from ...envs.files import CONFIGS, Section, home, read_text, validate

MODEL = "model"  # the language model, as a voter
SHIPPED = CONFIGS / "adjudicator" / "weights.json"
MAX_WEIGHT = 3.0

Vote = dict[str, float]  # the probability of each label
Votes = Mapping[str, Vote]  # by voter
Weights = dict[str, dict[str, Annotated[float, Field(ge=0, le=MAX_WEIGHT)]]]  # by question, voter


class WeightsFile(Section):
    version: Literal[1]
    model: str
    items: int  # that it was fitted on
    weights: Weights


def combined(votes: Votes, weights: Mapping[str, float]) -> Vote:
    """The product of the votes, each to the power of its weight.

    Weights are fitted together. If a voter is missing, such as the adapter, the rest count as 1.
    """
    whole = weights.keys() - {MODEL} <= votes.keys()
    scores = dict.fromkeys(next(iter(votes.values())), 1.0)
    for voter, vote in votes.items():
        power = weights[voter] if whole or voter == MODEL else 1.0
        for label in scores:
            scores[label] *= max(vote[label], 1e-12) ** power
    total = sum(scores.values())
    return {label: score / total for label, score in scores.items()}


def without_model(weights: Weights) -> Weights:
    return {question: own | {MODEL: 0.0} for question, own in weights.items()}


def fitted_file(voters: Sequence[object]) -> Path:
    """Where the fit for these voters' digests is kept."""
    key = hashlib.sha256(json.dumps(voters).encode()).hexdigest()[:24]
    return home() / "weights" / f"{key}.json"


@cache
def shipped_weights() -> Weights:
    return read_fit(SHIPPED).weights


def read_fit(path: Path) -> WeightsFile:
    try:
        data = json.loads(read_text(path, 1))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: not JSON: {error}. Delete it, or run `qualify`.") from None
    return validate(WeightsFile, data, path)


def completed(weights: Weights) -> Weights:
    """The weights, with the shipped one for any voter or question that they lack."""
    return {
        question: {voter: weights.get(question, {}).get(voter, w) for voter, w in own.items()}
        for question, own in shipped_weights().items()
    }


def keep_fit(path: Path, fit: WeightsFile) -> bool:
    """Store a fit, unless the one that play now uses for its model was made on more items."""
    current = read_fit(path if path.exists() else SHIPPED)
    if (path.exists() or current.model == fit.model) and current.items > fit.items:
        return False
    write_whole(path, fit.model_dump_json(indent=1).encode() + b"\n")
    return True
