"""From a reading to what it comes to here: a legal order, a plan for an exception, or a refusal."""

from typing import Any

from ..envs import Attempt, Order, Side, View
from ..envs.catalogue import FalseContact
from ..envs.position import Range, Red
from .examples import UNLISTED, Examples
from .panel import Answer, Panel, Question
from .precedents import Precedent
from .recall import Recall
from .rulings import Ground, Plan, Proposal, Reading, Screening
from .weighing.stories import established

# Probabilities that an act is impossible. A far-fetched one gets a roll, at a poor rate, unless
# a precedent vouches for it.
IMPOSSIBLE_FROM, UNVOUCHED_FROM, FAR_FETCHED_FROM = 0.8, 0.5, 0.25
FAR_FETCHED_RATE = 17
UNLISTED_FROM, FITS_FROM = 0.3, 0.45  # probabilities of no effect, and of the likeliest
FAMILIAR_FROM = 0.3  # cosine with the nearest example of any effect
NO_ECM = "ECM cannot go with an exception, and stays off."


def catalogue_ground(view: View, effect: str) -> Ground:
    summary = view.scenario.effects[effect].summary
    return Ground(kind="rule", source=f"effect catalogue, {effect}", passage=summary)


def propose_order(
    panel: Panel, recall: Recall, view: View, screening: Screening, reading: Reading
) -> Proposal:
    """The order if it is legal; else its reason, and any effect that can stand in for it."""
    assert reading.order
    order = Order(reading.order, None if reading.order == "close" else reading.target, reading.ecm)
    base = Proposal(screening=screening, reading=reading)
    refusal = order_refusal(view, order, reading.target)
    if refusal is None:
        return base.model_copy(update={"order": order})
    base = base.model_copy(update={"refusal": refusal})
    too_early = order.kind == "evade" and view.turn < view.scenario.blue.evade.from_turn
    if order_refusal(view, order._replace(ecm=False), reading.target) and not too_early:
        for name, effect in view.scenario.effects.items():
            if effect.replaces == order.kind:
                offer = _planned(view, base, name, reading.confidence)
                if offer.plan:
                    match = recall.governing(panel, view.side, screening.action, name)
                    if match and match.effect == name:
                        offer = _under(match, offer)
                    return offer.noting(*[NO_ECM] * order.ecm)
    return base


def order_refusal(view: View, order: Order, target: int | None) -> str | None:
    """Why an order cannot be given. `close` takes no number, so one that was named is checked."""
    if order.kind == "close" and isinstance(view.own, Red) and view.slot is not None:
        place = view.own.places[view.slot]
        if place.range == Range.SHADOWING and target not in (None, place.sentinel):
            name = view.scenario.red.vehicles[view.slot]
            return f"{name} is {place}, and can go close to that SENTINEL only."
    return view.refusal(order)


def _doubt(act: Answer) -> int:
    return sum(act["impossible"] >= p for p in (FAR_FETCHED_FROM, UNVOUCHED_FROM, IMPOSSIBLE_FROM))


def _fitting(effect: Answer) -> str | None:
    """To roll an act as the wrong effect is worse than to ask for other words."""
    sure = effect[UNLISTED] < UNLISTED_FROM and effect.confidence >= FITS_FROM
    return effect.best if sure else None


def judge_exception(
    panel: Panel, examples: Examples, view: View, action: str
) -> tuple[Answer, Answer]:
    """Whether an act is possible, and which effect it comes to."""
    fields = {"side": view.side.label, "text": examples.for_model(action)}
    effects = examples.effect(view.side, action)
    words = {name: ["other" if name == UNLISTED else name] for name in effects["classifier"]}
    verdicts = {"possible": ["realistic"], "impossible": ["impossible"]}
    act, effect = panel.ask(
        Question("act", fields, verdicts, examples.act(view.side, action), decides=_doubt),
        Question("effect", fields, words, effects, decides=_fitting),
    )
    return act, effect


def propose_exception(
    panel: Panel,
    examples: Examples,
    recall: Recall,
    view: View,
    screening: Screening,
    reading: Reading,
) -> Proposal:
    base = Proposal(screening=screening, reading=reading)

    def refused(why: str, **more: Any) -> Proposal:
        return base.model_copy(update={"refusal": why, **more})

    if not examples.has_effects(view.side):
        return refused(f"This scenario gives {view.side.label} standard orders only.")
    if view.final_call:
        return refused("This is the final call: wait or accuse.")
    act, effect = judge_exception(panel, examples, view, screening.action)
    doubt, familiarity = act["impossible"], examples.familiarity(view.side, screening.action)
    fits = _fitting(effect) is not None and familiarity >= FAMILIAR_FROM
    believed = fits and doubt < UNVOUCHED_FROM
    read_as = effect.best if believed else None
    if match := recall.governing(panel, view.side, screening.action, read_as):
        return _under(match, _planned(view, base, match.effect, reading.confidence))
    if doubt >= IMPOSSIBLE_FROM:
        return refused(
            "That cannot be done in the real world, so it gets no roll.", impossible=True
        )
    if not fits:
        ranked = sorted(effect.keys() - {UNLISTED}, key=lambda name: (-effect[name], name))
        return refused("That fits no effect in the catalogue.", nearest=tuple(ranked[:3]))
    proposal = _planned(
        view, base, effect.best, min(reading.confidence, effect.confidence, 1 - doubt)
    )
    if doubt < FAR_FETCHED_FROM:
        return proposal
    rate = min(FAR_FETCHED_RATE, view.scenario.effects[effect.best].base_rate)
    ground = Ground(kind="model knowledge", source="the act seems far-fetched")
    return proposal.replanned(base_rate=rate, ground=ground)


def _under(precedent: Precedent, proposal: Proposal) -> Proposal:
    ground = Ground(kind="precedent", source=str(precedent.id), passage=precedent.rationale)
    return proposal.replanned(base_rate=precedent.base_rate, ground=ground)


def _planned(view: View, base: Proposal, name: str, confidence: float) -> Proposal:
    effect, sentinel, notes = view.scenario.effects[name], None, []
    if effect.needs_sentinel and (sentinel := base.reading.target) is None:
        sentinel = _obvious_sentinel(view, isinstance(effect.success, FalseContact))
        notes.append(f"No one SENTINEL was named, so this is aimed at SENTINEL-{sentinel}.")
    if refusal := view.refusal(Attempt(name, sentinel, effect.base_rate / 100)):
        return base.model_copy(update={"refusal": refusal})
    story = effect.success.kind == "story"
    plan = Plan(
        effect=name,
        sentinel=sentinel,
        open=effect.open,
        base_rate=effect.base_rate,
        ground=catalogue_ground(view, name),
        establishes=established(base.screening.action, view.side) if story else None,
        confidence=round(confidence, 3),
    )
    return base.model_copy(update={"plan": plan, "notes": tuple(notes)})


def _obvious_sentinel(view: View, elsewhere: bool) -> int:
    """Where the side's attention is or, for a decoy, where it is not."""
    if view.side is Side.BLUE:
        return view.approaches[-1].sentinel if view.approaches else 1
    assert isinstance(view.own, Red) and view.own.target
    here = view.own.places[view.slot or 0].sentinel or view.own.target
    others = [k for k in view.scenario.sentinels if k not in (here, view.own.target)]
    return others[0] if elsewhere and others else here
