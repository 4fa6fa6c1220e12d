"""A run's figures, as CSV and for TensorBoard."""

import csv
import io
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from tensorboardX import SummaryWriter

from ...envs.core.saving import append_whole, write_whole, writing

TABLE, EVENTS = "progress.csv", "tensorboard"
PLOTTED = 1000  # TensorBoard shows no more points, and each costs time
Row = Mapping[str, float | None]


class TrainingLog:
    """Opening it forgets whatever was logged after iteration `done`, which will be done again."""

    def __init__(self, folder: Path, done: int, iterations: int) -> None:
        self._path = folder / TABLE
        self._stride = max(1, iterations // PLOTTED)
        self._columns = self._cut(done)
        self._unwritten = io.StringIO()
        self._events = SummaryWriter(
            str(folder / EVENTS),
            purge_step=done + 1 if done else None,
            flush_secs=5,
            filename_suffix=f".{done}",
        )

    def _cut(self, done: int) -> list[str]:
        if not (done and self._path.is_file()):
            write_whole(self._path, b"")
            return []
        lines = self._path.read_bytes().splitlines(keepends=True)
        rows = [
            line
            for line in lines[1:]
            if line.endswith(b"\n") and (n := line.split(b",")[0]).isdigit() and int(n) <= done
        ]
        write_whole(self._path, b"".join(lines[:1] + rows))
        return next(csv.reader(io.StringIO(b"".join(lines[:1]).decode(errors="replace"))), [])

    def add(self, iteration: int, figures: Row) -> None:
        """A figure of None is left blank. A row with no blank is always plotted."""
        known = {name: value for name, value in figures.items() if value is not None}
        columns = self._columns or ["iteration", *figures]
        table = csv.DictWriter(self._unwritten, columns, extrasaction="ignore")
        if not self._columns:
            table.writeheader()
            self._columns = columns
        table.writerow({"iteration": iteration} | {k: _short(v) for k, v in known.items()})
        # On Windows a spreadsheet locks the table while it shows it. The rows wait for it.
        with writing(self._path), suppress(PermissionError):
            self._flush()
        if iteration % self._stride == 0 or len(known) == len(figures):
            for name, value in known.items():
                self._events.add_scalar(name, value, iteration)

    def _flush(self) -> None:
        if rows := self._unwritten.getvalue():
            with self._path.open("ab", buffering=0) as file:
                append_whole(file, rows.encode())
            self._unwritten = io.StringIO()

    def close(self) -> None:
        self._events.close()
        with writing(self._path):
            self._flush()


def _short(value: float) -> str:
    return str(int(value)) if value == int(value) else f"{value:.6g}"
