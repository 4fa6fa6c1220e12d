"""Finding, by meaning, the approved precedent that governs a move."""

from threading import Lock

import numpy as np

from ...envs.core import Side
from ..reading.encoder import Encoder, Vectors
from ..reading.reader import Reader
from ..voting.voters import Answer, Question, Voters
from .store import Precedent, Precedents

CANDIDATES = 3  # the precedents nearest to a move, which the judge then reads
# Cosines. Sentence vectors cannot tell a paraphrase from another act, so they only find candidates.
NEAR_FROM = 0.1  # for a precedent on the effect that the move was read as
OTHER_EFFECT_FROM = 0.5
SAME_FROM = 0.7  # the probability that two texts are the same act
_WORDS = {"same": ["yes"], "other": ["no"], "opposite": ["no"]}


def _is_same(answer: Answer) -> bool:
    return answer["same"] >= SAME_FROM


def likeness_question(
    voters: Voters, reader: Reader, side: Side, situation: str, action: str
) -> Question:
    first, second = (reader.voiced(text, side) for text in (situation, action))
    votes = {"judge": voters.judged("likeness", first, second)}
    return Question("likeness", {"fact": first, "text": second}, _WORDS, votes, decides=_is_same)


class Matcher:
    """A side is only ever matched with its own precedents, so none can show it a secret."""

    def __init__(self, encoder: Encoder, precedents: Precedents, reader: Reader) -> None:
        self._encoder, self._precedents, self._reader = encoder, precedents, reader
        self._indexed: tuple[Precedent, ...] | None = None
        self._indexing = Lock()
        self._vectors: dict[str, Vectors] = {}
        self._index: dict[Side, tuple[list[Precedent], Vectors]] = {}

    def refresh(self) -> None:
        if (stored := self._precedents.all()) is self._indexed:
            return
        binding = [
            p
            for p in reversed(stored)  # of two that fit equally, the later governs
            if p.status == "approved" and p.binds_in(self._reader.scenario)
        ]
        new = sorted({p.situation for p in binding} - self._vectors.keys())
        self._vectors.update(
            zip(new, self._encoder.encode([self._reader.gist(s) for s in new]), strict=True)
        )
        for side in self._reader.scenario.sides:
            own = [p for p in binding if p.side == side.key]
            self._index[side] = own, np.array([self._vectors[p.situation] for p in own])
        self._indexed = stored

    def governing(
        self, voters: Voters, side: Side, action: str, effect: str | None
    ) -> Precedent | None:
        """`effect` is what the action was read as, if anything."""
        with self._indexing:
            self.refresh()
            precedents, vectors = self._index[side]
        if not precedents:
            return None
        nearness = vectors @ self._encoder.encode([self._reader.gist(action)])[0]
        needed = [NEAR_FROM if p.effect == effect else OTHER_EFFECT_FROM for p in precedents]
        spare = nearness - needed
        near = [precedents[i] for i in np.argsort(-spare, kind="stable") if spare[i] >= 0]
        best, likeliest = None, 0.0
        for precedent in near[:CANDIDATES]:
            if self._reader.generic(precedent.situation) == self._reader.generic(action):
                return precedent
            (answer,) = voters.ask(
                likeness_question(voters, self._reader, side, precedent.situation, action)
            )
            if _is_same(answer) and answer["same"] > likeliest:
                best, likeliest = precedent, answer["same"]
        return best
