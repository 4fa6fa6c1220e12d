"""One game in a class: what its people may do, and what then happens by itself.

What comes next is always read off the record, so a restart picks up any move where it was.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import RLock
from typing import Any, Literal, NamedTuple

from ...adjudicator import Adjudicator, Decision, ModelError, Proposal, Ruling
from ...adjudicator.gate import decided_move
from ...adjudicator.panel import Call
from ...envs import IllegalMoveError, InputError, Order, Side
from ..command import Command
from ..game import Exercise
from ..history import HUMAN
from ..menu import menu_order
from ..notes import Arrangement, Note, Scrutiny, Timeout
from ..players import MODEL_PLAYERS
from ..stand_in import StandIn
from .clock import Clock
from .drill import advice_for, plant_in
from .forces import Forces
from .lanes import Job, Lane
from .models import Models

NO_ANSWER = "The model gave no answer."

Stage = Literal["move", "reading", "confirm", "argue", "weighing", "umpire", "agent", "over"]


class StaleError(Exception):
    """The game has moved on since the page that asked was drawn."""


class Services(NamedTuple):
    """What the games of a class share."""

    forces: Forces
    models: Models
    agents: Lane
    changed: Callable[["Table"], object]


class Table:
    def __init__(self, exercise: Exercise, services: Services) -> None:
        self.exercise, self.history, self.id = exercise, exercise.history, exercise.history.game_id
        self.services, self.lock, self.clock = services, RLock(), Clock()
        self.revision = 0
        self.problem = ""  # why the game cannot go on, for the instructor
        self._work: tuple[object, Lane, Job] | None = None

    @property
    def arrangement(self) -> Arrangement:
        return self.history.notes.arrangement

    @property
    def awaited(self) -> tuple[Stage, Side | None]:
        """What the game waits for, and whose move or argument that is."""
        history, case, side = self.history, self.history.case, self.history.state.mover
        if challenge := history.open_challenge:
            return "umpire", challenge.played.side
        if side is None:
            return "over", None
        if case is None:
            if history.player != HUMAN:
                return "agent", side
            unread = history.notes.latest.get(side, {}).get("type") == "text"
            return "reading" if unread else "move", side
        if case.stage == "argue":
            assert case.proposal and case.proposal.plan
            replies = case.proposal.plan.open and history.seats[side.opponent] == HUMAN
            if replies and case.counter is None:
                return "argue", side.opponent
            return "weighing", side
        return "confirm" if case.stage == "confirm" else "umpire", side

    @property
    def ticket(self) -> int:
        """It changes with each step of either side's, so only the staff may see it."""
        return self.history.notes.steps.total()

    @property
    def ahead(self) -> int | None:
        """How many jobs the model has before this game's."""
        return self._work[1].ahead_of(self._work[2]) if self._work else None

    @contextmanager
    def changing(self) -> Iterator[Exercise]:
        """Every change is made in here. The game then goes on as far as it can."""
        with self.lock:
            try:
                yield self.exercise
            finally:
                try:
                    self._go_on()
                except (InputError, IllegalMoveError) as error:  # a full disk, or a damaged file
                    self.problem = str(error)
                self.revision += 1
                self.services.changed(self)

    # The staff

    def arrange(self, **changes: Any) -> None:
        with self.changing() as exercise:
            arrangement = Arrangement.model_validate(self.arrangement.model_dump() | changes)
            self.problem = ""
            if arrangement != self.arrangement:
                exercise.annotate(arrangement)

    def reseat(self, side: Side, spec: str, command: Command | None = None) -> None:
        """`command` shares a person's seat with a partner."""
        if spec != HUMAN:
            spec = self.services.forces.seated(spec, self.history.scenario, side)
        with self.changing() as exercise:
            if self.history.state.over:
                raise InputError("The game is over.")
            if spec != HUMAN and self.awaited in (("reading", side), ("confirm", side)):
                exercise.drop("The seat was handed to an agent.")
            self.problem = ""
            commands = {s: c for s, c in self.history.chain.commands.items() if s is not side}
            commands |= {side: command} if command else {}
            exercise.reseat(self.history.seats | {side: spec}, self.history.has_umpire, commands)

    def annotate(self, note: Note) -> None:
        with self.changing() as exercise:
            exercise.annotate(note)

    def decide(self, ticket: int, decision: Decision, scrutiny: Scrutiny) -> None:
        with self.changing() as exercise:
            if ticket != self.ticket or self.awaited[0] != "umpire":
                raise StaleError("That ruling has been decided already.")
            if self.history.open_challenge:
                exercise.review(decision)
                return
            assert self.history.case
            decided_move(
                self.history.mover_view(), self.history.case.under(decision).drafted, decision
            )
            exercise.annotate(scrutiny)
            exercise.decide(decision)

    def enforce_deadline(self) -> None:
        """A late side waits or holds, and a late opponent passes."""
        if not self.clock.expired or self.problem:
            return
        with self.changing() as exercise:
            stage, side = self.awaited
            if not self.clock.expired:
                return
            exercise.annotate(Timeout(missed="argument" if stage == "argue" else "order"), side)
            if stage == "argue":
                exercise.counter("")
            else:
                self.give(self.history.mover_view().orders[0])

    # A person's move, within `changing`

    def give(self, order: Order) -> None:
        if aside := self.history.chain.standing_aside(self.history.mover_view(), order):
            self.exercise.annotate(aside)
        else:
            self.exercise.order(order)

    def take(self, text: str) -> None:
        """Words for the order in hand. An order as the menu spells it needs no model."""
        if order := menu_order(self.history.mover_view(), text):
            if order.kind == "accuse":
                raise IllegalMoveError("An accusation ends the game, so use its button.")
            self.give(order)
        elif not self.services.models.off:
            self.exercise.submit(text)
        elif self.history.has_umpire:
            self.exercise.refer(text)
        else:
            raise IllegalMoveError("This game has no model and no umpire. Use the buttons.")

    # What happens by itself

    def _go_on(self) -> None:
        history, exercise, arrangement = self.history, self.exercise, self.arrangement
        while (case := history.case) and case.stage in ("gate", "roll"):
            if case.stage == "roll":
                exercise.roll()
            elif exercise.waits_for_umpire:
                break
            else:
                exercise.decide()
        while self.awaited[0] == "move" and not arrangement.paused:
            if (kept := history.chain.due(history.mover_view())) is None:
                break
            try:
                self.take(kept.text or "")
            except IllegalMoveError as error:
                exercise.drop(str(error))
        stage, side = self.awaited
        if stage == "reading":
            self._queue(self.services.models.quick_lane, self._read, rank=len(history.text))
        elif stage == "weighing":
            self._queue(self.services.models.lane, self._adjudicate, rank=1)
        elif stage == "agent" and not (arrangement.paused or self.problem):
            asks = history.player in MODEL_PLAYERS
            self._queue(
                self.services.models.lane if asks else self.services.agents, self._play_agent
            )
        else:
            self._withdraw()
        if stage == "move" and arrangement.drill:
            self._advise()
        timed = stage in ("move", "confirm", "argue") and not arrangement.paused
        decision = (len(history.moves), len(history.challenges), side)
        argument = self.ticket if stage == "argue" else None
        self.clock.set((decision, argument) if timed else None, arrangement.deadline)

    def _advise(self) -> None:
        view = self.history.mover_view()
        decision = sum(played.side is view.side for played in self.history.moves)
        given = self.history.notes.advice[view.side]
        if not view.final_call and not (given and given[-1].advice.decision == decision):
            self.exercise.annotate(advice_for(self.history, view, decision))

    def _queue(self, lane: Lane, work: Callable[[object], None], rank: int = 0) -> None:
        key = (self.ticket, len(self.history.seatings) if work == self._play_agent else None)
        if not (self._work and self._work[0] == key):
            self._withdraw()
            self._add(key, lane, work, rank)

    def _add(self, key: object, lane: Lane, work: Callable[[object], None], rank: int) -> None:
        job = Job(partial(work, key), partial(self.services.changed, self), rank)
        self._work = key, lane, lane.add(job)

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
                ask = self.exercise.asking(policy, calls.append)
            chances = self._with_model(ask) if spec in MODEL_PLAYERS else ask()
            with self.changing() as exercise:
                for call in calls:
                    exercise.log(call)
                if self._wanted(key):
                    if stands_in:
                        exercise.note_stand_in()
                    exercise.play_chances(chances)
        except Exception as error:  # an agent may be a student's own code
            with self.changing():
                self.problem = f"{side.label}'s agent could not move: {error!s:.300}"

    def _with_model(self, ask: Callable[[], dict[int, float]]) -> dict[int, float]:
        """A language-model player's chances, from the model that the class shares."""

        def asked(adjudicator: Adjudicator) -> dict[int, float]:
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
            view, text = self.history.mover_view(), self.history.text
        proposal = None
        # The model's lane meets any failure again, and reports it.
        with suppress(Exception):
            if adjudicator := self.services.models.loaded(view.scenario):
                with self.lock:
                    adjudicator = self.exercise.use(adjudicator)
                proposal = adjudicator.propose_quickly(view, text)
        with self.changing():
            if self._wanted(key) and proposal:
                self._enter(proposal, text)
            elif self._wanted(key):
                self._add(key, self.services.models.lane, self._adjudicate, rank=0)

    def _adjudicate(self, key: object) -> None:
        """Read or weigh, with the game unlocked while the model works."""
        with self.lock:
            if not self._wanted(key):
                return
            view, case, text = self.history.mover_view(), self.history.case, self.history.text
            replier = self.history.replier
        calls: list[Call] = []

        def ask(adjudicator: Adjudicator) -> Proposal | Ruling:
            with self.lock:
                adjudicator = self.exercise.use(adjudicator)
            if case is None:
                return adjudicator.propose(view, text, calls.append)
            assert case.proposal
            try:
                return adjudicator.weigh(view, case.proposal, case.counter, calls.append, replier)
            except IllegalMoveError:  # a reply over the limits must not sink the move
                return adjudicator.weigh(view, case.proposal, None, calls.append)

        answer: Proposal | Ruling | Exception
        try:
            if self.services.models.off:
                raise ModelError(NO_ANSWER)
            answer = self.services.models.ask(view.scenario, ask)
        except Exception as error:  # whatever went wrong, the player must not be left waiting
            if not isinstance(error, ModelError | IllegalMoveError):
                logging.getLogger(__name__).exception("The adjudicator failed.")
            answer = error
        with self.changing() as exercise:
            for call in calls:
                exercise.log(call)
            if self._wanted(key):
                self._enter(answer, text)

    def _enter(self, answer: Proposal | Ruling | Exception, text: str) -> None:
        exercise, umpired = self.exercise, self.history.has_umpire
        if isinstance(answer, Proposal):
            if exercise.enter_proposal(answer).nearest and umpired:
                exercise.refer(text)
        elif isinstance(answer, Ruling):
            exercise.enter_ruling(answer)
            if exercise.waits_for_umpire and (plant := plant_in(self.history, answer)):
                exercise.annotate(plant)
        elif isinstance(answer, IllegalMoveError):
            exercise.drop(str(answer))
        else:
            exercise.drop(NO_ANSWER)
            if umpired:
                exercise.refer(text)
