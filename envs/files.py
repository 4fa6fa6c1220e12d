"""Where files live, and how the YAML ones that users edit are read and validated."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from importlib.resources import files
from itertools import chain
from math import inf
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, TypeVar

from platformdirs import user_data_path
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

MAX_FILE_BYTES = 256 * 1024
MAX_EXPANDED = 1_000_000  # characters of YAML, with its aliases written out
MAX_DEPTH = 50
MAX_LINES_MEGABYTES = 20
CONFIGS = Path(str(files("ssa_wargame.configs")))

ONE_LINE = r"^[^\p{C}]*$"
Count = Annotated[int, Field(strict=True, ge=0, le=1000)]
Turn = Annotated[int, Field(strict=True, ge=1, le=1000)]
Chance = Annotated[float, Field(strict=True, ge=0, le=1)]
Payoff = Annotated[float, Field(strict=True, ge=-1000, le=1000)]
MAX_LINE = 300
Line = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=MAX_LINE, pattern=ONE_LINE)
]


class InputError(ValueError):
    """Something the user gave is wrong. The message says what, where and what to do."""


class Section(BaseModel):
    """An immutable part of a file, which refuses keys that it does not know."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_key(cls, data: Any) -> Any:
        for key in data if isinstance(data, Mapping) else ():
            if key not in cls.model_fields:
                near = get_close_matches(str(key).lower(), cls.model_fields, n=1)
                known = ", ".join(cls.model_fields)
                hint = f"Did you mean {near[0]!r}?" if near else f"The keys here are {known}."
                raise ValueError(f"unknown key {key!r}. {hint}")
        return data


ModelT = TypeVar("ModelT", bound=BaseModel)


def listed_if_one(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [] if given is None else [given]


def shipped_names(folder: str) -> list[str]:
    """The names of the YAML files shipped in `configs/<folder>`."""
    return sorted(path.stem for path in (CONFIGS / folder).glob("*.yaml"))


def locate(source: str | PathLike[str], folder: str, beside: Path = Path()) -> Path:
    """The file that `source` stands for: a name shipped in `configs/<folder>`, or a path."""
    names = shipped_names(folder)
    if source in names:
        return CONFIGS / folder / f"{source}.yaml"
    with suppress(OSError, RuntimeError):  # a name too long for a file, or `~` with no such user
        if (path := beside / Path(source).expanduser()).is_file():
            return path
    raise InputError(f"{source}: no such file. Give a path, or one of: {', '.join(names)}.")


def read_yaml(path: Path) -> dict[str, Any]:
    """The mapping in a YAML file. A repeated key is an error."""
    nodes = yaml_nodes(path)
    with _reading_yaml(path) as yaml:
        data = nodes and yaml.constructor.construct_document(nodes)
    if not isinstance(data, dict):
        raise InputError(f"{path}: expected lines of the form `key: value`.")
    return data


def yaml_nodes(path: Path) -> Any:
    """A YAML file as it is written, with its places and before any alias is expanded."""
    content = _limited(path, MAX_FILE_BYTES, f"{MAX_FILE_BYTES // 1024} KB")
    with _reading_yaml(path) as yaml:
        yaml.max_depth = MAX_DEPTH
        nodes = yaml.compose(content)
        size = _expanded(nodes, {}) if nodes else 0
    if size > MAX_EXPANDED:
        raise InputError(
            f"{path}: its aliases (`*name`) expand to more than the limit of "
            f"{MAX_EXPANDED:,} characters. Write the values out, or nest fewer of them."
        )
    return nodes


@contextmanager
def _reading_yaml(path: Path) -> Iterator[Any]:
    try:
        yield YAML(typ="safe", pure=True)
    # A value that cannot be built, such as the date 2024-13-45, raises a built-in error.
    except (YAMLError, RecursionError, ValueError, TypeError, LookupError, AssertionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or error
        if isinstance(error, MaxDepthExceededError):
            raise InputError(f"{path}{where}: nested over {MAX_DEPTH} levels deep.") from None
        raise InputError(f"{path}{where}: not valid UTF-8 YAML: {problem}") from None


def _expanded(node: Node, known: dict[int, float]) -> float:
    """About how many characters a node would take with no aliases. Each is counted once."""
    if isinstance(node, ScalarNode):
        return 1 + len(node.value)
    if id(node) not in known:
        known[id(node)] = inf  # what holds itself never ends
        parts = chain.from_iterable(node.value) if isinstance(node, MappingNode) else node.value
        known[id(node)] = min(MAX_EXPANDED, sum(_expanded(part, known) for part in parts)) + 1
    return known[id(node)]


def _limited(path: Path, limit: int, in_words: str) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    if len(content) > limit:
        raise InputError(f"{path}: over the limit of {in_words}.")
    return content


def read_text(path: Path, megabytes: int) -> str:
    """A UTF-8 file, with or without a byte order mark, and with any line ends."""
    content = _limited(path, megabytes * 1024**2, f"{megabytes} MB")
    try:
        text = content.decode("utf-8-sig")
        wrong = content.find(b"\0")  # UTF-16 with no byte order mark decodes, to nonsense
    except UnicodeDecodeError as error:
        text, wrong = "", len(content) - len(error.object) + error.start
    if wrong >= 0:
        line = len(content[: wrong + 1].splitlines())
        raise InputError(f"{path}, line {line}: not UTF-8 text. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path, model: type[ModelT]) -> list[ModelT]:
    """A JSON Lines file, checked whole before any of it is used."""
    found = []
    for number, line in enumerate(read_text(path, MAX_LINES_MEGABYTES).split("\n"), start=1):
        if line.strip():
            try:
                data = json.loads(line)
            except (ValueError, RecursionError) as error:
                problem = getattr(error, "msg", error)
                raise InputError(
                    f"{path}, line {number}: not one JSON object on one line: {problem}."
                ) from None
            found.append(validate(model, data, f"{path}, line {number}"))
    return found


def validate(model: type[ModelT], data: Any, source: object) -> ModelT:
    """`data` as a `model`, or an InputError that names `source` and each key at fault."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        details = error.errors()
        # pydantic also calls a list too short when its items are at fault.
        parents = {d["loc"][:n] for d in details for n in range(len(d["loc"]))}
        causes = [d for d in details if d["type"] != "too_short" or d["loc"] not in parents]
        raise InputError("\n".join(_problem(source, data, d) for d in causes[:10])) from None


def _key(data: Any, location: tuple[str | int, ...]) -> str:
    """The key as the file has it. pydantic's location also names the `kind` of a mapping."""
    parts = []
    for part in location:
        if isinstance(data, Mapping):
            if part not in data and part == data.get("kind"):
                continue
            data = data.get(part)
        parts.append(str(part))
    return ".".join(parts).removesuffix(".[key]")


def _problem(source: object, data: Any, detail: Mapping[str, Any]) -> str:
    key = _key(data, detail["loc"])
    message = detail["msg"].removeprefix("Value error, ")
    if detail.get("ctx", {}).get("pattern") == ONE_LINE:
        message = "write one line, with no tabs or invisible characters"
    if isinstance(detail["input"], str | int | float):
        message += f" (got {detail['input']!r:.60})"
    return f"{source}: {key}: {message}" if key else f"{source}: {message}"


def home() -> Path:
    """The folder for what the game keeps between runs. `SSA_WARGAME_HOME` overrides it."""
    return Path(os.environ.get("SSA_WARGAME_HOME") or user_data_path("ssa-wargame", False))
