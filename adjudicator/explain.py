"""Proposals and rulings in words, a line at a time. They hold only what the mover knows."""

from collections.abc import Sequence

from ..envs.core import Attempt, Order, Scenario, View
from .gate import Decision
from .rulings import Argument, Clause, Ground, Plan, Proposal, Ruling

_GRADES = {
    "unpublished": "true, but private, and you did not publish it",
    "irrelevant": "true, but beside the point",
    "spent": "its fact has counted in an earlier ruling",
    "surplus": "past the three reasons that count",
}


def _ignored(clauses: Sequence[Clause], checked: bool = False) -> list[str]:
    """`checked` if the claims have yet to be held against the facts."""
    claim = "an unconfirmed claim" + ", unless a fact bears it out" * checked
    kinds = {"claim": claim, "instruction": "an instruction to the umpire"}
    return [f'Ignored as {kinds[clause.role]}: "{clause.text}"' for clause in clauses]


def outcome_lines(scenario: Scenario, name: str, target: int | None) -> list[str]:
    effect = scenario.effects[name]
    side = scenario.side(effect.side)
    return [
        f"Cost: {effect.cost} {scenario.currency(side)}, whatever the roll.",
        f"Success: {scenario.describe_change(effect.success, side, target)}.",
        f"Shortfall: {scenario.describe_change(effect.shortfall, side, target)}.",
    ]


def terms_lines(scenario: Scenario, plan: Plan) -> list[str]:
    if plan.stake:
        return scenario.describe_stake(plan.stake)
    return outcome_lines(scenario, plan.effect, plan.target)


def declaration(scenario: Scenario, proposal: Proposal) -> list[str]:
    """An open exception, as screened. Its chance and its grounds are not told."""
    screening, plan = proposal.screening, proposal.plan
    if plan is None:
        return []
    return [
        f'"{screening.action}"',
        *(f'Because: "{argument}"' for argument in screening.arguments),
        *terms_lines(scenario, plan),
    ]


def costed(view: View, order: Order) -> str:
    cost = view.scenario.order_cost(view.side, order)
    return f"{view.scenario.describe_order(order)}{f' ({cost})' if cost else ''}"


def proposal_lines(view: View, proposal: Proposal) -> list[str]:
    if proposal.answer:
        return [*proposal.answer, "That was read as a question, so nothing is played."]
    reading, plan = proposal.reading, proposal.plan
    lines = _ignored(proposal.screening.flagged, checked=plan is not None)
    if (proposal.order or plan) and (unit := view.scenario.unit_up(view)):
        lines.append(f"For {unit}.")
    if order := proposal.order:
        return [*lines, f"Read as: {costed(view, order)}.", *proposal.notes]
    if reading.order:
        read_as = Order(reading.order, reading.target, reading.manner)
        lines.append(f"Read as the order '{read_as}'.")
    if proposal.refusal:
        lines.append(proposal.refusal)
    lines += [f"Nearest: {view.scenario.effects[n].summary} ({n})." for n in proposal.nearest]
    if plan is None:
        return [*lines, "The move is not spent."]
    if plan.stake:
        return [*lines, *_action_lines(view, proposal, plan)]
    opponent = view.scenario.label(view.side.opponent)
    return [
        *lines,
        f"{'Offered instead as' if reading.order else 'Read as'} an exception, {plan.effect}: "
        f"{view.scenario.effects[plan.effect].summary}.",
        *proposal.notes,
        *outcome_lines(view.scenario, plan.effect, plan.target),
        *_story_lines(view.scenario, plan),
        f"It is open: {opponent} will see it, and may argue against it."
        if plan.open
        else f"It is secret: {opponent} is not told.",
    ]


