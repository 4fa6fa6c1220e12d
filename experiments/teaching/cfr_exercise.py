"""The workbook's second exercise: the three parts of CFR.

Each part has one right answer. A wrong one is set beside the answers that the usual slips give, so
that the check can name the slip.
"""

from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .game_tree import Node, Table, Tree
from .marks import WrongError, call, marking

Array = NDArray[np.float64]
MATCHES = (
    ([1.0, 3.0], [0.25, 0.75], "Chances are in proportion to the regrets, and sum to 1."),
    ([2.0, -4.0, 6.0], [0.25, 0.0, 0.75], "A negative regret counts as 0."),
    ([-1.0, -3.0], [0.5, 0.5], "With no positive regret, every action is equally likely."),
    ([0.0] * 4, [0.25] * 4, "With no positive regret, every action is equally likely."),
    ([1e-3, 0.0, 4e-3], [0.2, 0.0, 0.8], "Small regrets count as much as large ones."),
)


class Visit(NamedTuple):
    """One decision node under a strategy."""

    infoset: str
    gains: Array  # Red's value of each child, less that of the node
    sign: int  # of the mover's payoff, against Red's
    own: float  # the mover's part in the chance of coming here
    opponent: float
    chance: float


REGRET_SLIPS: dict[str, Callable[[Visit], float]] = {
    "Blue's regrets have the wrong sign. Payoffs are Red's, and Blue gets their negative.": (
        lambda v: v.opponent * v.chance
    ),
    "Red's regrets have the wrong sign, and Blue's are right. Payoffs are Red's.": (
        lambda v: -v.opponent * v.chance
    ),
    "Every sign is reversed. A regret is the action's value less the node's.": (
        lambda v: -v.sign * v.opponent * v.chance
    ),
    "The weights leave out chance's part in reaching the node.": lambda v: v.sign * v.opponent,
    "The weights leave out the opponent's part in reaching the node.": lambda v: v.sign * v.chance,
    "The weights include the mover's own part in reaching the node. Leave it out.": (
        lambda v: v.sign * v.own * v.opponent * v.chance
    ),
    "The weights have the mover's own reach where the opponent's belongs.": (
        lambda v: v.sign * v.own * v.chance
    ),
    "The nodes are not weighted by the chance of reaching them.": lambda v: v.sign,
}
AVERAGE_SLIPS: dict[str, Callable[[Visit], float]] = {
    "This is the plain mean. Weight each strategy by the mover's own reach.": lambda v: 1.0,
    "The weights include the opponent's reach. Use the mover's own alone.": (
        lambda v: v.own * v.opponent * v.chance
    ),
    "The weights are the opponent's reach. Use the mover's own.": lambda v: v.opponent * v.chance,
}


@marking
def check_regret_matching(regret_matching: Callable[[Array], Array]) -> str:
    for regrets, right, rule in MATCHES:
        with np.errstate(all="ignore"):
            answer = call(regret_matching, given := np.array(regrets))
        if not _same(answer, np.array(right)):
            raise WrongError(f"For {regrets} it gives {answer!s:.80}, not {right}. {rule}")
        if given.tolist() != regrets:
            raise WrongError("It changes the regrets that it is given, and CFR needs them again.")
    return f"It gives the right chances for all {len(MATCHES)} sets of regrets."


@marking
def check_regrets(regrets_of: Callable[[Tree, Table], Table], tree: Tree) -> str:
    strategy = _random_strategy(tree, 0)
    answer, visits = _table(regrets_of, tree, strategy), list(_visits(tree, strategy))

    def summed(weight: Callable[[Visit], float]) -> Table:
        table = tree.zeros()
        for visit in visits:
            table[visit.infoset] += weight(visit) * visit.gains
        return table

    slips = {slip: summed(weight) for slip, weight in REGRET_SLIPS.items()}
    slips["Each node overwrites its information set's regrets. Add them up."] = {
        v.infoset: v.sign * v.opponent * v.chance * v.gains for v in visits
    }
    _compare(answer, summed(lambda v: v.sign * v.opponent * v.chance), slips)
    return f"The regrets of a random strategy agree at all {len(answer)} information sets."


