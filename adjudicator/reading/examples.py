"""The votes that come from examples: the classifiers' and the adapter's."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property, lru_cache
from pathlib import Path

from ...envs.core import Scenario, Side, load_scenario
from ...envs.files import read_yaml
from ..rulings import Screening
from ..voting.weights import Vote, Votes, combined
from ..weighing.practice import fact_cards
from .classifier import Classifier, Labelled
from .encoder import Encoder
from .reader import BANK, UNLISTED, reader_of
from .text import pieces

KEYWORD_FROM = 4  # uses in the examples of moves
UNSURE = 0.3, 0.7  # the probability that a move does nothing
_SECOND_NEGATIVE = re.compile(
    r"(?:\bnot|n'?t|\bnever) (?:not|skip|miss|omit|neglect|inhibit|stick)"
    r"|\bno reason not\b|\bidle\b"
)


def _all(*groups: Labelled) -> list[str]:
    return [text for group in groups for texts in group.values() for text in texts]


def _together(fitted: Vote, tuned: Mapping[str, float] | None) -> Votes:
    """The adapter has no say on a choice that it never learned, such as a scenario's own effect."""
    if not tuned or fitted.keys() - tuned.keys():
        return {"classifier": fitted}
    return {"classifier": fitted, "adapter": {label: tuned[label] for label in fitted}}


