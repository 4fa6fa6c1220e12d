"""A matrix game's turn. Each party declares, and then all the dice are thrown together.

A die is thrown for each action, and one more for each clash that a success brings about.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ..core import CHANCE, OVER, Attempt, Side, Step
from ..core.dice import Roll, pick, uniform
from ..core.events import Log, Ordered
from ..core.facts import Known
from ..core.moves import Move
from ..core.stakes import Stake
from ..core.stepping import Payoffs, Stepper
from ..core.wording import capitalised, listed
from .attrition import Ending, Fighter, endings
from .prose import fact

if TYPE_CHECKING:
    from .game import Matrix

D100 = tuple((face, 0.01) for face in range(1, 101))
Kind = Literal["declared", "succeeded", "failed", "thwarted", "moved", "fought", "inject"]


@dataclass(frozen=True, slots=True)
class Report:
    """What a party is told. The record keeps `gist`, so `text` can be reworded."""

    turn: int
    kind: Kind
    side: Side | None  # whose action it comes of, if the reader may know
    gist: str
    text: str
    facts: tuple[Known, ...] = ()
    overturns: tuple[str, ...] = ()  # facts, by name
    wanted: tuple[str, ...] = ()  # an action that is still to be rolled, and its result
    was: tuple[str, int] | None = None  # a track that has moved, and its value before

    def __str__(self) -> str:
        return " ".join(filter(None, [f"t{self.turn}", self.kind, self.gist, *self.overturns]))


class Declared(NamedTuple):
    side: Side
    stake: Stake
    percent: int
    open: bool
    die: int = 0  # until it is thrown


class Board(NamedTuple):
    """The numbers, which every party knows. They are in the scenario's order."""

    tracks: tuple[int, ...]
    strengths: tuple[int, ...]


class Position(NamedTuple):
    turn: int  # 0 until the first injects are out
    up: int  # the party that is to declare, or the number of parties once all have
    board: Board
    declared: tuple[Declared, ...] = ()
    clashes: tuple[Declared, ...] = ()  # that wait for their die
    over: bool = False


def mover(game: "Matrix", position: Position) -> Side | int:
    if position.over:
        return OVER
    return game.sides[position.up] if position.up < len(game.sides) else CHANCE


def chance_outcomes(game: "Matrix", position: Position) -> Iterable[tuple[int, float]]:
    if not position.turn:
        return [(0, 1.0)]
    if position.clashes:
        ends = clash_endings(game, position.board, position.clashes[0].stake)
        return [(number, end.chance) for number, end in enumerate(ends)]
    return D100


def clash_endings(game: "Matrix", board: Board, stake: Stake) -> tuple[Ending, ...]:
    assert stake.clash
    strengths = dict(zip(game.forces, board.strengths, strict=True))
    first, second = (Fighter(strengths[name], game.forces[name].quality) for name in stake.clash)
    return endings(first, second, game.combat)


def advance(game: "Matrix", position: Position, move: Move) -> Step:
    turn = _Turn(game, position)
    if not position.turn:
        turn.begin()
    elif not isinstance(move, int):
        turn.declare(move)
    elif position.clashes:
        turn.fight(move)
    else:
        turn.throw(move)
    return turn.step()


