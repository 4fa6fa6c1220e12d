"""Model servers on loopback: a scripted mock, and the real Ollama and llama.cpp."""

import json
import os
import re
import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from gguf_files import write_gguf

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SMALL_TAG = "smollm2:135m"
GRANITE = "ibm-granite/granite-3.3-2b-instruct"
# Each family's chat template in Ollama's language. A test holds them to the publishers' own.
SMOLLM2_TEMPLATE = (
    '{{ if ne (index .Messages 0).Role "system" }}<|im_start|>system\n'
    "You are a helpful AI assistant named SmolLM, trained by Hugging Face<|im_end|>\n{{ end }}"
    "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}"
    "<|im_start|>assistant\n"
)
GRANITE_TEMPLATE = (
    '{{ if ne (index .Messages 0).Role "system" }}<|start_of_role|>system<|end_of_role|>'
    "Knowledge Cutoff Date: April 2024.\nToday's Date: January 01, 2025.\n"
    "You are Granite, developed by IBM. You are a helpful AI assistant.<|end_of_text|>\n{{ end }}"
    "{{ range .Messages }}<|start_of_role|>{{ .Role }}<|end_of_role|>{{ .Content }}"
    "<|end_of_text|>\n{{ end }}<|start_of_role|>assistant<|end_of_role|>"
)


class MockServer(ThreadingHTTPServer):
    """Answers as Ollama and OpenAI's API do. A function in `script` replaces a path's answer."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.script = [], {}
        self.models = [{"name": "llama3.1:8b", "digest": "abc123"}]

    def answer(self, path, body):
        if path in self.script:
            return self.script[path](body)
        top = [
            {"token": "wait", "logprob": -0.1, "top_logprobs": [{"token": "wait", "logprob": -0.1}]}
        ]
        choice = {"message": {"content": "wait"}, "logprobs": {"content": top}}
        return 200, {
            "/api/tags": {"models": self.models},
            "/api/chat": {"message": {"content": "wait"}, "logprobs": top},
            "/v1/models": {"data": [{"id": "served"}]},
            "/v1/chat/completions": {"choices": [choice]},
        }[path]

    @property
    def chats(self):
        return [request for request in self.requests if "chat" in request.path]

    def handle_error(self, request, client_address):
        """A client that has timed out has hung up."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        body = json.loads(sent) if sent else None
        path = self.path.partition("?")[0]
        self.server.requests.append(SimpleNamespace(path=path, body=body, headers=self.headers))
        status, reply, *headers = self.server.answer(path, body)
        content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {"content-length": len(content), **dict(*headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else content)

    do_POST = do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def mock_servers():
    started = []

    def start():
        started.append(server := MockServer())
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    yield start
    for server in started:
        server.shutdown()
        server.server_close()


@pytest.fixture
def server(mock_servers):
    return mock_servers()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def dead_url():
    """A port of ours on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def program(name):
    return shutil.which(name) or pytest.fail(f"--models needs `{name}` on the PATH.")


@contextmanager
def serving(command, ready_url, log, env=None):
    with log.open("wb") as output:
        process = subprocess.Popen(command, env=env, stdout=output, stderr=subprocess.STDOUT)
    try:
        for _ in range(600):
            with suppress(httpx.HTTPError):
                if httpx.get(ready_url, trust_env=False).is_success:
                    break
            assert process.poll() is None, log.read_text(encoding="utf-8", errors="replace")
            time.sleep(0.1)
        else:
            pytest.fail(f"{command[0]} did not start.")
        yield
    finally:
        process.terminate()
        process.wait(30)


@pytest.fixture(scope="session")
def shared_home(tmp_path_factory):
    """Real models are fetched, and the examples fitted, once for these tests."""
    return str(tmp_path_factory.mktemp("home"))


def downloaded(name):
    from huggingface_hub import snapshot_download

    return snapshot_download(
        name, allow_patterns=["*.json", "*.safetensors"], ignore_patterns="*/*"
    )


@pytest.fixture(scope="session")
def small_model():
    return downloaded(SMALL_MODEL)


@pytest.fixture(scope="session")
def real_ollama(tmp_path_factory, small_model):
    ollama, folder = program("ollama"), tmp_path_factory.mktemp("ollama")
    host = f"127.0.0.1:{free_port()}"
    env = os.environ | {"OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1", "HOME": str(folder)}
    env |= {"OLLAMA_MODELS": str(folder / "models"), "OLLAMA_DEBUG": "1"}  # it logs its cache's use
    run = {"env": env, "cwd": folder, "check": True, "capture_output": True}

    def create(tag, weights, template=SMOLLM2_TEMPLATE):
        """From a GGUF file, or from a folder of weights."""
        is_folder = Path(weights).is_dir()
        source = shutil.copytree(weights, folder / "weights") if is_folder else weights  # no links
        recipe = f'FROM {source}\nTEMPLATE """{template}"""\n'
        (folder / "Modelfile").write_text(recipe, encoding="utf-8")
        subprocess.run([ollama, "create", tag, *["-q", "q8_0"] * is_folder], **run)
        shutil.rmtree(source) if is_folder else source.unlink()
        return tag

    with serving([ollama, "serve"], f"http://{host}/api/tags", folder / "log", env):
        create(SMALL_TAG, small_model)
        shown = subprocess.run([ollama, "show", "--modelfile", SMALL_TAG], **run).stdout.decode()
        gguf = re.search("^FROM (.+)", shown, re.M)[1]
        yield SimpleNamespace(
            host=host, tag=SMALL_TAG, gguf=gguf, create=create, log=folder / "log"
        )


@pytest.fixture(scope="session")
def granite_tag(tmp_path_factory, real_ollama):
    scales = {
        f"{part}_scale": f"{part}_multiplier" for part in ("attention", "embedding", "residual")
    }
    out = tmp_path_factory.mktemp("granite") / "granite.gguf"
    write_gguf(downloaded(GRANITE), out, "refact", logit_scale="logits_scaling", **scales)
    return real_ollama.create("granite3.3:2b", out, GRANITE_TEMPLATE)


@pytest.fixture(scope="session")
def real_llama_cpp(tmp_path_factory, real_ollama):
    with llama_cpp(real_ollama.gguf, tmp_path_factory.mktemp("llama") / "log") as host:
        yield host


@contextmanager
def llama_cpp(gguf, log, context=4096):
    port = free_port()
    command = [program("llama-server"), "--model", gguf, "--alias", "small", "--parallel", "1"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", str(context)]
    with serving(command, f"http://127.0.0.1:{port}/health", log):
        yield f"127.0.0.1:{port}"
