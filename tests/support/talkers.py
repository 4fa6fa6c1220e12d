"""A scripted policy that talks. `talkers:Scripted` seats it."""

from ssa_wargame.agents.proximity.script import ProximityScript
from ssa_wargame.envs import Attempt

PLANS = {  # by turn. The first two of Red's rest on one fact
    "blue": {1: Attempt("extra_pass", None, 0.5), 2: Attempt("protest", None, 0.5)},
    "red": {1: Attempt("decoy", 2, 0.5), 2: Attempt("mask", None, 0.5, open=True)},
}


class Scripted(ProximityScript):
    def attempts(self, view):
        attempt = PLANS[view.side.key].get(view.turn)
        return {attempt: 1.0} if attempt and not view.refusal(attempt) else {}
