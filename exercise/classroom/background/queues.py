"""Slow work, done one job at a time, away from the requests that ask for it."""

import logging
import os
import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from threading import Condition, Thread

HUMILITY = 10  # a thread's niceness, which the threads that it starts inherit


@dataclass(eq=False)
class Job:
    run: Callable[[], object]
    moved: Callable[[], object] = lambda: None  # told when its place in the queue changes
    rank: int = 0  # a lower one goes first


class JobQueue:
    """By rank, and then first come, first served, on one thread.

    A `humble` queue gives way to requests when the cores are all busy, if the system allows that.
    """

    def __init__(self, name: str, humble: bool = False) -> None:
        self._humble = humble
        self._jobs: deque[Job] = deque()  # the first is running, or about to
        self._running: Job | None = None
        self._changed, self._closed = Condition(), False
        Thread(target=self._work, name=name, daemon=True).start()

    def __len__(self) -> int:
        return len(self._jobs)

    def add(self, job: Job) -> Job:
        with self._changed:
            ahead = (i for i, other in enumerate(self._jobs) if not i or other.rank <= job.rank)
            self._jobs.insert(max(ahead, default=-1) + 1, job)
            self._changed.notify_all()
        return job

    def withdraw(self, job: Job) -> None:
        """Take a job out, unless it has begun."""
        with self._changed:
            if job in self._jobs and job is not self._running:
                self._jobs.remove(job)
                self._changed.notify_all()

    def ahead_of(self, job: Job) -> int | None:
        with self._changed:
            return self._jobs.index(job) if job in self._jobs else None

    def drain(self) -> bool:
        """Wait until nothing is left. Returns whether there was anything."""
        with self._changed:
            busy = bool(self._jobs)
            self._changed.wait_for(lambda: not self._jobs)
        return busy

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _work(self) -> None:
        if self._humble and sys.platform == "linux":  # elsewhere it would slow the whole process
            os.nice(HUMILITY)
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._jobs or self._closed)
                if self._closed:
                    return
                job = self._running = self._jobs[0]
            try:
                job.run()
            except Exception:  # one game's failure must not stop the class
                if not self._closed:
                    logging.getLogger(__name__).exception("A job failed.")
            with self._changed:
                self._jobs.popleft()
                waiting = list(self._jobs)
                self._changed.notify_all()
            for job in waiting:
                job.moved()
