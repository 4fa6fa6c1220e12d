"""A matrix scenario: its prose and numbers, as a game on the shared protocol."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from ..core import Bounds, Force, InputError, Order, Present, Scenario, Side, Step, View, register
from ..core.events import Event, Ordered
from ..core.facts import EVERYONE, Known
from ..core.rule_book import from_template
from ..core.stakes import Stake
from ..core.wording import capitalised, listed
from . import rules
from .attrition import odds_lines
from .parts import MAX_STRENGTH, Combat, Inject, Injects, Party, Prose, Title, Track, Unit, key_of
from .prose import facts_in, unwrapped
from .rules import Board, MatrixStepper, Position, Report

PASS = Order("pass")
MAX_PARTIES = 12
RESERVED = (*EVERYONE, "umpire", "instructor", "we")


@register
class Matrix(Scenario):
    version: Literal[1] = 1
    game: str = "matrix"
    name: str = Field("custom", pattern=r"^\w[\w .+-]*$", max_length=48)
    situation: Annotated[Prose, Field(min_length=1)]
    parties: dict[Title, Party] = Field(min_length=2, max_length=MAX_PARTIES)
    tracks: dict[Title, Track] = Field({}, max_length=12)
    forces: dict[Title, Unit] = Field({}, max_length=40)
    combat: Combat = Combat()
    injects: dict[int, Injects] = Field({})  # by turn

    in_words: ClassVar[bool] = True
    wording: ClassVar[Mapping[str, Any]] = {
        **Scenario.wording,
        "parties": {"__all__": {"advisers"}},
    }
    extensions: ClassVar[Mapping[str, str]] = {
        "adjudicator": "ssa_wargame.adjudicator.matrix.reader:MatrixReader",
        "procedure": "ssa_wargame.adjudicator.matrix.procedure:MatrixAdjudicator",
        "exercise": "ssa_wargame.exercise.matrix.staging:MatrixStaging",
        "environments": "ssa_wargame.envs.matrix_v0",
    }

    @classmethod
    def usual(cls) -> str:
        return "debris"

    @model_validator(mode="before")
    @classmethod
    def _distinct_names(cls, data: Any) -> Any:
        """Before any other check, since they all go by the parties' keys."""
        for part in ("parties", "tracks", "forces") if isinstance(data, Mapping) else ():
            named, seen = data.get(part), dict[str, str]()
            for name in map(str, named if isinstance(named, Mapping) else ()):
                key = key_of(name) or name.casefold()
                if (other := seen.setdefault(key, name)) != name:
                    raise ValueError(f"{part}: {other!r} and {name!r} are too alike. Rename one")
                if key in RESERVED:
                    raise ValueError(f"{part}: {name!r} has a meaning of its own. Rename it")
        return data

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        def check(where: str, name: str | None, known: Mapping[str, Any], what: str) -> None:
            if name is not None and name not in known:
                there = f"Give one of: {', '.join(known)}" if known else "There are none"
                raise ValueError(f"{where}: there is no {what} {name!r}. {there}")

        if self.blue != Force() or self.red != Force():
            raise ValueError("blue, red: a matrix game's sides go under `parties`")
        for name, party in self.parties.items():
            for track in party.score:
                check(f"parties.{name}.score", track, self.tracks, "track")
        for name, unit in self.forces.items():
            check(f"forces.{name}.party", unit.party, self.parties, "party")
        for turn, injects in self.injects.items():
            if not 1 <= turn <= self.turns:
                raise ValueError(f"injects.{turn}: the turns are 1 to {self.turns}")
            for inject in injects:
                check(f"injects.{turn}.to", inject.to, self.parties, "party")
                if refusal := self._steps_refusal([*inject.tracks.items()]):
                    raise ValueError(f"injects.{turn}.tracks: {refusal}")
        return self

    # Parties

    @property
    def sides(self) -> tuple[Side, ...]:
        return _sides(tuple(self.parties))

    @property
    def scored_sides(self) -> tuple[Side, ...]:
        return tuple(side for side in self.sides if self.party(side).score)

    def side(self, key: str) -> Side:
        """By its key, or by any of its names."""
        said = key.strip().casefold()
        exact = (s for s in self.sides if s.key == key_of(key) or self.label(s).casefold() == said)
        bare = said.removeprefix("the ")
        called = (
            side
            for side in self.sides
            if bare in (name.casefold().removeprefix("the ") for name in self.party_names(side))
        )
        for side in (*exact, *called):
            return side
        raise InputError(f"The parties are {listed([*self.parties])}, and not {key!r:.60}.")

    def label(self, side: Side) -> str:
        return list(self.parties)[side]

    def party(self, side: Side) -> Party:
        return self.parties[self.label(side)]

    def party_names(self, side: Side) -> tuple[str, ...]:
        """All that the prose may call a party. The Harbour Board is also "the Board"."""
        label = self.label(side)
        names = [
            re.sub(r"(?i)^the ", "", n).replace("_", " ") for n in (label, *self.party(side).called)
        ]
        *first, last = names[0].split()
        alone = sum(last in other.split() for other in self.parties) == 1
        return (*names, *[f"the {last}"] * bool(first and alone and "of" not in first))

    def force(self, side: Side) -> Force:
        party = self.party(side)
        aims = "".join(f"\n- {aim}" for aim in party.aims)
        worth = [f"{each:+g} for each rise of one in {name}" for name, each in party.score.items()]
        scoring = f"\n\nYou score {listed(worth)}." if worth else ""
        briefing = f"{unwrapped(party.briefing)}\n\nYour aims:{aims}{scoring}".strip()
        return Force.model_construct(name=self.label(side), briefing=briefing)

    def advisers(self, side: Side) -> dict[str, tuple[str, tuple[str, ...]]]:
        return {name: (a.persona, a.goals) for name, a in self.party(side).advisers.items()}

    def repliers(self, side: Side) -> tuple[Side, ...]:
        return self.sides[side + 1 :] + self.sides[:side]

    # The rules

    def stepper(self) -> MatrixStepper:
        return MatrixStepper(self)

    def opening(self) -> Position:
        tracks = tuple(track.start for track in self.tracks.values())
        board = Board(tracks, tuple(unit.strength for unit in self.forces.values()))
        return Position(0, len(self.parties), board)

    def mover(self, position: Position) -> Side | int:
        return rules.mover(self, position)

    def own(self, position: Position, side: Side) -> Board:
        return position.board

    def orders(self, side: Side) -> Sequence[Order]:
        return (PASS,)

    def refusal(self, present: Present, order: Order) -> str | None:
        return None

    def chance_outcomes(self, position: Position) -> Iterable[tuple[int, float]]:
        return rules.chance_outcomes(self, position)

    def advance(self, position: Position, move: Any) -> Step:
        return rules.advance(self, position, move)

    def bounds(self) -> Bounds:
        spans = {name: track.max - track.min for name, track in self.tracks.items()}
        most = max(
            sum(abs(w) * spans[n] for n, w in p.score.items()) for p in self.parties.values()
        )
        decisions = self.turns * len(self.parties)
        return Bounds(decisions, 2 * decisions + 1, 2 * MAX_STRENGTH, most)

    def stake_refusal(self, view: View, stake: Stake) -> str | None:
        if not stake.result:
            return "Say what result the action is to have."
        if strange := set(stake.conflicts) - {side.key for side in self.sides[: view.side]}:
            return f"{min(strange)} has not acted before {view.label} in this turn."
        if stake.clash:
            left = self.strengths(view.own)
            if unknown := [name for name in stake.clash if name not in left]:
                return f"There is no force called {unknown[0]!r:.60}."
            own, other = (self.forces[name].party == view.label for name in stake.clash)
            if other or not own:
                return "A clash is between a force of yours and another party's."
            if spent := [name for name in stake.clash if not left[name]]:
                return f"{spent[0]} has no strength left."
        return self._steps_refusal(stake.steps)

    def _steps_refusal(self, steps: Sequence[tuple[str, int]]) -> str | None:
        for name, by in steps:
            if name not in self.tracks:
                there = f"The tracks are {listed([*self.tracks])}." if self.tracks else ""
                return f"There is no track called {name!r:.60}. {there}".strip()
            if abs(by) > (most := self.tracks[name].step):
                return f"{capitalised(name)} moves by at most {most} at a time, and not by {by:+}."
        return "Name each track once." if len(dict(steps)) < len(steps) else None

    @property
    def step_limits(self) -> dict[str, int]:
        return {name: track.step for name, track in self.tracks.items()}

    def values(self, board: Board) -> dict[str, int]:
        return dict(zip(self.tracks, board.tracks, strict=True))

    def strengths(self, board: Board) -> dict[str, int]:
        return dict(zip(self.forces, board.strengths, strict=True))

    # Facts

    def prose_facts(self, side: Side | None) -> list[Known]:
        """Those that a party alone begins with or, for None, those that all do."""
        if side is not None:
            return list(self._facts_in(self.party(side).briefing, False, side))
        public = [(self.situation, None), *((self.party(s).public, s) for s in self.sides)]
        return [fact for text, author in public for fact in self._facts_in(text, True, author)]

    def inject_facts(self, inject: Inject) -> tuple[Known, ...]:
        reader = self.side(inject.to) if inject.to else None
        return self._facts_in(inject.text, reader is None, reader)

    def _facts_in(self, prose: str, public: bool, author: Side | None) -> tuple[Known, ...]:
        names = tuple(name for side in self.sides for name in self.party_names(side))
        whose = None if author is None else (int(author), self.label(author))
        return facts_in(prose, names, public, whose)

    def own_facts(self, view: View) -> Iterator[Known]:
        yield from self.prose_facts(None)
        yield from self.prose_facts(view.side)
        yield from (each for report in reports(view) for each in report.facts)
        yield from self.board_facts(view.own)

    def board_facts(self, board: Board) -> Iterator[Known]:
        for name, value in self.values(board).items():
            track = self.tracks[name]
            share = (value - track.min) / (track.max - track.min)
            level = "low" if share < 0.35 else "high" if share > 0.65 else "middling"
            text = f"{capitalised(name)} is {level}, at {value}."
            yield Known(name=f"track {name}", text=text, source="log", public=True)
        for name, strength in self.strengths(board).items():
            has = f"has {name}, a force of strength {strength}" if strength else f"has lost {name}"
            text = f"{self.forces[name].party} {has}."
            yield Known(name=f"force {name}", text=text, source="log", public=True)

    def superseded(self, view: View) -> set[str]:
        return {name for report in reports(view) for name in report.overturns}

    # Words

    def describe_order(self, order: Order) -> str:
        return "pass"

    def describe_event(self, side: Side, event: Event) -> str:
        if isinstance(event, Ordered):
            return f"{self.label(side)} passed."
        assert isinstance(event, Report)
        return event.text

    def describe_stake(self, stake: Stake) -> list[str]:
        lines = [f'On a success, this is a fact: "{capitalised(stake.result)}"']
        if stake.clash:
            lines = [f"On a success, {listed(stake.clash)} clash, and a die picks the losses."]
        steps = [f"{name} {by:+}" for name, by in stake.steps]
        return lines + [f"And the tracks move: {listed(steps)}." for _ in steps[:1]]

    def odds(self, view: View, stake: Stake) -> list[str]:
        """The exact distribution of a clash's losses, if the forces meet as they now stand."""
        if not stake.clash:
            return []
        return odds_lines(stake.clash, rules.clash_endings(self, view.own, stake))

    def status(self, view: View) -> list[str]:
        return self.board_lines(view.own)

    def board_lines(self, board: Board) -> list[str]:
        tracks = (
            f"{capitalised(name)}: {value} ({t.min} to {t.max}, by up to {t.step}). {t.about}"
            for (name, value), t in zip(
                self.values(board).items(), self.tracks.values(), strict=True
            )
        )
        forces = (
            f"{name} ({self.forces[name].party}): strength {strength}."
            for name, strength in self.strengths(board).items()
        )
        return [line.strip() for line in (*tracks, *forces)]

    def public_prose(self) -> str:
        """All the prose that every party reads."""
        known = (
            party.public if name in party.public else f"{name}: {party.public}"
            for name, party in self.parties.items()
            if party.public
        )
        return "\n\n".join(map(unwrapped, (self.situation, *known)))

    def rules_text(self) -> str:
        return from_template("matrix/book.md", self)


def reports(view: View) -> list[Report]:
    return [event for event in view.log if isinstance(event, Report)]


@lru_cache(maxsize=64)
def _sides(names: tuple[str, ...]) -> tuple[Side, ...]:
    return Side.several(*(key_of(name) or f"party_{n}" for n, name in enumerate(names, start=1)))
