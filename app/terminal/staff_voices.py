"""A model's words for the staff, written while the player thinks, and shown above the prompt."""

from collections.abc import Callable
from contextlib import suppress
from threading import Condition, Lock, Thread

from ...adjudicator import Adjudicator, ModelError
from ...adjudicator.voting.voters import Call
from ...adjudicator.weighing.questions import Judge
from ...envs.core import InputError
from ...exercise import Exercise
from ...exercise.record.conference import Remark
from ...exercise.record.pinning import pinned
from ...exercise.staff.framework import titled
from ...exercise.staff.page import statement_data
from ...exercise.staff.words import Cue, Voices, next_cue
from .brief import labelled
from .consoles import console, errors
from .keyboard import Keyboard, say


class StaffVoices:
    """The thread touches the game and the screen only while the keyboard is `idle`."""

    def __init__(self, exercise: Exercise, keyboard: Keyboard, model: bool) -> None:
        self._exercise, self._history, self._keyboard = exercise, exercise.history, keyboard
        self._problem = "" if model else "This game was started with --no-model."
        self._voices, self._loading = Voices(), Lock()
        self._adjudicator: Adjudicator | None = None
        self._thread: Thread | None = None
        self._wanted = Condition(keyboard.idle)
        self._cue: Cue | None = None  # the one that is with the model

    @property
    def busy(self) -> bool:
        return self._cue is not None

    def adjudicator(self, announce: Callable[[str], None]) -> Adjudicator:
        """The game's models, loaded once, by whichever thread needs them first."""
        with self._loading:
            if self._adjudicator is None:
                settings = pinned(self._exercise.settings, self._history.model)
                self._adjudicator = Adjudicator.open(self._history.scenario, settings, announce)
            return self._adjudicator

    def judge(self) -> Judge | None:
        """For the labels on a student's own words."""
        with suppress(ModelError, InputError):
            return None if self._problem else self.adjudicator(say).judge
        return None

    def prompt(self) -> None:
        """There may be more to say. Piped input hears it only through `listen`."""
        if self._keyboard.interactive and not self._problem:
            if self._thread is None:
                self._thread = Thread(target=self._work, name="staff", daemon=True)
                self._thread.start()
            self._wanted.notify_all()

    def listen(self) -> None:
        if self._thread:
            self._wanted.wait_for(lambda: self._problem or not self._next())
        while not self._problem and (cue := self._next()):
            with errors.status(f"{titled(cue.role)} is speaking"):
                written = self._written(cue, say)
            self._enter(cue, *written)
        say(self._problem or "The staff has no more to say.", style="dim")

    @property
    def heard(self) -> bool:
        """Whether the side that is to move has the screen."""
        side = self._history.state.mover
        return side is not None and self._keyboard.holder == self._history.scenario.label(side)

    def _next(self) -> Cue | None:
        return next_cue(self._history) if self.heard else None

    def _work(self) -> None:
        while not self._problem:
            with self._wanted:
                while (cue := self._next()) is None:
                    self._wanted.wait()
                self._cue, news = cue, list[str]()
            written = self._written(cue, news.append)
            with self._wanted:
                say(*news, *filter(None, [self._problem]), style="dim")
                self._enter(cue, *written)
                self._cue = None
                self._wanted.notify_all()

    def _written(self, cue: Cue, announce: Callable[[str], None]) -> tuple[Remark, list[Call]]:
        calls: list[Call] = []
        try:
            adjudicator = self.adjudicator(announce)
        except (ModelError, InputError) as error:
            self._problem = f"{error} The staff goes on with no model."
            return cue.silence, calls
        return cue.remark(self._voices, adjudicator, calls.append), calls

    def _enter(self, cue: Cue, remark: Remark, calls: list[Call]) -> None:
        if self._adjudicator is None:
            return
        try:
            self._exercise.use(self._adjudicator)
        except ModelError as error:
            self._problem = str(error)
            return
        for call in calls:
            self._exercise.log(call)
        if cue.conference is self._history.conference and self._next():
            self._exercise.annotate(remark)
            for statement in statement_data(filter(None, [remark.statement])):
                console.print(labelled(statement, f"{titled(remark.role)}: "), style="cyan")
