"""A game's moves in words, for the closing review and for `replay`."""

from ..adjudicator.explain import decision_line, ruling_lines
from ..envs import Attempt, Order, Scenario, Side
from ..envs.describe import describe_change
from .history import Case, History, Played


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
    scenario: Scenario, side: Side, case: Case, move: Order | Attempt | None
) -> list[str]:
    """A move in words, up to the roll."""
    lines = [f'{side.label} said: "{case.text}"']
    if case.ruling:
        lines += ruling_lines(scenario, case.ruling)
    if case.decision:
        lines.append(decision_line(case.decision, move))
    return lines


def case_lines(scenario: Scenario, played: Played) -> list[str]:
    """How a move in words was ruled; nothing for an order from the menu."""
    if played.case is None:
        return []
    lines = decided_lines(scenario, played.side, played.case, played.move)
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
