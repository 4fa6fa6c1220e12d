"""The counter-drone game's environments. The version changes when behaviour does."""

from typing import Any

from .core.loading import ScenarioSource
from .counter_drone.game import CounterDrone
from .interfaces import makers
from .interfaces.aec import SidesEnv
from .interfaces.batch import BatchEnv
from .interfaces.parallel import TurnEnv

USUAL = CounterDrone.usual()


def env(scenario: ScenarioSource = USUAL, **options: Any) -> SidesEnv:
    """The AEC environment. It takes `render_mode` and `render_side`."""
    return makers.env(scenario, **options)


raw_env = env


def parallel_env(scenario: ScenarioSource = USUAL, **options: Any) -> TurnEnv:
    return makers.parallel_env(scenario, **options)


def batch_env(scenario: ScenarioSource = USUAL, *arguments: Any, **options: Any) -> BatchEnv:
    return makers.batch_env(scenario, *arguments, **options)
