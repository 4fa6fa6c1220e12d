"""The environments' speed, beside PettingZoo's tic-tac-toe and OpenSpiel's C++ Leduc poker."""

from importlib.util import find_spec
from typing import Annotated, Any, NamedTuple

import pyspiel
import typer

from ssa_wargame.app.terminal.consoles import errors, plain
from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.envs import InputError, ssa_proximity_v0
from ssa_wargame.envs.core.loading import DEFAULT_SCENARIO
from ssa_wargame.envs.interfaces import makers

from .options import Json, ScenarioName, Seconds, Seed
from .random_play import aec_games, batch_steps, from_masks, from_spaces, openspiel_games
from .timing import Work, raced, timed

TICTACTOE, LEDUC = "tictactoe_v3", "leduc_poker"
PEERS = {"aec": TICTACTOE, "aec by asset": TICTACTOE, "batch": LEDUC, "batch by asset": LEDUC}


class Row(NamedTuple):
    environment: str
    peer: str
    steps_a_second: float
    peer_steps_a_second: float
    ratio: float


def environments(
    scenario: ScenarioName = DEFAULT_SCENARIO,
    seconds: Seconds = 5,
    games: Annotated[int, typer.Option(min=1, max=2**18, help="In the batch.")] = 4096,
    by_asset: Annotated[bool, typer.Option(help="Also time control by asset.")] = False,
    same_sampler: Annotated[
        bool, typer.Option(help="Draw actions with random.choice, not from each action space.")
    ] = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Time the AEC environment beside tic-tac-toe, and the batch one beside Leduc poker."""

    def aec(env: Any) -> Work:
        return aec_games(env, from_masks(seed) if same_sampler else from_spaces(env, seed), seed)

    rivals = {TICTACTOE: aec(_tictactoe()), "aec": aec(makers.env(scenario))}
    if by_asset:
        rivals["aec by asset"] = aec(ssa_proximity_v0.env(scenario, control="asset"))
    batch, setup = timed(lambda: makers.batch_env(scenario, games, seed))
    rivals |= {"batch": batch_steps(batch), LEDUC: openspiel_games(pyspiel.load_game(LEDUC), seed)}
    if by_asset:
        assets = makers.batch_env(scenario, games, seed, control="asset")
        rivals["batch by asset"] = batch_steps(assets)
    rates = {name: timing.rate for name, timing in raced(rivals, seconds).items()}
    pairs = ((name, peer) for name, peer in PEERS.items() if name in rates)
    print_rows([Row(a, b, rates[a], rates[b], rates[a] / rates[b]) for a, b in pairs], as_json)
    errors.print(plain(f"The batch has {games:,} games, and took {setup:.1f} s to make."))


def _tictactoe() -> Any:
    if find_spec("pygame") is None:
        raise InputError("PettingZoo's tic-tac-toe needs pygame. Run: pip install pygame-ce")
    from pettingzoo.classic.tictactoe import tictactoe

    return tictactoe.env()
