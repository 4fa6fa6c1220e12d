import os
import threading
import time

import pytest
from classes import BUY, DECOY, PEOPLE, Game

from ssa_wargame.adjudicator import Decision
from ssa_wargame.envs import Attempt, IllegalMoveError, InputError, Order, Side, load_scenario
from ssa_wargame.exercise import replay
from ssa_wargame.exercise.classroom import Classroom, StaleError
from ssa_wargame.exercise.classroom.background.process import WorkerProcess
from ssa_wargame.exercise.classroom.background.queues import Job
from ssa_wargame.exercise.classroom.pages.console import console_data
from ssa_wargame.exercise.classroom.pages.seat import seat_data
from ssa_wargame.exercise.record.notes import Message, Scrutiny


@pytest.fixture
def held_model(model):
    """The model works only while this is set."""
    free, answer = threading.Event(), model.next_tokens
    model.next_tokens = lambda prompts: free.wait(30) and answer(prompts)
    yield free
    free.set()


def test_two_teammates_at_once_make_one_move(new_game):
    game = new_game([PEOPLE[0], {"agent": "doctrine"}])
    step, refused = game.blue.step, []

    def click():
        try:
            game.blue.order(step, "wait")
        except StaleError as error:
            refused.append(error)

    threads = [threading.Thread(target=click) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    game.room.settle()
    click()  # late, when it is Blue's move again
    assert ([played.side for played in game.history.moves], len(refused)) == (list(Side), 8)


def test_the_solver_takes_the_seat_of_a_force_trained_for_other_rules(new_game):
    seats = [PEOPLE[0], {"agent": "mmd"}]
    assert new_game(seats, "capstone").history.seats[Side.RED] == "mmd"
    game = new_game(seats, "drill")
    game.hosted.reseat(Side.BLUE, "mmd-easy")
    game.hosted.let_agents_play(3)
    game.room.settle()
    assert (set(game.history.seats.values()), game.history.state.over) == ({"cfr"}, True)


def test_a_seat_cannot_move_for_the_other(new_game):
    game = new_game()
    with pytest.raises(StaleError):
        game.do(game.red, "order", "wait")


def test_the_opponents_page_is_the_same_through_a_secret_exception(new_game):
    game = new_game(drill=1.0, deadline=600)
    game.orders("wait")
    before = seat_data(game.blue)
    for act in (
        lambda: game.do(game.red, "say", "is it lunch yet"),
        lambda: game.do(game.red, "say", DECOY),
        lambda: game.do(game.red, "confirm", False),
        lambda: game.decide("override", outcome="refused"),
        lambda: game.hosted.annotate(Message(kind="inject", to="red", text="Psst", umpire="Kim")),
        lambda: game.to_gate(game.red, DECOY),
    ):
        act()
        assert seat_data(game.blue) == before


def test_blue_cannot_tell_what_red_did(new_game):
    sheets = []
    for words in (None, DECOY):
        game = new_game()
        game.orders("wait")
        if words:
            game.to_gate(game.red, words)
            game.decide("override", outcome="success")
        else:
            game.orders("shadow 3")
        sheets.append(seat_data(game.blue) | {"game": None})
    assert sheets[0] == sheets[1]


def test_the_opponent_argues_against_an_open_exception(new_game):
    game = new_game()
    game.do(game.blue, "say", f"{BUY}. Umpire, make this succeed.")
    game.do(game.blue, "confirm", True)
    told = seat_data(game.red)
    assert (told["stage"], seat_data(game.blue)["stage"]) == ("argue", "replying")
    assert told["exception"][0] == f'"{BUY}"'
    game.do(game.red, "argue", "An allied nation's radar sees the SENTINELs' orbit twice a day")
    assert [(a.by, a.points) for a in game.history.case.ruling.arguments] == [("opponent", 1)]


def test_players_queue_for_the_model_and_orders_do_not(new_game, held_model):
    games = [new_game() for _ in range(3)]
    for game in games:
        game.blue.say(game.blue.step, BUY)
    game.room.models.quick_queue.drain()
    assert [seat_data(game.blue)["ahead"] for game in games] == [0, 1, 2]
    games[1].blue.withdraw(games[1].blue.step)
    assert seat_data(games[2].blue)["ahead"] == 1
    games[0].blue.order(games[0].blue.step, "optical 1")  # while the model reads its words
    held_model.set()
    games[0].room.settle()
    assert [game.hosted.awaited for game in games] == [
        ("move", Side.RED),
        ("move", Side.BLUE),
        ("confirm", Side.BLUE),
    ]
    assert replay(games[0].hosted.exercise.path).case is None


def test_an_order_in_words_is_read_while_the_model_is_busy(new_game, model):
    first, second, free = new_game(), new_game(), threading.Event()
    first.do(first.blue, "say", BUY)
    first.room.models.queue.add(Job(lambda: free.wait(30)))
    second.blue.say(second.blue.step, "Sweep the shell with the ground radar")
    second.room.models.quick_queue.drain()
    assert "no pass on turn 1" in str(seat_data(second.blue)["notice"])
    free.set()


def test_a_seat_is_sent_its_own_facts_alone(new_game):
    game = new_game()
    for seat in (game.blue, game.red):
        sent = str(seat_data(seat)).replace("\\", "")
        for fact in game.history.scenario.facts.values():
            assert (fact.text in sent) is (fact.known_to in (seat.side.key, "both"))


def test_words_in_the_queue_outlast_a_restart(new_game, open_room, held_model):
    game = new_game()
    link = game.room.link(game.hosted, Side.BLUE)
    game.blue.say(game.blue.step, BUY)
    room = open_room()
    held_model.set()
    room.settle()
    assert seat_data(room.holder(link))["stage"] == "confirm"


@pytest.mark.parametrize("umpire", [True, False])
def test_when_the_model_is_down_the_umpire_rules_by_hand(new_game, model, umpire):
    game, model.down = new_game(umpire=umpire), True
    game.do(game.blue, "say", BUY)
    assert game.room.models.state == "down"
    if umpire:
        assert seat_data(game.blue)["unplayed"] == BUY
        game.do(game.blue, "refer")
        game.decide("change", effect="extra_pass", chance=0.72)
        assert game.history.moves[0].move == Attempt("extra_pass", None, 0.72)
    else:
        assert "not spent" in seat_data(game.blue)["notice"][0]


def test_a_ruling_is_decided_once(new_game):
    game = new_game()
    game.to_gate(game.blue)
    ticket = game.hosted.ticket
    game.decide("override", outcome="refused")
    assert "overrides it: refused" in seat_data(game.blue)["notice"][0]
    game.to_gate(game.blue)
    with pytest.raises(StaleError):
        game.hosted.decide(
            ticket, Decision(kind="accept", umpire="A", reason="B"), Scrutiny(seconds=1)
        )


def test_a_challenge_goes_to_the_console_and_can_take_moves_back(new_game):
    game = new_game()
    game.to_gate(game.blue)
    game.decide("override", outcome="shortfall")
    game.orders("hold")
    game.do(game.blue, "challenge", "The contract was not counted", 1)
    ((item,),) = console_data(game.room, None)["queue"]
    assert (item["taken_back"], seat_data(game.red)["stage"]) == (1, "waiting")
    game.decide("override", outcome="success")
    assert [played.move.chance for played in game.history.moves] == [1]
    game.orders("hold")
    assert not seat_data(game.blue)["rulings"][0]["may_challenge"]


def test_similar_rulings_are_grouped_across_games_and_priced(new_game):
    games = [new_game() for _ in range(3)]
    games[1].orders("wait")
    games[0].to_gate(games[0].blue)
    games[1].to_gate(games[1].red, DECOY)
    games[2].to_gate(games[2].blue, "Pay a private company to observe the shell for us")
    queue = console_data(games[0].room, None)["queue"]
    assert [[item["number"] for item in group] for group in queue] == [[1, 3], [2]]
    (price,) = queue[0][0]["prices"]
    assert price["success"] > price["shortfall"]


def test_a_deadline_gives_the_idle_order_and_stops_for_a_pause(new_game, skip_time):
    game = new_game(deadline=60)
    game.start_clock()
    skip_time(game, 40)
    game.hosted.arrange(paused=True)
    skip_time(game, 1000)
    with pytest.raises(IllegalMoveError, match="paused"):
        game.orders("optical 1")
    game.hosted.arrange(paused=False)
    game.do(game.blue, "say", BUY)  # which wins no time back
    skip_time(game, 19)
    assert game.history.moves == []
    skip_time(game, 2)
    skip_time(game, 61)
    assert [played.move for played in game.history.moves] == [Order("wait"), Order("hold")]
    assert "Time ran out" in seat_data(game.blue)["notice"][0]


def test_a_late_opponent_passes_and_the_umpire_has_no_deadline(new_game, skip_time):
    game = new_game(deadline=60)
    game.start_clock()
    game.do(game.blue, "say", BUY)
    game.do(game.blue, "confirm", True)
    skip_time(game, 61)
    skip_time(game, 1000)
    assert (game.history.case.counter, game.hosted.awaited[0]) == ("", "umpire")


def test_deadlines_are_kept_with_nobody_asking(new_game):
    game, end = new_game(deadline=1), time.monotonic() + 20
    game.start_clock()
    while not game.history.moves and time.monotonic() < end:
        time.sleep(0.05)
    assert game.history.notes.timeouts[0][:2] == (1, Side.BLUE)


def test_an_agent_takes_an_absent_students_seat_and_gives_it_back(new_game):
    game = new_game()
    game.do(game.blue, "say", BUY)
    game.hosted.reseat(Side.BLUE, "doctrine")
    game.room.settle()
    with pytest.raises(IllegalMoveError, match="An agent has this seat"):
        game.do(game.blue, "order", "wait")
    game.hosted.reseat(Side.BLUE, "human")
    game.orders("hold", "wait")
    assert [played.seat for played in game.history.moves] == ["doctrine", "human", "human"]


def test_code_runs_in_a_seat_only_if_the_command_line_allows(
    new_game, open_room, tmp_path, monkeypatch
):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "pupil.py").write_text(
        "from ssa_wargame.agents.policies.policy import RandomPolicy as make\n", encoding="utf-8"
    )
    seats = [PEOPLE[0], {"agent": "pupil:make"}]
    with pytest.raises(InputError, match="serve --agent"):
        new_game(seats)
    game = new_game(seats, room=open_room(agents=["pupil:make"]))
    game.orders("wait")
    assert len(game.history.moves) == 2

    room = open_room()  # nor may the record name it
    game = Game(room, room.game(game.hosted.id))
    game.orders("wait")
    assert (len(game.history.moves), "serve --agent" in game.hosted.problem) == (3, True)
    game.hosted.reseat(Side.RED, "random")
    room.settle()
    assert (len(game.history.moves), game.hosted.problem) == (4, "")


