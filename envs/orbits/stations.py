"""Ground radars, from a CSV file."""

from pathlib import Path
from typing import NamedTuple

from ..files import InputError
from .sheets import label, number, read_text, rows

MAX_STATIONS = 8
_HEIGHTS = ("altitude", "alt", "height")


def _in_degrees(*names: str) -> list[str]:
    return [name + unit for name in names for unit in ("", "_deg", "_degrees")]


COLUMNS = {
    "name": ["name", "station", "site", "station_name", "site_name"],
    "latitude": _in_degrees("latitude", "lat"),
    "longitude": _in_degrees("longitude", "lon", "long", "lng"),
    "altitude_m": [*_HEIGHTS, *(f"{name}_m" for name in (*_HEIGHTS, "elevation", "elev"))],
    "altitude_km": [f"{name}_km" for name in (*_HEIGHTS, "elevation")],
    "mask_deg": _in_degrees(
        "mask", "elevation_mask", "min_elevation", "minimum_elevation", "min_elev", "min_el"
    ),
    "elevation": _in_degrees("elevation"),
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
        raise InputError(f"{path}: no stations. Give a header, then a row for each radar.")
    return stations


def _station(row: dict[str, str], mask_degrees: float) -> Station:
    if not (name := label(row["name"])):
        raise ValueError("the station has no name")
    if name.casefold() in ("total", "sum", "average"):
        raise ValueError(f"{name!r} is not a station. Remove the row")
    if row.get("elevation") and not {"mask_deg", "altitude_m", "altitude_km"} & row.keys():
        raise ValueError(
            "`elevation` may be a height or an angle. Head the column altitude_m or mask_deg"
        )
    if row.get("altitude_km"):
        altitude_m = 1000 * number(row["altitude_km"], "altitude_km", -0.5, 9)
    else:
        altitude_m = number(row.get("altitude_m") or "0", "altitude_m", -500, 9000)
    return Station(
        name,
        number(row["latitude"].removesuffix("°"), "latitude", -90, 90),
        number(row["longitude"].removesuffix("°"), "longitude", -180, 360),
        altitude_m,
        number((row.get("mask_deg") or str(mask_degrees)).removesuffix("°"), "mask_deg", 0, 89),
    )
