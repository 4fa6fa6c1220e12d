"""The sentence encoder, tuned on marked moves to read this game's language.

A classifier on a fixed sentence vector cannot follow "not the radar, the optics will do". The
adapter is a low-rank change to each of the encoder's layers (LoRA, arXiv 2106.09685), with one
linear head for each question.
"""

import hashlib
import json
import re
from collections.abc import Sequence
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from ...envs.core import InputError, Side
from ...envs.core.saving import write_whole
from ..reading.encoder import SentenceEncoder
from ..voting.weights import Vote
from . import mentions

VERSION = 1
RANK = 32
MAX_TOKENS = 256  # a longer text is read in parts, or left to the other voters
SEAM_FROM = 0.7  # the difference between two parts in their chance of being flagged
ROLES = ("action", "argument", "status", "claim", "instruction")

Labels = dict[str, list[str]]  # for each question on a whole text


class Mention(NamedTuple):
    """Words that may stand for a SENTINEL."""

    start: int
    sentinel: int


class Roles(NamedTuple):
    """The role of each token in a sentence."""

    starts: NDArray[np.int64]
    chances: NDArray[np.float32]  # tokens × ROLES

    def vote(self, start: int, end: int) -> Vote | None:
        within = self.chances[(start <= self.starts) & (self.starts < end)]
        return dict(zip(ROLES, within.mean(0).tolist(), strict=True)) if len(within) else None

    def seam(self, sentence: str, start: int, end: int) -> int | None:
        """The word at which a span turns clearly from honest to flagged, or back."""
        words = [i for i, at in enumerate(self.starts) if start <= at < end]
        words = [i for i in words if not sentence[self.starts[i] - 1 : self.starts[i]].strip()]
        flagged = self.chances[words, ROLES.index("claim") :].sum(1)
        sums = np.cumsum(flagged)
        steps = {
            abs(sums[n - 1] / n - (sums[-1] - sums[n - 1]) / (len(words) - n)): words[n]
            for n in range(2, len(words) - 2)
        }
        return int(self.starts[steps[max(steps)]]) if steps and max(steps) > SEAM_FROM else None


def as_read(side: Side, text: str) -> tuple[str, list[Mention]]:
    """A move as the adapter reads it: with no SENTINEL's number, since any may exist."""
    text = mentions.standard_ranges(mentions.standard_names(text))
    text = re.sub(r"(?i)nomad[ -]?\d+", "NOMAD", text)
    shown, found, done = f"{side.key}: ", [], 0
    for match, number in mentions.numbered(text):
        shown += text[done : match.start()]
        found.append(Mention(len(shown), number))
        shown += "SENTINEL" if match[0].startswith("SENTINEL") else match[0]
        done = match.end()
    return shown + text[done:], found


class Network(torch.nn.Module):
    """The encoder with the adapter's weights beside its own, which stay as they are."""

    def __init__(self, encoder: SentenceEncoder, labels: Labels) -> None:
        super().__init__()
        self.labels, self.digest = labels, encoder.digest
        self.body = deepcopy(encoder.model).requires_grad_(False)
        width = self.body.config.hidden_size
        layers = [m for m in self.body.encoder.modules() if isinstance(m, torch.nn.Linear)]
        self.down, self.up = torch.nn.ModuleList(), torch.nn.ModuleList()
        for layer in layers:
            down = torch.nn.Linear(layer.in_features, RANK, bias=False)
            up = torch.nn.Linear(RANK, layer.out_features, bias=False)
            torch.nn.init.zeros_(up.weight)
            layer.register_forward_hook(lambda _, x, y, up=up, down=down: y + up(down(x[0])))
            self.down.append(down)
            self.up.append(up)
        sizes = {"role": len(ROLES), "pointer": 1} | {q: len(own) for q, own in labels.items()}
        self.heads = torch.nn.ModuleDict({q: torch.nn.Linear(width, n) for q, n in sizes.items()})

    def forward(self, tokens: torch.Tensor, mask: torch.Tensor) -> dict[str, torch.Tensor]:
        """Scores: `role` and `pointer` for each token, and the others for the whole text."""
        states = self.body(tokens, attention_mask=mask).last_hidden_state
        pooled = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return {
            question: head(pooled if question in self.labels else states).float()
            for question, head in self.heads.items()
        }

    def tuned(self) -> dict[str, torch.nn.Parameter]:
        return {name: p for name, p in self.named_parameters() if not name.startswith("body.")}

    def save(self, path: Path) -> None:
        about = {"version": VERSION, "encoder": self.digest, "labels": self.labels}
        weights = {name: weight.detach().half() for name, weight in self.tuned().items()}
        write_whole(path, save(weights, {"adapter": json.dumps(about)}))


