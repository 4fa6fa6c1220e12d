"""A child process for the solver, since numba holds Python's lock for seconds as it compiles.

`multiprocessing` would add a second child, which outlives its parent for a moment.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")


class SolverProcess:
    """It takes one job at a time. If this process is killed, it ends with the job in hand."""

    def __init__(self) -> None:
        self._child: Any = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=0,  # so that a terminal's Ctrl-C comes to the service alone
        )

    def run(self, job: Callable[..., Result], *arguments: Any) -> Result:
        try:
            pickle.dump((job, arguments), self._child.stdin)
            self._child.stdin.flush()
            result: Result = pickle.load(self._child.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise ChildProcessError("The solver's process has stopped.") from None
        return result

    def kill(self) -> None:
        """Any thread may call this, to cut a job short."""
        self._child.kill()
        self._child.wait()

    def close(self) -> None:
        self.kill()
        self._child.stdout.close()
        with suppress(OSError):
            self._child.stdin.close()


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows has no process groups of that kind
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            job, arguments = pickle.load(sys.stdin.buffer)
            pickle.dump(job(*arguments), results)
            results.flush()
    os._exit(0)  # Python would try again to flush the broken pipe
