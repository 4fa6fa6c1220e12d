"""The record as a file: JSON Lines, only ever appended to, each line chained to the last."""

import codecs
import hashlib
import json
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from ...envs.core import InputError
from ...envs.core.saving import append_whole, writing

FORMAT = "ssa-wargame-record"
VERSION = 5  # `Staging.upgraded` brings the entries of earlier versions up to date
MAX_BYTES = 256 * 1024**2

Entry = dict[str, Any]


class RecordError(InputError):
    """A record is damaged, edited, or not a record."""

    def __init__(self, path: Path, line: int, problem: str) -> None:
        super().__init__(f"{path}, line {line}: {problem}")
        self.line = line


class Contents(NamedTuple):
    entries: list[Entry]
    lines: list[int]  # where each entry stands in the file
    torn_line: int | None  # an unfinished last line, whose result was never shown
    whole_bytes: int  # up to that line


def digest(entry: Entry) -> str:
    """The hash of an entry, which includes the hash of the one before."""
    body = {key: value for key, value in entry.items() if key != "hash"}
    text = json.dumps(body, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def read_record(path: Path) -> Contents:
    """The entries of a record, with the chain checked."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: over the limit of {MAX_BYTES // 1024**2} MB for a record.")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    entries: list[Entry] = []
    lines: list[int] = []
    whole = 0
    for number, line in enumerate(data.splitlines(keepends=True), start=1):
        if line.removeprefix(codecs.BOM_UTF8).strip():
            try:
                entry = json.loads(line.decode("utf-8-sig"))
            except (ValueError, RecursionError):
                if not line.endswith((b"\n", b"\r")) and (
                    entries or b'{"n": 1,'.startswith(line[:8])
                ):
                    return Contents(entries, lines, number, whole)
                problem = "not valid UTF-8 JSON" + (
                    "." if entries else ", so this is not a record."
                )
                raise RecordError(path, number, problem) from None
            if broken := _broken(entry, entries):
                raise RecordError(path, number, broken)
            entries.append(entry)
            lines.append(number)
        whole += len(line)
    return Contents(entries, lines, None, whole)


def _broken(entry: Any, before: list[Entry]) -> str | None:
    if not isinstance(entry, dict) or not (before or entry.get("format") == FORMAT):
        return "not an entry of a game record." if before else "not the start of a game record."
    if not before and entry.get("version") not in range(1, VERSION + 1):
        found = f"{entry.get('version')!r:.20}"
        return f"record version {found}; this release reads up to {VERSION}. Upgrade."
    if entry.get("hash") != digest(entry):
        return "this line has been edited: its hash does not match."
    previous = before[-1]["hash"] if before else None
    if entry.get("prev") != previous or entry.get("n") != len(before) + 1:
        return "the chain breaks here: a line before it is missing, moved or edited."
    return None


class RecordWriter:
    """The one writer of a record. An entry is on disk by the time `append` returns."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = FileLock(f"{path}.lock", timeout=0, thread_local=False)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            try:
                self.contents = read_record(path) if path.exists() else Contents([], [], None, 0)
                # Only its owner may read it: it holds the seed and both sides' secrets.
                self._file = open(  # noqa: SIM115 (closed by `close`)
                    path, "a+b", buffering=0, opener=lambda name, flags: os.open(name, flags, 0o600)
                )
            except BaseException:
                self._lock.release()
                raise
        except Timeout:
            raise InputError(f"{path} is in use by a game that is still running.") from None
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror}.") from None
        self._whole_bytes = self.contents.whole_bytes
        self._last = self.contents.entries[-1] if self.contents.entries else None

    def append(self, kind: str, **fields: Any) -> Entry:
        """Write an entry, and return it as a reader will see it."""
        head = {
            "n": self._last["n"] + 1 if self._last else 1,
            "type": kind,
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
        }
        if self._last is None:
            head |= {"format": FORMAT, "version": VERSION}
        tail = {"prev": self._last and self._last["hash"]}
        entry: Entry = json.loads(json.dumps(head | fields | tail, allow_nan=False))
        entry["hash"] = digest(entry)
        line = json.dumps(entry).encode() + b"\n"
        with writing(self.path):
            self._file.truncate(self._whole_bytes)  # drops a torn line, and nothing else
            self._file.seek(max(self._whole_bytes - 1, 0))
            if self._file.read(1) not in (b"", b"\n"):
                line = b"\n" + line
            append_whole(self._file, line, sync=True)
        self._whole_bytes += len(line)
        self._last = entry
        return entry

    def close(self) -> None:
        self._file.close()
        self._lock.release()
