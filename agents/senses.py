"""How one side's network reads a batch environment, and what its outputs stand for."""

from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from ..envs.core import Engine, Side
from ..envs.interfaces.batch import Games, Talk, chosen_attempts
from ..envs.tensors import Tensor, layout_of

Numbers = NDArray[np.intp]
Sight = Literal["local", "side"]  # an asset's own observation, or its side's others' pasts too


class Senses:
    """The side's information-state tensor in, and its action numbers out.

    Each method is asked only about games in which the side is to move.
    """

    control: ClassVar[str] = "side"
    idle_logit: ClassVar[float] = 0.0  # of action 0, before any training
    paid_as_it_goes: ClassVar[bool] = False  # or else only a critic that sees secrets is
    tracks = 1  # how many decide in turn, each with a trajectory of its own
    unit = 1.0  # of score, in which a critic's answers are near 1

    def __init__(self, engine: Engine, side: Side, talk: Talk | None = None) -> None:
        self.engine, self.side = engine, side
        self.inputs = layout_of(engine).size
        self.outputs = engine.num_actions + len(chosen_attempts(engine.scenario, talk or {})[side])
        self.state_size = 2 * self.inputs
        # An opponent who chooses what to declare would find the worst of a network's guesses at it.
        told = layout_of(engine).parts(np.arange(self.inputs)).get("exceptions") if talk else None
        self._ignored: Any = [] if told is None else told[:, side.opponent].ravel()

    def unheeded(self) -> Numbers:
        """The inputs of which a network takes no notice until it has learned to."""
        parts = layout_of(self.engine).parts(np.arange(self.inputs))
        names = sorted({"exceptions", "drained", "learned"} & parts.keys())
        return np.array([cell for name in names for cell in parts[name].flat], np.intp)

    def see(self, env: Any, games: Games) -> Tensor:
        tensors: Tensor = env.tensors(self.side, games)
        tensors[:, self._ignored] = 0
        return tensors

    def masks(self, env: Any, games: Games) -> NDArray[np.bool_]:
        """Which outputs are legal."""
        masks = env.masks(games)[:, : self.outputs]
        return np.hstack([masks, np.zeros((len(games), self.outputs - masks.shape[1]), bool)])

    def actions(self, env: Any, games: Games, outputs: Numbers) -> Numbers:
        return outputs

    def track(self, env: Any, games: Games) -> Numbers:
        return np.zeros(len(games), np.intp)

    def state(self, env: Any, games: Games) -> Tensor:
        """For a critic that sees both sides' secrets."""
        states: Tensor = env.state(games)
        return states
