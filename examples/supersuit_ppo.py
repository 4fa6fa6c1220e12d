"""SuperSuit's vector route: one Stable-Baselines3 PPO plays every agent, in many games at once.

    pip install stable-baselines3 supersuit
    python examples/supersuit_ppo.py

SuperSuit needs one Box and one Discrete space for all agents, and passes on no masks. `FlatEnv`
gives it those, and plays an illegal action as a legal one. With `control="asset"` the same code
trains a team, though only a model of whole sides can be measured or stored as a policy.
"""

from pathlib import Path

import supersuit
from stable_baselines3 import PPO
from stable_baselines3.common.utils import set_random_seed

from ssa_wargame.agents import save_policy
from ssa_wargame.envs import load_game, ssa_proximity_v0
from ssa_wargame.envs.interfaces.flat import FlatEnv
from ssa_wargame.experiments.exploitability import exploitability

SCENARIO = "drill"


def train(
    scenario: str = SCENARIO, control: str = "side", steps: int = 60_000, seed: int = 0
) -> PPO:
    env = FlatEnv(ssa_proximity_v0.parallel_env(scenario, control=control))
    one_game = supersuit.pettingzoo_env_to_vec_env_v1(env)
    games = supersuit.concat_vec_envs_v1(one_game, 16, base_class="stable_baselines3")
    # SuperSuit's environments lack the `seed` method that PPO(seed=...) would call.
    set_random_seed(seed)
    games.venv.reset(seed=seed)
    model = PPO(
        "MlpPolicy",
        games,
        n_steps=64,
        batch_size=512,
        n_epochs=4,
        learning_rate=0.002,
        gamma=1.0,
        ent_coef=0.05,
    )
    return model.learn(steps)


if __name__ == "__main__":
    game, model = load_game(SCENARIO), train()
    print(f"Exploitability {exploitability(game, model):.3f}")
    print("Wrote", save_policy(model, game, Path("supersuit.safetensors")))
