"""Playing blocks of games: in this process, or on Ray."""

from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from ...adjudicator import ModelError
from ...agents.ray_cluster import ray_workers
from ...envs.core import InputError
from .plan import Block, Plan
from .players import Players

_resident: dict[str, Players] = {}  # a worker's, by Ray's id of the plan


class Failure(NamedTuple):
    message: str


Played = tuple[Block, bytes | Failure]


def guarded(work: Callable[..., Any], *arguments: object) -> Any:
    """The result, or a Failure: a cell may run a user's code, and must not sink the others."""
    try:
        return work(*arguments)
    except (Exception, SystemExit) as error:
        ours = isinstance(error, InputError | ModelError)
        return Failure(f"{'' if ours else f'{type(error).__name__}: '}{error!s:.600}")


def play_here(players: Players, blocks: Iterable[Block]) -> Iterator[Played]:
    for block in blocks:
        yield block, guarded(players.play, block)


def play_on_ray(
    plan: Plan, blocks: Iterable[Block], workers: int, address: str | None
) -> Generator[Played, None, None]:
    """`workers` blocks at a time, on the cluster at `address` or on a new one on loopback."""
    import ray

    with ray_workers(workers, address) as workers:
        task = ray.remote(num_cpus=1, max_retries=1)(_play_there)
        shared, waiting = [ray.put(plan)], iter(blocks)
        running: dict[Any, Block] = {}
        while True:
            for block in islice(waiting, workers - len(running)):
                running[task.remote(shared, block)] = block
            if not running:
                return
            (done,), _ = ray.wait(list(running))
            yield running.pop(done), guarded(ray.get, done)


def _play_there(shared: list[Any], block: Block) -> bytes | Failure:
    """The plan comes in a list, so that Ray does not unpack it again for every block."""
    import ray

    if (key := shared[0].hex()) not in _resident:
        _resident.clear()
        _resident[key] = Players(ray.get(shared[0]))
    return guarded(_resident[key].play, block)
