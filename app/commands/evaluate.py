"""`ssa-wargame evaluate`: how much a best response gains against a policy."""

import json
from pathlib import Path
from time import perf_counter
from typing import Annotated, Any

import typer

from ...envs.core import InputError, Side
from ...envs.core.loading import DEFAULT_SCENARIO, without_preset
from ...envs.files import shipped_names
from ...envs.interfaces.openspiel import Game, load_game
from ..terminal.consoles import console, errors, plain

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
    seed: Annotated[int, typer.Option(min=0, help="For played games.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Compute a policy's exact exploitability: half of NashConv, and 0 at equilibrium."""
    from ...agents.policies.loading import SOLVERS
    from ...exercise.players import load_player

    game = load_game(scenario or made_for(policy))
    with errors.status("Loading the policy"):
        player = load_player(policy, game, carry)
        sampled = games is not None or getattr(player, "slow", False)
        against = against or ("cfr" if sampled else None)
        rival = load_player(against, game, carry and against not in SOLVERS) if against else None
    if sampled or getattr(rival, "slow", False):
        figures, lines = _sampled(game, player, rival, str(against), games or GAMES, seed)
    else:
        figures, lines = _exact(game, player, rival, against)
    name = game.scenario.name
    if as_json:
        typer.echo(json.dumps({"policy": policy, "scenario": name} | figures))
    else:
        console.print(plain(f"{policy} on {name}: " + "\n".join(lines)), soft_wrap=True)


def made_for(policy: str) -> str:
    from ...agents import POLICY_NAMES
    from ...agents.policies.policy_file import read_policy_file
    from ...agents.proximity.shipped import force_file
    from ...agents.training_config import TEAMS

    if policy in POLICY_NAMES and policy not in TEAMS:
        return DEFAULT_SCENARIO
    try:
        path = force_file(policy) if policy in TEAMS else Path(policy)
        name = read_policy_file(path, None).header.scenario
    except (InputError, ValueError):  # loading it will say what is wrong
        name = ""
    return name if without_preset(name)[0] in shipped_names("scenarios") else DEFAULT_SCENARIO


def _exact(game: Game, player: Any, rival: Any, against: str | None) -> Outcome:
    from ...agents.solver.library import known_policy
    from ...agents.solver.memory import check_scenario

    try:
        check_scenario(game.engine)
    except InputError as error:
        raise InputError(
            f"{error} Or play games: --against doctrine --games {GAMES}. "
            "For a lower bound from a trained response, use `exploit`."
        ) from None
    from ...agents.solver.cfr import Solver
    from ...agents.solver.form import form_of
    from ...agents.solver.profiles import strategy_of

    with errors.status(f"Compiling {game.scenario.name} to tables") as status:
        form, asked = form_of(game.engine), 0
        Solver(form).warm_up()

        def on_asked(count: int) -> None:
            nonlocal asked
            asked += count
            status.update(f"Asked the policy at {asked:,} information sets")

        def profile(policy: Any) -> Any:
            return tuple(strategy_of(policy, game, form, side, on_asked) for side in Side)

        start, own = perf_counter(), profile(player)
        found = form.evaluate(own)
        seconds = perf_counter() - start
        solved = known_policy(game)
        value = form.value(profile(solved)) if solved else None
        other = profile(rival) if against else None
    # Each side's own exploitability is measured from the game's value, which needs a solution.
    sides = {
        "blue": {
            "worst_score": -found.ceiling,
            "exploitability": None if value is None else max(0.0, found.ceiling - value),
        },
        "red": {
            "worst_score": found.floor,
            "exploitability": None if value is None else max(0.0, value - found.floor),
        },
    }
    lines = [f"exploitability {found.exploitability:.4f}"]
    for key, side in sides.items():
        below = "" if value is None else f", {side['exploitability']:.4f} below the equilibrium"
        lines.append(
            f"As {key.title()}, against a best response: {side['worst_score']:+.4f}{below}"
        )
    if value is None:
        lines.append("For each side's own exploitability, run solve once with its defaults.")
    figures = {"exploitability": found.exploitability, "value": found.value, "seconds": seconds}
    if other is None:
        return figures | sides, lines
    blue, red = -form.value((own[0], other[1])), form.value((other[0], own[1]))
    lines.append(f"Against {against}: {blue:+.4f} as Blue, {red:+.4f} as Red")
    return figures | sides | {"against": {"policy": against, "blue": blue, "red": red}}, lines


def _sampled(game: Game, player: Any, rival: Any, against: str, games: int, seed: int) -> Outcome:
    from ...experiments.sampling import sample_match
    from ..terminal.progress import progress

    with progress() as report:
        found = sample_match(game, player, rival, games, seed, lambda n: report("Games", n, games))
    parts = dict(zip(("blue", "red", "loss"), found, strict=True))
    titles = ("As Blue", "As Red", "Loss a game, over both seats")
    lines = [f"{games} games in each seat against {against}, with 95% intervals"]
    lines += [
        f"{title}: {part.mean:+.3f} ({part.low:+.3f} to {part.high:+.3f})"
        for title, part in zip(titles, found, strict=True)
    ]
    lines.append("A best response would gain at least that loss.")
    sampled = {"against": against, "games": games} | {k: v._asdict() for k, v in parts.items()}
    return {"exploitability": None, "sampled": sampled}, lines
