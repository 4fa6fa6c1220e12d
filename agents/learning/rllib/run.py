"""RLlib's PPO as a learner: whom it plays, where it runs, and its checkpoints."""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core import COMPONENT_RL_MODULE
from ray.rllib.utils.metrics import LEARNER_RESULTS
from safetensors.torch import load, save
from tree import map_structure

from ....envs.core import InputError, Scenario, Side
from ....envs.core.saving import write_whole
from ....envs.interfaces.openspiel import Game
from ...learner import Exportable, Figures
from ...network import NetworkPolicy
from ...ray_cluster import ray_cluster
from ...rllib_runner import Layers, Wave, WaveRunner
from .config import WAVE, RllibConfig
from .ppo import GAMES, WavePPO, ppo_config
from .ray_in_process import ray_in_process

# RLlib's own checkpoints are pickles, so the tensors are saved here instead.
TENSORS, AVERAGE = "tensors.safetensors", "average.safetensors"
LOGGED = {"loss": "total_loss", "entropy": "entropy"}


class RllibRun:
    """A run in progress. All its dice come from the seed and the iteration's number."""

    def __init__(self, algorithm: WavePPO, config: RllibConfig, game: Game) -> None:
        self.algorithm, self._config, self._game = algorithm, config, game
        self.league: list[Layers] = []
        self._average = self._actors()

    @staticmethod
    def settings(config: RllibConfig, scenario: Scenario, workers: int) -> PPOConfig:
        return ppo_config(config, scenario, workers)

    def iterate(self, iteration: int) -> Figures:
        dice = np.random.default_rng([self._config.seed, iteration])
        self.algorithm.plan(iteration, self.waves(iteration, dice))
        result = self.algorithm.train()
        self._recruit(iteration, dice)
        # A plain mean at first, so that the untrained weights leave no trace.
        share = max(self._config.averaging, 1 / iteration)
        self._average = map_structure(
            lambda old, new: (1 - share) * old + share * new, self._average, self._actors()
        )
        figures = {name: float(value) for name, value in sorted(result[GAMES].items())}
        for side in self._config.sides:
            learned = result[LEARNER_RESULTS].get(side.key, {})  # Red may never have moved
            figures |= {f"{side.key}_{k}": float(learned.get(v, 0)) for k, v in LOGGED.items()}
        return figures

    def waves(self, iteration: int, dice: np.random.Generator) -> list[Wave]:
        """Waves come in pairs, so that each side meets each opponent as often."""
        config, waves = self._config, list[Wave]()
        fixed = config.opponent.share if config.opponent else 0.0
        past = config.league.share if config.league and self.league else 0.0
        pairs = config.games // (2 * WAVE)
        for place in (np.arange(pairs) + dice.random()) / pairs:
            opponent: str | Layers | None = None
            if config.opponent and place < fixed:
                opponent = config.opponent.policy
            elif place < fixed + past:
                opponent = self.league[dice.integers(len(self.league))]
            for side in (config.sides[0], config.sides[-1]):
                seed = (config.seed, iteration, len(waves) + 1)
                waves.append(Wave(seed) if opponent is None else Wave(seed, (side,), opponent))
        return waves

    def _recruit(self, iteration: int, dice: np.random.Generator) -> None:
        """Keep an even sample of all the copies so far."""
        league = self._config.league
        if not league or iteration % league.every:
            return
        if len(self.league) < league.size:
            self.league.append(self._actors())
        elif (place := dice.integers(iteration // league.every)) < league.size:
            self.league[place] = self._actors()

    def policy(self) -> Exportable:
        return self._network(self._average)

    def _network(self, layers: Layers) -> Exportable:
        return NetworkPolicy(self._game, layers)

    def _layers_in(self, path: Path) -> Layers:
        return NetworkPolicy.load(path, self._game).layers

    def _actors(self) -> Layers:
        sides = self._config.sides
        return {side: self.algorithm.get_module(side.key).actor_layers() for side in sides}

    def save(self, folder: Path) -> None:
        learner, tensors = self._learner(), dict[str, torch.Tensor]()
        for side in Side:
            moments = learner.get_optimizer(side.key).state
            for name, weight in learner.module[side.key].named_parameters():
                parts = {"weight": weight.detach(), **moments.get(weight, {})}
                tensors |= {f"{side.key}/{name}/{part}": value for part, value in parts.items()}
        write_whole(folder / TENSORS, save(tensors))
        self.policy().save(folder / AVERAGE, {})
        for place, layers in enumerate(self.league):
            self._network(layers).save(folder / f"past-{place:03}.safetensors", {})

    def restore(self, folder: Path) -> None:
        learner = self._learner()
        for key, value in load((folder / TENSORS).read_bytes()).items():
            side, name, part = key.split("/")
            weight = learner.module[side].get_parameter(name)
            if part == "weight":
                weight.data.copy_(value)
            else:
                learner.get_optimizer(side).state[weight][part] = value.clone()
        weights = self.algorithm.learner_group.get_weights()
        self.algorithm.env_runner.set_state({COMPONENT_RL_MODULE: weights})
        self._average = self._layers_in(folder / AVERAGE)
        past = sorted(folder.glob("past-*.safetensors"))
        self.league = [self._layers_in(path) for path in past]

    def _learner(self) -> Any:
        (result,) = self.algorithm.learner_group.foreach_learner(lambda learner: learner)
        return result.get()


@contextmanager
def rllib_run(
    config: RllibConfig, game: Game, kind: type[RllibRun] = RllibRun
) -> Iterator[RllibRun]:
    with ExitStack() as stack:
        stack.callback(torch.set_num_threads, torch.get_num_threads())
        # One thread suits networks this small, and makes a seed give one result on any core count.
        torch.set_num_threads(1)
        if config.address:
            workers = _workers(config, stack.enter_context(ray_cluster(config.address)))
        else:
            workers = 0
            stack.enter_context(ray_in_process())
        algorithm = kind.settings(config, game.scenario, workers).build_algo()
        stack.callback(algorithm.stop)
        if config.opponent and workers:
            _check_opponent(algorithm, config.opponent.policy)
        # Otherwise a quarter of the time goes on the collector's walks through torch and Ray.
        gc.freeze()
        stack.callback(gc.unfreeze)
        yield kind(algorithm, config, game)


def _workers(config: RllibConfig, free: int) -> int:
    workers = min(config.workers or max(1, free), config.games // WAVE)
    if workers > free:
        raise InputError(
            f"workers: {workers} are needed, and the cluster at {config.address} has {free} free "
            "CPUs. Ask for fewer, or add a node."
        )
    return workers


def _check_opponent(algorithm: WavePPO, spec: str) -> None:
    def problem(runner: WaveRunner) -> str | None:
        try:
            runner.opponent(spec, Side.RED)
        except InputError as error:
            return str(error)
        return None

    for found in algorithm.env_runner_group.foreach_env_runner(problem, local_env_runner=False):
        if found:
            raise InputError(f"opponent.policy: every node needs it, and on one of them: {found}")
