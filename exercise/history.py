"""What a record's entries add up to. Live play, resuming, replay and `verify` all use this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

from ..adjudicator import Decision, Proposal, Ruling
from ..adjudicator.gate import decided_move
from ..adjudicator.rulings import STEPS, stepped
from ..adjudicator.weighing.sequels import publication, sequel
from ..envs import (
    Attempt,
    IllegalMoveError,
    InputError,
    Order,
    Scenario,
    Side,
    State,
    View,
    dice,
    load_engine,
)
from ..envs.aec import side_named
from ..envs.facts import NO_RULINGS, Ledger, Ledgers, joined
from ..envs.knowledge import known_facts
from ..envs.position import Position
from .command import Chain, Command, Directive, Kept, check_commands
from .notes import Notes, Plant, Scrutiny
from .record import Contents, Entry, RecordError, read_record

HUMAN = "human"
Stage = Literal["confirm", "argue", "gate", "roll"]


@dataclass(frozen=True)
class Case:
    """A move in words, on its way from the text to the roll."""

    text: str
    stage: Stage
    proposal: Proposal | None = None  # None: the umpire rules by hand
    counter: str | None = None
    counter_publishes: bool = False  # the private facts that it cites
    ruling: Ruling | None = None
    decision: Decision | None = None
    plant: Plant | None = None  # a false draft, which the umpire was shown in a drill
    scrutiny: Scrutiny | None = None

    @property
    def drafted(self) -> Attempt | None:
        return self.ruling.attempt if self.ruling else None

    def under(self, decision: Decision) -> "Case":
        """The case as decided. The reasons that the umpire grants then count in its ruling."""
        if decision.grant and self.ruling is None:
            raise IllegalMoveError("This move has no draft, so there is no reason to grant.")
        ruling = self.ruling and self.ruling.granting(decision.grant)
        return replace(self, decision=decision, ruling=ruling)


@dataclass(frozen=True)
class Played:
    """One side's move, with the dice that followed it."""

    side: Side
    before: State
    move: Order | Attempt
    rolls: Sequence[dice.Roll]
    after: State
    case: Case | None = None
    seat: str = HUMAN  # who gave it: a person, the seat's policy, or a person's partner
    by_partner: bool = False
    late: bool = False  # a deadline passed, and it was given for the person


@dataclass(frozen=True)
class Decided:
    """A case that has passed the gate, whether or not it led to a move."""

    view: View
    case: Case
    move: Order | Attempt | None


@dataclass(frozen=True)
class Challenge:
    index: int  # of the challenged move
    played: Played
    text: str
    decision: Decision | None = None


def move_json(move: Order | Attempt) -> dict[str, Any]:
    return {"order" if isinstance(move, Order) else "exception": move._asdict()}


def _move_from(data: dict[str, Any]) -> Order | Attempt:
    if "order" in data:
        return TypeAdapter(Order).validate_python(data["order"])
    return TypeAdapter(Attempt).validate_python(data["exception"])


def facts(state: State) -> dict[str, Any]:
    """The state as the record shows it."""
    position = state.position
    return {
        "turn": position.turn,
        "isr": position.blue.isr,
        "burns": position.blue.burns,
        "fuel": position.red.fuel,
        "target": position.red.target,
        "places": [str(place) for place in position.red.places],
        "conditions": [[c.change.kind, c.sentinel, c.last_turn] for c in position.conditions],
        "score": round(state.score, 9) + 0.0,
        "over": state.over,
    }


def result_json(before: State, rolls: Sequence[dice.Roll], after: State) -> dict[str, Any]:
    old, new = facts(before), facts(after)
    return {
        "rolls": [roll._asdict() for roll in rolls],
        "change": {key: [old[key], new[key]] for key in new if old[key] != new[key]},
        "seen": {
            side.key: [str(event) for event in after.logs[side][len(before.logs[side]) :]]
            for side in Side
        },
    }


