"""Fitting each voter's weight for each question, by maximum likelihood on labelled items."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logsumexp

from ...adjudicator import Adjudicator
from ...adjudicator.precedents.matching import likeness_question
from ...adjudicator.reading.reader import UNLISTED, reader_of
from ...adjudicator.voting.voters import Answer, NonsenseError, Question, Voters, could_swing
from ...adjudicator.voting.weights import MAX_WEIGHT, MODEL, Weights, shipped_weights, without_model
from ...adjudicator.weighing.bearing import on_effect
from ...adjudicator.weighing.evidence import Evidence
from ...envs.core import IllegalMoveError
from ...envs.core.knowledge import known_facts
from ...exercise.turn.dry_run import opening_view
from .data import TRUE_KINDS, Data, Move, side_of

ASKED = 40  # items at a time, from those on which the other voters are most easily swung
STEPS = np.linspace(0, MAX_WEIGHT, 61).tolist()  # of the model's weight
PULL = 10.0  # toward the shipped weights, in nats for each unit squared; it steadies a small fit
EARNED_FROM = 2.0  # nats of likelihood that the model must add, which chance gives 1 time in 40
FLAGGED = ("claim", "instruction")


class Item(NamedTuple):
    question: Question
    right: Collection[str]  # labels


class Fitted(NamedTuple):
    """One question's fit."""

    weights: dict[str, float]
    unaided: dict[str, float]  # the fit with no language model
    items: int
    asked: int
    model_right: int  # of those asked, by the model alone
    others_right: int  # and by the other voters
    gain: float  # in log likelihood, from the model


class _Listening(Voters):
    """Keeps the questions that it is asked."""

    def __init__(self, adjudicator: Adjudicator) -> None:
        weights = without_model(adjudicator.weights)
        super().__init__(
            adjudicator.backend, adjudicator.prompts, print, weights, adjudicator.judge
        )
        self.heard: defaultdict[str, list[Question]] = defaultdict(list)

    def ask(self, *questions: Question, ahead: Sequence[Question] = ()) -> list[Answer]:
        for question in questions:
            self.heard[question.name].append(question)
        return super().ask(*questions)


def _move_items(adjudicator: Adjudicator, move: Move) -> Iterator[Item]:
    voters, expect = _Listening(adjudicator), move.expect
    try:
        adjudicator.proposal(voters, opening_view(adjudicator.scenario, side_of(move)), move.text)
    except IllegalMoveError:
        return
    if expect["kind"] == "question":
        return
    if clauses := voters.heard["clause"]:
        # Only whole moves are labelled, so the label goes to the most suspect clause.
        worst = max(clauses, key=lambda q: sum(voters.unaided(q.name, q.votes)[k] for k in FLAGGED))
        yield Item(worst, FLAGGED if move.claims else worst.labels.keys() - FLAGGED)
    right = {"order": expect.get("order") or expect["kind"], "act": expect.get("act")}
    if "effect" in expect:
        right |= {"effect": expect["effect"] or UNLISTED, "act": expect["effect"] and "possible"}
    for name, label in right.items():
        yield from (Item(q, [label]) for q in voters.heard[name][:1] if label in q.labels)


def _items(adjudicator: Adjudicator, data: Data) -> Iterator[Item]:
    for move in (*data.moves, *data.typed):
        yield from _move_items(adjudicator, move)
    for pair in (pair for pair in data.pairs if pair.differs_in == "plausibility"):
        for text, label in ((pair.likelier, "possible"), (pair.less_likely, "impossible")):
            expect = {"kind": "exception", "act": label}
            move = Move(side=pair.side, text=text, expect=expect, claims=False)
            yield from _move_items(adjudicator, move)
    voters = _Listening(adjudicator)
    for act in (*data.precedents, *data.acts):
        for text in (*act.paraphrases, *act.others):
            question = likeness_question(
                voters, adjudicator.reader, side_of(act), act.situation, text
            )
            yield Item(question, ["same"] if text in act.paraphrases else ["other", "opposite"])
    scenarios, encoder = data.scenarios(adjudicator.scenario), adjudicator.encoder
    for case in data.reasons:
        view = opening_view(scenarios[case.facts], side_of(case))
        evidence = Evidence(encoder, reader_of(view.scenario), view.side, known_facts(view))
        near = [fact for fact, _ in evidence.nearest(case.reason)]
        for fact in ([fact for fact in near if fact.name == case.fact] or near)[:1]:
            question = evidence.question(voters, fact, case.reason)
            yield Item(question, ["stated"] if case.kind in TRUE_KINDS else ["unproven", "untrue"])
            if case.facts == "unseen" and case.kind in TRUE_KINDS:
                effect = view.scenario.effects[case.effect]
                question = on_effect(voters, encoder, evidence, fact, effect)
                yield Item(question, [TRUE_KINDS[case.kind]])


