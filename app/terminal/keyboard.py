"""Reading lines from a person or a pipe, and handing one terminal from seat to seat."""

import io
import sys
from threading import Lock
from typing import Any

from ...envs.core import InputError
from ...envs.hybrid import MAX_MOVE_CHARACTERS
from .consoles import console, plain

# Home, clear the screen, and clear the scrollback.
WIPE = "\x1b[H\x1b[2J\x1b[3J"


def say(*lines: str, style: str | None = None) -> None:
    for line in lines:
        console.print(plain(line), style=style, soft_wrap=not console.is_terminal)


class Keyboard:
    """`shared` means that several people take turns at this terminal."""

    def __init__(self, shared: bool) -> None:
        self.interactive = sys.stdin.isatty()
        self.shared = shared and self.interactive
        self.holder: str | None = None
        self.idle = Lock()  # another thread may hold it while a person is at a prompt
        self.idle.acquire()
        self._lines_read = 0
        self._sessions: dict[str | None, Any] = {}
        if not self.interactive and isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)

    def ask(self, prompt: str) -> str:
        """A line, stripped. Raises EOFError when there are no more."""
        if not self.interactive:
            return self._piped(prompt)
        from prompt_toolkit import PromptSession
        from prompt_toolkit.patch_stdout import patch_stdout

        # Each seat has its own history, or the up arrow would show the other's moves.
        if self.holder not in self._sessions:
            self._sessions[self.holder] = PromptSession()
        with patch_stdout(raw=True):
            self.idle.release()
            try:
                return str(self._sessions[self.holder].prompt(prompt)).strip()
            finally:
                self.idle.acquire()

    def _piped(self, prompt: str) -> str:
        limit = 2 * MAX_MOVE_CHARACTERS
        line = rest = sys.stdin.readline(limit)
        if not line:
            raise EOFError
        self._lines_read += 1
        if "\0" in line or "\ufffd" in line:
            raise InputError(
                f"Line {self._lines_read} of the piped moves is not UTF-8 text. Save them as "
                "UTF-8. The moves above it were played, and are in the record."
            )
        while len(rest) == limit and not rest.endswith("\n"):
            rest = sys.stdin.readline(limit)
        if line.strip():
            say(f"{prompt}{line.strip():.200}")
        return line.strip()

    def hand_to(self, seat: str) -> bool:
        """Hide the screen until `seat` is at the keyboard. Returns whether it changed hands."""
        if seat == self.holder:
            return False
        if self.shared:
            if self.holder:
                self.ask("Press Enter to hide the screen. ")
            self.wipe()
            self.holder = None
            self.ask(f"Pass the keyboard to {seat}, then press Enter. ")
        self.holder = seat
        return True

    def wipe(self) -> None:
        if self.shared:
            from prompt_toolkit.shortcuts import clear

            clear()  # the old Windows console takes no escape codes
            if not console.legacy_windows:
                print(WIPE, end="", flush=True)
