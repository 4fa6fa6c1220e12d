"""The settings of PSRO."""

from typing import Any, ClassVar, Literal

from pydantic import field_serializer, field_validator

from ...envs.interfaces.openspiel import Game
from ..learner import LearnerConfig
from .torch_config import PpoConfig

RUN_KEYS = LearnerConfig.model_fields.keys() - {"iterations"}  # the whole run's, not a response's


class PsroConfig(LearnerConfig):
    maker: ClassVar[str | None] = "ssa_wargame.agents.learning.psro:started"
    extras: ClassVar[tuple[str, ...]] = ("learn", "crossplay")

    weights: Literal["nash", "uniform"] = "nash"
    learned_responses: PpoConfig | None = None  # without it, best responses are exact

    @field_validator("learned_responses", mode="before")
    @classmethod
    def _as_a_ppo_config(cls, keys: Any) -> Any:
        if not isinstance(keys, dict):
            return keys
        if misplaced := sorted(RUN_KEYS & keys.keys()):
            raise ValueError(f"{misplaced[0]} belongs at the top of the file")
        return {"version": 1, "learner": "ppo", "scenario": ""} | keys

    @field_serializer("learned_responses")
    def _without_run_keys(self, responses: PpoConfig | None) -> dict[str, Any] | None:
        return responses.model_dump(mode="json", exclude=RUN_KEYS) if responses else None

    def check(self, game: Game) -> None:
        from ..solver.memory import check_scenario

        check_scenario(game.engine)
        if self.learned_responses:
            self.learned_responses.check(game)