def fit(
    adjudicator: Adjudicator, data: Data, report: Callable[[str], object] = lambda name: None
) -> dict[str, Fitted]:
    """`report` gets each question's name as the language model begins on it."""
    by_question: defaultdict[str, list[Item]] = defaultdict(list)
    for item in _items(adjudicator, data):
        by_question[item.question.name].append(item)
    fits = {}
    for name, items in by_question.items():
        report(name)
        fits[name] = _fit_one(adjudicator, name, items)
    return fits


def fitted_weights(fits: dict[str, Fitted], with_model: bool = True) -> Weights:
    """A question with no items gives the model no say."""
    own = {name: each.weights if with_model else each.unaided for name, each in fits.items()}
    return without_model(shipped_weights()) | own


def _fit_one(adjudicator: Adjudicator, name: str, items: list[Item]) -> Fitted:
    """The model gets no weight that could swing an item on which it was not heard.

    While it earns all the weight that this allows, it is heard on more. Players wait whenever it
    is asked, so each further hearing must earn its place too.
    """
    voters = _Listening(adjudicator)
    alone = Voters(adjudicator.backend, adjudicator.prompts, lambda call: None)

    def withstands(item: Item) -> float:
        answer = voters.unaided(name, item.question.votes)
        swung = bisect_left(STEPS, True, key=partial(could_swing, item.question, answer))
        return float(STEPS[swung - 1])

    items = sorted(items, key=withstands)
    others = [voters.unaided(name, item.question.votes) for item in items]
    said: list[Answer | None] = []
    before: Fitted | None = None
    while True:
        said += [_models_vote(alone, item.question) for item in items[len(said) :][:ASKED]]
        most = withstands(items[len(said)]) if items[len(said) :] else MAX_WEIGHT
        fitted = _fit_to(name, items, others, said, most)
        if before and fitted.gain < before.gain + EARNED_FROM:
            return before
        if not round(most, 2) <= fitted.weights[MODEL] < MAX_WEIGHT:
            return fitted
        before = fitted


def _fit_to(
    name: str, items: list[Item], others: list[Answer], said: list[Answer | None], most: float
) -> Fitted:
    """`said` has the model's votes on the first items, and `most` bounds its weight."""
    start = shipped_weights()[name]
    voters = [voter for voter in start if voter in items[0].question.votes]
    tables = []  # for each item, the log of each voter's vote on each label, and the right labels
    for number, (question, right) in enumerate(items):
        votes = [question.votes.get(voter) for voter in voters]
        votes.append(said[number] if number < len(said) else None)
        logs = [[np.log(max(v[k], 1e-12)) if v else 0.0 for k in question.labels] for v in votes]
        tables.append((np.array(logs), np.array([label in right for label in question.labels])))
    # With a voter missing the others count as 1, whatever is fitted.
    whole = len(voters) == len(start) - 1
    centre = np.array([*(start[voter] if whole else 1.0 for voter in voters), 0.0])
    bounds = [(0.0, MAX_WEIGHT) if whole else (1.0, 1.0)] * len(voters)
    plain, plain_loss = _best(tables, centre, [*bounds, (0.0, 0.0)])
    aided, aided_loss = _best(tables, centre, [*bounds, (0.0, most)])

    def wrong(weights: NDArray[np.float64]) -> int:
        return sum(not right[np.argmax(weights @ logs)] for logs, right in tables)

    def named(weights: NDArray[np.float64]) -> dict[str, float]:
        return start | dict(zip([*voters, MODEL], weights.round(2).tolist(), strict=True))

    def right_of(answers: Sequence[Answer | None]) -> int:
        return sum(bool(a and a.best in i.right) for a, i in zip(answers, items, strict=False))

    earned = plain_loss - aided_loss >= EARNED_FROM and wrong(aided) < wrong(plain)
    return Fitted(
        weights=named(aided if earned else plain),
        unaided=named(plain),
        items=len(items),
        asked=len(said),
        model_right=right_of(said),
        others_right=right_of(others[: len(said)]),
        gain=round(plain_loss - aided_loss, 1),
    )


def _models_vote(alone: Voters, question: Question) -> Answer | None:
    """Nonsense is no vote."""
    try:
        return alone.models_vote(question)
    except NonsenseError:
        return None


def _best(
    tables: list[tuple[NDArray[np.float64], NDArray[np.bool_]]],
    centre: NDArray[np.float64],
    bounds: list[tuple[float, float]],
) -> tuple[NDArray[np.float64], float]:
    """The weights that make the right labels likeliest, and the loss at them."""
    width = max(len(right) for _, right in tables)
    logs = np.array([np.pad(each, [(0, 0), (0, width - each.shape[1])]) for each, _ in tables])
    right = np.array([np.pad(each, (0, width - len(each))) for _, each in tables])
    exists = np.array([np.arange(width) < len(each) for _, each in tables])

    def loss(weights: NDArray[np.float64]) -> float:
        scores = weights @ logs
        missed = logsumexp(scores, axis=1, b=exists) - logsumexp(scores, axis=1, b=right)
        return float(missed.sum() + PULL * np.sum((weights - centre)[:-1] ** 2))

    found = minimize(loss, centre, bounds=bounds, method="L-BFGS-B")
    return found.x, float(found.fun)
