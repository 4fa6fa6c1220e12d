"""Policy-space response oracles (Lanctot et al., arXiv 1711.00832), with an exact payoff table.

Each side keeps a population, which starts as uniform play. An iteration adds each side's best
response to the other's mixture, and weighs the populations again. A member is kept as its
realization plan: payoffs are linear in plans, and a weighted sum of plans is the one policy that
plays as the mixture does.
"""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load, save
from scipy import sparse

from ...envs.core import Side
from ...envs.core.saving import write_whole
from ...envs.interfaces.openspiel import Game
from ..learner import Figures, Learner
from ..solver.form import form_of
from ..solver.policy import SolvedPolicy
from ..solver.policy_strategy import strategy_of
from ..solver.sequences import Vector
from ..solver.solution import Solution
from .meta_game import Weights, nash_weights
from .psro_config import PsroConfig

POPULATION = "population.safetensors"
PARTS = ("data", "indices", "indptr")


class Mixture(SolvedPolicy):
    """The populations' mixtures as one policy, which is saved as the solver's are."""

    @property
    def finite(self) -> bool:
        return all(np.isfinite(strategy).all() for strategy in self.solution.profile)

    def save(self, path: Path, origin: dict[str, Any]) -> None:
        self.solution.save(path, self.game.scenario, origin)


class Psro:
    def __init__(self, config: PsroConfig, game: Game) -> None:
        self._config, self._game, self._form = config, game, form_of(game.engine)
        # One row for each member. An exact response reaches few sequences, so rows are sparse.
        self.plans = [sparse.csr_array((0, own.size)) for own in self._form.sequences]
        self.table = np.zeros((0, 0))  # Red's score, Blue's members by Red's
        for side in Side:
            self._add(side, self._form.sequences[side].uniform())
        self._weigh()

    def iterate(self, iteration: int) -> Figures:
        mixture = self.policy()
        responses = [self._response(side, mixture, iteration) for side in Side]
        blue, red = mixture.solution.profile
        value = float(self.weights[0] @ self.table @ self.weights[1])
        gains = (
            value - self._form.value((responses[0], red)),
            self._form.value((blue, responses[1])) - value,
        )
        for side in Side:
            self._add(side, responses[side])
        self._weigh()
        figures = {"red_score": value}
        for side in Side:
            figures[f"{side.key}_gain"] = gains[side]
            figures[f"{side.key}_members"] = self.table.shape[side]
            figures[f"{side.key}_support"] = int(np.count_nonzero(self.weights[side]))
        return figures

    def _response(self, side: Side, mixture: Mixture, iteration: int) -> Vector:
        if (learned := self._config.learned_responses) is None:
            return self._form.best_response(side, mixture.solution.profile[side.opponent])
        from ..torch_learner import learned_response

        seed = int(np.random.default_rng([self._config.seed, iteration, side]).integers(2**31))
        settings = learned.model_copy(update={"seed": seed})
        network = learned_response(settings, self._game, side, [mixture])
        return strategy_of(network, self._game, self._form, side)

    def _add(self, side: Side, strategy: Vector) -> None:
        form, other = self._form, side.opponent
        with form.lock:
            form.trees[side].realise(strategy)
            plan = sparse.csr_array(form.trees[side].work[None, : form.sequences[side].size])
            form.multiply(other)
            scores = self.plans[other] @ form.trees[other].work[: form.sequences[other].size]
        if side is Side.BLUE:
            self.table = np.vstack([self.table, scores])
        else:
            self.table = np.column_stack([self.table, -scores])
        self.plans[side] = sparse.vstack([self.plans[side], plan], format="csr")

    def _weigh(self) -> None:
        blue, red = (np.full(members, 1 / members) for members in self.table.shape)
        nash = self._config.weights == "nash"
        self.weights: Weights = nash_weights(self.table) if nash else (blue, red)

    def policy(self) -> Mixture:
        sequences = self._form.sequences
        blue, red = (sequences[s].normalised(self.weights[s] @ self.plans[s]) for s in Side)
        return Mixture(self._game, Solution(sequences, (blue, red)))

    def save(self, folder: Path) -> None:
        arrays = {f"{s.key}.{part}": getattr(self.plans[s], part) for s in Side for part in PARTS}
        write_whole(folder / POPULATION, save(arrays | {"table": np.ascontiguousarray(self.table)}))

    def restore(self, folder: Path) -> None:
        arrays = load((folder / POPULATION).read_bytes())
        self.table = arrays["table"]
        self.plans = [
            sparse.csr_array(
                tuple(arrays[f"{side.key}.{part}"] for part in PARTS),
                shape=(self.table.shape[side], self._form.sequences[side].size),
            )
            for side in Side
        ]
        self._weigh()


def started(config: PsroConfig, game: Game) -> AbstractContextManager[Learner]:
    return nullcontext(Psro(config, game))
