"""`ssa-wargame train`: a config in, a policy file out."""

from pathlib import Path
from typing import Annotated

import typer
from safetensors import SafetensorError

from ...envs.core import InputError
from ...envs.interfaces.openspiel import load_game
from ..terminal.consoles import console, errors, plain

DEFAULT_CONFIG = "ppo-drill"


def train(
    config: Annotated[
        str | None,
        typer.Argument(help="A training config's name or path.", show_default=DEFAULT_CONFIG),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="A new or empty folder; by default one under runs.")
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(help="A run's folder, to carry on from its last checkpoint.")
    ] = None,
    scenario: Annotated[str | None, typer.Option(help="Replaces the config's scenario.")] = None,
    seed: Annotated[int | None, typer.Option(help="Replaces the config's seed.")] = None,
    iterations: Annotated[int | None, typer.Option(help="Replaces the config's number.")] = None,
    address: Annotated[
        str | None, typer.Option(help="For RLlib: a running Ray cluster, as HOST:PORT.")
    ] = None,
) -> None:
    """Train both sides, or their teams of assets, and export the policy."""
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
    settings, rules = load_training(
        source, scenario=scenario, seed=seed, iterations=iterations, address=address
    )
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
