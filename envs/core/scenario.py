"""The game protocol. A game is a subclass of `Scenario`: its numbers, with its rules as methods.

The methods are pure functions of immutable values. A position is any hashable value with a `turn`,
counted from 1, that every side knows. If a side decides more than once in a turn, the position also
has a `slot`, which numbers those decisions from 0.
"""

import hashlib
import json
from abc import abstractmethod
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Final, Literal, NamedTuple, Self

from pydantic import Field, StringConstraints, model_validator

from ..files import InputError, Line, Section, validate
from .effects import Card, Effect, EffectName, Terms
from .events import Attempted, CardRolled, Event, News, Ordered
from .extending import extended
from .facts import EVERYONE, Fact, Known
from .moves import Attempt, Order
from .sides import TWO_SIDES, Side
from .stakes import Stake
from .view import Present, View

if TYPE_CHECKING:
    from ..tensors import Layout
    from .engine import Engine
    from .stepping import Stepper

CHANCE: Final = -1  # in place of a side that is to move. The numbers are OpenSpiel's
OVER: Final = -4
EACH_OTHER = "Each other party"
MAX_CARDS = 40
MAX_FACTS = 500

Name = Annotated[str, Field(pattern=r"^\w[\w .-]*$", max_length=40)]
Briefing = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=4000, pattern=r"^(?:[^\p{C}]|\n)*$")
]


class Step(NamedTuple):
    """What one move does."""

    position: Any
    payoff: Any = 0.0  # to Red, which Blue loses. With more than two sides, one for each
    seen: Any = ()  # {side: what it is told}: a sentence, an event, or a list of them


class Bounds(NamedTuple):
    """Limits that no game passes."""

    decisions: int  # of all sides together
    rolls: int  # chance nodes
    outcomes: int  # every outcome's number is below this
    score: float  # the size of any side's final score


class Force(Section):
    """One side's part of a scenario."""

    name: Name | None = None
    briefing: Briefing = ""  # shown to this side alone


