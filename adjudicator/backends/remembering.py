"""A back end that asks its model each thing only once."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from .interface import Backend, ModelError, Prompt

VERSION = 1


class Remembering:
    """For measurements that repeat prompts. Its answers take no time, so never time them.

    An answer is found by the model's digest and settings, and by all the prompts of its call:
    prompts that share a pass shift each other's rounding, and a remembered answer must be the one
    that the model would give. A `file` keeps answers for later runs and other processes. It holds
    hashes of the prompts, and not their text.
    """

    def __init__(self, backend: Backend, file: Path | None = None) -> None:
        self._backend, self.identity, self._file = backend, backend.identity, file
        self._answers: dict[Any, Any] = {}
        self.asked = 0  # calls that reached the model

    def next_tokens(self, prompts: Sequence[Prompt]) -> list[dict[str, float]]:
        replies = self._answer(tuple(prompts), lambda: self._backend.next_tokens(prompts))
        return [dict(reply) for reply in replies]

    def write(self, prompt: Prompt, max_tokens: int) -> str:
        return self._answer((prompt, max_tokens), lambda: self._backend.write(prompt, max_tokens))

    def _answer(self, call: tuple[Any, ...], ask: Callable[[], Any]) -> Any:
        if call not in self._answers:
            model = self.identity.model_dump(include={"backend", "digest", "settings"})
            text = json.dumps([VERSION, model, call], sort_keys=True)
            key = hashlib.sha256(text.encode()).hexdigest()
            if not (rows := self._sql("SELECT answer FROM answers WHERE key = ?", key)):
                answer = json.dumps(ask())
                self.asked += 1
                # If another process got there first, its answer stands for both.
                keep = "ON CONFLICT DO UPDATE SET answer = answer RETURNING answer"
                rows = self._sql(f"INSERT INTO answers VALUES (?, ?) {keep}", key, answer)
                rows = rows or [(answer,)]
            self._answers[call] = json.loads(rows[0][0])
        return self._answers[call]

    def _sql(self, statement: str, *values: str) -> list[tuple[str]]:
        if self._file is None:
            return []
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._file, timeout=60)) as store, store:
                store.execute("CREATE TABLE IF NOT EXISTS answers (key PRIMARY KEY, answer)")
                return store.execute(statement, values).fetchall()
        except (OSError, sqlite3.Error) as error:
            raise ModelError(
                f"{self._file} cannot keep the model's answers: {error}. It is safe to delete."
            ) from None
