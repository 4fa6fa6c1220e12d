"""A sitting at the terminal: whoever is needed next is asked, until the game ends."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from rich.markdown import Markdown

from ..adjudicator import ModelError
from ..adjudicator.doctrine import RULE_BOOK
from ..adjudicator.explain import decision_line, outcome_lines, proposal_lines, ruling_lines
from ..adjudicator.text import clean
from ..envs import Attempt, IllegalMoveError, Side, View
from ..envs.hybrid import check_length
from ..exercise import Exercise
from ..exercise.history import Case
from ..exercise.menu import menu_order
from ..exercise.narrative import challenge_lines, roll_line
from .board import board, catalogue, menu, panel, rulings
from .keyboard import Keyboard, say
from .review import give_hint
from .terminal import console, errors
from .umpire import UmpireSeat

HELP = """\
Type a move in plain English, or an order or its number from the menu.
  orders           the legal standard orders (also ?)
  effects          what an exception can do
  hint             the solver's advice, from what you know; noted in the record
  board, rules     show the board again, or the rule book
  rulings          your earlier rulings
  open: MOVE       declare an exception to the other side
  challenge: WHY   contest your latest ruling
  umpire           have the umpire rule on your last text by hand
  quit             stop here; the game can be resumed"""


class Sitting:
    def __init__(
        self, exercise: Exercise, policies: Mapping[Side, Any], umpire_name: str | None
    ) -> None:
        self.exercise, self.history, self._policies = exercise, exercise.history, policies
        self.keyboard = Keyboard(shared=2 - len(policies) + self.history.has_umpire > 1)
        self._umpire = UmpireSeat(exercise, self.keyboard, umpire_name)
        self._last_text: dict[Side, str] = {}
        self._shown: View | None = None
        self._warm = False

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
                elif view.side in self._policies:
                    self.exercise.play_policy(self._policies[view.side])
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
            with _working("The model reads the rules, once. This can take a minute or two."):
                adjudicator.warm_up()
            self._warm = True

    def _tell(self, side: Side, message: str) -> None:
        self._face(side)
        say(message, style="yellow")

    def _face(self, side: Side) -> None:
        if self.keyboard.hand_to(side.label):
            self._shown = None

    def _take_line(self, view: View) -> None:
        self._face(view.side)
        if view != self._shown:
            console.print(board(view))
            if self.keyboard.interactive:
                say("Type your move in plain English, or: orders, help.", style="dim")
            self._shown = view
        line = self.keyboard.ask(f"{view.side.key}> ")
        check_length(line)
        if not clean(line) or self._command(view, line):
            return
        declared = line.lower().startswith("open:")
        line = line[len("open:") :].strip() if declared else line
        if order := menu_order(view, line):
            if order.kind != "accuse" or self._choose("Accuse, and end the game?", "yn") == "y":
                self.exercise.order(order)
                say(f"Order given: {order}.")
        else:
            self._propose(view, line, declared)

    def _command(self, view: View, line: str) -> bool:
        word, colon, rest = line.partition(":")
        match word.strip().lower() + colon:
            case "help":
                say(HELP)
            case "orders" | "menu" | "legal" | "?":
                console.print(menu(view))
            case "effects":
                console.print(catalogue(view))
            case "hint":
                give_hint(self.exercise, view)
            case "board":
                self._shown = None
            case "rules":
                console.print(Markdown(RULE_BOOK.read_text(encoding="utf-8")))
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

    def _propose(self, view: View, text: str, declared: bool) -> None:
        self._last_text[view.side] = text
        self.warm_up()
        with _working("Reading"):
            proposal = self.exercise.propose(text)
        if case := self.history.case:
            self._confirm(view, case, declared)
            return
        say(*proposal_lines(view, proposal), style="yellow")
        if proposal.nearest and self.history.has_umpire:
            say("It goes to the umpire.")
            self.exercise.refer(self._last_text.pop(view.side))

    def _confirm(self, view: View, case: Case, declared: bool | None = None) -> None:
        assert case.proposal
        if declared is None and not self.keyboard.interactive:
            self.exercise.drop("it was never confirmed")
            return
        self._face(view.side)
        proposal = case.proposal.opened() if declared else case.proposal
        console.print(panel(proposal_lines(view, proposal), "Reading"))
        secret = proposal.plan and not proposal.plan.open
        answer = self._choose("Go ahead?", "yno" if secret else "yn")
        if answer == "n":
            self.exercise.drop("the player declined the reading")
            say("Withdrawn. The move is not spent.")
        else:
            self.exercise.confirm(open=bool(declared) or answer == "o")

    def _argue(self, view: View, case: Case) -> None:
        assert case.proposal and case.proposal.plan
        plan, opponent = case.proposal.plan, view.side.opponent
        can_reply = self.keyboard.interactive and opponent not in self._policies
        if plan.open and can_reply and case.counter is None:
            self._face(opponent)
            console.print(board(self.history.view(opponent)))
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
                self.exercise.counter(self.keyboard.ask(f"{side.key} argues> "))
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
            say(f"Order given: {played.move}.")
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


@contextmanager
def _working(what: str) -> Iterator[None]:
    with errors.status(what):
        yield
