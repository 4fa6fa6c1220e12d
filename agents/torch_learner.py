"""PPO and magnetic mirror descent on the batch environment, with networks for each side.

An iteration plays whole games, sums their advantages by information state and action, and then
minimises, over information states,

    − PPO's clipped objective − entropy × H(π) + barrier × KL(uniform ‖ π)
    + proximal × KL(π ‖ π_old) + magnet × KL(π ‖ π_magnet)

The second line is MMD's alone. The magnet has a short running average of π's weights, which damps
the circling of self-play. A longer average, which also removes noise, is what is exported.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load, save
from torch import Tensor, nn

from ..envs.core import InputError, Side
from ..envs.core.saving import write_whole
from ..envs.interfaces.batch import BatchEnv
from ..envs.interfaces.makers import batch_env
from ..envs.interfaces.openspiel import Game
from ..envs.tensors import layout_of
from .learner import Figures
from .learning.opponents import Opponents
from .learning.rollout import Decisions, Experience, advantages, play_out, sign
from .learning.soap import Soap
from .learning.torch_config import MmdConfig, PpoConfig
from .learning.torch_networks import Mlp, chosen_device, chosen_precision
from .network import NetworkPolicy
from .solver.memory import check_scenario

STATE_FILE = "learner.safetensors"
RAREST = 1e-30  # keeps the logarithm of a chance finite
WINDOW = 1 / 8  # the most of the run so far that a running average spans
LOGGED = ("policy_loss", "value_loss", "entropy", "kl", "clipped")


class ActorRows(NamedTuple):
    """One row for each information state."""

    tensors: Tensor
    masks: Tensor
    weights: Tensor
    played: Tensor  # this and the rest by action: the log chances in the games
    gains: Tensor  # the positive advantages, summed and divided by the state's visits
    losses: Tensor  # the same for the negative ones
    magnet: Tensor  # log chances


class CriticRows(NamedTuple):
    tensors: Tensor
    weights: Tensor
    targets: Tensor


class Networks(nn.Module):
    """One side's."""

    def __init__(self, config: PpoConfig, game: Game, generator: torch.Generator) -> None:
        super().__init__()
        layout = layout_of(game.engine)
        views = 2 if config.critic == "state" else 1
        self.actor = Mlp([layout.size, *config.hidden_layers, game.engine.num_actions], generator)
        self.critic = Mlp([views * layout.size, *config.critic_layers, 1], generator)
        # Until it has learned otherwise, a network takes no notice that there was an exception.
        parts = layout.parts(np.arange(layout.size))
        for name in {"exceptions", "drained", "learned"} & parts.keys():
            self.actor.weights[0].data[:, parts[name].ravel()] = 0
        self.average = deepcopy(self.actor).requires_grad_(False)
        self.magnet = deepcopy(self.average)


