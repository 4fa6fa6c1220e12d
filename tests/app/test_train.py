import os
import socket
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from ssa_wargame.agents import load_policy
from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError, load_game

# The command, under a hook that stops any connection or Ray process before it starts.
GUARDED = """
import os, sys

def guard(event, args):
    network = event in ("socket.connect", "socket.sendto", "socket.getaddrinfo")
    if network or (event == "subprocess.Popen" and "ray" in str(args[1])):
        print("forbidden:", event, args, file=sys.stderr, flush=True)
        os._exit(9)

sys.addaudithook(guard)
from ssa_wargame.app.cli import main
main()
"""


def train(*arguments):
    return CliRunner().invoke(app, ["train", *map(str, arguments)], catch_exceptions=False)


def test_a_missing_extra_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(InputError, match=r'ray.*pip install "\.\[rllib\]"'):
        train("ppo-smoke", "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_the_config_is_checked_before_ray_is_needed(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(InputError, match="iterations"):
        train("ppo-smoke", "--iterations", 0, "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_finished_run_is_not_overwritten(tmp_path):
    (tmp_path / "policy.safetensors").write_bytes(b"earlier")
    with pytest.raises(InputError, match="already holds files"):
        train("ppo-smoke", "--out", tmp_path)
    assert (tmp_path / "policy.safetensors").read_bytes() == b"earlier"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--resume", "."], "not a run's folder"),
        (["psro-exact", "--resume", "."], "Give no others"),
        (["psro-exact", "--address", "127.0.0.1:1"], "unknown key 'address'"),
        (["against.yaml"], "opponent.policy: doctrin: no such policy"),
    ],
)
def test_bad_input_is_refused_before_a_folder_is_made(arguments, message, tmp_path, monkeypatch):
    text = "version: 1\nlearner: rllib-ppo\nscenario: drill\nopponent: {policy: doctrin}"
    (tmp_path / "against.yaml").write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        train(*arguments)
    assert not (tmp_path / "runs").exists()


def test_a_full_disk_says_how_to_carry_on(tmp_path, monkeypatch):
    def full(learner, folder):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("ssa_wargame.agents.learning.psro.Psro.save", full)
        with pytest.raises(InputError, match=r"No space left.*--resume"):
            train("psro-exact", "--scenario", "drill", "--iterations", 2, "--out", tmp_path)
    assert "policy.safetensors" in train("--resume", tmp_path).stdout


def test_an_address_where_nothing_listens_is_refused_at_once(tmp_path):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        with pytest.raises(InputError, match=f"no Ray cluster answers at {address}"):
            train("ppo-smoke", "--address", address, "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_same_policy_without_ray(tmp_path):
    config = tmp_path / "mmd.yaml"
    keys = "version: 1, learner: mmd, scenario: drill, iterations: 60, games: 256"
    config.write_text(f"{{{keys}, checkpoint_seconds: 0}}", encoding="utf-8")
    without_ray = "import sys; sys.modules['ray'] = None\n" + GUARDED
    command = [sys.executable, "-c", without_ray, "train", config, "--out", tmp_path / "killed"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        assert any("mmd: 12 of 60" in line for line in process.stderr)
        process.kill()
    assert not (tmp_path / "killed" / "policy.safetensors").exists()
    assert "mmd: 6 of 60" not in train("--resume", tmp_path / "killed").stderr
    train(config, "--out", tmp_path / "whole")
    killed, whole = (tmp_path / name / "policy.safetensors" for name in ("killed", "whole"))
    assert killed.read_bytes() == whole.read_bytes()


@pytest.mark.slow
def test_a_run_stays_on_the_machine_and_its_folder_remakes_it(tmp_path):
    (tmp_path / "user").mkdir()

    def run(config, out, hash_seed):
        home = dict.fromkeys(["HOME", "USERPROFILE"], str(tmp_path / "user"))
        result = subprocess.run(
            [sys.executable, "-c", GUARDED, "train", config, "--out", out],
            cwd=tmp_path,
            env=os.environ | home | {"PYTHONHASHSEED": hash_seed},
            capture_output=True,
            encoding="utf-8",
        )
        assert result.returncode == 0, result.stderr
        assert "rllib-ppo: 3 of 3" in result.stderr
        return tmp_path / out / "policy.safetensors"

    # These two hash seeds put "blue" and "red" in opposite orders in a set.
    first, second = run("ppo-smoke", "a", "1"), run("a/config.yaml", "b", "2")
    assert first.read_bytes() == second.read_bytes()
    assert load_policy(first, load_game("drill")).finite
    assert len((tmp_path / "a" / "progress.csv").read_text(encoding="utf-8").splitlines()) == 4
    assert not (tmp_path / "user" / "ray_results").exists()
