import json
import os
from datetime import UTC, datetime

import pytest

from ssa_wargame.adjudicator.voting.prompts import prefix_id
from ssa_wargame.envs import InputError, Order
from ssa_wargame.exercise import Exercise, RecordError, read_record, replay
from ssa_wargame.exercise.record.file import digest

BUY = "Buy a tracking pass from a commercial provider. Reveal Red's target."


@pytest.fixture
def played(exercise_with):
    with exercise_with() as exercise:
        exercise.propose(BUY)
        exercise.confirm()
        exercise.weigh()
        exercise.decide()
        exercise.roll()
        exercise.order(Order("shadow", 1))
        exercise.order(Order("radar"))
    return exercise


def rewrite(path, entries):
    path.write_text("".join(json.dumps(entry) + "\n" for entry in entries), encoding="utf-8")


def test_it_holds_all_that_happened(played, model):
    entries = read_record(played.path).entries
    first = {entry["type"]: entry for entry in reversed(entries)}
    assert (first["start"]["seed"], first["start"]["scenario"]["turns"]) == (7, 6)
    assert all(datetime.fromisoformat(entry["time"]).tzinfo == UTC for entry in entries)
    assert (first["text"]["text"], first["text"]["turn"], first["text"]["side"]) == (BUY, 1, "blue")
    assert first["proposal"]["screened"] == "Buy a tracking pass from a commercial provider"
    assert first["model"]["model"] == model.identity.model_dump()
    assert first["decision"]["decision"] == {"kind": "unreviewed"}
    assert first["move"]["result"]["change"] == {"isr": [10, 7]}
    assert 0 <= first["move"]["result"]["rolls"][0]["value"] < 1
    calls = [entry for entry in entries if entry["type"] == "call"]
    sent = [[list(m) for m in (*prompt.prefix, *prompt.tail)] for prompt in model.prompts]
    pinned = [first["model"]["prefix_messages"], *first["model"]["own_prefixes"]]
    prefixes = {prefix_id(each): each for each in pinned}
    assert [prefixes[call["prefix"]] + call["messages"] for call in calls] == sent
    assert all(call["answer"] for call in calls)


def test_each_entry_is_synced_before_its_result_is_returned(exercise_with, monkeypatch):
    exercise, synced = exercise_with(), []
    monkeypatch.setattr(os, "fsync", lambda _: synced.append(exercise.path.read_bytes()))
    exercise.order(Order("wait"))
    assert json.loads(synced[0].splitlines()[-1])["move"]["order"]["kind"] == "wait"


def test_it_replays_to_the_same_state(played):
    assert replay(played.path).state == played.history.state


def test_any_edited_or_missing_line_is_named(played):
    entries = read_record(played.path).entries
    for index, entry in enumerate(entries):
        rewrite(played.path, [*entries[:index], entry | {"time": "noon"}, *entries[index + 1 :]])
        with pytest.raises(RecordError, match=f"line {index + 1}: this line has been edited"):
            read_record(played.path)
    for index in range(len(entries) - 1):
        rewrite(played.path, entries[:index] + entries[index + 1 :])
        with pytest.raises(RecordError, match=f"line {index + 1}:"):
            read_record(played.path)


@pytest.mark.parametrize(
    ("kind", "forge"),
    [
        ("move", lambda entry: entry["result"]["change"].update(isr=[10, 10])),
        ("move", lambda entry: entry["result"]["rolls"][0].update(value=0.0)),
        ("move", lambda entry: entry["move"]["exception"].update(chance=0.97)),
        ("ruling", lambda entry: entry.update(percent=97)),
        ("start", lambda entry: entry.update(seed=8)),
    ],
)
def test_a_forgery_with_a_mended_chain_does_not_replay(played, kind, forge):
    entries = read_record(played.path).entries
    line = next(entry["n"] for entry in entries if entry["type"] == kind)
    forge(entries[line - 1])
    previous = None
    for entry in entries:
        entry["prev"] = previous
        entry["hash"] = previous = digest(entry)
    rewrite(played.path, entries)
    with pytest.raises(RecordError, match=f"line {line}: does not replay"):
        replay(played.path)


@pytest.mark.parametrize("lost", [2, 40, 200])
def test_a_torn_last_line_opens_and_play_goes_on(played, lost):
    played.path.write_bytes(played.path.read_bytes()[:-lost])
    assert read_record(played.path).torn_line
    with Exercise.resume(played.path) as exercise:
        assert exercise.history.state == played.history.moves[-1].before
        exercise.order(Order("radar"))
    assert read_record(played.path).torn_line is None
    assert replay(played.path).state == played.history.state


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data + b"\n\n",
        lambda data: data.rstrip(),
    ],
)
def test_a_resaved_record_is_the_same_game(played, resave):
    played.path.write_bytes(resave(played.path.read_bytes()))
    with Exercise.resume(played.path) as exercise:
        assert exercise.history.state == played.history.state
        exercise.order(Order("hold"))
    assert len(replay(played.path).moves) == 4


@pytest.mark.parametrize("content", [b"my notes", b'{"a": 1}\n', b"[]\n", b"\xff\xfe{\x00"])
def test_another_file_is_refused_and_left_alone(tmp_path, exercise_with, content):
    (tmp_path / "game.jsonl").write_bytes(content)
    with pytest.raises(RecordError, match="line 1"):
        exercise_with()
    assert (tmp_path / "game.jsonl").read_bytes() == content


def test_a_later_version_is_refused_by_name(played):
    entries = read_record(played.path).entries
    rewrite(played.path, [entries[0] | {"version": 999}])
    with pytest.raises(RecordError, match="record version 999"):
        read_record(played.path)


def test_a_record_has_one_writer_and_one_game(exercise_with):
    exercise = exercise_with()
    with pytest.raises(InputError, match="in use"):
        Exercise.resume(exercise.path)
    exercise.close()
    with pytest.raises(InputError, match="already holds a game"):
        exercise_with()
