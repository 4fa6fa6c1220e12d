"""The facts that one side knows: the scenario's, its own log's, and those that rulings made."""

from collections.abc import Iterator

from .describe import sentinel_names
from .events import Attempted, CardRolled, Cued, Drained, Event, Learned, Reported
from .facts import Known
from .view import View


def known_facts(view: View) -> list[Known]:
    """A fact that has been published stands once, as a public one."""
    found: dict[str, Known] = {}
    for fact in (*scenario_facts(view), *log_facts(view), *view.ledger.learned):
        if fact.public or fact.name not in found:
            found[fact.name] = fact
    return list(found.values())


def scenario_facts(view: View) -> Iterator[Known]:
    for name, fact in view.scenario.facts.items():
        if (public := fact.known_to == "both") or fact.known_to == view.side.key:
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
        if told := _told(view, event):
            turn, what, public = told
            text = f"On turn {turn}, {what}."
            yield Known(name=text, text=text, source="log", public=public)


def _told(view: View, event: Event) -> tuple[int, str, bool] | None:
    """An event's turn, its words, and whether both sides saw it."""
    side, scenario = view.side, view.scenario
    match event:
        case Attempted() | CardRolled():
            if isinstance(event, Attempted):
                name, public = event.effect, event.open
            else:
                name, public = scenario.cards[event.card].effect, scenario.card(event.card).open
            if scenario.effects[name].success.kind == "story":
                return None  # the story itself is the fact, in its player's words
            what = f"attempt to {scenario.effects[name].summary} ({name.replace('_', ' ')})"
            result = "succeeded" if event.succeeded else "failed"
            return event.turn, f"{event.side.label}'s {what} {result}", public
        case Reported():
            if event.sentinel:
                sensor, where = f"telescope on SENTINEL-{event.sentinel}", "nearby"
            else:
                sensor = "radar" if event.sensor == "radar" else "outside tracking data"
                where = f"near {sentinel_names(event.contacts)}" if event.contacts else ""
            found = f"detected Red {where}" if event.contacts else "found nothing"
            return event.turn, f"Blue's {sensor} {found}", False
        case Cued(radar=True):
            return event.turn, "Red noticed Blue's radar sweep", False
        case Cued(thrown=(_, *_)):
            return event.turn, "Red was thrown back by Blue's evasive burn", False
        case Drained():
            lost = f"{event.amount} {side.currency}"
            return event.turn, f"{side.label} lost {lost} to hostile action", False
        case Learned(fact="target"):
            return event.turn, f"Blue learned that Red's target is SENTINEL-{event.value}", False
        case Learned():
            left = f"{side.opponent.label} had {event.value} {side.opponent.currency} left"
            return event.turn, f"{side.label} learned that {left}", False
    return None


def quoted(view: View, fact: Known) -> str:
    """A fact's text, marked if its "we" is the opponent."""
    return f"{fact.author.label}: {fact.text}" if fact.author is view.side.opponent else fact.text


def fact_lines(view: View) -> list[tuple[str, list[str]]]:
    """The side's facts in groups, each with a title. Its log is shown elsewhere."""
    marks = {"story": " (a story, in its player's words)", "umpire": " (granted by the umpire)"}
    groups: dict[bool, list[str]] = {False: [], True: []}
    for fact in known_facts(view):
        if fact.source != "log" or fact in view.ledger.learned:
            used = " (used)" * (fact.name in view.ledger.spent)
            groups[fact.public].append(f"{quoted(view, fact)}{marks.get(fact.source, '')}{used}")
    titles = {False: f"Known to {view.side.label} alone", True: "Known to both sides"}
    return [(titles[public], lines) for public, lines in groups.items() if lines]
