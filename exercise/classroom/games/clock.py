"""A game's deadline. It runs only while a person is awaited."""

import time
from collections.abc import Hashable

GRACE_SECONDS = 10  # left at least, after a stop: enough to confirm a reading


class Clock:
    """Time spent on a decision stays spent, so typing again does not win it back."""

    def __init__(self) -> None:
        self.due: float | None = None  # on the monotonic clock
        self._allowed: int | None = None
        self._decision: Hashable = None
        self._left: dict[Hashable, float] = {}

    def set(self, decision: Hashable, allowed: int | None) -> None:
        """Run for this decision, or stop if it is None."""
        if (decision, allowed) == (self._decision, self._allowed):
            return
        now = time.monotonic()
        if self.due is not None:
            self._left[self._decision] = max(self.due - now, min(GRACE_SECONDS, self._allowed or 0))
        if allowed != self._allowed:
            self._left.clear()
        self._decision, self._allowed = decision, allowed
        running = decision is not None and allowed is not None
        self.due = now + self._left.get(decision, allowed or 0) if running else None

    @property
    def expired(self) -> bool:
        return (due := self.due) is not None and time.monotonic() >= due
