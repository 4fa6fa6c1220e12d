"""The environment of matrix games. The version changes when behaviour does."""

from .matrix.env import MatrixEnv

env = raw_env = MatrixEnv

__all__ = ["env", "raw_env"]
