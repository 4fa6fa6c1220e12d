"""`ssa-wargame train`: a config in, a policy file out. Several give a table and a figure."""

from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any

import typer
from safetensors import SafetensorError

from ...envs.core import InputError
from ...envs.interfaces.openspiel import load_game
from ..terminal.consoles import console, errors, plain
from ..terminal.rows import print_table

DEFAULT_CONFIG = "ppo-drill"


def train(
    configs: Annotated[
        list[str] | None,
        typer.Argument(help="Training configs' names or paths.", show_default=DEFAULT_CONFIG),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            help="A new or empty folder. Several runs carry on in the one that they began in.",
            show_default="one under runs",
        ),
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(help="A run's folder, to carry on from its last checkpoint.")
    ] = None,
    scenario: Annotated[str | None, typer.Option(help="Replaces the config's scenario.")] = None,
    seed: Annotated[int | None, typer.Option(help="Replaces the config's seed.")] = None,
    seeds: Annotated[
        int | None,
        typer.Option(min=1, max=1000, help="Train each config this often, from --seed or 0."),
    ] = None,
    iterations: Annotated[int | None, typer.Option(help="Replaces the config's number.")] = None,
    evaluations: Annotated[
        int | None, typer.Option(help="Replaces the config's number of exact ones.")
    ] = None,
    workers: Annotated[
        int, typer.Option(min=1, max=1024, help="Runs at a time. More than 1 uses Ray.")
    ] = 1,
    address: Annotated[
        str | None,
        typer.Option(help="A running Ray cluster, as HOST:PORT: for several runs, or for RLlib."),
    ] = None,
) -> None:
    """Train both sides, or their teams of assets, and export the policy.

    With several configs, or --seeds, it also compares them in a table and a figure.
    """
    changes = {"scenario": scenario, "iterations": iterations, "evaluations": evaluations}
    configs = configs or []
    if seeds is None and len(configs) < 2:
        if workers > 1:
            raise InputError("--workers trains several runs at a time. Give --seeds too.")
        _one(next(iter(configs), None), out, resume, changes | {"seed": seed, "address": address})
    elif resume:
        raise InputError("--resume is for one run. For several, give the same --out again.")
    else:
        numbers = range(seed or 0, (seed or 0) + (seeds or 1))
        _several(configs or [DEFAULT_CONFIG], numbers, out, workers, address, changes)


def _one(
    config: str | None, out: Path | None, resume: Path | None, changes: dict[str, Any]
) -> None:
    from ...agents.training_config import load_training
    from ...experiments.evaluation.scoring import can_be_exact
    from ...experiments.folders import fresh_folder
    from ...experiments.training import runs as training
    from ..terminal.progress import progress

    source = config or DEFAULT_CONFIG
    if resume:
        resume = resume.expanduser()
        source = str(resume / training.CONFIG)
        if config or out:
            raise InputError("--resume uses the run's own config and folder. Give no others.")
        if not Path(source).is_file():
            raise InputError(f"{resume}: not a run's folder, since it has no {training.CONFIG}.")
    settings, rules = load_training(source, **changes)
    training.check_training(settings, rules)
    folder = resume or fresh_folder(out, Path(source).stem)
    doing = "Resuming" if resume else "Training"
    errors.print(
        plain(f"{doing} {settings.learner} on {rules.name} with seed {settings.seed}, in {folder}")
    )
    if settings.evaluations and not can_be_exact(load_game(rules)):
        errors.print(plain(f"{rules.name} is too large for exact exploitability."))
    try:
        with progress() as report:

            def show(step: training.Step) -> None:
                if (measured := step.exploitability) is not None:
                    errors.print(f"Iteration {step.iteration}: exploitability {measured:.4f}")
                report(settings.learner, step.iteration, settings.iterations)

            policy = training.train(settings, rules, folder, show)
    except KeyboardInterrupt:
        if (latest := folder / training.LATEST).exists():
            errors.print(plain(f"Stopped. The policy so far is {latest}"), soft_wrap=True)
            errors.print(plain(f"To carry on: {training.resume_command(folder)}"), soft_wrap=True)
        raise
    except (OSError, SafetensorError) as error:
        raise InputError(
            f"{folder}: the run stopped: {str(error).removesuffix('.')}. "
            f"Put that right, then run: {training.resume_command(folder)}"
        ) from error
    console.print(plain(f"Wrote {policy}"), soft_wrap=True)


def _several(
    configs: list[str],
    numbers: range,
    out: Path | None,
    workers: int,
    address: str | None,
    changes: dict[str, Any],
) -> None:
    from ...agents.extras import require
    from ...agents.ray_cluster import needs_ray
    from ...experiments.evaluation.scoring import can_be_exact
    from ...experiments.folders import fresh_folder
    from ...experiments.training import seeds
    from ...experiments.training.runs import CONFIG
    from ..terminal.progress import progress

    runs, on_ray = seeds.planned(configs, numbers, **changes), needs_ray(workers, address)
    scenario = runs[0].scenario
    exact = can_be_exact(load_game(scenario))
    if exact:
        require("plots")
    folder = out and out.expanduser()
    if not (folder and any(folder.glob(f"*/{CONFIG}"))):
        folder = fresh_folder(folder, f"{runs[0].name}-seeds")
    runs = seeds.placed(runs, folder)
    left = [run for run in runs if not run.finished]
    errors.print(plain(f"Training {len(left)} of {len(runs)} runs on {scenario.name}, in {folder}"))
    if not exact:
        errors.print(
            plain(f"{scenario.name} is too large for exact figures, so there is no table.")
        )
    again = f"To carry on, give the same command with --out {folder}"
    try:
        with progress() as report:
            if on_ray and left:
                ended = seeds.finish_on_ray(left, workers, address)
            else:
                ended = seeds.finish_here(left, report)
            for run, failure in ended:
                end = f"FAILED: {failure.message}" if failure else "done"
                errors.print(plain(f"{run.folder.name}: {end}"), soft_wrap=True)
    except KeyboardInterrupt:
        errors.print(plain(f"Stopped. {again}"), soft_wrap=True)
        raise
    finished = [run for run in runs if run.finished]
    if exact and finished:
        _compare(finished, folder)
    if len(finished) < len(runs):
        failed = len(runs) - len(finished)
        errors.print(plain(f"{failed} run(s) failed, and are left out. {again}"), soft_wrap=True)
        raise typer.Exit(1)
    if not exact:
        console.print(plain(f"Wrote {folder}"), soft_wrap=True)


def _compare(runs: list[Any], folder: Path) -> None:
    from ...experiments.training.curves import FIGURE, TABLE, cells, write_curves

    table = write_curves(runs, folder).to_dict("records")
    rows = [{"learner": row["learner"]} | cells(row) for row in table]
    figures = {heading: itemgetter(heading) for heading in cells(table[0])}
    print_table(rows, ["learner"], figures, kept="learner")
    console.print(plain(f"Wrote {folder / TABLE} and {folder / FIGURE}"), soft_wrap=True)