class TorchLearner:
    """Self-play, or with `opponents`, the other side alone against them."""

    def __init__(self, config: PpoConfig, game: Game, opponents: Opponents | None = None) -> None:
        self.config, self.game, self._opponents = config, game, opponents
        self.device = chosen_device(config.device)
        self._precision = chosen_precision(config.precision, self.device)
        self._sides = [opponents.side.opponent] if opponents else list(Side)
        self._envs = _environments(config, game)
        self._mmd = config if isinstance(config, MmdConfig) else None
        generator = torch.Generator().manual_seed(config.seed)
        self.networks = {side: Networks(config, game, generator) for side in Side}
        self._all = nn.ModuleDict({s.key: n for s, n in self.networks.items()}).to(self.device)
        trained = [p for p in self._all.parameters() if p.requires_grad]
        self._optimiser = Soap(trained, config.momentum)

    def iterate(self, iteration: int) -> Figures:
        config, fixed, began = self.config, self._opponents, perf_counter()
        # Dice that depend on the iteration alone leave no random state for a checkpoint to keep.
        dice = np.random.default_rng([config.seed, iteration])
        progress = (iteration - 1) / max(1, config.iterations - 1)
        self._optimiser.param_groups[0]["lr"] = config.value(config.learning_rate, progress)
        excepting = config.exceptions and progress >= config.exceptions.after
        envs = self._envs if excepting else self._envs[:1]
        experience, scores = play_out(
            envs,
            {side: partial(self._chances, side) for side in self._sides},
            {fixed.side: fixed.seated(envs, dice)} if fixed else {},
            dice,
            whole_state=config.critic == "state",
        )
        figures = {"red_score": float(scores.mean())}
        for side, met in experience.items():
            logged = np.zeros(len(LOGGED))
            if met.steps:  # Blue may have ended every game before Red's first order
                rows = self._rows(met, sign(side) * scores)
                logged = self._learn(side, *rows, progress, dice)
            figures |= {f"{side.key}_{k}": v for k, v in zip(LOGGED, logged.tolist(), strict=True)}
            self._update_averages(self.networks[side], iteration)
        decisions = sum(len(step.game) for met in experience.values() for step in met.steps)
        return figures | {
            "decisions": decisions,
            "information_states": sum(len(t) for met in experience.values() for t in met.tensors),
            "decisions_per_second": decisions / (perf_counter() - began),
        }

    def policy(self) -> NetworkPolicy:
        layers = {side: networks.average.exported() for side, networks in self.networks.items()}
        return NetworkPolicy(self.game, layers, "relu")

    def save(self, folder: Path) -> None:
        moments = {
            f"soap.{number}.{name}": tensor
            for number, state in self._optimiser.state_dict()["state"].items()
            for name, tensor in state.items()
        }
        write_whole(folder / STATE_FILE, save(self._all.state_dict() | moments))

    def restore(self, folder: Path) -> None:
        tensors = load((folder / STATE_FILE).read_bytes())
        moments: dict[int, dict[str, Tensor]] = {}
        for key in [key for key in tensors if key.startswith("soap.")]:
            _, number, name = key.split(".")
            moments.setdefault(int(number), {})[name] = tensors.pop(key).clone()
        self._all.load_state_dict(tensors)
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})

    @torch.no_grad()
    def _chances(self, side: Side, tensors: NDArray[Any], masks: NDArray[Any]) -> NDArray[Any]:
        actor = self.networks[side].actor
        chances = actor.log_chances(self._inputs([tensors]), self._moved(masks)).exp().cpu().numpy()
        # A network that has diverged still plays legally, so that its loss is what reports it.
        return chances if np.isfinite(chances).all() else masks.astype(np.float32)

    @torch.no_grad()
    def _rows(self, met: Experience, returns: NDArray[np.float64]) -> tuple[ActorRows, CriticRows]:
        config, networks = self.config, self.networks[met.side]
        tensors, masks = self._inputs(met.tensors), self._moved(np.concatenate(met.masks))
        states = self._inputs(met.states) if met.whole_state else tensors
        values = networks.critic(states)[:, 0].cpu().numpy()
        advantage = advantages(met.steps, values, returns, config.gae_lambda)
        _, row, action, state_row, _ = Decisions(*map(np.concatenate, zip(*met.steps, strict=True)))

        visits, state_visits = np.bincount(row), np.bincount(state_row)
        cell = row * masks.shape[1] + action
        gains, losses = (
            np.bincount(cell, part, masks.numel()).reshape(masks.shape) / visits[:, None]
            for part in (np.maximum(advantage, 0), np.minimum(advantage, 0))
        )
        played = self._moved(np.concatenate(met.chances)).clamp_min(RAREST).log()
        magnet = networks.magnet.log_chances(tensors, masks) if self._mmd else played
        targets = values + np.bincount(state_row, advantage) / state_visits
        sums = self._floats(gains), self._floats(losses)
        return (
            ActorRows(tensors, masks, self._weights(visits), played, *sums, magnet),
            CriticRows(states, self._weights(state_visits), self._floats(targets)),
        )

    def _learn(
        self,
        side: Side,
        actor_rows: ActorRows,
        critic_rows: CriticRows,
        progress: float,
        dice: np.random.Generator,
    ) -> NDArray[np.float64]:
        """Take the gradient steps, and return the means of LOGGED."""
        config, networks = self.config, self.networks[side]
        count = min(config.minibatches, len(actor_rows.tensors))
        logged = torch.zeros(len(LOGGED), device=self.device)
        for _ in range(config.epochs):
            shares = (self._shuffled(rows, count, dice) for rows in (actor_rows, critic_rows))
            for rows, (states, weights, targets) in zip(*shares, strict=True):
                policy_loss, *rest = self._policy_loss(networks.actor, ActorRows(*rows), progress)
                value_loss = weights @ (networks.critic(states)[:, 0] - targets).square()
                self._optimiser.zero_grad()
                (count * (policy_loss + value_loss)).backward()
                self._optimiser.step()
                logged += torch.stack([policy_loss, value_loss, *rest]).detach()
        return logged.cpu().numpy() / config.epochs

    def _policy_loss(self, actor: Mlp, rows: ActorRows, progress: float) -> list[Tensor]:
        """The loss, and for the log the entropy, the KL from π_old and the share clipped."""
        config, mmd, clip = self.config, self._mmd, self.config.clip
        logs = actor.log_chances(rows.tensors, rows.masks, mmd.natural if mmd else 0)
        chances, change = logs.exp(), logs - rows.played
        ratio = change.exp()
        # Which way PPO clips depends only on an advantage's sign, so the two sums lose nothing.
        objective = rows.gains * ratio.clamp(max=1 + clip) + rows.losses * ratio.clamp(min=1 - clip)
        cost = config.value(config.entropy, progress) * logs
        if mmd:
            cost = cost + mmd.proximal * change + mmd.magnet * (logs - rows.magnet)
        barrier = config.value(config.barrier, progress) * rows.masks / rows.masks.sum(1, True)
        loss = (rows.weights @ (chances * cost - barrier * logs - objective)).sum()
        with torch.no_grad():
            terms = (-logs, change, (ratio - 1).abs() > clip)
            return [loss, *((rows.weights @ (chances * term)).sum() for term in terms)]

    def _update_averages(self, networks: Networks, iteration: int) -> None:
        share = 1 / (1 + WINDOW * (iteration - 1))
        networks.average.follow(networks.actor, max(self.config.averaging, share))
        if self._mmd:
            networks.magnet.follow(networks.actor, max(self._mmd.magnet_rate, share))

    def _shuffled(
        self, rows: Sequence[Tensor], count: int, dice: np.random.Generator
    ) -> Iterator[Sequence[Tensor]]:
        if count == 1:
            yield rows
            return
        for share in self._moved(dice.permutation(len(rows[0]))).tensor_split(count):
            yield [column.index_select(0, share) for column in rows]

    def _weights(self, visits: NDArray[np.intp]) -> Tensor:
        weights = visits**self.config.visit_power
        return self._floats(weights / weights.sum())

    def _inputs(self, pieces: Sequence[NDArray[Any]]) -> Tensor:
        return torch.cat([self._moved(piece).to(self._precision) for piece in pieces])

    def _floats(self, array: NDArray[Any]) -> Tensor:
        return self._moved(array.astype(np.float32))

    def _moved(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.device)


