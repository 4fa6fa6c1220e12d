"""A sitting at the terminal: whoever the turn waits for is asked, until the game ends."""

import re
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ...adjudicator import ModelError, Proposal
from ...adjudicator.reading.text import Words, clean, declared
from ...adjudicator.weighing.reasons import may_publish
from ...envs.core import IllegalMoveError, InputError, Side, View
from ...envs.core.events import Ordered
from ...envs.core.scenario import EACH_OTHER
from ...envs.hybrid import addressed
from ...exercise import HUMAN, Exercise, Played
from ...exercise.command import Chain, Directive
from ...exercise.review.narrative import (
    message_lines,
    move_words,
    partner_line,
    ruled_lines,
    unit_of,
)
from ...exercise.seats.model_player import ModelPlayer
from ...exercise.seats.talker import Voice, talks
from ...exercise.turn import Reach, Turn, declaration, notice, reply_lines, shown
from ..commands.review import give_hint
from .board import board, catalogue, colour_of, facts, menu, panel, rule_book, rulings
from .consoles import console, errors
from .keyboard import Keyboard, say
from .staff_room import COMMANDERS, StaffRoom
from .staff_voices import StaffVoices
from .umpire import UmpireSeat

HELP = """\
Type a move or a question in plain English, or an order or its number from the menu.
  orders           the legal standard orders (also ?)
  effects          what an exception can do
  facts            what your reasons can rest on
  briefing         what your side was told at the start
  hint             the solver's advice, from what you know; noted in the record
  board, rules     show the board again, or the rule book
  log, rulings     every turn so far, or your earlier rulings
  open: MOVE       declare an exception to the other side
  publish: MOVE    the same, and publish any private fact that it cites
  challenge: WHY   contest your latest ruling; challenge 2: WHY names one
  umpire           have the umpire rule on your last text by hand
  quit             stop here; the game can be resumed"""
HELP_IN_WORDS = """\
Type: We ACTION so that RESULT, because REASON. To move a track, add such words as: tension +1
  pass             take no action this turn
  secret: MOVE     act unseen
  publish: MOVE    publish any private fact that it cites
  to PARTY: TEXT   send a message, which costs no move
  facts            what your reasons can rest on
  briefing         the situation, and your aims
  board, rules     show the board again, or the rule book
  log, rulings     every turn so far, or your earlier rulings and messages
  challenge: WHY   contest your latest ruling; challenge 2: WHY names one
  umpire           have the umpire rule on your last text by hand
  quit             stop here; the game can be resumed"""
LOOKING = ("help", "facts", "briefing", "log", "rules", "rulings", "quit", "exit")  # not arguments
SHARED = """\
  partner          leave the rest of this turn to your partner
  partner takes {0}   or just that asset, for this turn"""
RECENT_TURNS = 1  # before this one, on the board of a side with several orders a turn
TALKERS_PACE = 3.0  # seconds for its every move, since a slow one would betray a secret exception
_CHALLENGE = re.compile(r"challenge(?: (?:ruling )?(\d{1,4}))? ?(?::(.*))?", re.I | re.DOTALL)


