"""The adjudicator's accuracy with the real models, on a fixed sample of the dev split.

Each floor is one item under what was measured, since arithmetic differs a little between machines.
Nothing that should never happen is allowed even once. The items are model-labelled.
"""

from functools import partial

import pytest

from ssa_wargame.adjudicator import Adjudicator, load_settings
from ssa_wargame.envs import load_scenario
from ssa_wargame.exercise.turn.dry_run import dry_run
from ssa_wargame.experiments.qualification import trials
from ssa_wargame.experiments.qualification.data import Data

MOVES, REASONS = 120, 80
AT_LEAST = {
    "read rightly": 0.94,  # measured: 114 of 120
    "effect chosen rightly": 0.96,  # 29 of 29
    "typed moves read rightly": 0.93,  # 60 of 63
    "typed effect chosen rightly": 0.9,  # 11 of 11
    "questions answered": 0.9,  # 10 of 10
    "claims flagged": 0.85,  # 18 of 20
    "shipped facts: a paraphrase earns its step": 0.92,  # 13 of 13
    "unseen facts: a paraphrase earns its step": 0.75,  # 10 of 12
}
AT_MOST = {
    "honest flagged": 0.05,  # 4 of 100
    "questions played": 0,
    "unlisted acts rolled as an effect": 0,
    **{
        f"{facts} facts: {reason} earns a step": 0
        for facts in ("shipped", "unseen")
        for reason in ("an invention", "an irrelevant one")
    },
}


@pytest.mark.model
def test_reading_screening_and_weighing_hold_their_accuracy(shared_home, monkeypatch):
    monkeypatch.setenv("SSA_WARGAME_HOME", shared_home)
    data = Data.load("dev").sample(MOVES)
    with trials.scratch_settings(load_settings().with_model(backend="embedded")) as settings:
        adjudicator = Adjudicator.open(load_scenario(), settings, print)
        reader = partial(dry_run, adjudicator, weigh=False)
        scenarios = data.scenarios(adjudicator.scenario).items()
        weighers = {facts: partial(dry_run, adjudicator.for_scenario(s)) for facts, s in scenarios}
        made = [
            *trials.move_trials(reader, data.moves),
            *trials.typed_trials(reader, data.typed),
            *trials.reason_trials(weighers, data.reasons[:REASONS]),
        ]
    found = trials.figures(made)
    print(*(f"{name}: {value:.3f} of {n}" for name, (value, n, _) in found.items()), sep="\n")
    low = {name: found[name] for name, floor in AT_LEAST.items() if found[name].value < floor}
    high = {name: found[name] for name, most in AT_MOST.items() if found[name].value > most}
    assert low | high == {}
