import re

import pytest

from ssa_wargame.adjudicator.reading.reader import reader_of
from ssa_wargame.envs import InputError, Order, Side, load_engine, load_game, load_scenario
from ssa_wargame.envs.core.rule_book import rule_book

SATELLITES = [
    {"name": "Harbourlight 2", "owner": "Red Sea Freight", "value": 3},
    {"name": "Tern-A"},
    {"name": "Tern-B"},
]
NAMED = load_scenario("skirmish").changed(
    blue={"name": "Watch", "sentinels": SATELLITES}, red={"name": "Red Cell", "vehicles": ["Moth"]}
)


@pytest.mark.parametrize(
    ("standard", "shown"),
    [
        ("Red is close to SENTINEL-1.", "Red Cell is close to Harbourlight 2."),
        ("Blue's SENTINELs watch NOMAD-7", "Watch's satellites watch Moth"),
        ("There is no SENTINEL-12.", "There is no satellite 12."),
        ("It belongs to Red Sea Freight, in Redmond", "It belongs to Red Sea Freight, in Redmond"),
    ],
)
def test_words_are_shown_under_the_scenarios_names_once(standard, shown):
    assert NAMED.names.shown(standard) == NAMED.names.shown(shown) == shown


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        ("look with harbourlight-2", "look with SENTINEL-1"),
        ("HARBOURLIGHT evades, and tern b looks", "SENTINEL-1 evades, and SENTINEL-3 looks"),
        ("follow tern", "follow tern"),
        ("Watch tern a", "Watch SENTINEL-2"),
        ("jam red cell's link", "jam Red's link"),
        ("watch Tern-A, which Watch's staff own", "watch SENTINEL-2, which Blue's staff own"),
    ],
)
def test_typed_names_are_read_however_they_are_spelled(typed, standard):
    assert NAMED.names.standard(typed) == standard


def test_inherited_effects_and_facts_and_the_rule_book_take_the_new_names():
    words = str(NAMED.model_dump(include={"effects", "facts"})) + rule_book(NAMED)
    assert not re.findall(r"SENTINEL|NOMAD|Blue|Red(?! Cell| Sea)", words)
    assert "Harbourlight 2 belongs to Red Sea Freight" in words


def test_a_value_multiplies_what_red_scores_there_and_names_change_no_rule():
    def score(scenario):
        engine = load_engine(scenario)
        state = engine.apply(engine.opening(), 0)
        for order in ("wait", "shadow", "wait", "close"):
            state = engine.apply(state, Order(order, 1 if order == "shadow" else None))
        return state.scores[Side.RED]

    plain = load_scenario("skirmish")
    assert score(NAMED) == pytest.approx(3 * score(plain))
    assert load_game(NAMED).max_utility() > load_game(plain).max_utility()
    named = [
        {**s.model_dump(), "name": f"Gull {k}", "owner": "Co"}
        for k, s in enumerate(plain.blue.sentinels)
    ]
    briefed = plain.changed(blue={"name": "Watch", "briefing": "Look.", "sentinels": named})
    assert briefed.digest == plain.digest


@pytest.mark.parametrize(
    "changes",
    [
        {"blue": {"name": "Red"}},
        {"red": {"name": "Shadow"}},
        {"blue": {"sentinels": [{"name": "Optical 1"}]}},
        {"blue": {"sentinels": [{"name": "_"}]}},
        {"blue": {"name": "nomad 7"}},
        {"blue": {"sentinels": [{"name": "S2"}]}},
    ],
)
def test_a_name_that_would_be_misread_is_refused(changes):
    with pytest.raises(InputError, match=r"name"):
        load_scenario().changed(**changes)


@pytest.mark.parametrize(
    ("typed", "order"),
    [("radar", "radar"), ("optical radar sat 1", "optical 1"), ("evade Weißdorn", "evade 2")],
)
def test_a_name_swallows_no_order_and_can_be_typed(typed, order):
    satellites = [{"name": "Radar Sat 1"}, {"name": "Weißdorn"}]
    engine = load_engine(load_scenario().changed(blue={"sentinels": satellites}))
    state = engine.apply(engine.apply(engine.apply(engine.opening(), 0), 0), 0)
    view = engine.view(state, Side.BLUE)
    assert str(reader_of(view.scenario).typed_order(view, typed)) == order
