"""The environments under PettingZoo's naming. The version changes when behaviour does."""

from .aec import ProximityEnv
from .asset_env import AssetEnv
from .batch import BatchEnv
from .batch_engine import EngineBatchEnv
from .batch_tables import TableBatchEnv
from .engine import load_engine
from .hybrid import HybridEnv
from .parallel import AssetTurnEnv, SideTurnEnv, TurnEnv
from .scenario import DEFAULT_SCENARIO, ScenarioSource
from .single_side import SingleSideEnv
from .tables import TooLargeError

hybrid_env = HybridEnv
gym_env = SingleSideEnv


def env(
    scenario: ScenarioSource = DEFAULT_SCENARIO,
    render_mode: str | None = None,
    render_side: str | None = None,
    control: str = "side",
) -> ProximityEnv:
    """The AEC environment, with an agent for each `side` or for each `asset`."""
    if control not in ("side", "asset"):
        raise ValueError(f"control is 'side' or 'asset', not {control!r}.")
    return (ProximityEnv if control == "side" else AssetEnv)(scenario, render_mode, render_side)


# The environment checks its own calls, so `env` needs none of PettingZoo's wrappers.
raw_env = env


def parallel_env(
    scenario: ScenarioSource = DEFAULT_SCENARIO,
    render_mode: str | None = None,
    render_side: str | None = None,
    control: str = "side",
) -> TurnEnv:
    """The Parallel environment, with two steps a turn: Blue's, then Red's."""
    in_turn = env(scenario, render_mode, render_side, control)
    return SideTurnEnv(in_turn) if control == "side" else AssetTurnEnv(in_turn)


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


__all__ = ["batch_env", "env", "gym_env", "hybrid_env", "parallel_env", "raw_env"]
