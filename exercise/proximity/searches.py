"""Where Red's vehicles were, and what Blue's searches made of them. It needs no solver.

All of it is secret until the game is over.
"""

from itertools import groupby
from typing import NamedTuple

from ...envs.core import Order, Side
from ...envs.core.wording import listed
from ...envs.proximity.events import Reported
from ...envs.proximity.position import Place, Range
from ...envs.proximity.rules import searched
from ...envs.proximity.scenario import settings_of
from ..record.history import History


class Scene(NamedTuple):
    """One SENTINEL at the end of one turn."""

    near: dict[str, Range]  # by vehicle
    searched: bool
    contact: bool


def _reports(history: History) -> list[Reported]:
    return [event for event in history.state.logs[Side.BLUE] if isinstance(event, Reported)]


def places_by_turn(history: History) -> dict[int, tuple[Place, ...]]:
    """At the end of each turn that was played out."""
    return {
        played.before.position.turn: played.after.position.red.places
        for played in history.moves
        if played.after.position.turn > played.before.position.turn
    }


def scenes(history: History) -> dict[int, dict[int, Scene]]:
    """By SENTINEL, and then by turn."""
    scenario, reports = settings_of(history), _reports(history)
    covered = {(report.turn, k) for report in reports for k in searched(scenario, report)}
    contacts = {(report.turn, k) for report in reports for k in report.contacts}
    turns = {
        turn: list(zip(scenario.red.vehicles, places, strict=True))
        for turn, places in places_by_turn(history).items()
    }
    return {
        k: {
            turn: Scene(
                {name: place.range for name, place in vehicles if place.sentinel == k},
                (turn, k) in covered,
                (turn, k) in contacts,
            )
            for turn, vehicles in turns.items()
        }
        for k in scenario.sentinels
    }


def search_lines(history: History) -> list[str]:
    """How near Red came, and what Blue found."""
    target, reports = history.state.position.red.target, _reports(history)
    close = sorted(
        {
            played.before.position.turn
            for played in history.moves
            if played.side is Side.RED
            and Place(Range.CLOSE, target) in played.after.position.red.places
        }
    )
    contacts = sum(bool(report.contacts) for report in reports)
    lines = [
        f"Red's target was SENTINEL-{target}.",
        f"Red was close to it on turn{'s' * (len(close) > 1)} {listed(close)}."
        if close
        else "Red never got close to it.",
        f"Blue made {len(reports)} search{'es' * (len(reports) != 1)}, and "
        f"{contacts or 'none'} reported a contact."
        if reports
        else "Blue never searched.",
    ]
    team = len(settings_of(history).red.vehicles) > 1
    lines += _team_lines(history) if team else []
    return lines + _stake_lines(history)


def _stake_lines(history: History) -> list[str]:
    """Whose satellites Red came close to."""
    lines, turns = [], places_by_turn(history)
    for k, each in enumerate(settings_of(history).blue.sentinels, start=1):
        close = [turn for turn, places in turns.items() if Place(Range.CLOSE, k) in places]
        if close and each.owner:
            lines.append(
                f"SENTINEL-{k}, which belongs to {each.owner}, had Red close on {_turns(close)}."
            )
    return lines


def _team_lines(history: History) -> list[str]:
    """Each vehicle's part, and how the searches fared."""
    turns, lines = places_by_turn(history), []
    for slot, name in enumerate(settings_of(history).red.vehicles):
        stays: dict[Place, list[int]] = {}
        for turn, places in turns.items():
            if places[slot].sentinel:
                stays.setdefault(places[slot], []).append(turn)
        told = "; ".join(f"{place} on {_turns(when)}" for place, when in stays.items())
        lines.append(f"{name} was {told}." if told else f"{name} only lurked.")
    jammed = {
        played.before.position.turn
        for played in history.moves
        if isinstance(played.move, Order) and played.move.manner
    }
    if jammed:
        lines.append(f"Red jammed the radar on {_turns(sorted(jammed))}.")
    every = [scene for row in scenes(history).values() for scene in row.values()]
    if company := [scene for scene in every if scene.near]:
        looked, found = sum(s.searched for s in company), sum(s.contact for s in company)
        lines.append(
            f"Counting each SENTINEL and turn with a vehicle near, Blue had {len(company)} "
            f"chance{'s' * (len(company) > 1)} to find Red. It searched on {looked}, and had a "
            f"contact on {found}."
        )
    if false := sum(scene.contact and not scene.near for scene in every):
        lines.append(f"{false} of Blue's contacts {'was' if false == 1 else 'were'} false.")
    return lines


def _turns(turns: list[int]) -> str:
    """`turn 2`, or `turns 2 to 5 and 8`."""
    spans: list[object] = []
    for _, group in groupby(enumerate(turns), key=lambda pair: pair[1] - pair[0]):
        run = [turn for _, turn in group]
        spans += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return f"turn{'s' * (len(turns) > 1)} {listed(spans)}"
