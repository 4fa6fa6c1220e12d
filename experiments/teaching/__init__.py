"""What the notebooks call: their tables, their pictures, and the workbook's checks."""

import os

SMALL = "SSA_WARGAME_SMALL"


def small() -> bool:
    """Whether the notebooks are to run at their small size, as they do in the tests."""
    return os.environ.get(SMALL, "") not in ("", "0")
