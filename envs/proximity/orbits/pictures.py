"""A built scenario's windows and relative motion, as SVG.

They are drawn from the scenario alone and hold nothing of a game, so either side may see them.
"""

import math
from collections.abc import Iterable
from html import escape

import numpy as np

from ...files import InputError
from ...orbits import transfers
from ..geometry import Cause, Geometry
from ..scenario import Settings
from ..sight import describe_conjunction, geometry_of

INK, SOFT, RULE, BLUE, RED, AMBER = "#17213a", "#55617c", "#dbe1ec", "#1b5bc9", "#b9362a", "#7d5200"
OPEN = "#cdeedb"
# Where they overlap, the later covers the earlier.
CLOSED: dict[Cause, tuple[str, str]] = {
    "lighting": ("lit from behind", "#f6dd8f"),
    "sun": ("facing the Sun", "#e69f00"),
    "earth": ("facing the Earth", "#8fb4d9"),
    "eclipse": ("eclipse", "#3b4663"),
}
RADARS = ("#c2410c", "#7c3aed", "#0f766e", "#be185d", "#4d7c0f", "#0369a1", "#854d0e", "#111827")


def _geometry(scenario: Settings) -> Geometry:
    if geometry := geometry_of(scenario):
        return geometry
    raise InputError(
        f"{scenario.name}: "
        + ("its tables no longer follow its geometry." if scenario.geometry else "has no geometry.")
        + " Make a scenario with `scenario build`."
    )


def _tag(name: str, text: str = "", /, **attributes: object) -> str:
    """Only presentation attributes are used, which a page's security policy allows."""
    values = {k: round(v, 1) if isinstance(v, float) else v for k, v in attributes.items()}
    listed = "".join(f' {k.replace("_", "-")}="{escape(str(v))}"' for k, v in values.items())
    return f"<{name}{listed}>{escape(text)}</{name}>" if text else f"<{name}{listed}/>"


def _text(x: float, y: float, text: str, fill: str = INK, **attributes: object) -> str:
    return _tag("text", text, x=x, y=y, fill=fill, **attributes)


def _box(x: float, y: float, width: float, height: float, fill: str, **attributes: object) -> str:
    return _tag("rect", x=x, y=y, width=width, height=height, fill=fill, **attributes)


def _svg(width: int, height: int, title: str, parts: Iterable[str]) -> str:
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="system-ui, sans-serif" font-size="13">'
    )
    heading = _text(16, 26, title, font_size=15, font_weight=600)
    page = [head, _tag("title", title), _box(0, 0, width, height, "#fff"), heading, *parts]
    return "\n".join([*page, "</svg>\n"])


