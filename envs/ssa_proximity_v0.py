"""The proximity game's environments. The version changes when behaviour does."""

from .core.loading import DEFAULT_SCENARIO, ScenarioSource
from .interfaces.aec import SidesEnv
from .interfaces.makers import batch_env, gym_env, hybrid_env
from .interfaces.parallel import SideTurnEnv, TurnEnv
from .proximity.asset_env import AssetEnv, AssetTurnEnv


def env(
    scenario: ScenarioSource = DEFAULT_SCENARIO,
    render_mode: str | None = None,
    render_side: str | None = None,
    control: str = "side",
) -> SidesEnv:
    """The AEC environment, with an agent for each `side` or for each `asset`."""
    if control not in ("side", "asset"):
        raise ValueError(f"control is 'side' or 'asset', not {control!r}.")
    return (SidesEnv if control == "side" else AssetEnv)(scenario, render_mode, render_side)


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


__all__ = ["batch_env", "env", "gym_env", "hybrid_env", "parallel_env", "raw_env"]
