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
from ...envs.core.wording import sentences
from ...envs.files import CONFIGS, read_yaml
from ..rulings import Proposal, Reading, Ruling, Screening
from ..voting.voters import Answer, Question, Voters
from ..weighing.voice import in_voice
from .phrases import MARK, UNITS, affirmed, as_digits, numbers, wanted_and_not
from .text import clean, pieces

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


def _name_pattern(name: str) -> re.Pattern[str]:
    """A whole name, however it is spaced or its number spelled: Gun 1, gun-1, Gun1, gun one."""
    spelt = {str(number): word for number, word in enumerate(UNITS, start=1)}
    parts = re.findall(r"\d+|[^\W\d_]+", as_digits(name))
    words = (f"(?:{part}|{spelt[part]})" if part in spelt else part for part in parts)
    whole = r"[^\w<>]{0,2}".join(words) or re.escape(name)
    return re.compile(rf"(?<![\w<]){whole}(?!\w)", re.IGNORECASE)


def whole_text(screening: Screening) -> str:
    """Every clause, since a name that is ruled out stays so whatever its clause was taken for."""
    return ". ".join(clause.text for clause in screening.clauses)


class Reader:
    prompts: ClassVar[Path | None] = None  # a folder of prompt files, laid over the shared ones
    noun = "target"
    naming_odds = 5  # how much likelier an order that takes a target is, if the text names one
    unit = r"[a-z]+-\d+"  # a pattern for the name of something that a side owns
    tables: Known | None = None  # the fact on which `checked` rests

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        # A word that is in one target's name alone stands for it, unless it is a place in the list.
        names = [set(_words(name)) for name in scenario.targets]
        taken = {w for s in scenario.sides for o in scenario.orders(s) for w in _words(o.kind)}
        taken |= {str(number) for number in range(1, len(names) + 1)}
        self._marks = {
            word: number
            for number, name in enumerate(names, start=1)
            for word in name - taken - {"the", "a", "an", "of", "and"}
            if sum(word in other for other in names) == 1
        }
        longest_first = sorted(enumerate(scenario.targets, start=1), key=lambda t: -len(t[1]))
        self._whole_names = {number: _name_pattern(name) for number, name in longest_first}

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
        return self._wanted_and_not(text, bare)[0]

    def ruled_out(self, screening: Screening) -> set[int]:
        """The targets that a move says not to use. A reason does not undo what its action names."""
        anywhere = self._wanted_and_not(whole_text(screening), bare=True)[1]
        named, unwanted = self._wanted_and_not(screening.action, bare=True)
        return unwanted | anywhere.difference(named)

    def _wanted_and_not(self, text: str, bare: bool) -> tuple[list[int], set[int]]:
        named, unwanted = wanted_and_not(marked := self.marked(text))
        if named or not bare:
            return named, unwanted
        stems = re.findall(r"([^\W\d_]+)\W?\d", " ".join(self.scenario.targets))
        for stem in stems:  # "Gun 3", where there is none, is not the third in the list
            marked = re.sub(rf"(?i)\b{stem}\W?\d+", "<0>", marked)
        return wanted_and_not(re.sub(r"(?<!<)\b\d{1,3}\b", r"<\g<0>>", marked))

    def marked(self, text: str, likeness: float = 0.85) -> str:
        """A text with each target as its number, "<2>": by its whole name, or else by a word."""
        for number, name in self._whole_names.items():
            text = name.sub(f"<{number}>", text)

        def mark(word: re.Match[str]) -> str:
            near = get_close_matches(word[0].casefold(), self._marks, 1, likeness)
            return f"<{self._marks[near[0]]}>" if near else word[0]

        return re.sub(r"[^\W_]+", mark, text)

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
        is_answer = len(named) == 1 and named != [0] and kinds.isdisjoint(_words(text))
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
        if self.targets(screening.action):
            aimed = {order.kind for order in view.orders if order.target}
            odds = {k: p * (self.naming_odds if k in aimed else 1) for k, p in answer.items()}
            answer = Answer({kind: each / sum(odds.values()) for kind, each in odds.items()})
        kind, confidence = answer.best, round(answer.confidence, 3)
        if kind == "unclear" or confidence < SURE_FROM:
            return unclear(UNREAD)
        orders = [order for order in view.orders if order.kind == kind]
        aims = {order.target for order in orders}
        named = self.targets(screening.action, bare=any(aims)) or self.targets(screening.honest)
        unwanted = self.ruled_out(screening)
        named = [number for number in named if number not in unwanted]
        if kind == "exception":
            target = named[0] if len(named) == 1 else None
            return Reading(kind="exception", target=target, confidence=confidence)
        named = [number for number in named if number in aims]
        if aims <= unwanted:
            return unclear(f"That reads as '{kind}', but rules out every {self.noun} for it.")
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
        if not proposal.plan:
            return proposal
        if proposal.plan.target in self.ruled_out(proposal.screening):
            why = f"Say it again with the {self.noun} that you do mean."
            return Proposal(screening=proposal.screening, reading=unclear(why), refusal=why)
        return proposal.model_copy(update={"screening": self._with_reasons(text, proposal)})

    def _with_reasons(self, text: str, proposal: Proposal) -> Screening:
        """What follows "because" is still a reason, though it was needed to read the action."""
        said = [(each, pieces(each, self.noun)) for each in sentences(clean(text))]
        reasons = [each[part.start :] for each, parts in said for part in parts if part.reason]
        screening = Screening(
            clauses=tuple(
                clause.model_copy(update={"role": "argument"})
                if clause.role == "action" and any(r.startswith(clause.text) for r in reasons)
                else clause
                for clause in proposal.screening.clauses
            )
        )
        return screening if screening.action else proposal.screening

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
        return set(map(int, MARK.findall(self.marked(text, likeness=1))))

    def quantities(self, text: str) -> set[float]:
        return numbers(clean(text))

    def about_orders(self, view: View, question: str) -> list[str]:
        """Whether each order that a question names can be given now."""
        said, (wanted, unwanted) = set(_words(question)), self._wanted_and_not(question, bare=True)
        named = (None, *(wanted or unwanted))  # "Why can't I patrol the bay?"
        asked = (o for o in view.orders if said.issuperset(_words(o.kind)) and o.target in named)
        return [self.availability(view, order) for order in asked if not order.manner]

    def availability(self, view: View, order: Order) -> str:
        cost = self.scenario.order_cost(view.side, order)
        able = f"You can {self.scenario.describe_order(order)} now{f', for {cost}' * bool(cost)}."
        return view.refusal(order) or able


def reader_of(scenario: Scenario) -> Reader:
    return extension(scenario, "adjudicator", Reader)(scenario)