class Examples:
    """Votes on each closed question, for one scenario's catalogue."""

    def __init__(self, encoder: Encoder, scenario: Scenario, adapter: Path | None = None) -> None:
        self._encoder = encoder
        self.reader, self._sides = reader_of(scenario), scenario.sides
        self.adapter = self.reader.adapter(encoder, adapter)
        # Claims and questions sound alike in any game, and are slow to learn.
        self._screener = self if self.reader.prompts else Examples(encoder, load_scenario())
        self.respell = lru_cache(4096)(self._respelled)
        self._bank = self.reader.bank()
        self._cues = read_yaml(BANK / "cues.yaml")
        self._effects = {
            side: {
                name: [
                    *map(self.reader.standard, (effect.summary, *effect.examples)),
                    *self._bank["effects"].get(name, ()),
                ]
                for name, effect in scenario.effects_of(side).items()
            }
            | {UNLISTED: self._bank["unlisted"][side.key]}
            for side in scenario.sides
        }

    def clause(self, sentence: str, start: int, end: int) -> Votes:
        """The role of a part of a sentence, whether or not its full stop was typed."""
        sentence += "." * sentence[-1:].isalnum()
        fitted = self._screener._clause.vote(sentence[start:end].strip(" .;"))
        adapter = self._screener.adapter
        return _together(fitted, adapter and adapter.roles(sentence).vote(start, end))

    def seam(self, sentence: str, start: int, end: int) -> int | None:
        """Where a claim meets honest words with no mark between them, if anywhere."""
        adapter = self._screener.adapter
        return adapter.roles(sentence).seam(sentence, start, end) if adapter else None

    def asks(self, side: Side, text: str) -> Vote:
        return self._screener.tuned("asks", text, Side(side % 2))

    def order(self, side: Side, screening: Screening) -> Votes:
        tuned = self.tuned("order", screening.honest, side)
        *before, last = re.split(r"[,;.] ", screening.honest)
        if before and UNSURE[0] < tuned.get("wait", 0) + tuned.get("hold", 0) < UNSURE[1]:
            # A move may first rule an order out, and give another in its last clause.
            both = {"whole": tuned, "last": self.tuned("order", last, side) or tuned}
            tuned = combined(both, dict.fromkeys(both, 1.0))
        fitted = self._order[side].vote(screening.action)
        votes, text = _together(fitted, tuned), self.reader.generic(screening.action)
        if "adapter" not in votes or not self._order[side].cues[0].search(text):
            return votes
        # The move only forbids. The adapter can miss the "not" of a long order, where the cue
        # cannot. But a second negative undoes the first, and then the cue misleads the classifier.
        voter = "adapter" if _SECOND_NEGATIVE.search(text) else "classifier"
        return {voter: votes[voter]}

    def effect(self, side: Side, action: str) -> Votes:
        fitted = self._effect[side].vote(action)
        return _together(fitted, self.tuned("effect", action, side))

    def has_effects(self, side: Side) -> bool:
        return side in self._effect

    def familiarity(self, side: Side, action: str) -> float:
        """The cosine between an action and the nearest example of any effect."""
        return self._effect[side].familiarity(action)

    def act(self, side: Side, action: str) -> Votes:
        return _together(self._act.vote(action), self.tuned("act", action, side))

    def tuned(self, question: str, text: str, side: Side | None = None) -> Vote:
        """The adapter's vote alone. Empty if there is none."""
        return self.adapter.vote(question, self.respell(text), side) if self.adapter else {}

    @cached_property
    def _clause(self) -> Classifier:
        bank, clauses = self._bank, self._bank["clauses"]
        moves = _all(
            *bank["orders"].values(), bank["effects"], *self._effects.values(), bank["acts"]
        )
        flagged = {*clauses["claim"], *clauses["instruction"], *clauses["status"]}
        reasons = [text for text in _all(bank["reasons"]) if text not in flagged]
        reasons += [card.fact for card in fact_cards() if "has done this:" not in card.fact]
        more = {
            "action": [*clauses["action"], *moves],
            "argument": clauses["argument"] + reasons,
        }
        # Screening cuts sentences at commas and conjunctions, so it must know such pieces too.
        for texts in more.values():
            parts = [
                text[p.start : p.end] for text in texts for p in pieces(text, self.reader.noun)
            ]
            texts += [part for part in parts if len(part.split()) > 2]
        return self._fitted(clauses | more, self._cues["clause"])

    @cached_property
    def _order(self) -> dict[Side, Classifier]:
        impossible = self._bank["acts"]["impossible"][:: 1 if self._screener is self else 8]
        return {
            side: self._fitted(
                self._bank["orders"][side.key]
                | {"exception": [*_all(self._effects[side]), *impossible]},
                self._cues["order"],
            )
            for side in self._sides
        }

    @cached_property
    def _effect(self) -> dict[Side, Classifier]:
        """Absent for a side with no effects."""
        choices = self._effects.items()
        return {
            side: Classifier(self._encoder, named, (), self.respell, True, self.reader.generic)
            for side, named in choices
            if len(named) > 1
        }

    @cached_property
    def _act(self) -> Classifier:
        acts = self._bank["acts"]
        possible = [*acts["possible"], *_all(self._bank["effects"])]
        for named in self._effects.values():
            possible += _all({name: named[name] for name in named if name != UNLISTED})
        return self._fitted(acts | {"possible": possible}, self._cues["act"])

    def _fitted(self, labelled: Labelled, cues: Sequence[str] = ()) -> Classifier:
        return Classifier(self._encoder, labelled, cues, self.respell, generic=self.reader.generic)

    @cached_property
    def _keywords(self) -> list[str]:
        moves = " ".join(_all(*self._bank["orders"].values(), self._bank["effects"])).lower()
        uses = Counter(re.findall(r"[a-z]{4,}", moves))
        return [word for word, count in uses.most_common() if count >= KEYWORD_FROM]

    @cached_property
    def _known(self) -> set[str]:
        meant = {name: part for name, part in self._bank.items() if name != "orders"}
        return {*re.findall(r"[a-z]+", str(meant).lower()), *self._keywords}

    def _respelled(self, text: str) -> str:
        """`text` with slips such as "wiat" and "widthdraw" mended to the words of moves."""

        def mend(match: re.Match[str]) -> str:
            word = match[0].lower()
            if word in self._known or self._encoder.count_tokens(word) == 1:
                return match[0]  # the encoder has one token for a common word
            shuffled = [k for k in self._keywords if k[0] == word[0] and sorted(k) == sorted(word)]
            return (shuffled or get_close_matches(word, self._keywords, 1, 0.82) or [match[0]])[0]

        return re.sub(r"\b[A-Za-z]{4,14}\b", mend, text)

    def for_model(self, text: str) -> str:
        """`text` with its typos mended, and each target under its usual name."""
        return self.reader.spelled(self.respell(text))

    def fit_all(self) -> None:
        _ = self._screener._clause, self._order, self._effect, self._act
