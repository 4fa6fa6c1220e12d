"""The keys of a counter-drone scenario."""

from collections.abc import Mapping
from functools import lru_cache
from math import isclose
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from ..core import Change, Effect, Force, Scenario
from ..core.effects import EffectName
from ..core.loading import PRESETS, without_preset
from ..core.scenario import Name
from ..files import Chance, Count, InputError, Payoff, Section
from .board import (
    KINDS,
    MAX_EFFECTORS,
    MAX_LANES,
    MAX_SECTORS,
    MAX_TURNS,
    POSTURES,
    READINGS,
    Site,
)

LOSSES = dict(zip(PRESETS, (0.0, 0.1, 0.3), strict=True))
CHANGES = {"reload": "blue", "identify": "blue", "drain": "red", "learn": "red", "story": None}


def _lowered(given: Any) -> Any:
    return given.strip().lower() if isinstance(given, str) else given


def _listed(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


Sector = Annotated[str, BeforeValidator(_lowered), Field(pattern=r"^[^\W\d_]+$", max_length=16)]
Sectors = Annotated[
    tuple[Sector, ...], BeforeValidator(_listed), Field(min_length=1, max_length=MAX_SECTORS)
]
Posture = Annotated[Literal["green", "amber", "red"], BeforeValidator(_lowered)]


class Shares(Section):
    """Chances that add up to 1."""

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if not isclose(total := sum(share for _, share in self), 1, abs_tol=1e-9):
            raise ValueError(
                f"the chances add up to {total:g}, not 1. Any that are inherited count too"
            )
        return self


class Readings(Shares):
    friendly: Chance = 0.0
    unknown: Chance = 0.0
    hostile: Chance = 0.0
    emitting: Chance = 0.0


class Sensor(Section):
    """How each kind of track reads."""

    looks: Literal[1, 2]  # with 2, a track is read again in the inner ring
    attacker: Readings
    decoy: Readings
    jammer: Readings
    friend: Readings
    neutral: Readings


class Mix(Shares):
    attacker: Chance = 0.0
    decoy: Chance = 0.0
    jammer: Chance = 0.0


class Traffic(Section):
    """The chance of each in a lane that Red leaves empty."""

    friend: Chance
    neutral: Chance


class SoftKill(Section):
    """What a jammer's `kill` is multiplied by, against each kind of track."""

    attacker: Chance = 1.0
    decoy: Chance = 1.0
    jammer: Chance = 0.0
    friend: Chance = 0.2
    neutral: Chance = 0.5


class Effector(Section):
    name: Name
    kind: Annotated[Literal["jammer", "interceptor"], BeforeValidator(_lowered)]
    covers: Sectors
    fuel: int = Field(strict=True, ge=1, le=100)  # engagements
    kill: Chance
    autonomous: bool = False  # it needs no link


class Defence(Force):
    effectors: tuple[Effector, ...] = Field(min_length=1, max_length=MAX_EFFECTORS)
    favours: Count = 2  # which pay for exceptions
    soft_kill: SoftKill = SoftKill()
    stray: Chance = 0.25  # that an interceptor which fails downs a friend in its coverage


class Raiders(Force):
    drones: int = Field(strict=True, ge=1)
    favours: Count = 2
    mix: Mix  # what Blue's prior expects, and what Red's script sends
    jamming: Chance = 0.3  # added to the loss in a jammer's sector


class Comms(Section):
    loss: Chance = 0.0  # of orders to effectors that need a link

    @model_validator(mode="before")
    @classmethod
    def _by_name(cls, given: Any) -> Any:
        if isinstance(given, str) and _lowered(given) not in LOSSES:
            raise ValueError(f"give one of {', '.join(LOSSES)}, or a loss, as {{loss: 0.2}}")
        return {"loss": LOSSES[_lowered(given)]} if isinstance(given, str) else given


class Payoffs(Section):
    """Blue's. Red gets the negative."""

    version: Literal[1] = 1
    neutralised: Payoff = 1.0
    friend_lost: Payoff = -5.0
    breach: Payoff = -0.2
    failed: Payoff = -0.3
    tank: Payoff = -0.05
    degraded_second: Payoff = -0.001
    decision_second: Payoff = -0.002  # up to 5 for a decision, and outside the game's own score
    attacker_through: Payoff = -3.0
    jammer_through: Payoff = -1.0
    decoy_down: Payoff = -0.5
    neutral_down: Payoff = -1.5


class DroneChange(Change):
    kind: Literal["reload", "identify", "drain", "learn", "story"]
    amount: Count = 1

    @model_validator(mode="before")
    @classmethod
    def _aimed_by_kind(cls, given: Any) -> Any:
        if isinstance(given, Mapping):
            return {**given, "aimed": given.get("kind") in ("reload", "drain")}
        return given


class DroneEffect(Effect):
    success: DroneChange
    shortfall: DroneChange | None = None

    @model_validator(mode="after")
    def _own_changes(self) -> Self:
        for change in self.changes:
            if CHANGES[change.kind] not in (None, self.side):
                raise ValueError(f"only {CHANGES[change.kind]} can {change.kind}")
        return self


class Settings(Scenario):
    game: str = "counter_drone"
    turns: int = Field(strict=True, ge=2, le=MAX_TURNS)  # nothing arrives on the last
    turn_seconds: Count = 30
    sectors: Sectors
    lanes: int = Field(strict=True, ge=1, le=MAX_LANES)  # tracks that can arrive in a turn
    roe: Annotated[  # by turn. The last holds from then on
        tuple[Posture, ...], BeforeValidator(_listed), Field(min_length=1, max_length=MAX_TURNS)
    ]
    comms: Comms = Comms()
    blue: Defence
    red: Raiders
    traffic: Traffic
    sensor: Sensor
    payoffs: Payoffs = Payoffs()
    effects: Mapping[EffectName, DroneEffect] = Field({}, max_length=40)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        names = [effector.name.casefold() for effector in self.blue.effectors]
        for what, each in (("sectors", [*self.sectors]), ("blue.effectors", names)):
            if twice := [name for name in each if each.count(name) > 1]:
                raise ValueError(f"{what}: two are called {twice[0]}")
        for effector in self.blue.effectors:
            if strange := [sector for sector in effector.covers if sector not in self.sectors]:
                raise ValueError(
                    f"blue.effectors: {effector.name} covers {strange[0]}, which is not one of "
                    f"the sectors: {', '.join(self.sectors)}"
                )
        if self.red.drones > self.arrivals:
            raise ValueError(
                f"red.drones: only {self.arrivals} can be launched, in {self.lanes} lane(s) on "
                f"{self.turns - 1} turn(s). Add lanes or turns"
            )
        if self.traffic.friend + self.traffic.neutral > 1:
            raise ValueError("traffic: the two chances add up to more than 1")
        return self

    @property
    def arrivals(self) -> int:
        """The most tracks in a game."""
        return self.lanes * (self.turns - 1)

    def posture(self, turn: int) -> str:
        return self.roe[min(turn, len(self.roe)) - 1]

    def under(self, preset: str) -> Self:
        if (preset := preset.lower()) not in LOSSES:
            raise InputError(f"Communications are one of: {', '.join(LOSSES)}.")
        if self.comms.loss == LOSSES[preset]:
            return self
        suffix = f"+{preset}" * (preset != "none")
        name = without_preset(self.name)[0][: 48 - len(suffix)] + suffix
        return self.changed(name=name, comms={"loss": LOSSES[preset]})

    @property
    def preset(self) -> str:
        loss = self.comms.loss
        return next((name for name in LOSSES if LOSSES[name] == loss), f"loss {loss:g}")

    @property
    def site(self) -> Site:
        return _site(_Identity(self))


class _Identity:
    """A scenario as a key. Hashing its contents would take longer than a move."""

    __slots__ = ("scenario",)

    def __init__(self, scenario: Settings) -> None:
        self.scenario = scenario

    def __hash__(self) -> int:
        return id(self.scenario)

    def __eq__(self, other: Any) -> bool:
        return other.scenario is self.scenario


@lru_cache(maxsize=64)
def _site(key: _Identity) -> Site:
    scenario = key.scenario
    blue, red, traffic, pay = scenario.blue, scenario.red, scenario.traffic, scenario.payoffs
    mix = (0.0, red.mix.attacker, red.mix.decoy, red.mix.jammer, 0.0, 0.0)
    nothing = max(0.0, 1 - traffic.friend - traffic.neutral)
    civil = (nothing, 0.0, 0.0, 0.0, traffic.friend, traffic.neutral)
    empty = scenario.arrivals - red.drones
    expected = [red.drones * r + empty * c for r, c in zip(mix, civil, strict=True)][1:]
    soft = [getattr(blue.soft_kill, kind) for kind in KINDS[1:]]
    reads = (getattr(scenario.sensor, kind) for kind in KINDS[1:])
    hostile = pay.neutralised
    return Site(
        turns=scenario.turns,
        lanes=scenario.lanes,
        looks=scenario.sensor.looks,
        sectors=len(scenario.sectors),
        effectors=len(blue.effectors),
        raid=red.drones,
        roe=tuple(POSTURES.index(scenario.posture(turn + 1)) for turn in range(scenario.turns)),
        loss=scenario.comms.loss,
        jamming=red.jamming,
        stray=blue.stray,
        traffic=civil,
        sensor=((0.0,) * 5, *((0.0, *(getattr(r, name) for name in READINGS[1:])) for r in reads)),
        prior=(0.0, *(count / sum(expected) for count in expected)),
        mix=mix,
        downed=(0.0, hostile, pay.decoy_down, hostile, pay.friend_lost, pay.neutral_down),
        through=(0.0, pay.attacker_through, 0.0, pay.jammer_through, 0.0, 0.0),
        kinetic=tuple(int(e.kind == "interceptor") for e in blue.effectors),
        autonomous=tuple(int(e.autonomous) for e in blue.effectors),
        tank=tuple(e.fuel for e in blue.effectors),
        covers=tuple(tuple(int(s in e.covers) for s in scenario.sectors) for e in blue.effectors),
        kill=tuple(
            (0.0, *(e.kill * (factor if e.kind == "jammer" else 1) for factor in soft))
            for e in blue.effectors
        ),
        breach=pay.breach,
        failed=pay.failed,
        fuel=pay.tank,
        degraded=pay.degraded_second * scenario.turn_seconds,
    )
