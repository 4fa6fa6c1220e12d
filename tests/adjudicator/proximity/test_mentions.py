import pytest

from ssa_wargame.adjudicator.proximity import mentions


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("SENTINEL-2 tracks RSO-2247 in the 550km shell", [2]),
        ("task sentinal-3", [3]),
        ("setinel1 looks", [1]),
        ("S2, look", [2]),
        ("Sentinel Three", [3]),
        ("sentinel II", [2]),
        ("the third Sentinel", [3]),
        ("our 2nd satellite", [2]),
        ("sat #1", [1]),
        ("Not SENTINEL-1, use SENTINEL-3", [3]),
        ("S2 instead of S1", [2]),
        ("Don't lose SENTINEL-2", [2]),
        ("evade with 2", [2]),
        ("Task SENTINEL-7", [7]),
        ("NOMAD-7 follows a SENTINEL 10 km back on turn 2 for 1 fuel", []),
        ("trail the sentinel 2 km behind", []),
        ("let's 2x check", []),
        ("launch a fourth SENTINEL", []),
    ],
)
def test_sentinels(text, named):
    assert mentions.sentinels(text, bare=True) == named


@pytest.mark.parametrize(
    ("text", "close"),
    [
        ("200m ahead of SENTINEL-2", True),
        ("0.3 km", True),
        ("0,3 km", True),
        (".4km", True),
        ("1,500 m", False),
        ("1 500 m", False),
        ("499 metres", True),
        ("501 meters", False),
        ("inside 500 m", True),
        ("stay outside 500 m", False),
        ("no more than 500 m away", True),
        ("1000 feet", True),
        ("2000 ft", False),
        ("two hundred and fifty metres", True),
        ("eight hundred metres", False),
        ("a quarter of a kilometre", True),
        ("one and a half km", False),
        ("a few km", False),
        ("a few hundred metres", True),
        ("3 klicks", False),
        ("from 10 km down to 100 m", True),
        ("to 100 m from 10 km", True),
        ("not 200 m, make it 5 km", False),
        ("in the 550 km shell", None),
        ("burn 2 m/s", None),
        ("follow SENTINEL-2", None),
    ],
)
def test_ranges(text, close):
    assert mentions.goes_close(text) is close


@pytest.mark.parametrize(
    ("text", "on"),
    [
        ("hold and jam the radar", True),
        ("ECM on, do not move", True),
        ("back off with ECM", True),
        ("back off jamming all the way", True),
        ("don't move but jam them", True),
        ("ECM stays off", False),
        ("no jamming", False),
        ("close without ECM", False),
        ("turn off the jammer", False),
        ("don't jam", False),
        ("do not use the jammer", False),
        ("don't forget to jam", True),
        ("no burn use the jammer", True),
        ("hold", None),
    ],
)
def test_jamming(text, on):
    assert mentions.jamming(text) is on


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("stay put and flood their radar", True),
        ("put out some noise", True),
        ("back off before the radar sweeps", False),
        ("close in, where the radar returns merge", False),
        ("hold, and do not blind the radar", False),
    ],
)
def test_hints_at_jamming(text, hint):
    assert mentions.hints_at_jamming(text) is hint
