"""One measure of one checkout, for `beside`. It prints the seconds of each thing that it times.

python -m benchmarks.probe CHECKOUT MEASURE SCENARIO SECONDS

It uses only the public interface, which every release has.
"""

import io
import json
import sys
from contextlib import redirect_stdout, suppress
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path

from .random_play import aec_games, batch_steps, from_masks, openspiel_games
from .timing import repeated, timed

MEASURES = ("aec", "asset", "openspiel", "batch", "solve")
MILLION = 1e6


def measured(measure: str, scenario: str, seconds: float) -> dict[str, float]:
    from ssa_wargame.envs import load_game, ssa_proximity_v0

    if measure == "solve":
        return _solved(scenario)
    found = {}
    if measure == "batch":
        env, found["batch, building its tables"] = timed(ssa_proximity_v0.batch_env, scenario)
        work = batch_steps(env)
    elif measure == "openspiel":
        work = openspiel_games(load_game(scenario), 0)
    else:
        env = ssa_proximity_v0.env(scenario, control="asset" if measure == "asset" else "side")
        work = aec_games(env, from_masks(0), 0)
    return found | {f"{measure}, a million steps": MILLION / repeated(work, seconds).rate}


def _solved(scenario: str) -> dict[str, float]:
    from ssa_wargame.app.cli import main

    def solve(name: str) -> dict[str, float]:
        sys.argv[1:] = ["solve", name, "--no-save", "--json"]
        with redirect_stdout(printed := io.StringIO()), suppress(SystemExit):
            main()
        return json.loads(printed.getvalue())

    solve("drill")  # compiles the kernels, or loads them
    found = solve(scenario)
    return {
        "solve, building its tables": found["setup_seconds"],
        "solve, an iteration": found["iteration_seconds"],
        "solve, in all": found["seconds"],
    }


def _import_from(checkout: Path) -> None:
    """Make this checkout `ssa_wargame`, in place of the one that is installed."""
    spec = ModuleSpec("ssa_wargame", None, is_package=True)
    spec.submodule_search_locations = [str(checkout)]
    sys.modules[spec.name] = module_from_spec(spec)
    from ssa_wargame import envs

    assert Path(envs.__file__).is_relative_to(checkout), f"{envs.__file__} was imported instead"


if __name__ == "__main__":
    _import_from(Path(sys.argv[1]))
    print(json.dumps(measured(sys.argv[2], sys.argv[3], float(sys.argv[4]))))
