"""A turn's acts: said, read, confirmed, countered, weighed, held, decided, rolled, challenged."""

from collections.abc import Callable
from typing import NamedTuple

from ...adjudicator import Adjudicator, Decision, Proposal, Ruling
from ...adjudicator.reading.reader import reader_of
from ...adjudicator.reading.text import Words, clean, declared
from ...adjudicator.voting.voters import Transcript
from ...envs.core import IllegalMoveError, Order, Side
from ..command import Offer, Said
from ..game import Exercise
from ..record.cases import HUMAN
from ..record.conference import Override, Report
from ..record.notes import Scrutiny, Timeout
from ..staff.acts import one_line
from ..staff.gates import intent_of, standing_halt, stops_on
from ..staff.sources import Intent
from . import offers
from .stages import Stage, awaited

FREE: tuple[Stage, ...] = ("move", "reading", "confirm")  # the move can still be taken back
BRIEFED: tuple[Stage, ...] = ("move", "staff", "agent")
MAX_HALTS = 20  # on one decision, so that the record stays small


class Reach(NamedTuple):
    """How the people at a game are reached."""

    reads_back: bool = True  # False: a standard order, as the menu spells it, counts at once
    attended: bool = True  # False: nobody can be asked to argue, or to look at a roll
    model: bool = True


