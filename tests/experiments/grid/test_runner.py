import json
import os
import subprocess
import sys
import time

import psutil
import pytest
from filelock import FileLock

from ssa_wargame.agents import load_policy
from ssa_wargame.envs import InputError, Side, load_game, load_scenario
from ssa_wargame.exercise import Exercise
from ssa_wargame.experiments.exploitability import evaluate
from ssa_wargame.experiments.grid import plan as planning
from ssa_wargame.experiments.grid.plan import load_plan
from ssa_wargame.experiments.grid.runner import run_plan

FICKLE = """
import os, pathlib, time

def make(game):
    def answer(observation, mask):
        if os.environ.get("FAIL"):
            raise RuntimeError("out of ideas")
        if os.environ.get("STALL"):
            pathlib.Path(f"stalled-{os.getpid()}").touch()
            time.sleep(600)
        return mask / mask.sum()
    return answer
"""


@pytest.fixture
def fickle(tmp_path, monkeypatch):
    (tmp_path / "fickle.py").write_text(FICKLE, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    return "fickle:make"


def episodes(folder):
    return [json.loads(line) for line in (folder / "episodes.jsonl").read_bytes().splitlines()]


def manifest(folder):
    return json.loads((folder / "manifest.json").read_bytes())


def results(folder):
    return [(folder / name).read_bytes() for name in ("episodes.jsonl", "report.json")]


def test_an_episode_is_the_game_that_play_gives_with_its_seed(run, tmp_path):
    lines = episodes(run(seeds=[0, 3], games=3).folder)
    assert len(lines) == 2 * 2 * 2 * 3
    line, game = lines[11], load_game("drill")
    assert (line["blue"], line["red"], line["seed"], line["game"]) == ("doctrine", "random", 3, 2)
    seats = {side: line[side.key] for side in Side}
    with Exercise.start(tmp_path / "g.jsonl", game.scenario, seats, seed=3 * 2**32 + 2) as played:
        while (side := played.history.state.mover) is not None:
            played.play_policy(load_policy(seats[side], game))
    assert [move["move"] for move in line["moves"]] == [str(p.move) for p in played.history.moves]
    assert line["score"] == line["red_score"] == played.history.state.returns[Side.RED]


def test_sampled_scores_agree_with_the_exact_ones_beside_them(run):
    blue, red = run(agents="random", games=600, exact=True).cells
    game = load_game("drill")
    truth = evaluate(game, load_policy("random", game), load_policy("doctrine", game))
    assert (blue["exact"], blue["worst"]) == pytest.approx((-truth.value, -truth.ceiling))
    assert (blue["game_value"], red["game_value"]) == pytest.approx((-0.5884, 0.5884), abs=1e-3)
    for row in (blue, red):  # four standard errors
        assert abs(row["mean"] - row["exact"]) < row["high"] - row["low"] < 0.25


def test_a_scenario_too_large_to_solve_is_played_with_no_exact_values(run, tmp_path):
    (tmp_path / "long.json").write_text(
        load_scenario().changed(turns=60, blue={"isr": 200}).model_dump_json(), encoding="utf-8"
    )
    cells = run(scenarios="long.json", games=2, exact=True).cells
    assert {(row["games"], row["exact"], row["error"]) for row in cells} == {(2, None, None)}


def test_the_manifest_says_what_made_the_run(run):
    found = manifest(run().folder)
    (sitting,) = found["sittings"]
    assert (found["status"], found["model"], found["config"]["games"]) == ("finished", None, 20)
    assert found["inputs"]["scenarios"] == {"drill/none": load_scenario("drill").digest}
    assert "numpy" in sitting["packages"] and sitting["host"]["python"] and "commit" in sitting


def test_a_finished_run_and_a_strangers_folder_are_left_alone(run, tmp_path):
    before = {path: path.read_bytes() for path in run().folder.iterdir()}
    with pytest.raises(InputError, match="holds a finished run"):
        run()
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before
    with pytest.raises(InputError, match="already holds files"):
        run(out=".")


def test_far_more_workers_than_cores_are_refused(config, tmp_path):
    with pytest.raises(InputError, match="twice this machine's cores"):
        run_plan(load_plan(config()), tmp_path / "out", workers=10_000)


def test_two_processes_cannot_write_one_run(run, tmp_path):
    (tmp_path / "out").mkdir()
    with FileLock(tmp_path / "out" / ".lock"), pytest.raises(InputError, match="still going"):
        run()


def test_a_failed_cell_loses_no_other_and_is_retried(run, fickle, monkeypatch):
    agents = [fickle, "doctrine"]
    with monkeypatch.context() as patch:
        patch.setenv("FAIL", "1")
        first = run(agents=agents)
    assert [row["error"] for row in first.failed] == ["RuntimeError: out of ideas"] * 2
    assert [line["agent"] for line in episodes(first.folder)] == ["doctrine"] * 40
    assert manifest(first.folder)["status"] == "failed"
    with pytest.raises(InputError, match="differs in its config: games"):
        run(agents=agents, games=21)
    assert results(run(agents=agents).folder) == results(run("whole", agents=agents).folder)


def test_a_mended_factory_keeps_no_game_of_its_old_code(run, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def play(out, answer):
        source = f"ones = iter([1.0] * 4)\nmake = lambda game: lambda observation, mask: {answer}\n"
        (tmp_path / "mended.py").write_text(source, encoding="utf-8")
        sys.modules.pop("mended", None)
        return run(out, agents="mended:make")

    monkeypatch.setattr(planning, "BLOCK", 1)
    idle_then_broken = "[next(ones)] + [0.0] * (len(mask) - 1)"
    assert play("out", idle_then_broken).failed and any((tmp_path / "out" / "parts").iterdir())
    mended = "mask / mask.sum()"
    assert results(play("out", mended).folder) == results(play("whole", mended).folder)


def test_a_resumed_run_plays_only_what_is_missing_and_only_by_the_same_rules(
    config, tmp_path, monkeypatch
):
    def rules(isr):
        text = f"{{version: 1, extends: drill, blue: {{isr: {isr}}}}}"
        (tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
        return load_plan(config(scenarios="mine.yaml"))

    def interrupt(job, done, total):
        if done == 5:
            raise KeyboardInterrupt

    whole = run_plan(rules(4), tmp_path / "whole").folder
    monkeypatch.setattr(planning, "BLOCK", 7)
    with pytest.raises(KeyboardInterrupt):
        run_plan(rules(4), tmp_path / "out", report=interrupt)
    with pytest.raises(InputError, match="differs in its inputs: scenarios"):
        run_plan(rules(6), tmp_path / "out")
    steps = []
    run_plan(rules(4), tmp_path / "out", report=lambda *step: steps.append(step))
    assert steps[0] == ("Blocks of games", 6, 12)
    assert results(tmp_path / "out") == results(whole)
    assert len(manifest(tmp_path / "out")["sittings"]) == 2


DAMAGE = {
    "cut at a line": lambda content: b"".join(content.splitlines(keepends=True)[:5]),
    "cut within one": lambda content: content[:-40],
    "no last line end": lambda content: content[:-1],
    "emptied": lambda content: b"",
    "zeroed": lambda content: bytes(len(content)),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_resumed_run_plays_a_cut_block_again(config, tmp_path, damage):
    def interrupt(job, done, total):
        raise KeyboardInterrupt

    plan = load_plan(config())
    with pytest.raises(KeyboardInterrupt):
        run_plan(plan, tmp_path / "out", report=interrupt)
    (part,) = (tmp_path / "out" / "parts").iterdir()
    part.write_bytes(DAMAGE[damage](part.read_bytes()))
    run_plan(plan, tmp_path / "out")
    assert results(tmp_path / "out") == results(run_plan(plan, tmp_path / "whole").folder)


@pytest.mark.slow
def test_two_workers_killed_and_resumed_write_the_same_bytes_as_one(config, fickle, tmp_path):
    path = config(agents=["doctrine", "cfr", fickle], presets=["none", "heavy"], games=300)
    whole = run_plan(load_plan(path), tmp_path / "whole").folder
    command = [sys.executable, "-m", "ssa_wargame.app", "run", path, "--out", "out"]
    first = psutil.Popen([*command, "--workers", "2"], env=os.environ | {"STALL": "1"})
    try:
        deadline = time.monotonic() + 180
        while len(stalled := {p.name for p in tmp_path.glob("stalled-*")}) < 2:
            assert first.poll() is None and time.monotonic() < deadline
            time.sleep(0.2)
        family = first.children(recursive=True)
    finally:
        first.kill()
        first.wait()
    assert f"stalled-{first.pid}" not in stalled
    _, alive = psutil.wait_procs(family, timeout=60)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
    assert len(list((tmp_path / "out" / "parts").glob("*.jsonl"))) == 8

    subprocess.run(command, check=True)
    assert results(tmp_path / "out") == results(whole)
