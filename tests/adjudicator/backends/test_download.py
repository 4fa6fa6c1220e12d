import hashlib
from types import SimpleNamespace

import huggingface_hub
import pytest

from ssa_wargame.adjudicator import ModelError
from ssa_wargame.adjudicator.backends.download import fetch_model, find_model, weights_digest

WEIGHTS = bytes(range(256)) * 1000
SHA = hashlib.sha256(WEIGHTS).hexdigest()
NAME = "publisher/tiny"


@pytest.fixture
def hub(server, monkeypatch):
    """A hub with one file, served by the mock from the byte that is asked for."""
    files = [SimpleNamespace(rfilename=name) for name in ("model.safetensors", "pytorch_model.bin")]
    fakes = {
        "model_info": SimpleNamespace(siblings=files, sha="commit"),
        "hf_hub_url": f"{server.url}/weights",
        "get_hf_file_metadata": SimpleNamespace(size=len(WEIGHTS), etag=SHA),
    }
    for name, value in fakes.items():
        monkeypatch.setattr(huggingface_hub, name, lambda *_, value=value, **__: value)
    server.start = lambda: int(server.requests[-1].headers["range"][len("bytes=") : -1])
    server.script["/weights"] = lambda _: (206, WEIGHTS[server.start() :])
    return server


@pytest.mark.parametrize("ranges", [True, False])
def test_a_broken_download_is_announced_and_resumes(hub, ranges):
    whole, said = hub.script["/weights"], []
    hub.script["/weights"] = lambda _: (206, WEIGHTS[:99000], {"content-length": len(WEIGHTS)})
    with pytest.raises(ModelError, match="Try again to resume"):
        fetch_model(NAME, said.append)
    assert find_model(NAME) is None

    hub.script["/weights"] = whole if ranges else lambda _: (200, WEIGHTS)
    folder = fetch_model(NAME, said.append)
    assert (hub.start(), weights_digest(folder)) == (99000, SHA)
    assert [path.name for path in folder.iterdir()] == ["model.safetensors"]
    assert [line.split()[0] for line in said] == ["Downloading", "Resuming"]

    assert fetch_model(NAME, said.append) == folder
    assert len(hub.requests) == 2


def test_damaged_weights_are_thrown_away(hub):
    hub.script["/weights"] = lambda _: (206, WEIGHTS[::-1])
    with pytest.raises(ModelError, match="damaged"):
        fetch_model(NAME, print)
    assert find_model(NAME) is None


def test_a_folder_is_used_as_it_is_and_a_missing_one_is_not_sought_online(hub, tmp_path):
    assert fetch_model(str(tmp_path), print) == tmp_path
    for name in (str(tmp_path / "missing"), "./missing", "C:\\models\\missing"):
        with pytest.raises(ModelError, match="neither a folder"):
            fetch_model(name, print)
    assert hub.requests == []
