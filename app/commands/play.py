"""`ssa-wargame play`."""

import os
import secrets
import sys
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from ...envs.core import InputError, Scenario, Side, load_scenario
from ...envs.files import home, validate
from ..terminal.consoles import console, errors
from .options import BackendOption, HostOption, ModelOption, SettingsOption, chosen_settings
from .staffing import chosen_staffing

if TYPE_CHECKING:
    from ...exercise import History
    from ...exercise.seats.seating import Seating
    from ..terminal.sitting import Sitting


class Umpire(StrEnum):
    HUMAN = "human"
    NONE = "none"


def play(
    scenario: Annotated[
        str | None, typer.Option(help="A name or a file.", show_default="capstone")
    ] = None,
    blue: Annotated[
        str | None,
        typer.Option(help="human, llm, or a policy.", show_default="human"),
    ] = None,
    red: Annotated[
        str | None,
        typer.Option(help="human, llm, or a policy.", show_default="mmd-wary, or the solver"),
    ] = None,
    seat: Annotated[
        list[str] | None,
        typer.Option(help="The same for a game with other sides.", metavar="SIDE=PLAYER"),
    ] = None,
    command: Annotated[
        list[str] | None,
        typer.Option(
            help="The assets that you command, with commas between. A partner has the rest.",
            metavar="ASSETS",
            show_default="all",
        ),
    ] = None,
    partner: Annotated[
        str | None,
        typer.Option(help="The policy that shares your side.", show_default="the usual opponent"),
    ] = None,
    staff: Annotated[
        str | None,
        typer.Option(help="Be advised by a staff. A name or a file may follow.", metavar="[NAME]"),
    ] = None,
    role: Annotated[
        str | None,
        typer.Option(help="Take a role on the staff, under an agent.", metavar="[SIDE=]ROLE"),
    ] = None,
    drill: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="The share of the staff's briefs that carry a plant."),
    ] = None,
    umpire: Annotated[
        Umpire | None,
        typer.Option(help="Who reviews rulings.", show_default="none; human with --no-model"),
    ] = None,
    umpire_name: Annotated[str | None, typer.Option(help="For the record.")] = None,
    seed: Annotated[
        int | None, typer.Option(help="Fixes the dice.", show_default="random, and hidden")
    ] = None,
    record: Annotated[
        Path | None, typer.Option(help="Where the game is kept. An existing record is resumed.")
    ] = None,
    warm: Annotated[
        bool, typer.Option("--warm", help="Load the model now, not at the first move in English.")
    ] = False,
    no_model: Annotated[
        bool, typer.Option("--no-model", help="Load no model. The umpire rules on words by hand.")
    ] = False,
    backend: BackendOption = None,
    model: ModelOption = None,
    host: HostOption = None,
    settings: SettingsOption = None,
) -> None:
    """Play a game in the terminal. Piped input is one move a line."""
    from ...agents.policies.loading import usual_player
    from ...agents.policies.staff import STAFF
    from ...agents.policies.tactics import SCRIPT
    from ...exercise import HUMAN, Exercise, read_record, replay
    from ...exercise.players import MODEL_PLAYERS
    from ...exercise.record.notes import Arrangement
    from ...exercise.seats.seating import Seating, arranged
    from ...exercise.staff.words import check_models
    from ..terminal.sitting import Sitting
    from ..terminal.solver_seat import feasible

    chosen = chosen_settings(settings, backend, model, host)
    path = record or (
        home() / "records" / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}.jsonl"
    )
    earlier = replay(path) if path.exists() and read_record(path).entries else None
    rules = earlier.scenario if earlier else load_scenario(scenario or "capstone")
    asked = [("blue", blue), ("red", red), *(each.partition("=")[::2] for each in seat or ())]
    given = {rules.side(key): spec for key, spec in asked if spec}
    before = Seating(earlier.seats, earlier.chain.commands) if earlier else None
    usual = HUMAN if no_model and rules.in_words else usual_player(rules)
    staffing, served = chosen_staffing(rules, earlier, staff, role, bool(drill))
    if staffing and not no_model:
        check_models(staffing.framework, chosen.staff_models)
    if served is not None:
        commander = STAFF if not rules.in_words else SCRIPT if no_model else usual
        if given.get(served) == HUMAN:
            raise InputError("With --role, an agent is in command. Leave human out, or --role.")
        if not before or before.seats[served] == HUMAN:
            given.setdefault(served, commander)
        if not before and served is not rules.sides[0]:
            given.setdefault(rules.sides[0], usual)
    seating = arranged(rules, before, usual, given, command or (), partner)
    typed = {*given.values(), partner}
    if earlier:
        _check_resumable(path, earlier, scenario, seed)
        _check_trusted(path, seating, typed)
    seats, commands = seating = seating.replaced(feasible(seating.policies, rules, typed))
    if no_model and (asking := MODEL_PLAYERS.keys() & set(seating.policies.values())):
        raise InputError(f"With --no-model, {min(asking)} has no seat. Give --seat SIDE=human.")
    policies = _policies(rules, seating.policies, seeded=seed is not None)
    umpired = umpire is Umpire.HUMAN if umpire else earlier.has_umpire if earlier else no_model
    with (
        Exercise.resume(path, chosen)
        if earlier
        else Exercise.start(path, rules, seats, umpired, seed, chosen, commands)
    ) as exercise:
        if not exercise.history.state.over:
            exercise.reseat(seats, umpired, commands)
            arrangement = exercise.history.notes.arrangement
            if drill is not None and drill != arrangement.drill:
                fields = arrangement.model_dump() | {"drill": drill}
                exercise.annotate(validate(Arrangement, fields, "--drill"))
            if staffing and staffing != exercise.history.staffing:
                exercise.annotate(staffing)
            _study(exercise.history, patient=seed is not None)
        _sit(Sitting(exercise, policies, umpire_name, not no_model), warm, earlier is not None)


