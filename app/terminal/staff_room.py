"""A staff at the terminal: the commander's commands, and a student's report in a role."""

import re
from threading import Thread
from typing import Any, cast

from ...envs.core import IllegalMoveError, Side
from ...exercise.record.conference import Label, Verdict
from ...exercise.staff import acts
from ...exercise.staff.figures import figures_of
from ...exercise.staff.framework import titled
from ...exercise.staff.gates import roles_of, standing_halt
from ...exercise.staff.page import brief_data, flag_line, statement_data, worksheet_data
from ...exercise.turn import Turn
from .brief import brief_panel, labelled, letters
from .consoles import console
from .keyboard import Keyboard, say
from .staff_voices import StaffVoices

BOTH = """\
  staff            show the brief again
  ask ROLE: TEXT   put a question to a role
  flag ROLE to ROLE   have one hand-over checked with its sender
  listen           wait for the model's words on the brief"""
COMMANDERS = f"""\
  follow           give the order that the staff recommends; follow B gives another course
  override: WHY    pass the STOP that you have just met
{BOTH}"""
OFFICERS = f"""\
Build your report a line at a time, and end with a verdict.
  1 3              quote these lines of the worksheet
  assumption: TEXT   your own words; or computed: or doctrine:, which code checks
  go               send it; go B prefers or recommends course B
  concern B, stop B   send it, against course B, for the last reason that you gave
  clear            start again
{BOTH}"""
_FOLLOW = re.compile(r"(?i)follow(?: ([a-z]{1,2}))?")
_OVERRIDE = re.compile(r"(?is)override ?(?::(.*))?")
_OWN = re.compile(r"(?is)(assumption|computed|doctrine) ?:(.*)")
_VERDICT = re.compile(r"(?i)(go|concern|stop)(?: ([a-z]{1,2}))?")


class StaffRoom:
    def __init__(self, turn: Turn, keyboard: Keyboard, voices: StaffVoices) -> None:
        self._turn, self._keyboard, self._voices = turn, keyboard, voices
        self._exercise, self._history = turn.exercise, turn.history
        self._shown: object = None
        self._helped = False

    def _brief(self) -> dict[str, Any]:
        history = self._history
        return brief_data(history, history.mover_view().side, acts.conference_of(history))

    def show(self, again: bool = False) -> None:
        """Each brief once."""
        if (conference := self._history.conference) is None:
            return
        if again or self._shown is not conference.brief:
            console.print(brief_panel(self._brief(), self._history.mover_view().side))
            self._shown = conference.brief
            if conference.brief.source == "mix":
                Thread(target=self._complete, name="figures", daemon=True).start()
        self._voices.prompt()

    def _complete(self) -> None:
        """Put the solver's figures into a brief that did not wait for them."""
        (figures := figures_of(self._history.engine)).wait()
        with self._keyboard.idle:
            brief = self._history.conference and self._history.conference.brief
            lacking = brief and brief.source == "mix" and figures.basis().analyst
            if lacking and self._voices.heard and self._turn.awaited[0] in ("move", "staff"):
                self._exercise.convene(again=True)
                self.show()

    def hint(self) -> None:
        if self._history.conference and standing_halt(self._history):
            say("To pass it, type: override: YOUR REASON", style="yellow")
        elif self._history.conference and not self._helped:
            say(
                "To take the advice, type follow. For the staff's other commands: help", style="dim"
            )
            self._helped = True

    def command(self, line: str) -> bool:
        """One of the commander's."""
        if self._history.conference is None:
            return False
        if found := _FOLLOW.fullmatch(line):
            self._follow(found[1])
        elif found := _OVERRIDE.fullmatch(line):
            self._turn.override(found[1] or "")
        else:
            return self._shared(line, "")
        return True

    def _course(self, letter: str | None) -> dict[str, Any]:
        brief = self._brief()
        for own, course in zip(letters(brief), brief["courses"], strict=True):
            if own == letter.upper() if letter else course["recommended"]:
                return dict(course)
        raise IllegalMoveError(f"The courses are {', '.join(letters(brief))}.")

    def _follow(self, letter: str | None) -> None:
        if draft := (course := self._course(letter))["draft"]:
            say(f"Put it in your own words: {draft}", style="yellow")
        else:
            self._turn.say(course["key"], answers=False)

    def _shared(self, line: str, role: str) -> bool:
        names = {
            n.casefold(): name for name in roles_of(self._history) for n in (name, titled(name))
        }
        either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        asked = re.fullmatch(rf"(?is)ask (?:the )?({either})(?: ?[:,](.*)| (.*\?))", line)
        flagged = re.fullmatch(rf"(?i)flag (?:from )?({either}) to ({either})", line)
        if line.lower() == "staff":
            self.show(again=True)
        elif line.lower() == "listen":
            self._voices.listen()
        elif asked:
            question = acts.ask(
                self._exercise, names[asked[1].casefold()], asked[2] or asked[3] or ""
            )
            for statement in statement_data(question.answer):
                console.print(labelled(statement, f"{titled(question.role)}: "))
            if not question.answer:
                say(f"Nothing in {titled(question.role)}'s figures or doctrine bears on that.")
        elif flagged:
            sender, receiver = (names[name.casefold()] for name in flagged.groups())
            say(flag_line(acts.flag(self._exercise, sender, receiver, role)), style="yellow")
        elif re.fullmatch(r"(?is)ask \w+ ?:.*|flag(?: \w+(?: to \w+)?)?", line):
            roles = ", ".join(roles_of(self._history))
            say(
                f"Type ask ROLE: TEXT, or flag ROLE to ROLE. The roles are {roles}.", style="yellow"
            )
        else:
            return False
        return True

    def report(self, side: Side) -> None:
        """Take the report of the next student on the side's staff."""
        history, role = self._history, self._history.unreported[0].role
        lines: list[tuple[Label, str]] = []
        shown = None
        while sheet := worksheet_data(history, acts.conference_of(history), role):
            self.show()
            if sheet != shown:
                say(f"Your worksheet, as {titled(role)}:", style="bold")
                for number, each in enumerate((shown := sheet)["lines"], start=1):
                    console.print(labelled(each, f"{number:>3}  "))
                say("Type numbers to quote lines, then go. Or: help", style="dim")
            line = self._keyboard.ask(f"{side.key} {role}> ")
            try:
                self._report_line(line, role, sheet, lines)
            except IllegalMoveError as error:
                say(str(error), style="yellow")

    def _report_line(
        self, line: str, role: str, sheet: dict[str, Any], lines: list[tuple[Label, str]]
    ) -> None:
        numbers = {str(n): each for n, each in enumerate(sheet["lines"], start=1)}
        if line.lower() in ("quit", "exit"):
            raise EOFError
        if line.lower() == "clear":
            lines.clear()
        elif (typed := line.replace(",", " ").split()) and set(typed) <= set(numbers):
            lines += [(numbers[n]["label"], numbers[n]["text"]) for n in typed]
        elif found := _OWN.fullmatch(line):
            lines.append((cast(Label, found[1].lower()), acts.one_line(found[2], "a statement")))
        elif found := _VERDICT.fullmatch(line):
            course = self._course(found[2])["key"] if found[2] else ""
            quoted = {each["text"] for each in sheet["lines"]}
            claims = any(label != "assumption" and text not in quoted for label, text in lines)
            verdict, judge = (
                cast(Verdict, found[1].lower()),
                self._voices.judge() if claims else None,
            )
            acts.report(self._exercise, role, lines, verdict, course, judge)
            self.show()
        elif line and not self._shared(line, role):
            say(OFFICERS)
