import subprocess
import sys

import numpy as np
import pytest

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.solver import memory
from ssa_wargame.agents.solver.check import share_of_games
from ssa_wargame.agents.solver.form import SequenceForm, form_of
from ssa_wargame.agents.solver.stored_solutions import SHIPPED, known_policy
from ssa_wargame.envs import InputError, Side, load_game
from ssa_wargame.envs.files import home
from ssa_wargame.experiments.exploitability import evaluate, exploitability


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("drill", 0.5884),
        ("skirmish", 0.8355),
        ("inspector", 1.8493),
        pytest.param("capstone", 1.265, marks=pytest.mark.slow),
    ],
)
def test_the_shipped_policies_are_equilibria(name, value):
    game = load_game(name)
    figures = evaluate(game, known_policy(game))
    assert figures.exploitability <= 0.00025
    assert figures.value == pytest.approx(value, abs=2e-4)
    assert len(list(SHIPPED.glob(f"{name}-*"))) == 1


@pytest.mark.slow
def test_capstone_uses_every_kind_of_order():
    game = load_game("capstone")
    form, profile = form_of(game.engine), known_policy(game).solution.profile
    assert (form.tables.histories, form.infosets) == (3_248_478_289, 334_537)
    assert exploitability(game, load_policy("random", game)) == pytest.approx(1.216, abs=5e-4)
    counter = SequenceForm(form.tables.counting_games())
    for side, orders in zip(Side, game.engine.orders, strict=True):
        for kind in {order.kind for order in orders} | ({"ecm"} if side else set()):
            moves = {n for n, o in enumerate(orders) if o.kind == kind or (kind == "ecm" and o.ecm)}
            assert share_of_games(counter, profile, side, moves) >= 0.02, kind


def test_capstone_is_played_without_numba():
    script = (
        "import sys\n"
        "from ssa_wargame.agents import load_policy\n"
        "from ssa_wargame.envs import load_game\n"
        "import ssa_wargame.app.cli, ssa_wargame.app.terminal.sitting\n"
        "import ssa_wargame.app.terminal.solver_seat\n"
        "game = load_game('capstone')\n"
        "policy = load_policy('cfr', game)\n"
        "assert policy.solved(game.new_initial_state().child(0).view()) is not None\n"
        "assert 'numba' not in sys.modules\n"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_new_scenario_is_solved_once_and_always_alike(drill):
    game = load_game(drill.scenario.changed(red={"fuel": 3}))
    assert known_policy(game) is None
    first = load_policy("cfr", game)
    assert exploitability(game, first) <= 0.001
    kept = known_policy(game)
    (path,) = (home() / "solved").iterdir()
    path.write_bytes(path.read_bytes()[:-1])
    assert known_policy(game) is None
    for other in (kept, load_policy("cfr", game)):
        for side in Side:
            np.testing.assert_array_equal(
                first.solution.profile[side], other.solution.profile[side]
            )


@pytest.mark.parametrize(
    "changes",
    [
        {"turns": 14},
        {"turns": 6, "blue": {"orders_per_turn": 2}, "red": {"vehicles": ["A", "B"]}},
        {"turns": 100, "blue": {"sentinels": [{}] * 12, "orders_per_turn": 12, "isr": 1000}},
    ],
)
def test_a_scenario_too_large_is_refused_with_its_size(drill, changes):
    game = load_game(drill.scenario.changed(**changes))
    with pytest.raises(InputError, match=r"sequences, which need about .* GB.*Shrink.*turns"):
        load_policy("cfr", game)


@pytest.mark.parametrize(("name", "sequences"), [("skirmish", 2845), ("capstone", 1_442_723)])
def test_the_estimate_is_near_the_true_size(name, sequences):
    assert memory.estimated_sequences(load_game(name).engine) == pytest.approx(sequences, rel=0.25)


@pytest.mark.slow
@pytest.mark.parametrize("effects", [("extra_pass", "dazzle"), ("protest", "cover_story")])
def test_the_estimate_is_near_the_true_size_with_cards(skirmish, effects):
    cards = {name: {"effect": name} for name in effects}
    engine = load_game(skirmish.scenario.changed(cards=cards)).engine
    true = sum(tree.size for tree in SequenceForm.of(engine).sequences)
    assert memory.estimated_sequences(engine) == pytest.approx(true, rel=0.3)


def test_the_exact_size_is_checked_too(skirmish, monkeypatch):
    tables = form_of(skirmish.engine).tables
    monkeypatch.setattr(memory, "BYTES_PER_SEQUENCE", 10**8)
    with pytest.raises(InputError, match="2,845 sequences"):
        SequenceForm(tables)
