"""The rule book and the pages on environments and scenarios say what the code does."""

import re
from pathlib import Path
from typing import get_args

import pytest

from ssa_wargame.envs import Side, load_engine, load_scenario
from ssa_wargame.envs.core.effects import BaseRate
from ssa_wargame.envs.core.rule_book import chapters, rule_book
from ssa_wargame.envs.core.wording import listed
from ssa_wargame.envs.local import local_layout
from ssa_wargame.envs.proximity.changes import Effect
from ssa_wargame.envs.proximity.describe import describe_change
from ssa_wargame.envs.tensors import layout_of

CAPSTONE = load_scenario("capstone")
EDITED = CAPSTONE.changed(
    red={"fuel": 5}, blue={"optical": {"contact": 0.61}}, effects={"dash": {"base_rate": 8}}
)
BOOKS = pytest.mark.parametrize("scenario", [CAPSTONE, load_scenario("campaign"), EDITED])
ENVIRONMENTS, SCENARIOS, CAMPAIGN = (
    (Path(__file__).parents[2] / "docs" / name).read_text(encoding="utf-8")
    for name in ("environments.md", "scenarios.md", "campaign.md")
)


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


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
    page = Path(__file__).parents[2] / "configs" / "rules.md"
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


@pytest.mark.parametrize("code", examples(ENVIRONMENTS + SCENARIOS + CAMPAIGN, "python"), ids=len)
def test_the_examples_run_and_their_assertions_hold(code):
    exec(code, {})


def test_the_example_scenario_loads(tmp_path):
    [text] = examples(SCENARIOS, "yaml")
    (path := tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
    effects = load_scenario(path).effects
    assert set(effects) ^ set(CAPSTONE.effects) == {"refuel", "allied_radar"}
    assert (effects["dash"].base_rate, effects["dash"].cost) == (28, 5)


def test_every_key_of_an_effect_is_documented():
    assert [key for key in Effect.model_fields if f"| `{key}` |" not in SCENARIOS] == []


def test_the_tensor_table_is_the_layout():
    layout = layout_of(load_engine("capstone"))
    rows = re.findall(r"^\| `(\w+)` \| (\([\d, ]+\)) \|", ENVIRONMENTS, re.MULTILINE)
    assert rows == [(name, str(shape)) for name, shape in layout.shapes.items()]
    assert f"{layout.size} numbers from 0 to 1. The first {layout.present_size}," in ENVIRONMENTS


def test_the_page_on_cards_has_the_shipped_costs_and_a_scenario_that_loads(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "cards.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \| \w+ \| (\d+)% \| [\d.]+ \| (\d+) \|", page, re.MULTILINE)
    assert rows == [(n, str(e.base_rate), str(e.cost)) for n, e in CAPSTONE.effects.items()]
    [text] = examples(page, "yaml")
    (path := tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
    blue, red = load_engine(path).orders
    assert [str(order) for order in (blue[11], red[12])] == ["commercial_pass", "dash 1"]


def test_the_campaigns_page_has_its_numbers_and_every_local_part():
    engine, page = load_engine("campaign"), CAMPAIGN.replace("−", "-")
    blue, red = engine.scenario.blue, engine.scenario.red
    radar, accuse = blue.radar, blue.accuse
    layouts = [local_layout(engine, side) for side in Side]
    phrases = [
        f"{blue.isr} ISR, {blue.burns} burns, {blue.orders_per_turn} orders",
        f"{red.fuel} fuel between",
        f"| optical | {blue.optical.cost} ISR |",
        f"{radar.cost} ISR and {radar.payoff:+g}.",
        f"shadowing vehicle {radar.shadowing:.0%}",
        f"close one {radar.close:.0%}",
        f"by {radar.ecm_factor:g} at the jammer's SENTINEL, and by {radar.cover_factor:g} at",
        f"| evade | {blue.evade.payoff:+g} |",
        f"turn {accuse.from_turn}: {accuse.close:+g} if Red is close",
        f"{accuse.shadowing:+g} if it is shadowing, {accuse.elsewhere:+g} if it is elsewhere",
        f"{red.shadow.cost} to shadow, {red.close.cost} to close, {red.withdraw.cost} to withdraw",
        *(f"| {layout.size} numbers |" for layout in layouts),
        *(f"`{part}`" for layout in layouts for part in layout.shapes),
    ]
    assert [phrase for phrase in phrases if phrase not in page] == []
