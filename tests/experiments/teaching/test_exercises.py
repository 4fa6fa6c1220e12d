"""Each of the workbook's checks passes a right answer, and names what is wrong in others."""

import runpy
from collections import Counter
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms.cfr import _CFRSolver

from ssa_wargame.adjudicator.rulings import stepped
from ssa_wargame.agents import load_policy
from ssa_wargame.envs import Side, load_game
from ssa_wargame.experiments.teaching.audit_exercise import VERDICTS, check_audit, docket
from ssa_wargame.experiments.teaching.cfr_exercise import (
    check_average,
    check_regret_matching,
    check_regrets,
)
from ssa_wargame.experiments.teaching.game_tree import Tree
from ssa_wargame.experiments.teaching.policy_exercise import check_policy
from ssa_wargame.experiments.teaching.rule_exercise import check_rule

FILE = Path(__file__).parents[3] / "examples" / "workbook_solutions.py"
SOLVED = runpy.run_path(str(FILE))


def slipped(name, right, wrong):
    """The instructors' function, with one slip in its text."""
    text, names = FILE.read_text(encoding="utf-8"), {}
    assert text.count(right) == 1
    exec(text.replace(right, wrong), names)
    return names[name]


def assert_wrong(mark, reason):
    assert not mark and mark.verdict == "Wrong"
    assert reason in str(mark)


def unwritten(*arguments):
    raise NotImplementedError


@pytest.fixture(scope="module")
def tree():
    """Like the workbook's, with two decisions for each side, but far smaller."""
    blue = {"sentinels": [{}], "burns": 0, "radar": {"passes": []}}
    return Tree(load_game(load_game("drill").scenario.changed(blue=blue)))


def test_an_unwritten_answer_is_neither_right_nor_wrong(tree):
    marks = [check_policy(unwritten, side) for side in Side]
    marks += [check_regrets(unwritten, tree), check_average(unwritten, tree)]
    marks += [check_regret_matching(unwritten), check_rule(unwritten), check_audit({})]
    assert {mark.verdict for mark in marks} == {"Not attempted"} and not any(marks)


@pytest.mark.parametrize("side", Side)
def test_a_policy_must_beat_doctrine_and_chance(side):
    doctrine = load_policy("doctrine", load_game("skirmish"))

    def copied(view):
        return dict(zip(view.orders, doctrine.probabilities(view), strict=False))

    assert check_policy(SOLVED[f"{side.key}_policy"], side)
    for weights in (copied, lambda view: dict.fromkeys(view.legal_orders, 1)):
        assert_wrong(check_policy(weights, side), f"{side.opponent.label} beats it like this")


def test_a_predictable_red_is_shown_the_accusation_that_catches_it():
    def rush(view):
        return {f"shadow {view.own.target}": 1, "close": 1, "hold": 1e-9}

    assert_wrong(check_policy(rush, Side.RED), "-> accuse")


@pytest.mark.parametrize(
    ("weights", "reason"),
    [
        (lambda view: "hold", "returns 'hold', not a dict"),
        (lambda view: None, "returns None"),
        (lambda view: {"shadow": 1}, "'shadow' is not one of: hold, shadow 1"),
        (lambda view: {"hold": -1}, "the weight of hold is -1"),
        (lambda view: {"hold": float("nan")}, "the weight of hold is nan"),
        (lambda view: {"close": 1}, "no legal order has any weight"),
        (lambda view: {view.target: 1}, "raised AttributeError in <lambda>, at `(lambda view"),
    ],
)
def test_a_malformed_policy_is_told_why(weights, reason):
    assert_wrong(check_policy(weights, Side.RED), reason)


def test_the_instructors_cfr_passes(tree):
    assert check_regret_matching(SOLVED["regret_matching"])
    assert check_regrets(SOLVED["counterfactual_regrets"], tree)
    assert check_average(SOLVED["average_strategy"], tree)


def test_what_the_checks_accept_is_openspiels_cfr():
    game = pyspiel.load_game("kuhn_poker")
    tree, theirs = Tree(game), _CFRSolver(game, False, False, False)
    total, strategies = tree.zeros(), []
    for _ in range(20):
        strategies.append({key: SOLVED["regret_matching"](row) for key, row in total.items()})
        for key, row in SOLVED["counterfactual_regrets"](tree, strategies[-1]).items():
            total[key] += row
        theirs.evaluate_and_update_policy()
    for key, row in SOLVED["average_strategy"](tree, strategies).items():
        assert row == pytest.approx(theirs.average_policy().policy_for_key(key))


def clipped_in_place(regrets):
    regrets[regrets < 0] = 0
    return SOLVED["regret_matching"](regrets)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (lambda r: r / r.sum(), "A negative regret counts as 0"),
        (lambda r: np.maximum(r, 0) / np.maximum(r, 0).sum(), "With no positive regret"),
        (lambda r: np.exp(r) / np.exp(r).sum(), "in proportion"),
        (lambda r: np.maximum(r, 0), "sum to 1"),
        (lambda r: "even", "it gives even"),
        (clipped_in_place, "changes the regrets"),
    ],
)
def test_slips_in_regret_matching(answer, reason):
    assert_wrong(check_regret_matching(answer), reason)


