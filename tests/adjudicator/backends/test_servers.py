"""What is sent to a model server, and what is made of its replies, against a mock."""

import os
import subprocess
import sys
import time

import pytest
from stand_ins import StandInModel

from ssa_wargame.adjudicator import ModelError, ModelSettings, register_backend
from ssa_wargame.adjudicator.backends import Message, Prompt, choose_backend, hosts, open_backend
from ssa_wargame.adjudicator.backends.ollama import ollama_url

PROMPT = Prompt((Message("system", "rules"),), (Message("user", "a secret move"),))
CHAT = {"ollama": "/api/chat", "openai": "/v1/chat/completions"}
both = pytest.mark.parametrize("kind", CHAT)


def connect(server, kind="ollama", **settings):
    return open_backend(ModelSettings(backend=kind, host=server.url, **settings), lambda text: None)


def test_every_ollama_request_is_cold_whole_and_unthinking(server):
    backend = connect(server)
    assert backend.next_tokens([PROMPT]) == [{"wait": pytest.approx(0.905, abs=0.001)}]
    assert backend.write(PROMPT, 9) == "wait"
    assert len(server.chats) == 2
    for request in server.chats:
        body = request.body
        assert (body["options"]["temperature"], body["options"]["num_ctx"]) == (0, 4096)
        assert (body["truncate"], body["shift"], body["think"]) == (False, False, False)
        assert body["keep_alive"] == "2h"
        assert "format" not in body  # no reply is parsed, so none can break a schema
    assert server.chats[0].body["top_logprobs"] == 20


def test_every_openai_request_is_cold(server):
    backend = connect(server, "openai")
    backend.next_tokens([PROMPT])
    backend.write(PROMPT, 9)
    assert [request.body["temperature"] for request in server.chats] == [0, 0]
    assert (backend.identity.model, backend.identity.host) == ("served", f"{server.url}/v1")


def test_the_digest_identifies_the_model_and_may_not_change(server):
    backend = connect(server)
    assert backend.identity.digest == "abc123"
    server.models[0]["digest"] = "def456"
    with pytest.raises(ModelError, match="has changed"):
        backend.next_tokens([PROMPT])
    assert server.chats == []


@pytest.mark.parametrize(
    "entry",
    [{"name": "big:cloud"}, {"name": "big:120b-CLOUD"}, {"name": "plain:8b", "remote_host": "far"}],
)
@pytest.mark.parametrize("backend", ["ollama", "auto"])
def test_cloud_models_are_refused(server, entry, backend):
    server.models = [entry | {"digest": "abc"}]
    with pytest.raises(ModelError, match="would leave"):
        connect(server, backend, name=entry["name"])
    assert server.chats == []


def test_a_tag_that_turns_remote_in_mid_game_is_refused(server):
    backend = connect(server)
    server.models[0]["remote_host"] = "far"
    with pytest.raises(ModelError, match="would leave"):
        backend.write(PROMPT, 9)
    assert server.chats == []


def test_ollama_is_not_used_through_its_openai_interface(server):
    server.script["/v1/models"] = lambda _: (200, {"data": [{"id": "a", "owned_by": "library"}]})
    with pytest.raises(ModelError, match="backend: ollama"):
        connect(server, "openai")


