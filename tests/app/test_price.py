"""`price`, and prices in reviews: they are worked out on request, and never during a game."""

import json

import pytest
from typer.testing import CliRunner

from ssa_wargame.adjudicator import Decision
from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError, Order, Side, load_scenario
from ssa_wargame.exercise import Exercise
from ssa_wargame.exercise.card_price import price_card

WORDS = ("as a card", "price", "worth")


def run(*arguments, typed=""):
    return CliRunner().invoke(app, [*map(str, arguments)], typed, catch_exceptions=False).stdout


def names_a_price(text, folder):
    return any(word in text.replace(str(folder), "").lower() for word in WORDS)


@pytest.fixture
def record(tmp_path):
    """A game on turn 2, after Blue's exception on turn 1."""
    path, seats = tmp_path / "game.jsonl", dict.fromkeys(Side, "human")
    with Exercise.start(path, load_scenario("drill"), seats, umpire=True, seed=1) as game:
        game.refer("Buy a pass")
        ruling = {"effect": "extra_pass", "chance": 0.72, "reason": "They sell them"}
        game.decide(Decision(kind="change", umpire="Umpire", **ruling))
        game.roll()
        game.order(Order("hold"))
    return path


def test_the_command_gives_the_python_calls_price():
    shown = json.loads(run("price", "dash", "--scenario", "drill", "--chance", 0.72, "--json"))
    found = price_card("drill", "dash", chance=0.72)
    assert (shown["low"], shown["high"], shown["break_even"]) == (found.low, found.high, 0.05)
    assert f"{found.price:.3f} to Red" in run(
        "price", "dash", "--scenario", "drill", "--chance", 0.72
    )


def test_a_review_solves_for_prices_only_on_request_and_then_keeps_them(record, tmp_path):
    with Exercise.resume(record) as game:
        game.order(Order("accuse", 1))
    assert "review --prices" in run("review", record)
    assert not (tmp_path / "home" / "prices").exists()
    asked = run("review", record, "--prices")
    assert "Turn 1, Blue's extra_pass: As a card at 72%" in asked
    assert run("review", record) == asked
    found = price_card("drill", "extra_pass", chance=0.72)
    assert json.loads(run("review", record, "--json"))["prices"][0]["price"] == found.model_dump()
    run("review", record, "--html", page := tmp_path / "review.html")
    assert found.lines()[0] in page.read_text(encoding="utf-8")


def test_a_known_price_reaches_no_player_until_the_game_is_over(record, tmp_path):
    price_card("drill", "extra_pass", chance=0.72)
    with pytest.raises(InputError, match="until the game is over"):
        run("review", record, "--side", "blue", "--prices")
    assert json.loads(run("review", record, "--side", "blue", "--json"))["prices"] == []
    asked = "help\norders\neffects\nrulings\nhint\nboard\n"
    during = [run("review", record, "--side", "blue"), run("play", "--record", record, typed=asked)]
    assert "extra_pass" in during[1]
    assert not any(names_a_price(text, tmp_path) for text in during)
    assert "As a card at 72%" in run("play", "--record", record, typed="accuse 1\n")
