"""`ssa-wargame adapt`."""

from functools import partial
from pathlib import Path
from typing import Annotated, cast

import typer

from ....envs.core import InputError, load_scenario
from ....envs.files import read_lines
from ....envs.proximity.scenario import Settings
from ...terminal.consoles import console, errors, plain
from ..options import SettingsOption


def adapt(
    out: Annotated[Path, typer.Option(help="The file to write.")],
    moves: Annotated[
        list[Path] | None,
        typer.Argument(help="Marked moves to add to the shipped ones; with --judge, δ-NLI lines."),
    ] = None,
    judge: Annotated[
        bool, typer.Option("--judge", help="Tune the judge of reasons and precedents instead.")
    ] = False,
    matrix: Annotated[
        bool, typer.Option("--matrix", help="Tune the judge for matrix games instead.")
    ] = False,
    passes: Annotated[int, typer.Option(min=1, max=100, help="For the encoder.")] = 3,
    seed: int = 0,
    settings: SettingsOption = None,
) -> None:
    """Tune the sentence encoder to read moves, as the shipped adapter was.

    Only the proximity game has an adapter. Other games read with the untuned encoder.
    """
    from ....adjudicator import load_settings
    from ....adjudicator.procedure import require_packages

    require_packages()
    if out.exists() or not out.parent.is_dir():
        raise InputError(f"{out}: give a new file, in a folder that exists.")
    chosen = load_settings(settings)
    token_env = chosen.model.hub_token_env
    if judge or matrix:
        _tune_judge(chosen.judge, token_env, moves or [], seed, out, matrix)
        return
    from ....adjudicator.proximity.corpus import SHIPPED, read_marked
    from ....adjudicator.proximity.tuning import tune
    from ....adjudicator.reading.encoder import SentenceEncoder

    scenario = cast(Settings, load_scenario())
    files = [*sorted(SHIPPED.glob("*.txt")), *(moves or ())]
    marked = [move for file in files for move in read_marked(file, scenario.effects)]
    encoder = SentenceEncoder(chosen.encoder, lambda text: errors.print(plain(text)), token_env)

    def report(number: int, loss: float) -> None:
        console.print(f"Pass {number} of {passes} over {len(marked):,} moves: loss {loss:.3f}")

    tune(encoder, scenario, marked, passes, seed, report).save(out)
    console.print(plain(f"Wrote {out}. Name it as `adapter` in the settings, and run `qualify`."))


def _tune_judge(
    name: str, token_env: str | None, files: list[Path], seed: int, out: Path, matrix: bool
) -> None:
    import torch

    from ....adjudicator.matrix import lessons
    from ....adjudicator.weighing.judge import SHIPPED, Network
    from ....adjudicator.weighing.questions import IN_CATALOGUE, IN_MATRIX
    from ....adjudicator.weighing.tuning import Defeasible, passes_for, tune

    people = [line for file in files for line in read_lines(file, Defeasible)]
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        network = Network(name, lambda text: errors.print(plain(text)), token_env)

    def report(question: str, number: int, loss: float) -> None:
        console.print(f"Pass {number} on {question}: loss {loss:.3f}")

    questions = IN_MATRIX if matrix else IN_CATALOGUE
    if matrix:
        network.load(SHIPPED)
        for new, old in lessons.FROM.items():
            network.tunings[new].load_state_dict(network.tunings[old].state_dict())
    for question in questions:
        if matrix:
            passes = lessons.passes_for(question, seed)
        else:
            passes = passes_for(question, load_scenario().effects, people, seed)
        tune(network, question, passes, seed, partial(report, question))
    network.save(out, questions)
    console.print(
        plain(f"Wrote {out}. Name it as `judge_tuning` in the settings, and run `qualify`.")
    )
