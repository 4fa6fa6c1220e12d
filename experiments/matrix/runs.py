"""`run` for matrix scenarios. Each game is a record, so a run resumes even within a game."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from ...adjudicator import Adjudicator, Settings, load_settings
from ...adjudicator.backends.interface import Announce
from ...envs.core import InputError, Scenario, load_scenario
from ...envs.core.saving import write_whole
from ...envs.files import Line, Section, locate, read_yaml, shipped_names, validate
from ...exercise import Exercise, History, read_record
from ...exercise.matrix import story
from ...exercise.seats.talker import Voice
from ...exercise.turn import Reach, Turn
from ..evaluation.scoring import Report
from ..folders import fresh_folder
from ..grid import manifest
from ..grid.config import Seed, Several
from ..grid.folder import EPISODES, MANIFEST, REPORT, RunFolder, earlier_manifest
from ..sampling import estimate, game_seed

PLAYER = "llm"


class MatrixRun(Section):
    version: Literal[1] = 1
    description: Line = ""
    scenarios: Several[Line]
    agents: Several[Literal["llm"]] = ("llm",)
    seeds: Several[Seed] = (0,)
    games: int = Field(default=20, strict=True, ge=1, le=10_000)  # for each scenario and seed


class MatrixPlan(NamedTuple):
    name: str
    config: MatrixRun
    scenarios: list[Scenario]


class Spread(NamedTuple):
    """One measure at the end of the game, over a scenario's games."""

    scenario: str
    measure: str
    games: int
    mean: float
    low: float | None  # of the mean's 95% interval
    high: float | None
    least: float
    median: float
    most: float


def matrix_plan(source: str | PathLike[str], **changes: Any) -> MatrixPlan | None:
    """From a matrix scenario, or a config that names one. None for anything else."""
    with suppress(InputError):
        if source not in shipped_names("experiments") and (game := load_scenario(source)).in_words:
            config = validate(MatrixRun, {"scenarios": game.name} | changes, source)
            return MatrixPlan(game.name, config, [game])
    path = locate(source, "experiments")
    data, matrix = read_yaml(path) | changes, False
    named = data.get("scenarios")
    for name in named if isinstance(named, list) else [named]:
        with suppress(InputError):  # the grid reports every fault at once
            matrix |= isinstance(name, str) and load_scenario(name, path.parent).in_words
    if not matrix:
        return None
    config = validate(MatrixRun, data, path)
    scenarios = [load_scenario(name, path.parent) for name in config.scenarios]
    if not all(scenario.in_words for scenario in scenarios):
        raise InputError(f"{path}: scenarios: give matrix games a config of their own.")
    if len({scenario.name for scenario in scenarios}) < len(scenarios):
        raise InputError(f"{path}: scenarios: two have the same `name`. Rename one.")
    return MatrixPlan(path.stem, config, scenarios)


def run_matrix(
    plan: MatrixPlan,
    out: Path | None = None,
    settings: Settings | None = None,
    report: Report = lambda job, done, total: None,
    announce: Announce = lambda text: None,
) -> tuple[Path, list[Spread]]:
    """Play what `out` still lacks."""
    out, config = out and out.expanduser(), plan.config
    if out:
        earlier_manifest(out)  # refused now, before a model takes a minute
    model = Adjudicator.open(plan.scenarios[0], settings or load_settings(), announce)
    folder = RunFolder(out or fresh_folder(None, plan.name))
    inputs = {
        s.name: hashlib.sha256(s.model_dump_json().encode()).hexdigest() for s in plan.scenarios
    }
    recipe = manifest.recipe_of(config, {"scenarios": inputs}, model)
    with folder.held():
        state = {"name": plan.name, "game": "matrix", **recipe}
        state = manifest.begin(folder, earlier_manifest(folder.path), state, 1, announce)
        episodes: list[dict[str, Any]] = []
        total = len(plan.scenarios) * len(config.seeds) * config.games
        for scenario in plan.scenarios:
            model = model.for_scenario(scenario)
            for seed, number in ((s, n) for s in config.seeds for n in range(config.games)):
                report("Games", len(episodes), total)
                path = folder.path / "records" / f"{scenario.name}-{seed}-{number}.jsonl"
                history = played(path, scenario, game_seed(seed, number), model)
                episodes.append({"seed": seed, "game": number} | episode(history))
        spreads = list(_spreads(episodes))
        write_whole(folder.path / EPISODES, (json.dumps(e).encode() + b"\n" for e in episodes))
        folder.write_json(REPORT, {"name": plan.name, "cells": [s._asdict() for s in spreads]})
        folder.write_json(MANIFEST, state | {"status": "finished", "ended": manifest.now()})
    return folder.path, spreads


def played(path: Path, scenario: Scenario, seed: int, model: Adjudicator) -> History:
    """One game with the model in every seat and no umpire, from wherever its record stops."""
    seats = dict.fromkeys(scenario.sides, PLAYER)
    with (
        Exercise.resume(path, model.settings)
        if path.exists() and read_record(path).entries
        else Exercise.start(path, scenario, seats, False, seed, model.settings)
    ) as exercise:
        turn = Turn(exercise, Reach(attended=False))
        model = exercise.use(model)
        while not exercise.history.finished:
            stage, _ = turn.awaited
            if stage == "weighing":  # a failure leaves it to be weighed when the run resumes
                turn.enter(turn.question()(model, exercise.log))
            elif stage == "agent":
                exercise.play_answer(exercise.voicing(Voice(speaks=True))())
            turn.advance()
        return exercise.history


def episode(history: History) -> dict[str, Any]:
    game, board, fortunes = (
        story.game_of(history),
        history.state.position.board,
        story.fortunes(history),
    )
    measures: dict[str, float] = {**game.values(board)}
    measures |= {f"{name}: strength": left for name, left in game.strengths(board).items()}
    measures |= {f"{game.label(s)}: score": history.state.scores[s] for s in game.scored_sides}
    measures |= {f"{each.label}: successes": len(each.gained) for each in fortunes}
    results = {each.label: each.gained for each in fortunes}
    return {"scenario": game.name, "measures": measures, "results": results}


def _spreads(episodes: list[dict[str, Any]]) -> Iterator[Spread]:
    samples: dict[tuple[str, str], list[float]] = {}
    for each in episodes:
        for measure, value in each["measures"].items():
            samples.setdefault((each["scenario"], measure), []).append(value)
    for key, values in samples.items():
        mean, low, high = estimate(values) if values[1:] else (float(values[0]), None, None)
        least, median, most = np.quantile(values, [0, 0.5, 1]).tolist()
        yield Spread(*key, len(values), mean, low, high, least, median, most)
