"""The board, the menu and the closing review, drawn for the terminal."""

from itertools import groupby

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from ..envs import Attempt, Side, View
from ..envs.describe import describe_card, describe_order, heading, order_cost, status, story
from ..envs.events import Event, Reported
from ..envs.position import Red
from ..exercise import History, Played
from ..exercise.narrative import case_lines, challenge_lines, message_lines, verdict
from .terminal import plain

COLOURS = {Side.BLUE: "bright_blue", Side.RED: "bright_red"}


def panel(lines: list[str], title: str, colour: str = "yellow") -> Panel:
    text = Text(plain("\n".join(lines)))
    return Panel(text, title=Text(title), title_align="left", border_style=colour)


def board(view: View) -> RenderableType:
    parts: list[RenderableType] = [Text("\n".join(status(view))), _sentinels(view)]
    if turns := story(view):
        log = Table.grid(padding=(0, 2))
        log.add_column(no_wrap=True)
        for turn, lines in turns:
            log.add_row("Final" if turn > view.scenario.turns else f"Turn {turn}", "\n".join(lines))
        parts.append(log)
    title = Text(heading(view), "bold")
    return Panel(Group(*parts), title=title, title_align="left", border_style=COLOURS[view.side])


def _sentinels(view: View) -> Table:
    table = Table("", "Blind on turns", box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("Latest report" if view.side is Side.BLUE else "Red")
    scenario, own = view.scenario, view.own
    for k, sentinel in zip(scenario.sentinels, scenario.blue.sentinels, strict=True):
        blind = ", ".join(str(turn) for turn in sentinel.blind_turns if turn <= scenario.turns)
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
        table.add_row(f"SENTINEL-{k}", blind or "-", ", ".join(notes) or "-")
    return table


def menu(view: View) -> Table:
    table = Table("No.", "Order", "What it does", "Cost", box=box.SIMPLE_HEAD)
    for order in view.legal_orders:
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


def revelation(history: History) -> RenderableType:
    """The whole game, with every hidden move."""
    target = history.state.position.red.target
    table = Table("Turn", "Blue", "Red", "Red is", "Blue's report", box=box.SIMPLE_HEAD)
    table.add_column("Red's score", justify="right")
    for turn, group in groupby(history.moves, key=lambda played: played.before.position.turn):
        moves = list(group)
        after = moves[-1].after
        table.add_row(
            "Final" if turn > history.scenario.turns else str(turn),
            *("\n".join(_move(m) for m in moves if m.side is side) for side in Side),
            "\n".join(map(str, after.position.red.places)),
            "\n".join(filter(None, (_report(event, turn) for event in after.logs[Side.BLUE]))),
            f"{after.score:+.2f}",
        )
    seats = [", ".join(f"{s.label} {seats[s]}" for s in Side) for seats in history.seatings]
    intro = f"Seats: {'; then '.join(dict.fromkeys(seats))}. Red's target was SENTINEL-{target}."
    parts = [Text(plain(intro)), table, *rulings(history)]
    parts.append(Text(verdict(history) if history.state.over else "The game is not over.", "bold"))
    return Group(*parts)


def rulings(history: History, side: Side | None = None) -> list[RenderableType]:
    """Every move made in words and every challenge, or one side's."""
    panels: list[RenderableType] = [
        panel(lines, f"Turn {played.before.position.turn}", COLOURS[played.side])
        for played in history.moves
        if side in (None, played.side) and (lines := case_lines(history.scenario, played))
    ]
    if lines := challenge_lines(history, side):
        panels.append(panel(lines, "Challenges"))
    if lines := message_lines(history, side):
        panels.append(panel(lines, "From the umpire"))
    return panels


def _move(played: Played) -> str:
    move = played.move
    if not isinstance(move, Attempt) and not move.is_card:
        return str(move)
    name = move.effect if isinstance(move, Attempt) else move.kind
    result = "succeeded" if played.rolls[0].outcome else "fell short"
    return f"{name}{f' {move.sentinel}' if move.sentinel else ''} ({result})"


def _report(event: Event, turn: int) -> str:
    if not isinstance(event, Reported) or event.turn != turn:
        return ""
    return f"contact at {', '.join(map(str, event.contacts))}" if event.contacts else "no contact"
