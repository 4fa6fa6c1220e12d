"""`campaign` and shared command at the terminal, as they are typed."""

import json

import pytest
from piped import run

from ssa_wargame.envs import Attempt, InputError, Order, Side
from ssa_wargame.exercise import replay

QUIET_BLUE = ("--blue", "human", "--partner", "doctrine")


@pytest.fixture
def record(tmp_path):
    return tmp_path / "game.jsonl"


@pytest.fixture
def play(record):
    return lambda *options, lines=(): run(
        "play", "--scenario", "campaign", "--seed", 3, "--record", record, *options, lines=lines
    )


def test_a_person_orders_in_english_and_the_partner_moves_in_the_same_turn(
    play, record, stand_in_opens
):
    line = "Have NOMAD-9 shadow SENTINEL-6 quietly, and NOMAD-7 ejects a dummy subsatellite"
    shown = play("--command", "NOMAD-7,nomad 9", *QUIET_BLUE, lines=["done", line])
    first, second, third = (p for p in replay(record).moves if p.side is Side.RED)
    assert isinstance(first.move, Attempt)
    assert (second.seat, third.seat, third.move) == ("doctrine", "human", Order("shadow", 6))
    assert "You command NOMAD-7 and NOMAD-9. Your partner, doctrine, has NOMAD-8." in shown
    assert "For NOMAD-9. Read as: shadow SENTINEL-6" in shown
    assert "Your partner ordered NOMAD-8 to" in shown


def test_a_part_that_fails_asks_for_that_vehicle_and_keeps_the_others(play, record, stand_in_opens):
    line = "NOMAD-7 will withdraw one step now; NOMAD-8 shadows SENTINEL-4; NOMAD-9 holds"
    shown = play("--red", "human", lines=["done", line])
    assert "NOMAD-7 is lurking, with nothing to withdraw from" in shown
    play(lines=["shadow 1"])
    reds = [str(p.move) for p in replay(record).moves if p.side is Side.RED]
    assert reds == ["shadow 1", "shadow 4", "hold"]


@pytest.mark.parametrize("asset", ["radar", "NOMAD-8"])
def test_a_whole_game_against_the_usual_opponent_needs_no_solver(play, record, tmp_path, asset):
    assert "campaign is too large to solve" in play("--command", asset, lines=["hint", "partner"])
    unfinished = run("review", record)
    assert "Your partner" in unfinished and "Red's target was" not in unfinished
    shown = play(lines=["log", *["partner"] * 11, "wait"])
    history = replay(record)
    assert history.state.over and "Final score" in shown
    assert "The game is finished" in run("verify", record)
    for told in (shown, run("replay", record), run("review", record)):
        assert "A partner's orders are marked *" in told and "What happened" in told
    (player,) = json.loads(run("review", record, "--json"))["players"]
    assert {decision["cost"] for decision in player["games"][0]["decisions"]} == {None}
    run("review", record, "--html", tmp_path / "review.html")
    assert "where Blue looked" in (tmp_path / "review.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("policy", ["cfr", "openspiel-ismcts"])
def test_a_force_that_cannot_play_it_is_refused_before_a_record_is_made(play, record, policy):
    with pytest.raises(InputError, match="too large"):
        play("--command", "NOMAD-7", "--partner", policy)
    assert not record.exists()


@pytest.mark.parametrize("option", ["--partner", "--blue"])
def test_a_red_team_is_refused_as_blue_before_a_record_is_made(play, record, option, request):
    with pytest.raises(InputError, match=r"mappo-red\.safetensors: .* cannot play Blue"):
        play(option, request.config.rootpath / "tests/support/mappo-red.safetensors")
    assert not record.exists()


def test_a_record_does_not_run_a_partners_code_by_itself(play, record):
    spec = "ssa_wargame.agents.policies.policy:RandomPolicy"
    play("--command", "radar", "--partner", spec)
    with pytest.raises(InputError, match=f"add --partner {spec}"):
        play()
    play("--partner", spec, lines=["wait"])
    assert replay(record).moves[0].seat == spec
