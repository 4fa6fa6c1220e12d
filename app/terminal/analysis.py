"""Hints and decision costs, drawn for the terminal."""

from collections.abc import Sequence
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from ...agents.solver.explain import Analyst, Explanation
from ...envs.core import Attempt, View
from ...exercise.review.costs import Decision, Predictability
from .board import colour_of

LIKELY = 0.005  # a belief below this would print as 0%
ESTIMATE = "an estimate, from the nearest solved decision, since an exception changed the game"


def hint_panel(view: View, analyst: Analyst) -> RenderableType:
    explanation = analyst.explain(view)
    numbers = (Column(name, justify="right") for name in ("Play it", "Value", "Cost"))
    table = Table("Order", "Pattern", *numbers, box=box.SIMPLE_HEAD, pad_edge=False)
    options = sorted(
        explanation.options, key=lambda o: (-round(o.chance, 2), explanation.cost(o.order) or 0)
    )
    for order, chance, value, pattern in options:
        row = (f"{chance:.0%}", _number(value, "+.2f"), _number(explanation.cost(order), ".2f"))
        table.add_row(str(order), pattern, *row, style="bold" if chance >= LIKELY else None)
    note = (
        f"Value is {view.label}'s expected score from here on, against the equilibrium. "
        "Mix your orders as shown: a fixed choice can be exploited."
    )
    if explanation.estimate:
        note += f" All this is {ESTIMATE}."
    parts = Group(_beliefs(explanation), table, Text(note, "dim"))
    return Panel(parts, title="Hint", title_align="left", border_style=colour_of(view.side))


def proposal_panel(view: View, proposal: dict[str, Any]) -> RenderableType:
    weight = Column("Weight", justify="right")
    table = Table(weight, "Rule", "Order", "Since", box=box.SIMPLE_HEAD, pad_edge=False)
    for reason in proposal["reasons"]:
        cells = (Text(reason[key]) for key in ("weight", "rule", "order", "because"))
        table.add_row(*cells, style="bold" if reason["drawn"] else None)
    order = Text(f"{proposal['words']}. To approve, type: {proposal['order']}", "bold")
    parts = Group(order, table, *(Text(note, "dim") for note in proposal["notes"]))
    return Panel(parts, title="Hint", title_align="left", border_style=colour_of(view.side))


def _beliefs(explanation: Explanation) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    for fact, answers in explanation.beliefs.items():
        table.add_row(
            Text(fact), Text(", ".join(f"{a} ({p:.0%})" for a, p in answers.items() if p >= LIKELY))
        )
    return table


def costs_table(label: str, decisions: Sequence[Decision]) -> RenderableType:
    numbers = (Column(name, justify="right") for name in ("Played", "Cost"))
    table = Table("Turn", "Order", "Pattern", *numbers, "Equilibrium", box=box.SIMPLE_HEAD)
    for decision in decisions:
        view, move, options = decision.view, decision.move, decision.explanation.options
        usual = sorted((o for o in options if o.chance >= 0.05), key=lambda o: -o.chance)[:2]
        given = next((option for option in options if option.order == move), None)
        table.add_row(
            "Final" if view.final_call else str(view.turn),
            (move.effect if isinstance(move, Attempt) else str(move)) + "*" * decision.hinted,
            given.pattern if given else "exception",
            f"{given.chance:.0%}" if given else "-",
            "~" * (decision.estimate and decision.cost is not None) + _number(decision.cost, ".2f"),
            ", ".join(f"{option.order} ({option.chance:.0%})" for option in usual),
        )
    total = sum(decision.cost or 0 for decision in decisions)
    notes = ["Played is how often the equilibrium gives that order there."]
    if any(decision.estimate for decision in decisions):
        notes.append(f"~ marks {ESTIMATE}.")
    if any(decision.hinted for decision in decisions):
        notes.append("* marks an order given after a hint.")
    title = f"{label}'s decisions cost {total:.2f} against the equilibrium, apart from luck."
    return Group(Text(title, "bold"), table, Text(" ".join(notes), "dim"))


def predictability_lines(label: str, found: Predictability | None) -> list[str]:
    if found is None:
        return [f"No decision of {label}'s has come up twice, so no habit can show yet."]
    verdict = "more" if found.p_value < 0.05 else "not clearly more"
    return [
        f"Meeting the same decision again, {label} gave the same order {found.repeated:.0%} "
        f"of the time ({found.pairs} pairs). For the equilibrium that is {found.expected:.0%}.",
        f"{label} is {verdict} predictable than the equilibrium (p = {found.p_value:.3f}).",
        *(
            f"Habit: {habit.order} {_when(habit.view)}, {habit.times} times of {habit.out_of}. "
            f"The equilibrium gives it {habit.chance:.0%} of the time."
            for habit in found.habits
        ),
    ]


def _when(view: View) -> str:
    return "at the final call" if view.final_call else f"on turn {view.turn}"


def _number(value: float | None, form: str) -> str:
    return "-" if value is None else format(round(value, 2) + 0.0, form)
