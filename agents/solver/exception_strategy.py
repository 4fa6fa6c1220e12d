"""A policy as a strategy vector in a game with an exception, asked in batches of histories.

A declared exception multiplies the listener's decisions by the ways in which it can be made, to
tens of millions. So a batch is a few arrays, and only a policy that needs views is given any.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, partial
from operator import attrgetter
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ...envs.core import Engine, InputError, Side, View
from ...envs.core.events import Attempted, Log
from ...envs.core.stepping import slot_of
from ...envs.interfaces.openspiel import Game
from ...envs.tensors import Tensor, layout_of
from ..network import ACTIVATIONS, NetworkPolicy
from ..policies.asking import chances_at, distribution, refused, view_answers
from ..policies.own_policy import OwnPolicy
from ..policies.policy import ViewPolicy
from ..policies.wrappers import BySide
from .exception_tables import Offer
from .features import Indices
from .information import Information, Label
from .sequences import START, Sequences, Vector

BATCH = 2048
Chances = NDArray[np.floating]  # histories × actions
Masks = NDArray[np.bool_]


class Links:
    """A side's doubts as arrays. A link is a move, what the side then sees, and its next doubt.

    `sequences` may be those of the same game `unannounced`. A history then stands for the decision
    that is the same but for the announcement.
    """

    def __init__(
        self,
        information: Information,
        sequences: Sequences,
        engine: Engine,
        position_of: Callable[[Any], Any] = attrgetter("position"),
    ) -> None:
        self.information, self.sequences, self.side = information, sequences, Side(information.side)
        tables, doubts = information.tables, information.doubts
        self.positions = [position_of(tables.positions[min(doubt.nodes)]) for doubt in doubts]
        self.labels: list[tuple[int, Label]] = [
            (at, label) for at, doubt in enumerate(doubts) for label in doubt.following
        ]
        self.first = np.cumsum([0, *(len(doubt.following) for doubt in doubts)])
        self.child = np.array([child for doubt in doubts for child in doubt.following.values()])
        kinds: dict[Label, int] = {}
        self.kind = np.array([kinds.setdefault(label, len(kinds)) for _, label in self.labels])
        self.move = np.array([move for move, _ in kinds])[self.kind]
        self.logs: list[Log] = [tuple(tables.events[e] for e in signal) for _, signal in kinds]

        # By situation and kind of link: the next situation, and where the link's rows start in it.
        self.following = np.zeros((2, len(sequences.situations), len(kinds)), int)
        # By situation and action: the sequence in its first row. An illegal one has a spare cell.
        self.cells = np.full((len(sequences.situations), engine.num_actions), sequences.size)
        muted = () if sequences is information.sequences else Attempted
        worded = [
            (move, tuple(str(event) for event in log if not isinstance(event, muted)))
            for (move, _), log in zip(kinds, self.logs, strict=True)
        ]
        for at, (moves, _) in enumerate(sequences.situations):
            for kind, (move, words) in enumerate(worded):
                if move in moves:
                    self.following[:, at, kind] = sequences.follow.get(
                        (at, moves.index(move), words), 0
                    )
            if at:
                starts = np.arange(len(moves)) * sequences.rows[at]
                self.cells[at, list(moves)] = sequences.first_sequence[at] + starts

    def leaving(self, doubts: Indices) -> tuple[Indices, Indices]:
        """Every link from these doubts, after the place of its doubt among them."""
        starts, counts = self.first[doubts], self.first[doubts + 1] - self.first[doubts]
        parents = np.repeat(np.arange(len(doubts)), counts)
        return parents, np.arange(len(parents)) + (starts + counts - np.cumsum(counts))[parents]


class Questioner(Protocol):
    """Keeps histories in the form that a policy needs. A batch of them is a *past*."""

    empty: Any  # the past of the one history before the game

    def ask(self, past: Any, parents: Indices, links: Indices, masks: Masks) -> tuple[Any, Chances]:
        """The histories that these links lead to from those parents, and the policy's answers."""