class _Turn:
    """One step's changes, and who is told of them."""

    def __init__(self, game: "Matrix", position: Position) -> None:
        self._game, self._before, self._now = game, position, position
        self._seen: list[Log] = [() for _ in game.sides]

    def step(self) -> Step:
        game, before, after = self._game, self._before.board.tracks, self._now.board.tracks
        rises = {name: b - a for name, a, b in zip(game.tracks, before, after, strict=True)}
        payoffs = Payoffs(
            float(sum(worth * rises[name] for name, worth in party.score.items()))
            for party in game.parties.values()
        )
        return Step(self._now, payoffs, tuple(self._seen))

    def begin(self) -> None:
        """The next turn, if there is one."""
        game, turn = self._game, self._now.turn + 1
        if turn > game.turns:
            self._now = self._now._replace(declared=(), over=True)
            return
        self._now = Position(turn, 0, self._now.board)
        for number, inject in enumerate(game.injects.get(turn, ())):
            readers = [game.side(inject.to)] if inject.to else game.sides
            text = f"News{' for you alone' * bool(inject.to)}: {' '.join(inject.text.split())}"
            self._tell(readers, "inject", None, str(number), text, game.inject_facts(inject))
            self._move_tracks(inject.tracks.items())

    def declare(self, move: Any) -> None:
        now, side = self._now, self._game.sides[self._now.up]
        if isinstance(move, Attempt):
            assert move.stake
            made = Declared(side, move.stake, round(100 * move.chance), move.open)
            now = now._replace(declared=(*now.declared, made))
            verb = "acts" if made.open else "acts in secret"
            text = f'{self._game.label(side)} {verb}: "{whole(made.stake)}" ({made.percent}%)'
            gist, wanted = f"{side.key} {made.percent}", (made.stake.action, made.stake.result)
            self._tell(self._readers(made), "declared", side, gist, text, wanted=wanted)
        else:
            self._seen[side] += (Ordered(now.turn, 0, move),)
        self._now = now._replace(up=now.up + 1)
        if self._now.up == len(self._game.sides) and not now.declared:
            self.begin()

    def throw(self, die: int) -> None:
        declared = list(self._now.declared)
        at = next(at for at, each in enumerate(declared) if not each.die)
        declared[at] = declared[at]._replace(die=die)
        self._now = self._now._replace(declared=tuple(declared))
        if at == len(declared) - 1:
            thwarted = dict(_thwarted(declared))
            won = [d for d in declared if d.die <= d.percent and d.side not in thwarted]
            for each in declared:
                self._report(each, thwarted.get(each.side))
            for each in won:
                self._move_tracks(each.stake.steps)
            self._next_clash([each for each in won if each.stake.clash])

    def fight(self, outcome: int) -> None:
        game, (clash, *later) = self._game, self._now.clashes
        losses, holder, _ = clash_endings(game, self._now.board, clash.stake)[outcome]
        names = clash.stake.clash
        assert names
        lost = dict(zip(names, losses, strict=True))
        strengths = zip(game.forces, self._now.board.strengths, strict=True)
        left = tuple(strength - lost.get(name, 0) for name, strength in strengths)
        self._now = self._now._replace(board=self._now.board._replace(strengths=left))
        beaten = f"{names[holder]} has beaten {names[1 - holder]} in a clash."
        costs = listed([f"{name} lost {count}" for name, count in lost.items()])
        made = (fact(beaten, "log", True, None, self._now.turn),)
        gist = f"{clash.side.key} {losses[0]} {losses[1]}"
        self._tell(game.sides, "fought", clash.side, gist, f"{beaten} {costs}.", made)
        self._next_clash(later)

    def _next_clash(self, waiting: Sequence[Declared]) -> None:
        left = dict(zip(self._game.forces, self._now.board.strengths, strict=True))
        clashes = tuple(each for each in waiting if all(left[n] for n in each.stake.clash or ()))
        self._now = self._now._replace(clashes=clashes)
        if not clashes:
            self.begin()

    def _report(self, made: Declared, winner: Declared | None) -> None:
        game, (side, stake, percent, open, die) = self._game, made
        whose = f"{game.label(side)}'s {'action' if open else 'secret action'}"
        roll = f"rolled {die}, needing {percent} or less" if 0 < percent < 100 else "by the umpire"
        gist, result = f"{side.key} {die}", capitalised(stake.result)
        if winner:
            other = f"{game.label(winner.side)}'s" if winner.open else "something unseen"
            text = f'{whose} was thwarted by {other} ({roll}). Not so: "{result}"'
            self._tell(self._readers(made), "thwarted", side, gist, text)
        elif die > percent:
            text = f'{whose} failed ({roll}). Not so: "{result}"'
            self._tell(self._readers(made), "failed", side, gist, text)
        else:
            so = fact(f"{result}.", "result", open, side, self._now.turn)
            for reader in self._readers(made):
                gone = [each for each in stake.overturns if reader.key in each.known_to]
                text = f'{whose} succeeded ({roll}). Now so: "{result}"'
                text += "".join(f' No longer so: "{each.text}"' for each in gone)
                names = tuple(each.name for each in gone)
                self._tell(
                    [reader], "succeeded", side, gist, text, (so,) * (not stake.clash), names
                )

    def _move_tracks(self, steps: Iterable[tuple[str, int]]) -> None:
        """Every party sees a track move, but is not told why."""
        game = self._game
        values = dict(zip(game.tracks, self._now.board.tracks, strict=True))
        for name, by in steps:
            before, values[name] = values[name], game.tracks[name].moved(values[name], by)
            if (after := values[name]) != before:
                verb = "rises" if after > before else "falls"
                text = f"{capitalised(name)} {verb} from {before} to {after}."
                self._tell(game.sides, "moved", None, f"{name} {after}", text, was=(name, before))
        board = self._now.board._replace(tracks=tuple(values.values()))
        self._now = self._now._replace(board=board)

    def _readers(self, made: Declared) -> Sequence[Side]:
        return self._game.sides if made.open else [made.side]

    def _tell(self, readers: Iterable[Side], kind: Kind, *rest: Any, **more: Any) -> None:
        for side in readers:
            self._seen[side] += (Report(self._now.turn, kind, *rest, **more),)


def whole(stake: Stake) -> str:
    """The action and its result, as one sentence."""
    alone = stake.clash or stake.result == stake.action
    return stake.action if alone else f"{stake.action}, so that {stake.result}"


def _thwarted(declared: Sequence[Declared]) -> Iterator[tuple[Side, Declared]]:
    """Of successes that conflict, the one that beat its chance by most stands.

    An umpire's override beats any roll, and a tie goes to the party that declared first.
    """
    standing: list[Declared] = []
    successes = (each for each in declared if each.die <= each.percent)
    for each in sorted(successes, key=lambda d: (d.percent < 100, d.die - d.percent)):
        rivals = (
            other
            for other in standing
            if other.side.key in each.stake.conflicts or each.side.key in other.stake.conflicts
        )
        if winner := next(rivals, None):
            yield each.side, winner
        else:
            standing.append(each)


class MatrixStepper(Stepper):
    positions_repeat = False
    scenario: "Matrix"

    def step(self, position: Position, move: Move) -> Step:
        return advance(self.scenario, position, move)

    def roll(self, position: Position, history: Sequence[Move], seed: int) -> Roll:
        """Each die is its party's own, so a secret action shifts no other."""
        waiting = (*position.clashes, *(each for each in position.declared if not each.die))
        side = waiting[0].side if waiting else self.scenario.sides[0]
        purpose = f"{'clash' if position.clashes else 'action' if waiting else 'start'} {side.key}"
        value = uniform(seed, position.turn, side, purpose)
        return Roll(purpose, value, pick(self.outcomes(position), value))
