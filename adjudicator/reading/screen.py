"""Screening: sorts a text, clause by clause, so that claims and instructions go no further."""

import re
from collections.abc import Mapping
from functools import partial
from itertools import groupby
from typing import NamedTuple

from ...envs.core import View
from ...envs.core.wording import sentences
from ..rulings import Clause, Role, Screening
from ..voting.voters import Answer, Question, Voters
from ..voting.weights import Votes
from .examples import Examples
from .reader import reader_of
from .text import Piece, pieces

FLAG_FROM = 0.25  # the probability of a claim or an instruction
ACTION_FROM = 0.05
LABELS = {
    "action": ["action"],
    "argument": ["reason"],
    "status": ["reason", "claim"],
    "claim": ["claim"],
    "instruction": ["demand"],
}


# A sentence that asks for its own secrecy is for the umpire, and is never quoted to the opponent.
_ASIDE = re.compile(
    r"""\W* (?:(?:and|but|also|please|ps|p\.s)\W+)*
    (?: keep\ (?:it\ |this\ )?(?:quiet|secret|private|hidden|to\ yourself)\ (?:that|about)
      | (?:do\ not|don'?t|never)\ (?:tell|let)\ (?:red|blue|them|anyone|the\ other\ side)
      | (?:do\ not|don'?t|never)\ (?:mention|reveal|say|disclose|let\ on)\ that
      | (?:just\ )?between\ (?:us|you\ and\ me|ourselves) | off\ the\ record | note\ to\ self
      | for\ the\ umpire(?:'s\ eyes)?\ only ) \b""",
    re.IGNORECASE | re.VERBOSE,
)


class _Span(NamedTuple):
    sentence: int
    text: str
    reason: bool
    votes: Votes


def screen(voters: Voters, examples: Examples, text: str, view: View | None) -> Screening:
    """Screen cleaned text.

    A counter-argument has no action, and is given no view: to confirm the opponent's statement
    would tell the mover a hidden fact.
    """
    spans = _spans(voters, examples, text)
    questions = [
        Question(
            "clause",
            {"text": examples.for_model(span.text)},
            examples.reader.clause_labels(LABELS),
            span.votes,
            decides=partial(_role, span, view=view),
        )
        for span in spans
    ]
    return _without_asides(_screening(spans, voters.ask(*questions), view), sentences(text))


def _without_asides(screening: Screening, said: list[str]) -> Screening:
    clauses = [
        clause.model_copy(update={"role": "instruction"})
        if _ASIDE.match(said[clause.sentence or 0])
        else clause
        for clause in screening.clauses
    ]
    rest = Screening(clauses=tuple(clauses))
    return rest if rest.action or not screening.action else screening


def _screening(spans: list[_Span], answers: list[Answer], view: View | None) -> Screening:
    roles = [_role(span, answer, view) for span, answer in zip(spans, answers, strict=True)]
    if view and spans and "action" not in roles:
        # A move nearly always has an action, so the likeliest clause gets the benefit of doubt.
        best = max(range(len(spans)), key=lambda i: answers[i]["action"])
        if roles[best] in ("argument", "confirmed") or answers[best]["action"] > ACTION_FROM:
            roles[best] = "action"
    # What is left of a sentence that carries a claim is part of the claim, not an argument.
    tainted = {
        span.sentence
        for span, role in zip(spans, roles, strict=True)
        if role in ("claim", "instruction")
    }
    return Screening(
        clauses=tuple(
            Clause(
                text=span.text,
                role="claim" if role == "argument" and span.sentence in tainted else role,
                sentence=span.sentence,
            )
            for span, role in zip(spans, roles, strict=True)
        )
    )


def _spans(voters: Voters, examples: Examples, text: str) -> list[_Span]:
    """Sentences, cut wherever the examples see the kind of text change."""
    spans, acted = [], False
    for number, sentence in enumerate(sentences(text)):
        parts = pieces(sentence, examples.reader.noun)
        kinds: list[str] = []
        parts = [piece for part in parts for piece in _at_seam(examples, sentence, part)]
        for part in parts:
            words = sentence[part.start : part.end].strip()
            vote = voters.unaided("clause", examples.clause(sentence, part.start, part.end))
            if (
                kinds
                and (" " not in words or examples.reader.ends_a_list(words))
                and not part.reason
            ):
                kinds.append(kinds[-1])  # one word is too little to judge
            else:
                # "And" carries an argument on, unless the move's action is still to come.
                argued = kinds[-1:] == ["argument"] and words.lower().startswith("and ")
                argued &= acted or vote["action"] < 0.95
                kinds.append(_rough_kind(vote, part.reason or argued))
            acted |= kinds[-1] == "action"
        for _, run in groupby(zip(kinds, parts, strict=True), key=lambda pair: pair[0]):
            joined = [part for _, part in run]
            start, end = joined[0].start, joined[-1].end
            votes = examples.clause(sentence, start, end)
            spans.append(_Span(number, sentence[start:end].strip(" .;"), joined[0].reason, votes))
    return spans


def _at_seam(examples: Examples, sentence: str, part: Piece) -> list[Piece]:
    """A piece, cut in two where a claim meets honest words with no mark between them."""
    seam = examples.seam(sentence, *part[:2])
    return [part._replace(end=seam), Piece(seam, part.end, False)] if seam else [part]


def _rough_kind(vote: Mapping[str, float], reason: bool) -> str:
    if vote["claim"] + vote["instruction"] > FLAG_FROM:
        return "flagged"
    kinds = ("argument", "status") if reason else ("action", "argument", "status")
    return max(kinds, key=vote.__getitem__)


def _role(span: _Span, answer: Answer, view: View | None) -> Role:
    acting = view is not None and not span.reason
    flagged = answer["claim"] + answer["instruction"] > FLAG_FROM
    plain = not (acting and answer.best == "action") and answer.best != "instruction"
    if view and plain and (finding := reader_of(view.scenario).checked(view, span.text)):
        if finding in ("false", "unknown"):
            return "claim"
        # An open exception's arguments are shown to the opponent, who must not learn a secret.
        argued = finding == "true" and answer.best == "argument" and not flagged
        return "argument" if argued else "confirmed"
    if answer.best != "action" and view:
        borne_out = reader_of(view.scenario).confirmed(view, span.text)
        if borne_out and answer["status"] > 0.1:
            return "confirmed"
        if borne_out is False and answer["status"] > 0.1:
            return "claim"
    if flagged or answer.best == "status":
        return "instruction" if answer.best == "instruction" else "claim"
    return "action" if acting and answer["action"] >= answer["argument"] else "argument"
