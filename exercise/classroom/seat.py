"""What a person in a seat may do."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...adjudicator.text import clean
from ...envs import IllegalMoveError, Side
from ...envs.hybrid import check_length
from ..game import Exercise
from ..history import HUMAN
from ..menu import menu_order
from ..notes import Advised, Doubt
from .table import Stage, StaleError, Table

MAX_TEXTS = 20  # for one decision, so that one seat can neither hog the model nor fill the disk
FREE_QUESTIONS = 100  # beside those
FREE: tuple[Stage, ...] = ("move", "reading", "confirm")  # the move can still be taken back


class Seat:
    """Each act names the `step` at which its page was drawn, so a repeated one is refused."""

    def __init__(self, table: Table, side: Side) -> None:
        self.table, self.side, self.history = table, side, table.history

    @property
    def step(self) -> str:
        """Made only of what the side knows."""
        log = self.history.state.logs[self.side]
        return f"{self.history.notes.steps[self.side]}.{len(log)}"

    @property
    def advised(self) -> Advised | None:
        """The staff's advice on the decision in hand."""
        made = sum(played.side is self.side for played in self.history.moves)
        given = self.history.notes.advice[self.side]
        return given[-1] if given and given[-1].advice.decision == made else None

    @property
    def may_challenge(self) -> bool:
        """Once for each ruling, and on its own move: a halt at any other time would be a tell."""
        ruled = [
            index
            for index, played in enumerate(self.history.moves)
            if played.side is self.side and played.case and played.case.decision
        ]
        contested = {challenge.index for challenge in self.history.challenges}
        return self.table.awaited == ("move", self.side) and bool(set(ruled[-1:]) - contested)

    def order(self, step: str, text: str) -> None:
        with self._acting(step, *FREE):
            if (order := menu_order(self.history.mover_view(), text)) is None:
                raise IllegalMoveError(f"{text!r:.60} is not one of {self.side.label}'s orders.")
            self.table.give(order)

    def finish(self, step: str) -> None:
        """The person's other assets wait or hold."""
        with self._acting(step, "move") as exercise:
            exercise.direct("done")

    def hand_over(self, step: str) -> None:
        """The partner takes the vehicle that is up, or the rest of Blue's turn."""
        with self._acting(step, "move") as exercise:
            view = self.history.mover_view()
            red = self.side is Side.RED
            asset = view.scenario.red.vehicles[view.slot or 0] if red else "the rest"
            if not exercise.direct(f"The partner takes {asset}"):
                raise IllegalMoveError("You have no partner in this game.")

    def say(self, step: str, text: str) -> None:
        """A move in words, for one asset or several."""
        with self._acting(step, "move") as exercise:
            self._check_text(text)
            if not exercise.direct(text):
                self.table.take(text)

    def refer(self, step: str) -> None:
        """Have the umpire rule on the latest words by hand."""
        with self._acting(step, "reading", "confirm") as exercise:
            if not self.history.has_umpire:
                raise IllegalMoveError("This game has no umpire.")
            exercise.refer(self.history.text)

    def confirm(self, step: str, open: bool, publish: bool = False) -> None:
        with self._acting(step, "confirm") as exercise:
            exercise.confirm(open, publish)

    def withdraw(self, step: str) -> None:
        with self._acting(step, "reading", "confirm") as exercise:
            exercise.drop("Withdrawn.")

    def argue(self, step: str, text: str, publish: bool = False) -> None:
        with self._acting(step, "argue") as exercise:
            exercise.counter(text, publish)

    def challenge(self, step: str, text: str) -> None:
        with self._acting(step, "move") as exercise:
            self._check_text(text)
            if not self.may_challenge:
                raise IllegalMoveError("There is no ruling left to challenge.")
            exercise.challenge(self.side, text)

    def doubt(self, step: str, line: int) -> None:
        with self._acting(step, *FREE) as exercise:
            advised = self.advised
            if advised is None or not 0 <= line < len(advised.advice.lines):
                raise IllegalMoveError("The staff have given no such advice.")
            if advised.doubted is not None:
                raise StaleError("You have flagged this advice already.")
            exercise.annotate(Doubt(line=line), self.side)

    def _check_text(self, text: str) -> None:
        check_length(text)
        if not clean(text):
            raise IllegalMoveError("Write something first.")
        notes = self.history.notes
        if notes.texts - min(notes.questions, FREE_QUESTIONS) >= MAX_TEXTS:
            raise IllegalMoveError(f"That is {MAX_TEXTS} tries at one move. Give a standard order.")

    @contextmanager
    def _acting(self, step: str, *stages: Stage) -> Iterator[Exercise]:
        with self.table.changing() as exercise:
            stage, side = self.table.awaited
            if self.history.seats[self.side] != HUMAN:
                raise IllegalMoveError("An agent has this seat. Ask the instructor for it back.")
            if self.table.arrangement.paused:
                raise IllegalMoveError("The game is paused.")
            if step != self.step or side is not self.side or stage not in stages:
                raise StaleError("The game has moved on, so that was not played.")
            yield exercise
