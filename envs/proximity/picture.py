"""The board as an image. It is a schematic: ranges are not to scale."""

from math import cos, radians, sin

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from ..describe import heading, moment
from .position import Blue, Range, Red
from .view import ProximityView

WIDTH, HEIGHT = 640, 560
CENTRE = (WIDTH / 2, 300)
EARTH_RADIUS, SHELL_RADIUS = 95, 170
SPACE, EARTH, LINE, TEXT = "#0b1020", "#1d3f6e", "#46506b", "#e6e9f2"
BLUE, RED, ALERT = "#5aa9ff", "#ff6b5e", "#ffd166"


def draw_board(*views: ProximityView) -> NDArray[np.uint8]:
    """An RGB image of what the given views show between them."""
    image = Image.new("RGB", (WIDTH, HEIGHT), SPACE)
    draw = ImageDraw.Draw(image)
    first = views[0]
    count = len(first.scenario.sentinels)
    angles = {k: 360 * (k - 1) / count - 90 for k in first.scenario.sentinels}

    _disc(draw, CENTRE, SHELL_RADIUS, outline=LINE)
    _disc(draw, CENTRE, EARTH_RADIUS, fill=EARTH)
    passing = first.turn in first.coming_passes and not first.over
    _label(draw, CENTRE, "radar pass" if passing else "no radar pass", ALERT if passing else TEXT)
    title = heading(first) if len(views) == 1 else moment(first).capitalize()
    _label(draw, (WIDTH / 2, 24), title, TEXT, size=20)

    notes: dict[int, list[str]] = {k: [] if k in first.in_sight else ["blind"] for k in angles}
    for view in views:
        own = view.own
        if isinstance(own, Blue):
            _label(draw, (100, HEIGHT - 24), f"{view.label}: {own.isr} ISR, {own.burns} burn", BLUE)
            for k, track in view.tracks.items():
                notes[k].append(f"{'contact' if track.contact else 'clear'} t{track.turn}")
        else:
            _label(draw, (WIDTH - 100, HEIGHT - 24), f"{view.label}: {own.fuel} fuel", RED)
            _draw_vehicles(draw, view, own, angles)
            if own.target:
                notes[own.target].append("target")
    for k, angle in angles.items():
        x, y = _point(angle, SHELL_RADIUS)
        draw.rectangle((x - 7, y - 7, x + 7, y + 7), fill=BLUE)
        x, y = _point(angle, SHELL_RADIUS + 42 + 36 * abs(cos(radians(angle))))
        _label(draw, (x, y - 8), first.scenario.target_name(k), BLUE)
        _label(draw, (x, y + 10), ", ".join(notes[k]), TEXT, size=12)
    return np.array(image)


def _draw_vehicles(
    draw: ImageDraw.ImageDraw, view: ProximityView, red: Red, angles: dict[int, float]
) -> None:
    spacing = 360 / len(angles)
    for i, (name, place) in enumerate(zip(view.scenario.red.vehicles, red.places, strict=True)):
        behind = {Range.LURKING: spacing / 2, Range.SHADOWING: spacing / 5, Range.CLOSE: 6}
        angle = angles[place.sentinel or 1] - behind[place.range]
        x, y = _point(angle, SHELL_RADIUS - 20 * i)
        draw.polygon([(x, y - 9), (x + 8, y + 7), (x - 8, y + 7)], fill=RED)
        inside = _point(angle, SHELL_RADIUS - 20 * i - 42)
        _label(draw, inside, f"{name}\n{place.range.name.lower()}", RED, size=12)


def _point(degrees: float, radius: float) -> tuple[float, float]:
    return CENTRE[0] + radius * cos(radians(degrees)), CENTRE[1] + radius * sin(radians(degrees))


def _disc(
    draw: ImageDraw.ImageDraw,
    at: tuple[float, float],
    radius: float,
    fill: str | None = None,
    outline: str | None = None,
) -> None:
    draw.ellipse((at[0] - radius, at[1] - radius, at[0] + radius, at[1] + radius), fill, outline)


def _label(
    draw: ImageDraw.ImageDraw, at: tuple[float, float], text: str, colour: str, size: int = 15
) -> None:
    draw.text(at, text, fill=colour, font=ImageFont.load_default(size), anchor="mm", align="center")
