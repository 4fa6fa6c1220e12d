"""A `run` config with the key `study`, checked whole."""

from os import PathLike
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from ...envs.core import InputError, load_scenario
from ...envs.counter_drone.game import CounterDrone
from ...envs.files import Line, Section, locate, read_yaml, validate
from ..grid.config import OWN_PRESET, Seed, Several

Iterations = Annotated[int, Field(strict=True, ge=2, le=10**9)]
ITERATIONS = 300_000


class StudyConfig(Section):
    version: Literal[1] = 1
    study: Literal["responses", "convergence"]
    description: Line = ""
    scenarios: Several[Line]
    presets: Several[Literal["own", "none", "light", "heavy"]] = ("own",)
    seed: Seed = 0
    games: int = Field(default=20_000, strict=True, ge=2, le=10_000_000)  # for each sampled score
    training: Iterations = 100_000  # of each response
    # The rest are for `convergence`.
    iterations: dict[Line, Iterations] = Field({})  # of the sampling solver, by scenario
    target: float = Field(
        default=0.1, strict=True, gt=0
    )  # of the bound, for each drone of the raid


class Study(NamedTuple):
    name: str
    config: StudyConfig
    scenarios: list[CounterDrone]  # each under each preset
    iterations: dict[str, int]  # by the names of those


def load_study(source: str | PathLike[str], **changes: Any) -> Study | None:
    """A shipped config's name or a path, with `changes` to its keys. None if it is no study."""
    path = locate(source, "experiments")
    if "study" not in (data := read_yaml(path)):
        return None
    config = validate(StudyConfig, data | changes, path)
    if config.study == "responses" and (idle := {"iterations", "target"} & config.model_fields_set):
        raise InputError(f"{path}: {min(idle)}: only the study `convergence` has it. Leave it out.")
    if unknown := config.iterations.keys() - set(config.scenarios):
        listed = ", ".join(config.scenarios)
        raise InputError(f"{path}: iterations: {min(unknown)!r} is not one of: {listed}.")
    scenarios, iterations = [], {}
    for name in config.scenarios:
        try:
            written = load_scenario(name, path.parent)
        except InputError as error:
            raise InputError(f"{path}: scenarios: {error}") from None
        if not isinstance(written, CounterDrone):
            raise InputError(
                f"{path}: scenarios: {name} is of the game {written.game}, and a study is of "
                "counter_drone. Try tripwire."
            )
        for preset in config.presets:
            scenario = written if preset == OWN_PRESET else written.under(preset)
            if scenario.name in iterations:
                raise InputError(
                    f"{path}: {scenario.name} comes twice. Drop a scenario or a preset, or give "
                    "the scenario a `name` of its own."
                )
            scenarios.append(scenario)
            iterations[scenario.name] = config.iterations.get(name, ITERATIONS)
    return Study(path.stem, config, scenarios, iterations)
