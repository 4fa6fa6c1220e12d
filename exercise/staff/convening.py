"""Making the brief: each role in turn, from the side's view and what it is handed."""

import random
from collections.abc import Hashable, Iterator, Mapping, Sequence

from ...envs.core import View, dice
from ..record.conference import (
    Assessment,
    Brief,
    Course,
    HandOver,
    Objection,
    Report,
    Seam,
    Statement,
    Verdict,
)
from ..record.history import History
from ..staging import sources_of
from .figures import figures_of
from .framework import Role
from .gates import allowed_orders, objections, roles_of
from .planning import Planner, belief_line, beliefs_of, signed
from .planting import Slip, one_of, slips_in, views_of
from .reading import OWN, doctrine_on
from .sources import Intent

BELIEFS = 2  # hidden facts in a brief. The rest are on the worksheet
RUNNER_UP = 0.1  # the chance from which a second answer is shown
STUDENTS_LACK = "an answer to that"
ASSUMED = {
    "solver": "The other side plays the equilibrium.",
    "mix": "The other side plays the equilibrium.",
    "policy": "The other side plays as it did in training.",
    "script": "The other side keeps to its usual habits.",
}


def verdict_on(course: str, role: str, found: Sequence[Objection]) -> Verdict:
    own = {each.verdict for each in found if (each.course, each.role) == (course, role)}
    return "stop" if "stop" in own else "concern" if own else "go"


def by_code(found: Sequence[Objection]) -> list[Objection]:
    return [each for each in found if each.missing != STUDENTS_LACK]


def warns(brief: Brief, role: str) -> bool:
    """Whether the recommendation fails one of the role's own checks."""
    return verdict_on(brief.recommended, role, by_code(brief.objections)) != "go"


def convene(history: History) -> Brief:
    """The brief on the decision in hand. It reads the mover's view, and no other part of play."""
    staff = _Staff(history)
    side, conference = staff.view.side, history.conference
    slips = slips_in(staff.roles, staff.view, staff.basis.analyst if staff.basis else None)
    if conference:  # a decision has one plant at most, until it is caught
        plant = None if conference.corrected else conference.plant
        where = plant and (plant.sender, plant.receiver, plant.shown)
        same = (s for s in slips if (s.sender, s.receiver, s.shown) == where)
        return staff.brief(next(same, None) if plant else None)
    made = sum(played.side is side for played in history.moves)
    die = random.Random(f"{history.seed}/seam/{side.key}/{made}")
    if die.random() >= history.notes.arrangement.drill:
        return staff.brief(None)
    engines = [slip for slip in slips if slip.sender not in staff.students]
    return staff.brief(one_of(engines, die, staff.outcome))


