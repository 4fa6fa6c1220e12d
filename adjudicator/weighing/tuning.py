"""Training the judge, on model-written cards and, if given, people's defeasible inferences."""

import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import torch
from pydantic import BaseModel
from torch.nn.functional import cross_entropy

from ...envs.core import Side
from ...envs.core.effects import Effect
from ..backends.embedded import fast_bfloat16
from .judge import MAX_TOKENS, Network
from .practice import ActCard, FactCard, act_cards, fact_cards, scenario_cards
from .questions import IN_MATRIX, LABELS, Asked
from .voice import in_voice

BATCH = 16
PEAK_RATES: dict[Asked, float] = dict.fromkeys(LABELS, 1e-3) | {"support": 5e-4}
SMOOTHING = 0.02


class Defeasible(BaseModel):
    """A line of Rudinger et al.'s δ-NLI."""

    Premise: str
    Hypothesis: str
    Update: str
    UpdateType: Literal["strengthener", "weakener"]

    @property
    def act(self) -> str:
        return f"{self.Premise.rstrip('.')}. {self.Hypothesis}"

    @property
    def bearing(self) -> str:
        return "helps" if self.UpdateType == "strengthener" else "hinders"


class Lesson(NamedTuple):
    first: str
    second: str
    label: str | tuple[float, ...]  # or the probability of each

    def target(self, question: Asked) -> tuple[float, ...]:
        if isinstance(self.label, str):
            return tuple(float(label == self.label) for label in LABELS[question])
        return self.label


def support_lessons(cards: Sequence[FactCard], dice: random.Random) -> Iterator[Lesson]:
    for card in cards:
        side = Side[card.side.upper()]
        fact, stated = in_voice(card.fact, side), in_voice(dice.choice(card.stated), side)
        for label in LABELS["support"]:
            yield from (Lesson(fact, in_voice(r, side), label) for r in getattr(card, label))
        yield from (Lesson(fact, in_voice(text, side), "unproven") for text in card.empty)
        turned = in_voice(card.fact, side.opponent, side)
        another = in_voice(dice.choice(dice.choice(cards).stated), side)
        if dice.random() < 0.5 and turned != fact and re.search(r"(?i)\b(we|our)\b", stated):
            yield Lesson(turned, stated, "unproven")
        if dice.random() < 0.3:
            yield Lesson(fact, another, "unproven")
        if dice.random() < 0.25:
            joined = f"{stated[:-1]} {dice.choice(['and', 'plus', ''])} {another.lower()}"
            yield Lesson(fact, joined, "unproven")
        if dice.random() < 0.15:
            yield Lesson(fact, fact, "stated")
        referring = re.sub(r"^(Our|Their|The enemy's)( spacecraft's)? ", "Its ", stated)
        if dice.random() < 0.5 and referring != stated:
            yield Lesson(fact, referring, "stated")


def bearing_lessons(
    cards: Sequence[FactCard], effects: Mapping[str, Effect], dice: random.Random
) -> Iterator[Lesson]:
    for card in cards:
        author = Side[card.side.upper()]
        for label in LABELS["bearing"]:
            for name, act in getattr(card, label):
                mover = Side[effects[name].side.upper()]
                fact = in_voice(card.fact, mover, author)
                yield Lesson(fact, in_voice(act, mover), label)
                if dice.random() < (0.15 if label == "none" else 0.5):
                    yield Lesson(fact, in_voice(effects[name].summary, mover), label)
                elif mover is author and dice.random() < 0.25:  # as when no side is given
                    yield Lesson(card.fact, act, label)


def defeasible_lessons(lines: Sequence[Defeasible], dice: random.Random) -> Iterator[Lesson]:
    for line in lines:
        yield Lesson(
            line.Update, line.act if dice.random() < 0.6 else line.Hypothesis, line.bearing
        )


def likeness_lessons(cards: Sequence[ActCard], dice: random.Random) -> Iterator[Lesson]:
    for card in cards:
        side, wordings = Side[card.side.upper()], [card.act, *card.same]
        for label in ("same", "other"):
            for text in getattr(card, label):
                first = dice.choice([card.act, *(w for w in wordings if w != text)])
                pair = dice.sample([in_voice(first, side), in_voice(text, side)], 2)
                yield Lesson(pair[0], pair[1], label)


def passes_for(
    question: Asked, effects: Mapping[str, Effect], people: Sequence[Defeasible], seed: int
) -> list[list[Lesson]]:
    dice = random.Random(seed)
    if question == "likeness":
        acts = act_cards()
        return [list(likeness_lessons(acts, dice)) for _ in range(2)]
    cards = fact_cards()
    if question == "support":
        return [list(support_lessons([*cards, *scenario_cards()], dice))]
    return [
        [*bearing_lessons(cards, effects, dice), *defeasible_lessons(lines, dice)]
        for lines in (people, dice.sample(people, len(people) // 2))
    ]


def tune(
    network: Network,
    question: Asked,
    passes: Sequence[Sequence[Lesson]],
    seed: int,
    report: Callable[[int, float], None],
) -> None:
    """`report` gets the number and the mean loss of each pass."""
    weights, dice = list(network.tunings[question].parameters()), random.Random(seed)
    optimiser = torch.optim.AdamW(weights, weight_decay=0.01, fused=True)
    for number, lessons in enumerate(passes):
        rows = [(network.tokens(*each[:2]), each.target(question)) for each in lessons]
        rows = [row for row in rows if len(row[0]) <= MAX_TOKENS]
        rows.sort(key=lambda row: len(row[0]) + 4 * dice.random())  # little is spent on padding
        starts, total = range(0, len(rows), BATCH), 0.0
        for step, start in enumerate(dice.sample(starts, len(starts))):
            done = (number + (step + 1) / len(starts)) / len(passes)
            optimiser.param_groups[0]["lr"] = PEAK_RATES[question] * min(20 * done, 1 - done)
            tokens, right = zip(*rows[start : start + BATCH], strict=True)
            with torch.autocast("cpu", enabled=question in IN_MATRIX and fast_bfloat16()):
                scores = network.scores(question, tokens).float()
            loss = cross_entropy(scores, torch.tensor(right), label_smoothing=SMOOTHING)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
            optimiser.step()
            total += loss.item()
        report(number + 1, total / len(starts))
