import json

import pytest
from typer.testing import CliRunner

from ssa_wargame.adjudicator import Precedent
from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError, Side, load_scenario
from ssa_wargame.exercise import replay
from ssa_wargame.exercise.pricing.promotion import chosen, promote


def precedent(number=1, **fields):
    usual = {"side": "blue", "situation": "Buy a pass", "effect": "extra_pass", "base_rate": 72}
    return Precedent(id=number, **usual | {"status": "approved", "approver": "Umpire"} | fields)


def run(*arguments, typed=""):
    return CliRunner().invoke(app, [*map(str, arguments)], typed, catch_exceptions=False).stdout


def test_promoted_precedents_are_solved_and_played_with_no_model(tmp_path):
    out, record = tmp_path / "mine.yaml", tmp_path / "game.jsonl"
    run("precedents", "starter")
    run("precedents", "approve", 1, 2, "--approver", "Umpire")
    assert "extra_pass_p1" in run("precedents", "promote", "--scenario", "drill", "--out", out)
    assert list(load_scenario(out).cards) == ["extra_pass_p1"]  # the second is the same ruling
    assert json.loads(run("solve", out, "--json"))["value"] < 0.55
    options = ("--scenario", out, "--red", "cfr", "--record", record)
    shown = run("play", *options, typed="orders\nextra_pass_p1\nwait\nwait\n")
    assert "Buy a tracking pass" in shown and "Cards left: none." in shown
    assert replay(record).view(Side.BLUE).own.played == ("extra_pass_p1",)


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        (
            "x\nturns: 99\n- {a: !!python/name:os.system }",
            "x turns: 99 - {a: !!python/name:os.system }",
        ),
        ("null", "null"),
        ("0.5", "0.5"),
        ("*anchor # café", "*anchor # café"),
        ("red\x1b alert\u202e", "red alert"),
        ("word " * 900, "word " * 39 + "word…"),
    ],
    ids=range(6),
)
def test_a_precedents_text_stays_one_line_of_text(tmp_path, text, summary):
    promote("drill", [precedent(situation=text)], tmp_path / "a.yaml")
    scenario = load_scenario(tmp_path / "a.yaml")
    assert (scenario.turns, scenario.card("extra_pass_p1").summary) == (2, summary)


def test_a_promoted_file_is_extended_from_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "later").mkdir()
    promote("drill", [precedent()], tmp_path / "a.yaml")
    both = [precedent(), precedent(2, side="red", effect="mask")]
    promoted = promote("a.yaml+light", both, tmp_path / "later" / "b.yaml")
    monkeypatch.chdir(tmp_path.parent)
    assert load_scenario(tmp_path / "later" / "b.yaml") == promoted
    assert (list(promoted.cards), promoted.comms.preset) == (["extra_pass_p1", "mask_p2"], "light")
    with pytest.raises(InputError, match="already has a card"):
        promote(str(tmp_path / "later" / "b.yaml"), both, tmp_path / "c.yaml")


def test_a_precedent_under_other_terms_makes_no_card(tmp_path):
    (edited := tmp_path / "a.yaml").write_text(
        "extends: capstone\neffects: {extra_pass: {base_rate: 8}}", encoding="utf-8"
    )
    with pytest.raises(InputError, match="under other terms"):
        promote(str(edited), [precedent()], tmp_path / "b.yaml")


def test_no_file_is_replaced_and_a_refusal_writes_none(tmp_path):
    (out := tmp_path / "a.yaml").write_text("mine", encoding="utf-8")
    with pytest.raises(InputError, match="already exists"):
        promote("drill", [precedent()], out)
    with pytest.raises(InputError, match="Precedent 1: blue has no effect 'dash'"):
        promote("drill", [precedent(effect="dash")], tmp_path / "b.yaml")
    assert [path.read_text(encoding="utf-8") for path in tmp_path.glob("*.yaml")] == ["mine"]


def test_only_approved_precedents_are_chosen():
    stored = [precedent(1, status="retired"), precedent(2), precedent(3, status="proposed")]
    assert chosen(stored, ()) == chosen(stored, [2]) == [stored[1]]
    for ids, message in (([3], "3 is proposed"), ([9], "no precedent 9")):
        with pytest.raises(InputError, match=message):
            chosen(stored, ids)
    with pytest.raises(InputError, match="No precedent is approved"):
        chosen(stored[:1], ())
