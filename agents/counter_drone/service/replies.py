"""The reply to one query."""

from random import Random

from ....envs.core import Side
from ....envs.counter_drone.board import Scope, track_number
from ..advice import advise
from .messages import BlueQuery, RedQuery, Reply, WeightedRule
from .queries import knowledge_of, preferred_rules
from .worlds import World


def die_for(seed: int, query_id: str) -> float:
    return Random(f"{seed}/{query_id}").random()


def reply_to(query: BlueQuery | RedQuery, query_id: str, world: World, seed: int) -> Reply:
    scenario, say = world.scenario, world.scenario.describe_order
    own, preferred = knowledge_of(scenario, query), preferred_rules(scenario, query)
    advice = advise(scenario, world.strategies, own, die_for(seed, query_id), preferred)
    blue = isinstance(own, Scope)
    others = (each.order for each in advice.rules if each.order != advice.order)
    return Reply(
        id=query_id,
        track=track_number(scenario.site, own.turn, own.at) if blue else None,
        order=say(advice.order),
        action=scenario.orders(Side.BLUE if blue else Side.RED).index(advice.order),
        rule=advice.rule,
        rules=[
            WeightedRule(rule=r.rule, weight=r.weight, order=say(r.order), because=r.because)
            for r in advice.rules
        ],
        beliefs=advice.beliefs,
        source=advice.source,
        iterations=world.policy_iterations,
        world=world.conditions,
        note=advice.note,
        if_modified={say(order): advice.rules_for(order) for order in others},
    )
