"""The standard rules, in the order of the rule book. Red's target is SENTINEL-2 by default."""

import pytest

QUIET = "wait, hold, "
# Each ends with Blue to order on turn 4, a radar pass.
LURKING = QUIET * 3
SHADOWING = QUIET * 2 + "wait, shadow 1, "
CLOSE = QUIET + "wait, shadow 1, wait, close, "


def test_the_opening(play):
    game = play()
    assert (game.blue.budget, game.blue.own.burns, game.red.budget) == (10, 1, 8)
    assert game.places == ["lurking"]
    assert game.legal == ["wait", "optical 1", "optical 2"]
    assert game.then("wait").legal == ["hold", "shadow 1", "shadow 2", "shadow 3"]


@pytest.mark.parametrize(("turn", "blind"), [(1, 3), (2, 2), (3, 1), (4, 3), (5, 2), (6, 1)])
def test_line_of_sight_and_radar_passes(play, turn, blind):
    legal = play(QUIET * (turn - 1)).legal
    assert [k for k in (1, 2, 3) if f"optical {k}" not in legal] == [blind]
    assert ("radar" in legal) == (turn in (2, 4, 6))


@pytest.mark.parametrize(
    ("order", "isr", "burns", "payoff"),
    [("wait", 10, 1, 0), ("optical 1", 8, 1, 0.05), ("radar", 8, 1, 0.05), ("evade 3", 10, 0, 0.3)],
)
def test_blues_costs_and_payoffs(play, order, isr, burns, payoff):
    game = play(QUIET + order)
    assert (game.blue.budget, game.blue.own.burns, game.score) == (isr, burns, payoff)


@pytest.mark.parametrize(
    ("before", "orders", "chances"),
    [
        (LURKING, "optical 1, hold", [0.05, 0, 0]),
        (SHADOWING, "optical 1, hold", [0.9, 0, 0]),
        (CLOSE, "optical 1, hold", [0.9, 0, 0]),
        (CLOSE, "optical 2, hold", [0, 0.05, 0]),
        (LURKING, "radar, hold", [0, 0, 0]),
        (SHADOWING, "radar, hold", [0.8, 0, 0]),
        (CLOSE, "radar, hold", [0.35, 0, 0]),
        (SHADOWING, "radar, hold ecm", [0.56, 0, 0]),
        (CLOSE, "radar, hold ecm", [0.245, 0, 0]),
        # The report goes by where Red is after its order.
        (LURKING, "radar, shadow 3", [0, 0, 0.8]),
        (SHADOWING, "optical 1, withdraw", [0.05, 0, 0]),
        (CLOSE, "radar, withdraw ecm", [0.56, 0, 0]),
    ],
)
def test_the_chance_of_a_contact(play, before, orders, chances):
    assert play(before + orders).contacts == chances


def test_ecm_lasts_one_sweep(play):
    assert (
        play("wait, shadow 1, radar, hold ecm, saw 1, wait, hold, radar, hold").contacts[0] == 0.8
    )


def test_an_optical_contact_carries_no_range(play):
    views = [play(before + "optical 1, hold, saw 1").blue for before in (SHADOWING, CLOSE)]
    assert views[0] == views[1]


@pytest.mark.parametrize("unnoticed", ["optical 1", "evade 2"])
def test_a_telescope_and_a_missed_evade_give_no_cue(play, unnoticed):
    assert play(CLOSE + unnoticed).red == play(CLOSE + "wait").red


def test_radar_cues_red_even_while_it_lurks(play):
    game = play(LURKING + "radar")
    assert game.red.own.cued
    assert [o for o in game.legal if "ecm" in o] == [f"shadow {k} ecm" for k in (1, 2, 3)]


@pytest.mark.parametrize("before", [SHADOWING, CLOSE])
def test_an_evade_throws_red_back_for_one_turn(play, before):
    game = play(before + "evade 1")
    assert (game.places, game.red.own.thrown, game.legal) == (["lurking"], (0,), ["hold"])
    assert game.red.budget == play(before).red.budget
    assert "shadow 1" in game.then("hold, wait").legal


