"""`ssa-wargame advise`, on lines of text and on a real Mosquitto."""

import json
import re
import signal
import socket
import subprocess
import sys
from contextlib import closing, contextmanager, nullcontext
from io import BytesIO
from pathlib import Path

import psutil
import pytest
from servers import program
from typer.testing import CliRunner

from benchmarks.__main__ import app as benchmarks
from benchmarks.counter_drone.broker import (
    HOST,
    Listener,
    advise_command,
    free_port,
    mosquitto,
    running,
)
from ssa_wargame.agents.counter_drone.service import AdviceService
from ssa_wargame.app.advice.lines import serve_lines
from ssa_wargame.app.advice.mqtt import Broker
from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError, load_scenario

STATUS, BLUE = "ssa-wargame/solver/status", "ssa-wargame/solver/query/blue"
TRACK = {"ring": "outer", "sector": "north", "readings": ["hostile"]}
QUERY = json.dumps({"turn": 1, "tracks": [TRACK]})


def advise(*arguments):
    return CliRunner().invoke(app, ["advise", *arguments], catch_exceptions=False)


def on_lines(monkeypatch, typed):
    monkeypatch.setattr(AdviceService, "solving", lambda _: nullcontext())
    monkeypatch.setattr(socket, "socket", None)
    serve_lines(AdviceService(load_scenario("vanguard")), BytesIO(typed), out := BytesIO())
    lines = (line.partition(" ") for line in out.getvalue().decode().splitlines())
    return [(topic, json.loads(text)) for topic, _, text in lines]


def test_lines_are_answered_in_order_with_no_socket(monkeypatch):
    typed = (
        f"\ufeff{BLUE}/a {QUERY}\r\n\n{BLUE}/big {' ' * 20}{QUERY}{' ' * 100_000}x\nhello\n"
        f'ssa-wargame/world/degrade\t{{"preset": "heavy"}}\n{BLUE}/b {QUERY}'
    )
    topics, (_, a, big, hello, _, b) = zip(*on_lines(monkeypatch, typed.encode()), strict=True)
    names = ["status", "a", "big", "unknown", "status", "b"]
    assert [topic.rpartition("/")[2] for topic in topics] == names
    assert "over the limit" in big["error"] and "not one of the topics" in hello["error"]
    assert (a["world"]["loss"], b["world"]["loss"]) == (0, 0.3)


def test_the_pages_messages_are_all_accepted(monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "advice.md").read_text(encoding="utf-8")
    sent = re.findall(r"mosquitto_pub .*?-t (\S+) -m '(.*?)'", page, re.DOTALL)
    typed = "".join(f"{topic} {' '.join(text.split())}\n" for topic, text in sent)
    answers = on_lines(monkeypatch, typed.encode())
    assert len(answers) > len(sent) > 2 and not [a for _, a in answers if "error" in a]


def test_the_schema_is_printed():
    assert "BlueQuery" in json.loads(advise("--schema").stdout)["$defs"]


def test_a_brokers_address():
    assert Broker.at("localhost") == ("localhost", 1883)
    assert str(Broker.at("[::1]:99")) == "[::1]:99"
    for address in ("", ":1", "a:b", "a:0", "a:70000", "mqtt://a:1", "me:secret@a:1", "[::1"):
        with pytest.raises(InputError, match="HOST:PORT"):
            Broker.at(address)


def test_a_broker_that_is_down_is_named(dead_url):
    address = dead_url.removeprefix("http://")
    with pytest.raises(InputError, match=f"No broker answers at {address}: Connection refused"):
        advise("tripwire", "--broker", address)


def status_when(statuses, holds):
    while not holds(status := json.loads(statuses.next())):
        assert status.get("solver") != "failed"
    return status


def retained(port):
    command = [program("mosquitto_sub"), "-h", HOST, "-p", str(port), "-t", STATUS, "-C", "1"]
    retain, _, text = subprocess.check_output([*command, "-W", "60", "-F", "%r %p"]).partition(b" ")
    return retain == b"1" and json.loads(text)


@contextmanager
def clients(port):
    with (
        closing(Listener(port, STATUS)) as statuses,
        closing(Listener(port, "ssa-wargame/solver/reply/+")) as replies,
    ):

        def ask(topic, payload):
            replies.send(topic, payload)
            return json.loads(replies.next())

        yield statuses, replies.send, ask


