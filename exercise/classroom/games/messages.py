"""An umpire's messages, and their drafts. A draft says which of its sentences the record holds."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from ....adjudicator import Adjudicator, ModelError
from ....adjudicator.drafts import draft
from ....adjudicator.voting.voters import Call
from ....envs.core import IllegalMoveError
from ....envs.core.facts import EVERYONE
from ....envs.core.wording import sentences
from ....envs.describe import story
from ...record.history import History
from ...record.notes import Audience, Message, MessageKind
from ...review.narrative import turning_points
from ..background.models import Models
from ..background.queues import Job
from .hosted import HostedGame, StaleError

RECENT_TURNS = 3  # in a situation report


class Sentence(NamedTuple):
    text: str
    recorded: bool  # code wrote it from the record. Nothing vouches for any other


class Draft(NamedTuple):
    number: int
    kind: MessageKind
    to: Audience
    sentences: tuple[Sentence, ...]
    working: bool = False  # the model is still to add its own
    error: str = ""


def send(game: HostedGame, message: Message) -> None:
    with game.changing() as exercise:
        _check(exercise.history, message.kind, message.to)
        exercise.annotate(message)


def _check(history: History, kind: MessageKind, to: Audience) -> None:
    if to not in EVERYONE:
        history.scenario.side(to)
    if kind == "summary" and not history.finished:
        raise IllegalMoveError("A summary tells every side's secrets, so it waits for the end.")
    if kind == "report" and to in EVERYONE:
        raise IllegalMoveError("A situation report holds one side's knowledge. Choose the side.")


def _events(history: History, kind: MessageKind, to: Audience) -> list[str]:
    """What the record holds that the readers may know."""
    if kind == "summary":
        return turning_points(history)
    side = None if kind == "inject" else history.scenario.side(to)
    history, turns = history.seen_by(side), history.scenario.turns
    now = f"It is turn {min(history.state.position.turn, turns)} of {turns}."
    if side is None:  # a side's secrets would add nothing to a piece of news
        return [now]
    view = history.view(side)
    past = (f"Turn {turn}: {' '.join(lines)}" for turn, lines in story(view)[-RECENT_TURNS:])
    return [now, *past, *view.scenario.status(view)]


class Drafts:
    def __init__(self, models: Models, changed: Callable[[], object]) -> None:
        self.latest: dict[str, Draft] = {}  # by the record's id
        self._models, self._changed = models, changed

    def begin(self, game: HostedGame, kind: MessageKind, to: Audience, idea: str) -> None:
        """The record's events come at once. The model writes an inject, or adds to an `idea`."""
        game_id, asks = game.history.game_id, kind == "inject" or bool(idea.strip())
        with game.lock:
            _check(game.history, kind, to)
            if self._models.off and kind == "inject":
                raise IllegalMoveError("There is no model to draft an inject. Write it by hand.")
            if (earlier := self.latest.get(game_id)) and earlier.working:
                raise IllegalMoveError("The model is still drafting for this game.")
            events = _events(game.history, kind, to)
            own = () if kind == "inject" else tuple(Sentence(text, True) for text in events)
            number, working = earlier.number + 1 if earlier else 1, asks and not self._models.off
            begun = self.latest[game_id] = Draft(number, kind, to, own, working)
        if working:
            self._models.queue.add(Job(lambda: self._add_to(begun, game, events, idea), rank=2))
        self._changed()

    def _add_to(self, begun: Draft, game: HostedGame, events: list[str], idea: str) -> None:
        calls: list[Call] = []

        def write(adjudicator: Adjudicator) -> str:
            with game.lock:
                game.exercise.use(adjudicator)
            return draft(adjudicator.backend, begun.kind, events, idea, calls.append)

        done = begun._replace(working=False, error="The model failed.")
        try:
            written = sentences(self._models.ask(game.history.scenario, write))
            told = {text for event in events for text in (event, *sentences(event))}
            new = tuple(Sentence(text, False) for text in written if text not in told)
            done = done._replace(sentences=begun.sentences + new, error="")
        except ModelError as error:
            done = done._replace(error=str(error))
        finally:
            with suppress(StaleError), game.changing() as exercise:
                self.latest[game.history.game_id] = done
                for call in calls:
                    exercise.log(call)
