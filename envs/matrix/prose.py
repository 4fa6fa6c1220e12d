"""Drawing facts from an author's prose: a sentence is a fact, once it can stand alone."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b

from ..core.facts import Known, Source
from ..core.wording import capitalised, sentences

MAX_WORDS = 60  # of a fact. The judge reads 128 tokens, and the reason needs the rest
_NEW_LINE = re.compile(r"\n\s*\n|\n(?=(?:[-*•]|\d+[.)])\s)")  # any other line break only wraps
_MARKUP = re.compile(r"^(?:[-*•]|\d+[.)])\s+|^#.*\n?|\*\*|__")
_ABBREVIATED = re.compile(r"\b(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Gen|Col|Capt|Lt|Adm|Sen|Gov|[A-Z])\.$")
_OF_A_FIRM = (" Inc.", " Ltd.", " Co.", " Corp.", " etc.")
_PRONOUN = re.compile(r"(?:(?P<bare>It|He|She)|(?P<owning>Its|His|Her))\s(?!is \w+ (?:that|to)\b)")
LEANS_BACK = re.compile(r"(?:It|Its|He|His|She|Her|They|Their|(?:This|That) (?:is|was|has))\b")
_PERSONAL = re.compile(r"(?i)\b(?:we|us|ours?|you|yours?|i|my|me)\b")
_CLAUSE_END = re.compile(r"(?<=[,:])\s+")


def fact(text: str, source: Source, public: bool, author: int | None, mark: object = "") -> Known:
    """Its name tells nothing of its text. `mark` tells it from another in the same words."""
    name = blake2b(f"{author}/{mark}/{text}".encode(), digest_size=6).hexdigest()
    return Known(name=name, text=text, source=source, public=public, author=author)


@lru_cache(maxsize=1024)
def facts_in(
    prose: str, names: tuple[str, ...], public: bool, whose: tuple[int, str] | None
) -> tuple[Known, ...]:
    """`whose` is the number and the name of the party that "we" and "you" stand for."""
    author, name = whose or (None, None)
    found = []
    for text in statements(prose, names, name):
        speaks_for_itself = public and name and name in text and not _PERSONAL.search(text)
        found.append(fact(text, "fact", public, None if speaks_for_itself else author))
    return tuple(found)


def unwrapped(prose: str) -> str:
    return re.sub(r"(?<=\S)\n(?![\s*•-]|\d+[.)]\s)", " ", prose)


def statements(prose: str, names: Sequence[str], about: str | None = None) -> list[str]:
    """A pronoun gets the party's name that began the sentence before, or else joins that one.

    At the start of a paragraph, it stands for the party that the prose is `about`.
    """
    found: list[str] = []
    # In a party's own prose that has no "we" or "you", "its" is the party's.
    owner = None if _PERSONAL.search(prose) else about
    for paragraph in _NEW_LINE.split(prose):
        subject, first = about, len(found)
        for sentence in _sentences(" ".join(_MARKUP.sub("", paragraph.strip()).split())):
            pronoun = _PRONOUN.match(sentence)
            subject = subject or (owner if pronoun and pronoun["owning"] else None)
            if subject and pronoun:
                owned = "'s" * bool(pronoun["owning"])
                found.append(f"{subject}{owned} {sentence[pronoun.end() :]}")
                continue
            joined = " ".join([*found[first:][-1:], sentence])
            if found[first:] and LEANS_BACK.match(sentence) and len(joined.split()) <= MAX_WORDS:
                found[-1] = joined
            else:
                found += _within_the_limit(sentence)
            subject = _subject(sentence, names)
    return [text for text in dict.fromkeys(found) if len(text.split()) > 1 and text[-1] != "?"]


def whole_sentences(text: str) -> list[str]:
    """Neither "Dr. Ames" nor "Acme Inc. owns" ends one."""
    found: list[str] = []
    for line in text.split("\n"):
        first = len(found)
        for part in sentences(line):
            last = found[-1] if found[first:] else ""
            if _ABBREVIATED.search(last) or (last.endswith(_OF_A_FIRM) and part[0].islower()):
                found[-1] += f" {part}"
            else:
                found.append(part)
    return found


def _sentences(paragraph: str) -> Iterator[str]:
    return (re.sub(";$", ".", capitalised(each)) for each in whole_sentences(paragraph))


def _subject(sentence: str, names: Sequence[str]) -> str | None:
    """The party that is the sentence's subject, if one is."""
    named = (re.match(rf"(?i)(?:the )?{re.escape(name)}(?=,? )", sentence) for name in names)
    return max((match[0] for match in named if match), key=len, default=None)


def _within_the_limit(sentence: str) -> list[str]:
    parts = [""]
    for clause in _CLAUSE_END.split(sentence):
        if parts[-1] and len(f"{parts[-1]} {clause}".split()) > MAX_WORDS:
            parts.append("")
        parts[-1] = f"{parts[-1]} {clause}".strip()
    return parts
