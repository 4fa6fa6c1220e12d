"""Self-play with a league: responses that are trained afresh, and then kept as opponents.

In a long game, self-play settles on one style for each side, and no small step leads to another.
A new response starts from nothing, so it finds the other styles.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from safetensors.numpy import load, save

from ...envs.core import Side
from ...envs.core.saving import write_whole
from ..learner import Figures
from ..policies.loading import load_policy
from .arenas import Arena, arena_of
from .opponents import Opponents
from .rollout import sign
from .torch_config import PpoConfig

if TYPE_CHECKING:
    from ..torch_learner import TorchLearner

SCORES = "league.safetensors"
EVEN = 0.2  # the share of draws that take any member, so that an old weakness cannot come back
SHARPNESS = 6  # a member that scores a critic's unit more is drawn e⁶ times as often


class LeagueLearner:
    def __init__(self, main: "TorchLearner", respond: Callable[..., "TorchLearner"]) -> None:
        """`respond` makes a learner from a config and the policy that it is to beat."""
        assert main.config.league
        self._main, self._respond, self._league = main, respond, main.config.league
        self.members: list[Any] = []
        self._scores = np.zeros((0, len(Side)))  # each member's own, when it last played that side
        self._arenas: list[Arena] = []

    def iterate(self, iteration: int) -> Figures:
        config, league = self._main.config, self._league
        dice, decisions = np.random.default_rng([config.seed, iteration, 1]), 0.0
        if iteration % league.every == 0 and iteration < config.iterations:
            decisions = self._recruit(league.response(config, int(dice.integers(2**31))))
        if self.members and dice.random() < league.share:
            drawn = [self._drawn(side, dice) for side in Side]
            figures = self._main.iterate(iteration, self._against(drawn))
            for side, scores in zip(Side, self._main.scores, strict=True):
                self._scores[drawn[side], side] = sign(side) * scores.mean()
        else:
            figures = self._main.iterate(iteration)
        return {**figures, "decisions": figures["decisions"] + decisions}

    def _recruit(self, config: PpoConfig) -> float:
        response = self._respond(config, self._main.policy())
        decisions = sum(response.iterate(n + 1)["decisions"] for n in range(config.iterations))
        self.members.append(response.policy())
        # In the arena where the learner has one side, the response has the other.
        scores = [sign(side) * response.scores[side.opponent].mean() for side in Side]
        self._scores = np.vstack([self._scores, scores])
        return float(decisions)

    def _drawn(self, side: Side, dice: np.random.Generator) -> int:
        scores = self._scores[:, side] / self._main.senses[side].unit
        weights = np.exp(SHARPNESS * (scores - scores.max()))
        chances = (1 - EVEN) * weights / weights.sum() + EVEN / len(weights)
        return int(dice.choice(len(chances), p=chances))

    def _against(self, drawn: list[int]) -> list[Arena]:
        config, game = self._main.config, self._main.game
        rivals = [Opponents(game, side, [self.members[drawn[side]]]) for side in Side]
        games = max(1, config.games // len(Side))
        self._arenas = self._arenas or [arena_of(config, game, games, each) for each in rivals]
        return [Arena(arena.env, rival) for arena, rival in zip(self._arenas, rivals, strict=True)]

    def policy(self) -> Any:
        return self._main.policy()

    def save(self, folder: Path) -> None:
        self._main.save(folder)
        write_whole(folder / SCORES, save({"scores": self._scores}))
        for number, member in enumerate(self.members):
            member.save(_file(folder, number), {})

    def restore(self, folder: Path) -> None:
        self._main.restore(folder)
        if (folder / SCORES).exists():  # a run may be given a league when it is resumed
            self._scores = load((folder / SCORES).read_bytes())["scores"].copy()
            files = (_file(folder, number) for number in range(len(self._scores)))
            self.members = [load_policy(file, self._main.game) for file in files]


def _file(folder: Path, number: int) -> Path:
    return folder / f"member-{number:04}.safetensors"
