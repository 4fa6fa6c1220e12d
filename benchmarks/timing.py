"""How every benchmark takes a time: by the wall clock, with its rivals taking turns."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from time import perf_counter
from typing import NamedTuple, TypeVar

ROUNDS = 10
Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")
Work = Callable[[], int]  # does a little, and says how many steps that was


class Timing(NamedTuple):
    steps: int
    seconds: float

    @property
    def rate(self) -> float:
        return self.steps / self.seconds


def timed(task: Callable[..., Result], *arguments: object) -> tuple[Result, float]:
    """What a call returns, and its seconds."""
    start = perf_counter()
    return task(*arguments), perf_counter() - start


def repeated(work: Work, seconds: float) -> Timing:
    """The work over and over for this long, and at least once."""
    start, steps = perf_counter(), work()
    while (spent := perf_counter() - start) < seconds:
        steps += work()
    return Timing(steps, spent)


def in_turns(rivals: Mapping[Key, Callable[[], Result]], rounds: int) -> dict[Key, list[Result]]:
    """Every other round is in reverse, so that a drift in the machine's load falls on all alike."""
    results: dict[Key, list[Result]] = {key: [] for key in rivals}
    for number in range(rounds):
        for key in reversed(list(rivals)) if number % 2 else rivals:
            results[key].append(rivals[key]())
    return results


def raced(rivals: Mapping[Key, Work], seconds: float) -> dict[Key, Timing]:
    """Each for that long in all. There is no warm-up, so the time includes filling any caches."""
    shares = {key: partial(repeated, work, seconds / ROUNDS) for key, work in rivals.items()}
    return {key: _total(timings) for key, timings in in_turns(shares, ROUNDS).items()}


def _total(timings: Iterable[Timing]) -> Timing:
    steps, seconds = zip(*timings, strict=True)
    return Timing(sum(steps), sum(seconds))
