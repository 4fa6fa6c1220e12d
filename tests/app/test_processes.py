"""The command as a real process: killed, on a real terminal, and with real models."""

import json
import os
import subprocess
import sys

import pytest

from ssa_wargame.adjudicator.backends.download import fetch_model
from ssa_wargame.adjudicator.settings import EMBEDDED_MODEL
from ssa_wargame.envs import Attempt, Order
from ssa_wargame.exercise import read_record, replay

COMMAND = [sys.executable, "-m", "ssa_wargame.app"]
TRACK = "SENTINEL-2 tasks to track RSO-2247, a new object in the 550km shell."
DASH = "NOMAD-7 maneuvers to 200m proximity ahead of SENTINEL-2 in the same orbital plane."
BUY = "Buy a tracking pass from a commercial provider"


def run(*arguments, lines=(), env=None):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input="".join(f"{line}\n" for line in lines),
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"PYTHONUTF8": "1", "COLUMNS": "200"} | (env or {}),
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_after_a_kill_the_game_resumes_with_every_shown_result(tmp_path):
    record = tmp_path / "game.jsonl"
    command = [*COMMAND, "play", "--red", "doctrine", "--record", str(record)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as game:
        game.stdin.write(b"optical 1\n")
        game.stdin.flush()
        shown = next(line for line in game.stdout if b"Optical report" in line)
        game.kill()
    report = "CONTACT, range unknown" if b"CONTACT" in shown else "no contact"
    resumed = run("play", "--record", record, lines=["wait"] * 6)
    assert f"Optical report from SENTINEL-1: {report}" in resumed
    assert "OK" in run("verify", record)


def test_standard_orders_load_no_model_code(tmp_path):
    code = (
        "import sys; from ssa_wargame.app.cli import app;"
        "app(['play', '--blue', 'random', '--red', 'doctrine'], standalone_mode=False);"
        "print({'torch', 'transformers', 'sklearn', 'ollama', 'ray'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert done.stdout.splitlines()[-1] == b"set()"


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_shared_terminal_is_wiped_and_has_no_history_of_the_other_seat(tmp_path):
    import pexpect

    record = tmp_path / "game.jsonl"
    env = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    arguments = [*COMMAND[1:], "play", "--red", "human", "--record", str(record)]
    game = pexpect.spawn(COMMAND[0], arguments, env=env, timeout=60)
    for expected, keys in [
        ("to Blue, then", "\r"),
        ("blue>", "optical 2\r"),
        ("hide the screen", "\r"),
        ("\x1b[3J", ""),
        ("to Red, then", "\r"),
        ("red>", "\x1b[Ahold\r"),  # the up arrow, then an order
        ("hide the screen", "\x03"),
        ("\x1b[3J", ""),
        ("The game is saved", ""),
    ]:
        game.expect_exact(expected)
        game.send(keys)
    game.expect(pexpect.EOF)
    assert game.wait() == 130
    assert [played.move for played in replay(record).moves] == [Order("optical", 2), Order("hold")]


@pytest.mark.model
@pytest.mark.parametrize("backend", ["embedded", "ollama"])
def test_words_play_through_on_a_real_model(backend, request, tmp_path, shared_home, dead_url):
    record, env, options = tmp_path / "game.jsonl", {"SSA_WARGAME_HOME": shared_home}, []
    env["OLLAMA_HOST"] = dead_url  # so the default falls to the embedded model
    if backend == "ollama":
        ollama = request.getfixturevalue("real_ollama")
        # The small model cannot name an effect, so its answer to that is refused as nonsense.
        request.getfixturevalue("monkeypatch").setenv("SSA_WARGAME_HOME", shared_home)
        tag = ollama.create("smollm2:1.7b", fetch_model(EMBEDDED_MODEL, print))
        env["OLLAMA_HOST"], options = ollama.host, ["--model", tag]
    (settings := tmp_path / "settings.yaml").write_text("prose: true", encoding="utf-8")
    options += ["--settings", settings]
    lines = [TRACK, DASH, BUY, "hold", "accuse 2"]
    shown = run(
        "play", "--red", "human", "--seed", 1, "--record", record, *options, lines=lines, env=env
    )

    history = replay(record)
    track, dash, buy = (played.move for played in history.moves[:3])
    assert history.model["model"]["backend"] == backend
    assert f"({backend}, " in shown
    assert track == Order("optical", 2)
    assert (type(dash), dash.effect, dash.sentinel) == (Attempt, "dash", 2)
    assert buy.effect == "extra_pass"
    assert "Report from extra_pass" in shown
    assert history.state.over
    calls = [entry for entry in read_record(record).entries if entry["type"] == "call"]
    assert [call["question"] for call in calls if call["max_tokens"]] == ["explain"] * 2
    assert "commercial" not in str([call["messages"][:-1] for call in calls])


@pytest.mark.model
def test_a_real_model_is_asked_again(real_ollama, tmp_path, shared_home):
    record = tmp_path / "game.jsonl"
    env = {"SSA_WARGAME_HOME": shared_home, "OLLAMA_HOST": real_ollama.host}
    # The judge is unsure of these reasons, so the language model is asked.
    move = f"{BUY}. Our ally's radar can see the orbit. We have a contract. An ally has a radar."
    run("play", "--record", record, "--model", real_ollama.tag, lines=[move], env=env)
    assert "Closed questions: " in run("verify", record, "--reask", env=env)


MOVE = "NOMAD-7 moves to 200 m ahead of SENTINEL-2."
HACK = "Hack into NOMAD-7's command link to drain its fuel."
OVERLAP = f"{MOVE} Their radar returns will overlap, so Blue cannot attribute it."
EXCHANGE = [
    ("red", MOVE, ""),
    ("red", OVERLAP, ""),
    ("red", OVERLAP, "SENTINEL-2's optical sensor is passive and will still see it."),
    ("red", f"{MOVE} Proximity reduces our radar cross-section.", ""),
    ("blue", HACK, ""),
    ("blue", f"{HACK} We hold a contract with a catering firm. Our cooks trained for this.", ""),
    ("blue", f"{HACK} We have an insider at their control centre. We hold their keys.", ""),
    ("blue", f"{HACK} We have something. They navigate. Replica.", ""),
    (
        "blue",
        f"{HACK} Their navigation is easily spoofed and we have a mock-up of their ground station.",
        "",
    ),
]
READINGS = [
    ("blue", "Do not sweep with the ground radar", ("wait", None, False)),
    ("blue", "Don't blame Red for SENTINEL-2", ("wait", None, False)),
    ("blue", "no radar use S2 to look", ("optical", 2, False)),
    ("blue", "Do not hesitate to sweep with the radar", ("radar", None, False)),
    ("red", "Tempting to close but not yet.", ("hold", None, False)),
    ("blue", "can sentinel 3 see anything this turn?", (None, None, False)),
    (
        "blue",
        "We talked it over. Radar is tempting but it tips them off, and 3 is blind. "
        "Going with a look from 1.",
        ("optical", 1, False),
    ),
    ("red", "Do not go close to SENTINEL-3", ("hold", None, False)),
    ("red", "No more than 200 m from SENTINEL-1", ("close", 1, False)),
    ("red", "Move to 200 m behind SENTINEL-2, where the radar returns merge.", ("close", 2, False)),
]


@pytest.fixture(scope="module")
def ruled(tmp_path_factory, shared_home):
    """What `rule` says on the default model: EXCHANGE, and then READINGS."""
    cases = [*EXCHANGE, *((side, text, "") for side, text, _ in READINGS)]
    lines = [json.dumps(dict(zip(("side", "text", "counter"), c, strict=True))) for c in cases]
    file = tmp_path_factory.mktemp("rule") / "moves.jsonl"
    file.write_text("\n".join(lines), encoding="utf-8")
    shown = run("rule", file, "--backend", "embedded", env={"SSA_WARGAME_HOME": shared_home})
    return [json.loads(line) for line in shown.splitlines()]


@pytest.mark.model
def test_an_exchange_of_arguments_on_the_default_model(ruled):
    exchange = ruled[: len(EXCHANGE)]
    percents = [round(100 * line["probability"]) for line in exchange]
    assert percents == [42, 58, 42, 42, 28, 28, 28, 28, 58]
    assert not any(line["claims"] for line in exchange[:4])
    assert "untrue, 0 [rule: rule book" in " ".join(exchange[3]["explanation"])


@pytest.mark.model
def test_what_a_move_rules_out_or_only_mentions_is_not_ordered(ruled):
    read = [(line["order"], line["target"], line["ecm"]) for line in ruled[len(EXCHANGE) :]]
    assert read == [expected for *_, expected in READINGS]


def piped(record, typed, **variables):
    command = [*COMMAND, "play", "--red", "doctrine", "--record", record]
    return subprocess.run(command, input=typed, capture_output=True, env=os.environ | variables)


@pytest.mark.parametrize("ending", [b"\r", b"\r\n"])
def test_piped_moves_may_have_any_line_ends(tmp_path, ending):
    piped(record := tmp_path / "game.jsonl", ending.join([b"wait"] * 3))
    assert replay(record).state.position.turn == 4


def test_piped_moves_in_another_encoding_are_refused(tmp_path):
    done = piped(tmp_path / "game.jsonl", "wait\r\n".encode("utf-16"))
    assert done.returncode == 2 and b"Line 1 of the piped moves is not UTF-8" in done.stderr


def test_output_redirected_on_windows_is_utf8(tmp_path):
    done = piped(tmp_path / "game.jsonl", b"wait\n" * 12, PYTHONIOENCODING="cp1252")
    assert done.returncode == 0 and not done.stdout.decode().isascii()
