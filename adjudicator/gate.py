"""The umpire's gate: which rulings wait, and what an umpire's decision makes of one."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from ..envs.core import Attempt, IllegalMoveError, Order, View
from ..envs.core.stakes import Stake
from ..envs.files import Chance, Line, Section
from ..envs.hybrid import MAX_MOVE_CHARACTERS
from .rulings import Ruling


class Decision(Section):
    """What became of a ruling at the gate.

    `accept` lets it stand. `change` alters its effect, target or chance, grants unproven reasons,
    or makes it a standard order. `override` sets the `outcome` with no roll. `precedent` and
    `unreviewed` mean that no umpire saw it: it followed an approved precedent, or the game has no
    umpire.
    """

    kind: Literal["accept", "change", "override", "precedent", "unreviewed"]
    umpire: Line = ""
    reason: str = Field(default="", max_length=MAX_MOVE_CHARACTERS)
    effect: Line | None = None
    target: int | None = None
    chance: Chance | None = None
    order: Order | None = None
    outcome: Literal["success", "shortfall", "refused"] | None = None
    grant: tuple[int, ...] = ()  # the reasons' numbers, from 1
    once: bool = False  # set no precedent
    # For an action in a matrix game. Each replaces what its draft has.
    result: Line | None = None
    steps: dict[Line, int] | None = None  # by track. Those that are not named stay as drafted
    conflicts: tuple[Line, ...] | None = None  # parties
    supersedes: tuple[int, ...] | None = None  # which of the draft's facts, from 1

    @model_validator(mode="after")
    def _complete(self) -> Self:
        changes = (self.effect, self.target, self.chance, self.order)
        changed = any(change is not None for change in changes) or bool(self.grant) or self.restakes
        if self.by_umpire and not self.umpire.strip():
            raise ValueError("a decision needs the umpire's name")
        if self.by_umpire and not self.reason.strip():
            raise ValueError("a decision needs a reason")
        if self.kind == "change" and not changed:
            raise ValueError(
                "say what to change: the effect, the target, the chance, the order, or a grant"
            )
        if (self.kind == "override") != (self.outcome is not None):
            raise ValueError("an override, and only that, sets success, shortfall or refused")
        if changed and self.kind not in ("change", "override"):
            raise ValueError("to alter a ruling, use change")
        return self

    @property
    def restakes(self) -> bool:
        return (self.result, self.steps, self.conflicts, self.supersedes) != (None,) * 4

    @property
    def by_umpire(self) -> bool:
        return self.kind in ("accept", "change", "override")


def holds(ruling: Ruling, min_confidence: float) -> list[str]:
    """What is missing before a ruling may go ahead without an umpire."""
    missing = []
    if ruling.plan.stake:
        missing.append("No precedent covers an action in a matrix game.")
    elif ruling.plan.ground.kind != "precedent":
        missing.append("First instance: no approved precedent covers this move.")
    if ruling.plan.confidence < min_confidence:
        missing.append(f"Low confidence ({ruling.plan.confidence:.0%}) in the effect chosen.")
    missing += [
        f'Low confidence ({a.confidence:.0%}) in the grade "{a.grade}" for: {a.text}'
        for a in ruling.arguments
        if a.confidence < min_confidence
    ]
    if any(argument.grantable for argument in ruling.arguments):
        missing.append("A reason is unproven. It earns nothing unless you grant it.")
    return missing


def decided_move(view: View, drafted: Attempt | None, decision: Decision) -> Order | Attempt | None:
    """The move that a decision makes of a draft; None if it is refused.

    An umpire works within the catalogue and its caps too: anything else is an IllegalMoveError.
    """
    if decision.outcome == "refused":
        return None
    move = decision.order or _attempt(view, drafted, decision)
    if refusal := view.refusal(move):
        raise IllegalMoveError(refusal)
    return move


def _attempt(view: View, drafted: Attempt | None, decision: Decision) -> Attempt:
    if drafted and drafted.stake:
        if decision.effect not in (None, drafted.effect) or decision.target is not None:
            raise IllegalMoveError("A matrix game has no effects and no targets.")
        stake = _restaked(view, drafted.stake, decision)
        return drafted._replace(chance=_chance(decision, drafted.chance), stake=stake)
    if decision.restakes:
        raise IllegalMoveError("Only a matrix game's action has a result, tracks and conflicts.")
    name = decision.effect or (drafted.effect if drafted else "")
    if name not in view.scenario.effects:
        own = view.scenario.effects_of(view.side)
        raise IllegalMoveError(f"Name an order, or one of these effects: {', '.join(own)}.")
    effect = view.scenario.effects[name]
    target = decision.target
    if target is None and drafted and effect.aimed:
        target = drafted.target
    usual = drafted.chance if drafted and drafted.effect == name else effect.base_rate / 100
    open = effect.open or bool(drafted and drafted.open)
    return view.scenario.attempt_type(name, target, _chance(decision, usual), open)


def _chance(decision: Decision, usual: float) -> float:
    if decision.outcome:
        return float(decision.outcome == "success")
    return usual if decision.chance is None else decision.chance


def _restaked(view: View, stake: Stake, decision: Decision) -> Stake:
    """What the draft's result would have superseded does not follow from a reworded one."""
    steps = dict(stake.steps) | (decision.steps or {})
    changes: dict[str, Any] = {"steps": tuple(step for step in steps.items() if step[1])}
    if decision.result is not None:
        changes |= {"result": decision.result.rstrip("."), "clash": None, "overturns": ()}
    if decision.supersedes is not None:
        numbered = dict(enumerate(stake.overturns, start=1))
        if strange := set(decision.supersedes) - numbered.keys():
            raise IllegalMoveError(f"The draft supersedes no fact number {min(strange)}.")
        changes["overturns"] = tuple(numbered[n] for n in sorted(set(decision.supersedes)))
    if decision.conflicts is not None:
        changes["conflicts"] = tuple(view.scenario.side(name).key for name in decision.conflicts)
    return stake.model_copy(update=changes)
