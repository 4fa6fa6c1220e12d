"""The consoles, set up so that text from players, models and files stays text."""

import unicodedata

from rich.console import Console

console = Console(markup=False, emoji=False, highlight=False)
errors = Console(markup=False, emoji=False, highlight=False, stderr=True, soft_wrap=True)


def plain(text: str) -> str:
    """`text` without the control characters that could steer a terminal."""
    return "".join(
        c if c == "\n" or unicodedata.category(c) not in ("Cc", "Cf", "Cs") else "\N{MIDDLE DOT}"
        for c in text
    )
