"""Ruling on moves in the opening position, with no game, no roll and no record."""

import time
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, field_validator

from ..adjudicator import Adjudicator
from ..adjudicator.addressing import parts
from ..adjudicator.explain import proposal_lines, ruling_lines
from ..adjudicator.panel import Call
from ..adjudicator.rulings import Argument
from ..envs import IllegalMoveError, Scenario, Side, View, load_engine
from ..envs.hybrid import check_length


class Spoken(BaseModel):
    """A line for `rule`. Other keys, such as labels, are ignored."""

    side: Literal["blue", "red"]
    text: str
    counter: str | None = None  # the opponent's reply, in place of any objection
    publish: bool = True  # the private facts that an open move cites; a dry run tells no one
    counter_publishes: bool = False

    @field_validator("side", mode="before")
    @classmethod
    def _any_case(cls, side: Any) -> Any:
        return side.strip().lower() if isinstance(side, str) else side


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


def _reason(argument: Argument) -> dict[str, Any]:
    fields = argument.model_dump(include={"by", "text", "grade"})
    return fields | {"steps": argument.points, "fact": argument.ground.passage}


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
    line |= {"claims": False, "legal": False, "probability": None, "effects": [], "reasons": []}
    try:
        view = _for_the_vehicle_named(view, move.text)
        proposal = adjudicator.propose(view, move.text, calls.append)
        reading, plan, words = proposal.reading, proposal.plan, proposal_lines(view, proposal)
        line |= reading.model_dump(include={"kind", "order", "target", "ecm"})
        line["claims"] = bool(proposal.screening.flagged)
        line["legal"] = not (proposal.refusal or proposal.answer)
        if plan:
            line["effects"] = [plan.effect]
            line |= {"base_rate": plan.base_rate / 100, "ground": plan.ground.kind}
        if plan and weigh:
            replier = replace(opening_view(view.scenario, view.side.opponent), slot=None)
            ruling = adjudicator.weigh(
                view,
                proposal.replanned(publish=move.publish and plan.open),
                move.counter,
                calls.append,
                replier if move.counter_publishes else None,
            )
            line["claims"] = bool(proposal.screening.ignored(ruling.arguments))
            line["reasons"] = [_reason(argument) for argument in ruling.arguments]
            line["probability"] = ruling.percent / 100
            words += ruling_lines(view.scenario, ruling)
        elif proposal.impossible:
            line["probability"] = 0.0
    except IllegalMoveError as error:
        words = [str(error)]
    prose = sum(call.seconds for call in calls if call.question == "explain")
    return line | {
        "seconds": round(time.perf_counter() - started, 3),
        "prose_seconds": round(prose, 3),
        "explanation": list(dict.fromkeys(words)),
    }
