"""A game's moves in words, for the closing review and for `replay`."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

from ...adjudicator.explain import decision_line, ruling_lines
from ...envs.core import Attempt, Order, Scenario, Side, View
from ...envs.core.events import Ordered
from ...envs.core.wording import listed
from ...envs.describe import describe_scores
from ..record.cases import Challenge, Decided, Judgement, Played
from ..record.history import History
from ..record.notes import Letter, Message


def seat_words(history: History, side: Side) -> str:
    """Who plays a side now, and with which assets if they are shared."""
    command, seat = history.chain.commands.get(side), history.seats[side]
    return (
        f"{seat} ({history.chain.spoken(command.assets)}), with {command.partner}"
        if command
        else seat
    )


def command_line(history: History, side: Side) -> str:
    """Empty for a side with no partner."""
    if (command := history.chain.commands.get(side)) is None:
        return ""
    others = [a for a in history.chain.assets(side) if a not in command.assets]
    if not others:
        return f"Your partner, {command.partner}, takes whatever you leave to it for a turn."
    return (
        f"You command {history.chain.spoken(command.assets)}. "
        f"Your partner, {command.partner}, has {history.chain.spoken(others)}."
    )


def unit_of(scenario: Scenario, played: Played) -> str | None:
    """The unit that a move was for, if its side orders several one after another."""
    side, before = played.side, played.before
    own = scenario.own(before.position, side)
    return scenario.unit_up(View(scenario, side, before.turn, before.slot, False, own, ()))


def partner_line(scenario: Scenario, played: Played, partner: str = "Your partner") -> str:
    assert isinstance(played.move, Order)
    unit = unit_of(scenario, played)
    verb = f"ordered {unit}" if unit else "chose"
    return f"{partner} {verb} to {scenario.describe_order(played.move)}."


class Told(NamedTuple):
    """One event of a side's log, in words."""

    turn: int
    line: str
    kind: Literal["order", "partner", "news"]


def told(history: History, side: Side, partner: str = "Your partner") -> list[Told]:
    """The side's log as sentences, which tell its partner's orders from its own."""
    partners = {
        (played.before.turn, played.before.slot): played
        for played in history.moves
        if played.side is side and played.by_partner
    }
    found: list[Told] = []
    for event in history.state.logs[side]:
        if not event.turn:
            continue
        line = history.scenario.describe_event(side, event)
        if not isinstance(event, Ordered):
            found.append(Told(event.turn, line, "news"))
            continue
        order = Told(event.turn, line, "order")
        if played := partners.get((event.turn, event.slot)):
            order = Told(event.turn, partner_line(history.scenario, played, partner), "partner")
        if found[-1:] != [order] or not history.chain.assets(side):  # for assets, one wait is all
            found.append(order)
    return found


def by_turn(lines: Iterable[Told]) -> list[tuple[int, list[str]]]:
    grouped = groupby(lines, key=lambda each: each.turn)
    return [(turn, [each.line for each in group]) for turn, group in grouped]


def roll_line(scenario: Scenario, played: Played) -> str:
    """The roll of an exception, as its mover sees it."""
    assert isinstance(played.move, Attempt)
    if stake := played.move.stake:
        decision = played.case and played.case.decision
        needing = f"needing {played.move.chance * 100:.0f} or less on d100"
        how = "takes effect" if decision and decision.outcome else f"is rolled, {needing},"
        terms = scenario.describe_stake(stake) * bool(decision and decision.restakes)
        return " ".join([f"It {how} at the end of the turn.", *terms])
    move, roll = played.move, played.rolls[0]
    effect = scenario.effects[move.effect]
    change = scenario.describe_change(
        effect.success if roll.outcome else effect.shortfall, played.side, move.target
    )
    result = f"{'Success' if roll.outcome else 'Shortfall'}: {change}."
    if played.case and played.case.decision and played.case.decision.outcome:
        return f"No roll. {result}"
    die = int(roll.value * 100) + 1
    return f"Roll: {die} on d100, needing {move.chance * 100:.0f} or less. {result}"


def move_words(scenario: Scenario, played: Played) -> str:
    move = played.move
    if isinstance(move, Attempt) and move.stake:
        return f'"{move.stake.action}"'
    return scenario.describe_order(move) if isinstance(move, Order) else f"try {move.effect}"


