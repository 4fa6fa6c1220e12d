"""A side shared between a person and a partner, and lines that hold several orders."""

import json
import random

import pytest

from ssa_wargame.adjudicator.proximity.menu import menu_order
from ssa_wargame.agents import load_policy
from ssa_wargame.envs import IllegalMoveError, InputError, Order, Side, load_game, load_scenario
from ssa_wargame.exercise import HUMAN, Exercise, RecordError, read_record, replay
from ssa_wargame.exercise.command import Command
from ssa_wargame.exercise.record.file import digest
from ssa_wargame.exercise.review.narrative import told
from ssa_wargame.exercise.seats.seating import Seating, arranged
from ssa_wargame.exercise.staging import chain_of

BLUE, RED = Side
# The campaign's shape, with tables that these tests can rely on.
BIG = load_scenario().changed(
    turns=4,
    red={"vehicles": ["NOMAD-7", "NOMAD-8", "NOMAD-9"], "fuel": 20},
    blue={"orders_per_turn": 3, "isr": 30, "sentinels": [{}] * 6, "radar": {"passes": [1, 2, 3]}},
)
RANDOM = load_policy("random", load_game(BIG))


@pytest.fixture
def start(tmp_path):
    games = []

    def begin(seed=1, **assets):
        commands = {Side[s.upper()]: Command(assets=a, partner="random") for s, a in assets.items()}
        path, seats = tmp_path / f"{len(games)}.jsonl", dict.fromkeys(Side, HUMAN)
        games.append(Exercise.start(path, BIG, seats, seed=seed, commands=commands))
        return games[-1]

    yield begin
    for game in games:
        game.close()


def go_on(game, partner=RANDOM):
    """Until a person must speak."""
    history = game.history
    while not history.state.over:
        view = history.mover_view()
        if history.player != HUMAN:
            game.play_policy(partner)
        elif kept := history.chain.due(view):
            game.order(menu_order(view, kept.text))
        else:
            return


def say(game, *lines):
    for line in lines:
        go_on(game)
        if not game.direct(line):
            game.order(menu_order(game.history.mover_view(), line))
    go_on(game)


def given(game, side):
    return ["*" if p.by_partner else str(p.move) for p in game.history.moves if p.side is side]


@pytest.mark.parametrize(
    ("lines", "orders"),
    [
        (["NOMAD-9 shadows S5", "shadow 1", "hold"], ["shadow 1", "hold", "shadow 5"]),
        (["n9 shadow 5, n7 shadow 2, n8 hold"], ["shadow 2", "hold", "shadow 5"]),
        (["NOMAD-8 shadows 4 and the rest hold"], ["hold", "shadow 4", "hold"]),
        (["everyone but NOMAD-7 shadows S3", "hold"], ["hold", "shadow 3", "shadow 3"]),
        (["NOMAD-9 shadows 5", "NOMAD-9 shadows 6", "done"], ["hold", "hold", "shadow 6"]),
        (["shadow 1, and NOMAD-9 holds", "hold"], ["shadow 1", "hold", "hold"]),
        (["hold all"], ["hold"] * 3),
        (
            ["N7 and N9 shadow S2 and S5 respectively; the rest are yours"],
            ["shadow 2", "*", "shadow 5"],
        ),
        (
            ["shadow 4 with NOMAD-8, and leave the rest to the learned policy"],
            ["*", "shadow 4", "*"],
        ),
        (["1, 2, 3"], ["shadow 1", "shadow 2", "shadow 3"]),
        (["leave NOMAD-8 to the partner", "hold, hold"], ["hold", "*", "hold"]),
        (["NOMAD-8 holds; partner takes the rest"], ["*", "hold", "*"]),
    ],
)
def test_each_of_reds_orders_reaches_its_vehicle(start, lines, orders):
    game = start(red=BIG.red.vehicles)
    say(game, "done", *lines)
    assert given(game, RED) == orders
    say(game, "done")  # nothing kept or handed over outlasts the turn
    assert (game.history.state.mover, len(given(game, RED))) == (RED, 3)


