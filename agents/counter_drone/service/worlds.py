"""A *world* is the scenario under one loss and one set of rules of engagement."""

from collections.abc import Sequence

from ....envs.core import InputError
from ....envs.core.loading import without_preset
from ....envs.counter_drone.game import CounterDrone
from ....envs.interfaces.openspiel import load_game
from ..policy import known_policy, scripts
from .messages import Activity, Conditions, Origin, Status
from .solving import Progress

KEPT = 4
FIRST_POLICY = 20_000  # iterations, before which the script answers
FIRST_MEASURE = 100_000
MAX_INFOSETS = 250_000


class World:
    """The best policy so far for one world, and how far its live solve has come."""

    def __init__(self, scenario: CounterDrone) -> None:
        self.scenario, self.conditions = scenario, conditions_of(scenario)
        known = known_policy(load_game(scenario))
        self.origin: Origin = "stored" if known else "script"
        self.strategies = known.strategies if known else scripts(scenario.site)
        self.policy_iterations = known.iterations if known else 0
        self.iterations = self.infosets = 0
        self.exploitability: float | None = None
        self.measured_at: int | None = None

    def take(self, progress: Progress) -> None:
        self.iterations, self.infosets = progress.iterations, progress.infosets
        if self.iterations > self.policy_iterations and self.iterations >= FIRST_POLICY:
            if self.origin != "live":
                self.exploitability = self.measured_at = None
            self.origin, self.strategies = "live", progress.strategies
            self.policy_iterations = self.iterations

    @property
    def is_full(self) -> bool:
        return self.infosets >= MAX_INFOSETS

    @property
    def measure_is_due(self) -> bool:
        """At each fourfold growth, so that measuring takes ever less of the solver's time."""
        if self.measured_at is None:
            return self.iterations >= FIRST_MEASURE
        return self.policy_iterations > 4 * self.measured_at

    @property
    def activity(self) -> Activity:
        if self.measure_is_due:
            return "measuring"
        return "full" if self.is_full else "solving" if self.iterations else "starting"

    def status(self, failed: bool) -> Status:
        return Status(
            world=self.conditions,
            solver="failed" if failed else self.activity,
            iterations=self.iterations,
            infosets=self.infosets,
            policy=self.origin,
            policy_iterations=self.policy_iterations,
            exploitability=self.exploitability,
            exploitability_at=self.measured_at,
        )


def conditions_of(scenario: CounterDrone) -> Conditions:
    roe = [scenario.posture(turn + 1) for turn in range(scenario.turns)]
    name = without_preset(scenario.name)[0]
    return Conditions.model_validate({"scenario": name, "loss": scenario.comms.loss, "roe": roe})


class Worlds:
    """The present world, and the few before it, so that a return loses no solving."""

    def __init__(self, scenario: CounterDrone) -> None:
        self._first, self.present = scenario, World(scenario)
        self.kept = {self.present.conditions: self.present}

    def set_loss(self, loss: float) -> None:
        self._enter(self.present.scenario.changed(comms={"loss": loss}))

    def set_roe(self, roe: Sequence[str] | None) -> None:
        if roe and len(roe) > self._first.turns:
            raise InputError(f"roe: the game has {self._first.turns} turns, not {len(roe)}.")
        scenario = self.present.scenario.changed(roe=roe or self._first.roe)
        # A stored policy is found by the scenario's own spelling of its rules.
        if conditions_of(scenario).roe == conditions_of(self._first).roe:
            scenario = scenario.changed(roe=self._first.roe)
        self._enter(scenario)

    def _enter(self, scenario: CounterDrone) -> None:
        conditions = conditions_of(scenario)
        self.present = self.kept.pop(conditions) if conditions in self.kept else World(scenario)
        self.kept[conditions] = self.present
        if len(self.kept) > KEPT:
            del self.kept[next(iter(self.kept))]