def timeline(scenario: Settings, now: int | None = None) -> str:
    """A row for each SENTINEL and a column for each turn's look. `now` marks a turn."""
    geometry, turns = _geometry(scenario), range(1, scenario.turns + 1)
    names = scenario.names
    left, top, gap, band = max(112, 24 + 8 * max(map(len, names.satellites))), 78, 6, 20
    pitch, row = max(44, 832 // scenario.turns), band + 14 + 6 * len(geometry.radars)
    width, bottom = left + pitch * scenario.turns + 16, top + row * len(scenario.sentinels)
    look = 60 * geometry.look_minutes

    def bar(start: int, end: int, y: float, height: float, fill: str) -> list[str]:
        turn = geometry.turn_at((start + end - 1) / 2)
        x = pitch * (turn - 1) + (pitch - gap) * (
            1 - (60 * geometry.turn_minutes * turn - start) / look
        )
        length = (pitch - gap) * (end - start) / look
        return [_box(left + x, y, length, height, fill)] if turn in turns else []

    def middle(turn: int) -> float:
        return left + pitch * (turn - 0.5) - gap / 2

    column = f"a turn's last {geometry.look_minutes} minutes, when the sensors look"
    if geometry.look_minutes == geometry.turn_minutes:
        column = "a whole turn"
    caption = (
        f"Turns of {geometry.turn_minutes} minutes from {geometry.start}. A column is {column}."
    )
    parts = [
        _text(16, 46, caption, SOFT),
        _text(16, top - 8, "Turn", SOFT),
    ]
    if now and now in turns:
        x = left + pitch * (now - 1) - gap / 2
        parts.append(_box(x, top - 24, pitch, bottom - top + 20, "#e8f0fd", stroke=BLUE, rx=4))
    parts += [_text(middle(t), top - 8, str(t), text_anchor="middle") for t in turns]
    for k, orbit in enumerate(geometry.sentinels, start=1):
        y = top + row * (k - 1)
        parts.append(_text(16, y + 15, names.satellites[k - 1]))
        parts += [_box(left + pitch * (t - 1), y, pitch - gap, band, OPEN) for t in turns]
        for cause, (_, colour) in CLOSED.items():
            for start, end in orbit.closed.get(cause, ()):
                parts += bar(start, end, y, band, colour)
        parts += [_blind(middle(t), y + band / 2) for t in turns if geometry.cause(k, t)]
        for lane, site in enumerate(geometry.radars):
            for seen, start, end in site.passes:
                if seen == k:
                    parts += bar(start, end, y + band + 2 + 6 * lane, 5, RADARS[lane % len(RADARS)])
    events = [(geometry.turn_at(event.second), event) for event in geometry.conjunctions]
    events = [(turn, event) for turn, event in events if turn in turns]
    for turn, k in dict.fromkeys((turn, event.sentinel) for turn, event in events):
        parts.append(_diamond(left + pitch * (turn - 1) + 2, top + row * (k - 1) + 1))

    keys = [(OPEN, "telescope can see"), *((c, words) for words, c in reversed(CLOSED.values()))]
    keys += [("blind", "blind this turn"), ("diamond", "conjunction")]
    keys += [(RADARS[n % len(RADARS)], f"pass: {s.name}") for n, s in enumerate(geometry.radars)]
    x, y = 16, bottom + 12
    for colour, words in keys:
        if x + 22 + 7 * len(words) > width:
            x, y = 16, y + 22
        marks = {"blind": _blind(x + 8, y), "diamond": _diamond(x + 8, y)}
        height = 5 if colour in RADARS else 14
        parts.append(marks.get(colour) or _box(x, y - height / 2, 16, height, colour))
        parts.append(_text(x + 22, y + 4, words, SOFT))
        x += 40 + 7 * len(words)
    y += 10
    for turn, event in sorted(sorted(events, key=lambda e: e[1].miss_km)[:6], key=lambda e: e[0]):
        news = describe_conjunction(scenario, event)
        parts.append(_text(16, y := y + 19, f"Turn {turn}: {news}", SOFT))
    title = names.shown("when Blue's sensors can see")
    return _svg(width, y + 16, f"{scenario.name}: {title}", parts)


def _blind(x: float, y: float) -> str:
    cross = f"M{x - 3:.1f} {y - 3:.1f}l6 6m0 -6l-6 6"
    disc = _tag("circle", cx=x, cy=y, r=7, fill="#fff", stroke=INK)
    return disc + _tag("path", d=cross, stroke=INK, stroke_width=1.6)


def _diamond(x: float, y: float) -> str:
    return _tag("path", d=f"M{x:.1f} {y - 7:.1f}l7 7l-7 7l-7 -7z", fill="#e11d48", stroke="#fff")


def hill_frame(scenario: Settings) -> str:
    """To scale: the ellipses of shadowing and of being close, and the transfers between them."""
    geometry = _geometry(scenario)
    period, far, near = 60 * geometry.period_minutes, geometry.shadow_km, geometry.close_km
    motion, scale, (x0, y0) = math.tau / period, 330 / max(far, near), (380, 260)

    def at(state: transfers.Array) -> tuple[float, float]:
        return x0 + scale * float(state[1]), y0 - scale * float(state[0])

    def line(states: Iterable[transfers.Array], colour: str, **attributes: object) -> str:
        points = " ".join("{:.1f},{:.1f}".format(*at(state)) for state in states)
        return _tag(
            "polyline", points=points, fill="none", stroke=colour, stroke_width=2, **attributes
        )

    def arrow(state: transfers.Array, colour: str) -> str:
        (x, y), heading = at(state), math.degrees(math.atan2(-state[2], state[3]))
        place = f"translate({x:.1f} {y:.1f}) rotate({heading:.0f})"
        return _tag("path", d="M7 0l-13 6v-12z", fill=colour, transform=place)

    parts = [
        _text(16, 46, "What each order does, to scale. It shows no vehicle's actual place.", SOFT),
        _tag("path", d=f"M20 {y0}H740M{x0} 70V450", stroke=RULE),
        _text(718, y0 - 8, "ahead", SOFT),
        _text(x0 + 6, 450, "toward the Earth", SOFT),
        _text(x0 + 6, 78, "away from the Earth", SOFT),
    ]
    for km in (far, near):
        parts.append(line(transfers.circling(motion, km, np.linspace(0, math.tau, 121)), SOFT))
    parts += [arrow(transfers.circling(motion, far, phase), SOFT) for phase in (0.9, 4.04)]
    delta_v, red = geometry.delta_v_m_s, scenario.red
    notes = [
        (
            SOFT,
            f"shadow: circle at {far / 2:g} to {far:g} km, once in {geometry.period_minutes:.0f} "
            f"minutes. Getting there takes up to {delta_v.shadow:g} m/s, "
            f"or {red.shadow.cost} fuel.",
        )
    ]
    for order, ends, colour, dashes in (
        ("close", (far, near), RED, "none"),
        ("withdraw", (near, far), AMBER, "7 4"),
    ):
        hop = transfers.between_ellipses(period, *ends, 60 * geometry.turn_minutes)
        path = [transfers.drift(motion, t) @ hop.departure for t in np.linspace(0, hop.seconds, 61)]
        parts += [line(path, colour, stroke_dasharray=dashes), arrow(path[30], colour)]
        parts += [
            _tag("circle", cx=x, cy=y, r=4, fill=colour) for x, y in map(at, (path[0], path[-1]))
        ]
        x, y = at(path[30])
        parts.append(_text(x, y + 24, order, colour, text_anchor="middle", font_weight=600))
        notes.append(
            (
                colour,
                f"{order}: two burns, {hop.seconds / 60:.0f} minutes apart, to circle "
                f"within {ends[1]:g} km. They take {getattr(delta_v, order):g} m/s, "
                f"or {getattr(red, order).cost} fuel.",
            )
        )
    noun, step = scenario.names.noun, 10 ** math.floor(math.log10(far / 2))
    parts += [
        _text(x0 + 250, y0 - 130, "shadowing", SOFT, font_weight=600),
        _box(x0 - 4, y0 - 4, 8, 8, BLUE),
        _text(x0, y0 - scale * near / 2 - 8, noun, BLUE, text_anchor="middle", font_weight=600),
        _tag("path", d=f"M20 440v6h{scale * step:.1f}v-6", fill="none", stroke=INK),
        _text(20, 434, f"{step:g} km"),
        *(_text(16, 480 + 19 * n, words, colour) for n, (colour, words) in enumerate(notes)),
    ]
    return _svg(770, 536, f"{scenario.name}: motion in a {noun}'s Hill frame", parts)


PICTURES = ("timeline", "hill")


def draw(scenario: Settings, name: str, now: int | None = None) -> str:
    return timeline(scenario, now) if name == "timeline" else hill_frame(scenario)
