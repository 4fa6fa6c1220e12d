"""A game's moves in words, for the closing review and for `replay`."""

from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

from ..adjudicator.explain import decision_line, ruling_lines
from ..envs import Attempt, Order, Scenario, Side
from ..envs.describe import describe_change, describe_event, describe_order
from ..envs.events import Briefed, Ordered
from .command import asset_names, spoken
from .history import Case, History, Played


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
    return (
        f"Roll: {int(roll.value * 100) + 1} on d100, needing {move.chance * 100:.0f} or less. "
        f"{'Success' if roll.outcome else 'Shortfall'}: {change}."
    )


def decided_lines(
    scenario: Scenario, side: Side, case: Case, move: Order | Attempt | None, numbered: bool = False
) -> list[str]:
    """A move in words, up to the roll."""
    lines = [f'{side.label} said: "{case.text}"']
    if case.ruling:
        lines += ruling_lines(scenario, case.ruling, numbered)
    if case.decision:
        lines.append(decision_line(case.decision, move))
    return lines


def case_lines(scenario: Scenario, played: Played, numbered: bool = False) -> list[str]:
    """How a move in words was ruled; nothing for an order from the menu."""
    if played.case is None:
        return []
    lines = decided_lines(scenario, played.side, played.case, played.move, numbered)
    if isinstance(played.move, Attempt):
        lines.append(roll_line(scenario, played))
    else:
        lines.append(f"Played as '{played.move}'.")
    return lines


def challenge_lines(history: History, side: Side | None = None) -> list[str]:
    lines = []
    for challenge in history.challenges:
        played, decision = challenge.played, challenge.decision
        if side in (None, played.side):
            turn = played.before.position.turn
            lines.append(
                f'{played.side.label} challenged turn {turn}\'s ruling: "{challenge.text}"'
            )
            if decision and decision.by_umpire:
                lines.append(decision_line(decision, history.corrected_move(played, decision)))
            else:
                lines.append("No umpire has reviewed it.")
    return lines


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
