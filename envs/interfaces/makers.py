"""The environments of any game, by its scenario."""

from ..core import load_engine
from ..core.loading import DEFAULT_SCENARIO, ScenarioSource
from ..hybrid import HybridEnv
from ..tables import TooLargeError, check_two_sides
from .aec import SidesEnv
from .batch import BatchEnv
from .batch_engine import EngineBatchEnv
from .batch_tables import TableBatchEnv
from .parallel import SideTurnEnv, TurnEnv
from .single_side import SingleSideEnv

# The environment checks its own calls, so it needs none of PettingZoo's wrappers.
env = SidesEnv
hybrid_env = HybridEnv
gym_env = SingleSideEnv


def parallel_env(
    scenario: ScenarioSource = DEFAULT_SCENARIO,
    render_mode: str | None = None,
    render_side: str | None = None,
) -> TurnEnv:
    """The Parallel environment. Each step is one side's part of a turn."""
    return SideTurnEnv(SidesEnv(scenario, render_mode, render_side))


def batch_env(
    scenario: ScenarioSource = DEFAULT_SCENARIO,
    games: int = 4096,
    seed: int | None = None,
    *,
    auto_reset: bool = True,
    exceptions: float = 0,
    tables: bool = True,
) -> BatchEnv:
    """Many games stepped together. With `exceptions`, or without `tables`, the engine plays."""
    engine = load_engine(scenario)
    check_two_sides(engine)
    if exceptions or not tables:
        return EngineBatchEnv(engine, games, seed, auto_reset, exceptions)
    try:
        return TableBatchEnv(engine, games, seed, auto_reset)
    except TooLargeError as error:
        raise TooLargeError(
            f"The scenario {engine.scenario.name} is too large for tables: it has {error}. "
            "Pass tables=False to play it on the engine."
        ) from None
