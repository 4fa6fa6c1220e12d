"""Ground stations, from a CSV file."""

from pathlib import Path
from typing import NamedTuple

from ..files import InputError, read_text
from .text_fields import label, number, rows

MAX_STATIONS = 8
METRES = {"altitude_m": 1, "altitude_km": 1000, "altitude_ft": 0.3048}
_HEIGHTS = ("altitude", "alt", "height")
_HEIGHTS_WITH_UNIT = (*_HEIGHTS, "elevation", "elev")
_MASKS = (
    *("mask", "elevation_mask", "elev_mask", "el_mask", "horizon_mask"),
    *("minimum_elevation", "min_elevation", "min_elev", "min_el"),
)


def _in_degrees(*names: str) -> list[str]:
    return [name + unit for name in names for unit in ("", "_deg", "_degrees")]


COLUMNS = {
    "name": ["name", "station", "site", "station_name", "site_name"],
    "latitude": _in_degrees("latitude", "lat"),
    "longitude": _in_degrees("longitude", "lon", "long", "lng"),
    "altitude_m": [
        *_HEIGHTS,
        *(f"{name}_{unit}" for name in _HEIGHTS_WITH_UNIT for unit in ("m", "metres", "meters")),
    ],
    "altitude_km": [f"{name}_km" for name in _HEIGHTS_WITH_UNIT],
    "altitude_ft": [f"{name}_{unit}" for name in _HEIGHTS_WITH_UNIT for unit in ("ft", "feet")],
    "mask_deg": _in_degrees(*_MASKS, *(f"{name}_angle" for name in _MASKS)),
    "elevation": _in_degrees("elevation", "elev"),
}


class Station(NamedTuple):
    name: str
    latitude: float  # geodetic, in degrees north
    longitude: float  # degrees east
    altitude_m: float
    mask_degrees: float


def read_stations(path: Path, mask_degrees: float) -> list[Station]:
    """`mask_degrees` is for the stations that give none of their own."""
    stations: list[Station] = []
    for line, row in rows(path, read_text(path, 1), COLUMNS, ("name", "latitude", "longitude")):
        try:
            station = _station(row, mask_degrees)
            if any(other.name.casefold() == station.name.casefold() for other in stations):
                raise ValueError(f"a second station is named {station.name!r}. Rename one")
            if len(stations) == MAX_STATIONS:
                raise ValueError(f"more than the limit of {MAX_STATIONS} stations")
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}.") from None
        stations.append(station)
    if not stations:
        raise InputError(f"{path}: no stations. Give a header, then a row for each station.")
    return stations


def _station(row: dict[str, str], mask_degrees: float) -> Station:
    if not (name := label(row["name"])):
        raise ValueError("the station has no name")
    if name.casefold() in ("total", "sum", "average"):
        raise ValueError(f"{name!r} is not a station. Remove the row")
    if name.startswith("#"):
        raise ValueError(f"{name!r} may be a comment. Remove the row, or the #")
    if row.get("elevation") and not ("mask_deg" in row and METRES.keys() & row.keys()):
        raise ValueError(
            "`elevation` may be a height or an angle. Head the column altitude_m or mask_deg"
        )
    key = next((key for key in METRES if row.get(key)), "altitude_m")
    unit = METRES[key]
    altitude_m = unit * number(row.get(key) or "0", key, -500 / unit, 9000 / unit)
    return Station(
        name,
        number(row["latitude"].removesuffix("°"), "latitude", -90, 90),
        number(row["longitude"].removesuffix("°"), "longitude", -180, 360),
        altitude_m,
        number((row.get("mask_deg") or str(mask_degrees)).removesuffix("°"), "mask_deg", 0, 89),
    )
