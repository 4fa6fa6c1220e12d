"""Random acts of players, the umpire and the instructor, with restarts. Each goes by its page."""

import csv
import io
import json
import random
from collections import defaultdict
from contextlib import suppress

import pytest
from classes import BUY, DECOY, PEOPLE

from ssa_wargame.app.web import class_routes, console_routes, seat_routes
from ssa_wargame.envs.core import Attempt, IllegalMoveError, InputError, Order, Side
from ssa_wargame.envs.proximity.describe import describe_order
from ssa_wargame.exercise import game as game_module
from ssa_wargame.exercise import read_record, replay
from ssa_wargame.exercise.classroom import Plan, StaleError
from ssa_wargame.exercise.classroom.background import gains as gains
from ssa_wargame.exercise.classroom.background.measuring import measure
from ssa_wargame.exercise.classroom.games.seat import Seat
from ssa_wargame.exercise.classroom.pages.console import console_data
from ssa_wargame.exercise.classroom.pages.review import review_data
from ssa_wargame.exercise.classroom.students.grades import grades_csv
from ssa_wargame.exercise.price import Gain
from ssa_wargame.exercise.record.notes import Message

WORDS = {
    Side.BLUE: [
        *[BUY, "Summon Red's ambassador and deliver a warning", f"open: {BUY}. We are rich"] * 2,
        *["optical 1", "Wait.", "evade", "2", "radar", "optical 4, radar", "Make an evasive burn"],
        *["Search around SENTINEL-2 with its telescope", "done", "How much is a sweep?"],
    ],
    Side.RED: [
        *[DECOY, "Send a tanker to refuel our vehicle", f"{DECOY}. It is built"] * 2,
        *["Hold.", "close", "shadow", "3", "Shadow my target", "withdraw 9", "hold, shadow 2"],
        *["Start to shadow SENTINEL-1 from a lawful distance", "done"],
    ],
}
SHARED = {"students": ["Di <4>"], "assets": ["NOMAD-7", "NOMAD-9"], "partner": "random"}


