"""A matrix game as it really went, with every party's secrets."""

from typing import NamedTuple

from ...envs.core import Side
from ...envs.core.wording import capitalised
from ...envs.matrix.game import Matrix
from ...envs.matrix.rules import Board, Report
from ..record.history import History

ROLLED = ("succeeded", "failed", "thwarted")


class Fortune(NamedTuple):
    """A party's aims, beside what came of its game."""

    label: str
    aims: tuple[str, ...]
    gained: list[str]
    missed: list[str]
    tracks: list[str]  # those that it is scored on


def game_of(history: History) -> Matrix:
    assert isinstance(history.scenario, Matrix)
    return history.scenario


def own_reports(history: History, side: Side) -> list[Report]:
    log = history.state.logs[side]
    return [event for event in log if isinstance(event, Report) and event.side is side]


def outcome(history: History, side: Side, turn: int) -> list[Report]:
    """What came of the party's action in a turn, once it is rolled."""
    return [r for r in own_reports(history, side) if r.turn == turn and r.kind != "declared"]


def boards(history: History) -> list[Board]:
    """At the start, and at the end of each turn. The last has no later inject in it."""
    game, found = game_of(history), [history.scenario.opening().board]
    for played in history.moves:
        if played.after.turn > played.before.turn or played.after.over:
            tracks = game.values(played.after.position.board)
            for report in reversed(played.after.logs[0]):
                if isinstance(report, Report) and report.turn > played.before.turn and report.was:
                    tracks |= [report.was]
            found.append(played.after.position.board._replace(tracks=tuple(tracks.values())))
    return found


def injects(history: History, turn: int) -> list[str]:
    return [
        f"Inject{f' for {inject.to}' if inject.to else ''}: {' '.join(inject.text.split())}"
        for inject in game_of(history).injects.get(turn, ())
    ]


def track_moves(history: History, turn: int) -> list[str]:
    log = (event for event in history.state.logs[0] if isinstance(event, Report))
    return [report.text for report in log if (report.turn, report.kind) == (turn, "moved")]


def course(game: Matrix, board: Board, track: str) -> str:
    start, now = game.tracks[track].start, game.values(board)[track]
    went = f"stayed at {now}" if start == now else f"went from {start} to {now}"
    return f"{capitalised(track)} {went}."


def fortunes(history: History) -> list[Fortune]:
    game, found = game_of(history), []
    for side in history.sides:
        reports, party = own_reports(history, side), game.party(side)
        wanted = {report.turn: report.wanted[-1] for report in reports if report.wanted}
        lines: dict[bool, list[str]] = {True: [], False: []}
        for report in reports:
            if report.kind in ROLLED:
                line = f"Turn {report.turn}: {capitalised(wanted[report.turn])}."
                lines[report.kind == "succeeded"].append(line)
            elif report.kind == "fought":
                lines[True][-1] += f" {report.text}"
        tracks = [course(game, history.state.position.board, name) for name in party.score]
        found.append(Fortune(game.label(side), party.aims, lines[True], lines[False], tracks))
    return found
