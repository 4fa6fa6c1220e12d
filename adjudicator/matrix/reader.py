"""What code reads in a matrix game's move: secrecy, tracks, forces, and the one result."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from ...envs.core import IllegalMoveError, Order, Side, View
from ...envs.core.effects import BaseRate
from ...envs.core.stakes import ACTION, Floor, Stake
from ...envs.core.wording import listed
from ...envs.matrix.game import PASS, Matrix
from ..reading.phrases import affirmed, as_digits, numbers
from ..reading.reader import Reader
from ..reading.text import Words, clean
from ..rulings import Argument, Clause, Ground, Plan, Proposal, Reading, Ruling, Screening
from ..weighing.scales import UNPROVEN
from .cutting import cut, first_statement, purpose, stance, standing_alone
from .voice import as_we, named, sentence

MAX_WORDS, MAX_RESULT_WORDS, MAX_CHARACTERS = 45, 30, 280
BY_HAND_RATE: BaseRate = 42
FORM = "Say what you do and what should come of it: We ACTION so that RESULT, because REASON."
NO_RESULT = f"That is not a result in the game's world, and nobody wins by saying so. {FORM}"

_PASSES = re.compile(r"(?i)0|(?:(?:we|i) )?(?:pass|wait|skip|do nothing|take no action|no action)")
_MARKED = re.compile(r"(?i)\W*(?:secret(?:ly| action| move)?|covert(?:ly)?|in secret)\s*[:,)-]\s*")
_SECRETLY = re.compile(r"(?i)\b(?:secretly|covertly|in secret)\b|\(secret\)")
_VICTORY = re.compile(
    r"""(?:we|i)\ (?:\w+\ )?(?:win|won|prevail|triumph|are\ (?:victorious|the\ winners?))
    (?:\ (?:it\ all|everything|outright|now|(?:the|this)\ (?:whole\ )?(?:war)?game))?""",
    re.IGNORECASE | re.VERBOSE,
)
_ATTACKS = re.compile(
    r"""\b(?: attack | assault | engag | strik(?:e|ing)s?\ (?:at|the) | fight | raid | ambush
    | intercept | fires?\ (?:on|at) | storm | clash | charg | battl
    | against\b | repel | drives?\ )""",
    re.IGNORECASE | re.VERBOSE,
)
_HARMS = re.compile(
    r"""\b(?: destroy | wip\w+\ out | sink | sunk | annihilat | kill | rout(?:s|ed)?\b | crush
    | defeat | beaten | beats?\b | loses?\b | loss | casualt | eliminat | surrender | captur )""",
    re.IGNORECASE | re.VERBOSE,
)
_UP, _DOWN = "rais|increas|boost|ris|grow|up|climb", "lower|reduc|decreas|cut|fall|drop|down|eas"


class MatrixReader(Reader):
    scenario: Matrix

    def voiced(self, text: str, side: Side, author: int | None = None) -> str:
        return sentence(as_we(self.impersonal(text, author), self.scenario.names(side)))

    def impersonal(self, text: str, author: int | None) -> str:
        """With the author's name in place of "we"."""
        if author is None:
            return clean(text)
        return named(clean(text), clean(self.scenario.names(self.scenario.sides[author])[0]))

    def typed_order(self, view: View, line: str) -> Order | None:
        return PASS if _PASSES.fullmatch(clean(line).strip(" .!")) else None

    def numbers_agree(self, fact: str, reason: str) -> bool:
        """Only counts of one thing are compared, since a year may be put as twelve months."""

        def counts(text: str) -> dict[str, set[float]]:
            words = re.findall(r"[\w.,]*\w", clean(text).lower())
            before = (" ".join(words[max(0, at - 3) : at]) for at in range(len(words)))
            counted = zip(words, map(numbers, before), strict=True)
            return {word: found for word, found in counted if found and word.endswith("s")}

        known = counts(fact)
        return all(said & known.get(word, said) for word, said in counts(reason).items())

    def about_orders(self, view: View, question: str) -> list[str]:
        return []

    def by_hand(self, view: View, text: str) -> Proposal:
        """All of the reading but the base rate, which the judge or the umpire then sets."""
        text = Words(text).cleaned
        if self.typed_order(view, text):
            reading = Reading(kind="order", order=PASS.kind)
            return Proposal(screening=Screening(), reading=reading, order=PASS)
        try:
            return self._proposal(view, text)
        except IllegalMoveError as error:
            return refusal(str(error))

    def _proposal(self, view: View, text: str) -> Proposal:
        marked = _MARKED.match(text)
        text, steps = self._steps(text[marked.end() if marked else 0 :])
        action, stated, reasons = cut(text)
        result, rider = first_statement(stated or action)
        result = standing_alone(result, action) if stated else purpose(result) or result
        if _VICTORY.fullmatch(result) or _VICTORY.fullmatch(action):
            return refusal(NO_RESULT)
        if len(action.split()) < 2 or len(result.split()) < 2:
            raise IllegalMoveError(FORM)
        for what, part, most in (
            ("action", action, MAX_WORDS),
            ("result", result, MAX_RESULT_WORDS),
        ):
            if len(part.split()) > most or len(part) > MAX_CHARACTERS:
                raise IllegalMoveError(f"The {what} may have {most} words. Shorten it. {FORM}")
        steps = [*steps, *(s for s in self._steps_in_words(stated) if s[0] not in dict(steps))]
        clash = self._clash(view, action, stated)
        if clash:
            result, rider = f"{clash[0]} attacks {clash[1]}", ""
        stake = Stake(action=action, result=result, steps=tuple(steps), clash=clash)
        if refused := self.scenario.stake_refusal(view, stake):
            raise IllegalMoveError(refused)
        open = not (marked or _SECRETLY.search(action))
        plan = Plan(
            effect=ACTION,
            target=None,
            open=open,
            base_rate=BY_HAND_RATE,
            ground=UNPROVEN,
            stake=stake,
        )
        left_out = [f'An action has one result, so this is left out: "{rider}"'] * bool(rider)
        return Proposal(
            screening=screening_of(reasons, action),
            reading=Reading(kind="exception"),
            plan=plan,
            notes=(*left_out, *self.scenario.odds(view, stake)),
        )

    def _steps(self, text: str) -> tuple[str, list[tuple[str, int]]]:
        """The text without such parts as `tension +1`, and what they ask for."""
        steps: list[tuple[str, int]] = []
        for name in sorted(self.scenario.tracks, key=len, reverse=True):
            track, sign = _pattern(name), r"([+-]) ?(\d{1,12}(?:[.,]\d+)*)"
            lead = r"(?:,? and |, )?\(?(?:tracks?: )?"
            part = re.compile(rf"(?i){lead}(?:{track}:? ?{sign}|(?<!\w){sign} (?:to )?{track})\)?")
            for found in part.finditer(text):
                number = "".join(filter(None, found.groups()))
                if not re.fullmatch(r"[+-]\d+(?:,\d{3})*", number):
                    raise IllegalMoveError(f"A track moves by a whole number, and not {number}.")
                steps.append((name, int(number.replace(",", ""))))
            text = part.sub("", text)
        stray = re.search(r"([^\W\d]\w*):? [+-] ?\d+(?=\W*$|[,.;)](?!\d))", text)
        if stray and ("+" in stray[0] or get_close_matches(stray[1], self.scenario.tracks, 1)):
            there = listed([*self.scenario.tracks] or ["none"])
            raise IllegalMoveError(f"There is no track {stray[1]!r}. The game has {there}.")
        return text, [step for step in steps if step[1]]

    def _steps_in_words(self, result: str) -> Iterator[tuple[str, int]]:
        """A result such as "tension falls" moves that track, or the two would disagree."""
        for name in self.scenario.tracks:
            for sign, verbs in ((1, _UP), (-1, _DOWN)):
                verb = rf"\b(?:{verbs})(?:e|es|s|ed|ing)?\b"
                track = _pattern(name)
                said = rf"(?:{verb} (?:the |our )?{track}|{track} (?:is |goes )?{verb})"
                if found := re.search(
                    rf"(?i){said}(?: by (\d{{1,12}}))?", as_digits(affirmed(result))
                ):
                    yield name, sign * int(found[1] or 1)
                    break

    def _clash(self, view: View, action: str, result: str) -> tuple[str, str] | None:
        said, forces = f"{action} so that {result}", self.scenario.forces
        mentioned = [name for name in forces if re.search(f"(?i){_pattern(name)}", said)]
        theirs = [name for name in mentioned if forces[name].party != view.label]
        if not (theirs and (_HARMS.search(said) or _ATTACKS.search(affirmed(action)))):
            return None
        left = self.scenario.strengths(view.own)
        able = [name for name, unit in forces.items() if unit.party == view.label and left[name]]
        ours = [name for name in mentioned if name not in theirs]
        if (
            not ours
            and not _HARMS.search(said)
            and not re.match(rf"(?ix)(?:we\ )?{_ATTACKS.pattern}", action)
        ):
            return None  # a protest against a force is no attack on it
        if len(ours := ours or able) != 1 or len(theirs) != 1:
            own = f"Yours: {listed(able)}." if able else "You have none."
            raise IllegalMoveError(
                f"Only a clash causes losses. Name one force of yours, and one to attack. {own}"
            )
        return ours[0], theirs[0]

    def ruled_by_hand(self, view: View, proposal: Proposal, floor: Floor) -> Ruling:
        """Every reason is left for the umpire to grant."""
        plan = proposal.plan
        assert plan and plan.stake
        arguments = [
            Argument(text=text, by="mover", grade="unproven", ground=UNPROVEN)
            for text in proposal.screening.arguments
        ]
        for side, text, _ in floor.replies:
            supports, reasons = stance(clean(text))
            arguments += (
                Argument(
                    text=reason,
                    by="ally" if supports else "opponent",
                    party=side.key,
                    grade="unproven",
                    ground=Ground(kind="assumption"),
                )
                for reason in reasons
            )
        hold = "No model has weighed this. Grant the reasons that hold, or set the chance."
        holds = (hold, *self.scenario.odds(view, plan.stake))
        return Ruling(summary=plan.stake.action, plan=plan, arguments=tuple(arguments), holds=holds)


def refusal(why: str) -> Proposal:
    reading = Reading(kind="unclear", why_unclear=why)
    return Proposal(
        screening=Screening(), reading=reading, refusal=why, impossible=why == NO_RESULT
    )


def screening_of(reasons: Sequence[str], action: str = "") -> Screening:
    clauses = [Clause(text=action, role="action", sentence=0)] * bool(action)
    clauses += (Clause(text=t, role="argument", sentence=n) for n, t in enumerate(reasons, start=1))
    return Screening(clauses=tuple(clauses))


def _pattern(name: str) -> str:
    words = re.sub(r"(?i)^the ", "", clean(name)).replace("_", " ").split()
    return rf"(?<!\w){'[ _-]'.join(map(re.escape, words))}s?(?![^\W\d])"
