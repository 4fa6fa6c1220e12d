"""Policy files: safetensors arrays under a JSON header, with no pickle and no code."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, JsonValue, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ...envs.core import InputError, Scenario
from ...envs.core.saving import write_whole
from .tactics import tactics_of

VERSION = 2  # in version 1 the digest of a learned policy's rules included what exceptions cost
SUFFIX = ".safetensors"
SOLVED = "sequence-form"  # the kind of the solver's files
TABLE = "table"  # any other policy's chances, laid out as the solver's are
CARRY = "+carry"  # after a policy's name or path
HEADER_KEY = "ssa_wargame_policy"
Arrays = Mapping[str, NDArray[Any]]


class Header(BaseModel):
    version: int
    kind: str
    scenario: str
    scenario_digest: str
    origin: dict[str, JsonValue]  # how to make the policy again
    checksum: str = ""


class PolicyFile(NamedTuple):
    header: Header
    arrays: Arrays


def digest_for(kind: str, scenario: Scenario) -> str:
    """The hash that ties a file to its rules. A solution does not depend on exceptions."""
    return scenario.without_exceptions().digest if kind == SOLVED else scenario.policy_digest


def fits(header: Header, scenario: Scenario) -> bool:
    """Whether a policy was made under these rules."""
    digest = header.scenario_digest
    if header.version == 1 and header.kind != SOLVED:
        digest = scenario.migrated(digest)
    return digest == digest_for(header.kind, scenario)


def write_policy_file(
    path: Path, scenario: Scenario, kind: str, arrays: Arrays, origin: dict[str, Any]
) -> None:
    """Save in one step. The same policy always gives the same bytes."""
    header = Header(
        version=VERSION,
        kind=kind,
        scenario=scenario.name,
        scenario_digest=digest_for(kind, scenario),
        origin=origin,
    )
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    header.checksum = _checksum(header, arrays)
    write_whole(path, save(arrays, {HEADER_KEY: header.model_dump_json()}))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Header, Any]]:
    try:
        with safe_open(path, "numpy") as file:
            yield _header(path, (file.metadata() or {}).get(HEADER_KEY)), file
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}.") from None
    except (SafetensorError, TypeError) as error:
        raise InputError(f"{path}: damaged, or not a policy file ({error}).") from None


def read_header(path: Path) -> Header:
    """What a policy file says that it holds. Its arrays are neither read nor checked."""
    with _opened(path) as (header, _):
        return header


def read_policy_file(path: Path, scenario: Scenario | None) -> PolicyFile:
    """The contents of an intact file for this scenario, or an InputError that names the file."""
    with _opened(path) as (header, file):
        arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    if header.checksum != _checksum(header, arrays):
        raise damaged(path, "its contents do not match its checksum")
    if scenario and not fits(header, scenario):
        advice = "Use that scenario, or solve or train a policy on this one."
        raise InputError(
            f"{path}: made for the scenario {header.scenario} ({header.scenario_digest[:8]}), "
            f"whose rules differ from those of {scenario.name} "
            f"({digest_for(header.kind, scenario)[:8]}). {advice}{carry_advice(header, scenario)}"
        )
    return PolicyFile(header, arrays)


def carried_from(header: Header, scenario: Scenario) -> Scenario | None:
    """The scenario as the policy knows it, if the two differ only in added cards and in comms."""
    return next((plain for plain in tactics_of(scenario).plainer() if fits(header, plain)), None)


def carry_advice(header: Header, scenario: Scenario) -> str:
    if carried_from(header, scenario) is None:
        return ""
    return (
        " Only cards or comms differ, so it can be carried over: "
        f"give `evaluate` --carry, or put {CARRY} after the policy."
    )


def damaged(path: Path, how: str) -> InputError:
    return InputError(f"{path}: damaged: {how}. Copy it or make it again.")


def _header(path: Path, text: str | None) -> Header:
    if text is None:
        raise InputError(f"{path}: a safetensors file, but not an ssa-wargame policy.")
    try:
        fields = json.loads(text)
        if (version := fields["version"]) not in range(1, VERSION + 1):
            raise InputError(
                f"{path}: a policy file of version {version!r:.20}, and this ssa-wargame reads "
                f"up to version {VERSION}. Upgrade it, or make the policy again."
            )
        return Header.model_validate(fields)
    except (json.JSONDecodeError, KeyError, TypeError, ValidationError):
        raise damaged(path, "its header cannot be read") from None


def _checksum(header: Header, arrays: Arrays) -> str:
    fields = header.model_dump(exclude={"checksum"})
    digest = hashlib.sha256(json.dumps(fields, sort_keys=True).encode())
    for name in sorted(arrays):
        array = arrays[name]
        digest.update(f"{name} {array.dtype.name} {array.shape}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()