@both
def test_proxies_and_ambient_keys_are_ignored(mock_servers, monkeypatch, kind):
    server, proxy = mock_servers(), mock_servers()
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, proxy.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    for name in ("OLLAMA_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "key")
    connect(server, kind).next_tokens([PROMPT])
    assert proxy.requests == []
    assert not any("authorization" in request.headers for request in server.requests)
    assert os.environ["OLLAMA_API_KEY"] == "key"


@both
def test_a_named_key_is_sent_and_not_recorded(server, monkeypatch, kind):
    monkeypatch.setenv("CLASS_KEY", "sesame")
    backend = connect(server, kind, api_key_env="CLASS_KEY")
    assert server.requests[0].headers["authorization"] == "Bearer sesame"
    assert "sesame" not in backend.identity.model_dump_json()


def test_a_socks_proxy_variable_does_not_crash_the_import(server, dead_url):
    code = (
        "from ssa_wargame.adjudicator.backends import *; from ssa_wargame.adjudicator import *;"
        f"open_backend(ModelSettings(backend='ollama', host='{server.url}'))"
    )
    env = os.environ | {"ALL_PROXY": dead_url.replace("http", "socks5h")}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert "Adjudicator: llama3.1:8b" in done.stdout, done.stderr


@both
def test_redirects_are_not_followed(mock_servers, kind):
    server, other = mock_servers(), mock_servers()
    server.script[CHAT[kind]] = lambda _: (307, {}, {"location": other.url + CHAT[kind]})
    with pytest.raises(ModelError, match="307"):
        connect(server, kind).next_tokens([PROMPT])
    assert other.requests == []


@both
def test_a_slow_model_times_out(server, kind):
    server.script[CHAT[kind]] = lambda _: (time.sleep(2), (200, {}))[1]
    with pytest.raises(ModelError, match="in time"):
        connect(server, kind, timeout_seconds=0.5).next_tokens([PROMPT])


@both
def test_a_full_queue_is_tried_again_and_then_reported(server, monkeypatch, kind):
    monkeypatch.setattr(hosts, "BUSY_WAITS_SECONDS", (0, 0))
    backend = connect(server, kind)
    server.script[CHAT[kind]] = lambda _: (server.script.clear(), (503, {}))[1]
    assert backend.write(PROMPT, 9) == "wait"
    server.script[CHAT[kind]] = lambda _: (503, {"error": "busy"})
    with pytest.raises(ModelError, match="503"):
        backend.write(PROMPT, 9)
    assert len(server.chats) == 2 + 3


@both
@pytest.mark.parametrize("reply", [b"<html>", [], {}, {"logprobs": None, "choices": [{}]}])
def test_a_garbled_reply_is_a_model_error(server, kind, reply):
    server.script[CHAT[kind]] = lambda _: (200, reply)
    with pytest.raises(ModelError, match="not as expected"):
        connect(server, kind).next_tokens([PROMPT])


def test_a_server_that_counts_too_few_tokens_has_cut_the_prompt(server):
    reply = {"choices": [{"message": {"content": "wait"}}], "usage": {"prompt_tokens": 2}}
    server.script[CHAT["openai"]] = lambda _: (200, reply)
    with pytest.raises(ModelError, match="cut the prompt"):
        connect(server, "openai").write(PROMPT, 9)


@pytest.mark.parametrize(
    ("variable", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0:1234", "http://127.0.0.1:1234"),
        (":1234", "http://127.0.0.1:1234"),
        ("localhost", "http://localhost:11434"),
        ("[::1]:1234", "http://[::1]:1234"),
        ("elsewhere.invalid", "http://127.0.0.1:11434"),
        ("127.0.0.1.elsewhere.invalid", "http://127.0.0.1:11434"),
        ("localhost@elsewhere.invalid", "http://127.0.0.1:11434"),
    ],
)
def test_only_the_settings_can_name_another_host(monkeypatch, variable, url):
    monkeypatch.setenv("OLLAMA_HOST", variable)
    assert str(ollama_url(ModelSettings())) == url
    assert str(ollama_url(ModelSettings(host="class.invalid"))) == "http://class.invalid:11434"


def test_auto_prefers_ollama_if_it_has_the_model(server, dead_url, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", server.url)
    assert choose_backend(ModelSettings())[0].backend == "ollama"
    server.models = []
    chosen, why = choose_backend(ModelSettings())
    assert (chosen.backend, "ollama pull llama3.1:8b" in why) == ("embedded", True)
    monkeypatch.setenv("OLLAMA_HOST", dead_url)
    assert choose_backend(ModelSettings())[0].backend == "embedded"


def test_auto_does_not_swap_a_named_host_or_tag_for_a_download(dead_url, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", dead_url)
    for named in ({"host": dead_url}, {"name": "mistral"}, {"name": "team/tuned:7b"}):
        with pytest.raises(ModelError, match="does not answer"):
            choose_backend(ModelSettings(**named))


def own_backend(settings, announce):
    return StandInModel(settings.name)


def test_users_can_bring_their_own(tmp_path, monkeypatch):
    register_backend("own", own_backend)
    assert open_backend(ModelSettings(backend="own", name="a")).identity.model == "a"
    code = "from stand_ins import StandInModel\nmake = lambda settings, announce: StandInModel('b')"
    (tmp_path / "their_backend.py").write_text(code, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    assert open_backend(ModelSettings(backend="their_backend:make")).identity.model == "b"
    with pytest.raises(ModelError, match="No back end is called 'olama'"):
        open_backend(ModelSettings(backend="olama"))
