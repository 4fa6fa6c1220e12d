"""A class: a folder of records, and who may do what with them."""

import logging
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Any, Self

from filelock import FileLock, Timeout
from pydantic import Field, model_validator

from ...adjudicator import Precedents
from ...envs.core import InputError, Scenario, Side
from ...envs.core.saving import move, writing
from ...envs.core.wording import listed
from ...envs.files import Chance, Line, Section
from ..command import Command
from ..game import Exercise
from ..record.cases import HUMAN
from ..record.conference import Officer, Staffing
from ..record.notes import Arrangement, Names, Seconds
from ..staff.framework import Framework
from .background.gains import Gains
from .background.measuring import Measurer
from .background.models import Models
from .background.queues import JobQueue
from .forces import Forces
from .games.hosted import HostedGame, Services, StaleError
from .games.messages import Drafts
from .games.seat import Seat
from .links import STAFF, Links, Staff, same
from .students.register import Register, Team

MAX_GAMES = 1000
REMOVED = "removed"  # the folder that keeps the records of games removed or restarted
TICK_SECONDS = 0.2


class Occupant(Section):
    """Students, or an agent. Students may command only some `assets`, and have a `partner`."""

    students: Team = ()
    agent: Line | None = None
    assets: Names = ()
    partner: Line | None = None
    officers: dict[Line, Team] = Field({})  # students on its staff, by role

    @model_validator(mode="after")
    def _one_or_the_other(self) -> Self:
        if bool(self.students) == bool(self.agent):
            raise ValueError("give each seat students or an agent")
        if self.agent and (self.assets or self.partner):
            raise ValueError("only students share a side with a partner")
        return self


class Plan(Section):
    """Games to be created."""

    scenario: Line
    games: tuple[tuple[Occupant, ...], ...]  # each has one for each side
    umpire: bool = True
    deadline: Seconds | None = None
    drill: Chance = 0.0
    staff: Line | None = None  # a framework
    proposals: bool = True  # False withholds the solver's figures, from an adviser and a staff
    after: int | None = None  # the class's number of games, so that a repeated plan is refused


def _roles(
    framework: Framework | None, scenario: Scenario, side: Side, teams: Mapping[str, Sequence[str]]
) -> dict[str, Sequence[str]]:
    """The teams, under the framework's own spelling of their roles."""
    if framework is None:
        if any(teams.values()):
            raise InputError("Choose a staff first. Then students can take its roles.")
        return {}
    return {framework.role_named(scenario, side, role): team for role, team in teams.items()}


