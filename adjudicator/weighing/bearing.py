"""Does a fact help an act, hinder it, or neither?"""

from collections.abc import Mapping

import numpy as np

from ...envs.core.effects import Effect
from ...envs.core.facts import Known
from ..reading.encoder import Encoder
from ..voting.voters import Answer, Question, Voters
from .evidence import Evidence

BEARS_FROM = 0.2  # the probability that it helps or hinders
_WORDS = {"helps": ["easier"], "none": ["same"], "hinders": ["harder"]}


def direction(answer: Answer) -> str:
    if answer["none"] > 1 - BEARS_FROM:
        return "none"
    return "helps" if answer["helps"] >= answer["hinders"] else "hinders"


def bearing_question(voters: Voters, fact: str, acts: Mapping[str, str]) -> Question:
    """`acts` has a wording of the act for each of the judge's votes."""
    votes = {voter: voters.judged("bearing", fact, act) for voter, act in acts.items()}
    fields = {"fact": fact, "text": acts["summary"]}
    return Question("bearing", fields, _WORDS, votes, decides=direction)


def on_effect(
    voters: Voters, encoder: Encoder, mover: Evidence, fact: Known, effect: Effect
) -> Question:
    """The act is given in the catalogue's words, so that a player's cannot steer the answer."""
    text = mover.voiced(fact)
    examples = [mover.voiced(example) for example in effect.examples or [effect.summary]]
    nearest = int(np.argmax(encoder.encode(examples) @ encoder.encode([text])[0]))
    acts = {"summary": mover.voiced(effect.summary), "example": examples[nearest]}
    return bearing_question(voters, text, acts)
