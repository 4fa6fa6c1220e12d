"""Approved precedents, promoted to cards in a new scenario file."""

import io
import os
from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten
from typing import Any

from ruamel.yaml import YAML

from ...adjudicator import Precedent
from ...adjudicator.reading.text import clean
from ...envs.core import InputError, Scenario, load_scenario
from ...envs.core.loading import without_preset
from ...envs.core.saving import write_whole
from ...envs.core.scenario import MAX_CARDS
from ...envs.files import shipped_names

SUMMARY_CHARACTERS = 200
HEADER = "# Written by `ssa-wargame precedents promote`. A card's name has its precedent's id.\n"


def chosen(precedents: Sequence[Precedent], ids: Sequence[int]) -> list[Precedent]:
    """Those with these ids or, with none given, all that are approved."""
    by_id = {precedent.id: precedent for precedent in precedents}
    for number in ids:
        if number not in by_id:
            raise InputError(f"There is no precedent {number}. See: ssa-wargame precedents list")
        if (status := by_id[number].status) != "approved":
            raise InputError(f"Precedent {number} is {status}. Approve it first.")
    approved = [p for p in precedents if p.status == "approved" and (not ids or p.id in ids)]
    if not approved:
        raise InputError("No precedent is approved. See: ssa-wargame precedents approve --help")
    return approved


def cards_of(scenario: Scenario, precedents: Sequence[Precedent]) -> dict[str, dict[str, Any]]:
    """One card for each ruling that the scenario lacks. Wordings of one ruling share a card."""
    if not scenario.plays_cards:
        raise InputError(f"The game {scenario.game} has no cards.")
    held = {(card.effect, scenario.card(name).chance) for name, card in scenario.cards.items()}
    cards = {}
    for precedent in precedents:
        effect, chance = scenario.effects.get(precedent.effect), precedent.base_rate / 100
        if effect is None or effect.side != precedent.side:
            raise InputError(
                f"Precedent {precedent.id}: {precedent.side} has no effect {precedent.effect!r} in "
                f"{scenario.name}. Edit or retire it, or give the ids of the others."
            )
        if not precedent.binds_in(scenario):
            raise InputError(
                f"Precedent {precedent.id} was set under other terms for {precedent.effect}. To "
                f"keep its rate, run: ssa-wargame precedents edit {precedent.id} --scenario ..."
            )
        if (precedent.effect, chance) in held:
            continue
        held.add((precedent.effect, chance))
        name = f"{precedent.effect[:30]}_p{precedent.id}"
        if name in scenario.cards:
            raise InputError(f"{scenario.name} has another card called {name}. Rename that one.")
        words = "".join(c if c.isprintable() else " " for c in clean(precedent.situation))
        cards[name] = {
            "summary": shorten(words, SUMMARY_CHARACTERS, placeholder="…"),
            "effect": precedent.effect,
            "cost": effect.cost,
            "chance": chance,
            "uses": 1,
        }
    if not cards:
        raise InputError(f"{scenario.name} already has a card for each of these rulings.")
    if len(cards) + len(scenario.cards) > MAX_CARDS:
        raise InputError(f"A scenario may have {MAX_CARDS} cards. Give fewer ids.")
    return cards


def promote(source: str, precedents: Sequence[Precedent], out: Path) -> Scenario:
    """Write a file that extends `source` with the precedents' cards. It replaces no file."""
    base = load_scenario(source)
    cards = cards_of(base, precedents)
    name = f"{without_preset(base.name)[0].removesuffix('-cards')[:34]}-cards"
    promoted = base.changed(name=name, cards=cards)
    yaml: Any = YAML(typ="safe", pure=True)
    yaml.sort_base_mapping_type_on_output = yaml.default_flow_style = False
    text = io.StringIO()
    yaml.dump({"version": 1, "extends": _parent(source, out), "name": name, "cards": cards}, text)
    write_whole(out, (HEADER + text.getvalue()).encode(), new=True)
    return promoted


def _parent(source: str, out: Path) -> str:
    """`source` as the new file must name it."""
    if without_preset(source)[0] in shipped_names("scenarios"):
        return source
    path = Path(source).expanduser().resolve()
    try:
        return f"./{Path(os.path.relpath(path, out.resolve().parent)).as_posix()}"
    except ValueError:  # on another drive
        return path.as_posix()