class Classroom:
    """`changed` is called, on any thread, with a game's id, or None for the class as a whole.

    With `own_process`, the gains of rulings are worked out in another process.
    """

    def __init__(
        self, folder: Path, forces: Forces, models: Models, own_process: bool = False
    ) -> None:
        self.folder, self.forces, self.models = folder, forces, models
        self.changed: Callable[[str | None], object] = lambda game_id: None
        self.precedents = Precedents(models.settings.precedents_file)
        self.games: dict[
            str, HostedGame
        ] = {}  # replaced and never altered, so reading needs no lock
        self.unreadable: list[str] = []
        self._held = FileLock(folder / "class.lock", timeout=0, thread_local=False)
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._held.acquire()
            self.links = Links(folder / "class.key")
            self.register = Register(folder / "students.json")
        except Timeout:
            raise InputError(f"{folder} is being served already.") from None
        except OSError as error:
            raise InputError(f"{folder}: cannot hold a class: {error.strerror}.") from None
        models.changed = lambda: self.changed(None)
        self.gains, self.measurer = Gains(models.changed, own_process), Measurer()
        self.drafts = Drafts(models, models.changed)
        self._services = Services(forces, models, JobQueue("agents"), self._on_change)
        self._creating, self._closed = Lock(), Event()
        self._resume()
        Thread(target=self._keep_time, name="deadlines", daemon=True).start()

    @property
    def _queues(self) -> tuple[JobQueue, ...]:
        slow = (self.gains.queue, self.measurer.queue, self.measurer.price_queue)
        return self.models.quick_queue, self.models.queue, self._services.agents, *slow

    def holder(self, token: str) -> Staff | Seat | None:
        """Whose link this is; None if it is nobody's, or has been revoked."""
        role, _, rest = token.partition(".")
        for staff in STAFF:
            if role == staff and same(token, self.links.staff(staff)):
                return staff
        game = self.games.get(rest.partition(".")[0])
        for side in game.history.sides if game else ():
            if game and role == side.key:
                for place in ("", *(officer.role for officer in game.history.officers(side))):
                    if same(token, self.link(game, side, place)):
                        return Seat(game, side, place)
        return None

    def link(self, game: HostedGame, side: Side, role: str = "") -> str:
        staffing, place = game.history.staffing, None
        if role and staffing:
            place = [*staffing.framework.staff_of(game.history.scenario, side)].index(role)
        return self.links.seat(game.id, side, game.arrangement.links[side], place)

    def revoke(self, game: HostedGame, side: Side) -> None:
        with game.lock:
            counts = game.arrangement.links
            game.arrange(links=[count + (seat == side) for seat, count in enumerate(counts)])

    def game(self, game_id: str) -> HostedGame:
        if game_id not in self.games:
            raise InputError(f"This class has no game {game_id!r:.40}.")
        return self.games[game_id]

    def create(self, plan: Plan) -> list[HostedGame]:
        """The plan is checked whole before any game is made."""
        scenario = self.forces.scenario(plan.scenario)
        sides = scenario.sides
        if any(len(planned) != len(sides) for planned in plan.games):
            labels = listed([scenario.label(side) for side in sides])
            raise InputError(f"A game of {scenario.name} has {len(sides)} seats: {labels}.")
        seated = [seat for planned in plan.games for seat in zip(sides, planned, strict=True)]
        asked = {(side, occupant.agent) for side, occupant in seated if occupant.agent}
        agents = {(side, spec): self.forces.seated(spec, scenario, side) for side, spec in asked}
        shares = {(side, occupant.assets, occupant.partner) for side, occupant in seated}
        commands = {share: self.forces.command(scenario, *share) for share in shares}
        framework = self.forces.framework(plan.staff) if plan.staff else None
        if framework:
            framework.check_fits(scenario)
        for side, occupant in seated:
            _roles(framework, scenario, side, occupant.officers)
        with self._creating, self.register.enrolling():
            if plan.after not in (None, len(self.games)):
                raise InputError("Games have just been added. Check the list, and try again.")
            if not 0 < len(plan.games) <= MAX_GAMES - len(self.games):
                raise InputError(f"A class has from 1 to {MAX_GAMES:,} games.")
            made = []
            for planned in plan.games:
                occupants = dict(zip(sides, planned, strict=True))
                seats = {s: agents[s, o.agent] if o.agent else HUMAN for s, o in occupants.items()}
                shared = {
                    side: command
                    for side, occupant in occupants.items()
                    if (command := commands[side, occupant.assets, occupant.partner])
                }
                number = self._next_number()
                exercise = self._start(number, scenario, seats, plan.umpire, shared)
                enrol = partial(self.register.enrol, exercise.history.game_id)
                names, keys = zip(
                    *(enrol(s, o.students) for s, o in occupants.items()), strict=True
                )
                chosen = plan.model_dump(include={"deadline", "drill", "proposals"})
                chosen["links"] = [0] * len(sides)
                exercise.annotate(Arrangement(number=number, students=names, keys=keys, **chosen))
                if framework:
                    staffing = Staffing(framework=framework, figures=plan.proposals)
                    for side, occupant in occupants.items():
                        staffing = self._with_officers(exercise, staffing, side, occupant.officers)
                    exercise.annotate(staffing)
                made += self._seat([exercise])
        return made

    def seat_officers(
        self, game: HostedGame, side: Side, teams: Mapping[str, Sequence[str]]
    ) -> None:
        """A role with no students goes back to the engine."""
        with self.register.enrolling(), game.changing() as exercise:
            staffing = game.history.staffing
            _roles(staffing.framework if staffing else None, game.history.scenario, side, teams)
            if (
                staffing
                and (new := self._with_officers(exercise, staffing, side, teams)) != staffing
            ):
                exercise.annotate(new)

    def _with_officers(
        self, exercise: Exercise, staffing: Staffing, side: Side, teams: Mapping[str, Sequence[str]]
    ) -> Staffing:
        history = exercise.history
        officers = [officer for officer in staffing.officers if officer.side != side.key]
        for role, team in _roles(staffing.framework, history.scenario, side, teams).items():
            earlier = [officer.student for officer in history.officers(side, role)]
            names, keys = self.register.enrol(history.id_in_class, side, team, earlier)
            officers += (
                Officer(side=side.key, role=role, name=name, key=key)
                for name, key in zip(names, keys, strict=True)
            )
        return staffing.model_copy(
            update={"officers": tuple(sorted(officers, key=lambda o: o.side))}
        )

    def seat_students(
        self, game: HostedGame, side: Side, entries: Sequence[str], respelled: bool = False
    ) -> None:
        """Whoever is replaced keeps their moves, and a newcomer starts with none."""
        with self.register.enrolling(), game.lock:
            arrangement, earlier = (
                game.arrangement,
                list(game.history.notes.students[side].values()),
            )
            names, keys = list[Any](arrangement.students), list[Any](arrangement.keys)
            same = [student.key for student in arrangement.seated(side)] * respelled
            if respelled and len(same) != len(entries):
                raise InputError("To correct names, keep the same students in the same order.")
            names[side], keys[side] = self.register.enrol(game.id, side, entries, earlier, same)
            game.arrange(students=names, keys=keys)

    def restart(self, game: HostedGame) -> None:
        """Begin again with new dice, and the same seats, settings and links."""
        with self._creating, game.lock:
            self._check_present(game)
            old, arrangement = game.history, game.arrangement
            # Students whom an agent was covering get their seat back.
            seats = {
                side: HUMAN if arrangement.students[side] else old.seats[side] for side in old.sides
            }
            commands = {s: share for s, share in old.shares.items() if share and seats[s] == HUMAN}
            new = self._start(arrangement.number, old.scenario, seats, old.has_umpire, commands)
            again = {"first_game": game.id, "restarts": arrangement.restarts + 1}
            new.annotate(arrangement.model_copy(update=again))
            if old.staffing:
                new.annotate(old.staffing)
            self._put_away(game)
            self._seat([new])

    def remove(self, game: HostedGame) -> None:
        """Its record is kept in a folder of its own, and its links stop working."""
        with self._creating:
            self._check_present(game)
            self._put_away(game)
            self.games = {key: other for key, other in self.games.items() if other is not game}
        self.changed(game.id)

    def _check_present(self, game: HostedGame) -> None:
        if self.games.get(game.id) is not game:
            raise StaleError("That game has been restarted or removed.")

    def _put_away(self, game: HostedGame) -> None:
        path = game.exercise.path
        game.close()
        self.measurer.pricing.pop(game.id, None)
        with writing(self.folder / REMOVED / path.name):
            (self.folder / REMOVED).mkdir(mode=0o700, exist_ok=True)
            move(path, self.folder / REMOVED / path.name)
            Path(f"{path}.lock").unlink(missing_ok=True)

    def _start(
        self,
        number: int,
        scenario: Scenario,
        seats: Mapping[Side, str],
        umpire: bool,
        commands: Mapping[Side, Command],
    ) -> Exercise:
        path = self.folder / f"game-{number:03}-{secrets.token_hex(2)}.jsonl"
        return Exercise.start(path, scenario, seats, umpire, None, self.models.settings, commands)

    def settle(self) -> None:
        """Wait until the model and the agents have nothing left to do."""
        queues = self._queues
        while sum(queue.drain() for queue in queues):
            pass

    def close(self) -> None:
        self._closed.set()
        for queue in self._queues:
            queue.close()
        for game in self.games.values():
            game.close()
        self._held.release()

    def _resume(self) -> None:
        found: dict[str, Exercise] = {}
        for path in sorted(self.folder.glob("*.jsonl")):
            try:
                exercise = Exercise.resume(path, self.models.settings)
            except InputError as error:
                self.unreadable.append(str(error))
                continue
            if (first := found.setdefault(exercise.history.id_in_class, exercise)) is not exercise:
                self.unreadable.append(f"{path} and {first.path.name} hold the same game.")
                exercise.close()
        self._seat(sorted(found.values(), key=lambda e: e.history.notes.arrangement.number))
        for game in self.games.values():
            if not game.arrangement.number:  # a record from the terminal
                game.arrange(number=self._next_number())

    def _seat(self, exercises: Sequence[Exercise]) -> list[HostedGame]:
        games = [HostedGame(exercise, self._services) for exercise in exercises]
        self.games = self.games | {game.id: game for game in games}
        for game in games:
            game.arrange()
        return games

    def _next_number(self) -> int:
        return 1 + max((game.arrangement.number for game in self.games.values()), default=0)

    def _on_change(self, game: HostedGame) -> None:
        with game.lock:
            self.gains.work_out_draft(game)
        self.changed(game.id)

    def _keep_time(self) -> None:
        while not self._closed.wait(TICK_SECONDS):
            for game in self.games.values():
                try:
                    with suppress(StaleError):
                        game.enforce_deadline()
                except InputError as error:
                    game.problem = str(error)
                    logging.getLogger(__name__).error("%s", error)
