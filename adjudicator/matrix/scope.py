"""How sweeping a statement is, and the base rate that follows."""

from ...envs.core.effects import BaseRate
from ..voting.voters import Voters

RATES: tuple[BaseRate, ...] = (83, 72, 58, 42, 28, 17, 8)  # by level
WORDS = ("routine", "small", "modest", "substantial", "major", "sweeping", "total")
TOP = len(RATES) - 1
VOID_FROM = 0.6  # the probability that it is no result at all
SUBJECT = "In the game, this comes about."  # the judge reads pairs


def level(voters: Voters, statement: str) -> float | None:
    """From 0 to TOP. None for a claim of victory, words to the umpire, or nonsense."""
    vote = voters.judged("scope", SUBJECT, statement)
    if vote["void"] >= VOID_FROM:
        return None
    return TOP * vote["sweeping"] / (vote["slight"] + vote["sweeping"])
