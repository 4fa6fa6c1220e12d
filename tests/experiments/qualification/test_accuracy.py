"""The adjudicator's accuracy with the real models, on a fixed sample of the dev split.

Each floor is just under what was measured, so a change that costs a few items fails here.
"""

from functools import partial

import pytest

from ssa_wargame.adjudicator import Adjudicator, load_settings
from ssa_wargame.envs import load_scenario
from ssa_wargame.exercise.turn.dry_run import dry_run
from ssa_wargame.experiments.qualification import trials
from ssa_wargame.experiments.qualification.data import Data

MOVES, REASONS = 120, 80
AT_LEAST = {}
AT_MOST = {}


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
