"""A second process for long sums in Python, which would hold up every request in this one."""

import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import get_context
from typing import Any

from ....envs.core import InputError


class WorkerProcess:
    """It starts with its first job, takes one at a time, and ends when this process does."""

    def __init__(self) -> None:
        self._pipe: Any = None

    def __call__(self, work: Callable[..., Any], *arguments: Any) -> Any:
        if self._pipe is None:
            context = get_context("spawn")
            self._pipe, theirs = context.Pipe()
            context.Process(target=_serve, args=(theirs,), daemon=True).start()
            theirs.close()
        try:
            self._pipe.send((work, arguments))
            answer = self._pipe.recv()
        except (EOFError, OSError):
            self._pipe = None
            raise InputError("its process stopped, perhaps for want of memory.") from None
        if isinstance(answer, InputError):
            raise answer
        return answer


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server
    with suppress(EOFError, OSError):
        while True:
            work, arguments = pipe.recv()
            try:
                pipe.send(work(*arguments))
            except InputError as error:
                pipe.send(InputError(str(error)))
