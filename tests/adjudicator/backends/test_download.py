"""The hub's own client, against a mock of the hub."""

import hashlib
import json

import pytest
from huggingface_hub import constants

from ssa_wargame.adjudicator import ModelError, Settings
from ssa_wargame.adjudicator.backends.download import fetch_model, find_model, weights_digest
from ssa_wargame.adjudicator.procedure import open_judge
from ssa_wargame.adjudicator.reading.encoder import SentenceEncoder

WEIGHTS = bytes(range(256)) * 1000
SHA = hashlib.sha256(WEIGHTS).hexdigest()
NAME, COMMIT = "publisher/tiny", "c" * 40
FILES = {"config.json": b"{}", "model.safetensors": WEIGHTS, "pytorch_model.bin": b"a pickle"}


def url_of(file):
    return f"/{NAME}/resolve/{COMMIT}/{file}"


def serving(content):
    return lambda _: (200, content, {"x-repo-commit": COMMIT, "etag": '"tag"'})


@pytest.fixture
def hub(server, monkeypatch, tmp_path):
    files = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, server.url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", files)
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    tree = [{"type": "file", "path": n, "size": len(c), "oid": "1"} for n, c in FILES.items()]
    tree[1]["lfs"] = {"oid": SHA, "size": len(WEIGHTS), "pointerSize": 1}
    server.script[f"/api/models/{NAME}"] = lambda _: (200, {"id": NAME, "sha": COMMIT})
    server.script[f"/api/models/{NAME}/tree/{COMMIT}"] = lambda _: (200, tree)
    server.script |= {url_of(name): serving(content) for name, content in FILES.items()}
    return server


def test_a_download_is_announced_and_sends_no_token_or_telemetry(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_ambient")
    said = []
    folder = fetch_model(NAME, said.append)
    assert weights_digest(folder) == SHA and not (folder / "pytorch_model.bin").exists()
    assert len(said) == 1 and said[0].startswith(f"Downloading {NAME}")
    for request in hub.requests:
        assert "authorization" not in request.headers
        assert "torch" not in request.headers["user-agent"]
    hub.requests.clear()
    assert fetch_model(NAME, said.append) == folder and hub.requests == []


def test_a_gated_model_takes_the_token_that_is_named(hub, monkeypatch):
    weights = hub.script[url_of("model.safetensors")]
    hub.script[url_of("model.safetensors")] = lambda body: (
        weights(body) if hub.requests[-1].headers["authorization"] == "Bearer mine" else (401, {})
    )
    with pytest.raises(ModelError, match=r"answered 401.*hub_token_env"):
        fetch_model(NAME, print)
    assert find_model(NAME) is None
    monkeypatch.setenv("MY_TOKEN", "mine")
    assert weights_digest(fetch_model(NAME, print, "MY_TOKEN")) == SHA


@pytest.mark.parametrize("part", ["encoder", "judge"])
def test_the_encoder_and_the_judge_take_that_token_too(hub, monkeypatch, part):
    monkeypatch.setenv("MY_TOKEN", "mine")
    settings = Settings(model={"hub_token_env": "MY_TOKEN"}, **{part: NAME})
    with pytest.raises(ModelError):  # its weights are not a model's
        open_judge(settings, print) if part == "judge" else SentenceEncoder(NAME, print, "MY_TOKEN")
    assert {request.headers["authorization"] for request in hub.requests} == {"Bearer mine"}


def test_damaged_weights_are_thrown_away_and_whole_files_kept(hub):
    hub.script[url_of("model.safetensors")] = serving(WEIGHTS[::-1])
    with pytest.raises(ModelError, match="damaged"):
        fetch_model(NAME, print)
    assert find_model(NAME) is None
    hub.script[url_of("model.safetensors")] = serving(WEIGHTS)
    hub.requests.clear()
    assert weights_digest(fetch_model(NAME, print)) == SHA
    assert url_of("config.json") not in [request.path for request in hub.requests]


def test_with_no_network_it_says_what_to_do(hub, dead_url, monkeypatch):
    monkeypatch.setattr(constants, "ENDPOINT", dead_url)
    with pytest.raises(ModelError, match=r"cannot be reached.*connect, and try again"):
        fetch_model(NAME, print)


def test_a_sharded_model_in_the_hubs_cache_is_used_if_it_is_whole(hub, tmp_path):
    cached = tmp_path / "cache" / "models--publisher--tiny"
    (folder := cached / "snapshots" / COMMIT).mkdir(parents=True)
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_bytes(COMMIT.encode())
    index = {"weight_map": {"a": "model-1.safetensors", "b": "model-2.safetensors"}}
    (folder / "model.safetensors.index.json").write_bytes(json.dumps(index).encode())
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json", "model-1.safetensors"):
        (folder / name).touch()
    assert find_model(NAME) is None
    (folder / "model-2.safetensors").touch()
    assert fetch_model(NAME, print) == folder and hub.requests == []


def test_a_folder_is_used_as_it_is_and_a_missing_one_is_not_sought_online(hub, tmp_path):
    assert fetch_model(str(tmp_path), print) == tmp_path
    for name in (str(tmp_path / "missing"), "./missing", "C:\\models\\missing"):
        with pytest.raises(ModelError, match="neither a folder"):
            fetch_model(name, print)
    assert hub.requests == []
