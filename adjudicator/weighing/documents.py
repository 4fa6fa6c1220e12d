"""The files in an instructor's folder of doctrine, each as its text under headings or pages."""

import re
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

from ...envs.core import InputError
from ...envs.files import read_text
from ..reading.text import clean

MAX_MEGABYTES = 200
TITLE_CHARACTERS = 60
Parts = list[tuple[str, str]]  # a heading or a page, and the text there


class Folder(NamedTuple):
    readable: list[Path]
    unread: list[Path]  # of other kinds

    @classmethod
    def at(cls, folder: Path) -> "Folder":
        if not folder.is_dir():
            raise InputError(f"doctrine.folder: {folder} is not a folder.")
        paths = sorted(p for p in folder.rglob("*") if p.is_file() and not _incidental(p))
        readable = [path for path in paths if path.suffix.lower() in READERS]
        if not readable:
            raise InputError(f"{folder} holds no doctrine: no {', '.join(READERS)} file.")
        if sum(path.stat().st_size for path in readable) > MAX_MEGABYTES * 1024**2:
            raise InputError(f"{folder}: over the limit of {MAX_MEGABYTES} MB.")
        others = (path for path in paths if path.suffix.lower() not in READERS)
        hidden = re.compile(r"(^|/)\.")
        return cls(
            readable, [p for p in others if not hidden.search(p.relative_to(folder).as_posix())]
        )

    @property
    def notice(self) -> str:
        """What the instructor should know of the files that are not read, if there are any."""
        if not self.unread:
            return ""
        names = ", ".join(clean(path.name) for path in self.unread[:5])
        more = f" and {len(self.unread) - 5:,} more" * (len(self.unread) > 5)
        return f"Not read as doctrine: {names}{more}. Save each as .docx, .pdf or .txt."


def _incidental(path: Path) -> bool:
    """What Word and the operating system leave in a folder."""
    return path.name.startswith((".", "~$")) or path.name.lower() in ("thumbs.db", "desktop.ini")


def read_parts(path: Path) -> Parts:
    return READERS[path.suffix.lower()](path)


def _sections(path: Path) -> Parts:
    parts = ["", *re.split(r"^#{1,6} +(.*)$", read_text(path, MAX_MEGABYTES), flags=re.MULTILINE)]
    return [
        (clean(title)[:TITLE_CHARACTERS], body)
        for title, body in zip(parts[::2], parts[1::2], strict=True)
    ]


def _pages(path: Path) -> Parts:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, PyPdfError

    try:
        pages = [page.extract_text() for page in PdfReader(path).pages]
    except (OSError, PyPdfError, DependencyError) as error:
        raise InputError(f"{path}: cannot be read as a PDF ({error}).") from None
    if not any(page.strip() for page in pages):
        raise InputError(f"{path}: has no text. If it is a scan, run it through OCR first.")
    return [(f"page {number}", page) for number, page in enumerate(pages, start=1)]


def _word_sections(path: Path) -> Parts:
    """The body with its tables, as it reads once tracked changes are accepted."""
    document = _word_document(path)
    headings = {s.style_id for s in document.styles if re.match(r"Heading \d|Title", s.name or "")}
    hiding = {style.style_id for style in document.styles if _hides(style)}
    sections: list[tuple[str, list[str]]] = [("", [])]
    # A table's row is one paragraph. A text box is stored twice, once as a fallback.
    unseen = "ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name()='Fallback']"
    outermost = "[not(ancestor::w:p or ancestor::w:tr)]"
    for block in document.element.body.xpath(f".//w:p{outermost} | .//w:tr{outermost}"):
        pieces = block.xpath(f"(.//w:r | .//m:oMath)[not({unseen})] | .//w:p | .//w:tc")
        text = "".join(_word_text(piece, hiding) for piece in pieces).strip(" |")
        title = clean(" ".join(text.split()))
        if headed := title and headings.intersection(block.xpath("w:pPr/w:pStyle/@w:val")):
            sections.append((title[:TITLE_CHARACTERS], []))
        if text and (not headed or len(title) > TITLE_CHARACTERS):  # a rule styled as a heading
            sections[-1][1].append(text)
    if not any(paragraphs for _, paragraphs in sections):
        raise InputError(f"{path}: has no text. If it is a scan, run it through OCR first.")
    return [(title, "\n\n".join(paragraphs)) for title, paragraphs in sections]


def _hides(style: Any) -> bool:
    for _ in range(20):  # styles may be based on each other in a ring
        if not hasattr(style, "font") or style.font.hidden is not None:
            break
        style = style.base_style
    return hasattr(style, "font") and bool(style.font.hidden)


def _word_text(piece: Any, hiding_styles: set[str]) -> str:
    """What has no plain text leaves a mark, so that the words around it do not close up."""
    kind = piece.tag.rpartition("}")[2]
    if kind == "oMath":
        flat = len(piece.findall("{*}r/{*}t")) == len(texts := piece.findall(".//{*}t"))
        return "".join(text.text or "" for text in texts) if flat else "[equation]"
    if kind != "r":
        return {"p": " ", "tc": " | "}[kind]
    styles = piece.xpath("w:rPr/w:rStyle/@w:val | ancestor::w:p[1]/w:pPr/w:pStyle/@w:val")
    own = piece.xpath("w:rPr/w:vanish")
    if own[0].val if own else hiding_styles.intersection(styles):
        return ""
    return str(piece.text) + "[symbol]" * len(piece.xpath("w:sym"))


def _word_document(path: Path) -> Any:
    import docx

    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked <= MAX_MEGABYTES * 1024**2:
            return docx.Document(str(path))
    except Exception as error:  # zipfile, zlib, lxml and docx each have their own
        raise InputError(
            f"{path}: cannot be read as a Word file ({error}). Save it again, with no password."
        ) from None
    raise InputError(f"{path}: unpacks to more than the limit of {MAX_MEGABYTES} MB.")


READERS = {
    ".txt": _sections,
    ".md": _sections,
    ".markdown": _sections,
    ".pdf": _pages,
    ".docx": _word_sections,
}
