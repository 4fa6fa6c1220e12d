"""Training the adapter."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import eager_mask

from ...envs.proximity.scenario import Settings
from ..backends.embedded import fast_bfloat16
from ..reading.encoder import SentenceEncoder
from .adapter import ROLES, Network, token_numbers, tokenized
from .augmenting import Lesson, Lessons, labels
from .corpus import Marked

BATCH = 32
PEAK_RATE = 2e-3
SMOOTHING = 0.02
UNLABELLED = -100  # what cross_entropy leaves out

Row = tuple[Lesson, list[int], list[int]]  # with its tokens, and where each starts


def tune(
    encoder: SentenceEncoder,
    scenario: Settings,
    moves: Sequence[Marked],
    passes: int,
    seed: int,
    report: Callable[[int, float], None],
) -> Network:
    """`report` gets the number and the mean loss of each pass."""
    sides = {name: effect.mover for name, effect in scenario.effects.items()}
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        network = Network(encoder, labels(list(sides)))
    if halved := fast_bfloat16():
        network.body.to(torch.bfloat16)
    AttentionInterface.register("float32", _attention)
    AttentionMaskInterface.register("float32", eager_mask)
    network.body.set_attn_implementation("float32")
    weights = list(network.tuned().values())
    optimiser = torch.optim.AdamW(weights, weight_decay=0.05, fused=True)
    lessons, dice = Lessons(moves, sides, seed), random.Random(seed)
    for number in range(passes):
        batches, total = list(_batches(encoder, list(lessons.one_pass()), dice)), 0.0
        for step, batch in enumerate(batches):
            done = (number + (step + 1) / len(batches)) / passes
            optimiser.param_groups[0]["lr"] = PEAK_RATE * min(20 * done, 1 - done)
            with torch.autocast("cpu", torch.bfloat16, enabled=halved):
                loss = _loss(network, batch)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
            optimiser.step()
            total += loss.item()
        report(number + 1, total / len(batches))
    return network


def _attention(
    _: object, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, **more: Any
) -> tuple[Tensor, None]:
    """On short texts, torch's bfloat16 attention takes as long as all else together."""
    with torch.autocast("cpu", enabled=False):
        scores = query.float() @ key.float().mT * more["scaling"]
        mixed = (scores if mask is None else scores + mask).softmax(-1) @ value.float()
    return mixed.to(query.dtype).transpose(1, 2), None


def _batches(
    encoder: SentenceEncoder, lessons: list[Lesson], dice: random.Random
) -> Iterator[list[Row]]:
    """Texts of about one length together, so that little is spent on padding."""
    found = tokenized(encoder.tokenizer, [lesson.text for lesson in lessons])
    rows = [(lesson, *row) for lesson, row in zip(lessons, found, strict=True)]
    rows.sort(key=lambda row: len(row[1]) + 2 * dice.random())
    starts = range(0, len(rows), BATCH)
    return (rows[at : at + BATCH] for at in dice.sample(starts, len(starts)))


def _loss(network: Network, batch: list[Row]) -> Tensor:
    width = max(len(tokens) for _, tokens, _ in batch)

    def padded(rows: Sequence[Sequence[int]], filler: int) -> Tensor:
        return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows])

    def missed(scores: Tensor, right: Tensor) -> Tensor:
        return cross_entropy(scores, right, reduction="none", label_smoothing=SMOOTHING)

    tokens = [row[1] for row in batch]
    scores = network(padded(tokens, 0), padded([[1] * len(row) for row in tokens], 0))
    roles = padded(
        [[_role(lesson, at) for at in starts] for lesson, _, starts in batch], UNLABELLED
    )
    counted = (roles != UNLABELLED).sum(1).clamp(min=1)
    loss = 1.5 * (missed(scores["role"].mT, roles).sum(1) / counted).sum()
    for question, own in network.labels.items():
        given = [lesson.answers.get(question) for lesson, _, _ in batch]
        right = torch.tensor([own.index(label) if label else UNLABELLED for label in given])
        loss = loss + missed(scores[question], right).sum()

    # The pointer picks among the tokens that may name a SENTINEL, or the first token for none.
    named, meant = torch.zeros(2, len(batch), width, dtype=torch.bool)
    for row, (lesson, _, starts) in enumerate(batch):
        numbers = token_numbers(starts, lesson.mentions)
        named[row, [0, *numbers]] = True
        meant[row, [at for at, k in numbers.items() if k == lesson.sentinel] or 0] = True
    pointer = scores["pointer"][..., 0].masked_fill(~named, -1e4).log_softmax(-1)
    return (loss - pointer.masked_fill(~meant, -1e4).logsumexp(-1).sum()) / len(batch)


def _role(lesson: Lesson, at: int) -> int:
    spoken = lesson.roles and at >= 0 and lesson.text[at].isalnum()
    return ROLES.index(role) if spoken and (role := lesson.roles[at]) else UNLABELLED
