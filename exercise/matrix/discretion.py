"""Keeping secrets out of what a model says in the open, whatever the model writes."""

import re
from collections.abc import Sequence

from ...adjudicator.reading.encoder import Encoder
from ...adjudicator.reading.text import clean
from ...envs.core.wording import sentences

RUN, AIMS_RUN = 2, 4  # words in a row, small ones apart, that count as a quotation
LONG = 9  # letters, from which even a common word of a secret is taken to give it away
_SMALL = re.compile(
    "an?|and|are|a[st]|b[ey]|for|from|ha(?:s|ve)|i[nst]?|its|o[fnr]|our|so|th(?:at|e|eir|ey|is)|to"
    "|s|us|was|we|will|with|your?"
)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", clean(text))


def _runs(text: str, length: int) -> set[tuple[str, ...]]:
    words = [word for word in map(str.casefold, _words(text)) if not _SMALL.fullmatch(word)]
    return {tuple(words[at : at + length]) for at in range(len(words) - length + 1)}


class Discretion:
    """What secrets hold and the `known` text does not: runs of words, names and rare words.

    An action must show its aim, so a longer run of an aim's words is allowed.
    """

    def __init__(
        self, encoder: Encoder, secrets: Sequence[str], aims: Sequence[str], known: str
    ) -> None:
        barred: set[tuple[str, ...]] = set()
        for text, length in (*((s, RUN) for s in secrets), *((aim, AIMS_RUN) for aim in aims)):
            for said in sentences(text):
                barred |= _runs(said, length)
                for place, word in enumerate(_words(said)):
                    named = not word.isalpha() or not word[place == 0 :].islower()
                    if (
                        named
                        or encoder.count_tokens(word) > 1
                        or (length == RUN and len(word) >= LONG)
                    ):
                        barred |= _runs(word, 1)
        self._barred = barred - _every_run(known)

    def allows(self, text: str) -> bool:
        return self._barred.isdisjoint(_every_run(text))


def _every_run(text: str) -> set[tuple[str, ...]]:
    return _runs(text, 1) | _runs(text, RUN) | _runs(text, AIMS_RUN)
