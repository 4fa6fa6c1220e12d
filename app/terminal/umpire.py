"""The umpire's seat in the terminal."""

import re
from typing import Any

from ...adjudicator import Decision
from ...adjudicator.explain import proposal_lines, ruling_lines
from ...adjudicator.reading.reader import reader_of
from ...envs.core import IllegalMoveError, InputError, View
from ...envs.describe import describe_truth
from ...envs.files import validate
from ...exercise.price import price_lines
from ...exercise.review.narrative import ruled_lines
from ...exercise.turn import Turn
from .board import catalogue, panel
from .consoles import console, errors
from .keyboard import Keyboard, say

HELP = """\
accept: REASON                        let it stand
change chance 72: REASON              also effect NAME, target K, or order ORDER
grant 2                               count unproven reason 2, or several, and go ahead
override success: REASON              or shortfall, or refused (the move is not spent)
Accepting or changing sets a precedent. To set none, add "once" before the colon."""

HELP_IN_WORDS = """\
accept: REASON                        let it stand
change chance 72, tension +1: REASON  also conflicts PARTY or none, supersedes 1 or none,
                                      and last, result NEW WORDS
grant 2                               count unproven reason 2, or several, and go ahead
override success: REASON              or shortfall, or refused (the move is not spent)"""

_PART = r"""[\s,]* (?: grant\ (?P<grant>\d{1,2}(?:(?:[\s,]|and)+\d{1,2})*)\b
    | effect[\s=]+(?P<effect>\w+) | (?:target|NOUN)[\s=-]+(?P<target>\d{1,6})
    | (?:chance[\s=]+)? (?P<percent>\d{1,3})(?![\d.])\s*%? | (?P<once>once)
    | (?P<outcome>success|shortfall|refused) | order[\s=]+(?P<order>.+) ) [\s,]*"""


def parse_decision(line: str, umpire: str, view: View) -> Decision:
    reader = reader_of(view.scenario)
    head, _, reason = line.partition(":")
    head, staked = _stake_changes(head, view) if view.scenario.in_words else (head, {})
    kind, _, rest = " ".join(head.lower().split()).strip(" ,").partition(" ")
    if kind == "grant":
        kind, rest, reason = "change", f"grant {rest}", reason.strip() or "Granted"
    if kind not in ("accept", "change", "override"):
        raise InputError("A decision starts with accept, change, grant or override.")
    fields: dict[str, Any] = {"kind": kind, "umpire": umpire, "reason": reason.strip(), **staked}
    while rest:
        if not (part := re.match(_PART.replace("NOUN", reader.noun.lower()), rest, re.VERBOSE)):
            raise InputError(f"Could not read {rest!r:.60}. Put a colon before the reason.")
        if part["percent"]:
            fields["chance"] = int(part["percent"]) / 100
        elif part["grant"]:
            fields["grant"] = re.findall(r"\d+", part["grant"])
        elif part["order"]:
            if not (order := reader.typed_order(view, part["order"])):
                raise InputError(f"{part['order']!r:.60} is not one of {view.label}'s orders.")
            fields["order"] = order
        else:
            fields[str(part.lastgroup)] = bool(part["once"]) or part[str(part.lastgroup)]
        rest = rest[part.end() :]
    return validate(Decision, fields, "The decision")


def _stake_changes(head: str, view: View) -> tuple[str, dict[str, Any]]:
    """The rest of a decision, and what it changes in a matrix game's action."""
    fields: dict[str, Any] = {}
    head, *result = re.split(r"(?i)(?:,|(?<=^change)) *result[\s=]+", head.strip(), maxsplit=1)
    if result:
        fields["result"] = result[0].strip(' "')
    for name in sorted(view.scenario.step_limits, key=len, reverse=True):
        if step := re.search(rf"(?i)(?<!\w){re.escape(name)}[\s=]*([+-]?\d{{1,12}})\b", head):
            fields.setdefault("steps", {})[name], head = int(step[1]), head.replace(step[0], "")
    for key in ("conflicts", "supersedes"):
        for part in re.finditer(rf"(?i)\b{key}(?: with)? ([^,]+)", head):
            named, head = part[1].strip(), head.replace(part[0], "")
            each = named.split() if key == "supersedes" else [named]
            fields[key] = [*fields.get(key, ()), *each * (named.lower() != "none")]
    return re.sub(r"(?:\s*,)+", " ", head), fields


class UmpireSeat:
    def __init__(self, turn: Turn, keyboard: Keyboard, name: str | None) -> None:
        self._turn, self._history, self._keyboard, self._name = turn, turn.history, keyboard, name

    def decide(self) -> None:
        """The draft or the challenge that waits."""
        history, case = self._history, self._history.case
        if challenge := history.open_challenge:
            ruled = challenge.ruled
            later = len(history.moves) - ruled.index - bool(ruled.standing.played)
            warning = (
                "Accepting upholds the ruling. Anything else replays it with the same die, takes "
                f"back the {later} move(s) made since, and retires any precedent that it set."
            )
            self._ask([*ruled_lines(history.scenario, ruled, numbered=True), warning], ruled.view)
            return
        assert case
        view = history.mover_view()
        lines = [f'{view.label} said: "{case.text}"']
        if case.ruling and case.proposal:
            lines += proposal_lines(view, case.proposal)[: len(case.proposal.screening.flagged)]
            lines += ruling_lines(view.scenario, case.ruling, numbered=True)
            if self._keyboard.interactive or not case.ruling.plan.stake:  # these may tell secrets
                lines += [f"Held. {hold}" for hold in case.ruling.holds]
            if (
                self._keyboard.interactive and not case.ruling.plan.stake
            ):  # piped output is every seat's, like the truth
                with errors.status("Pricing the ruling"):
                    lines += price_lines(history, case.ruling.attempt)
        else:
            lines.append("There is no draft. Use change to name an order or an effect.")
        self._ask(lines, view, show_effects=not case.ruling)

    def _ask(self, lines: list[str], view: View, show_effects: bool = False) -> None:
        history, keyboard = self._history, self._keyboard
        keyboard.hand_to("the umpire")
        if keyboard.interactive:
            console.print(panel([describe_truth(history.engine, history.state)], "The truth"))
        console.print(panel(lines, "For the umpire"))
        if show_effects:
            console.print(catalogue(view))
        say(HELP_IN_WORDS if view.scenario.in_words else HELP, style="dim")
        while not self._name:
            if not keyboard.interactive:
                raise InputError("A ruling waits for the umpire. Give --umpire-name, and resume.")
            self._name = keyboard.ask("Your name, for the record: ")[:100]
        while True:
            line = keyboard.ask("umpire> ")
            try:
                if line:
                    say(*filter(None, [self._turn.decide(parse_decision(line, self._name, view))]))
                    return
            except (InputError, IllegalMoveError) as error:
                if not keyboard.interactive:  # the next line is a move, and not another try
                    raise InputError(f"A ruling waits for the umpire. {error}") from None
                say(str(error), style="yellow")
