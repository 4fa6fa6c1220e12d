import json

import numpy as np
import pytest

from benchmarks.exceptions import random_exceptions
from ssa_wargame.agents import load_policy
from ssa_wargame.agents.learning.opponents import scores_of
from ssa_wargame.agents.learning.rollout import draw, sign
from ssa_wargame.agents.policies.loading import able_player, usual_player
from ssa_wargame.agents.policies.policy_file import read_policy_file
from ssa_wargame.agents.proximity.shipped import (
    FORCES,
    LEVELS,
    TALK,
    TALKER,
    TEAMS,
    WARY,
    force_file,
)
from ssa_wargame.agents.training_config import load_training
from ssa_wargame.envs import InputError, Side, load_game
from ssa_wargame.envs.interfaces.makers import batch_env
from ssa_wargame.exercise.turn.dry_run import best_chances
from ssa_wargame.experiments.evaluation.one_exception import one_exception
from ssa_wargame.experiments.evaluation.scoring import Sampled
from ssa_wargame.experiments.exploitability import exploitability
from ssa_wargame.experiments.sampling import estimate

GAME = load_game("capstone")


@pytest.mark.parametrize("name", [*LEVELS, *TALK, *TEAMS])
def test_a_file_is_small_and_was_made_by_the_config_of_its_name(name):
    config, scenario = load_training(name)
    origin = read_policy_file(force_file(name), scenario).header.origin
    assert type(config).model_validate_json(json.dumps(origin["config"])) == config
    assert origin["iterations"] == config.iterations
    assert name in TEAMS or config.exceptions
    assert force_file(name).stat().st_size < 900_000


def test_the_talker_learned_at_the_chances_of_the_best_arguments_for_all_but_stories():
    effects, best = GAME.scenario.effects, best_chances(GAME.scenario)
    real = {name: p for name, p in best.items() if effects[name].success.kind != "story"}
    assert load_policy(TALKER, GAME).talk == real


@pytest.mark.slow
def test_the_usual_force_loses_less_to_the_worst_effects_than_the_equilibrium_does():
    assert usual_player(GAME.scenario) == WARY
    worst = {name: best_chances(GAME.scenario)[name] for name in ("learn_target", "decoy")}
    assert one_exception(GAME, WARY, worst).with_one < 0.546 - 0.05  # the equilibrium's figure


def test_the_team_takes_the_usual_seat_in_the_campaign_and_can_be_carried_to_lost_reports():
    campaign, lossy = load_game("campaign"), load_game("campaign+heavy")
    assert able_player("mmd", campaign.scenario) == "mappo"
    assert able_player("mappo", lossy.scenario) == "doctrine"
    with pytest.raises(InputError, match=r"rules of campaign, .* train mappo "):
        load_policy("mappo", GAME)
    own, carried = (
        load_policy("mappo+carry", game).action_probabilities(game.new_initial_state().child(0))
        for game in (campaign, lossy)
    )
    assert carried == pytest.approx(own)


@pytest.mark.slow
@pytest.mark.parametrize("side", Side)
def test_each_side_of_the_team_beats_the_script_against_the_other(side):
    game = load_game("campaign")
    team, doctrine = (load_policy(name, game) for name in ("mappo", "doctrine"))
    scripted, learned = (
        estimate((sign(side) * scores_of(game, {side: own, side.opponent: team}, games)).tolist())
        for own, games in ((doctrine, 2500), (team, 20_000))
    )
    assert learned.low > scripted.high


def test_a_force_is_refused_under_other_rules():
    with pytest.raises(InputError, match=r"mmd-easy is trained for .* capstone.* train mmd-easy"):
        load_policy("mmd-easy", load_game("drill"))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "exceptions"), [*((name, 0) for name in FORCES), ("mmd", 0.2)])
def test_no_illegal_action_in_100_000_steps(name, exceptions):
    policy, dice = load_policy(name, GAME), np.random.default_rng(0)
    env = batch_env(games=1000, seed=0, exceptions=exceptions)
    batch = env.reset()
    for _ in range(100):
        chances = np.zeros(batch.action_mask.shape)
        for side in Side:
            own = batch.side == side
            rows = batch.observation[own], batch.action_mask[own]
            chances[own] = policy.tensor_probabilities(side, *rows)
        assert not chances[~batch.action_mask].any()
        batch = env.step(draw(chances, np.arange(env.games), dice))  # which refuses any


@pytest.mark.slow
def test_each_level_is_at_least_twice_as_exploitable_as_the_one_above():
    hard, medium, easy = (exploitability(GAME, load_policy(name, GAME)) for name in LEVELS)
    assert hard < 0.04 and 2 * hard < medium and 2 * medium < easy < 1.216  # uniform play's


@pytest.mark.slow
def test_mmd_beats_doctrine_under_random_exceptions():
    policy, doctrine = (load_policy(name, GAME) for name in ("mmd", "doctrine"))
    assert Sampled(GAME, 3000, instead=random_exceptions(0.15)).match(policy, doctrine).lead.low > 0
