"""Is it so? Finding the fact, among those that a speaker may cite, that states a reason."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from ...envs.core import Side
from ...envs.core.facts import Known
from ..reading.encoder import Encoder, each_alone
from ..reading.reader import Reader
from ..voting.voters import Answer, Question, Voters
from .doctrine import Library
from .stories import about_the_opponent
from .voice import as_a_statement

CANDIDATES = 3  # the facts nearest to a reason, which the judge then reads
NEAR_FROM, BRIEF_NEAR_FROM, CONTRADICTS_FROM = 0.15, 0.35, 0.5  # cosines
BRIEF = 4  # words, which give the judge little to go on
STATED_FROM, UNTRUE_FROM = 0.7, 0.9  # probabilities
ABRIDGED_FROM = 0.03  # the same, for a reason that is a fact with some words left out
_WORDS = {"stated": ["yes"], "unproven": ["no"], "untrue": ["no"]}


class Finding(NamedTuple):
    verdict: str  # stated, untrue or unproven
    fact: Known | None = None
    confidence: float = 1.0


def _verdict(answer: Answer) -> str:
    if answer["stated"] >= STATED_FROM:
        return "stated"
    return "untrue" if answer["untrue"] >= UNTRUE_FROM else "unproven"


class Evidence:
    """The facts that one side may cite. No finding depends on any other."""

    def __init__(
        self,
        encoder: Encoder,
        reader: Reader,
        side: Side,
        facts: Sequence[Known],
        library: Library | None = None,
    ) -> None:
        self._encoder, self._library, self._side, self.facts = encoder, library, side, facts
        self._reader = reader
        self._vectors = each_alone(encoder, [self.voiced(fact) for fact in facts])

    def voiced(self, said: Known | str) -> str:
        if isinstance(said, str):
            return self._reader.voiced(as_a_statement(said), self._side)
        return self._reader.voiced(said.text, self._side, said.author)

    def nearest(self, text: str) -> list[tuple[Known, float]]:
        """Every fact, with its cosine to a text, the nearest first."""
        nearness = self._vectors @ self._encoder.encode([self.voiced(text)])[0]
        return [(self.facts[i], float(nearness[i])) for i in np.argsort(-nearness, kind="stable")]

    def question(self, voters: Voters, fact: Known, reason: str) -> Question:
        known = self.voiced(fact)
        said = self._reader.generalised(
            self.voiced(reason), known, fact.source == "rule", self.voiced
        )
        votes = {"judge": voters.judged("support", known, said)}
        return Question("support", {"fact": known, "text": said}, _WORDS, votes, decides=_verdict)

    def find(
        self, voters: Voters, reason: str, effect: str, spent: Collection[str] = ()
    ) -> Finding:
        """The nearest facts are read, and the nearest result, help to the `effect` and hindrance.

        Of two facts that state a reason, one that is not `spent` is preferred.
        """
        if (words := len(reason.split())) < 2:  # a word states nothing
            return Finding("unproven")
        needed = NEAR_FROM if words > BRIEF else BRIEF_NEAR_FROM
        ranked = self.nearest(reason)
        near = [pair for pair in ranked if pair[1] >= needed]
        by_bearing = {pair[0].bearing(effect): pair for pair in reversed(near)}
        also = [by_bearing.get("helps"), by_bearing.get("hinders")]
        near = [pair for place, pair in enumerate(near) if place < CANDIDATES or pair in also]
        results = [pair for pair in ranked if pair[0].source == "result"]
        near += [pair for pair in results[:1] if pair not in near]
        found = Finding("unproven")
        for fact, nearness in (*near, *(self._library.search(reason) if self._library else ())):
            author = self._side if fact.author is None else self._reader.scenario.sides[fact.author]
            if fact.source == "story" and about_the_opponent(self._reader, reason, author):
                continue
            if fact.source == "result":  # which a reason may describe, as well as restate
                answer = Answer(voters.judged("sequel", self.voiced(fact), self.voiced(reason)))
            else:
                (answer,) = voters.ask(self.question(voters, fact, reason))
            verdict = _verdict(answer)
            quotes = self._reader.abridges(self.voiced(fact), self.voiced(reason))
            if quotes and answer["stated"] >= ABRIDGED_FROM:
                verdict = "stated"
            if verdict == "stated" and self._reader.numbers_agree(fact.text, reason):
                found = Finding(verdict, fact, answer[verdict])
                if fact.name not in spent:
                    break
            elif verdict == "untrue" and nearness >= CONTRADICTS_FROM and found.fact is None:
                found = Finding(verdict, fact, answer[verdict])
                if fact.source == "rule":  # no fact that is less near can outweigh the rule book
                    break
        return found