def test_blue_does_not_learn_whether_an_evade_worked(play):
    assert play(CLOSE + "evade 1, hold").blue == play(LURKING + "evade 1, hold").blue


@pytest.mark.parametrize(
    ("before", "k", "total"),
    [(CLOSE, 1, 0.3 - 2), (SHADOWING, 1, 0.5), (LURKING, 1, 2), (CLOSE, 3, 0.3 + 2)],
)
def test_an_accusation_ends_the_game_and_adds_to_the_score(play, before, k, total):
    game = play(f"{before}accuse {k}")
    assert game.state.over
    assert game.state.returns == pytest.approx((-total, total))


@pytest.mark.parametrize(
    ("before", "order", "place", "fuel", "payoff"),
    [
        (SHADOWING, "hold", "shadowing SENTINEL-1", 0, 0),
        (LURKING, "shadow 3", "shadowing SENTINEL-3", 1, 0),
        (SHADOWING, "close", "close to SENTINEL-1", 2, 0.3),
        (CLOSE, "withdraw", "shadowing SENTINEL-1", 1, 0),
        (SHADOWING, "withdraw", "lurking", 1, 0),
        (SHADOWING, "hold ecm", "shadowing SENTINEL-1", 0, -0.05),
        (SHADOWING, "close ecm", "close to SENTINEL-1", 2, 0.25),
    ],
)
def test_reds_orders(play, before, order, place, fuel, payoff):
    game = play(before + "radar")
    after = game.then(order)
    assert after.places == [place]
    assert game.red.budget - after.red.budget == fuel
    assert after.score - game.score == pytest.approx(payoff)


@pytest.mark.parametrize(
    ("script", "legal"),
    [
        (SHADOWING + "wait", ["hold", "close", "withdraw"]),
        (CLOSE + "wait", ["hold", "withdraw"]),
        (SHADOWING + "radar", ["hold", "close", "withdraw", "hold ecm", "close ecm"]),
        (CLOSE + "radar", ["hold", "withdraw", "hold ecm", "withdraw ecm"]),
    ],
)
def test_reds_legal_orders(play, script, legal):
    assert play(script).legal == legal


@pytest.mark.parametrize(("target", "scores"), [(1, [0.15, 1.15, 2.15]), (2, [0, 0.3, 0.6])])
def test_red_scores_each_turn(play, target, scores):
    game, seen = play(target=target), []
    for order in ("shadow 1", "close", "hold"):
        game = game.then(f"wait, {order}")
        seen.append(game.score)
        assert game.state.returns == (0, 0)
    assert seen == scores


def test_the_final_call(play):
    game = play("wait, shadow 2, wait, close, " + QUIET * 4)
    assert game.legal == ["wait", "accuse 1", "accuse 2", "accuse 3"]
    assert game.then("wait").state.returns == (-5.15, 5.15)
    assert game.then("accuse 2").state.returns == (-3.15, 3.15)


def test_the_final_call_allows_an_accusation_however_late_they_start(play):
    game = play(QUIET, turns=2, blue={"accuse": {"from_turn": 9}})
    assert game.refusal("accuse 1") == "Blue may accuse only at the final call."
    assert game.then(QUIET + "accuse 1").state.returns == (-2, 2)