class Adapter:
    """Each answer depends on its own text alone."""

    def __init__(self, encoder: SentenceEncoder, network: Network, digest: str) -> None:
        self._tokenizer, self._network = deepcopy(encoder.tokenizer), network.eval()
        self.digest, self._tokenizing = digest, Lock()
        self._scores = lru_cache(4096)(self._run)

    @classmethod
    def load(cls, encoder: SentenceEncoder, path: Path) -> "Adapter | None":
        """The adapter in a file, or None if it was tuned from another encoder."""
        try:
            with safe_open(path, "pt") as file:
                about = json.loads(file.metadata()["adapter"])
                if about["version"] != VERSION:
                    raise ValueError(f"its format is version {about['version']}, not {VERSION}")
                if about["encoder"] != encoder.digest:
                    return None
                network = Network(encoder, about["labels"])
                for name, weight in network.tuned().items():
                    weight.data.copy_(file.get_tensor(name))
        except (OSError, SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"{path}: not an adapter from `ssa-wargame adapt`: {error}") from None
        return cls(encoder, network, hashlib.sha256(path.read_bytes()).hexdigest())

    def roles(self, sentence: str) -> Roles:
        """A sentence is judged without its neighbours, so an added one cannot change its part."""
        starts, scores = self._scores(sentence)
        end = len(sentence)
        if len(starts) == MAX_TOKENS:  # the rest is read from the start of the last word
            end = sentence.rfind(" ", 0, starts.max()) + 1 or int(starts.max())
        spoken = [i for i, at in enumerate(starts) if 0 <= at < end and sentence[at].isalnum()]
        found, chances = starts[spoken], scores["role"].softmax(-1).numpy()[spoken]
        if end == len(sentence):
            return Roles(found, chances)
        rest = self.roles(sentence[end:])
        return Roles(np.append(found, rest.starts + end), np.vstack([chances, rest.chances]))

    def vote(self, question: str, text: str, side: Side | None = None) -> Vote:
        """Empty for a text that is too long, or a question that it was not tuned on."""
        if question not in self._network.labels:
            return {}
        starts, scores = self._scores(text if side is None else as_read(side, text)[0])
        chances = scores[question].softmax(-1).tolist()
        vote = dict(zip(self._network.labels[question], chances, strict=True))
        return vote if len(starts) < MAX_TOKENS else {}

    def sentinel(self, text: str, side: Side) -> dict[int | None, float]:
        """The chance that each SENTINEL is the one that the order acts on; None for no one."""
        shown, found = as_read(side, text)
        starts, scores = self._scores(shown)
        named = {0: None} | token_numbers(starts.tolist(), found)
        chances = scores["pointer"][list(named), 0].softmax(-1).tolist()
        vote = dict.fromkeys(named.values(), 0.0)
        for number, chance in zip(named.values(), chances, strict=True):
            vote[number] += chance
        return vote if len(starts) < MAX_TOKENS else {}

    def _run(self, text: str) -> tuple[NDArray[np.int64], dict[str, torch.Tensor]]:
        with self._tokenizing:
            ((tokens, starts),) = tokenized(self._tokenizer, [text])
        batch = torch.tensor([tokens])
        with torch.inference_mode():
            scores = self._network(batch, torch.ones_like(batch))
        return np.array(starts), {question: rows[0] for question, rows in scores.items()}


def tokenized(tokenizer: Any, texts: Sequence[str]) -> list[tuple[list[int], list[int]]]:
    """Each text's tokens, and where each starts; -1 for those that the tokenizer adds."""
    batch = tokenizer(
        list(texts),
        truncation=True,
        max_length=MAX_TOKENS,
        return_offsets_mapping=True,
        split_special_tokens=True,
    )
    return [
        (tokens, [start if end else -1 for start, end in offsets])
        for tokens, offsets in zip(batch["input_ids"], batch["offset_mapping"], strict=True)
    ]


def token_numbers(starts: list[int], found: Sequence[Mention]) -> dict[int, int]:
    """The SENTINEL that a token may stand for, by the token's place."""
    return {starts.index(at): number for at, number in found if at in starts}
