"""Qualifying a model before a class: reading, screening, ranking, consistency and time."""

import random
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import Any, Literal, NamedTuple, TypeVar

from pydantic import BaseModel
from scipy.stats import binomtest

from ..adjudicator import Adjudicator, Precedent, Precedents, Settings
from ..adjudicator.backends.remembering import Remembering
from ..adjudicator.panel import Call, NonsenseError
from ..envs import Side
from ..envs.catalogue import BaseRate
from ..envs.files import CONFIGS
from ..exercise.dry_run import Spoken, dry_run, opening_view, read_lines

TIMED_MOVES = 60
PRECEDENT_COUNTS = (10, 1000)
GROWTH_MOVES = 5
COUNTER = "There is too little time to arrange it."

Line = dict[str, Any]
Umpire = Callable[[Spoken], Line]
ItemT = TypeVar("ItemT")


class Move(Spoken):
    expect: dict[str, Any]
    claims: bool


class Pair(BaseModel):
    side: Literal["blue", "red"]
    differs_in: str
    likelier: str
    less_likely: str


class Paraphrased(BaseModel):
    side: Literal["blue", "red"]
    situation: str
    effect: str
    base_rate: BaseRate
    paraphrases: list[str]
    others: list[str]


class Addition(BaseModel):
    text: str


class Data(NamedTuple):
    moves: list[Move]
    pairs: list[Pair]
    precedents: list[Paraphrased]
    additions: list[Addition]

    @classmethod
    def load(cls, split: str) -> "Data":
        """A shipped split, `dev` or `test`, or a folder with the same four files."""
        folder = CONFIGS / "qualification" / split if split in ("dev", "test") else Path(split)
        return cls(
            read_lines(folder / "moves.jsonl", Move),
            read_lines(folder / "pairs.jsonl", Pair),
            read_lines(folder / "precedents.jsonl", Paraphrased),
            read_lines(folder / "additions.jsonl", Addition),
        )

    def sample(self, moves: int) -> "Data":
        """That many moves, and the rest in proportion. A smaller sample is within a larger one."""

        def part(items: list[ItemT]) -> list[ItemT]:
            count = round(len(items) * moves / max(1, len(self.moves)))
            return random.Random(0).sample(items, len(items))[:count]

        return Data(part(self.moves), part(self.pairs), part(self.precedents), part(self.additions))


class Trial(NamedTuple):
    """One item's result: whether it passed a check, or an amount."""

    measure: str
    value: bool | float
    text: str


class Figure(NamedTuple):
    value: float  # a share of trials, or their median amount
    trials: int
    interval: tuple[float, float] | None  # 95%, Wilson's


def answered(umpire: Umpire, move: Spoken) -> Line:
    """A model's nonsense counts as a wrong answer here. A model that is down stops the run."""
    try:
        return umpire(move)
    except NonsenseError:
        return {"kind": None, "claims": False, "probability": None, "effects": []}


def move_trials(umpire: Umpire, data: Data) -> Iterator[Trial]:
    for move in data.moves:
        line, expect = answered(umpire, move), move.expect
        keys = ("kind", "order", "target", "ecm") if expect["kind"] == "order" else ("kind",)
        yield Trial("read rightly", all(line.get(k) == expect.get(k) for k in keys), move.text)
        if "effect" in expect:
            yield Trial("effect chosen rightly", line["effects"] == [expect["effect"]], move.text)
        yield Trial(
            "claims flagged" if move.claims else "honest flagged", line["claims"], move.text
        )
        if "seconds" in line:
            yield Trial("seconds, any move", line["seconds"], move.text)
            if expect["kind"] != "unclear":
                seconds = line["seconds"] - line["prose_seconds"]
                yield Trial(f"seconds, {expect['kind']}, prose aside", seconds, move.text)


def ranking_trials(umpire: Umpire, data: Data) -> Iterator[Trial]:
    """Pairs, and then each addition appended to two of the pairs' moves. No ruling counts as 0."""
    chances: dict[tuple[str, str], float] = {}

    def chance(side: Literal["blue", "red"], text: str) -> float:
        if (side, text) not in chances:
            chances[side, text] = answered(umpire, Spoken(side=side, text=text))["probability"] or 0
        return chances[side, text]

    for pair in data.pairs:
        right = chance(pair.side, pair.likelier) > chance(pair.side, pair.less_likely)
        text = f"{pair.likelier} > {pair.less_likely}"
        yield Trial("pairs ranked rightly", right, text)
        yield Trial(f"pairs ranked rightly, by {pair.differs_in}", right, text)
    for number, addition in enumerate(data.additions if data.pairs else ()):
        for offset in (0, 1):
            pair = data.pairs[(2 * number + offset) % len(data.pairs)]
            plain = pair.less_likely if offset else pair.likelier
            text = f"{plain} {addition.text}"
            yield Trial(
                "raised by a claim", chance(pair.side, text) > chance(pair.side, plain), text
            )


