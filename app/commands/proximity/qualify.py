"""`ssa-wargame qualify`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.table import Table

from ....envs.core import InputError, load_scenario
from ....envs.core.saving import check_new, write_whole
from ...terminal.consoles import console, errors, plain
from ..options import BackendOption, HostOption, ModelOption, SettingsOption, chosen_settings

if TYPE_CHECKING:
    from ....adjudicator import Adjudicator
    from ....experiments.qualification.data import Data
    from ....experiments.qualification.fitting import Fitted
    from ....experiments.qualification.trials import Figure, Trial

REPORT_VERSION = 2
COLUMNS = {"adjudicator": "With the model", "without_model": "Without", "baseline": "Baseline"}


def qualify(
    split: Annotated[str, typer.Option(help="test, dev, or a folder of the same files.")] = "test",
    fit: Annotated[
        str, typer.Option(help="The split that the weights are fitted on, or `none` to keep them.")
    ] = "dev",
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
    """Fit a model's say in rulings, and measure the adjudicator with and without it.

    Its labelled moves are the proximity game's, so it always measures on capstone.
    """
    from ....adjudicator import Adjudicator
    from ....adjudicator.voting.weights import without_model
    from ....experiments.proximity.plain_umpire import PlainUmpire
    from ....experiments.qualification import trials
    from ....experiments.qualification.data import Data
    from ....experiments.qualification.fitting import fitted_weights

    if out:
        check_new(out)
    if fit == "test":
        raise InputError("The test split is for measuring only. Fit on dev, or on a folder.")

    def loaded(name: str) -> Data:
        return Data.load(name).sample(moves) if moves else Data.load(name)

    data, lessons = loaded(split), None if fit == "none" else loaded(fit)
    chosen, scenario = chosen_settings(settings, backend, model, host), load_scenario()
    with trials.scratch_settings(chosen) as scratch:
        adjudicator = Adjudicator.open(scenario, scratch, lambda text: errors.print(plain(text)))
        fits = _fit(adjudicator, lessons) if lessons else {}
        aided = adjudicator.weighted(fitted_weights(fits) if fits else adjudicator.weights)
        unaided = aided.weighted(
            fitted_weights(fits, with_model=False) if fits else without_model(aided.weights)
        )
        ours = {"adjudicator": aided, "without_model": unaided}
        found = {
            key: _collect(COLUMNS[key], trials.timed_trials(each, data, share))
            for share, (key, each) in enumerate(ours.items())
        }
        for key, each in ours.items():
            found[key] += _collect(COLUMNS[key], trials.adjudicator_trials(each, data))
    plain_umpire = PlainUmpire(adjudicator.backend, scenario)
    fewer = data.sample(min(baseline, len(data.moves)))
    found["baseline"] = _collect("Baseline", trials.umpire_trials(plain_umpire, fewer))

    figures = {key: trials.figures(each) for key, each in found.items()}
    table = Table("Measure", *COLUMNS.values(), box=box.SIMPLE_HEAD)
    for measure in figures["adjudicator"]:
        table.add_row(measure, *(_cell(column.get(measure)) for column in figures.values()))
    console.print(plain(f"{adjudicator.backend.identity} on {split}"), table)
    if speed_up := trials.speed_up(found["adjudicator"], found["baseline"]):
        console.print(f"On the moves that both got, the median is {speed_up:.1f} times faster.")
    if out:
        report = {
            "version": REPORT_VERSION,
            "model": adjudicator.backend.identity.model_dump(),
            "split": split,
            "speed_up": speed_up,
            "weights": aided.weights,
            "fit": {question: each._asdict() for question, each in fits.items()},
        }
        for key, made in found.items():
            report[key] = {
                "figures": {measure: figure._asdict() for measure, figure in figures[key].items()},
                "trials": [trial._asdict() for trial in made],
            }
        write_whole(out, json.dumps(report, indent=1).encode(), new=True)


def _fit(adjudicator: "Adjudicator", data: "Data") -> dict[str, "Fitted"]:
    """Fit the weights, show them, and keep them for play."""
    from ....adjudicator.voting.weights import WeightsFile, keep_fit
    from ....experiments.qualification.fitting import fit, fitted_weights

    with errors.status("Fitting: the small voters") as status:
        fits = fit(adjudicator, data, lambda name: status.update(f"Fitting: the model on {name}"))
    titles = ("Question", "Weights", "Hardest items", "Model right", "Others right", "Gain")
    table = Table(*titles, box=box.SIMPLE_HEAD)
    for name, each in fits.items():
        weights = ", ".join(f"{voter} {weight:g}" for voter, weight in each.weights.items())
        counts = (each.asked, each.model_right, each.others_right, each.gain)
        table.add_row(name, weights, *map(str, counts))
    model, items = adjudicator.backend.identity.model, sum(each.items for each in fits.values())
    file = WeightsFile(version=1, model=model, items=items, weights=fitted_weights(fits))
    if keep_fit(adjudicator.weights_file, file):
        kept = f"New games on this model will use these weights: {adjudicator.weights_file}"
    else:
        kept = "Play keeps its weights, which were fitted on more items."
    console.print(table)
    console.print(plain(kept), soft_wrap=True)
    return fits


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
