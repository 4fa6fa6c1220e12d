import pytest
from stand_ins import StandInModel

from ssa_wargame.adjudicator import ModelError
from ssa_wargame.adjudicator.backends import Message, Prompt
from ssa_wargame.adjudicator.backends.remembering import Remembering

FIRST, SECOND = (Prompt((), (Message("user", f"{t}\nType?"),)) for t in ("A secret plan", "Wait"))


def test_a_call_reaches_the_model_once(model):
    backend = Remembering(model)
    answers = [(backend.next_tokens([FIRST]), backend.write(FIRST, 5)) for _ in range(3)]
    assert (len(model.prompts), backend.asked) == (2, 2)
    assert answers == [(model.next_tokens([FIRST]), model.prose)] * 3


def test_a_file_serves_the_same_model_later_and_no_other(model, tmp_path):
    file = tmp_path / "cache" / "answers.sqlite"
    first = Remembering(model, file).next_tokens([FIRST, SECOND])
    model.down = True
    assert Remembering(model, file).next_tokens([FIRST, SECOND]) == first
    other = StandInModel("another digest", clause="claim")
    assert Remembering(other, file).next_tokens([FIRST, SECOND]) == [{"claim": 1.0}] * 2
    assert b"secret" not in file.read_bytes()


def test_a_failure_is_not_remembered(model, tmp_path):
    backend = Remembering(model, tmp_path / "answers.sqlite")
    model.down = True
    with pytest.raises(ModelError):
        backend.write(FIRST, 5)
    model.down = False
    assert backend.write(FIRST, 5) == model.prose


def test_a_damaged_file_is_named(model, tmp_path):
    (file := tmp_path / "answers.sqlite").write_text("not a database" * 20, encoding="utf-8")
    with pytest.raises(ModelError, match=r"answers\.sqlite.*safe to delete"):
        Remembering(model, file).write(FIRST, 5)
