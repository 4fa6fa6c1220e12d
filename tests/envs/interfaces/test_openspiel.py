import copy
import pickle
import random
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import generate_playthrough
from open_spiel.python.observation import make_observation

from ssa_wargame.envs import Attempt, IllegalMoveError, InputError, load_game, load_scenario

PLAYTHROUGH = Path(__file__).with_name("drill_playthrough.txt")


def after(game, actions):
    state = game.new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


def test_the_default_game():
    game = pyspiel.load_game("ssa_proximity")
    assert str(game) == "ssa_proximity(scenario=capstone)"
    assert (game.num_distinct_actions(), game.max_game_length()) == (12, 13)
    assert after(game, [0]).view().side.key == "blue"
    assert after(game, [0]).current_player() == 0


def test_random_simulations_with_serialization(scenario):
    pyspiel.random_sim_test(load_game(scenario), num_sims=4, serialize=True, verbose=False)


def test_random_simulations_of_the_campaign():
    pyspiel.random_sim_test(load_game("campaign"), num_sims=2, serialize=True, verbose=False)


def test_the_golden_playthrough():
    """If this changes on purpose, save the new text and raise the environment's version."""
    actions = [1, 2, 2, 2, 4, 10, 2, 9]
    text = generate_playthrough.playthrough("ssa_proximity(scenario=drill)", actions)
    assert text == PLAYTHROUGH.read_text(encoding="utf-8")


def test_a_path_with_commas_brackets_and_spaces_survives_without_its_file(tmp_path):
    path = tmp_path / "week 1, (a=b) [draft].yaml"
    path.write_text("extends: drill\nred: {fuel: 2}", encoding="utf-8")
    game = pyspiel.load_game("ssa_proximity", {"scenario": str(path)})
    state = after(game, [1, 0])
    path.unlink()
    for twin in (
        pyspiel.load_game(str(game)),
        pickle.loads(pickle.dumps(game)),
        copy.deepcopy(game),
    ):
        assert (twin.scenario, str(twin)) == (game.scenario, str(game))
    assert pickle.loads(pickle.dumps(state)).view().budget == 2
    # Shimmy reloads a game in this way, given the parameters as its `config`.
    assert pyspiel.load_game("ssa_proximity", game.get_parameters()).scenario == game.scenario


def test_a_changed_scenario_is_not_taken_for_the_one_whose_name_it_has():
    game = load_game(load_scenario("drill").changed(red={"fuel": 1}))
    assert pyspiel.load_game(str(game)).scenario.red.fuel == 1


@pytest.mark.parametrize("cut", [1, 20, 400])
def test_a_truncated_game_string_says_so(cut):
    whole = load_game(load_scenario().changed(turns=4)).get_parameters()["scenario"]
    with pytest.raises(InputError, match="damaged"):
        pyspiel.load_game("ssa_proximity", {"scenario": whole[: len("inline:") + cut]})


@pytest.mark.parametrize("length", range(7))
def test_copies_keep_whose_turn_it_is_and_go_their_own_way(length):
    game, actions = load_game("drill"), [1, 2, 2, 2, 0, 4, 9]
    state = after(game, actions[:length])
    before = str(state), state.current_player(), state.history()
    for twin in (
        state.clone(),
        copy.deepcopy(state),
        pickle.loads(pickle.dumps(state)),
        game.deserialize_state(state.serialize()),
    ):
        assert (str(twin), twin.current_player(), twin.history()) == before
        for action in actions[length:]:
            twin.apply_action(action)
        assert twin.returns() == pytest.approx([0.8, -0.8])
    assert (str(state), state.current_player(), state.history()) == before


def test_a_clone_shares_the_engine_and_the_immutable_state():
    state = after(load_game(), [0, 1, 1])
    assert state.clone().state is state.state
    assert state.clone().engine is state.engine


def test_an_illegal_action_raises_and_changes_nothing():
    state = after(load_game(), [0])
    with pytest.raises(IllegalMoveError, match="no pass"):
        state.apply_action(4)
    assert (state.history(), str(state), state.current_player()) == ([0], "chance 0", 0)


def test_in_all_of_drill_histories_have_their_own_strings_and_sets_their_own_past():
    strings, pasts = [], {}

    def walk(state, own):
        strings.append(str(state))
        if (player := state.current_player()) >= 0:
            key, facts = state.information_state_string(), (own[player], state.legal_actions())
            assert pasts.setdefault(key, facts) == facts
        for action in state.legal_actions():
            step = {player: (*own[player], (key, action))} if player >= 0 else {}
            walk(state.child(action), own | step)

    walk(load_game("drill").new_initial_state(), {0: (), 1: ()})
    assert len(set(strings)) == len(strings)
    assert len(pasts) == 102


def test_rl_environment_plays_on_the_perfect_recall_tensor():
    game, rng = load_game(), random.Random(0)
    env = rl_environment.Environment(game)
    env.seed(0)
    step = env.reset()
    while not step.last():
        player = step.observations["current_player"]
        assert step.observations["info_state"][player] == env.get_state.information_state_tensor()
        step = env.step([rng.choice(step.observations["legal_actions"][player])])
    assert step.rewards == env.get_state.returns()


def test_the_public_observation_is_the_turn_alone():
    game = load_game()
    kind = pyspiel.IIGObservationType(
        perfect_recall=False, private_info=pyspiel.PrivateInfoType.NONE
    )
    public, state = make_observation(game, kind), after(game, [0, 1, 1, 1])
    public.set_from(state, 1)
    assert public.string_from(state, 1) == "turn 2"
    assert np.flatnonzero(public.tensor).tolist() == [3]


def test_the_roll_of_an_exception_is_named_as_one(play):
    engine, state = play()
    rolling = load_game().wrap(engine.apply(state, Attempt("more_isr", None, 0.42)))
    assert [rolling.action_to_string(a) for a in (0, 1)] == ["shortfall", "success"]


def cached(name):
    """OpenSpiel's own cache of the tree, so that its algorithms call Python once for each node."""
    return pyspiel.load_game(f"cached_tree(game=ssa_proximity(scenario={name}))")


def test_drills_value_and_the_exploitability_of_uniform_play():
    game = cached("drill")
    uniform = pyspiel.UniformRandomPolicy(game)
    assert pyspiel.exploitability(game, uniform) == pytest.approx(0.811, abs=5e-4)
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(1000):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    assert pyspiel.exploitability(game, policy) < 2e-4
    value = pyspiel.expected_returns(game.new_initial_state(), policy, -1, True)[1]
    assert value == pytest.approx(0.5884, abs=2e-4)


@pytest.mark.slow
def test_the_exploitability_of_uniform_play_in_skirmish():
    game = cached("skirmish")
    uniform = pyspiel.UniformRandomPolicy(game)
    assert pyspiel.exploitability(game, uniform) == pytest.approx(1.022, abs=5e-4)
