import pytest

from ssa_wargame.envs import InputError, Side, load_engine, load_scenario
from ssa_wargame.envs.describe import describe_view
from ssa_wargame.envs.tensors import layout_of

RUSH = {"rush": {"effect": "dash", "cost": 2, "chance": 0.75}}


def rolled(game, outcome):
    return game._replace(state=game.engine.apply(game.state, outcome))


def test_cards_append_action_numbers(carded):
    plain, engine = load_engine("drill"), load_engine(carded)
    added = [
        [str(order) for order in engine.orders[side][len(plain.orders[side]) :]] for side in Side
    ]
    assert added == [["hack", "spy"], ["dash 1", "dash 2", "dash 3", "top_up"]]
    assert all(engine.orders[s][: len(plain.orders[s])] == plain.orders[s] for s in Side)
    assert engine.num_actions == 16


def test_a_scenario_without_cards_or_loss_keeps_its_digest_and_tensor():
    drill = load_scenario("drill")
    assert drill.changed(cards={}, comms="none").digest == drill.digest
    assert drill.changed(effects={}).digest.startswith("4b4411cec00f5957")
    assert (
        layout_of(load_engine(drill.under("heavy"))).shapes == layout_of(load_engine(drill)).shapes
    )


def test_a_card_has_its_own_cost_and_chance_and_is_spent(play):
    game = play("wait, rush 2", cards=RUSH)
    assert game.engine.chance_outcomes(game.state.position) == ((0, 0.25), (1, 0.75))
    won, failed = rolled(game, 1), rolled(game, 0)
    assert (won.places, won.red.budget, won.score) == (["close to SENTINEL-2"], 6, 1)
    assert (failed.places, failed.red.budget) == (["shadowing SENTINEL-2"], 6)
    assert won.red.approaches == [(1, 2)]
    assert failed.then("wait").refusal("rush 1") == "The card rush is spent."
    assert failed.then("wait, dash 2 wins").red.own.tried == ("dash",)


def test_what_a_card_leaves_out_is_its_effects():
    scenario = load_scenario().changed(cards={"note": {"effect": "protest"}})
    card, effect = scenario.card("note"), scenario.effects["protest"]
    assert card[1:] == (effect.summary, effect.cost, 0.42, 1, True)


def test_a_card_is_refused_as_an_order_is(play):
    assert "costs 2 fuel. You have 1" in play("wait", cards=RUSH, red={"fuel": 1}).refusal("rush 1")
    assert "thrown back" in play("wait, shadow 1, evade 1", cards=RUSH).refusal("rush 1")
    spy = {"spy": {"effect": "learn_target"}}
    assert "final call" in play("wait, hold", turns=1, cards=spy).refusal("spy")


def test_only_an_open_card_reaches_the_opponent(play):
    held = play("wait, hold", cards=RUSH)
    assert rolled(play("wait, rush 2", cards=RUSH), 1).blue == held.blue
    told = rolled(play("wait, rush 2", cards={"rush": RUSH["rush"] | {"open": True}}), 1)
    assert "Red's card rush succeeded: Red ends up close to SENTINEL-2." in describe_view(told.blue)


@pytest.mark.parametrize(
    ("cards", "message"),
    [
        ({"radar": {"effect": "dash"}}, "standard order. Give the card another name"),
        ({"rush": {"effect": "sprint"}}, "cards.rush.effect: the catalogue has no 'sprint'"),
        ({"rush": {"effect": "dash", "chance": 42}}, "cards.rush.chance"),
        ({"rush": {"effect": "dash", "uses": 0}}, "cards.rush.uses"),
    ],
)
def test_a_bad_card_is_named(cards, message):
    with pytest.raises(InputError, match=message):
        load_scenario().changed(cards=cards)
