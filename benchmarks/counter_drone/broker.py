"""A Mosquitto of our own on loopback, and a client of it. The tests use these too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from threading import Event

from ssa_wargame.app.advice.mqtt import prompt_client
from ssa_wargame.envs.core import InputError

HOST, PATIENCE_SECONDS = "127.0.0.1", 60


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def running(
    command: Sequence[str], quiet: bool = False, **variables: str
) -> Iterator[subprocess.Popen[bytes]]:
    errors = subprocess.DEVNULL if quiet else None
    with subprocess.Popen(command, stderr=errors, env=os.environ | variables) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def mosquitto(port: int, *options: str) -> Iterator[subprocess.Popen[bytes]]:
    """With no options it has its default settings, and so listens on loopback alone."""
    if not (program := shutil.which("mosquitto")):
        raise InputError("This needs `mosquitto` on the PATH. Debian and conda-forge have it.")
    with running([program, *(options or ("-p", str(port)))], quiet=True) as broker:
        while broker.poll() is None:
            with suppress(OSError), socket.create_connection((HOST, port)):
                break
            time.sleep(0.02)
        else:
            raise InputError(f"Mosquitto did not start on port {port}.")
        yield broker


def advise_command(scenario: str, port: int) -> list[str]:
    return [sys.executable, "-m", "ssa_wargame.app", "advise", scenario, f"--broker={HOST}:{port}"]


class Listener:
    """A client that is subscribed to one topic filter."""

    def __init__(self, port: int, topic: str) -> None:
        self._heard, self._client, ready = SimpleQueue[bytes](), prompt_client(), Event()
        self._client.on_connect = lambda client, *_: client.subscribe(topic)
        self._client.on_subscribe = lambda *_: ready.set()
        self._client.on_message = lambda _, __, message: self._heard.put(bytes(message.payload))
        self._client.connect(HOST, port)
        self._client.loop_start()
        ready.wait(PATIENCE_SECONDS)

    def send(self, topic: str, payload: str | bytes) -> None:
        self._client.publish(topic, payload)

    def next(self) -> bytes:
        try:
            return self._heard.get(timeout=PATIENCE_SECONDS)
        except Empty:
            raise TimeoutError(f"No message came in {PATIENCE_SECONDS} s.") from None

    def close(self) -> None:
        self._client.disconnect()
        self._client.loop_stop()
