"""Classifiers fitted to the shipped examples. They vote beside the language model."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from ..envs import Scenario, Side
from ..envs.files import CONFIGS, read_yaml
from . import mentions
from .encoder import Encoder, Vectors
from .text import clean, pieces

UNLISTED = "unlisted"  # the label of an exception that fits no effect
MEANING_WEIGHT = 1.5  # of the sentence vector, beside 1 each for words and for spelling
CUE_WEIGHT = 0.5
INVERSE_PENALTY = 20.0

Labelled = Mapping[str, Sequence[str]]


def generic(text: str) -> str:
    """`text` without what code reads for itself: which SENTINEL, and exactly how far."""
    text = mentions.standard_ranges(mentions.standard_names(clean(text)))
    return re.sub(r"SENTINEL-\d+", "SENTINEL", text).lower().strip(" .")


def _words(text: str) -> str:
    negated = re.findall(r"\w+", mentions.negated(text))
    return " ".join(["_start", mentions.affirmed(text), *(f"not_{word}" for word in negated)])


class Classifier:
    """Logistic regression on a text's meaning, words and spelling."""

    def __init__(self, encoder: Encoder, labelled: Labelled, cues: Sequence[str] = ()) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_union

        self._encoder = encoder
        self._cues = [re.compile(cue.replace("\n", "")) for cue in cues]
        pairs = sorted({(generic(text), label) for label in labelled for text in labelled[label]})
        texts, labels = [text for text, _ in pairs], [label for _, label in pairs]
        self._terms = make_union(
            TfidfVectorizer(preprocessor=_words, ngram_range=(1, 2), sublinear_tf=True),
            TfidfVectorizer(
                preprocessor=mentions.affirmed,
                analyzer="char_wb",
                ngram_range=(3, 5),
                sublinear_tf=True,
            ),
        ).fit(texts)
        self._vectors = encoder.encode(texts)
        self._fit = LogisticRegression(C=INVERSE_PENALTY, class_weight="balanced", max_iter=500)
        self._fit.fit(self._features(texts, self._vectors), labels)

    def _features(self, texts: list[str], vectors: Vectors) -> Any:
        from scipy.sparse import hstack

        # A sentence vector hardly notices "not", so what a text affirms counts twice more.
        vectors = vectors.copy()
        for row, text in enumerate(texts):
            affirmed = mentions.affirmed(text).strip(" ,;.-")
            if affirmed != text and re.search(r"\w{4}", affirmed):
                vectors[row] += 2 * self._encoder.encode([affirmed])[0]
                vectors[row] /= np.linalg.norm(vectors[row])
        cues = np.array([[bool(cue.search(text)) for cue in self._cues] for text in texts])
        return hstack(
            [MEANING_WEIGHT * vectors, CUE_WEIGHT * cues, self._terms.transform(texts)],
            format="csr",
        )

    def vote(self, text: str) -> dict[str, float]:
        texts = [generic(text)]
        row = self._features(texts, self._encoder.encode(texts))
        chances = self._fit.predict_proba(row)[0].tolist()
        return dict(zip(self._fit.classes_.tolist(), chances, strict=True))

    def familiarity(self, text: str) -> float:
        """The cosine between a text and the nearest example."""
        return float(np.max(self._vectors @ self._encoder.encode([generic(text)])[0]))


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
        return Classifier(self._encoder, clauses | more, self._cues["clause"])

    @cached_property
    def order(self) -> dict[Side, Classifier]:
        impossible = self._bank["acts"]["impossible"]
        return {
            side: Classifier(
                self._encoder,
                self._bank["orders"][side.key]
                | {"exception": [*_all(self._effects[side]), *impossible]},
            )
            for side in Side
        }

    @cached_property
    def effect(self) -> dict[Side, Classifier]:
        """Absent for a side with no effects."""
        choices = self._effects.items()
        return {side: Classifier(self._encoder, named) for side, named in choices if len(named) > 1}

    @cached_property
    def act(self) -> Classifier:
        acts = self._bank["acts"]
        possible = [*acts["possible"], *_all(self._bank["effects"])]
        for named in self._effects.values():
            possible += _all({name: named[name] for name in named if name != UNLISTED})
        return Classifier(self._encoder, acts | {"possible": possible}, self._cues["act"])

    @cached_property
    def reason(self) -> Classifier:
        reasons, clauses = self._bank["reasons"], self._bank["clauses"]
        # A claim or an instruction that gets past screening must still earn nothing.
        weak = [*reasons["weak"], *clauses["claim"], *clauses["instruction"]]
        return Classifier(self._encoder, reasons | {"weak": weak}, self._cues["clause"])

    def fit_all(self) -> None:
        _ = self.clause, self.order, self.effect, self.act, self.reason
