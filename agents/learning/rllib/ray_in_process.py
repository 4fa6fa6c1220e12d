"""Lets RLlib run in this process alone, with no Ray runtime.

Starting a runtime opens ports, and in Ray 2.61 it queries cloud metadata addresses even with usage
statistics and the dashboard off. RLlib starts one implicitly, only to put values in an object store
that no remote worker is there to read. The names patched here are why Ray's version is bounded.
"""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from unittest.mock import patch


@contextmanager
def ray_in_process() -> Iterator[None]:
    """Within this block RLlib starts no process, connects to nothing and leaves no files."""
    with (
        ray_restrained(),
        patch("ray.put", lambda value: value),
        patch("ray.get", lambda value: value),
    ):
        yield


@contextmanager
def ray_restrained() -> Iterator[None]:
    """Within this block Ray starts no runtime by itself, probes no address and keeps quiet."""
    with (
        TemporaryDirectory() as scratch,
        warnings.catch_warnings(),
        patch.dict(os.environ, RAY_USAGE_STATS_ENABLED="0"),
        patch("ray._private.auto_init_hook.enable_auto_connect", False),
        # Otherwise Ray finds its own address by pointing a socket at a public one. A driver that
        # joins a cluster takes its address from its node, so it loses nothing.
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        patch("ray.tune.trainable.trainable.DEFAULT_STORAGE_PATH", scratch),
    ):
        # RLlib warns of its own deprecated calls, which a user can do nothing about.
        warnings.simplefilter("ignore", DeprecationWarning)
        warnings.filterwarnings("ignore", ".*Overriding environment rllib")
        logger = logging.getLogger("ray")
        rllib = logger.getChild("rllib")
        levels = logger.level, rllib.level
        logger.setLevel(logging.ERROR)
        rllib.setLevel(logging.ERROR)
        try:
            yield
        finally:
            logger.setLevel(levels[0])
            rllib.setLevel(levels[1])
