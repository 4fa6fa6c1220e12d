"""The `ssa-wargame` command. Each subcommand has its own module, which imports lazily."""

import sys
from io import TextIOWrapper

import typer

from ..adjudicator import ModelError
from ..envs import InputError
from .adapt import adapt
from .baselines import baselines
from .bench import bench
from .bench_orbits import orbits
from .bench_teams import assets, teams
from .bench_words import words
from .cross_play import cross_play
from .doctor import doctor
from .evaluate import evaluate
from .exploit import exploit
from .figures import figures
from .play import play
from .precedents import precedents
from .price import cards, price
from .qualify import qualify
from .records import replay, verify
from .review import review
from .rule import rule
from .run import compare, run
from .scenario import scenario
from .serve import serve
from .solve import solve
from .terminal import errors, plain
from .train import train

app = typer.Typer(
    help="Blue's SENTINEL satellites try to catch Red's NOMAD-7 as it sneaks close.",
    no_args_is_help=True,
    add_completion=False,
    # Tracebacks with local variables would show hidden state.
    pretty_exceptions_enable=False,
)
app.command()(play)
app.command()(serve)
app.command()(rule)
app.command()(replay)
app.command()(verify)
app.command()(doctor)
app.command()(qualify)
app.command()(adapt)
app.add_typer(precedents, name="precedents")
app.command()(review)
app.command()(solve)
app.command()(evaluate)
app.command()(price)
app.command()(exploit)
app.command()(train)
app.command()(cross_play)
app.command()(baselines)
app.command()(run)
app.command()(compare)
app.command()(figures)
app.add_typer(scenario, name="scenario")
bench.command()(words)
bench.command()(teams)
bench.command()(assets)
bench.command()(orbits)
bench.command()(cards)
app.add_typer(bench, name="bench")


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
