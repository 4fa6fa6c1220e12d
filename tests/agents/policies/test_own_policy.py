import numpy as np
import pytest
from open_spiel.python.algorithms.exploitability import exploitability as openspiels

from ssa_wargame.agents.policies.own_policy import OwnPolicy
from ssa_wargame.agents.solver.form import form_of
from ssa_wargame.agents.solver.policy_strategy import strategy_of
from ssa_wargame.envs import InputError, Side, load_game, load_scenario, ssa_proximity_v0
from ssa_wargame.envs.proximity.orders import Attempt
from ssa_wargame.envs.tensors import layout_of
from ssa_wargame.experiments.exploitability import exploitability


def uniform(observation, mask):
    return mask / mask.sum(-1, keepdims=True)


def batched(function):
    def answer(observations, masks):
        assert observations.ndim == 2
        return function(observations, masks)

    answer.batched = True
    return answer


def as_module(layers):
    import torch

    first, last = (torch.nn.Linear(*layer.weight.shape[::-1]) for layer in layers)
    for ours, theirs in zip((first, last), layers, strict=True):
        ours.load_state_dict({k: torch.from_numpy(v) for k, v in theirs._asdict().items()})
    return torch.nn.Sequential(first, torch.nn.Tanh(), torch.nn.Dropout(), last)


def lstm(game):
    import torch

    class Memory(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.cell = torch.nn.LSTMCell(layout_of(game.engine).size, game.engine.num_actions)

        def initial_state(self, games):
            return None

        def forward(self, observations, masks, state):
            state = self.cell(observations, state)
            return 10 * state[0], state

    torch.manual_seed(0)
    return Memory()


class Recorder:
    """A recurrent function, whose state is all that it has been shown."""

    def initial_state(self):
        return []

    def __call__(self, observation, mask, state):
        self.shown = [*state, observation]
        return uniform(observation, mask), self.shown


@pytest.mark.parametrize("function", [uniform, batched(uniform), Recorder()])
def test_a_function_is_evaluated_exactly(function, drill):
    policy = OwnPolicy(drill, function, "mine:make")
    assert exploitability(drill, policy) == pytest.approx(0.8107, abs=1e-4)


def test_a_module_for_each_side_is_masked_and_run_without_dropout(drill, untrained):
    network, form = untrained(drill), form_of(drill.engine)
    policy = OwnPolicy(drill, {s.key: as_module(network.layers[s]) for s in Side}, "mine:make")
    for side in Side:
        ours, theirs = (strategy_of(each, drill, form, side) for each in (policy, network))
        np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_a_recurrent_module_plays_as_when_stepped_through_the_environment():
    import torch

    game, env = load_game("capstone"), ssa_proximity_v0.env("capstone")
    module, dice, longest = lstm(game), np.random.default_rng(0), 0
    policy = OwnPolicy(game, module, "mine:make")
    for seed in range(8):
        env.reset(seed=seed)
        states = dict.fromkeys(env.agents)
        while not (state := env.unwrapped.game_state).over:
            agent, seen = env.agent_selection, env.last()[0]
            with torch.no_grad():
                observation = torch.from_numpy(seen["observation"])[None]
                logits, states[agent] = module(observation, None, states[agent])
            legal = np.flatnonzero(seen["action_mask"])
            answer = policy.action_probabilities(game.wrap(state))
            assert list(answer) == list(legal)
            np.testing.assert_allclose([*answer.values()], logits[0, legal].softmax(0), atol=1e-6)
            env.step(dice.choice(legal[:3]))
        longest = max(longest, state.position.turn)
    assert longest > 4


def test_a_recurrent_module_has_openspiels_exploitability():
    game = load_game(load_scenario("drill").changed(turns=1))
    policy = OwnPolicy(game, lstm(game), "mine:make")
    assert exploitability(game, policy) == pytest.approx(openspiels(game, policy), abs=1e-6)


def test_a_recurrent_policy_is_shown_its_own_decisions_through_an_exception():
    game, recorder = load_game("capstone"), Recorder()
    engine = game.engine
    name = next(
        name
        for name, effect in game.scenario.effects.items()
        if effect.mover is Side.BLUE and not effect.aimed
    )
    first = engine.apply(engine.opening(), 0)
    state = engine.apply(engine.apply(first, Attempt(name, None, 0.5, False)), 0)
    state = engine.apply(state, 0)
    OwnPolicy(game, recorder, "mine:make").action_probabilities(game.wrap(state))
    expected = [layout_of(engine).encode(engine.view(each, Side.BLUE)) for each in (first, state)]
    np.testing.assert_array_equal(recorder.shown, expected)


class Forgetful:
    def initial_state(self):
        return 0

    def __call__(self, observation, mask, state):
        return uniform(observation, mask)


def unmasking(observation, mask):
    mask[:] = True
    return uniform(observation, mask)


@pytest.mark.parametrize(
    ("made", "message"),
    [
        (lambda observation, mask: 0, r"returns a int.*shape \(12,\), with a chance"),
        (lambda observation, mask: mask[:3], r"returns the shape \(3,\)"),
        (lambda observation, mask: "wait", "returns a str"),
        (batched(lambda observation, mask: mask[0]), r"shape \(1, 12\)"),
        (lambda observation, mask: mask * 1.0, "chances that sum to"),
        (lambda observation, mask: np.where(mask, np.nan, 0), "not a number"),
        (unmasking, "a chance to the illegal action"),
        (Forgetful(), "returns a pair"),
        (lambda: 0, r"take the arguments \(observation, mask\)"),
        ({"blue": uniform}, "keys 'blue' and 'red'"),
        ([uniform], "a list is no policy"),
        (lambda state: state.legal_actions(), "given an observation.*action_probabilities"),
    ],
)
def test_a_wrong_answer_says_what_is_wrong(made, message, drill):
    with pytest.raises(InputError, match=message):
        policy = OwnPolicy(drill, made, "mine:make")
        policy.action_probabilities(drill.new_initial_state().child(0))
