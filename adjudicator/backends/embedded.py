"""A model run in this process."""

import json
import re
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache, partial
from itertools import groupby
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
from .readers import CHUNK_TOKENS, reader_for, shared_start

TODAY = datetime(2025, 1, 1)  # for a chat template that tells the date, so that answers repeat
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


def undated(template: str) -> str:
    """A chat template that takes it to be TODAY, whatever the clock says."""
    call = r"""strftime_now\(\s*(["'])(.*?)\1\s*\)"""
    return re.sub(call, lambda found: json.dumps(TODAY.strftime(found[2])), template)


def accelerator() -> str | None:
    """The GPU that this build of torch can use, if there is one."""
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else None


def device_for(wanted: str) -> str:
    return (accelerator() or "cpu") if wanted == "auto" else wanted


def _placed(model: Any, wanted: str, announce: Announce) -> str:
    """Move the model to its device. A GPU that was not asked for may fail, and the CPU serves."""
    device = device_for(wanted)
    if device != "cpu":
        try:
            with torch.no_grad():
                model.to(device)(torch.zeros((1, CHUNK_TOKENS), dtype=torch.long, device=device))
        except (RuntimeError, AssertionError, TypeError) as error:  # as torch reports each cause
            first_line = f"The model cannot run on {device}: {error!s:.200}".splitlines()[0]
            problem = first_line.rstrip(".")
            if wanted != "auto":
                raise ModelError(f"{problem}. Set `device: cpu` under `model`.") from None
            announce(f"{problem}. Using the CPU.")
            model.to(device := "cpu")
    return device


class EmbeddedBackend:
    """Only the constant prefixes are kept between calls, so no answer depends on an earlier one."""

    def __init__(self, settings: ModelSettings, announce: Announce) -> None:
        name = settings.name or EMBEDDED_MODEL
        folder = fetch_model(name, announce, settings.hub_token_env)
        digest = weights_digest(folder)
        self._tokenizer, self._model = load_pretrained(
            transformers.AutoModelForCausalLM, folder, dtype=torch.bfloat16
        )
        self._device = device = _placed(self._model, settings.device, announce)
        number_format = settings.number_format
        if number_format == "auto":
            number_format = "bfloat16" if device != "cpu" or fast_bfloat16() else "float32"
        for layer in self._model.modules():
            if type(layer) is torch.nn.Linear and (device == "cpu" or number_format == "float32"):
                vars(layer)["forward"] = partial(
                    quick_linear, layer, widen=number_format == "float32"
                )
        config = self._model.config
        longest = getattr(config.get_text_config(), "max_position_embeddings", None)
        self._context = min(settings.context_tokens, longest or settings.context_tokens)
        self._reader_of = lru_cache(PREFIXES)(
            lambda prefix: reader_for(config, self._forward, self._context)
        )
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
            }
            | ({} if device == "cpu" else {"device": device}),
        )

    def next_tokens(self, prompts: Sequence[Prompt]) -> list[dict[str, float]]:
        with self._working():
            logits: list[torch.Tensor] = []
            for prefix, run in groupby(prompts, lambda prompt: prompt.prefix):
                whole, reader = [self._begun(prompt, 1) for prompt in run], self._reader_of(prefix)
                logits += reader.last_logits([tokens[len(reader.prefix) :] for tokens in whole])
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
            tokens, reader = self._begun(prompt, max_tokens), self._reader_of(prompt.prefix)
            unread = tokens[len(reader.prefix) :]
            reader.rewind()
            while len(written) < max_tokens:
                if (token := int(reader.extend(unread).argmax())) in ends:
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
                prompt.messages,
                tokenize=False,
                add_generation_prompt=True,
                enable_thinking=False,
                chat_template=undated(self._tokenizer.get_chat_template()),
            )
        except (TemplateError, ValueError) as error:
            raise ModelError(f"{self.identity.model} cannot take this chat: {error}") from None
        return list(self._tokenizer.encode(text, add_special_tokens=False))

    def _begun(self, prompt: Prompt, answer_tokens: int) -> list[int]:
        """The prompt's tokens. On return, its reader has read those of the prefix."""
        tokens = self._tokens(prompt)
        if len(tokens) + answer_tokens > self._context:
            raise ModelError(
                f"The prompt needs {len(tokens) + answer_tokens:,} tokens, and the context holds "
                f"{self._context:,}. Shorten the move."
            )
        reader = self._reader_of(prompt.prefix)
        if not reader.prefix:
            probes = [Prompt(prompt.prefix, (Message("user", text),)) for text in ("?", "A")]
            reader.read_prefix(shared_start([tokens, *map(self._tokens, probes)]))
        if tokens[: len(reader.prefix)] != reader.prefix:
            # A recorded chat of version 1 has a system message where the user's would begin.
            reader.read_prefix(shared_start([tokens, reader.prefix]))
        return tokens

    def _forward(self, tokens: list[int], cache: Any, **options: Any) -> torch.Tensor:
        if time.monotonic() > self._deadline:
            raise ModelError(f"{self.identity.model} did not answer in {self._timeout:g} seconds.")
        options = {k: v.to(self._device) if torch.is_tensor(v) else v for k, v in options.items()}
        try:
            ids = torch.tensor([tokens], device=self._device)
            logits: torch.Tensor = self._model(ids, cache=cache, **options).logits
        except (RuntimeError, TypeError, ValueError, LookupError, AttributeError) as error:
            raise ModelError(
                f"{self.identity.model} failed on the {self._device}: {error!s:.200}. Try it with "
                "`device: cpu`, or on Ollama."
            ) from None
        return logits[0]
