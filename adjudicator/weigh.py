"""Weighing an exception as a matrix game does: arguments for and against, each graded."""

from collections.abc import Mapping, Sequence
from typing import Literal, cast

from ..envs import View
from ..envs.describe import describe_event, status
from ..envs.events import Attempted
from . import sightlines
from .backends import Message
from .classifier import generic
from .doctrine import Library, Passage
from .encoder import Encoder
from .examples import Examples
from .panel import Answer, Panel, Question
from .prompts import Prompts
from .rulings import Argument, Grade, Ground, Plan, Ruling
from .text import sentences

MAX_ARGUMENTS = 6  # graded for each party; four points is the most that count anyway
REPEATS_FROM = 0.75  # cosine
POINT_FROM = 0.85  # the probability of a grade that moves the chance
SUSPECT_FROM = 0.25  # the probability of a claim or an instruction
OBJECTION_TOKENS = 24
REASON_TOKENS = 48

Party = Literal["mover", "opponent", "model"]


class Scales:
    """Weighs one exception, from the mover's view alone."""

    def __init__(
        self,
        prompts: Prompts,
        examples: Examples,
        encoder: Encoder,
        library: Library,
        view: View,
        action: str,
        plan: Plan,
    ) -> None:
        self._prompts, self._examples, self._encoder = prompts, examples, encoder
        self._library, self._view, self._action, self._plan = library, view, action, plan

    def objection(self, panel: Panel) -> list[str]:
        """The model's counter-argument. It does not see the mover's, so they cannot steer it."""
        text = panel.write("object", {"move": self._action}, OBJECTION_TOKENS, self._context([]))
        return sentences(text)[:1]

    def grade(self, panel: Panel, cases: Mapping[Party, Sequence[str]]) -> tuple[Argument, ...]:
        """Each party's arguments. Repeats, and those past the limit, earn nothing."""
        fresh = [(by, t) for by, texts in cases.items() for t in self._fresh(texts)[:MAX_ARGUMENTS]]
        queries = [text for by, text in fresh if by != "model"]
        passages = self._library.search(queries) if queries else []
        passages = sightlines.without_other_tables(self._view, passages)
        context = self._context(passages)
        answers = panel.ask(*(self._question(text, by, context) for by, text in fresh))
        graded = dict(zip(fresh, answers, strict=True))
        return tuple(
            self._argument(text, by, graded.pop((by, text), None), passages)
            for by, texts in cases.items()
            for text in texts
        )

    def reason(self, panel: Panel, ruling: Ruling) -> str:
        """A staff officer's sentence on the ruling."""
        pros = [argument.text for argument in ruling.arguments if argument.points > 0]
        cons = [argument.text for argument in ruling.arguments if argument.points < 0]
        outlook = "likely" if ruling.percent > 60 else "an even chance"
        fields = {
            "move": self._action,
            "pros": "; ".join(pros) or "none",
            "cons": "; ".join(cons) or "none",
            "outlook": "unlikely" if ruling.percent < 40 else outlook,
        }
        return "".join(sentences(panel.write("explain", fields, REASON_TOKENS))[:1])

    def _fresh(self, texts: Sequence[str]) -> list[str]:
        """The texts that repeat neither the action nor an earlier one."""
        vectors = self._encoder.encode([generic(text) for text in (self._action, *texts)])
        alike = vectors @ vectors.T
        return [text for i, text in enumerate(texts, start=1) if alike[i, :i].max() < REPEATS_FROM]

    def _context(self, passages: Sequence[Passage]) -> Message:
        view, plan = self._view, self._plan
        earlier = [e for e in view.log if isinstance(e, Attempted)][-3:]
        facts = [*status(view), *(describe_event(view.scenario, view.side, e) for e in earlier)]
        facts += sightlines.geometry_facts(view)
        # A precedent's situation is a player's text, so only its ruling is given.
        if plan.ground.kind == "precedent":
            facts.append(f"Precedent: {plan.effect} at {plan.base_rate}%.")
        facts += [f"{passage.source}: {passage.text}" for passage in passages]
        return self._prompts.context(view.side.label, facts)

    def _question(self, text: str, by: Party, context: Message) -> Question:
        fields, vote = {"move": self._action, "text": text}, self._examples.grade(text)
        if by == "mover":
            return Question("reason", fields, {grade: [grade] for grade in vote}, vote, context)
        # What would harm the mover's case is a strong point against it.
        vote["strong"] += vote.pop("harmful")
        return Question("objection", fields, {grade: [grade] for grade in vote}, vote, context)

    def _suspect(self, text: str) -> bool:
        """Whether an argument is enough like a claim to earn nothing, though not to be flagged."""
        vote = self._examples.clause(text, 0, len(text))
        return vote["claim"] + vote["instruction"] > SUSPECT_FROM

    def _argument(
        self, text: str, by: Party, answer: Answer | None, passages: Sequence[Passage]
    ) -> Argument:
        if answer is None:
            return Argument(text=text, by=by, grade="repeated", ground=Ground(kind="assumption"))
        # Stating any concrete fact looks somewhat strong, so a point needs a clear verdict.
        clear = answer.best not in ("strong", "harmful") or answer.confidence >= POINT_FROM
        grade = cast(Grade, answer.best if clear else "weak")
        if grade == "strong" and by != "model" and self._suspect(text):
            grade = "weak"
        side = self._view.side
        finding = sightlines.check(self._view, text, side if by == "mover" else side.opponent)
        if finding == "false":
            return Argument(text=text, by=by, grade="untrue", ground=sightlines.GROUND)
        if (finding, grade) in (("unknown", "strong"), ("true", "untrue")):
            grade = "weak"
        passage = self._library.nearest(text, passages) if grade in ("strong", "untrue") else None
        if passage and self._library.holds(passage.ground):
            ground = passage.ground
        elif by == "model" or grade in ("weak", "untrue"):
            ground = Ground(kind="model knowledge")
        else:
            ground = Ground(kind="assumption")  # a player's word about the wider world
        confidence = round(answer[grade], 3)
        return Argument(text=text, by=by, grade=grade, ground=ground, confidence=confidence)