def judgement_lines(scenario: Scenario, judgement: Judgement) -> list[str]:
    """A decision, and what came of it."""
    assert judgement.case.decision
    lines = [decision_line(scenario, judgement.case.decision, judgement.move)]
    if judgement.move is None:
        return [*lines, "The move is not spent."]
    if isinstance(judgement.move, Order):
        return [*lines, f"Played as '{judgement.move}'."]
    return [*lines, roll_line(scenario, judgement.played)] if judgement.played else lines


def challenge_lines(scenario: Scenario, challenge: Challenge) -> list[str]:
    ruled, decision = challenge.ruled, challenge.decision
    lines = [f'{ruled.view.label} challenged ruling {ruled.number}: "{challenge.text}"']
    if challenge.correction:
        return lines + judgement_lines(scenario, challenge.correction)
    if decision and decision.by_umpire:
        return [*lines, f"Umpire {decision.umpire} upholds the ruling. Reason: {decision.reason}"]
    unheard = "This game has no umpire. The challenge is in the record, for the review."
    return [*lines, unheard] if decision else lines


def ruled_lines(scenario: Scenario, ruled: Decided, numbered: bool = False) -> list[str]:
    """A ruling's whole story: the words, the draft, the decision, the roll and any challenge."""
    case = ruled.first.case
    lines = [f'{ruled.view.label} said: "{case.text}"']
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
        (p.before.turn, p.side, None, [said, f"Played as '{p.move}'."])
        for p in history.moves
        if p.case
        and not p.case.decision
        and (said := f'{history.scenario.label(p.side)} said: "{p.case.text}"')
    ]
    every = sorted((Worded(*each) for each in (*found, *orders)), key=lambda each: each[:2])
    return [each for each in every if side in (None, each.side)]


def message_title(scenario: Scenario, message: Message | Letter) -> str:
    """Such as `inject for both, from Kim`."""
    names = {side.key: scenario.force(side).name or side.key for side in scenario.sides}
    to = names.get(message.to, message.to)
    if isinstance(message, Letter):
        return f"message for {to}, from {names[message.sender]}"
    return f"{message.kind} for {to}, from {message.umpire}"


def message_lines(history: History, side: Side | None = None) -> list[str]:
    """The umpire's messages and the parties', that reach the side or anyone."""
    return [
        f"Turn {turn}, {message_title(history.scenario, message)}: {message.text}"
        for turn, message in history.notes.messages
        if side is None or message.reaches(side)
    ]


def verdict(history: History) -> str:
    if (scenario := history.scenario).in_words:
        scored = describe_scores(scenario, history.state)
        return "Nobody wins: judge each party by its aims." + f" {scored}." * bool(scored)
    scores = dict(
        zip(map(history.scenario.label, history.sides), history.state.returns, strict=True)
    )
    best = [label for label, score in scores.items() if score == max(scores.values())]
    each = ", ".join(f"{label} {score:+.2f}" for label, score in scores.items())
    ahead = f"{listed(best)} {'are' if best[1:] else 'is'} ahead"
    return f"Final score: {each}. {'A draw' if len(best) == len(scores) else ahead}."


def turning_points(history: History) -> list[str]:
    """What happened, as facts that a summary can be drafted from. It tells every side's secrets."""
    scenario, lines = history.scenario, history.staging.turning_points(history)
    for played in history.moves:
        move, turn, label = played.move, played.before.turn, scenario.label(played.side)
        when = "At the final call" if turn > scenario.turns else f"On turn {turn}"
        if scenario.in_words:
            break  # its staging tells it all
        if isinstance(move, Attempt):
            summary = scenario.effects[move.effect].summary
            lines.append(f"{when} {label} tried to {summary}, and {roll_result(played)}.")
        elif move.kind in scenario.cards:
            lines.append(f"{when} {label} played the card {move}, which {roll_result(played)}.")
        elif words := history.staging.order_told(played):
            lines.append(f"{when} {words}.")
    given = Counter(played.side for played in history.moves)
    shares = Counter((played.side, played.seat) for played in history.moves if played.by_partner)
    lines += [
        f"{scenario.label(side)}'s partner, {spec}, gave {count} of its {given[side]} orders."
        for (side, spec), count in shares.items()
    ]
    return [*lines, verdict(history)] if history.state.over else lines


def roll_result(played: Played) -> str:
    return "succeeded" if played.rolls[0].outcome else "fell short"
