"""What an umpire's decision does to the precedents."""

from ...adjudicator import Decision, Precedent, Precedents, Ruling
from ...adjudicator.precedents.store import RuledUnder
from ...adjudicator.rulings import stepped
from ...envs.core import Attempt, Order, View
from ...envs.core.effects import BaseRate
from .cases import Case, Judgement


def base_rate(ruling: Ruling, percent: float) -> BaseRate:
    """The base rate from which the ruling's reasons lead to this chance, or nearest to it."""
    return ruling.plan.base_rate if percent == ruling.percent else stepped(percent, -ruling.points)


def _newer(precedent: Precedent) -> str:
    retired = precedent.status == "retired"
    return (
        f"Precedent {precedent.id} has been set or changed since this draft was made. It stays as "
        f"it is: {'retired' if retired else f'{precedent.effect} from {precedent.base_rate}%'}."
    )


class Binding:
    """The precedents, as they bear on one ruling. `earlier` is what a challenge contests."""

    def __init__(
        self, store: Precedents, game: str, view: View, ruling: Ruling, earlier: Judgement | None
    ) -> None:
        self._store, self._game, self._view, self._ruling = store, game, view, ruling
        ground, summary = ruling.plan.ground, ruling.summary.casefold()
        stored = [p for p in store.all() if p.side == view.side.key]
        number = ground.source if ground.kind == "precedent" else None
        self._followed = next((p for p in stored if str(p.id) == number), None)
        alike = (p for p in stored if p.situation.casefold() == summary)
        self._entry = next((p for p in alike if p.binds_in(view.scenario)), None)
        own = (p for p in stored if earlier and (p.id, p.game) == (earlier.sets, game))
        self._own = next((p for p in own if p.status != "retired"), None)
        self._challenged = earlier is not None

    def outdated(self) -> str:
        """Says so if the precedent that the move was read under has changed since."""
        followed, plan = self._followed, self._ruling.plan
        terms = (plan.effect, plan.base_rate, "approved")
        same = not followed or (followed.effect, followed.base_rate, followed.status) == terms
        return _newer(followed) if followed and not same and followed != self._own else ""

    def obstacle(self) -> str:
        """Why the draft may set no precedent: it would undo one that its umpire has not seen."""
        entry = self._entry
        unseen = entry and entry.status == "approved" and entry not in (self._followed, self._own)
        return self.outdated() or (_newer(entry) if entry and unseen else "")

    def settle(
        self, case: Case, decision: Decision, move: Order | Attempt | None
    ) -> tuple[str, int | None]:
        """Store what the decision comes to. Returns what was done, and any precedent that it set.

        An umpire's ruling binds from now on. An unreviewed one is kept for them to approve. A
        ruling that is corrected loses the precedent that it had set.
        """
        news, sets = "", None
        # A planted draft is not what was played. At a challenge the umpire has seen the truth.
        chosen = not (decision.once or decision.outcome or (case.plant and not self._challenged))
        if chosen and isinstance(move, Attempt) and not self._covered(move):
            news = self.obstacle() if decision.by_umpire else ""
            if not news:
                news, sets = self._set(decision, move)
        if self._own and self._own.id != sets:
            self._store.edit(self._own.id, status="retired")
            news += f" Precedent {self._own.id}, which this ruling had set, is retired."
        return news.strip(), sets

    def _covered(self, move: Attempt) -> bool:
        plan = self._ruling.plan
        return plan.ground.kind == "precedent" and not plan.loose and move == self._ruling.attempt

    def _set(self, decision: Decision, move: Attempt) -> tuple[str, int | None]:
        effect, ruling = self._view.scenario.effects[move.effect], self._ruling
        unpriced = move.effect != ruling.plan.effect and decision.chance is None
        precedent = Precedent(
            side=effect.side,
            situation=ruling.summary,
            effect=move.effect,
            base_rate=effect.base_rate if unpriced else base_rate(ruling, round(100 * move.chance)),
            rationale=decision.reason,
            first_turn=self._view.turn,
            game=self._game,
            status="approved" if decision.by_umpire else "proposed",
            approver=decision.umpire or None,
            under=RuledUnder.of(effect),
        )
        seen = self._entry is not None and self._entry in (self._own, self._followed)
        (stored,) = self._store.add(precedent, replace=seen)
        if stored != precedent.model_copy(update={"id": stored.id}):  # another was there first
            return _newer(stored) * decision.by_umpire, None
        told = f"Precedent {stored.id} is set: {stored.effect}, from {stored.base_rate}%."
        return told * decision.by_umpire, stored.id
