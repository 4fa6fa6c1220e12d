"""A scenario's near relations: those whose stored policies and runs still fit it."""

from collections.abc import Iterator

from .scenario import COMMS_PRESETS, Comms, Scenario, load_scenario

# What these shipped effects cost before prices set their costs. Stored digests include them.
FORMER_COSTS = {
    "extra_pass": 2,
    "drain_fuel": 2,
    "learn_target": 2,
    "extra_burn": 3,
    "dash": 3,
    "mask": 1,
    "decoy": 1,
    "cover_story": 0,
}


def known_by(scenario: Scenario, digest: str) -> bool:
    """Whether this is the scenario's digest, or was when it inherited the former costs.

    No tensor, action number or standard order depends on what an exception costs.
    """
    if digest == scenario.digest:
        return True
    shipped, effects = load_scenario().effects, scenario.effects
    inherited = [n for n in FORMER_COSTS if n in effects and effects[n].cost == shipped[n].cost]
    for own in (None, *inherited):  # a file may have set one of today's costs for itself
        former = {
            name: effects[name].model_copy(update={"cost": FORMER_COSTS[name]})
            for name in inherited
            if name != own
        }
        if scenario.model_copy(update={"effects": effects | former}).digest == digest:
            return True
    return False


def numbered_game(scenario: Scenario) -> Scenario:
    """The same orders and cards, with every term of a card spelled out, and no exceptions."""
    cards, effects = {}, {}
    unused = {"cost": 0, "base_rate": 8, "cap": 0, "open": False, "replaces": None}
    for name, card in scenario.cards.items():
        effect, _, cost, chance, _, open = scenario.card(name)
        cards[name] = card.model_copy(update={"cost": cost, "chance": chance, "open": open})
        effects[card.effect] = effect.model_copy(update=unused)
    return scenario.model_copy(update={"cards": cards, "effects": effects})


def plainer(scenario: Scenario) -> Iterator[Scenario]:
    """The scenario with its last cards taken away, or under another preset. The plainest is first.

    Each numbers its actions as the scenario does.
    """
    cards = list(scenario.cards.items())
    for count in range(len(cards) + 1):
        for loss in dict.fromkeys([*COMMS_PRESETS.values(), scenario.comms.loss]):
            changes = {"cards": dict(cards[:count]), "comms": Comms(loss=loss)}
            yield scenario.model_copy(update=changes)
