"""The site, as SVG: its sectors and rings, the tracks, and the fuel that covers each sector."""

from collections.abc import Iterator, Sequence
from html import escape
from math import cos, pi, sin

from ..core import Side, View
from .board import BANDS, FRIEND, Scope, track_number
from .doctrine import FRIENDLY_OVER, THREAT_OVER, belief, threat
from .scenario import Settings
from .words import bands_seen, beliefs, places

WIDTH, HEIGHT = 460, 420
CENTRE = WIDTH / 2, 195
SITE, INNER, OUTER = 22, 88, 150  # radii
INK, SOFT, LINE = "#1c2733", "#566575", "#b9c4cf"
# A shape as well as a colour, each about the origin.
FRIENDLY_MARK = '<circle r="12" fill="#1d5fb4"/>'
HOSTILE_MARK = '<path d="M0 -15L15 0L0 15L-15 0z" fill="#b3261e"/>'
DOUBTFUL_MARK = '<rect x="-11" y="-11" width="22" height="22" fill="#7a6200"/>'
LEGEND = ((FRIENDLY_MARK, "likely friend"), (HOSTILE_MARK, "threat"), (DOUBTFUL_MARK, "neither"))


def picture(scenario: Settings, views: Sequence[View]) -> str:
    (x, y), count = CENTRE, len(scenario.sectors)
    by_side = {view.side: view for view in views}
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-size="13" '
        f'font-family="system-ui, sans-serif" text-anchor="middle" fill="{INK}">',
        f'<rect width="{WIDTH}" height="{HEIGHT}" rx="8" fill="#fff"/>',
        *(
            f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{LINE}"/>'
            for radius, fill in ((OUTER, "#f3f6f9"), (INNER, "#e3eaf1"))
        ),
    ]
    for sector, name in enumerate(scenario.sectors):
        edge = _point(sector - 0.5, count, OUTER)
        parts += [f'<path d="M{x} {y}L{edge[0]} {edge[1]}" stroke="{LINE}"/>'] * (count > 1)
        across, down = _point(sector, count, OUTER + 24)
        across = x + (across - x) * 1.1  # words are wider than they are tall
        parts.append(_text(across, down - 3, name.capitalize(), 'font-weight="600"'))
        parts.append(_text(across, down + 12, _fuel(scenario, by_side, sector), f'fill="{SOFT}"'))
    parts.append(f'<circle cx="{x}" cy="{y}" r="{SITE}" fill="{INK}"/>')
    parts.append(_text(x, y + 4, "Site", 'fill="#fff"'))
    if Side.BLUE in by_side:
        parts += _tracks(scenario, by_side[Side.BLUE].own)
        for number, (mark, words) in enumerate(LEGEND):
            at = f"translate({70 + 135 * number} {HEIGHT - 14})"
            label = _text(14, 4, words, 'text-anchor="start"')
            parts.append(f'<g transform="{at}"><g transform="scale(.55)">{mark}</g>{label}</g>')
    return "".join(parts) + "</svg>"


def _point(sector: float, count: int, radius: float) -> tuple[float, float]:
    """The first sector is at the top, and the rest follow clockwise."""
    angle = 2 * pi * sector / count
    return round(CENTRE[0] + radius * sin(angle), 1), round(CENTRE[1] - radius * cos(angle), 1)


def _text(x: float, y: float, words: str, more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {more}>{escape(words)}</text>'


def _fuel(scenario: Settings, views: dict[Side, View], sector: int) -> str:
    if Side.BLUE not in views:
        return f"fuel {BANDS[bands_seen(views[Side.RED])[sector]]}"
    fuel = zip(views[Side.BLUE].own.fuel, scenario.site.covers, strict=True)
    return f"fuel {sum(left for left, covers in fuel if covers[sector])}"


def _tracks(scenario: Settings, scope: Scope) -> Iterator[str]:
    site = scenario.site
    groups: dict[tuple[int, bool], list[int]] = {}
    for at in places(scope):
        groups.setdefault((scope.sector[at], at < site.lanes), []).append(at)
    for (sector, inner), group in groups.items():
        radius = (SITE + INNER) / 2 + 6 if inner else (INNER + OUTER) / 2
        gap = min(1 / len(group), 56 * site.sectors / (2 * pi * radius))  # in sectors
        for rank, at in enumerate(group):
            x, y = _point(sector + gap * (rank - (len(group) - 1) / 2), site.sectors, radius)
            mark = HOSTILE_MARK if threat(site, scope, at) > THREAT_OVER else DOUBTFUL_MARK
            mark = FRIENDLY_MARK if belief(site, scope, at, FRIEND) > FRIENDLY_OVER else mark
            ring = f'<circle r="19" fill="none" stroke="{INK}" stroke-width="2.5"/>'
            number = _text(0, 4.5, str(track_number(site, scope.turn, at)), 'fill="#fff"')
            kind, chance = next(iter(beliefs(scenario, scope, at).items()))
            guess = _text(0, 31, f"{kind} {chance:.0%}", 'font-size="11"') * (at == scope.at)
            drawn = ring * (at == scope.at) + mark + number + guess
            yield f'<g transform="translate({x} {y})">{drawn}</g>'
