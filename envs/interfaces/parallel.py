"""The PettingZoo Parallel environment: each step is one side's part of a turn."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import reduce
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from ..core import IllegalMoveError, Side, View
from ..core.engine import State, whole_number
from ..files import InputError
from ..tensors import Tensor
from .action_space import LegalActions
from .aec import Observation, SidesEnv, masked_space

IDLE = 0  # the action of an agent that has no move
MAX_JOINT_ACTIONS = 2**16
Infos = dict[str, dict[str, Any]]


class TurnEnv(ParallelEnv, ABC):
    """A step gives one side's orders to the AEC environment, in the order of the agents.

    A mask shows what the agent could do if no other order came first. An order that an earlier one
    has made illegal, by taking the budget or the turn's last order, becomes the first legal one,
    and the agent's `info["clash"]` says why.
    """

    metadata: ClassVar[dict[str, Any]] = SidesEnv.metadata | {"is_parallelizable": True}

    def __init__(self, env: SidesEnv) -> None:
        self._env, self.metadata = env, env.metadata | {"is_parallelizable": True}  # type: ignore[misc]
        self.engine, self.render_mode = env.engine, env.render_mode
        self.possible_agents = list(env.possible_agents)
        self.agents: list[str] = []
        self.state_space = env.state_space
        self.action_spaces = {a: LegalActions(self._num_actions(a)) for a in env.possible_agents}
        self.observation_spaces = {
            agent: masked_space(space["observation"].shape[0], self._num_actions(agent))
            for agent, space in env.observation_spaces.items()
        }

    @property
    def game_state(self) -> State:
        """The true state, hidden facts included."""
        return self._env.game_state

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def view(self, agent: str) -> View:
        """What the agent's side knows."""
        return self._env.view(agent)

    def state(self) -> Tensor:
        return self._env.state()

    def render(self) -> str | NDArray[np.uint8] | None:
        return self._env.render()

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        self._env.reset(seed, options)
        self.agents = list(self.possible_agents)
        observations = self._observations()
        for space in self.action_spaces.values():
            space.legal_at_reset = space.legal
        return observations, {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """An idle agent may be left out. An action off its mask raises, and changes nothing."""
        env = self._env
        if (side := self.game_state.mover) is None:
            raise RuntimeError("The game is over. Call reset().")
        infos: Infos = {agent: {} for agent in self.agents}
        for agent, action in self._checked(actions, side).items():
            for move in self._moves(agent, action):
                if clash := self._give(side, move):
                    infos[agent].setdefault("clash", clash)
        observations = self._observations()
        if self.game_state.over:
            self.agents = []
        return observations, dict(env.rewards), dict(env.terminations), dict(env.truncations), infos

    def _checked(self, actions: Mapping[str, Any], side: Side) -> dict[str, int]:
        """The actions of the side to move, in the order of its agents."""
        numbers = {}
        for agent, action in actions.items():
            self._env.side_of(agent)
            numbers[agent] = number = whole_number(action)
            mask = self.action_spaces[agent].legal
            if not (0 <= number < len(mask) and mask[number]):
                raise IllegalMoveError(f"The mask of {agent} does not allow the action {number}.")
        movers = [agent for agent in self.agents if self._env.side_of(agent) is side]
        if missing := [agent for agent in movers if agent not in numbers]:
            raise IllegalMoveError(
                f"It is {self.engine.scenario.label(side)}'s step. Give an action for {missing[0]}."
            )
        return {agent: numbers[agent] for agent in movers}

    def _give(self, side: Side, move: int) -> str | None:
        """Make a move, or idle in its place and say why."""
        if self.game_state.mover is not side:
            return (
                None
                if move == IDLE
                else f"{self.engine.scenario.label(side)} has no order left this turn."
            )
        try:
            self._env.step(move)
        except IllegalMoveError as refusal:
            self._env.step(self._idle())
            return str(refusal)
        return None

    def _idle(self) -> int:
        return self.engine.legal_actions(self.game_state.position)[0]

    def _observations(self) -> dict[str, Observation]:
        mover, seen = self.game_state.mover, {}
        for agent, space in self.action_spaces.items():
            if self._env.side_of(agent) is mover:
                space.legal = self._options(agent)
            else:
                space.legal = np.zeros_like(space.legal)
                space.legal[IDLE] = 1
            seen[agent] = {
                "observation": self._env.tensor(agent),
                "action_mask": space.legal.copy(),
            }
        return seen

    @abstractmethod
    def _num_actions(self, agent: str) -> int: ...

    @abstractmethod
    def _options(self, agent: str) -> NDArray[np.int8]:
        """The mask of an agent whose side is to move."""

    @abstractmethod
    def _moves(self, agent: str, action: int) -> list[int]:
        """The AEC environment's actions that this one stands for."""


class SideTurnEnv(TurnEnv):
    """An action has a digit for each order, the first lowest, in base `num_actions`."""

    def __init__(self, env: SidesEnv) -> None:
        scenario = env.engine.scenario
        self._slots = {
            side.key: scenario.orders_a_turn(side) if scenario.orders_at_once else 1
            for side in scenario.sides
        }
        if (joint := env.engine.num_actions ** max(self._slots.values())) > MAX_JOINT_ACTIONS:
            raise InputError(
                f"A side of {scenario.name} has {joint:,} ways to give a turn's orders, and the "
                f'limit is {MAX_JOINT_ACTIONS:,}. Pass control="asset".'
            )
        super().__init__(env)

    def _num_actions(self, agent: str) -> int:
        return int(self.engine.num_actions ** self._slots[agent])

    def _options(self, agent: str) -> NDArray[np.int8]:
        view = self.view(agent)
        masks = np.zeros((self._slots[agent], self.engine.num_actions), np.int8)
        for later, mask in enumerate(masks):
            slot = (view.slot or 0) + later
            spare = later and (view.final_call or slot >= len(masks))
            mask.put(
                IDLE if spare else self.engine.legal_at(view.side, view.turn, slot, view.own), 1
            )
        return reduce(lambda lower, higher: np.outer(higher, lower).ravel(), masks)

    def _moves(self, agent: str, action: int) -> list[int]:
        base = self.engine.num_actions
        return [action // base**slot % base for slot in range(self._slots[agent])]
