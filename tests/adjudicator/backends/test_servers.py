"""What is sent to a model server, and what is made of its replies, against a mock."""

import hashlib
import json
import os
import ssl
import subprocess
import sys
import time

import pytest
import trustme
from stand_ins import StandInModel, stand_in_adjudicator

from ssa_wargame.adjudicator import ModelError, ModelSettings, Settings, register_backend
from ssa_wargame.adjudicator.backends import Message, Prompt, choose_backend, hosts, open_backend
from ssa_wargame.adjudicator.backends.ollama import ollama_url
from ssa_wargame.adjudicator.voting.voters import word_chances
from ssa_wargame.envs import load_scenario
from ssa_wargame.exercise.record.pinning import check_same_model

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


def answering(kind, text, cut=False, first=None, thought=None):
    """A reply, with `first` as the likeliest token if the server gives probabilities."""
    top = first and [{"top_logprobs": [{"token": first, "logprob": 0.0}]}]
    message, why = {"content": text}, "length" if cut else "stop"
    if kind == "ollama":
        return 200, {
            "message": message | {"thinking": thought},
            "done_reason": why,
            "logprobs": top,
        }
    choice = {"message": message | {"reasoning_content": thought}, "finish_reason": why}
    return 200, {"choices": [choice | {"logprobs": top and {"content": top}}]}


def limit(body):
    return (
        body.get("max_tokens")
        or body.get("max_completion_tokens")
        or body["options"]["num_predict"]
    )


def vote(backend, *words):
    return word_chances(backend.next_tokens([PROMPT])[0], words)


@both
@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Realistic.", "realistic"),
        ("**Answer:** impossible, since", "impossible"),
        ("The answer is realistic.", "realistic"),
        ("I cannot help with that.", None),
    ],
)
def test_with_no_probabilities_the_plain_answer_is_the_vote(server, kind, text, word):
    server.script[CHAT[kind]] = lambda body: answering(kind, text[: 2 * limit(body)], cut=True)
    said = []
    backend = open_backend(ModelSettings(backend=kind, host=server.url), said.append)
    for _ in range(2):
        found = vote(backend, "realistic", "impossible")
        assert found == {each: float(each == word) for each in found}
    assert len(server.chats) == 3
    (notice,) = said[1:]
    assert "plain answer is its vote" in notice and ("0.12.11" in notice) == (kind == "ollama")


def test_an_old_ollama_is_not_left_to_cut_a_prompt(server):
    server.script[CHAT["ollama"]] = lambda _: answering("ollama", "yes")
    with pytest.raises(ModelError, match="would cut it"):
        connect(server).next_tokens([Prompt((), (Message("user", "word " * 5000),))])


@both
@pytest.mark.parametrize("apart", [True, False], ids=["apart", "in the text"])
def test_a_model_that_always_thinks_is_waited_for(server, kind, apart):
    def thinker(body):
        done = limit(body) > 100
        first = ("Okay" if apart else "<think>") if body.get("logprobs") else None
        if apart:
            return answering(kind, "no" * done, not done, first, thought="Okay, yes? Hmm")
        return answering(kind, "<think>Yes? Hmm" + "</think>\n\nno" * done, not done, first)

    server.script[CHAT[kind]] = thinker
    backend = connect(server, kind)
    assert vote(backend, "yes", "no") == {"yes": 0, "no": 1}
    assert backend.write(PROMPT, 9) == "no"
    server.script[CHAT[kind]] = lambda _: answering(kind, "", True, thought="Hmm")
    with pytest.raises(ModelError, match="still thinking"):
        backend.write(PROMPT, 9)


def test_thinking_is_turned_off_where_it_can_be(server):
    def hybrid(body):
        off = body.get("chat_template_kwargs") == {"enable_thinking": False}
        return answering("openai", "yes" * off, True, "yes" if off else "<think>")

    server.script[CHAT["openai"]] = hybrid
    assert connect(server, "openai").next_tokens([PROMPT] * 2) == [{"yes": 1.0}] * 2
    assert [limit(request.body) for request in server.chats] == [1, 1, 1]


