import csv
import json

import pytest

from ssa_wargame.envs import Side
from ssa_wargame.exercise import replay
from ssa_wargame.exercise.classroom.pages.review import review_data
from ssa_wargame.exercise.classroom.pages.seat import seat_data
from ssa_wargame.experiments import standings

OPERATOR = [{"students": ["Ada"]}, {"agent": "doctrine"}]


def approve_all(game):
    while not game.history.finished:
        game.orders(seat_data(game.blue)["proposal"]["order"])


def test_the_operator_approves_each_proposal_and_the_record_keeps_them(new_game, room):
    game = new_game(OPERATOR, "vanguard")
    approve_all(game)
    (path,) = room.folder.glob("*.jsonl")
    history = replay(path)
    own = [played for played in history.moves if played.side is Side.BLUE]
    assert all(played.approved for played in own)
    assert all(sum(r.weight for r in p.recommended.reasons) == pytest.approx(1) for p in own)
    review = review_data(history, None)
    told = [m["proposal"] for turn in review["turns"] for m in turn["moves"] if m["side"] == "blue"]
    assert len(told) == len(own)
    assert all(line.startswith("Approved: the ") for line in told)
    assert len(review["points"]) >= 6
    moves = [move for turn in review["turns"] for move in turn["moves"] if move["side"] == "blue"]
    assert sum(len(move["news"]) for move in moves) == len(history.state.logs[Side.BLUE]) - len(own)


def test_a_modification_informs_the_next_proposal(new_game):
    game, notes = new_game(scenario="vanguard"), []
    while not game.history.finished:
        if game.history.state.mover is Side.RED:
            view = game.history.mover_view()
            game.orders(str(next(o for o in view.orders[::-1] if not view.refusal(o))))
            continue
        proposal, own = (
            seat_data(game.blue)["proposal"],
            [p for p in game.history.moves if p.side is Side.BLUE],
        )
        noted = any(note.startswith("Your last change") for note in proposal["notes"])
        notes.append((bool(own) and own[-1].modified, noted))
        game.orders("withhold")
    assert any(noted for _, noted in notes)
    assert all(modified for modified, noted in notes if noted)


def test_red_is_shown_no_proposal_and_a_graded_class_has_none(new_game):
    game, graded = new_game(scenario="tripwire"), new_game(scenario="tripwire", proposals=False)
    assert "proposal" not in seat_data(game.red)
    for each in (game, graded):
        each.orders("attacker north")
    assert "proposal" in seat_data(game.blue)
    assert "proposal" not in seat_data(graded.blue)
    assert "Track 1" not in json.dumps({**seat_data(game.red), "primer": None})


def test_the_export_sets_people_beside_the_solver(new_game, room, http, monkeypatch):
    monkeypatch.setattr(standings, "SOLVER_GAMES", 30)
    games = [new_game(OPERATOR, "vanguard") for _ in range(4)]
    for game in games[:3]:
        approve_all(game)
    answer = http.get(f"/api/class/{room.links.staff('instructor')}/standings.csv")
    (row,) = csv.DictReader(answer.content.decode("utf-8-sig").splitlines())
    scores = [game.history.state.returns[Side.BLUE] for game in games[:3]]
    assert (row["games"], row["opponent"], row["solver"]) == ("3", "doctrine", "doctrine-cfr")
    assert float(row["mean"]) == pytest.approx(sum(scores) / 3, abs=0.001)
    assert float(row["difference_low"]) < float(row["difference"]) < float(row["difference_high"])
    assert row["approved"] == row["proposals"] != "0"
