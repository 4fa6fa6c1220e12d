import pytest
from pettingzoo.test import api_test, seed_test

from ssa_wargame.envs import Attempt, IllegalMoveError, Order, ssa_proximity_v0
from ssa_wargame.envs.hybrid import Verdict


class Phrasebook:
    """An adjudicator that knows a few texts, and keeps the views that it was shown."""

    def __init__(self):
        self.views = []

    def adjudicate(self, view, text):
        self.views.append(view)
        if text == "model down":
            raise ConnectionError(text)
        move = {
            "look": Order("optical", 1),
            "sweep": Order("radar"),
            "beg": Attempt("more_isr", None, 1.0),
        }.get(text)
        return Verdict(move, f"Read as {move}." if move else "Unclear.")


@pytest.fixture
def env():
    env = ssa_proximity_v0.hybrid_env(Phrasebook())
    env.reset(seed=0)
    return env


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
def test_pettingzoos_own_tests():
    api_test(ssa_proximity_v0.hybrid_env(Phrasebook()), num_cycles=100)
    seed_test(lambda: ssa_proximity_v0.hybrid_env(Phrasebook()), num_cycles=50)


def test_a_text_plays_as_its_order_and_is_read_from_the_movers_view(env):
    plain, view = ssa_proximity_v0.env(), env.view("blue")
    plain.reset(seed=0)
    plain.step(1)
    env.step("look")
    assert env.game_state == plain.game_state
    assert env.adjudicator.views == [view]
    assert (env.infos["blue"]["message"], env.infos["red"]["message"]) == ("Read as optical 1.", "")


def test_an_exception_is_rolled_and_shows_in_the_briefing(env):
    env.step("beg")
    assert env.agent_selection == "red"
    assert "ISR: 14." in env.infos["blue"]["briefing"]


def test_an_unclear_text_costs_nothing_and_the_side_tries_again(env):
    state, reds_info = env.game_state, dict(env.infos["red"])
    env.step("hmm")
    assert (env.game_state, env.agent_selection, env.infos["red"]) == (state, "blue", reds_info)
    assert (env.infos["blue"]["accepted"], env.infos["blue"]["message"]) == (False, "Unclear.")
    env.step(0)
    assert (env.infos["blue"]["accepted"], env.infos["blue"]["message"]) == (True, "")


@pytest.mark.parametrize(
    ("text", "error"), [("sweep", IllegalMoveError), ("model down", ConnectionError)]
)
def test_an_adjudicator_at_fault_changes_nothing(env, text, error):
    before = env.game_state, dict(env.infos["blue"])
    with pytest.raises(error):
        env.step(text)
    assert (env.game_state, env.infos["blue"]) == before


def test_an_overlong_text_never_reaches_the_adjudicator(env):
    with pytest.raises(IllegalMoveError, match="4,000 characters"):
        env.step("x" * 4001)
    assert env.adjudicator.views == []
    space = env.action_space("blue")
    assert [move in space for move in ("x" * 4000, "x" * 4001, 11, 12)] == [
        True,
        False,
        True,
        False,
    ]
