"""Putting prose and players' words into one voice, so that "we" and a name can be compared."""

import re
from collections.abc import Sequence

from ...envs.core.wording import capitalised
from ..reading.text import clean

_PERSON = re.compile(
    r"\b(?:(?P<owning>[Oo]urs?|[Yy]ours?|[Mm]y)|(?:[Ww]e|[Yy]ou|I|i|us|me)(?P<verb>'\w+| \w+)?)\b"
)
_AS_A_NAME = {"'re": " is", "'m": " is", " are": " is", " am": " is", " were": " was"}
_AS_A_NAME |= {"'ve": " has", " have": " has", "'ll": " will", " do": " does"}
_AS_WE = {" is": " are", " was": " were", " has": " have", " does": " do"}
_BEFORE_WE = re.compile(
    r"(?:^|[,;:(\"] ?|\b(?:and|but|so|that|which|whom?|if|when|where|because|while|(?:al)?though"
    r"|since|until|unless|once|as|after|before|now|then|only|today|year|month|week|ago) )$",
    re.IGNORECASE,
)


def named(text: str, name: str) -> str:
    """`text` with its author's name in place of "we" and "you"."""

    def replaced(found: re.Match[str]) -> str:
        verb = found["verb"] or ""
        if verb.strip().lower() in ("our", "your", "my"):
            return f"{name} {name}'s"
        return f"{name}'s" if found["owning"] else name + _AS_A_NAME.get(verb, verb)

    return _PERSON.sub(replaced, text)


def as_we(text: str, names: Sequence[str]) -> str:
    """`text` with "we" in place of a party's names. The judge forgives the grammar."""

    def replaced(found: re.Match[str]) -> str:
        if found["other"]:  # "another insurer"
            return found[0]
        if found["owning"]:
            return "our"
        verb = found["verb"] or ""
        is_subject = _BEFORE_WE.search(text, max(0, found.start() - 12), found.start())
        return f"we{_AS_WE.get(verb.lower(), '')}" if is_subject or verb else "us"

    either = "|".join(re.escape(clean(name)) for name in sorted(names, key=len, reverse=True))
    before = r"(?<![\w-])(?:(?P<other>an?|another|other|every|each|no|rival) )?(?:the )?"
    # A name that runs on, such as "Avalon Guard", is another's.
    after = r"(?![\w-]| (?-i:[A-Z]))(?:(?P<owning>'s\b|(?<=s)')|(?P<verb> (?:is|was|has|does)\b))?"
    return re.sub(rf"(?i){before}(?:{either}){after}", replaced, text)


def sentence(text: str) -> str:
    return f"{capitalised(text.strip(' ,;.'))}."
