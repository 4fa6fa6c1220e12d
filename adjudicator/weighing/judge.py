"""The judge: an entailment model, tuned to answer a few questions about a pair of sentences.

Each question has its own low-rank change to the upper layers (LoRA, arXiv 2106.09685), and its own
copy of the model's last layer.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import lru_cache, partial
from pathlib import Path
from threading import Lock
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from transformers import AutoModelForSequenceClassification

from ...envs.core import InputError
from ...envs.core.saving import write_whole
from ...envs.files import CONFIGS
from ..backends.download import fetch_model, weights_digest
from ..backends.embedded import load_pretrained, quick_linear
from ..backends.interface import Announce, ModelError
from .questions import IN_CATALOGUE, IN_MATRIX, LABELS, Asked

SHIPPED = CONFIGS / "prompts" / "judge.safetensors"
SHIPPED_FOR_MATRIX = CONFIGS / "prompts" / "matrix" / "judge.safetensors"
VERSION = 1
RANK = 8
TUNED_LAYERS = 9
MAX_TOKENS = 128  # up to this distance, DeBERTa has one embedding for each relative position


class Tuning(torch.nn.Module):
    """One question's weights."""

    def __init__(self, layers: Sequence[torch.nn.Linear], head: torch.nn.Linear) -> None:
        super().__init__()
        linear = partial(torch.nn.Linear, bias=False)
        self.down = torch.nn.ModuleList(linear(layer.in_features, RANK) for layer in layers)
        self.up = torch.nn.ModuleList(linear(RANK, layer.out_features) for layer in layers)
        for weight in self.up.parameters():
            torch.nn.init.zeros_(weight)
        self.head = deepcopy(head).requires_grad_(True)


class Network:
    """The entailment model, whose own weights stay as they are, and a tuning for each question."""

    def __init__(self, name: str, announce: Announce, token_env: str | None = None) -> None:
        folder = fetch_model(name, announce, token_env)
        self.name, self.digest = name, weights_digest(folder)
        self.tokenizer, self._model = load_pretrained(
            AutoModelForSequenceClassification, folder, dtype=torch.float32
        )
        if self._model.config.model_type != "deberta-v2":
            raise ModelError(f"The judge must be a DeBERTa-v3 entailment model, and {name} is not.")
        self._model.requires_grad_(False)
        upper = self._model.deberta.encoder.layer[-TUNED_LAYERS:]
        layers = [module for module in upper.modules() if isinstance(module, torch.nn.Linear)]
        self.tunings = {question: Tuning(layers, self._model.classifier) for question in LABELS}
        self._question: Asked = "support"
        for number, layer in enumerate(layers):
            layer.register_forward_hook(partial(self._tuned, number))

    def _tuned(self, number: int, _: Any, given: Any, out: torch.Tensor) -> torch.Tensor:
        tuning = self.tunings[self._question]
        return out + tuning.up[number](tuning.down[number](given[0]))

    def for_short_passes(self) -> None:
        for layer in self._model.deberta.modules():
            if isinstance(layer, torch.nn.Linear):
                vars(layer)["forward"] = partial(quick_linear, layer, widen=False)

    def tokens(self, first: str, second: str) -> list[int]:
        return list(self.tokenizer(first, second, split_special_tokens=True)["input_ids"])

    def scores(self, question: Asked, rows: Sequence[list[int]]) -> torch.Tensor:
        """The stock model projects all 512 relative positions in each layer. A short text needs
        few of them, and leaving out the rest gives the same scores in a third of the time."""
        self._question, body, width = question, self._model.deberta, max(map(len, rows))
        tokens = torch.tensor([row + [0] * (width - len(row)) for row in rows])
        mask = torch.arange(width) < torch.tensor([len(row) for row in rows])[:, None]
        states = body.embeddings(input_ids=tokens, mask=mask.long())
        positions = body.encoder.get_rel_embedding()
        middle = len(positions) // 2
        options = {
            "attention_mask": body.encoder.get_attention_mask(mask.long()),
            "relative_pos": body.encoder.get_rel_pos(states),
            "rel_embeddings": positions[middle - width : middle + width],
        }
        for layer in body.encoder.layer:
            layer.attention.self.pos_ebd_size = width
            states = layer(states, **options)[0]
        scores: torch.Tensor = self.tunings[question].head(self._model.pooler(states))
        return scores

    def weights(self, questions: Sequence[Asked]) -> Mapping[str, torch.nn.Parameter]:
        return dict(torch.nn.ModuleDict({q: self.tunings[q] for q in questions}).named_parameters())

    def save(self, path: Path, questions: Sequence[Asked] = IN_CATALOGUE) -> None:
        about = {"version": VERSION, "model": self.digest}
        weights = {name: weight.detach().half() for name, weight in self.weights(questions).items()}
        write_whole(path, save(weights, {"judge": json.dumps(about)}))

    def load(self, path: Path) -> Sequence[Asked]:
        """Returns the questions that the file was tuned for."""
        try:
            with safe_open(path, "pt") as file:
                about = json.loads(file.metadata()["judge"])
                if about["version"] != VERSION:
                    raise ValueError(f"its format is version {about['version']}, not {VERSION}")
                if about["model"] != self.digest:
                    raise ValueError(f"it was tuned from another model than {self.name}")
                questions = IN_MATRIX if "scope.head.bias" in file.keys() else IN_CATALOGUE  # noqa: SIM118
                for name, weight in self.weights(questions).items():
                    weight.data.copy_(file.get_tensor(name))
                return questions
        except (OSError, SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"{path}: not a tuning from `adapt --judge`: {error}") from None


class TunedJudge:
    """Pairs are read one at a time, so that an answer depends on its own pair alone."""

    def __init__(
        self, name: str, tuning: Path | None, announce: Announce, token_env: str | None = None
    ) -> None:
        self._network, self._lock = Network(name, announce, token_env), Lock()
        self._loaded = set(self._network.load(tuning or SHIPPED))
        self._network.for_short_passes()
        self.name = name
        self.digest = hashlib.sha256((tuning or SHIPPED).read_bytes()).hexdigest()
        self._chances = lru_cache(2**14)(self._run)

    def vote(self, question: Asked, first: str, second: str) -> dict[str, float]:
        return dict(zip(LABELS[question], self._chances(question, first, second), strict=True))

    def _run(self, question: Asked, first: str, second: str) -> list[float]:
        with self._lock, torch.inference_mode():
            if question not in self._loaded:
                shipped = SHIPPED_FOR_MATRIX if question in IN_MATRIX else SHIPPED
                self._loaded |= set(self._network.load(shipped))
            tokens = self._network.tokens(first, second)
            if len(tokens) > MAX_TOKENS:  # to cut it could hide an invention at its end
                return [0.0, 1.0, 0.0]
            return self._network.scores(question, [tokens])[0].softmax(-1).tolist()
