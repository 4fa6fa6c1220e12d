"""A Gymnasium environment for one side, against a fixed policy."""

from pkgutil import resolve_name
from typing import Any, ClassVar

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ..core import IllegalMoveError
from ..core.dice import pick
from ..core.loading import DEFAULT_SCENARIO, ScenarioSource
from .action_space import LegalActions
from .aec import Observation, SidesEnv
from .openspiel import load_game

# Looked up on use, so that the environments do not import the agents.
POLICY_LOADER = "ssa_wargame.agents:load_policy"


class SingleSideEnv(gymnasium.Env[Observation, int]):
    """`opponent` is an OpenSpiel Policy, or anything that `load_policy` takes.

    An illegal action raises. For a learner that cannot use masks, `strict=False` turns it into
    the first legal one, with the reason in `info["illegal"]`.
    """

    metadata: ClassVar[dict[str, Any]] = {  # type: ignore[misc]
        "render_modes": SidesEnv.metadata["render_modes"],
        "render_fps": SidesEnv.metadata["render_fps"],
    }

    def __init__(
        self,
        side: str = "red",
        opponent: Any = "doctrine",
        scenario: ScenarioSource = DEFAULT_SCENARIO,
        render_mode: str | None = None,
        strict: bool = True,
    ) -> None:
        self.render_mode = render_mode
        self.strict = strict
        self._env = SidesEnv(scenario, render_mode, render_side=side)
        self.side = self._env.engine.scenario.side(side)
        self._game = load_game(self._env.engine.scenario)
        if not hasattr(opponent, "action_probabilities"):
            opponent = resolve_name(POLICY_LOADER)(opponent, self._game)
        self._opponent = opponent
        self._running = False
        self.observation_space = self._env.observation_space(side)
        self.action_space = self._actions = LegalActions(self._env.engine.num_actions)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._env.reset(seed=int(self.np_random.integers(2**63)))
        self._let_opponent_move()
        self._running = True
        observation = self._observe()
        self._actions.legal_at_reset = self._actions.legal
        return observation, {}

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._running:
            raise gymnasium.error.ResetNeeded("No game is in progress. Call reset().")
        info = {}
        # The game may have ended before the side's first order.
        if not self._env.game_state.over:
            try:
                self._env.step(action)
            except IllegalMoveError as refusal:
                if self.strict or action not in self.action_space:
                    raise
                info["illegal"] = str(refusal)
                self._env.step(self._env.engine.legal_actions(self._env.game_state.position)[0])
            self._let_opponent_move()
        state = self._env.game_state
        self._running = not state.over
        return self._observe(), state.returns[self.side], state.over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that sb3-contrib's MaskablePPO calls."""
        return self._env.observe(self.side.key)["action_mask"].astype(bool)

    def render(self) -> Any:
        return self._env.render()

    def _observe(self) -> Observation:
        observation = self._env.observe(self.side.key)
        self._actions.legal = observation["action_mask"].copy()
        return observation

    def _let_opponent_move(self) -> None:
        while self._env.game_state.mover not in (None, self.side):
            chances = self._opponent.action_probabilities(self._game.wrap(self._env.game_state))
            self._env.step(pick(sorted(chances.items()), self.np_random.random()))
