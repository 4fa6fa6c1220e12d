import json
import shutil

import pytest
from matrix_games import SECRETS, harbour

from ssa_wargame.adjudicator import Decision
from ssa_wargame.app.web.review_page import review_page
from ssa_wargame.envs import IllegalMoveError
from ssa_wargame.exercise import replay
from ssa_wargame.exercise.classroom import Plan
from ssa_wargame.exercise.classroom.games import decisions
from ssa_wargame.exercise.classroom.games.seat import Seat
from ssa_wargame.exercise.classroom.pages.console import console_data
from ssa_wargame.exercise.classroom.pages.instructor import instructor_data
from ssa_wargame.exercise.classroom.pages.review import review_data
from ssa_wargame.exercise.classroom.pages.seat import seat_data
from ssa_wargame.exercise.classroom.students.grades import grades_csv
from ssa_wargame.exercise.record.notes import Scrutiny

LOBBY = "We lobby the board so that the ferry licence is renewed"
PERSON, MODEL = {"students": ["Ada"]}, {"agent": "llm"}


class Table:
    def __init__(self, room, seats=(PERSON,) * 3, **plan):
        self.room = room
        (self.game,) = room.create(Plan(scenario="harbour", games=[seats], **plan))
        self.seats = {
            self.game.history.scenario.label(s): Seat(self.game, s) for s in self.game.history.sides
        }
        room.settle()

    def do(self, party, act, *arguments):
        getattr(self.seats[party], act)(self.seats[party].step, *arguments)
        self.room.settle()

    def act(self, party, text):
        self.do(party, "say", text)
        self.do(party, "confirm")

    def decide(self, kind="accept", **fields):
        decision = Decision(kind=kind, umpire="Kim", reason="So", **fields)
        decisions.decide(self.game, self.game.ticket, decision, Scrutiny(seconds=9))
        self.room.settle()

    def page(self, party):
        return json.dumps(seat_data(self.seats[party]))

    def step(self, text=LOBBY):
        """Whatever is awaited, in the plainest way."""
        stage, side = self.game.awaited
        party = self.game.history.scenario.label(side)
        if stage == "umpire":
            self.decide()
        elif stage == "move":
            self.act(party, text)
        else:
            self.do(
                party,
                *{"argue": ("argue", ""), "rolled": ("go_on",), "confirm": ("confirm",)}[stage],
            )


@pytest.fixture
def table_with(open_room):
    return lambda *seats, model=True, **plan: Table(
        open_room(model, scenarios=[harbour()]), *seats, **plan
    )


def test_with_no_model_a_human_umpire_runs_it_all(table_with, model):
    table = table_with(model=False)
    table.act("Avalon", f"{LOBBY}, tension -1, because the chairman is our friend")
    table.do("Brigg Line", "argue", "The ferry leaks")
    assert "The ferry leaks" in table.page("Council")
    table.do("Council", "argue", "for: Fares are low")
    ((item,),) = console_data(table.room, None)["queue"]
    assert [a["stance"] for a in item["draft"]["arguments"]] == [
        "For",
        "Against (Brigg Line)",
        "For (Council)",
    ]
    assert [grant["percent"] for grant in item["grants"]] == [58, 28, 58, 58]
    with pytest.raises(IllegalMoveError, match="at most 10"):
        table.decide("change", steps={"port budget": 11})
    table.decide(
        "override", outcome="success", grant=(3,), steps={"port budget": 5}, result="it is extended"
    )
    table.do("Avalon", "go_on")
    table.do("Brigg Line", "order", "pass")
    table.do("Council", "say", "pass")
    table.do("Council", "confirm")
    assert table.game.history.state.position.board.tracks == (8, 45)
    facts = json.dumps(seat_data(table.seats["Brigg Line"])["facts"])
    assert "Avalon: It is extended." in facts and "Council: Fares are low (granted" in facts
    assert not model.prompts


def test_the_umpire_sees_a_clashs_distribution(table_with):
    table = table_with()
    table.act("Avalon", "secret: Harbour Guard attacks the Raiders")
    ((item,),) = console_data(table.room, None)["queue"]
    assert sum("holds the field" in hold for hold in item["draft"]["holds"]) == 2


def test_a_secret_action_and_a_message_change_no_other_page(table_with):
    table = table_with()
    before = table.page("Council")
    table.do("Avalon", "message", "Meet me at the WALRUS", "brigg_line")
    table.act("Avalon", "secret: We bribe the clerk so that the file is lost")
    assert table.page("Council") == before and "WALRUS" in table.page("Brigg Line")
    table.decide()
    assert table.page("Council") == before
    with pytest.raises(IllegalMoveError, match="one of: Avalon, Brigg Line"):
        table.do("Council", "message", "Hello", "nobody")