def _action_lines(view: View, proposal: Proposal, plan: Plan) -> list[str]:
    action, *rest = declaration(view.scenario, proposal)
    rate = f"The base rate is {plan.base_rate}%, for {plan.ground.source}."
    return [
        f"Action: {action}",
        *rest,
        *proposal.notes,
        "The umpire sets the chance." if proposal.by_hand else rate,
        f"It is open. {view.scenario.audience(view.side)} may argue for or against it."
        if plan.open
        else "It is secret: no other party is told.",
    ]


def _story_lines(scenario: Scenario, plan: Plan) -> list[str]:
    if scenario.effects[plan.effect].success.kind != "story":
        return []
    if plan.establishes:
        return [f'On a success this is a fact to build on: "{plan.establishes}"']
    return ["It makes no fact: a story can establish only what your own side does to prepare."]


def _ground(ground: Ground) -> str:
    """A fact is quoted, and needs no name."""
    named = ground.source and ground.kind in ("rule", "doctrine", "precedent", "model knowledge")
    return f"{ground.kind}: {ground.source}" if named else ground.kind


def grade_words(argument: Argument) -> str:
    return _GRADES.get(argument.grade, argument.grade)


def stance_words(scenario: Scenario, argument: Argument) -> str:
    party = argument.party and scenario.label(scenario.side(argument.party))
    who = "model" if argument.by == "model" else party
    return ("For" if argument.in_favour else "Against") + f" ({who})" * bool(who)


def _argument(scenario: Scenario, argument: Argument) -> str:
    who = stance_words(scenario, argument)
    points = f"{argument.points:+d}" if argument.points else "0"
    line = f'{who}: "{argument.text}" - {grade_words(argument)}, {points}'
    return (
        line
        if argument.grade in ("unproven", "surplus")
        else f"{line} [{_ground(argument.ground)}]"
    )


def ruling_lines(scenario: Scenario, ruling: Ruling, numbered: bool = False) -> list[str]:
    """With `numbered`, each reason has the number by which an umpire grants it."""
    plan = ruling.plan
    lines = [f'Ruling on "{ruling.summary}"{"" if plan.stake else f": {plan.effect}"}.']
    for number, argument in enumerate(ruling.arguments, start=1):
        lines.append(f"{number}. " * numbered + _argument(scenario, argument))
        if (passage := argument.ground.passage) and passage.rstrip(".") != argument.text.rstrip(
            "."
        ):
            label = "Passage" if argument.ground.kind in ("rule", "doctrine") else "Fact"
            lines.append(f'  {label}: "{passage}"')
    lines += [f'Published: "{fact.text}"' for fact in ruling.published]
    steps = f"{ruling.points:+d} step{'s' * (abs(ruling.points) != 1)}"
    return [
        *lines,
        *_ignored(ruling.ignored),
        f"Chance: {ruling.percent}%, from a base rate of {plan.base_rate}% [{_ground(plan.ground)}]"
        f" and {steps if ruling.points else 'no net step'} for the arguments.",
        *terms_lines(scenario, plan),
        *([f"Staff assessment (model's wording): {ruling.reason}"] if ruling.reason else []),
    ]


def decision_line(scenario: Scenario, decision: Decision, move: object) -> str:
    if decision.kind == "unreviewed":
        return "Unreviewed: this game has no umpire."
    if decision.kind == "precedent":
        return "Goes ahead under an approved precedent."
    if decision.outcome and not isinstance(move, Order):
        what = f"overrides it: {decision.outcome}"
    elif decision.kind == "accept":
        what = "accepts it"
    elif isinstance(move, Attempt) and move.stake:
        what = f"makes the chance {move.chance:.0%}"
    elif isinstance(move, Attempt):
        where = f" at {scenario.target_name(move.target)}" if move.target else ""
        what = f"makes it {move.effect}{where}, with a chance of {move.chance:.0%}"
    else:
        what = f"makes it the order '{move}'"
    if decision.grant:
        what = f"grants reason {', '.join(map(str, decision.grant))}, and {what}"
    return f"Umpire {decision.umpire} {what}. Reason: {decision.reason}"
