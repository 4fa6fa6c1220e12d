"""What a player's decisions cost against the equilibrium, and how predictable the player is."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...agents.solver.memory import check_scenario
from ...agents.solver.stored_solutions import known_solution
from ...envs.core import Attempt, InputError, Order, Scenario, Side, View, load_engine
from ...envs.interfaces.openspiel import information_state
from ..record.history import History

if TYPE_CHECKING:
    from ...agents.solver.explain import Analyst, Explanation

SIMULATIONS = 4000


def too_large(scenario: Scenario) -> bool:
    """Whether the scenario can have no exact figures here. The answer is quick."""
    try:
        if known_solution(scenario) is None:
            check_scenario(load_engine(scenario))
    except InputError:
        return True
    return False


class Decision(NamedTuple):
    view: View
    move: Order | Attempt
    explanation: "Explanation"
    estimate: bool  # an exception came before it
    hinted: bool

    @property
    def cost(self) -> float | None:
        """None for an exception, and for an order that only an exception made legal."""
        return self.explanation.cost(self.move) if isinstance(self.move, Order) else None


def decisions(history: History, side: Side, analyst: "Analyst") -> list[Decision]:
    """Each of the side's moves, judged on what it knew. Secrets count only in a finished game."""
    found = []
    for played in history.moves:
        if played.side is side:
            view = history.engine.view(played.before, side)
            explanation = analyst.explain(view)
            changed = any(isinstance(move, Attempt) for move in played.before.history)
            estimate = explanation.estimate or (changed and history.state.over)
            hinted = played.before.history in history.hints
            found.append(Decision(view, played.move, explanation, estimate, hinted))
    return found


class Habit(NamedTuple):
    view: View
    order: Order
    times: int
    out_of: int
    chance: float  # in the equilibrium


class Predictability(NamedTuple):
    """Over pairs of games that reached the same decision: how often the order was the same too."""

    pairs: int
    repeated: float
    expected: float  # of the equilibrium, at the same decisions
    p_value: float  # the chance that the equilibrium would repeat itself as often
    habits: list[Habit]  # the orders that are most overused


def predictability(played: Sequence[Decision]) -> Predictability | None:
    """None until some decision with a choice has come up twice."""
    alike: dict[str, list[Decision]] = defaultdict(list)
    for decision in played:
        if isinstance(decision.move, Order) and len(decision.explanation.options) > 1:
            alike[information_state(decision.view)].append(decision)
    dice, simulated = np.random.default_rng(0), np.zeros(SIMULATIONS)
    pairs, repeats, expected, habits = 0, 0, 0.0, []
    for group in (group for group in alike.values() if len(group) > 1):
        chances = {option.order: option.chance for option in group[0].explanation.options}
        counts = Counter(decision.move for decision in group)
        pairs += _pairs(len(group))
        repeats += sum(map(_pairs, counts.values()))
        expected += _pairs(len(group)) * sum(p * p for p in chances.values())
        drawn = dice.multinomial(len(group), list(chances.values()), SIMULATIONS)
        simulated += (drawn * (drawn - 1) // 2).sum(axis=1)
        ((order, times),) = counts.most_common(1)
        assert isinstance(order, Order)
        if times > 1 and times - len(group) * chances[order] >= 1:
            habits.append(Habit(group[0].view, order, times, len(group), chances[order]))
    if not pairs:
        return None
    habits.sort(key=lambda habit: habit.out_of * habit.chance - habit.times)
    p_value = (1 + int((simulated >= repeats).sum())) / (1 + SIMULATIONS)
    return Predictability(pairs, repeats / pairs, expected / pairs, p_value, habits[:3])


def _pairs(count: int) -> int:
    return count * (count - 1) // 2
