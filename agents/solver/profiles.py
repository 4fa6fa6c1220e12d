"""Any policy as a strategy vector, by asking it once at each decision that it can reach."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import isclose
from typing import Any, NamedTuple

import numpy as np

from ...envs import InputError, ProximityGame, Side, State, View
from ...envs.events import Log
from ...envs.openspiel import information_state
from ..policy import Probabilities, RandomPolicy, ViewPolicy
from .form import SequenceForm, paused_collector
from .knowledge import Knowledge, Label
from .logs import ROOT
from .policy import SolvedPolicy
from .sequences import START, Infoset, Vector

BATCH = 2048
OnAsked = Callable[[int], object]  # given the number of decisions just answered


class Decision(NamedTuple):
    infoset: Infoset
    doubt: int
    log: Log
    trail: tuple[tuple[int, Label], ...]


def strategy_of(
    policy: Any,
    game: ProximityGame,
    form: SequenceForm,
    side: Side,
    on_asked: OnAsked = lambda count: None,
) -> Vector:
    """Where the policy's own orders never lead, the strategy is uniform and has no effect."""
    sequences = form.sequences[side]
    if type(policy) is RandomPolicy:
        return sequences.uniform()
    if (
        type(policy) is SolvedPolicy
        and policy.solution.sequences[side].situations == sequences.situations
    ):
        return policy.solution.profile[side]
    with paused_collector():
        return _Interview(policy, game, form.knowledge[side]).strategy(on_asked)


class _Interview:
    def __init__(self, policy: Any, game: ProximityGame, knowledge: Knowledge) -> None:
        self._policy, self._game, self._knowledge = policy, game, knowledge
        self._side, self._sequences = Side(knowledge.side), knowledge.sequences
        self._positions = [knowledge.tables.positions[min(d.nodes)] for d in knowledge.doubts]
        self._onward: dict[int, list[tuple[Label, int, Infoset, Log]]] = {}

    def strategy(self, on_asked: OnAsked) -> Vector:
        sequences, doubts = self._sequences, self._knowledge.doubts
        strategy = sequences.uniform()
        blocks = list(sequences.blocks(strategy))
        waiting = self._after(Decision(ROOT, 0, (), ()), {START})
        while waiting:
            batch = waiting[-BATCH:]
            del waiting[-BATCH:]
            for decision, answer in zip(batch, self._answers(batch), strict=True):
                moves = doubts[decision.doubt].moves
                try:
                    chances = distribution(answer, moves)
                except ValueError as problem:
                    where = information_state(self._view(decision))
                    raise InputError(f"At '{where}' the policy {problem}.") from None
                situation, row = decision.infoset
                blocks[situation][:, row] = chances
                played = {move for move, p in zip(moves, chances, strict=True) if p}
                waiting += self._after(decision, played)
            on_asked(len(batch))
        return strategy

    def _after(self, decision: Decision, played: set[int]) -> list[Decision]:
        (situation, row), doubt, log, trail = decision
        if doubt not in self._onward:
            self._onward[doubt] = list(self._links(doubt, situation))
        return [
            Decision(
                Infoset(first.situation, first.row + row),
                child,
                log + seen,
                (*trail, (doubt, label)),
            )
            for label, child, first, seen in self._onward[doubt]
            if label[0] in played
        ]

    def _links(self, doubt: int, situation: int) -> Iterable[tuple[Label, int, Infoset, Log]]:
        knowledge = self._knowledge
        for (move, signal), child in knowledge.doubts[doubt].following.items():
            first = self._sequences.after(Infoset(situation, 0), move, knowledge.words(signal))
            assert first
            yield (move, signal), child, first, tuple(knowledge.tables.events[e] for e in signal)

    def _view(self, decision: Decision) -> View:
        position, side = self._positions[decision.doubt], self._side
        own = position.own(side)
        return View(
            self._game.scenario, side, position.turn, position.slot, False, own, decision.log
        )

    def _answers(self, batch: Sequence[Decision]) -> Iterable[Any]:
        if isinstance(self._policy, ViewPolicy):
            rows: Probabilities = self._policy.batch_probabilities([self._view(d) for d in batch])
            return (dict(enumerate(row)) for row in np.asarray(rows).tolist())
        return (self._policy.action_probabilities(self._game.wrap(self._state(d))) for d in batch)

    def _state(self, decision: Decision) -> State:
        engine = self._game.engine
        state = engine.opening()
        for move in self._knowledge.witness(list(decision.trail)):
            state = engine.apply(state, move)
        return state


def distribution(answer: Any, moves: tuple[int, ...]) -> list[float]:
    """The policy's answer, checked, since a user's own may be no distribution at all."""
    if not isinstance(answer, Mapping):
        raise ValueError(f"returns a {type(answer).__name__}, not a dict from action to chance")
    if illegal := [action for action, p in answer.items() if p and action not in moves]:
        raise ValueError(f"gives a chance to the illegal action {illegal[0]}")
    try:
        chances = [float(answer.get(move, 0.0)) for move in moves]
    except (TypeError, ValueError):
        chances = [np.nan]
    if not all(p >= 0 for p in chances):
        raise ValueError("gives a chance that is negative or not a number")
    if not isclose(total := sum(chances), 1, abs_tol=1e-5):
        raise ValueError(f"gives chances that sum to {total:g}, not 1")
    return [p / total for p in chances]
