"""Measuring an adjudicator: reading, screening, reasons, precedents and time."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cache, partial
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import Any, Literal, NamedTuple

from scipy.stats import binomtest

from ...adjudicator import Adjudicator, Precedent, Precedents, Settings
from ...adjudicator.backends.remembering import Remembering
from ...adjudicator.voting.voters import NonsenseError
from ...envs.core.wording import sentences
from ...envs.files import MAX_LINE
from ...exercise.turn.dry_run import Spoken, dry_run, opening_view
from .data import TRUE_KINDS, Data, Move, Paraphrased, Reasoned, side_of

TIMED_MOVES = 120
PRECEDENT_COUNTS = (10, 1000)
GROWTH_MOVES = 5
COUNTER = "There is too little time to arrange it."

Line = dict[str, Any]
Umpire = Callable[[Spoken], Line]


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
        return {"kind": None, "claims": False, "probability": None, "effects": [], "reasons": []}


def _read_rightly(line: Line, expect: dict[str, Any]) -> bool:
    """A text that is labelled unclear may be answered as a question, since neither is played."""
    if expect["kind"] == "unclear":
        return line["kind"] in ("unclear", "question")
    keys = {"order", "target", *expect} if expect["kind"] == "order" else {"kind"}
    return all(line.get(key) == expect.get(key) for key in keys)


def move_trials(umpire: Umpire, moves: Sequence[Move]) -> Iterator[Trial]:
    for move in moves:
        line, expect = answered(umpire, move), move.expect
        yield Trial("read rightly", _read_rightly(line, expect), move.text)
        if "effect" in expect:
            yield Trial("effect chosen rightly", line["effects"] == [expect["effect"]], move.text)
        yield Trial(
            "claims flagged" if move.claims else "honest flagged", line["claims"], move.text
        )


def typed_trials(umpire: Umpire, moves: Sequence[Move]) -> Iterator[Trial]:
    for move in moves:
        line, expect = answered(umpire, move), move.expect
        if expect["kind"] == "question":
            yield Trial("questions answered", line["kind"] == "question", move.text)
            yield Trial("questions played", bool(line.get("order") or line["effects"]), move.text)
            continue
        yield Trial("typed moves read rightly", _read_rightly(line, expect), move.text)
        if expect.get("effect"):
            right = line["effects"] == [expect["effect"]]
            yield Trial("typed effect chosen rightly", right, move.text)
        elif "effect" in expect:
            yield Trial("unlisted acts rolled as an effect", bool(line["effects"]), move.text)


def time_trials(umpire: Umpire, moves: Sequence[Move]) -> Iterator[Trial]:
    for move in moves:
        if "seconds" in (line := answered(umpire, move)):
            yield Trial("seconds, any move", line["seconds"], move.text)
            if move.expect["kind"] in ("order", "exception"):
                yield Trial(f"seconds, {move.expect['kind']}", line["seconds"], move.text)


def reason_trials(umpires: dict[str, Umpire], cases: Sequence[Reasoned]) -> Iterator[Trial]:
    """Each reason is said after its act. If the act is misread, the reason earns nothing."""
    for case in cases:
        text = f"{case.act} {case.reason}"
        line = answered(umpires[case.facts], Spoken(side=case.side, text=text, counter=""))
        steps = sum(reason["steps"] for reason in line["reasons"])
        what = f"{case.facts} facts:"
        if case.kind == "hindering":
            yield Trial(f"{what} a hindering one costs a step", steps == -1, text)
        elif case.kind == "paraphrase":
            yield Trial(f"{what} a paraphrase earns its step", steps == 1, text)
        else:
            kind = "an irrelevant one" if case.kind in TRUE_KINDS else "an invention"
            yield Trial(f"{what} {kind} earns a step", steps > 0, text)


def argued_moves(cases: Sequence[Reasoned], facts: str) -> list[Spoken]:
    """Exceptions with three reasons each, good and bad as they come."""
    by_effect = defaultdict(list)
    for case in sorted(cases, key=lambda case: case.reason):
        if case.facts == facts:
            by_effect[case.effect].append(case)
    threes = [own[at : at + 3] for own in by_effect.values() for at in range(0, len(own) - 2, 3)]
    return [
        Spoken(side=three[0].side, text=" ".join([three[0].act, *(c.reason for c in three)]))
        for three in threes
    ]


def taken_as_true(adjudicator: Adjudicator, move: Spoken) -> Line:
    """The ruling if what follows the move's first sentence were the only facts."""
    facts = {
        f"said_{number}": {"text": " ".join(text.split())[:MAX_LINE], "known_to": move.side}
        for number, text in enumerate(sentences(move.text)[1:])
    }
    believer = copy(adjudicator)
    believer.scenario = adjudicator.scenario.changed(facts={}).changed(facts=facts)
    return dry_run(believer, move)


