"""Joins a Ray cluster that is already running. Nothing here starts one."""

import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from ..envs import InputError
from .ray_in_process import ray_restrained

CONNECT_SECONDS = 5


def check_reachable(address: str) -> None:
    """Raise InputError if nothing listens there. Ray itself would keep trying for minutes."""
    host, _, port = address.rpartition(":")
    try:
        socket.create_connection((host.strip("[]"), int(port)), CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"address: no Ray cluster answers at {address} ({error}). "
            "Start the cluster first, or leave the address out to train in this process."
        ) from None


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
