"""A staff's brief, and its part in the review, drawn for the terminal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from ...envs.core import Side
from ...envs.describe import turn_label
from ...exercise import History
from ...exercise.review.costs import Decision
from ...exercise.staff.account import account
from .board import colour_of, panel
from .consoles import plain

VERDICTS = {
    "go": ("go", "green"),
    "concern": ("concern", "yellow"),
    "stop": ("STOP", "bold red"),
    None: ("no report", "dim"),
}


def labelled(statement: Mapping[str, str], lead: str = "") -> Text:
    label = ": ".join(filter(None, [statement["label"], statement.get("source")]))
    return Text.assemble(plain(lead + statement["text"]), " ", (plain(f"[{label}]"), "dim"))


def _received(given: Mapping[str, str]) -> Text:
    lead = f"From {given['title']}: "
    taken = {"text": given["text"], "label": "assumption"}
    return labelled(taken, lead) if given["text"] else Text(plain(f"{lead}nothing."), "dim")


def _grid(rows: Iterable[tuple[Text, Sequence[Text]]]) -> Table:
    grid = Table.grid(Column(width=13), Column(ratio=1), padding=(0, 1), expand=True)
    for title, lines in rows:
        if lines:
            grid.add_row(title, Group(*lines))
    return grid


def _matrix(brief: Mapping[str, Any]) -> Table:
    columns = [Column(name.title(), justify="right", no_wrap=True) for name in brief["columns"]]
    risky = any(course["risks"] for course in brief["courses"])
    table = Table("", "Course of action", *columns, *["Risks"] * risky, box=box.SIMPLE_HEAD)
    table.pad_edge = table.show_edge = False
    for letter, course in zip(letters(brief), brief["courses"], strict=True):
        cells = [letter, course["words"], *(course[name] for name in brief["columns"])]
        cells += ["\n".join(course["risks"])] * risky
        table.add_row(*(Text(plain(c)) for c in cells), style="bold" * course["recommended"])
    return table


def letters(brief: Mapping[str, Any]) -> list[str]:
    """Of the courses. Numbers already stand for the menu's orders."""
    return [chr(ord("A") + at % 26) * (1 + at // 26) for at in range(len(brief["courses"]))]


def brief_panel(brief: Mapping[str, Any], side: Side) -> RenderableType:
    def title(text: str) -> Text:
        return Text(plain(text), "bold")

    roles = (
        (
            Text.assemble(title(role["title"]), " ", VERDICTS[role["verdict"]]),
            [*map(_received, role["received"]), *map(labelled, role["statements"])] or [Text("")],
        )
        for role in brief["roles"]
    )
    advice = (
        (title("Recommended"), [title(f"{brief['recommended']}.")] * bool(brief["recommended"])),
        (title("Dissent"), [Text(plain(line), "yellow") for line in brief["dissent"]]),
        (title("Red team"), [*map(labelled, brief["red_team"])]),
        (title("Critique"), [Text(plain(line)) for line in brief["critique"]]),
    )
    parts = Group(
        _grid(roles), "", _matrix(brief), Text(brief["caption"], "dim"), "", _grid(advice)
    )
    return Panel(parts, title="Staff", title_align="left", border_style=colour_of(side))


def staff_review(
    history: History, judged: Mapping[Side, Sequence[Decision]]
) -> Iterator[RenderableType]:
    """`judged` has the decisions of any side whose costs are known."""
    for side in history.sides:
        own, lines = [played for played in history.moves if played.side is side], list[str]()
        for at, played in enumerate(own):
            if told := account(history, played, judged[side][at] if side in judged else None):
                when = turn_label(history.scenario, played.before.turn)
                lines += [f"{when}. {told[0]}", *(f"  {line}" for line in told[1:])]
        if lines:
            yield panel(lines, f"{history.scenario.label(side)}'s staff", colour_of(side))
