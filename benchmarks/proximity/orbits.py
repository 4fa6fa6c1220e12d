"""How long it takes to pick a scenario's objects from a large file, in each format."""

import csv
import io
import json
import random
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from sgp4.alpha5 import to_alpha5
from sgp4.api import Satrec
from sgp4.exporter import export_omm
from sgp4.io import fix_checksum

from ssa_wargame.app.terminal.consoles import errors
from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.envs.orbits.build import build
from ssa_wargame.envs.orbits.element_files import ElementFiles
from ssa_wargame.envs.orbits.omm import UNITS
from ssa_wargame.envs.orbits.recipe import load_recipe

from ..options import Json
from ..timing import timed

Listing = tuple[str, str, str]  # a name and two lines


class Timed(NamedTuple):
    format: str
    objects: int
    megabytes: float
    pick_seconds: float
    build_seconds: float  # reading, picking, the tables, and screening for conjunctions


def listings(path: Path) -> list[Listing]:
    """The objects in a clean file of three-line elements."""
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if line[0] != "#"]
    return list(zip(lines[::3], lines[1::3], lines[2::3], strict=True))


def _messages(objects: Sequence[Listing]) -> list[dict[str, Any]]:
    """As the sgp4 library writes OMM, so that the readers are not tried on their own output."""
    messages = []
    for name, *lines in objects:
        model = Satrec.twoline2rv(*lines)
        model.intldesg = model.intldesg or "31001A"
        messages.append(export_omm(model, name))
    return messages


def _csv(objects: Sequence[Listing]) -> str:
    messages, out = _messages(objects), io.StringIO()
    writer = csv.DictWriter(out, messages[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(messages)
    return out.getvalue()


def _xml(objects: Sequence[Listing]) -> str:
    def segment(message: dict[str, Any]) -> str:
        tags = [f"<{key}>{value}</{key}>" for key, value in message.items()]
        return (
            '<omm id="CCSDS_OMM_VERS" version="2.0"><header/><body><segment>\n'
            f"<metadata>{''.join(tags[:6])}</metadata>\n"
            f"<data><meanElements>{''.join(tags[6:13])}</meanElements>\n"
            f"<tleParameters>{''.join(tags[13:])}</tleParameters></data></segment></body></omm>\n"
        )

    segments = "".join(map(segment, _messages(objects)))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<ndm>\n{segments}</ndm>\n'


def _kvn(objects: Sequence[Listing]) -> str:
    def lines(message: dict[str, Any]) -> str:
        units = {key: f" [{unit}]" for key, unit in UNITS.items()}
        return "".join(f"{key} = {value}{units.get(key, '')}\n" for key, value in message.items())

    return "".join(f"CCSDS_OMM_VERS = 2.0\n{lines(message)}" for message in _messages(objects))


FORMATS: dict[str, Callable[[Sequence[Listing]], str]] = {
    "2le": lambda objects: "".join(f"{one}\n{two}\n" for _, one, two in objects),
    "3le": lambda objects: "".join(f"0 {name}\n{one}\n{two}\n" for name, one, two in objects),
    "json": lambda objects: json.dumps(_messages(objects), indent=1),
    "csv": _csv,
    "xml": _xml,
    "kvn": _kvn,
}


def _fictional(number: int, rng: random.Random) -> Listing:
    """Somewhere from 300 to 1,400 km up, at the campaign's epoch."""
    listed = to_alpha5(number)
    node, perigee, anomaly = (rng.uniform(0, 359) for _ in range(3))
    one = f"1 {listed}U 31001A   31069.00000000  .00000000  00000-0  10000-4 0    1"
    two = (
        f"2 {listed} {rng.uniform(30, 100):8.4f} {node:8.4f} {rng.randrange(20_000):07d} "
        f"{perigee:8.4f} {anomaly:8.4f} {rng.uniform(12.7, 15.9):11.8f}    1"
    )
    return f"OBJECT {number}", fix_checksum(one), fix_checksum(two)


def time_formats(objects: int) -> list[Timed]:
    """The campaign's objects come last, after fictional ones with five-character numbers."""
    recipe, rng, rows = load_recipe("campaign"), random.Random(0), []
    own = listings(recipe.elements[0])
    crowd = [_fictional(100_000 + n, rng) for n in range(objects - len(own))] + own
    numbers = {name: one[2:7] for name, one, _ in own}
    wanted = {key: [numbers[n] for n in getattr(recipe, key)] for key in ("sentinels", "vehicles")}
    with tempfile.TemporaryDirectory() as folder:
        for name, write in FORMATS.items():
            path = Path(folder, f"elements.{name}")
            size = path.write_bytes(write(crowd).encode())
            files, picking = timed(_picked, path, [*wanted["sentinels"], *wanted["vehicles"]])
            _, building = timed(build, load_recipe("campaign", elements=[path], **wanted))
            rows.append(Timed(name, len(files.objects), size / 2**20, picking, building))
    return rows


def _picked(path: Path, numbers: Sequence[str]) -> ElementFiles:
    files = ElementFiles([path])
    for number in numbers:
        files.pick(number)
    return files


def orbits(
    objects: Annotated[int, typer.Option(min=20, max=100_000, help="In each file.")] = 30_000,
    as_json: Json = False,
) -> None:
    """Time picking the campaign's objects from a large file of elements, in each format."""
    with errors.status("Writing and reading each format"):
        print_rows(time_formats(objects), as_json)