@pytest.mark.parametrize(
    ("lines", "orders"),
    [
        (["optical 1", "wait"], ["optical 1", "*", "*"]),
        (["wait"], ["*", "*", "*"]),
        (["S1 and S2 search"], ["optical 1", "optical 2", "*"]),
        (["S1 waits, S2 searches", "done"], ["optical 2", "*", "*"]),
        (["optical 2; the partner takes the rest"], ["optical 2", "*", "*"]),
        (["leave S1 to my partner", "optical 2"], ["optical 2", "*", "*"]),
    ],
)
def test_blues_person_chooses_first_and_the_partner_gets_what_is_left(start, lines, orders):
    game = start(blue=("SENTINEL-1", "SENTINEL-2"))
    say(game, *lines)
    assert given(game, BLUE) == orders


@pytest.mark.parametrize(
    ("before", "line", "message"),
    [
        ([], "optical 1, optical 5", "Your partner commands SENTINEL-5"),
        ([], "radar", "Your partner commands the radar"),
        ([], "optical 1, evade 2", "may evade from turn 2"),
        ([], "1, 2, 1, 2", "That is 4 orders, and Blue has 3 left"),
        (["done", "done"], "optical 1, accuse 1", "give it by itself"),
        (["done"], "NOMAD-7 holds, NOMAD-8 holds", "Your partner commands NOMAD-8"),
        (["done"], "NOMAD-7 holds, NOMAD-9 goes close", "NOMAD-9 can go close only from"),
        (["done"], "hold, hold, hold", "only NOMAD-7 and NOMAD-9 can take one"),
        (["done", "hold"], "NOMAD-7 shadows SENTINEL-1", "NOMAD-7 has had its order"),
        (["done"] * 8, "partner", "the final call, and it is yours"),
    ],
)
def test_a_faulty_line_plays_none_of_its_orders(start, before, line, message):
    game = start(blue=("SENTINEL-1", "SENTINEL-2"), red=("NOMAD-7", "NOMAD-9"))
    say(game, *before)
    last = game.history.last_hash
    with pytest.raises(IllegalMoveError, match=message):
        say(game, line)
    assert game.history.last_hash == last


def test_there_is_nobody_to_hand_over_to_without_a_partner(start):
    with pytest.raises(IllegalMoveError, match="You have no partner"):
        say(start(), "leave the radar to the partner")


@pytest.mark.parametrize("seed", range(6))
def test_a_partner_keeps_to_its_assets_and_the_game_replays(start, seed):
    dice = random.Random(seed)
    own = {side: dice.sample(chain_of(BIG).assets(side), dice.randint(1, 2)) for side in Side}
    game = start(seed, blue=own[BLUE], red=own[RED])
    history = game.history
    go_on(game)
    while not history.state.over:
        view = history.mover_view()
        mine = [o for o in view.legal_orders if not history.chain.refusal(view, o)]
        say(game, str(dice.choice([order for order in mine if order.kind != "accuse"])))
    for played in history.moves:
        slot = played.before.position.slot
        asset = (
            BIG.red.vehicles[slot] if played.side is RED else chain_of(BIG).blue_asset(played.move)
        )
        assert played.move.kind != "accuse"
        assert asset is None or played.by_partner == (asset not in own[played.side])
        assert played.seat == ("random" if played.by_partner else HUMAN)
    assert history.moves[-1].seat == HUMAN  # the final call
    assert replay(game.path).moves == history.moves
    lines = [each.line for each in told(history, RED)]
    assert sum(line.startswith("Your partner") for line in lines) == given(game, RED).count("*")


