"""A model run in this process, on the CPU."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import groupby, takewhile
from typing import Any

import torch
import transformers
from jinja2 import TemplateError

from ..settings import EMBEDDED_MODEL, ModelSettings
from .download import fetch_model, weights_digest
from .interface import (
    TEMPERATURE,
    THIS_PROCESS,
    TOP_TOKENS,
    Announce,
    Identity,
    Message,
    ModelError,
    Prompt,
)

CHUNK_TOKENS = 192  # bounds the memory of one forward pass
PREFIXES = 3  # that stay in the cache
WIDENED_ROWS = 512  # of a weight matrix at a time, so that the float32 copy stays in cache


def fast_bfloat16() -> bool:
    """Whether this CPU multiplies bfloat16 natively. Emulation is many times slower."""
    return bool(torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported())


def load_pretrained(kind: Any, folder: object, **options: Any) -> tuple[Any, Any]:
    """A tokenizer and a model from a folder, with no pickle and no code from the folder."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    local = {"local_files_only": True, "trust_remote_code": False}
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **local)
        return tokenizer, kind.from_pretrained(folder, use_safetensors=True, **local, **options)
    except Exception as error:  # each file format has errors of its own
        raise ModelError(f"Could not load the model in {folder}: {error!s:.300}") from None


def quick_linear(layer: torch.nn.Linear, x: torch.Tensor, widen: bool) -> torch.Tensor:
    """`W xᵀ`, which for a few tokens is a third quicker than `x Wᵀ`, as it does not repack W.

    With `widen` the arithmetic is float32. Storing weights so would double the memory.
    """
    columns = x.reshape(-1, x.shape[-1]).T
    if widen:
        wide = columns.float()
        out = torch.cat([rows.float() @ wide for rows in layer.weight.split(WIDENED_ROWS)])
    else:
        out = layer.weight @ columns
    out = out.T.reshape(*x.shape[:-1], -1)
    return (out if layer.bias is None else out + layer.bias).to(x.dtype).contiguous()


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


class _Slot:
    """The cache that begins with one prefix."""

    def __init__(self, layers: int, capacity: int) -> None:
        self.layers = [_Layer(capacity) for _ in range(layers)]
        self.cache = transformers.Cache(layers=self.layers)
        self.tokens: list[int] = []  # of the prefix, once it is read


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


