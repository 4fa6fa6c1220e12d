"""What each ruling that waits for an umpire would gain its mover."""

from collections.abc import Callable, Hashable
from operator import call

from ....envs.core import Attempt, InputError, State
from ....envs.core.events import Attempted
from ...price import Gain, price_now
from ...record.history import History
from ..games.hosted import HostedGame
from .process import WorkerProcess
from .queues import Job, JobQueue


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


Aim = tuple[str, int | None]  # an effect and its target


class Gains:
    def __init__(self, changed: Callable[[], object], own_process: bool = False) -> None:
        self._run: Callable[..., Gain] = WorkerProcess() if own_process else call
        self.queue = JobQueue("gains", humble=own_process)
        self._changed = changed
        self._known: dict[Hashable, Gain] = {}  # a class often tries one thing at one moment
        # By game, for one ticket. A text says why there is no gain, and None that it is coming.
        self._asked: dict[str, tuple[str, dict[Aim, Gain | str | None]]] = {}

    def of(self, game: HostedGame) -> dict[Aim, Gain | str | None]:
        if self._asked.get(game.id, (None,))[0] != game.ticket:
            self._asked[game.id] = game.ticket, {}
        return self._asked[game.id][1]

    def work_out_draft(self, game: HostedGame) -> None:
        attempt = game.awaited[0] == "umpire" and ruled_attempt(game.history)
        if attempt and not attempt.stake:
            self.work_out(game, attempt.effect, attempt.target)

    def work_out(self, game: HostedGame, effect: str, target: int | None) -> None:
        """Ask what an effect would gain as the move that is before the umpire."""
        with game.lock:
            if game.awaited[0] != "umpire" or effect not in game.history.scenario.effects:
                raise InputError("There is no such ruling to price.")
            gains, state, ticket = self.of(game), ruled_state(game.history), game.ticket
            if (aim := (effect, target)) in gains:
                return
            gains[aim] = None

        def work() -> None:
            if ticket == game.ticket:
                try:
                    gains[aim] = self._gain(game.history, state, aim)
                except InputError as error:
                    gains[aim] = f"No price: {error}"
                self._changed()

        self.queue.add(Job(work))
        self._changed()

    def _gain(self, history: History, state: State, aim: Aim) -> Gain:
        assert state.mover is not None
        others = (e for e in state.logs[state.mover.opponent] if isinstance(e, Attempted))
        key = (history.scenario.digest, state.logs[state.mover], tuple(others), aim)
        if key not in self._known:
            self._known[key] = self._run(price_now, history.scenario, state, *aim)
        return self._known[key]
