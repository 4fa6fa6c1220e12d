"""A whole learner for `ssa-wargame train`: REINFORCE in self-play on the batch environment.

Copy it to start your own. From the project's folder:

    ssa-wargame train examples/reinforce.yaml

The command supplies the run's folder, logs, checkpoints and exact exploitability.
"""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import nn

from ssa_wargame.agents.learner import Figures, LearnerConfig, Positive, Schedule, Width
from ssa_wargame.agents.network import Layer, NetworkPolicy
from ssa_wargame.envs import ProximityGame, Side, ssa_proximity_v0


class Config(LearnerConfig):
    """These become keys of the YAML file, which is checked against them."""

    fixed = ("learner", "seed", "width")  # a resumed run may not change these

    games: Positive = 256
    width: Width = 32
    learning_rate: Schedule = Schedule(start=0.5, end=0.05)
    # Without a large entropy bonus the two sides chase each other in circles.
    entropy: Schedule = Schedule(start=0.5, end=0.1)

    def start(self, game: ProximityGame) -> AbstractContextManager["Reinforce"]:
        return nullcontext(Reinforce(self, game))


class Reinforce:
    def __init__(self, config: Config, game: ProximityGame) -> None:
        self.config, self.game = config, game
        self.env = env = ssa_proximity_v0.batch_env(game.scenario, config.games, auto_reset=False)
        torch.manual_seed(config.seed)
        # One network plays both sides, since the tensor says which side is looking.
        self.hidden = nn.Linear(env.observation_size, config.width)
        self.output = nn.Linear(config.width, env.num_actions)
        self.network = nn.Sequential(self.hidden, nn.ReLU(), self.output)
        nn.init.normal_(self.hidden.weight, std=0.3)  # the tensors are mostly zeros

    def iterate(self, iteration: int) -> Figures:
        """Play a batch of games to their end, and take one gradient step."""
        config, progress = self.config, iteration / self.config.iterations
        # A seed for each iteration makes a resumed run the same as an unbroken one.
        seed = config.seed << 32 | iteration
        dice = torch.Generator().manual_seed(seed * 0x9E3779B1 % 2**63)
        batch, returns, steps = self.env.reset(seed), np.zeros((config.games, 2)), []
        while len(live := np.flatnonzero(batch.side >= 0)):
            logits = self.network(torch.from_numpy(batch.observation[live]))
            illegal = torch.from_numpy(~batch.action_mask[live])
            logs = logits.masked_fill(illegal, -1e9).log_softmax(1)
            chosen = torch.multinomial(logs.exp(), 1, generator=dice)
            steps.append((live, batch.side[live], logs, chosen))
            actions = np.zeros(config.games, int)  # a game that is over ignores its action
            actions[live] = chosen[:, 0].numpy()
            batch = self.env.step(actions)
            returns += batch.rewards

        advantages = torch.from_numpy(returns - returns.mean(axis=0)).float()
        gain, entropy = torch.zeros(()), torch.zeros(())
        for live, sides, logs, chosen in steps:
            gain = gain + logs.gather(1, chosen)[:, 0] @ advantages[live, sides.astype(int)]
            entropy = entropy - (logs.exp() * logs).sum()
        loss = -(gain + config.entropy.at(progress) * entropy) / config.games
        optimiser = torch.optim.SGD(self.network.parameters(), config.learning_rate.at(progress))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        return {
            "loss": loss.item(),
            "red_score": returns[:, Side.RED].mean(),
            "decisions": sum(len(live) for live, *_ in steps),  # the samples, in a comparison
        }

    def policy(self) -> NetworkPolicy:
        """A copy that runs in NumPy, and that `play` and `evaluate` can load."""
        layers = [
            Layer(linear.weight.detach().numpy().copy(), linear.bias.detach().numpy().copy())
            for linear in (self.hidden, self.output)
        ]
        return NetworkPolicy(self.game, dict.fromkeys(Side, layers), "relu")

    def save(self, folder: Path) -> None:
        save_file(self.network.state_dict(), folder / "network.safetensors")

    def restore(self, folder: Path) -> None:
        self.network.load_state_dict(load_file(folder / "network.safetensors"))
