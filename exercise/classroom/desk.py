"""The prices of the rulings that wait for an umpire, worked out away from the requests."""

from collections.abc import Callable, Hashable
from operator import call

from ...envs.core import Attempt, InputError, State
from ...envs.core.events import Attempted
from ..price import Price, price_now
from ..record.history import History
from .apart import Apart
from .lanes import Job, Lane
from .table import Table


def ruled_state(history: History) -> State:
    """The state in which the move before the umpire was made."""
    challenge = history.open_challenge
    return challenge.ruled.before if challenge else history.state


def ruled_attempt(history: History) -> Attempt | None:
    if challenge := history.open_challenge:
        standing = challenge.ruled.standing
        move = standing.move or standing.case.drafted
        return move if isinstance(move, Attempt) else None
    return history.case.drafted if history.case else None


class Desk:
    def __init__(self, changed: Callable[[], object], apart: bool = False) -> None:
        """With `apart`, prices are worked out in another process."""
        self._run: Callable[..., Price] = Apart() if apart else call
        self.lane = Lane("prices", humble=apart)
        self._changed = changed
        self._priced: dict[Hashable, Price] = {}  # a class often tries one thing at one moment
        # By game, for one ticket. A text says why there is no price, and None that it is coming.
        self._prices: dict[str, tuple[str, dict[tuple[str, int | None], Price | str | None]]] = {}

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
            self._priced[key] = self._run(price_now, history.scenario, state, effect, sentinel)
        return self._priced[key]
