"""The environments under PettingZoo's naming. The version changes when behaviour does."""

from .aec import ProximityEnv
from .batch import BatchEnv
from .batch_engine import EngineBatchEnv
from .batch_tables import TableBatchEnv
from .engine import load_engine
from .hybrid import HybridEnv
from .scenario import DEFAULT_SCENARIO, ScenarioSource
from .single_side import SingleSideEnv
from .tables import TooLargeError

# The environment checks its own calls, so `env` needs none of PettingZoo's wrappers.
env = raw_env = ProximityEnv
hybrid_env = HybridEnv
gym_env = SingleSideEnv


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
    if exceptions or not tables:
        return EngineBatchEnv(engine, games, seed, auto_reset, exceptions)
    try:
        return TableBatchEnv(engine, games, seed, auto_reset)
    except TooLargeError as error:
        raise TooLargeError(
            f"The scenario {engine.scenario.name} is too large for tables: it has {error}. "
            "Pass tables=False to play it on the engine."
        ) from None


__all__ = ["batch_env", "env", "gym_env", "hybrid_env", "raw_env"]
