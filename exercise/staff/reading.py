"""Finding passages by their words. It needs no model, so that a brief never waits for one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest
from math import log

from ...adjudicator.reading.text import clean
from ...adjudicator.weighing.doctrine import passages_in
from ...envs.core import Engine
from ...envs.core.rule_book import chapters
from ..record.conference import Statement
from .framework import Role

OWN, RULE_BOOK = "standing orders", "rule book"
STEM = 5  # letters
_SMALL = re.compile(
    "an?|about|all|and|any|are|a[st]|b[ey]|been|but|can|could|did|do(?:es)?|for|from|ha[sd]|have|how"
    "|i[nst]?|if|its|me|my|o[fnr]|our|s|should|so|th(?:an|at|e|eir|em|ere|ey|is)|to|us|was|we|were"
    "|wh(?:at|en|ere|ich|o|y)|will|with|would|your?"
)


def stems(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", clean(text).casefold())
    return [_stem(word) for word in words if not _SMALL.fullmatch(word)]


def _stem(word: str) -> str:
    root = re.sub(r"(?<=\D{3})(?:ie[sd]|y|ing|e[sd]?|(?<!s)s)$", "", word)
    return re.sub(r"(\D)\1$", r"\1", root)[:STEM] if root.isalpha() else word


@lru_cache(maxsize=64)
def _index(passages: tuple[str, ...]) -> tuple[list[set[str]], Counter[str]]:
    each = [set(stems(passage)) for passage in passages]
    return each, Counter(stem for own in each for stem in own)


def ranked(passages: tuple[str, ...], query: str, least: int = 1) -> list[str]:
    """Those that share `least` words with the query. A rare word counts for more."""
    (each, counts), wanted = _index(passages), set(stems(query))
    scores = [
        (-sum(log(1 + len(each) / counts[stem]) for stem in sorted(shared)), at)
        for at, own in enumerate(each)
        if len(shared := own & wanted) >= max(1, min(least, len(wanted)))
    ]
    return [passages[at] for _, at in sorted(scores)]


@lru_cache(maxsize=8)
def _rule_book(engine: Engine) -> tuple[str, ...]:
    parts = [(title, "\n\n".join(texts)) for title, texts in chapters(engine.scenario)]
    return tuple(passage.text for passage in passages_in("rule", parts, RULE_BOOK))


def shelves(role: Role, engine: Engine | None = None) -> dict[str, tuple[str, ...]]:
    """A role's doctrine by source. With an engine, the rule book is the last."""
    found = {OWN: (*role.goals, *role.doctrine)} | role.manuals
    return found | ({RULE_BOOK: _rule_book(engine)} if engine else {})


def doctrine_on(role: Role, query: str, engine: Engine | None = None) -> Iterator[Statement]:
    """Within the role's budget. The sources take turns, so a long one cannot drown a short one."""
    sources, left = shelves(role, engine), role.budget
    found: Sequence[list[str]] = [ranked(passages, query, 2)[:3] for passages in sources.values()]
    for turn in zip_longest(*found):
        for source, passage in zip(sources, turn, strict=True):
            if passage and len(passage.split()) <= left:
                left -= len(passage.split())
                yield Statement(text=passage, label="doctrine", source=source)
