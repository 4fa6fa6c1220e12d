"""The ways to score policies. Every command that evaluates is made of these.

`Exact` asks a policy at every decision that it can reach, and sums over the whole game. `Sampled`
and `Batched` play games, for a scenario that is too large for that, or a policy that is too slow.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...agents.learning.opponents import scores_of
from ...agents.solver.memory import check_scenario
from ...agents.solver.stored_solutions import known_solution
from ...envs.core import InputError, Side
from ...envs.interfaces.openspiel import Game
from ...envs.tables import check_two_sides
from ..sampling import Estimate, Instead, estimate, game_seed, played

if TYPE_CHECKING:
    from ...agents.solver.form import Evaluation

KEPT_STRATEGIES = 32  # each has a number for every sequence
Scores = NDArray[np.float64]
Report = Callable[[str, int, int], object]  # the job, steps done, steps in all


class Match(NamedTuple):
    """A policy's own scores against one opponent."""

    as_blue: Estimate
    as_red: Estimate
    lead: Estimate  # the mean of the two, in which the game's own value cancels


class Scorer(ABC):
    @abstractmethod
    def scores(self, blue: Any, red: Any) -> Scores:
        """Red's: one for each game, or the exact one alone."""

    @abstractmethod
    def mean(self, scores: Scores) -> Estimate: ...

    def pairing(self, blue: Any, red: Any) -> Estimate:
        return self.mean(self.scores(blue, red))

    def match(self, policy: Any, opponent: Any) -> Match:
        as_blue, as_red = -self.scores(policy, opponent), self.scores(opponent, policy)
        return Match(*map(self.mean, (as_blue, as_red, (as_blue + as_red) / 2)))


class Sampled(Scorer):
    """Every pairing plays with the same dice, which narrows the differences between them."""

    def __init__(
        self,
        game: Game,
        games: int,
        seed: int = 0,
        instead: Instead | None = None,
        on_game: Callable[[], object] = lambda: None,
    ) -> None:
        check_two_sides(game.engine)
        self.game, self._instead, self._on_game = game, instead, on_game
        self.seeds = [game_seed(seed, number) for number in range(games)]

    def scores(self, blue: Any, red: Any) -> Scores:
        scores = []
        for seed in self.seeds:
            scores.append(played(self.game, (blue, red), seed, self._instead).returns[Side.RED])
            self._on_game()
        return np.array(scores)

    def mean(self, scores: Scores) -> Estimate:
        return estimate(scores.tolist())


class Batched(Scorer):
    """Far faster than `Sampled` for networks, but its games are not paired, and have no record."""

    def __init__(self, game: Game, games: int, seed: int = 0) -> None:
        self.game, self._games, self._seed = game, games, seed

    def scores(self, blue: Any, red: Any) -> Scores:
        return scores_of(self.game, {Side.BLUE: blue, Side.RED: red}, self._games, self._seed)

    def mean(self, scores: Scores) -> Estimate:
        return estimate(scores.tolist())


class _Same:
    """A policy as a key, by identity, since a user's own need not be hashable."""

    def __init__(self, policy: Any) -> None:
        self.policy = policy

    def __hash__(self) -> int:
        return id(self.policy)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.policy is self.policy


class Exact(Scorer):
    """It remembers a policy's answers, so make a new one for a policy that has changed."""

    def __init__(
        self,
        game: Game,
        on_asked: Callable[[int], object] = lambda count: None,
        kept: int = KEPT_STRATEGIES,
    ) -> None:
        # The kernels take a second to import, which a worker that only plays games is spared.
        from ...agents.solver.form import form_of
        from ...agents.solver.policy_strategy import strategy_of

        self.game, self.form = game, (form := form_of(game.engine))
        self._strategy = lru_cache(kept)(
            lambda same, side: strategy_of(same.policy, game, form, side, on_asked)
        )

    def strategy(self, policy: Any, side: Side) -> Any:
        return self._strategy(_Same(policy), side)

    def _profile(self, blue: Any, red: Any) -> Any:
        return self.strategy(blue, Side.BLUE), self.strategy(red, Side.RED)

    def scores(self, blue: Any, red: Any) -> Scores:
        return np.array([self.form.value(self._profile(blue, red))])

    def mean(self, scores: Scores) -> Estimate:
        return Estimate(*[scores.item()] * 3)

    def evaluate(self, blue: Any, red: Any) -> "Evaluation":
        """Red's score when the two meet, and when each meets a best response."""
        return self.form.evaluate(self._profile(blue, red))

    def game_value(self) -> float | None:
        """Red's score at the equilibrium, if the scenario has been solved."""
        solution = known_solution(self.game.scenario)
        return self.form.value(solution.profile) if solution else None


def too_slow(policies: Sequence[Any]) -> bool:
    """Whether any of these cannot be asked at every decision."""
    return any(getattr(policy, "slow", False) for policy in policies)


def can_be_exact(game: Game, policies: Sequence[Any] = ()) -> bool:
    try:
        check_scenario(game.engine)
    except InputError:
        return False
    return not too_slow(policies)
