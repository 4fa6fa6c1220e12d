"""The adjudicator: screen, read, propose, weigh. It sees one side's view, and changes nothing."""

from copy import copy
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, Self, cast

from ..envs.core import IllegalMoveError, Scenario, Side, View
from ..envs.core.facts import joined
from ..envs.core.games import extension
from ..envs.core.stakes import Floor
from ..envs.core.wording import sentences
from ..envs.hybrid import Argued, Verdict
from . import gate
from .backends import Backend, ModelError, open_backend
from .backends.interface import Announce
from .explain import proposal_lines, ruling_lines
from .precedents.matching import Matcher
from .precedents.store import Precedents
from .reading.encoder import Encoder, SentenceEncoder
from .reading.examples import Examples
from .reading.propose import judge_exception, propose_exception, propose_order
from .reading.questions import asks
from .reading.quoting import answer
from .reading.reader import reader_of
from .reading.screen import LABELS as CLAUSE_LABELS
from .reading.screen import screen
from .reading.text import Words, declared
from .rulings import Proposal, Reading, Ruling, Screening
from .settings import Settings, load_settings
from .voting.prompts import Prompts
from .voting.voters import Call, Question, TooSlowError, Transcript, Voters
from .voting.weights import MODEL, Weights, completed, fitted_file, read_fit
from .weighing.bearing import bearing_question, direction
from .weighing.doctrine import Library
from .weighing.documents import Folder
from .weighing.questions import Judge
from .weighing.scales import Counter, Scales
from .weighing.sequels import publication, sequel

REASON_TOKENS = 48
PACKAGES = ("docx", "huggingface_hub", "pypdf", "sklearn", "torch", "transformers")


def require_packages() -> None:
    if missing := [name for name in PACKAGES if find_spec(name) is None]:
        raise ModelError(
            f"Typed English needs {', '.join(missing)}. In the project's folder, run: "
            'pip install ".[english]"'
        )


def open_judge(settings: Settings, announce: Announce) -> Judge:
    from .weighing.judge import TunedJudge

    return TunedJudge(settings.judge, settings.judge_tuning, announce, settings.model.hub_token_env)


def unlogged(call: Call) -> None:
    pass


