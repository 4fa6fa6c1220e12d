"""What `ssa-wargame train` asks of a learner. Importing this loads neither torch nor Ray."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any, ClassVar, Literal, Protocol, Self, runtime_checkable

from pydantic import Field

from ..envs.files import InputError, Section
from ..envs.interfaces.openspiel import Game

Width = Annotated[int, Field(strict=True, ge=1, le=4096)]
Positive = Annotated[int, Field(strict=True, ge=1, le=10**9)]
Rate = Annotated[float, Field(strict=True, ge=0, le=1)]
Figures = Mapping[str, float]


class Schedule(Section):
    """A value that moves in a straight line over the run."""

    start: Rate
    end: Rate

    def at(self, progress: float) -> float:
        """The value when this share of the run is done."""
        return self.start + (self.end - self.start) * progress


@runtime_checkable
class Exportable(Protocol):
    """An OpenSpiel policy for both sides that can write itself as a policy file."""

    @property
    def finite(self) -> bool: ...

    def save(self, path: Path, origin: dict[str, Any]) -> None: ...


class Learner(Protocol):
    """A run in progress."""

    def iterate(self, iteration: int) -> Figures:
        """Do this iteration, counted from 1, and return the figures to log.

        Every iteration returns the same names. A figure that is not finite stops the run.
        One called `decisions` counts this iteration's samples, by which learners are compared.
        """

    def policy(self) -> Any:
        """The policy so far, as anything that `save_policy` takes."""

    def save(self, folder: Path) -> None:
        """Write all that `restore` needs into an empty folder, with no pickle."""

    def restore(self, folder: Path) -> None:
        """Carry on from what `save` wrote. The folder's files have passed their checksums."""


class LearnerConfig(Section):
    """The keys that every training config has. A learner's subclass adds its own."""

    extras: ClassVar[tuple[str, ...]] = ("learn",)  # what must be installed
    # The keys that a checkpoint depends on, which cannot change when a run is resumed.
    fixed: ClassVar[tuple[str, ...]] = ("learner", "seed", "hidden_layers")

    version: Literal[1]
    learner: str
    scenario: str
    seed: int = Field(0, strict=True, ge=0, lt=2**31)
    iterations: Positive = 100
    evaluations: int = Field(10, strict=True, ge=0)  # exact ones, spread evenly over the run
    checkpoint_seconds: float = Field(30.0, strict=True, ge=0)

    # Or name the function of (config, game) that makes the learner, as `module:name`.
    maker: ClassVar[str | None] = None

    def start(self, game: Game) -> AbstractContextManager[Learner]:
        """A new learner. Import torch or Ray in here, so that reading a config needs neither."""
        assert self.maker
        started: AbstractContextManager[Learner] = resolve_name(self.maker)(self, game)
        return started

    def beside(self, folder: Path) -> Self:
        """This config with the paths in it made absolute, as they are meant from `folder`."""
        return self

    def check(self, game: Game) -> None:
        """Raise InputError for whatever else would stop the run. No folder has been made yet."""


class Opponent(Section):
    """A policy that does not learn. The learner meets it in both seats."""

    policy: str
    share: Rate = 1.0  # of the games


class OpposedConfig(LearnerConfig):
    """For a learner that can play some or all of its games against a fixed policy."""

    opponent: Opponent | None = None

    def beside(self, folder: Path) -> Self:
        from .policies.loading import spec_beside

        if not self.opponent:
            return self
        policy = spec_beside(self.opponent.policy, folder)
        return self.model_copy(
            update={"opponent": Opponent(policy=policy, share=self.opponent.share)}
        )

    def check(self, game: Game) -> None:
        from .policies.loading import load_policy

        if self.opponent:
            try:
                load_policy(self.opponent.policy, game)
            except InputError as error:
                raise InputError(f"opponent.policy: {error}") from error
