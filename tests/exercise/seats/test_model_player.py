import numpy as np
import pytest
from servers import downloaded
from stand_ins import StandInModel
from typer.testing import CliRunner

from ssa_wargame.adjudicator import ModelError, ModelSettings
from ssa_wargame.adjudicator.backends import open_backend
from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError, Order, Side, load_game, load_scenario
from ssa_wargame.exercise import read_record, replay
from ssa_wargame.exercise.players import load_player

AGAINST_THE_MODEL = [{"students": ["Student"]}, {"agent": "llm"}]


@pytest.fixture
def seated(adjudicator_with):
    def seat(model, spec="llm", scenario="capstone"):
        adjudicator = adjudicator_with(model)
        return load_player(spec, load_game(scenario), opened=lambda: adjudicator)

    return seat


def chosen(player, view):
    chances = player.probabilities(view)
    return {str(view.orders[action]): chances[action] for action in np.flatnonzero(chances)}


def test_its_answers_add_up_to_one_order_on_the_shared_prefix(seated, view_after, adjudicator):
    model = StandInModel(order="shadow", sentinel="2", ecm="yes")
    cued = view_after(Order("wait"), Order("hold"), Order("radar"))
    assert chosen(seated(model), cued) == {"shadow 2 ecm": 1}
    assert {prompt.prefix for prompt in model.prompts} == {adjudicator.prompts.prefix}
    assert "Blue's radar is on" in model.prompts[0].tail[0].content


def test_among_several_manners_it_picks_one(seated, model):
    model.next_tokens = lambda prompts: [{"decoy": 0.5, "south": 0.5}] * len(prompts)
    player = seated(model, scenario="tripwire")
    engine = player.game.engine
    state, _ = engine.settle(engine.opening(), 1)
    assert chosen(player, engine.view(state, Side.RED)) == {"decoy south": 1}


def test_mixed_it_shares_each_answer_among_the_legal_orders(seated, model, blue_view):
    expected = {"wait": 0.5, "optical 1": 0.25, "optical 2": 0.25}
    assert chosen(seated(model, "llm-mixed"), blue_view) == pytest.approx(expected)


@pytest.mark.parametrize("scenario", ["capstone", "campaign"])
def test_it_plays_only_legal_orders(seated, model, scenario):
    rules = load_scenario(scenario).changed(cards={"sprint": {"effect": "dash"}})
    player = seated(model, "llm-mixed", rules)
    engine, random = player.game.engine, np.random.default_rng(0)
    for seed in range(4):
        state, _ = engine.settle(engine.opening(), seed)
        while state.mover is not None:
            chances = player.probabilities(engine.view(state, state.mover))
            assert tuple(np.flatnonzero(chances)) == engine.legal_actions(state.position)
            action = random.choice(len(chances), p=chances)
            state, _ = engine.settle(engine.apply(state, action), seed)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (  # Blue, whatever Red's target and place
            [0, Order("wait"), Order("hold"), Order("wait"), Order("hold")],
            [2, Order("wait"), Order("shadow", 3), Order("wait"), Order("close")],
        ),
        (  # Red, whatever Blue has searched, found and spent
            [0, Order("wait"), Order("shadow", 1), Order("wait")],
            [0, Order("optical", 1), Order("shadow", 1), 1, Order("evade", 2)],
        ),
    ],
)
def test_games_that_a_side_cannot_tell_apart_give_the_same_prompts(seated, one, other):
    prompts = []
    for moves in (one, other):
        player = seated(model := StandInModel())
        state = player.game.engine.opening()
        for move in moves:
            state = player.game.engine.apply(state, move)
        player.action_probabilities(player.game.wrap(state))
        prompts.append(model.prompts)
    assert prompts[0] == prompts[1] != []


def test_neither_its_haste_nor_its_failure_gives_its_place_away(seated, model, view_after):
    thrown = view_after(Order("wait"), Order("shadow", 1), Order("evade", 1))
    assert chosen(seated(model), thrown) == {"hold": 1} and len(model.prompts) == 1
    shadowing = view_after(Order("wait"), Order("shadow", 1), Order("wait"))
    with pytest.raises(ModelError, match="none of its side's legal orders") as failure:
        seated(StandInModel(order="banana")).probabilities(shadowing)
    assert "close" not in str(failure.value)


def test_in_the_terminal_it_is_recorded_and_resumes_after_a_failure(
    stand_in_opens, model, tmp_path
):
    def play():
        options = ["--scenario", "drill", "--blue", "llm-mixed", "--red", "llm", "--seed", "1"]
        arguments = ["play", *options, "--record", str(tmp_path / "game.jsonl")]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    model.down = True
    with pytest.raises(InputError, match=r"is down\.\nThe game is saved"):
        play()
    model.down = False
    assert play().exit_code == 0
    history, entries = replay(tmp_path / "game.jsonl"), read_record(tmp_path / "game.jsonl").entries
    asked = [e["side"] for e in entries if e.get("question") == "play_order" and e["answer"]]
    assert history.state.over and asked == [played.side.key for played in history.moves]


def test_in_a_class_it_shares_the_model_and_a_failure_waits_for_the_staff(new_game, model):
    game = new_game(AGAINST_THE_MODEL)
    game.orders("wait")
    assert [played.side for played in game.history.moves] == [Side.BLUE, Side.RED]
    calls = [e for e in read_record(game.hosted.exercise.path).entries if e["type"] == "call"]
    assert {call["side"] for call in calls} == {"red"}
    model.down = True
    game.orders("wait")
    assert "The model is down" in game.hosted.problem and len(game.history.moves) == 3


def test_a_class_with_no_model_never_loads_one_for_it(new_game, open_room, model):
    game = new_game(AGAINST_THE_MODEL, room=open_room(model=False))
    game.orders("wait")
    assert "--no-model" in game.hosted.problem and model.prompts == []


@pytest.mark.model
def test_a_real_model_answers_with_legal_orders(seated, view_after):
    """The 135M model puts about 1% on Red's orders, which is where nonsense begins."""
    name = downloaded("HuggingFaceTB/SmolLM2-360M-Instruct")
    backend = open_backend(ModelSettings(backend="embedded", name=name), lambda text: None)
    player = seated(backend, "llm-mixed")
    blue = view_after(Order("wait"), Order("hold"))
    for view in (blue, view_after(Order("wait"), Order("hold"), Order("radar"))):
        chances = chosen(player, view)
        assert chances.keys() == set(map(str, view.legal_orders))
        assert len({round(chance, 6) for chance in chances.values()}) > len(chances) / 2
