"""The parts of a text that its reading leaves unplayed, so that the player is told of each."""

import re

from ..envs import View
from . import mentions
from .asset_names import sentinel_lists
from .examples import Examples
from .panel import Panel
from .rulings import Clause, Proposal, Screening
from .text import pieces

ORDER_FROM = 0.8  # the probability that a piece, read alone, is some other move
_NO_ACT = ("wait", "hold", "unclear")
_JOINING = re.compile(
    r"^(?:(?:and|then|but|plus|while|also|next|afterwards?)\b\W*)+", re.IGNORECASE
)


def omissions(panel: Panel, examples: Examples, view: View, proposal: Proposal) -> tuple[str, ...]:
    """A sentence on each. No model but the sentence encoder is asked."""
    reading, said = proposal.reading, proposal.screening
    parts = [
        (_JOINING.sub("", clause.text[piece.start : piece.end].strip()), clause.role)
        for clause in said.clauses
        if clause.role in ("action", "argument")
        for piece in pieces(clause.text)
        if not piece.reason
    ]
    left, played = [], reading.order or "exception"
    for text, role in parts if len(parts) > 1 else ():
        if (role == "action" or proposal.order) and re.search(r"\w", mentions.affirmed(text)):
            alone = Screening(clauses=(Clause(text=text, role="action"),))
            answer = panel.unaided("order", examples.order(view.side, alone))
            other = answer.best not in (*_NO_ACT, played) and answer.confidence >= ORDER_FROM
            if other and (role == "action" or answer.best != "exception"):
                left.append(text)
    notes = [f'Not played as a move of its own: "{text}"' for text in left]
    if proposal.order and reading.target:
        told = mentions.sentinels(" ".join(left))
        named = mentions.sentinels(sentinel_lists(said.action), bare=True)
        notes += [
            f"SENTINEL-{k} is named too, but is no part of this order."
            for k in named
            if k not in (reading.target, *told) and k in view.scenario.sentinels
        ]
    return tuple(notes)
