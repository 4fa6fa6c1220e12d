"""The `ssa-wargame` command. Each subcommand has its own module, which imports lazily."""

import sys

import typer

from ..envs import InputError
from .terminal import errors, plain

app = typer.Typer(
    help="Blue's SENTINEL satellites try to catch Red's NOMAD-7 as it sneaks close.",
    no_args_is_help=True,
    add_completion=False,
    # Tracebacks with local variables would show hidden state.
    pretty_exceptions_enable=False,
)


def main() -> None:
    try:
        app(prog_name="ssa-wargame")
    except InputError as error:
        errors.print(plain(f"Error: {error}"))
        sys.exit(2)
