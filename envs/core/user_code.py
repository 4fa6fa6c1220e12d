"""Finds what a user's `module:name` stands for."""

import re
import sys
from functools import reduce
from importlib import import_module, invalidate_caches
from pathlib import Path
from typing import Any

from . import InputError

_DOTTED = r"[^\W\d]\w*(?:\.[^\W\d]\w*)*"
# A Windows path has a slash after its drive's colon, so it does not match.
REFERENCE = re.compile(rf"{_DOTTED}:{_DOTTED}")


def imported_module(module_name: str, reference: str) -> Any:
    """An installed module, or one in the current folder. This runs its code."""
    # A console script leaves the current folder off the path. It goes last, to shadow nothing.
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    invalidate_caches()
    try:
        return import_module(module_name)
    except (ImportError, SyntaxError, TypeError) as error:
        raise InputError(f"{reference}: cannot import {module_name}: {error}.") from error


def imported(reference: str) -> Any:
    """The object that `module:name` stands for."""
    module_name, name = reference.split(":")
    module = imported_module(module_name, reference)
    try:
        return reduce(getattr, name.split("."), module)
    except AttributeError:
        where = getattr(module, "__file__", None) or module_name
        raise InputError(f"{reference}: {where} defines no {name!r}.") from None


def module_file(reference: str) -> Path | None:
    """Where its module came from, if this is a reference and has been imported from a file."""
    module = (
        sys.modules.get(reference.partition(":")[0]) if REFERENCE.fullmatch(reference) else None
    )
    path = Path(getattr(module, "__file__", None) or "")
    return path if path.is_file() else None