class Sitting:
    def __init__(
        self,
        exercise: Exercise,
        policies: Mapping[Side, Any],
        umpire_name: str | None,
        model: bool = True,
    ) -> None:
        self.exercise, self.history, self.policies = exercise, exercise.history, policies
        people = len(self.history.peopled)
        self.keyboard = Keyboard(shared=people + self.history.has_umpire > 1)
        self._turn = Turn(exercise, Reach(False, self.keyboard.interactive, model))
        self._umpires_seat = UmpireSeat(self._turn, self.keyboard, umpire_name)
        self.voices = StaffVoices(exercise, self.keyboard, model)
        self._staff_room = StaffRoom(self._turn, self.keyboard, self.voices)
        self._label = self.history.scenario.label
        self._briefed: set[Side] = set()
        self._shown: View | None = None
        self._turn_begun: tuple[Side, int] | None = None  # the latest in which a person was asked
        self._warm = False
        self._silenced = not model  # a policy that talks has no adjudicator
        self._answers = True  # False once the menu's numbers are on the screen
        self._read: Counter[Side] = Counter()  # how many messages each has been shown
        self._noticed: dict[Side, object] = {}

    def run(self) -> None:
        """Play to the end. Quitting, or the end of the input, raises EOFError."""
        turn, history = self._turn, self.history
        if turn.awaited[0] in ("reading", "confirm") and not self.keyboard.interactive:
            turn.withdraw()  # the lines to come were not written with it in view
        told = len(history.moves) - bool(history.held)
        while True:
            turn.advance()
            for played in history.moves[told:]:
                self._report(played)
            told, (stage, side) = len(history.moves), turn.awaited
            if side is None:
                return
            try:
                getattr(self, f"_{stage}")(side)
            except IllegalMoveError as error:
                self._tell(side, f"{error} The move is not spent.")
            if stage == "umpire" and history.notes.latest[side]["type"] == "review":
                told = len(history.moves)

    @property
    def resuming(self) -> str:
        """The command that goes on with this game."""
        unaided = " --no-model" * (not self._turn.reach.model)
        return f'ssa-wargame play --record "{self.exercise.path}"{unaided}'

    def warm_up(self) -> None:
        if not self._turn.reach.model:
            raise ModelError("This game was started with --no-model.")
        if not self._warm:
            if self.history.staffing:
                self.exercise.use(self.voices.adjudicator(say))
            adjudicator = self.exercise.open_model(say)
            with errors.status("Getting ready"):
                adjudicator.warm_up()
                try:
                    adjudicator.warm_up_model()
                except ModelError as error:
                    say(f"{error} Moves that need this model will fail.", style="yellow")
            self._warm = True

    # What a side is told

    def _tell(self, side: Side, *lines: str) -> None:
        self._face(side)
        say(*lines, style="yellow")

    def _face(self, side: Side) -> None:
        if self.keyboard.hand_to(self._label(side)):
            self._shown = None

    def _notify(self, side: Side) -> None:
        """Each notice once."""
        lines, steps = notice(self.history, side), self.history.notes.steps[side]
        if lines and self._noticed.get(side) != (steps, lines):
            self._tell(side, *lines)
        self._noticed[side] = steps, lines
        if self.history.scenario.in_words:
            messages = message_lines(self.history, side)
            say(*messages[self._read[side] :], style="cyan")
            self._read[side] = len(messages)

    def _report(self, played: Played) -> None:
        side, scenario = played.side, self.history.scenario
        if played.by_partner and self._turn_begun == (side, played.before.turn):
            self._face(side)  # before a person was asked, the board tells
            say(partner_line(scenario, played), style="cyan")
        elif played.case and played.case.decision and self.history.seats[side] == HUMAN:
            self._face(side)
            ruled = self.history.rulings(side)[-1]
            console.print(panel(ruled_lines(scenario, ruled)[1:], f"Ruling {ruled.number}"))
        elif played.seat == self.history.seats[side] == HUMAN:
            self._face(side)
            whose = f" to {unit}" if (unit := unit_of(scenario, played)) else ""
            say(f"Order given{whose}: {played.move}.")
        elif self.history.officers(side):
            self._face(side)
            say(f"The commander's move: {move_words(scenario, played)}.")

    def _is_shown(self, view: View) -> bool:
        """Whether the board on the screen lacks nothing but the side's own orders of this turn."""
        shown = self._shown
        if shown is None or (shown.side, shown.turn) != (view.side, view.turn):
            return False
        since = view.log[len(shown.log) :]
        return view.log == shown.log + since and all(isinstance(e, Ordered) for e in since)

    def _brief(self, view: View) -> None:
        if view.side not in self._briefed and (briefing := _briefing(view)):
            console.print(panel([briefing], f"Briefing for {view.label}", colour_of(view.side)))
        self._briefed.add(view.side)

    def _show(self, view: View, commands: bool = True) -> None:
        self._brief(view)
        if not self._is_shown(view):
            several, in_words = view.scenario.orders_a_turn(view.side) > 1, view.scenario.in_words
            console.print(
                board(self.history, view.side, RECENT_TURNS if several or in_words else None)
            )
            if commands and self.keyboard.interactive and in_words:
                say("We ACTION so that RESULT, because REASON. Or: pass, facts, help.", style="dim")
            elif commands and self.keyboard.interactive:
                more = "done, " * (
                    several and not view.final_call and bool(self.history.chain.own(view))
                )
                say(f"Type your move in plain English, or: {more}orders, facts, help.", style="dim")
        elif self._shown and view.own != self._shown.own:
            say(view.scenario.status(view)[0], style="dim")
        self._shown, self._turn_begun = view, (view.side, view.turn)

    def _choose(self, question: str, letters: str) -> str:
        """One of `letters`. Enter, and piped input, give the first."""
        words = {"y": "yes", "n": "no", "o": "open"}
        choices = "/".join(words[letter] for letter in letters).capitalize()
        while self.keyboard.interactive:
            answer = self.keyboard.ask(f"{question} [{choices}] ").lower() or letters[0]
            if answer[0] in letters and answer in (answer[0], words[answer[0]]):
                return answer[0]
        return letters[0]

    def _audience(self, side: Side) -> str:
        """Within a sentence."""
        return self.history.scenario.audience(side).replace(EACH_OTHER, EACH_OTHER.lower())

    def _may_publish(self, side: Side) -> bool:
        """Piped input, and Enter alone, keep a secret."""
        question = (
            f"A fact that only {self._label(side)} knows counts here only if "
            f"{self._audience(side)} is shown it. Publish any that you cite?"
        )
        return self._choose(question, "ny") == "y"

    # The stages

    def _agent(self, side: Side) -> None:
        policy = self.policies[side]
        try:
            if isinstance(policy, ModelPlayer) or (isinstance(policy, Voice) and policy.speaks):
                self.warm_up()
            if isinstance(policy, Voice):
                with errors.status(f"{self._label(side)} is deciding"):
                    self.exercise.play_answer(self.exercise.voicing(policy)())
            elif not (talks(policy) and self._spoke(side, policy)):
                self.exercise.play_policy(policy)
        except ModelError as error:  # no person can take this move, so asking again would not end
            raise InputError(
                f"{error}\nThe game is saved. Resume it with: {self.resuming}"
            ) from None

    def _spoke(self, side: Side, policy: Any) -> bool:
        if self._silenced:
            return False
        try:
            self.warm_up()
        except ModelError as error:
            self._silenced = True
            say(
                f"{error}\nWith no adjudicator, a policy gives only standard orders.",
                style="yellow",
            )
            return False
        due = time.monotonic() + TALKERS_PACE
        with errors.status(f"{self._label(side)} is deciding"):
            spoke = False
            # An error's words would tell the opponent that an exception was tried.
            with suppress(ModelError):
                spoke = self.exercise.speak(policy)
                if self._turn.awaited[0] == "weighing":
                    self.exercise.weigh()
            if self.keyboard.interactive and self.history.seats[side.opponent] == HUMAN:
                time.sleep(max(0, due - time.monotonic()))
        return spoke

    def _staff(self, side: Side) -> None:
        self._face(side)
        self._show(self.history.mover_view(), commands=False)
        self._staff_room.report(side)

    def _move(self, side: Side) -> None:
        self._face(side)
        fresh = self._shown is None
        self._show(view := self.history.mover_view())
        self._staff_room.show(again=fresh)
        self._notify(side)
        self._staff_room.hint()
        whose = (
            "" if view.final_call else view.scenario.unit_up(view) or view.scenario.up_next(view)
        )
        name = view.scenario.force(side).name or side.key
        line = self.keyboard.ask(f"{f'[{whose}] ' if whose else ''}{name}> ")
        if not line.strip() or self._command(view, line) or self._staff_room.command(line):
            return
        answers, self._answers = self._answers, True
        self._turn.say(line, answers=answers)
        latest = self.history.notes.latest.get(side, {})
        say(*_waiting(self.history.chain, view, latest.get("directive")))

    def _command(self, view: View, line: str) -> bool:
        if challenge := _CHALLENGE.fullmatch(line):
            self._turn.challenge((challenge[2] or "").strip(), int(challenge[1] or 0) or None)
            return True
        match line.lower():
            case "help":
                say(HELP_IN_WORDS if view.scenario.in_words else HELP)
                first = next(iter(self.history.chain.own(view)), "")
                if view.scenario.orders_a_turn(view.side) > 1:
                    say(self.history.staging.several_orders_help(view, first))
                if view.side in self.history.chain.commands:
                    say(SHARED.format(first))
                if self.history.conference:
                    say(COMMANDERS)
            case "orders" | "menu" | "legal" | "?":
                console.print(menu(view, self.history.chain))
                self._answers = False
            case "effects":
                console.print(catalogue(view))
            case "hint":
                give_hint(self.exercise, view)
            case "briefing":
                say(_briefing(view) or "This scenario has no briefing.")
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
            case "umpire":
                plain = self.history.notes.latest.get(view.side, {}).get("type") == "offer"
                wordless = self.history.has_umpire and (plain or not self.history.said)
                self._turn.refer(
                    self.keyboard.ask("Your move, for the umpire> ") if wordless else None
                )
            case "quit" | "exit":
                raise EOFError
            case _:
                return False
        return True

    def _ask_model(self, what: str) -> object:
        try:
            self.warm_up()
            with errors.status(what):
                answer = self._turn.question()(self.exercise.open_model(), self.exercise.log)
        except (ModelError, IllegalMoveError) as error:
            self._turn.enter(error)
            return error
        self._turn.enter(answer)
        return answer

    def _reading(self, side: Side) -> None:
        self._face(side)
        said, kept = self.history.said, self.history.state.slot in self.history.chain.kept
        answer = self._ask_model("Reading")
        if said and kept and not self.history.case:  # one part of a longer line
            say(f'"{said.text}"')
        self._notify(side)
        if isinstance(answer, ModelError):
            say("Try again, give a standard order, or type umpire.", style="yellow")
        unfit = isinstance(answer, Proposal) and answer.nearest and self.history.has_umpire
        if unfit and self._choose("Ask the umpire to rule on it?", "yn") == "y":
            say("It goes to the umpire.")
            self._turn.refer()

    def _confirm(self, side: Side) -> None:
        self._face(side)
        reading, other = shown(self.history), self._audience(side)
        part = self.history.state.slot in self.history.chain.kept
        console.print(panel([*[f'"{reading.text}"'] * part, *reading.lines], "Reading"))
        told = panel(reading.declaration, f"{self.history.scenario.audience(side)} will read")
        if reading.declaration and not (reading.secret or self.history.scenario.in_words):
            console.print(told)
        answer = self._choose("Go ahead?", "yno" if reading.secret else "yn")
        if answer == "o":
            console.print(told)
            answer = "o" if self._choose(f"Tell {other} that?", "yn") == "y" else "n"
        if answer == "n":
            self._turn.withdraw()
            return
        asked = reading.may_publish and (answer == "o" or not reading.secret)
        self._turn.confirm(answer == "o", asked and (reading.publish or self._may_publish(side)))

    def _argue(self, side: Side) -> None:
        case, mover = self.history.case, self.history.mover_view().label
        assert case and case.proposal and case.proposal.plan
        self._face(side)
        view = self.history.view(side)
        if view.scenario.in_words:
            self._brief(view)
            console.print(board(self.history, side, RECENT_TURNS))
            title, asked = (
                f"{mover}'s action",
                'Why will it fail? To support it, begin with "for:".',
            )
        else:
            console.print(board(self.history, side), facts(view))
            title = f"{mover}'s open exception: {case.proposal.plan.effect}"
            asked = "Why will it fail?"
        told = [*declaration(view.scenario, case.proposal), *reply_lines(self.history)]
        self._notify(side)
        console.print(panel(told, title))
        say(f"{asked} {mover} will see your words. Enter alone passes.")
        while self._turn.awaited == ("argue", side):
            line = self.keyboard.ask(f"{view.scenario.force(side).name or side.key} argues> ")
            if line.lower() in LOOKING and self._command(view, line):
                continue
            try:
                typed, _, publishes = declared(line)
                said = (text := Words(typed)).cleaned and not addressed(view.scenario, side, text)
                cites = bool(said) and may_publish(view)
                self._turn.argue(text, cites and (publishes or self._may_publish(side)))
            except IllegalMoveError as error:
                say(str(error), style="yellow")

    def _weighing(self, side: Side) -> None:
        if self.history.seats[side] == HUMAN and not self.history.has_umpire:
            self._face(side)
        self._ask_model("Weighing")

    def _umpire(self, side: Side) -> None:
        challenged = self.history.open_challenge is not None
        self._umpires_seat.decide()
        if challenged:
            self._notify(side)

    def _rolled(self, side: Side) -> None:
        self._face(side)
        why = self.keyboard.ask("To challenge it, say why. Enter alone goes on. ")
        if not clean(why):
            self._turn.go_on()
        elif _CHALLENGE.fullmatch(why) or why.lower() in ("rulings", "quit", "exit"):
            self._command(self.history.view(side), why)
        else:
            self._turn.challenge(why)


def _briefing(view: View) -> str:
    return f"{view.scenario.public_prose()}\n\n{view.scenario.force(view.side).briefing}".strip()


def _waiting(chain: Chain, view: View, entered: dict[str, Any] | None) -> list[str]:
    """What a line has left for later, when that would not show at once."""
    if entered is None:
        return []
    directive = Directive.model_validate(entered)
    if not (unit := view.scenario.unit_up(view)):
        lent = f"Your partner has {chain.spoken(directive.lent)} for this turn."
        return [lent] * bool(directive.lent)
    if view.slot in directive.kept:
        return []
    return [
        f'Kept until {chain.unit(view, slot)} is up: "{text}"'
        if text
        else f"Your partner has {chain.unit(view, slot)} for this turn."
        for slot, text in directive.kept.items()
    ] + [f"{unit} comes first."]
