"""`ssa-wargame adapt`."""

from pathlib import Path
from typing import Annotated

import typer

from ..envs import InputError, load_scenario
from .options import SettingsOption
from .terminal import console, errors, plain


def adapt(
    out: Annotated[Path, typer.Option(help="The file to write.")],
    moves: Annotated[
        list[Path] | None, typer.Argument(help="Files of marked moves, to add to the shipped ones.")
    ] = None,
    passes: Annotated[int, typer.Option(min=1, max=100)] = 3,
    seed: int = 0,
    settings: SettingsOption = None,
) -> None:
    """Tune the sentence encoder to read moves, as the shipped adapter was."""
    from ..adjudicator import load_settings
    from ..adjudicator.procedure import require_packages

    require_packages()
    from ..adjudicator.corpus import SHIPPED, read_marked
    from ..adjudicator.encoder import SentenceEncoder
    from ..adjudicator.tuning import tune

    if out.exists() or not out.parent.is_dir():
        raise InputError(f"{out}: give a new file, in a folder that exists.")
    scenario = load_scenario()
    files = [*sorted(SHIPPED.glob("*.txt")), *(moves or ())]
    marked = [move for file in files for move in read_marked(file, scenario.effects)]
    encoder = SentenceEncoder(load_settings(settings).encoder, lambda t: errors.print(plain(t)))

    def report(number: int, loss: float) -> None:
        console.print(f"Pass {number} of {passes} over {len(marked):,} moves: loss {loss:.3f}")

    tune(encoder, scenario, marked, passes, seed, report).save(out)
    console.print(plain(f"Wrote {out}. Name it as `adapter` in the settings, and run `qualify`."))
