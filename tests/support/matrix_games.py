"""A small matrix scenario with a marked secret in every place that can hold one."""

from ssa_wargame.envs.core import Attempt
from ssa_wargame.envs.core.games import scenario_from
from ssa_wargame.envs.core.stakes import Stake

HARBOUR = {
    "game": "matrix",
    "name": "harbour",
    "turns": 3,
    "situation": "The harbour board meets on Friday. The ferry licence expires soon.\n"
    "The board never renews a permit early. The bridge stands open.",
    "parties": {
        "Avalon": {
            "public": "Avalon runs the ferry route safely.",
            "briefing": "You hold the ZEBRA-7 papers about the harbour dredging.",
            "aims": ["Keep the ferry licence."],
            "score": {"tension": -1},
        },
        "Brigg Line": {
            "briefing": "Our hidden vault holds eleven golden anchors.",
            "aims": "Take over the ferry route.",
        },
        "Council": {"briefing": "The OKAPI-3 audit is overdue.", "aims": "Keep fares low."},
    },
    "tracks": {"tension": {"start": 9}, "port budget": {"start": 50, "max": 100, "step": 10}},
    "forces": {
        "Harbour Guard": {"party": "Avalon", "strength": 10},
        "Raiders": {"party": "Brigg Line", "strength": 8, "quality": 1.5},
    },
    "injects": {
        2: [
            {"text": "A storm floods the quay.", "tracks": {"port budget": -10}},
            {"text": "Your agent is inside the board. Will you use QUAGGA-9?", "to": "Council"},
        ]
    },
}
SECRETS = {"Avalon": ["zebra"], "Brigg Line": ["golden anchors"], "Council": ["okapi", "quagga"]}


def harbour(**changes):
    return scenario_from(HARBOUR | changes, "harbour")


def action(result, chance=1.0, open=True, **more):
    return Attempt("action", None, chance, open, Stake(action="We act", result=result, **more))
