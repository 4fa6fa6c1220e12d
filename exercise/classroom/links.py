"""Links. Each is signed with the class's key, so none is stored and all outlast a restart."""

import base64
import hmac
import secrets
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Literal

from pydantic import Field, ValidationError

from ...envs.core import InputError, Side
from ...envs.core.saving import write_whole
from ...envs.files import Section

Staff = Literal["instructor", "umpire"]
STAFF: tuple[Staff, ...] = ("instructor", "umpire")
SIGNATURE_LETTERS = 26  # 130 bits


class KeyFile(Section):
    version: Literal[1] = 1
    key: str = Field(min_length=64)
    revoked: dict[Staff, int] = Field(default_factory=dict)


class Links:
    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, Lock()
        try:
            self._file = KeyFile.model_validate_json(path.read_text(encoding="utf-8-sig"))
        except FileNotFoundError:
            self._save(KeyFile(key=secrets.token_hex(32)))
        except (ValidationError, UnicodeError):
            raise InputError(
                f"{path} is damaged. Delete it to give everyone new links; the games are kept."
            ) from None

    def staff(self, role: Staff) -> str:
        return _signed(self._file.key, role, self._file.revoked.get(role, 0))

    def seat(self, game: str, side: Side, revoked: int, role: int | None = None) -> str:
        """With `role`, it is for that place on the side's staff."""
        place = "" if role is None else f".{role}"
        return _signed(self._file.key, f"{side.key}.{game}{place}", revoked)

    def revoke(self, role: Staff) -> None:
        with self._lock:
            revoked = self._file.revoked | {role: self._file.revoked.get(role, 0) + 1}
            self._save(self._file.model_copy(update={"revoked": revoked}))

    def _save(self, file: KeyFile) -> None:
        write_whole(self._path, file.model_dump_json().encode(), private=True)
        self._file = file


@lru_cache(maxsize=4096)  # every request has its link checked
def _signed(key: str, holder: str, revoked: int) -> str:
    digest = hmac.digest(key.encode(), f"{holder}/{revoked}".encode(), "sha256")
    # Base 32 has no punctuation for a chat program to cut from the end of a link.
    return f"{holder}.{base64.b32encode(digest).decode().lower()[:SIGNATURE_LETTERS]}"


def same(token: str, issued: str) -> bool:
    return hmac.compare_digest(token.encode(errors="replace"), issued.encode())