def _study(history: "History", patient: bool) -> None:
    """With a seed the staff waits for any solve, so that its advice does not depend on timing."""
    from ...exercise.staff.figures import figures_of
    from ..terminal.keyboard import say

    if history.staffing and history.staffing.figures and not history.scenario.in_words:
        figures = figures_of(history.engine)
        with errors.status("The staff is studying the scenario"):
            if patient:
                figures.wait()
            whole = history.notes.arrangement.drill or history.staffing.officers
            figures.basis(hurried=sys.stdin.isatty() and not whole)
        if figures.solving:
            say("The staff advises from the script until this scenario is solved.", style="yellow")


def _check_resumable(
    path: Path, earlier: "History", scenario: str | None, seed: int | None
) -> None:
    advice = "Leave that option out to resume it, or give another --record for a new game."
    if scenario and load_scenario(scenario).policy_digest != earlier.scenario.policy_digest:
        raise InputError(f"{path} holds a game of another scenario. {advice}")
    if seed not in (None, earlier.seed):
        raise InputError(f"{path} holds a game with another seed. {advice}")


def _check_trusted(path: Path, seating: "Seating", typed: set[str | None]) -> None:
    from ...agents.policies.loading import runs_code

    for side, spec in seating.policies.items():
        if spec not in typed and runs_code(spec):
            option = "partner" if side in seating.commands else side.key
            option = option + " " if option in ("partner", "blue", "red") else f"seat {option}="
            raise InputError(
                f"{path} seats the code {spec}, which a record may not run by itself. "
                f"If you trust it, add --{option}{spec}"
            )


def _policies(scenario: Scenario, seats: dict[Side, str], seeded: bool) -> dict[Side, Any]:
    from ...exercise.players import check_side, seated_player

    loaded = {spec: seated_player(spec, scenario, patient=seeded) for spec in set(seats.values())}
    for side, spec in seats.items():
        check_side(spec, loaded[spec], side)
    return {side: loaded[spec] for side, spec in seats.items()}


def _sit(sitting: "Sitting", warm: bool, resumed: bool) -> None:
    from ...adjudicator import ModelError
    from ...exercise import HUMAN
    from ...exercise.review.narrative import seat_words
    from ..terminal.board import revelation, rulings
    from ..terminal.keyboard import say
    from ..terminal.solver_seat import start_solving
    from .review import closing_costs

    exercise, history = sitting.exercise, sitting.history
    seats = ("; " if history.chain.commands else ", ").join(
        f"{history.scenario.label(side)}: {seat_words(history, side)}" for side in history.sides
    )
    say(f"{'Resuming' if resumed else 'Starting'} {history.scenario.name}. {seats}.", style="bold")
    say(*filter(None, [history.scenario.description]), f"Record: {exercise.path}")
    start_solving(exercise, sitting.policies)
    people = [side for side in history.sides if history.seats[side] == HUMAN]
    if resumed and len(people) == 1 and not (sitting.keyboard.shared or history.state.over):
        for ruling in rulings(history, people[0]):
            console.print(ruling)
    try:
        if warm:
            try:
                sitting.warm_up()
            except ModelError as error:
                say(f"{error}\nStandard orders still work.", style="yellow")
        sitting.run()
    except (EOFError, KeyboardInterrupt) as stop:
        sitting.keyboard.wipe()
        say(f"The game is saved. Resume it with: {sitting.resuming}")
        _leave(sitting, 130 if isinstance(stop, KeyboardInterrupt) else 0)
    except BaseException:
        sitting.keyboard.wipe()
        raise
    console.rule("Review")
    console.print(revelation(history, people[0] if len(people) == 1 else None))
    closing_costs(history)
    say(f"Record: {exercise.path}", f"Its last hash: {history.last_hash}")
    _leave(sitting, 0)


def _leave(sitting: "Sitting", code: int) -> NoReturn:
    if sitting.voices.busy:  # all is saved, and torch aborts if Python winds down while it works
        sitting.exercise.close()
        console.file.flush()
        os._exit(code)
    raise typer.Exit(code)
