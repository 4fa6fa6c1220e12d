"""PPO and magnetic mirror descent on the batch environment, with networks for each side.

An iteration plays whole games, sums their advantages by information state and action, and then
minimises, over information states,

    − PPO's clipped objective − entropy × H(π) + barrier × KL(uniform ‖ π)
    + proximal × KL(π ‖ π_old) + magnet × KL(π ‖ π_magnet)

The second line is MMD's alone. The magnet has a short running average of π's weights, which damps
the circling of self-play. A longer average, which also removes noise, is what is exported.

Most of what a best response gains lies down lines that neither side plays, where the sides learn
too slowly for the magnet to damp them. `exploration` visits those, and `rare` steadies them.
"""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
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
from ..envs.interfaces.openspiel import Game
from .learner import Figures
from .learning.arenas import Arena, arenas_of, senses_of
from .learning.judging import by_actions, by_states
from .learning.opponents import Opponents
from .learning.rollout import Experience, Floats, play_out
from .learning.soap import Soap
from .learning.torch_config import MmdConfig, PpoConfig
from .learning.torch_networks import Mlp, chosen_device, chosen_precision
from .network import NetworkPolicy
from .policies.tactics import tactics_of
from .senses import Senses
from .talker import Talker

STATE_FILE = "learner.safetensors"
RAREST = 1e-30  # keeps the logarithm of a chance finite
HIGHEST_BARRIER = 0.06  # to which `rare` raises it. Much more hides what a deviation gains
WINDOW = 1 / 8  # the most of the run so far that a running average spans
LOGGED = ("policy_loss", "value_loss", "entropy", "kl", "clipped")


class ActorRows(NamedTuple):
    """One row for each information state."""

    tensors: Tensor
    weights: Tensor  # its visits, until `_learn` weighs them
    reach: Tensor  # the share of games that would come here without exploration
    masks: Tensor
    played: Tensor  # this and the rest by action: the log chances in the games
    gains: Tensor  # the positive advantages, summed and divided by the state's visits
    losses: Tensor  # the same for the negative ones


class CriticRows(NamedTuple):
    tensors: Tensor
    weights: Tensor  # as above, but this and the next are by the critic's output
    targets: Tensor


class Networks(nn.Module):
    """One side's."""

    def __init__(self, config: PpoConfig, senses: Senses, generator: torch.Generator) -> None:
        super().__init__()
        read = senses.inputs if config.critic == "view" else senses.state_size
        values = senses.outputs if config.critic == "action" else 1
        self.actor = Mlp([senses.inputs, *config.hidden_layers, senses.outputs], generator)
        self.critic = Mlp([read, *config.critic_layers, values], generator)
        self.actor.weights[0].data[:, senses.unheeded()] = 0
        self.actor.biases[-1].data[0] = senses.idle_logit
        self.average = deepcopy(self.actor).requires_grad_(False)
        self.magnet = deepcopy(self.average)


