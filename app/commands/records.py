"""`ssa-wargame replay` and `verify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..terminal.consoles import console, errors, plain
from .options import BackendOption, HostOption, ModelOption, SettingsOption, chosen_settings

if TYPE_CHECKING:
    from ...adjudicator import Settings
    from ...exercise import History
    from ...exercise.record.file import Contents

RecordArgument = Annotated[Path, typer.Argument(help="A game record.", metavar="RECORD")]


def replay(
    record: RecordArgument,
    side: Annotated[str | None, typer.Option(help="Show only what blue or red knew.")] = None,
    reveal: Annotated[
        bool, typer.Option("--reveal", help="Show hidden moves although the game is not over.")
    ] = False,
) -> None:
    """Show a recorded game. No model is needed."""
    from ... import exercise
    from ..terminal.board import board, revelation, rulings
    from ..terminal.keyboard import say

    contents = exercise.read_record(record)
    history = exercise.replay(record, contents)
    say(f"{history.scenario.name}, begun {history.started}: {len(history.moves)} moves.")
    if contents.torn_line:
        say(f"Line {contents.torn_line} is torn, and left out. Its result was never shown.")
    people = [seat for seat in history.sides if history.seats[seat] == exercise.HUMAN]
    if side is None and (reveal or history.state.over or not people):
        console.print(revelation(history))
    elif side is None and len(people) > 1:
        say("The game is not over, so its moves are secret. Use --side or --reveal.")
    else:
        shown = history.scenario.side(side.lower()) if side else people[0]
        console.print(*rulings(history, shown), board(history, shown))


def verify(
    record: RecordArgument,
    reask: Annotated[
        bool, typer.Option("--reask", help="Also ask the model again, and report any drift.")
    ] = False,
    noted: Annotated[
        str | None,
        typer.Option("--hash", help="Also check that the record holds this hash, noted earlier."),
    ] = None,
    backend: BackendOption = None,
    model: ModelOption = None,
    host: HostOption = None,
    settings: SettingsOption = None,
) -> None:
    """Check that a record is intact and replays. Exits 0 only if it does."""
    from ... import exercise
    from ..terminal.keyboard import say

    try:
        contents = exercise.read_record(record)
        history = exercise.replay(record, contents)
        if contents.torn_line:
            problem = "torn. All before it is intact, and `play` resumes from there."
            raise exercise.RecordError(record, contents.torn_line, problem)
    except exercise.RecordError as error:
        errors.print(plain(f"FAILED: {error}"))
        raise typer.Exit(1) from None
    progress = "finished" if history.state.over else "not finished"
    say(
        f"OK: {len(contents.entries)} entries are intact, and {len(history.moves)} moves replay. "
        f"The game is {progress}.",
        f"Last hash: {history.last_hash}",
        f"Hash of the last step of play: {history.play_hash}",
    )
    if noted:
        _check_noted(noted, contents)
    if reask:
        _report_drift(contents, history, chosen_settings(settings, backend, model, host))


def _check_noted(noted: str, contents: "Contents") -> None:
    from ..terminal.keyboard import say

    hashes = [entry["hash"] for entry in contents.entries]
    if (noted := noted.strip().lower()) not in hashes:
        errors.print(
            "FAILED: no entry has that hash. The record is another, or was cut or rewritten."
        )
        raise typer.Exit(1)
    since = [entry["type"] for entry in contents.entries[hashes.index(noted) + 1 :]]
    say(f"That hash is in the record. Entries since: {', '.join(dict.fromkeys(since)) or 'none'}.")


def _report_drift(contents: "Contents", history: "History", settings: "Settings") -> None:
    from ...adjudicator.backends import open_backend
    from ...exercise.record.pinning import pinned
    from ...exercise.record.reask import reask
    from ..terminal.keyboard import say

    if history.model is None:
        say("This game asked no model.")
        return
    recorded = history.model["model"]
    backend = open_backend(pinned(settings, history.model).model, say)
    if not backend.identity.had(recorded["digest"]):
        say(f"This is not the recorded model, {recorded['model']}: the digests differ.")
    with errors.status("Asking again"):
        drifts = list(reask(contents, recorded["model"], backend))
    for drift in drifts:
        if drift.changed:
            say(f"Line {drift.line}, {drift.question}: was {drift.then!r}, now {drift.now!r}.")
    closed = [drift for drift in drifts if drift.distance is not None]
    prose = [drift for drift in drifts if drift.distance is None]
    say(
        f"Closed questions: {sum(d.changed for d in closed)} of {len(closed)} changed their top "
        f"answer; the largest shift in probability is "
        f"{max((d.distance or 0 for d in closed), default=0):.3f}.",
        f"Prose: {sum(d.changed for d in prose)} of {len(prose)} changed.",
    )
