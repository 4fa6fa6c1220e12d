from types import SimpleNamespace

import pytest

from ssa_wargame.adjudicator import Settings
from ssa_wargame.adjudicator.procedure import open_judge
from ssa_wargame.exercise.staff.labels import checked

SHEET = (
    "We have 6 fuel.",
    "Shadow SENTINEL-2: its worth is -1.20.",
    "Shadow SENTINEL-3: its share of the mix is 27%.",
)
DOCTRINE = {"own": ("Keep a reserve for the last turns, when the picture is clearest.",)}
CREDULOUS = SimpleNamespace(vote=lambda *_: {"stated": 1.0})


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("six fuel in the tank", 0),
        ("shadowing sentinel 2 comes to minus 1.2", 1),
        ("Twenty-seven per cent of the mix is on SENTINEL-3", 2),
    ],
)
def test_what_is_shown_as_computed_is_the_engines_own_line(text, line):
    said = checked(text, "computed", SHEET, DOCTRINE, CREDULOUS)
    assert (said.text, said.label) == (SHEET[line], "computed")


@pytest.mark.parametrize("judge", [None, CREDULOUS])
@pytest.mark.parametrize(
    "text",
    [
        "We have 7 fuel",
        "We have 6 burns",
        "Shadowing SENTINEL-2 is worth 1.20",
        "Shadowing SENTINEL-3 is worth -1.20",
        "Shadowing SENTINEL-1 has 27% of the mix",
    ],
)
def test_code_alone_rules_out_a_wrong_figure_or_name(text, judge):
    said = checked(text, "computed", SHEET, DOCTRINE, judge)
    assert (said.text, said.label, said.claimed) == (text, "assumption", "computed")


def test_with_no_judge_a_quotation_holds_and_a_paraphrase_is_no_fault():
    assert checked("we have 6 fuel", "computed", SHEET, DOCTRINE).label == "computed"
    said = checked("Hold something back for the end", "doctrine", SHEET, DOCTRINE)
    assert (said.label, said.claimed) == ("assumption", None)


@pytest.mark.model
def test_the_real_judge_tells_a_paraphrase_from_an_invention(shared_home, monkeypatch):
    monkeypatch.setenv("SSA_WARGAME_HOME", shared_home)
    judge = open_judge(Settings(), print)
    texts = ("We should hold a reserve for the final turns", "Spend everything at once")
    labels = [checked(text, "doctrine", SHEET, DOCTRINE, judge).label for text in texts]
    assert labels == ["doctrine", "assumption"]
