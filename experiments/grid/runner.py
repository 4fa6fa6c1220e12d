"""Running a plan into a folder, or resuming it there."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from ...adjudicator import Adjudicator, Settings, load_settings
from ...adjudicator.backends.interface import Announce
from ...adjudicator.backends.remembering import Remembering
from ...agents.ray_cluster import needs_ray
from ...envs.core.saving import write_whole
from ...envs.files import home
from ..evaluation.scoring import Report
from ..folders import fresh_folder
from . import manifest
from .episodes import Line
from .folder import MANIFEST, REPORT, RunFolder, earlier_manifest
from .plan import Block, Cell, Plan, side_names
from .players import Players
from .report import summary
from .workers import Failure, Played, guarded, play_here, play_on_ray


class Finished(NamedTuple):
    folder: Path
    cells: list[Line]  # the report's rows

    @property
    def failed(self) -> list[Line]:
        return [row for row in self.cells if row["error"]]


def run_plan(
    plan: Plan,
    out: Path | None = None,
    workers: int = 1,
    address: str | None = None,
    settings: Settings | None = None,
    report: Report = lambda job, done, total: None,
    announce: Announce = lambda text: None,
) -> Finished:
    """Play what `out` still lacks. With more than one worker, or an address, Ray plays.

    Cells that ask the model stay in this process, so one copy of it is loaded, and no text goes
    to a cluster.
    """
    on_ray = needs_ray(workers, address)
    out = out and out.expanduser()
    if out and (earlier := earlier_manifest(out)):  # refused now, before a model takes a minute
        manifest.update_costs(earlier, plan)
        manifest.check_same(out, earlier, manifest.recipe(plan, None), "config", "inputs")
    with _opened(plan, settings, announce) as model:
        folder = RunFolder(out or fresh_folder(None, plan.name))
        with folder.held():
            recipe, earlier = manifest.recipe(plan, model), earlier_manifest(folder.path)
            if earlier:
                manifest.update_digest(earlier, model)
                manifest.update_costs(earlier, plan)
            state = manifest.begin(
                folder, earlier, {"name": plan.name, **recipe}, workers, announce
            )

            run = _Run(plan, Players(plan, model), folder, report)
            if on_ray and run.prepare():
                with closing(play_on_ray(plan, run.due(model=False), workers, address)) as played:
                    run.keep(played)
            run.keep(play_here(run.players, run.due(model=False)))
            run.keep(play_here(run.players, run.due(model=True)))
            finished = Finished(folder.path, run.rows())

            folder.join(b.name for c in plan.cells if c not in run.failures for b in run.blocks[c])
            sides = side_names(plan.scenarios.values())
            folder.write_json(REPORT, {"name": plan.name, "cells": finished.cells, "sides": sides})
            status = "failed" if finished.failed else "finished"
            folder.write_json(MANIFEST, state | {"status": status, "ended": manifest.now()})
            if not finished.failed:
                folder.drop_parts()
    return finished


@contextmanager
def _opened(
    plan: Plan, settings: Settings | None, announce: Announce
) -> Iterator[Adjudicator | None]:
    """The model, if any cell needs it, with its answers cached and no precedents."""
    cell = next(filter(plan.needs_model, plan.cells), None)
    if cell is None:
        yield None
        return
    from ..qualification.trials import scratch_settings

    with scratch_settings(settings or load_settings()) as scratch:
        model = Adjudicator.open(plan.scenario(cell), scratch, announce)
        if model.backend.identity.backend == "openai":
            model.warm_up_model(always=True)  # only a request shows which settings a host takes
        model.backend = cached = Remembering(model.backend, home() / "cache" / "answers.sqlite")
        yield model
        announce(f"The model was asked {cached.asked:,} times. Other answers were cached.")


class _Run:
    def __init__(self, plan: Plan, players: Players, folder: RunFolder, report: Report) -> None:
        self.plan, self.players, self.blocks = plan, players, plan.blocks()
        self.failures: dict[Cell, Failure] = {}
        self._folder, self._report = folder, report
        every = [block for blocks in self.blocks.values() for block in blocks]
        self._total = len(every)
        self._done = {block.name for block in every if folder.has_part(block.name, block.games)}

    def due(self, model: bool) -> Iterator[Block]:
        """The blocks still to play, of the cells that need the model or of those that do not."""
        for cell, blocks in self.blocks.items():
            for block in blocks if self.plan.needs_model(cell) == model else ():
                if block.name not in self._done and cell not in self.failures:
                    yield block

    def prepare(self) -> bool:
        """Solve here, once, what each worker would otherwise. Returns whether they have work."""
        for cell in dict.fromkeys(block.cell for block in self.due(model=False)):
            if failure := guarded(self.players.prepare, cell):
                self._fail(cell, failure)
        return any(self.due(model=False))

    def keep(self, played: Iterator[Played]) -> None:
        for block, lines in played:
            if isinstance(lines, Failure):
                self._fail(block.cell, lines)
            else:
                write_whole(self._folder.part(block.name), lines)
                self._count(block)

    def _fail(self, cell: Cell, failure: Failure) -> None:
        self.failures.setdefault(cell, failure)
        for block in self.blocks[cell]:
            self._count(block)

    def _count(self, block: Block) -> None:
        if block.name not in self._done:
            self._done.add(block.name)
            self._report("Blocks of games", len(self._done), self._total)

    def rows(self) -> list[Line]:
        rows = []
        for cell in self.plan.cells:
            rows.append(cell._asdict() | self._figures(cell))
            self._report("Cells reported", len(rows), len(self.plan.cells))
        return rows

    def _figures(self, cell: Cell) -> Line:
        if failure := self.failures.get(cell):
            return summary(()) | {"error": failure.message}
        parts = (self._folder.part(block.name).read_bytes() for block in self.blocks[cell])
        row = summary(json.loads(line) for part in parts for line in part.splitlines())
        exact = guarded(self.players.exact, cell) if self.plan.config.exact else {}
        if isinstance(exact, Failure):  # the games stand, but the policy fails somewhere else
            exact = {"error": f"Its games are kept, but it has no exact value. {exact.message}"}
        return row | exact
