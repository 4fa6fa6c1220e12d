"""Finding, by meaning, the approved precedent that governs a move."""

import numpy as np

from ..envs import Scenario, Side
from .encoder import Encoder, Vectors
from .examples import generic
from .panel import Answer
from .precedents import Precedent, Precedents

SAME_ACT_FROM = 0.85  # cosine: it governs, whatever effect the move was read as
ALIKE_FROM = 0.25  # cosine: it governs if the move was read as its effect too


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
        self._vectors.update(zip(new, self._encoder.encode([generic(s) for s in new]), strict=True))
        for side in Side:
            own = [p for p in binding if p.side == side.key]
            self._index[side] = own, np.array([self._vectors[p.situation] for p in own])
        self._indexed = stored

    def governing(self, side: Side, action: str, effect: Answer) -> Precedent | None:
        self.refresh()
        precedents, vectors = self._index[side]
        if not precedents:
            return None
        nearness = vectors @ self._encoder.encode([generic(action)])[0]
        if nearness.max() >= SAME_ACT_FROM:
            return precedents[int(nearness.argmax())]
        best = effect.best
        nearness *= [precedent.effect == best for precedent in precedents]
        return precedents[int(nearness.argmax())] if nearness.max() >= ALIKE_FROM else None
