"""The board, the menu and the closing review, drawn for the terminal."""

from itertools import groupby

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from ...envs.core import Attempt, Order, Scenario, Side, View
from ...envs.core.knowledge import fact_lines
from ...envs.core.rule_book import chapters
from ...envs.describe import describe_card, heading
from ...exercise import History, Played
from ...exercise.command import Chain
from ...exercise.review.narrative import (
    by_turn,
    command_line,
    message_lines,
    roll_result,
    told,
    turning_points,
    unit_of,
    verdict,
    worded_moves,
)
from ...exercise.staging import Grid
from .consoles import plain

_COLOURS = ("bright_blue", "bright_red", "bright_green", "bright_magenta", "bright_cyan")


def colour_of(side: Side) -> str:
    return _COLOURS[side % len(_COLOURS)]


def panel(lines: list[str], title: str, colour: str = "yellow") -> Panel:
    text = Text(plain("\n".join(lines)))
    return Panel(text, title=Text(title), title_align="left", border_style=colour)


def board(history: History, side: Side, recent: int | None = None) -> RenderableType:
    """What the side knows. With `recent`, its log goes back only that many turns."""
    view = history.view(side)
    facts = "\n".join(filter(None, [*view.scenario.status(view), command_line(history, side)]))
    parts: list[RenderableType] = [Text(plain(facts))]
    if grid := history.staging.board(view):
        parts.append(_table(grid))
    if turns := by_turn(told(history, side)):
        log = Table.grid(padding=(0, 2))
        log.add_column(no_wrap=True)
        if recent and turns[0][0] < view.turn - recent:
            turns = [(turn, lines) for turn, lines in turns if turn >= view.turn - recent]
            log.add_row("Earlier", "Type: log", style="dim")
        for turn, lines in turns:
            log.add_row("Final" if turn > view.scenario.turns else f"Turn {turn}", "\n".join(lines))
        parts.append(log)
    title = Text(heading(view), "bold")
    return Panel(Group(*parts), title=title, title_align="left", border_style=colour_of(view.side))


def _table(grid: Grid) -> Table:
    table = Table(
        *(Column(Text(heading)) for heading in grid.headings), box=box.SIMPLE_HEAD, pad_edge=False
    )
    if grid.tight:
        table.padding, table.show_edge = (0, 1, 0, 0), False  # to fit 80 columns
    for row in grid.rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    return table


def menu(view: View, chain: Chain) -> Table:
    table = Table("No.", "Order", "What it does", "Cost", box=box.SIMPLE_HEAD)
    for order in (order for order in view.legal_orders if not chain.refusal(view, order)):
        cost = view.scenario.order_cost(view.side, order)
        words = view.scenario.describe_order(order)
        if order.kind in view.scenario.cards:
            words = describe_card(view.scenario, order.kind, order.target)
        table.add_row(str(view.orders.index(order)), str(order), Text(words), cost)
    return table


def catalogue(view: View) -> Table:
    table = Table(
        "Effect", "What it is for", "Cost", "Base rate", "Tries left", box=box.SIMPLE_HEAD
    )
    for name, effect in view.scenario.effects_of(view.side).items():
        cost, left = f"{effect.cost} {view.scenario.currency(view.side)}", view.tries_left(name)
        table.add_row(name, Text(effect.summary), cost, f"{effect.base_rate}%", str(left))
    return table


def facts(view: View) -> RenderableType:
    groups = [panel([f"- {line}" for line in lines], title) for title, lines in fact_lines(view)]
    return Group(*groups) if groups else "This scenario has no facts of its own."


def rule_book(scenario: Scenario) -> RenderableType:
    parts = []
    for title, paragraphs in chapters(scenario):
        parts += [Text(plain(title), "bold"), *(Text(plain(f"{text}\n")) for text in paragraphs)]
    return Group(*parts)


def revelation(history: History, reader: Side | None = None) -> RenderableType:
    """The whole game, with every hidden move. Of the parties' messages, only the `reader`'s."""
    scenario, sides = history.scenario, history.sides
    seats = [", ".join(f"{scenario.label(s)} {at[s]}" for s in sides) for at in history.seatings]
    intro = f"Seats: {'; then '.join(dict.fromkeys(seats))}. {history.staging.secret(history)}"
    if any(played.by_partner for played in history.moves):
        intro += " A partner's orders are marked *."
    if account := history.staging.account(history):
        own = [] if reader is None else _messages(history, reader)
        parts = [*_worded(history), *(panel(lines, title) for title, lines in account), *own]
    else:
        parts = _course(history)
    end = "The game is not over."
    if history.state.over:
        end = f"{history.staging.ending(history)}\n{verdict(history)}"
    return Group(Text(plain(intro.strip())), *parts, Text(plain(end), "bold"))


def _course(history: History) -> list[RenderableType]:
    """A table of the turns, and the rulings."""
    scenario, sides = history.scenario, history.sides
    turns = {t: list(moves) for t, moves in groupby(history.moves, lambda p: p.before.turn)}
    truth = history.staging.truth(history, {turn: moves[-1].after for turn, moves in turns.items()})
    scored = scenario.scored_sides
    score = "Score" if truth.tight or scored[1:] else f"{scenario.label(scored[0])}'s score"
    headings = ("Turn", *map(scenario.label, sides), *truth.headings)
    table = Table(*(Column(Text(heading)) for heading in headings), box=box.SIMPLE_HEAD)
    table.add_column(Text(score), justify="right")
    if truth.tight:
        table.padding, table.show_edge, table.leading = (0, 0, 0, 1), False, 1
    for (turn, moves), row in zip(turns.items(), truth.rows, strict=True):
        cells = [
            "Final" if turn > scenario.turns else str(turn),
            *("\n".join(_move(scenario, m) for m in moves if m.side is side) for side in sides),
            *row,
            "\n".join(f"{moves[-1].after.scores[side]:+.2f}" for side in scored),
        ]
        table.add_row(*(Text(plain(cell)) for cell in cells))
    parts = [table, *rulings(history)]
    if truth.tight:
        points = [line for line in turning_points(history) if line != verdict(history)]
        parts.append(panel(points, "What happened"))
    return parts


def rulings(history: History, side: Side | None = None) -> list[RenderableType]:
    """Every move made in words, every challenge and every message, or one side's."""
    return [*_worded(history, side), *_messages(history, side)]


def _worded(history: History, side: Side | None = None) -> list[RenderableType]:
    return [
        panel(lines, f"Turn {turn}{f', ruling {number}' if number else ''}", colour_of(mover))
        for turn, mover, number, lines in worded_moves(history, side)
    ]


def _messages(history: History, side: Side | None) -> list[RenderableType]:
    title = "Messages" if history.scenario.in_words else "From the umpire"
    return [panel(lines, title)] if (lines := message_lines(history, side)) else []


def _move(scenario: Scenario, played: Played) -> str:
    move, words = played.move, str(played.move)
    if isinstance(move, Attempt) or move.kind in scenario.cards:
        words = f"{Order(move[0], move.target)} ({roll_result(played)})"
    return f"{unit_of(scenario, played) or ''} {words}{'*' * played.by_partner}".strip()
