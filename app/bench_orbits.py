"""`ssa-wargame bench orbits`."""

import json
from typing import Annotated

import typer

from .bench import Json
from .terminal.consoles import console, errors


def orbits(
    objects: Annotated[int, typer.Option(min=20, max=100_000, help="In each file.")] = 30_000,
    as_json: Json = False,
) -> None:
    """Time picking the campaign's objects from a large file of elements, in each format."""
    from ..experiments.catalogue_speed import TARGET_SECONDS, time_catalogues

    with errors.status("Writing and reading each format"):
        rows = time_catalogues(objects)
    if as_json:
        typer.echo(json.dumps({"rows": [row._asdict() for row in rows]}))
        return
    for row in rows:
        console.print(
            f"{row.format:<5}{row.megabytes:5.1f} MB: picked in {row.pick_seconds:.1f} s, "
            f"whole build in {row.build_seconds:.1f} s"
        )
    console.print(f"The target for picking from 30,000 is {TARGET_SECONDS} s.")
