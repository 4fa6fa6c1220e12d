"""The proximity game, as the protocol asks for it. Each answer is in a module named for it."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

from ..core import (
    Attempt,
    Bounds,
    Engine,
    Order,
    Present,
    Side,
    Step,
    View,
    register,
)
from ..core.events import Event
from ..core.facts import Known
from ..core.loading import DEFAULT_SCENARIO
from ..files import MAX_LINE
from . import bounds, describe, effects, migrations, rule_book, turns
from . import orders as own_orders
from .asset_observations import LocalLayout
from .orders import CURRENCIES
from .position import Blue, Position, Red
from .scenario import Settings
from .stepping import ProximityStepper
from .tensors import ProximityLayout
from .view import ProximityView


@register
class Proximity(Settings):
    title: ClassVar[str | None] = "SSA Proximity Wargame"
    view_type: ClassVar[type[View]] = ProximityView
    attempt_type: ClassVar[type[Attempt]] = own_orders.Attempt
    plays_cards: ClassVar[bool] = True
    extensions: ClassVar[Mapping[str, str]] = {
        "environments": "ssa_wargame.envs.ssa_proximity_v0",
        "batch": "ssa_wargame.envs.proximity.compiled.batch:CompiledBatchEnv",
        "agents": "ssa_wargame.agents.proximity.tactics:ProximityTactics",
        "adjudicator": "ssa_wargame.adjudicator.proximity.reader:ProximityReader",
        "exercise": "ssa_wargame.exercise.proximity.staging:ProximityStaging",
        "experiments": "ssa_wargame.experiments.proximity.apparatus:ProximityApparatus",
    }

    @classmethod
    def interface_name(cls) -> str:
        return "ssa_proximity"

    @classmethod
    def usual(cls) -> str:
        return DEFAULT_SCENARIO

    # The rules

    def opening(self) -> Position:
        return turns.opening(self)

    def mover(self, position: Position) -> Side | int:
        return turns.mover(position)

    def own(self, position: Position, side: Side) -> Blue | Red:
        return position.own(side)

    def orders(self, side: Side) -> tuple[Order, ...]:
        """A side's standard orders, and then its cards."""
        standard = own_orders.numbered_orders(side, len(self.blue.sentinels))
        if not self.cards:
            return standard
        return standard + tuple(
            own_orders.Order(name, k)
            for name, card in self.cards.items()
            if (effect := self.effects[card.effect]).mover is side
            for k in (self.sentinels if effect.aimed else [None])
        )

    def orders_a_turn(self, side: Side) -> int:
        return len(self.red.vehicles) if side is Side.RED else self.blue.orders_per_turn

    def refusal(self, present: Present, order: Any) -> str | None:
        _, turn, slot, own = present
        refusal = turns.refusal(self, turn, slot, own, order)
        return refusal and self.names.shown(refusal)

    def exception_refusal(self, view: View, attempt: Attempt) -> str | None:
        when = (view.turn, view.slot or 0)
        refusal = effects.effect_refusal(self, *when, view.own, attempt.effect, attempt.target)
        return self.names.shown(refusal)

    def chance_outcomes(self, position: Position) -> tuple[tuple[int, float], ...]:
        return turns.chance_outcomes(self, position)

    def advance(self, position: Position, move: Any) -> Step:
        return turns.advance(self, position, move)

    def bounds(self) -> Bounds:
        outcomes = 2 ** len(self.sentinels) + bool(self.comms.loss)
        decisions, rolls = bounds.max_decisions(self), bounds.max_chance_nodes(self)
        return Bounds(decisions, rolls, outcomes, bounds.max_score(self))

    def budget(self, own: Blue | Red) -> int:
        return own.budget

    def stepper(self) -> ProximityStepper:
        return ProximityStepper(self)

    # Tensors and pictures

    def layout(self, engine: Engine) -> ProximityLayout:
        return ProximityLayout(engine)

    def asset_layout(self, engine: Engine, side: Side) -> LocalLayout:
        return LocalLayout(engine, side)

    def image(self, views: Sequence[Any]) -> Any:
        from .picture import draw_board

        return draw_board(*views)

    # Words, under the scenario's own names

    @property
    def targets(self) -> Sequence[str]:
        return self.names.satellites

    def currency(self, side: Side) -> str:
        return CURRENCIES[side]

    def order_cost(self, side: Side, order: Order) -> str:
        return describe.order_cost(self, side, order)

    def describe_order(self, order: Order) -> str:
        return self.names.shown(describe.describe_order(order))

    def describe_change(self, change: Any, side: Side, target: int | None) -> str:
        return self.names.shown(describe.describe_change(change, side, target))

    def describe_event(self, side: Side, event: Event) -> str:
        own = describe.describe_event(self, side, event)
        return self.names.shown(own) or super().describe_event(side, event)

    def event_fact(self, side: Side, event: Event) -> str | None:
        return self.names.shown(describe.event_fact(side, event))

    def status(self, view: Any) -> list[str]:
        return self.names.shown(describe.status(view))

    def unit_up(self, view: View) -> str | None:
        several = view.side is Side.RED and len(self.red.vehicles) > 1
        return self.red.vehicles[view.slot] if several and view.slot is not None else None

    def secrets(self, position: Position, side: Side) -> dict[str, str]:
        return self.names.shown(describe.secrets(self, position, side))

    def observation(self, view: Any) -> list[str]:
        return describe.observation(view)

    def describe_outcome(self, position: Position, outcome: int) -> str:
        return describe.describe_outcome(self, position, outcome)

    def rules_text(self) -> str:
        return self.names.shown(rule_book.rules_text(self))

    def rule_facts(self) -> list[Known]:
        facts = rule_book.sensor_facts(self)
        return [fact.model_copy(update={"text": self.names.shown(fact.text)}) for fact in facts]

    def reworded_from(self, parent: Self) -> Self:
        if self.names is parent.names:
            return self

        def reworded(text: str) -> str:
            return self.names.shown(parent.names.standard(text))

        effects = dict(self.effects)
        for name, effect in self.effects.items():
            if (old := parent.effects.get(name)) is not None:
                inherited = {text: reworded(text) for text in (old.summary, *old.examples)}
                summary, *examples = (
                    inherited.get(t, t) for t in (effect.summary, *effect.examples)
                )
                words = {
                    "summary": summary[:MAX_LINE],
                    "examples": tuple(e[:MAX_LINE] for e in examples),
                }
                effects[name] = effect.model_copy(update=words)
        facts = {
            name: fact.model_copy(update={"text": reworded(fact.text)[:MAX_LINE]})
            if name in parent.facts and parent.facts[name].text == fact.text
            else fact
            for name, fact in self.facts.items()
        }
        return self.model_copy(update={"effects": effects, "facts": facts})

    # Files from earlier releases

    def migrated(self, digest: str) -> str:
        return migrations.migrated(self, digest)
