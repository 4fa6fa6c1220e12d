"""Reading a line by code alone: a standard order, orders for several assets, or an answer."""

import re
from dataclasses import replace

from ...adjudicator import Proposal, mentions
from ...adjudicator.asset_names import AND, NUMBER, value
from ...adjudicator.explain import costed
from ...adjudicator.propose import NO_ECM
from ...adjudicator.references import with_target
from ...adjudicator.text import clean
from ...envs import IllegalMoveError, Order, Side, View
from ..command import Chain, Directive, Offer, Said, spoken
from ..history import History
from ..menu import WhichSentinelError, menu_order

_NAME = rf"(?:SENTINEL-\d{{1,4}}|{NUMBER})"
_ANSWER = rf"""(?:(?:ok(?:ay)?|oh|sorry|use|with|at|on|it's|i\ meant?|make\ it|that's)\W+)*
    (?P<names> (?> {_NAME} (?:{AND}{_NAME})* ) )
    (?P<ecm> \W+ (?:with\ |and\ )? (?:ecm|jam(?:ming)?) )?
    (?: (?:\W+(?:please|then|thanks))? \W*
      | (?P<more> (?:[,;.]\ ?|\ (?:and|then|because)\ ) .+ ) )"""


def lacking(history: History, side: Side) -> Order | None:
    """The order for which the side has just been asked to name a SENTINEL."""
    latest = history.notes.latest.get(side, {})
    if history.said and latest.get("type") == "offer":
        return Offer.model_validate(latest["offer"]).needs
    if history.said and latest.get("type") == "proposal":
        kind, said = latest["proposal"]["reading"].get("needs"), history.said
        jams = side is Side.RED and bool(said.ecm or mentions.jamming(clean(said.text)))
        return kind and Order(kind, None, jams)
    return None


def _answer(text: str) -> re.Match[str] | None:
    """More words may follow a bare number. After a name, they make a move of their own."""
    for spelling in (clean(text), clean(text).rstrip(".!") + " one"):  # as in "the third"
        found = re.fullmatch(_ANSWER, mentions.standard_names(spelling), re.I | re.X)
        if found and not (found["more"] and found["names"].startswith("SENTINEL")):
            return found
    return None


def completed(view: View, order: Order, text: str) -> str | None:
    """The line that an answer such as "3" or "S1 and S2" makes. None if it is no answer."""
    if (answer := _answer(with_target(view, text))) is None:
        return None
    numbers, jams = re.findall(NUMBER, answer["names"], re.I | re.X), order.ecm or answer["ecm"]
    orders = (f"{order.kind} {value(number)}{' ecm' if jams else ''}" for number in numbers)
    return ", ".join(orders) + (answer["more"] or "")


def refused(said: Said, error: IllegalMoveError) -> Offer:
    needs = error.order if isinstance(error, WhichSentinelError) else None
    needs = needs and needs._replace(ecm=needs.ecm or said.ecm)
    return Offer(text=said.text, lines=(f"{error} The move is not spent.",), needs=needs)


def _jammed(view: View, order: Order, ecm: bool) -> tuple[Order, list[str]]:
    """The order with the ECM that was asked for beside it, or else why it has none."""
    if not ecm or order.ecm:
        return order, []
    jamming = order._replace(ecm=True)
    if jamming not in view.orders:
        return order, [f"ECM cannot go with '{order}', and stays off."]
    refusal = view.refusal(jamming)
    return (order, [f"ECM stays off. {refusal}"]) if refusal else (jamming, [])


def as_meant(view: View, said: Said, proposal: Proposal) -> Proposal:
    """The model's reading, with what the player chose beside the words."""
    if proposal.order:
        order, notes = _jammed(view, proposal.order, said.ecm)
        return proposal.model_copy(update={"order": order}).noting(*notes)
    if proposal.plan and said.ecm and NO_ECM not in proposal.notes:
        proposal = proposal.noting(NO_ECM)
    return proposal.opened() if said.open else proposal


def order_offer(chain: Chain, view: View, said: Said) -> Offer | None:
    """None unless the words are a standard order, as the menu spells it."""
    if (order := menu_order(view, said.text)) is None:
        if (name := _answer(said.text)) and not name[
            "more"
        ]:  # the model would have to guess the order
            raise IllegalMoveError("That names a SENTINEL, but no order. Say what is to be done.")
        return None
    if refusal := chain.refusal(view, order):
        raise IllegalMoveError(refusal)
    order, notes = _jammed(view, order, said.ecm)
    vehicles = view.scenario.red.vehicles
    whose = [f"For {vehicles[view.slot or 0]}."] if view.side is Side.RED and vehicles[1:] else []
    lines = (*whose, f"Read as: {costed(view, order)}.", *notes)
    return Offer(text=said.text, order=order, lines=lines)


def directive_offer(
    chain: Chain, view: View, said: Said, directive: Directive, model: bool
) -> Offer:
    """Each plain part is kept as the very order that is shown, since it is not shown again."""
    kept, lines = dict(directive.kept), []
    for slot, text in directive.kept.items():
        who = view.scenario.red.vehicles[slot] if view.side is Side.RED else f"Order {slot + 1}"
        then = replace(view, slot=slot)
        if (earlier := chain.kept.get(slot)) and earlier.text:
            lines.append(f'No longer kept: "{earlier.text}"')
        try:
            order = menu_order(then, text) if text else None
        except WhichSentinelError as error:
            lines.append(f"{who}: {error.order.kind}. You are asked which SENTINEL when it is up.")
            continue
        if text is None:
            lines.append(f"{who}: left to your partner.")
        elif order:
            order, notes = _jammed(then, order, said.ecm)
            kept[slot] = str(order)
            lines.append(" ".join([f"{who}: {costed(view, order)}.", *notes]))
        else:
            fate = "is read when it is up" if model else "goes to the umpire when it is up"
            lines.append(f'{who}: "{text}" {fate}.')
    if directive.lent:
        lines.append(f"Your partner has {spoken(directive.lent)} for this turn.")
    if view.side is Side.RED and view.slot not in kept:
        lines.append(
            f"{view.scenario.red.vehicles[view.slot or 0]} comes first, and has no order yet."
        )
    meant = {"text": said.text, "kept": kept, "publish": said.publish, "ecm": said.ecm}
    return Offer(text=said.text, directive=directive.model_copy(update=meant), lines=tuple(lines))
