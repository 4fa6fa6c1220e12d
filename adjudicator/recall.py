"""Finding, by meaning, the approved precedent that governs a move."""

import re
from typing import NamedTuple

import numpy as np

from ..envs import Scenario, Side
from .classifier import generic
from .encoder import Encoder, Vectors
from .precedents import Precedent, Precedents

# Cosines. Sentence vectors cannot well tell a loose paraphrase from another act with the same
# effect, so the nearest precedent on that effect governs, and a loose match waits for the umpire.
SAME_ACT_FROM = 0.85  # it governs whatever effect the move was read as
CLOSE_MATCH_FROM = 0.6
LOOSE_MATCH_FROM = 0.1


class Match(NamedTuple):
    precedent: Precedent
    close: bool


def _gist(text: str) -> str:
    """`text` without the names that nearly every move has, which would make all seem alike."""
    bare = re.sub(r"\b(red|blue|nomad(-?\d+)?|(a |the )?sentinels?)\b('s)?", "", generic(text))
    return " ".join(bare.split())


class Recall:
    """A side is only ever matched with its own precedents, so none can show it a secret."""

    def __init__(self, encoder: Encoder, precedents: Precedents, scenario: Scenario) -> None:
        self._encoder, self._precedents, self._scenario = encoder, precedents, scenario
        self._indexed: tuple[Precedent, ...] | None = None
        self._vectors: dict[str, Vectors] = {}
        self._index: dict[Side, tuple[list[Precedent], Vectors]] = {}

    def refresh(self) -> None:
        if (stored := self._precedents.all()) is self._indexed:
            return
        effects = self._scenario.effects
        binding = [
            p
            for p in reversed(stored)  # of two that fit equally, the later governs
            if p.status == "approved" and p.effect in effects and effects[p.effect].side == p.side
        ]
        new = sorted({p.situation for p in binding} - self._vectors.keys())
        self._vectors.update(zip(new, self._encoder.encode([_gist(s) for s in new]), strict=True))
        for side in Side:
            own = [p for p in binding if p.side == side.key]
            self._index[side] = own, np.array([self._vectors[p.situation] for p in own])
        self._indexed = stored

    def governing(self, side: Side, action: str, effect: str | None) -> Match | None:
        """`effect` is what the action was read as, if anything."""
        self.refresh()
        precedents, vectors = self._index[side]
        if not precedents:
            return None
        nearness = vectors @ self._encoder.encode([_gist(action)])[0]
        if nearness.max() < SAME_ACT_FROM:
            nearness *= [precedent.effect == effect for precedent in precedents]
        if nearness.max() < LOOSE_MATCH_FROM:
            return None
        return Match(precedents[int(nearness.argmax())], bool(nearness.max() >= CLOSE_MATCH_FROM))
