"""Small helps for writing sentences, and for finding them."""

import re
from collections.abc import Sequence

_SENTENCE_END = re.compile(
    r"(?<=[.!?;])(?<!\bno\.)(?<!\bvs\.)(?<!e\.g\.)(?<!i\.e\.)(?<!approx\.)(?<!\bsat\.)\s+|\n+"
    r"|(?<=[a-z\d][.!?;])(?=(?-i:[A-Z][a-zA-Z]))",
    re.IGNORECASE,
)


def sentences(text: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_END.split(text) if re.search(r"\w", part)]


def listed(items: Sequence[object]) -> str:
    """`a`, `a and b`, or `a, b and c`."""
    *rest, last = map(str, items)
    return f"{', '.join(rest)} and {last}" if rest else last


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the later letters as they are."""
    return text[:1].upper() + text[1:]
