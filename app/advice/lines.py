"""The advice service on two streams, with a line `TOPIC JSON` for each message."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread
from time import monotonic
from typing import BinaryIO

from ...agents.counter_drone.service import AdviceService
from ...agents.counter_drone.service.messages import MAX_BYTES, Message, Status

MAX_LINE = 2 * MAX_BYTES  # so that what is kept of a longer line is still refused for its size
QUIET_SECONDS = 30  # between statuses that differ only in their counts
COUNTS = {"iterations", "infosets", "policy_iterations"}


class LineWriter:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self._news, self._due = stream, "", 0.0

    def __call__(self, topic: str, message: Message) -> None:
        if not isinstance(message, Status):
            self._write(topic, message)
        elif (news := message.model_dump_json(exclude=COUNTS)) != self._news or (
            monotonic() > self._due
        ):
            self._news, self._due = news, monotonic() + QUIET_SECONDS
            with suppress(OSError):  # this may be the solver's thread. The next reply will tell
                self._write(topic, message)

    def _write(self, topic: str, message: Message) -> None:
        self._stream.write(f"{topic} {message.model_dump_json()}\n".encode())
        self._stream.flush()


def messages_in(stream: BinaryIO) -> Iterator[tuple[str, bytes]]:
    while line := stream.readline(MAX_LINE):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_LINE)
        if parts := line.removeprefix(BOM_UTF8).rstrip(b"\r\n").split(maxsplit=1):
            yield parts[0].decode(errors="replace"), b"".join(parts[1:])


def _interruptibly(source: BinaryIO) -> Iterator[tuple[str, bytes]]:
    """Another thread reads, since a signal that comes just as a read begins does not end it."""
    waiting = Queue[tuple[str, bytes] | None](maxsize=16)

    def read() -> None:
        try:
            for message in messages_in(source):
                waiting.put(message)
        finally:
            waiting.put(None)

    Thread(target=read, name="reader", daemon=True).start()
    while True:
        with suppress(Empty):
            if (message := waiting.get(timeout=0.2)) is None:
                return
            yield message


def serve_lines(service: AdviceService, source: BinaryIO, out: BinaryIO) -> None:
    """Until the source ends."""
    service.publish = LineWriter(out)
    service.announce()
    with service.solving():
        for topic, payload in _interruptibly(source):
            service.receive(topic, payload)
