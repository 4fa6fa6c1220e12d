"""An order for the decision in hand, with the weighted rules that chose it and their grounds."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from ...envs.core import Order, Side
from ...envs.core.wording import listed
from ...envs.counter_drone import doctrine, words
from ...envs.counter_drone.board import BANDS, FRIEND, JAMMER, Raid, Scope, track_number
from ...envs.counter_drone.doctrine import NO_ORDER, RULES
from ...envs.counter_drone.game import CounterDrone
from ..solver.bucket_strategy import BucketStrategy
from .policy import Mix, mix_at

Source = Literal["solver", "script", "forced"]  # the last: every rule gives the same order
LEANING = 0.5  # the share of the weight that goes to the rules which the operator prefers
TOLERATED = 0.15  # points, above which a preferred rule costs too much to lean towards


class Weighted(NamedTuple):
    rule: str  # for Red, which has no doctrine, the order in words
    weight: float
    order: Order
    because: str


class Advice(NamedTuple):
    order: Order
    rule: str  # the one that was drawn
    rules: list[Weighted]  # all that apply, the heaviest first
    beliefs: dict[str, float]  # of the track in hand. Red has none
    source: Source
    note: str  # what came of the operator's preference

    def rules_for(self, order: Order) -> list[str]:
        """What an operator prefers who gives this order instead: the named rules, if any fits."""
        giving = [each.rule for each in self.rules if each.order == order]
        return [rule for rule in giving if rule in RULES[: doctrine.ENGAGE]] or giving


def advise(
    scenario: CounterDrone,
    strategies: Sequence[BucketStrategy],
    own: Scope | Raid,
    die: float,
    preferred: Collection[str] = (),
) -> Advice:
    """`die` is uniform on [0, 1). It falls on the weights in the order in which they are listed."""
    mix, blue = mix_at(scenario.site, strategies, own), isinstance(own, Scope)
    orders = scenario.orders(Side.BLUE if blue else Side.RED)
    names = RULES if blue else [*map(scenario.describe_order, orders)]
    weights, note = _leaning(mix, names, preferred)
    rules = [
        Weighted(names[n], weights[n], orders[action], _because(scenario, own, n, mix.actions))
        for n, action in enumerate(mix.actions)
        if action != NO_ORDER
    ]
    rules.sort(key=lambda each: -each.weight)
    for drawn in (each for each in rules if each.weight):
        if (die := die - drawn.weight) < 0:
            break
    beliefs = words.beliefs(scenario, own, own.at) if isinstance(own, Scope) else {}
    source: Source = "script" if mix.costs is None else "solver"
    source = "forced" if len({each.order for each in rules}) == 1 else source
    return Advice(drawn.order, drawn.rule, rules, beliefs, source, note)


def _leaning(mix: Mix, names: Sequence[str], preferred: Collection[str]) -> tuple[list[float], str]:
    wanted = [n for n, name in enumerate(names) if name in preferred and mix.actions[n] != NO_ORDER]
    if not wanted:
        return mix.weights, ""
    costs = mix.costs or [0.0] * len(names)
    cheap = [n for n in wanted if costs[n] <= TOLERATED]
    said = f"Your last change followed {listed([names[n] for n in cheap or wanted])}"
    if not cheap:
        cost = min(costs[n] for n in wanted)
        return mix.weights, f"{said}. Here that would cost about {cost:.1f}, so it gains no weight."
    weights = [
        (1 - LEANING) * weight + LEANING * (n in cheap) / len(cheap)
        for n, weight in enumerate(mix.weights)
    ]
    return weights, f"{said}, which gains weight here."


def _because(scenario: CounterDrone, own: Scope | Raid, rule: int, actions: list[int]) -> str:
    """The belief or the fact on which a rule turns."""
    site, at = scenario.site, own.at
    if isinstance(own, Raid):
        if not rule:
            return f"{own.left} drone(s) are left to launch"
        return f"the fuel there is {BANDS[own.bands[(rule - 1) % site.sectors]]}"
    threat = doctrine.threat(site, own, at)
    match rule:
        case doctrine.GATE:
            return f"it is {doctrine.belief(site, own, at, FRIEND):.0%} likely to be a friend"
        case doctrine.ESCALATION:
            return f"the rules of engagement are red, and it is {threat:.0%} likely to be hostile"
        case doctrine.SOFT_KILL:
            return f"under amber, it is {doctrine.civil(site, own, at):.0%} likely not to be theirs"
        case doctrine.FAILURE:
            jammer = scenario.target_name(own.tried[at])
            return f"it survived {jammer}, and is {threat:.0%} likely to be hostile"
        case doctrine.COUNTER:
            return f"it is {doctrine.belief(site, own, at, JAMMER):.0%} likely to be a jammer"
        case doctrine.FRATRICIDE:
            interceptor = doctrine.best(site, own, doctrine.KINETIC)
            friend = doctrine.likely_friend(site, own, interceptor - 1)
            return (
                f"track {track_number(site, own.turn, friend)}, in the coverage of "
                f"{scenario.target_name(interceptor)}, is "
                f"{doctrine.belief(site, own, friend, FRIEND):.0%} likely to be a friend"
            )
        case doctrine.CONSERVE:
            k = actions[doctrine.ENGAGE] - 1
            return f"{scenario.targets[k]} has {own.fuel[k]} fuel of {site.tank[k]} left"
        case doctrine.HEDGE:
            return f"links lose {site.loss:.0%} of orders"
        case doctrine.ENGAGE if not actions[rule]:
            return "no effector can reach it"
        case doctrine.ENGAGE:
            return f"it is {threat:.0%} likely to be hostile"
    again = ", and there will be another chance" * (at >= site.lanes)
    return f"it is {1 - threat:.0%} likely to be harmless{again}"
