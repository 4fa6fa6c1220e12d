"""`serve` as a real process."""

import itertools
import json
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from types import SimpleNamespace

import httpx
import psutil
import pytest
from classes import PEOPLE

from ssa_wargame.app.web import listening
from ssa_wargame.envs import InputError, Side
from ssa_wargame.exercise import replay


def test_it_listens_on_loopback_and_says_when_the_port_is_taken():
    bound, addresses = listening.listen(0, lan=False)
    with bound:
        host, port = bound.getsockname()
        assert (host, [a.url for a in addresses]) == ("127.0.0.1", [f"http://127.0.0.1:{port}"])
        with pytest.raises(InputError, match="another --port"):
            listening.listen(port, lan=False)


def test_lan_binds_every_interface_and_gives_the_classrooms_address_first(monkeypatch):
    interfaces = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.168.1.20"}
    interfaces |= {"eth0": "10.0.0.5", "eth1": "169.254.3.3"}
    addresses = {
        n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in interfaces.items()
    }
    stats = {name: SimpleNamespace(isup=name != "eth0") for name in interfaces}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: stats)
    asked, create = [], socket.create_server
    monkeypatch.setattr(
        socket, "create_server", lambda where, **_: asked.append(where) or create(("127.0.0.1", 0))
    )
    bound, reachable = listening.listen(0, lan=True)
    with bound:
        port = bound.getsockname()[1]
    assert asked == [("0.0.0.0", 0)]
    assert [address.about[:18] for address in reachable] == ["wlan0", "docker0, probably "]
    assert [address.url for address in reachable] == [
        f"http://192.168.1.20:{port}",
        f"http://172.17.0.1:{port}",
    ]


@pytest.mark.slow
def test_a_kill_in_mid_class_loses_no_acknowledged_move_and_no_link(serve, tmp_path):
    served = serve("--no-model")
    games = served.create([PEOPLE] * 10 + [[PEOPLE[0], {"agent": "doctrine"}]] * 10, "capstone")
    acknowledged = Counter()

    def play(http, game):
        for side in itertools.cycle(("blue", "red")):
            path = f"/api/seat/{game[side]}"
            try:
                data = http.get(path).raise_for_status().json()
                if data["stage"] == "move":
                    text = {"blue": "wait", "red": "hold"}[side]
                    act = {"act": "order", "step": data["step"], "text": text}
                    http.post(path, json=act).raise_for_status()
                    acknowledged[game["id"], side] += 1
            except httpx.TransportError:
                return
            if data["stage"] == "over":
                return

    def class_plays(http):
        threads = [threading.Thread(target=play, args=(http, game)) for game in games]
        for thread in threads:
            thread.start()
        return threads

    def recorded():
        histories = [replay(path) for path in (tmp_path / "class").glob("*.jsonl")]
        return histories, Counter((h.game_id, m.side.key) for h in histories for m in h.moves)

    threads = class_plays(served.http)
    while sum(acknowledged.copy().values()) < 60 and any(t.is_alive() for t in threads):
        time.sleep(0.005)
    served.kill()
    for thread in threads:
        thread.join()
    histories, moves = recorded()
    assert acknowledged.total() >= 60 and not all(history.state.over for history in histories)
    assert acknowledged <= moves

    again = serve("--no-model", port=served.port)
    assert (again.instructor, again.umpire) == (served.instructor, served.umpire)
    for thread in class_plays(again.http):
        thread.join()
    histories, moves = recorded()
    assert [history.state.over for history in histories] == [True] * 20
    assert {moves[game["id"], Side.BLUE.key] for game in games} == {7}


@pytest.mark.slow
def test_the_load_test_plays_a_class():
    command = [sys.executable, "-m", "benchmarks", "class-load", "--games", "2", "--json"]
    command += ["--seconds", "2", "--think", "0.1", "--no-busy"]
    (row,) = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["rows"]
    assert (row["connections"], row["failed"], row["orders"] > 0) == (6, 0, True)
