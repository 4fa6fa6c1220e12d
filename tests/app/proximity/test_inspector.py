"""`inspector` has names of its own, and no screen shows the standard ones."""

import json
import re

import pytest
from typer.testing import CliRunner

from ssa_wargame.adjudicator.proximity.mentions import goes_close, rescaled
from ssa_wargame.app.cli import app
from ssa_wargame.envs import load_scenario

STANDARD = re.compile(r".{0,40}(?:(?i:sentinel|nomad)|\b(?:Blue|Red)\b|RSO-|550 km|500 m).{0,40}")
ASKING = ("help", "briefing", "rules", "facts", "effects", "orders", "hint", "board", "log")
# For each seat: the opponent's option, the lines typed, and some of what they must bring up.
SEATS = {
    "blue": (
        ("--red", "cfr"),
        [
            *("evade Larkspur", "optical 9", "optical Larkspur", "optical foxglove", "radar"),
            *("radar", "evade Marigold", "evade 1", *ASKING, "wait", "wait", "accuse Foxglove"),
        ],
        [
            "Briefing for Veldmark",
            "There is no satellite 9.",
            "Foxglove has no line of sight on turn 2.",
            "Veldmark was ordered to make an evasive burn with Marigold.",
            "Veldmark has no evasive burn left.",
            "Veldmark accused Torvania at Foxglove.",
        ],
    ),
    "red": (
        ("--red", "human", "--blue", "cfr"),
        [
            *("close", "withdraw", "shadow Foxglove ecm", "shadow Foxglove", *ASKING),
            *("shadow larkspur", "close Marigold", "close Foxglove", "withdraw", "hold", "hold"),
        ],
        [
            "Briefing for Torvania",
            "Magpie can go close only from shadowing.",
            "Magpie is shadowing Foxglove, and can go close to that satellite only.",
        ],
    ),
}


def screen(*arguments, lines=()):
    text = "".join(f"{line}\n" for line in lines)
    result = CliRunner().invoke(app, list(map(str, arguments)), input=text, catch_exceptions=False)
    assert result.exit_code == 0
    shown = " ".join(result.output.replace("│", " ").split())
    assert STANDARD.findall(shown) == []
    return shown


@pytest.mark.parametrize("side", SEATS)
def test_a_game_goes_from_start_to_review_under_its_own_names(side, tmp_path):
    (options, lines, expected), record = SEATS[side], tmp_path / "game.jsonl"
    game = ("--scenario", "inspector", "--seed", 5, "--record", record)
    shown = screen("play", *game, *options, lines=[*ASKING, *lines])
    assert [words for words in expected if words not in shown] == []
    assert "Final score: Veldmark" in shown
    assert ("You fly Magpie" in shown) == (side == "red")
    assert ("You run Veldmark's" in shown) == (side == "blue")
    assert "against the equilibrium" in screen("review", record)
    assert "Torvania's target was" in screen("replay", record)
    screen("replay", record, "--side", side)
    screen("verify", record)


def test_the_build_and_its_pictures_use_the_names(tmp_path):
    out = tmp_path / "built.yaml"
    assert "Foxglove is FOXGLOVE (99103)." in screen("scenario", "build", "inspector", "--out", out)
    screen("scenario", "draw", out, "--out", tmp_path)
    timeline, hill = (
        (tmp_path / f"inspector-{name}.svg").read_text(encoding="utf-8")
        for name in ("timeline", "hill")
    )
    assert ">Larkspur<" in timeline
    assert "circle at 20 to 40 km" in hill
    assert STANDARD.findall(timeline + hill) == []


def test_the_rule_book_and_typed_ranges_follow_the_geometry():
    book = screen("scenario", "rules", "inspector")
    assert "Shadowing is 20 to 40 km from one satellite" in book
    assert "Close is within 10 km" in book
    assert "Cape Sorrel sees Larkspur, Marigold and Foxglove on every turn." in book
    assert "merges" not in book
    assert "telescope satellite" not in book
    limit = load_scenario("inspector").close_metres
    assert [goes_close(rescaled(f"Move to {km} km", limit)) for km in (5, 30)] == [True, False]


@pytest.mark.slow
def test_every_kind_of_order_is_in_use():
    assert "Torvania's value is 1.8" in screen("solve", "inspector", "--no-save")
    found = json.loads(CliRunner().invoke(app, ["scenario", "check", "inspector", "--json"]).stdout)
    assert found["warnings"] == []
    assert min(order["share"] for order in found["orders"]) > 0.3
