"""Blue's beliefs, its doctrine rules, and both scripts. They read one side's knowledge alone."""

from .board import (
    AMBER,
    ATTACKER,
    CONFIRMED,
    FRIEND,
    JAMMER,
    LOW,
    NEUTRAL,
    RED,
    UNREAD,
    Raid,
    Scope,
    Site,
)
from .rules import band, is_breach, kill_chance, launches_left, may_assign

RULES = (
    "identity gate",
    "escalation by rules of engagement",
    "soft kill first",
    "escalation on failure",
    "jammer counter",
    "fratricide avoidance",
    "fuel conservation",
    "communications hedge",
    "engage",
    "withhold",
)
GATE, ESCALATION, SOFT_KILL, FAILURE, COUNTER, FRATRICIDE, CONSERVE, HEDGE = range(8)
ENGAGE, WITHHOLD, RULE_COUNT = 8, 9, 10
NO_ORDER = -1  # from a rule that does not apply
ANY, LAWFUL, SOFT, KINETIC, UNLINKED, WELL_FUELLED = range(6)  # kinds of effector to choose among

FRIENDLY_OVER = 0.4  # the belief above which a track is treated as a friend
DOUBTFUL_UNDER = 0.8  # the belief that a track is Red's, below which its identity is doubtful
JAMMER_OVER = 0.5
HEAVY_LOSS = 0.25
THREAT_OVER = 0.2  # the belief that a track is hostile, above which the script engages

# Beliefs


def evidence(site: Site, scope: Scope, at: int, kind: int) -> float:
    """The prior of a kind, times the chance that it would give all that was seen of this track."""
    second, tried = scope.second[at], scope.tried[at]
    if second > CONFIRMED:
        return 1.0 if second == CONFIRMED + kind else 0.0
    weight = site.prior[kind] * site.sensor[kind][scope.first[at]]
    if second != UNREAD:
        weight *= site.sensor[kind][second]
    if tried:
        weight *= 1 - kill_chance(site, tried - 1, kind, kind == JAMMER)
    return weight


def belief(site: Site, scope: Scope, at: int, kind: int) -> float:
    """The chance that a track is of this kind, by Bayes' rule from the scenario's fixed prior."""
    total = 0.0
    for each in range(ATTACKER, NEUTRAL + 1):
        total += evidence(site, scope, at, each)
    return evidence(site, scope, at, kind) / total if total else site.prior[kind]


def threat(site: Site, scope: Scope, at: int) -> float:
    """The chance that a track is hostile: an attacker or a jammer."""
    return belief(site, scope, at, ATTACKER) + belief(site, scope, at, JAMMER)


def civil(site: Site, scope: Scope, at: int) -> float:
    """The chance that a track is not Red's."""
    return belief(site, scope, at, FRIEND) + belief(site, scope, at, NEUTRAL)


# Choosing an effector


def fits(site: Site, scope: Scope, effector: int, wanted: int) -> bool:
    if wanted == LAWFUL:
        return not is_breach(site, scope, effector)
    if wanted == UNLINKED:
        return site.autonomous[effector] > 0
    if wanted == WELL_FUELLED:
        return band(scope.fuel[effector], site.tank[effector]) > LOW
    return wanted == ANY or site.kinetic[effector] == (wanted == KINETIC)


def best(site: Site, scope: Scope, wanted: int) -> int:
    """The action for the effector most likely to down the track if it is hostile, or NO_ORDER.

    Among equals, it takes the one with the most fuel.
    """
    attacker = evidence(site, scope, scope.at, ATTACKER)
    jammer = evidence(site, scope, scope.at, JAMMER)
    share = jammer / (attacker + jammer) if jammer else 0.0
    chosen, most = NO_ORDER, -1.0
    for effector in range(site.effectors):
        if may_assign(site, scope, effector) and fits(site, scope, effector, wanted):
            worth = (1 - share) * kill_chance(site, effector, ATTACKER, False)
            worth += share * kill_chance(site, effector, JAMMER, True) + 1e-6 * scope.fuel[effector]
            if worth > most:
                chosen, most = effector + 1, worth
    return chosen


def likely_friend(site: Site, scope: Scope, effector: int) -> int:
    """The place of another track in the effector's coverage that is taken for a friend, or −1."""
    for at in range(2 * site.lanes):
        covered = at != scope.at and scope.first[at] and site.covers[effector][scope.sector[at]]
        if covered and belief(site, scope, at, FRIEND) > FRIENDLY_OVER:
            return at
    return -1


# The rules


def apply_rules(site: Site, scope: Scope, actions: list[int]) -> None:
    """Fill in the action that each rule gives for the track in hand, or NO_ORDER."""
    at, posture, tried = scope.at, site.roe[scope.turn - 1], scope.tried[scope.at]
    kinetic, engage = best(site, scope, KINETIC), best(site, scope, LAWFUL)
    if engage == NO_ORDER:
        engage = best(site, scope, ANY)
    for rule in range(RULE_COUNT):
        actions[rule] = NO_ORDER
    actions[ENGAGE], actions[WITHHOLD] = max(engage, 0), 0
    if belief(site, scope, at, FRIEND) > FRIENDLY_OVER:
        actions[GATE] = 0
    if engage == NO_ORDER:
        return
    if posture == RED:
        actions[ESCALATION] = kinetic
    if posture == AMBER and not tried and 1 - civil(site, scope, at) < DOUBTFUL_UNDER:
        actions[SOFT_KILL] = best(site, scope, SOFT)
    if tried and not site.kinetic[tried - 1]:
        actions[FAILURE] = kinetic
    if belief(site, scope, at, JAMMER) > JAMMER_OVER:
        actions[COUNTER] = max(kinetic, 0)
    if kinetic > 0 and likely_friend(site, scope, kinetic - 1) >= 0:
        actions[FRATRICIDE] = 0
    if band(scope.fuel[engage - 1], site.tank[engage - 1]) == LOW:
        actions[CONSERVE] = best(site, scope, WELL_FUELLED)
    if site.loss >= HEAVY_LOSS:
        actions[HEDGE] = best(site, scope, UNLINKED)


# The scripts


def scripted_rule(site: Site, scope: Scope, actions: list[int]) -> int:
    """Blue's script: the first rule that applies, in an order that a careful operator might use.

    It spends nothing on a track that is unlikely to be hostile. It waits for a friend to clear
    only if it would fire an interceptor, and will have another chance.
    """
    if actions[GATE] != NO_ORDER:
        return GATE
    if threat(site, scope, scope.at) <= THREAT_OVER or not actions[ENGAGE]:
        return WITHHOLD
    chosen = ENGAGE
    for rule in (CONSERVE, HEDGE, ESCALATION, SOFT_KILL, FAILURE, COUNTER):  # the last one holds
        if actions[rule] != NO_ORDER:
            chosen = rule
    fires = actions[chosen] > 0 and site.kinetic[actions[chosen] - 1]
    waits = fires and actions[FRATRICIDE] != NO_ORDER and scope.at >= site.lanes
    return FRATRICIDE if waits else chosen


def scripted_launch(site: Site, raid: Raid, weights: list[float]) -> None:
    """Red's script: the usual mix at random times, and mostly where Blue's fuel is short."""
    share, total = raid.left / launches_left(site, raid), 0.0
    for sector in range(site.sectors):
        total += 4.0 ** -raid.bands[sector]
    weights[0] = 1 - share
    for action in range(3 * site.sectors):
        where = 4.0 ** -raid.bands[action % site.sectors] / total
        weights[1 + action] = share * site.mix[1 + action // site.sectors] * where
