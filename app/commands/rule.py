"""`ssa-wargame rule`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from ...envs.core import load_scenario
from ...envs.files import read_lines
from ..terminal.consoles import errors, plain
from .options import BackendOption, HostOption, ModelOption, SettingsOption, chosen_settings


def rule(
    file: Annotated[Path, typer.Argument(help='JSON Lines of {"side", "text"}.')],
    scenario: Annotated[str, typer.Option(help="A name or a file.")] = "capstone",
    prose: Annotated[
        bool, typer.Option("--prose", help="Also have the model word its reason for each ruling.")
    ] = False,
    backend: BackendOption = None,
    model: ModelOption = None,
    host: HostOption = None,
    settings: SettingsOption = None,
) -> None:
    """Rule on moves in the opening position, as a dry run. Prints a JSON line for each."""
    from ...adjudicator import Adjudicator
    from ...exercise.turn.dry_run import Spoken, dry_run

    rules = load_scenario(scenario)
    moves = read_lines(file, Spoken.in_game(rules))
    chosen = chosen_settings(settings, backend, model, host).model_copy(update={"prose": prose})
    if moves:
        adjudicator = Adjudicator.open(rules, chosen, lambda text: errors.print(plain(text)))
        adjudicator.warm_up()
        for move in moves:
            print(json.dumps(dry_run(adjudicator, move)), flush=True)
