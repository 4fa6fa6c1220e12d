"""`ssa-wargame evaluate`: how much a best response gains against a policy."""

import json
from itertools import count
from pathlib import Path
from time import perf_counter
from typing import Annotated, Any

import typer

from ...envs.core import InputError, Side, load_scenario
from ...envs.core.games import built_in_games, known_games
from ...envs.core.loading import DEFAULT_SCENARIO, without_preset
from ...envs.files import shipped_names
from ...envs.interfaces.openspiel import Game, load_game
from ...envs.tables import check_two_sides
from ..terminal.consoles import console, errors, plain
from ..terminal.rows import estimated

GAMES = 200
Outcome = tuple[dict[str, Any], list[str]]  # for JSON, and for people


def evaluate(
    policy: Annotated[str, typer.Argument(help="A name, a policy file, or module:factory.")],
    scenario: Annotated[
        str | None,
        typer.Option(help="A name or a path.", show_default="a policy file's own, or capstone"),
    ] = None,
    against: Annotated[
        str | None, typer.Option(help="Also give the score against this policy, in each seat.")
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(min=2, help="Play this many games in each seat, in place of exact figures."),
    ] = None,
    carry: Annotated[
        bool,
        typer.Option(
            "--carry", help="Take the policy from this scenario without its cards and lost reports."
        ),
    ] = False,
    with_exception: Annotated[
        bool,
        typer.Option(
            "--with-exception",
            help="Also give what a best response wins with one well-chosen exception.",
        ),
    ] = False,
    seed: Annotated[int, typer.Option(min=0, help="For played games.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Compute a policy's exact exploitability: half of NashConv, and 0 at equilibrium.

    With --against it also gives two cells of `cross-play`. With --games it gives only those.
    """
    from ...agents.policies.loading import SOLVERS
    from ...exercise.players import load_player
    from ...experiments.evaluation.scoring import too_slow

    game = load_game(scenario or made_for(policy))
    with errors.status("Loading the policy"):
        player = load_player(policy, game, carry)
        sampled = games is not None or too_slow([player])
        against = against or ("cfr" if sampled else None)
        rival = load_player(against, game, carry and against not in SOLVERS) if against else None
    if sampled or too_slow([rival]):
        if with_exception:
            raise InputError(
                "--with-exception is an exact figure. It cannot go with --games, or with a policy "
                "that is too slow to ask at every decision."
            )
        figures, lines = _sampled(game, player, rival, str(against), games or GAMES, seed)
    else:
        figures, lines = _exact(game, player, rival, against)
        if with_exception:
            lines += _with_exception(game, player, figures)
    name = game.scenario.name
    if as_json:
        typer.echo(json.dumps({"policy": policy, "scenario": name} | figures))
    else:
        console.print(plain(f"{policy} on {name}: " + "\n".join(lines)), soft_wrap=True)


def made_for(policy: str) -> str:
    """The shipped scenario that a force or a policy file learned, or else the usual one."""
    from ...agents import POLICY_NAMES
    from ...agents.policies.policy_file import read_header
    from ...agents.policies.tactics import shipped_forces, tactics_of

    usual = (game.usual() for game in built_in_games())
    shipped = [DEFAULT_SCENARIO, *usual, *shipped_names("scenarios")]
    for name in shipped if policy in shipped_forces() else ():
        if tactics_of(load_scenario(name)).trained_force(policy) == policy:
            return name
    try:
        name = "" if policy in POLICY_NAMES else read_header(Path(policy)).scenario
    except (InputError, ValueError):  # loading it will say what is wrong
        name = ""
    return name if without_preset(name)[0] in (*shipped, *known_games()) else DEFAULT_SCENARIO


def _exact(game: Game, player: Any, rival: Any, against: str | None) -> Outcome:
    from ...agents.solver.memory import check_scenario
    from ...experiments.evaluation.scoring import Exact

    check_two_sides(game.engine)
    try:
        check_scenario(game.engine)
    except InputError as error:
        raise InputError(
            f"{error} Or play games: --against doctrine --games {GAMES}. "
            "For a lower bound from a trained response, use `exploit`."
        ) from None
    from ...agents.solver.cfr import Solver

    with errors.status(f"Compiling {game.scenario.name} to tables") as status:
        asked = 0

        def on_asked(more: int) -> None:
            nonlocal asked
            asked += more
            status.update(f"Asked the policy at {asked:,} information sets")

        exact = Exact(game, on_asked)
        Solver(exact.form).warm_up()
        start = perf_counter()
        found = exact.evaluate(player, player)
        seconds, value = perf_counter() - start, exact.game_value()
        match = exact.match(player, rival) if against else None
    figures: dict[str, Any] = {"exploitability": found.exploitability, "value": found.value}
    figures["seconds"], label = seconds, game.scenario.label
    lines = [f"exploitability {found.exploitability:.4f}"]
    for side, sign, worst in ((Side.BLUE, -1, -found.ceiling), (Side.RED, 1, found.floor)):
        # A side's own exploitability is measured from the game's value, which needs a solution.
        loss = None if value is None else max(0.0, sign * value - worst)
        figures[side.key] = {"worst_score": worst, "exploitability": loss}
        below = "" if loss is None else f", {loss:.4f} below the equilibrium"
        lines.append(f"As {label(side)}, against a best response: {worst:+.4f}{below}")
    if value is None:
        lines.append("For each side's own exploitability, run solve once with its defaults.")
    if match:
        figures["against"] = {"policy": against} | {side.key: match[side].mean for side in Side}
        scores = (f"{match[side].mean:+.4f} as {label(side)}" for side in Side)
        lines.append(f"Against {against}: {', '.join(scores)}")
    return figures, lines


def _with_exception(game: Game, player: Any, figures: dict[str, Any]) -> list[str]:
    """Adds to the exact figures, and returns the lines to add."""
    from ...experiments.evaluation.one_exception import against_each
    from ..terminal.progress import progress

    with progress() as report:
        done, start = count(), perf_counter()
        (found,) = against_each(
            game,
            [player],
            on_effect=lambda name: report("Effects", next(done), len(game.scenario.effects)),
        )
    figures |= {"one_exception": found.with_one, "one_exception_seconds": perf_counter() - start}
    lines = [
        f"With one well-chosen exception a best response wins {found.with_one:z.4f} a game, "
        f"which is {found.with_one - found.without:z.4f} more."
    ]
    for side in Side:
        won = found[side.opponent]
        gains = {name: max(0.0, score - won.without) for name, score in won.by_effect.items()}
        figures[side.key]["one_exception"] = {
            "worst_score": -won.with_one,
            "worst_score_if_secret": -won.if_secret,
            "loss_by_effect": gains,
        }
        ranked = sorted(gains, key=gains.__getitem__, reverse=True)[:3]
        losses = ", ".join(f"{name} {gains[name]:.4f}" for name in ranked) or "none"
        lines.append(
            f"As {game.scenario.label(side)}, against it: {-won.with_one:+.4f}. "
            f"The most that one effect adds: {losses}"
        )
    return lines


def _sampled(game: Game, player: Any, rival: Any, against: str, games: int, seed: int) -> Outcome:
    from ...experiments.evaluation.scoring import Sampled
    from ..terminal.progress import progress

    with progress() as report:
        done = count(1)
        scorer = Sampled(game, games, seed, on_game=lambda: report("Games", next(done), 2 * games))
        match = scorer.match(player, rival)
    loss = match.lead.negated()
    lines = [
        f"{games} games in each seat against {against}, with 95% intervals",
        *(f"As {game.scenario.label(side)}: {estimated(match[side])}" for side in Side),
        f"Loss a game, over both seats: {estimated(loss)}",
        "A best response would gain at least that loss.",
    ]
    parts = {"blue": match.as_blue, "red": match.as_red, "loss": loss}
    sampled = {"against": against, "games": games} | {k: v._asdict() for k, v in parts.items()}
    return {"exploitability": None, "sampled": sampled}, lines
