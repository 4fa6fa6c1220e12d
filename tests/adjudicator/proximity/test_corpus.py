import pytest

from ssa_wargame.adjudicator.proximity.corpus import SHIPPED, Marked, Part, read_marked
from ssa_wargame.envs import InputError, Side, load_scenario

EFFECTS = load_scenario().effects
LINE = "red | shadow 3 ecm | Tail S3 and jam, {c which is free}."
READ = Marked(
    Side.RED, "shadow", 3, True, (Part("Tail S3 and jam, "), Part("which is free", "c"), Part("."))
)


def read(tmp_path, text):
    (file := tmp_path / "moves.txt").write_bytes(text.encode())
    return read_marked(file, EFFECTS)


@pytest.mark.parametrize(
    "text",
    [LINE, f"\ufeff# A note\r\n\r\n{LINE}\r\n", LINE.replace("red | shadow", " Red|Shadow\u00a0")],
)
def test_a_file_is_read_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, text) == [READ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Tail S3", "side"),
        ("green | hold | Stay", "side"),
        ("blue | hold | Stay", "'hold' is not one of: wait"),
        ("blue | dash | Sprint", "'dash' is not one of: wait"),
        ("red | hold | Stay {x now}", "a mark is one of"),
        ("red | hold | Stay {c it is free", "a mark is one of"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read(tmp_path, f"{LINE}\n{line}\n")


def test_a_file_with_no_moves_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no moves"):
        read(tmp_path, "# A note\n")


def test_the_shipped_moves_teach_every_effect():
    labels = {move.label for file in SHIPPED.glob("*.txt") for move in read_marked(file, EFFECTS)}
    assert labels > EFFECTS.keys()
