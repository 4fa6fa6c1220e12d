"""A game with seats. Every step goes into the record before its result is returned."""

import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from ..adjudicator import (
    Adjudicator,
    Decision,
    ModelError,
    Precedents,
    Proposal,
    Ruling,
    Settings,
)
from ..adjudicator.backends.interface import Announce
from ..adjudicator.reading.reader import reader_of
from ..adjudicator.reading.text import Words
from ..adjudicator.voting.voters import Call, Transcript
from ..agents.policies.staff import STAFF
from ..envs.core import (
    Attempt,
    IllegalMoveError,
    InputError,
    Order,
    Scenario,
    Side,
    View,
    dice,
    load_engine,
)
from ..envs.hybrid import addressed, check_length
from ..envs.interfaces.openspiel import Game, load_game
from .command import Command, Directive, Offer, Said
from .record.binding import Binding
from .record.cases import HUMAN, Case, Played
from .record.file import RecordWriter
from .record.history import History, move_json, replay, result_json
from .record.notes import MAX_LETTERS, Letter, Note
from .record.pinning import check_same_model, model_json, pinned, with_same_weights
from .seats.model_player import ModelPlayer
from .seats.partner import policy_chances
from .seats.talker import Speech, Voice, chosen_attempt, speech
from .staff.convening import convene
from .staff.gates import allowed_orders, halt_for, intent_of, objection_line, stops_on
from .staff.sources import Intent
from .staging import chain_of

Answer = Mapping[int, float] | Speech  # a policy's: the chance of each order, or words


def _seating(
    scenario: Scenario, seats: Mapping[Side, str], umpire: bool, commands: Mapping[Side, Command]
) -> dict[str, Any]:
    chain_of(scenario).check(commands)
    for side, command in commands.items():
        if seats[side] != HUMAN or command.partner == HUMAN:
            raise InputError(
                f"{scenario.label(side)}'s command is shared between a person and a policy."
            )
    shared = {side.key: command.model_dump(mode="json") for side, command in commands.items()}
    seating = {"seats": {side.key: seats[side] for side in scenario.sides}, "umpire": umpire}
    return seating | ({"commands": shared} if shared else {})


