"""The rule book, written from a scenario's own numbers."""

from collections.abc import Callable

from ..core.facts import Known
from ..core.rule_book import from_template
from ..describe import describe_card
from . import rules
from .changes import Change, Degrade, FalseContact, Move
from .describe import describe_close, describe_shadowing, sentinel_names, stakes
from .scenario import Settings


def sensor_facts(scenario: Settings) -> list[Known]:
    """What the rule book says of sensors, with the effects that it bears on."""

    def effects(wanted: Callable[[Change], bool]) -> tuple[str, ...]:
        return tuple(name for name, effect in scenario.effects.items() if wanted(effect.success))

    def fact(
        name: str, text: str, helps: tuple[str, ...] = (), hinders: tuple[str, ...] = ()
    ) -> Known:
        name = f"rule book, {name}"
        return Known(name=name, text=text, source="rule", public=True, helps=helps, hinders=hinders)

    closing = effects(lambda change: isinstance(change, Move) and change.to == "close")
    hiding = effects(lambda change: isinstance(change, Degrade) and change.sensor == "radar")
    faking = effects(lambda change: isinstance(change, FalseContact))
    merging = fact(
        "merged returns",
        "When Red's spacecraft is close to a SENTINEL, its radar return merges with the "
        "SENTINEL's, so the two look like one object.",
        helps=closing + hiding,
    )
    radar = scenario.blue.radar
    return [
        *[merging] * (radar.close < radar.shadowing),
        fact(
            "passive telescopes",
            "Blue's telescopes are passive: they collect sunlight and send nothing out, so Red "
            "cannot notice or jam them.",
            hinders=closing + hiding,
        ),
        fact(
            "active radar",
            "Blue's radar is active: it transmits, so Red notices it and can jam it.",
            helps=hiding + faking,
        ),
        fact(
            "cross-section",
            "A spacecraft's radar cross-section does not change with its distance from a SENTINEL.",
        ),
        fact(
            "angles",
            "A telescope measures angles only, so an optical contact does not give Red's range.",
        ),
    ]


def rules_text(scenario: Settings) -> str:
    turns = range(1, scenario.turns + 1)
    return from_template(
        "proximity/book.md",
        scenario,
        passes=[turn for turn in turns if turn in scenario.blue.radar.passes],
        blind={
            k: [turn for turn in turns if k not in rules.in_sight(scenario, turn)]
            for k in scenario.sentinels
        },
        unbroken=[
            station.name
            for station in scenario.blue.radar.stations
            if station.passes.get(1) and len({station.passes.get(turn) for turn in turns}) == 1
        ],
        sentinels=lambda numbers: sentinel_names(list(numbers)),
        shadowing=describe_shadowing(scenario),
        close=describe_close(scenario),
        stakes=stakes(scenario),
        sensor_facts=sensor_facts(scenario),
        describe_card=describe_card,
    )
