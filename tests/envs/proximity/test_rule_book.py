"""The rule book says what the scenario does."""

from pathlib import Path
from typing import get_args

import pytest

from ssa_wargame.envs import load_scenario
from ssa_wargame.envs.core.effects import BaseRate
from ssa_wargame.envs.core.rule_book import chapters, rule_book
from ssa_wargame.envs.core.wording import listed
from ssa_wargame.envs.proximity.describe import describe_change

CAPSTONE = load_scenario("capstone")
EDITED = CAPSTONE.changed(
    red={"fuel": 5}, blue={"optical": {"contact": 0.61}}, effects={"dash": {"base_rate": 8}}
)
BOOKS = pytest.mark.parametrize("scenario", [CAPSTONE, load_scenario("campaign"), EDITED])


def sections(scenario):
    return {title: " ".join(text).replace("−", "-") for title, text in chapters(scenario)}


def stated_numbers(scenario):
    blue, red, score = scenario.blue, scenario.red, scenario.score
    optical, radar, accuse = blue.optical, blue.radar, blue.accuse
    return {
        "The setting": [f"lasts {scenario.turns} turns", f"flies {listed(red.vehicles)},"],
        "Budgets": [f"{blue.isr} ISR units", f"{blue.burns} evasive burn", f"{red.fuel} fuel"],
        "Blue's order: optical": [
            f"costs {optical.cost} ISR and gives Red {optical.payoff:+g}.",
            f"contact is {optical.contact:.0%}",
            f"a {optical.false_alarm:.0%} chance of a false alarm",
        ],
        "Line of sight": [
            f"SENTINEL-{k} has no line of sight on turns {listed(sentinel.blind_turns)}."
            for k, sentinel in enumerate(blue.sentinels, start=1)
        ],
        "Blue's order: radar": [
            f"costs {radar.cost} ISR and gives Red {radar.payoff:+g}.",
            f"on turns {listed(radar.passes)}.",
            f"shadowing vehicle {radar.shadowing:.0%}",
            f"close one {radar.close:.0%}",
        ],
        "Blue's order: evade": [f"turn {blue.evade.from_turn},", f"Red {blue.evade.payoff:+g}."],
        "Blue's order: accuse": [
            f"From turn {accuse.from_turn},",
            f"{accuse.close:+g} if Red is close",
            f"{accuse.shadowing:+g} if it is shadowing",
            f"{accuse.elsewhere:+g} if it is anywhere else",
        ],
        "Red's order: shadow": [f"costs {red.shadow.cost} fuel"],
        "Red's order: close": [f"costs {red.close.cost} fuel"],
        "Red's order: withdraw": [f"costs {red.withdraw.cost} fuel"],
        "ECM": [f"by {radar.ecm_factor:g},", f"Red {red.ecm.payoff:+g}."],
        "Scoring": [
            f"{score.close_to_target:+g} if it is close to its target",
            f"{score.close_to_other:+g} if it is close to another",
            f"{score.shadowing_target:+g} if it is shadowing its target",
        ],
        "The chance of an exception": [", ".join(map(str, get_args(BaseRate)))],
    }


@BOOKS
def test_the_rule_book_has_the_scenarios_own_numbers(scenario):
    book = sections(scenario)
    assert scenario.description in book["The rule book"]
    for heading, phrases in stated_numbers(scenario).items():
        assert [phrase for phrase in phrases if phrase not in book[heading]] == []
    assert not any(fact.text in str(book) for fact in scenario.facts.values())


def test_the_stored_rule_book_is_capstones():
    """If not: ssa-wargame scenario rules > configs/rules.md"""
    page = Path(__file__).parents[3] / "configs" / "rules.md"
    assert page.read_text(encoding="utf-8") == rule_book(CAPSTONE)


@BOOKS
def test_the_rule_book_has_every_effect_and_no_other(scenario):
    book = sections(scenario)
    headings = {f"{e.mover.label}'s effect: {name}": e for name, e in scenario.effects.items()}
    assert {heading for heading in book if "effect:" in heading} == set(headings)
    for heading, effect in headings.items():
        text, side = book[heading], effect.mover
        assert (
            f"Cost {effect.cost} {scenario.currency(side)}, base rate {effect.base_rate}%, "
            f"cap {effect.cap}, {'open' if effect.open else 'secret'}."
        ) in text
        for change in effect.changes:
            assert describe_change(change, side, None) in text
            assert change.kind != "look" or f"a {change.false_alarm:.0%} chance" in text
