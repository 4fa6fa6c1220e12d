"""The solver behind a staff: one for each scenario, which every game of it shares."""

from contextlib import suppress
from functools import lru_cache
from threading import Lock, Thread
from typing import TYPE_CHECKING, Literal, NamedTuple

from ...agents.policies.loading import solver_or_next_best
from ...agents.policies.policy import Probabilities, ViewPolicy
from ...agents.policies.staff import StaffPolicy
from ...agents.policies.tactics import SCRIPT, SOLVER, scripted, tactics_of
from ...agents.solver.policy import SolvedPolicy
from ...agents.solver.stored_solutions import known_policy, solved_policy
from ...envs.core import Engine, InputError, View
from ...envs.interfaces.openspiel import load_game

if TYPE_CHECKING:
    from ...agents.solver.explain import Analyst


class Basis(NamedTuple):
    """What a brief rests on."""

    source: Literal["solver", "mix", "policy", "script"]
    policy: StaffPolicy
    analyst: "Analyst | None" = None


class Figures(ViewPolicy):
    """A scenario that is not solved yet is solved in the background, and the script stands in.

    In a seat, it is the policy `staff`.
    """

    def __init__(self, engine: Engine) -> None:
        super().__init__(game := load_game(engine.scenario))
        self.script = Basis("script", StaffPolicy(scripted(game)))
        self._best: Basis | None = None
        self._lock, self._solving = Lock(), Thread(target=self._solve, name="staff", daemon=True)

    def basis(self, hurried: bool = False) -> Basis:
        """An analyst takes seconds to make. After a `hurried` first call, only `wait` makes it."""
        with self._lock:
            if self._best is None and self._solving.ident is None:
                self._name = solver_or_next_best(self.game.scenario)
                if self._name == SCRIPT:
                    self._best = self.script
                elif not (ready := self._ready()):
                    self._solving.start()
                elif hurried and isinstance(ready, SolvedPolicy):
                    self._best = Basis("mix", StaffPolicy(ready))
                else:
                    self._best = _basis(ready)
        return self._best or self.script

    @property
    def solving(self) -> bool:
        return self._solving.is_alive()

    def wait(self) -> None:
        basis = self.basis()
        with self._lock:
            if basis.source == "mix" and self._solving.ident is None:
                self._solving.start()
        while self.solving:
            self._solving.join(0.2)  # on Windows, Ctrl-C does not end a join that has no timeout

    def probabilities(self, view: View) -> Probabilities:
        return self.basis().policy.probabilities(view)

    def _ready(self) -> ViewPolicy | None:
        if self._name == SOLVER:
            return known_policy(self.game)
        return tactics_of(self.game.scenario).ready_force(self._name, self.game)

    def _solve(self) -> None:
        with suppress(InputError):  # too large after all, so the script stays
            if self._name == SOLVER:
                self._best = _basis(solved_policy(self.game, threads=1))
            else:
                self._best = _basis(tactics_of(self.game.scenario).force(self._name, self.game))


def _basis(policy: ViewPolicy) -> Basis:
    if not isinstance(policy, SolvedPolicy):
        return Basis("policy", StaffPolicy(policy))
    from ...agents.solver.explain import Analyst

    return Basis("solver", StaffPolicy(policy), Analyst(policy).prepared())


@lru_cache(maxsize=8)
def figures_of(engine: Engine) -> Figures:
    return Figures(engine)
