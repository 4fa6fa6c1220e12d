"""The PettingZoo AEC environment with an agent for each asset."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core import IllegalMoveError, Side
from ..core.engine import State, whole_number
from ..core.loading import DEFAULT_SCENARIO, ScenarioSource
from ..interfaces.aec import Observation, SidesEnv
from ..interfaces.parallel import TurnEnv
from ..local import local_layout
from ..tensors import Tensor
from .assets import Asset, roster_of


class AssetEnv(SidesEnv):
    """Each asset has a local observation, and gets its side's reward."""

    def __init__(
        self,
        scenario: ScenarioSource = DEFAULT_SCENARIO,
        render_mode: str | None = None,
        render_side: str | None = None,
    ) -> None:
        super().__init__(scenario, render_mode, render_side)
        self.roster = roster = roster_of(self.engine)
        sizes = [(local_layout(self.engine, s).size, roster.num_actions(s)) for s in Side]
        self._seat({agent: (a.side, *sizes[a.side]) for agent, a in roster.named.items()})

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._memories = [local_layout(self.engine, side).memory() for side in Side]
        self._up = 0
        super().reset(seed, options)

    def asset(self, agent: str) -> Asset:
        self.side_of(agent)
        return self.roster.named[agent]

    def observe(self, agent: str) -> Observation:
        mask = self.options(agent)
        if agent != self.agent_selection or self.game_state.over:
            mask.fill(0)
        return {"observation": self.tensor(agent), "action_mask": mask}

    def tensor(self, agent: str) -> Tensor:
        side, number, _, _ = self.asset(agent)
        return self._memories[side].observations(self.view(agent))[number].copy()

    def options(self, agent: str) -> NDArray[np.int8]:
        """The mask that an agent would have if it were up now."""
        (side, number, _, _), position = self.asset(agent), self.game_state.position
        return self.roster.mask(number, position.turn, position.own(side)).copy()

    def _move(self, state: State, action: Any) -> None:
        _, _, agent, actions = self.asset(self.agent_selection)
        own = whole_number(action)
        if not 0 <= own < len(actions) or (number := actions[own]) is None:
            able = ", ".join(str(n) for n, each in enumerate(actions) if each is not None)
            raise IllegalMoveError(f"The actions of {agent} are {able}, not {own}.")
        state, self._up = self.roster.acted(state, self._up, number, self._seed)
        self._enter(state)

    def _agent_up(self, state: State, mover: Side) -> str:
        return self.roster.assets[mover][state.position.slot if mover else self._up].agent


class AssetTurnEnv(TurnEnv):
    """Each asset has the actions that it has in the AEC environment."""

    _env: AssetEnv

    def _num_actions(self, agent: str) -> int:
        return len(self._env.roster.named[agent].actions)

    def _options(self, agent: str) -> NDArray[np.int8]:
        return self._env.options(agent)

    def _moves(self, agent: str, action: int) -> list[int]:
        return [action]
