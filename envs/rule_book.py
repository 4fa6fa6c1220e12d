"""The rule book, written from a scenario's own numbers."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple, get_args

from jinja2 import Environment, StrictUndefined, Template

from . import rules
from .catalogue import BaseRate, Change, Degrade, FalseContact, Move
from .describe import describe_card, describe_change, sentinel_names
from .facts import Known
from .files import CONFIGS
from .scenario import Scenario


class Chapter(NamedTuple):
    title: str
    paragraphs: list[str]


def sensor_facts(scenario: Scenario) -> list[Known]:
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


@cache
def _template() -> Template:
    environment = Environment(undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {
        "listed": rules.listed,
        "sentinels": lambda numbers: sentinel_names(list(numbers)),
        "percent": lambda share: f"{100 * share:g}%",
        "signed": lambda amount: f"{amount:+g}".replace("-", "−"),
        "counted": lambda count, noun: f"{count} {noun}{'s' * (count != 1)}",
        "turns": lambda turns: f"turn{'s' * (len(turns) > 1)} {rules.listed(turns)}",
    }
    return environment.from_string((CONFIGS / "rules.template.md").read_text(encoding="utf-8"))


def rule_book(scenario: Scenario) -> str:
    """As Markdown. It holds nothing that is secret from either side."""
    turns = range(1, scenario.turns + 1)
    text = _template().render(
        dict(scenario),
        scenario=scenario,
        passes=[turn for turn in turns if turn in scenario.blue.radar.passes],
        blind={
            k: [turn for turn in turns if k not in rules.in_sight(scenario, turn)]
            for k in scenario.sentinels
        },
        steps=get_args(BaseRate),
        sensor_facts=sensor_facts(scenario),
        describe_card=describe_card,
        describe_change=describe_change,
    )
    return text.strip() + "\n"


def chapters(scenario: Scenario) -> list[Chapter]:
    """The rule book as plain text."""
    found = []
    for part in rule_book(scenario).removeprefix("# ").split("\n## "):
        title, *paragraphs = (paragraph.strip() for paragraph in part.split("\n\n"))
        found.append(Chapter(title, [paragraph for paragraph in paragraphs if paragraph]))
    return found
