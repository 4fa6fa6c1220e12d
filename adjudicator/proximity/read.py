"""Reading: what a screened action asks for. It never looks at the state."""

import re
from functools import partial

from ...envs.core import Side
from ...envs.proximity.orders import ECM, numbered_orders
from ...envs.proximity.scenario import Settings
from ..reading.examples import Examples
from ..reading.phrases import affirmed
from ..reading.reader import NO_ACTION, UNREAD, unclear
from ..rulings import Reading, Screening
from ..voting.voters import Answer, Question, Voters
from . import mentions
from .asset_names import sentinel_lists

CHOSEN_FROM = 0.7  # the confidence needed to pick one of several SENTINELs named
ECM_ODDS = {True: 3.0, False: 1 / 3, None: 0.5}  # what code's reading of ECM is worth


def read(
    voters: Voters, examples: Examples, scenario: Settings, side: Side, screening: Screening
) -> Reading:
    if not screening.action:
        return unclear(NO_ACTION)
    if side is Side.RED:
        screening = screening.reworded(partial(mentions.rescaled, limit=scenario.close_metres))
    question = examples.reader.order_question(examples, side, screening)
    fields, aimed = dict(question.fields), {o.kind for o in numbered_orders(side, 1) if o.sentinel}
    text = fields["text"]
    (answer,) = voters.ask(question)
    if side is Side.RED:
        answer = _by_range(answer, mentions.goes_close(text))
    kind, confidence = answer.best, round(answer.confidence, 3)
    if kind == "unclear":
        second = max(answer.keys() - {kind}, key=lambda label: (answer[label], label))
        if second in aimed and answer[second] > 0.05 and not mentions.sentinels(text, bare=True):
            return needs_one(second)
        return unclear(UNREAD)

    takes_target = kind in aimed or kind == "close"
    listing = sentinel_lists(text) if takes_target else text
    named = mentions.sentinels(listing, bare=takes_target)
    if takes_target and not _both(listing):
        adapter = examples.adapter
        pointed = adapter.sentinel(examples.respell(screening.honest), side) if adapter else {}
        sure = [k for k in pointed if k is not None and pointed[k] >= CHOSEN_FROM]
        vague = not named and re.search(r"(?i)\b(one of|any one|some one|which one)\b", text)
        named = named if vague else sure or named
    if kind in aimed and not named:
        # "SENTINEL-2 worries me, so look around it." An accusation is itself a claim.
        refers = kind == "accuse" or re.search(r"(?i)\b(it|its|that one)\b", text)
        rest = [c.text for c in screening.clauses if refers or not c.flagged]
        named = mentions.sentinels(". ".join(rest), bare=False)
    if missing := [k for k in named if k not in scenario.sentinels]:
        last = len(scenario.sentinels)
        why = f"There is no SENTINEL-{missing[0]}. They are numbered from 1 to {last}."
        return unclear(why, kind if kind in aimed else None)
    if kind == "exception":
        target = named[0] if len(named) == 1 else None
        return Reading(kind="exception", target=target, confidence=confidence)

    target = None
    if kind in aimed or (kind == "close" and named):
        target = _one_of(voters, fields, named)
        if target is None:
            return needs_one(kind)
    ecm = side is Side.RED and _jams(voters, fields, examples.tuned("ecm", screening.honest, side))
    return Reading(kind="order", order=kind, target=target, manner=ECM * ecm, confidence=confidence)


def needs_one(kind: str) -> Reading:
    return unclear(f"That reads as '{kind}', which needs one SENTINEL. Say which.", kind)


def _by_range(answer: Answer, close: bool | None) -> Answer:
    """A stated range, and not the verb, decides between going close and shadowing."""
    if close is None:
        return answer
    right, wrong = ("close", "shadow") if close else ("shadow", "close")
    return Answer(answer | {right: answer[right] + answer[wrong], wrong: 0.0})


def _both(text: str) -> bool:
    return bool(re.search(r"SENTINEL-\d+,? (and|or|&) SENTINEL-\d+", affirmed(text)))


def _one_of(voters: Voters, fields: dict[str, str], named: list[int]) -> int | None:
    if len(named) < 2:
        return named[0] if named else None
    if _both(sentinel_lists(fields["text"])):
        return None
    (answer,) = voters.ask(Question("sentinel", fields, {str(k): [str(k)] for k in named}))
    return int(answer.best) if answer.confidence >= CHOSEN_FROM else None


def _jams(voters: Voters, fields: dict[str, str], tuned: dict[str, float]) -> bool:
    stated = mentions.jamming(fields["text"])
    if tuned:
        return ECM_ODDS[stated] * tuned["yes"] > tuned["no"]
    if stated is not None or not mentions.hints_at_jamming(fields["text"]):
        return bool(stated)
    (answer,) = voters.ask(Question("ecm", fields, {"no": ["no"], "yes": ["yes"]}))
    return answer.best == "yes"
