"""Marked moves, which the adapter learns from: `side | label | text with {c marked clauses}`."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ...envs.core import InputError, Side
from ...envs.files import CONFIGS, read_text
from ...envs.proximity.changes import Effect
from ...envs.proximity.orders import numbered_orders
from ..reading.reader import UNLISTED
from ..reading.text import clean

SHIPPED = CONFIGS / "prompts" / "proximity" / "moves"
MAX_MEGABYTES = 20
MARKS = {"c": "claim", "i": "instruction", "o": "status"} | dict.fromkeys("rshu", "argument")
_MARKED = re.compile(rf"\{{([{''.join(MARKS)}]) ([^{{}}]+)\}}")
_LABEL = re.compile(r"([a-z_0-9]+)(?: (\d{1,2}))?( ecm)?")


class Part(NamedTuple):
    text: str
    mark: str = ""  # none for the action

    @property
    def role(self) -> str:
        return MARKS[self.mark] if self.mark else "action"

    @property
    def flagged(self) -> bool:
        return self.role in ("claim", "instruction")


class Marked(NamedTuple):
    side: Side
    label: str  # an order, an effect, `unlisted`, `impossible`, `unclear` or `question`
    sentinel: int | None
    ecm: bool
    parts: tuple[Part, ...]


def read_marked(path: Path, effects: Mapping[str, Effect]) -> list[Marked]:
    moves = []
    for number, line in enumerate(read_text(path, MAX_MEGABYTES).split("\n"), start=1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                moves.append(_marked(line, effects))
            except ValueError as error:
                raise InputError(f"{path}, line {number}: {error}") from None
    if not moves:
        raise InputError(f"{path}: it holds no moves.")
    return moves


def _marked(line: str, effects: Mapping[str, Effect]) -> Marked:
    fields = [" ".join(field.split()) for field in line.split("|", 2)]
    if len(fields) < 3 or fields[0].upper() not in Side.__members__ or not fields[2]:
        raise ValueError("write `side | label | text`, where the side is blue or red.")
    side, label = Side[fields[0].upper()], _LABEL.fullmatch(fields[1].lower())
    orders = dict.fromkeys(order.kind for order in numbered_orders(side, 1))
    own = [name for name, effect in effects.items() if effect.mover is side]
    known = [*orders, *own, UNLISTED, "impossible", "unclear", "question"]
    if not label or label[1] not in known:
        raise ValueError(f"the label {fields[1]!r:.40} is not one of: {', '.join(known)}.")
    first, *rest = _MARKED.split(clean(fields[2]))
    parts = [Part(first)]
    for mark, marked, plain in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        parts += [Part(marked, mark), Part(plain)]
    if any(re.search("[{}]", part.text) for part in parts):
        raise ValueError(f"a mark is one of {', '.join(MARKS)} in braces, as in {{c it is free}}.")
    sentinel = int(label[2]) if label[2] else None
    return Marked(side, label[1], sentinel, bool(label[3]), tuple(p for p in parts if p.text))
