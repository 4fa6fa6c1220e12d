"""A person's way into a game's turn, from a page that may be out of date."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ....envs.core import IllegalMoveError, Side
from ...record.cases import HUMAN
from ...record.conference import Label, Verdict
from ...staff import acts
from ...turn import Stage, Turn
from ...turn.driver import FREE
from .hosted import HostedGame, StaleError

MAX_TEXTS = 20  # for one decision, so that one seat can neither hog the model nor fill the disk
FREE_QUESTIONS = 100  # beside those


class Seat:
    """Each act names the `step` at which its page was drawn, so a repeated one is refused.

    With a `role`, the person is on the side's staff, and gives no orders.
    """

    def __init__(self, game: HostedGame, side: Side, role: str = "") -> None:
        self.game, self.side, self.role, self.history = game, side, role, game.history

    @property
    def step(self) -> str:
        """Made only of what the side knows."""
        log = self.history.seen_by(self.side).state.logs[self.side]
        return f"{self.game.arrangement.restarts}.{self.history.notes.steps[self.side]}.{len(log)}"

    def order(self, step: str, text: str) -> None:
        with self._acting(step, *FREE) as turn:
            turn.order(text)

    def finish(self, step: str, manner: str = "") -> None:
        with self._acting(step, "move") as turn:
            if manner:
                self._count_try()
            turn.finish(self._known(manner))

    def hand_over(self, step: str) -> None:
        with self._acting(step, "move") as turn:
            turn.hand_over()

    def say(self, step: str, text: str, manner: str = "") -> None:
        with self._acting(step, "move") as turn:
            self._count_try()
            turn.say(text, self._known(manner))

    def refer(self, step: str) -> None:
        with self._acting(step, *FREE) as turn:
            self._count_try(spare=1)
            turn.refer()

    def confirm(self, step: str, open: bool = False, publish: bool = False) -> None:
        with self._acting(step, "confirm") as turn:
            turn.confirm(open, publish)

    def withdraw(self, step: str) -> None:
        with self._acting(step, "reading", "confirm") as turn:
            turn.withdraw()

    def argue(self, step: str, text: str, publish: bool = False) -> None:
        with self._acting(step, "argue") as turn:
            turn.argue(text, publish)

    def message(self, step: str, text: str, to: str) -> None:
        """At any time, so the `step` does not matter."""
        with self.game.changing() as exercise:
            self._check_seated()
            if self.history.finished or not exercise.send(self.side, f"to {to}: {text}"):
                raise IllegalMoveError("No message can be sent in this game now.")

    def go_on(self, step: str) -> None:
        with self._acting(step, "rolled") as turn:
            turn.go_on()

    def challenge(self, step: str, text: str, ruling: int) -> None:
        with self._acting(step, "move", "rolled") as turn:
            turn.challenge(text, ruling)

    def override(self, step: str, text: str) -> None:
        with self._acting(step, "move") as turn:
            turn.override(text)

    def ask(self, step: str, text: str, to: str) -> None:
        with self._acting(step, *FREE, "staff", officers=True) as turn:
            acts.ask(turn.exercise, to, text)

    def flag(self, step: str, sender: str, to: str) -> None:
        with self._acting(step, *FREE, "staff", officers=True) as turn:
            acts.flag(turn.exercise, sender, to, self.role)

    def report(
        self, step: str, lines: Sequence[tuple[Label, str]], verdict: Verdict, course: str
    ) -> None:
        with self._acting(step, *FREE, "staff", officers=True) as turn:
            if not self.role:
                raise IllegalMoveError("The commander decides, and does not report.")
            loaded = self.game.services.models.loaded(self.history.scenario)
            judge = loaded.judge if loaded else None
            acts.report(turn.exercise, self.role, lines, verdict, course, judge)

    def _known(self, manner: str) -> str:
        if manner and all(o.manner != manner for each in self.history.engine.orders for o in each):
            raise IllegalMoveError(f"No order can be given in the manner {manner!r:.60}.")
        return manner

    def _count_try(self, spare: int = 0) -> None:
        notes = self.history.notes
        if notes.texts - min(notes.questions, FREE_QUESTIONS) >= MAX_TEXTS + spare:
            raise IllegalMoveError(f"That is {MAX_TEXTS} tries at one move. Give a standard order.")

    def _check_seated(self, officers: bool = False) -> None:
        if self.role and not officers:
            raise IllegalMoveError("Only the person in command can do that.")
        if not self.role and self.history.seats[self.side] != HUMAN:
            raise IllegalMoveError("An agent has this seat. Ask the instructor for it back.")
        if self.game.arrangement.stopped:
            raise IllegalMoveError("The game is paused.")

    @contextmanager
    def _acting(self, step: str, *stages: Stage, officers: bool = False) -> Iterator[Turn]:
        with self.game.changing():
            stage, side = self.game.awaited
            self._check_seated(officers)
            if step != self.step or side is not self.side or stage not in stages:
                raise StaleError("The game has moved on, so that was not played.")
            self.game.attend()
            yield self.game.turn
