"""What each side is told."""

from dataclasses import dataclass
from typing import Any

from . import rules
from .board import (
    ATTACKER,
    BANDS,
    DECIDE,
    DOWNED,
    FIRE,
    JAMMER,
    LAUNCH,
    LOOK,
    READINGS,
    STRAYED,
    Numbers,
    Position,
    Site,
    track_number,
)

FATES = ("missed", "down", "strayed into", "struck", "passed")
STRUCK, PASSED = 3, 4  # beside the outcomes of an engagement


@dataclass(frozen=True, slots=True)
class Sighted:
    """Blue's sensors have read a track."""

    turn: int
    track: int
    inner: bool
    sector: int
    reading: int

    def __str__(self) -> str:
        return f"t{self.turn} track {self.track} in {self.sector + 1} {READINGS[self.reading]}"


@dataclass(frozen=True, slots=True)
class Fate:
    """What Blue saw become of a track. STRAYED marks the friend that an interceptor hit."""

    turn: int
    track: int
    inner: bool
    fate: int

    def __str__(self) -> str:
        return f"t{self.turn} track {self.track} {FATES[self.fate]}"


@dataclass(frozen=True, slots=True)
class FuelSeen:
    """The band of Blue's fuel in each sector, as Red sees it."""

    turn: int
    bands: Numbers

    def __str__(self) -> str:
        return f"t{self.turn} fuel {' '.join(BANDS[band] for band in self.bands)}"


def blues_news(site: Site, before: Position, move: int) -> list[Any]:
    turn, phase, at = before[:3]
    track, inner = track_number(site, turn, at), at < site.lanes
    if phase == LOOK:
        return [Sighted(turn, track, inner, before.sector[at], move)]
    if phase != FIRE and (phase != DECIDE or move):
        return []
    news = [Fate(turn, track, inner, int(move == DOWNED))] if phase == FIRE else []
    if move == STRAYED:
        friend = rules.friend_in_the_way(site, before, before.firing - 1)
        news.append(Fate(turn, track_number(site, turn, friend), friend < site.lanes, STRAYED))
    if inner and move != DOWNED:
        hostile = before.kind[at] in (ATTACKER, JAMMER)
        news.append(Fate(turn, track, inner, STRUCK if hostile else PASSED))
    return news


def reds_news(before: Position, after: Position) -> list[Any]:
    """Red sees full tanks at the start, so it is told nothing then."""
    fresh = after.phase == LAUNCH and (after.turn, after.bands) != (before.turn, before.bands)
    return [FuelSeen(after.turn, after.bands)] if fresh else []
