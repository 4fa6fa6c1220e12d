"""A sitting at the terminal: whoever is needed next is asked, until the game ends."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from ..adjudicator import ModelError
from ..adjudicator.addressing import orders_a_turn
from ..adjudicator.explain import decision_line, outcome_lines, proposal_lines, ruling_lines
from ..adjudicator.text import clean, declared
from ..adjudicator.weighing.reasons import may_publish
from ..envs import Attempt, IllegalMoveError, InputError, Side, View
from ..envs.describe import status
from ..envs.events import Ordered
from ..envs.hybrid import check_length
from ..exercise import HUMAN, Exercise
from ..exercise.command import Directive, spoken
from ..exercise.history import Case
from ..exercise.menu import menu_order
from ..exercise.model_player import ModelPlayer
from ..exercise.narrative import challenge_lines, partner_line, roll_line
from .board import board, catalogue, facts, menu, panel, rule_book, rulings
from .keyboard import Keyboard, say
from .review import give_hint
from .terminal import console, errors
from .umpire import UmpireSeat

HELP = """\
Type a move or a question in plain English, or an order or its number from the menu.
  orders           the legal standard orders (also ?)
  effects          what an exception can do
  facts            what your reasons can rest on
  hint             the solver's advice, from what you know; noted in the record
  board, rules     show the board again, or the rule book
  log, rulings     every turn so far, or your earlier rulings
  open: MOVE       declare an exception to the other side
  publish: MOVE    the same, and publish any private fact that it cites
  challenge: WHY   contest your latest ruling
  umpire           have the umpire rule on your last text by hand
  quit             stop here; the game can be resumed"""
SEVERAL = {
    Side.BLUE: """\
One line may hold several orders: "optical 1, radar", or "SENTINEL-1 and SENTINEL-2 search".
  done             give no more orders this turn""",
    Side.RED: """\
