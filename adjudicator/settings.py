"""The adjudicator's settings file."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from ..envs.files import Chance, Line, Section, home, locate, read_yaml, validate

OLLAMA_MODEL = "llama3.1:8b"
EMBEDDED_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
ENCODER_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
JUDGE_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


class ModelSettings(Section):
    """Which language model to ask, and where."""

    backend: Line = "auto"
    name: Line | None = None
    host: Line | None = None  # the only way for text to leave this machine
    api_key_env: Line | None = None
    timeout_seconds: float = Field(default=300, gt=0, le=3600)
    context_tokens: int = Field(default=4096, ge=256, le=131072)
    number_format: Literal["auto", "bfloat16", "float32"] = "auto"
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    hub_token_env: Line | None = None


class DoctrineSettings(Section):
    folder: Path | None = None
    tokens: int = Field(default=120, ge=0, le=4000)
    tokens_per_source: int = Field(default=80, ge=0, le=4000)


class Settings(Section):
    version: Literal[1] = 1
    model: ModelSettings = ModelSettings()
    reviewer: ModelSettings | None = None
    staff_models: dict[Line, ModelSettings] = Field(default={}, max_length=8)  # for its roles
    encoder: Line = ENCODER_MODEL
    adapter: Path | None = None  # the shipped one, which fits the default encoder alone
    judge: Line = JUDGE_MODEL
    judge_tuning: Path | None = None  # likewise
    precedents: Path | None = None
    doctrine: DoctrineSettings = DoctrineSettings()
    min_confidence: Chance = 0.6  # a less certain ruling waits for the umpire
    prose: bool = False  # have the model word a reason for each ruling

    @model_validator(mode="wrap")
    @classmethod
    def _without_model_weight(cls, data: Any, checked: Callable[[Any], Self]) -> Self:
        """Version 1 allows this key. The fit that `qualify` makes has taken its place."""
        if isinstance(data, dict):
            data = {key: value for key, value in data.items() if key != "model_weight"}
        return checked(data)

    @property
    def precedents_file(self) -> Path:
        return self.precedents or home() / "precedents.json"

    def with_model(self, **given: str | None) -> "Settings":
        """A copy with the given model settings, such as those of the command line, replaced."""
        changes = {key: value for key, value in given.items() if value is not None}
        model = validate(ModelSettings, self.model.model_dump() | changes, "the model options")
        return self.model_copy(update={"model": model})


def load_settings(source: str | os.PathLike[str] | None = None) -> Settings:
    """The settings in `source`; by default in `settings.yaml` in the home folder, if it exists."""
    if source is None:
        source = home() / "settings.yaml"
        if not source.is_file():
            return Settings()
    path = locate(source, "adjudicator")
    settings = validate(Settings, read_yaml(path), path)

    def beside(relative: Path | None) -> Path | None:
        return relative and (path.parent / relative.expanduser()).resolve()

    def folder_or_name(name: str | None) -> str | None:
        folder = beside(Path(name)) if name else None
        return str(folder) if folder and folder.is_dir() else name

    changes: dict[str, Any] = {
        "adapter": beside(settings.adapter),
        "judge": folder_or_name(settings.judge),
        "judge_tuning": beside(settings.judge_tuning),
        "precedents": beside(settings.precedents),
        "encoder": folder_or_name(settings.encoder),
        "doctrine": settings.doctrine.model_copy(
            update={"folder": beside(settings.doctrine.folder)}
        ),
    }
    for key in ("model", "reviewer"):
        if model := getattr(settings, key):
            changes[key] = model.model_copy(update={"name": folder_or_name(model.name)})
    changes["staff_models"] = {
        key: model.model_copy(update={"name": folder_or_name(model.name)})
        for key, model in settings.staff_models.items()
    }
    return settings.model_copy(update=changes)
