"""Running tokens through a model in this process, with the prefixes kept in its cache."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import takewhile
from typing import Any

import torch
import transformers

CHUNK_TOKENS = 192  # bounds the memory of one forward pass

Forward = Callable[..., torch.Tensor]  # from tokens, a cache and options to logits


def shared_start(sequences: list[list[int]]) -> list[int]:
    """The start that all have in common, short of the last token of any."""
    columns = zip(*(tokens[:-1] for tokens in sequences), strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]


def reader_for(config: Any, forward: Forward, capacity: int) -> "PromptReader":
    layers = transformers.DynamicCache(config=config).layers
    plain = all(type(layer) is transformers.DynamicLayer for layer in layers)
    # ALiBi takes positions from the mask, so it cannot read a tree either.
    rotary = hasattr(config.get_text_config(), "rope_parameters")
    if layers and plain and rotary and not getattr(config, "alibi", False):
        return TreeReader(len(layers), forward, capacity)
    return PromptReader(config, forward)


class PromptReader:
    """For any model. Sliding and recurrent layers cannot rewind, so each tail gets a copy."""

    def __init__(self, config: Any, forward: Forward) -> None:
        self._config, self._forward = config, forward
        self.prefix: list[int] = []
        self._cache = self._after_prefix = None

    def read_prefix(self, tokens: list[int]) -> None:
        self._cache = transformers.DynamicCache(config=self._config)
        self.extend(tokens)
        self.prefix, self._after_prefix = tokens, self._cache

    def rewind(self) -> None:
        """To the end of the prefix."""
        self._cache = deepcopy(self._after_prefix)

    def extend(self, tokens: list[int]) -> torch.Tensor:
        """The logits after the last of them."""
        logits = torch.empty(0)
        for start in range(0, len(tokens), CHUNK_TOKENS):
            chunk = tokens[start : start + CHUNK_TOKENS]
            logits = self._forward(chunk, self._cache, logits_to_keep=1)[-1:]
        return logits

    def last_logits(self, tails: list[list[int]]) -> Iterator[torch.Tensor]:
        for tail in tails:
            self.rewind()
            yield self.extend(tail)


class _Layer(transformers.DynamicLayer):
    """One layer's keys and values, written in place. The stock layer copies them at each step."""

    def __init__(self, capacity: int) -> None:
        super().__init__()
        self.capacity, self.length = capacity, 0

    def update(self, keys: torch.Tensor, values: torch.Tensor, *_: Any, **__: Any) -> Any:
        if not self.is_initialized:
            self.lazy_initialization(keys, values)
            self.keys, self.values = (
                t.new_empty((*t.shape[:2], self.capacity, t.shape[3])) for t in (keys, values)
            )
        start, self.length = self.length, self.length + keys.shape[2]
        self.keys[:, :, start : self.length] = keys
        self.values[:, :, start : self.length] = values
        return self.keys[:, :, : self.length], self.values[:, :, : self.length]

    def get_seq_length(self) -> int:
        return self.length


class _Tree:
    """Token sequences, with their common starts stored once."""

    def __init__(self) -> None:
        self.nodes: dict[tuple[int | None, int], int] = {}  # (parent, token): node
        self.ends: list[int] = []

    def add(self, tokens: list[int]) -> None:
        node = None
        for token in tokens:
            node = self.nodes.setdefault((node, token), len(self.nodes))
        assert node is not None
        self.ends.append(node)


class TreeReader(PromptReader):
    """For a model whose every layer attends to all that came before."""

    def __init__(self, layers: int, forward: Forward, capacity: int) -> None:
        super().__init__(None, forward)
        self._capacity, self._layers = capacity, [_Layer(capacity) for _ in range(layers)]
        self._cache = transformers.Cache(layers=self._layers)

    def read_prefix(self, tokens: list[int]) -> None:
        if self.prefix[: len(tokens)] != tokens:
            self.prefix = []
            self._cut(0)
            self.extend(tokens)
        self.prefix = tokens

    def rewind(self) -> None:
        self._cut(len(self.prefix))

    def last_logits(self, tails: list[list[int]]) -> Iterator[torch.Tensor]:
        """Tails go through the model together, as a tree, as many at a time as fit one pass.

        Reading the weights takes much of the time of a short pass, and questions on one text
        share its tokens, so this more than halves the time of a move.
        """
        start = len(self.prefix)
        shared = shared_start(tails)
        trunk = len(shared) // CHUNK_TOKENS * CHUNK_TOKENS
        self._cut(start)
        self.extend(shared[:trunk])
        room = min(CHUNK_TOKENS, self._capacity - start - trunk)
        tree = _Tree()
        for tail in (tokens[trunk:] for tokens in tails):
            if tree.ends and len(tree.nodes) + len(tail) > room:
                yield self._through(tree, start + trunk)
                tree = _Tree()
            if len(tail) > room:
                self._cut(start + trunk)
                yield self.extend(tail)
            else:
                tree.add(tail)
        if tree.ends:
            yield self._through(tree, start + trunk)

    def _through(self, tree: _Tree, past: int) -> torch.Tensor:
        """One pass in which each token sees the cache and its own ancestors."""
        self._cut(past)
        ancestors = torch.eye(len(tree.nodes), dtype=torch.bool)
        for (parent, _), node in tree.nodes.items():
            if parent is not None:
                ancestors[node] |= ancestors[parent]
        mask = torch.cat([ancestors.new_ones(len(ancestors), past), ancestors], dim=1)
        return self._forward(
            [token for _, token in tree.nodes],
            self._cache,
            attention_mask=mask[None, None],
            position_ids=(past + ancestors.sum(dim=1) - 1)[None],
            logits_to_keep=torch.tensor(tree.ends),
        )

    def _cut(self, length: int) -> None:
        for layer in self._layers:
            layer.length = length
