"""A text that holds more than one move. The player is told what its reading leaves unplayed."""

import re

from ...envs.proximity.view import ProximityView
from ..reading.examples import Examples
from ..reading.phrases import affirmed
from ..reading.reader import unclear
from ..reading.text import pieces
from ..rulings import Clause, Proposal, Reading, Screening
from ..voting.voters import Voters
from . import mentions
from .asset_names import AND, sentinel_lists
from .read import needs_one
from .references import with_target

SURE_FROM = 0.8  # the probability that a piece, read alone, is some one move
_NO_ACT = ("wait", "hold", "unclear")
_JOINING = re.compile(r"^(?:(?:and|then|but|plus|while|also|next|afterwards?)\b\W*)+", re.I)


class Omissions:
    """No model but the sentence encoder is asked."""

    def __init__(
        self, voters: Voters, examples: Examples, view: ProximityView, said: Screening
    ) -> None:
        self._voters, self._examples, self._view, self._said = voters, examples, view, said

    def notes(self, proposal: Proposal) -> list[str]:
        """A sentence on each part that an order or an exception leaves out."""
        reading = proposal.reading
        acts, played = self._acts(beside=proposal.order is not None), reading.order or "exception"
        left = [text for text, kind in acts if kind != played and kind not in _NO_ACT]
        # With no other part that makes the move, this one did.
        left = left if any(kind == played for _, kind in acts) else left[1:]
        notes = [f'Not played as a move of its own: "{text}"' for text in left]
        if proposal.order and reading.target:
            told = mentions.sentinels(" ".join(left))
            notes += [
                f"SENTINEL-{k} is named too, but is no part of this order."
                for k in mentions.sentinels(sentinel_lists(self._said.action), bare=True)
                if k not in (reading.target, *told) and k in self._view.scenario.sentinels
            ]
        return notes

    def explained(self, reading: Reading) -> Reading:
        """An unclear reading, with the cause named if that is a second order."""
        if reading.needs or not self._said.action:
            return reading
        listing = sentinel_lists(self._said.action)
        first = re.sub(
            rf"(SENTINEL-\d+)(?:(?:{AND}|\ or\ )SENTINEL-\d+)+", r"\1", listing, flags=re.X
        )
        aimed = {order.kind for order in self._view.orders if order.target}
        if first != listing and (kind := self._kind(first)) in aimed:
            return needs_one(kind)
        if len(acts := [text for text, kind in self._acts(True) if kind not in _NO_ACT]) > 1:
            return unclear(f'A move is one order, and that has several: "{acts[0]}", "{acts[1]}".')
        return reading

    def _acts(self, beside: bool) -> list[tuple[str, str]]:
        """Each part, and what it reads as alone. With `beside`, a remark may be an order too."""
        parts = [
            (_JOINING.sub("", clause.text[piece.start : piece.end].strip()), clause.role)
            for clause in self._said.clauses
            if clause.role == "action" or (beside and clause.role == "argument")
            for piece in pieces(clause.text, "SENTINEL")
            if not piece.reason
        ]
        parts = [(text, role) for text, role in parts if re.search(r"\w", affirmed(text))]
        kinds = [(text, role, self._kind(text)) for text, role in parts if len(parts) > 1]
        return [(t, kind) for t, role, kind in kinds if role == "action" or kind != "exception"]

    def _kind(self, text: str) -> str:
        alone = Screening(clauses=(Clause(text=with_target(self._view, text), role="action"),))
        answer = self._voters.unaided("order", self._examples.order(self._view.side, alone))
        return answer.best if answer.confidence >= SURE_FROM else "unclear"
