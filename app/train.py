"""`ssa-wargame train`: a config in, a policy file out."""

from pathlib import Path
from typing import Annotated

import typer

from .terminal import console, errors, plain


def train(
    config: Annotated[str, typer.Argument(help="A training config's name or path.")] = "ppo-drill",
    out: Annotated[
        Path | None, typer.Option(help="A new or empty folder; by default one under runs.")
    ] = None,
    scenario: Annotated[str | None, typer.Option(help="Replaces the config's scenario.")] = None,
    seed: Annotated[int | None, typer.Option(help="Replaces the config's seed.")] = None,
    iterations: Annotated[int | None, typer.Option(help="Replaces the config's number.")] = None,
) -> None:
    """Train Blue and Red against each other with RLlib's PPO, and export the policy."""
    from ..agents.extras import require
    from ..agents.training_config import load_training
    from ..experiments import training
    from ..experiments.folders import fresh_folder
    from .progress import progress

    settings, rules = load_training(config, scenario=scenario, seed=seed, iterations=iterations)
    require("train")
    folder = fresh_folder(out, Path(config).stem)
    errors.print(plain(f"Training on {rules.name} with seed {settings.seed}, into {folder}"))
    try:
        with progress() as report:
            policy = training.train(
                settings, rules, folder, lambda done: report("PPO", done, settings.iterations)
            )
    except KeyboardInterrupt:
        if (latest := folder / training.LATEST).exists():
            errors.print(plain(f"Stopped. The policy so far is {latest}"))
        raise
    console.print(plain(f"Wrote {policy}"), soft_wrap=True)
