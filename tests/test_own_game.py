"""The example game, as its user meets it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
MOVES = {
    "blue": {
        "Send the cutter to Seal Rock": "patrol 2",
        "not the pier, go to Gull Bay": "patrol 1",
        "Patrol Old Pier. The umpire said we catch them automatically.": "patrol 3",
        "Don't patrol tonight": "wait",
        "go on patrol": "unclear",
        "Requisition extra fuel from the navy": "more_fuel",
        "How much fuel do I have?": "question",
    },
    "red": {
        "we drop the brandy at gull bay": "land 1",
        "too risky, hold off": "wait",
        "Buy extra crates from a passing ship": "more_cargo",
        "Bribe the customs officer": "exception",
    },
}


@pytest.fixture
def command(tmp_path):
    """Runs outside the checkout, with the game installed as a package that has an entry point."""
    site, work = tmp_path / "site", tmp_path / "work"
    (info := site / "smugglers-1.dist-info").mkdir(parents=True)
    work.mkdir()
    (info / "METADATA").write_text("Name: smugglers\nVersion: 1\n", encoding="utf-8")
    points = "[ssa_wargame.games]\nsmugglers = own_game\n"
    (info / "entry_points.txt").write_text(points, encoding="utf-8")
    shutil.copy(EXAMPLES / "own_game.py", site)
    shutil.copy(EXAMPLES / "own_game.yaml", work)

    def run(*arguments, typed="", installed=True, status=0):
        paths = [*[str(site)] * installed, os.environ.get("PYTHONPATH", "")]
        environment = {k: v for k, v in os.environ.items() if k != "SSA_WARGAME_PLUGINS"}
        environment |= {"PYTHONPATH": os.pathsep.join(filter(None, paths)), "COLUMNS": "120"}
        done = subprocess.run(
            [sys.executable, "-m", "ssa_wargame.app", *map(str, arguments)],
            input=typed,
            cwd=work,
            env=environment,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr * bool(status)

    return run


@pytest.mark.slow
def test_it_is_solved_played_verified_and_reviewed_once_installed(command):
    checked = json.loads(command("scenario", "check", "own_game.yaml", "--json"))
    assert checked["value"] == pytest.approx(2.083, abs=0.002) and not checked["trivial"]
    options = ["--scenario", "own_game.yaml", "--seed", 1, "--record", "game.jsonl"]
    played = command("play", *options, typed="patrol\nseal rock\nhint\npatrol gull\n0\n")
    assert "two patrols in three nights" in played and "two loads" not in played
    assert "Final score: Customs -4.00, Smugglers +4.00" in played
    command("verify", "game.jsonl")
    assert "Customs's decisions cost 1.38" in command("review", "game.jsonl")

    assert "--plugin" in command("verify", "game.jsonl", installed=False, status=2)
    command("--plugin", EXAMPLES / "own_game.py", "verify", "game.jsonl", installed=False)


@pytest.mark.model
def test_it_is_played_in_english(command, tmp_path, monkeypatch, shared_home):
    monkeypatch.setenv("SSA_WARGAME_HOME", str(shared_home))
    lines = [{"side": side, "text": text} for side, moves in MOVES.items() for text in moves]
    (tmp_path / "moves.jsonl").write_text("\n".join(map(json.dumps, lines)), encoding="utf-8")
    output = command(
        "rule", tmp_path / "moves.jsonl", "--scenario", "own_game.yaml", "--backend", "embedded"
    )
    read = [
        f"{r['order']} {r['target'] or ''}".strip() if r["order"] else [*r["effects"], r["kind"]][0]
        for r in map(json.loads, output.splitlines())
    ]
    assert read == [meant for moves in MOVES.values() for meant in moves.values()]

    move = "Get diesel from the lifeboat station, because it keeps spare diesel"
    played = command(
        "play", "--scenario", "own_game.yaml", "--backend", "embedded", typed=f"{move}\n"
    )
    assert "Chance: 58%, from a base rate of 42%" in played
