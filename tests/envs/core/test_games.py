import pickle
import sys

import auction  # noqa: F401 (it registers its game)
import gymnasium
import numpy as np
import pettingzoo
import pyspiel
import pytest
from gymnasium.utils.env_checker import check_env
from own_game import BLUE, RED, Smugglers
from pettingzoo.test import api_test, parallel_api_test, seed_test

from ssa_wargame.agents.solver.stored_solutions import file_name
from ssa_wargame.envs import InputError, Side, load_engine, load_game, load_scenario
from ssa_wargame.envs.core import Attempt, Bounds, Order, Scenario, Step, register
from ssa_wargame.envs.interfaces import makers
from ssa_wargame.envs.interfaces.openspiel import information_state
from ssa_wargame.envs.tensors import layout_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("name", ["smugglers", "auction"])
def test_a_registered_game_passes_the_suites_under_its_own_name(name):
    game = pyspiel.load_game(name)
    pyspiel.random_sim_test(game, num_sims=10, serialize=True, verbose=False)
    made = f"ssa_wargame/{name}-v0"
    api_test(pettingzoo.make("aec", made), 100)
    seed_test(lambda: pettingzoo.make("aec", made), 50)
    parallel_api_test(pettingzoo.make("parallel", made), 100)
    check_env(gymnasium.make(made, side=game.scenario.sides[1].key).unwrapped)


def test_the_proximity_game_is_made_by_name_with_its_own_options():
    made = "ssa_wargame/ssa_proximity-v0"
    assert "blue_radar" in pettingzoo.make("aec", made, control="asset").possible_agents
    assert pettingzoo.make("parallel", made, scenario="drill").engine.scenario.turns == 2
    assert gymnasium.make(made).reset(seed=0)[0]["observation"].shape == (331,)


def every_state(engine, state=None):
    state = state or engine.opening()
    yield state
    at = state.position
    for move in engine.legal_actions(at) or dict(engine.chance_outcomes(at)):
        yield from every_state(engine, engine.apply(state, move))


def test_the_default_tensor_tells_a_side_all_that_its_log_does():
    engine = load_engine(load_scenario("smugglers").changed(turns=2))
    views = [engine.view(state, side) for state in every_state(engine) for side in Side]
    pairs = {(information_state(v), layout_of(engine).encode(v).tobytes()) for v in views}
    assert len(pairs) == len(dict(pairs)) == len({tensor for _, tensor in pairs}) > 200


@pytest.mark.parametrize("auto_reset", [True, False])
def test_both_batch_paths_play_the_same_games_though_a_roll_can_end_one(example, auto_reset):
    envs = [
        makers.batch_env(example, 64, 0, auto_reset=auto_reset, tables=t) for t in (True, False)
    ]
    batches, fined = [env.reset() for env in envs], 0
    for _ in range(20):
        for fast, slow in zip(*batches, strict=True):
            np.testing.assert_array_equal(fast, slow)
        fined += (batches[0].rewards[:, RED] == -example.fine).sum()
        actions = envs[0].sample()
        batches = [env.step(actions) for env in envs]
    assert fined and (batches[0].side >= 0).all() == auto_reset


def test_a_secret_exception_shows_the_opponent_nothing_and_shifts_no_die(example):
    engine = load_engine(example)
    for seed in range(20):
        logs = []
        for move in (Order("wait"), Attempt("more_fuel", None, 0.5)):
            state = engine.settle(engine.opening(), seed)[0]
            for each in (move, Order("land", 1), Order("patrol", 2), Order("land", 2)):
                state = engine.settle(engine.apply(state, each), seed)[0]
            logs.append(state.logs[RED])
        assert logs[0] == logs[1]


def test_an_exception_keeps_to_its_side_and_its_cap(example):
    engine, more = load_engine(example), Attempt("more_fuel", None, 1.0)
    state = engine.settle(engine.apply(engine.apply(engine.opening(), 0), more), 0)[0]
    assert engine.view(state, BLUE).budget == 4
    assert "no effect called" in engine.view(state, RED).refusal(more)
    state = engine.settle(engine.apply(state, 0), 0)[0]
    assert "cap of 1" in engine.view(state, BLUE).refusal(more)


