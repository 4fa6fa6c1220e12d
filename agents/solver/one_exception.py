"""A best response that may make one exception: any effect and aim, at any time, declared or not.

After the exception the response is an ordinary one, in a game that has just that effect. So each
effect's game is compiled apart, and gives the value u(I, e) of making exception e at each of the
responder's decisions I. In the plain game, from the last decisions back,

    v(I) = max( max u(I, e),  max payoff(I, a) + Σ v(J) )

The responder sees its roll, so u is the chance-weighted mean of a sure success and a sure failure.
A declared exception leads to the same positions as a secret one, and only the policy's answers
differ. So one compiled game serves for both, with a strategy vector for each announcement.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np

from ...envs.core import Attempt, Side
from ...envs.core.events import Attempted
from ...envs.interfaces.openspiel import Game
from .exception_strategy import Links, Masks, Remembered, questioner_of, walked_strategy
from .exception_tables import ExceptionTables, aims, exception_tables, unannounced
from .features import Indices
from .form import SequenceForm, form_of
from .information import Information
from .memory import naming, paused_collector
from .policy_strategy import OnAsked, strategy_of
from .sequences import Sequences, Vector


class Winnings(NamedTuple):
    """What a best response scores against a policy, in one seat."""

    without: float
    with_one: float
    if_secret: float  # if it declares nothing that may be kept secret
    by_effect: dict[str, float]  # if that effect is the only one on offer


def winnings(
    game: Game,
    policies: Sequence[Any],
    side: Side,
    chances: Mapping[str, float],
    on_asked: OnAsked = lambda count: None,
    on_effect: Callable[[str], object] = lambda effect: None,
) -> list[Winnings]:
    """For `side` against each policy. It may try the effects in `chances` that are its own."""
    engine, plain = game.engine, form_of(game.engine)
    own = {name: e for name, e in game.scenario.effects_of(side).items() if name in chances}
    responses = [_Response(policy, game, plain, side, on_asked) for policy in policies]
    sure = [Attempt(name, k, p, True) for name in own for k in aims(engine, name) for p in (0, 1)]
    with naming(engine), paused_collector():
        offered = exception_tables(engine, side, sure)
        for name, effect in own.items():
            on_effect(name)
            games = _EffectGames(game, offered.of_effect(name), plain.sequences[side], side)
            for response in responses:
                declared, secret = games.values(response, chances[name])
                response.offer(name, declared, declared if effect.open else secret)
            del games  # so that only one is in memory at a time
    return [response.winnings() for response in responses]


class _Response:
    """To one policy, in the plain game. A value u has an entry for each information set."""

    def __init__(
        self, policy: Any, game: Game, plain: SequenceForm, side: Side, on_asked: OnAsked
    ) -> None:
        self.policy, self.on_asked = policy, on_asked
        self.remembered: Remembered = {}
        self._sequences = plain.sequences[side]
        strategy = strategy_of(policy, game, plain, side.opponent, on_asked)
        self._payoffs = _payoffs(self._sequences, plain.move_values(side, strategy))
        self._any, self._secret = np.full((2, self._sequences.all_rows), -np.inf)
        self._without, self._by_effect = self._value(self._any), dict[str, float]()

    def offer(self, effect: str, declared: Vector, secret: Vector) -> None:
        self._by_effect[effect] = self._value(either := np.maximum(declared, secret))
        self._any, self._secret = np.maximum(self._any, either), np.maximum(self._secret, secret)

    def winnings(self) -> Winnings:
        values = map(self._value, (self._any, self._secret))
        return Winnings(self._without, next(values), next(values), self._by_effect)

    def _value(self, exceptions: Vector) -> float:
        sequences, values = self._sequences, self._payoffs.copy()
        best: dict[int, Vector] = {}
        for at in reversed(range(len(sequences.situations))):
            block, rows = sequences.block(values, at), sequences.rows[at]
            for link, row in zip(
                sequences.situations[at].links, sequences.first_rows[at], strict=True
            ):
                block[link.choice] += best[link.child][row : row + rows]
            first = sequences.first_infoset[at]
            best[at] = np.maximum(block.max(axis=0), exceptions[first : first + rows])
        return float(best[0][0])


def _payoffs(sequences: Sequences, move_values: Vector) -> Vector:
    """Each sequence's own payoff: its value, less that of the decisions that follow it."""
    best = [block.max(axis=0) for block in sequences.blocks(move_values)]
    payoffs = move_values.astype(np.float64)
    for at, (_, links) in enumerate(sequences.situations):
        for link, row in zip(links, sequences.first_rows[at], strict=True):
            later = best[link.child][row : row + sequences.rows[at]]
            sequences.block(payoffs, at)[link.choice] -= later
    return payoffs


