import pytest

from ssa_wargame.envs import Attempt, Side, load_scenario

EFFECTS = load_scenario().effects
QUIET = "wait, hold, "


def words(name, result):
    return f"{name}{' 1' * EFFECTS[name].aimed} {result}"


def in_turn(name, result):
    """A whole turn in which one side tries the effect and the other does nothing."""
    move = words(name, result)
    return f"{move}, hold, " if EFFECTS[name].side == "blue" else f"wait, {move}, "


@pytest.mark.parametrize("name", EFFECTS)
def test_a_failed_try_pays_its_cost_and_takes_the_place_of_an_order(play, name):
    game, effect = play(in_turn(name, "fails")), EFFECTS[name]
    budgets = [10, 8]
    budgets[effect.mover] -= effect.cost
    assert [game.blue.budget, game.red.budget] == budgets
    assert (game.blue.turn, game.state.mover, game.score) == (2, Side.BLUE, 0)
    assert not game.state.position.conditions


@pytest.mark.parametrize("name", EFFECTS)
def test_failed_tries_count_toward_the_cap(play, name):
    game = play(in_turn(name, "fails") * EFFECTS[name].cap, red={"fuel": 20})
    assert f"cap of {EFFECTS[name].cap}" in game.refusal(in_turn(name, "wins"))


@pytest.mark.parametrize("name", EFFECTS)
@pytest.mark.parametrize("result", ["wins", "fails"])
def test_the_opponent_sees_an_exception_only_if_it_is_open_or_drains_it(play, name, result):
    effect = EFFECTS[name]

    def opponents_view(script):
        game = play(script)
        return game.engine.view(game.state, effect.mover.opponent)

    noticed = effect.open or (effect.success.kind == "drain" and result == "wins")
    assert (opponents_view(in_turn(name, result)) != opponents_view(QUIET)) == noticed
    log = opponents_view(in_turn(name, f"{result} open")).log
    assert [e.succeeded for e in log if getattr(e, "effect", "") == name] == [result == "wins"]


@pytest.mark.parametrize(
    ("script", "chances"),
    [
        ("extra_pass wins, hold", [0.02, 0.02, 0.02]),
        ("extra_pass wins, shadow 3", [0.02, 0.02, 0.7]),
        ("wait, shadow 3, extra_pass wins, close", [0.02, 0.02, 0.5]),
        ("wait, shadow 3, extra_pass wins, mask wins", [0.02, 0.02, 0.7]),
        # Dazzle: one telescope, for this turn and the next, and true contacts only.
        ("wait, shadow 1, optical 1, dazzle 1 wins", [0.36, 0, 0]),
        ("wait, dazzle 1 wins, optical 1, shadow 1", [0.36, 0, 0]),
        ("wait, dazzle 2 wins, wait, shadow 2, optical 2, hold", [0, 0.9, 0]),
        ("wait, shadow 1, optical 1, dazzle 3 wins", [0.9, 0, 0]),
        ("wait, shadow 1, radar, dazzle 1 wins", [0.8, 0, 0]),
        ("optical 1, dazzle 1 wins", [0.05, 0, 0]),
        # Mask: the radar, for three turns. Factors multiply.
        ("wait, shadow 1, radar, mask wins", [0.4, 0, 0]),
        ("wait, mask wins, radar, shadow 1 ecm", [0.28, 0, 0]),
        ("wait, shadow 1, wait, mask wins, wait, mask wins, radar, hold", [0.2, 0, 0]),
        ("wait, mask wins, wait, shadow 1, wait, hold, radar, hold", [0.8, 0, 0]),
        # Hardening: four turns without ECM or degradation. A decoy still works.
        ("harden_sensors wins, mask wins, radar, shadow 1 ecm", [0.8, 0, 0]),
        ("harden_sensors wins, shadow 1, " + QUIET * 2 + "optical 1, dazzle 1 wins", [0.9, 0, 0]),
        ("harden_sensors wins, shadow 1, " + QUIET * 3 + "optical 1, dazzle 1 wins", [0.36, 0, 0]),
        ("harden_sensors wins, decoy 3 wins, radar, hold", [0, 0, 0.8]),
        # A decoy is a second, independent chance of a contact.
        ("optical 1, decoy 1 wins", [0.81, 0, 0]),
        ("optical 1, decoy 2 wins", [0.05, 0, 0]),
        ("wait, decoy 1 wins, radar, shadow 1", [0.96, 0, 0]),
        ("wait, decoy 2 wins, wait, hold, optical 2, hold", [0, 0.05, 0]),
    ],
)
def test_effects_on_the_chance_of_a_contact(play, script, chances):
    assert play(script).contacts == chances


