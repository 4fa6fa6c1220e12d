"""A game measured against its equilibrium, worked out away from the requests that ask."""

from concurrent.futures import Future
from copy import copy
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from ....agents.solver.stored_solutions import solved_policy
from ....envs.core import Engine, InputError
from ....envs.interfaces.openspiel import load_game
from ...record.history import History
from ...review.costs import Decision, decisions, too_large
from ...review.prices import work_out_prices
from ..games.hosted import HostedGame
from .queues import Job, JobQueue

if TYPE_CHECKING:
    from ....agents.solver.explain import Analyst


class Measured(NamedTuple):
    values: tuple[float, float]  # of the game, to each side
    decisions: list[Decision]  # one for each of the history's moves


@lru_cache(maxsize=4)
def _solved(engine: Engine) -> "tuple[Analyst, float] | None":
    if too_large(engine.scenario):
        return None
    from ....agents.solver.explain import Analyst
    from ....agents.solver.form import form_of

    try:
        policy = solved_policy(load_game(engine.scenario))
        return Analyst(policy), form_of(engine).value(policy.solution.profile)
    except InputError:
        return None


def measure(history: History) -> Measured | None:
    """None for a scenario that is too large to solve, or has more than two sides."""
    if (solved := _solved(history.engine)) is None:
        return None
    analyst, value = solved
    by_side = {side: iter(decisions(history, side, analyst)) for side in history.sides}
    return Measured((-value, value), [next(by_side[played.side]) for played in history.moves])


class Measurer:
    def __init__(self) -> None:
        self.queue = JobQueue("measuring")
        # Prices take minutes, and no review should wait behind them.
        self.price_queue = JobQueue("card prices")
        self.pricing: dict[str, str | None] = {}  # by game: None while at work, then any failure
        self._known: dict[str, tuple[str, History, Future[Measured | None]]] = {}

    def of(self, game: HostedGame) -> tuple[History, Future[Measured | None]]:
        """The game's moves as they stand now, and their measures."""
        with game.lock:
            if self._known.get(game.id, (None,))[0] != game.ticket:
                history = copy(game.history)
                history.moves = list(history.moves)
                future: Future[Measured | None] = Future()
                future.set_running_or_notify_cancel()  # a reader who gives up cannot cancel it
                self._known[game.id] = game.ticket, history, future
                self.queue.add(Job(lambda: _fill(future, history)))
            return self._known[game.id][1:]

    def price(self, game: HostedGame) -> None:
        """Have a finished game's exceptions priced as cards."""
        history, _ = self.of(game)
        with game.lock:
            if self.pricing.get(game.id, "") is None:
                return
            self.pricing[game.id] = None

        def work() -> None:
            failure = "The prices could not be worked out."
            try:
                work_out_prices(history)
                failure = ""
            except InputError as error:
                failure = str(error)
            finally:
                self.pricing[game.id] = failure

        self.price_queue.add(Job(work))


def _fill(future: Future[Measured | None], history: History) -> None:
    try:
        future.set_result(measure(history))
    except Exception as error:
        future.set_exception(error)