class _EffectGames:
    """The games in which one effect is tried, in secret and in the open."""

    def __init__(self, game: Game, offered: ExceptionTables, plain: Sequences, side: Side) -> None:
        self._game, self._offered, self._side, self._size = game, offered, side, plain.all_rows
        self._form = form = SequenceForm(unannounced(offered.tables, side.opponent))
        self._secret = self._links(form.information[side.opponent])
        self._declared: tuple[Links, dict[int, Masks]] | None = None
        self._places = _places(plain, form.sequences[side], game.engine.num_actions)

    def _links(self, information: Information) -> Links:
        sequences = self._form.sequences[self._side.opponent]
        return Links(information, sequences, self._game.engine)

    def values(self, response: _Response, chance: float) -> tuple[Vector, Vector]:
        """u at the best aim, if the exception is declared and if it is not."""
        hushed = {
            move: offer._replace(attempt=offer.attempt._replace(open=False))
            for move, offer in self._offered.offers.items()
        }
        (values,) = self._move_values(response, self._secret, hushed, [None])
        secret = self._best(chance, {m: values[cells] for m, (_, cells) in self._places.items()})
        if not getattr(response.policy, "heeds_announcements", True):
            return secret, secret
        if self._declared is None:
            links = self._links(Information(self._offered.tables, self._side.opponent))
            self._declared = links, _announcements(links, self._offered)
        links, allowed = self._declared
        each = self._move_values(response, links, self._offered.offers, list(allowed.values()))
        found = {m: values[self._places[m][1]] for m, values in zip(allowed, each, strict=True)}
        return self._best(chance, found), secret

    def _move_values(
        self, response: _Response, links: Links, offers: Any, walks: Sequence[Masks | None]
    ) -> Iterator[Vector]:
        questioner = questioner_of(response.policy, self._game, links, offers, response.remembered)
        for allowed in walks:
            strategy = walked_strategy(links, questioner, allowed, response.on_asked)
            yield self._form.move_values(self._side, strategy)

    def _best(self, chance: float, values: Mapping[int, Vector]) -> Vector:
        by_aim: dict[int | None, Vector] = {}
        for move, (_, _, attempt) in self._offered.offers.items():
            if attempt.target not in by_aim:
                by_aim[attempt.target] = np.full(self._size, np.nan)
            mean, infosets = by_aim[attempt.target], self._places[move][0]
            weight = chance if attempt.chance else 1 - chance
            mean[infosets] = np.nan_to_num(mean[infosets]) + weight * values[move]
        return reduce(np.fmax, by_aim.values(), np.full(self._size, -np.inf))


def _places(plain: Sequences, offered: Sequences, actions: int) -> dict[int, tuple[Indices, ...]]:
    """For each exception: where it can be made in the plain game, and its sequence at each."""
    found: dict[int, list[tuple[Indices, Indices]]] = {}
    root = np.zeros((2, 1), int)
    arriving: list[dict[int, list[Indices]]] = [{0: [root]}, *({} for _ in plain.situations[1:])]
    for at, (orders, links) in enumerate(plain.situations):
        for twin, parts in arriving[at].items():
            rows, moves = np.hstack(parts), offered.situations[twin].moves
            for choice, move in enumerate(moves):
                if move >= actions:
                    first = offered.first_sequence[twin] + choice * offered.rows[twin]
                    pair = plain.first_infoset[at] + rows[0], first + rows[1]
                    found.setdefault(move, []).append(pair)
            for link, row in zip(links, plain.first_rows[at], strict=True):
                after = offered.follow[twin, moves.index(orders[link.choice]), link.words]
                later = rows + np.array([[row], [after.row]])
                arriving[link.child].setdefault(after.situation, []).append(later)
    return {move: tuple(np.hstack(pairs)) for move, pairs in found.items()}


def _announcements(links: Links, offered: ExceptionTables) -> dict[int, Masks]:
    """For each exception, the listener's links that lie before its announcement or after it."""
    tables, doubts, speaker = offered.tables, links.information.doubts, links.side.opponent
    ahead = [0] * len(tables.mover)  # by node: a bit for each exception that may yet be made
    for node in reversed(range(len(ahead))):
        if not tables.positions[node].spent:
            chooses = tables.mover[node] == speaker
            for move, _, _, child, _ in tables.edges[node]:
                ahead[node] |= 1 << move if chooses and move in offered.offers else ahead[child]
    bits = [reduce(or_, (ahead[node] for node in doubt.nodes)) for doubt in doubts]
    spent = np.array([tables.positions[min(doubt.nodes)].spent for doubt in doubts])
    told = [next((e for e in log if isinstance(e, Attempted)), None) for log in links.logs]
    silent = np.array([event is None for event in told])[links.kind]
    allowed = {}
    for move, (turn, slot, (effect, target, chance, *_)) in offered.offers.items():
        event = Attempted(turn, slot, speaker, effect, target, True, bool(chance))
        fitting = spent | np.array([each >> move & 1 for each in bits], bool)
        announces = np.array([each == event for each in told])[links.kind]
        allowed[move] = announces | (silent & fitting[links.child])
    return allowed
