"""A network as a strategy vector, from tensors that are built for many decisions at once."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...envs.core import Side
from ...envs.core.stepping import slot_of
from ...envs.tables import Signal
from ...envs.tensors import layout_of
from ..network import NetworkPolicy
from .features import Indices
from .information import Information
from .sequences import Infoset, Vector

BATCH = 1024


class _Histories(NamedTuple):
    """Some of the information sets in one doubt."""

    rows: Indices  # in the doubt's situation
    signals: Indices  # rows × decisions so far: what the side saw before each


def network_strategy(
    network: NetworkPolicy, information: Information, on_asked: Callable[[int], object]
) -> Vector:
    side, sequences, doubts = Side(information.side), information.sequences, information.doubts
    engine, words = network.game.engine, cache(information.words)
    layout, strategy = layout_of(engine), sequences.uniform()
    signals = dict.fromkeys(signal for doubt in doubts for _, signal in doubt.following)
    numbers = {signal: number for number, signal in enumerate(signals)}
    cells, values = _writes(network, information, list(signals))

    situations = {0: 0}
    arriving = defaultdict(list, {0: [_Histories(np.zeros(1, int), np.zeros((1, 0), int))]})
    # Edges lead to higher nodes, so this order puts each doubt before all that follow it.
    for at in sorted(range(len(doubts)), key=lambda number: min(doubts[number].nodes)):
        nodes, moves, following = doubts[at]
        rows, seen = map(np.concatenate, zip(*arriving.pop(at), strict=True))
        for (move, signal), child in following.items():
            first = sequences.after(Infoset(situations[at], 0), move, words(signal))
            assert first
            situations[child] = first.situation
            longer = np.column_stack([seen, np.full(len(rows), numbers[signal])])
            arriving[child].append(_Histories(first.row + rows, longer))
        if not at:
            continue
        now = information.tables.positions[min(nodes)]
        present = np.zeros(layout.size + 1, np.float32)
        layout.write_present(
            present, side, now.turn, slot_of(now), False, engine.rules.own(now, side)
        )
        mask = np.isin(np.arange(engine.num_actions), moves)
        block = sequences.block(strategy, situations[at])
        for start in range(0, len(rows), BATCH):
            part = slice(start, start + BATCH)
            tensors = np.tile(present.astype(np.float64), (len(rows[part]), 1))
            for column in seen[part].T:
                np.put_along_axis(tensors, cells[column], values[column], axis=1)
            chances = network.tensor_probabilities(side, tensors[:, :-1], mask)
            block[:, rows[part]] = chances[:, list(moves)].T
        on_asked(len(rows))
    return strategy


def _writes(
    network: NetworkPolicy, information: Information, signals: list[Signal]
) -> tuple[Indices, NDArray[np.float32]]:
    """The cells that each signal writes, and their values. Padding goes to one spare cell."""
    layout = layout_of(network.game.engine)
    written = np.full((len(signals), layout.size), np.nan, np.float32)
    for tensor, signal in zip(written, signals, strict=True):
        log = tuple(information.tables.events[event] for event in signal)
        layout.write_log(tensor, Side(information.side), log)
    blank = np.isnan(written)
    cells = np.argsort(blank, axis=1, kind="stable")[:, : (~blank).sum(axis=1).max()]
    values = np.take_along_axis(written, cells, axis=1)
    return np.where(np.isnan(values), layout.size, cells), values
