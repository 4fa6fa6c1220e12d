"""The rule book and the instructor's doctrine, as passages found by meaning."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from ..envs import InputError, Scenario
from ..envs.facts import Known
from ..envs.rule_book import chapters, sensor_facts
from .encoder import Encoder, Vectors
from .settings import DoctrineSettings
from .text import clean, sentences

SUFFIXES = (".txt", ".md", ".markdown", ".pdf")
MAX_FOLDER_BYTES = 200 * 1024**2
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
        # The rule book's facts about sensors bear on acts, and are cited in their own right.
        apart = {f"- {fact.text}" for fact in sensor_facts(scenario)}
        rules = [
            (title, "\n".join(line for line in "\n\n".join(text).split("\n") if line not in apart))
            for title, text in chapters(scenario)
        ]
        self.passages = list(_passages("rule", rules, "rule book"))
        for path in _files(settings.folder) if settings.folder else ():
            name = path.relative_to(settings.folder or "").as_posix()
            parts = _pages(path) if path.suffix.lower() == ".pdf" else _sections(path)
            self.passages += _passages("doctrine", parts, clean(name))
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


def _files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"doctrine.folder: {folder} is not a folder.")
    paths = sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in SUFFIXES and path.is_file() and not path.name.startswith(".")
    )
    if not paths:
        raise InputError(f"{folder} holds no doctrine: no {', '.join(SUFFIXES)} file.")
    if sum(path.stat().st_size for path in paths) > MAX_FOLDER_BYTES:
        raise InputError(f"{folder}: over the limit of {MAX_FOLDER_BYTES // 1024**2} MB.")
    return paths


def _passages(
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


def _sections(path: Path) -> list[tuple[str, str]]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise InputError(f"{path}: cannot be read as UTF-8 text ({error}).") from None
    parts = ["", *re.split(r"^#{1,6} +(.*)$", text, flags=re.MULTILINE)]
    return [(clean(title)[:60], body) for title, body in zip(parts[::2], parts[1::2], strict=True)]


def _pages(path: Path) -> list[tuple[str, str]]:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, PyPdfError

    try:
        pages = [page.extract_text() for page in PdfReader(path).pages]
    except (OSError, PyPdfError, DependencyError) as error:
        raise InputError(f"{path}: cannot be read as a PDF ({error}).") from None
    if not any(page.strip() for page in pages):
        raise InputError(f"{path}: has no text. If it is a scan, run it through OCR first.")
    return [(f"page {number}", page) for number, page in enumerate(pages, start=1)]
