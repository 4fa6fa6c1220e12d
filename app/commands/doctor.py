"""`ssa-wargame doctor`."""

from typing import Annotated

import typer
from rich.table import Table

from ...envs.core import load_scenario
from ..terminal.consoles import console, errors, plain
from .options import BackendOption, HostOption, ModelOption, SettingsOption, chosen_settings

SAMPLE_MOVE = "Have {} look around with its telescope."


def doctor(
    trial: Annotated[
        bool, typer.Option("--try", help="Also download and load the models, and read one move.")
    ] = False,
    backend: BackendOption = None,
    model: ModelOption = None,
    host: HostOption = None,
    settings: SettingsOption = None,
) -> None:
    """Check the set-up, and recommend a model for this machine."""
    from ...adjudicator import Adjudicator
    from ...adjudicator.checkup import findings
    from ...exercise.turn.dry_run import Spoken, dry_run
    from ..terminal.keyboard import say

    chosen = chosen_settings(settings, backend, model, host)
    found = list(findings(chosen))
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for finding in found:
        mark, style = ("ok", None) if finding.ok else ("PROBLEM", "yellow")
        table.add_row(mark, finding.subject, plain(finding.text), style=style)
    console.print(table)
    if not all(finding.ok for finding in found):
        raise typer.Exit(1)
    if trial:
        adjudicator = Adjudicator.open(load_scenario(), chosen, say)
        with errors.status("The model reads the rules"):
            adjudicator.warm_up()
            adjudicator.warm_up_model(always=True)
        move = SAMPLE_MOVE.format(adjudicator.scenario.target_name(1))
        line = dry_run(adjudicator, Spoken(side="blue", text=move))
        say(f'"{move}"', *line["explanation"], f"That took {line['seconds']:.1f} s.")
