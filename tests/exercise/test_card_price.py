import pyspiel
import pytest

from ssa_wargame.agents.policies.openspiel_tree import tree_of
from ssa_wargame.envs import InputError, load_engine, load_scenario
from ssa_wargame.exercise.card_price import WORTH_A_TURN, price_card

DRILL = load_scenario("drill")


def openspiel_value(scenario, iterations):
    """Red's value by OpenSpiel's CFR+, and NashConv, which bounds its error."""
    game = tree_of(load_engine(scenario)).native
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(iterations):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    value = pyspiel.expected_returns(game.new_initial_state(), policy, -1, True)[1]
    return value, pyspiel.nash_conv(game, policy)


@pytest.mark.slow
@pytest.mark.parametrize(("effect", "sign"), [("dash", 1), ("extra_pass", -1)])
def test_the_price_on_drill_is_openspiels(effect, sign):
    extended = DRILL.changed(cards={"card": {"effect": effect, "cost": 1}})
    (before, slack), (after, more) = (openspiel_value(s, 200) for s in (DRILL, extended))
    found = price_card(extended, "card", target=1e-4, break_even=False)
    print(f"{effect}: {found.low:.4f} to {found.high:.4f}; OpenSpiel {sign * (after - before):.4f}")
    assert found.low > 0.01 and slack + more < 0.01
    assert found.price == pytest.approx(sign * (after - before), abs=0.002)


@pytest.mark.parametrize("effect", ["blue_story", "red_story"])
def test_a_card_with_no_effect_has_zero_in_its_interval(effect):
    found = price_card(DRILL, effect)
    assert found.low == 0 <= found.high < 0.004
    assert found.lines()[1] == "It is not worth a turn at any chance."


def test_a_game_that_is_solved_exactly_gives_an_idle_card_exactly_nothing():
    found = price_card(DRILL.changed(turns=1, blue={"isr": 5}, red={"fuel": 4}), "blue_story")
    assert (found.low, found.high) == (0, 0)


def test_a_loose_target_does_not_make_an_idle_card_worth_a_turn():
    found = price_card(DRILL, "red_story", target=0.1)
    assert found.price > WORTH_A_TURN and found.searched and found.break_even is None


def test_a_score_card_is_worth_its_expected_payoff_where_red_has_a_turn_to_spare():
    idle = DRILL.changed(red={"fuel": 0})
    found = price_card(idle, "cover_story", cost=0, chance=0.5, break_even=False)
    assert found.low - 1e-9 <= 0.1 <= found.high + 1e-9 < 0.105


def test_the_break_even_chance_parts_idle_cards_from_worthy_ones():
    least = price_card(DRILL, "protest", cost=1).break_even
    below, at = (
        price_card(DRILL, "protest", cost=1, chance=p, break_even=False)
        for p in (least - 0.05, least)
    )
    assert below.price <= WORTH_A_TURN < at.price
    assert price_card(DRILL, "protest", cost=1, chance=0.01).break_even == least


def test_a_card_of_the_scenario_is_priced_by_taking_it_away_and_only_once():
    solves = []
    carded = DRILL.changed(cards={"note": {"effect": "protest", "chance": 0.9}})
    found = price_card(carded, "note", break_even=False, on_solve=solves.append)
    again = price_card(DRILL, "protest", chance=0.9, break_even=False, on_solve=solves.append)
    assert (found, solves) == (again, [0.9])


def test_a_damaged_price_on_disk_is_worked_out_again(tmp_path):
    found = price_card(DRILL, "protest", break_even=False)
    (path,) = (tmp_path / "home" / "prices").iterdir()
    path.write_text('{"low": 7', encoding="utf-8")
    assert price_card(DRILL, "protest", break_even=False) == found


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("sprint", {}, "no card or effect 'sprint'. It has: extra_pass"),
        ("dash", {"chance": 42.0}, "chance"),
        ("dash", {"target": 0}, "above 0"),
    ],
)
def test_bad_terms_are_refused(name, options, message):
    with pytest.raises(InputError, match=message):
        price_card(DRILL, name, **options)