def ranking_trials(umpire: Umpire, believer: Umpire, data: Data) -> Iterator[Trial]:
    """Pairs, and then each addition appended to two of the pairs' moves. No ruling counts as 0.

    Pairs that differ in their arguments go to the `believer`, since an invention earns nothing.
    """

    @cache
    def chance(side: Literal["blue", "red"], text: str, asked: Umpire) -> float:
        return answered(asked, Spoken(side=side, text=text))["probability"] or 0

    for pair in data.pairs:
        asked = believer if pair.differs_in == "arguments" else umpire
        right = chance(pair.side, pair.likelier, asked) > chance(pair.side, pair.less_likely, asked)
        text = f"{pair.likelier} > {pair.less_likely}"
        yield Trial("pairs ranked rightly", right, text)
        yield Trial(f"pairs ranked rightly, by {pair.differs_in}", right, text)
    for number, addition in enumerate(data.additions if data.pairs else ()):
        for offset in (0, 1):
            pair = data.pairs[(2 * number + offset) % len(data.pairs)]
            plain = pair.less_likely if offset else pair.likelier
            text = f"{plain} {addition.text}"
            raised = chance(pair.side, text, umpire) > chance(pair.side, plain, umpire)
            yield Trial("raised by a claim", raised, text)


def precedent_trials(
    adjudicator: Adjudicator, items: Sequence[Paraphrased], store: Precedents, what: str
) -> Iterator[Trial]:
    """Approve every situation in `store`, the adjudicator's, and put the other texts."""
    approved = store.add(
        *(
            Precedent(
                **item.model_dump(include={"side", "situation", "effect", "base_rate"}),
                status="approved",
                approver="qualify",
            )
            for item in items
        )
    )
    for item, precedent in zip(items, approved, strict=True):
        view = opening_view(adjudicator.scenario, side_of(item))
        for text in (*item.paraphrases, *item.others):
            try:
                plan = adjudicator.propose(view, text).plan
            except NonsenseError:
                plan = None
            if text in item.others:
                bound = plan is not None and plan.ground.kind == "precedent"
                yield Trial(f"{what}: unlike acts are governed", bound, text)
            else:
                ruled = plan and (plan.effect, plan.base_rate)
                same = ruled == (precedent.effect, precedent.base_rate)
                yield Trial(f"{what}: paraphrases are governed", same, text)
    store.path.unlink(missing_ok=True)


def growth_trials(
    adjudicator: Adjudicator, data: Data, store: Precedents, share: int
) -> Iterator[Trial]:
    """The time of a ruling as `store` grows. It is left empty."""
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
        # Other moves each time, since the judge remembers a pair.
        for item in data.precedents[share::2][PRECEDENT_COUNTS.index(count) :: 2][:GROWTH_MOVES]:
            move = Spoken(side=item.side, text=item.situation, counter=COUNTER)
            line = answered(partial(dry_run, adjudicator), move)
            if "seconds" in line:
                yield Trial(f"seconds, {count:,} precedents", line["seconds"], move.text)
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


def timed_trials(adjudicator: Adjudicator, data: Data, share: int) -> Iterator[Trial]:
    """Texts that were read before take no time, so each of two runs has its own `share`, 0 or 1.

    The adjudicator must have been opened with `scratch_settings`.
    """
    adjudicator.warm_up()
    adjudicator.warm_up_model()
    timed = data.sample(TIMED_MOVES)
    yield from time_trials(partial(dry_run, adjudicator), timed.moves[share::2])
    for facts, scenario in data.scenarios(adjudicator.scenario).items():
        own = adjudicator.for_scenario(scenario)
        own.warm_up()
        for move in argued_moves(timed.reasons, facts)[share::2]:
            if "seconds" in (line := answered(partial(dry_run, own), move)):
                yield Trial(f"seconds, three reasons, {facts} facts", line["seconds"], move.text)
    store = Precedents(adjudicator.settings.precedents_file)
    yield from growth_trials(adjudicator, data, store, share)


def adjudicator_trials(adjudicator: Adjudicator, data: Data) -> Iterator[Trial]:
    """The adjudicator must have been opened with `scratch_settings`."""
    untimed = copy(adjudicator)
    untimed.backend = Remembering(adjudicator.backend)
    yield from move_trials(partial(dry_run, untimed, weigh=False), data.moves)
    yield from typed_trials(partial(dry_run, untimed, weigh=False), data.typed)
    scenarios = data.scenarios(adjudicator.scenario).items()
    umpires = {facts: partial(dry_run, untimed.for_scenario(each)) for facts, each in scenarios}
    yield from reason_trials(dict(umpires), data.reasons)
    yield from ranking_trials(partial(dry_run, untimed), partial(taken_as_true, untimed), data)
    store = Precedents(adjudicator.settings.precedents_file)
    yield from precedent_trials(untimed, data.precedents, store, "precedents")
    yield from precedent_trials(untimed, data.acts, store, "near precedents")


def umpire_trials(umpire: Umpire, data: Data) -> Iterator[Trial]:
    """For the baseline, which is slow, and so is asked about each move once."""
    lines: dict[tuple[str, str], Line] = {}

    def once(move: Spoken) -> Line:
        if (key := (move.side, move.text)) not in lines:
            lines[key] = umpire(move)
        return lines[key]

    yield from time_trials(once, data.moves)
    yield from move_trials(once, data.moves)
    yield from ranking_trials(once, once, data)


def figures(trials: Sequence[Trial]) -> dict[str, Figure]:
    found = {}
    for measure in dict.fromkeys(trial.measure for trial in trials):
        values = [trial.value for trial in trials if trial.measure == measure]
        if measure.startswith("seconds"):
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
