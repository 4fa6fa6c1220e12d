"""The PettingZoo AEC environment."""

from collections.abc import Mapping
from functools import lru_cache
from textwrap import wrap
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ..core import Side, View
from ..core.engine import Engine, State, load_engine
from ..core.loading import DEFAULT_SCENARIO, ScenarioSource
from ..core.moves import Move
from ..describe import describe_truth, describe_view
from ..tensors import RunningTensor, Tensor, layout_of
from .action_space import Actions

Observation = dict[str, NDArray[Any]]


def masked_space(size: int, actions: int) -> spaces.Dict:
    return spaces.Dict(
        observation=spaces.Box(0, 1, (size,), np.float32),
        action_mask=spaces.Box(0, 1, (actions,), np.int8),
    )


@lru_cache(maxsize=4096)
def _mask(actions: int, legal: tuple[int, ...]) -> NDArray[np.int8]:
    mask = np.zeros(actions, np.int8)
    mask.put(legal, 1)
    return mask


class SidesEnv(AECEnv):
    """The sides take turns, and the environment rolls the dice.

    It holds only plain values, so pickle and deepcopy keep the game in progress.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "ssa_wargame",
        "render_modes": ["human", "ansi", "rgb_array"],
        "render_fps": 1,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        scenario: ScenarioSource = DEFAULT_SCENARIO,
        render_mode: str | None = None,
        render_side: str | None = None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"render_mode is one of {self.metadata['render_modes']}, or None.")
        self.engine: Engine = load_engine(scenario)
        self.engine.scenario.check_listed()
        name = f"{self.engine.scenario.interface_name()}_v0"
        self.metadata = self.metadata | {"name": name}  # type: ignore[misc]
        self._keys = [side.key for side in self.engine.sides]
        self.render_mode = render_mode
        self.render_side = None if render_side is None else self.engine.scenario.side(render_side)
        self._layout = layout_of(self.engine)
        size, actions = self._layout.size, self.engine.num_actions
        self._seat({side.key: (side, size, actions) for side in self.engine.sides})
        self.state_space = spaces.Box(0, 1, (len(self.engine.sides) * size,), np.float32)
        self._seeds: np.random.Generator | None = None
        self._seed = 0
        self._game: State | None = None

    def _seat(self, agents: Mapping[str, tuple[Side, int, int]]) -> None:
        """Set the agents, each with its side, its tensor's size and its number of actions."""
        self.possible_agents = list(agents)
        self._sides = {agent: side for agent, (side, _, _) in agents.items()}
        self.observation_spaces: dict[str, Any] = {
            agent: masked_space(size, actions) for agent, (_, size, actions) in agents.items()
        }
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: Actions(actions) for agent, (_, _, actions) in agents.items()
        }

    def side_of(self, agent: str) -> Side:
        if (side := self._sides.get(agent)) is None:
            names = " or ".join(map(repr, self._sides))
            raise ValueError(f"An agent is {names}, not {agent!r}.")
        return side

    @property
    def game_state(self) -> State:
        """The true state, hidden facts included."""
        if self._game is None:
            raise RuntimeError("Call reset() first.")
        return self._game

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None or self._seeds is None:
            self._seeds, _ = seeding.np_random(None if seed is None else int(seed))
        self._seed = int(self._seeds.bit_generator.random_raw())
        self.agents = agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(agents, 0.0)
        self.terminations = dict.fromkeys(agents, False)
        self.truncations = dict.fromkeys(agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        self._tensors = [RunningTensor(self._layout, side) for side in self.engine.sides]
        self._enter(self.engine.opening())

    def view(self, agent: str) -> View:
        """What an agent's side knows, by name instead of as a tensor."""
        return self.engine.view(self.game_state, self.side_of(agent))

    def observe(self, agent: str) -> Observation:
        state, side, engine = self.game_state, self.side_of(agent), self.engine
        position = state.position
        legal: tuple[int, ...] = ()
        if state.mover is side:
            slot, own = getattr(position, "slot", 0), engine.rules.own(position, side)
            legal = engine.legal_at(side, position.turn, slot, own)
        return {
            "observation": self._tensors[side].at(state),
            "action_mask": _mask(engine.num_actions, legal).copy(),
        }

    def tensor(self, agent: str) -> Tensor:
        """An agent's observation without its mask."""
        return self._tensors[self.side_of(agent)].at(self.game_state)

    def state(self) -> Tensor:
        """Each side's tensor in turn. Between them they hold the whole history."""
        state = self.game_state
        return np.concatenate([running.at(state) for running in self._tensors])

    def step(self, action: Move | None) -> None:
        """Make a move. An illegal one raises IllegalMoveError and changes nothing."""
        if not (state := self.game_state).over:
            self._move(state, action)
        elif self.agents:
            self._was_dead_step(action)
        else:
            raise RuntimeError("The game is over. Call reset().")

    def _move(self, state: State, action: Any) -> None:
        self._enter(self.engine.apply(state, action))

    def _agent_up(self, state: State, mover: Side) -> str:
        return self._keys[mover]

    def _enter(self, state: State) -> None:
        if state.mover is None and not state.over:
            state, _ = self.engine.settle(state, self._seed)
        self._game = state
        if (mover := state.mover) is not None:
            self.agent_selection = self._agent_up(state, mover)
        else:
            returns = state.returns
            self.rewards = {agent: returns[side] for agent, side in self._sides.items()}
            self.terminations = dict.fromkeys(self._sides, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | NDArray[np.uint8] | None:
        """The umpire's picture, or with `render_side` only what that side knows."""
        sides = self.engine.sides if self.render_side is None else [self.render_side]
        views = [self.engine.view(self.game_state, side) for side in sides]
        if self.render_mode is None:
            return None
        one_side = len(views) == 1
        text = describe_view(views[0]) if one_side else describe_truth(self.engine, self.game_state)
        if self.render_mode == "rgb_array":
            image: NDArray[np.uint8] | None = self.engine.scenario.image(views)
            return _as_image(text) if image is None else image
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""


def _as_image(text: str) -> NDArray[np.uint8]:
    from PIL import Image, ImageDraw, ImageFont

    image = Image.new("RGB", (640, 560), "white")
    lines = [part for line in text.split("\n") for part in wrap(line, 90) or [""]]
    ImageDraw.Draw(image).text((8, 8), "\n".join(lines[-32:]), "black", ImageFont.load_default(13))
    return np.array(image)
