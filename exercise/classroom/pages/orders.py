"""A seat's buttons, and its turn so far if it has several orders or a partner."""

from typing import Any

from ....envs.core import Order, View
from ...presentation import Presentation
from ...record.history import History
from ...review.narrative import move_words

STANDING_ASIDE = "Your assets do no more this turn. Your partner takes the orders that are left."


def order_buttons(history: History, view: View, shows: Presentation) -> list[dict[str, Any]]:
    """The standard orders and cards by kind. Each is legal, or has the reason why not."""
    if view.slot is None:
        return []
    scenario, boxed = view.scenario, shows.box and shows.box.manner
    every = {order: order for order in view.orders}  # as the game's own type of order

    def choice(order: Order) -> dict[str, Any]:
        words = {"payoff": shows.payoff(view, order), "warning": shows.warning(view, order)}
        return {"order": str(order)} | words

    def button(order: Order) -> dict[str, Any]:
        refusal = view.refusal(order)
        varied = every.get(Order(order.kind, order.target, boxed)) if boxed else None
        return ({"order": str(order)} if refusal else choice(order)) | {
            "label": shows.button_label(order),
            "target": order.target and scenario.target_name(order.target),
            "refusal": refusal,
            "partners": history.chain.refusal(view, order) is not None,
            "ticked": choice(varied) if varied and not view.refusal(varied) else None,
        }

    def group(orders: list[Order]) -> dict[str, Any]:
        title, help = shows.order_group(orders[0])
        costs = {scenario.order_cost(view.side, order) for order in orders}
        buttons = [button(order) for order in orders]
        for each, order in zip(buttons, orders, strict=True) if len(costs) > 1 else ():
            each["cost"] = scenario.order_cost(view.side, order)
        return {
            "kind": orders[0].kind,
            "title": title,
            "cost": costs.pop() if len(costs) == 1 else "",
            "help": STANDING_ASIDE if history.chain.standing_aside(view, orders[0]) else help,
            "buttons": buttons,
        }

    kinds: dict[str, list[Order]] = {}
    for order in every:
        if order.manner != boxed and shows.offered(view, order):
            kinds.setdefault(order.kind, []).append(order)
    return [group(orders) for orders in kinds.values()]


def turn_data(history: History, view: View, shows: Presentation) -> dict[str, Any] | None:
    """None for a side with one order a turn and no partner, and off the side's turn."""
    chain, count = history.chain, view.scenario.orders_this_turn(view)
    shared = view.side in chain.commands
    if view.slot is None or view.final_call or (count == 1 and not shared):
        return None
    units, own = [shows.slot(view, slot)[0] for slot in range(count)], chain.own(view)
    unit = units[view.slot]
    mine = [slot for slot in chain.free_slots(view) if units[slot] in (None, *own)]
    assets = [str(units[slot]) for slot in mine] if unit else own
    several = len(mine) > 1 and len(assets) > 1
    return {
        "unit": unit,
        "has_assets": bool(own),
        "slots": [_slot(history, view, slot, shows) for slot in range(count)],
        "hand_over": shared and (unit or "the rest"),
        "may_finish": len(mine) > 1 and bool(own) and bool(unit or not chain.partners(view)),
        "example": shows.several_orders(view.side, assets) if several else "",
    }


def _slot(history: History, view: View, slot: int, shows: Presentation) -> dict[str, str]:
    chain, (unit, where) = history.chain, shows.slot(view, slot)
    assert view.slot is not None
    if slot < view.slot:
        played = [played for played in history.moves if played.side is view.side][slot - view.slot]
        words = move_words(view.scenario, played)
        state, text = "given", f"{'Partner' if played.by_partner else 'You'}: {words}"
    elif (kept := chain.kept.get(slot)) and kept.text:
        state, text = "kept", f"Kept: {_kept(view, kept.text)}"
    elif unit in chain.partners(view) or (kept and kept.text is None):
        state, text = "partner", "Your partner's"
    elif slot == view.slot:
        state, text = "now", "Yours, now"
    else:
        left = not unit and chain.partners(view)
        state, text = "later", "Yours, or else your partner's" if left else "Yours, later"
    return {"name": unit or f"Order {slot + 1}", "where": where, "state": state, "text": text}


def _kept(view: View, text: str) -> str:
    order = next((order for order in view.orders if str(order) == text), None)
    return view.scenario.describe_order(order) if order else text
