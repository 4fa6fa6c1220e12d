"""Reading a line by code alone: a standard order, orders for several assets, or an answer."""

from dataclasses import replace

from ...adjudicator.explain import costed
from ...adjudicator.reading.reader import WhichTargetError, reader_of
from ...adjudicator.reading.text import clean
from ...adjudicator.rulings import Proposal
from ...envs.core import IllegalMoveError, Order, Side, View
from ..command import Chain, Directive, Offer, Said
from ..record.history import History


def lacking(history: History, side: Side) -> Order | None:
    """The order for which the side has just been asked to name a target."""
    latest = history.notes.latest.get(side, {})
    if history.said and latest.get("type") == "offer":
        return Offer.model_validate(latest["offer"]).needs
    if history.said and latest.get("type") == "proposal":
        kind, said = latest["proposal"]["reading"].get("needs"), history.said
        manner = said.manner or reader_of(history.scenario).manner_in(side, clean(said.text))
        return kind and Order(kind, None, manner)
    return None


def refused(said: Said, error: IllegalMoveError) -> Offer:
    needs = error.order if isinstance(error, WhichTargetError) else None
    needs = needs and needs._replace(manner=needs.manner or said.manner)
    return Offer(text=said.text, lines=(f"{error} The move is not spent.",), needs=needs)


def _in_manner(view: View, order: Order, manner: str) -> tuple[Order, list[str]]:
    """The order in the manner that was asked for beside it, or else why it is not."""
    if not manner or order.manner:
        return order, []
    reader, varied = reader_of(view.scenario), order._replace(manner=manner)
    if varied not in view.orders:
        return order, [reader.without(manner, f"'{order}'")]
    if refusal := view.refusal(varied):
        return order, [f"{reader.manner_name(manner)} stays off. {refusal}"]
    return varied, []


def as_meant(view: View, said: Said, proposal: Proposal) -> Proposal:
    """The model's reading, with what the player chose beside the words."""
    if proposal.order:
        order, notes = _in_manner(view, proposal.order, said.manner)
        return proposal.model_copy(update={"order": order}).noting(*notes)
    note = reader_of(view.scenario).without(said.manner)
    if proposal.plan and said.manner and note not in proposal.notes:
        proposal = proposal.noting(note)
    return proposal.opened() if said.open else proposal


def order_offer(chain: Chain, view: View, said: Said) -> Offer | None:
    """None unless the words are a standard order, as the menu spells it."""
    reader = reader_of(view.scenario)
    if (order := reader.typed_order(view, said.text)) is None:
        if reader.only_names(said.text):  # the model would have to guess the order
            refusal = f"That names a {reader.noun}, but no order. Say what is to be done."
            raise IllegalMoveError(reader.shown(refusal))
        return None
    if not_theirs := chain.refusal(view, order):
        raise IllegalMoveError(not_theirs)
    order, notes = _in_manner(view, order, said.manner)
    whose = [f"For {unit}."] if (unit := view.scenario.unit_up(view)) else []
    lines = (*whose, f"Read as: {costed(view, order)}.", *notes)
    return Offer(text=said.text, order=order, lines=lines)


def directive_offer(
    chain: Chain, view: View, said: Said, directive: Directive, model: bool
) -> Offer:
    """Each plain part is kept as the very order that is shown, since it is not shown again."""
    kept, lines, reader = dict(directive.kept), [], reader_of(view.scenario)
    for slot, text in directive.kept.items():
        who = chain.unit(view, slot) or f"Order {slot + 1}"
        then = replace(view, slot=slot)
        if (earlier := chain.kept.get(slot)) and earlier.text:
            lines.append(f'No longer kept: "{earlier.text}"')
        try:
            order = reader.typed_order(then, text) if text else None
        except WhichTargetError as error:
            asked = reader.shown(f"You are asked which {reader.noun} when it is up.")
            lines.append(f"{who}: {error.order.kind}. {asked}")
            continue
        if text is None:
            lines.append(f"{who}: left to your partner.")
        elif order:
            order, notes = _in_manner(then, order, said.manner)
            kept[slot] = str(order)
            lines.append(" ".join([f"{who}: {costed(view, order)}.", *notes]))
        else:
            fate = "is read when it is up" if model else "goes to the umpire when it is up"
            lines.append(f'{who}: "{text}" {fate}.')
    if directive.lent:
        lines.append(f"Your partner has {chain.spoken(directive.lent)} for this turn.")
    if (unit := view.scenario.unit_up(view)) and view.slot not in kept:
        lines.append(f"{unit} comes first, and has no order yet.")
    meant = {"text": said.text, "kept": kept, "publish": said.publish, "manner": said.manner}
    return Offer(text=said.text, directive=directive.model_copy(update=meant), lines=tuple(lines))