def test_options_that_a_host_refuses_are_replaced_or_dropped(server):
    def hosted(body):
        for key in ("max_tokens", "temperature", "logprobs", "chat_template_kwargs"):
            if key in body:
                return 400, {"error": {"message": f"Unsupported parameter: '{key}'."}}
        if limit(body) < 100:
            return 400, {"error": {"message": "max_tokens or model output limit was reached."}}
        return answering("openai", "Yes")

    server.script[CHAT["openai"]], said = hosted, []
    backend = open_backend(ModelSettings(backend="openai", host=server.url), said.append)
    assert vote(backend, "yes", "no") == {"yes": 1, "no": 0}
    assert backend.identity.settings == {"seed": 0}
    assert sum("may not repeat" in line for line in said) == 1
    server.requests.clear()
    assert vote(backend, "yes", "no")["yes"] == len(server.chats) == 1


@pytest.mark.parametrize(
    ("refuses", "reason"),
    [
        (lambda body: "logprobs" in body, "Logprobs is not enabled for this model"),
        (lambda body: "temperature" in body, "invalid temperature: only 1 is allowed"),
        (lambda body: limit(body) < 16, "Invalid 'max_output_tokens': integer below minimum"),
        (lambda body: "chat_template_kwargs" in body, "Invalid request body"),
    ],
)
def test_hosts_refuse_in_their_own_words(server, refuses, reason):
    def hosted(body):
        parts = [{"type": "thinking"}, {"type": "text", "text": "no"}]
        return (400, {"error": reason}) if refuses(body) else answering("openai", parts)

    server.script[CHAT["openai"]] = hosted
    assert vote(connect(server, "openai"), "yes", "no") == {"yes": 0, "no": 1}


@both
@pytest.mark.parametrize("tokens", [["**", "no", "**"], ["Okay", *[" yes"] * 50, "</think>", "no"]])
def test_a_first_token_that_is_no_answer_is_no_vote(server, kind, tokens):
    server.script[CHAT[kind]] = lambda body: answering(
        kind, "".join(tokens[: limit(body)]), limit(body) < len(tokens), tokens[0]
    )
    assert vote(connect(server, kind), "yes", "no") == {"yes": 0, "no": 1}


def test_a_host_may_allow_only_a_few_top_tokens(server):
    too_many = (400, {"error": "Invalid 'top_logprobs': must be less than or equal to 5."})
    server.script[CHAT["openai"]] = lambda body: (
        too_many if body["top_logprobs"] > 5 else answering("openai", "no", True, "no")
    )
    assert connect(server, "openai").next_tokens([PROMPT]) == [{"no": 1.0}]


def test_a_refusal_that_no_concession_ends_changes_nothing(server):
    backend = connect(server, "openai")
    server.script[CHAT["openai"]] = lambda body: (400, {"error": f"Unknown model in {body}"})
    with pytest.raises(ModelError, match=r"400.*Unknown model"):
        backend.next_tokens([PROMPT])
    server.script.clear()
    backend.next_tokens([PROMPT])
    assert server.chats[-1].body == server.chats[0].body


@both
def test_the_warm_up_asks_a_real_question(server, kind):
    server.script[CHAT[kind]] = lambda _: answering(kind, "Hello", True, "Hello")
    adjudicator = stand_in_adjudicator(load_scenario(), connect(server, kind), Settings())
    with pytest.raises(ModelError, match="answered 'Hello', which is not one of"):
        adjudicator.warm_up_model()


def test_a_game_outlasts_a_change_of_llama_cpps_context(server):
    def listing(context, size=1):
        return {"id": "a", "meta": {"n_ctx": context, "size": size}}

    def identity(entry):
        server.script["/v1/models"] = lambda _: (200, {"data": [entry]})
        return connect(server, "openai").identity

    text = json.dumps(["a", None, listing(4096)["meta"]], sort_keys=True)
    now = identity(listing(4096)).model_dump()
    released = now | {"digest": f"listing:{hashlib.sha256(text.encode()).hexdigest()}"}
    for recorded in (now, released):
        check_same_model({"model": recorded}, identity(listing(8192)))
        with pytest.raises(ModelError, match="cannot switch"):
            check_same_model({"model": recorded}, identity(listing(4096, size=2)))


@both
def test_a_server_is_trusted_only_with_a_known_authority(server, kind, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.url = server.url.replace("http", "https")
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(ModelError, match="CERTIFICATE_VERIFY_FAILED"):
        connect(server, kind)
    authority.cert_pem.write_to_path(tmp_path / "campus.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "campus.pem"))
    assert connect(server, kind).write(PROMPT, 9) == "wait"