@marking
def check_average(average: Callable[[Tree, list[Table]], Table], tree: Tree) -> str:
    strategies = [_random_strategy(tree, seed) for seed in range(3)]
    answer = _table(average, tree, strategies)
    walks = [(strategy, list(_visits(tree, strategy))) for strategy in strategies]

    def mean(weight: Callable[[Visit], float]) -> Table:
        table = tree.zeros()
        for strategy, visits in walks:
            for visit in visits:
                table[visit.infoset] += weight(visit) * strategy[visit.infoset]
        return {infoset: sums / sums.sum() for infoset, sums in table.items()}

    if not all(np.isclose(np.sum(chances), 1) for chances in answer.values()):
        raise WrongError("The chances at an information set do not sum to 1.")
    slips = {slip: mean(weight) for slip, weight in AVERAGE_SLIPS.items()}
    slips["This is the last strategy, which need not converge. Average them all."] = strategies[-1]
    _compare(answer, mean(lambda v: v.own), slips)
    unreached = _random_strategy(tree, 0)
    for chances in unreached.values():
        chances[:] = np.arange(len(chances)) == 0
    for chances in _table(average, tree, [unreached]).values():
        if not np.isclose(np.sum(chances), 1):
            raise WrongError("Where no strategy ever comes, the chances must still sum to 1.")
    return f"The average of three random strategies agrees at all {len(answer)} information sets."


def _random_strategy(tree: Tree, seed: int) -> Table:
    dice = np.random.default_rng(seed)
    return {infoset: dice.dirichlet([2.0] * len(a)) for infoset, a in tree.actions.items()}


def _visits(tree: Tree, strategy: Table) -> Iterator[Visit]:
    """Every decision node, after those below it."""
    values: dict[int, float] = {}
    for node, reach in reversed(list(_descend(tree.root, strategy, (1.0, 1.0, 1.0)))):
        below = np.array([values[id(child)] for child in node.children])
        chances = node.chances if node.player is None else strategy[node.infoset]
        values[id(node)] = value = node.payoff + float(below @ chances)
        if (player := node.player) is not None:
            parts = reach[player], reach[1 - player], reach[2]
            yield Visit(node.infoset, below - value, 2 * player - 1, *parts)


def _descend(
    node: Node, strategy: Table, reach: tuple[float, ...]
) -> Iterator[tuple[Node, tuple[float, ...]]]:
    """Each node with Blue's, Red's and chance's reach: parents first, and the last child first."""
    yield node, reach
    mover = 2 if node.player is None else node.player
    chances = node.chances if node.player is None else strategy[node.infoset].tolist()
    for child, p in reversed(list(zip(node.children, chances, strict=True))):
        yield from _descend(
            child, strategy, (*reach[:mover], reach[mover] * p, *reach[mover + 1 :])
        )


def _table(function: Callable[[Tree, Any], Table], tree: Tree, given: Any) -> Table:
    """The student's answer, once it has the shape of a table."""
    with np.errstate(all="ignore"):
        answer = call(function, tree, deepcopy(given))
    if not isinstance(answer, Mapping):
        raise WrongError(f"It returns {answer!r:.60}, not a table like `tree.zeros()`.")
    for infoset, actions in tree.actions.items():
        if _numbers(answer.get(infoset)).shape != (len(actions),):
            raise WrongError(f"At '{infoset}' it needs {len(actions)} numbers, one for each child.")
    return {infoset: _numbers(answer[infoset]) for infoset in tree.actions}


def _numbers(answer: Any) -> Array:
    try:
        return np.asarray(answer, float)
    except (TypeError, ValueError):
        return np.empty(0)


def _same(answer: Any, right: Array) -> bool:
    return _numbers(answer).shape == right.shape and np.allclose(answer, right, 1e-5, 1e-8)


def _compare(answer: Table, right: Table, slips: Mapping[str, Table]) -> None:
    if not (wrong := [infoset for infoset in right if not _same(answer[infoset], right[infoset])]):
        return
    for slip, table in slips.items():
        if all(_same(answer[infoset], table[infoset]) for infoset in right):
            raise WrongError(slip)
    first = wrong[0]
    raise WrongError(
        f"It differs at {len(wrong)} of {len(right)} information sets. At '{first}' it gives "
        f"{answer[first].round(4).tolist()}, not {right[first].round(4).tolist()}."
    )
