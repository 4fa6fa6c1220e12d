"""From a reading to what it comes to here: a legal order, a plan for an exception, or a refusal."""

from typing import Any

from ...envs.core import Attempt, View
from ..precedents.matching import Matcher
from ..precedents.store import Precedent
from ..rulings import Ground, Plan, Proposal, Reading, Screening
from ..voting.voters import Answer, Question, Voters
from ..weighing.stories import established
from .examples import Examples
from .reader import UNLISTED, reader_of

# Probabilities that an act is impossible. A far-fetched one gets a roll, at a poor rate, unless
# a precedent vouches for it.
IMPOSSIBLE_FROM, UNVOUCHED_FROM, FAR_FETCHED_FROM = 0.8, 0.5, 0.25
FAR_FETCHED_RATE = 17
UNLISTED_FROM, FITS_FROM = 0.3, 0.45  # probabilities of no effect, and of the likeliest
FAMILIAR_FROM = 0.3  # cosine with the nearest example of any effect


def catalogue_ground(view: View, effect: str) -> Ground:
    summary = view.scenario.effects[effect].summary
    return Ground(kind="rule", source=f"effect catalogue, {effect}", passage=summary)


def propose_order(
    voters: Voters, matcher: Matcher, view: View, screening: Screening, reading: Reading
) -> Proposal:
    """The order if it is legal; else its reason, and any effect that can stand in for it."""
    reader, base = reader_of(view.scenario), Proposal(screening=screening, reading=reading)
    order, refusal = reader.order_read(view, reading)
    if refusal is None:
        return base.model_copy(update={"order": order})

    base = base.model_copy(update={"refusal": refusal})
    if reader.replaceable(view, reading):
        for name, effect in view.scenario.effects_of(view.side).items():
            if effect.replaces == order.kind:
                offer = _planned(view, base, name, reading.confidence)
                if offer.plan:
                    match = matcher.governing(voters, view.side, screening.action, name)
                    if match and match.effect == name:
                        offer = _under(match, offer)
                    return offer.noting(*[reader.without(order.manner)] * bool(order.manner))
    return base


def _doubt(act: Answer) -> int:
    return sum(act["impossible"] >= p for p in (FAR_FETCHED_FROM, UNVOUCHED_FROM, IMPOSSIBLE_FROM))


def _fitting(effect: Answer) -> str | None:
    """To roll an act as the wrong effect is worse than to ask for other words."""
    sure = effect[UNLISTED] < UNLISTED_FROM and effect.confidence >= FITS_FROM
    return effect.best if sure else None


def judge_exception(
    voters: Voters, examples: Examples, view: View, action: str
) -> tuple[Answer, Answer]:
    """Whether an act is possible, and which effect it comes to."""
    fields = {"side": view.side.label, "text": examples.for_model(action)}
    effects = examples.effect(view.side, action)
    words = {name: ["other" if name == UNLISTED else name] for name in effects["classifier"]}
    verdicts = {"possible": ["realistic"], "impossible": ["impossible"]}
    act, effect = voters.ask(
        Question("act", fields, verdicts, examples.act(view.side, action), decides=_doubt),
        Question("effect", fields, words, effects, decides=_fitting),
    )
    return act, effect


def propose_exception(
    voters: Voters,
    examples: Examples,
    matcher: Matcher,
    view: View,
    screening: Screening,
    reading: Reading,
) -> Proposal:
    base = Proposal(screening=screening, reading=reading)

    def refused(why: str, **more: Any) -> Proposal:
        return base.model_copy(update={"refusal": why, **more})

    if not examples.has_effects(view.side):
        return refused(f"This scenario gives {view.label} standard orders only.")
    if closed := examples.reader.no_exceptions(view):
        return refused(closed)
    act, effect = judge_exception(voters, examples, view, screening.action)
    doubt, familiarity = act["impossible"], examples.familiarity(view.side, screening.action)
    fits = _fitting(effect) is not None and familiarity >= FAMILIAR_FROM
    believed = fits and doubt < UNVOUCHED_FROM
    read_as = effect.best if believed else None
    if match := matcher.governing(voters, view.side, screening.action, read_as):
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
    reader = reader_of(view.scenario)
    effect, target, notes = view.scenario.effects[name], None, []
    if effect.aimed and (target := base.reading.target) is None:
        target = reader.obvious_target(view, effect)
        aim = view.scenario.target_name(target)
        notes.append(f"No one {reader.noun} was named, so this is aimed at {aim}.")
    if refusal := view.refusal(Attempt(name, target, effect.base_rate / 100)):
        return base.model_copy(update={"refusal": refusal})
    story = effect.success.kind == "story"
    plan = Plan(
        effect=name,
        target=target,
        open=effect.open,
        base_rate=effect.base_rate,
        ground=catalogue_ground(view, name),
        establishes=established(reader, base.screening.action, view.side) if story else None,
        confidence=round(confidence, 3),
    )
    return base.model_copy(update={"plan": plan, "notes": tuple(notes)})
