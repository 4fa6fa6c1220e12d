from ssa_wargame.agents import load_policy
from ssa_wargame.envs import Order


def test_the_search_repeats_and_cannot_see_the_hidden_state(drill):
    first, second = (
        load_policy("openspiel-ismcts", drill).action_probabilities(
            drill.new_initial_state().child(target).child(0).child(move)
        )
        for target, move in ((0, 0), (2, 3))
    )
    assert first == second


def test_it_goes_close_on_the_last_turn(drill):
    state = drill.new_initial_state().child(0).child(0).child(1).child(0)
    chances = load_policy("openspiel-ismcts", drill).action_probabilities(state)
    assert chances[state.view().orders.index(Order("close"))] > 0.2
    assert max(chances.values()) < 1
