"""How a matrix game is shown: in the terminal, on a class's pages, and in the review."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from ...adjudicator import Adjudicator
from ...adjudicator.voting.voters import Transcript
from ...envs.core import Attempt, Order, Side, State, View
from ...envs.core.wording import capitalised
from ...envs.matrix.game import Matrix
from ...envs.matrix.rules import whole
from ..presentation import Presentation
from ..record.cases import Played
from ..record.history import History
from ..seats.talker import Speech
from ..staging import Staging
from . import story
from .player import Player
from .sources import MatrixSources

if TYPE_CHECKING:
    from ..review.costs import Decision


class MatrixPresentation(Presentation):
    folder = "matrix"
    scenario: Matrix

    def primer(self, side: Side) -> list[tuple[str, str]]:
        return super().primer(side)[2:]  # the page has the party's name and the situation

    def situation(self, views: Sequence[View]) -> dict[str, Any]:
        game, board = self.scenario, views[0].own
        return {
            "tracks": [
                {"name": capitalised(name), "value": value} | game.tracks[name].model_dump()
                for name, value in game.values(board).items()
            ],
            "forces": [
                {"name": name, "left": left} | game.forces[name].model_dump()
                for name, left in game.strengths(board).items()
            ],
        }

    def order_group(self, order: Order) -> tuple[str, str]:
        return "No action", "Let this turn go by."

    def turn_truth(self, history: History, moves: Sequence[Played]) -> list[str]:
        turn = moves[0].before.turn
        return [*story.injects(history, turn), *story.track_moves(history, turn)]

    def account(self, history: History, played: Played) -> tuple[str, list[str]]:
        if not (isinstance(move := played.move, Attempt) and move.stake):
            return "passed", []
        told = story.outcome(history, played.side, played.before.turn)
        return whole(move.stake), [report.text for report in told]

    def charts(self, history: History, decisions: Sequence["Decision | None"]) -> dict[str, Any]:
        game, boards = self.scenario, story.boards(history)
        series = [
            (capitalised(name), track.min, track.max, [game.values(b)[name] for b in boards])
            for name, track in game.tracks.items()
        ]
        series += [
            (f"{name}'s strength", 0, unit.strength, left)
            for name, unit in game.forces.items()
            if len(set(left := [game.strengths(board)[name] for board in boards])) > 1
        ]
        return {
            "background": game.public_prose(),
            "turns": game.turns,
            "series": series,
            "fortunes": story.fortunes(history),
        }


class MatrixStaging(Staging):
    presentation: ClassVar[type[Presentation]] = MatrixPresentation
    sources = MatrixSources
    scenario: Matrix

    def state_json(self, state: State) -> dict[str, Any]:
        board = state.position.board
        return {"tracks": self.scenario.values(board), "forces": self.scenario.strengths(board)}

    def speaker(self, history: History) -> Callable[[Adjudicator, Transcript], Speech | None]:
        return Player(history).speech

    def turning_points(self, history: History) -> list[str]:
        board, game = history.state.position.board, self.scenario
        rolled = [
            r
            for s in history.sides
            for r in story.own_reports(history, s)
            if r.kind in story.ROLLED
        ]
        won = sum(report.kind == "succeeded" for report in rolled)
        return [
            *super().turning_points(history),
            f"Of {len(rolled)} actions, {won} succeeded.",
            *(story.course(game, board, name) for name in game.tracks),
            *(
                r.text
                for s in history.sides
                for r in story.own_reports(history, s)
                if r.kind == "fought"
            ),
        ]

    def account(self, history: History) -> list[tuple[str, list[str]]]:
        shows, turns = MatrixPresentation(self.scenario), dict[int, list[str]]()
        for played in history.moves:
            title, told = shows.account(history, played)
            lines = turns.setdefault(played.before.turn, story.injects(history, played.before.turn))
            lines += [f"{self.scenario.label(played.side)}: {title}.", *(f"  {t}" for t in told)]
        found = [(f"Turn {t}", lines + story.track_moves(history, t)) for t, lines in turns.items()]
        if series := shows.charts(history, [])["series"]:
            lines = [f"{name}: {', '.join(map(str, values))}" for name, _, _, values in series]
            found.append(("At the start, and after each turn", lines))
        for label, aims, gained, missed, tracks in story.fortunes(history):
            marked = (("Aim:", aims), ("Gained.", gained), ("Missed.", missed))
            found.append(
                (label, [f"{mark} {line}" for mark, each in marked for line in each] + tracks)
            )
        return found
