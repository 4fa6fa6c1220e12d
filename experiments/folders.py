"""Folders for results. One that holds anything is never written to."""

from itertools import count
from pathlib import Path

from ..envs.core import InputError

RUNS = Path("runs")


def fresh_folder(chosen: Path | None, name: str, option: str = "--out") -> Path:
    """The user's folder if it is new or empty; by default `runs/<name>`, numbered if need be."""
    try:
        return _numbered(name) if chosen is None else _empty(chosen.expanduser(), option)
    except OSError as error:
        where = error.filename or chosen
        raise InputError(f"{where}: cannot make a folder here: {error.strerror}.") from None


def _empty(folder: Path, option: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise InputError(f"{folder}: already holds files. Give {option} a new or empty folder.")
    return folder


def _numbered(name: str) -> Path:
    RUNS.mkdir(exist_ok=True)
    for number in count(1):
        folder = RUNS / (name if number == 1 else f"{name}-{number}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    return folder
