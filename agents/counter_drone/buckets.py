"""The game as the sampling solver sees it: Blue chooses among doctrine rules, in buckets.

Like the rules, these functions run both in Python and compiled. A bucket is made from one side's
knowledge alone, and its digits are listed in the order in which they are packed.
"""

from typing import Any

from ...envs.counter_drone import doctrine, rules
from ...envs.counter_drone.board import (
    ATTACKER,
    DECIDE,
    EMPTY,
    ENDED,
    FRIEND,
    JAMMER,
    LAUNCH,
    NEUTRAL,
    READ_FRIENDLY,
    Raid,
    Scope,
    Site,
)
from ...envs.counter_drone.doctrine import ENGAGE, KINETIC, NO_ORDER, RULE_COUNT, SOFT
from ...envs.tables import CHANCE, END

VERSION = 1  # of the buckets and the doctrine. A policy file holds for one version alone


def decile(chance: float) -> int:
    return min(9, int(10 * chance + 1e-9))


def fuel_band(site: Site, scope: Scope, wanted: int) -> int:
    """Of all the jammers, or all the interceptors, that cover the track in hand."""
    fuel = 0
    for effector in range(site.effectors):
        covers = site.covers[effector][scope.sector[scope.at]]
        if covers and doctrine.fits(site, scope, effector, wanted):
            fuel += scope.fuel[effector]
    return min(fuel, 3)


def is_small(site: Site) -> bool:
    return site.lanes == 1 and site.turns <= 5 and site.effectors <= 4


def whole_scope(site: Site, scope: Scope) -> int:
    """In a small scenario a bucket keeps all that Blue knows of the present."""
    key = 3 * site.roe[scope.turn - 1] + (site.loss > 0) + (site.loss >= doctrine.HEAVY_LOSS)
    key = 2 * (6 * key + scope.turn) + scope.at
    for count in scope.tally:
        key = 5 * key + count
    for effector in range(site.effectors):
        key = 4 * key + min(scope.fuel[effector], 3)
    for at in range(2):
        key = 5 * (8 * key + scope.sector[at]) + scope.first[at]
        key = 5 * (10 * key + scope.second[at]) + scope.tried[at]
    return key


def blues_bucket(site: Site, scope: Scope, actions: list[int]) -> int:
    """`actions` are those that the rules give."""
    if is_small(site):
        return whole_scope(site, scope)
    at, tried, key = scope.at, scope.tried[scope.at], 0
    for rule in range(ENGAGE):  # whether each rule applies
        key = 2 * key + (actions[rule] != NO_ORDER)
    key = 3 * key + site.roe[scope.turn - 1]
    key = 3 * key + (site.loss > 0) + (site.loss >= doctrine.HEAVY_LOSS)
    key = 2 * key + (at < site.lanes)
    key = 10 * key + decile(doctrine.belief(site, scope, at, FRIEND))
    key = 10 * key + decile(doctrine.threat(site, scope, at))
    likeliest, most = ATTACKER, 0.0
    for kind in range(ATTACKER, NEUTRAL + 1):
        weight = doctrine.evidence(site, scope, at, kind)
        if weight > most + 1e-12:
            likeliest, most = kind, weight
    key = 6 * key + likeliest
    key = 3 * key + (1 + site.kinetic[tried - 1] if tried else 0)  # the last order for this track
    key = 4 * key + fuel_band(site, scope, SOFT)
    key = 4 * key + fuel_band(site, scope, KINETIC)
    threats = 0
    for other in range(at + 1, 2 * site.lanes):  # that wait for an order in the same sector
        if scope.first[other] and scope.sector[other] == scope.sector[at]:
            threats += doctrine.threat(site, scope, other) > doctrine.THREAT_OVER
    key = 2 * key + (threats > 0)
    key = 4 * key + min(site.turns - scope.turn, 3)
    quiet = scope.tally[EMPTY] + scope.tally[READ_FRIENDLY]
    return 2 * key + (quiet + site.raid < site.lanes * (site.turns - 1))  # if more may be traffic


def reds_bucket(site: Site, raid: Raid) -> int:
    weakest = 0
    for sector in range(site.sectors):
        if raid.bands[sector] < raid.bands[weakest]:
            weakest = sector
    key = 64 * rules.launches_left(site, raid) + raid.left
    key = 2 * (32 * key + raid.last) + raid.held
    for sector in range(site.sectors if is_small(site) else 0):
        key = 3 * key + raid.bands[sector]
    key = 3 * key + (raid.bands[(raid.last - 1) % site.sectors] if raid.last else 0)
    return 3 * (8 * key + weakest) + raid.bands[weakest]


def reds_actions(site: Site, raid: Raid, actions: list[int]) -> None:
    for action in range(1 + JAMMER * site.sectors):
        actions[action] = action if rules.may_launch(site, raid, action) else NO_ORDER


# The sampling solver's `Rules`. Compiled, a board also serves as either side's knowledge.


def mover(site: Site, board: Any) -> int:
    if board.phase == DECIDE or board.phase == LAUNCH:
        return int(board.phase == LAUNCH)
    return END if board.phase == ENDED else CHANCE


def moment(site: Site, board: Any) -> int:
    return (8 * board.turn + board.phase) * 2 * site.lanes + board.at


def offer(site: Site, board: Any, actions: list[int]) -> int:
    if board.phase == LAUNCH:
        reds_actions(site, board, actions)
        return reds_bucket(site, board)
    doctrine.apply_rules(site, board, actions)
    return blues_bucket(site, board, actions)


def script(site: Site, board: Any, actions: list[int], weights: list[float]) -> None:
    if board.phase == LAUNCH:
        doctrine.scripted_launch(site, board, weights)
    else:
        chosen = doctrine.scripted_rule(site, board, actions)
        for rule in range(RULE_COUNT):
            weights[rule] = 1.0 if rule == chosen else 0.0


def play(site: Site, board: Any, move: int) -> float:
    return -rules.play(site, board, move)
