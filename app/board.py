"""The board, the menu and the closing review, drawn for the terminal."""

from itertools import groupby

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from ..envs import Attempt, Scenario, Side, View
from ..envs.describe import describe_card, describe_order, heading, order_cost, status
from ..envs.events import Event, Reported
from ..envs.knowledge import fact_lines
from ..envs.position import Red
from ..envs.rule_book import chapters
from ..envs.rules import swept
from ..exercise import History, Played
from ..exercise.command import Chain
from ..exercise.hunt import turning_points
from ..exercise.narrative import (
    by_turn,
    command_line,
    ending,
    message_lines,
    told,
    verdict,
    worded_moves,
)
from .terminal import plain

COLOURS = {Side.BLUE: "bright_blue", Side.RED: "bright_red"}


def panel(lines: list[str], title: str, colour: str = "yellow") -> Panel:
    text = Text(plain("\n".join(lines)))
    return Panel(text, title=Text(title), title_align="left", border_style=colour)


def board(history: History, side: Side, recent: int | None = None) -> RenderableType:
    """What the side knows. With `recent`, its log goes back only that many turns."""
    view = history.view(side)
    facts = "\n".join(filter(None, [*status(view), command_line(history, side)]))
    parts: list[RenderableType] = [Text(plain(facts)), _sentinels(view)]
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
    return Panel(Group(*parts), title=title, title_align="left", border_style=COLOURS[view.side])


def _sentinels(view: View) -> Table:
    table = Table("", "Blind on turns", box=box.SIMPLE_HEAD, pad_edge=False)
    scenario, own = view.scenario, view.own
    stations = bool(scenario.blue.radar.stations)
    if stations:
        table.add_column("In a sweep on")
        table.padding, table.show_edge = (0, 1, 0, 0), False  # to fit 80 columns
    table.add_column("Latest report" if view.side is Side.BLUE else "Red")
    turns = range(view.turn if stations else 1, scenario.turns + 1)
    for k, sentinel in zip(scenario.sentinels, scenario.blue.sentinels, strict=True):
        blind = ", ".join(str(turn) for turn in sentinel.blind_turns if turn in turns)
        covered = ", ".join(str(turn) for turn in turns if k in swept(scenario, turn))
        if isinstance(own, Red):
            notes = ["target"] * (k == own.target) + [
                f"{name} {place.range.name.lower()}"
                for name, place in zip(scenario.red.vehicles, own.places, strict=True)
                if place.sentinel == k
            ]
        elif track := view.tracks.get(k):
            notes = ["CONTACT" if track.contact else "clear", track.sensor, f"turn {track.turn}"]
        else:
            notes = []
        cells = [blind, *[covered] * stations, ", ".join(notes)]
        table.add_row(f"SENTINEL-{k}", *(cell or "-" for cell in cells))
    return table


def menu(view: View, chain: Chain) -> Table:
    table = Table("No.", "Order", "What it does", "Cost", box=box.SIMPLE_HEAD)
    for order in (order for order in view.legal_orders if not chain.refusal(view, order)):
        cost = order_cost(view.scenario, view.side, order)
        words = describe_order(order)
        if order.is_card:
            words = describe_card(view.scenario, order.kind, order.sentinel)
        table.add_row(str(view.orders.index(order)), str(order), Text(words), cost)
    return table


def catalogue(view: View) -> Table:
    table = Table(
        "Effect", "What it is for", "Cost", "Base rate", "Tries left", box=box.SIMPLE_HEAD
    )
    for name, effect in view.scenario.effects.items():
        if effect.mover is view.side:
            left = effect.cap - view.own.tried.count(name)
            cost = f"{effect.cost} {view.side.currency}"
            table.add_row(name, effect.summary, cost, f"{effect.base_rate}%", str(left))
    return table


def facts(view: View) -> RenderableType:
    groups = [panel([f"- {line}" for line in lines], title) for title, lines in fact_lines(view)]
    return Group(*groups) if groups else "This scenario has no facts of its own."


def rule_book(scenario: Scenario) -> RenderableType:
    parts = []
    for title, paragraphs in chapters(scenario):
        parts += [Text(plain(title), "bold"), *(Text(plain(f"{text}\n")) for text in paragraphs)]
    return Group(*parts)


def revelation(history: History) -> RenderableType:
    """The whole game, with every hidden move."""
    target = history.state.position.red.target
    vehicles = history.scenario.red.vehicles
    team = len(vehicles) > 1
    table = Table("Turn", "Blue", "Red", "Red is", "Blue's report", box=box.SIMPLE_HEAD)
    table.add_column("Red's score", justify="right")
    if team:  # there is little room to spare
        table.padding, table.show_edge, table.leading = (0, 0, 0, 1), False, 1
        table.columns[-2].header, table.columns[-1].header = "Blue saw", "Score"
    for turn, group in groupby(history.moves, key=lambda played: played.before.position.turn):
        moves = list(group)
        after = moves[-1].after
        table.add_row(
            "Final" if turn > history.scenario.turns else str(turn),
            *("\n".join(_whose(m, vehicles) for m in moves if m.side is side) for side in Side),
            "\n".join(
                str(place).replace("SENTINEL-", "") if team else str(place)
                for place in after.position.red.places
            ),
            "\n".join(
                filter(None, (_report(event, turn, team) for event in after.logs[Side.BLUE]))
            ),
            f"{after.score:+.2f}",
        )
    seats = [", ".join(f"{s.label} {seats[s]}" for s in Side) for seats in history.seatings]
    intro = f"Seats: {'; then '.join(dict.fromkeys(seats))}. Red's target was SENTINEL-{target}."
    if any(played.by_partner for played in history.moves):
        intro += " A partner's orders are marked *."
    parts = [Text(plain(intro)), table, *rulings(history)]
    if team:
        points = [line for line in turning_points(history) if line != verdict(history)]
        parts.append(panel(points, "What happened"))
    end = (
        f"{ending(history)}\n{verdict(history)}" if history.state.over else "The game is not over."
    )
    parts.append(Text(plain(end), "bold"))
    return Group(*parts)


def rulings(history: History, side: Side | None = None) -> list[RenderableType]:
    """Every move made in words and every challenge, or one side's."""
    panels: list[RenderableType] = [
        panel(lines, f"Turn {turn}{f', ruling {number}' if number else ''}", COLOURS[mover])
        for turn, mover, number, lines in worded_moves(history, side)
    ]
    if lines := message_lines(history, side):
        panels.append(panel(lines, "From the umpire"))
    return panels


def _whose(played: Played, vehicles: tuple[str, ...]) -> str:
    named = played.side is Side.RED and len(vehicles) > 1
    name = f"{vehicles[played.before.position.slot]} " if named else ""
    return f"{name}{_move(played)}{'*' * played.by_partner}"


def _move(played: Played) -> str:
    move = played.move
    if not isinstance(move, Attempt) and not move.is_card:
        return str(move)
    name = move.effect if isinstance(move, Attempt) else move.kind
    result = "succeeded" if played.rolls[0].outcome else "fell short"
    return f"{name}{f' {move.sentinel}' if move.sentinel else ''} ({result})"


def _report(event: Event, turn: int, sourced: bool) -> str:
    if not isinstance(event, Reported) or event.turn != turn:
        return ""
    if sourced and event.sentinel:
        return f"{event.sentinel}: {'contact' if event.contacts else 'clear'}"
    if sourced:
        return f"sweep: {', '.join(map(str, event.contacts)) or 'clear'}"
    return f"contact at {', '.join(map(str, event.contacts))}" if event.contacts else "no contact"
