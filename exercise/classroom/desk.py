"""The slow work that an umpire asks for: prices, and the model's drafts."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from ...adjudicator import Adjudicator, ModelError
from ...adjudicator.drafts import draft
from ...adjudicator.panel import Call
from ...envs import Attempt, IllegalMoveError, InputError, Side, State
from ...envs.describe import heading, status, story
from ...envs.events import Attempted
from ..history import History
from ..hunt import turning_points
from ..notes import Audience, MessageKind
from ..price import Price, price_now
from .lanes import Job, Lane
from .models import Models
from .table import Table


class Draft(NamedTuple):
    number: int
    kind: MessageKind
    to: Audience
    text: str | None = None  # None while the model works
    error: str = ""


def ruled_state(history: History) -> State:
    """The state in which the move before the umpire was made."""
    challenge = history.open_challenge
    return challenge.played.before if challenge else history.state


def ruled_attempt(history: History) -> Attempt | None:
    if challenge := history.open_challenge:
        return challenge.played.move if isinstance(challenge.played.move, Attempt) else None
    return history.case.drafted if history.case else None


class Desk:
    def __init__(self, models: Models, changed: Callable[[], object]) -> None:
        self.lane = Lane("prices")
        self.drafts: dict[str, Draft] = {}  # each game's latest
        self._models, self._changed = models, changed
        self._priced: dict[Hashable, Price] = {}  # a class often tries one thing at one moment
        # By game, for one ticket. A text says why there is no price, and None that it is coming.
        self._prices: dict[str, tuple[int, dict[tuple[str, int | None], Price | str | None]]] = {}

    def prices(self, table: Table) -> dict[tuple[str, int | None], Price | str | None]:
        if self._prices.get(table.id, (None,))[0] != table.ticket:
            self._prices[table.id] = table.ticket, {}
        return self._prices[table.id][1]

    def price_draft(self, table: Table) -> None:
        if table.awaited[0] == "umpire" and (attempt := ruled_attempt(table.history)):
            self.price(table, attempt.effect, attempt.sentinel)

    def price(self, table: Table, effect: str, sentinel: int | None) -> None:
        """Have an effect priced for the move that is before the umpire."""
        with table.lock:
            if table.awaited[0] != "umpire" or effect not in table.history.scenario.effects:
                raise InputError("There is no such ruling to price.")
            prices, state, ticket = self.prices(table), ruled_state(table.history), table.ticket
            if (key := (effect, sentinel)) in prices:
                return
            prices[key] = None

        def work() -> None:
            if ticket == table.ticket:
                try:
                    prices[key] = self._price(table.history, state, *key)
                except InputError as error:
                    prices[key] = f"No price: {error}"
                self._changed()

        self.lane.add(Job(work))
        self._changed()

    def _price(self, history: History, state: State, effect: str, sentinel: int | None) -> Price:
        assert state.mover is not None
        others = (e for e in state.logs[state.mover.opponent] if isinstance(e, Attempted))
        key = (history.scenario.digest, state.logs[state.mover], tuple(others), effect, sentinel)
        if key not in self._priced:
            self._priced[key] = price_now(history, state, effect, sentinel)
        return self._priced[key]

    def draft(self, table: Table, kind: MessageKind, to: Audience, idea: str) -> None:
        """Have the model draft a message. It is told only what the readers know."""
        with table.lock:
            check_message(table.history, kind, to)
            if self._models.off:
                raise IllegalMoveError("There is no model to draft it. Write it by hand.")
            earlier = self.drafts.get(table.id)
            if earlier and earlier.text is None:
                raise IllegalMoveError("The model is still drafting for this game.")
            facts = _facts(table.history, kind, to)
            asked = self.drafts[table.id] = Draft(earlier.number + 1 if earlier else 1, kind, to)
        calls: list[Call] = []

        def write(adjudicator: Adjudicator) -> str:
            with table.lock:
                table.exercise.use(adjudicator)
            return draft(adjudicator, kind, facts, idea, calls.append)

        def work() -> None:
            done = asked._replace(text="", error="The model failed.")
            try:
                done = asked._replace(text=self._models.ask(table.history.scenario, write))
            except ModelError as error:
                done = done._replace(error=str(error))
            finally:
                with table.changing() as exercise:
                    self.drafts[table.id] = done
                    for call in calls:
                        exercise.log(call)

        self._models.lane.add(Job(work))
        self._changed()


def check_message(history: History, kind: MessageKind, to: Audience) -> None:
    if kind == "summary" and not history.state.over:
        raise IllegalMoveError("A summary tells both sides' secrets, so it waits for the end.")
    if kind == "report" and to == "both":
        raise IllegalMoveError("A situation report holds one side's knowledge. Choose the side.")


def _facts(history: History, kind: MessageKind, to: Audience) -> list[str]:
    if kind == "summary":
        return turning_points(history)
    if kind == "inject":  # a side's secrets would add nothing to a piece of news
        turns = history.scenario.turns
        return [f"It is turn {min(history.state.position.turn, turns)} of {turns}."]
    view = history.view(Side[to.upper()])
    past = [f"Turn {turn}: {' '.join(lines)}" for turn, lines in story(view)[-3:]]
    return [f"{heading(view)}.", *status(view), *past]
