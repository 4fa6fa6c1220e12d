"""The facts that one side knows: the scenario's, its own log's, and those that rulings made."""

from collections.abc import Iterator

from .events import Attempted, CardRolled, Event
from .facts import EVERYONE, Known
from .view import View


def known_facts(view: View) -> list[Known]:
    """A fact that has been published stands once, as a public one."""
    found: dict[str, Known] = {}
    own, gone = view.scenario.own_facts(view), view.scenario.superseded(view)
    for fact in (*scenario_facts(view), *own, *log_facts(view), *view.ledger.learned):
        if fact.name not in gone and (fact.public or fact.name not in found):
            found[fact.name] = fact
    return list(found.values())


def scenario_facts(view: View) -> Iterator[Known]:
    for name, fact in view.scenario.facts.items():
        if (public := fact.known_to in EVERYONE) or fact.known_to == view.side.key:
            yield Known(
                name=name,
                text=fact.text,
                source="fact",
                public=public,
                author=None if public else view.side,
                helps=fact.helps,
                hinders=fact.hinders,
            )


def log_facts(view: View) -> Iterator[Known]:
    for event in view.log:
        what, public = _told(view, event)
        if what:
            text = f"On turn {event.turn}, {what}."
            yield Known(name=text, text=text, source="log", public=public)


def _told(view: View, event: Event) -> tuple[str | None, bool]:
    """An event's words, and whether every side saw it."""
    scenario = view.scenario
    if isinstance(event, Attempted):
        name, public = event.effect, event.open
    elif isinstance(event, CardRolled):
        name, public = scenario.cards[event.card].effect, scenario.card(event.card).open
    else:
        return scenario.event_fact(view.side, event), False
    if scenario.effects[name].success.kind == "story":
        return None, public  # the story itself is the fact, in its player's words
    what = f"attempt to {scenario.effects[name].summary} ({name.replace('_', ' ')})"
    result = "succeeded" if event.succeeded else "failed"
    return f"{scenario.label(event.side)}'s {what} {result}", public


def quoted(view: View, fact: Known) -> str:
    """A fact's text, marked if its "we" is another side."""
    if fact.author is None or fact.author == view.side:
        return fact.text
    return f"{view.scenario.label(view.scenario.sides[fact.author])}: {fact.text}"


def fact_lines(view: View) -> list[tuple[str, list[str]]]:
    """The side's facts in groups, each with a title. Its log is shown elsewhere."""
    marks = {kind: f" (a {kind}, in its player's words)" for kind in ("story", "result")}
    marks["umpire"] = " (granted by the umpire)"
    groups: dict[bool, list[str]] = {False: [], True: []}
    for fact in known_facts(view):
        if fact.source != "log" or fact in view.ledger.learned:
            used = " (used)" * (fact.name in view.ledger.spent)
            groups[fact.public].append(f"{quoted(view, fact)}{marks.get(fact.source, '')}{used}")
    everyone = EVERYONE[len(view.scenario.sides) > 2]
    titles = {False: f"Known to {view.label} alone", True: f"Known to {everyone} sides"}
    return [(titles[public], lines) for public, lines in groups.items() if lines]