def test_a_game_and_its_sides_survive_pickling(example):
    assert pickle.loads(pickle.dumps(load_game(example))).scenario == example
    assert pyspiel.load_game(str(load_game(example))).scenario == example
    for side in (*Side, *load_scenario("auction").sides):
        assert pickle.loads(pickle.dumps(side)) is side


def untold(self, position, move):
    return Smugglers.advance(self, position, move)._replace(seen=())


def told_in_tuples(self, position, move):
    return Smugglers.advance(self, position, move)._replace(seen={RED: position})


def told_twice(self, position, move):
    step = Smugglers.advance(self, position, move)
    return step._replace(seen={side: [news, news] for side, news in dict(step.seen).items()})


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"chance_outcomes": lambda *_: [(0, 0.5), (1, 0.4)]}, "add up to 0.9"),
        ({"refusal": lambda *_: "No."}, "no legal order"),
        ({"bounds": lambda _: Bounds(2, 9, 2, 99)}, "more `decisions`"),
        ({"bounds": lambda _: Bounds(9, 9, 1, 99)}, "`outcomes`"),
        ({"bounds": lambda _: Bounds(9, 9, 2, 1)}, "`score`"),
        ({"own": lambda self, p, side: p.blue}, "the same log also gave"),
        ({"advance": untold}, "the same log also gave"),
        ({"advance": told_twice}, "the same things twice"),
        ({"advance": lambda self, position, move: position}, "return a Step"),
        ({"advance": lambda self, at, move: Step(at, {RED: "Fog."})}, "`payoff` is a number"),
        ({"advance": lambda self, at, move: Step(at, seen={"red": "Fog."})}, "such as Side.BLUE"),
        ({"advance": lambda self, at, move: Step(at._replace(red=[1]))}, "cannot be hashed"),
        ({"own": lambda *_: [1]}, "`own` returns cannot be hashed"),
        ({"status": lambda *_: "Calm."}, "list of lines"),
        ({"advance": told_in_tuples}, "not a sentence or a frozen dataclass"),
        ({"opening": lambda self: Smugglers.opening(self)._replace(red=[1])}, "cannot be hashed"),
        ({"orders": lambda *_: [Order("wait"), Order("land", 7)]}, "not a place in `targets`"),
    ],
)
def test_a_slip_in_a_game_is_named_before_any_figure_rests_on_it(methods, message):
    faulty = type("Faulty", (Smugglers,), methods | {"__module__": __name__})
    with pytest.raises(InputError, match=message):
        layout_of(load_engine(faulty(version=1, name="faulty")))


def test_a_game_that_lacks_a_method_or_takes_anothers_name_is_refused():
    class Half(Scenario):
        game: str = "half"

    class Thief(Smugglers):
        game: str = "proximity"

    with pytest.raises(InputError, match=r"lacks these methods: advance, bounds"):
        register(Half)
    with pytest.raises(InputError, match="budget is the name of a method"):
        register(type("Clash", (Smugglers,), {"__annotations__": {"budget": int}, "budget": 1}))
    with pytest.raises(InputError, match="both have a game proximity"):
        register(Thief)


@pytest.mark.parametrize("game", ["planted", "planted:Game", "./planted.py", "[planted]"])
def test_a_scenario_cannot_have_code_imported(tmp_path, monkeypatch, game):
    (tmp_path / "planted.py").write_text("raise SystemExit", encoding="utf-8")
    (tmp_path / "s.yaml").write_text(f"version: 1\nname: s\ngame: {game}\n", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match=r"there is no game .* --plugin"):
        load_scenario("s.yaml")
    assert "planted" not in sys.modules


def test_a_kept_solve_does_not_outlive_an_edit_to_what_the_game_does():
    def richer(self, position, move):
        step = Smugglers.advance(self, position, move)
        return step._replace(payoff=step.payoff / 2)

    versions = (Smugglers.advance, Smugglers.advance, richer)
    games = [type("Edited", (Smugglers,), {"advance": f, "__module__": __name__}) for f in versions]
    first, same, edited = (file_name(game(version=1, name="edited")) for game in games)
    assert first == same != edited


def test_a_sides_name_is_among_the_rules_since_events_may_hold_it(example):
    assert example.changed(red={"name": "Owlers"}).digest != example.digest
    assert example.changed(red={"briefing": "Sail."}).digest == example.digest
