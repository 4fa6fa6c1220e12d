"""The settings of the team learners, `ippo` and `mappo`."""

from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from ...envs.core import Side
from ...envs.interfaces.openspiel import Game
from ...envs.local import local_layout
from ..learner import Positive, Rate, Schedule, Width
from ..learning.rllib.config import WAVE, RllibConfig
from ..senses import Sight


class TeamConfig(RllibConfig):
    maker: ClassVar[str | None] = "ssa_wargame.agents.proximity.team_ppo:team_run"
    fixed: ClassVar[tuple[str, ...]] = (*RllibConfig.fixed, "side", "sees")

    learner: Literal["ippo", "mappo"]
    side: Literal["both", "blue", "red"] = "both"
    sees: Sight = "local"

    evaluations: int = Field(0, strict=True, ge=0)
    games: int = Field(2 * WAVE, strict=True, ge=2 * WAVE, le=2**18, multiple_of=2 * WAVE)
    minibatch_size: Positive = 512
    epochs: int = Field(5, strict=True, ge=1, le=100)
    hidden_layers: tuple[Width, ...] = Field((128, 64), max_length=8)
    learning_rate: Schedule = Schedule(start=0.003, end=0.0003)
    entropy: Schedule = Schedule(start=0.03, end=0.002)
    gae_lambda: Rate = 0.7

    @model_validator(mode="after")
    def _one_side_has_an_opponent(self) -> Self:
        if self.side != "both" and not (self.opponent and self.opponent.share == 1):
            raise ValueError(f"side: {self.side} learns alone, so give an opponent with share 1")
        if self.side != "both" and self.evaluations:
            raise ValueError("evaluations: exploitability needs both sides. Set it to 0")
        return self

    @property
    def sides(self) -> tuple[Side, ...]:
        return tuple(side for side in Side if self.side in ("both", side.key))

    def check(self, game: Game) -> None:
        local_layout(game.engine, Side.RED)  # refuses a game that has no control by asset
        super().check(game)