class EmbeddedBackend:
    """Only the constant prefixes are kept between calls, so no answer depends on an earlier one."""

    def __init__(self, settings: ModelSettings, announce: Announce) -> None:
        name = settings.name or EMBEDDED_MODEL
        folder = fetch_model(name, announce)
        digest = weights_digest(folder)
        self._tokenizer, self._model = load_pretrained(
            transformers.AutoModelForCausalLM, folder, dtype=torch.bfloat16
        )
        number_format = settings.number_format
        if number_format == "auto":
            number_format = "bfloat16" if fast_bfloat16() else "float32"
        for layer in self._model.modules():
            if isinstance(layer, torch.nn.Linear):
                vars(layer)["forward"] = partial(
                    quick_linear, layer, widen=number_format == "float32"
                )
        config = self._model.config
        self._context = min(settings.context_tokens, config.max_position_embeddings)
        empty = partial(_Slot, config.num_hidden_layers, self._context)
        self._slot, self._slot_of = empty(), lru_cache(PREFIXES)(lambda prefix: empty())
        self._timeout, self._deadline = settings.timeout_seconds, 0.0
        self._lock = threading.Lock()
        self.identity = Identity(
            backend="embedded",
            model=name,
            digest=digest,
            host=THIS_PROCESS,
            settings={
                "temperature": TEMPERATURE,
                "number_format": number_format,
                "context_tokens": self._context,
            },
        )

    def next_tokens(self, prompts: Sequence[Prompt]) -> list[dict[str, float]]:
        with self._working():
            logits: list[torch.Tensor] = []
            for _, run in groupby(prompts, lambda prompt: prompt.prefix):
                logits += self._last_logits([self._tail(prompt, 1) for prompt in run])
            top = torch.cat(logits).float().softmax(-1).topk(TOP_TOKENS)
        answers = []
        for chances, tokens in zip(top.values.tolist(), top.indices.tolist(), strict=True):
            answer: dict[str, float] = {}
            for chance, token in zip(chances, tokens, strict=True):
                text = self._tokenizer.decode([token])
                answer[text] = answer.get(text, 0.0) + chance
            answers.append(answer)
        return answers

    def write(self, prompt: Prompt, max_tokens: int) -> str:
        ends = self._model.generation_config.eos_token_id
        ends = {self._tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])}
        written: list[int] = []
        with self._working():
            unread = self._tail(prompt, max_tokens)
            self._rewind(len(self._slot.tokens))
            while len(written) < max_tokens:
                if (token := int(self._extend(unread).argmax())) in ends:
                    break
                written.append(token)
                unread = [token]
        return str(self._tokenizer.decode(written, skip_special_tokens=True))

    @contextmanager
    def _working(self) -> Iterator[None]:
        with self._lock, torch.inference_mode():
            self._deadline = time.monotonic() + self._timeout
            yield

    def _tokens(self, prompt: Prompt) -> list[int]:
        try:
            text = self._tokenizer.apply_chat_template(
                prompt.messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
            )
        except (TemplateError, ValueError) as error:
            raise ModelError(f"{self.identity.model} cannot take this chat: {error}") from None
        return list(self._tokenizer.encode(text, add_special_tokens=False))

    def _tail(self, prompt: Prompt, answer_tokens: int) -> list[int]:
        """The prompt's tokens after the prefix, which is in the cache on return."""
        tokens = self._tokens(prompt)
        if len(tokens) + answer_tokens > self._context:
            raise ModelError(
                f"The prompt needs {len(tokens) + answer_tokens:,} tokens, and the context holds "
                f"{self._context:,}. Shorten the move."
            )
        slot = self._slot = self._slot_of(prompt.prefix)
        if not slot.tokens:
            probes = [Prompt(prompt.prefix, (Message("user", text),)) for text in ("?", "A")]
            start = _shared([tokens, *map(self._tokens, probes)])
            self._rewind(0)
            self._extend(start)
            slot.tokens = start
        if tokens[: len(slot.tokens)] != slot.tokens:
            # A recorded chat of version 1 has a system message where the user's would begin.
            slot.tokens = _shared([tokens, slot.tokens])
        return tokens[len(slot.tokens) :]

    def _last_logits(self, tails: list[list[int]]) -> Iterator[torch.Tensor]:
        """Tails go through the model together, as a tree, as many at a time as fit one pass.

        Reading the weights takes much of the time of a short pass, and questions on one text
        share its tokens, so this more than halves the time of a move.
        """
        start = len(self._slot.tokens)
        shared = _shared(tails)
        trunk = len(shared) // CHUNK_TOKENS * CHUNK_TOKENS
        self._rewind(start)
        self._extend(shared[:trunk])
        room = min(CHUNK_TOKENS, self._context - start - trunk)
        tree = _Tree()
        for tail in (tokens[trunk:] for tokens in tails):
            if tree.ends and len(tree.nodes) + len(tail) > room:
                yield self._through(tree, start + trunk)
                tree = _Tree()
            if len(tail) > room:
                self._rewind(start + trunk)
                yield self._extend(tail)
            else:
                tree.add(tail)
        if tree.ends:
            yield self._through(tree, start + trunk)

    def _through(self, tree: _Tree, past: int) -> torch.Tensor:
        """One pass in which each token sees the cache and its own ancestors."""
        self._rewind(past)
        ancestors = torch.eye(len(tree.nodes), dtype=torch.bool)
        for (parent, _), node in tree.nodes.items():
            if parent is not None:
                ancestors[node] |= ancestors[parent]
        mask = torch.cat([ancestors.new_ones(len(ancestors), past), ancestors], dim=1)
        return self._forward(
            [token for _, token in tree.nodes],
            attention_mask=mask[None, None],
            position_ids=(past + ancestors.sum(dim=1) - 1)[None],
            logits_to_keep=torch.tensor(tree.ends),
        )

    def _extend(self, tokens: list[int]) -> torch.Tensor:
        logits = torch.empty(0)
        for start in range(0, len(tokens), CHUNK_TOKENS):
            logits = self._forward(tokens[start : start + CHUNK_TOKENS], logits_to_keep=1)
        return logits

    def _forward(self, tokens: list[int], **options: Any) -> torch.Tensor:
        if time.monotonic() > self._deadline:
            raise ModelError(f"{self.identity.model} did not answer in {self._timeout:g} seconds.")
        logits: torch.Tensor = self._model(
            torch.tensor([tokens]), cache=self._slot.cache, **options
        ).logits
        return logits[0]

    def _rewind(self, length: int) -> None:
        for layer in self._slot.layers:
            layer.length = length


def _shared(sequences: list[list[int]]) -> list[int]:
    """The start that all have in common, short of the last token of any."""
    columns = zip(*(tokens[:-1] for tokens in sequences), strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