@pytest.mark.parametrize(
    ("before", "order", "reason"),
    [
        (LURKING, "optical 3", "no line of sight on turn 4. SENTINEL-1 and SENTINEL-2 do."),
        ("", "radar", "The radar has no pass on turn 1. The next is on turn 2."),
        ("", "evade 1", "Blue may evade from turn 2."),
        ("", "accuse 1", "Blue may accuse from turn 2."),
        (QUIET + "evade 1, hold", "evade 2", "Blue has no evasive burn left."),
        (QUIET * 6, "optical 2", "This is the final call: wait or accuse."),
        ("wait", "close", "NOMAD-7 can go close only from shadowing. It is lurking."),
        ("wait", "withdraw", "NOMAD-7 is lurking, with nothing to withdraw from."),
        (SHADOWING + "wait", "shadow 2", "only while lurking. It is shadowing SENTINEL-1."),
        (SHADOWING + "wait", "hold ecm", "ECM needs a radar cue, and there is none this turn."),
        (SHADOWING + "radar", "withdraw ecm", "leaves NOMAD-7 shadowing or close."),
        (CLOSE + "evade 1", "shadow 1", "NOMAD-7 was thrown back, and can only hold this turn."),
    ],
)
def test_a_refusal_gives_its_reason(play, before, order, reason):
    assert play(before).refusal(order).endswith(reason)


def test_an_order_needs_its_whole_cost(play):
    game = play("optical 1, shadow 1, saw 1", blue={"isr": 3}, red={"fuel": 2})
    assert game.refusal("optical 1") == "An optical search costs 2 ISR. You have 1."
    assert game.refusal("radar") == "A radar sweep costs 2 ISR. You have 1."
    assert game.refusal("wait, close") == "The order to close costs 2 fuel. You have 1."
    assert game.then("wait, withdraw").red.budget == 0


class TestSeveralOfEach:
    def test_orders_spend_shared_budgets_in_turn(self, play, crowd):
        game = play("optical 4", blue=crowd["blue"] | {"isr": 3}, red=crowd["red"] | {"fuel": 1})
        assert game.legal == ["wait"]
        assert game.then("wait, shadow 4").legal == ["hold"]

    @pytest.mark.parametrize("order", ["optical 1", "radar", "evade 1"])
    def test_an_order_is_not_given_twice_in_a_turn(self, play, crowd, order):
        assert "already" in play(f"wait, wait, hold, hold, {order}", **crowd).refusal(order)

    def test_the_closest_vehicle_decides_an_accusation(self, play, crowd):
        game = play("wait, wait, shadow 4, shadow 4, wait, wait, hold, close, accuse 4", **crowd)
        assert game.state.returns[1] == -1.7

    def test_an_accusation_comes_before_an_evade_of_the_same_turn(self, play, crowd):
        game = play("wait, wait, shadow 4, hold, evade 4, accuse 4", **crowd)
        assert game.state.returns[1] == 0.8

    def test_radar_reports_each_sentinel_apart(self, play, crowd):
        game = play("wait, wait, shadow 1, shadow 4, radar, wait, hold, close", **crowd)
        outcomes = dict(game.engine.chance_outcomes(game.state.position))
        assert outcomes == pytest.approx({0b0000: 0.13, 0b0001: 0.52, 0b1000: 0.07, 0b1001: 0.28})
        assert game.then("saw 1 4").blue.reports[0].contacts == (1, 4)

    def test_one_vehicles_ecm_degrades_the_whole_sweep_and_no_telescope(self, play, crowd):
        game = play("wait, wait, shadow 1, shadow 4, radar, optical 1, hold ecm, hold", **crowd)
        assert game.contacts == [0.56, 0, 0, 0.56]
        assert game.then("saw none").contacts == [0.9, 0, 0, 0]

    def test_an_evade_throws_back_all_at_its_sentinel_and_no_others(self, play, crowd):
        both = play("wait, wait, shadow 1, shadow 1, evade 1, radar", **crowd)
        assert both.places == ["lurking", "lurking"]
        assert both.red.own.cued
        assert both.legal == both.then("hold").legal == ["hold"]
        one = play("wait, wait, shadow 1, shadow 3, evade 1, wait, hold", **crowd)
        assert one.legal == ["hold", "close", "withdraw"]

    @pytest.mark.parametrize(("second", "score"), [(2, 0.15 + 1), (3, 0.15 + 1 + 0.3)])
    def test_each_sentinel_scores_once_a_turn(self, play, crowd, second, score):
        game = play(f"wait, wait, shadow 2, shadow {second}, wait, wait, close, close", **crowd)
        assert game.score == pytest.approx(score)
