"""The file of precedents, which outlives any one game."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, Self

from filelock import FileLock
from pydantic import Field, JsonValue, model_validator

from ...envs.core import InputError, Scenario, load_scenario
from ...envs.core.effects import BaseRate, Effect
from ...envs.core.saving import write_whole
from ...envs.files import CONFIGS, Line, Section, read_yaml, validate
from ...envs.hybrid import MAX_MOVE_CHARACTERS

MAX_FILE_BYTES = 20 * 1024**2


class RuledUnder(Section):
    """What an effect was when a precedent was set. A chance means nothing under other terms."""

    base_rate: BaseRate
    success: dict[str, JsonValue]
    shortfall: dict[str, JsonValue] | None = None

    @classmethod
    def of(cls, effect: Effect) -> Self:
        return cls(**effect.model_dump(mode="json", include=set(cls.model_fields)))


class Precedent(Section):
    """How one kind of move was ruled. Only an approved precedent binds."""

    id: int = 0
    side: Line
    situation: str = Field(min_length=1, max_length=2 * MAX_MOVE_CHARACTERS)
    effect: Line
    base_rate: BaseRate
    rationale: str = Field(default="", max_length=MAX_MOVE_CHARACTERS)
    first_turn: int | None = None
    game: Line | None = None
    status: Literal["proposed", "approved", "retired"] = "proposed"
    approver: Line | None = None
    under: RuledUnder | None = None  # None: an effect of a user's own, in a file of version 1

    @model_validator(mode="before")
    @classmethod
    def _under_the_shipped_rules(cls, data: Any) -> Any:
        """Version 1 did not say under what rules, so those of the shipped catalogue are assumed."""
        if isinstance(data, dict) and "under" not in data:
            effect = load_scenario().effects.get(str(data.get("effect")))
            return data | {"under": effect and RuledUnder.of(effect)}
        return data

    def binds_in(self, scenario: Scenario) -> bool:
        """Whether the scenario gives its side the effect, on the terms that it was ruled under."""
        effect = scenario.effects.get(self.effect)
        alike = effect is not None and self.under in (None, RuledUnder.of(effect))
        return alike and scenario.effects[self.effect].side == self.side

    @model_validator(mode="after")
    def _approved_by_someone(self) -> Self:
        if self.status == "approved" and not (self.approver or "").strip():
            raise ValueError("an approved precedent needs its approver's name")
        return self


class PrecedentFile(Section):
    version: Literal[1, 2]
    precedents: tuple[Precedent, ...]

    @model_validator(mode="after")
    def _ids_differ(self) -> Self:
        if len({precedent.id for precedent in self.precedents}) < len(self.precedents):
            raise ValueError("two precedents have the same id")
        return self


def _key(precedent: Precedent) -> object:
    """Under the shipped rules a situation has one entry, whatever effect it was given."""
    shipped = precedent.binds_in(load_scenario())
    return (
        precedent.side,
        precedent.situation.casefold(),
        None if shipped else repr(precedent.under),
    )


def starter_set() -> list[Precedent]:
    """Shipped precedents for an umpire to approve before a class."""
    path = CONFIGS / "precedents" / "starter.yaml"
    return [validate(Precedent, entry, path) for entry in read_yaml(path)["precedents"]]


class Precedents:
    """Several games and the umpire's commands can share one file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._stamp: tuple[int, ...] | None = None
        self._loaded: tuple[Precedent, ...] = ()

    def all(self) -> tuple[Precedent, ...]:
        """The precedents now in the file. The same tuple is returned until the file changes."""
        if not self.path.exists():
            return ()
        stat = self.path.stat()
        if (stamp := (stat.st_mtime_ns, stat.st_size, stat.st_ino)) != self._stamp:
            if stat.st_size > MAX_FILE_BYTES:
                raise InputError(f"{self.path}: over the limit of {MAX_FILE_BYTES // 1024**2} MB.")
            try:
                data = json.loads(self.path.read_bytes())
            except (OSError, ValueError, RecursionError) as error:
                raise InputError(f"{self.path}: not a precedents file: {error}") from None
            self._loaded, self._stamp = validate(PrecedentFile, data, self.path).precedents, stamp
        return self._loaded

    def add(self, *precedents: Precedent, replace: bool = True) -> list[Precedent]:
        """Store precedents, and return them with their ids.

        A situation has one entry under each set of rules. A proposal leaves it alone. A later
        approval replaces it, unless it is approved already and `replace` is off.
        """
        stored = []
        with self._editing() as entries:
            known: dict[object, Precedent] = {_key(p): p for p in entries.values()}
            last = max(entries, default=0)
            for precedent in precedents:
                key = _key(precedent)
                stays = not replace and key in known and known[key].status == "approved"
                if key not in known or (precedent.status == "approved" and not stays):
                    number = known[key].id if key in known else (last := last + 1)
                    known[key] = entries[number] = precedent.model_copy(update={"id": number})
                stored.append(known[key])
        return stored

    def edit(self, *numbers: int, **changes: Any) -> list[Precedent]:
        with self._editing() as entries:
            for number in numbers:
                if number not in entries:
                    raise InputError(f"{self.path} has no precedent {number}.")
                changed = entries[number].model_dump() | changes
                if changed["effect"] != entries[number].effect and "under" not in changes:
                    del changed["under"]
                entries[number] = validate(Precedent, changed, f"precedent {number}")
            return [entries[number] for number in numbers]

    @contextmanager
    def _editing(self) -> Iterator[dict[int, Precedent]]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{self.path}.lock"):
            self._stamp = None
            entries = {precedent.id: precedent for precedent in self.all()}
            yield entries
            file = PrecedentFile(version=2, precedents=tuple(entries.values()))
            write_whole(self.path, file.model_dump_json(indent=1).encode())
            self._stamp = None