class Turn:
    """An act at the wrong stage raises IllegalMoveError. Call `advance` after each."""

    def __init__(self, exercise: Exercise, reach: Reach) -> None:
        self.exercise, self.history, self.reach = exercise, exercise.history, reach
        self.reader = reader_of(self.history.scenario)

    @property
    def awaited(self) -> tuple[Stage, Side | None]:
        return awaited(self.history, self.reach.attended)

    def advance(self, paused: bool = False) -> None:
        """Take every step that needs no person, model or policy."""
        while self._step(paused):
            pass

    def _step(self, paused: bool) -> bool:
        history, exercise, (stage, side) = self.history, self.exercise, self.awaited
        case, seated = history.case, side is not None and history.seats[side] == HUMAN
        if history.open_challenge:
            if history.has_umpire:
                return False
            exercise.leave_unreviewed()
        elif stage == "rolled" and not (seated and history.has_umpire and self.reach.attended):
            exercise.go_on()
        elif stage == "confirm" and not seated:
            exercise.drop("The seat was handed to an agent.")
        elif stage == "weighing" and case and (read := case.proposal) and read.by_hand:
            exercise.enter_ruling(
                self.reader.ruled_by_hand(history.mover_view(), read, history.floor)
            )
        elif case and case.stage == "roll":
            exercise.roll(hold=bool(case.decision) and history.has_umpire and self.reach.attended)
        elif case and case.stage == "gate" and not exercise.waits_for_umpire:
            exercise.decide() if case.ruling else exercise.drop("The game no longer has an umpire.")
        elif stage in BRIEFED and exercise.convene():
            pass
        elif stage == "move" and not paused and (kept := history.chain.due(history.mover_view())):
            self._take(Said(kept.text or "", *kept[1:]), read_back=False, was_kept=True)
        else:
            return False
        return True

    # The mover

    def order(self, text: str) -> None:
        """A button's order, which its label has shown."""
        self._at(*FREE)
        view = self.history.mover_view()
        if (order := self.reader.typed_order(view, text)) is None:
            raise IllegalMoveError(f"{text!r:.60} is not one of {view.label}'s orders.")
        halts = self.history.conference.halts if self.history.conference else []
        if len(halts) >= MAX_HALTS and stops_on(self.history, Intent(order)):
            raise IllegalMoveError(
                f"That is {MAX_HALTS} STOPs on one decision. Give another order, or pass the STOP "
                f"on “{halts[-1].words}”."
            )
        self._give(order)

    def say(self, line: str, manner: str = "", answers: bool = True) -> None:
        """A line for one asset or several. With `answers`, it may answer "Say which"."""
        side = self._at("move")
        typed, open, publish = declared(line)
        if self.exercise.send(side, typed):
            return
        if not (text := Words(typed)).cleaned:
            raise IllegalMoveError("Write something first.")
        # After words that came to nothing, a bare number may not be meant as the menu's.
        doubtful = answers and self.history.said is not None and text.cleaned[0].isdecimal()
        asked = offers.lacking(self.history, side) if answers else None
        answer = asked and self.reader.answer_to_which(self.history.mover_view(), asked, text)
        said = Said(answer or text, open, publish, manner)
        self._direct(said, self.reach.reads_back or doubtful or bool(answer))

    def finish(self, manner: str = "") -> None:
        """The person's other assets wait or hold. Which can do so in that manner is shown first."""
        self._at("move")
        self._direct(Said("done", manner=manner), read_back=bool(manner))

    def hand_over(self) -> None:
        """The partner takes the unit that is up, or the rest of the turn."""
        self._at("move")
        asset = self.history.scenario.unit_up(self.history.mover_view()) or "the rest"
        if not self.exercise.direct(f"The partner takes {asset}"):
            raise IllegalMoveError("You have no partner in this game.")

    def confirm(self, open: bool = False, publish: bool = False) -> None:
        """With `open` a secret exception is declared. Only an open one can `publish`."""
        self._at("confirm")
        if offer := self.history.offer:
            self._accept(offer)
            return
        assert self.history.case and self.history.case.proposal
        proposal, said = self.history.case.proposal, self.history.said
        heard = proposal.plan is not None and (open or proposal.plan.open)
        said = said and said._replace(open=said.open or open, publish=heard and publish)
        if not self.exercise.halted(intent_of(proposal, heard and publish), said):
            self.exercise.confirm(heard, heard and publish)

    def override(self, reason: str) -> None:
        """Pass the STOP that the mover has just met. Words are read again, to be confirmed."""
        self._at("move")
        if (halt := standing_halt(self.history)) is None:
            raise IllegalMoveError("No STOP stands in your way. Give the order first.")
        self.exercise.annotate(Override(reason=one_line(reason, "a reason")))
        if halt.said:
            self._take(halt.said, read_back=False)
        else:
            self._give(next(o for o in self.history.mover_view().orders if str(o) == halt.course))

    def withdraw(self) -> None:
        self._at("reading", "confirm")
        self.exercise.drop("Withdrawn.")

    def refer(self, text: str | None = None) -> None:
        """Have the umpire rule by hand on a text, or on the latest words."""
        self._at(*FREE)
        said = Said(*declared(text)) if text is not None else self.history.said or Said("")
        if self.history.has_umpire and not clean(said.text):
            raise IllegalMoveError("There are no words for the umpire to rule on.")
        self._refer(said)

    def _refer(self, said: Said) -> None:
        manner = f" (with {self.reader.manner_name(said.manner)})" if said.manner else ""
        self.exercise.refer(said.text + manner, said.open)

    def go_on(self) -> None:
        self._at("rolled")
        self.exercise.go_on()

    def challenge(self, text: str, number: int | None = None) -> None:
        """Only while the game waits for the side: a halt at any other time would be a tell."""
        side = self._at("move", "rolled")
        if not clean(text):
            raise IllegalMoveError("Say why, as in 'challenge: the contract was not counted'.")
        self.exercise.challenge(side, text, number)

    def _direct(self, said: Said, read_back: bool) -> None:
        chain, view = self.history.chain, self.history.mover_view()
        try:
            text = chain.located(view, said.text)
            directive = chain.read_directive(view, text, said.open)
            model = self.reach.model
            offer = (
                offers.directive_offer(chain, view, said, directive, model) if directive else None
            )
        except IllegalMoveError as error:
            self.exercise.offer(offers.refused(said, error))
            return
        if offer is None:
            self._take(said._replace(text=text), read_back)
        else:
            self.exercise.offer(offer) if read_back else self._accept(offer)

    def _take(self, said: Said, read_back: bool, was_kept: bool = False) -> None:
        """Words for the order in hand. A plain order that was kept has its manner in it already."""
        chain, view = self.history.chain, self.history.mover_view()
        try:
            offer = offers.order_offer(chain, view, said._replace(manner="") if was_kept else said)
            if not (offer or self.reach.model or self.history.has_umpire):
                raise IllegalMoveError(
                    "This game has no model and no umpire, so only standard orders can be played."
                )
        except IllegalMoveError as error:
            self.exercise.offer(offers.refused(said, error))
            return
        if offer and (read_back or (offer.order and self.reader.is_grave(offer.order))):
            self.exercise.offer(offer)
        elif offer:
            self._accept(offer)
        elif self.reach.model:
            self.exercise.submit(said)
        else:
            self._refer(said)

    def _accept(self, offer: Offer) -> None:
        if offer.directive:
            self.exercise.annotate(offer.directive)
        else:
            assert offer.order
            self._give(offer.order)

    def _give(self, order: Order) -> None:
        if aside := self.history.chain.standing_aside(self.history.mover_view(), order):
            self.exercise.annotate(aside)
        elif not self.exercise.halted(Intent(order)):
            self.exercise.order(order)

    # Whoever replies

    def argue(self, text: str, publish: bool = False) -> None:
        side = self._at("argue")
        text, _, asked = declared(text)
        if not self.exercise.send(side, text):
            self.exercise.counter(self.reader.reply(text), publish or asked, side)

    # The model

    def question(self) -> Callable[[Adjudicator, Transcript], Proposal | Ruling]:
        """The reading or the weighing, to be called when and where the caller likes."""
        self._at("reading", "weighing")
        if self.history.case:
            return self.exercise.weighing()
        view, said = self.history.mover_view(), self.history.said
        assert said
        return lambda adjudicator, log: adjudicator.propose(view, said.text, log)

    def enter(self, answer: Proposal | Ruling | Exception) -> None:
        """What `question` gave, or raised."""
        if isinstance(answer, Proposal):
            assert self.history.said
            view = self.history.mover_view()
            self.exercise.enter_proposal(offers.as_meant(view, self.history.said, answer))
        elif isinstance(answer, Ruling):
            self.exercise.enter_ruling(answer)
        else:
            self.exercise.drop(str(answer))

    # The umpire

    def decide(self, decision: Decision, scrutiny: Scrutiny | None = None) -> str:
        """Returns what became of the precedents. `scrutiny` comes from a console."""
        self._at("umpire")
        if challenge := self.history.open_challenge:
            self.exercise.review(decision)
            return challenge.correction.precedent if challenge.correction else ""
        if scrutiny:
            decision = self._unplanted(decision)
            self.exercise.ruled(decision)  # so that a faulty decision leaves no entry
            self.exercise.annotate(scrutiny)
        self.exercise.decide(decision)
        return self.history.decided[-1].first.precedent

    def _unplanted(self, decision: Decision) -> Decision:
        """To hand a planted chance back is to accept it, so the true one is played instead."""
        case = self.history.case
        assert case
        if not (case.plant and case.drafted) or decision.effect not in (None, case.drafted.effect):
            return decision
        if decision.chance is not None and round(100 * decision.chance) != case.plant.percent:
            return decision
        moved = decision.target not in (None, case.drafted.target)
        if (
            decision.kind != "change"
            or moved
            or decision.grant
            or decision.order
            or decision.restakes
        ):
            return decision.model_copy(update={"chance": None, "effect": None})
        return Decision(kind="accept", umpire=decision.umpire, reason=decision.reason, once=True)

    # A deadline

    def time_out(self) -> None:
        """A late side gives its first legal order, and a late opponent passes."""
        side, (stage, _) = self._at("move", "confirm", "argue", "rolled", "staff"), self.awaited
        if stage == "staff":
            for role in dict.fromkeys(officer.role for officer in self.history.unreported):
                self.exercise.annotate(
                    Report(role=role, late=True, by=self.history.officers(side, role))
                )
            self.exercise.convene(again=True)
        elif stage == "rolled":
            self.exercise.go_on()
        elif stage == "argue":
            self.exercise.annotate(Timeout(missed="argument"), side)
            self.exercise.counter("", side=side)
        else:
            if stage == "confirm":
                self.exercise.drop("It was not confirmed in time.")
            self.exercise.annotate(Timeout(missed="order"), side)
            self._give(self.history.mover_view().legal_orders[0])

    def _at(self, *stages: Stage) -> Side:
        stage, side = self.awaited
        if stage not in stages or side is None:
            raise IllegalMoveError("The game is not waiting for that.")
        return side
