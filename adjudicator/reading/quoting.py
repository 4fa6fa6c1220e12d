"""Answering a player's question, by quoting the side's view and the rule book."""

import numpy as np

from ...envs.core import View
from ...envs.core.knowledge import known_facts, quoted
from ...envs.core.rule_book import chapters
from ...envs.describe import heading, story
from .encoder import Encoder
from .reader import reader_of

QUOTED = 2
NEAR_FROM = 0.3  # cosine


def answer(encoder: Encoder, view: View, question: str) -> tuple[str, ...]:
    """Nothing is written anew, so an answer is true, though it may miss the point."""
    passages, reader = _passages(view), reader_of(view.scenario)
    vectors = encoder.encode([reader.generic(passage) for passage in passages.values()])
    nearness = vectors @ encoder.encode([reader.generic(question)])[0]
    best = [i for i in np.argsort(-nearness, kind="stable")[:QUOTED] if nearness[i] >= NEAR_FROM]
    return (
        *reader.about_orders(view, question),
        " ".join([f"{heading(view)}.", *view.scenario.status(view)]),
        *(list(passages)[i] for i in best),
    )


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
