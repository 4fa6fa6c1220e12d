"""One game in a class: its turn, with a lock, a deadline, and queues for the model and agents."""

import logging
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import RLock
from typing import Any, NamedTuple, TypeVar

from ....adjudicator import Adjudicator, Decision, ModelError, Proposal, Ruling
from ....adjudicator.voting.voters import Call
from ....envs.core import IllegalMoveError, InputError, Side
from ...command import Command
from ...game import Answer, Exercise
from ...players import MODEL_PLAYERS
from ...recommendations import recommend
from ...record.cases import HUMAN
from ...record.conference import Remark, Staffing
from ...record.notes import Arrangement, Note, Scrutiny
from ...seats.stand_in import StandIn
from ...seats.talker import Voice
from ...staff.framework import usual_framework
from ...staff.words import next_cue
from ...turn import Reach, Stage, Turn
from ..background.models import Models
from ..background.queues import Job, JobQueue
from ..forces import Forces
from ..plants.planting import plant_in
from .clock import Clock

NO_ANSWER = "The model gave no answer."
DESERTED_AFTER = 2  # turns since a person last acted, after which the clock waits for one
TIMED: tuple[Stage, ...] = ("move", "confirm", "argue", "rolled", "staff")

Made = TypeVar("Made")


class StaleError(Exception):
    """The game has moved on since the page that asked was drawn."""


class Services(NamedTuple):
    """What the games of a class share."""

    forces: Forces
    models: Models
    agents: JobQueue
    changed: Callable[["HostedGame"], object]


