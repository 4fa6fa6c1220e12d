import errno
import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from typer.testing import CliRunner

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.solver.stored_solutions import known_policy
from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError, load_game
from ssa_wargame.envs.files import CONFIGS


def command(*arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    return json.loads(result.stdout)


def test_solve_then_evaluate(tmp_path):
    out = tmp_path / "new folder" / "policy.safetensors"
    solved = command("solve", "skirmish", "--target", 0.0005, "--out", out)
    assert solved["value"] == pytest.approx(0.8355, abs=0.001)
    assert (solved["histories"], solved["infosets"], solved["ended"]) == (249_592, 732, "target")
    assert solved["iterations"] > 0 and solved["seconds"] > 0
    assert command("evaluate", out)["exploitability"] == solved["exploitability"] <= 0.0005


def test_a_time_budget_leaves_a_policy_that_can_be_resumed(tmp_path):
    out = tmp_path / "policy.safetensors"
    early = command("solve", "drill", "--seconds", 0, "--out", out)
    assert (early["ended"], early["iterations"]) == ("time", 0)
    assert command("evaluate", out)["exploitability"] == pytest.approx(0.811, abs=5e-4)
    assert command("solve", "drill", "--resume", out, "--iterations", 5)["iterations"] == 5
    resumed, unbroken = command("solve", "drill", "--resume", out), command("solve", "drill")
    assert resumed["exploitability"] == unbroken["exploitability"]


def test_only_a_default_run_becomes_cfr(tmp_path, monkeypatch):
    path = tmp_path / "mine.yaml"
    path.write_text("version: 1\nextends: drill\nred: {fuel: 3}\n", encoding="utf-8")
    game = load_game(path)
    command("solve", path, "--target", 0.1)
    command("solve", path, "--resume", command("solve", path, "--target", 1e-6)["policy"])
    stopped = command("solve", path, "--iterations", 3)["policy"]
    assert known_policy(game) is None
    command("solve", path, "--resume", stopped)
    kept = known_policy(game).solution.profile
    monkeypatch.setenv("SSA_WARGAME_HOME", str(tmp_path / "another"))
    fresh = load_policy("cfr", game).solution.profile
    np.testing.assert_array_equal(np.concatenate(kept), np.concatenate(fresh))


@pytest.mark.parametrize("save_seconds", [0, 60])
def test_a_full_disk_is_reported_at_any_save(save_seconds, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("ssa_wargame.app.commands.solve.SAVE_SECONDS", save_seconds)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match="cannot be written: No space left"):
        command("solve", "drill")


@pytest.mark.skipif(sys.platform == "win32", reason="a child cannot be sent Ctrl-C alone")
def test_ctrl_c_keeps_the_policy(tmp_path):
    out = tmp_path / "policy.safetensors"
    arguments = ["solve", "skirmish", "--target", "0", "--iterations", "99999999", "--out", out]
    with subprocess.Popen(
        [sys.executable, "-m", "ssa_wargame.app", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        assert "732 information sets" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert "--resume" in process.communicate(timeout=60)[0]
    assert process.returncode == 130
    assert command("solve", "skirmish", "--resume", out)["ended"] == "target"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--variant", "best"], "one of cfr"),
        (["--target", "inf"], "finite"),
        (["--out", "."], "not a file"),
        (["--out", "notes.txt"], "holds something else"),
        (["--out", "notes.txt/policy"], "cannot be written"),
        (["--resume", "notes.txt"], "notes.txt: damaged, or not a policy file"),
        (["--resume", "absent"], "absent: cannot be read"),
    ],
)
def test_bad_options_are_refused(options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("mine", encoding="utf-8")
    with pytest.raises(InputError, match=message):
        command("solve", "drill", *options)
    assert (tmp_path / "notes.txt").read_text(encoding="utf-8") == "mine"


@pytest.mark.parametrize(
    ("shipped", "held"),
    [
        ("mmd.safetensors", "a trained policy of capstone"),
        ("skirmish-*", "a solve, under other rules, of skirmish"),
    ],
)
def test_another_policy_is_not_replaced(shipped, held, tmp_path):
    (out := tmp_path / "t.safetensors").write_bytes(
        before := next((CONFIGS / "policies").glob(shipped)).read_bytes()
    )
    with pytest.raises(InputError, match=f"holds {held}"):
        command("solve", "drill", "--out", out)
    assert out.read_bytes() == before


def test_a_longer_solve_is_kept_beside_a_shorter_one(tmp_path):
    options = ("drill", "--target", 0, "--out", tmp_path / "p.safetensors", "--iterations")
    command("solve", *options, 10)
    command("solve", *options, 50)
    longer = (tmp_path / "p.safetensors").read_bytes()
    command("solve", *options, 5)
    assert sorted(p.name for p in tmp_path.glob("p*")) == ["p-50.safetensors", "p.safetensors"]
    assert (tmp_path / "p-50.safetensors").read_bytes() == longer
