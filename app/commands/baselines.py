"""`ssa-wargame baselines`: every built-in agent's exact exploitability, as a table and a plot."""

from pathlib import Path
from typing import Annotated

import typer
from rich.table import Column, Table

from ..terminal.consoles import console, plain


def baselines(
    out: Annotated[
        Path | None, typer.Option(help="A new or empty folder; by default one under runs.")
    ] = None,
    scenario: Annotated[str, typer.Option(help="A scenario's name or path.")] = "drill",
    ppo: Annotated[
        str, typer.Option(help="A training config to run, or a trained .safetensors file.")
    ] = "ppo-drill",
    cfr_iterations: Annotated[
        int | None, typer.Option(min=1, help="For OpenSpiel's algorithms; by default, 300.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Replaces the training config's seed.")] = None,
) -> None:
    """Compare random play, doctrine, each CFR and PPO by exact exploitability.

    It is `evaluate` for each of them, after solving and training, with a plot.
    """
    from ...agents.policies.openspiel_cfr import ITERATIONS
    from ...experiments.evaluation.baselines import run_baselines
    from ..terminal.progress import progress

    with progress() as report:
        rows, folder = run_baselines(scenario, ppo, cfr_iterations or ITERATIONS, seed, out, report)
    numbers = (
        Column(name, justify="right") for name in ("exploitability", "iterations", "seconds")
    )
    table = Table("policy", *numbers, box=None)
    for row in rows:
        seconds = "" if row.seconds is None else f"{row.seconds:.3g}"
        table.add_row(row.policy, f"{row.exploitability:.4f}", str(row.iterations or ""), seconds)
    console.print(table)
    console.print(plain(f"Wrote the table and the plot to {folder}"), soft_wrap=True)
