"""A policy's move put into words, and what the adjudicator makes of them."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple, TypeVar

from ...adjudicator import Adjudicator, Proposal, Ruling
from ...adjudicator.voting.voters import NonsenseError
from ...adjudicator.weighing.sequels import publication, sequel
from ...envs.core import Attempt, Order, Side, View, dice
from ...envs.core.events import Attempted
from ...envs.core.facts import Fact, Ledger
from ...exercise.seats.talker import speech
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
    ruling: Ruling | None = None

    @property
    def misread(self) -> bool:
        return self.meant != (self.move.effect if isinstance(self.move, Attempt) else self.move)


class Talker:
    """It confirms the reading of a phrasing unseen, and has no umpire, so a misread move is played.

    With `once`, an exception is weighed in the opening position, less the facts that have been
    spent, and that ruling is used again.
    """

    def __init__(
        self,
        adjudicator: Adjudicator,
        phrasings: Phrasings | None,
        once: bool = False,
        objections: bool = True,
    ) -> None:
        self._adjudicator, self._phrasings = adjudicator, phrasings
        self._counter = None if objections else ""  # None has the model object
        self._rulings: dict[Hashable, Ruling] = {}
        self._hear, self._argue = by_view(self._heard), by_view(self._argued)
        self._openings = cache(partial(opening_view, adjudicator.scenario)) if once else None

    def argue(self, view: View, attempt: Attempt) -> Said | None:
        """An exception that a policy chose, with its best argument. None if no words will do."""
        opening = self._opening(view, attempt.effect)
        said: Said | None = self._argue(view if opening.refusal(attempt) else opening, attempt)
        return said

    def _argued(self, view: View, attempt: Attempt) -> Said | None:
        if (spoken := speech(self._adjudicator, view, attempt)) is None:
            return None
        ruling = self._adjudicator.weigh(view, spoken.proposal, self._counter)
        return Said(ruling.attempt, attempt.effect, spoken.text, ruling=ruling)

    def _opening(self, view: View, effect: str) -> View:
        """The view in which an exception is weighed."""
        if self._openings is None:
            return view
        facts = view.scenario.facts
        idle = (n for n in view.ledger.spent & facts.keys() if _beside_the_point(facts[n], effect))
        spent = view.ledger.spent.difference(idle)
        return replace(self._openings(view.side), ledger=Ledger(spent=spent))

    def say(self, view: View, order: Order, share: float, seed: int) -> Said:
        """Give `order` in words or, in that `share` of turns, try an exception in its place."""

        def roll(purpose: str) -> float:
            return dice.uniform(seed, view.turn, view.side, f"{purpose} {view.slot}")

        refused, spoken = 0, apparatus_of(view.scenario).spoken
        for meant, phrasing in self._texts(view, order, share, roll):
            heard = self._hear(view, text := spoken(phrasing))
            if isinstance(heard, Ruling):
                return Said(heard.attempt, meant, text, refused, heard)
            if heard:
                return Said(heard, meant, text, refused)
            refused += 1
        return Said(order, order, None, refused)

    def _texts(
        self, view: View, order: Order, share: float, roll: Callable[[str], float]
    ) -> Iterator[tuple[Order | str, str]]:
        assert self._phrasings
        if roll("talk") < share and (effects := _affordable(view)):
            effect = _taken(effects, roll("effect"))
            yield effect, _taken(list(self._phrasings.exceptions[effect]), roll("wording"))
        texts = self._phrasings.of(order, view.scenario)
        for attempt in range(min(TRIES, len(texts))):
            yield order, _taken(texts, roll(f"phrasing {attempt}"))

    def _heard(self, view: View, text: str) -> Order | Ruling | None:
        try:
            proposal = self._adjudicator.propose(view, text)
            return self._ruled(view, proposal) if proposal.plan else proposal.order
        except NonsenseError:
            return None

    def _ruled(self, view: View, proposal: Proposal) -> Ruling:
        assert proposal.plan
        if self._openings is None:
            return self._adjudicator.weigh(view, proposal, self._counter)
        unaimed, opening = (
            proposal.replanned(target=None),
            self._opening(view, proposal.plan.effect),
        )
        if (
            key := (view.side, opening.ledger, unaimed.screening, unaimed.plan)
        ) not in self._rulings:
            self._rulings[key] = self._adjudicator.weigh(opening, proposal, self._counter)
        return self._rulings[key].model_copy(update={"plan": proposal.plan})


def with_rulings(view: View, rulings: Mapping[tuple[int, int | None, Side], Ruling]) -> View:
    """The view with what a game's rulings, by turn, slot and side, have left the side with."""
    sides, ledger = view.scenario.sides, view.ledger
    for event in view.log if rulings else ():
        if isinstance(event, Attempted):
            ruling = rulings[event.turn, event.slot, event.side]
            left = sequel(sides, event.side, ruling, ruling.attempt, event.succeeded)
            ledger = ledger.joined(publication(sides, ruling)[view.side]).joined(left[view.side])
    return view if ledger is view.ledger else replace(view, ledger=ledger)


def _beside_the_point(fact: Fact, effect: str) -> bool:
    settled = (fact.helps, fact.hinders) != (None, None)
    return settled and effect not in (*(fact.helps or ()), *(fact.hinders or ()))


def _affordable(view: View) -> list[str]:
    return [
        name
        for name, effect in view.scenario.effects_of(view.side).items()
        if view.refusal(Attempt(name, 1 if effect.aimed else None, 1.0)) is None
    ]


def _taken(options: list[Option], roll: float) -> Option:
    return options.pop(int(roll * len(options)))
