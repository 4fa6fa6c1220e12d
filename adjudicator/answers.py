"""Answering a player's question, by quoting the side's view and the rule book."""

import re

import numpy as np

from ..envs import Order, Side, View
from ..envs.describe import describe_order, heading, order_cost, status, story
from ..envs.knowledge import known_facts, quoted
from ..envs.rule_book import chapters
from . import mentions
from .classifier import generic
from .encoder import Encoder

QUOTED = 2
NEAR_FROM = 0.3  # cosine
_ORDER_WORDS = {
    "optical": r"optic|telescope|camera|\b(see|look|search|blind|los|sight)",
    "radar": r"radar|sweep|\bpass(es)?\b",
    "evade": r"evad|evasi|dodg|\bburn",
    "accuse": r"accus",
    "shadow": r"shadow|follow|\btail",
    "close": r"\bclos(e|ing)\b",
    "withdraw": r"withdr|retreat|(back|pull) (off|away|back|out)",
}


def answer(encoder: Encoder, view: View, question: str) -> tuple[str, ...]:
    """Nothing is written anew, so an answer is true, though it may miss the point."""
    passages = _passages(view)
    vectors = encoder.encode([generic(passage) for passage in passages.values()])
    nearness = vectors @ encoder.encode([generic(question)])[0]
    best = [i for i in np.argsort(-nearness, kind="stable")[:QUOTED] if nearness[i] >= NEAR_FROM]
    return (
        *_about_orders(view, question),
        " ".join([f"{heading(view)}.", *status(view)]),
        *(list(passages)[i] for i in best),
    )


def _about_orders(view: View, question: str) -> list[str]:
    """Whether each order that the question names can be given now."""
    lines, named = [], mentions.sentinels(question, bare=True)
    for order in view.orders:
        words = _ORDER_WORDS.get(order.kind)
        if order.ecm or not (words and re.search(words, question, re.IGNORECASE)):
            continue
        if order.sentinel is None or order.sentinel in named:
            lines.append(view.refusal(order) or _possible(view, order))
    if view.side is Side.RED and re.search(_ORDER_WORDS["optical"], question, re.IGNORECASE):
        lines += [
            f"SENTINEL-{k} has {'no ' * (k not in view.in_sight)}line of sight on turn {view.turn}."
            for k in named
            if k in view.scenario.sentinels
        ]
    return lines


def _possible(view: View, order: Order) -> str:
    cost = order_cost(view.scenario, view.side, order)
    return f"You can {describe_order(order)} now{f', for {cost}' if cost else ''}."


def _passages(view: View) -> dict[str, str]:
    """Each line that could be quoted, and the words by which it is found."""
    found = {}
    for title, paragraphs in chapters(view.scenario)[1:]:
        text = " ".join(line.removeprefix("- ") for p in paragraphs for line in p.split("\n"))
        found[f"Rule book, {title}: {text}"] = f"{title}. {text}"
    for turn, lines in story(view)[-3:]:
        line = f"Your log, turn {turn}: {' '.join(lines)}"
        found[line] = line
    facts = (fact for fact in known_facts(view) if fact.source != "log")
    return found | {f"Fact: {quoted(view, fact)}": fact.text for fact in facts}
