"""All that a build is given. Each key but `blue` and `red` is an option of `scenario build`."""

from datetime import UTC, date, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from ..core.loading import DEFAULT_SCENARIO
from ..core.scenario import Force, Name
from ..files import CONFIGS, InputError, Line, Section, locate, read_yaml, shipped_names, validate
from ..proximity.scenario import CLOSE_METRES, Identity

SHIPPED = {name: CONFIGS / name / "build.yaml" for name in ("campaign", "inspector")}
MAX_DAYS = 31


def _as_list(given: Any) -> Any:
    items = given if isinstance(given, list | tuple) else [given]
    return [str(item) if type(item) is int else item for item in items]


Objects = Annotated[tuple[Line, ...], BeforeValidator(_as_list)]  # numbers or names
Degrees = Annotated[float, Field(ge=0, le=180)]


class BlueNames(Force):
    sentinels: tuple[Identity, ...] = ()  # in the order of the recipe's objects


class RedNames(Force):
    vehicles: tuple[Name, ...] = ()


class Recipe(Section):
    version: Literal[1] = 1
    name: Name = "custom"
    description: Line = ""
    base: str = DEFAULT_SCENARIO
    blue: BlueNames = BlueNames()  # what these leave out is the base's
    red: RedNames = RedNames()
    elements: Annotated[tuple[Path, ...], BeforeValidator(_as_list)] = Field(min_length=1)
    stations: Path
    sentinels: Objects = Field(min_length=1, max_length=12)
    vehicles: Objects = Field(min_length=1, max_length=8)
    start: datetime | None = None
    turns: int | None = Field(None, ge=1, le=100)
    turn_minutes: int = Field(120, ge=1, le=MAX_DAYS * 1440)
    look_minutes: int | None = Field(None, ge=1)
    mask: float = Field(10, ge=0, le=89)
    pass_seconds: float = Field(60, ge=10)
    aim: Literal["behind", "circling"] = "behind"
    sun_exclusion: Degrees = 30
    earth_exclusion: Degrees = 10
    max_phase: Degrees = 135
    optical_share: float = Field(0.25, gt=0, le=1)
    shadow_km: float = Field(5, gt=0.5, le=1000)  # the orbits set a lower limit
    close_km: float = Field(0.4, ge=0.01, le=500)
    fuel_unit: float = Field(50, ge=0.001, le=10_000)
    phasing_orbits: int | None = Field(None, ge=1, le=1000)
    conjunction_km: float = Field(10, ge=0, le=500)
    screen_all: bool = False
    max_age_days: float = Field(14, gt=0, le=3660)

    @field_validator("start", mode="before")
    @classmethod
    def _in_utc(cls, start: Any) -> datetime | None:
        if start is None:
            return None
        try:
            text = start.isoformat() if isinstance(start, date) else str(start)
            time = datetime.fromisoformat(text.strip().removesuffix("UTC").strip())
        except ValueError:
            raise ValueError("write a time in UTC, such as 2024-03-01T12:00") from None
        if not 1957 <= time.year <= 2098:
            raise ValueError("give a year from 1957 to 2098")
        time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        return time.replace(microsecond=0)

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if (self.look_minutes or 0) > self.turn_minutes:
            raise ValueError(f"look_minutes is more than a turn, which has {self.turn_minutes}")
        if 1000 * self.close_km > CLOSE_METRES and self.close_km >= self.shadow_km / 2:
            raise ValueError(
                f"close_km must be under {self.shadow_km / 2:g}, or half of shadow_km, since a "
                "shadowing vehicle comes that near on every orbit"
            )
        for key, named, objects in (
            ("blue.sentinels", self.blue.sentinels, self.sentinels),
            ("red.vehicles", self.red.vehicles, self.vehicles),
        ):
            if len(named) > len(objects):
                raise ValueError(f"{key} has {len(named)} entries, for {len(objects)} chosen")
        return self

    def orbits_to_phase(self, period_seconds: float) -> int:
        """By default the whole orbits in a turn, and at least one."""
        return self.phasing_orbits or max(1, int(60 * self.turn_minutes // period_seconds))


def load_recipe(source: str | Path | None = None, **changes: Any) -> Recipe:
    """A shipped recipe or a file, with some keys replaced. A file's paths start from its folder."""
    data: dict[str, Any] = {}
    if source is not None:
        path = SHIPPED.get(str(source), Path(source))
        data = read_yaml(path)
        for key in {"elements", "stations"} & data.keys():
            given = [path.parent / p if isinstance(p, str) else p for p in _as_list(data[key])]
            data[key] = given if isinstance(data[key], list) else given[0]
        if isinstance(base := data.get("base"), str) and base not in shipped_names("scenarios"):
            try:
                data["base"] = str(locate(base, "scenarios", path.parent))
            except InputError as error:
                raise InputError(f"{path}: base: {error}") from None
    return validate(Recipe, data | changes, source or "scenario build")
