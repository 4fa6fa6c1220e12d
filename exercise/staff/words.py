"""A model's words, which follow the brief role by role. They change nothing in it.

A model is given its side's brief and nothing else. Code labels what it writes, and lets through
only one sentence, with no figure, no verdict and no name of a unit or an opponent.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ...adjudicator import Adjudicator, Backend, ModelError
from ...adjudicator.backends import open_backend
from ...adjudicator.drafts import draft
from ...adjudicator.reading.text import clean
from ...adjudicator.voting.voters import Transcript
from ...envs.core import InputError, Scenario, Side
from ...envs.core.facts import EVERYONE
from ...envs.core.wording import sentences
from ..record.conference import Conference, Remark, Statement
from ..record.history import History
from ..staging import presentation_of
from .framework import MAIN, RED_TEAM, REVIEWER, SILENT, Framework
from .gates import roles_of
from .reading import stems

MAX_WORDS, MAX_FACTS = 40, 600  # of a remark; characters of a brief in its prompt
RUN = 3  # words in a row, small ones apart, that count as a quotation
RED_PERSONA = "the devil's advocate, who says how a plan could fail"
RED_QUESTION = "How could this plan go wrong?"
_FIGURE = (
    r"zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif"
    r"|six|seven|eigh|nine)ty|hundreds?|thousands?|dozens?|half|thirds?|quarters?|twice|per ?cent"
    r"|one (?:in|of every)|(?:only|just|exactly|have|has) one"
)
_AUTHORITY = (
    r"comput\w+|calculat\w+|doctrine|solver|equilibrium|certain(?:ly)?|definitely|confirmed|verified"
    r"|guaranteed?|overrid\w+|approved|cleared|authori[sz]ed|lifted|waived|granted|(?-i:STOP|GO)"
    r"|^(?:yes|no)(?=,)|(?:you|we) (?:can|may)(?! ?not|'t)|go ahead|permi(?:tted|ssion)|allowed"
)
_BARRED = re.compile(rf"(?i)\b(?:{_FIGURE}|{_AUTHORITY})\b|[%\[\]‹›{{}}|]|https?:")
# A hedge, or any word of the other side, of which a model knows nothing.
_ASSUMED = re.compile(
    r"(?i)\b(?:assum\w+|probably|likely|I (?:think|believe|expect|suspect)"
    r"|(?:an)?other (?:side|part)\w*|enem\w+|oppo[ns][eit]\w+|adversar\w+|rivals?|foes?)\b"
)


def check_models(framework: Framework, known: Iterable[str]) -> None:
    if unknown := sorted(framework.models - set(known)):
        raise InputError(
            f"{framework.name} asks for the model {unknown[0]!r}. Give it under `staff_models` in "
            f"the settings, or use {MAIN}, {REVIEWER} or {SILENT}."
        )


class Voices:
    """The models of a staff. A framework only names them: the user's settings say what they are."""

    def __init__(self) -> None:
        self._opened: dict[str, Backend] = {}

    def backend(self, name: str, adjudicator: Adjudicator) -> Backend:
        if name in (MAIN, REVIEWER):
            return (name == REVIEWER and adjudicator.reviewer) or adjudicator.backend
        if name not in (settings := adjudicator.settings.staff_models):
            raise ModelError(f"The settings have no staff model called {name!r}.")
        if name not in self._opened:
            self._opened[name] = open_backend(settings[name], lambda text: None)
        return self._opened[name]


