"""The rule book and the instructor's doctrine, as passages found by meaning."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import Literal, NamedTuple

import numpy as np

from ...envs.core import InputError, Scenario
from ...envs.core.facts import Known
from ...envs.core.rule_book import chapters
from ...envs.core.wording import sentences
from ..reading.encoder import Encoder, Vectors
from ..reading.text import clean
from ..settings import DoctrineSettings
from .documents import Folder, read_parts

MAX_PASSAGES = 50_000
PASSAGE_WORDS = 40
RELEVANT_FROM = 0.5  # cosine


class Passage(NamedTuple):
    kind: Literal["rule", "doctrine"]
    file: str
    place: str  # a heading or a page
    number: int
    text: str

    @property
    def source(self) -> str:
        return f"{self.file}, {self.place}" if self.place else self.file

    @property
    def fact(self) -> Known:
        """A rule's numbers are in the base rate already, so only doctrine can bear on an act."""
        helps = () if self.kind == "rule" else None
        name = f"{self.source}, passage {self.number}"
        return Known(name=name, text=self.text, source=self.kind, public=True, helps=helps)


class Library:
    def __init__(self, encoder: Encoder, scenario: Scenario, settings: DoctrineSettings) -> None:
        self._encoder, self._settings = encoder, settings
        # The rule book's own facts bear on acts, and are cited in their own right.
        apart = {f"- {fact.text}" for fact in scenario.rule_facts()}
        rules = [
            (title, "\n".join(line for line in "\n\n".join(text).split("\n") if line not in apart))
            for title, text in chapters(scenario)
            if not scenario.in_words  # whose prose is facts already, which may be superseded
        ]
        self.passages = list(passages_in("rule", rules, "rule book"))
        for path in Folder.at(settings.folder).readable if settings.folder else ():
            name = path.relative_to(settings.folder or "").as_posix()
            self.passages += passages_in("doctrine", read_parts(path), clean(name))
            if len(self.passages) > MAX_PASSAGES:
                raise InputError(f"{settings.folder}: over {MAX_PASSAGES:,} passages of doctrine.")

    @cached_property
    def vectors(self) -> Vectors:
        return self._encoder.encode([passage.text for passage in self.passages])

    def search(self, reason: str) -> list[tuple[Known, float]]:
        """The passages nearest to a reason, within the token budget and each source's cap."""
        nearness = self.vectors @ self._encoder.encode([reason])[0]
        found = []
        spent: Counter[str] = Counter()
        for index in np.argsort(-nearness, kind="stable")[:50]:
            if nearness[index] < RELEVANT_FROM:
                break
            passage = self.passages[index]
            tokens = self._encoder.count_tokens(f"{passage.source}: {passage.text}")
            if (
                spent.total() + tokens <= self._settings.tokens
                and spent[passage.file] + tokens <= self._settings.tokens_per_source
            ):
                found.append((passage.fact, float(nearness[index])))
                spent[passage.file] += tokens
        return found


def passages_in(
    kind: Literal["rule", "doctrine"], parts: Sequence[tuple[str, str]], name: str
) -> Iterator[Passage]:
    for place, text in parts:
        number = count(1)
        # A blank line, a list item or a table row starts a paragraph; other line breaks wrap one.
        for paragraph in re.split(r"\n\s*\n|\n(?=\s*(?:[-*|]|\d+\.)\s)", text):
            words: list[str] = []
            for sentence in sentences(
                clean(" ".join(re.sub(r"^\s*-\s|[`*|]", " ", paragraph).split()))
            ):
                if words and len(words) + len(sentence.split()) > PASSAGE_WORDS:
                    yield Passage(kind, name, place, next(number), " ".join(words))
                    words = []
                words += sentence.split()
                while len(words) > PASSAGE_WORDS:
                    yield Passage(kind, name, place, next(number), " ".join(words[:PASSAGE_WORDS]))
                    del words[:PASSAGE_WORDS]
            if words:
                yield Passage(kind, name, place, next(number), " ".join(words))
