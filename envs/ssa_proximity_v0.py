"""The environments under PettingZoo's naming. The version changes when behaviour does."""

from .aec import ProximityEnv
from .hybrid import HybridEnv
from .single_side import SingleSideEnv

# The environment checks its own calls, so `env` needs none of PettingZoo's wrappers.
env = raw_env = ProximityEnv
hybrid_env = HybridEnv
gym_env = SingleSideEnv

__all__ = ["env", "gym_env", "hybrid_env", "raw_env"]