class Lesson:
    """The people's side of it: what each was shown, sent and chose."""

    def __init__(self, seed, open_room, skip_time):
        self.dice, self.open_room, self.skip_time = random.Random(seed), open_room, skip_time
        self.room = open_room()
        for scenario, seats, drill in [
            ("drill", PEOPLE, 0.7),
            ("drill", [PEOPLE[0], {"agent": "random"}], 0.0),
            ("drill", PEOPLE, 0.0),
            ("campaign", [PEOPLE[0], SHARED], 0.7),
        ]:
            self.room.create(Plan(scenario=scenario, games=[seats], drill=drill, deadline=60))
        self.shown = defaultdict(list)  # by record, side and turn: what buttons and readings said
        self.sent = defaultdict(list)  # by record
        self.chosen = set()  # the reasons of decisions whose box was ticked
        self.checked, self.count, self.seen = set(), 0, defaultdict(int)

    def data(self, hosted, side):
        return json.loads(seat_routes.data_of(Seat(hosted, side)).body)

    def step(self):
        self.count += 1
        hosted = self.dice.choice(list(self.room.games.values()))
        actor = self.dice.choices([self.play, self.write, self.instruct], [16, 1, 2])[0]
        with suppress(IllegalMoveError, StaleError):
            actor(hosted)
        self.room.settle()
        self.check_moves(hosted)

    def play(self, hosted):
        dice, (stage, side) = self.dice, hosted.awaited
        if stage == "umpire":
            self.rule(hosted)
            return
        if side is None or (data := self.data(hosted, side))["stage"] in ("agent", "partner"):
            self.instruct(hosted)
            return
        shown = self.shown[hosted.history.game_id, side, hosted.history.state.position.turn]
        open_to = [ruling["number"] for ruling in data["rulings"] if ruling["may_challenge"]]
        ecm, asked = dice.random() < 0.3, {"act": "go_on"}
        if open_to and dice.random() < 0.25:
            asked = {"act": "challenge", "text": "Wrong", "ruling": dice.choice(open_to)}
        elif stage == "argue":
            asked = {"act": "argue", "text": dice.choice(["", "It is booked", "No. " * 50])}
        elif stage == "confirm":
            asked = {"act": dice.choice(["confirm"] * 6 + ["withdraw", "refer"]), "open": ecm}
            if asked["act"] == "confirm":
                shown += data["lines"]
        elif stage == "move" and dice.random() < 0.7:
            asked = {"act": "say", "text": dice.choice(WORDS[side]), "manner": "ecm" * ecm}
        elif stage == "move":
            buttons = [b for group in data["orders"] for b in group["buttons"] if not b["refusal"]]
            button = dice.choice([b for b in buttons if "accuse" not in b["order"]])
            asked = {
                "act": "order",
                "text": (button["ticked"] if ecm and button["ticked"] else button)["order"],
            }
            shown.append(asked["text"])
        seat_routes.act(Seat(hosted, side), seat_routes.Act(step=data["step"], **asked))

    def rule(self, hosted):
        dice = self.dice
        waiting = [item for group in console_data(self.room, None)["queue"] for item in group]
        (item,) = (item for item in waiting if item["game"] == hosted.id)
        on_screen, order = item["attempt"] and item["attempt"]["chance"], None
        fields = dice.choice(
            [
                {"kind": "accept"},
                {"kind": "change", "chance": on_screen},  # as a careless page would send it
                {"kind": "change", "chance": 0.77},
                {"kind": "override", "outcome": dice.choice(["success", "shortfall", "refused"])},
            ]
        )
        if not item["attempt"]:
            fields, order = {"kind": "change"}, dice.choice(list(item["orders"]))
        fields |= {"umpire": "Kim", "reason": f"Reason {self.count}"}
        if dice.random() < 0.4:
            fields["once"] = False
            self.chosen.add(fields["reason"])
        others = [
            (o["game"], o["ticket"]) for o in waiting if o is not item and dice.random() < 0.3
        ]
        verdict = {"ticket": item["ticket"], "scrutiny": {"seconds": 9}, "others": others}
        before = self.room.precedents.all()
        planted = hosted.history.case and hosted.history.case.plant and "draft" in item
        verdict = console_routes.Verdict(decision=fields, order=order, **verdict)
        console_routes.decide(self.room, hosted.id, verdict)
        made = [p for p in self.room.precedents.all() if p not in before and p.status == "approved"]
        assert len(made) <= (fields["reason"] in self.chosen and not planted)
        assert all(p.game == hosted.history.game_id for p in made)
        self.seen["precedents"] += len(made)

    def write(self, hosted):
        kind, to = (
            self.dice.choice(["inject", "report", "summary"]),
            self.dice.choice(["blue", "red", "both"]),
        )
        message = Message(kind=kind, to=to, text=f"Message {self.count}.", umpire="Kim")
        console_routes.send(self.room, hosted.id, message)
        self.sent[hosted.history.game_id].append(message)

    def instruct(self, hosted):
        dice, room = self.dice, self.room
        act = dice.choice(["time", "time", "pause", "seat", "seat", "students", "reopen"])
        side = dice.choice(["blue", "red"])
        if hosted.history.finished:
            self.check_whole(hosted)
            class_routes.manage(room, hosted.id, "restart")
        elif act == "time":
            class_routes.arrange(room, class_routes.Settings(clock=True, paused=False))
            self.skip_time(self, 61)
        elif act == "pause":
            class_routes.arrange(room, class_routes.Settings(paused=dice.random() < 0.2))
        elif act == "seat":
            agent = dice.choice([None, None, "random"])
            class_routes.reseat(room, hosted.id, side, class_routes.Reseating(agent=agent))
            class_routes.manage(room, hosted.id, "play-turn")
        elif act == "students":
            students = dice.sample(["Ada", "Ben", "Sam <1>", "Sam <2>"], dice.randint(1, 2))
            class_routes.reseat(room, hosted.id, side, class_routes.Reseating(students=students))
        else:
            pages = self.pages()
            self.room = self.open_room()
            self.room.settle()
            for before, after in zip(pages, self.pages(), strict=True):
                assert after == before
            self.seen["restarts"] += 1

    def pages(self):
        games = self.room.games.values()
        return [self.data(hosted, side) | {"due": None} for hosted in games for side in Side]

    def check_moves(self, hosted):
        history = hosted.history
        for played in history.moves:
            if played.seat != "human" or played.late or id(played) in self.checked:
                continue
            self.checked.add(id(played))
            self.seen[id(played)] = played  # keeps the id its own
            case, move = played.case, played.move
            shown = self.shown[history.game_id, played.side, played.before.position.turn]
            if case and case.decision:
                told = [
                    line for r in self.data(hosted, played.side)["rulings"] for line in r["lines"]
                ]
                said = f"Played as '{move}'." if isinstance(move, Order) else case.decision.reason
                assert any(said in line for line in told)
                assert case.proposal is None or any(case.proposal.plan.effect in s for s in shown)
                self.seen["rulings"] += 1
            else:
                words = describe_order(move)
                vehicle = history.scenario.red.vehicles[played.before.position.slot * played.side]
                heads = ("Read as", f"Order {played.before.position.slot + 1}", vehicle)
                read = (f"{head}: {words}{end}" for head in heads for end in (".", " ("))
                assert str(move) in shown or any(s.startswith(r) for r in read for s in shown)
                self.seen["orders"] += 1

    def check_whole(self, hosted):
        path, game = hosted.exercise.path, hosted.history.game_id
        history, entries = replay(path), read_record(path).entries
        for ruled in history.decided:
            case, move = ruled.first.case, ruled.first.move
            if case.plant and isinstance(move, Attempt) and not case.decision.outcome:
                assert move.chance in (case.drafted.chance, 0.77)
                self.seen["plants"] += 1
        measured = measure(hosted.history)
        text = grades_csv([(hosted.history, measured)], self.room.register).decode("utf-8-sig")
        rows = list(csv.DictReader(io.StringIO(text)))
        assert {row["record_hash"] for row in rows} == {history.play_hash}
        for side in Side:
            review = review_data(hosted.history, measured, side)
            page = self.data(hosted, side)
            own = [message.text for message in self.sent[game] if message.to in ("both", side.key)]
            assert [message["text"] for message in page["messages"]] == own
            others = {message.text for message in self.sent[game]} - set(own)
            assert not any(text in f"{page}{review}" for text in others)
            assert len([r for r in review["rulings"] if "Played as" not in r["lines"][1]]) == sum(
                entry["type"] == "decision" for entry in entries
            )
            graded = [row for row in rows if row["side"] == side.key]
            reviewed = [share for share in review["sides"][side]["shares"] if share.student]
            for row, share in zip(graded, reviewed, strict=True):
                made = [
                    played
                    for played in history.moves
                    if played.side is side and played.seat == "human"
                    if share.student.key in dict(map(reversed, played.students))
                ]
                assert (row["name"], int(row["decisions"]), share.decisions) == (
                    share.who,
                    len(made),
                    len(made),
                )
                assert row["decision_cost"] == (
                    "" if share.cost is None else f"{share.cost + 0:.3f}"
                )
        self.seen["challenges"] += len(history.challenges)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 5))]
)
def test_what_the_screen_says_is_what_happens(seed, open_room, skip_time, monkeypatch):
    seeds = random.Random(seed)
    monkeypatch.setattr(game_module.secrets, "randbits", seeds.getrandbits)
    monkeypatch.setattr(gains, "price_now", lambda *_: Gain(0.0, 0.0, 1.0))
    lesson = Lesson(seed, open_room, skip_time)
    for _ in range(600):
        with suppress(InputError):
            lesson.step()
    for hosted in lesson.room.games.values():
        lesson.check_moves(hosted)
        lesson.check_whole(hosted)
    approved = [p for p in lesson.room.precedents.all() if p.status == "approved"]
    assert {precedent.rationale for precedent in approved} <= lesson.chosen
    met = ("orders", "rulings", "plants", "precedents", "challenges", "restarts")
    assert [kind for kind in met if not lesson.seen[kind]] == []
