"""What an umpire's decision does to the precedents."""

from ..adjudicator import Decision, Precedent, Precedents, Ruling
from ..adjudicator.precedents import RuledUnder
from ..adjudicator.rulings import stepped
from ..envs import Attempt, Order, View
from ..envs.catalogue import BaseRate
from .cases import Case


def base_rate(ruling: Ruling, percent: float) -> BaseRate:
    """The base rate from which the ruling's reasons lead to this chance, or nearest to it."""
    return ruling.plan.base_rate if percent == ruling.percent else stepped(percent, -ruling.points)


class Binding:
    """The precedents, as they bear on one draft ruling in one game."""

    def __init__(self, store: Precedents, game: str, view: View, ruling: Ruling) -> None:
        self._store, self._game, self._view, self._ruling = store, game, view, ruling
        ground, summary = ruling.plan.ground, ruling.summary.casefold()
        stored = [p for p in store.all() if p.side == view.side.key]
        number = ground.source if ground.kind == "precedent" else None
        self._followed = next((p for p in stored if str(p.id) == number), None)
        alike = (p for p in stored if p.situation.casefold() == summary)
        self._entry = next((p for p in alike if p.binds_in(view.scenario)), None)

    def _own(self, challenged: bool) -> Precedent | None:
        """The precedent that this very ruling set, before it was challenged."""
        entry = self._entry
        here = entry and (entry.game, entry.first_turn) == (self._game, self._view.turn)
        return entry if challenged and entry and here and entry.status != "retired" else None

    def obstacle(self, challenged: bool = False) -> str:
        """Why the draft may set no precedent: it would undo one that its umpire has not seen."""
        followed, entry, plan = self._followed, self._entry, self._ruling.plan
        own = self._own(challenged)
        newer = entry if entry and entry.status == "approved" and entry != followed else None
        terms = (plan.effect, plan.base_rate, "approved")
        if followed and (followed.effect, followed.base_rate, followed.status) != terms:
            newer = followed
        if newer is None or newer == own:
            return ""
        now = "retired" if newer.status == "retired" else f"{newer.effect} at {newer.base_rate}%"
        return (
            f"Precedent {newer.id} has been set or changed since this draft was made. "
            f"It stays as it is: {now}."
        )

    def settle(
        self, case: Case, decision: Decision, move: Order | Attempt | None, challenged: bool
    ) -> str:
        """Store what the decision comes to, and say what was done.

        An umpire's ruling binds from now on. An unreviewed one is kept for them to approve. A
        ruling that is corrected loses the precedent that it had set.
        """
        own, news = self._own(challenged), ""
        # A planted draft is not what was played. At a challenge the umpire has seen the truth.
        chosen = not (decision.once or decision.outcome or (case.plant and not challenged))
        if chosen and isinstance(move, Attempt) and not self._covered(move):
            news = self.obstacle(challenged) if decision.by_umpire else ""
            if not news:
                return self._set(decision, move, replace=self._entry in (own, self._followed))
        if own:
            self._store.edit(own.id, status="retired")
            return f"{news} Precedent {own.id}, which this ruling had set, is retired.".strip()
        return news

    def _covered(self, move: Attempt) -> bool:
        plan = self._ruling.plan
        return plan.ground.kind == "precedent" and not plan.loose and move == self._ruling.attempt

    def _set(self, decision: Decision, move: Attempt, replace: bool) -> str:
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
        (stored,) = self._store.add(precedent, replace=replace and self._entry is not None)
        if not decision.by_umpire:
            return ""
        state = "is set" if stored.game == self._game else "was set meanwhile, and stays"
        return f"Precedent {stored.id} {state}: {stored.effect}, from {stored.base_rate}%."
