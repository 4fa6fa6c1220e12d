"""Messages in and out by topic, while a thread keeps the solver's process at work."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from threading import Event, RLock, Thread

from ....envs.core import InputError, Scenario
from ....envs.counter_drone.game import CounterDrone
from ....envs.counter_drone.scenario import LOSSES
from .messages import BlueQuery, Degrade, Message, RedQuery, Refusal, Roe, read
from .process import SolverProcess
from .replies import reply_to
from .solving import measure, solve_on
from .worlds import Worlds

PREFIX = "ssa-wargame"
QUERIES: dict[str, type[BlueQuery] | type[RedQuery]] = {"blue": BlueQuery, "red": RedQuery}
LEVEL = r"[^\s/+#]{1,128}"  # of a topic
MAX_ERROR = 2000  # characters
STARTS = 3  # of the solver's process

log = logging.getLogger(__name__)
Publish = Callable[[str, Message], None]


class AdviceService:
    """A transport sets `publish`, and calls `receive`. Any thread may do so."""

    def __init__(self, scenario: Scenario, prefix: str = PREFIX, seed: int = 0) -> None:
        if not isinstance(scenario, CounterDrone):
            raise InputError(
                f"{scenario.name} is a scenario of the game {scenario.game}, and advice is only "
                "for counter_drone. Try tripwire, vanguard or stillwater."
            )
        if not all(map(_is_level, prefix.split("/"))) or prefix[0] == "$" or len(prefix) > 128:
            raise InputError(
                f"The prefix {prefix!r:.60} cannot start a topic. Give up to 128 characters, as in "
                "site/north, with no space, + or #, and no $ or / at the start or / at the end."
            )
        self.prefix, self.seed, self.worlds = prefix, seed, Worlds(scenario)
        self.publish: Publish = lambda topic, message: None
        self.status_topic = f"{prefix}/solver/status"
        self._queries = f"{prefix}/solver/query"
        self._degrade, self._roe = f"{prefix}/world/degrade", f"{prefix}/world/roe"
        self.subscriptions = f"{self._queries}/#", self._degrade, self._roe
        self._lock, self._stopping, self._failed = RLock(), Event(), False
        self._process: SolverProcess | None = None

    def announce(self) -> None:
        with self._lock:
            self.publish(self.status_topic, self.worlds.present.status(self._failed))

    def receive(self, topic: str, payload: bytes) -> None:
        """A query gets a reply, a change gets a new status, and all else gets a refusal."""
        last = topic.rpartition("/")[2]
        named = last if topic.startswith(f"{self._queries}/") and _is_level(last) else "unknown"
        reply_id = "world" if topic in (self._degrade, self._roe) else named
        with self._lock:
            try:
                reply = self._answer(topic, payload)
            except InputError as error:
                reply = _refusal(reply_id, str(error))
            except Exception as error:  # a fault of ours must not end the service either
                log.exception("A message on %r could not be handled.", topic)
                reply = _refusal(reply_id, f"The service failed on this message: {error!r}")
            if reply:
                self.publish(f"{self.prefix}/solver/reply/{reply_id}", reply)
            else:
                self.announce()

    def _answer(self, topic: str, payload: bytes) -> Message | None:
        if topic == self._degrade:
            change = read(Degrade, payload, "degrade")
            self.worlds.set_loss(LOSSES[change.preset] if change.preset else change.loss or 0.0)
            return None
        if topic == self._roe:
            self.worlds.set_roe(read(Roe, payload, "roe").roe)
            return None
        side, _, query_id = topic.removeprefix(f"{self._queries}/").partition("/")
        if not (topic.startswith(f"{self._queries}/") and side in QUERIES and _is_level(query_id)):
            raise InputError(
                f"{topic!r:.200} is not one of the topics: {self._queries}/SIDE/ID, "
                f"{self._degrade}, {self._roe}. SIDE is blue or red. ID has up to 128 "
                "characters, with no space, /, + or #."
            )
        query: BlueQuery | RedQuery = read(QUERIES[side], payload, "query")
        return reply_to(query, query_id, self.worlds.present, self.seed)

    @contextmanager
    def solving(self) -> Iterator[None]:
        """The present world is solved within this block, which leaves no process behind."""
        self._stopping.clear()
        thread = Thread(target=self._keep_solving, name="solver", daemon=True)
        try:
            thread.start()
            yield
        finally:
            self._stopping.set()
            if self._process:
                self._process.kill()
            thread.join()

    def _keep_solving(self) -> None:
        for start in range(1, STARTS + 1):
            try:
                with closing(SolverProcess()) as self._process:
                    while not self._stopping.is_set():
                        self._work(self._process)
            except OSError as error:
                if not self._stopping.is_set():
                    then = "It starts again" if start < STARTS else "Advice goes on without it"
                    log.warning("%s %s.", error, then)
            if self._stopping.is_set():
                return
        self._failed = True
        self.announce()

    def _work(self, process: SolverProcess) -> None:
        """A job's result goes to the world that it was for, which may no longer be the present."""
        with self._lock:
            world, kept = self.worlds.present, [*self.worlds.kept]
        if world.measure_is_due:
            bound = process.run(measure, world.scenario, self.seed, world.strategies)
            with self._lock:
                world.exploitability, world.measured_at = bound, world.policy_iterations
        elif world.is_full:
            self._stopping.wait(1)
        else:
            progress = process.run(solve_on, world.scenario, self.seed, world.conditions, kept)
            with self._lock:
                world.take(progress)
        self.announce()


def _is_level(text: str) -> bool:
    return bool(re.fullmatch(LEVEL, text)) and text.isprintable()


def _refusal(reply_id: str, error: str) -> Refusal:
    # The text may quote half of a surrogate pair, which UTF-8 cannot carry.
    return Refusal(id=reply_id, error=error[:MAX_ERROR].encode(errors="replace").decode())
