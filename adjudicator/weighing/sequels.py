"""What a ruling leaves each side with: facts made, facts published and facts spent."""

from collections.abc import Sequence

from ...envs.core import Attempt, Side
from ...envs.core.facts import Known, Ledger, Ledgers
from ..rulings import Ruling


def publication(sides: Sequence[Side], ruling: Ruling) -> Ledgers:
    """What was said in the open stays known, whatever becomes of the move."""
    return (Ledger(ruling.published),) * len(sides)


def sequel(
    sides: Sequence[Side], side: Side, ruling: Ruling, move: Attempt, succeeded: bool
) -> Ledgers:
    """After the side's `move` is rolled."""
    plan, keyed = ruling.plan, {each.key: each for each in sides}
    made = [
        Known(
            name=argument.text,
            text=argument.text,
            source="umpire",
            public=plan.open,
            author=side
            if argument.by == "mover"
            else keyed.get(argument.party or "", side.opponent),
        )
        for argument in ruling.arguments
        if argument.ground.kind == "umpire" and argument.ground.source == argument.text
    ]
    as_ruled = move.effect == plan.effect
    if succeeded and as_ruled and (story := plan.establishes):
        made.append(Known(name=story, text=story, source="story", public=plan.open, author=side))
    counted = (a.ground.source for a in ruling.arguments if a.points and as_ruled)
    own = Ledger(tuple(made), frozenset(name for name in counted if name))
    other = Ledger(tuple(fact for fact in made if fact.public))
    return tuple(own if each is side else other for each in sides)
