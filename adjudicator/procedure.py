"""The adjudicator: screen, read, propose, weigh. It sees one side's view, and changes nothing."""

from collections.abc import Sequence
from importlib.util import find_spec

from ..envs import IllegalMoveError, Scenario, View
from ..envs.hybrid import Verdict, check_length
from . import gate
from .addressing import addressed
from .asset_names import readable
from .backends import Backend, ModelError, Prompt, open_backend
from .backends.interface import Announce
from .doctrine import Library
from .encoder import Encoder, SentenceEncoder
from .examples import Examples
from .explain import proposal_lines, ruling_lines
from .panel import Call, Panel, Transcript
from .precedents import Precedents
from .prompts import Prompts
from .propose import judge_exception, propose_exception, propose_order
from .read import read
from .recall import Recall
from .rulings import Argument, Proposal, Ruling, Screening
from .screen import screen
from .settings import Settings, load_settings
from .text import clean
from .weigh import Party, Scales

PACKAGES = ("huggingface_hub", "pypdf", "sklearn", "torch", "transformers")


def require_packages() -> None:
    if missing := [name for name in PACKAGES if find_spec(name) is None]:
        raise ModelError(
            f"Typed English needs {', '.join(missing)}. In the project's folder, run: "
            'pip install ".[english]"'
        )


def _unlogged(call: Call) -> None:
    pass


class Adjudicator:
    """Any method that asks the model may raise ModelError; there is no default answer."""

    def __init__(
        self,
        scenario: Scenario,
        backend: Backend,
        encoder: Encoder,
        settings: Settings = Settings(),  # noqa: B008 (it is immutable)
        reviewer: Backend | None = None,
    ) -> None:
        if reviewer and reviewer.identity.digest == backend.identity.digest:
            raise ModelError("The reviewer must be a different model from the adjudicator.")
        self.scenario, self.settings = scenario, settings
        self.backend, self.reviewer, self.encoder = backend, reviewer, encoder
        self.prompts = Prompts(scenario)
        self._examples = Examples(encoder, scenario, settings.adapter)
        self._library = Library(encoder, settings.doctrine)
        self._recall = Recall(encoder, Precedents(settings.precedents_file), scenario)

    @classmethod
    def open(
        cls, scenario: Scenario, settings: Settings | None = None, announce: Announce = print
    ) -> "Adjudicator":
        """Load the models that the settings name; by default, the user's settings."""
        require_packages()
        settings = settings or load_settings()
        backend = open_backend(settings.model, announce)
        reviewer = None
        if settings.reviewer:
            reviewer = open_backend(settings.reviewer, lambda t: announce(f"Second opinion. {t}"))
        return cls(
            scenario, backend, SentenceEncoder(settings.encoder, announce), settings, reviewer
        )

    @property
    def adapter_digest(self) -> str | None:
        return self._examples.adapter.digest if self._examples.adapter else None

    def warm_up(self) -> None:
        """Do now the slow work of a first move: fit the examples, and have the prefix read."""
        self._examples.fit_all()
        self._recall.refresh()
        probe: Prompt = self.prompts.build("clause", {"text": "Stand by"}, None)
        self.backend.next_tokens([probe])

    def propose(self, view: View, text: str, transcript: Transcript = _unlogged) -> Proposal:
        """What a text comes to, for the player to confirm."""
        return addressed(view, text, self._proposal(self._panel(transcript), view, text))

    def _proposal(self, panel: Panel, view: View, text: str) -> Proposal:
        screening = self._screen(panel, text, view)
        reading = read(panel, self._examples, self.scenario, view.side, screening)
        if reading.kind == "unclear" and screening.arguments:
            # "Press release: we come in peace." What looked like an argument completes the action.
            whole = screening.all_as_action()
            reread = read(panel, self._examples, self.scenario, view.side, whole)
            if reread.kind == "exception":
                screening, reading = whole, reread
        if reading.kind == "order":
            return propose_order(self._recall, view, screening, reading)
        if reading.kind == "exception":
            return propose_exception(panel, self._examples, self._recall, view, screening, reading)
        return Proposal(screening=screening, reading=reading, refusal=reading.why_unclear)

    def weigh(
        self,
        view: View,
        proposal: Proposal,
        counter: str | None = None,
        transcript: Transcript = _unlogged,
    ) -> Ruling:
        """Rule on a proposal's plan. `counter` is the opponent's reply; if None, the model's."""
        assert proposal.plan
        panel, action = self._panel(transcript), proposal.screening.action
        scales = Scales(
            self.prompts, self._examples, self.encoder, self._library, view, action, proposal.plan
        )
        reply = self._screen(panel, counter or "", None)
        cases: dict[Party, Sequence[str]] = {"mover": proposal.screening.arguments}
        if counter is None:
            cases["model"] = scales.objection(panel)
        else:
            cases["opponent"] = reply.arguments
        ruling = Ruling(
            summary=action,
            plan=proposal.plan,
            arguments=scales.grade(panel, cases),
            ignored=tuple(reply.flagged),
        )
        holds = gate.holds(ruling, self.settings.min_confidence)
        if self.reviewer:
            second = Panel(self.reviewer, self.prompts, transcript, weight=None)
            try:
                holds += self._dissent(second, view, proposal, ruling, scales.grade(second, cases))
            except ModelError as error:
                holds.append(f"The second opinion is missing: {error}")
        reason = scales.reason(panel, ruling) if self.settings.prose else ""
        return ruling.model_copy(update={"holds": tuple(holds), "reason": reason})

    def adjudicate(self, view: View, text: str) -> Verdict:
        """The whole procedure with no confirmation and no umpire, as `hybrid_env` needs it."""
        try:
            proposal = self.propose(view, text)
            lines = proposal_lines(view, proposal)
            if proposal.plan is None:
                return Verdict(proposal.order, "\n".join(lines))
            ruling = self.weigh(view, proposal)
        except (ModelError, IllegalMoveError) as error:
            return Verdict(None, f"{error} The move is not spent.")
        return Verdict(ruling.attempt, "\n".join([*lines, *ruling_lines(self.scenario, ruling)]))

    def _panel(self, transcript: Transcript) -> Panel:
        return Panel(self.backend, self.prompts, transcript, self.settings.model_weight)

    def _screen(self, panel: Panel, text: str, view: View | None) -> Screening:
        check_length(text)
        cleaned = clean(text)
        check_length(cleaned)  # one compatibility character can unfold into eighteen
        cleaned = readable(self.scenario, view.side, cleaned) if view else cleaned
        return screen(panel, self._examples, cleaned, view)

    def _dissent(
        self,
        second: Panel,
        view: View,
        proposal: Proposal,
        ruling: Ruling,
        regraded: tuple[Argument, ...],
    ) -> list[str]:
        """Where the reviewer, asked the same questions with no help, comes out differently."""
        dissent = []
        if proposal.reading.kind == "exception":
            act, effect = judge_exception(second, self._examples, view, ruling.summary)
            if act.best == "impossible":
                dissent.append("it thinks the act impossible")
            if effect.best != ruling.plan.effect:
                dissent.append(f"it reads the effect as {effect.best}")
        percent = ruling.model_copy(update={"arguments": regraded}).percent
        if percent != ruling.percent:
            dissent.append(f"its grades give {percent}%")
        return [f"The second opinion disagrees: {'; '.join(dissent)}."] if dissent else []
