"""The settings of RLlib's PPO."""

from contextlib import AbstractContextManager
from typing import ClassVar, Self

from pydantic import Field, model_validator

from ..envs import ProximityGame
from .learner import Learner, LearnerConfig, Positive, Rate, Schedule, Width


class RllibConfig(LearnerConfig):
    extras: ClassVar[tuple[str, ...]] = ("rllib",)

    batch_size: int = Field(1024, strict=True, ge=16, le=1_000_000)  # decisions, both sides'
    minibatch_size: Positive = 256
    epochs: Positive = 4
    parallel_games: int = Field(32, strict=True, ge=1, le=1024)
    hidden_layers: tuple[Width, ...] = Field((64, 64), max_length=8)
    learning_rate: Schedule = Schedule(start=0.003, end=0.0001)
    entropy: Schedule = Schedule(start=0.4, end=0.1)
    clip: float = Field(0.2, strict=True, gt=0, le=1)
    gae_lambda: Rate = 0.95

    @model_validator(mode="after")
    def _fits_in_a_batch(self) -> Self:
        for key in ("minibatch_size", "parallel_games"):
            if (value := getattr(self, key)) > self.batch_size:
                raise ValueError(f"{key}: {value} is more than batch_size, {self.batch_size}")
        return self

    def start(self, game: ProximityGame) -> AbstractContextManager[Learner]:
        from .rllib_ppo import self_play

        return self_play(self, game.scenario)
