"""A run's folder. Each file is written whole, so a run can be killed at any moment."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ...envs.core import InputError
from ...envs.core.saving import WriteError, write_whole

VERSION = 1
MANIFEST, REPORT, EPISODES = "manifest.json", "report.json", "episodes.jsonl"
FORMATS = {MANIFEST: "ssa-wargame-run", REPORT: "ssa-wargame-report"}
_KEYS = {MANIFEST: ("status", "config", "inputs", "sittings"), REPORT: ("cells",)}
_PARTS, _LOCK = "parts", ".lock"


def read_json(folder: Path, name: str) -> dict[str, Any]:
    """A run's manifest or report."""
    path = folder / name
    try:
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or data.get("format") != FORMATS[name]:
        raise InputError(f"{path}: damaged, or not written by `ssa-wargame run`.")
    if data.get("version") != VERSION:
        found = f"{data.get('version')!r:.20}"
        raise InputError(f"{path}: version {found}; this release reads {VERSION}. Upgrade.")
    if missing := [key for key in _KEYS[name] if not data.get(key)]:
        raise InputError(f"{path}: damaged: it has no {missing[0]}.")
    return data


def earlier_manifest(path: Path) -> dict[str, Any] | None:
    """That of the unfinished run here, or None if the place is free. Anything else is refused."""
    if (path / MANIFEST).is_file():
        manifest = read_json(path, MANIFEST)
        if manifest.get("status") == "finished":
            raise InputError(f"{path}: holds a finished run, which stays. Give another --out.")
        return manifest
    if path.exists() and not (path.is_dir() and all(map(_left_by_a_kill, path.iterdir()))):
        raise InputError(f"{path}: already holds files. Give --out a new or empty folder.")
    return None


def _left_by_a_kill(path: Path) -> bool:
    return path.name == _LOCK or any(path.match(f".{name}.*.tmp") for name in (*FORMATS, EPISODES))


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def held(self) -> Iterator[None]:
        """Only one process writes to a run."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path / _LOCK, timeout=0):
                for path in self.path.iterdir():
                    if path.name != _LOCK and _left_by_a_kill(path):
                        path.unlink()
                yield
        except Timeout:
            raise InputError(f"{self.path}: a run is still going here.") from None
        except WriteError as error:
            raise WriteError(f"{error} Put that right, and resume with --out {self.path}") from None
        except OSError as error:
            raise InputError(f"{error.filename or self.path}: {error.strerror}.") from None

    def write_json(self, name: str, content: dict[str, Any]) -> None:
        whole = {"format": FORMATS[name], "version": VERSION} | content
        write_whole(self.path / name, json.dumps(whole, indent=1, allow_nan=False).encode() + b"\n")

    def part(self, name: str) -> Path:
        """Where a block's lines wait until the run is finished."""
        return self.path / _PARTS / f"{name}.jsonl"

    def has_part(self, name: str, games: range) -> bool:
        """Whether a block is all here. A copy, a sync or a crash may have cut it since."""
        try:
            content = self.part(name).read_bytes()
            found = [json.loads(line)["game"] for line in content.splitlines()]
        except (OSError, ValueError, RecursionError, LookupError, TypeError):
            return False
        return content.endswith(b"\n") and found == list(games)

    def join(self, names: Iterable[str]) -> None:
        write_whole(self.path / EPISODES, (self.part(name).read_bytes() for name in names))

    def drop_parts(self) -> None:
        shutil.rmtree(self.path / _PARTS, ignore_errors=True)
