"""The server's routes and refusals, on a port of this process's own."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from classes import BUY
from typer.testing import CliRunner

from ssa_wargame.app.cli import app
from ssa_wargame.app.web.guards import Allowance
from ssa_wargame.envs import InputError, Side

MARKUP = "<img src=x onerror=alert(1)>"


def link(game, side=Side.BLUE):
    return game.room.link(game.hosted, side)


def order(game, text="wait"):
    return {"act": "order", "step": game.blue.step, "text": text}


def test_each_link_opens_only_its_own_doors(http, room, new_game):
    game, other = new_game(), new_game()
    tokens = [link(game), room.links.staff("umpire"), room.links.staff("instructor")]
    allowed = {
        "/api/seat/{}": [200, 403, 403],
        "/api/console/{}": [403, 200, 200],
        "/api/class/{}": [403, 403, 200],
    }
    for path, statuses in allowed.items():
        assert [http.get(path.format(token)).status_code for token in tokens] == statuses
    for token in tokens[:2]:
        assert http.post(f"/api/class/{token}/games", json={}).status_code == 403
        assert http.get(f"/api/class/{token}/results.csv").status_code == 403
    altered = [
        link(game).replace("blue", "red"),
        link(game).replace(game.hosted.id, other.hosted.id),
    ]
    for token in [*altered, link(game)[:-1], "instructor.", "é"]:
        assert http.get(f"/go/{token}").status_code == 404


def test_a_revoked_link_stops_at_once_and_for_good(http, room, new_game, open_room):
    game = new_game()
    old, umpire, staff = link(game), room.links.staff("umpire"), room.links.staff("instructor")
    has = http.get(f"/api/seat/{old}").headers["x-sheet"]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(http.get, f"/api/seat/{old}?has={has}")
        time.sleep(0.1)
        http.post(f"/api/class/{staff}/games/{game.hosted.id}/blue/revoke", json={})
        assert waiting.result(5).status_code == 404
    http.post(f"/api/class/{staff}/links/umpire/revoke", json={})
    new, again = link(game), open_room()
    assert [bool(again.holder(token)) for token in (old, umpire, new, staff)] == [0, 0, 1, 1]


def test_a_poll_ends_only_when_the_seat_has_news(http, new_game):
    game = new_game()
    path = f"/api/seat/{link(game, Side.RED)}"
    has = http.get(path).headers["x-sheet"]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(http.get, f"{path}?has={has}")
        game.to_gate(game.blue)
        time.sleep(0.2)
        assert not waiting.done()
        game.decide("accept")
        assert waiting.result(5).json()["stage"] == "move"


def test_the_record_and_the_review_wait_for_the_end(http, new_game, tmp_path):
    game, other = new_game([{"students": [MARKUP]}, {"students": ["Ben"]}]), new_game()
    other.orders("wait", "hold", "accuse 1")
    for page in ("record", "review"):
        assert http.get(f"/go/{link(game)}/{page}/mine").status_code == 403
        assert http.get(f"/go/{link(game)}/{page}/{other.hosted.id}").status_code == 404
    record, out = game.hosted.exercise.path, tmp_path / "review.html"
    with pytest.raises(InputError, match="not over"):
        CliRunner().invoke(app, ["review", str(record), "--html", str(out)], catch_exceptions=False)

    game.orders("wait", "hold", "accuse 1")
    assert http.get(f"/go/{link(game)}/record/mine").content == record.read_bytes()
    assert CliRunner().invoke(app, ["review", str(record), "--html", str(out)]).exit_code == 0
    page = out.read_text(encoding="utf-8")
    assert page == http.get(f"/go/{link(game)}/review/mine?save=1").text
    assert "&lt;img src=x" in page and "Decision cost" in page
    assert not any(outside in page for outside in ("<img", "<script", "<link", "href=", link(game)))


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": "http://elsewhere.test"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
        ({"content-type": "text/plain"}, 415),
    ],
)
def test_another_site_cannot_post(http, new_game, headers, status):
    game = new_game()
    answer = http.post(f"/api/seat/{link(game)}", json=order(game), headers=headers)
    assert (answer.status_code, game.history.moves) == (status, [])
    assert "script-src 'self';" in answer.headers["content-security-policy"]


def test_bad_requests_get_a_reason_and_change_nothing(http, room, new_game):
    game = new_game()
    path, last = f"/api/seat/{link(game)}", game.history.last_hash
    for body, status, reason in [
        (order(game, "radar"), 422, "no pass on turn 1"),
        (order(game, "x" * 70_000), 413, "too long"),
        (order(game, "x" * 4001) | {"act": "say"}, 422, "4,000 characters"),
        (order(game, " \u200b") | {"act": "say"}, 422, "Write something"),
        (order(game) | {"step": "9.9"}, 409, "moved on"),
        (order(game) | {"act": "roll"}, 422, "The act is not valid"),
        ([], 422, "The request"),
    ]:
        answer = http.post(path, json=body)
        assert (answer.status_code, reason in answer.json()["error"]) == (status, True)
    json = {"content-type": "application/json"}
    assert http.post(path, content=b"{", headers=json).status_code == 422
    assert http.post(path, content=iter([b"{}"]), headers=json).status_code == 411
    staff = f"/api/class/{room.links.staff('instructor')}"
    seats = [{"students": ["A"]}, {"agent": "cfr"}]
    for plan in [
        {"scenario": "../drill.yaml", "games": [seats]},
        {"scenario": "drill", "games": [seats, [seats[0], {"agent": "os:system"}]]},
        {"scenario": "drill", "games": [seats], "after": 0},
        {"scenario": "drill", "games": [[{}, {}]]},
    ]:
        assert http.post(f"{staff}/games", json=plan).status_code == 422
    assert (game.history.last_hash, len(room.games)) == (last, 1)


def test_one_link_asking_too_often_is_refused_and_others_are_not(http, new_game):
    game, other = new_game(), new_game()
    statuses = (http.post(f"/api/seat/{link(game)}", json={}).status_code for _ in range(300))
    assert 429 in statuses
    assert http.post(f"/api/seat/{link(other)}", json=order(other)).status_code == 200


def test_an_allowance_refills():
    now = [0.0]
    allowance = Allowance(2, 1, lambda: now[0])
    assert [allowance.take("a") for _ in range(3)] == [True, True, False]
    now[0] = 1.5
    assert [allowance.take("a") for _ in range(2)] == [True, False]


def test_the_umpire_approves_a_precedent(http, room, new_game):
    game, console = new_game(umpire=False), f"/api/console/{room.links.staff('umpire')}"
    game.to_gate(game.blue)
    (proposed,) = http.get(console).json()["precedents"]
    http.post(
        f"{console}/precedents/{proposed['id']}", json={"status": "approved", "umpire": "Kim"}
    )
    assert [(p.situation, p.approver) for p in room.precedents.all()] == [(BUY, "Kim")]


def test_both_sides_get_the_same_pictures_whatever_red_does(http, new_game):
    game = new_game(scenario="campaign")

    def pictures(side):
        names = ("timeline.svg?turn=1", "hill.svg")
        return [http.get(f"/go/{link(game, side)}/picture/{name}").text for name in names]

    before = pictures(Side.BLUE)
    for seat, text in [(game.blue, "wait"), (game.blue, "wait"), (game.red, "shadow 2")]:
        seat.order(seat.step, text)
    assert before == pictures(Side.BLUE) == pictures(Side.RED)
    assert all(text.startswith("<svg") for text in before)
    assert http.get(f"/go/{link(game)}/picture/other.svg").status_code == 404
    assert http.get(f"/go/{link(new_game())}/picture/hill.svg").status_code == 404


def test_staff_have_prices_worked_out_and_a_seat_sees_none_before_the_end(http, room, new_game):
    game, umpire = new_game(), room.links.staff("umpire")
    asking, review = (
        f"/go/{umpire}/prices/{game.hosted.id}",
        f"/go/{umpire}/review/{game.hosted.id}",
    )

    def sheets():
        return "".join(http.get(f"/api/seat/{link(game, side)}").text for side in Side).lower()

    game.to_gate(game.blue)
    room.gains.work_out_draft(game.hosted)
    room.settle()
    (surprise,) = room.gains.of(game.hosted).values()
    at_gate = sheets()
    game.decide("accept")
    assert http.get(asking).status_code == 403
    assert not any(told in at_gate + sheets() for told in ("price", str(surprise.success)))

    game.orders("hold", "accuse 1")
    room.measurer.of(game.hosted)[1].result()
    assert "Work out the prices" in http.get(review).text
    assert "Work out the prices" not in http.get(f"/go/{link(game)}/review/mine").text
    assert http.get(f"/go/{link(game)}/prices/mine").status_code in (403, 404)
    assert http.get(asking, follow_redirects=True).url.path == review
    room.settle()
    assert "As a card at 42%" in http.get(f"/go/{link(game)}/review/mine").text