def walked_strategy(
    links: Links,
    questioner: Questioner,
    allowed: Masks | None = None,
    on_asked: Callable[[int], object] = lambda count: None,
) -> Vector:
    """The policy's answers along the `allowed` links, wherever its own orders can lead."""
    size = links.sequences.size
    strategy, answered, count = np.zeros(size + 1), np.zeros(size + 1, bool), 0
    strategy[0] = 1
    legal = links.cells < size
    waiting: list[tuple[Any, ...]] = []

    def follow(
        past: Any, doubts: Indices, situations: Indices, rows: Indices, played: Masks
    ) -> None:
        parents, taken = links.leaving(doubts)
        kept = played[parents, links.move[taken]]
        if allowed is not None:
            kept &= allowed[taken]
        parents, taken = parents[kept], taken[kept]
        after, first_row = links.following[:, situations[parents], links.kind[taken]]
        columns = parents, taken, after, first_row + rows[parents]
        for start in range(0, len(taken), BATCH):
            waiting.append((past, *(column[start : start + BATCH] for column in columns)))

    root = np.zeros(1, int)
    follow(questioner.empty, root, root, root, np.ones((1, -START), bool))
    while waiting:
        past, parents, taken, situations, rows = waiting.pop()
        masks = legal[situations]
        past, chances = questioner.ask(past, parents, taken, masks)
        cells = links.cells[situations] + rows[:, None] * masks
        strategy[cells] = chances
        answered[cells.min(axis=1)] = True
        count += len(rows)
        on_asked(len(rows))
        follow(past, links.child[taken], situations, rows, chances > 0)
    if answered.sum() < count:
        raise InputError(
            "In this game a side's log does not tell whether its opponent's decision of a turn has "
            "passed, so declared exceptions cannot be scored exactly."
        )
    return strategy[:size]


Remembered = dict[Hashable, NDArray[np.float64]]


def questioner_of(
    policy: Any, game: Game, links: Links, attempts: dict[int, Offer], remembered: Remembered
) -> Questioner:
    """`remembered` keeps a policy's answers at views that every effect's game has."""
    if isinstance(policy, BySide):
        policy = policy.policies[links.side]
    if isinstance(policy, NetworkPolicy):
        return _ByTensor(policy, game, links)
    if isinstance(policy, OwnPolicy):
        by_tensor = not policy.is_recurrent(links.side)
        return (_ByTensor if by_tensor else _ByTrail)(policy, game, links)
    if isinstance(policy, ViewPolicy):
        return _ByView(policy, game, links, remembered)
    return _ByState(policy, game, links, attempts)


class _ByTensor:
    """A past has those cells of its histories' tensors that anything in this game writes."""

    def __init__(self, policy: NetworkPolicy | OwnPolicy, game: Game, links: Links) -> None:
        layout, side, own = layout_of(game.engine), links.side, game.engine.rules.own
        presents: dict[Hashable, int] = {}
        keys = ((at.turn, slot_of(at), False, own(at, side)) for at in links.positions)
        present = np.array([presents.setdefault(key, len(presents)) for key in keys])
        written = np.full((len(links.logs) + len(presents), layout.size), np.nan, np.float32)
        for tensor, log in zip(written, links.logs, strict=False):
            layout.write_log(tensor, side, log)
        for tensor, key in zip(written[len(links.logs) :], presents, strict=True):
            layout.write_present(tensor, side, *key)  # type: ignore[misc]
        used = np.flatnonzero(np.nan_to_num(written).any(axis=0))
        self._kind, self._present = links.kind, len(links.logs) + present[links.child]
        self._written, self._values = ~np.isnan(written[:, used]), np.nan_to_num(written[:, used])
        self.empty = np.zeros((1, len(used)), np.float32)
        if isinstance(policy, NetworkPolicy):
            self._answer = _narrowed(policy, side, used)
        else:
            self._answer = partial(_widened, policy, side, used, layout.size)

    def ask(self, past: Any, parents: Indices, links: Indices, masks: Masks) -> tuple[Any, Chances]:
        logs = self._overwritten(past[parents], self._kind[links])
        return logs, self._answer(self._overwritten(logs.copy(), self._present[links]), masks)

    def _overwritten(self, tensors: Tensor, writes: Indices) -> Tensor:
        tensors *= ~self._written[writes]
        tensors += self._values[writes]
        return tensors


