"""A scenario's own names for the sides and the satellites.

The rules, the rule book and the models' examples are written with the standard names: Blue, Red
and SENTINEL-k. What players are shown goes through `shown`, and what they type through `standard`.
"""

import re
from collections import Counter
from functools import lru_cache
from typing import Any, TypeVar, cast

from .orders import STANDARD_KINDS

Words = TypeVar("Words")

# What a name may not be, since it is the menu's word for something else.
_TAKEN = re.compile(
    rf"(?:blue|red|sentinels?|s|ecm|{'|'.join(sorted(STANDARD_KINDS))})?(?: ?\d+)?(?: ecm)?"
)
# Words of moves, which stand for a name only where they can be nothing else.
_COMMON = STANDARD_KINDS | {
    *("approach", "burn", "cover", "dash", "decoy", "follow", "ground", "guard", "jammer", "look"),
    *("move", "observe", "orbit", "pass", "satellite", "scan", "search", "space", "station"),
    *("sweep", "tail", "target", "telescope", "track", "trail", "watch"),
}


class Names:
    def __init__(
        self,
        sides: tuple[str | None, str | None],
        satellites: tuple[str | None, ...],
        vehicles: tuple[str, ...],
        owners: tuple[str, ...],
    ) -> None:
        self.satellites = tuple(n or f"SENTINEL-{k}" for k, n in enumerate(satellites, start=1))
        standard = ("Blue", "Red", *(f"SENTINEL-{k + 1}" for k in range(len(satellites))))
        pairs = zip(standard, (*sides, *satellites), strict=True)
        self._own = {usual: name for usual, name in pairs if name and name != usual}
        self._vehicles = vehicles
        self.noun = "satellite" if self._own.keys() - {"Blue", "Red"} else "SENTINEL"
        # A name that has a standard one in it, such as Red Cell, is matched first and left whole.
        whole = sorted({*self._own.values(), *vehicles, *owners} - {""}, key=len, reverse=True)
        self._showing = re.compile(
            rf"(?<!\w)(?:{'|'.join(map(re.escape, whole))})(?!\w)"
            r"|\b(?P<usual>Blue|Red|SENTINEL-\d+|NOMAD-7)\b|\bSENTINEL(?P<noun>s?)\b"
        )
        self._typed = _spellings(self._own, vehicles)
        spelled = sorted(self._typed, key=len, reverse=True)
        self._reading = re.compile(
            rf"(?<!\w)(?:{'|'.join(map(_loosely, spelled))})(?!\w)", re.IGNORECASE
        )

    def check(self) -> None:
        """Raise ValueError for names that a player's words could not tell apart."""
        counts = Counter(map(_key, (*self._own.values(), *self._vehicles)))
        for name in self._own.values():
            if counts[_key(name)] > 1:
                raise ValueError(f"two things are called {name}. Give each a name of its own")
            if _TAKEN.fullmatch(_key(name)):
                raise ValueError(f"the name {name} would be read as something else. Give another")

    def shown(self, words: Words) -> Words:
        """Text, or lists and mappings of it, under the scenario's names. Twice is as once."""
        if not self._own:
            return words
        value: Any = words
        if isinstance(value, str):
            value = self._showing.sub(self._shown, value)
        elif isinstance(value, dict):
            value = {self.shown(key): self.shown(each) for key, each in value.items()}
        elif type(value) in (list, tuple):
            value = type(value)(map(self.shown, value))
        return cast(Words, value)

    def _shown(self, match: re.Match[str]) -> str:
        if match["noun"] is not None:
            return self.noun + match["noun"]
        if match["usual"] == "NOMAD-7":  # the scenario does not have it, or it would be left whole
            return self._vehicles[0]
        if match["usual"] and match["usual"] not in (*self._own, *self.satellites, "Blue", "Red"):
            return match["usual"].replace("SENTINEL-", f"{self.noun} ")
        return self._own.get(match["usual"], match[0])

    def standard(self, text: str) -> str:
        """A player's words under the standard names."""
        if not self._own:
            return text
        return self._reading.sub(self._standard, text)

    def _standard(self, match: re.Match[str]) -> str:
        usual = self._typed.get(_key(match[0]))
        before, after = match.string[: match.start()].rstrip(), match.string[match.end() :]
        if match[0].lower() in _COMMON and not after.startswith("'s"):
            opens = before[-1:] in ("", ".", "!", "?", ";", ":") and after[:1] == " "
            if usual in ("Blue", "Red") and (opens or match[0].islower()):
                return match[0]  # as in "Watch their ground station"
        return usual or match[0]


def _key(name: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+|\d+", name.lower()))


def _loosely(key: str) -> str:
    return r"[ ._-]*".join(map(re.escape, key.split()))


def _spellings(own: dict[str, str], vehicles: tuple[str, ...]) -> dict[str, str | None]:
    """Each whole name, and the first word of a satellite's if no other name has that word."""
    typed: dict[str, str | None] = dict.fromkeys(map(_key, vehicles))
    typed |= {_key(name): usual for usual, name in own.items()}
    words = Counter(word for key in typed for word in set(key.split()))
    for usual, name in own.items():
        first = (_key(name).split() or [""])[0]
        if (
            usual.startswith("SENTINEL")
            and words[first] == 1
            and len(first) > 3
            and first not in _COMMON
        ):
            typed.setdefault(first, usual)
    return typed


names_of = lru_cache(maxsize=64)(Names)
