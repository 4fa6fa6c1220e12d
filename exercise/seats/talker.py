"""A policy that chooses exceptions, and the words in which it argues for them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ...adjudicator import Adjudicator, Proposal
from ...adjudicator.voting.voters import NonsenseError, Transcript
from ...adjudicator.weighing.best_case import best_case
from ...agents.policies.asking import refused
from ...agents.policies.policy import ViewPolicy
from ...envs.core import Attempt, View, dice


class Speech(NamedTuple):
    text: str
    proposal: Proposal  # opened, if the exception is to be declared


class Voice(NamedTuple):
    """What takes a seat in a game that is played in words: the model, or one that only passes."""

    speaks: bool


def talks(policy: Any) -> bool:
    return isinstance(policy, ViewPolicy) and type(policy).attempts is not ViewPolicy.attempts


def chosen_attempt(policy: ViewPolicy, view: View, seed: int) -> Attempt | None:
    """The exception that takes the place of this order, by the game's own dice, if any does."""
    chances = {attempt: p for attempt, p in policy.attempts(view).items() if p}
    if not all(p > 0 for p in chances.values()) or sum(chances.values()) > 1 + 1e-5:
        raise refused(view, "gives its exceptions chances that are negative or sum to over 1")
    if refusal := next(filter(None, map(view.refusal, chances)), None):
        raise refused(view, f"tries an exception that the rules refuse: {refusal.rstrip('.')}")
    roll = dice.uniform(seed, view.turn, view.side, f"policy's exception {view.slot}")
    for attempt, chance in chances.items():
        if (roll := roll - chance) < 0:
            return attempt
    return None


def speech(
    adjudicator: Adjudicator, view: View, attempt: Attempt, log: Transcript = lambda call: None
) -> Speech | None:
    """The best supported argument, behind the first act that is read as it is meant.

    Like a person, the talker sees each reading and may try other words. None if no act will do.
    """
    case = best_case(view, attempt.effect)
    for text in map(case.words, _acts(view, attempt)):
        try:
            proposal = adjudicator.propose(view, text, log)
        except NonsenseError:
            continue
        plan = proposal.plan
        understood = plan and (plan.effect, plan.target) == attempt[:2]
        if plan and understood and plan.ground.kind != "model knowledge":  # that is, far-fetched
            if attempt.open or plan.open:
                proposal = proposal.opened(publish=not all(fact.public for fact in case.reasons))
            return Speech(text, proposal)
    return None


def _acts(view: View, attempt: Attempt) -> Iterator[str]:
    """The catalogue's examples of the effect, and then its summary, each naming the target."""
    scenario, effect = view.scenario, view.scenario.effects[attempt.effect]
    for act in (*effect.examples, effect.summary[:1].upper() + effect.summary[1:]):
        if attempt.target is None:
            yield act
            continue
        aim = scenario.target_name(attempt.target)
        named = max((name for name in scenario.targets if name in act), key=len, default=None)
        yield act.replace(named, aim) if named else f"{act.rstrip('.')} at {aim}"
