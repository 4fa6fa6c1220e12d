"""Keeping secrets out of what a model says in the open, whatever the model writes."""

import re
from typing import NamedTuple

from ...adjudicator.reading.encoder import Encoder
from ...adjudicator.reading.text import clean
from ...envs.core import Side
from ...envs.core.facts import EVERYONE
from ...envs.core.knowledge import known_facts
from ...envs.core.wording import sentences
from ...envs.matrix.game import reports
from ..record.history import History
from .story import game_of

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


class Secrets(NamedTuple):
    texts: list[str]  # every party's
    aims: list[str]
    public: str  # all that every party has read
    own: str  # and with it, all that one party has


def secrets_of(history: History, side: Side) -> Secrets:
    game, messages = game_of(history), [message for _, message in history.notes.messages]
    views = [history.view(each) for each in history.sides]
    facts = [known_facts(view) for view in views]
    public = [game.public_prose(), *game.parties, *(f.text for f in facts[side] if f.public)]
    public += (report.text for report in set.intersection(*(set(reports(v)) for v in views)))
    public += (message.text for message in messages if message.to in EVERYONE)
    own = [*public, game.force(side).briefing, *(fact.text for fact in facts[side])]
    own += (message.text for message in messages if message.reaches(side))
    texts = [
        *(party.briefing for party in game.parties.values()),
        *(fact.text for known in facts for fact in known if not fact.public),
        *(inject.text for each in game.injects.values() for inject in each if inject.to),
        *(p.case.text for p in history.moves if p.case and not getattr(p.move, "open", True)),
        *(message.text for message in messages),
    ]
    aims = [aim for party in game.parties.values() for aim in party.aims]
    return Secrets(texts, aims, "\n".join(public), "\n".join(own))


class Discretion:
    """What secrets hold and the `known` text does not: runs of words, names and rare words.

    An action must show its aim, so a longer run of an aim's words is allowed.
    """

    def __init__(self, encoder: Encoder, secrets: Secrets, known: str) -> None:
        barred: set[tuple[str, ...]] = set()
        for text, length in (
            *((s, RUN) for s in secrets.texts),
            *((a, AIMS_RUN) for a in secrets.aims),
        ):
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
