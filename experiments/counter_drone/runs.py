"""`run` for a study: its measurements, and the folder that keeps them."""

import csv
import io
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...agents.extras import require
from ...envs.core.saving import write_whole
from ...envs.interfaces.openspiel import load_game
from ..evaluation.scoring import Report, can_be_exact
from ..folders import fresh_folder
from ..grid.manifest import sitting
from .config import Study
from .convergence import (
    Arrival,
    Fit,
    Point,
    arrival,
    checkpoints,
    exact_curve,
    fitted,
    sampled_curve,
)
from .price import Price, price_of_doctrine
from .responses import Gap, gaps

VERSION, SUMMARY = 1, "study.json"


class Findings(NamedTuple):
    """`responses` has the first table alone, and `convergence` the rest."""

    gaps: Sequence[Gap] = ()
    curves: Sequence[Point] = ()
    prices: Sequence[Price] = ()
    arrivals: Sequence[Arrival] = ()
    fit: Sequence[Fit] = ()  # one row, or none


def run_study(
    study: Study, out: Path | None = None, report: Report = lambda job, done, total: None
) -> tuple[Path, Findings]:
    require("plots")
    from .plots import plot_convergence, plot_gaps

    folder, kind = fresh_folder(out, study.name), study.config.study
    summary: dict[str, Any] = {
        "version": VERSION,
        "name": study.name,
        "config": study.config.model_dump(),
        "scenarios": {scenario.name: scenario.digest for scenario in study.scenarios},
        "sitting": sitting(workers=1),
    }
    found = _responses(study, report) if kind == "responses" else _convergence(study, report)
    for name, rows in found._asdict().items():
        if rows:
            summary[name] = [row._asdict() for row in rows]
            csv.writer(table := io.StringIO()).writerows([rows[0]._fields, *rows])
            write_whole(folder / f"{name}.csv", table.getvalue().encode())
    write_whole(folder / SUMMARY, f"{json.dumps(summary, indent=1)}\n".encode())
    if kind == "responses":
        plot_gaps(found.gaps, folder / "responses.png")
    else:
        plot_convergence(*found[1:], folder / "convergence.png")
    return folder, found


def _responses(study: Study, report: Report) -> Findings:
    rows: list[Gap] = []
    for done, scenario in enumerate(study.scenarios, start=1):
        rows += gaps(scenario, study.config)
        report("Scenarios", done, len(study.scenarios))
    return Findings(gaps=rows)


def _convergence(study: Study, report: Report) -> Findings:
    config, prices = study.config, []
    curves: list[Point] = []
    for game in map(load_game, study.scenarios):
        if can_be_exact(game):
            curves += exact_curve(game)
            prices.append(price_of_doctrine(game))
        dues = checkpoints(study.iterations[game.scenario.name])
        for done, point in enumerate(sampled_curve(game, config, dues), start=1):
            curves.append(point)
            report(point.scenario, done, len(dues))
    arrivals = [arrival(scenario, curves, config.target) for scenario in study.scenarios]
    return Findings((), curves, prices, arrivals, [fit] if (fit := fitted(arrivals)) else [])
