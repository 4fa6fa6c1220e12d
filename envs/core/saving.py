"""Writing files. Whatever stops a write, a reader finds the old contents or the new, whole."""

import os
import secrets
import stat
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from io import RawIOBase
from pathlib import Path

from ..files import InputError

# Windows cannot rename a file that is open, and scanners and indexers open new files briefly.
RENAME_WAITS = (0.01, 0.05, 0.1, 0.3, 0.5, 1.0)  # seconds


class WriteError(OSError, InputError):
    """A file was not written, and is as it was."""


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal into a message that names `path`."""
    try:
        yield
    except WriteError:
        raise
    except OSError as error:
        raise WriteError(f"{path}: cannot be written: {error.strerror or error}.") from None


def write_whole(
    path: Path, content: bytes | Iterable[bytes], *, new: bool = False, private: bool = False
) -> None:
    """Write a draft beside the file, and rename it when all of it is on disk.

    A `new` file replaces nothing. A `private` one is only ever readable by its owner. Otherwise a
    file keeps its permissions, and a link to it stays a link.
    """
    with writing(path):
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise WriteError(f"{path}: cannot be written: it is read-only, or not a file.")
        draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
        mode = 0o600 if private else 0o666
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                if target.exists() and not private:
                    with suppress(OSError):  # some file systems have no permissions
                        draft.chmod(stat.S_IMODE(target.stat().st_mode))
                file.writelines([content] if isinstance(content, bytes) else content)
                file.flush()
                os.fsync(file.fileno())
            if new:
                check_new(path)
            move(draft, target)
        finally:
            with suppress(OSError):
                draft.unlink()


def check_new(path: Path) -> None:
    if os.path.lexists(path):
        raise WriteError(f"{path}: already exists. Remove it, or give another name.")


def move(source: Path, target: Path) -> None:
    """Rename a file or folder in one step, over any file of that name."""
    for wait in RENAME_WAITS:
        try:
            source.replace(target)
            return
        except PermissionError:
            time.sleep(wait)
    raise WriteError(
        f"{target}: cannot be written. Close any program that has it open, and check its "
        "folder's permissions."
    )


def append_whole(file: RawIOBase, content: bytes, sync: bool = False) -> None:
    """Add to a log that is open for appending: all of `content`, or none of it."""
    end, unwritten = file.seek(0, os.SEEK_END), memoryview(content)
    try:
        while unwritten:
            unwritten = unwritten[file.write(unwritten) :]
        if sync:
            os.fsync(file.fileno())
    except OSError:
        with suppress(OSError):
            file.truncate(end)
        raise