@pytest.mark.slow
def test_a_session_on_mosquitto_with_a_restart(tmp_path):
    # A loss of its own, for which no policy is shipped.
    (scenario := tmp_path / "own.yaml").write_text(
        "extends: tripwire\ncomms: {loss: 0.05}", encoding="utf-8"
    )
    port = free_port()
    with mosquitto(port) as first, running(advise_command(str(scenario), port)) as service:
        with clients(port) as (statuses, send, ask):
            assert status_when(statuses, bool)["exploitability"] is None
            assert ask(f"{BLUE}/0", QUERY)["order"]
            assert "not valid JSON" in ask(f"{BLUE}/1", b"\xff")["error"]
            assert "over the limit" in ask(f"{BLUE}/2", b" " * 2_000_000)["error"]
            assert "one of the two" in ask("ssa-wargame/world/degrade", "{}")["error"]
            status_when(statuses, lambda status: status["exploitability"] is not None)
            status = retained(port)
            assert status["iterations"] and status["infosets"] and status["exploitability"] >= 0
            assert ask(f"{BLUE}/3", QUERY)["source"] == "solver"
            send("ssa-wargame/world/degrade", '{"preset": "heavy"}')
            reply = ask(f"{BLUE}/4", QUERY)
            assert reply["world"]["loss"] == 0.3 and "communications hedge" in str(reply["rules"])
        first.kill()
        first.wait()
        with mosquitto(port), clients(port) as (statuses, _, ask):
            status_when(statuses, lambda status: status["iterations"])
            assert (
                retained(port)["world"]["loss"] == ask(f"{BLUE}/5", QUERY)["world"]["loss"] == 0.3
            )

            [solver] = psutil.Process(service.pid).children()
            solver.kill()
            while psutil.Process(service.pid).children() in ([], [solver]):
                assert ask(f"{BLUE}/6", QUERY)["order"]
            [solver] = psutil.Process(service.pid).children()
            service.terminate()
            assert service.wait(60) == 0 and not solver.is_running()
            status_when(statuses, lambda status: not status["online"])
            assert retained(port) == {"version": 1, "online": False}


@pytest.mark.slow
def test_a_killed_service_is_said_to_be_offline():
    port = free_port()
    with (
        mosquitto(port),
        running(advise_command("tripwire", port)) as service,
        clients(port) as (statuses, *_),
    ):
        status_when(statuses, lambda status: status["iterations"])
        [solver] = psutil.Process(service.pid).children()
        service.kill()
        status_when(statuses, lambda status: not status["online"])
        assert retained(port)["online"] is False
        # Where nothing reaps an orphan, it stays listed.
        while psutil.wait_procs([solver], 0.1)[1] and solver.status() != psutil.STATUS_ZOMBIE:
            pass


@pytest.mark.slow
def test_a_broker_that_wants_a_login_is_named(tmp_path):
    port, settings = free_port(), tmp_path / "mosquitto.conf"
    settings.write_text(f"listener {port} {HOST}\nallow_anonymous false\n", encoding="utf-8")
    with mosquitto(port, "-c", str(settings)), pytest.raises(InputError, match="Not authorized"):
        advise("tripwire", "--broker", f"{HOST}:{port}")


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, None])
def test_no_ending_leaves_a_child(ending):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, "-m", "ssa_wargame.app", "advise", "tripwire"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # CI's lane ignores it
        **pipes,
    ) as service:
        while not (children := psutil.Process(service.pid).children()):
            service.stdin.write(f"{BLUE}/1 {QUERY}\n".encode())
            service.stdin.flush()
            assert service.stdout.readline()
        service.send_signal(ending) if ending else service.stdin.close()
        assert service.wait(60) == 0 and not any(child.is_running() for child in children)
        assert service.stderr.read() == b""


@pytest.mark.slow
def test_the_benchmark_runs():
    arguments = ["advice", "--seconds", "1", "--change-every", "0.3", "--json"]
    rows = json.loads(CliRunner().invoke(benchmarks, arguments, catch_exceptions=False).stdout)
    assert [row["replies"] > 0 for row in rows["rows"]] == [True, True]
