"""Joins a running Ray cluster, or starts one that stays on loopback."""

import logging
import os
import secrets
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from ..envs.core import InputError
from .extras import require
from .learning.rllib.ray_in_process import ray_restrained

CONNECT_SECONDS = 5
_TOKEN = secrets.token_hex()  # Ray reads a token once, so a process's clusters share one


def check_reachable(address: str) -> None:
    """Raise InputError if nothing listens there. Ray itself would keep trying for minutes."""
    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal() and int(port) < 2**16):
        raise InputError(f"address: write host:port, as in 10.0.0.1:6379, and not {address!r:.60}.")
    try:
        socket.create_connection((host.strip("[]"), int(port)), CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"address: no Ray cluster answers at {address} ({error}). "
            "Start the cluster first, or leave the address out to work in this process."
        ) from None


def needs_ray(workers: int, address: str | None) -> bool:
    """Whether these options ask for Ray. InputError if it cannot be had as they ask."""
    if on_ray := workers > 1 or address is not None:
        require("ray")
    if address is not None:
        check_reachable(address)
    elif workers > (most := 2 * (os.cpu_count() or 1)):
        raise InputError(f"--workers may be {most} here, which is twice this machine's cores.")
    return on_ray


@contextmanager
def ray_cluster(address: str) -> Iterator[int]:
    """Stay connected within this block, which is given the number of free CPUs."""
    import ray

    with ray_restrained():
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except (ConnectionError, RuntimeError) as error:
            raise InputError(
                f"address: cannot join the Ray cluster at {address}: {error.__cause__ or error} "
                "Run this on one of its nodes, with the same Python and Ray."
            ) from error
        try:
            yield int(ray.available_resources().get("CPU", 0))
        finally:
            ray.shutdown()


@contextmanager
def ray_workers(workers: int, address: str | None) -> Iterator[int]:
    """How many tasks to run at a time, on the cluster at `address` or on a new one on loopback.

    With just one worker asked for, a cluster gets a task for each of its free CPUs.
    """
    with ExitStack() as stack:
        cpus = stack.enter_context(
            ray_cluster(address or stack.enter_context(loopback_cluster(workers)))
        )
        if address and not cpus:
            raise InputError(f"The Ray cluster at {address} has no free CPU.")
        yield workers if workers > 1 else cpus


@contextmanager
def loopback_cluster(*cpus: int) -> Iterator[str]:
    """The address of a new cluster, with a node for each number of CPUs.

    It ends with this block, or with this process, however that dies.
    """
    command = [sys.executable, "-m", f"{__package__}.learning.rllib.ray_nodes", *map(str, cpus)]
    pipe = subprocess.PIPE
    with (
        patch.dict(
            os.environ, RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=_TOKEN, GRPC_VERBOSITY="ERROR"
        ),
        subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as nodes,
    ):
        assert nodes.stdout
        if not (address := nodes.stdout.readline().strip()):
            raise InputError("Ray did not start on this machine. Leave out --workers.")
        yield address
