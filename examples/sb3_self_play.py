"""Stable-Baselines3 in self-play: a MaskablePPO for each side, which take turns to learn.

    pip install sb3-contrib
    python examples/sb3_self_play.py

PettingZoo's SB3 tutorial makes one learner of all the agents, and pays only the one that moved
last. Here that is always Blue. So each side has its own Gymnasium environment instead, in which
the other is part of the world, and every game ends with that side's own reward.
"""

from pathlib import Path

from sb3_contrib import MaskablePPO

from ssa_wargame.agents import save_policy
from ssa_wargame.envs import load_game, ssa_proximity_v0
from ssa_wargame.experiments.exploitability import exploitability

SCENARIO = "drill"


def train(rounds: int = 12, steps: int = 512, seed: int = 0) -> dict[str, MaskablePPO]:
    models = {
        side: MaskablePPO(
            "MultiInputPolicy",
            ssa_proximity_v0.gym_env(side, "random", SCENARIO),
            n_steps=steps,
            batch_size=128,
            n_epochs=4,
            learning_rate=0.002,
            gamma=1.0,
            ent_coef=0.15,  # with less, the two sides chase each other in circles
            seed=seed,
        )
        for side in ("blue", "red")
    }
    for side, other in (("blue", "red"), ("red", "blue")):
        # The opponent is the other model itself, so it is always as it has last learned.
        models[side].set_env(ssa_proximity_v0.gym_env(side, models[other], SCENARIO))
        models[side].set_random_seed(seed)
    for _ in range(rounds):
        for model in models.values():
            model.learn(steps, reset_num_timesteps=False)
    return models


if __name__ == "__main__":
    game, models = load_game(SCENARIO), train()
    print(f"Exploitability {exploitability(game, models):.3f}")
    print("Wrote", save_policy(models, game, Path("sb3.safetensors")))