class Adjudicator:
    """Any method that asks the model may raise ModelError; there is no default answer."""

    def __new__(cls, scenario: Scenario | None = None, *_: Any, **__: Any) -> "Adjudicator":
        """A game with a procedure of its own gets that subclass."""
        return super().__new__(extension(scenario, "procedure", cls) if scenario else cls)

    def __init__(
        self,
        scenario: Scenario,
        backend: Backend,
        encoder: Encoder,
        settings: Settings = Settings(),  # noqa: B008 (it is immutable)
        reviewer: Backend | None = None,
        judge: Judge | None = None,
    ) -> None:
        """With no `judge`, the one that the settings name is loaded."""
        if reviewer and reviewer.identity.digest == backend.identity.digest:
            raise ModelError("The reviewer must be a different model from the adjudicator.")
        self.scenario, self.settings = scenario, settings
        self.backend, self.reviewer, self.encoder = backend, reviewer, encoder
        self.judge = judge or open_judge(settings, print)
        self.reader = reader_of(scenario)
        self.prompts = Prompts(scenario, self.reader.prompts, self.reader.standard)
        self._library = Library(encoder, scenario, settings.doctrine)
        self._prepare()
        fitted = self.weights_file
        self.weights = completed(read_fit(fitted).weights if fitted.exists() else {})

    def _prepare(self) -> None:
        self.examples = Examples(self.encoder, self.scenario, self.settings.adapter)
        precedents = Precedents(self.settings.precedents_file)
        self._matcher = Matcher(self.encoder, precedents, self.reader)

    @classmethod
    def open(
        cls, scenario: Scenario, settings: Settings | None = None, announce: Announce = print
    ) -> "Adjudicator":
        """Load the models that the settings name; by default, the user's settings."""
        require_packages()
        settings = settings or load_settings()
        if settings.doctrine.folder and (notice := Folder.at(settings.doctrine.folder).notice):
            announce(notice)
        backend = open_backend(settings.model, announce)
        reviewer = None
        if settings.reviewer:
            reviewer = open_backend(settings.reviewer, lambda t: announce(f"Second opinion. {t}"))
        encoder = SentenceEncoder(settings.encoder, announce, settings.model.hub_token_env)
        judge = open_judge(settings, announce)
        return cls(scenario, backend, encoder, settings, reviewer, judge)

    def for_scenario(self, scenario: Scenario) -> "Adjudicator":
        """Another, on the same models."""
        models = (self.backend, self.encoder, self.settings, self.reviewer, self.judge)
        other = Adjudicator(scenario, *models)
        return other.weighted(self.weights) if scenario.game == self.scenario.game else other

    def weighted(self, weights: Weights) -> Self:
        """The same, with another say for each voter."""
        other = copy(self)
        other.weights = completed(weights)
        return other

    @property
    def adapter_digest(self) -> str | None:
        return self.examples.adapter.digest if self.examples.adapter else None

    @property
    def weights_file(self) -> Path:
        """Where `qualify` keeps the weights that it fits for these very models."""
        small = [self.encoder.digest, self.adapter_digest, self.judge.digest]
        model = self.backend.identity
        digests = (model.digest, *sorted(model.former_digests))
        paths = [fitted_file([digest, self.prompts.file.version, *small]) for digest in digests]
        return next(filter(Path.exists, paths), paths[0])

    def warm_up(self) -> None:
        """Do now what any first move would wait for."""
        self.examples.fit_all()
        self._matcher.refresh()
        _ = self._library.vectors

    def warm_up_model(self, always: bool = False) -> None:
        """Put a real question under each prefix that the language model will need.

        Raises ModelError unless it answers as a game needs it to.
        """
        asked = [name for name, own in self.weights.items() if own[MODEL]]
        asked += ["clause"] * (always or self.settings.prose)
        clause = self.reader.clause_labels(CLAUSE_LABELS)
        fields = {"fact": "All is quiet", "text": "Stand by"}
        voters = Voters(self.backend, self.prompts, unlogged)
        for name in sorted({n if n in self.prompts.own_prefixes else "clause" for n in asked}):
            labels = clause if name == "clause" else {w: [w] for w in ("yes", "no")}
            voters.ask(Question(name, fields, labels))

    def propose(self, view: View, text: str, transcript: Transcript = unlogged) -> Proposal:
        """What a text comes to, for the player to confirm. Its reasons are not yet looked at."""
        return self.proposal(self.voters(transcript), view, text)

    def propose_quickly(self, view: View, text: str) -> Proposal | None:
        """The same, or None if that needs the language model or the judge."""
        try:
            return self.proposal(self.voters(unlogged, hurried=True), view, text)
        except TooSlowError:
            return None

    def proposal(self, voters: Voters, view: View, text: str) -> Proposal:
        cleaned = self._cleaned(text := Words(text), view)
        screening = screen(voters, self.examples, cleaned, view)
        if asks(cleaned, screening, self.examples.asks(view.side, cleaned.strip(" ."))):
            told = answer(self.encoder, view, cleaned)
            proposal = Proposal(screening=screening, reading=Reading(kind="question"), answer=told)
        else:
            proposal = self._move(voters, view, screening)
            proposal = self.reader.finished(voters, self.examples, view, text, proposal)
        return proposal.reworded(self.reader.shown)

    def _move(self, voters: Voters, view: View, screening: Screening) -> Proposal:
        reading = self.reader.read(voters, self.examples, view, screening)
        if reading.kind == "unclear" and screening.arguments:
            # "Press release: we come in peace." What looked like an argument completes the action.
            whole = screening.all_as_action()
            reread = self.reader.read(voters, self.examples, view, whole)
            if reread.kind == "exception":
                screening, reading = whole, reread
        if reading.kind == "order":
            return propose_order(voters, self._matcher, view, screening, reading)
        if reading.kind == "exception":
            return propose_exception(voters, self.examples, self._matcher, view, screening, reading)
        return Proposal(screening=screening, reading=reading, refusal=reading.why_unclear)

    def weigh(
        self,
        view: View,
        proposal: Proposal,
        counter: str | None = None,
        transcript: Transcript = unlogged,
        opponent: View | None = None,
    ) -> Ruling:
        """Rule on a proposal's plan. With no `counter` from the opponent there may be an objection.

        Give the `opponent`'s view only if it has agreed to publish the private facts that it cites.
        """
        return self.ruling(self.voters(transcript), view, proposal, counter, opponent, transcript)

    def hear(
        self, view: View, proposal: Proposal, floor: Floor, transcript: Transcript = unlogged
    ) -> Ruling:
        """`weigh`, for a caller that has every side's view."""
        side, counter, publishes = next(iter(floor.replies), (0, None, False))
        return self.weigh(
            view, proposal, counter, transcript, floor.views[side] if publishes else None
        )

    def ruling(
        self,
        voters: Voters,
        view: View,
        proposal: Proposal,
        counter: str | None = None,
        opponent: View | None = None,
        transcript: Transcript = unlogged,
    ) -> Ruling:
        plan, reply, proposal = proposal.plan, None, proposal.reworded(self.reader.standard)
        assert plan
        if counter is not None:
            reply = Counter(
                screen(voters, self.examples, self._cleaned(counter, None), None), opponent
            )

        def ruled(voters: Voters) -> Ruling:
            scales = Scales(voters, self.encoder, self._library, view, plan)
            arguments, published = scales.weigh(proposal.screening, [reply] if reply else [])
            return Ruling(
                summary=proposal.screening.action,
                plan=plan,
                arguments=arguments,
                ignored=tuple(reply.screening.ignored(arguments)) if reply else (),
                published=published,
            )

        ruling = ruled(voters)
        holds = gate.holds(ruling, self.settings.min_confidence)
        if self.reviewer:
            second = Voters(self.reviewer, self.prompts, transcript)
            try:
                holds += self._dissent(second, view, proposal, ruling, ruled(second))
            except ModelError as error:
                holds.append(f"The second opinion is missing: {error}")
        reason = self._assessment(voters, view, ruling) if self.settings.prose else ""
        ruling = ruling.model_copy(update={"holds": tuple(holds), "reason": reason})
        return ruling.reworded(self.reader.shown)

    def bearing(
        self, act: str, fact: str, side: Side | None = None
    ) -> Literal["helps", "hinders", "none"]:
        """Whether a fact makes an act likelier to succeed. `side` is who acts, if that matters."""
        act, fact = (self._cleaned(text, None) for text in (act, fact))
        if side is not None:
            act, fact = (self.reader.voiced(t, side) for t in (act, fact))
        voters = self.voters(unlogged)
        question = bearing_question(voters, fact, {"summary": act, "example": act})
        return cast(Literal["helps", "hinders", "none"], direction(*voters.ask(question)))

    def adjudicate(self, view: View, text: str, floor: Floor | None = None) -> Verdict:
        """The whole procedure with no confirmation and no umpire, as `hybrid_env` needs it."""
        try:
            text, open, publish = declared(text)
            proposal = self.propose(view, text)
            proposal = proposal.opened(publish) if open else proposal
            lines = proposal_lines(view, proposal)
            if proposal.plan is None:
                return Verdict(proposal.order, "\n".join(lines))
            ruling = self.hear(view, proposal, floor or Floor())
        except (ModelError, IllegalMoveError) as error:
            return Verdict(None, f"{error} The move is not spent.")
        attempt = self.scenario.attempt_type(*ruling.attempt)
        verdict = Argued(attempt, "\n".join([*lines, *ruling_lines(self.scenario, ruling)]))
        sides = self.scenario.sides
        shortfall, success = (
            joined(
                publication(sides, ruling),
                sequel(sides, view.side, ruling, ruling.attempt, succeeded),
            )
            for succeeded in (False, True)
        )
        verdict.sequels = shortfall, success
        return verdict

    def voters(self, transcript: Transcript, hurried: bool = False) -> Voters:
        return Voters(self.backend, self.prompts, transcript, self.weights, self.judge, hurried)

    def _cleaned(self, text: str, view: View | None) -> str:
        cleaned = self.reader.standard(Words(text).cleaned)
        return self.reader.readable(view.side, cleaned) if view else cleaned

    def _assessment(self, voters: Voters, view: View, ruling: Ruling) -> str:
        """A staff officer's sentence on the ruling. It comes afterwards, and decides nothing."""
        pros = [argument.text for argument in ruling.arguments if argument.points > 0]
        cons = [argument.text for argument in ruling.arguments if argument.points < 0]
        outlook = "likely" if ruling.percent > 60 else "an even chance"
        fields = {
            "move": ruling.summary,
            "pros": "; ".join(pros) or "none",
            "cons": "; ".join(cons) or "none",
            "outlook": "unlikely" if ruling.percent < 40 else outlook,
        }
        context = self.prompts.context(view.side.label, view.scenario.status(view))
        return "".join(sentences(voters.write("explain", fields, REASON_TOKENS, context))[:1])

    def _dissent(
        self, second: Voters, view: View, proposal: Proposal, ruling: Ruling, regraded: Ruling
    ) -> list[str]:
        """Where the reviewer, asked the same questions with no help, comes out differently."""
        dissent = []
        if proposal.reading.kind == "exception":
            act, effect = judge_exception(second, self.examples, view, ruling.summary)
            if act.best == "impossible":
                dissent.append("it thinks the act impossible")
            if effect.best != ruling.plan.effect:
                dissent.append(f"it reads the effect as {effect.best}")
        if regraded.percent != ruling.percent:
            dissent.append(f"its grades give {regraded.percent}%")
        return [f"The second opinion disagrees: {'; '.join(dissent)}."] if dissent else []
