"""The settings of the two torch learners, `ppo` and `mmd`. Importing this does not load torch."""

from contextlib import AbstractContextManager
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from ..envs import InputError, ProximityGame
from ..envs.files import Section
from .learner import Learner, LearnerConfig, Positive, Rate, Schedule, Width

Weight = Annotated[float, Field(strict=True, ge=0, le=1000)]
Widths = Annotated[tuple[Width, ...], Field(max_length=8)]


class Exceptions(Section):
    """Further games in each iteration, in which random exceptions take the place of orders."""

    games: int = Field(strict=True, ge=1, le=100_000)
    chance: float = Field(strict=True, gt=0, lt=1)  # for each order


class PpoConfig(LearnerConfig):
    fixed: ClassVar[tuple[str, ...]] = (*LearnerConfig.fixed, "critic", "critic_layers")

    games: int = Field(4096, strict=True, ge=1, le=1_000_000)  # played out in each iteration
    exceptions: Exceptions | None = None
    epochs: Positive = 1
    minibatches: int = Field(2, strict=True, ge=1, le=1024)
    hidden_layers: Widths = (128, 128)
    critic: Literal["view", "state"] = "view"
    critic_layers: Widths = (64, 64)
    learning_rate: Schedule = Schedule(start=0.01, end=0.001)
    entropy: Schedule = Schedule(start=0.1, end=0.02)
    barrier: Schedule = Schedule(start=0.05, end=0.001)
    clip: float = Field(0.2, strict=True, gt=0, le=1)
    gae_lambda: Rate = 0.8
    visit_power: Rate = 0.5  # an information state's weight is its visits to this power
    averaging: float = Field(0.03, strict=True, gt=0, le=1)  # the newest weights' share
    device: Literal["auto", "cpu", "cuda"] = "auto"
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    threads: int = Field(1, strict=True, ge=1, le=1024)

    def start(self, game: ProximityGame) -> AbstractContextManager[Learner]:
        from .torch_learner import learning

        return learning(self, game)

    def check(self, game: ProximityGame) -> None:
        from .torch_networks import chosen_device

        chosen_device(self.device)
        if self.exceptions and not game.scenario.effects:
            raise InputError(
                f"exceptions: {game.scenario.name} has no effects to draw them from. "
                "Take that key out of the config."
            )


class MmdConfig(PpoConfig):
    """Magnetic mirror descent: PPO's loss, and two reverse KL divergences."""

    proximal: Weight = 0.05  # from the policy that played the games
    magnet: Weight = 0.5  # from the averaged policy