def test_an_extra_look_reaches_blues_next_view(play):
    view = play("extra_pass wins, shadow 3, saw 3").blue
    assert {k: track.contact for k, track in view.tracks.items()} == {1: False, 2: False, 3: True}


@pytest.mark.parametrize(
    ("name", "isr", "fuel", "score"),
    [
        ("more_isr", 14, 8, 0),
        ("refuel", 10, 11, 0),
        ("drain_fuel", 5, 5, 0),
        ("drain_isr", 7, 7, 0),
        ("protest", 9, 8, -0.2),
        ("cover_story", 10, 7, 0.2),
        ("blue_story", 10, 8, 0),
        ("red_story", 10, 8, 0),
    ],
)
def test_effects_on_budgets_and_score(play, name, isr, fuel, score):
    game = play(in_turn(name, "wins"))
    assert (game.blue.budget, game.red.budget, game.score) == (isr, fuel, score)


def test_a_drain_stops_at_zero_and_only_its_victim_learns_the_amount(play):
    orders = ("hold", "shadow 1", "decoy 1 wins")
    poor = {"red": {"fuel": 3}, "effects": {"decoy": {"cost": 3}}}
    games = [play(f"wait, {o}, drain_fuel wins", **poor) for o in orders]
    assert [game.red.budget for game in games] == [0, 0, 0]
    lost = [[e.amount for e in game.red.log if hasattr(e, "amount")] for game in games]
    assert lost == [[3], [2], []]
    assert games[0].blue == games[1].blue == games[2].blue


def test_a_drain_does_not_cancel_a_look_that_is_paid_for(play):
    game = play("optical 1, drain_isr wins", blue={"isr": 3})
    assert (game.blue.budget, game.contacts) == (0, [0.05, 0, 0])


def test_a_fact_is_learned_only_on_success(play):
    assert str(play("learn_target wins", target=3).blue.log[-1]) == "t1 learned target 3"
    assert play("learn_target fails", target=3).blue == play("learn_target fails", target=1).blue
    assert str(play("optical 1, learn_isr wins").red.log[-1]) == "t1 learned budget 8"


@pytest.mark.parametrize(
    ("script", "place", "score"),
    [
        ("wait, dash 2 wins", "close to SENTINEL-2", 1),
        ("wait, dash 2 fails", "shadowing SENTINEL-2", 0.15),
        ("wait, shadow 1, wait, dash 3 wins", "close to SENTINEL-3", 0.3),
    ],
)
def test_a_dash_may_fall_short(play, script, place, score):
    game = play(script)
    assert (game.places, game.score) == ([place], score)


def test_an_exception_moves_the_vehicle_whose_order_it_replaces(play, crowd):
    assert play("wait, wait, hold, dash 4 wins", **crowd).places == [
        "lurking",
        "close to SENTINEL-4",
    ]


def test_an_extra_burn_throws_red_back_and_keeps_blues_own(play):
    hit, miss = (play(f"wait, shadow {k}, extra_burn 1 wins") for k in (1, 3))
    assert (hit.places, hit.legal, hit.blue.own.burns) == (["lurking"], ["hold"], 1)
    assert miss.places == ["shadowing SENTINEL-3"]
    assert hit.blue == miss.blue


@pytest.mark.parametrize(
    ("before", "attempt", "reason"),
    [
        ("", "warp wins", "Blue has no effect called 'warp'."),
        ("", "refuel wins", "Blue has no effect called 'refuel'."),
        ("", "extra_burn wins", "needs a SENTINEL, from 1 to 3."),
        ("", "extra_burn 4 wins", "needs a SENTINEL, from 1 to 3."),
        ("", "more_isr 1 wins", "does not act on one SENTINEL."),
        (QUIET * 6, "more_isr wins", "This is the final call: wait or accuse."),
        ("wait, dash 1 wins, wait", "dash 1 wins", "NOMAD-7 is already close to SENTINEL-1."),
        ("wait, shadow 1, evade 1", "refuel wins", "can only hold this turn."),
        ("wait, dash 1 wins, drain_fuel wins", "dash 2 wins", "costs 6 fuel. You have 0."),
    ],
)
def test_a_refused_exception_gives_its_reason(play, before, attempt, reason):
    assert play(before).refusal(attempt).endswith(reason)


@pytest.mark.parametrize("chance", [-0.1, 1.1, float("nan")])
def test_a_chance_must_be_a_probability(play, chance):
    assert "between 0 and 1" in play().blue.refusal(Attempt("more_isr", None, chance))