def test_a_partner_is_shown_nothing_of_the_other_side(start):
    shown = []

    class Prying:
        def action_probabilities(self, state):
            shown.append(state.state)
            return dict.fromkeys(state.legal_actions()[-1:], 1.0)  # an accusation

    for seed, reds in ((1, "done"), (2, "1, 2, 3")):
        game = start(seed, blue=("radar",))
        game.direct("wait")
        go_on(game, Prying())
        say(game, reds)
        game.direct("wait")
        go_on(game, Prying())
        assert [p.move for p in game.history.moves if p.side is BLUE] == [Order("wait")] * 6
    assert shown[:6] == shown[6:]


def test_nobody_else_gives_the_partners_order(start):
    game = start(red=("NOMAD-8",))
    game.direct("done")
    for _ in range(3):
        game.order(Order("wait"))
    for act in (lambda: game.order(Order("hold")), lambda: game.propose("Stay put")):
        with pytest.raises(IllegalMoveError, match="for Red's partner to give"):
            act()


def test_words_are_held_to_the_persons_assets(start, stand_in_opens):
    game = start(blue=("SENTINEL-1",))
    proposal = game.propose("Have SENTINEL-5 make an evasive burn")
    assert (proposal.order, proposal.plan) == (None, None)
    assert "Your partner commands SENTINEL-5" in proposal.refusal
    assert game.propose("Do nothing and wait this turn").order == Order("wait")
    game.confirm()
    go_on(game)
    assert given(game, BLUE) == ["*"] * 3


def test_kept_orders_outlive_a_crash(start):
    game = start(red=("NOMAD-7", "NOMAD-9"))
    say(game, "done", "NOMAD-9 shadows SENTINEL-6")
    game.close()
    with Exercise.resume(game.path) as again:
        say(again, "hold")
        assert given(again, RED) == ["hold", "*", "shadow 6"]


@pytest.mark.parametrize("forgery", [{"partner": "doctrine"}, {"partner": None}])
def test_verify_checks_who_gave_an_order(start, forgery):
    game = start(blue=("radar",))
    say(game, "wait")
    entries = read_record(game.path).entries
    last = {key: value for key, value in (entries[-1] | forgery).items() if value is not None}
    lines = [*entries[:-1], last | {"hash": digest(last)}]
    game.path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    with pytest.raises(RecordError, match="does not replay"):
        replay(game.path)


def test_a_game_with_no_partner_is_recorded_without_the_keys_for_one(start):
    game = start()
    say(game, "wait")
    assert not any({"commands", "partner"} & set(e) for e in read_record(game.path).entries)


def test_assets_are_read_as_people_write_them():
    found = chain_of(BIG).read_assets(["nomad 9, n7", " sentinel-4;S2 and the Radar,"])
    assert found == {BLUE: ("SENTINEL-2", "SENTINEL-4", "radar"), RED: ("NOMAD-7", "NOMAD-9")}
    with pytest.raises(InputError, match="no asset called 'SENTINEL-7'"):
        chain_of(BIG).read_assets(["SENTINEL-7"])


def test_naming_assets_takes_the_seat_and_makes_its_policy_the_partner():
    def seating(earlier=None, given=None, assets=(), partner=None):
        return arranged(BIG, earlier, "usual", given or {}, assets, partner)

    shared = Seating({BLUE: "usual", RED: HUMAN}, {RED: Command(assets=["NOMAD-8"], partner="p")})
    assert seating() == ({BLUE: HUMAN, RED: "usual"}, {})
    assert seating(assets=["N8"], partner="p") == seating(given={RED: "p"}, assets=["N8"]) == shared
    assert seating(shared) == shared
    assert seating(shared, assets=["all"]).commands[RED].assets == BIG.red.vehicles
    assert seating(shared, given={RED: "p"}) == ({BLUE: "usual", RED: "p"}, {})
    assert seating(partner="p").commands == {
        BLUE: Command(assets=chain_of(BIG).assets(BLUE), partner="p")
    }
    with pytest.raises(InputError, match="two partners"):
        seating(given={RED: "p"}, assets=["N8"], partner="q")
