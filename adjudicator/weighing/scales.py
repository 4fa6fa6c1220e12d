"""Grading the reasons for and against one exception, as a matrix game's umpire does."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ...envs.core import Side, View
from ...envs.core.facts import Known
from ...envs.core.knowledge import known_facts
from ..reading.encoder import Encoder
from ..reading.reader import reader_of
from ..rulings import MAX_REASONS, Argument, Grade, Ground, Party, Plan, Screening
from ..voting.voters import Voters
from .bearing import direction, on_effect
from .doctrine import Library
from .evidence import Evidence, Finding
from .reasons import Reason, halves, is_compound, reasons

MAX_CHECKED = 8  # statements, which bounds the time that a long text takes
OBJECTION_CANDIDATES = 3  # facts with no `helps` or `hinders`, nearest to the effect
OBJECTION_FROM = 0.85  # the probability that such a fact hinders
UNPROVEN = Ground(kind="assumption")


class Counter(NamedTuple):
    """Another side's argument. Its view is given only if it will publish what it cites."""

    screening: Screening
    view: View | None = None
    side: Side | None = None  # where several may reply
    supports: bool = False


class Weighed(NamedTuple):
    arguments: tuple[Argument, ...]
    published: tuple[Known, ...]


class Scales:
    """Weighs one exception, once."""

    def __init__(
        self, voters: Voters, encoder: Encoder, library: Library, view: View, plan: Plan
    ) -> None:
        self._voters, self._encoder, self._library = voters, encoder, library
        self._reader = reader_of(view.scenario)
        self._view, self._plan = view, plan
        self._known = self._evidence(view.side, view, private=True)
        self._used: set[str] = set()
        self._published: list[Known] = []

    @property
    def _act(self) -> str:
        return self._view.scenario.effects[self._plan.effect].summary

    def weigh(
        self, screening: Screening, counters: Sequence[Counter], objects: bool = True
    ) -> Weighed:
        """With no counter there may be an objection. It comes first, so no reason can steer it."""
        view, plan = self._view, self._plan
        others = self._objection() if objects and not counters else []
        own = self._evidence(view.side, view, private=plan.publish or not plan.open)
        arguments = list(self._case("mover", screening, own))
        for said, theirs, side, supports in counters:
            speaker = view.side.opponent if side is None else side
            evidence = self._evidence(speaker, theirs or view, theirs is not None)
            made = self._case("ally" if supports else "opponent", said, evidence)
            others += (
                made if side is None else (a.model_copy(update={"party": side.key}) for a in made)
            )
        return Weighed((*arguments, *others), tuple(dict.fromkeys(self._published)))

    def _evidence(self, speaker: Side, view: View, private: bool) -> Evidence:
        facts = [fact for fact in known_facts(view) if fact.public or private]
        facts += view.scenario.rule_facts()
        return Evidence(self._encoder, self._reader, speaker, facts, self._library)

    def _objection(self) -> list[Argument]:
        """A hindering fact of the scenario's, or the umpire's, that the mover knows."""
        near = [
            fact
            for fact, _ in self._known.nearest(self._act)
            if fact.source in ("fact", "umpire", "result")
            and fact.name not in self._view.ledger.spent
        ]
        settled = [fact for fact in near if fact.bearing(self._plan.effect) == "hinders"]
        left_open = [fact for fact in near if fact.bearing(self._plan.effect) is None]
        for fact in (*settled, *left_open[:OBJECTION_CANDIDATES]):
            bearing, confidence = self._bearing(fact)
            if bearing == "hinders" and confidence >= OBJECTION_FROM:
                return [self._resting_on(fact, fact.text, "model", confidence)]
        return []

    def _case(self, by: Party, screening: Screening, evidence: Evidence) -> Iterator[Argument]:
        places, cited = MAX_REASONS, set()
        for number, reason in enumerate(self._reasons(screening, evidence)):
            found = [(reason.text, Finding("unproven"))]
            if checked := places > 0 and number < MAX_CHECKED:
                found = self._findings(by, reason, evidence)
            for text, finding in found:
                stated = finding.verdict == "stated"
                if stated and (reason.sentence, finding.fact) in cited:
                    continue  # it was one statement, cut in two
                if reason.doubted and not stated:
                    continue
                if not (checked and places):
                    yield Argument(text=text, by=by, grade="surplus", ground=UNPROVEN)
                    continue
                places -= stated or not reason.minor
                cited |= {(reason.sentence, finding.fact)} if stated else set()
                yield self._graded(text, by, finding)

    def _reasons(self, screening: Screening, evidence: Evidence) -> Iterator[Reason]:
        """Statements are one reason if one fact makes them all, since half may miss its point."""
        for number, (whole, run) in enumerate(
            groupby(reasons(screening, self._reader), lambda r: r.whole)
        ):
            parts = list(run)
            if (
                len(parts) > 1
                and number < MAX_CHECKED
                and any(
                    is_compound(fact.text, self._reader) for fact, _ in evidence.nearest(whole)[:1]
                )
                and evidence.find(self._voters, whole, self._plan.effect).verdict == "stated"
            ):
                parts = [parts[0]._replace(text=whole, minor=False)]
            yield from parts

    def _findings(self, by: Party, reason: Reason, evidence: Evidence) -> list[tuple[str, Finding]]:
        """One finding, or two if the facts show that the reason is two."""

        def find(text: str) -> Finding:
            return evidence.find(self._voters, text, self._plan.effect, self._view.ledger.spent)

        side = self._view.side if by == "mover" else self._view.side.opponent
        geometry = self._reader.checked(self._view, reason.text, side)
        if geometry == "false":
            return [(reason.text, Finding("untrue", self._reader.tables))]
        if (whole := find(reason.text)).verdict == "stated":
            return [(reason.text, whole)]
        for first, second in halves(reason.text):
            if (one := find(first)).verdict == "stated":
                other = find(second)
                if other.verdict == "stated" and other.fact != one.fact:
                    return [(first, one), (second, other)]
        return [
            (reason.text, Finding("stated", self._reader.tables) if geometry == "true" else whole)
        ]

    def _graded(self, text: str, by: Party, finding: Finding) -> Argument:
        if finding.fact is None:
            if by == "mover" and self._plan.open and not self._plan.publish:
                private = self._known.find(self._voters, text, self._plan.effect)
                if private.fact and private.verdict == "stated":  # a grant would count it twice
                    ground = Ground.of(private.fact)
                    return Argument(text=text, by=by, grade="unpublished", ground=ground)
            return Argument(text=text, by=by, grade="unproven", ground=UNPROVEN)
        if finding.verdict == "stated":
            if self._plan.open and not finding.fact.public:
                self._published.append(finding.fact.model_copy(update={"public": True}))
            return self._resting_on(finding.fact, text, by, finding.confidence)
        if by != "mover" and not finding.fact.public:  # to say why would tell the mover a secret
            return Argument(text=text, by=by, grade="unproven", ground=UNPROVEN)
        return Argument(text=text, by=by, grade="untrue", ground=Ground.of(finding.fact))

    def _resting_on(self, fact: Known, text: str, by: Party, confidence: float) -> Argument:
        meant = "helps" if by in ("mover", "ally") else "hinders"
        bearing, sure = self._bearing(fact, meant)
        grade: Grade
        if bearing == "none":
            grade = "irrelevant"
        elif fact.name in self._view.ledger.spent:
            grade = "spent"
        elif fact.name in self._used:
            grade = "repeated"
        else:
            self._used.add(fact.name)
            grade = "strong" if bearing == meant else "harmful"
        confidence = round(min(confidence, sure), 3)
        ground = Ground.of(fact)
        return Argument(text=text, by=by, grade=grade, ground=ground, confidence=confidence)

    def _bearing(self, fact: Known, meant: str | None = None) -> tuple[str, float]:
        """`meant` is how its speaker takes it to bear, which a catalogue need not heed."""
        if settled := fact.bearing(self._plan.effect):
            return settled, 1.0
        effect = self._view.scenario.effects[self._plan.effect]
        question = on_effect(self._voters, self._encoder, self._known, fact, effect)
        (answer,) = self._voters.ask(question)
        return direction(answer), answer[direction(answer)]