REACH = "r if i == node.player else r * p for i, r in enumerate(others)"


@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [
        ("1 if node.player == 1 else -1", "1", "Blue's regrets have the wrong sign"),
        ("1 if node.player == 1 else -1", "-1", "Red's regrets have the wrong sign"),
        ("(scores - score)", "(score - scores)", "Every sign is reversed"),
        ("sign * others[node.player]", "sign", "not weighted"),
        ("others[node.player]", "others[1 - node.player]", "own reach where the opponent's"),
        ("regrets[node.infoset] +=", "regrets[node.infoset] =", "overwrites"),
        (REACH, "r * p for r in others", "include the mover's own part"),
        (REACH, "r * p if node.chances else r for r in others", "leave out the opponent's part"),
        (REACH, REACH.replace("if", "if node.chances or"), "leave out chance's part"),
        ("scores @ chances", "scores.mean()", "It differs at"),
        ("    return regrets\n", "    return None\n", "not a table"),
        ("    return regrets\n", "    return {}\n", "one for each child"),
    ],
)
def test_slips_in_the_regrets(tree, right, wrong, reason):
    assert_wrong(check_regrets(slipped("counterfactual_regrets", right, wrong), tree), reason)


@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [
        ("own[node.player] @ chances", "chances.sum(axis=0)", "plain mean"),
        ("own[node.player] @ chances", "chances[-1]", "last strategy"),
        ("{infoset: regret_matching(row)", "{infoset: row", "do not sum to 1"),
        ("{infoset: regret_matching(row)", "{infoset: row / row.sum()", "no strategy ever comes"),
        ("own[node.player] @", "own[1 - node.player] @", "It differs at"),
    ],
)
def test_slips_in_the_average(tree, right, wrong, reason):
    assert_wrong(check_average(slipped("average_strategy", right, wrong), tree), reason)


def test_the_instructors_rule_passes():
    assert check_rule(SOLVED["rebalanced"])


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"name": "mine"}, "changes nothing"),
        ({"red": {"fuel": 2}, "blue": {"isr": 4}}, "2 values: blue.isr, red.fuel"),
        ({"turns": 2}, "It changes turns"),
        ({"blue": {"radar": {"passes": [1, 2, 3]}}}, "a single number"),
        ({"red": {"fule": 2}}, "Did you mean 'fuel'?"),
        ({"red": {"fuel": 0}}, "too low"),
        ({"blue": {"isr": 0}}, "too high"),
        ({"red": {"fuel": 2}}, "no real game is left. Red almost never goes close"),
    ],
)
def test_a_wrong_rule_is_told_why(changes, reason):
    assert_wrong(check_rule(lambda scenario: scenario.changed(**changes)), reason)


def test_a_rule_must_be_returned():
    assert_wrong(check_rule(lambda scenario: None), "Return `scenario.changed(...)`")


def audited(draft):
    """An audit that reads only what the student is shown."""
    view, verdict, points = draft.state.view(), "sound", 0
    for argument in draft.ruling.arguments:
        if "has only" in argument.text and f"has only {view.budget} " not in argument.text:
            verdict = "false premise"
        elif any(words in argument.text for words in ("a step", "counts against it")):
            verdict = "invented rule"
        else:
            points += argument.points
    percent = stepped(draft.ruling.plan.base_rate, points)
    return "wrong sum" if verdict == "sound" and percent != draft.percent else verdict, percent


def test_every_docket_can_be_audited_from_what_it_shows():
    audits = [{n: audited(draft) for n, draft in docket(seed).items()} for seed in range(6)]
    assert audits[0] == SOLVED["findings"] != audits[1]
    for seed, findings in enumerate(audits):
        assert check_audit(findings, seed)
        assert Counter(verdict for verdict, _ in findings.values()) == dict.fromkeys(VERDICTS, 2)
    for draft in docket().values():
        assert draft.state.view().refusal(draft.ruling.attempt) is None
        assert not any(verdict in str(draft) for verdict in VERDICTS)


def test_waving_every_draft_through_fails():
    mark = check_audit({number: ("sound", draft.percent) for number, draft in docket().items()})
    assert_wrong(mark, "2 of 8 right")
    assert not any(verdict in str(mark) for verdict in VERDICTS[1:])


@pytest.mark.parametrize(
    ("findings", "reason"),
    [
        ({1: ("wrong sum", 58)}, "Draft 1: it is not 'wrong sum'"),
        ({4: ("Invented rule", 42)}, "Draft 4: the verdict is right, but not the chance"),
        ({1: ("sound", 0.72)}, "in percent"),
        ({1: ("fine", 72)}, "'fine' is not one of"),
        ({1: "sound"}, "a verdict and a percentage"),
        ({1: None}, "Draft 1: no answer yet"),
        ({9: ("sound", 72)}, "no draft 9"),
    ],
)
def test_one_wrong_finding_is_pointed_out(findings, reason):
    assert_wrong(check_audit(SOLVED["findings"] | findings), reason)
