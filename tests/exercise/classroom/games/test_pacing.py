"""A game never plays itself out."""

import pytest
from classes import PEOPLE

from ssa_wargame.app.web import class_routes
from ssa_wargame.envs import Side
from ssa_wargame.exercise import replay
from ssa_wargame.exercise.classroom import StaleError
from ssa_wargame.exercise.classroom.pages.seat import seat_data

AGAINST_AN_AGENT = [PEOPLE[0], {"agent": "random"}]


def turn(game):
    return game.history.state.position.turn


def settings(room, **asked):
    class_routes.arrange(room, class_routes.Settings(**asked))


def test_a_deadline_runs_only_once_the_instructor_starts_it_also_after_a_restart(
    new_game, skip_time, open_room
):
    game = new_game(deadline=60)
    skip_time(game, 1000)
    assert (game.history.moves, seat_data(game.blue)["due"]) == ([], None)
    settings(game.room, clock=True)
    skip_time(game, 1000)
    assert game.history.moves == []  # no link has been opened
    game.hosted.open()
    skip_time(game, 61)
    assert len(game.history.moves) == 1
    game = game.reopened(open_room())
    game.hosted.open()
    skip_time(game, 1000)
    assert len(game.history.moves) == 1


@pytest.mark.parametrize("seats", [PEOPLE, AGAINST_AN_AGENT])
def test_the_clock_waits_in_a_game_that_everyone_has_left(new_game, skip_time, seats):
    game = new_game(seats, "capstone", deadline=60)
    game.start_clock()
    for _ in range(20):
        skip_time(game, 61)
    assert turn(game) == 3
    game.orders("wait")
    for _ in range(20):
        skip_time(game, 61)
    assert turn(game) == 5


def test_a_covered_seat_that_faces_an_agent_waits_and_can_be_given_back(new_game):
    game = new_game(AGAINST_AN_AGENT, "capstone")
    game.hosted.reseat(Side.BLUE, "doctrine")
    game.room.settle()
    assert game.history.moves == []
    class_routes.manage(game.room, game.hosted.id, "play-turn")
    game.room.settle()
    assert turn(game) == 2
    game.hosted.reseat(Side.BLUE, "human")
    assert seat_data(game.blue)["stage"] == "move"


def test_resuming_the_class_leaves_a_game_that_was_paused_on_its_own(new_game):
    alone, other = new_game(deadline=60), new_game(drill=0.5)
    settings(alone.room, game=alone.hosted.id, paused=True)
    settings(alone.room, paused=True)
    settings(alone.room, paused=False)
    assert [seat_data(game.blue)["paused"] for game in (alone, other)] == [True, False]
    assert (alone.hosted.arrangement.deadline, other.hosted.arrangement.drill) == (60, 0.5)


def test_a_restart_keeps_the_links_and_the_old_record(new_game, open_room):
    game = new_game([{"students": ["Ada <17>"]}, PEOPLE[1]], deadline=60)
    link, step, old = (
        game.room.link(game.hosted, Side.BLUE),
        game.blue.step,
        game.hosted.exercise.path,
    )
    game.orders("wait", "hold", "accuse 1")
    game.room.restart(game.hosted)
    with pytest.raises(StaleError):
        game.room.holder(link).order(step, "wait")
    room = open_room()
    seat = room.holder(link)
    assert (seat.history.moves, seat.game.arrangement.deadline, len(room.games)) == ([], 60, 1)
    (ada,) = seat.game.arrangement.seated(Side.BLUE)
    assert room.register.look_up(seat.game.id, Side.BLUE, ada).id == "17"
    assert replay(room.folder / "removed" / old.name).state.over


def test_a_removed_game_takes_no_more_moves_and_stays_removed(new_game, open_room):
    game, other = new_game(), new_game()
    link = game.room.link(game.hosted, Side.BLUE)
    game.room.remove(game.hosted)
    with pytest.raises(StaleError, match="removed"):
        game.orders("wait")
    assert game.room.holder(link) is None
    assert list(open_room().games) == [other.hosted.id]


@pytest.mark.parametrize("restart", [False, True])
def test_a_covered_student_gets_their_share_back(new_game, restart):
    shared = {"students": ["Di"], "assets": ["NOMAD-7"], "partner": "random"}
    game = new_game([PEOPLE[0], shared], "campaign")
    class_routes.reseat(game.room, game.hosted.id, "red", class_routes.Reseating(agent="random"))
    if restart:
        game.room.restart(game.hosted)
    else:
        class_routes.reseat(game.room, game.hosted.id, "red", class_routes.Reseating())
    assert game.reopened(game.room).history.chain.commands[Side.RED].assets == ("NOMAD-7",)
