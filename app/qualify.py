"""`ssa-wargame qualify`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.table import Table

from ..envs import InputError, load_scenario
from ..envs.files import write_whole
from .options import BackendOption, HostOption, ModelOption, SettingsOption, chosen_settings
from .terminal import console, errors, plain

if TYPE_CHECKING:
    from ..experiments.qualification import Figure, Trial

REPORT_VERSION = 1


def qualify(
    split: Annotated[str, typer.Option(help="test, dev, or a folder of the same files.")] = "test",
    moves: Annotated[
        int | None, typer.Option(min=1, help="Sample this many moves, and the rest in proportion.")
    ] = None,
    baseline: Annotated[
        int, typer.Option(min=0, help="How many moves the slow, plain baseline gets.")
    ] = 20,
    out: Annotated[Path | None, typer.Option(help="Write figures and every trial as JSON.")] = None,
    backend: BackendOption = None,
    model: ModelOption = None,
    host: HostOption = None,
    settings: SettingsOption = None,
) -> None:
    """Measure a model before a class: reading, screening, ranking, consistency and time."""
    from ..adjudicator import Adjudicator
    from ..experiments import qualification
    from ..experiments.plain_umpire import PlainUmpire

    if out and out.exists():
        raise InputError(f"{out} exists. Give another --out.")
    data, scenario = qualification.Data.load(split), load_scenario()
    chosen = chosen_settings(settings, backend, model, host)
    with qualification.scratch_settings(chosen) as scratch:
        adjudicator = Adjudicator.open(scenario, scratch, lambda text: errors.print(plain(text)))
        sample = data.sample(moves) if moves else data
        ours = _collect("Adjudicator", qualification.adjudicator_trials(adjudicator, sample))
    plain_umpire = PlainUmpire(adjudicator.backend, scenario)
    fewer = data.sample(min(baseline, len(sample.moves)))
    theirs = _collect("Baseline", qualification.umpire_trials(plain_umpire, fewer))

    figures = qualification.figures(ours), qualification.figures(theirs)
    table = Table("Measure", "Adjudicator", "Baseline", box=box.SIMPLE_HEAD)
    for measure in figures[0]:
        table.add_row(measure, *(_cell(column.get(measure)) for column in figures))
    console.print(plain(f"{adjudicator.backend.identity} on {split}"), table)
    if speed_up := qualification.speed_up(ours, theirs):
        console.print(f"On the moves that both got, the median is {speed_up:.1f} times faster.")
    if out:
        report = {
            "version": REPORT_VERSION,
            "model": adjudicator.backend.identity.model_dump(),
            "split": split,
            "speed_up": speed_up,
        }
        for name, trials, found in zip(
            ("adjudicator", "baseline"), (ours, theirs), figures, strict=True
        ):
            report[name] = {
                "figures": {measure: figure._asdict() for measure, figure in found.items()},
                "trials": [trial._asdict() for trial in trials],
            }
        write_whole(out, json.dumps(report, indent=1).encode())


def _collect(name: str, trials: Iterable["Trial"]) -> list["Trial"]:
    done = []
    with errors.status(name) as status:
        for trial in trials:
            done.append(trial)
            status.update(f"{name}: {len(done)} checks, now at: {trial.measure}")
    return done


def _cell(figure: "Figure | None") -> str:
    if figure is None:
        return "-"
    if figure.interval is None:
        return f"{round(figure.value, 2):g} (n={figure.trials})"
    low, high = figure.interval
    return f"{figure.value:.1%} ({low:.0%}-{high:.0%}, n={figure.trials})"
