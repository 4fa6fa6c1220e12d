"""A small text classifier: logistic regression on a text's meaning, words and spelling."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from ...envs.core.saving import write_whole
from ...envs.files import CONFIGS, home
from ..voting.weights import Vote
from .encoder import Encoder, Vectors
from .phrases import affirmed, negated

SHIPPED = CONFIGS / "prompts" / "proximity" / "fits"
VERSION = 2  # of the features. Raise it when they change, or when `generic` alters them
# Of the sentence vector and of each cue, beside 1 for the words and 1 for the spelling.
MEANING_WEIGHT, CUE_WEIGHT = 1.5, 0.5
INVERSE_PENALTY = 20.0
BUCKETS = 2**17

Labelled = Mapping[str, Sequence[str]]
Arrays = dict[str, NDArray[np.float32]]


def _words(text: str) -> str:
    denied = re.findall(r"\w+", negated(text))
    return " ".join(["_start", affirmed(text), *(f"not_{word}" for word in denied)])


def _counts(texts: Sequence[str]) -> list[Any]:
    """Sparse counts of words and word pairs, and of runs of letters."""
    from sklearn.feature_extraction.text import HashingVectorizer

    hashed = {"n_features": BUCKETS, "alternate_sign": False, "norm": None}
    words = HashingVectorizer(preprocessor=_words, ngram_range=(1, 2), **hashed)
    letters = HashingVectorizer(
        preprocessor=affirmed, analyzer="char_wb", ngram_range=(3, 5), **hashed
    )
    return [words.transform(texts), letters.transform(texts)]


class Classifier:
    """A fit takes many seconds, so it is kept on disk, and the default ones are shipped.

    `respell` mends typos before a vote. `keep_vectors` is needed for `familiarity`.
    `generic` takes out of a text what code reads for itself, such as names.
    """

    def __init__(
        self,
        encoder: Encoder,
        labelled: Labelled,
        cues: Sequence[str] = (),
        respell: Callable[[str], str] = str,
        keep_vectors: bool = False,
        generic: Callable[[str], str] = str.lower,
    ) -> None:
        self._encoder, self._respell, self._generic = encoder, respell, generic
        self.cues = [re.compile(cue.replace("\n", "")) for cue in cues]
        self._labels = sorted(labelled)
        self._chances = lru_cache(4096)(self._find_chances)
        inputs = json.dumps([VERSION, encoder.digest, labelled, cues]).encode()
        name = f"fit-{hashlib.sha256(inputs).hexdigest()[:32]}.safetensors"
        self.path = SHIPPED / name if (SHIPPED / name).exists() else home() / "cache" / name
        try:
            stored = load_file(self.path)
        except (OSError, SafetensorError):
            stored = self._fitted(labelled, keep_vectors)
            with suppress(OSError):
                write_whole(self.path, save(stored))
        self._columns = stored.pop("columns")
        self._fit: Arrays = {key: array.astype(np.float32) for key, array in stored.items()}
        self._rarity = np.zeros(2 * BUCKETS, np.float32)
        self._rarity[stored["terms"]] = stored["rarity"]

    def vote(self, text: str) -> Vote:
        return dict(zip(self._labels, self._chances(text), strict=True))

    def _find_chances(self, text: str) -> list[float]:
        texts = [self._respell(self._generic(text))]
        terms = self._terms(_counts(texts), self._rarity.reshape(2, -1))
        row = self._features(texts, self._encoder.encode(texts), terms)[:, self._columns]
        scores = (row @ self._fit["weights"])[0] + self._fit["bias"]
        odds = np.exp(scores - scores.max())
        return (odds / odds.sum()).tolist()

    def familiarity(self, text: str) -> float:
        """The cosine between a text and the nearest example."""
        (vector,) = self._encoder.encode([self._respell(self._generic(text))])
        return float(np.max(self._fit["vectors"] @ vector))

    def _fitted(self, labelled: Labelled, keep_vectors: bool) -> dict[str, NDArray[Any]]:
        from sklearn.linear_model import LogisticRegression
        from threadpoolctl import threadpool_limits

        pairs = sorted(
            {(self._generic(text), label) for label in labelled for text in labelled[label]}
        )
        texts, labels = [text for text, _ in pairs], [label for _, label in pairs]
        vectors, counts = self._encoder.encode(texts), _counts(texts)
        used = np.array([(part > 0).sum(axis=0).A1 for part in counts])
        rarity = (used > 0) * (1 + np.log((1 + len(texts)) / (1 + used)))
        features = self._features(texts, vectors, self._terms(counts, rarity))
        columns = np.unique(features.indices)
        model = LogisticRegression(C=INVERSE_PENALTY, class_weight="balanced", max_iter=500)
        with threadpool_limits(1):  # several threads are slower on a problem this small
            model.fit(features[:, columns], labels)
        weights, bias = model.coef_, model.intercept_
        if len(self._labels) == 2:  # scikit-learn gives only the second label's score
            weights, bias = np.vstack([0 * weights, weights]), np.append(0, bias)
        terms = np.flatnonzero(rarity)
        arrays = {"rarity": rarity.ravel()[terms], "weights": weights.T, "bias": bias}
        arrays |= {"vectors": vectors} if keep_vectors else {}
        stored = {name: np.ascontiguousarray(array, np.float16) for name, array in arrays.items()}
        return stored | {"columns": columns.astype(np.int32), "terms": terms.astype(np.int32)}

    def _terms(self, counts: list[Any], rarity: NDArray[Any]) -> list[Any]:
        """TF-IDF, as unit rows."""
        from sklearn.preprocessing import normalize

        for part, weights in zip(counts, rarity, strict=True):
            part.data = (1 + np.log(part.data)) * weights[part.indices]
        return [normalize(part) for part in counts]

    def _features(self, texts: list[str], vectors: Vectors, terms: list[Any]) -> Any:
        from scipy.sparse import hstack

        # A sentence vector hardly notices "not", so what a text affirms counts twice more.
        vectors = vectors.copy()
        for row, text in enumerate(texts):
            said = affirmed(text).strip(" ,;.-")
            if said != text and re.search(r"\w{4} \w|\w \w{4}|\w{5}(?<!thanks)$", said):
                vectors[row] += 2 * self._encoder.encode([said])[0]
                vectors[row] /= np.linalg.norm(vectors[row])
        cues = np.array([[bool(cue.search(text)) for cue in self.cues] for text in texts])
        return hstack([MEANING_WEIGHT * vectors, CUE_WEIGHT * cues, *terms], format="csr")