class TorchLearner:
    """Self-play, or with `rivals`, only the sides that meet them."""

    def __init__(
        self, config: PpoConfig, game: Game, rivals: Sequence[Opponents] = (), each: Any = map
    ) -> None:
        """`each` maps a function over things that can be worked on at the same time."""
        self.config, self.game, self._each = config, game, each
        self.device = chosen_device(config.device)
        self._precision = chosen_precision(config.precision, self.device)
        self._senses = {side: senses_of(config, game, side) for side in Side}
        self._sides = sorted(rival.side.opponent for rival in rivals) or list(Side)
        self._arenas = arenas_of(config, game, rivals)
        self._mmd = config if isinstance(config, MmdConfig) else None
        generator = torch.Generator().manual_seed(config.seed)
        self.networks = {side: Networks(config, self._senses[side], generator) for side in Side}
        self._all = nn.ModuleDict({s.key: n for s, n in self.networks.items()}).to(self.device)
        trained = [p for p in self._all.parameters() if p.requires_grad]
        self._optimiser = Soap(trained, config.momentum)

    def iterate(self, iteration: int) -> Figures:
        config, began = self.config, perf_counter()
        # Dice that depend on the iteration alone leave no random state for a checkpoint to keep.
        dice = np.random.default_rng([config.seed, iteration])
        progress = (iteration - 1) / max(1, config.iterations - 1)
        self._optimiser.param_groups[0]["lr"] = config.value(config.learning_rate, progress)
        arenas = [arena for arena in self._arenas if progress >= arena.after]
        scores, rows = zip(*self._each(self._play, arenas, dice.spawn(len(arenas))), strict=True)
        met = {side: [each[side] for each in rows if side in each] for side in self._sides}

        def learn(side: Side, dice: np.random.Generator) -> dict[str, float]:
            logged = np.zeros(len(LOGGED))
            if met[side]:  # Blue may have ended every game before Red's first order
                actor_rows, critic_rows = map(_joined, zip(*met[side], strict=True))
                logged = self._learn(side, actor_rows, critic_rows, progress, dice)
            self._update_averages(self.networks[side], iteration)
            return {f"{side.key}_{k}": v for k, v in zip(LOGGED, logged.tolist(), strict=True)}

        figures = {"red_score": float(np.concatenate(scores).mean())}
        for logged in self._each(learn, self._sides, dice.spawn(len(self._sides))):
            figures |= logged
        visits = [actor.weights for own in met.values() for actor, _ in own]
        decisions = sum(int(each.double().sum()) for each in visits)
        return figures | {
            "decisions": decisions,
            "information_states": sum(map(len, visits)),
            "decisions_per_second": decisions / (perf_counter() - began),
        }

    def policy(self) -> Any:
        config, game = self.config, self.game
        layers = {side: networks.average.exported() for side, networks in self.networks.items()}
        if config.control == "asset":
            return tactics_of(game.scenario).team(game, layers, config.sees, "relu")
        return (
            Talker(game, layers, config.talk)
            if config.talk
            else NetworkPolicy(game, layers, "relu")
        )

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

    def _play(
        self, arena: Arena, dice: np.random.Generator
    ) -> tuple[Floats, dict[Side, tuple[ActorRows, CriticRows]]]:
        env, fixed, _ = arena
        options = self.config.critic != "view", self.config.exploration
        learners = {
            side: Experience(self._senses[side], partial(self._chances, side), *options)
            for side in ([fixed.side.opponent] if fixed else Side)
        }
        rival = {fixed.side: fixed.seated(env, dice)} if fixed else {}
        scores = play_out(env, {**learners, **rival}, dice)
        return scores, self._rows({s: met for s, met in learners.items() if met.steps}, scores)

    @torch.no_grad()
    def _rows(
        self, experience: Mapping[Side, Experience], scores: Floats
    ) -> dict[Side, tuple[ActorRows, CriticRows]]:
        config, networks, rows = self.config, self.networks, {}
        seen = {side: self._inputs(met.tensors) for side, met in experience.items()}
        states = {s: self._inputs(m.states) if m.states else seen[s] for s, m in experience.items()}
        values = {side: networks[side].critic(own).cpu().numpy() for side, own in states.items()}
        judge = by_actions if config.critic == "action" else by_states
        for side, found in judge(experience, values, scores, config.gae_lambda).items():
            met = experience[side]
            masks, made = self._moved(np.concatenate(met.masks)), met.decisions
            played = self._moved(np.concatenate(met.chances)).clamp_min(RAREST).log()
            reach = self._floats(np.bincount(made.row, made.reach) / config.games)
            visits, gains, losses, draws, errors = map(self._floats, found)
            rows[side] = (
                ActorRows(seen[side], visits, reach, masks, played, gains, losses),
                CriticRows(states[side], draws, self._moved(values[side]) + errors),
            )
        return rows

    def _learn(
        self,
        side: Side,
        actor_rows: list[Tensor],
        critic_rows: list[Tensor],
        progress: float,
        dice: np.random.Generator,
    ) -> NDArray[np.float64]:
        """Take the gradient steps, and return the means of LOGGED."""
        config, networks = self.config, self.networks[side]
        count = min(config.minibatches, len(actor_rows[0]))
        for columns in (actor_rows, critic_rows):
            weights = columns[1] ** config.visit_power
            columns[1] = weights / weights.sum()
        logged = torch.zeros(len(LOGGED), device=self.device)
        for _ in range(config.epochs):
            shares = (self._shuffled(rows, count, dice) for rows in (actor_rows, critic_rows))
            for rows, (states, weights, targets) in zip(*shares, strict=True):
                policy_loss, *rest = self._policy_loss(networks, ActorRows(*rows), progress)
                value_loss = (weights * (networks.critic(states) - targets).square()).sum()
                networks.zero_grad()
                (count * (policy_loss + value_loss)).backward()
                self._optimiser.move(networks.parameters())
                logged += torch.stack([policy_loss, value_loss, *rest]).detach()
        return logged.cpu().numpy() / config.epochs

    def _policy_loss(self, networks: Networks, rows: ActorRows, progress: float) -> list[Tensor]:
        """The loss, and for the log the entropy, the KL from π_old and the share clipped."""
        config, mmd, clip = self.config, self._mmd, self.config.clip
        logs = networks.actor.log_chances(rows.tensors, rows.masks, mmd.natural if mmd else 0)
        chances, change = logs.exp(), logs - rows.played
        ratio = change.exp()
        # Which way PPO clips depends only on an advantage's sign, so the two sums lose nothing.
        objective = rows.gains * ratio.clamp(max=1 + clip) + rows.losses * ratio.clamp(min=1 - clip)
        cost = config.value(config.entropy, progress) * logs
        if mmd:
            cost = cost + mmd.proximal * change
        if mmd and mmd.magnet:
            cost = cost + mmd.magnet * (
                logs - networks.magnet.log_chances(rows.tensors, rows.masks)
            )
        least = config.value(config.barrier, progress)
        raised = least * (config.rare / rows.reach.clamp_min(RAREST)).sqrt()
        height = raised.clamp(least, max(least, HIGHEST_BARRIER))[:, None]
        barrier = height * rows.masks / rows.masks.sum(1, True)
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

    def _inputs(self, pieces: Sequence[NDArray[Any]]) -> Tensor:
        return torch.cat([self._moved(piece).to(self._precision) for piece in pieces])

    def _floats(self, array: NDArray[Any]) -> Tensor:
        return self._moved(array.astype(np.float32))

    def _moved(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.device)