class HostedGame:
    def __init__(self, exercise: Exercise, services: Services) -> None:
        self.exercise, self.history = exercise, exercise.history
        self.id = self.history.id_in_class
        self.turn = Turn(exercise, Reach(model=not services.models.off))
        self.services, self.lock, self.clock = services, RLock(), Clock()
        self.problem = ""  # why the game cannot go on, for the instructor
        # Neither of these is recorded: after a restart, nothing moves until the instructor says.
        self.clock_started = False
        self._agents_until: float = 0  # the turn before which they stop, with no person seated
        self._attended = 0  # the latest turn on which a person acted
        self.opened = self._closed = False  # `opened`: a player has had its page
        self._known: dict[Hashable, Any] = {}
        self._work: tuple[object, JobQueue, Job] | None = None
        self._speaking = False  # a remark by the staff is with the model

    @property
    def arrangement(self) -> Arrangement:
        return self.history.notes.arrangement

    @property
    def awaited(self) -> tuple[Stage, Side | None]:
        return self.turn.awaited

    @property
    def ticket(self) -> str:
        """It changes with each step of either side's, so only the staff may see it."""
        return f"{self.arrangement.restarts}.{self.history.notes.steps.total()}"

    @property
    def ahead(self) -> int | None:
        """How many jobs the model has before this game's."""
        return self._work[1].ahead_of(self._work[2]) if self._work else None

    @property
    def deserted(self) -> bool:
        away = self.history.state.position.turn - self._attended >= DESERTED_AFTER
        return away or not self.opened

    @property
    def covered(self) -> bool:
        """Agents have every seat of a game that was made for people."""
        seated = any(HUMAN in seats.values() for seats in self.history.seatings)
        return (seated or self.history.had_officers) and not self.history.peopled

    def known(self, name: Hashable, make: Callable[[], Made]) -> Made:
        """What `make` gives, worked out once for each change to the game."""
        try:
            made: Made = self._known[name]
        except KeyError:
            with self.lock:
                made = self._known[name] = make()
        return made

    @contextmanager
    def changing(self) -> Iterator[Exercise]:
        """Every change is made in here. The game then goes on as far as it can."""
        with self.lock:
            if self._closed:
                raise StaleError("That game has been restarted or removed.")
            try:
                yield self.exercise
            finally:
                try:
                    self._go_on()
                except (InputError, IllegalMoveError) as error:  # a full disk, or a damaged file
                    self.problem = str(error)
                self._known = {}
                self.services.changed(self)

    def attend(self) -> None:
        """A person is at the game. Call it within `changing`."""
        self.opened, self._attended = True, self.history.state.position.turn

    def open(self) -> None:
        with self.changing():
            self.attend()

    def close(self) -> None:
        with self.lock:
            self._closed = True
            self._withdraw()
            self.clock.set(None, None)
            self.exercise.close()

    # The staff

    def arrange(self, **changes: Any) -> None:
        with self.changing() as exercise:
            fields = self.arrangement.model_dump() | changes
            for key, blank in (("students", ()), ("keys", ()), ("links", 0)):  # one for each side
                fields[key] = [
                    *fields[key],
                    *[blank] * (len(self.history.sides) - len(fields[key])),
                ]
            arrangement = Arrangement.model_validate(fields)
            self.problem = ""
            if arrangement != self.arrangement:
                exercise.annotate(arrangement)

    def run_clock(self, started: bool) -> None:
        with self.changing():
            self.clock_started, self._attended = started, self.history.state.position.turn

    def let_agents_play(self, turns: float) -> None:
        with self.changing():
            self._agents_until = self.history.state.position.turn + turns

    def reseat(self, side: Side, spec: str, command: Command | None = None) -> None:
        """`command` shares a person's seat with a partner."""
        if spec != HUMAN:
            spec = self.services.forces.seated(spec, self.history.scenario, side)
        with self.changing() as exercise:
            if self.history.finished:
                raise InputError("The game is over.")
            if self.awaited in (("reading", side), ("confirm", side)):
                exercise.drop("The instructor changed the seat.")
            self.problem, self._agents_until = "", 0
            commands = {s: c for s, c in self.history.chain.commands.items() if s is not side}
            commands |= {side: command} if command else {}
            exercise.reseat(self.history.seats | {side: spec}, self.history.has_umpire, commands)

    def annotate(self, note: Note) -> None:
        with self.changing() as exercise:
            exercise.annotate(note)

    def check_ticket(self, ticket: str) -> None:
        if ticket != self.ticket or self.awaited[0] != "umpire":
            raise StaleError("That ruling has been decided already.")

    def decide(self, ticket: str, decision: Decision, scrutiny: Scrutiny) -> str:
        """Returns what became of the precedents."""
        with self.changing():
            self.check_ticket(ticket)
            return self.turn.decide(decision, scrutiny)

    def enforce_deadline(self) -> None:
        if self.clock.expired and not self.problem:
            with self.changing():
                if self.clock.expired:
                    self.turn.time_out()

    # What happens by itself

    def _go_on(self) -> None:
        history, arrangement = self.history, self.arrangement
        if arrangement.drill and not (history.staffing or history.state.over):
            framework = self.services.forces.framework(usual_framework(history.scenario))
            self.exercise.annotate(Staffing(framework=framework, figures=False))
        self.turn.advance(arrangement.stopped)
        stage, side = self.awaited
        waits = self.covered and history.state.position.turn >= self._agents_until
        if stage == "reading":
            assert history.said
            self._queue(self.services.models.quick_queue, self._read, rank=len(history.said.text))
        elif stage == "weighing":
            self._queue(self.services.models.queue, self._adjudicate, rank=1)
        elif stage == "agent" and not (arrangement.stopped or self.problem or waits):
            asks = history.player in MODEL_PLAYERS
            self._queue(
                self.services.models.queue if asks else self.services.agents, self._play_agent
            )
        else:
            self._withdraw()
        heard = stage in ("move", "staff") and self.opened and not self.services.models.off
        if heard and not self._speaking and next_cue(history):
            self._speaking = True
            self.services.models.queue.add(Job(self._remark, rank=3))
        briefed = history.staffing and history.staffing.figures
        if (
            stage == "move"
            and arrangement.proposals
            and side in history.staging.advised
            and not briefed
        ):
            adviser = self.services.forces.policy(history.staging.adviser, history.scenario)
            recommend(self.exercise, adviser)
        running = self.clock_started and not (arrangement.stopped or self.deserted)
        decision = (len(history.moves), len(history.challenges), side)
        step = self.ticket if stage in ("argue", "rolled") else None
        self.clock.set(
            (decision, step) if running and stage in TIMED else None, arrangement.deadline
        )

    def _remark(self) -> None:
        """One at a time and last in the queue, so that no move waits behind more than one."""
        models, calls = self.services.models, list[Call]()
        with self.lock:
            cue = None if self._closed else next_cue(self.history)

        def ask(adjudicator: Adjudicator) -> Remark:
            assert cue
            with self.lock:
                self.exercise.use(adjudicator)
            return cue.remark(models.voices, adjudicator, calls.append)

        remark = cue.silence if cue else None
        try:
            with suppress(ModelError):
                remark = models.ask(self.history.scenario, ask) if cue else None
        finally:
            with suppress(StaleError), self.changing() as exercise:
                self._speaking = False
                for call in calls:
                    exercise.log(call)
                if cue and remark and cue.conference is self.history.conference:
                    exercise.annotate(remark)

    def _queue(self, queue: JobQueue, work: Callable[[object], None], rank: int = 0) -> None:
        key = (self.ticket, len(self.history.seatings) if work == self._play_agent else None)
        if not (self._work and self._work[0] == key):
            self._withdraw()
            self._add(key, queue, work, rank)

    def _add(self, key: object, queue: JobQueue, work: Callable[[object], None], rank: int) -> None:
        def run() -> None:
            with suppress(StaleError):  # the game was removed meanwhile
                work(key)

        job = Job(run, partial(self.services.changed, self), rank)
        self._work = key, queue, queue.add(job)

    def _withdraw(self) -> None:
        if self._work:
            self._work[1].withdraw(self._work[2])
            self._work = None

    def _wanted(self, key: object) -> bool:
        return self._work is not None and self._work[0] == key

    def _play_agent(self, key: object) -> None:
        with self.lock:
            if not self._wanted(key):
                return
            side, spec = self.history.mover_view().side, self.history.player
        calls: list[Call] = []
        try:
            policy = self.services.forces.policy(spec, self.history.scenario)
            stands_in = isinstance(policy, StandIn) and policy.solved is None
            with self.lock:
                if not self._wanted(key):
                    return
                asking = (
                    self.exercise.voicing if isinstance(policy, Voice) else self.exercise.asking
                )
                ask = asking(policy, calls.append)
            answer = self._with_model(ask) if spec in MODEL_PLAYERS else ask()
            with self.changing() as exercise:
                for call in calls:
                    exercise.log(call)
                if self._wanted(key):
                    if stands_in:
                        exercise.note_stand_in()
                    exercise.play_answer(answer)
        except Exception as error:  # an agent may be a student's own code
            with self.changing():
                self.problem = (
                    f"{self.history.scenario.label(side)}'s agent could not move: {error!s:.300}"
                )

    def _with_model(self, ask: Callable[[], Answer]) -> Answer:
        """A language-model player's answer, from the model that the class shares."""

        def asked(adjudicator: Adjudicator) -> Answer:
            with self.lock:
                self.exercise.use(adjudicator)
            return ask()

        if self.services.models.off:
            raise ModelError(self.services.models.detail)
        return self.services.models.ask(self.history.scenario, asked)

    def _read(self, key: object) -> None:
        """Most moves are read with no slow model. The rest join its queue, ahead of weighing."""
        with self.lock:
            if not self._wanted(key):
                return
            view, said = self.history.mover_view(), self.history.said
        assert said
        proposal = None
        # The model's queue meets any failure again, and reports it.
        with suppress(Exception):
            if adjudicator := self.services.models.loaded(view.scenario):
                with self.lock:
                    adjudicator = self.exercise.use(adjudicator)
                proposal = adjudicator.propose_quickly(view, said.text)
        with self.changing():
            if self._wanted(key) and proposal:
                self.turn.enter(proposal)
            elif self._wanted(key):
                self._add(key, self.services.models.queue, self._adjudicate, rank=0)

    def _adjudicate(self, key: object) -> None:
        """Read or weigh, with the game unlocked while the model works."""
        with self.lock:
            if not self._wanted(key):
                return
            question = self.turn.question()
        calls: list[Call] = []

        def ask(adjudicator: Adjudicator) -> Proposal | Ruling:
            with self.lock:
                adjudicator = self.exercise.use(adjudicator)
            return question(adjudicator, calls.append)

        answer: Proposal | Ruling | Exception = ModelError(NO_ANSWER)
        try:
            if not self.services.models.off:
                answer = self.services.models.ask(self.history.scenario, ask)
        except IllegalMoveError as error:
            answer = error
        except Exception as error:  # whatever went wrong, the player must not be left waiting
            if not isinstance(error, ModelError):
                logging.getLogger(__name__).exception("The adjudicator failed.")
        with self.changing() as exercise:
            for call in calls:
                exercise.log(call)
            if self._wanted(key):
                self.turn.enter(answer)
                held = isinstance(answer, Ruling) and exercise.waits_for_umpire and answer
                if held and (plant := plant_in(self.history, held)):
                    exercise.annotate(plant)
