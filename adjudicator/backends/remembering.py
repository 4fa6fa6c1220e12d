"""A back end that asks its model each prompt only once."""

from collections.abc import Sequence

from .interface import Backend, Prompt


class Remembering:
    """For measurements that repeat prompts. Its answers take no time, so never time them."""

    def __init__(self, backend: Backend) -> None:
        self._backend, self.identity = backend, backend.identity
        self._tokens: dict[Prompt, dict[str, float]] = {}
        self._texts: dict[tuple[Prompt, int], str] = {}

    def next_tokens(self, prompts: Sequence[Prompt]) -> list[dict[str, float]]:
        if new := [prompt for prompt in prompts if prompt not in self._tokens]:
            self._tokens.update(zip(new, self._backend.next_tokens(new), strict=False))
        return [self._tokens[prompt] for prompt in prompts if prompt in self._tokens]

    def write(self, prompt: Prompt, max_tokens: int) -> str:
        if (prompt, max_tokens) not in self._texts:
            self._texts[prompt, max_tokens] = self._backend.write(prompt, max_tokens)
        return self._texts[prompt, max_tokens]
