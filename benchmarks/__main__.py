"""`python -m benchmarks NAME`."""

import sys

import typer

from ssa_wargame.app.cli import options
from ssa_wargame.app.terminal.consoles import errors, plain
from ssa_wargame.envs.core import InputError

from .beside import beside
from .counter_drone.advice import advice
from .counter_drone.sampling import drone_sampling, drone_solvers
from .environments import environments
from .exceptions import exceptions, limit
from .figures import figures
from .matrix import matrix_pace, matrix_rulings
from .policy import policy
from .proximity.assets import assets
from .proximity.class_load import class_load
from .proximity.class_rush import class_rush
from .proximity.orbits import orbits
from .proximity.recovery import recovery
from .proximity.scaling import scaling
from .proximity.teams import teams
from .solver import solver
from .staff.critique import staff_critique
from .staff.obedience import staff_obedience
from .staff.pace import staff_pace
from .words import words

COMMANDS = {
    "Speed": [environments, solver, policy, beside],
    "Strength of play": [exceptions, limit, words],
    "The proximity game": [scaling, recovery, assets, teams, orbits, class_load, class_rush],
    "The counter-drone game": [advice, drone_sampling, drone_solvers],
    "Matrix games": [matrix_rulings, matrix_pace],
    "The staff": [staff_critique, staff_obedience, staff_pace],
    "The docs": [figures],
}

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.callback(help="Measure on this machine.")(options)
for panel, commands in COMMANDS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)

if __name__ == "__main__":
    try:
        app(prog_name="python -m benchmarks")
    except (InputError, OSError) as error:
        errors.print(plain(f"Error: {error}"))
        sys.exit(2)
