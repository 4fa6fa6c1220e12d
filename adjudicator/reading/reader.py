"""What code reads for itself in one game: its names, its orders as typed, and a side's own state.

These defaults go by the game's own words. A game with a vocabulary of its own subclasses them.
"""

import re
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from ...envs.core import IllegalMoveError, Order, Scenario, Side, View
from ...envs.core.events import Ordered
from ...envs.core.facts import Known
from ...envs.core.games import extension
from ...envs.core.stakes import Floor
from ...envs.files import CONFIGS, read_yaml
from ..rulings import Proposal, Reading, Ruling, Screening
from ..voting.voters import Answer, Question, Voters
from ..weighing.voice import in_voice
from .phrases import affirmed, as_digits, numbers
from .text import clean

if TYPE_CHECKING:
    from .examples import Examples

PROMPTS = CONFIGS / "prompts"
BANK = PROMPTS / "proximity"  # whose examples of chat and of stray acts every game borrows
UNLISTED = "unlisted"  # the label of an exception that fits no effect
IDLE_KINDS = ("wait", "hold", "withhold", "pass", "rest", "stay", "skip")  # orders to do nothing
SURE_FROM = 0.5  # the probability below which a text is not taken for an order
NO_ACTION = "The move has no action in it. Say what your forces do."
UNREAD = "That does not read as an order or as an exception. Try other words."

_FILLERS = {"please", "we", "i", "let", "s", "will", "shall", "must", "should", "do"}
_FORBIDS = re.compile(
    r"(?:please |we |i |let's )*(?:will |shall |must |should |do )?"
    r"(?:not|never|no|don'?t|won'?t) .*",
    re.IGNORECASE,
)


class WhichTargetError(IllegalMoveError):
    """An order lacks only its target, so the player's next line may be the answer."""

    def __init__(self, message: str, order: Order, named: bool) -> None:
        super().__init__(message)
        self.order, self.named = order, named  # `named`: it gave one that does not exist


@cache
def example_bank() -> dict[str, Any]:
    return {path.stem: read_yaml(path) for path in (BANK / "examples").glob("*.yaml")}


def unclear(why: str, needs: str | None = None) -> Reading:
    return Reading(kind="unclear", why_unclear=why, needs=needs)


def numbered_order(view: View, text: str) -> Order | None:
    """The order with this action number; None if the text is no number."""
    if not re.fullmatch(r"-?\d{1,6}", text):
        return None
    if not 0 <= int(text) < len(view.orders):
        raise IllegalMoveError(f"The orders are numbered 0 to {len(view.orders) - 1}.")
    return view.orders[int(text)]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


