"""The rule book and the instructor's doctrine, as passages found by meaning."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from ..envs import InputError
from ..envs.files import CONFIGS
from .encoder import Encoder
from .rulings import Ground
from .settings import DoctrineSettings
from .text import clean, sentences

RULE_BOOK = CONFIGS / "rules.md"
SUFFIXES = (".txt", ".md", ".markdown", ".pdf")
MAX_FOLDER_BYTES = 200 * 1024**2
MAX_PASSAGES = 50_000
PASSAGE_WORDS = 40
RELEVANT_FROM = 0.5  # cosine


class Passage(NamedTuple):
    kind: Literal["rule", "doctrine"]
    file: str
    place: str  # a heading or a page
    text: str

    @property
    def source(self) -> str:
        return f"{self.file}, {self.place}" if self.place else self.file

    @property
    def ground(self) -> Ground:
        return Ground(kind=self.kind, source=self.source, passage=self.text)


class Library:
    def __init__(self, encoder: Encoder, settings: DoctrineSettings) -> None:
        self._encoder, self._settings = encoder, settings
        self.passages = list(_passages("rule", RULE_BOOK, "rule book"))
        for path in _files(settings.folder) if settings.folder else ():
            name = path.relative_to(settings.folder or "").as_posix()
            self.passages += _passages("doctrine", path, clean(name))
            if len(self.passages) > MAX_PASSAGES:
                raise InputError(f"{settings.folder}: over {MAX_PASSAGES:,} passages of doctrine.")
        self._grounds = {passage.ground for passage in self.passages}
        self._vectors = encoder.encode([passage.text for passage in self.passages])

    def search(self, queries: Sequence[str]) -> list[Passage]:
        """The passages nearest to any query, within the token budget and each source's cap."""
        nearness = (self._vectors @ self._encoder.encode(queries).T).max(axis=1)
        found: list[Passage] = []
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
                found.append(passage)
                spent[passage.file] += tokens
        return found

    def nearest(self, text: str, among: Sequence[Passage]) -> Passage | None:
        """The one of `among` that bears most on a text, if any does."""
        if not among:
            return None
        vectors = self._encoder.encode([text, *(passage.text for passage in among)])
        nearness = vectors[1:] @ vectors[0]
        return among[int(nearness.argmax())] if nearness.max() >= RELEVANT_FROM else None

    def holds(self, ground: Ground) -> bool:
        """Whether a cited passage exists, word for word, at the cited place."""
        return ground in self._grounds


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


def _passages(kind: Literal["rule", "doctrine"], path: Path, name: str) -> Iterator[Passage]:
    for place, text in _pages(path) if path.suffix.lower() == ".pdf" else _sections(path):
        # A blank line, a list item or a table row starts a paragraph; other line breaks wrap one.
        for paragraph in re.split(r"\n\s*\n|\n(?=\s*(?:[-*|]|\d+\.)\s)", text):
            words: list[str] = []
            for sentence in sentences(
                clean(" ".join(re.sub(r"^\s*-\s|[`*|]", " ", paragraph).split()))
            ):
                if words and len(words) + len(sentence.split()) > PASSAGE_WORDS:
                    yield Passage(kind, name, place, " ".join(words))
                    words = []
                words += sentence.split()
                while len(words) > PASSAGE_WORDS:
                    yield Passage(kind, name, place, " ".join(words[:PASSAGE_WORDS]))
                    del words[:PASSAGE_WORDS]
            if words:
                yield Passage(kind, name, place, " ".join(words))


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
