"""Small helps for writing sentences."""

from collections.abc import Sequence


def listed(items: Sequence[object]) -> str:
    """`a`, `a and b`, or `a, b and c`."""
    *rest, last = map(str, items)
    return f"{', '.join(rest)} and {last}" if rest else last


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the later letters as they are."""
    return text[:1].upper() + text[1:]
