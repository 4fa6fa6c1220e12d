"""The policy `staff`, and the exact cost of also obeying every STOP."""

from typing import NamedTuple

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.policies.policy import Probabilities, ViewPolicy
from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.envs import View, load_game
from ssa_wargame.exercise.staff.framework import load_framework, usual_framework
from ssa_wargame.exercise.staff.gates import objections
from ssa_wargame.exercise.staff.sources import Intent
from ssa_wargame.experiments.exploitability import evaluate

from ..options import Json, ScenarioName


class Row(NamedTuple):
    policy: str
    exploitability: float
    blue_against_best_response: float
    red_against_best_response: float
    blue_against_cfr: float


class Obedient(ViewPolicy):
    """As an agent in command: after a STOP it draws again, among the orders that have none."""

    def __init__(self, staff: ViewPolicy) -> None:
        super().__init__(staff.game)
        self._staff, self._framework = staff, load_framework(usual_framework(staff.game.scenario))

    def probabilities(self, view: View) -> Probabilities:
        chances = self._staff.probabilities(view)
        roles, idle = (
            self._framework.staff_of(view.scenario, view.side),
            self.legal_mask(view).argmax(),
        )
        for action in chances.nonzero()[0]:
            found = objections(roles, dict.fromkeys(roles, view), Intent(view.orders[action]), "")
            chances[action] *= action == idle or all(each.verdict != "stop" for each in found)
        chances[idle] += not chances.any()
        return chances / chances.sum()


def staff_obedience(scenario: ScenarioName = "capstone", as_json: Json = False) -> None:
    """Exact scores, each for the side that is named."""
    game = load_game(scenario)
    staff, rows = load_policy("staff", game), []
    policies = {"cfr": "cfr", "staff": staff, "staff, obeying every STOP": Obedient(staff)}
    for name, policy in policies.items():
        own, met = evaluate(game, policy), evaluate(game, policy, "cfr")
        rows.append(Row(name, own.exploitability, -own.ceiling, own.floor, -met.value))
    print_rows(rows, as_json)
