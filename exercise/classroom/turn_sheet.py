"""What a seat with several assets, or with a partner, is shown of its own turn."""

from typing import Any

from ...envs.core import Side, View
from ...envs.describe import describe_order
from ...envs.proximity.position import Red
from ..command import spoken
from ..record.history import History
from ..review.narrative import move_words


def turn_sheet(history: History, view: View) -> dict[str, Any] | None:
    """None for a side with one order a turn and no partner, and off the side's turn."""
    chain, count = history.chain, view.scenario.orders_a_turn(view.side)
    shared = view.side in chain.commands
    if view.slot is None or view.final_call or (count == 1 and not shared):
        return None
    vehicles, red = view.scenario.red.vehicles, view.side is Side.RED
    own = chain.own(view)
    mine = [slot for slot in chain.free_slots(view) if not red or vehicles[slot] in own]
    return {
        "slots": [_slot(history, view, slot) for slot in range(count)],
        "hand_over": shared and (vehicles[view.slot] if red else "the rest"),
        "may_finish": len(mine) > 1 and (red or not chain.partners(view)),
        "example": _example([vehicles[slot] for slot in mine] if red else list(own), len(mine)),
    }


def _slot(history: History, view: View, slot: int) -> dict[str, str]:
    chain, own = history.chain, view.own
    name, where, theirs = f"Order {slot + 1}", "", False
    if isinstance(own, Red):
        name, where = view.scenario.red.vehicles[slot], str(own.places[slot])
        theirs = name in chain.partners(view)
    assert view.slot is not None
    if slot < view.slot:
        played = history.moves[slot - view.slot]
        words = move_words(played)
        state, text = "given", f"{'Partner' if played.by_partner else 'You'}: {words}"
    elif (kept := chain.kept.get(slot)) and kept.text:
        state, text = "kept", f"Kept: {_kept(view, kept.text)}"
    elif theirs or (kept and kept.text is None):
        state, text = "partner", "Your partner's"
    elif slot == view.slot:
        state, text = "now", "Yours, now"
    else:
        left = view.side is Side.BLUE and chain.partners(view)
        state, text = "later", "Yours, or else your partner's" if left else "Yours, later"
    return {"name": name, "where": where, "state": state, "text": text}


def _kept(view: View, text: str) -> str:
    order = next((order for order in view.orders if str(order) == text), None)
    return describe_order(order) if order else text


def _example(assets: list[str], orders: int) -> str:
    if orders < 2 or len(assets) < 2:
        return ""
    if assets[0].startswith("SENTINEL"):
        return f"{spoken(assets[:2])} search"
    return f"{assets[0]} holds and {assets[1]} shadows SENTINEL-1"
