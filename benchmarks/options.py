"""The options that several benchmarks have. With --json, each prints `{"rows": [...]}`."""

from pathlib import Path
from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
ScenarioName = Annotated[str, typer.Option(help="A scenario's name or path.")]
Seconds = Annotated[float, typer.Option(min=0, max=3600, help="For each thing that is timed.")]
Seed = Annotated[int, typer.Option(min=0, help="Seeds the dice and the actions.")]
Seeds = Annotated[int, typer.Option(min=1, max=100, help="Runs of each, from seed 0.")]
Runs = Annotated[Path, typer.Option(help="Runs found here are resumed.")]
NewFolder = Annotated[
    Path | None, typer.Option(help="A new or empty folder.", show_default="one under runs")
]
