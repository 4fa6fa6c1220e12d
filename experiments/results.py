"""Runs and records of games, as pandas tables."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import FiniteFloat, NonNegativeInt, TypeAdapter

from ..envs.core import InputError
from ..envs.core.saving import write_whole
from ..exercise import read_record, replay
from ..exercise.classroom.spreadsheet import ENCODING, as_text
from ..exercise.players import MODEL_PLAYERS
from .folders import fresh_folder
from .grid.episodes import Line
from .grid.folder import EPISODES, MANIFEST, REPORT, read_json
from .grid.plan import Cell, side_names
from .grid.recorded_episodes import recorded_episodes
from .grid.report import COUNTS, EXACT, summary

CELL = list(Cell._fields)
_PLAYED = [*CELL, "blue", "red", "seed", "game", "score", "red_score", *COUNTS]
_EPISODE = ["source", *_PLAYED, "rules", "record", "names"]
_MOVE = ["turn", "side", "move", "effect", "chance", "text", "meant", "misread", "refused"]
_SCORES, _COUNTS = TypeAdapter(list[FiniteFloat]), TypeAdapter(list[NonNegativeInt])
_SIDE_NAMES = TypeAdapter(dict[str, dict[str, str]])


class Results:
    """The four tables. `left_out` names the records of games that are not over.

    `meanings` has, for each cell and each run that played it, what the cell's names stood for.
    `side_names` has, for each scenario, the names that it gives its sides.
    """

    def __init__(self) -> None:
        self.left_out: list[Path] = []
        self.meanings: dict[Cell, dict[str, Line]] = {}
        self.side_names: dict[str, dict[str, str]] = {}
        self._episodes: list[Line] = []
        self._cells: list[Line] = []
        self._manifests: list[Line] = []
        self._read: set[object] = set()

    @cached_property
    def episodes(self) -> pd.DataFrame:
        """A row for each game and agent. Its index is the `episode` of `moves`."""
        table = pd.DataFrame(self._episodes, columns=_EPISODE).rename_axis("episode")
        return table.astype(dict.fromkeys(["seed", "game", *COUNTS], "Int64"))

    @cached_property
    def moves(self) -> pd.DataFrame:
        """A row for each move of either side."""
        rows = [
            {"episode": number, "misread": None if episode["misread"] is None else False} | move
            for number, episode in enumerate(self._episodes)
            for move in episode["moves"]
        ]
        table = pd.DataFrame(rows, columns=["episode", *_MOVE]).fillna({"refused": 0})
        table = table.astype({"misread": "boolean", "refused": "Int64"})
        table.loc[table["misread"].isna(), "refused"] = pd.NA  # a record counts them by game
        return table

    @cached_property
    def report(self) -> pd.DataFrame:
        """A row for each cell."""
        table = pd.DataFrame(self._cells, columns=["source", *CELL, *summary(())])
        return table.astype(dict.fromkeys(["mean", "low", "high", *EXACT], float))

    @cached_property
    def manifest(self) -> pd.DataFrame:
        """A row for each run, with its latest sitting. Nested keys are joined by dots."""
        return pd.json_normalize(self._manifests)

    def to_csv(self, folder: str | PathLike[str], **more: pd.DataFrame) -> Path:
        """Write the tables, and any `more`, to a new or empty folder."""
        path = fresh_folder(Path(folder), "tables", "--csv")
        tables = {"episodes": self.episodes.reset_index(), "moves": self.moves}
        for name, table in (tables | {"report": self.report} | more).items():
            write_csv(table, path / f"{name}.csv")
        return path

    def _add(self, path: Path) -> None:
        path = path.parent if path.name in (EPISODES, REPORT, MANIFEST) else path
        if (path / MANIFEST).is_file():
            if self._is_new(path.resolve()):
                self._add_run(path)
        elif not path.is_dir():
            self._add_records(path, [path])
        elif records := sorted(path.glob("*.jsonl")):
            self._add_records(path, records)
        else:
            raise InputError(f"{path}: holds neither a run nor any game's record.")

    def _is_new(self, key: object) -> bool:
        new = key not in self._read
        self._read.add(key)
        return new

    def _add_run(self, folder: Path) -> None:
        manifest, source = read_json(folder, MANIFEST), {"source": str(folder)}
        if manifest.get("status") == "unfinished":
            raise InputError(f"{folder}: this run is not finished. Run it again with that --out.")
        if manifest.get("game") == "matrix":
            raise InputError(f"{folder}: matrix games have no sides to compare. See its {REPORT}.")
        report = read_json(folder, REPORT)
        cells = report["cells"]
        try:
            self.side_names |= _SIDE_NAMES.validate_python(report.get("sides", {}))
        except ValueError:
            raise InputError(f"{folder / REPORT}: damaged: its sides are not names.") from None
        episodes = list(_episodes(folder / EPISODES, manifest["inputs"]["scenarios"]))
        if len(episodes) != (reported := sum(cell["games"] for cell in cells)):
            raise InputError(
                f"{folder / EPISODES}: has {len(episodes):,} games, and the report {reported:,}. "
                "One of them has been edited or cut short."
            )
        self._episodes += [episode | source for episode in episodes]
        self._cells += [cell | source for cell in cells]
        for cell in (Cell(*(row[key] for key in CELL)) for row in cells if row["games"]):
            self.meanings.setdefault(cell, {})[str(folder)] = _meaning(cell, manifest)
        *_, latest = sittings = manifest.pop("sittings")
        self._manifests.append(source | manifest | latest | {"sittings": len(sittings)})

    def _add_records(self, source: Path, records: list[Path]) -> None:
        cells: dict[Cell, list[Line]] = {}
        for path in records:
            history = replay(path, contents := read_record(path))
            if not history.state.over:
                self.left_out.append(path)
            elif self._is_new(history.last_hash):
                self.side_names |= side_names([history.scenario])
                for line in recorded_episodes(history, contents):
                    self._episodes.append(line | {"source": str(source)})
                    cells.setdefault(Cell(*(line[key] for key in CELL)), []).append(line)
        self._cells += [
            {"source": str(source)} | cell._asdict() | summary(lines) | {"misread": None}
            for cell, lines in cells.items()
        ]


def _meaning(cell: Cell, manifest: Line) -> Line:
    config, inputs, players = manifest["config"], manifest["inputs"], cell.seats.values()
    talk = config["talk"][cell.talk]
    meaning = {"policy file": [inputs["policy_files"].get(name) for name in players], "talk": talk}
    if speaks := any(share is not None for share in talk.values()):
        meaning |= {"phrasings": inputs["phrasings"]}
        meaning |= {key: config.get(key) for key in ("rulings", "objections")}
    if speaks or MODEL_PLAYERS.keys() & players:
        meaning |= {"model": manifest["model"]["model"]["digest"], "prompts": inputs["prompts"]}
    return meaning


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write a table so that a spreadsheet takes none of its text for a formula."""
    safe = table.map(lambda cell: as_text(cell) if isinstance(cell, str) else cell)
    safe = safe.astype(table.dtypes.to_dict())
    write_whole(path, safe.to_csv(index=False, lineterminator="\r\n").encode(ENCODING))


def _episodes(path: Path, digests: Mapping[str, str]) -> Iterator[Line]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, text in enumerate(file, start=1):
                if text.strip():
                    yield _episode(text, digests, f"{path}, line {number}")
    except (OSError, UnicodeError) as error:
        raise InputError(f"{path}: cannot be read as UTF-8 text ({error}).") from None


def _episode(text: str, digests: Mapping[str, str], where: str) -> Line:
    try:
        line: Any = json.loads(text)
        episode = {key: line[key] for key in (*_PLAYED, "moves")}
        rules = digests[f"{line['scenario']}/{line['preset']}"]
        _SCORES.validate_python([line["score"], line["red_score"]], strict=True)
        _COUNTS.validate_python([line[key] for key in ("seed", "game", *COUNTS)], strict=True)
        return episode | {"rules": rules}
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(f"{where}: damaged, or not an episode of this run.") from None


def load_results(*sources: str | PathLike[str]) -> Results:
    """Each source is a run's folder, a game's record, or a folder of records such as a class."""
    results = Results()
    for source in sources:
        results._add(Path(source).expanduser())
    return results
