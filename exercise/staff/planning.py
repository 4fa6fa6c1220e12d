"""The courses of action, as one view shows them, and the red team's attack on one of them."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...envs.core import Order, View, dice
from ..record.conference import Course, Statement
from ..staging import presentation_of, sources_of
from .figures import Basis
from .sources import Intent

MOST, FEWEST = 6, 4  # courses in a game with a list of orders
SLIGHT = 0.005  # a difference that would be shown as none


def signed(value: float) -> str:
    return f"{round(value, 2) + 0.0:+.2f}"


def _that(fact: str, answer: str) -> str:
    """A heading such as "Loads left" loses its capital, and a name keeps it."""
    subject = re.sub(r"^[A-Z](?=[a-z]+ [a-z])", lambda m: m[0].lower(), fact.removesuffix(" is"))
    return f"that {subject} is {answer}"


def belief_line(fact: str, answer: str, chance: float) -> str:
    return f"The chance {_that(fact, answer)}: {chance:.0%}."


def beliefs_of(view: View, basis: Basis | None) -> list[list[tuple[str, str, float]]]:
    """For each hidden fact, its answers, the likeliest first. The unit that is up comes first."""
    if basis and basis.source == "mix":  # the solver's own are on their way, and would differ
        return []
    found: Mapping[str, Mapping[str, float]] = sources_of(view.scenario).beliefs(view)
    if basis and basis.analyst:
        found = basis.analyst.explain(view).beliefs or found
    facts = sorted(found, key=lambda fact: fact != view.scenario.unit_up(view))
    return [
        sorted(((fact, *item) for item in found[fact].items()), key=lambda t: -round(t[2], 9))
        for fact in facts
    ]


class Planner(NamedTuple):
    """With no `basis` the game is played in words."""

    basis: Basis | None
    allowed: Sequence[Order]
    die: float  # the one that a policy in this seat would roll
    goals: Mapping[str, str]

    def able(self, view: View) -> list[Order]:
        """A wrong view may rule out orders that the rules allow."""
        return [order for order in self.allowed if not view.refusal(order)] or [self.allowed[0]]

    def shares(self, view: View) -> dict[Order, float]:
        assert self.basis
        chances, able = self.basis.policy.probabilities(view).tolist(), self.able(view)
        shares = {o: p for o, p in zip(view.orders, chances, strict=False) if p and o in able}
        return {o: p / sum(shares.values()) for o, p in shares.items()} or {able[0]: 1.0}

    def drawn(self, view: View) -> Order:
        numbered = [(view.orders.index(order), p) for order, p in self.shares(view).items()]
        return view.orders[dice.pick(numbered, self.die)]

    def choice(self, view: View) -> Course:
        """The course to recommend, without its figures."""
        if self.basis is None:
            return sources_of(view.scenario).courses(view, self.goals)[0][0]
        order = self.drawn(view)
        return Course(key=str(order), words=Intent(order).words(view.scenario))

    def courses(self, view: View, kept: str = "") -> list[tuple[Course, Intent]]:
        """`kept` is an order that a student has chosen from an earlier list."""
        if self.basis is None:
            return sources_of(view.scenario).courses(view, self.goals)
        analyst, shares, scenario = self.basis.analyst, self.shares(view), view.scenario
        worth = {o.order: o.value for o in analyst.explain(view).options} if analyst else {}
        able = sorted(
            self.able(view), key=lambda o: (-shares.get(o, 0), -round(worth.get(o) or 0, 6))
        )
        best_of_kind = {order.kind: order for order in reversed(able)}.values()
        others = [order for order in able if order in best_of_kind and order not in shares]
        wanted = [*(o for o in able if o in shares), *others[: max(1, FEWEST - len(shares))]]
        chosen = set([*dict.fromkeys([self.drawn(view), *wanted])][:MOST])
        chosen |= {order for order in able if str(order) == kept}
        answers, shows = analyst.answers(view, chosen) if analyst else {}, presentation_of(scenario)
        return [
            (
                Course(
                    key=str(order),
                    words=Intent(order).words(scenario),
                    share=shares.get(order, 0.0),
                    worth=worth.get(order),
                    worst=answers[order].seen if order in answers else None,
                    spends=scenario.order_cost(view.side, order),
                    risk=(shows.warning(view, order) or ("",))[0],
                ),
                Intent(order),
            )
            for order in able
            if order in chosen
        ]

    def attack(self, view: View, course: Course) -> tuple[Statement, ...]:
        if self.basis is None:
            lines = sources_of(view.scenario).attack(view, course)
            return tuple(Statement(text=line, label="assumption") for line in lines)
        order = next(order for order in view.orders if str(order) == course.key)
        return self._weakest(view, order), self._answer(view, order)

    def _weakest(self, view: View, order: Order) -> Statement:
        """The report, if the order would lose by its being wrong; or else the least sure belief."""
        assert self.basis
        sources = sources_of(view.scenario)
        if (analyst := self.basis.analyst) and (
            now := analyst.explain(view).cost(order)
        ) is not None:
            costs = (analyst.explain(other).cost(order) for other in sources.misread(view, analyst))
            if (worst := max((cost or 0 for cost in costs), default=0)) - now >= SLIGHT:
                text = "Its weakest assumption is the latest report. Had that read otherwise, "
                return Statement(text=f"{text}it could give up {worst:.2f}.", label="computed")
        likeliest = (answers[0] for answers in beliefs_of(view, self.basis))
        if (least := min(likeliest, key=lambda t: t[2], default=None)) and least[2] < 1 - SLIGHT:
            fact, answer, chance = least
            text = f"The least sure belief is {_that(fact, answer)}, at {chance:.0%}."
            return Statement(text=text, label="computed")
        text = "Its weakest assumption is that the other side plays as we expect."
        return Statement(text=text, label="assumption")

    def _answer(self, view: View, order: Order) -> Statement:
        assert self.basis
        scenario, other, analyst = view.scenario, view.side.opponent, self.basis.analyst
        if not (analyst and (answer := analyst.answers(view, [order]).get(order))):
            share = self.shares(view).get(order, 0)
            habit = f"We give this order {share:.0%} of the time here"
            read = ", so it can be foreseen" * (share > 0.5)
            text = f"{habit}{read}. With no solver's figures, the worst answer is not known."
            return Statement(text=text, label="computed")
        if answer.first is None or answer.unseen - answer.seen < SLIGHT:
            text = f"{scenario.label(other)} would gain nothing by seeing it coming."
        else:
            first = scenario.describe_order(scenario.orders(other)[answer.first])
            text = (
                f"If {scenario.label(other)} sees it coming, the most damaging answer is to "
                f"{first}. Our {signed(answer.unseen)} then falls to {signed(answer.seen)}."
            )
        return Statement(text=text, label="computed")