def _environments(config: PpoConfig, game: Game) -> list[BatchEnv]:
    make = partial(batch_env, game.scenario, auto_reset=False)
    try:
        check_scenario(game.engine)
        envs = [make(config.games)]
    except InputError:  # too large for tables
        envs = [make(config.games, tables=False)]
    if (extra := config.exceptions) and game.scenario.effects:
        envs.append(make(extra.games, exceptions=extra.chance))
    return envs


@contextmanager
def learning(
    config: PpoConfig, game: Game, opponents: Opponents | None = None
) -> Iterator[TorchLearner]:
    """A new learner, with torch held to the config's threads for as long as it is in use."""
    threads = torch.get_num_threads()
    torch.set_num_threads(config.threads)
    try:
        yield TorchLearner(config, game, opponents)
    finally:
        torch.set_num_threads(threads)


def learned_response(
    config: PpoConfig,
    game: Game,
    side: Side,
    opponents: Sequence[Any],
    weights: Sequence[float] | None = None,
) -> NetworkPolicy:
    """Train one side against a fixed mixture of policies. Its other side is left untrained."""
    with learning(config, game, Opponents(game, side.opponent, opponents, weights)) as learner:
        for iteration in range(1, config.iterations + 1):
            learner.iterate(iteration)
        if not (policy := learner.policy()).finite:
            raise InputError("Training a best response diverged. Lower the learning rate.")
        return policy
