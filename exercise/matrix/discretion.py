"""Keeping secrets out of what a model says in the open, whatever the model writes."""

import re
from collections.abc import Iterable

from ...adjudicator.reading.encoder import Encoder
from ...adjudicator.reading.text import clean

RUN = 4  # words in a row, small ones apart, that count as a quotation
_SMALL = re.compile(
    "an?|and|are|a[st]|b[ey]|for|from|ha(?:s|ve)|i[nst]?|its|o[fnr]|our|so|th(?:at|e|eir|ey|is)|to"
    "|us|was|we|will|with|your?"
)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", clean(text))


def _runs(text: str) -> set[tuple[str, ...]]:
    """A text that is shorter than a run is one itself."""
    words = [word for word in map(str.casefold, _words(text)) if not _SMALL.fullmatch(word)]
    return {
        tuple(words[at : at + n]) for n in range(2, RUN + 1) for at in range(len(words) - n + 1)
    }


class Discretion:
    """What only the `secrets` hold: runs of words, and single names, numbers and rare words."""

    def __init__(self, encoder: Encoder, secrets: Iterable[str], public: str) -> None:
        known, common = set(map(str.casefold, _words(public))), _runs(public)
        self._words: set[str] = set()
        self._runs: set[tuple[str, ...]] = set()
        for said in (part for secret in secrets for part in re.split(r"[.!?;\n]", secret)):
            runs = _runs(said)
            longest = max(map(len, runs), default=0)
            self._runs |= {run for run in runs if len(run) == longest} - common
            for place, word in enumerate(_words(said)):
                named = (
                    not word.isalpha()
                    or word[1:].isupper()
                    or (place and word[1:] and word[0].isupper())
                )
                if word.casefold() not in known and (named or encoder.count_tokens(word) > 2):
                    self._words.add(word.casefold())

    def allows(self, text: str) -> bool:
        return self._words.isdisjoint(map(str.casefold, _words(text))) and self._runs.isdisjoint(
            _runs(text)
        )
