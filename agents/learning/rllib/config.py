"""The settings of RLlib's PPO."""

import re
from typing import ClassVar, Self

from pydantic import Field, field_validator, model_validator

from ....envs.core import Side
from ....envs.files import Section
from ....envs.interfaces.openspiel import Game
from ...learner import OpposedConfig, Positive, Rate, Schedule, Width

WAVE = 64  # games that are stepped together, by one worker and against one opponent
ADDRESS = re.compile(r"([A-Za-z0-9.-]+|\[[0-9A-Fa-f:]+\]):([0-9]{1,5})")


class League(Section):
    """Past copies of the learner, as opponents."""

    share: Rate = 0.25  # of the games
    size: int = Field(16, strict=True, ge=1, le=1000)
    every: Positive = 10  # iterations between copies


class RllibConfig(OpposedConfig):
    maker: ClassVar[str | None] = "ssa_wargame.agents.learning.rllib.run:rllib_run"
    extras: ClassVar[tuple[str, ...]] = ("rllib",)

    games: int = Field(512, strict=True, ge=2 * WAVE, le=2**18, multiple_of=2 * WAVE)
    minibatch_size: Positive = 256
    epochs: int = Field(1, strict=True, ge=1, le=100)
    hidden_layers: tuple[Width, ...] = Field((64, 64), max_length=8)
    learning_rate: Schedule = Schedule(start=0.005, end=0.00002)
    entropy: Schedule = Schedule(start=0.5, end=0.18)
    clip: float = Field(0.2, strict=True, gt=0, le=1)
    gae_lambda: Rate = 0.5
    averaging: float = Field(1.0, strict=True, gt=0, le=1)  # the newest weights' share
    league: League | None = None
    address: str | None = None
    workers: int | None = Field(None, strict=True, ge=1, le=4096)

    @field_validator("address")
    @classmethod
    def _names_a_cluster(cls, address: str | None) -> str | None:
        # Ray takes some other words, such as `local`, as leave to start a runtime of its own.
        match = ADDRESS.fullmatch(address or "")
        if address is not None and not (match and 0 < int(match[2]) < 2**16):
            raise ValueError("give the head of a running Ray cluster, as HOST:PORT")
        return address

    @model_validator(mode="after")
    def _shares_fit(self) -> Self:
        if self.league and self.opponent and self.league.share + self.opponent.share > 1 + 1e-9:
            raise ValueError("league.share and opponent.share add up to more than 1")
        return self

    @property
    def sides(self) -> tuple[Side, ...]:
        """Those that learn."""
        return tuple(Side)

    def check(self, game: Game) -> None:
        from ...ray_cluster import check_reachable

        super().check(game)
        if self.address:
            check_reachable(self.address)
