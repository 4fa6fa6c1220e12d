"""Where `solve` writes its policy, so that it never costs a user another one."""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path

from ...envs.core import InputError, Scenario
from ...envs.core.saving import write_whole, writing
from ...envs.files import home


def policy_place(out: Path | None, resume: Path | None, scenario: Scenario) -> Path:
    """The path, checked before the work. Only a solve of the same rules may be there."""
    from ...agents.policies.policy_file import SOLVED, SUFFIX, fits, read_header
    from ...agents.solver.stored_solutions import file_name

    path = out or resume or home() / "solves" / file_name(scenario)
    with suppress(RuntimeError):  # `~` with no such user is an ordinary name
        path = path.expanduser()
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: not a file. Give --out a name such as policy{SUFFIX}.")
        taken = path.exists() and path.stat().st_size
    if not os.access(path.parent, os.W_OK) or (taken and not os.access(path, os.W_OK)):
        raise InputError(f"{path}: cannot be written: it or its folder is read-only.")
    if out and taken:
        try:
            header = read_header(path)
        except InputError:
            raise InputError(f"{path}: holds something else. Give --out another file.") from None
        if header.kind != SOLVED or not fits(header, scenario):
            held = "a solve, under other rules," if header.kind == SOLVED else "a trained policy"
            raise InputError(
                f"{path}: holds {held} of {header.scenario}. Give --out another file, or remove it."
            )
    return path


def keep_longer(path: Path, iterations: int) -> Path | None:
    """Copy aside a solve that ran for more iterations than this one. Returns the copy."""
    from ...agents.policies.policy_file import read_header

    earlier = None
    with suppress(InputError):
        earlier = read_header(path).origin.get("iterations")
    if not (isinstance(earlier, int) and earlier > iterations):
        return None
    names = (path.with_stem(f"{path.stem}-{earlier}{f'-{n}' * (n > 1)}") for n in count(1))
    kept = next(name for name in names if not os.path.lexists(name))
    with writing(kept), path.open("rb") as file:
        write_whole(kept, iter(lambda: file.read(2**20), b""), new=True)
    return kept
