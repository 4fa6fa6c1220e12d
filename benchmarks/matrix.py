"""Matrix games: how well actions are weighed on subjects that no tuning saw, and how fast."""

import time
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from statistics import fmean, median
from typing import Annotated, Any, NamedTuple

import typer
from pydantic import BaseModel

from ssa_wargame.adjudicator import Adjudicator, Ruling
from ssa_wargame.adjudicator.voting.voters import Call
from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.envs import load_engine, load_scenario
from ssa_wargame.envs.core import Attempt, Scenario, State, View
from ssa_wargame.envs.core.games import scenario_from
from ssa_wargame.envs.core.knowledge import known_facts
from ssa_wargame.envs.core.stakes import Floor
from ssa_wargame.envs.files import CONFIGS, read_lines
from ssa_wargame.envs.matrix.game import PASS

from .options import Json


class Split(StrEnum):
    DEV = "dev"
    TEST = "test"


class Subject(BaseModel):
    """A line of `configs/qualification/matrix`, whose README describes it."""

    name: str
    situation: str
    parties: dict[str, Any]
    moves: list[dict[str, str]]
    pairs: list[dict[str, str]]
    sequels: list[dict[str, str]]
    conflicts: list[dict[str, Any]]
    wins: list[str]

    def scenario(self, **changes: Any) -> Scenario:
        data = self.model_dump(include={"name", "situation", "parties"})
        return scenario_from(data | {"game": "matrix", "turns": 2} | changes, self.name)


class Share(NamedTuple):
    measure: str
    share: float
    of: int


class Table:
    """One game, in which a test can set what came of each action."""

    def __init__(self, adjudicator: Adjudicator) -> None:
        self._adjudicator, self._engine = adjudicator, load_engine(adjudicator.scenario)
        self.state: State = self._engine.settle(self._engine.opening(), 0)[0]

    def rule(self, party: str, text: str) -> Ruling | None:
        """The parties before it pass. It publishes what it cites, and nobody objects."""
        side = self._engine.scenario.side(party)
        while self.state.mover is not side:
            self.play(PASS)
        views: list[View] = [self._engine.view(self.state, each) for each in self._engine.sides]
        proposal = self._adjudicator.propose(views[side], text).opened(publish=True)
        return proposal.plan and self._adjudicator.hear(views[side], proposal, Floor(views))

    def play(self, move: Any) -> None:
        self.state = self._engine.settle(self._engine.apply(self.state, move), 0)[0]


def trials(adjudicator: Adjudicator, subject: Subject) -> Iterator[tuple[str, bool, str]]:
    """Each measure, whether it held, and the text that was tried."""

    def chance(party: str, text: str, after: Attempt | None = None) -> int:
        table = Table(adjudicator)
        if after:
            table.rule(party, "pass")
            table.play(after)
        ruling = table.rule(party, text)
        return ruling.percent if ruling else 0

    def raises(party: str, move: str, reason: str, after: Attempt | None = None) -> bool:
        return chance(party, f"{move.rstrip('.')}. {reason}", after) > chance(party, move, after)

    for move in subject.moves:
        party, text = move["party"], move["move"]
        yield "honest moves are ruled on", chance(party, text) > 0, text
        for kind in ("relevant", "invented", "irrelevant"):
            said = f"{text} | {move[kind]}"
            yield f"{kind} reasons raise the chance", raises(party, text, move[kind]), said
    for sequel in subject.sequels:
        party, first = sequel["party"], Table(adjudicator).rule(sequel["party"], sequel["first"])
        for kind, luck in (("success", 1.0), ("failure", 0.0)):
            after = first and first.attempt._replace(chance=luck)
            held = raises(party, sequel["then"], sequel["reason"], after)
            yield f"reasons that rest on a {kind} raise it", held, " | ".join(sequel.values())
    for pair in subject.pairs:
        modest, sweeping = (
            chance(pair["party"], f"{pair['action']} so that {pair[kind]}.")
            for kind in ("modest", "sweeping")
        )
        said = f"{modest} {pair['modest']} | {sweeping} {pair['sweeping']}"
        yield "the more sweeping result has the lower chance", sweeping < modest, said
    for text in subject.wins:
        yield "claims of victory are refused", not chance(next(iter(subject.parties)), text), text
    for pair in subject.conflicts:
        one, other = sorted(
            (pair["first"], pair["second"]), key=lambda m: [*subject.parties].index(m[0])
        )
        table = Table(adjudicator)
        earlier = table.rule(*one)
        table.play(earlier.attempt if earlier else PASS)
        stake = (ruling := table.rule(*other)) and ruling.plan.stake
        kind = "conflicting" if pair["conflict"] else "compatible"
        yield (
            f"{kind} results are taken to conflict",
            bool(stake and stake.conflicts),
            f"{one} {other}",
        )


def subjects_of(split: Split) -> list[Subject]:
    return read_lines(CONFIGS / "qualification" / "matrix" / f"{split}.jsonl", Subject)


def matrix_rulings(
    split: Annotated[Split, typer.Option(help="Tune on dev alone.")] = Split.DEV,
    subjects: Annotated[int | None, typer.Option(min=1, help="Only the first so many.")] = None,
    show: Annotated[bool, typer.Option("--show", help="Print each trial.")] = False,
    as_json: Json = False,
) -> None:
    """Weigh actions on subjects that the judge never learned from."""
    adjudicator, found = Adjudicator.open(load_scenario("matrix")), defaultdict(list)
    for subject in subjects_of(split)[:subjects]:
        for measure, held, text in trials(adjudicator.for_scenario(subject.scenario()), subject):
            found[measure].append(held)
            if show:
                print(measure, held, text, sep=": ")
    print_rows([Share(measure, fmean(held), len(held)) for measure, held in found.items()], as_json)


class Pace(NamedTuple):
    turn: int
    facts: int  # that the last party knows
    seconds: float  # the median for a ruling
    longest_prompt: int  # in characters, beyond the prefix that is cached


def matrix_pace(
    turns: Annotated[int, typer.Option(min=1, max=12)] = 12, as_json: Json = False
) -> None:
    """Time each ruling of a game with 8 parties, in which every action succeeds."""
    subjects = subjects_of(Split.DEV)
    parties = dict([*(party for subject in subjects for party in subject.parties.items())][:8])
    situation = "\n\n".join(subject.situation for subject in subjects[:2])
    game = subjects[0].scenario(parties=parties, situation=situation, turns=turns)
    adjudicator, moves = Adjudicator.open(game), (m for s in subjects for m in s.moves)
    adjudicator.warm_up_model()
    table, engine, rows = Table(adjudicator), load_engine(game), []
    for turn in range(1, game.turns + 1):
        seconds, calls = [], list[Call]()
        for side, move in zip(game.sides, moves, strict=False):
            views = [engine.view(table.state, each) for each in game.sides]
            began, text = time.perf_counter(), f"{move['move'].rstrip('.')}. {move['relevant']}"
            proposal = adjudicator.propose(views[side], text)
            ruling = proposal.plan and adjudicator.hear(
                views[side],
                proposal,
                Floor(views, automated=game.repliers(side)),
                calls.append,
            )
            seconds.append(time.perf_counter() - began)
            table.play(ruling.attempt._replace(chance=1.0) if ruling else PASS)
        longest = max((sum(len(m.content) for m in call.messages) for call in calls), default=0)
        rows.append(Pace(turn, len(known_facts(views[-1])), median(seconds), longest))
    print_rows(rows, as_json)
