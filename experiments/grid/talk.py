"""A policy's move put into words, and what the adjudicator makes of them."""

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple, TypeVar

from ...adjudicator import Adjudicator, Proposal, Ruling
from ...adjudicator.voting.voters import NonsenseError
from ...envs.core import Attempt, Order, View, dice
from ...exercise.turn.dry_run import opening_view
from ..apparatus import apparatus_of
from .memo import by_view
from .phrasings import Phrasings

TRIES = 3  # phrasings of an order, before it is picked from the menu
Option = TypeVar("Option")


class Said(NamedTuple):
    move: Order | Attempt
    meant: Order | str  # an order, or the name of an effect
    text: str | None = None  # None: from the menu
    refused: int = 0  # texts before it, which cost nothing

    @property
    def misread(self) -> bool:
        return self.meant != (self.move.effect if isinstance(self.move, Attempt) else self.move)


class Talker:
    """It confirms every reading unseen, and has no umpire, so a misread move is played.

    With `once`, an exception is weighed in the opening position, and that ruling is used again.
    """

    def __init__(
        self,
        adjudicator: Adjudicator,
        phrasings: Phrasings,
        once: bool = False,
        objections: bool = True,
    ) -> None:
        self._adjudicator, self._phrasings, self._once = adjudicator, phrasings, once
        self._counter = None if objections else ""  # None has the model object
        self._rulings: dict[Hashable, Ruling] = {}
        self._hear = by_view(self._heard)

    def say(self, view: View, order: Order, share: float, seed: int) -> Said:
        """Give `order` in words or, in that `share` of turns, try an exception in its place."""

        def roll(purpose: str) -> float:
            return dice.uniform(seed, view.turn, view.side, f"{purpose} {view.slot}")

        refused, spoken = 0, apparatus_of(view.scenario).spoken
        for meant, phrasing in self._texts(view, order, share, roll):
            if move := self._hear(view, text := spoken(phrasing)):
                return Said(move, meant, text, refused)
            refused += 1
        return Said(order, order, None, refused)

    def _texts(
        self, view: View, order: Order, share: float, roll: Callable[[str], float]
    ) -> Iterator[tuple[Order | str, str]]:
        if roll("talk") < share and (effects := _affordable(view)):
            effect = _taken(effects, roll("effect"))
            yield effect, _taken(list(self._phrasings.exceptions[effect]), roll("wording"))
        texts = self._phrasings.of(order, view.scenario)
        for attempt in range(min(TRIES, len(texts))):
            yield order, _taken(texts, roll(f"phrasing {attempt}"))

    def _heard(self, view: View, text: str) -> Order | Attempt | None:
        try:
            proposal = self._adjudicator.propose(view, text)
            return self._ruled(view, proposal) if proposal.plan else proposal.order
        except NonsenseError:
            return None

    def _ruled(self, view: View, proposal: Proposal) -> Attempt:
        if not self._once:
            return self._adjudicator.weigh(view, proposal, self._counter).attempt
        unaimed = proposal.replanned(target=None)
        if (key := (view.side, unaimed.screening, unaimed.plan)) not in self._rulings:
            opening = opening_view(view.scenario, view.side)
            self._rulings[key] = self._adjudicator.weigh(opening, proposal, self._counter)
        return self._rulings[key].model_copy(update={"plan": proposal.plan}).attempt


def _affordable(view: View) -> list[str]:
    return [
        name
        for name, effect in view.scenario.effects_of(view.side).items()
        if view.refusal(Attempt(name, 1 if effect.aimed else None, 1.0)) is None
    ]


def _taken(options: list[Option], roll: float) -> Option:
    return options.pop(int(roll * len(options)))