class Scenario(Section):
    """One version of a game."""

    version: Literal[1]
    game: str
    name: str = Field(pattern=r"^\w[\w .+-]*$", max_length=48)
    description: Line = ""
    turns: int = Field(strict=True, ge=1, le=100)
    blue: Force = Force()
    red: Force = Force()
    effects: Mapping[EffectName, Effect] = Field({}, max_length=40)
    cards: dict[EffectName, Card] = Field({}, max_length=MAX_CARDS)
    facts: dict[Name, Fact] = Field({}, max_length=MAX_FACTS)

    # What a game must give

    @abstractmethod
    def opening(self) -> Any:
        """The first position."""

    @abstractmethod
    def mover(self, position: Any) -> Side | int:
        """The side that is to move, CHANCE or OVER."""

    @abstractmethod
    def own(self, position: Any, side: Side) -> Any:
        """The part of a position that a side knows. It must follow from what the side has seen."""

    @abstractmethod
    def orders(self, side: Side) -> Sequence[Order]:
        """All of a side's orders, in a fixed order. An order's index is its action number."""

    @abstractmethod
    def refusal(self, present: Present, order: Order) -> str | None:
        """Why the side may not give one of its orders now, or None if it may."""

    @abstractmethod
    def chance_outcomes(self, position: Any) -> Iterable[tuple[int, float]]:
        """At a chance node, each outcome's number and probability."""

    @abstractmethod
    def advance(self, position: Any, move: Any) -> Step:
        """What a legal order, or the number of an outcome, does."""

    @abstractmethod
    def bounds(self) -> Bounds: ...

    @abstractmethod
    def describe_order(self, order: Order) -> str:
        """Words that complete "Blue was ordered to"."""

    @abstractmethod
    def status(self, view: View) -> list[str]:
        """The present as the side knows it, a fact to a line."""

    @abstractmethod
    def rules_text(self) -> str:
        """The rules in Markdown, each chapter under `## `. Every side may read them."""

    # What a game may give

    @property
    def sides(self) -> tuple[Side, ...]:
        """For more than two, return `Side.several(...)`, and have a `Force` under each key."""
        return TWO_SIDES

    @property
    def targets(self) -> Sequence[str]:
        """The names of the things that orders and effects are aimed at."""
        return ()

    def example_moves(self, side: Side) -> Mapping[str, Sequence[str]]:
        """For each kind of order, ways in which a player might put it."""
        return {}

    def script(self, view: View) -> Mapping[Order, float]:
        """The policy `doctrine`: a weight for each order. Illegal ones drop out."""
        return dict.fromkeys(view.orders, 1.0)

    def picture(self, views: Sequence[View]) -> str | None:
        """What some views show between them, as SVG."""
        return None

    def secrets(self, position: Any, side: Side) -> dict[str, str]:
        """What is hidden from a side, for hints and reviews to show its beliefs about."""
        found = {}
        for other in self.sides:
            own = self.own(position, other)
            parts = own._asdict() if hasattr(own, "_asdict") else {"state": own}
            for name, part in parts.items() if other is not side else ():
                found[f"{self.label(other)}'s {name.replace('_', ' ')}"] = str(part)
        return found

    def order_cost(self, side: Side, order: Order) -> str:
        """What an order spends, such as `2 fuel`."""
        return ""

    def orders_a_turn(self, side: Side) -> int:
        return 1

    def describe_event(self, side: Side, event: Event) -> str:
        """An event in a side's log, as a sentence."""
        match event:
            case Ordered():
                return f"{self.label(side)} was ordered to {self.describe_order(event.order)}."
            case Attempted():
                what = f"{'open' if event.open else 'secret'} exception {event.effect}"
            case CardRolled():
                what = f"card {event.card}"
            case _:
                return event.text if isinstance(event, News) else str(event)
        change = self.describe_change(self.rolled_change(event), event.side, event.target)
        result = "succeeded" if event.succeeded else "fell short"
        return f"{self.label(event.side)}'s {what} {result}: {change}."

    # What a game gives if its scenarios have effects

    def resolve(self, position: Any, effect: Any, change: Any, target: int | None) -> Step:
        """The mover pays the effect's cost, and `change`, unless it is None, comes about.

        The exception takes the place of the mover's order.
        """
        raise NotImplementedError

    def budget(self, own: Any) -> int:
        """What a side has left to pay for exceptions."""
        return 0

    def currency(self, side: Side) -> str:
        return "points"

    def describe_change(self, change: Any, side: Side, target: int | None) -> str:
        """What a change is meant to do, whatever the hidden state makes of it."""
        if change is None:
            return "nothing happens"
        if change.kind == "story":
            return "it becomes part of the story, and changes no number"
        words = change.text or change.kind.replace("_", " ")
        return f"{words} ({self.target_name(target)})" if target else words

    def exception_refusal(self, view: View, attempt: Attempt) -> str | None:
        """Why the side may not try one of its effects now, or None if it may."""
        name, effect = attempt.effect, self.effects[attempt.effect]
        if view.tries_left(name) < 1:
            return f"The effect {name} has reached its cap of {effect.cap} for this game."
        if effect.aimed and attempt.target not in self.target_numbers:
            return f"The effect {name} needs one of: {', '.join(self.targets)}."
        if not effect.aimed and attempt.target is not None:
            return f"The effect {name} is not aimed at anything."
        if effect.cost > view.budget:
            cost = f"{effect.cost} {self.currency(view.side)}"
            return f"The effect {name} costs {cost}. You have {view.budget}."
        return None

    # What a game gives if it is played `in_words`, with no list of orders and no catalogue

    in_words: ClassVar[bool] = False

    def stake_refusal(self, view: View, stake: Stake) -> str | None:
        return f"In {self.name}, an exception is one of the catalogue's effects."

    @property
    def step_limits(self) -> Mapping[str, int]:
        """For each track, the most that one action may move it."""
        return {}

    def describe_stake(self, stake: Stake) -> list[str]:
        """What a success does, as far as every side may read."""
        return []

    def party_names(self, side: Side) -> tuple[str, ...]:
        """All that a side may be called."""
        return (self.label(side),)

    def public_prose(self) -> str:
        """The prose that every side reads before it begins."""
        return ""

    def advisers(self, side: Side) -> Mapping[str, tuple[str, tuple[str, ...]]]:
        """Those who join the side's staff, each with a persona and goals."""
        return {}

    def own_facts(self, view: View) -> Iterable[Known]:
        """What the side knows beside the scenario's `facts` and its log."""
        return ()

    def superseded(self, view: View) -> Container[str]:
        """The names of the facts that the side knows to be so no longer."""
        return ()

    # What only a large or elaborate game needs to replace

    title: ClassVar[str | None] = None  # its long name in OpenSpiel
    view_type: ClassVar[type[View]] = View
    attempt_type: ClassVar[type[Attempt]] = Attempt
    plays_cards: ClassVar[bool] = False
    orders_at_once: ClassVar[bool] = True  # False if a side learns things between a turn's orders
    # By layer, `module:Class` for a subclass of its Tactics, Reader, Staging or Apparatus.
    extensions: ClassVar[Mapping[str, str]] = {}
    # Keys that change no rule, as `model_dump` excludes them.
    wording: ClassVar[Mapping[str, Any]] = {
        **dict.fromkeys(("name", "description", "facts"), True),
        "blue": {"briefing"},  # not the name, which events may hold
        "red": {"briefing"},
        "effects": {"__all__": {"summary", "examples"}},
        "cards": {"__all__": {"summary"}},
    }

    @classmethod
    def game_name(cls) -> str:
        name: str = cls.model_fields["game"].default
        return name

    @classmethod
    def interface_name(cls) -> str:
        """The game's name in OpenSpiel, PettingZoo and Gymnasium."""
        return cls.game_name()

    @classmethod
    def usual(cls) -> str:
        """The scenario that is meant if none is named. A game's own name means its defaults."""
        return cls.game_name()

    @property
    def scored_sides(self) -> tuple[Side, ...]:
        """Those whose score is shown. Of two, the first's is only the second's negative."""
        return self.sides[1:] if len(self.sides) == 2 else self.sides

    def repliers(self, side: Side) -> tuple[Side, ...]:
        """Who may argue about the side's open move, in order."""
        return (side.opponent,)

    def stepper(self) -> "Stepper":
        from .stepping import Stepper

        return Stepper(self)

    def layout(self, engine: "Engine") -> "Layout":
        """Where each fact goes in a tensor."""
        from ..tensors import LogLayout

        return LogLayout(engine)

    def asset_layout(self, engine: "Engine", side: Side) -> Any:
        raise InputError(f"The game {self.game} has no control by asset.")

    def image(self, views: Sequence[View]) -> Any:
        """An RGB array for `render`. With None, the views are drawn as text."""
        return None

    def rule_facts(self) -> list[Known]:
        """Sentences of the rule book that bear on effects."""
        return []

    def event_fact(self, side: Side, event: Event) -> str | None:
        """An event as a clause on which the side may rest a reason."""
        return event.text.rstrip(".") if isinstance(event, News) else None

    def observation(self, view: View) -> list[str]:
        """The present, briefly, for OpenSpiel's observation string."""
        return [str(view.own)]

    def describe_outcome(self, position: Any, outcome: int) -> str:
        return f"outcome {outcome}"

    def orders_this_turn(self, view: View) -> int:
        """For a side that is to move, if that may be fewer than `orders_a_turn`."""
        return self.orders_a_turn(view.side)

    def unit_up(self, view: View) -> str | None:
        """If a side orders its units one after another, the one whose order is up."""
        return None

    def up_next(self, view: View) -> str:
        """Which of the side's decisions of the turn is up, if it has several."""
        count = self.orders_this_turn(view)
        if unit := self.unit_up(view):
            return f"orders for {unit}"
        return f"order {view.slot + 1} of {count}" if view.slot is not None and count > 1 else ""

    def under(self, preset: str) -> Self:
        """This scenario with `none`, `light` or `heavy` loss of communications."""
        if preset.lower() != "none":
            raise InputError(f"The game {self.game} has no degraded communications.")
        return self

    @property
    def preset(self) -> str:
        return "none"

    def reworded_from(self, parent: Self) -> Self:
        """This scenario, with its own names in the words that it has from its parent."""
        return self

    def migrated(self, digest: str) -> str:
        """The `policy_digest` for a digest in a policy or a checkpoint of version 1."""
        return self.policy_digest if digest == self.digest else digest

    # What every game gets

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        keys = [side.key for side in self.sides]
        kinds = {o.kind for s in self.sides for o in self._plain().orders(s)}
        listing = f"Its effects are: {', '.join(self.effects) or 'none'}."
        if self.cards and not self.plays_cards:
            raise ValueError(f"cards: the game {self.game} has none")
        if self.effects and type(self).resolve is Scenario.resolve and not self.plays_cards:
            raise ValueError(f"effects: the game {self.game} has no method `resolve` for them")
        if len({self.label(side).casefold() for side in self.sides}) < len(keys):
            raise ValueError("give each side a name of its own")
        for what, named in (("effect", self.effects), ("card", self.cards)):
            if taken := sorted(kinds & named.keys()):
                raise ValueError(
                    f"{what}s: {taken[0]!r} is a standard order. Give the {what} another name."
                )
        for name, effect in self.effects.items():
            if effect.side not in keys:
                raise ValueError(f"effects.{name}.side: give one of {', '.join(keys)}")
        for name, card in self.cards.items():
            if card.effect not in self.effects:
                raise ValueError(
                    f"cards.{name}.effect: the catalogue has no {card.effect!r}. {listing}"
                )
        for name, fact in self.facts.items():
            if fact.known_to not in (*keys, *EVERYONE):
                everyone = EVERYONE[len(keys) > 2]
                raise ValueError(f"facts.{name}.known_to: give {', '.join(keys)} or {everyone}")
            for key in ("helps", "hinders"):
                if unknown := [e for e in getattr(fact, key) or () if e not in self.effects]:
                    raise ValueError(
                        f"facts.{name}.{key}: the catalogue has no {unknown[0]!r}. {listing}"
                    )
        return self

    def _plain(self) -> Self:
        return self.model_copy(update={"cards": {}}) if self.cards else self

    def side(self, key: str) -> Side:
        for side in self.sides:
            if side.key == key:
                return side
        keys = " or ".join(repr(side.key) for side in self.sides)
        raise InputError(f"A side is {keys}, not {key!r:.60}.")

    def force(self, side: Side) -> Force:
        force: Force = getattr(self, side.key, None) or Force()
        return force

    def label(self, side: Side) -> str:
        """What players see a side called."""
        return self.force(side).name or side.label

    def has_score(self, side: Side) -> bool:
        return not self.in_words or side in self.scored_sides

    def audience(self, side: Side) -> str:
        """The side's `repliers`, as the subject of a sentence."""
        first, *others = self.repliers(side)
        return EACH_OTHER if others else self.label(first)

    def check_listed(self) -> None:
        if self.in_words:
            raise InputError(
                f"{self.name} is a {self.game} game. It has no list of orders, so it has no "
                "solver, no learners and no OpenSpiel game."
            )

    @property
    def target_numbers(self) -> range:
        return range(1, len(self.targets) + 1)

    def target_name(self, number: int) -> str:
        return self.targets[number - 1]

    def effects_of(self, side: Side) -> dict[str, Effect]:
        return {name: effect for name, effect in self.effects.items() if effect.belongs_to(side)}

    def card(self, name: str) -> Terms:
        card = self.cards[name]
        return card.terms(self.effects[card.effect])

    def rolled_change(self, event: Attempted | CardRolled) -> Any:
        """What a roll was meant to bring about."""
        name = event.effect if isinstance(event, Attempted) else self.cards[event.card].effect
        return self.effects[name].success if event.succeeded else self.effects[name].shortfall

    def changed(self, **changes: Any) -> Self:
        """A validated copy with some values replaced: `changed(turns=4, red={"fuel": 5})`."""
        data = extended(self.model_dump(), changes)
        return validate(type(self), data, self.name).reworded_from(self)

    def numbers(self) -> dict[str, Any]:
        """All that bears on play, as plain data."""
        wording: Any = self.wording
        return self.model_dump(mode="json", exclude=wording)

    @property
    def digest(self) -> str:
        """A hash of the rules. Rewording a scenario, or changing its facts, leaves it the same."""
        return hashlib.sha256(json.dumps(self.numbers()).encode()).hexdigest()

    @property
    def policy_digest(self) -> str:
        """The same without what exceptions cost, on which no tensor or action depends."""
        cards = {n: c.model_copy(update={"cost": self.card(n).cost}) for n, c in self.cards.items()}
        effects = {name: e.model_copy(update={"cost": 0}) for name, e in self.effects.items()}
        return self.model_copy(update={"cards": cards, "effects": effects}).digest

    def without_exceptions(self) -> Self:
        """The same orders and cards, with every term of a card spelled out."""
        cards, effects = {}, {}
        unused = {"cost": 0, "base_rate": 8, "cap": 0, "open": False, "replaces": None}
        for name, card in self.cards.items():
            effect, _, cost, chance, _, open = self.card(name)
            cards[name] = card.model_copy(update={"cost": cost, "chance": chance, "open": open})
            effects[card.effect] = effect.model_copy(update=unused)
        return self.model_copy(update={"cards": cards, "effects": effects})
