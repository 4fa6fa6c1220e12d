import pytest
from matrix_games import action, harbour

from ssa_wargame.envs import IllegalMoveError, InputError, load_engine, load_game
from ssa_wargame.envs.core.knowledge import known_facts
from ssa_wargame.envs.core.stakes import Overturned
from ssa_wargame.envs.describe import describe_view
from ssa_wargame.envs.matrix.game import PASS

ENGINE = load_engine(harbour())


def after(*moves, seed=0, engine=ENGINE):
    state, _ = engine.settle(engine.opening(), seed)
    for move in moves:
        state, _ = engine.settle(engine.apply(state, move), seed)
    return state


def facts(state, side):
    return [fact.text for fact in known_facts(ENGINE.view(state, ENGINE.sides[side]))]


def told(state, side):
    return describe_view(ENGINE.view(state, ENGINE.sides[side]))


def test_a_result_is_a_fact_only_once_the_turn_is_rolled_and_only_on_a_success():
    moves = action("the quay is rebuilt"), action("fares double", 0.0)
    assert "The quay is rebuilt." not in facts(after(*moves), 2)
    known = facts(after(*moves, PASS), 2)
    assert "The quay is rebuilt." in known and "Fares double." not in known


def test_a_secret_action_shows_only_in_its_tracks_and_shifts_no_other_die():
    secret = action("the clerk is bribed", open=False, steps=(("tension", -1),))
    rest = action("fares double", 0.5), PASS
    state = after(secret, *rest)
    assert "The clerk is bribed." in facts(state, 0)
    assert "clerk" not in told(state, 1) + " ".join(facts(state, 1))
    assert told(state, 1).replace(" Tension falls from 9 to 8.", "").replace(
        ": 8 (", ": 9 ("
    ) == told(after(PASS, *rest), 1)


def test_tracks_keep_to_their_bounds_and_steps():
    up = action("tempers flare", steps=(("tension", 1),))
    assert after(up, up, up).position.board.tracks == (10, 40)  # the inject has cost 10
    for steps in ([("tension", 2)], [("tension", 1), ("tension", 1)], [("morale", 1)]):
        with pytest.raises(IllegalMoveError):
            after(action("tempers flare", steps=tuple(steps)))


def test_scores_follow_the_tracks_and_need_not_sum_to_zero():
    two = {name: harbour().parties[name].model_dump() for name in ("Avalon", "Brigg Line")}
    engine = load_engine(harbour(parties=two, injects={}, turns=1))
    state = after(action("calm returns", steps=(("tension", -1),)), PASS, engine=engine)
    assert state.returns == (1.0, 0.0)


def test_of_two_successes_that_conflict_the_wider_margin_stands():
    winners = set()
    for seed in range(30):
        mine, yours = (
            action("we get the pier", 0.83),
            action("we get it", 0.83, conflicts=("avalon",)),
        )
        state = after(mine, yours, PASS, seed=seed)
        dice = [move for move in state.history if isinstance(move, int)][1:]
        stood = [text in facts(state, 2) for text in ("We get the pier.", "We get it.")]
        assert stood == [dice[0] <= min(83, dice[1]), dice[1] <= 83 and dice[1] < dice[0]]
        winners.add(tuple(stood))
    assert {(True, False), (False, True)} <= winners


def test_a_secret_that_thwarts_an_action_is_not_told():
    state = after(
        action("we buy the pier", open=False),
        action("it is ours", 0.99, conflicts=("avalon",)),
        PASS,
    )
    assert "thwarted by something unseen" in told(state, 1) and "pier" not in told(state, 1)


def test_a_result_supersedes_a_fact_and_tells_only_those_who_knew_it():
    private = ENGINE.scenario.prose_facts(ENGINE.sides[1])[0]
    gone = Overturned(name=private.name, text=private.text, known_to=("brigg_line",))
    state = after(action("every vault is emptied", overturns=(gone,)), PASS, PASS)
    assert private.text in facts(after(), 1) and private.text not in facts(state, 1)
    assert private.text in told(state, 1) and "anchors" not in repr(state.logs[0] + state.logs[2])


def test_a_clash_takes_its_losses_from_the_die_and_not_from_words():
    attack = action("the raiders are wiped out", clash=("Harbour Guard", "Raiders"))
    left = {after(attack, PASS, PASS, seed=seed).position.board.strengths for seed in range(40)}
    assert len(left) > 4 and all((ours == 5) != (theirs == 4) for ours, theirs in left)
    assert "wiped" not in " ".join(facts(after(attack, PASS, PASS), 0))
    with pytest.raises(IllegalMoveError, match="a force of yours"):
        after(PASS, attack)


def test_an_inject_reaches_only_its_readers():
    state = after(PASS, PASS, PASS)
    assert ["QUAGGA" in told(state, side) for side in range(3)] == [False, False, True]
    assert "A storm floods the quay." in facts(state, 0)


def test_it_does_not_pretend_to_be_an_openspiel_game():
    with pytest.raises(InputError, match="no list of orders"):
        load_game("debris")
