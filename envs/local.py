"""Local observations, for a game that has control by asset."""

from functools import lru_cache
from typing import Any

from .core import Engine, Side


@lru_cache(maxsize=16)
def local_layout(engine: Engine, side: Side) -> Any:
    """Where each fact goes in the tensor of one of the side's assets."""
    return engine.scenario.asset_layout(engine, side)
