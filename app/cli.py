"""The `ssa-wargame` command. Each subcommand has its own module, which imports lazily."""

import sys
from io import TextIOWrapper
from typing import Annotated, Any

import typer

from ..adjudicator import ModelError
from ..envs.core import InputError
from ..envs.core.games import load_plugin
from .commands.advise import advise
from .commands.baselines import baselines
from .commands.cross_play import cross_play
from .commands.doctor import doctor
from .commands.evaluate import evaluate
from .commands.exploit import exploit
from .commands.matrix import import_game
from .commands.play import play
from .commands.precedents import precedents
from .commands.price import price
from .commands.proximity.adapt import adapt
from .commands.proximity.qualify import qualify
from .commands.proximity.scenario_build import build, draw
from .commands.records import replay, verify
from .commands.review import review
from .commands.rule import rule
from .commands.run import compare, run
from .commands.scenario import scenario
from .commands.serve import serve
from .commands.solve import solve
from .commands.staffing import WithOptionalStaff
from .commands.train import train
from .terminal.consoles import errors, plain

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    # Tracebacks with local variables would show hidden state.
    pretty_exceptions_enable=False,
)


@app.callback()
def options(
    plugin: Annotated[
        list[str] | None,
        typer.Option(help="A module or a .py file with a game of your own.", metavar="MODULE"),
    ] = None,
) -> None:
    """Wargames with orders in plain English, learned forces and an exact solver."""
    for source in plugin or ():
        load_plugin(source)


scenario.command()(build)
scenario.command()(draw)
scenario.command("import")(import_game)
COMMANDS: dict[str, list[Any]] = {
    "For players": [play, review, replay, verify, advise],
    "For instructors and umpires": [serve, precedents, rule, scenario, price],
    "For researchers": [solve, evaluate, train, run, compare, cross_play, exploit, baselines],
    "For whoever runs the model": [doctor, qualify, adapt],
}
for users, commands in COMMANDS.items():
    for command in commands:
        if isinstance(command, typer.Typer):
            name = "scenario" if command is scenario else "precedents"
            app.add_typer(command, name=name, rich_help_panel=users)
        else:
            kind = WithOptionalStaff if command is play else None
            app.command(rich_help_panel=users, cls=kind)(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            # Redirected on Windows, a stream would get a code page that lacks many of our signs.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="replace")
    try:
        app(prog_name="ssa-wargame")
    except (InputError, ModelError, OSError) as error:
        errors.print(plain(f"Error: {error}"))
        sys.exit(2)