class History:
    """A game, folded from its entries. An entry that the rules or dice deny raises ValueError."""

    def __init__(self, start: Entry) -> None:
        self.game_id = str(start["game"])
        self.started = str(start["time"])
        self.seed = int(start["seed"])
        self.scenario = Scenario.model_validate(start["scenario"])
        self.engine = load_engine(self.scenario)
        self.state, rolls = dice.settle(self.engine, self.engine.opening(), self.seed)
        _check(start["result"], result_json(self.engine.opening(), rolls, self.state))
        self.moves: list[Played] = []
        self.case: Case | None = None
        self.challenges: list[Challenge] = []
        self.seatings: list[dict[Side, str]] = []
        self.hints: set[tuple[object, ...]] = set()  # the moves before each hinted decision
        self.stand_ins: list[Position] = []  # where doctrine moved for a solver not yet ready
        self.model: Entry | None = None
        self.last_hash = str(start["hash"])
        self.decided: list[Decided] = []
        self.notes = Notes()
        self.chain = Chain()
        self._late = False
        self._published = NO_RULINGS
        self.text = ""  # the mover's latest words
        self._on_seats(start)

    @property
    def seats(self) -> dict[Side, str]:
        return self.seatings[-1]

    @property
    def player(self) -> str:
        """Who gives the order in hand: HUMAN, or the policy of a seat or of a partner."""
        view = self.mover_view()
        if self.chain.partner_is_up(view):
            return self.chain.commands[view.side].partner
        return self.seats[view.side]

    @property
    def open_challenge(self) -> Challenge | None:
        return next((c for c in self.challenges[-1:] if c.decision is None), None)

    @property
    def replier(self) -> View | None:
        """The opponent's view, if its counter-argument may cite private facts."""
        publishes = self.case is not None and self.case.counter_publishes
        return self.view(self.mover_view().side.opponent) if publishes else None

    def view(self, side: Side) -> View:
        return replace(self.engine.view(self.state, side), ledger=self._ledgers()[side])

    def _ledgers(self) -> Ledgers:
        """A move that a challenge takes back leaves nothing but what it published."""
        ledgers = self._published
        for played in self.moves:
            if played.case and played.case.ruling and isinstance(played.move, Attempt):
                succeeded = bool(played.rolls[0].outcome)
                made = sequel(played.side, played.case.ruling, played.move, succeeded)
                ledgers = joined(ledgers, made)
        return ledgers

    def mover_view(self) -> View:
        if self.state.mover is None:
            raise InputError("The game is over.")
        return self.view(self.state.mover)

    def outcome(self, before: State, move: Order | Attempt) -> tuple[list[dice.Roll], State]:
        """The dice and the state that follow a move. This changes nothing."""
        after, rolls = dice.settle(self.engine, self.engine.apply(before, move), self.seed)
        return rolls, after

    def corrected_move(self, played: Played, decision: Decision) -> Order | Attempt | None:
        drafted = played.move if isinstance(played.move, Attempt) else None
        if decision.grant and played.case:  # the steps go on top of any earlier change
            before, after = played.case.ruling, played.case.under(decision).ruling
            if drafted and before and after:
                steps = STEPS.index(after.percent) - STEPS.index(before.percent)
                drafted = drafted._replace(chance=stepped(100 * drafted.chance, steps) / 100)
        return decided_move(self.engine.view(played.before, played.side), drafted, decision)

    def add(self, entry: Entry) -> None:
        handler = getattr(self, f"_on_{entry['type']}", None)
        if handler:
            handler(entry)
        if not self.notes.add(entry) and handler is None:
            raise ValueError(f"an unknown type of entry, {entry['type']!r}")
        self.last_hash = entry["hash"]

    def _on_seats(self, entry: Entry) -> None:
        self.seatings.append({side: str(entry["seats"][side.key]) for side in Side})
        self.has_umpire = bool(entry["umpire"])
        shared = dict(entry.get("commands", {}))
        commands = {side_named(key): Command.model_validate(c) for key, c in shared.items()}
        check_commands(self.scenario, commands)
        if any(self.seats[side] != HUMAN for side in commands):
            raise ValueError("a partner for a seat that no person has")
        if (side := self.state.mover) is not None:
            if self.seats[side] != HUMAN or commands.get(side) != self.chain.commands.get(side):
                self.chain.end_turn()
            if self.case and side in commands:  # words already begun are still the person's
                self.chain.kept[self.state.position.slot] = Kept("")
        self.chain.commands = commands

    def _on_directive(self, entry: Entry) -> None:
        self.chain.direct(self.mover_view(), Directive.model_validate(entry["directive"]))
        self.case, self._late = None, False

    def _on_timeout(self, entry: Entry) -> None:
        self._late = entry["timeout"]["missed"] == "order"

    def _on_model(self, entry: Entry) -> None:
        self.model = entry

    def _on_call(self, entry: Entry) -> None:
        if self.model is None:
            raise ValueError("a call to a model that the record does not name")

    def _on_hint(self, entry: Entry) -> None:
        _check(side_named(entry["side"]), self.state.mover)
        self.hints.add(self.state.history)

    def _on_stand_in(self, entry: Entry) -> None:
        self.stand_ins.append(self.state.position)

    def _on_text(self, entry: Entry) -> None:
        self.text, self.case = str(entry["text"]), None
        self.chain.take_up(self.state.position.slot)

    def _on_proposal(self, entry: Entry) -> None:
        proposal = Proposal.model_validate(entry["proposal"])
        self.case = (
            Case(self.text, "confirm", proposal) if proposal.order or proposal.plan else None
        )

    def _on_confirmed(self, entry: Entry) -> None:
        case = self._case_at("confirm")
        assert case.proposal
        publish = bool(entry.get("publish"))
        proposal = case.proposal.opened(publish) if entry["open"] or publish else case.proposal
        self.case = replace(case, stage="argue" if proposal.plan else "roll", proposal=proposal)

    def _on_counter(self, entry: Entry) -> None:
        text, publishes = str(entry["text"]), bool(entry.get("publish"))
        self.case = replace(self._case_at("argue"), counter=text, counter_publishes=publishes)

    def _on_ruling(self, entry: Entry) -> None:
        ruling = Ruling.model_validate(entry["ruling"])
        _check(entry["percent"], ruling.percent)
        self.case = replace(self._case_at("argue"), stage="gate", ruling=ruling)
        self._published = joined(self._published, publication(ruling))

    def _on_referral(self, entry: Entry) -> None:
        self.case = Case(str(entry["text"]), "gate")
        self.chain.take_up(self.state.position.slot)

    def _on_plant(self, entry: Entry) -> None:
        self.case = replace(self._case_at("gate"), plant=Plant.model_validate(entry["plant"]))

    def _on_scrutiny(self, entry: Entry) -> None:
        scrutiny = Scrutiny.model_validate(entry["scrutiny"])
        self.case = replace(self._case_at("gate"), scrutiny=scrutiny)

    def _on_decision(self, entry: Entry) -> None:
        decision = Decision.model_validate(entry["decision"])
        case = replace(self._case_at("gate").under(decision), stage="roll")
        move = decided_move(self.mover_view(), case.drafted, decision)
        self.decided.append(Decided(self.mover_view(), case, move))
        self.case = case if move else None

    def _on_dropped(self, entry: Entry) -> None:
        self.case = None
        self.chain.take_up(self.state.position.slot)

    def due_move(self) -> Order | Attempt:
        """The move that the case in hand has come to."""
        case = self._case_at("roll")
        if case.decision:
            move = decided_move(self.mover_view(), case.drafted, case.decision)
        else:
            move = case.proposal.order if case.proposal else None
        assert move
        return move

    def _on_move(self, entry: Entry) -> None:
        move = _move_from(entry["move"])
        if self.case or isinstance(move, Attempt):
            _check(move, self.due_move())
        view, by_partner = self.mover_view(), "partner" in entry
        _check(entry.get("partner"), self.player if self.chain.partner_is_up(view) else None)
        if by_partner and move not in self.chain.partners_orders(view):
            raise ValueError(f"'{move}' is not an order that the partner may give")
        if isinstance(move, Order) and not (by_partner or self.case):
            _check(None, self.chain.refusal(view, move))
        self._play(move, self.case, entry)

    def _on_challenge(self, entry: Entry) -> None:
        index = int(entry["move"]) - 1
        _check(side_named(entry["side"]), self.moves[index].side)
        self.challenges.append(Challenge(index, self.moves[index], str(entry["text"])))

    def _on_review(self, entry: Entry) -> None:
        """A correction takes the game back to the challenged move. Its dice stay the same."""
        challenge, decision = self.open_challenge, Decision.model_validate(entry["decision"])
        if challenge is None:
            raise ValueError("a review with no challenge")
        self.challenges[-1] = replace(challenge, decision=decision)
        if decision.kind in ("change", "override"):
            played = challenge.played
            assert played.case
            self.state, self.case = played.before, None
            del self.moves[challenge.index :]
            self._forget_the_undone()
            self.chain.end_turn()
            if move := self.corrected_move(played, decision):
                self._play(move, played.case.under(decision), entry)

    def _forget_the_undone(self) -> None:
        """A published fact goes if the move that made it so is taken back."""
        published, self._published = self._published[0].learned, NO_RULINGS
        still = {fact.name for side in Side for fact in known_facts(self.view(side))}
        left = Ledger(tuple(fact for fact in published if fact.name in still))
        self._published = left, left

    def _play(self, move: Order | Attempt, case: Case | None, entry: Entry) -> None:
        side = self.mover_view().side
        rolls, after = self.outcome(self.state, move)
        _check(entry["result"], result_json(self.state, rolls, after))
        seat, by_partner = entry.get("partner", self.seats[side]), "partner" in entry
        self.moves.append(
            Played(side, self.state, move, rolls, after, case, seat, by_partner, self._late)
        )
        self.state, self.case, self._late = after, None, False
        if after.mover is not side:
            self.chain.end_turn()

    def _case_at(self, stage: Stage) -> Case:
        if self.case is None or self.case.stage != stage:
            raise ValueError(f"no move is waiting at the stage {stage!r}")
        return self.case


def _check(recorded: object, derived: object) -> None:
    if recorded != derived:
        raise ValueError(f"the record has {recorded}, but the rules and dice give {derived}")


def replay(path: Path, contents: Contents | None = None) -> History:
    """Play a record through the rules again. No model is needed."""
    contents = contents or read_record(path)
    history = None
    for entry, line in zip(contents.entries, contents.lines, strict=True):
        try:
            if history is None:
                history = History(entry)
            else:
                history.add(entry)
        except (ValueError, LookupError, TypeError, AssertionError) as error:
            raise RecordError(path, line, f"does not replay: {error!s:.400}") from None
    if history is None:
        raise RecordError(path, 1, "the record is empty.")
    return history
