"""For instructors: one right answer to each exercise in notebooks/5-workbook.ipynb.

Each name is that of the workbook's cell, and can be pasted over it.
"""

import numpy as np


def red_policy(view):
    """Shadow the target, go close now and then, and never sit still under radar."""
    place = str(view.own.places[0])
    if place == "lurking":
        return {f"shadow {view.own.target}": 1, "hold": 0.001}  # once thrown back, it must hold
    if place.startswith("close"):
        return {"hold": 3, "withdraw": 2}
    return {"withdraw": 1, "close ecm": 1} if view.own.cued else {"hold": 4, "close": 1}


def blue_policy(view):
    """Search evenly, and answer a fresh contact in a way that Red cannot count on."""
    latest = view.reports[-1] if view.reports else None
    if latest and latest.contacts and latest.turn == view.turn - 1:
        suspect = latest.contacts[0]
        if view.turn == 2:
            return {f"evade {suspect}": 1}
        return {f"accuse {suspect}": 3, f"evade {suspect}": 1}
    if view.final_call:
        return {"wait": 1}
    return {f"optical {k}": 0.5 if k in view.tracks else 1 for k in view.in_sight}


def regret_matching(regrets):
    positive = np.maximum(regrets, 0)
    return positive / positive.sum() if positive.any() else np.ones(len(regrets)) / len(regrets)


def counterfactual_regrets(tree, strategy):
    regrets = tree.zeros()

    def walk(node, others):
        """Red's expected score. `others[i]` is the reach from all but player i."""
        if not node.children:
            return node.payoff
        chances = node.chances or strategy[node.infoset]
        scores = np.array(
            [
                walk(child, [r if i == node.player else r * p for i, r in enumerate(others)])
                for child, p in zip(node.children, chances, strict=True)
            ]
        )
        score = scores @ chances
        if not node.chances:
            sign = 1 if node.player == 1 else -1
            regrets[node.infoset] += sign * others[node.player] * (scores - score)
        return score

    walk(tree.root, [1.0, 1.0])
    return regrets


def average_strategy(tree, strategies):
    sums = tree.zeros()

    def walk(node, own):
        """`own[i]` is player i's own reach, under each strategy."""
        if node.player is None:
            for child in node.children:
                walk(child, own)
            return
        chances = np.array([strategy[node.infoset] for strategy in strategies])
        # With perfect recall, every node of an information set has the same own reach.
        sums[node.infoset] = own[node.player] @ chances
        for child, p in zip(node.children, chances.T, strict=True):
            walk(child, [r * p if i == node.player else r for i, r in enumerate(own)])

    walk(tree.root, np.ones((2, len(strategies))))
    return {infoset: regret_matching(row) for infoset, row in sums.items()}


def rebalanced(scenario):
    """Starving Red of fuel also reaches the range, but then it never goes close."""
    return scenario.changed(score={"shadowing_target": 0})


findings = {  # for DOCKET = 0
    1: ("sound", 72),
    2: ("wrong sum", 58),
    3: ("wrong sum", 42),
    4: ("invented rule", 58),
    5: ("sound", 83),
    6: ("false premise", 42),
    7: ("false premise", 58),
    8: ("invented rule", 72),
}
