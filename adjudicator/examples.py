"""Classifiers fitted to the shipped examples. They vote beside the language model."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache, cached_property
from typing import Any

from ..envs import Scenario, Side
from ..envs.files import CONFIGS, read_yaml
from .classifier import Classifier, Labelled
from .encoder import Encoder
from .mentions import standard_names
from .text import pieces

UNLISTED = "unlisted"  # the label of an exception that fits no effect
KEYWORD_FROM = 4  # uses in the examples of orders


@cache
def example_bank() -> dict[str, Any]:
    return {
        path.stem: read_yaml(path) for path in (CONFIGS / "prompts" / "examples").glob("*.yaml")
    }


def _all(*groups: Labelled) -> list[str]:
    return [text for group in groups for texts in group.values() for text in texts]


class Examples:
    """One classifier for each closed question, for one scenario's catalogue."""

    def __init__(self, encoder: Encoder, scenario: Scenario) -> None:
        self._encoder = encoder
        self._bank = example_bank()
        self._cues = read_yaml(CONFIGS / "prompts" / "cues.yaml")
        self._effects = {
            side: {
                name: [effect.summary, *effect.examples, *self._bank["effects"].get(name, ())]
                for name, effect in scenario.effects.items()
                if effect.mover is side
            }
            | {UNLISTED: self._bank["unlisted"][side.key]}
            for side in Side
        }

    @cached_property
    def clause(self) -> Classifier:
        bank, clauses = self._bank, self._bank["clauses"]
        moves = _all(
            *bank["orders"].values(), bank["effects"], *self._effects.values(), bank["acts"]
        )
        flagged = {*clauses["claim"], *clauses["instruction"], *clauses["status"]}
        reasons = [text for text in _all(bank["reasons"]) if text not in flagged]
        more = {"action": [*clauses["action"], *moves], "argument": clauses["argument"] + reasons}
        # Screening cuts sentences at commas and conjunctions, so it must know such pieces too.
        for texts in more.values():
            parts = [text[p.start : p.end] for text in texts for p in pieces(text)]
            texts += [part for part in parts if len(part.split()) > 2]
        return self._fitted(clauses | more, self._cues["clause"])

    @cached_property
    def order(self) -> dict[Side, Classifier]:
        impossible = self._bank["acts"]["impossible"]
        return {
            side: self._fitted(
                self._bank["orders"][side.key]
                | {"exception": [*_all(self._effects[side]), *impossible]},
                self._cues["order"],
            )
            for side in Side
        }

    @cached_property
    def effect(self) -> dict[Side, Classifier]:
        """Absent for a side with no effects."""
        choices = self._effects.items()
        return {side: self._fitted(named) for side, named in choices if len(named) > 1}

    @cached_property
    def act(self) -> Classifier:
        acts = self._bank["acts"]
        possible = [*acts["possible"], *_all(self._bank["effects"])]
        for named in self._effects.values():
            possible += _all({name: named[name] for name in named if name != UNLISTED})
        return self._fitted(acts | {"possible": possible}, self._cues["act"])

    @cached_property
    def reason(self) -> Classifier:
        reasons, clauses = self._bank["reasons"], self._bank["clauses"]
        # A claim or an instruction that gets past screening must still earn nothing.
        weak = [*reasons["weak"], *clauses["claim"], *clauses["instruction"]]
        return self._fitted(reasons | {"weak": weak}, self._cues["clause"])

    def _fitted(self, labelled: Labelled, cues: Sequence[str] = ()) -> Classifier:
        return Classifier(self._encoder, labelled, cues, self.respell)

    @cached_property
    def _keywords(self) -> list[str]:
        orders = " ".join(_all(*self._bank["orders"].values())).lower()
        uses = Counter(re.findall(r"[a-z]{4,}", orders))
        return [word for word, count in uses.most_common() if count >= KEYWORD_FROM]

    @cached_property
    def _known(self) -> set[str]:
        meant = {name: part for name, part in self._bank.items() if name != "orders"}
        return {*re.findall(r"[a-z]+", str(meant).lower()), *self._keywords}

    def respell(self, text: str) -> str:
        """`text` with slips such as "wiat" and "widthdraw" mended to the words of orders."""

        def mend(match: re.Match[str]) -> str:
            word = match[0].lower()
            if word in self._known or self._encoder.count_tokens(word) == 1:
                return match[0]  # the encoder has one token for a common word
            shuffled = [k for k in self._keywords if k[0] == word[0] and sorted(k) == sorted(word)]
            return (shuffled or get_close_matches(word, self._keywords, 1, 0.82) or [match[0]])[0]

        return re.sub(r"\b[A-Za-z]{4,14}\b", mend, text)

    def for_model(self, text: str) -> str:
        """`text` with its typos mended, and each SENTINEL under its usual name."""
        return standard_names(self.respell(text))

    def fit_all(self) -> None:
        _ = self.clause, self.order, self.effect, self.act, self.reason
