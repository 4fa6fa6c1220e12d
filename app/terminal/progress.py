"""Progress for long jobs: a bar on a terminal, and a line at each tenth in a log."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import MofNCompleteColumn, Progress

from .consoles import errors

Report = Callable[[str, int, int], None]  # the job, steps done, steps in all


@contextmanager
def progress() -> Iterator[Report]:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=errors, disable=not errors.is_terminal) as bars:
        tasks = {}

        def report(job: str, done: int, total: int) -> None:
            if job not in tasks:
                tasks[job] = bars.add_task(job, total=total)
            bars.update(tasks[job], completed=done)
            if bars.disable and 10 * done // total > 10 * (done - 1) // total:
                errors.print(f"{job}: {done} of {total}")

        yield report
