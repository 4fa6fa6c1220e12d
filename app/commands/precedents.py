"""`ssa-wargame precedents`: the umpire's file of earlier rulings."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.table import Table

from ...adjudicator.precedents.store import Precedent, Precedents, RuledUnder, starter_set
from ...envs.core import InputError, load_scenario
from ..terminal.consoles import console, plain
from .options import SettingsOption, chosen_settings

precedents = typer.Typer(
    help="List, approve, edit, retire and promote precedents. "
    "For umpires: they hold both sides' moves.",
    no_args_is_help=True,
)

Approver = Annotated[str, typer.Option(help="The umpire's name.")]
ScenarioOption = Annotated[str, typer.Option(help="The scenario under whose rules it binds.")]


def _store(settings: str | None) -> Precedents:
    return Precedents(chosen_settings(settings).precedents_file)


def _show(entries: Iterable[Precedent]) -> None:
    table = Table("Id", "Side", "Situation, and rationale", "Ruling", "Status", box=box.SIMPLE_HEAD)
    for p in entries:
        first = f"\ngame {p.game}, turn {p.first_turn}" if p.game else ""
        table.add_row(
            str(p.id),
            p.side,
            plain(f"{p.situation}\n({p.rationale})" if p.rationale else p.situation),
            f"{p.effect} {p.base_rate}%{f', in place of {p.under.base_rate}%' if p.under else ''}",
            f"{p.status}{f' by {p.approver}' if p.status == 'approved' else ''}{first}",
        )
    console.print(table if table.rows else "No precedents. To begin with ours: precedents starter")


def _terms(scenario: str, side: str, effect: str) -> RuledUnder:
    own = {name: e for name, e in load_scenario(scenario).effects.items() if e.side == side}
    if effect not in own:
        raise InputError(
            f"{side} has no effect {effect!r} in {scenario}. It has: {', '.join(own)}."
        )
    return RuledUnder.of(own[effect])


@precedents.command("list")
def list_all(settings: SettingsOption = None) -> None:
    """Show every precedent."""
    store = _store(settings)
    console.print(plain(str(store.path)), soft_wrap=True)
    _show(store.all())


@precedents.command()
def starter(settings: SettingsOption = None) -> None:
    """Add the shipped precedents as proposals, to approve before a class."""
    _show(_store(settings).add(*starter_set()))


@precedents.command()
def add(
    side: Annotated[str, typer.Argument(help="blue or red.")],
    situation: Annotated[str, typer.Argument(help="The move, in a player's words.")],
    effect: Annotated[str, typer.Option()],
    base_rate: Annotated[int, typer.Option(help="8, 17, 28, 42, 58, 72, 83, 92 or 97.")],
    approver: Approver,
    rationale: str = "",
    scenario: ScenarioOption = "capstone",
    settings: SettingsOption = None,
) -> None:
    """Add an approved precedent."""
    from ...envs.files import validate

    fields = {"side": side.lower(), "situation": situation, "effect": effect}
    fields |= {"rationale": rationale, "status": "approved", "approver": approver}
    precedent = validate(Precedent, {**fields, "base_rate": base_rate}, "the precedent")
    under = _terms(scenario, precedent.side, effect)
    _show(_store(settings).add(precedent.model_copy(update={"under": under})))


@precedents.command()
def approve(
    approver: Approver,
    ids: Annotated[list[int] | None, typer.Argument()] = None,
    every: Annotated[bool, typer.Option("--all", help="Every proposed precedent.")] = False,
    settings: SettingsOption = None,
) -> None:
    """Make precedents binding."""
    store = _store(settings)
    if bool(ids) == every:
        raise InputError("Give either the ids to approve, or --all.")
    numbers = ids or [p.id for p in store.all() if p.status == "proposed"]
    if not numbers:
        raise InputError("No precedent is waiting for approval.")
    _show(store.edit(*numbers, status="approved", approver=approver))


@precedents.command()
def edit(
    number: Annotated[int, typer.Argument(metavar="ID")],
    situation: str | None = None,
    effect: str | None = None,
    base_rate: int | None = None,
    rationale: str | None = None,
    scenario: Annotated[
        str | None, typer.Option(help="Make it bind under this scenario's rules.")
    ] = None,
    settings: SettingsOption = None,
) -> None:
    """Change a precedent."""
    store = _store(settings)
    given = {
        "situation": situation,
        "effect": effect,
        "base_rate": base_rate,
        "rationale": rationale,
    }
    changes: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    if not (changes or scenario):
        raise InputError("Give --situation, --effect, --base-rate, --rationale or --scenario.")
    for precedent in store.all():
        if (effect or scenario) and precedent.id == number:
            if not (scenario or precedent.binds_in(load_scenario())):
                raise InputError(f"Precedent {number} is not capstone's. Give its --scenario too.")
            named = effect or precedent.effect
            changes["under"] = _terms(scenario or "capstone", precedent.side, named)
    _show(store.edit(number, **changes))


@precedents.command()
def retire(ids: list[int], settings: SettingsOption = None) -> None:
    """Stop precedents from binding. They stay in the file."""
    _show(_store(settings).edit(*ids, status="retired"))


@precedents.command()
def promote(
    out: Annotated[Path, typer.Option(help="The new scenario file.")],
    ids: Annotated[
        list[int] | None, typer.Argument(show_default="every approved precedent")
    ] = None,
    scenario: Annotated[str, typer.Option(help="The scenario that it extends.")] = "capstone",
    settings: SettingsOption = None,
) -> None:
    """Write a scenario in which approved precedents are cards: actions that need no model."""
    from ...exercise.pricing import promotion
    from ...exercise.review.costs import too_large

    before = load_scenario(scenario)
    after = promotion.promote(scenario, promotion.chosen(_store(settings).all(), ids or ()), out)
    table = Table("Card", "Side", "What it is", "Cost", "Chance", box=box.SIMPLE_HEAD)
    for name in (name for name in after.cards if name not in before.cards):
        effect, summary, cost, chance, *_ = after.card(name)
        paid = f"{cost} {after.currency(after.side(effect.side))}"
        table.add_row(name, effect.side, plain(summary), paid, f"{chance:.0%}")
    console.print(table, plain(f"Wrote {out}"), soft_wrap=True)
    if too_large(after):
        console.print("It can be played, but is too large to solve. To solve it, give fewer ids.")
