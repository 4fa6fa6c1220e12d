"""Sentence vectors, by which examples, precedents and doctrine are found by meaning."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from threading import Lock
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from ...envs.core.saving import write_whole
from ...envs.files import home
from ..backends.download import fetch_model, weights_digest
from ..backends.interface import Announce

Vectors = NDArray[np.float32]
BATCH = 32
STORED_FROM = 200  # texts; smaller sets are quicker to encode than to look up


class Encoder(Protocol):
    name: str
    digest: str

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text."""

    def count_tokens(self, text: str) -> int: ...


def each_alone(encoder: Encoder, texts: Sequence[str]) -> Vectors:
    """For a list that grows: each text's vector is found once, however long the list."""
    size = STORED_FROM - 1
    parts = (texts[at : at + size] for at in range(0, len(texts) or 1, size))
    return np.concatenate([encoder.encode(part) for part in parts])


class SentenceEncoder:
    """A sentence-transformers model with mean pooling, always run in this process."""

    def __init__(self, name: str, announce: Announce, token_env: str | None = None) -> None:
        from transformers import AutoModel

        from ..backends.embedded import load_pretrained

        folder = fetch_model(name, announce, token_env)
        self.name, self.digest = name, weights_digest(folder)
        self.tokenizer, self.model = load_pretrained(AutoModel, folder)
        self._tokenizing = Lock()  # each call changes the tokenizer's settings
        self._one = lru_cache(4096)(lambda text: self._batch([text])[0])

    def count_tokens(self, text: str) -> int:
        with self._tokenizing:
            return len(self.tokenizer.tokenize(text))

    def encode(self, texts: Sequence[str]) -> Vectors:
        if len(texts) < STORED_FROM:
            # One at a time, so that a text's vector does not depend on its neighbours' padding.
            vectors = [self._one(text) for text in texts]
            return np.array(vectors, np.float32).reshape(-1, self.model.config.hidden_size)
        key = hashlib.sha256("\0".join([self.digest, *texts]).encode()).hexdigest()[:32]
        path = home() / "cache" / f"vectors-{key}.safetensors"
        with suppress(OSError, SafetensorError):
            return load_file(path)["vectors"]
        order = np.argsort([len(text) for text in texts], kind="stable")
        batches = [[texts[i] for i in order[at : at + BATCH]] for at in range(0, len(texts), BATCH)]
        stacked: Vectors = np.concatenate([self._batch(b) for b in batches])[np.argsort(order)]
        with suppress(OSError):
            write_whole(path, save({"vectors": stacked}))
        return stacked

    def _batch(self, texts: list[str]) -> Vectors:
        import torch

        with self._tokenizing:
            tokens = self.tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            states = self.model(**tokens).last_hidden_state
        pooled = (states * tokens["attention_mask"][..., None]).sum(1)
        return torch.nn.functional.normalize(pooled).numpy()
