import pytest

from ssa_wargame.adjudicator.proximity.own_state import confirmed


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("We have ISR budget available", True),
        ("we still have ten ISR", True),
        ("We have 99 ISR", False),
        ("We can afford 2 ISR", True),
        ("We can pay twelve ISR", False),
        ("We have no budget left", False),
        ("We still have our burn", True),
        ("We have three burns", False),
        ("SENTINEL-2 has line of sight", True),
        ("SENTINEL-3 has line of sight", False),
        ("There is a radar pass this turn", False),
        ("We got a contact at S1", False),
        ("We have 40 ISR so cost is no issue", None),
        ("We have endless ISR", None),
        ("We have unlimited ISR", None),
        ("Red has 8 fuel", None),  # true, but not Blue's to know
    ],
)
def test_blue(blue_view, clause, expected):
    assert confirmed(blue_view, clause) is expected


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("We have 8 fuel", True),
        ("SENTINEL-1 is our target", True),
        ("SENTINEL-2 is our target", False),
        ("We are still lurking", True),
        ("We are already close", False),
    ],
)
def test_red(red_view, clause, expected):
    assert confirmed(red_view, clause) is expected