def _narrowed(
    network: NetworkPolicy, side: Side, used: Indices
) -> Callable[[Tensor, Masks], Chances]:
    """The network on these inputs alone, in the single precision in which it was trained."""
    layers = [(weight.T, bias) for weight, bias in network.layers[side]]
    layers[0] = layers[0][0][used], layers[0][1]
    actions = network.game.engine.num_actions  # a talker has further outputs
    layers[-1] = layers[-1][0][:, :actions], layers[-1][1][:actions]
    *hidden, last = ([np.ascontiguousarray(a, np.float32) for a in layer] for layer in layers)
    activation = ACTIVATIONS[network.activation]

    def answer(values: Any, masks: Masks) -> Chances:
        for weight, bias in hidden:
            values = values @ weight
            values += bias
            values = activation(values)
        # With a row for each action, every step runs over contiguous memory.
        logits = np.where(masks.T, last[0].T @ values.T + last[1][:, None], -np.inf)
        weights = np.exp(logits - logits.max(axis=0))
        chances: Chances = (weights / weights.sum(axis=0)).T
        return chances

    return answer


def _widened(
    policy: OwnPolicy,
    side: Side,
    used: Indices,
    size: int,
    part: Tensor,
    masks: Masks,
) -> Chances:
    tensors = np.zeros((len(part), size), np.float32)
    tensors[:, used] = part
    return policy.tensor_probabilities(side, tensors, masks)


class _ByLog:
    def __init__(self, policy: Any, game: Game, links: Links) -> None:
        self._policy, self._game, self._links = policy, game, links
        self._state = cache(lambda doubt: game.engine.state_at(links.positions[doubt]))

    def views(self, logs: Sequence[Log], taken: Indices) -> Iterator[View]:
        links, engine = self._links, self._game.engine
        steps = zip(logs, links.kind[taken].tolist(), links.child[taken].tolist(), strict=True)
        for log, kind, doubt in steps:
            longer = log + links.logs[kind]
            yield engine.view(self._state(doubt)._replace(logs=(longer, longer)), links.side)


class _ByView(_ByLog):
    """A past is a list of logs."""

    empty: Any = ((),)

    def __init__(self, policy: Any, game: Game, links: Links, remembered: Remembered) -> None:
        super().__init__(policy, game, links)
        self._remembered = remembered

    def ask(self, past: Any, parents: Indices, links: Indices, masks: Masks) -> tuple[Any, Chances]:
        views = list(self.views([past[at] for at in parents.tolist()], links))
        keys = [(view.turn, view.slot, view.own, view.log) for view in views]
        known = [self._remembered.get(key) for key in keys]
        for forced in np.flatnonzero(masks.sum(axis=1) == 1).tolist():
            known[forced] = masks[forced].astype(float)
        new = [at for at, row in enumerate(known) if row is None]
        answers = view_answers(self._policy, [views[at] for at in new]) if new else ()
        for at, answer in zip(new, answers, strict=True):
            known[at] = row = np.zeros(masks.shape[1])
            try:
                row[masks[at]] = distribution(answer, tuple(np.flatnonzero(masks[at]).tolist()))
            except ValueError as problem:
                raise refused(views[at], problem) from None
            if not any(isinstance(event, Attempted) for event in views[at].log):
                self._remembered[keys[at]] = row
        return [view.log for view in views], np.array(known)


class _ByTrail(_ByLog):
    """For a recurrent model. A past has each history's views so far."""

    empty: Any = ((),)

    def ask(self, past: Any, parents: Indices, links: Indices, masks: Masks) -> tuple[Any, Chances]:
        before = [past[at] for at in parents.tolist()]
        views = self.views([trail[-1].log if trail else () for trail in before], links)
        trails = [(*trail, view) for trail, view in zip(before, views, strict=True)]
        return trails, self._policy.trail_probabilities(trails)


class _ByState:
    """For any OpenSpiel policy, which is shown one game that fits each history."""

    empty: Any = ((),)

    def __init__(self, policy: Any, game: Game, links: Links, offers: dict[int, Offer]) -> None:
        self._policy, self._game, self._links, self._offers = policy, game, links, offers

    def ask(self, past: Any, parents: Indices, links: Indices, masks: Masks) -> tuple[Any, Chances]:
        engine, labels, states = self._game.engine, self._links.labels, []
        pairs = zip(parents.tolist(), links.tolist(), strict=True)
        trails = [[*past[parent], labels[link]] for parent, link in pairs]
        for trail in trails:
            state = engine.opening()
            for move in self._links.information.witness(trail):
                offer = None if state.at_chance else self._offers.get(move)
                state = engine.apply(state, offer.attempt if offer else move)
            states.append(state)
        return trails, chances_at(self._policy, self._game, states)