An order is for the vehicle in the prompt, unless it names another. One line may hold several:
"{0} shadows SENTINEL-2 and the rest hold".
  done             your other vehicles hold""",
}
SHARED = """\
  partner          leave the rest of this turn to your partner
  partner takes {0}   or just that asset, for this turn"""
RECENT_TURNS = 1  # before this one, on the board of a side with several orders a turn


class Sitting:
    def __init__(
        self, exercise: Exercise, policies: Mapping[Side, Any], umpire_name: str | None
    ) -> None:
        self.exercise, self.history, self._policies = exercise, exercise.history, policies
        people = list(self.history.seats.values()).count(HUMAN)
        self.keyboard = Keyboard(shared=people + self.history.has_umpire > 1)
        self._umpire = UmpireSeat(exercise, self.keyboard, umpire_name)
        self._last_text: dict[Side, str] = {}
        self._shown: View | None = None
        self._turn_begun: tuple[Side, int] | None = None  # the latest in which a person was asked
        self._warm = False
        self._publishes: dict[tuple[Side, int | None], bool] = {}  # by slot: was it `publish:`?

    def run(self) -> None:
        """Play to the end. Quitting, or the end of the input, raises EOFError."""
        history = self.history
        while history.open_challenge or not history.state.over:
            if history.open_challenge:
                self._review()
                continue
            view = history.mover_view()
            try:
                if history.case:
                    getattr(self, f"_{history.case.stage}")(view, history.case)
                elif history.player != HUMAN:
                    self._play_policy(view)
                elif kept := history.chain.due(view):
                    self._take_kept(view, kept.text or "", kept.open)
                else:
                    self._take_line(view)
            except IllegalMoveError as error:
                self._tell(view.side, f"{error} The move is not spent.")
            except ModelError as error:
                ways = "Try again, give a standard order, or type umpire."
                self._tell(view.side, f"{error}\nThe move is not spent. {ways}")

    def warm_up(self) -> None:
        if not self._warm:
            adjudicator = self.exercise.open_model(say)
            with _working("Getting ready"):
                adjudicator.warm_up()
                with suppress(ModelError):  # a move that needs the model will report the failure
                    adjudicator.warm_up_model()
            self._warm = True

    def _tell(self, side: Side, message: str) -> None:
        self._face(side)
        say(message, style="yellow")

    def _face(self, side: Side) -> None:
        if self.keyboard.hand_to(side.label):
            self._shown = None

    def _play_policy(self, view: View) -> None:
        policy = self._policies[view.side]
        try:
            if isinstance(policy, ModelPlayer):
                self.warm_up()
            played = self.exercise.play_policy(policy)
        except ModelError as error:  # no person can take this move, so asking again would not end
            resume = f'ssa-wargame play --record "{self.exercise.path}"'
            raise InputError(f"{error}\nThe game is saved. Resume it with: {resume}") from None
        if played.by_partner and self._turn_begun == (view.side, view.turn):  # or the board tells
            self._face(view.side)
            say(partner_line(view.scenario, played), style="cyan")

    def _is_shown(self, view: View) -> bool:
        """Whether the board on the screen lacks nothing but the side's own orders of this turn."""
        shown = self._shown
        if shown is None or (shown.side, shown.turn) != (view.side, view.turn):
            return False
        since = view.log[len(shown.log) :]
        return view.log == shown.log + since and all(isinstance(e, Ordered) for e in since)

    def _show(self, view: View) -> None:
        if not self._is_shown(view):
            several = orders_a_turn(view.scenario, view.side) > 1
            console.print(board(self.history, view.side, RECENT_TURNS if several else None))
            if self.keyboard.interactive:
                more = "done, " * (several and not view.final_call)
                say(f"Type your move in plain English, or: {more}orders, facts, help.", style="dim")
        elif self._shown and view.own != self._shown.own:
            say(status(view)[0], style="dim")
        self._shown, self._turn_begun = view, (view.side, view.turn)

    def _take_kept(self, view: View, text: str, opened: bool) -> None:
        self._face(view.side)
        try:
            self._take_move(view, text, opened)
        except (IllegalMoveError, ModelError) as error:
            if self.history.chain.due(view):
                self.exercise.drop(str(error))
            raise

    def _take_line(self, view: View) -> None:
        self._face(view.side)
        self._show(view)
        whose = _whose(view)
        line = self.keyboard.ask(f"{f'[{whose}] ' if whose else ''}{view.side.key}> ")
        check_length(line)
        if not clean(line) or self._command(view, line):
            return
        line, open, publishes = declared(line)
        directive = self.exercise.direct(line, open)
        for slot in directive.kept if directive else [view.slot]:
            self._publishes[view.side, slot] = publishes
        if directive:
            say(*_waiting(view, directive))
        else:
            self._take_move(view, line, open)

    def _take_move(self, view: View, text: str, opened: bool) -> None:
        if order := menu_order(view, text):
            if order.kind != "accuse" or self._choose("Accuse, and end the game?", "yn") == "y":
                self.exercise.order(order)
                say(_given(view, order))
        else:
            self._propose(view, text, opened)

    def _command(self, view: View, line: str) -> bool:
        word, colon, rest = line.partition(":")
        match word.strip().lower() + colon:
            case "help":
                say(HELP)
                first = self.history.chain.own(view)[0]
                if orders_a_turn(view.scenario, view.side) > 1:
                    say(SEVERAL[view.side].format(first))
                if view.side in self.history.chain.commands:
                    say(SHARED.format(first))
            case "orders" | "menu" | "legal" | "?":
                console.print(menu(view, self.history.chain))
            case "effects":
                console.print(catalogue(view))
            case "hint":
                give_hint(self.exercise, view)
            case "board":
                self._shown = None
            case "log":
                console.print(board(self.history, view.side))
            case "rules":
                console.print(rule_book(view.scenario))
            case "facts":
                console.print(facts(view))
            case "rulings":
                console.print(*rulings(self.history, view.side) or ["None yet."])
            case "challenge:" | "challenge":
                self._challenge(view.side, rest.strip())
            case "umpire":
                text = self._last_text.pop(view.side, "")
                if not text and self.history.has_umpire:
                    text = self.keyboard.ask("Your move, for the umpire> ")
                self.exercise.refer(text)
            case "quit" | "exit":
                raise EOFError
            case _:
                return False
        return True

    def _choose(self, question: str, letters: str) -> str:
        """One of `letters`. Enter, and piped input, give the first."""
        words = {"y": "yes", "n": "no", "o": "open"}
        choices = "/".join(words[letter] for letter in letters).capitalize()
        while self.keyboard.interactive:
            answer = self.keyboard.ask(f"{question} [{choices}] ").lower() or letters[0]
            if answer[0] in letters and answer in (answer[0], words[answer[0]]):
                return answer[0]
        return letters[0]

    def _propose(self, view: View, text: str, opened: bool) -> None:
        self._last_text[view.side] = text
        self.warm_up()
        with _working("Reading"):
            proposal = self.exercise.propose(text)
        if case := self.history.case:
            self._confirm(view, case, opened)
            return
        if view.slot in self.history.chain.kept:
            say(f'"{text}"')
        say(*proposal_lines(view, proposal), style=None if proposal.answer else "yellow")
        if proposal.nearest and self.history.has_umpire:
            say("It goes to the umpire.")
            self.exercise.refer(self._last_text.pop(view.side))

    def _confirm(self, view: View, case: Case, opened: bool | None = None) -> None:
        assert case.proposal
        if opened is None and not self.keyboard.interactive:
            self.exercise.drop("it was never confirmed")
            return
        self._face(view.side)
        proposal = case.proposal.opened() if opened else case.proposal
        lines = proposal_lines(view, proposal)
        if view.slot in self.history.chain.kept:  # one part of a longer line
            lines.insert(0, f'"{case.text}"')
        console.print(panel(lines, "Reading"))
        secret = proposal.plan and not proposal.plan.open
        answer = self._choose("Go ahead?", "yno" if secret else "yn")
        if answer == "n":
            self.exercise.drop("the player declined the reading")
            say("Withdrawn. The move is not spent.")
        else:
            open = bool(opened) or answer == "o"
            heard = proposal.plan is not None and (open or not secret)
            asked = heard and may_publish(view, proposal.screening)
            said = self._publishes.get((view.side, view.slot), False)
            self.exercise.confirm(open, asked and self._may_publish(view.side, said))

    def _may_publish(self, side: Side, said: bool) -> bool:
        """Piped input, and Enter alone, keep a secret."""
        question = (
            f"A fact that only {side.label} knows counts here only if {side.opponent.label} is "
            "shown it. Publish any that you cite?"
        )
        return said or self._choose(question, "ny") == "y"

    def _argue(self, view: View, case: Case) -> None:
        assert case.proposal and case.proposal.plan
        plan, opponent = case.proposal.plan, view.side.opponent
        can_reply = self.keyboard.interactive and self.history.seats[opponent] == HUMAN
        if plan.open and can_reply and case.counter is None:
            self._face(opponent)
            console.print(board(self.history, opponent), facts(self.history.view(opponent)))
            screening = case.proposal.screening
            lines = [f'"{screening.action}"', *(f'Because: "{a}"' for a in screening.arguments)]
            lines += outcome_lines(view.scenario, plan.effect, plan.sentinel)
            console.print(panel(lines, f"{view.side.label}'s open exception: {plan.effect}"))
            say(f"Why will it fail? {view.side.label} will see your words. Enter alone passes.")
            self._take_counter(opponent)
        if not self.history.has_umpire:
            self._face(view.side)
        self.warm_up()
        with _working("Weighing"):
            self.exercise.weigh()

    def _take_counter(self, side: Side) -> None:
        while True:
            try:
                text, _, said = declared(self.keyboard.ask(f"{side.key} argues> "))
                check_length(text)
                asked = bool(clean(text)) and may_publish(self.history.view(side))
                self.exercise.counter(text, asked and self._may_publish(side, said))
                return
            except IllegalMoveError as error:
                say(str(error), style="yellow")

    def _gate(self, view: View, case: Case) -> None:
        if self.exercise.waits_for_umpire:
            decision = self._umpire.gate()
            if self.history.case is None:
                self._tell(view.side, f"{decision_line(decision, None)}\nThe move is not spent.")
        elif case.ruling:
            self.exercise.decide()
        else:
            self.exercise.drop("the game no longer has an umpire")

    def _roll(self, view: View, case: Case) -> None:
        played = self.exercise.roll()
        self._last_text.pop(view.side, None)
        self._face(view.side)
        if case.decision is None:
            say(_given(view, played.move))
            return
        lines = ruling_lines(view.scenario, case.ruling) if case.ruling else []
        lines.append(decision_line(case.decision, played.move))
        if isinstance(played.move, Attempt):
            lines.append(roll_line(view.scenario, played))
        console.print(panel(lines, "Ruling"))
        if self.history.has_umpire and self.keyboard.interactive:
            why = self.keyboard.ask("To challenge it, say why. Enter alone goes on. ")
            if why:
                self._challenge(view.side, why)

    def _challenge(self, side: Side, why: str) -> None:
        if not why:
            raise IllegalMoveError("Say why, as in 'challenge: the contract was not counted'.")
        self.exercise.challenge(side, why)
        if not self.history.has_umpire:
            say("This game has no umpire. The challenge is in the record, for the review.")

    def _review(self) -> None:
        challenge = self.history.open_challenge
        assert challenge
        decision, side = self._umpire.review(), challenge.played.side
        lines = challenge_lines(self.history, side)[-2:]
        replayed = self.history.moves[challenge.index :]
        if decision.kind != "accept" and replayed and isinstance(replayed[0].move, Attempt):
            lines.append(roll_line(self.history.scenario, replayed[0]))
        self._tell(side, "\n".join(lines))


def _whose(view: View) -> str:
    """Which of the side's orders is in hand, if it has several."""
    count = orders_a_turn(view.scenario, view.side)
    if count == 1 or view.final_call or view.slot is None:
        return ""
    if view.side is Side.RED:
        return view.scenario.red.vehicles[view.slot]
    return f"order {view.slot + 1} of {count}"


def _given(view: View, order: object) -> str:
    vehicle = _whose(view) if view.side is Side.RED else ""
    return f"Order given{f' to {vehicle}' if vehicle else ''}: {order}."


def _waiting(view: View, directive: Directive) -> list[str]:
    """What a line has left for later, when that would not show at once."""
    if view.side is Side.BLUE:
        return [f"Your partner has {spoken(directive.lent)} for this turn."] * bool(directive.lent)
    vehicles = view.scenario.red.vehicles
    if view.slot in directive.kept:
        return []
    return [
        f'Kept until {vehicles[slot]} is up: "{text}"'
        if text
        else f"Your partner has {vehicles[slot]} for this turn."
        for slot, text in directive.kept.items()
    ] + [f"{_whose(view)} comes first."]


@contextmanager
def _working(what: str) -> Iterator[None]:
    with errors.status(what):
        yield
