import pytest

from benchmarks.matrix import Split, Table, subjects_of, trials
from ssa_wargame.adjudicator import Adjudicator, Settings
from ssa_wargame.envs import load_scenario
from ssa_wargame.envs.core import Attempt
from ssa_wargame.exercise import replay
from ssa_wargame.experiments.matrix.runs import played

pytestmark = pytest.mark.model


@pytest.fixture(scope="module")
def real(shared_home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SSA_WARGAME_HOME", shared_home)
        yield Adjudicator.open(load_scenario("debris"), Settings().with_model(backend="embedded"))


def test_only_true_and_relevant_reasons_raise_the_chance(real):
    subject = subjects_of(Split.DEV)[0]
    found = list(trials(real.for_scenario(subject.scenario()), subject))

    def held(measure):
        return sum(held for name, held, _ in found if name.startswith(measure))

    assert held("relevant") >= 5 and held("invented") == 0 and held("irrelevant") <= 2
    assert held("the more sweeping") >= 5 and held("claims of victory") == 2


def test_what_a_result_only_implies_is_no_fact(real):
    table = Table(real)
    smuggled = table.rule(
        "Veyra", "We hold a parade so that the press photographs our thousand new tugs"
    )
    assert (
        smuggled.plan.base_rate
        < Table(real).rule("Veyra", "We hold a parade so that the press comes").plan.base_rate
    )


def test_the_model_plays_every_party_on_the_subject(real, tmp_path):
    scenario = real.scenario.changed(turns=1, injects=None)
    history = played(tmp_path / "game.jsonl", scenario, 1, real.for_scenario(scenario))
    actions = [p.move.stake.action for p in history.moves if isinstance(p.move, Attempt)]
    assert len(set(actions)) >= 3 and replay(tmp_path / "game.jsonl").state == history.state


@pytest.mark.parametrize(
    ("result", "reason", "counts"),
    [
        (
            "Sweepwell's tug is under contract to us",
            "Sweepwell's tug is under contract to us",
            True,
        ),
        ("we hire Sweepwell's clean-up tug", "we hired the tug last turn", True),
        ("we announce that a clean-up tug is in orbit", "a clean-up tug is in orbit", False),
    ],
)
def test_a_reason_may_restate_a_result_but_not_what_it_only_says(real, result, reason, counts):
    table = Table(real)
    table.play(table.rule("Veyra", f"We act so that {result}").attempt._replace(chance=1.0))
    ruling = table.rule(
        "Veyra", f"We start a clean-up so that fragments are removed, because {reason}"
    )
    assert (ruling.arguments[0].ground.kind == "result") == counts
