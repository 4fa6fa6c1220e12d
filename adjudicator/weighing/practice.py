"""The model-written cards that the judge learns from."""

from functools import cache
from typing import Literal

from pydantic import BaseModel

from ...envs.files import CONFIGS, read_lines

SHIPPED = CONFIGS / "prompts" / "proximity" / "judged"


class FactCard(BaseModel):
    """A fact, reasons that `side` might give for it, and the acts that it bears on or does not."""

    side: Literal["blue", "red"]
    fact: str
    stated: list[str]
    unproven: list[str]
    untrue: list[str]
    empty: list[str] = []  # true, but without the fact's point: "We have equipment"
    helps: list[tuple[str, str]] = []  # an effect, and an act
    hinders: list[tuple[str, str]] = []
    none: list[tuple[str, str]] = []


class ActCard(BaseModel):
    side: Literal["blue", "red"]
    effect: str
    act: str
    same: list[str]
    other: list[str]


@cache
def fact_cards() -> list[FactCard]:
    return read_lines(SHIPPED / "facts.jsonl", FactCard)


def scenario_cards() -> list[FactCard]:
    """On `capstone`'s own facts and its rule book. Their bearing is settled, and is not given."""
    return read_lines(SHIPPED / "capstone.jsonl", FactCard)


def act_cards() -> list[ActCard]:
    return read_lines(SHIPPED / "acts.jsonl", ActCard)
