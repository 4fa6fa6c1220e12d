"""Any policy as a strategy vector, by asking it once at each decision that it can reach."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ...envs.core import Side, State, View
from ...envs.core.events import Log
from ...envs.interfaces.openspiel import Game
from ..network import NetworkPolicy
from ..policies.asking import distribution, refused, view_answers
from ..policies.own_policy import OwnPolicy
from ..policies.policy import RandomPolicy, ViewPolicy
from ..policies.wrappers import BySide
from ..talker import Talker
from .form import SequenceForm
from .information import Information, Label
from .locating import ROOT
from .memory import paused_collector
from .network_strategy import network_strategy
from .policy import NearestPolicy, SolvedPolicy
from .sequences import START, Infoset, Vector

BATCH = 2048
OnAsked = Callable[[int], object]  # given the number of decisions just answered


class Decision(NamedTuple):
    infoset: Infoset
    doubt: int
    views: tuple[View, ...]  # at each of the side's decisions so far, this one last
    trail: tuple[tuple[int, Label], ...]
    reach: float = 1.0  # the product of the side's own chances on the way here


def strategy_of(
    policy: Any,
    game: Game,
    form: SequenceForm,
    side: Side,
    on_asked: OnAsked = lambda count: None,
) -> Vector:
    """Where the policy's own orders never lead, the strategy is uniform and has no effect."""
    sequences = form.sequences[side]
    if isinstance(policy, BySide):
        policy = policy.policies[side]
    if type(policy) is RandomPolicy:
        return sequences.uniform()
    if (
        type(policy) in (SolvedPolicy, NearestPolicy)
        and policy.solution.sequences[side].situations == sequences.situations
    ):
        return policy.solution.profile[side]
    if type(policy) in (NetworkPolicy, Talker):
        return network_strategy(policy, form.information[side], on_asked)
    with paused_collector():
        return _Interview(policy, game, form.information[side]).strategy(on_asked)


class _Interview:
    def __init__(self, policy: Any, game: Game, information: Information) -> None:
        self._policy, self._game, self._information = policy, game, information
        self._side, self._sequences = Side(information.side), information.sequences
        positions = (information.tables.positions[min(doubt.nodes)] for doubt in information.doubts)
        self._states = list(map(game.engine.state_at, positions))
        self._onward: dict[int, list[tuple[Label, int, Infoset, Log]]] = {}

    def strategy(self, on_asked: OnAsked) -> Vector:
        sequences, doubts = self._sequences, self._information.doubts
        strategy = sequences.uniform()
        blocks = list(sequences.blocks(strategy))
        waiting = self._after(Decision(ROOT, 0, (), ()), {START: 1.0})
        while waiting:
            batch = waiting[-BATCH:]
            del waiting[-BATCH:]
            for decision, answer in zip(batch, self._answers(batch), strict=True):
                moves = doubts[decision.doubt].moves
                try:
                    chances = distribution(answer, moves, decision.reach)
                except ValueError as problem:
                    raise refused(decision.views[-1], problem) from None
                situation, row = decision.infoset
                blocks[situation][:, row] = chances
                played = {move: p for move, p in zip(moves, chances, strict=True) if p}
                waiting += self._after(decision, played)
            on_asked(len(batch))
        return strategy

    def _after(self, decision: Decision, played: dict[int, float]) -> list[Decision]:
        (situation, row), doubt, views, trail, reach = decision
        log = views[-1].log if views else ()
        if doubt not in self._onward:
            self._onward[doubt] = list(self._links(doubt, situation))
        return [
            Decision(
                Infoset(first.situation, first.row + row),
                child,
                (*views, self._view(child, log + seen)),
                (*trail, (doubt, label)),
                reach * played[label[0]],
            )
            for label, child, first, seen in self._onward[doubt]
            if label[0] in played
        ]

    def _links(self, doubt: int, situation: int) -> Iterable[tuple[Label, int, Infoset, Log]]:
        information = self._information
        for (move, signal), child in information.doubts[doubt].following.items():
            first = self._sequences.after(Infoset(situation, 0), move, information.words(signal))
            assert first
            yield (move, signal), child, first, tuple(information.tables.events[e] for e in signal)

    def _view(self, doubt: int, log: Log) -> View:
        engine = self._game.engine
        return engine.view(self._states[doubt]._replace(logs=(log, log)), self._side)

    def _answers(self, batch: Sequence[Decision]) -> Iterable[Any]:
        if isinstance(self._policy, ViewPolicy):
            return view_answers(self._policy, [decision.views[-1] for decision in batch])
        if isinstance(self._policy, OwnPolicy):
            rows = self._policy.trail_probabilities([decision.views for decision in batch])
            return (dict(enumerate(row)) for row in rows.tolist())
        return (self._policy.action_probabilities(self._game.wrap(self._state(d))) for d in batch)

    def _state(self, decision: Decision) -> State:
        engine = self._game.engine
        state = engine.opening()
        for move in self._information.witness(list(decision.trail)):
            state = engine.apply(state, move)
        return state
