"""The settings of a training run, validated before any learner is loaded."""

from os import PathLike
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ..envs import InputError, Scenario, load_scenario
from ..envs.files import Section, locate, read_yaml, validate

Width = Annotated[int, Field(strict=True, ge=1, le=4096)]
Positive = Annotated[int, Field(strict=True, ge=1)]
Rate = Annotated[float, Field(strict=True, ge=0, le=1)]


class Schedule(Section):
    """A value that moves in a straight line over the run."""

    start: Rate
    end: Rate


class TrainingConfig(Section):
    version: Literal[1]
    learner: Literal["rllib-ppo"]
    scenario: str
    seed: int = Field(0, strict=True, ge=0, lt=2**31)
    iterations: Positive = 100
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


def load_training(source: str | PathLike[str], **overrides: Any) -> tuple[TrainingConfig, Scenario]:
    """A shipped or a user's config, and its scenario. An override of None is ignored.

    A scenario path in the file is relative to the file.
    """
    path = locate(source, "training")
    config = validate(TrainingConfig, read_yaml(path), path)
    changes = {key: value for key, value in overrides.items() if value is not None}
    config = validate(TrainingConfig, config.model_dump() | changes, "options")
    if "scenario" in changes:
        return config, load_scenario(config.scenario)
    try:
        scenario_path = locate(config.scenario, "scenarios", path.parent)
    except InputError as error:
        raise InputError(f"{path}: scenario: {error}") from None
    return config, load_scenario(scenario_path)