class Reader:
    prompts: ClassVar[Path | None] = None  # a folder of prompt files, laid over the shared ones
    noun = "target"
    naming_odds = 5  # how much likelier an order that takes a target is, if the text names one
    unit = r"[a-z]+-\d+"  # a pattern for the name of something that a side owns
    tables: Known | None = None  # the fact on which `checked` rests

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        # A word that is in one target's name alone stands for it.
        names = [set(_words(name)) for name in scenario.targets]
        taken = {w for s in scenario.sides for o in scenario.orders(s) for w in _words(o.kind)}
        self._marks = {
            word: number
            for number, name in enumerate(names, start=1)
            for word in name - taken - {"the", "a", "an", "of", "and"}
            if sum(word in other for other in names) == 1
        }

    # Names

    def standard(self, text: str) -> str:
        """A text under the names that the game's examples use."""
        return text

    def shown(self, text: str) -> str:
        """The reverse of `standard`."""
        return text

    def readable(self, side: Side, text: str) -> str:
        """A side's cleaned move, as the models are to see it."""
        return text

    def spelled(self, text: str) -> str:
        """A text with each name spelled in one way."""
        return text

    def generic(self, text: str) -> str:
        """A text without what code reads for itself, such as which target."""
        text = clean(text).lower().strip(" .")
        return re.sub(r"[^\W_]+", lambda word: "some" if word[0] in self._marks else word[0], text)

    def gist(self, text: str) -> str:
        """A text without the names that nearly every move has, which make all seem alike."""
        return self.generic(text)

    def voiced(self, text: str, side: Side, author: int | None = None) -> str:
        """A text with `side` as "we". `author` is who "we" is in it, if that is another side."""
        for each in self.scenario.sides:
            name = re.escape(self.scenario.label(each))
            text = re.sub(rf"(?i)\b(?:the )?{name}\b", each.label, text)
        return in_voice(text, side, author)

    def impersonal(self, text: str, author: int | None) -> str:
        """A fact's text as a side other than its author would cite it."""
        return text

    def targets(self, text: str, bare: bool = False) -> list[int]:
        """Those that a text names and does not rule out. With `bare`, a number names one."""
        for scope in (affirmed(text), text):
            near = (get_close_matches(word, self._marks, 1, 0.85) for word in _words(scope))
            if named := [self._marks[found[0]] for found in near if found]:
                return list(dict.fromkeys(named))
            if bare and (named := re.findall(r"\b\d{1,3}\b", scope)):
                return list(dict.fromkeys(map(int, named)))
        return []

    def ends_a_list(self, words: str) -> bool:
        """Whether these words only add a name to those before them."""
        return len(_words(words)) < 4 and words.startswith("and ") and bool(self.targets(words))

    # What the voters learn from

    def adapter(self, encoder: Any, path: Path | None) -> Any:
        """The sentence encoder as tuned to the game, if it has been."""
        return None

    def bank(self) -> dict[str, Any]:
        """Labelled examples: the shared ones, and each order in the game's own words."""
        shared, scenario = example_bank(), self.scenario
        orders = {side.key: self._order_examples(side) for side in scenario.sides}
        everyday = [*read_yaml(PROMPTS / "everyday.yaml")["acts"]]
        everyday += [
            text for own in orders.values() for k in own.keys() - {"unclear"} for text in own[k][:8]
        ]
        everyday.sort()
        unlisted = [*shared["unlisted"]["blue"], *shared["acts"]["possible"][::8]]
        return shared | {
            "orders": orders,
            "effects": {},
            "unlisted": dict.fromkeys(orders, unlisted),
            "acts": shared["acts"] | {"possible": [*shared["acts"]["possible"], *everyday]},
        }

    def _idle(self, side: Side) -> str | None:
        """The kind of order that does nothing, if the side has one."""
        return next(
            (o.kind for o in self.kinds(side) if o.kind in IDLE_KINDS and not o.target), None
        )

    def _order_examples(self, side: Side) -> dict[str, list[str]]:
        scenario, shared = self.scenario, example_bank()["orders"]["blue"]
        given, found = scenario.example_moves(side), {"unclear": shared["unclear"]}
        idle = self._idle(side)
        for order in scenario.orders(side):
            kind, said = order.kind.replace("_", " "), scenario.describe_order(order)
            texts = found.setdefault(order.kind, [kind, *given.get(order.kind, ())])
            texts += [said, f"We will {said}", f"Please {said} now"]
            if order.target:
                name = scenario.target_name(order.target)
                texts += [f"{text} at {name}" for text in (kind, *given.get(order.kind, ()))]
                texts += [f"{kind} {name}", f"Go to {name}"]
            if idle and order.kind != idle:
                denials = [f"Don't {said}", f"Do not {kind}", f"No {kind} this turn"]
                found.setdefault(idle, [idle, *given.get(idle, ())]).extend(denials)
        if idle:
            found[idle] += shared["wait"]
        return found

    def clause_labels(self, labels: Mapping[str, list[str]]) -> dict[str, list[str]]:
        """A small model may name the order where it is asked for the type of a text."""
        every = (order.kind for side in self.scenario.sides for order in self.kinds(side))
        return {**labels, "action": [*labels["action"], *dict.fromkeys(every)]}

    def kinds(self, side: Side) -> list[Order]:
        """One order of each kind that can be given in words."""
        orders = (o for o in self.scenario.orders(side) if o.kind not in self.scenario.cards)
        first: dict[str, Order] = {}
        return [order for order in orders if first.setdefault(order.kind, order) is order]

    # Orders

    def typed_order(self, view: View, line: str) -> Order | None:
        """The order in a line such as `patrol 2`, or an action number; None for any other text.

        Raises IllegalMoveError, with the reason, if it is an order that cannot be given now.
        """
        text, orders = clean(line).rstrip(".!"), view.orders
        if numbered := numbered_order(view, text):
            found = [numbered]
        else:
            found = [order for order in orders if _words(text) in self._spellings(order)]
        if found and (refusal := view.refusal(found[0])):
            raise IllegalMoveError(refusal)
        for order in () if found else self.kinds(view.side):
            rest = re.sub(r" ?\d{1,6}$", "", text)
            if order.target and _words(rest) == _words(order.kind):
                raise WhichTargetError(
                    self.which(view.side, order.kind), Order(order.kind), rest != text
                )
        return found[0] if found else None

    def _spellings(self, order: Order) -> list[list[str]]:
        names = [self.scenario.target_name(order.target)] if order.target else []
        names += [word for word, number in self._marks.items() if number == order.target]
        named = (f"{order.kind} {name} {order.manner}" for name in names)
        return list(map(_words, (str(order), self.scenario.describe_order(order), *named)))

    def which(self, side: Side, kind: str) -> str:
        """The request to name the target of a kind of order."""
        numbers = dict.fromkeys(o.target for o in self.scenario.orders(side) if o.kind == kind)
        names = ", ".join(f"{self.scenario.target_name(n)} ({n})" for n in numbers if n)
        return f"That reads as '{kind}'. Say which: {names}."

    def answer_to_which(self, view: View, order: Order, text: str) -> str | None:
        """The line that an answer such as "3" makes of an order. None if it is no answer."""
        named = self.targets(as_digits(text), bare=True) if len(_words(text)) < 5 else []
        kinds = {word for each in view.orders for word in _words(each.kind)}
        is_answer = len(named) == 1 and kinds.isdisjoint(_words(text))
        return str(order._replace(target=named[0])) if is_answer else None

    def order_question(self, examples: "Examples", side: Side, screening: Screening) -> Question:
        fields = {"side": side.label, "text": examples.for_model(screening.action)}
        labels = {order.kind: [order.kind] for order in self.kinds(side)}
        labels |= {"exception": ["other"], "unclear": ["unclear"]}
        return Question("order", fields, labels, examples.order(side, screening))

    def read(
        self, voters: Voters, examples: "Examples", view: View, screening: Screening
    ) -> Reading:
        """What a screened action asks for, whatever the state."""
        if not screening.action:
            return unclear(NO_ACTION)
        if (
            _FORBIDS.fullmatch(screening.action)
            and set(_words(affirmed(screening.action))) <= _FILLERS
        ):
            if idle := self._idle(view.side):
                return Reading(kind="order", order=idle)
            return unclear("That says only what not to do. Say what your forces do.")
        (answer,) = voters.ask(self.order_question(examples, view.side, screening))
        if self.targets(affirmed(screening.action)):
            aimed = {order.kind for order in view.orders if order.target}
            odds = {k: p * (self.naming_odds if k in aimed else 1) for k, p in answer.items()}
            answer = Answer({kind: each / sum(odds.values()) for kind, each in odds.items()})
        kind, confidence = answer.best, round(answer.confidence, 3)
        if kind == "unclear" or confidence < SURE_FROM:
            return unclear(UNREAD)
        orders = [order for order in view.orders if order.kind == kind]
        aims = {order.target for order in orders}
        named = self.targets(screening.action, bare=any(aims)) or self.targets(screening.honest)
        if kind == "exception":
            target = named[0] if len(named) == 1 else None
            return Reading(kind="exception", target=target, confidence=confidence)
        named = [number for number in named if number in aims]
        if len(named) != 1 and len(aims) > 1 and (named or None not in aims):
            return unclear(self.which(view.side, kind), kind)
        manner = self.manner_in(view.side, screening.honest)
        manner *= any(order.manner == manner for order in orders)
        target = named[0] if named else None if None in aims else orders[0].target
        details = {"target": target, "manner": manner, "confidence": confidence}
        return Reading.model_validate({"kind": "order", "order": kind} | details)

    def order_read(self, view: View, reading: Reading) -> tuple[Order, str | None]:
        """The order that a reading is, and why it cannot be given, if it cannot."""
        order = Order(str(reading.order), reading.target, reading.manner)
        return order, view.refusal(order)

    def is_grave(self, order: Order) -> bool:
        """Whether an order is always read back before it counts."""
        return False

    def replaceable(self, view: View, reading: Reading) -> bool:
        """Whether an effect may be offered in place of an order that cannot be given."""
        return True

    def manner_name(self, manner: str) -> str:
        return repr(manner)

    def manner_in(self, side: Side, text: str) -> str:
        said = set(_words(affirmed(text)))
        manners = (order.manner for order in self.scenario.orders(side) if order.manner)
        return next((manner for manner in manners if said.issuperset(_words(manner))), "")

    def without(self, manner: str, what: str = "an exception") -> str:
        return f"{self.manner_name(manner)} cannot go with {what}, and stays off."

    def only_names(self, text: str) -> bool:
        """Whether a text names a target and nothing else."""
        return any(_words(text) == _words(name) for name in self.scenario.targets)

    def no_exceptions(self, view: View) -> str | None:
        """Why no exception at all can be tried now."""
        return None

    def obvious_target(self, view: View, effect: Any) -> int:
        """Where to aim an effect for which no one target was named."""
        aimed = (e.order.target for e in reversed(view.log) if isinstance(e, Ordered))
        return next(filter(None, aimed), 1)

    def finished(
        self, voters: Voters, examples: "Examples", view: View, text: str, proposal: Proposal
    ) -> Proposal:
        """The proposal, with anything that the whole text adds to it."""
        return proposal

    def at_opening(self, view: View, text: str) -> View:
        """The decision that a move in a dry run is meant for."""
        return view

    def reading_json(self, reading: Reading) -> dict[str, Any]:
        return reading.model_dump(include={"kind", "order", "target", "manner"})

    def reply(self, text: str) -> str:
        """An argument as it is to be recorded. Raises IllegalMoveError if it cannot be one."""
        return text

    # In a game that is played `in_words`, with no model

    def by_hand(self, view: View, text: str) -> Proposal:
        raise NotImplementedError

    def ruled_by_hand(self, view: View, proposal: Proposal, floor: Floor) -> Ruling:
        raise NotImplementedError

    # Statements and questions

    def confirmed(self, view: View, clause: str) -> bool | None:
        """Whether the view bears out what a side says of itself. None if it cannot tell."""
        return None

    def checked(self, view: View, clause: str, speaker: Side | None = None) -> str | None:
        """`true`, `false`, `secret` or `unknown` for a statement that the game's tables settle."""
        return None

    def generalised(
        self, reason: str, fact: str, is_rule: bool, voiced: Callable[[str], str]
    ) -> str:
        """A reason about one target, as one about any, if the fact is about them all."""
        return reason

    def abridges(self, fact: str, reason: str) -> bool:
        """Whether to count a reason that only leaves some of a fact's words out."""
        return False

    def numbers_agree(self, fact: str, reason: str) -> bool:
        """Whether a reason has no number, and names no target, that the fact does not."""
        named = self.every_target(fact)
        if named and not named >= self.every_target(reason):
            return False
        return self.quantities(reason) - {1} <= self.quantities(fact)  # "one of them" is none

    def every_target(self, text: str) -> set[int]:
        return {self._marks[word] for word in _words(text) if word in self._marks}

    def quantities(self, text: str) -> set[float]:
        return numbers(clean(text))

    def about_orders(self, view: View, question: str) -> list[str]:
        """Whether each order that a question names can be given now."""
        said, named = set(_words(question)), (None, *self.targets(question, bare=True))
        asked = (o for o in view.orders if said.issuperset(_words(o.kind)) and o.target in named)
        return [self.availability(view, order) for order in asked if not order.manner]

    def availability(self, view: View, order: Order) -> str:
        cost = self.scenario.order_cost(view.side, order)
        able = f"You can {self.scenario.describe_order(order)} now{f', for {cost}' * bool(cost)}."
        return view.refusal(order) or able


def reader_of(scenario: Scenario) -> Reader:
    return extension(scenario, "adjudicator", Reader)(scenario)