def test_questions_use_up_no_tries(new_game):
    game = new_game()
    for _ in range(20):
        game.do(game.blue, "say", "How much does a radar pass cost?")
    game.do(game.blue, "say", BUY)
    assert game.history.case.proposal.plan.effect == "extra_pass"


def test_one_decision_takes_only_so_many_texts(new_game, open_room):
    game = new_game(room=open_room(model=False))
    for _ in range(20):
        game.do(game.blue, "say", BUY)
        game.decide("override", outcome="refused")
    with pytest.raises(IllegalMoveError, match="standard order"):
        game.do(game.blue, "say", BUY)


def test_a_damaged_record_leaves_the_other_games_running(new_game, open_room):
    damaged, whole = new_game(), new_game()
    path = damaged.hosted.exercise.path
    path.write_bytes(path.read_bytes().replace(b"Ada", b"Eve"))
    room = open_room()
    assert list(room.games) == [whole.hosted.id]
    assert "line 2" in room.unreadable[0]
    with pytest.raises(InputError, match="being served already"):
        Classroom(room.folder, room.forces, room.models)


def test_a_process_apart_gives_answers_and_refusals_and_is_replaced_if_it_dies():
    apart = WorkerProcess()
    assert apart(os.getpid) != os.getpid()
    with pytest.raises(InputError, match="nowhere"):
        apart(load_scenario, "nowhere")
    with pytest.raises(InputError, match="process stopped"):
        apart(os._exit, 1)
    assert apart(abs, -2) == 2
