"""Ruling on moves in the opening position, with no game, no roll and no record."""

import json
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, field_validator

from ..adjudicator import Adjudicator
from ..adjudicator.addressing import parts
from ..adjudicator.explain import proposal_lines, ruling_lines
from ..adjudicator.panel import Call
from ..envs import IllegalMoveError, InputError, Scenario, Side, View, load_engine
from ..envs.files import read_text, validate
from ..envs.hybrid import check_length

MAX_MEGABYTES = 20
PROSE_QUESTIONS = ("object", "explain")

LineT = TypeVar("LineT", bound=BaseModel)


class Spoken(BaseModel):
    """A line for `rule`. Other keys, such as labels, are ignored."""

    side: Literal["blue", "red"]
    text: str
    counter: str | None = None  # the opponent's reply, in place of the model's

    @field_validator("side", mode="before")
    @classmethod
    def _any_case(cls, side: Any) -> Any:
        return side.strip().lower() if isinstance(side, str) else side


def read_lines(path: Path, model: type[LineT]) -> list[LineT]:
    """A JSON Lines file, checked whole before any of it is used."""
    return list(_parsed(path, read_text(path, MAX_MEGABYTES), model))


def _parsed(path: Path, text: str, model: type[LineT]) -> Iterator[LineT]:
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            try:
                data = json.loads(line)
            except (ValueError, RecursionError) as error:
                problem = getattr(error, "msg", error)
                raise InputError(
                    f"{path}, line {number}: not one JSON object on one line: {problem}."
                ) from None
            yield validate(model, data, f"{path}, line {number}")


def opening_view(scenario: Scenario, side: Side) -> View:
    """The side's first decision, with SENTINEL-1 as the target and Blue having waited."""
    engine = load_engine(scenario)
    state = engine.opening()
    while state.mover is not side:
        state = engine.apply(state, 0)
    return engine.view(state, side)


def _for_the_vehicle_named(view: View, text: str) -> View:
    check_length(text)
    vehicles = view.scenario.red.vehicles
    if view.side is Side.RED and len(vehicles) > 1:
        named = parts(view.scenario, view.side, text)[0].asset
        return replace(view, slot=vehicles.index(named)) if named in vehicles else view
    return view


def dry_run(
    adjudicator: Adjudicator, move: Spoken, calls: list[Call] | None = None, weigh: bool = True
) -> dict[str, Any]:
    """The line that `rule` prints for a move. A ModelError is not caught.

    The exchanges with the model are added to `calls`, which must be empty. Without `weigh`, an
    exception is read but gets no probability.
    """
    view = opening_view(adjudicator.scenario, Side[move.side.upper()])
    calls = [] if calls is None else calls
    started = time.perf_counter()
    line: dict[str, Any] = {"kind": "unclear", "order": None, "target": None, "ecm": False}
    line |= {"claims": False, "legal": False, "probability": None, "effects": []}
    try:
        view = _for_the_vehicle_named(view, move.text)
        proposal = adjudicator.propose(view, move.text, calls.append)
        reading, plan, words = proposal.reading, proposal.plan, proposal_lines(view, proposal)
        line |= reading.model_dump(include={"kind", "order", "target", "ecm"})
        line["claims"] = bool(proposal.screening.flagged)
        line["legal"] = not proposal.refusal
        if plan:
            line["effects"] = [plan.effect]
            line |= {"base_rate": plan.base_rate / 100, "ground": plan.ground.kind}
        if plan and weigh:
            ruling = adjudicator.weigh(view, proposal, move.counter, calls.append)
            line["probability"] = ruling.percent / 100
            words += ruling_lines(view.scenario, ruling)
        elif proposal.impossible:
            line["probability"] = 0.0
    except IllegalMoveError as error:
        words = [str(error)]
    prose = sum(call.seconds for call in calls if call.question in PROSE_QUESTIONS)
    return line | {
        "seconds": round(time.perf_counter() - started, 3),
        "prose_seconds": round(prose, 3),
        "explanation": list(dict.fromkeys(words)),
    }
