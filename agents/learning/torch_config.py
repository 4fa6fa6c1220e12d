"""The settings of the two torch learners, `ppo` and `mmd`. Importing this does not load torch."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from ...envs.core import Side
from ...envs.files import Section
from ...envs.interfaces.batch import chosen_attempts
from ...envs.interfaces.openspiel import Game
from ...envs.local import local_layout
from ..learner import OpposedConfig, Positive, Rate, Schedule, Width
from ..senses import Sight

Weight = Annotated[float, Field(strict=True, ge=0, le=1000)]
Decay = Literal["linear", "geometric"]
Games = Annotated[int, Field(strict=True, ge=1, le=1_000_000)]
Momentum = Annotated[float, Field(strict=True, ge=0, lt=1)]
Widths = Annotated[tuple[Width, ...], Field(max_length=8)]


class Exceptions(Section):
    """Further games in each iteration, in which random exceptions take the place of orders.

    A scenario with no effects has none.
    """

    games: Games
    chance: float = Field(strict=True, gt=0, lt=1)  # for each order
    after: Rate = 0.0  # the share of the run that passes without them


class PpoConfig(OpposedConfig):
    maker: ClassVar[str | None] = "ssa_wargame.agents.torch_learner:learning"
    fixed: ClassVar[tuple[str, ...]] = (
        *OpposedConfig.fixed,
        "critic",
        "critic_layers",
        "control",
        "sees",
        "talk",
    )

    games: Games = 4096  # played out in each iteration
    exceptions: Exceptions | None = None
    opponent_after: Rate = 0.0  # the share of the run that passes before the opponent is met
    control: Literal["side", "asset"] = "side"
    sees: Sight = "local"  # by asset
    talk: dict[str, Rate] = {}  # noqa: RUF012 (effects that a side may choose, at these chances)
    exploration: float = Field(0.0, strict=True, ge=0, le=0.5)  # the share of actions drawn evenly
    epochs: Positive = 1
    minibatches: Positive = 2
    hidden_layers: Widths = (128, 128)
    critic: Literal["view", "state", "action"] = "view"
    critic_layers: Widths = (64, 64)
    learning_rate: Schedule = Schedule(start=0.01, end=0.001)
    entropy: Schedule = Schedule(start=0.1, end=0.02)
    barrier: Schedule = Schedule(start=0.05, end=0.001)
    decay: Decay = "linear"  # of those three
    rare: Rate = (
        0.0  # the barrier is higher where the policies lead in less than this share of games
    )
    momentum: Momentum = 0.8
    clip: float = Field(0.2, strict=True, gt=0, le=1)
    gae_lambda: Rate = 0.8
    visit_power: Rate = 0.5  # an information state's weight is its visits to this power
    averaging: Rate = 0.03  # the least share that the newest weights have in the exported ones
    device: Literal["auto", "cpu", "cuda"] = "auto"
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    threads: int = Field(1, strict=True, ge=1, le=1024)

    @model_validator(mode="after")
    def _can_decay(self) -> Self:
        for key in ("learning_rate", "entropy", "barrier"):
            ends = getattr(self, key)
            if self.decay == "geometric" and (ends.start == 0) != (ends.end == 0):
                raise ValueError(f"{key}: a geometric decay cannot meet 0. Set decay to linear")
        return self

    @model_validator(mode="after")
    def _talks_by_side(self) -> Self:
        if self.control == "asset" and (self.talk or self.exceptions):
            raise ValueError("control: exceptions and talk need control by side")
        return self

    @model_validator(mode="after")
    def _plays_from_the_start(self) -> Self:
        if self.opponent_after and not (self.opponent and self.opponent.share < 1):
            raise ValueError("opponent_after: it needs an opponent, with a share below 1")
        return self

    def value(self, schedule: Schedule, progress: float) -> float:
        """A schedule's value when this share of the run is done."""
        if self.decay == "linear":
            return schedule.at(progress)
        return schedule.start ** (1 - progress) * schedule.end**progress

    def check(self, game: Game) -> None:
        from .torch_networks import chosen_device

        super().check(game)
        chosen_device(self.device)
        chosen_attempts(game.scenario, self.talk)
        if self.control == "asset":
            local_layout(game.engine, Side.RED)  # refuses a game that has no control by asset


class MmdConfig(PpoConfig):
    """Magnetic mirror descent: PPO's loss, and two reverse KL divergences."""

    proximal: Weight = 0.05  # of the divergence from the policy that played the games
    magnet: Weight = 0.6  # of the divergence from the magnet, which trails the policy
    magnet_rate: Rate = 0.04  # the least share that the newest weights have in the magnet
    natural: Rate = 0.6  # a logit's gradient is divided by its chance to this power

    # Self-play to a close equilibrium needs less noise and less lag than PPO's defaults give.
    games: Games = 8192
    minibatches: Positive = 1
    learning_rate: Schedule = Schedule(start=0.012, end=0.002)
    entropy: Schedule = Schedule(start=0.08, end=0.014)
    barrier: Schedule = Schedule(start=0.03, end=0.0007)
    decay: Decay = "geometric"
    momentum: Momentum = 0.3
    gae_lambda: Rate = 0.5
    visit_power: Rate = 0.9
    averaging: Rate = 0.0
