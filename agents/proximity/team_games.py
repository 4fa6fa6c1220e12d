"""Many games played side by side, asset by asset, so that a network answers for all at once."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...envs.core import Side
from ...envs.interfaces.openspiel import Game
from ...envs.local import local_layout
from ...envs.proximity.assets import IDLE, roster_of
from ...envs.tensors import Tensor
from ..learning.rollout import Numbers, draw
from ..network import NetworkPolicy
from ..policies.asking import chances_at
from .script import ProximityScript
from .team_policy import TeamPolicy

TOGETHER = 128  # games; more would save no time

# From an asset's number, the games in which it has a choice, and its masks there: its own actions.
Team = Callable[[int, list[int], NDArray[np.int8]], Numbers]


class TeamGames:
    """The games of `control="asset"`, one for each seed of the dice, with less bookkeeping."""

    def __init__(self, game: Game, seeds: Sequence[int], choices: np.random.Generator) -> None:
        self.game, self.engine, self.roster = game, game.engine, roster_of(game.engine)
        self._seeds, self._choices = seeds, choices
        self.states = [self.engine.settle(self.engine.opening(), s)[0] for s in seeds]
        self._memories = [
            [local_layout(self.engine, side).memory() for _ in seeds] for side in Side
        ]

    def observations(self, side: Side, games: Sequence[int]) -> Tensor:
        """Games × the side's assets × local observations."""
        memories, view, states = self._memories[side], self.engine.view, self.states
        return np.array([memories[at].observations(view(states[at], side)) for at in games])

    def drawn(self, chances: NDArray[Any]) -> Numbers:
        return draw(chances, np.arange(len(chances)), self._choices)

    def play(
        self, policies: Mapping[Side, Any], teams: Mapping[Side, Team] | None = None
    ) -> NDArray[np.float64]:
        """Red's scores. Each side needs a team, or else any policy."""
        teams = {
            side: self._team(policy, side)
            for side, policy in policies.items()
            if isinstance(policy, TeamPolicy)
        } | dict(teams or {})
        live = list(range(len(self.states)))
        while live := [at for at in live if not self.states[at].over]:
            for side in Side:
                if side in teams:
                    self._ask_assets(side, teams[side], live)
                else:
                    self._ask_side(side, policies[side], live)
        return np.array([state.returns[Side.RED] for state in self.states])

    def _team(self, policy: TeamPolicy, side: Side) -> Team:
        return lambda asset, games, masks: self.drawn(
            policy.asset_probabilities(side, asset, self.observations(side, games), masks)
        )

    def _ask_assets(self, side: Side, team: Team, games: list[int]) -> None:
        states, roster = self.states, self.roster
        for _, up, _, actions in roster.assets[side]:
            if not (games := [at for at in games if states[at].mover is side]):
                return
            positions = [states[at].position for at in games]
            masks = np.array([roster.mask(up, p.turn, p.own(side)) for p in positions])
            chosen = np.full(len(games), IDLE)
            if len(free := np.flatnonzero(masks.sum(axis=1) > 1)):
                chosen[free] = team(up, [games[row] for row in free.tolist()], masks[free])
            for at, own in zip(games, chosen.tolist(), strict=True):
                action = actions[own]
                assert action is not None
                states[at], _ = roster.acted(states[at], up, action, self._seeds[at])

    def _ask_side(self, side: Side, policy: Any, games: list[int]) -> None:
        states, engine = self.states, self.engine
        while games := [at for at in games if states[at].mover is side]:
            if type(policy) in (ProximityScript, NetworkPolicy):  # whose answers need no check
                chances = policy.batch_probabilities(
                    [engine.view(states[at], side) for at in games]
                )
            else:
                chances = chances_at(policy, self.game, [states[at] for at in games])
            for at, action in zip(games, self.drawn(chances).tolist(), strict=True):
                states[at], _ = engine.settle(engine.apply(states[at], action), self._seeds[at])


def scores_of(
    game: Game, policies: Mapping[Side, Any], seeds: Sequence[int]
) -> NDArray[np.float64]:
    """Red's score in one game for each seed of the dice."""
    choices = np.random.default_rng(seeds[0])
    batches = (seeds[start : start + TOGETHER] for start in range(0, len(seeds), TOGETHER))
    return np.concatenate([TeamGames(game, batch, choices).play(policies) for batch in batches])
