"""A solver's seat in a scenario that is not solved yet."""

from collections.abc import Callable
from threading import Thread

from ...agents.policies.policy import Probabilities, ViewPolicy
from ...agents.policies.tactics import SOLVER, scripted, tactics_of
from ...agents.solver.memory import check_scenario
from ...agents.solver.stored_solutions import known_policy, solved_policy
from ...envs.core import InputError, View
from ...envs.interfaces.openspiel import Game


class StandIn(ViewPolicy):
    """The script plays while the scenario is solved in the background, and then the solver does.

    With `patient`, a move waits for the solver instead, so that play does not depend on timing.
    """

    def __init__(self, game: Game, patient: bool, name: str = SOLVER) -> None:
        super().__init__(game)
        self.patient, self.name = patient, name
        self.on_move: Callable[[bool], object] = lambda stood_in: None
        self.solved: ViewPolicy | None = None
        self.refusal: InputError | None = None
        self._script = scripted(game)
        self._thread = Thread(target=self._solve, name="stand-in", daemon=True)

    def start(self) -> None:
        if self._thread.ident is None:
            self._thread.start()

    def wait(self) -> None:
        self.start()
        while self._thread.is_alive():
            self._thread.join(0.2)  # on Windows, Ctrl-C does not end a join that has no timeout

    def probabilities(self, view: View) -> Probabilities:
        self.wait() if self.patient else self.start()
        solved = self.solved
        self.on_move(solved is None)
        return (solved or self._script).probabilities(view)

    def _solve(self) -> None:
        try:
            if self.name == SOLVER:
                # One thread leaves a core to the model, and needs no pool to outlive the game.
                self.solved = solved_policy(self.game, threads=1)
            else:
                self.solved = tactics_of(self.game.scenario).force(self.name, self.game)
        except InputError as error:
            self.refusal = error


def seated_solver(game: Game, patient: bool, name: str = SOLVER) -> ViewPolicy:
    """The solved policy, or a stand-in that has not started. A scenario too large is refused."""
    if name != SOLVER:
        return tactics_of(game.scenario).ready_force(name, game) or StandIn(game, patient, name)
    if known := known_policy(game):
        return known
    check_scenario(game.engine)
    return StandIn(game, patient)
