from collections import Counter
from hashlib import blake2b

import pytest

from ssa_wargame.envs import Attempt, Side
from ssa_wargame.envs.core import dice
from ssa_wargame.envs.proximity import turns
from ssa_wargame.envs.proximity.stepping import pick_report


def roll(engine, state, seed):
    return engine.rules.roll(state.position, state.history, seed)


def test_a_roll_is_a_fixed_function_of_its_key():
    digest = blake2b(b"7/2/blue/look 0", digest_size=8).hexdigest()
    assert dice.uniform(7, 2, Side.BLUE, "look 0") == pytest.approx(int(digest, 16) / 2**64)


def test_each_part_of_the_key_matters():
    keys = [(s, t, side, p) for s in (1, 11) for t in (1, 11) for side in Side for p in "ab"]
    assert len({dice.uniform(*key) for key in keys}) == len(keys)


@pytest.mark.parametrize(("value", "outcome"), [(0, 1), (0.249, 1), (0.25, 2), (1, 2)])
def test_pick_never_lands_on_an_outcome_with_no_chance(value, outcome):
    assert dice.pick([(0, 0), (1, 0.25), (2, 0.75), (3, 0)], value) == outcome


@pytest.mark.parametrize("loss", [0, 0.3, 1])
@pytest.mark.parametrize("chances", [(0, 0, 0), (0.8, 0, 0.35), (1, 0.5, 0), (0.02, 0.7, 1)])
def test_a_report_is_rolled_and_checked_as_if_its_outcomes_were_listed(play, chances, loss):
    engine, state = play("optical 1, hold", comms={"loss": loss})
    due = state.position.reports[0]._replace(chances=chances)
    scenario, position = engine.scenario, state.position._replace(reports=(due,))
    listed = engine.chance_outcomes(position)
    assert [n for n in range(-1, 12) if turns.can_happen(scenario, position, n)] == list(
        dict(listed)
    )
    for value in (dice.uniform(seed, 1, Side.BLUE, "look 0") for seed in range(200)):
        assert pick_report(scenario, chances, value) == dice.pick(reversed(listed), value)


def test_a_secret_roll_shifts_no_other(play):
    plain, secret = play("optical 1, hold"), play("optical 1, red_story wins")
    for seed in range(20):
        assert roll(*plain, seed) == roll(*secret, seed)


def test_every_roll_in_a_game_has_its_own_key(play, crowd):
    engine, state = play(**crowd)
    moves = [
        1,
        Attempt("extra_pass", None, 1.0),
        *[Attempt("red_story", None, 0.5)] * 2,
        1,
        2,
        0,
        0,
    ]
    values = []
    for move in moves:
        state, rolls = engine.settle(engine.apply(state, move), seed=5)
        values += [roll.value for roll in rolls]
    assert len(set(values)) == len(values) == 7


def test_an_exception_succeeds_on_a_roll_below_its_chance(play):
    engine, state = play()
    state = engine.apply(state, Attempt("more_isr", None, 0.42))
    rolls = [engine.rules.roll(state.position, state.history, seed) for seed in range(100)]
    assert all(roll.outcome == (roll.value < 0.42) for roll in rolls)


def test_rolls_follow_the_chances(play, crowd):
    game = play("wait, wait, shadow 1, shadow 4, radar, wait, hold, close", **crowd)
    counts = Counter(roll(*game, seed).outcome for seed in range(5000))
    shares = {outcome: count / 5000 for outcome, count in counts.items()}
    assert shares == pytest.approx({0: 0.13, 1: 0.52, 8: 0.07, 9: 0.28}, abs=0.02)
