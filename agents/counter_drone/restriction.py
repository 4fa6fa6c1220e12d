"""The game in which Blue may give only the orders that some doctrine rule gives, for the solver.

No weighting of the rules, however much it remembers, does better for Blue than this game's value.
"""

from functools import cache
from typing import Any

import numpy as np

from ...envs.core import Side
from ...envs.counter_drone.board import Scope
from ...envs.counter_drone.doctrine import RULE_COUNT, apply_rules
from ...envs.tables import Tables


def restricted(tables: Tables, scenario: Any) -> Tables:
    @cache
    def offered(scope: Scope) -> list[int]:
        apply_rules(scenario.site, scope, actions := [0] * RULE_COUNT)
        return actions

    kept = np.ones(len(tables.move), bool)
    for node in np.flatnonzero(tables.mover == Side.BLUE).tolist():
        edges = slice(*tables.first_edge[node : node + 2])
        actions = offered(scenario.own(tables.positions[node], Side.BLUE))
        kept[edges] = [move in actions for move in tables.move[edges].tolist()]
    return tables.keeping(kept)
