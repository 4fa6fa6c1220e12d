"""What code reads in a matrix game's move: secrecy, tracks, forces, and the one result."""

import re
from collections.abc import Sequence

from ...envs.core import IllegalMoveError, Order, Side, View
from ...envs.core.effects import BaseRate
from ...envs.core.stakes import ACTION, Floor, Stake
from ...envs.matrix.game import PASS, Matrix
from ..reading.phrases import negated, numbers
from ..reading.reader import Reader
from ..reading.text import Words, clean
from ..rulings import Argument, Clause, Plan, Proposal, Reading, Ruling, Screening
from ..weighing.scales import UNPROVEN
from .board_words import clash_in, explicit_steps, implied_steps
from .cutting import cut, first_statement, purpose, stance, standing_alone
from .voice import as_we, named, sentence

MAX_WORDS, MAX_RESULT_WORDS, MAX_CHARACTERS = 45, 30, 280
BY_HAND_RATE: BaseRate = 42
FORM = "Say what you do and what should come of it: We ACTION so that RESULT, because REASON."
NO_RESULT = f"That is not a result in the game's world, and nobody wins by saying so. {FORM}"

_PASSES = re.compile(r"(?i)0|(?:(?:we|i) )?(?:pass|wait|skip|do nothing|take no action|no action)")
_MARKED = re.compile(
    r"""\W* (?: (?:secret(?:ly|\ action|\ move)? | covert(?:ly)? | in\ secret
    | private(?:ly)? | hidden) \s*[:,)-]\s* | secret\ (?=(?:we|i)\ ) )""",
    re.IGNORECASE | re.VERBOSE,
)
_MARKED_AFTER = re.compile(r"(?i)\s*\((?:in )?secret(?:ly)?\)|[,.] (?:in secret|secret(?:ly)?)\W*$")
_SECRETLY = re.compile(r"(?i)^(?:\S+ ){0,2}(?:secretly|covertly)\b|\b(?:in secret|secretly)$")
_VICTORY = re.compile(
    r"""(?:we|i)\ (?:\w+\ )?(?:win|won|prevail|triumph|are\ (?:victorious|the\ winners?))
    (?:\ (?:it\ all|everything|outright|now|(?:the|this)\ (?:whole\ )?(?:war)?game))?""",
    re.IGNORECASE | re.VERBOSE,
)


class MatrixReader(Reader):
    scenario: Matrix

    def voiced(self, text: str, side: Side, author: int | None = None) -> str:
        return sentence(as_we(self.impersonal(text, author), self.scenario.party_names(side)))

    def impersonal(self, text: str, author: int | None) -> str:
        """With the author's name in place of "we"."""
        if author is None:
            return clean(text)
        return named(clean(text), clean(self.scenario.party_names(self.scenario.sides[author])[0]))

    def typed_order(self, view: View, line: str) -> Order | None:
        return PASS if _PASSES.fullmatch(clean(line).strip(" .!")) else None

    def abridges(self, fact: str, reason: str) -> bool:
        """Prose has long sentences. The whole fact is then weighed, so nothing is won."""
        words, said = (re.findall(r"[\w']+", text.lower()) for text in (fact, reason))
        rest = iter(words)
        in_order = len(said) >= 5 and all(word in rest for word in said)
        return in_order and bool(negated(fact)) == bool(negated(reason))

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
        text, marked_after = _MARKED_AFTER.subn("", text[marked.end() if marked else 0 :])
        text, steps = explicit_steps(self.scenario, text)
        action, stated, reasons = cut(text)
        result, rider = first_statement(stated or action)
        clash = clash_in(self.scenario, view, action, stated)
        action = action if stated or clash else result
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
        steps += [
            step for step in implied_steps(self.scenario, result) if step[0] not in dict(steps)
        ]
        if clash:
            result, rider = f"{clash[0]} attacks {clash[1]}", ""
        stake = Stake(action=action, result=result, steps=tuple(steps), clash=clash)
        if refused := self.scenario.stake_refusal(view, stake):
            raise IllegalMoveError(refused)
        open = not (marked or marked_after or _SECRETLY.search(action))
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

    def reply(self, text: str) -> str:
        if _MARKED.match(cleaned := Words(text).cleaned):
            raise IllegalMoveError(
                "This is another party's action, and an argument is never secret."
            )
        return "" if _PASSES.fullmatch(cleaned.strip(" .!")) else text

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
                    ground=UNPROVEN,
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
