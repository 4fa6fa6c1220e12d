"""Play with exceptions: policies under random ones, and the game's value with a chosen one."""

from typing import Annotated, NamedTuple

import typer

from ssa_wargame.agents import load_policy
from ssa_wargame.app.terminal.consoles import errors
from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.envs.core import Attempt, Order, Side, View, dice
from ssa_wargame.envs.core.loading import DEFAULT_SCENARIO
from ssa_wargame.envs.interfaces.openspiel import load_game
from ssa_wargame.experiments.evaluation import one_exception
from ssa_wargame.experiments.evaluation.scoring import Sampled
from ssa_wargame.experiments.sampling import Instead

from .options import Json, ScenarioName, Seed


class Row(NamedTuple):
    """The policy's own scores, in points a game."""

    policy: str
    as_blue: float
    as_red: float
    lead: float  # their mean, in which the game's own value cancels
    low: float  # this and the next: the lead's 95% interval
    high: float


def attempts(view: View) -> list[Attempt]:
    """Every exception that the side may try, at its base rate."""
    every = (
        Attempt(name, target, effect.base_rate / 100)
        for name, effect in view.scenario.effects_of(view.side).items()
        for target in (None, *view.scenario.target_numbers)
    )
    return [attempt for attempt in every if view.refusal(attempt) is None]


def random_exceptions(chance: float) -> Instead:
    """In place of that share of orders: any effect that is allowed, and then any aim."""

    def instead(view: View, order: Order, seed: int) -> Order | Attempt:
        def roll(purpose: str) -> float:
            return dice.uniform(seed, view.turn, view.side, f"{purpose} {view.slot}")

        if roll("talk") >= chance or not (allowed := attempts(view)):
            return order
        effects = list(dict.fromkeys(attempt.effect for attempt in allowed))
        effect = effects[int(roll("effect") * len(effects))]
        aims = [attempt for attempt in allowed if attempt.effect == effect]
        return aims[int(roll("aim") * len(aims))]

    return instead


def exceptions(
    policies: Annotated[list[str], typer.Argument(help="Names, files or module:factory.")],
    scenario: ScenarioName = DEFAULT_SCENARIO,
    opponent: Annotated[str, typer.Option(help="The policy that they meet.")] = "doctrine",
    chance: Annotated[float, typer.Option(min=0, max=1, help="Of one in each order.")] = 0.15,
    games: Annotated[int, typer.Option(min=2, help="In each seat.")] = 5000,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Score policies against an opponent while both sides make random exceptions."""
    game = load_game(scenario)
    rival, loaded = load_policy(opponent, game), {s: load_policy(s, game) for s in policies}
    scorer = Sampled(game, games, seed, random_exceptions(chance))
    with errors.status("Playing the games"):
        found = {spec: scorer.match(policy, rival) for spec, policy in loaded.items()}
    print_rows([Row(s, m.as_blue.mean, m.as_red.mean, *m.lead) for s, m in found.items()], as_json)


class Limit(NamedTuple):
    """Bounds on the side's own score."""

    side: str
    low: float
    high: float


def limit(
    effects: Annotated[
        list[str] | None, typer.Argument(help="Those on offer.", show_default="all")
    ] = None,
    scenario: ScenarioName = "skirmish",
    target: Annotated[float, typer.Option(min=1e-6, help="The solves' exploitability.")] = 0.001,
    as_json: Json = False,
) -> None:
    """Solve the games in which one side has one exception. No policy concedes less than these."""
    game = load_game(scenario)
    with errors.status("Solving"):
        blue, red = (one_exception.limit(game, side, effects or None, target) for side in Side)
    mean = Limit("mean", (blue[0] + red[0]) / 2, (blue[1] + red[1]) / 2)
    print_rows([Limit("blue", *blue), Limit("red", *red), mean], as_json)
