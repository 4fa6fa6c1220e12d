"""What every CSV file needs, so that a spreadsheet shows people's text as they typed it."""

import re

ENCODING = "utf-8-sig"  # without the mark, Excel garbles accents


def as_text(cell: str) -> str:
    """`cell`, with an apostrophe wherever a formula could begin.

    Where the separator is a semicolon, a cell also begins after one, or after a line break.
    """
    return re.sub(r"(^|[;\r\n])([^\S\r\n]*[=+\-@])", r"\1'\2", cell)
