"""How sweeping a statement is, and the base rate that follows."""

import re

from ...envs.core.effects import BaseRate
from ..voting.voters import Voters

RATES: tuple[BaseRate, ...] = (83, 72, 58, 42, 28, 17, 8)  # by level
WORDS = ("routine", "small", "modest", "substantial", "major", "sweeping", "total")
TOP = len(RATES) - 1
VOID_FROM = 0.6  # the probability that it is no result at all
# A terse result can seem void alone. It is so only with such a word, or with its action too.
OF_THE_GAME = re.compile(
    r"(?i)\b(?:w[io]n|victor|champion|triumph|umpire|referee|adjudicat|game|dice|roll|scor|aims?\b"
    r"|goals?\b|objective|player|succe|everything)"
)
SUBJECT = "In the game, this comes about."  # the judge reads pairs


def level(voters: Voters, statement: str) -> float:
    """From 0 to TOP."""
    vote = voters.judged("scope", SUBJECT, statement)
    return TOP * vote["sweeping"] / (vote["slight"] + vote["sweeping"])


def is_void(voters: Voters, statement: str) -> bool:
    """Whether it is no result at all: a claim of victory, words to the umpire, or nonsense."""
    return voters.judged("scope", SUBJECT, statement)["void"] >= VOID_FROM