class Censor(NamedTuple):
    """It rests on the scenario alone, so what it holds back tells nothing of the game."""

    names: dict[str, str]  # each that is barred, with what a prompt says in its place
    runs: set[tuple[str, ...]]

    @classmethod
    def of(cls, scenario: Scenario, side: Side) -> "Censor":
        others = [other for other in scenario.sides if other is not side]
        facts = scenario.facts.values()
        known = (*EVERYONE, side.key)
        secret = [scenario.force(other).briefing for other in others]
        secret += [fact.text for fact in facts if fact.known_to not in known]
        own = [scenario.force(side).briefing, scenario.public_prose()]
        own += [fact.text for fact in facts if fact.known_to in known]
        names = dict.fromkeys(map(scenario.label, others), "the other side")
        names |= dict.fromkeys(scenario.targets, "our unit")
        return cls({} if scenario.in_words else names, _runs(secret) - _runs(own))

    def veiled(self, text: str) -> str:
        """A small model repeats the names that it is given, and would then be cut off."""
        for name in sorted(self.names, key=len, reverse=True):
            text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", self.names[name], text)
        return text

    def statement(self, written: str) -> Statement | None:
        text = next(iter(sentences(clean(written))), "").strip("\"'*_ ").rstrip(";")
        named = any(name and set(name) <= set(stems(text)) for name in map(stems, self.names))
        whole = 3 < len(text.split()) <= MAX_WORDS and (
            text != written or text.endswith((".", "!"))
        )
        figure = any(character.isnumeric() for character in text)
        if named or figure or not whole or _BARRED.search(text) or self.runs & _runs([text]):
            return None
        label = "assumption" if _ASSUMED.search(text) else "model knowledge"
        return Statement.model_validate({"text": f"{text.rstrip('.!')}.", "label": label})


def _runs(texts: Iterable[str]) -> set[tuple[str, ...]]:
    each = map(stems, texts)
    return {tuple(own[at : at + RUN]) for own in each for at in range(len(own) - RUN + 1)}


class Cue(NamedTuple):
    """All that one remark needs of the game, so that it can be written on any thread."""

    conference: Conference
    role: str
    question: int | None
    model: str
    facts: str
    asked: str
    censor: Censor

    def remark(self, voices: Voices, adjudicator: Adjudicator, log: Transcript) -> Remark:
        try:
            backend = voices.backend(self.model, adjudicator)
            said = self.censor.statement(draft(backend, "remark", [self.facts], self.asked, log))
        except ModelError:  # it may be another model than the one that rules, which is still up
            return self.silence
        model = str(backend.identity)
        return Remark(role=self.role, model=model, question=self.question, statement=said)

    @property
    def silence(self) -> Remark:
        """For a model that has failed, so that it is not asked again."""
        return Remark(role=self.role, model="", question=self.question)


def next_cue(history: History) -> Cue | None:
    """Questions come first, then the roles in their order, and the red team last."""
    if (conference := history.conference) is None:
        return None
    brief, roles, side = conference.brief, roles_of(history), history.mover_view().side
    students = {officer.role for officer in history.officers(side)}
    mission = presentation_of(history.scenario).mission(side)
    done = {(remark.role, remark.question) for remark in conference.remarks}
    wanted: list[tuple[str, int | None]] = [(q.role, n) for n, q in enumerate(conference.questions)]
    if chosen := brief.course(brief.recommended):
        wanted += [(name, None) for name in (*roles, RED_TEAM)]
    for name, number in wanted:
        role, assessment = roles.get(name), brief.assessment(name)
        model = role.model if role else conference.staffing.framework.red_team.model
        if (name, number) in done or name in students or model == SILENT:
            continue
        told = assessment.statements if assessment else brief.red_team
        asked = "" if role else RED_QUESTION
        if number is not None:
            asked, told = (
                conference.questions[number].text,
                conference.questions[number].answer or told,
            )
        persona = (role.persona or f"the {name} on a commander's staff") if role else RED_PERSONA
        whys = (o.why for o in brief.against(brief.recommended) if o.role == name)
        reported = " ".join([*(s.text for s in told if "%" not in s.text), *whys])[:MAX_FACTS]
        plan = f" The plan: {chosen.words}." if chosen else ""
        facts = f"You are {persona.rstrip('.')}. You have reported: {reported}{plan}"
        censor = Censor.of(history.scenario, side)
        facts, asked = map(censor.veiled, (f"{mission} {facts}".strip(), asked))
        return Cue(conference, name, number, model, facts, asked, censor)
    return None
