import pettingzoo
import pytest
from matrix_games import SECRETS, harbour
from pettingzoo.test import api_test, seed_test

from ssa_wargame.envs import matrix_v0

LOBBY = "We lobby the board so that the ferry licence is renewed"


@pytest.fixture
def new_env(adjudicator_with):
    def make(scenario=None, seed=0, **options):
        scenario = scenario or harbour()
        env = matrix_v0.env(scenario, adjudicator_with(scenario=scenario), **options)
        env.reset(seed=seed)
        return env

    return make


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "scenario",
    [
        "debris",
        harbour(
            tracks={}, parties={"A": {"aims": "Win."}, "B": {"aims": "Win."}}, forces={}, injects={}
        ),
    ],
)
def test_pettingzoos_own_tests_pass(new_env, scenario):
    api_test(new_env(scenario), num_cycles=100)
    seed_test(lambda: new_env(scenario, arguments=True))


def test_it_is_registered(adjudicator):
    env = pettingzoo.make("aec", "ssa_wargame/matrix-v0", adjudicator=adjudicator)
    assert env.possible_agents[0] == "Veyra" and env.adjudicator.scenario.name == "debris"


def test_a_seed_fixes_the_dice_and_rewards_come_once_at_the_end(new_env):
    def played(seed):
        env, rewards = new_env(seed=seed), {}
        for agent in env.agent_iter():
            observation, rewards[agent], over, _, _ = env.last()
            env.step(None if over else f"{LOBBY}, tension -1")
        return observation["text"], rewards, observation["tracks"][0]

    _, rewards, tension = played(1)
    assert played(1) == played(1) != played(2)
    assert rewards == {"Avalon": 9 - tension, "Brigg Line": 0, "Council": 0} and tension < 9


def test_words_that_come_to_nothing_are_tried_again_and_then_passed(new_env):
    env = new_env()
    for agent in ("Avalon", "Avalon", "Brigg Line"):
        env.step("We win")
        assert env.agent_selection == agent and not env.infos["Avalon"]["accepted"]


def test_with_arguments_each_other_party_is_asked(new_env):
    env = new_env(arguments=True)
    env.step(LOBBY)
    assert env.infos["Brigg Line"]["arguing"] and "licence is renewed" in env.last()[0]["text"]
    env.step("The board never renews a permit early")
    env.step("for: Avalon runs the ferry route safely")
    message = env.infos["Avalon"]["message"]
    assert "Against (Brigg Line)" in message and "For (Council)" in message
    assert "strong, -1" in message and "strong, +1" in message
    assert env.agent_selection == "Brigg Line" and not env.infos["Brigg Line"]["arguing"]


def test_no_secret_reaches_another_partys_observation_or_info(new_env):
    env = new_env(arguments=True)
    secrets = {party: [*own] for party, own in SECRETS.items()}
    secrets["Avalon"].append("narwhal")
    env.step("to Council: meet me at the WALRUS")
    env.step("secret: We bribe the NARWHAL clerk so that the NARWHAL file is lost")
    for _ in env.agent_iter():
        for party in env.agents:
            seen = f"{env.observe(party)} {env.infos[party]}".lower()
            assert not [
                s for other, own in secrets.items() for s in own if other != party and s in seen
            ]
            assert ("walrus" in seen) == (party != "Brigg Line")
        env.step(None if env.last()[2] else LOBBY)


@pytest.mark.parametrize(
    "slip",
    [
        "to Council, WALRUS",
        "Council: WALRUS",
        "message Council WALRUS",
        "to Counsil: WALRUS",
        "publish: secret: We hide the WALRUS",
    ],
)
def test_a_slip_in_a_message_or_a_secret_is_refused_and_not_played_in_the_open(new_env, slip):
    env = new_env()
    env.step(slip)
    assert env.agent_selection == "Avalon" and not env.infos["Avalon"]["accepted"]


@pytest.mark.parametrize("reply", ["No, " * 45, "secret: We hide the WALRUS"])
def test_a_reply_that_cannot_be_heard_costs_only_its_own_party(new_env, reply):
    env = new_env(arguments=True)
    for text in (LOBBY, reply, reply, reply, "pass"):
        env.step(text)
    assert (
        "Chance: " in env.infos["Avalon"]["message"]
        and "Against (B" not in env.infos["Avalon"]["message"]
    )
