"""The decisions that come up in play, and what several policies do at the same ones."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from ...agents.policies.asking import chances_at
from ...agents.solver.explain import Analyst
from ...envs.core import InputError, Side, State, View
from ...envs.core.events import Log
from ...envs.interfaces.openspiel import Game, GameState
from ..apparatus import apparatus_of


class Reached(NamedTuple):
    """An information set, and the share of games that come to it."""

    view: View
    chance: float
    state: State  # one of those that the side cannot tell apart


def state_after(game: Game, *moves: str) -> GameState:
    """The state after these orders and chance outcomes, such as `target 1` and `optical 1`."""
    state = game.new_initial_state()
    for number, move in enumerate(moves, start=1):
        legal = {state.action_to_string(action): action for action in state.legal_actions()}
        if move not in legal:
            instead = f"Next comes one of: {', '.join(legal)}" if legal else "The game is over"
            raise InputError(f"Move {number} cannot be {move!r:.60}. {instead}.")
        state.apply_action(legal[move])
    return state


def reached(game: Game, blue: Any, red: Any, least: float = 1e-4) -> list[Reached]:
    """The decisions that come up when two policies meet, the likeliest first.

    Histories with a chance under `least` are not followed, so a chance can be a little low.
    """
    engine = game.engine
    found: dict[tuple[Side, int, Log], Reached] = {}
    answers: dict[tuple[Side, int, Log], list[tuple[int, float]]] = {}
    waiting = [(engine.opening(), 1.0)]
    while waiting:
        state, chance = waiting.pop()
        if (side := state.mover) is None:
            onward = [] if state.over else list(engine.chance_outcomes(state.position))
        else:
            if (key := (side, state.slot, state.logs[side])) not in found:
                found[key] = Reached(engine.view(state, side), 0.0, state)
                (row,) = chances_at((blue, red)[side], game, [state]).tolist()
                answers[key] = list(enumerate(row))
            found[key] = found[key]._replace(chance=found[key].chance + chance)
            onward = answers[key]
        waiting += [
            (engine.apply(state, move), chance * p) for move, p in onward if chance * p > least
        ]
    return sorted(found.values(), key=lambda decision: -decision.chance)


def label(view: View) -> str:
    """A side's log in a few words, with a bar between turns."""
    turns: dict[int, list[str]] = defaultdict(list)
    briefly = apparatus_of(view.scenario).briefly
    for event in view.log:
        if words := briefly(event):
            turns[event.turn].append(words)
    past = " | ".join(", ".join(words) for words in turns.values()) or "the start"
    return f"{'final call' if view.final_call else f'turn {view.turn}'}: {past}"


def strategy_map(
    game: Game, policies: Mapping[str, Any], decisions: Sequence[Reached]
) -> pd.DataFrame:
    """A row for each of one side's decisions, by turn, and a column for each policy and order.

    An illegal order's cell is empty. Orders that no policy gives there once in 100 are left out.
    """
    if len({decision.view.side for decision in decisions}) != 1:
        raise InputError("A strategy map takes the decisions of one side, and at least one.")
    views, _, states = zip(*sorted(decisions, key=lambda d: d.view.turn), strict=True)
    orders, rows = views[0].orders, [label(view) for view in views]
    legal = [[view.refusal(order) is None for order in orders] for view in views]
    tables = {
        name: pd.DataFrame(
            chances_at(policy, game, states)[:, : len(orders)], rows, list(map(str, orders))
        ).where(pd.DataFrame(legal, rows, list(map(str, orders))))
        for name, policy in policies.items()
    }
    used = pd.concat(tables.values()).max() >= 0.01
    kept = {name: table.loc[:, used] for name, table in tables.items()}
    return pd.concat(kept, axis=1, names=["policy", "order"])


def final_calls(analyst: Analyst, decisions: Sequence[Reached]) -> pd.DataFrame:
    """A row for each final call: its `reach`, and the equilibrium's chance to `accuse`.

    The other columns are the game's own: the beliefs on which that choice rests.
    """
    calls = [(view, reach) for view, reach, _ in decisions if view.final_call]
    table: pd.DataFrame = apparatus_of(analyst.policy.game.scenario).final_calls(analyst, calls)
    return table
