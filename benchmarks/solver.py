"""The solver's variants, beside LiteEFG's and OpenSpiel's on the same game."""

import contextlib
import io
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, NamedTuple

import pyspiel
import typer

from ssa_wargame.agents.extras import require
from ssa_wargame.agents.policies.openspiel_tree import tree_of
from ssa_wargame.agents.solver.anytime import run
from ssa_wargame.agents.solver.cfr import Solver
from ssa_wargame.agents.solver.form import SequenceForm, form_of
from ssa_wargame.agents.solver.variants import DEFAULT_VARIANT, MAX_ITERATIONS, VARIANTS
from ssa_wargame.app.terminal.consoles import errors
from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.envs.core import Engine, State, load_engine
from ssa_wargame.envs.interfaces.openspiel import Game, information_state, load_game

from .options import Json, ScenarioName, Seconds
from .timing import repeated, timed

PEER_ITERATIONS = 400
# LiteEFG's module, its strategy to measure, and the average that it recommends for that.
LITEEFG = {
    "CFR+": ("CFRplus", (), "linear-avg-iterate"),
    "DCFR": ("DCFR", ("average-iterate",), "last-iterate"),
    "PCFR+": ("PCFR", (), "linear-avg-iterate"),
}


class Row(NamedTuple):
    solver: str
    setup_seconds: float
    iteration_seconds: float
    iterations: int | None = None  # to the target; None if it was not run so far
    target_seconds: float | None = None
    times_slower: float | None = None  # than our default: to the target, or else an iteration


def solver(
    scenario: ScenarioName = "skirmish",
    target: Annotated[float, typer.Option(min=1e-9, help="The exploitability to reach.")] = 0.005,
    peers: Annotated[
        bool, typer.Option(help="They cannot hold a game as large as capstone.")
    ] = True,
    threads: Annotated[int, typer.Option(min=1, max=8, help="Ours. The peers have one.")] = 1,
    seconds: Seconds = 1,
    as_json: Json = False,
) -> None:
    """Time each of the solver's variants to a target, beside LiteEFG and OpenSpiel's CFR+."""
    game, theirs = load_game(scenario), []
    with errors.status("Timing each solver"):
        if peers:
            require("bench")
            theirs = [*_openspiel(game, seconds), *_liteefg(game.engine, target)]
        ours = {row.solver: row for row in _variants(game.engine, target, threads, seconds)}
    print_rows([_against(ours[DEFAULT_VARIANT], row) for row in (*ours.values(), *theirs)], as_json)


def _against(usual: Row, row: Row) -> Row:
    if row.target_seconds and usual.target_seconds:
        return row._replace(times_slower=row.target_seconds / usual.target_seconds)
    return row._replace(times_slower=row.iteration_seconds / usual.iteration_seconds)


def _each(step: Callable[[], object], seconds: float) -> float:
    def once() -> int:
        step()
        return 1

    return 1 / repeated(once, seconds).rate


def _variants(engine: Engine, target: float, threads: int, seconds: float) -> Iterator[Row]:
    """The time to the target includes the solver's own measurements on the way."""
    Solver(form_of(load_engine("drill"))).warm_up()
    form, setup = timed(SequenceForm.of, engine, threads)

    def solved(variant: str) -> tuple[Solver, bool]:
        own = Solver(form, variant)
        return own, run(own, target, iterations=MAX_ITERATIONS) == "target"

    for variant in VARIANTS:
        (own, reached), spent = timed(solved, variant)
        if spent < seconds:
            spent = _each(partial(solved, variant), seconds)
        figures = (own.iterations, spent) if reached else ()
        yield Row(variant, setup, _each(own.iterate, seconds), *figures)


def _openspiel(game: Game, seconds: float) -> Iterator[Row]:
    native, copied = timed(lambda: tree_of(game.engine).native)
    for name, rules, before in (("game in Python", game, 0.0), ("tree in C++", native, copied)):
        peer, setup = timed(pyspiel.CFRPlusSolver, rules)
        each = _each(peer.evaluate_and_update_policy, seconds)
        yield Row(f"OpenSpiel CFR+, {name}", before + setup, each)


def _liteefg(engine: Engine, target: float) -> Iterator[Row]:
    """Its own measurements of exploitability are not timed."""
    import LiteEFG

    def loaded(module: str) -> tuple[Any, Any]:
        with contextlib.redirect_stdout(io.StringIO()):
            graph = import_module(f"LiteEFG.baselines.{module}").graph()
        env = LiteEFG.FileEnv(str(path), traverse_type="Enumerate")
        env.set_graph(graph)
        return graph, env

    def iterate(graph: Any, env: Any, which: tuple[str, ...]) -> None:
        graph.update_graph(env)
        env.update_strategy(graph.current_strategy(*which))

    with TemporaryDirectory() as folder:
        path = Path(folder) / "game.openspiel"
        _, written = timed(lambda: path.write_text(_liteefg_game(engine), encoding="utf-8"))
        for name, (module, which, average) in LITEEFG.items():
            (graph, env), setup = timed(loaded, module)
            done, spent, reached = 0, 0.0, False
            while done < PEER_ITERATIONS and not reached:
                spent += timed(iterate, graph, env, which)[1]
                nash_conv = sum(env.exploitability(graph.current_strategy(*which), average))
                done, reached = done + 1, nash_conv / 2 <= target
            figures = (done, spent) if reached else ()
            yield Row(f"LiteEFG {name}", written + setup, spent / done, *figures)


def _liteefg_game(engine: Engine) -> str:
    """The tree in LiteEFG's text format. Its own converter is slower, and writes to `~`."""
    lines = ["# Opt {", "#     openspiel,", "#     players: 2,", "# }"]
    infosets: dict[tuple[int, str], list[str]] = {}
    stack: list[tuple[str, State]] = [("n", engine.opening())]
    while stack:
        name, state = stack.pop()
        moves = engine.legal_actions(state.position)
        if state.over:
            lines.append("node {} leaf payoffs 1={!r} 2={!r}".format(name, *state.returns))
        elif (side := state.mover) is None:
            outcomes = dict(engine.chance_outcomes(state.position))
            moves = tuple(outcomes)
            odds = " ".join(f"{name}_{move}={p!r}" for move, p in outcomes.items())
            lines.append(f"node {name} chance actions {odds}")
        else:
            children = " ".join(f"{name}_{move}" for move in moves)
            lines.append(f"node {name} player {side + 1} actions {children}")
            known = information_state(engine.view(state, side))
            infosets.setdefault((side + 1, known), []).append(name)
        stack += [(f"{name}_{move}", engine.apply(state, move)) for move in moves]
    for number, ((player, _), nodes) in enumerate(infosets.items()):
        lines.append(f"infoset pl{player}_{number}__ nodes {' '.join(nodes)}")
    return "\n".join(lines) + "\n"
