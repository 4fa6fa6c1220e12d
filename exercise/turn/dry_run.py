"""Ruling on moves in the opening position, with no game, no roll and no record."""

import time
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, create_model, field_validator

from ...adjudicator import Adjudicator
from ...adjudicator.explain import proposal_lines, ruling_lines
from ...adjudicator.reading.text import Words
from ...adjudicator.rulings import Argument, Reading
from ...adjudicator.voting.voters import Call
from ...adjudicator.weighing.best_case import best_case
from ...envs.core import IllegalMoveError, Scenario, Side, View, load_engine
from ...envs.files import InputError


class Spoken(BaseModel):
    """A line for `rule`. Other keys, such as labels, are ignored."""

    side: str
    text: str
    counter: str | None = None  # the opponent's reply, in place of any objection
    publish: bool = True  # the private facts that an open move cites; a dry run tells no one
    counter_publishes: bool = False

    @classmethod
    def in_game(cls, scenario: Scenario) -> type[Self]:
        """The same, for one of the scenario's sides."""
        sides: Any = Literal[tuple(side.key for side in scenario.sides)]
        if scenario.in_words:  # a party may be given by its name
            sides = Annotated[str, AfterValidator(lambda name: scenario.side(name).key)]
        return create_model(cls.__name__, __base__=cls, side=(sides, ...))

    @field_validator("side", mode="before")
    @classmethod
    def _any_case(cls, side: Any) -> Any:
        return side.strip().lower() if isinstance(side, str) else side


def opening_view(scenario: Scenario, side: Side) -> View:
    """The side's first decision, after the first of each roll's outcomes and others' orders."""
    engine = load_engine(scenario)
    waiting = [engine.opening()]
    while (state := waiting.pop()).mover is not side:
        moves = engine.legal_actions(at := state.position) or [*dict(engine.chance_outcomes(at))]
        waiting += [engine.apply(state, move) for move in reversed(moves[:4])]
        if not waiting:
            raise InputError(f"{scenario.label(side)} has no decision in {scenario.name}.")
    return engine.view(state, side)


def best_chances(scenario: Scenario) -> dict[str, float]:
    """For each effect, the chance of its best supported argument, before any fact is spent."""
    return {
        name: best_case(opening_view(scenario, scenario.side(effect.side)), name).chance
        for name, effect in scenario.effects.items()
    }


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
    view = opening_view(adjudicator.scenario, adjudicator.scenario.side(move.side))
    calls = [] if calls is None else calls
    started = time.perf_counter()
    line = adjudicator.reader.reading_json(Reading(kind="unclear"))
    line |= {"claims": False, "legal": False, "probability": None, "effects": [], "reasons": []}
    try:
        view = adjudicator.reader.at_opening(view, text := Words(move.text))
        proposal = adjudicator.propose(view, text, calls.append)
        reading, plan, words = proposal.reading, proposal.plan, proposal_lines(view, proposal)
        line |= adjudicator.reader.reading_json(reading)
        line["claims"] = bool(proposal.screening.flagged)
        line["legal"] = not (proposal.refusal or proposal.answer)
        if plan:
            line["effects"] = [plan.effect]
            line |= {"base_rate": plan.base_rate / 100, "ground": plan.ground.kind}
        if plan and plan.stake:
            line |= {"result": plan.stake.result, "tracks": dict(plan.stake.steps)}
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
