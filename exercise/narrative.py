"""A game's moves in words, for the closing review and for `replay`."""

from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

from ..adjudicator.explain import decision_line, ruling_lines
from ..envs import Attempt, Order, Scenario, Side
from ..envs.describe import describe_change, describe_event, describe_order
from ..envs.events import Briefed, Ordered
from ..envs.rules import listed
from .cases import Challenge, Decided, Judgement, Played
from .command import asset_names, spoken
from .history import History


def seat_words(history: History, side: Side) -> str:
    """Who plays a side now, and with which assets if they are shared."""
    command, seat = history.chain.commands.get(side), history.seats[side]
    return f"{seat} ({spoken(command.assets)}), with {command.partner}" if command else seat


def command_line(history: History, side: Side) -> str:
    """Empty for a side with no partner."""
    if (command := history.chain.commands.get(side)) is None:
        return ""
    others = [a for a in asset_names(history.scenario, side) if a not in command.assets]
    if not others:
        return f"Your partner, {command.partner}, takes whatever you leave to it for a turn."
    return (
        f"You command {spoken(command.assets)}. "
        f"Your partner, {command.partner}, has {spoken(others)}."
    )


def partner_line(scenario: Scenario, played: Played, partner: str = "Your partner") -> str:
    assert isinstance(played.move, Order)
    vehicle = scenario.red.vehicles[played.before.position.slot] if played.side else None
    verb = f"ordered {vehicle}" if vehicle else "chose"
    return f"{partner} {verb} to {describe_order(played.move)}."


class Told(NamedTuple):
    """One event of a side's log, in words."""

    turn: int
    line: str
    kind: Literal["order", "partner", "news"]


def told(history: History, side: Side, partner: str = "Your partner") -> list[Told]:
    """The side's log as sentences, which tell its partner's orders from its own."""
    partners = {
        (played.before.position.turn, played.before.position.slot): played
        for played in history.moves
        if played.side is side and played.by_partner
    }
    found: list[Told] = []
    for event in history.state.logs[side]:
        if isinstance(event, Briefed):
            continue
        line = describe_event(history.scenario, side, event)
        if not isinstance(event, Ordered):
            found.append(Told(event.turn, line, "news"))
            continue
        order = Told(event.turn, line, "order")
        if played := partners.get((event.turn, event.slot)):
            order = Told(event.turn, partner_line(history.scenario, played, partner), "partner")
        if found[-1:] != [order]:  # one wait says it all
            found.append(order)
    return found


def by_turn(lines: Iterable[Told]) -> list[tuple[int, list[str]]]:
    grouped = groupby(lines, key=lambda each: each.turn)
    return [(turn, [each.line for each in group]) for turn, group in grouped]


def roll_line(scenario: Scenario, played: Played) -> str:
    """The roll of an exception, as its mover sees it."""
    assert isinstance(played.move, Attempt)
    move, roll = played.move, played.rolls[0]
    effect = scenario.effects[move.effect]
    change = describe_change(
        effect.success if roll.outcome else effect.shortfall, played.side, move.sentinel
    )
    result = f"{'Success' if roll.outcome else 'Shortfall'}: {change}."
    if played.case and played.case.decision and played.case.decision.outcome:
        return f"No roll. {result}"
    die = int(roll.value * 100) + 1
    return f"Roll: {die} on d100, needing {move.chance * 100:.0f} or less. {result}"


def move_words(played: Played) -> str:
    move = played.move
    return describe_order(move) if isinstance(move, Order) else f"try {move.effect}"


def judgement_lines(scenario: Scenario, judgement: Judgement) -> list[str]:
    """A decision, and what came of it."""
    assert judgement.case.decision
    lines = [decision_line(judgement.case.decision, judgement.move)]
    if judgement.move is None:
        return [*lines, "The move is not spent."]
    if isinstance(judgement.move, Order):
        return [*lines, f"Played as '{judgement.move}'."]
    return [*lines, roll_line(scenario, judgement.played)] if judgement.played else lines


def challenge_lines(scenario: Scenario, challenge: Challenge) -> list[str]:
    ruled, decision = challenge.ruled, challenge.decision
    lines = [f'{ruled.side.label} challenged ruling {ruled.number}: "{challenge.text}"']
    if challenge.correction:
        return lines + judgement_lines(scenario, challenge.correction)
    if decision and decision.by_umpire:
        return [*lines, f"Umpire {decision.umpire} upholds the ruling. Reason: {decision.reason}"]
    unheard = "This game has no umpire. The challenge is in the record, for the review."
    return [*lines, unheard] if decision else lines


def ruled_lines(scenario: Scenario, ruled: Decided, numbered: bool = False) -> list[str]:
    """A ruling's whole story: the words, the draft, the decision, the roll and any challenge."""
    case = ruled.first.case
    lines = [f'{ruled.side.label} said: "{case.text}"']
    lines += ruling_lines(scenario, case.ruling, numbered) if case.ruling else []
    lines += judgement_lines(scenario, ruled.first)
    lines += [line for each in ruled.challenges for line in challenge_lines(scenario, each)]
    return [*lines, *["It was taken back when an earlier ruling was corrected."] * ruled.undone]


class Worded(NamedTuple):
    """A move in words."""

    turn: int
    side: Side
    number: int | None  # of its ruling; None if it was read as a standard order
    lines: list[str]


def worded_moves(history: History, side: Side | None = None) -> list[Worded]:
    """Every move in words, or one side's, with those that were refused or taken back."""
    found = [
        (ruled.view.turn, ruled.side, ruled.number, ruled_lines(history.scenario, ruled))
        for ruled in history.decided
    ]
    orders = [
        (p.before.position.turn, p.side, None, [said, f"Played as '{p.move}'."])
        for p in history.moves
        if p.case and not p.case.decision and (said := f'{p.side.label} said: "{p.case.text}"')
    ]
    every = sorted((Worded(*each) for each in (*found, *orders)), key=lambda each: each[:2])
    return [each for each in every if side in (None, each.side)]


def ending(history: History) -> str:
    """How a finished game ended, for either side to read."""
    last = history.moves[-1]
    position = last.before.position
    if not (isinstance(last.move, Order) and last.move.kind == "accuse"):
        return "Blue made no accusation."
    when = (
        "At the final call"
        if position.turn > history.scenario.turns
        else f"On turn {position.turn}"
    )
    places = zip(history.scenario.red.vehicles, position.red.places, strict=True)
    where = listed([f"{name} was {place}" for name, place in places])
    return f"{when} Blue accused Red at SENTINEL-{last.move.sentinel}. {where}."


def message_lines(history: History, side: Side | None = None) -> list[str]:
    """What a class's umpire sent to the side, or to anyone."""
    return [
        f"Turn {turn}, {message.kind} for {message.to}, from {message.umpire}: {message.text}"
        for turn, message in history.notes.messages
        if side is None or message.reaches(side)
    ]


def verdict(history: History) -> str:
    blue, red = history.state.returns
    winner = "A draw" if red == 0 else f"{'Red' if red > 0 else 'Blue'} is ahead"
    return f"Final score: Blue {blue:+.2f}, Red {red:+.2f}. {winner}."
