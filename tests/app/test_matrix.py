import json

import pytest
from matrix_games import HARBOUR, harbour
from typer.testing import CliRunner

from ssa_wargame.adjudicator import ModelError
from ssa_wargame.app.cli import app
from ssa_wargame.app.terminal.umpire import parse_decision
from ssa_wargame.envs import InputError
from ssa_wargame.exercise import replay
from ssa_wargame.exercise.turn.dry_run import opening_view
from ssa_wargame.experiments.results import load_results

LOBBY = "We lobby the board so that the ferry licence is renewed"


@pytest.fixture
def scenario(tmp_path):
    (path := tmp_path / "harbour.yaml").write_text(json.dumps(HARBOUR), encoding="utf-8")
    return path


def command(*arguments, lines=()):
    typed = "".join(f"{line}\n" for line in lines)
    done = CliRunner().invoke(app, list(map(str, arguments)), typed, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return " ".join(done.output.replace("│", "").split())


def test_a_person_plays_against_models_stops_resumes_and_reviews(
    scenario, tmp_path, stand_in_opens, model
):
    model.prose, record = (
        "We paint the harbour ferry so that the ferry shines.",
        tmp_path / "g.jsonl",
    )
    first = ["to Council: hello there", "We win", f"{LOBBY}, because we run the ferry route safely"]
    shown = command("play", "--scenario", scenario, "--record", record, "--seed", 1, lines=first)
    assert all(
        text in shown for text in ("ZEBRA", "nobody wins", "strong, +1", "The game is saved")
    )
    assert "OKAPI" not in shown and "Brigg Line acts" in shown
    shown = command(
        "play", "--record", record, lines=["pass", "secret: We sulk so that nobody calls"]
    )
    assert "Aim: Keep fares low." in shown and "message for Council, from Avalon: hello" in shown
    assert "The game is finished" in command("verify", record)
    assert "Tension: 9," in command("review", record)
    assert "<polyline" in (
        command("review", record, "--html", page := tmp_path / "r.html") and page.read_text("utf-8")
    )


def test_with_no_model_every_seat_is_a_persons_and_the_umpire_rules(scenario, tmp_path):
    lines = [
        f"{LOBBY}, because the chair is a friend",
        "override success, grant 1, tension -1: Fine",
    ]
    record = tmp_path / "g.jsonl"
    command(
        "play",
        "--scenario",
        scenario,
        "--no-model",
        "--umpire-name",
        "Kim",
        "--record",
        record,
        lines=lines + ["pass"] * 8,
    )
    history = replay(record)
    assert history.state.returns == (1, 0, 0) and history.model is None


def test_the_umpire_changes_each_part_of_an_action():
    view = opening_view(game := harbour(), game.sides[2])
    line = "change 58, Port Budget -5, conflicts Brigg Line, supersedes none, result A b: So"
    decision = parse_decision(line, "Kim", view)
    assert (decision.chance, decision.steps, decision.result) == (
        0.58,
        {"port budget": -5},
        "A b",
    )
    assert (decision.conflicts, decision.supersedes) == (("Brigg Line",), ())


def test_rule_takes_a_partys_name(scenario, tmp_path, stand_in_opens):
    moves = [
        {"side": "Brigg Line", "text": f"{LOBBY}, tension +1"},
        {"side": "avalon", "text": "we win"},
    ]
    (path := tmp_path / "moves.jsonl").write_text(
        "\n".join(map(json.dumps, moves)), encoding="utf-8"
    )
    output = CliRunner().invoke(app, ["rule", str(path), "--scenario", str(scenario)]).stdout
    ruled, refused = map(json.loads, output.splitlines())
    assert (ruled["kind"], ruled["result"], ruled["tracks"]) == (
        "exception",
        "the ferry licence is renewed",
        {"tension": 1},
    )
    assert (refused["legal"], refused["probability"]) == (False, 0)


def test_check_shows_who_knows_each_fact(scenario):
    facts = json.loads(command("scenario", "check", scenario, "--json"))["facts"]
    assert facts["From turn 2, to Council"] == ["Your agent is inside the board."]


def test_a_run_gives_the_spread_and_resumes_to_the_same_games(
    scenario, tmp_path, stand_in_opens, model, monkeypatch
):
    model.prose = "We paint the harbour ferry so that the ferry shines all day long, tension -1"
    (config := tmp_path / "many.yaml").write_text(
        "scenarios: harbour.yaml\ngames: 8", encoding="utf-8"
    )
    assert "Avalon: successes" in command("run", config, "--out", tmp_path / "whole")
    write, left = model.write, iter(range(40))

    def failing(*asked):
        if next(left, None) is None:
            raise ModelError("The model is down.")
        return write(*asked)

    with monkeypatch.context() as patch, pytest.raises(ModelError):
        patch.setattr(model, "write", failing)
        command("run", config, "--out", tmp_path / "cut")
    command("run", config, "--out", tmp_path / "cut")
    whole, cut = (
        (tmp_path / name / "episodes.jsonl").read_text("utf-8") for name in ("whole", "cut")
    )
    finals = [json.loads(line)["measures"]["tension"] for line in whole.splitlines()]
    cell = json.loads((tmp_path / "whole" / "report.json").read_text("utf-8"))["cells"][0]
    assert whole == cut and (cell["least"], cell["most"], cell["mean"]) == (8, 9, sum(finals) / 8)
    with pytest.raises(InputError, match="no sides to compare"):
        load_results(tmp_path / "whole")
