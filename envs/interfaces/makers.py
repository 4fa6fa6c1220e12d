"""The environments of any game, by its scenario."""

from contextlib import suppress

from ..core import InputError, Side, load_engine
from ..core.games import extension
from ..core.loading import DEFAULT_SCENARIO, ScenarioSource
from ..hybrid import HybridEnv
from ..local import local_layout
from ..tables import TooLargeError, check_two_sides
from .aec import SidesEnv
from .batch import BatchEnv, Options, Talk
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
    control: str | tuple[str, str] = "side",
    exceptions: float = 0,
    talk: Talk | None = None,
    tries: int = 1,
    tables: bool = True,
) -> BatchEnv:
    """Many games stepped together, on the fastest path that the scenario has.

    `control` is `side` or `asset`, or a pair with Blue's and Red's.

    `exceptions` is the chance that a random exception takes the place of each order. It is drawn
    evenly from the effects that the side may try there, and rolled at the effect's base rate.
    The side is not asked for that order.

    `talk` gives effects that their side may choose as further actions, each with its chance.
    A side has `tries` of them in a game.

    Without `tables`, the engine plays every move.
    """
    engine = load_engine(scenario)
    check_two_sides(engine)
    controls = (control, control) if isinstance(control, str) else control
    if len(controls) != 2 or not set(controls) <= {"side", "asset"}:
        raise InputError(f"control is 'side' or 'asset', not {control!r}.")
    arguments = engine, games, seed, Options(auto_reset, controls, exceptions, talk or {}, tries)
    if "asset" in controls:
        local_layout(engine, Side.BLUE)  # refuses a game that has no control by asset
        if not tables:
            raise InputError("The engine's batch is by side. Leave out tables=False.")
    if tables and "batch" in engine.scenario.extensions:
        return extension(engine.scenario, "batch", EngineBatchEnv)(*arguments)
    if tables and not (exceptions or talk):
        with suppress(TooLargeError):
            return TableBatchEnv(*arguments)
    return EngineBatchEnv(*arguments)
