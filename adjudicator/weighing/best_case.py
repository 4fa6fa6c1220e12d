"""The best supported argument for an effect, and the chance that the scales give it.

It needs no model, because it cites only facts whose author settled what they help and hinder.
"""

from typing import NamedTuple

from ...envs.core import View
from ...envs.core.facts import Known
from ...envs.core.knowledge import known_facts
from ..rulings import MAX_REASONS, stepped


class BestCase(NamedTuple):
    effect: str
    reasons: tuple[Known, ...]
    percent: int

    @property
    def chance(self) -> float:
        return self.percent / 100

    def words(self, act: str) -> str:
        """The whole move: an act that comes to the effect, and then the reasons."""
        return " ".join([f"{act.rstrip('.')}.", *(fact.text for fact in self.reasons)])


def best_case(view: View, effect: str) -> BestCase:
    """Each helping fact that the side knows and has not spent, less the automated objection.

    In the open, it takes it that the side publishes what it cites, so public facts come first.
    """
    unspent = [fact for fact in known_facts(view) if fact.name not in view.ledger.spent]
    helping = (fact for fact in unspent if fact.bearing(effect) == "helps")
    reasons = sorted(helping, key=lambda fact: not fact.public)[:MAX_REASONS]
    objected = any(fact.bearing(effect) == "hinders" for fact in unspent)
    percent = stepped(view.scenario.effects[effect].base_rate, len(reasons) - objected)
    return BestCase(effect, tuple(reasons), percent)