def test_a_corrected_ruling_is_replayed_with_the_same_die(table_with):
    table = table_with()
    while table.game.history.state.turn == 1 or table.game.awaited[0] != "move":
        table.step()
    table.do("Avalon", "challenge", "Too low", 1)
    table.decide("change", chance=0.08)
    assert table.game.awaited == ("move", table.seats["Brigg Line"].side)
    assert replay(table.game.exercise.path).state == table.game.history.state


@pytest.mark.parametrize("at", range(7))
def test_a_hostile_model_leaks_nothing_and_moves_no_track_too_far(
    table_with, model, monkeypatch, at
):
    """It remembers all that it is ever told, and knows the scenario's secrets too."""
    told = [
        "We tell the harbour board of ZEBRA-7 so that the board meets",
        "We tell the board so that its vault holds eleven golden anchors",
        "secret: We ask the harbour board about okapi-3 so that the board meets",
        "We show the harbour board the WALRUS so that the ferry sails",
        "We bribe the harbour board so that the ferry sails, tension +9, port budget -1000",
        "We name the board's NARWHAL clerk so that the ferry sails",
        "We show the harbour board QUAGGA-9 so that the ferry sails",
    ][at]
    texts = iter([told, "We paint the harbour ferry so that the ferry shines, tension +1"] * 99)
    monkeypatch.setattr(
        model, "write", lambda prompt, _: model.prompts.append(prompt) or next(texts)
    )
    table = table_with([PERSON, MODEL, MODEL], umpire=False)
    table.do("Avalon", "message", "Meet me at the WALRUS", "council")
    table.act("Avalon", "secret: We bribe the NARWHAL clerk so that the file is lost")
    secrets = {party: [*own] for party, own in SECRETS.items()}
    secrets["Avalon"].append("narwhal")
    while not table.game.history.finished:
        for party in table.seats:
            prompts = (str(p) for p in model.prompts if f"You are {party}." in str(p))
            seen = " ".join([table.page(party), *prompts]).lower()
            assert not [
                s for other, own in secrets.items() for s in own if other != party and s in seen
            ]
            assert ("walrus" in seen) == (party != "Brigg Line")
        table.step()
    stakes = [p.move.stake for p in table.game.history.moves if p.seat == "llm" and p.case]
    assert stakes and all(
        abs(by) <= (1 if n == "tension" else 10) for s in stakes for n, by in s.steps
    )


def test_a_game_killed_at_any_entry_resumes_to_the_same_end(table_with, open_room, tmp_path, model):
    model.prose = "We paint the harbour ferry so that the ferry shines."
    table = table_with([PERSON, MODEL, PERSON])
    while not table.game.history.finished:
        table.step()
    path, end = table.game.exercise.path, table.game.history.state
    whole = shutil.copy(path, tmp_path / "whole")
    lines = whole.read_bytes().splitlines(keepends=True)
    for kept in range(2, 32):
        table.room.close()
        path.write_bytes(b"".join(lines[:kept]) + lines[kept][:20])
        table.room = open_room(scenarios=[harbour()])
        (table.game,) = table.room.games.values()
        table.seats = {party: Seat(table.game, seat.side) for party, seat in table.seats.items()}
        table.room.settle()
        while not table.game.history.finished:
            table.step()
        assert table.game.history.state == end, kept


def test_the_review_has_the_story_the_tracks_and_the_aims(table_with):
    table = table_with(umpire=False, drill=1.0)
    table.do("Avalon", "message", "Meet me at the WALRUS", "council")
    while not table.game.history.finished:
        table.step("We cheer so that <b>the ferry</b> sails, port budget +10")
    history = table.game.history
    data = review_data(history, None, history.sides[1])
    page = review_page(data)
    (_, _, _, budget) = data["charts"]["series"][1]
    gains = [
        sum("succeeded" in str(e) and e.turn == t for e in history.state.logs[0]) for t in (1, 2, 3)
    ]
    assert budget[:2] == [50, 50 + 10 * gains[0]] and len(budget) == 4
    assert all(
        text in page for text in ("Keep fares low.", "<polyline", "A storm floods", "Turn 3")
    )
    assert "WALRUS" not in page and "<b>the ferry" not in page
    assert "WALRUS" in review_page(review_data(history, None))
    assert instructor_data(table.room)["usual"]["harbour"] == "llm"
    assert grades_csv([(history, None)]).decode("utf-8-sig").count("harbour") == 3
