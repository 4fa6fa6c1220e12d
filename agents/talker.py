"""A trained force that may make one exception in a game, in place of an order."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..envs.core import Attempt, InputError, Side, View
from ..envs.interfaces.batch import Talk, chosen_attempts, may_choose
from ..envs.interfaces.openspiel import Game
from ..envs.tensors import layout_of
from .network import Layer, NetworkPolicy, checked_layers
from .policies.policy_file import PolicyFile, damaged, write_policy_file
from .senses import Senses

KIND = "talker-relu"
CHANCE = "talk."  # before an effect's name: the array with the chance that it was trained at


class Talker(NetworkPolicy):
    """Its networks have a further output for each way to aim each effect of `talk`."""

    def __init__(self, game: Game, layers: Mapping[Side, Sequence[Layer]], talk: Talk) -> None:
        super().__init__(game, layers, "relu")
        self.talk = talk
        self._attempts = chosen_attempts(game.scenario, talk)

    def senses(self, side: Side) -> Senses:
        """As an opponent in a batch, it gives only standard orders."""
        return Senses(self.game.engine, side)

    def attempts(self, view: View) -> Mapping[Attempt, float]:
        own, engine = self._attempts[view.side], self.game.engine
        allowed = [may_choose(view.log, view.side, a, 1) and not view.refusal(a) for a in own]
        if not any(allowed):
            return {}
        rows = layout_of(engine).encode(view)[None], np.append(self.legal_mask(view), allowed)[None]
        chances = self.tensor_probabilities(view.side, *rows)[0, engine.num_actions :].tolist()
        return {attempt: chance for attempt, chance in zip(own, chances, strict=True) if chance}

    def save(self, path: Path, origin: dict[str, Any]) -> None:
        chances = {CHANCE + name: np.array([chance]) for name, chance in self.talk.items()}
        write_policy_file(path, self.game.scenario, KIND, {**self.arrays, **chances}, origin)

    @classmethod
    def from_file(cls, path: Path, file: PolicyFile, game: Game) -> Self:
        named = {name: array for name, array in file.arrays.items() if name.startswith(CHANCE)}
        talk = {name.removeprefix(CHANCE): float(array.sum()) for name, array in named.items()}
        try:
            senses = [Senses(game.engine, side, talk) for side in Side]
        except InputError as error:
            raise damaged(path, str(error).removesuffix(".")) from None
        return cls(game, checked_layers(path, file.arrays, senses), talk)
