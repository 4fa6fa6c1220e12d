"""The one language model that all of a class's games share, and the queues for it."""

import gc
import time
from collections.abc import Callable
from typing import TypeVar

from ....adjudicator import Adjudicator, ModelError, Settings
from ....adjudicator.backends.interface import Announce
from ....adjudicator.procedure import require_packages
from ....envs.core import InputError, Scenario
from ...staff.words import Voices
from .queues import Job, JobQueue

RETRY_SECONDS = 30  # after a failed start, moves go straight to the umpire for this long
Answer = TypeVar("Answer")


class Models:
    def __init__(self, settings: Settings, wanted: bool = True, announce: Announce = print) -> None:
        self.settings, self.queue = settings, JobQueue("model", humble=True)
        self.quick_queue = JobQueue(
            "reading"
        )  # so that an order never waits for others' exceptions
        self.changed: Callable[[], object] = lambda: None
        self.state, self.detail = "idle", "It loads with the first move in English."
        self._announce, self.voices = announce, Voices()
        self._adjudicators: dict[str, Adjudicator] = {}
        self._failed = time.monotonic() - RETRY_SECONDS
        try:
            if not wanted:
                raise ModelError("This class was started with --no-model.")
            require_packages()
        except ModelError as error:
            self.state, self.detail = "off", str(error)

    @property
    def off(self) -> bool:
        return self.state == "off"

    def warm_up(self, scenario: Scenario) -> None:
        def load() -> None:
            try:
                self.ask(scenario, Adjudicator.warm_up_model)
            except ModelError as error:
                self._announce(f"{error}\nThe umpire rules by hand until the model is back.")

        if not self.off:
            self.queue.add(Job(load))

    def loaded(self, scenario: Scenario) -> Adjudicator | None:
        return self._adjudicators.get(scenario.model_dump_json())

    def ask(self, scenario: Scenario, question: Callable[[Adjudicator], Answer]) -> Answer:
        """Only a job in the queue calls this."""
        try:
            adjudicator = self._adjudicator(scenario)
            answer = question(adjudicator)
        except (ModelError, InputError) as error:
            self._become("down", str(error))
            raise ModelError(str(error)) from None
        self._become("ready", str(adjudicator.backend.identity))
        return answer

    def _adjudicator(self, scenario: Scenario) -> Adjudicator:
        if (key := scenario.model_dump_json()) not in self._adjudicators:
            if time.monotonic() - self._failed < RETRY_SECONDS:
                raise ModelError(self.detail)
            self._become("loading", "It reads the rules, once. This can take a minute or two.")
            try:
                self._adjudicators[key] = self._opened(scenario)
            except (ModelError, InputError):
                self._failed = time.monotonic()
                raise
            # Collecting among a model's millions of objects would stall every game.
            gc.freeze()
        return self._adjudicators[key]

    def _opened(self, scenario: Scenario) -> Adjudicator:
        if first := next(iter(self._adjudicators.values()), None):
            opened = first.for_scenario(scenario)
        else:
            opened = Adjudicator.open(scenario, self.settings, self._announce)
        opened.warm_up()
        return opened

    def _become(self, state: str, detail: str) -> None:
        if (state, detail) != (self.state, self.detail):
            self.state, self.detail = state, detail
            self.changed()
