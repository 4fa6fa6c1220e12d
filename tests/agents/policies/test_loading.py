import subprocess
import sys

import pytest
from open_spiel.python.policy import Policy

from ssa_wargame.agents import POLICY_NAMES, load_policy
from ssa_wargame.agents.proximity.shipped import FORCES, TEAMS
from ssa_wargame.envs import InputError, load_game


@pytest.fixture
def user_module(tmp_path, monkeypatch):
    """A module in the current folder, which is not on the path."""
    (tmp_path / "my_force.py").write_text(
        "from open_spiel.python.policy import UniformRandomPolicy as Uniform\n"
        "number = 3\n"
        "def no_arguments(): ...\n"
        "def nothing(game): ...\n",
        encoding="utf-8",
    )
    (tmp_path / "my_typo.py").write_text("def (", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    yield
    sys.modules.pop("my_force", None)


@pytest.mark.parametrize("name", [name for name in POLICY_NAMES if name != "doctrine-cfr"])
def test_every_name_is_an_openspiel_policy_for_both_sides(name, drill):
    own = dict.fromkeys(FORCES, "capstone") | dict.fromkeys(TEAMS, "campaign")
    game = load_game(own[name]) if name in own else drill
    policy = load_policy(name, game)
    assert isinstance(policy, Policy)
    blue = game.new_initial_state().child(0)
    for state in (blue, blue.child(0)):
        chances = policy.action_probabilities(state)
        assert list(chances) == state.legal_actions()
        assert sum(chances.values()) == pytest.approx(1)


def test_a_policy_does_not_answer_out_of_turn(drill):
    policy, start = load_policy("random", drill), drill.new_initial_state()
    with pytest.raises(ValueError, match="side that is to move"):
        policy.action_probabilities(start)
    with pytest.raises(ValueError, match="side that is to move"):
        policy.action_probabilities(start.child(0), 1)


def test_a_factory_in_the_current_folder(user_module, drill):
    assert type(load_policy("my_force:Uniform", drill)).__name__ == "UniformRandomPolicy"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("doctrin", "Did you mean 'doctrine'"),
        ("", "a name .random, doctrine"),
        ("x" * 5000, "no such policy or file"),
        ("~nobody-at-all/a", "no such policy or file"),
        ("a\0b", "no such policy or file"),
        (r"C:\forces\red.safetensors", "no such policy or file"),
        ("C:/forces/red", "no such policy or file"),
        ("C:red.safetensors", "no such policy or file"),
        (".", "a folder"),
        ("my_force.py", "not a policy file"),
        ("absent_force:make", "cannot import absent_force"),
        ("my_typo:make", "cannot import my_typo.*line 1"),
        ("my_force:make", "defines no 'make'"),
        ("my_force:number", "takes the game"),
        ("my_force:no_arguments", "takes the game"),
        ("my_force:nothing", "a NoneType is no policy"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_bad_spec_names_its_cause(spec, message, user_module, drill):
    with pytest.raises(InputError, match=message):
        load_policy(spec, drill)


def test_a_trained_policy_plays_without_torch_or_ray(drill, untrained, tmp_path):
    path = tmp_path / "force, ünïcode.safetensors"
    untrained(drill).save(path, {})
    script = (
        "import sys\n"
        "from ssa_wargame.agents import load_policy\n"
        "from ssa_wargame.envs import load_game\n"
        "game = load_game('drill')\n"
        "load_policy(sys.argv[1], game).action_probabilities(game.new_initial_state().child(0))\n"
        "assert not {'torch', 'ray'} & set(sys.modules)\n"
    )
    subprocess.run([sys.executable, "-c", script, path], check=True)
