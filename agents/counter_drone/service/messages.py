"""The service's messages. `configs/schemas/advice-1.json` is their JSON Schema."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from ....envs.counter_drone.board import MAX_LANES, MAX_TURNS
from ....envs.files import Chance, Count, InputError, ModelT, Section, validate
from ..advice import Source

MAX_BYTES = 16 * 1024

Ordinal = Annotated[int, Field(strict=True, ge=1, le=1000)]
Flag = Annotated[bool, Field(strict=True)]
Name = Annotated[str, Field(max_length=80)]
Posture = Literal["green", "amber", "red"]
Postures = Annotated[
    tuple[Posture, ...],
    Field(min_length=1, max_length=MAX_TURNS),
    BeforeValidator(
        lambda given: [given] if isinstance(given, str) else given,
        json_schema_input_type=Posture | tuple[Posture, ...],
    ),
]
Reading = Literal["friendly", "unknown", "hostile", "emitting"]
Origin = Literal["script", "stored", "live"]
Activity = Literal["starting", "solving", "measuring", "full", "failed"]


def about(description: str, default: Any = ..., **limits: Any) -> Any:
    return Field(default, description=description, **limits)


class Message(Section):
    version: Literal[1] = 1


# What the service is told


class Track(Section):
    ring: Literal["outer", "inner"]
    sector: Name
    readings: tuple[Reading, ...] = about("The earliest first.", min_length=1, max_length=2)
    in_hand: Flag = about("The order is for this track. A lone track need not say so.", False)
    survived: Name | None = about("The effector that last failed against it.", None)
    known_as: Literal["attacker", "decoy", "jammer", "friend", "neutral"] | None = about(
        "What an exception has shown it to be.", None
    )
    number: Ordinal | None = about("The game's own. By default, the lowest that is free.", None)


class Tallies(Section):
    """Of the whole game so far, with the tracks that are aloft."""

    empty: Count = about("Lanes in which nothing arrived.", 0)
    friendly: Count | None = about("First readings. By default, those of `tracks`.", None)
    emitting: Count | None = about("First readings. By default, those of `tracks`.", None)
    strikes: Count = about("Hostiles that reached the site.", 0)


class Query(Message):
    turn: Ordinal
    prefer: tuple[Name, ...] = about("From the last reply's `if_modified`.", (), max_length=32)


class BlueQuery(Query):
    """On P/solver/query/blue/ID."""

    tracks: tuple[Track, ...] = about("All aloft.", min_length=1, max_length=2 * MAX_LANES)
    fuel: dict[Name, Count] = about("By effector. Any that is left out is full.", {})
    tallies: Tallies = Tallies()


class Launch(Section):
    kind: Literal["attacker", "decoy", "jammer"]
    sector: Name


class RedQuery(Query):
    """On P/solver/query/red/ID."""

    lane: Ordinal = about("Which of this turn's orders is due.", 1)
    drones_left: Count
    last_launch: Launch | None = about("Needed while the raid is partly launched.", None)
    held: Flag = about("Red has held since that launch.", False)
    fuel: dict[Name, Literal["dry", "low", "ample"]] = about(
        "Blue's, by sector. Any that is left out is as at the start.", {}
    )


class Degrade(Message):
    """On P/world/degrade. It has either a preset or a loss."""

    preset: Literal["none", "light", "heavy"] | None = None
    loss: Chance | None = about("The share of orders that links lose.", None)

    @model_validator(mode="after")
    def _one(self) -> Self:
        if (self.preset is None) == (self.loss is None):
            raise ValueError('give one of the two: {"preset": "heavy"} or {"loss": 0.2}')
        return self


class Roe(Message):
    """On P/world/roe."""

    roe: Postures | None = about("By turn, and the last holds on. Null is the scenario's own.")


# What it says


class Conditions(Section):
    scenario: str
    loss: float
    roe: tuple[Posture, ...] = about("By turn.")


class WeightedRule(Section):
    rule: str = about("For Red, which has no doctrine, the order.")
    weight: float
    order: str
    because: str


class Reply(Message):
    """On P/solver/reply/ID."""

    id: str
    track: int | None = about("The number of the track in hand. Red has none.")
    order: str
    action: int = about("The order's number in the game's interfaces.")
    rule: str = about("The one that was drawn.")
    rules: list[WeightedRule] = about("All that apply, with the weights of the draw.")
    beliefs: dict[str, float] = about("Of the track in hand.")
    source: Source = about("The script answers where no policy does. Forced: there is no choice.")
    iterations: int = about("Of the policy that was asked; 0 if there is none yet.")
    world: Conditions
    note: str = about("What came of `prefer`.")
    if_modified: dict[str, list[str]] = about("For each other order, the next query's `prefer`.")


class Refusal(Message):
    """On P/solver/reply/ID. The ID is `world` for a change, and `unknown` if none can be read."""

    id: str
    error: str


class Status(Message):
    """On P/solver/status, retained."""

    online: Literal[True] = True
    world: Conditions
    solver: Activity = about("`full` has met the limit of memory, and `failed` has given up.")
    iterations: int = about("Of the live solve of this world.")
    infosets: int = about("The buckets that it has met.")
    policy: Origin = about("What answers.")
    policy_iterations: int
    exploitability: float | None = about("Of the policy that answers. Null until measured.")
    exploitability_at: int | None = about("The policy's iterations when it was measured.")
    exploitability_is: str = "a sampled lower bound, within the abstraction"


class Offline(Message):
    """On P/solver/status, retained, once the service has stopped or is lost."""

    online: Literal[False] = False


def read(model: type[ModelT], payload: bytes, topic: str) -> ModelT:
    if len(payload) > MAX_BYTES:
        raise InputError(f"{topic}: the message is over the limit of {MAX_BYTES:,} bytes.")
    try:
        data = json.loads(payload, object_pairs_hook=_without_repeats, parse_float=_number)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{topic}: not valid JSON in UTF-8: {error}.") from None
    if not isinstance(data, dict):
        raise InputError(f"{topic}: a message is one JSON object, in braces.")
    if data.get("version", 1) != 1:
        raise InputError(f"{topic}: version: this service speaks 1, not {data['version']!r:.20}.")
    return validate(model, data, topic)


def _number(text: str) -> float:
    """To JSON Schema, 2.0 is an integer."""
    return int(number) if (number := float(text)).is_integer() else number


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {key!r:.60} is repeated")
        found[key] = value
    return found


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schema() -> dict[str, Any]:
    """Each kind of message is under `$defs`."""
    kinds = BlueQuery, RedQuery, Degrade, Roe, Reply, Refusal, Status, Offline
    references, parts = models_json_schema(
        [(kind, "validation") for kind in kinds],
        title="The messages of `ssa-wargame advise`, version 1",
        schema_generator=_Untitled,
    )
    return {"$schema": _Untitled.schema_dialect, "anyOf": [*references.values()], **parts}
