"""Grading the reasons for and against an action, where no catalogue says what bears on it."""

from collections.abc import Iterator, Sequence

from ...envs.core import View
from ...envs.core.facts import Known
from ...envs.core.stakes import Stake
from ...envs.matrix.game import Matrix
from ...envs.matrix.rules import whole
from ..rulings import Argument, Party
from ..weighing.evidence import Finding
from ..weighing.scales import Scales
from .scope import level

BEARS_FROM = 0.2  # the probability that a fact helps or hinders
BACKFIRES_FROM = 3  # the odds against its speaker, below which it counts as the speaker meant
CITES_FROM = {"helps": 0.9, "hinders": 0.6}  # for a model to cite it
CARES_FROM = 0.4  # the probability that a result helps or hinders an aim
CANDIDATES = 6  # facts nearest to the action, among which a model looks for its reasons
OVERCLAIM = 1.5  # levels by which a reason may be more sweeping than the result that it cites


class MatrixScales(Scales):
    @property
    def _stake(self) -> Stake:
        assert self._plan.stake
        return self._plan.stake

    @property
    def _act(self) -> str:
        return whole(self._stake)

    def _bearing(self, fact: Known, meant: str | None = None) -> tuple[str, float]:
        known = self._known
        vote = self._voters.judged("relevance", known.voiced(fact), known.voiced(self._act))
        if vote["none"] > 1 - BEARS_FROM:
            return "none", vote["none"]
        bearing = max("helps", "hinders", key=lambda b: vote[b] * BACKFIRES_FROM ** (b == meant))
        return bearing, vote[bearing]

    def _graded(self, text: str, by: Party, finding: Finding) -> Argument:
        """A result was rolled for at its own scope, so what it only implies was never paid for."""
        if finding.verdict == "stated" and finding.fact and finding.fact.source == "result":
            paid, claimed = (
                level(self._voters, self._known.voiced(t)) for t in (finding.fact, text)
            )
            if claimed > paid + OVERCLAIM:
                finding = Finding("unproven")
        return super()._graded(text, by, finding)

    def citable(self, bearing: str, private: bool = False) -> Iterator[tuple[Known, float]]:
        """Facts that would count as they are, with the judge's confidence."""
        spent = self._view.ledger.spent
        near = (f for f, _ in self._known.nearest(self._act) if f.name not in spent)
        for fact in [fact for fact in near if fact.public or private][:CANDIDATES]:
            found, sure = self._bearing(fact)
            if found == bearing and sure >= CITES_FROM[bearing] and fact.name not in self._used:
                yield fact, sure

    def automated(self, views: Sequence[View]) -> Iterator[Argument]:
        """A model in a seat cites one public fact, if the result bears on its party's aims."""
        for view in views:
            if not (interest := self._interest(view)):
                continue
            for fact, sure in self.citable("helps" if interest > 0 else "hinders"):
                text = self._reader.impersonal(fact.text, fact.author)
                made = self._resting_on(fact, text, "ally" if interest > 0 else "opponent", sure)
                yield made.model_copy(update={"party": view.side.key})
                break

    def _interest(self, view: View) -> float:
        """Above zero if the party gains by the result."""
        game, stake = view.scenario, self._stake
        assert isinstance(game, Matrix)
        party = game.party(view.side)
        if stake.clash and game.forces[stake.clash[1]].party == view.label:
            return -1
        if worth := sum(by * party.score.get(name, 0) for name, by in stake.steps):
            return worth
        result = self._reader.voiced(stake.result, view.side, self._view.side)
        aims = (self._reader.voiced(aim, view.side, view.side) for aim in party.aims[:3])
        votes = (self._voters.judged("relevance", result, aim) for aim in aims)
        most = max((vote["helps"] - vote["hinders"] for vote in votes), key=abs)
        return most if abs(most) >= CARES_FROM else 0
