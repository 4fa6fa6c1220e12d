"""What a record's entries add up to. Live play, resuming, replay and `verify` all use this."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, cast

from pydantic import TypeAdapter

from ...adjudicator import Decision, Proposal, Ruling
from ...adjudicator.rulings import STEPS, stepped
from ...adjudicator.weighing.sequels import publication, sequel
from ...agents.policies.staff import STAFF
from ...envs.core import Attempt, InputError, Order, Scenario, Side, State, View, dice, load_engine
from ...envs.core.facts import Ledger, Ledgers, joined, no_rulings
from ...envs.core.games import UnknownGameError, scenario_from
from ...envs.core.knowledge import known_facts
from ...envs.core.stakes import Floor, Reply
from ..command import Command, Directive, Kept, Offer, Said
from ..staging import Staging, chain_of, staging_of
from .cases import (
    HUMAN,
    MODEL_PLAYERS,
    Case,
    CaseStage,
    Challenge,
    Decided,
    Judgement,
    Played,
    TakenBack,
)
from .conference import NOTES as STAFF_NOTES
from .conference import Conference, Officer, Staffing
from .file import Contents, Entry, RecordError, read_record
from .notes import STEPS as PLAY
from .notes import Notes, Plant, Recommendation, Scrutiny, Student

_ORDER, _ATTEMPT = TypeAdapter(Order), TypeAdapter(Attempt)


def move_json(move: Order | Attempt) -> dict[str, Any]:
    return (
        {"order": move._asdict()} if isinstance(move, Order) else {"exception": attempt_json(move)}
    )


def attempt_json(attempt: Attempt) -> dict[str, Any]:
    fields = attempt._asdict()
    stake = fields.pop("stake")
    return fields | ({"stake": stake.model_dump(mode="json")} if stake else {})


def _move_from(data: dict[str, Any]) -> Order | Attempt:
    if "order" in data:
        return _ORDER.validate_python(data["order"])
    return _ATTEMPT.validate_python(data["exception"])


def _facts(staging: Staging, state: State) -> dict[str, Any]:
    """The state as the record shows it."""
    score = round(state.score, 9) + 0.0 if state.zero_sum else list(state.scores)
    return {"turn": state.turn} | staging.state_json(state) | {"score": score, "over": state.over}


def result_json(
    scenario: Scenario, before: State, rolls: Sequence[dice.Roll], after: State
) -> dict[str, Any]:
    old, new = (_facts(staging_of(scenario), state) for state in (before, after))
    return {
        "rolls": [roll._asdict() for roll in rolls],
        "change": {key: [old[key], new[key]] for key in new if old[key] != new[key]},
        "seen": {
            side.key: [str(event) for event in after.logs[side][len(before.logs[side]) :]]
            for side in scenario.sides
        },
    }


class History:
    """A game, folded from its entries. An entry that the rules or dice deny raises ValueError."""

    def __init__(self, start: Entry) -> None:
        self.game_id = str(start["game"])
        self.started = str(start["time"])
        self.seed = int(start["seed"])
        self.engine = load_engine(scenario_from(start["scenario"], "its scenario"))
        self.scenario = self.engine.scenario  # a class's games share one
        self.sides, self.staging = self.engine.sides, staging_of(self.scenario)
        self.state, rolls = self.engine.settle(self.engine.opening(), self.seed)
        _check(
            start["result"], result_json(self.scenario, self.engine.opening(), rolls, self.state)
        )
        self.moves: list[Played] = []
        self.case: Case | None = None
        self.challenges: list[Challenge] = []
        self.seatings: list[dict[Side, str]] = []
        self.hints: set[tuple[object, ...]] = set()  # the moves before each hinted decision
        self.recommended: Recommendation | None = None  # for the decision in hand
        self.staffing: Staffing | None = None
        self.had_officers = False
        self.conference: Conference | None = None  # on the decision in hand
        self._moved_at = datetime.fromisoformat(self.started)
        self.stand_ins: list[
            int
        ] = []  # the turns on which the script moved for a solver not yet ready
        self.model: Entry | None = None
        self.last_hash = str(start["hash"])
        # The latest entry that is a step of play. No pause, message or new link changes it.
        self.play_hash, self.play_entries = self.last_hash, 1
        self.decided: list[Decided] = []
        self.notes = Notes(self.scenario)
        self.chain = chain_of(self.scenario)
        self._late = False
        self._published = no_rulings(self.sides)
        self.said: Said | None = None  # the mover's latest words, until it moves
        self.offer: Offer | None = None  # waiting to be confirmed
        self.held: Played | None = None  # a ruled move, which its mover may still challenge
        self.taken_back: dict[Side, TakenBack] = {}
        self.shares: dict[Side, Command | None] = {}  # when a person last had each seat
        self._keepers: dict[int, tuple[Student, ...]] = {}  # who kept the order for each slot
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
    def id_in_class(self) -> str:
        """The id by which a class knows the game. A restart keeps it."""
        return self.notes.arrangement.first_game or self.game_id

    @property
    def finished(self) -> bool:
        """The game is over, and no challenge can reopen it."""
        return self.state.over and not (self.held or self.open_challenge)

    def seen_by(self, side: Side | None) -> "History":
        """A held move has not happened yet, for all but its mover: a halt after it would tell."""
        if self.held is None or self.held.side is side:
            return self
        earlier = copy(self)
        earlier.state, earlier.moves = self.held.before, self.moves[:-1]
        return earlier

    def officers(self, side: Side, role: str | None = None) -> tuple[Officer, ...]:
        every = self.staffing.officers if self.staffing else ()
        return tuple(o for o in every if o.side == side.key and role in (None, o.role))

    @property
    def peopled(self) -> list[Side]:
        return [side for side in self.sides if self.seats[side] == HUMAN or self.officers(side)]

    def is_staffed(self, side: Side) -> bool:
        """People's opponent is not, or their drill and their grading would weaken it."""
        alone = self.seats[side] == STAFF and not self.peopled
        return bool(self.staffing) and (alone or side in self.peopled)

    @property
    def unreported(self) -> list[Officer]:
        """The students whose reports on the decision in hand are still to come."""
        reported = self.conference.reports if self.conference else {}
        return [o for o in self.officers(self.mover_view().side) if o.role not in reported]

    def rulings(self, side: Side) -> list[Decided]:
        return [ruled for ruled in self.decided if ruled.side is side]

    @property
    def unheard(self) -> list[Side]:
        """The sides that may still argue about the open move in hand."""
        case = self._case_at("argue")
        assert case.proposal and case.proposal.plan
        heard = {reply.side for reply in case.replies}
        asked = self.scenario.repliers(self.mover_view().side) if case.proposal.plan.open else ()
        return [side for side in asked if side not in heard]

    @property
    def floor(self) -> Floor:
        """Everyone's part in the ruling in hand."""
        automated = [side for side in self.unheard if self.seats[side] in MODEL_PLAYERS]
        return Floor([*map(self.view, self.sides)], self._case_at("argue").replies, automated)

    def view(self, side: Side) -> View:
        return replace(self.engine.view(self.state, side), ledger=self._ledgers()[side])

    def _ledgers(self) -> Ledgers:
        """A move that a challenge takes back leaves nothing but what it published."""
        ledgers = self._published
        for played in self.moves:
            if played.case and played.case.ruling and isinstance(played.move, Attempt):
                succeeded = not played.move.stake and bool(played.rolls[0].outcome)
                made = sequel(self.sides, played.side, played.case.ruling, played.move, succeeded)
                ledgers = joined(ledgers, made)
        return ledgers

    def mover_view(self) -> View:
        if self.state.mover is None:
            raise InputError("The game is over.")
        return self.view(self.state.mover)

    def outcome(self, before: State, move: Order | Attempt) -> tuple[list[dice.Roll], State]:
        """The dice and the state that follow a move. This changes nothing."""
        after, rolls = self.engine.settle(self.engine.apply(before, move), self.seed)
        return rolls, after

    def corrected_move(self, ruled: Decided, decision: Decision) -> Order | Attempt | None:
        case, move = ruled.standing.case, ruled.standing.move
        drafted = None if isinstance(move, Order) else move or case.drafted
        before, after = case.ruling, case.under(decision).ruling
        if decision.grant and drafted and before and after:  # on top of any earlier change
            steps = STEPS.index(after.percent) - STEPS.index(before.percent)
            drafted = drafted._replace(chance=stepped(100 * drafted.chance, steps) / 100)
        return case.move(ruled.view, decision, drafted)

    def add(self, entry: Entry) -> None:
        entry = self.staging.upgraded(entry)
        handler = getattr(self, f"_on_{entry['type']}", None)
        if entry["type"] in STAFF_NOTES:
            handler = self._confer
        if handler:
            handler(entry)
        if not self.notes.add(entry) and handler is None:
            raise ValueError(f"an unknown type of entry, {entry['type']!r}")
        self.last_hash = entry["hash"]
        if entry["type"] in PLAY:
            self.play_hash, self.play_entries = entry["hash"], entry["n"]

    def _on_seats(self, entry: Entry) -> None:
        self.seatings.append({side: str(entry["seats"][side.key]) for side in self.sides})
        self.has_umpire = bool(entry["umpire"])
        shared = dict(entry.get("commands", {}))
        commands = {self.scenario.side(key): Command.model_validate(c) for key, c in shared.items()}
        self.chain.check(commands)
        if any(self.seats[side] != HUMAN for side in commands):
            raise ValueError("a partner for a seat that no person has")
        if (side := self.state.mover) is not None:
            if self.seats[side] != HUMAN or commands.get(side) != self.chain.commands.get(side):
                self._drop_kept(side)
            if self.case and side in commands:  # words already begun are still the person's
                self.chain.kept[self.state.slot] = Kept("")
        self.chain.commands = commands
        self.shares |= {
            side: commands.get(side) for side in self.sides if self.seats[side] == HUMAN
        }

    def _on_directive(self, entry: Entry) -> None:
        directive = Directive.model_validate(entry["directive"])
        self.chain.direct(self.mover_view(), directive)
        self._keepers |= dict.fromkeys(directive.kept, self._movers())
        if not self._late:
            self.notes.heed(self.mover_view().side)
        self.case, self.offer, self._late = None, None, False

    def _on_offer(self, entry: Entry) -> None:
        offer = Offer.model_validate(entry["offer"])
        self.said, self.case = Said(offer.text), None
        self.offer = offer if offer.order or offer.directive else None
        self.chain.take_up(self.state.slot)

    def _on_timeout(self, entry: Entry) -> None:
        self._late = entry["timeout"]["missed"] == "order"

    def _on_model(self, entry: Entry) -> None:
        self.model = entry

    def _on_call(self, entry: Entry) -> None:
        if self.model is None:
            raise ValueError("a call to a model that the record does not name")

    def _on_hint(self, entry: Entry) -> None:
        _check(self.scenario.side(entry["side"]), self.state.mover)
        self.hints.add(self.state.history)

    def _on_recommendation(self, entry: Entry) -> None:
        _check(self.scenario.side(entry["side"]), self.state.mover)
        self.recommended = Recommendation.model_validate(entry["recommendation"])

    def _on_staffing(self, entry: Entry) -> None:
        self.staffing = Staffing.model_validate(entry["staffing"])
        self.had_officers |= bool(self.staffing.officers)

    def _confer(self, entry: Entry) -> None:
        _check(self.scenario.side(entry["side"]), self.state.mover)
        if self.staffing is None or not (self.conference or entry["type"] == "brief"):
            raise ValueError("a staff's work with no staff, or before its brief")
        self.conference = self.conference or Conference(self.staffing, [])
        self.conference.add(entry)
        if entry["type"] == "brief":
            self.conference.staffing = self.staffing
        elif entry["type"] == "halt":
            self._on_dropped(entry)

    def _on_stand_in(self, entry: Entry) -> None:
        self.stand_ins.append(self.state.turn)

    def _on_text(self, entry: Entry) -> None:
        meant = bool(entry.get("open")), bool(entry.get("publish")), str(entry.get("manner", ""))
        self.said, self.case, self.offer = Said(str(entry["text"]), *meant), None, None
        self.chain.take_up(self.state.slot)

    def _on_proposal(self, entry: Entry) -> None:
        proposal = Proposal.model_validate(entry["proposal"])
        assert self.said
        seat = self.seats[self.mover_view().side]
        case = Case(self.said.text, "confirm", proposal, students=self._movers(), seat=seat)
        self.case = case if proposal.order or proposal.plan else None

    def _movers(self) -> tuple[Student, ...]:
        return self.notes.arrangement.seated(self.mover_view().side)

    def _on_confirmed(self, entry: Entry) -> None:
        case = self._case_at("confirm")
        assert case.proposal
        publish = bool(entry.get("publish"))
        proposal = case.proposal.opened(publish) if entry["open"] or publish else case.proposal
        self.case = replace(case, stage="argue" if proposal.plan else "roll", proposal=proposal)

    def _on_counter(self, entry: Entry) -> None:
        case, side = self._case_at("argue"), self.scenario.side(entry["side"])
        if side not in self.scenario.repliers(self.mover_view().side):
            raise ValueError("an argument from a side that has no say")
        reply = Reply(side, str(entry["text"]), bool(entry.get("publish")))
        others = (earlier for earlier in case.replies if earlier.side is not side)
        self.case = replace(case, replies=(*others, reply))

    def _on_ruling(self, entry: Entry) -> None:
        ruling = Ruling.model_validate(entry["ruling"])
        _check(entry["percent"], ruling.percent)
        self.case = replace(self._case_at("argue"), stage="gate", ruling=ruling)
        self._published = joined(self._published, publication(self.sides, ruling))

    def _on_referral(self, entry: Entry) -> None:
        text, open = str(entry["text"]), bool(entry.get("open"))
        self.case, self.offer = Case(text, "gate", students=self._movers(), open=open), None
        self.chain.take_up(self.state.slot)

    def _on_plant(self, entry: Entry) -> None:
        self.case = replace(self._case_at("gate"), plant=Plant.model_validate(entry["plant"]))

    def _on_scrutiny(self, entry: Entry) -> None:
        scrutiny = Scrutiny.model_validate(entry["scrutiny"])
        self.case = replace(self._case_at("gate"), scrutiny=scrutiny)

    def _on_decision(self, entry: Entry) -> None:
        decision = Decision.model_validate(entry["decision"])
        case = replace(self._case_at("gate").under(decision), stage="roll")
        view = self.mover_view()
        move = case.move(view, decision, case.drafted)
        judgement = Judgement(case, move, str(entry.get("precedent", "")), entry.get("sets"))
        number = len(self.rulings(view.side)) + 1
        self.decided.append(Decided(number, view, self.state, len(self.moves), judgement))
        self.case = case if move else None

    def _on_dropped(self, entry: Entry) -> None:
        self.case = self.offer = None
        self.chain.take_up(self.state.slot)

    def due_move(self) -> Order | Attempt:
        """The move that the case in hand has come to."""
        case = self._case_at("roll")
        if case.decision:
            move = case.move(self.mover_view(), case.decision, case.drafted)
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
        ruled = self.case is not None and self.case.decision is not None
        played = self._play(move, self.case, entry)
        if ruled:
            self.decided[-1].first.played = played
        self.held = played if ruled and entry.get("held") else None

    def _on_went_on(self, entry: Entry) -> None:
        self.held = None

    def _on_challenge(self, entry: Entry) -> None:
        own = self.rulings(self.scenario.side(entry["side"]))
        if "ruling" in entry:
            named = [ruled for ruled in own if ruled.number == entry["ruling"] and not ruled.undone]
        else:  # before version 3, a challenge named a move
            named = [r for r in own if r.standing.played is self.moves[int(entry["move"]) - 1]]
        if not named:
            raise ValueError("a challenge to a ruling that the side has not had")
        self.challenges.append(Challenge(named[0], str(entry["text"])))
        named[0].challenges.append(self.challenges[-1])

    def _on_review(self, entry: Entry) -> None:
        """A correction takes the game back to the challenged ruling. Its dice stay the same."""
        challenge, decision = self.open_challenge, Decision.model_validate(entry["decision"])
        if challenge is None:
            raise ValueError("a review with no challenge")
        challenge.decision, ruled = decision, challenge.ruled
        others = [side for side in self.sides if side is not ruled.side]
        seen, held, self.held = {side: self.seen_by(side) for side in others}, self.held, None
        if decision.kind not in ("change", "override"):
            # A roll that was not the one challenged still waits for its mover.
            self.held = None if held is ruled.standing.played else held
            return
        before = {s: (h.moves[ruled.index :], h.state.logs[s]) for s, h in seen.items()}
        case, move = ruled.standing.case.under(decision), self.corrected_move(ruled, decision)
        challenge.correction = Judgement(
            case, move, str(entry.get("precedent", "")), entry.get("sets")
        )
        self._rewind(ruled)
        if move:
            challenge.correction.played = self._play(move, case, entry)
        for other, (moves, log) in before.items():
            lost = tuple(played for played in moves if played.side is other)
            if lost or self.state.logs[other][: len(log)] != log:
                told = self.taken_back.get(other, TakenBack())
                self.taken_back[other] = told._replace(moves=lost + told.moves, corrected=True)

    def _rewind(self, ruled: Decided) -> None:
        kept = self._kept()
        self.state, self.case, self.offer, self.said = ruled.before, None, None, None
        self.conference = next((p.conference for p in self.moves[ruled.index :]), self.conference)
        del self.moves[ruled.index :]
        for later in self.decided[self.decided.index(ruled) + 1 :]:
            later.undone = True
        self._forget_the_undone()
        self.notes.advised.clear()
        self.recommended = None
        self.chain.end_turn()
        self.taken_back[ruled.side] = TakenBack(kept=kept)

    def _kept(self) -> tuple[str, ...]:
        slot = self.state.slot
        return tuple(kept.text for at, kept in self.chain.kept.items() if kept.text and at >= slot)

    def _drop_kept(self, side: Side) -> None:
        if kept := self._kept():
            self.taken_back[side] = self.taken_back.get(side, TakenBack())._replace(kept=kept)
        self.chain.end_turn()

    def _forget_the_undone(self) -> None:
        """A published fact goes if the move that made it so is taken back."""
        published, self._published = self._published[0].learned, no_rulings(self.sides)
        still = {fact.name for side in self.sides for fact in known_facts(self.view(side))}
        left = Ledger(tuple(fact for fact in published if fact.name in still))
        self._published = (left,) * len(self.sides)

    def _play(self, move: Order | Attempt, case: Case | None, entry: Entry) -> Played:
        side = self.state.mover
        assert side is not None
        rolls, after = self.outcome(self.state, move)
        _check(entry["result"], result_json(self.scenario, self.state, rolls, after))
        move = cast(Order | Attempt, after.history[len(self.state.history)])  # the game's own type
        # Words stay their speaker's, whoever has the seat by the time that they are ruled on.
        seat = case.seat if case else entry.get("partner", self.seats[side])
        students = case.students if case else self.notes.arrangement.seated(side)
        if self.chain.due(self.mover_view()):
            students = self._keepers[self.state.slot]
        who = seat, "partner" in entry, self._late, students
        since, self._moved_at = self._moved_at, datetime.fromisoformat(entry["time"])
        how = self.recommended, max(0.0, (self._moved_at - since).total_seconds()), self.conference
        self.moves.append(Played(side, self.state, move, rolls, after, case, *who, *how))
        self.recommended = self.conference = None
        if seat == HUMAN and not self._late and entry["type"] == "move":
            self.notes.heed(side)
            self.taken_back.pop(side, None)
        self.notes.advised.pop(side, None)
        self.state, self.case, self.offer, self.said, self._late = after, None, None, None, False
        if after.mover is not side:
            self.chain.end_turn()
        return self.moves[-1]

    def _case_at(self, stage: CaseStage) -> Case:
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
        except UnknownGameError as error:
            raise InputError(f"{path}: {error}") from None
        except (ValueError, LookupError, TypeError, AssertionError) as error:
            raise RecordError(path, line, f"does not replay: {error!s:.400}") from None
    if history is None:
        raise RecordError(path, 1, "the record is empty.")
    return history
