"""The rule book, written from a scenario's own numbers."""

from functools import cache
from typing import Any, NamedTuple, get_args

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..files import CONFIGS
from .effects import BaseRate
from .scenario import Scenario
from .wording import listed


class Chapter(NamedTuple):
    title: str
    paragraphs: list[str]


@cache
def _environment() -> Environment:
    loader = FileSystemLoader(CONFIGS / "rule_book")
    environment = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {
        "listed": listed,
        "percent": lambda share: f"{100 * share:g}%",
        "signed": lambda amount: f"{amount:+g}".replace("-", "−"),
        "counted": lambda count, noun: f"{count} {noun}{'s' * (count != 1)}",
        "turns": lambda turns: f"turn{'s' * (len(turns) > 1)} {listed(turns)}",
    }
    return environment


def from_template(name: str, scenario: Scenario, **more: Any) -> str:
    """A template in `configs/rule_book`, given the scenario and each of its keys."""
    template = _environment().get_template(name)
    return template.render(dict(scenario), scenario=scenario, steps=get_args(BaseRate), **more)


def rule_book(scenario: Scenario) -> str:
    """As Markdown. It holds nothing that is secret from any side."""
    text = scenario.rules_text().strip()
    if scenario.effects and "\n## Exceptions\n" not in text:
        text += "\n\n" + from_template("exceptions.md", scenario).strip()
    title = f"A fictional, unclassified exercise. The scenario is {scenario.name}."
    return f"# The rule book\n\n{title} {scenario.description}".rstrip() + f"\n\n{text}\n"


def chapters(scenario: Scenario) -> list[Chapter]:
    """The rule book as plain text."""
    found = []
    for part in rule_book(scenario).removeprefix("# ").split("\n## "):
        title, *paragraphs = (paragraph.strip() for paragraph in part.split("\n\n"))
        found.append(Chapter(title, [paragraph for paragraph in paragraphs if paragraph]))
    return found