class _Staff:
    def __init__(self, history: History) -> None:
        assert history.staffing
        self.view, self.roles = (view := history.mover_view()), roles_of(history)
        self.sources, self.allowed = sources_of(history.scenario), allowed_orders(history)
        self.students = {officer.role for officer in history.officers(view.side)}
        self.reports = history.conference.reports if history.conference else {}
        self.planning = next(name for name, role in self.roles.items() if role.work == "courses")
        self.basis = None
        if not history.scenario.in_words:
            figures = figures_of(history.engine)
            self.basis = figures.basis() if history.staffing.figures else figures.script
        self.goals = {
            name: role.goals[(view.turn - 1) % len(role.goals)]
            for name, role in self.roles.items()
            if role.goals
        }
        die = dice.uniform(history.seed, view.turn, view.side, f"policy {view.slot}")
        wanted = {f"goal: {goal}": goal for goal in self.goals.values()}
        self.planner = Planner(self.basis, self.allowed, die, wanted)

    def outcome(self, slip: Slip | None) -> Hashable:
        views = views_of(self.roles, self.view, slip)
        stopped = (o.course for o in self._objections(views, []) if o.verdict == "stop")
        return self.planner.choice(views[self.planning]).key, frozenset(stopped)

    def brief(self, slip: Slip | None) -> Brief:
        views = views_of(self.roles, self.view, slip)
        report = self.reports.get(self.planning) if self.planning in self.students else None
        planned = self.planner.courses(views[self.planning], report.course if report else "")
        courses, found = [course for course, _ in planned], self._objections(views, planned)
        drawn = key = self.planner.choice(views[self.planning]).key
        by_key = {course.key: course for course in courses}
        if self.planning in self.students:
            key = "" if report is None else report.course if report.course in by_key else drawn
        chosen = by_key.get(key)
        assessments = [
            self._assessment(name, views[name], courses, by_key[drawn], chosen, found)
            for name in self.roles
        ]
        hand_overs = [
            HandOver(
                sender=each.role,
                receiver=receiver,
                text=slip.shown
                if slip and slip[:2] == (each.role, receiver)
                else self._handed(each, chosen),
            )
            for each in assessments
            for receiver in self.roles[each.role].hands_to
        ]
        analyst = self.basis.analyst if self.basis else None
        inexact = analyst is not None and analyst.explain(self.view).estimate
        return Brief(
            source="estimate" if inexact else self.basis.source if self.basis else "rules",
            allowed=tuple(map(str, self.allowed)),
            courses=tuple(courses),
            recommended=chosen.key if chosen else "",
            assessments=tuple(assessments),
            hand_overs=tuple(hand_overs),
            objections=tuple(found),
            red_team=self.planner.attack(views[self.planning], chosen) if chosen else (),
            plant=slip
            and Seam(
                sender=slip.sender,
                receiver=slip.receiver,
                shown=slip.shown,
                truth=next(a.worksheet[0] for a in assessments if a.role == slip.sender),
                sound=self.planner.choice(self.view).words,
            ),
        )

    def _objections(
        self, views: Mapping[str, View], planned: Sequence[tuple[Course, Intent]]
    ) -> list[Objection]:
        intents = {str(order): Intent(order) for order in self.allowed}
        intents |= {course.key: intent for course, intent in planned}
        found = [o for key, i in intents.items() for o in objections(self.roles, views, i, key)]
        for report in self.reports.values():
            if report.verdict != "go" and report.role in self.roles:
                plain = {str(order): order._replace(manner="") for order in self.allowed}
                alike = [key for key in plain if plain[key] == plain.get(report.course)]
                found += (
                    _students_objection(report, c, self.roles) for c in alike or [report.course]
                )
        idle = str(self.allowed[0]), str(self.view.legal_orders[0])
        return [
            o.model_copy(update={"verdict": "concern"}) if o.course in idle else o for o in found
        ]

    def _handed(self, assessment: Assessment, chosen: Course | None) -> str:
        work, texts = self.roles[assessment.role].work, [s.text for s in assessment.statements]
        if work == "courses":
            return f"We recommend: {chosen.words}." if chosen else ""
        if work in ("estimate", "resources"):
            return assessment.worksheet[0] * (assessment.worksheet[0] in texts)
        return next(iter(texts), "")

    def _assessment(
        self,
        name: str,
        view: View,
        courses: Sequence[Course],
        drawn: Course,
        chosen: Course | None,
        found: Sequence[Objection],
    ) -> Assessment:
        role, own = self.roles[name], [each for each in by_code(found) if each.role == name]
        lines = dict(self._worksheet(role, view, courses, drawn, own))
        worksheet = tuple(lines)
        if name in self.students:
            if (report := self.reports.get(name)) is None or report.late:
                return Assessment(role=name, verdict=None, statements=(), worksheet=worksheet)
            return Assessment(
                role=name,
                verdict=report.verdict,
                statements=tuple(_as_it_stands(each, worksheet) for each in report.statements),
                worksheet=worksheet,
                prefers=report.course * (report.verdict == "go"),
                warned=report.warned,
            )
        said = [Statement(text=line, label="computed") for line, shown in lines.items() if shown]
        if goal := self.goals.get(name):
            said.insert(0, Statement(text=goal, label="doctrine", source=OWN))
        elif chosen:
            whys = (each.why for each in own if each.course == chosen.key)
            said += [*doctrine_on(role, " ".join([worksheet[0], chosen.words, *whys]))][:1]
        inferred = role.work == "estimate" and self.basis and self.basis.analyst
        if self.basis and (role.work == "courses" or inferred):
            said.append(Statement(text=ASSUMED[self.basis.source], label="assumption"))
        return Assessment(
            role=name,
            verdict=verdict_on(chosen.key, name, found) if chosen else "go",
            statements=tuple(said),
            worksheet=worksheet,
            prefers=next((c.key for c in courses if c.key == f"goal: {goal}"), ""),
        )

    def _worksheet(
        self,
        role: Role,
        view: View,
        courses: Sequence[Course],
        drawn: Course,
        own: Sequence[Objection],
    ) -> Iterator[tuple[str, bool]]:
        """Each line, and whether it goes into the brief."""
        scenario, objected = view.scenario, {each.course for each in own}
        if role.work == "estimate":
            yield self.sources.report(view), True
            for place, answers in enumerate(beliefs_of(view, self.basis)):
                for rank, (fact, answer, chance) in enumerate(answers):
                    second = (place, rank) == (0, 1) and chance >= RUNNER_UP
                    if chance >= 0.005:
                        yield (
                            belief_line(fact, answer, chance),
                            second or (place < BELIEFS and not rank),
                        )
        elif role.work == "resources":
            yield self.sources.resources(view), True
            yield f"Turns left after this one: {max(0, scenario.turns - view.turn)}.", False
            yield from ((f"{c.words}: it spends {c.spends}.", False) for c in courses if c.spends)
        elif role.work == "courses":
            how = "The draw from our mix is" if self.basis else "First among our courses is"
            yield f"{how}: {drawn.words}.", True
            for course in courses:
                if course.share is not None:
                    yield f"{course.words}: its share of the mix is {course.share:.0%}.", False
                if course.worth is not None:
                    yield f"{course.words}: its worth is {signed(course.worth)}.", False
        else:
            count = sum(course.key in objected for course in courses)
            checked = f"Courses checked: {len(courses)}. Objections: {count or 'none'}."
            yield checked, role.work == "review" or not role.goals
        words = {str(order): Intent(order).words(scenario) for order in self.allowed}
        words |= {course.key: course.words for course in courses}
        yield from ((f"{words[each.course]}: {each.why}", False) for each in own)


def _as_it_stands(statement: Statement, worksheet: Sequence[str]) -> Statement:
    """A line that a student quoted in good faith may not outlast a plant."""
    gone = statement.label == "computed" and statement.text not in worksheet
    return Statement(text=statement.text, label="assumption") if gone else statement


def _students_objection(report: Report, course: str, roles: Mapping[str, Role]) -> Objection:
    """It consults whoever first hands the role its work."""
    senders = (name for name, role in roles.items() if report.role in role.hands_to)
    return Objection(
        course=course,
        role=report.role,
        verdict="stop" if report.verdict == "stop" else "concern",
        why=f"In a student's words: “{report.statements[-1].text}”",
        missing=STUDENTS_LACK,
        consults=next(senders, report.role),
    )
