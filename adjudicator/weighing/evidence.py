"""Is it so? Finding the fact, among those that a speaker may cite, that states a reason."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from ...envs import Scenario, Side
from ...envs.facts import Known
from .. import mentions
from ..doctrine import Library
from ..encoder import Encoder
from ..panel import Answer, Panel, Question
from ..text import clean
from .stories import about_the_opponent
from .voice import as_a_statement, in_voice

CANDIDATES = 3  # the facts nearest to a reason, which the judge then reads
NEAR_FROM, BRIEF_NEAR_FROM, CONTRADICTS_FROM = 0.15, 0.35, 0.5  # cosines
BRIEF = 4  # words, which give the judge little to go on
STATED_FROM, UNTRUE_FROM = 0.7, 0.9  # probabilities
_WORDS = {"stated": ["yes"], "unproven": ["no"], "untrue": ["no"]}
_NAMED = re.compile(r"(?:\b[Tt]he )?SENTINEL-(\d+)")
_OF_ALL = re.compile(r"(?:every|each) SENTINEL|(?<!of the )SENTINELs", re.IGNORECASE)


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
        scenario: Scenario,
        side: Side,
        facts: Sequence[Known],
        library: Library | None = None,
    ) -> None:
        self._encoder, self._library, self._side, self.facts = encoder, library, side, facts
        self._vehicles = scenario.red.vehicles
        self._vectors = encoder.encode([self.voiced(fact) for fact in facts])

    def voiced(self, said: Known | str) -> str:
        if isinstance(said, str):
            return in_voice(as_a_statement(said), self._side, None, self._vehicles)
        return in_voice(said.text, self._side, said.author, self._vehicles)

    def nearest(self, text: str) -> list[tuple[Known, float]]:
        """Every fact, with its cosine to a text, the nearest first."""
        nearness = self._vectors @ self._encoder.encode([self.voiced(text)])[0]
        return [(self.facts[i], float(nearness[i])) for i in np.argsort(-nearness, kind="stable")]

    def question(self, panel: Panel, fact: Known, reason: str) -> Question:
        """What holds of every SENTINEL may be said of one."""
        known, said = self.voiced(fact), self.voiced(reason)
        if not _NAMED.search(known) and (fact.source == "rule" or _OF_ALL.search(known)):
            said = self.voiced(_NAMED.sub("the SENTINEL", said))
        votes = {"judge": panel.judged("support", known, said)}
        return Question("support", {"fact": known, "text": said}, _WORDS, votes, decides=_verdict)

    def find(self, panel: Panel, reason: str, effect: str, spent: Collection[str] = ()) -> Finding:
        """The nearest facts are read, and the nearest that help the `effect` and that hinder it.

        Of two facts that state a reason, one that is not `spent` is preferred.
        """
        if (words := len(reason.split())) < 2:  # a word states nothing
            return Finding("unproven")
        needed = NEAR_FROM if words > BRIEF else BRIEF_NEAR_FROM
        near = [pair for pair in self.nearest(reason) if pair[1] >= needed]
        by_bearing = {pair[0].bearing(effect): pair for pair in reversed(near)}
        also = [by_bearing.get("helps"), by_bearing.get("hinders")]
        near = [pair for place, pair in enumerate(near) if place < CANDIDATES or pair in also]
        found = Finding("unproven")
        for fact, nearness in (*near, *(self._library.search(reason) if self._library else ())):
            if fact.source == "story" and about_the_opponent(reason, fact.author or self._side):
                continue
            (answer,) = panel.ask(self.question(panel, fact, reason))
            verdict = _verdict(answer)
            if verdict == "stated" and _numbers_agree(fact.text, reason):
                found = Finding(verdict, fact, answer[verdict])
                if fact.name not in spent:
                    break
            elif verdict == "untrue" and nearness >= CONTRADICTS_FROM and found.fact is None:
                found = Finding(verdict, fact, answer[verdict])
                if fact.source == "rule":  # no fact that is less near can outweigh the rule book
                    break
        return found


def _numbers_agree(fact: str, reason: str) -> bool:
    """Whether the reason has no number, and names no SENTINEL, that the fact does not."""
    stated, given = (mentions.standard_names(clean(text)) for text in (fact, reason))
    named, own = (set(_NAMED.findall(text)) for text in (stated, given))
    if named and not own <= named:
        return False
    numbers, said = (mentions.numbers(text) for text in (stated, given))
    return said - {1} <= numbers  # "one of them" counts nothing
