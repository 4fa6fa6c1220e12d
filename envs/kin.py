"""A scenario's near relations: those whose stored policies and runs still fit it."""

from collections.abc import Iterator

from .scenario import COMMS_PRESETS, Comms, Scenario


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