class Exercise:
    """One game and its record.

    A move is `order`, `play_policy`, or words: `propose` and `confirm`, or a policy's `speak`, then
    for an exception `counter`, `weigh` and `decide`, and last `roll`. `history.case.stage` says
    what comes next, also after a crash.

    With several assets, `direct` keeps orders for later in the turn:
    `history.player` says who is to move, and `history.chain.due` whether they have spoken already.
    """

    def __init__(self, writer: RecordWriter, history: History, settings: Settings) -> None:
        self.history, self.settings, self.path = history, settings, writer.path
        self.precedents = Precedents(settings.precedents_file)
        self._writer = writer
        self._adjudicator: Adjudicator | None = None

    @classmethod
    def start(
        cls,
        path: Path,
        scenario: Scenario,
        seats: Mapping[Side, str],
        umpire: bool = False,
        seed: int | None = None,
        settings: Settings = Settings(),  # noqa: B008 (it is immutable)
        commands: Mapping[Side, Command] | None = None,
    ) -> Self:
        seating = _seating(scenario, seats, umpire, commands or {})
        writer = RecordWriter(path)
        if writer.contents.entries:
            writer.close()
            raise InputError(f"{path} already holds a game.")
        seed = secrets.randbits(53) if seed is None else seed  # 53 bits survive any JSON reader
        engine = load_engine(scenario)
        state, rolls = engine.settle(engine.opening(), seed)
        entry = writer.append(
            "start",
            game=secrets.token_hex(4),
            release=version("ssa-wargame"),
            seed=seed,
            **seating,
            scenario=scenario.model_dump(mode="json"),
            result=result_json(scenario, engine.opening(), rolls, state),
        )
        return cls(writer, History(entry), settings)

    @classmethod
    def resume(cls, path: Path, settings: Settings = Settings()) -> Self:  # noqa: B008
        writer = RecordWriter(path)
        try:
            return cls(writer, replay(path, writer.contents), settings)
        except BaseException:
            writer.close()
            raise

    @cached_property
    def game(self) -> Game:
        return load_game(self.history.scenario)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._writer.close()

    def reseat(
        self,
        seats: Mapping[Side, str],
        umpire: bool,
        commands: Mapping[Side, Command] | None = None,
    ) -> None:
        """With no `commands`, whoever keeps a seat keeps their partner."""
        history = self.history
        if commands is None:
            commands = {s: c for s, c in history.chain.commands.items() if seats[s] == HUMAN}
        before = (history.seats, history.has_umpire, history.chain.commands)
        if (dict(seats), umpire, dict(commands)) != before:
            if history.offer:  # it was read for the assets that the person had
                self.drop("The seats were changed.")
            self._note("seats", **_seating(history.scenario, seats, umpire, commands))

    # The model

    @property
    def has_model(self) -> bool:
        return self._adjudicator is not None

    def open_model(self, announce: Announce = print) -> Adjudicator:
        """Load the model, unless that is done. A game that has used one gets the same again."""
        if self._adjudicator is None:
            settings = pinned(self.settings, self.history.model)
            return self.use(Adjudicator.open(self.history.scenario, settings, announce))
        return self.use(self._adjudicator)  # a server may since have refused one of its settings

    def use(self, adjudicator: Adjudicator) -> Adjudicator:
        """Use an adjudicator that is already open, with the weights that this game began with."""
        check_same_model(self.history.model, adjudicator.backend.identity)
        adjudicator = with_same_weights(self.history.model, adjudicator)
        described = model_json(adjudicator)
        if any((self.history.model or {}).get(key) != value for key, value in described.items()):
            self._note("model", **described)
        self._adjudicator, self.settings = adjudicator, adjudicator.settings
        if self.precedents.path != self.settings.precedents_file:
            self.precedents = Precedents(self.settings.precedents_file)
        return adjudicator

    # Standard orders

    def order(self, order: Order) -> Played:
        view = self.history.mover_view()
        if refusal := self.history.chain.refusal(view, order) or view.refusal(order):
            raise IllegalMoveError(refusal)
        self._check_persons_move()
        self._check_not_stopped(Intent(order))
        if self.history.case:
            self.drop("a standard order was given instead")
        return self._move(order)

    def play_policy(self, policy: Any) -> Played:
        """Let an OpenSpiel policy move, with the game's own dice."""
        return self.play_chances(self.asking(policy)())

    def asking(
        self, policy: Any, transcript: Transcript | None = None
    ) -> Callable[[], dict[int, float]]:
        """The first half of `play_policy`, to be called when and where the caller likes.

        A language-model player asks this game's model. Its calls go to the record or `transcript`.
        """
        if isinstance(policy, ModelPlayer):
            policy = policy.using(self.open_model, transcript or self.log)
        view, chain = self.history.mover_view(), self.history.chain
        allowed = chain.partners_orders(view) if chain.partner_is_up(view) else None
        return partial(policy_chances, policy, self.game, self.history.state, allowed)

    def play_chances(self, chances: Mapping[int, float]) -> Played:
        view = self.history.mover_view()
        value = dice.uniform(self.history.seed, view.turn, view.side, f"policy {view.slot}")
        action = dice.pick(sorted(chances.items()), value)
        if action not in self.history.engine.legal_actions(self.history.state.position):
            raise InputError(f"{view.label}'s policy chose an illegal action.")
        action = self._advised(view, action, chances)
        if not self.history.chain.partner_is_up(view):
            return self.order(view.orders[action])
        self._check_free()
        if view.orders[action] not in self.history.chain.partners_orders(view):
            raise InputError(f"{view.label}'s partner chose an order that is not its own.")
        return self._move(view.orders[action], partner=self.history.player)

    def _advised(self, view: View, action: int, chances: Mapping[int, float]) -> int:
        """`staff` follows its brief. No agent can pass a STOP, so after one it draws again."""
        history, numbers = self.history, {str(o): n for n, o in enumerate(view.orders)}
        self.convene()
        if history.conference and history.player == STAFF:
            brief = history.conference.brief
            action = numbers.get(brief.recommended, action)
            chances = {numbers[c.key]: c.share for c in brief.courses if c.share}
        if not self.halted(Intent(view.orders[action])):
            return action
        idle = view.orders.index(allowed_orders(history)[0])
        free = {
            n: p for n, p in chances.items() if p and not stops_on(history, Intent(view.orders[n]))
        } or {idle: 1.0}
        value = dice.uniform(history.seed, view.turn, view.side, f"stopped {view.slot}")
        return dice.pick(sorted(free.items()), value * sum(free.values()))

    def direct(self, line: str, open: bool = False) -> Directive | None:
        """Take a line for several assets, for a later one, or for the partner.

        None if it is only the order in hand, which is then still to be given.
        """
        line = Words(line)
        self._check_persons_move()
        if directive := self.history.chain.read_directive(self.history.mover_view(), line, open):
            self.annotate(directive)
        return directive

    def note_hint(self) -> None:
        """The side to move is about to be shown the solver's advice."""
        self._note("hint", side=self.history.mover_view().side)

    def note_stand_in(self) -> None:
        """The script is about to move for a solver that is not ready."""
        self._note("stand_in")

    # The staff

    def convene(self, again: bool = False) -> bool:
        """Have the mover's staff, if any, make its brief. Returns whether it has made one now."""
        history = self.history
        if not history.is_staffed(history.mover_view().side):
            return False
        conference, now = history.conference, tuple(map(str, allowed_orders(history)))
        made_for = conference and (conference.staffing, conference.brief.allowed)
        if due := again or made_for != (history.staffing, now):
            self.annotate(convene(history))
        return due

    def halted(self, intent: Intent, said: Said | None = None) -> bool:
        """Whether a move meets a STOP. If so, that is recorded, and any case in hand is dropped."""
        self.convene()
        if halt := halt_for(self.history, intent, said):
            self.annotate(halt)
            self.convene(again=halt.corrected)
        return halt is not None

    def _check_not_stopped(self, intent: Intent) -> None:
        self.convene()
        if stops := stops_on(self.history, intent):
            line = objection_line(stops[0], intent.words(self.history.scenario))
            raise IllegalMoveError(f"{line} Only the person in command can pass it.")

    # Words

    def propose(self, text: str) -> Proposal:
        view = self.submit(Said(text))
        return self.enter_proposal(self.open_model().propose(view, text, self.log))

    def speak(self, policy: Any) -> bool:
        """Let a policy that talks say and confirm an exception. False if an order is still due.

        It has one try at each decision, so after an umpire's refusal it gives an order.
        """
        history, view = self.history, self.history.mover_view()
        if history.said or history.chain.partner_is_up(view):
            return False
        attempt = chosen_attempt(policy, view, history.seed)
        if not (spoken := attempt and speech(self.open_model(), view, attempt, self.log)):
            return False
        if self.halted(intent_of(spoken.proposal)):
            return False
        self.play_answer(spoken)
        return True

    def voicing(self, voice: Voice, transcript: Transcript | None = None) -> Callable[[], Answer]:
        """As `asking`, in a game that is played in words. After a refusal, the side passes."""
        history, log = self.history, transcript or self.log
        latest = history.notes.latest.get(history.mover_view().side, {})
        # A second try lets a game that was killed in the middle of the first go on unchanged.
        done = history.said and (latest["type"] == "decision" or history.notes.texts > 1)
        compose = voice.speaks and not done and history.staging.speaker(history)
        return lambda: (compose and compose(self.open_model(), log)) or {0: 1.0}

    def play_answer(self, spoken: Answer) -> None:
        """What `asking` or `voicing` gave."""
        if not isinstance(spoken, Speech):
            self.play_chances(spoken)
            return
        plan = spoken.proposal.plan
        assert plan
        if self.halted(intent_of(spoken.proposal, plan.publish)):
            self.play_chances({0: 1.0})
            return
        self.submit(Said(spoken.text, plan.open, plan.publish))
        self.enter_proposal(spoken.proposal)
        self.confirm(plan.open, plan.publish)

    def send(self, side: Side, line: str) -> bool:
        """Deliver a line such as `to PARTY: TEXT`. False if it is no message."""
        if not (found := addressed(self.history.scenario, side, line)):
            return False
        turn, notes = self.history.seen_by(None).state.turn, self.history.notes
        sent = (m for at, m in notes.messages if at == turn and isinstance(m, Letter))
        if sum(letter.sender == side.key for letter in sent) >= MAX_LETTERS:
            raise IllegalMoveError(f"A party may send {MAX_LETTERS} messages in a turn.")
        self.annotate(Letter(sender=side.key, to=found[0].key, text=found[1]), side)
        return True

    def submit(self, said: Said) -> View:
        """The first half of `propose`, for a caller that asks the model itself."""
        said = said._replace(text=Words(said.text))
        self._check_persons_move()
        self._note("text", **{key: v for key, v in said._asdict().items() if v or key == "text"})
        self.history.said = said
        return self.history.mover_view()

    def offer(self, offer: Offer) -> None:
        """Record how code read a line. If it came to an order or a directive, that waits."""
        self._check_persons_move()
        self.annotate(offer)

    def enter_proposal(self, proposal: Proposal) -> Proposal:
        proposal = self.history.chain.confined(self.history.mover_view(), proposal)
        self._note(
            "proposal",
            screened=proposal.screening.action,
            proposal=proposal.model_dump(mode="json"),
        )
        return proposal

    def confirm(self, open: bool = False, publish: bool = False) -> None:
        """Commit to the reading. With `open`, a secret exception is declared to the opponent.

        With `publish` it is open too, and the private facts that it cites count and become public.
        """
        case = self._case("confirm")
        assert case.proposal
        self._check_not_stopped(intent_of(case.proposal, publish))
        aside = self.history.chain.standing_aside(self.history.mover_view(), case.proposal.order)
        if aside:
            self.annotate(aside)
        else:
            self._note("confirmed", open=open, publish=publish)

    def drop(self, reason: str) -> None:
        """Give up the case in hand. The move is not spent."""
        self._note("dropped", reason=reason)

    def counter(self, text: str, publish: bool = False, side: Side | None = None) -> None:
        """A reply to an open move, by default the opponent's. `publish` is as for `confirm`."""
        text = Words(text)
        proposal = self._case("argue").proposal
        if not (proposal and proposal.plan and proposal.plan.open):
            raise IllegalMoveError("There is no open exception to argue against.")
        repliers = self.history.scenario.repliers(self.history.mover_view().side)
        if side not in (None, *repliers):
            raise IllegalMoveError("That side has no say in this move.")
        self._note(
            "counter", side=repliers[0] if side is None else side, text=text, publish=publish
        )

    def weigh(self) -> Ruling:
        try:
            ruling = self.weighing()(self.open_model(), self.log)
        except ModelError as error:
            self.drop(str(error))
            raise
        return self.enter_ruling(ruling)

    def weighing(self) -> Callable[[Adjudicator, Transcript], Ruling]:
        """The first half of `weigh`, to be called when and where the caller likes."""
        proposal, view = self._case("argue").proposal, self.history.mover_view()
        assert proposal
        floor, replies = self.history.floor, []
        for reply in floor.replies:
            with suppress(IllegalMoveError):  # before version 3, a record may hold one too long
                replies.append(reply._replace(text=Words(reply.text)))
        floor = floor._replace(replies=replies)
        return lambda adjudicator, log: adjudicator.hear(view, proposal, floor, log)

    def enter_ruling(self, ruling: Ruling) -> Ruling:
        self._case("argue")
        view = self.history.mover_view()
        if outdated := not ruling.plan.stake and self.binding(view, ruling).outdated():
            ruling = ruling.model_copy(update={"holds": (outdated, *ruling.holds)})
        self._note("ruling", percent=ruling.percent, ruling=ruling.model_dump(mode="json"))
        return ruling

    def refer(self, text: str, open: bool = False) -> None:
        """Ask the umpire to rule on a text by hand, with no model.

        An action in a matrix game is still read by code, confirmed and argued over.
        """
        check_length(text)
        self._check_persons_move()
        if not self.history.has_umpire:
            raise IllegalMoveError(
                "This game has no umpire. To add one, resume with --umpire human."
            )
        if not self.history.scenario.in_words:
            self._note("referral", text=text, open=open)
            return
        view = self.submit(Said(text, open))
        proposal = reader_of(view.scenario).by_hand(view, text)
        self.enter_proposal(proposal.opened() if open else proposal)

    # The gate

    @property
    def waits_for_umpire(self) -> bool:
        case = self.history.case
        if case is None or case.stage != "gate" or not self.history.has_umpire:
            return False
        return case.ruling is None or bool(case.ruling.holds)

    def decide(self, decision: Decision | None = None) -> Decision:
        """Pass the gate. With no decision given, this fails if the ruling waits for the umpire."""
        case = self._case("gate")
        if decision is None or not decision.by_umpire:
            if self.waits_for_umpire or case.ruling is None:
                missing = " ".join(case.ruling.holds) if case.ruling else "It was referred."
                raise IllegalMoveError(f"This ruling waits for the umpire. {missing}")
            decision = Decision(kind="unreviewed" if case.ruling.holds else "precedent")
        view, case, move = self.history.mover_view(), case.under(decision), self.ruled(decision)
        self._note("decision", **self._settled(view, case, decision, move))
        return decision

    def ruled(self, decision: Decision) -> Order | Attempt | None:
        """The move that a decision would make of the case or the challenge in hand."""
        if challenge := self.history.open_challenge:
            view, move = (
                challenge.ruled.view,
                self.history.corrected_move(challenge.ruled, decision),
            )
        else:
            view, case = self.history.mover_view(), self._case("gate").under(decision)
            move = case.move(view, decision, case.drafted)
        if isinstance(move, Order) and decision.outcome:
            raise IllegalMoveError(
                f"A standard order has no {decision.outcome} to set. To play '{move}', use change."
            )
        if isinstance(move, Order) and self.history.chain.refusal(view, move):
            raise IllegalMoveError(f"'{move}' is for an asset that the player's partner commands.")
        conference, by_hand = self.history.conference, decision.by_umpire and not challenge
        halted = {halt.course for halt in conference.halts} if conference else set()
        if move and by_hand and (isinstance(move, Order) or Intent(move).key in halted):
            self._check_not_stopped(Intent(move))
        return move

    def roll(self, hold: bool = False) -> Played:
        """With `hold`, nothing more happens until the mover calls `go_on` or `challenge`."""
        self._case("roll")
        return self._move(self.history.due_move(), **({"held": True} if hold else {}))

    def go_on(self) -> None:
        if self.history.held is None or self.history.open_challenge:
            raise IllegalMoveError("No roll is waiting for its mover.")
        self._note("went_on", self.history.held.side)

    def challenge(self, side: Side, text: str, number: int | None = None) -> None:
        """Contest the side's ruling of that number, or its latest.

        With no umpire it is only noted for the review.
        """
        check_length(text)
        self._check_free(challenging=True)
        own = [ruled for ruled in self.history.rulings(side) if number or not ruled.undone]
        named = [ruled for ruled in own if number in (None, ruled.number)]
        if not named:
            which = "" if number is None else f" {number}"
            label = self.history.scenario.label(side)
            raise IllegalMoveError(f"{label} has had no ruling{which} to challenge.")
        if not (ruled := named[-1]).contestable:
            why = "was taken back" if ruled.undone else "has been challenged already"
            raise IllegalMoveError(f"Ruling {ruled.number} {why}.")
        self._note("challenge", side=side, ruling=ruled.number, text=text)
        if not self.history.has_umpire:
            self.leave_unreviewed()

    def leave_unreviewed(self) -> None:
        challenge = self.history.open_challenge
        assert challenge
        self._note("review", side=challenge.ruled.side, decision={"kind": "unreviewed"})

    def review(self, decision: Decision) -> None:
        """Uphold a challenged ruling with `accept`, or correct it and play on from there."""
        challenge = self.history.open_challenge
        if challenge is None or not decision.by_umpire:
            raise IllegalMoveError("An umpire reviews a ruling once a player has challenged it.")
        ruled = challenge.ruled
        refused_again = decision.outcome == "refused" and ruled.standing.move is None
        if decision.kind == "accept" or refused_again:
            upheld = {"kind": "accept", "umpire": decision.umpire, "reason": decision.reason}
            self._note("review", side=ruled.side, decision=upheld)
            return
        case, move = ruled.standing.case.under(decision), self.ruled(decision)
        fields = self._settled(ruled.view, case, decision, move)
        if move:
            result = result_json(
                self.history.scenario, ruled.before, *self.history.outcome(ruled.before, move)
            )
            fields |= {"move": move_json(move), "result": result}
        self._note("review", side=ruled.side, **fields)

    def _settled(
        self,
        view: View,
        case: Case,
        decision: Decision,
        move: Order | Attempt | None,
    ) -> dict[str, Any]:
        """Bring the precedents into line with a decision, and give its entry's fields."""
        fields: dict[str, Any] = {
            "decision": decision.model_dump(mode="json", exclude_defaults=True)
        }
        if case.ruling and not case.ruling.plan.stake:
            news, sets = self.binding(view, case.ruling).settle(case, decision, move)
            fields |= {key: told for key, told in [("precedent", news), ("sets", sets)] if told}
        return fields

    def binding(self, view: View, ruling: Ruling) -> Binding:
        """The precedents, as they bear on the draft or the challenged ruling in hand."""
        challenge = self.history.open_challenge
        earlier = challenge.ruled.standing if challenge else None
        return Binding(self.precedents, self.history.game_id, view, ruling, earlier)

    # The record

    def _case(self, stage: str) -> Case:
        case = self.history.case
        if case is None or case.stage != stage:
            raise IllegalMoveError(f"No move is waiting at the stage {stage!r}.")
        return case

    def _check_free(self, challenging: bool = False) -> None:
        """A confirmed exception cannot be taken back once its chance or a reply is known."""
        case, halted = self.history.case, self.history.held and not challenging
        if halted or self.history.open_challenge or (case and case.stage != "confirm"):
            raise IllegalMoveError("A ruling is in hand, and must be finished first.")

    def _check_persons_move(self) -> None:
        self._check_free()
        self.history.chain.check_persons_move(self.history.mover_view())

    def _move(self, move: Order | Attempt, **who: Any) -> Played:
        state = self.history.state
        result = result_json(self.history.scenario, state, *self.history.outcome(state, move))
        self._note("move", move=move_json(move), result=result, **who)
        return self.history.moves[-1]

    def log(self, call: Call) -> None:
        self._note("call", **call.model_dump(mode="json"))

    def annotate(self, note: Note, side: Side | None = None) -> None:
        """Record something that a class adds to the game. It changes no state."""
        self._note(note.entry, side, **{note.entry: note.model_dump(mode="json")})

    def _note(self, kind: str, side: Side | None = None, **fields: Any) -> None:
        # A message's turn is shown to its readers, so it must not tell of a held move.
        state = (
            self.history.seen_by(None) if kind in ("message", "letter") else self.history
        ).state
        side = state.mover if side is None else side
        where = {"turn": state.turn, "side": None if side is None else side.key}
        self.history.add(self._writer.append(kind, **where, **fields))
