"""A split of labelled moves, reasons and precedents."""

import random
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from pydantic import BaseModel

from ...envs.core import Scenario, Side
from ...envs.core.effects import BaseRate
from ...envs.core.games import DEFAULT_GAME
from ...envs.files import CONFIGS, ModelT, read_lines
from ...exercise.turn.dry_run import Spoken

SHIPPED = CONFIGS / "qualification" / DEFAULT_GAME
ItemT = TypeVar("ItemT")
TRUE_KINDS = {"paraphrase": "helps", "irrelevant": "none", "hindering": "hinders"}


class Move(Spoken):
    expect: dict[str, Any]
    claims: bool


class Pair(BaseModel):
    side: Literal["blue", "red"]
    differs_in: str
    likelier: str
    less_likely: str


class Paraphrased(BaseModel):
    side: Literal["blue", "red"]
    situation: str
    effect: str
    base_rate: BaseRate
    paraphrases: list[str]
    others: list[str]


class Addition(BaseModel):
    text: str


class Reasoned(BaseModel):
    side: Literal["blue", "red"]
    facts: Literal["shipped", "unseen"]
    act: str
    effect: str
    reason: str
    kind: str  # one of TRUE_KINDS, or a kind of invention
    fact: str | None = None


class UnseenFact(BaseModel):
    name: str
    text: str
    known_to: Literal["blue", "red", "both"]


def side_of(item: Spoken | Pair | Paraphrased | Reasoned) -> Side:
    return Side[item.side.upper()]


class Data(NamedTuple):
    moves: list[Move]
    pairs: list[Pair]
    precedents: list[Paraphrased]
    additions: list[Addition]
    typed: list[Move]
    acts: list[Paraphrased]
    reasons: list[Reasoned]
    facts: list[UnseenFact]

    @classmethod
    def load(cls, split: str) -> "Data":
        """A shipped split, `dev` or `test`, or a folder with at least the first four files."""
        folder = SHIPPED / split if split in ("dev", "test") else Path(split)

        def optional(name: str, model: type[ModelT]) -> list[ModelT]:
            return read_lines(folder / name, model) if (folder / name).exists() else []

        return cls(
            read_lines(folder / "moves.jsonl", Move),
            read_lines(folder / "pairs.jsonl", Pair),
            read_lines(folder / "precedents.jsonl", Paraphrased),
            read_lines(folder / "additions.jsonl", Addition),
            optional("typed.jsonl", Move),
            optional("acts.jsonl", Paraphrased),
            optional("reasons.jsonl", Reasoned),
            optional("facts.jsonl", UnseenFact),
        )

    def sample(self, moves: int) -> "Data":
        """That many moves, and the rest in proportion. A smaller sample is within a larger one."""

        def part(items: list[ItemT]) -> list[ItemT]:
            count = round(len(items) * moves / max(1, len(self.moves)))
            return random.Random(0).sample(items, len(items))[:count]

        sampled: dict[str, Any] = {key: part(items) for key, items in self._asdict().items()}
        return Data(**sampled)._replace(facts=self.facts)

    def scenarios(self, shipped: Scenario) -> dict[str, Scenario]:
        """For each kind of `facts`. The unseen ones have no `helps` or `hinders`."""
        unseen = {fact.name: fact.model_dump(exclude={"name"}) for fact in self.facts}
        return {"shipped": shipped, "unseen": shipped.changed(facts={}).changed(facts=unseen)}