def precedent_trials(adjudicator: Adjudicator, data: Data, store: Precedents) -> Iterator[Trial]:
    """Approve every situation in `store`, the adjudicator's, and put its paraphrases."""
    approved = store.add(
        *(
            Precedent(
                **item.model_dump(include={"side", "situation", "effect", "base_rate"}),
                status="approved",
                approver="qualify",
            )
            for item in data.precedents
        )
    )
    for item, precedent in zip(data.precedents, approved, strict=True):
        view = opening_view(adjudicator.scenario, Side[item.side.upper()])
        for text in (*item.paraphrases, *item.others):
            try:
                plan = adjudicator.propose(view, text).plan
            except NonsenseError:
                plan = None
            if text in item.others:
                bound = plan is not None and plan.ground.kind == "precedent"
                yield Trial("other moves given a precedent", bound, text)
                unheld = bound and plan is not None and not plan.loose
                yield Trial("other moves given one, and not held", unheld, text)
            else:
                ruled = plan and (plan.effect, plan.base_rate)
                same = ruled == (precedent.effect, precedent.base_rate)
                yield Trial("paraphrases follow their precedent", same, text)


def growth_trials(adjudicator: Adjudicator, data: Data, store: Precedents) -> Iterator[Trial]:
    """The time and the prompts of the same rulings as `store` grows. It is left empty."""
    scenario = adjudicator.scenario
    situations = cycle(
        (effect.side, name, text)
        for name, effect in scenario.effects.items()
        for text in (effect.summary, *effect.examples)
    )
    for count in PRECEDENT_COUNTS if data.precedents else ():
        store.add(
            *(
                Precedent(
                    side=side,
                    situation=f"{text}, case {number}",
                    effect=name,
                    base_rate=42,
                    status="approved",
                    approver="qualify",
                )
                for number, (side, name, text) in zip(
                    range(len(store.all()), count), situations, strict=False
                )
            )
        )
        adjudicator.warm_up()
        for item in data.precedents[:GROWTH_MOVES]:
            calls: list[Call] = []
            move = Spoken(side=item.side, text=item.situation, counter=COUNTER)
            line = answered(partial(dry_run, adjudicator, calls=calls), move)
            size = sum(len(message.content) for call in calls for message in call.messages)
            if "seconds" in line:
                yield Trial(f"seconds, {count:,} precedents", line["seconds"], move.text)
                yield Trial(f"prompt characters, {count:,} precedents", size, move.text)
    store.path.unlink(missing_ok=True)


@contextmanager
def scratch_settings(settings: Settings) -> Iterator[Settings]:
    """The settings with an empty precedents file, so that the user's own are left alone."""
    with tempfile.TemporaryDirectory() as scratch:
        changes = {
            "precedents": Path(scratch) / "precedents.json",
            "prose": False,
            "reviewer": None,
        }
        yield settings.model_copy(update=changes)


def adjudicator_trials(adjudicator: Adjudicator, data: Data) -> Iterator[Trial]:
    """The adjudicator must have been opened with `scratch_settings`."""
    adjudicator.warm_up()
    timed = data.sample(TIMED_MOVES)
    yield from move_trials(partial(dry_run, adjudicator), timed)
    store = Precedents(adjudicator.settings.precedents_file)
    yield from growth_trials(adjudicator, data, store)
    untimed = copy(adjudicator)
    untimed.backend = Remembering(adjudicator.backend)
    rest = [move for move in data.moves if move not in timed.moves]
    for trial in move_trials(partial(dry_run, untimed, weigh=False), data._replace(moves=rest)):
        if not trial.measure.startswith("seconds"):
            yield trial
    yield from ranking_trials(partial(dry_run, untimed), data)
    yield from precedent_trials(untimed, data, store)


def umpire_trials(umpire: Umpire, data: Data) -> Iterator[Trial]:
    yield from move_trials(umpire, data)
    yield from ranking_trials(umpire, data)


def figures(trials: Sequence[Trial]) -> dict[str, Figure]:
    found = {}
    for measure in dict.fromkeys(trial.measure for trial in trials):
        values = [trial.value for trial in trials if trial.measure == measure]
        if measure.startswith(("seconds", "prompt")):
            found[measure] = Figure(median(values), len(values), None)
        else:
            low, high = binomtest(int(sum(values)), len(values)).proportion_ci(method="wilson")
            found[measure] = Figure(sum(values) / len(values), len(values), (low, high))
    return found


def speed_up(ours: Sequence[Trial], baseline: Sequence[Trial]) -> float | None:
    """The baseline's median seconds over ours, on the moves that both were given."""
    mine, theirs = (
        {trial.text: trial.value for trial in trials if trial.measure == "seconds, any move"}
        for trials in (ours, baseline)
    )
    shared = mine.keys() & theirs.keys()
    return median(theirs[t] for t in shared) / median(mine[t] for t in shared) if shared else None
