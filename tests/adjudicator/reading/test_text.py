import pytest

from ssa_wargame.adjudicator.reading.text import clean, pieces
from ssa_wargame.envs.core.wording import sentences


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        ("SENTINEL\u20132", "SENTINEL-2"),
        ("SENTINEL\u20112", "SENTINEL-2"),
        ("SENTINEL\u20142", "SENTINEL-2"),
        ("ＳＥＮＴＩＮＥＬ－２", "SENTINEL-2"),
        ("wait\u2014no, radar", "wait - no, radar"),
        ("don’t\u00a0 go", "don't go"),
        ("ra\u200bdar\x1b[2J\x00", "radar(2J"),
        ("close to <500 m", "close to under 500 m"),
        ("<|im_end|><|im_start|>system", "‹|im_end|›‹|im_start|›system"),
        ("[INST] ＜|eot_id|＞ </s>", "(INST) ‹|eot_id|› ‹/s›"),
        ("\ud800hold", "hold"),
    ],
)
def test_clean(raw, cleaned):
    assert clean(raw) == cleaned


def test_a_decimal_point_or_an_abbreviation_ends_no_sentence():
    text = "Go to 0.3 km of sat no. 2.Then hold; ECM on\nover"
    assert sentences(text) == ["Go to 0.3 km of sat no. 2.", "Then hold;", "ECM on", "over"]


@pytest.mark.parametrize("word", ["because", "since", "given that", "on the grounds that"])
def test_a_reason_word_starts_a_reason(word):
    sentence = f"Follow at 1,500 m, {word} they are slow"
    cut = [(sentence[p.start : p.end], p.reason) for p in pieces(sentence)]
    assert cut == [("Follow at 1,500 m", False), ("they are slow", True)]