def _joined(parts: Sequence[Sequence[Tensor]]) -> list[Tensor]:
    return [torch.cat(own) if len(own) > 1 else own[0] for own in zip(*parts, strict=True)]


@contextmanager
def learning(
    config: PpoConfig, game: Game, rivals: Sequence[Opponents] = ()
) -> Iterator[TorchLearner]:
    """A new learner, with torch held to the config's threads for as long as it is in use.

    Two lanes, each with half of the threads, keep the cores far busier than one would.
    """
    threads, lanes = torch.get_num_threads(), min(config.threads, len(Side))
    torch.set_num_threads(config.threads // lanes)
    try:
        with ThreadPoolExecutor(lanes) as pool:
            yield TorchLearner(config, game, rivals, pool.map if lanes > 1 else map)
    finally:
        torch.set_num_threads(threads)


def learned_response(
    config: PpoConfig,
    game: Game,
    side: Side,
    opponents: Sequence[Any],
    weights: Sequence[float] | None = None,
) -> Any:
    """Train one side against a fixed mixture of policies. Its other side is left untrained."""
    with learning(config, game, [Opponents(game, side.opponent, opponents, weights)]) as learner:
        for iteration in range(1, config.iterations + 1):
            learner.iterate(iteration)
        if not (policy := learner.policy()).finite:
            raise InputError("Training a best response diverged. Lower the learning rate.")
        return policy
