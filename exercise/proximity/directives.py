"""A line for several assets, for one that is not up yet, or for the partner, as a directive."""

import re
from dataclasses import replace

from ...adjudicator.proximity.addressing import REST, Part, parts
from ...adjudicator.proximity.menu import menu_order
from ...adjudicator.reading.questions import only_asks
from ...adjudicator.reading.reader import WhichTargetError
from ...adjudicator.reading.text import clean
from ...envs.core import IllegalMoveError, Side
from ...envs.proximity.orders import Order
from ...envs.proximity.view import ProximityView
from ..command import Chain, Directive

WAIT = Order("wait")
_DONE = re.compile(r"(done|end( (of |my |the )?turn)?)[.!]?", re.IGNORECASE)
_WAITS = re.compile(r"(\S+ )?waits?|done", re.IGNORECASE)


def read_directive(
    chain: Chain, view: ProximityView, line: str, open: bool = False
) -> Directive | None:
    """None for a line that is only the order in hand.

    Raises IllegalMoveError for a fault that shows before any of it is played.
    """
    if view.side not in chain.commands and view.scenario.orders_a_turn(view.side) == 1:
        return None
    if only_asks(line):
        return None
    done = bool(_DONE.fullmatch(clean(line)))
    found = [Part("hold", REST)] if done else parts(view.scenario, view.side, line)
    handed = any(part.handed for part in found)
    if view.final_call and (done or handed or len(found) > 1):
        raise IllegalMoveError("This is the final call, and it is yours: wait or accuse.")
    if handed and view.side not in chain.commands:
        raise IllegalMoveError(
            "You have no partner in this game. `play --partner` or the instructor can add one."
        )
    up = view.scenario.red.vehicles[view.slot or 0] if view.side is Side.RED else None
    if len(found) == 1 and not handed and found[0].asset in (None, up):
        return chain.standing_aside(view, menu_order(view, line))
    kept, lent = (_for_red if view.side is Side.RED else _for_blue)(chain, view, found)
    for slot, text in kept.items():
        try:
            order = menu_order(replace(view, slot=slot), text) if text else None
        except WhichTargetError as error:  # it is asked when the order is up
            if error.named:
                raise IllegalMoveError(f'There is no such SENTINEL as in "{text}".') from None
            order = error.order
        if order and order.kind == "accuse":
            raise IllegalMoveError("An accusation ends the game, so give it by itself.")
        if (
            refusal := order
            and (order.target or order.kind == "radar")
            and chain.refusal(view, order)
        ):
            raise IllegalMoveError(refusal)
    return Directive(text=line, kept=kept, lent=lent, open=open)


Directed = tuple[dict[int, str | None], tuple[str, ...]]


def _for_red(chain: Chain, view: ProximityView, found: list[Part]) -> Directed:
    assert view.slot is not None
    names, own = view.scenario.red.vehicles, chain.own(view)
    free = [slot for slot in chain.free_slots(view) if names[slot] in own]
    kept: dict[int, str | None] = {}
    if not any(part.asset for part in found):
        if found[0].handed:
            return dict.fromkeys(free), ()
        if len(found) > len(free):
            left = chain.spoken(names[slot] for slot in free)
            raise IllegalMoveError(f"That is {len(found)} orders, and only {left} can take one.")
        return {slot: part.text for slot, part in zip(free, found, strict=False)}, ()
    for part in found:
        if part.asset and part.asset != REST:
            slot = names.index(part.asset)
            if refusal := not part.handed and chain.not_theirs(view, part.asset):
                raise IllegalMoveError(refusal)
            if slot < view.slot:
                raise IllegalMoveError(
                    f"{part.asset} has had its order this turn. It is {names[view.slot]}'s move."
                )
            if slot in kept:
                raise IllegalMoveError(f"That gives {part.asset} two orders. It takes one a turn.")
            kept[slot] = None if part.handed else part.text
    for part in found:
        if part.asset is None:  # the line's opening words
            named = kept.get(view.slot)
            if view.slot not in kept or named:
                kept[view.slot] = f"{part.text}. {named}" if named else part.text
        elif part.asset == REST:
            for slot in free:
                if names[slot] not in part.but:
                    text = part.text.replace(REST, names[slot])
                    kept.setdefault(slot, None if part.handed else text)
    if not kept:
        raise IllegalMoveError(f"That leaves no vehicle to order. It is {names[view.slot]}'s move.")
    return dict(sorted(kept.items())), ()


def _for_blue(chain: Chain, view: ProximityView, found: list[Part]) -> Directed:
    assert view.slot is not None
    own, lent, texts, finished = chain.own(view), set[str](), [], False
    for part in found:
        if part.handed:
            lent |= (
                set(own) if part.asset in (None, REST) else {view.scenario.names.shown(part.asset)}
            )
        elif part.asset == REST or (part.asset is None and _WAITS.fullmatch(part.text)):
            finished = True
        elif not _WAITS.fullmatch(part.text):  # an asset that waits takes no order
            texts.append(part.text)
    if strange := lent - {*own, *chain.partners(view)}:
        raise IllegalMoveError(f"There is no {min(strange)}.")
    slots = range(view.slot, view.scenario.blue.orders_per_turn)
    if len(texts) > len(slots):
        raise IllegalMoveError(
            f"That is {len(texts)} orders, and Blue has {len(slots)} left this turn."
        )
    kept: dict[int, str | None] = dict(zip(slots, texts, strict=False))
    if finished or not (texts or lent):
        rest = None if lent or chain.partners(view) else str(WAIT)
        kept = dict.fromkeys(chain.free_slots(view), rest) | kept
    return kept, tuple(asset for asset in own if asset in lent)
