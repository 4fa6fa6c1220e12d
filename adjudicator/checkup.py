"""Checks the set-up, and recommends a model for the machine. It contacts no host unasked."""

import os
import platform
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import psutil

from ..envs.core import InputError
from ..envs.files import home
from .backends import ModelError, choose_backend, open_backend
from .backends.download import find_model
from .backends.ollama import ollama_url
from .precedents.store import Precedents
from .procedure import require_packages
from .settings import EMBEDDED_MODEL, OLLAMA_MODEL, ModelSettings, Settings
from .weighing.documents import Folder

EMBEDDED_NEEDS_GB = 7  # of memory: 5 for the game, and 2 for the system
OLLAMA_NEEDS_GB = 15


class Finding(NamedTuple):
    subject: str
    text: str
    ok: bool = True


class Machine(NamedTuple):
    memory_gb: float
    cores: int
    accelerated: bool  # an NVIDIA GPU or Apple silicon, which Ollama uses

    @classmethod
    def this_one(cls) -> "Machine":
        apple = sys.platform == "darwin" and platform.machine() == "arm64"
        accelerated = apple or shutil.which("nvidia-smi") is not None
        return cls(psutil.virtual_memory().total / 1e9, os.cpu_count() or 1, accelerated)


def recommendation(machine: Machine) -> str:
    if machine.memory_gb >= OLLAMA_NEEDS_GB and (machine.accelerated or machine.cores >= 16):
        return f"{OLLAMA_MODEL} on Ollama. Install Ollama, then run: ollama pull {OLLAMA_MODEL}"
    if machine.memory_gb >= EMBEDDED_NEEDS_GB:
        return f"The embedded {EMBEDDED_MODEL}. A larger model would be slow here."
    return "Too little memory for a model. Use standard orders, or a class server with --host."


def findings(settings: Settings) -> Iterator[Finding]:
    machine = Machine.this_one()
    yield Finding(
        "Python", f"{platform.python_version()} on {platform.system()} {platform.machine()}"
    )
    yield Finding(
        "Machine",
        f"{machine.cores} cores, {machine.memory_gb:.0f} GB of memory, "
        f"{'a' if machine.accelerated else 'no'} GPU for Ollama",
    )
    yield _home()
    try:
        stored = Precedents(settings.precedents_file).all()
        approved = sum(precedent.status == "approved" for precedent in stored)
        yield Finding("Precedents", f"{len(stored)}, of which {approved} are approved")
    except InputError as error:
        yield Finding("Precedents", str(error), ok=False)
    if settings.doctrine.folder:
        yield _doctrine(settings.doctrine.folder)
    try:
        require_packages()
        yield _model("Model", settings.model)
        if settings.reviewer:
            yield _model("Reviewer", settings.reviewer)
        yield Finding("Encoder", _on_disk(settings.encoder))
        yield Finding("Judge", _on_disk(settings.judge))
    except ModelError as error:
        yield Finding("Model", f"{error} Standard orders work without it.", ok=False)
    variable = os.environ.get("OLLAMA_HOST")
    if variable and not settings.model.host:
        used = ollama_url(settings.model)
        yield Finding("OLLAMA_HOST", f"{variable}. It counts only for this machine; using {used}.")
    yield Finding("Recommended", recommendation(machine))


def _home() -> Finding:
    existing = next(folder for folder in (home(), *home().absolute().parents) if folder.exists())
    free_gb = shutil.disk_usage(existing).free / 1e9
    if not os.access(existing, os.W_OK):
        return Finding("Home", f"{home()} cannot be written. Set SSA_WARGAME_HOME.", ok=False)
    return Finding("Home", f"{home()}, with {free_gb:.0f} GB free")


def _doctrine(path: Path) -> Finding:
    try:
        folder = Folder.at(path)
    except InputError as error:
        return Finding("Doctrine", str(error), ok=False)
    return Finding("Doctrine", f"{path}, files: {len(folder.readable)}. {folder.notice}".strip())


def _model(subject: str, settings: ModelSettings) -> Finding:
    chosen, why = choose_backend(settings)
    if chosen.backend != "embedded":
        identity = open_backend(chosen, lambda text: None).identity
        return Finding(subject, f"{identity}. Game text goes to {identity.host}.")
    from .backends.embedded import device_for, fast_bfloat16

    device = device_for(chosen.device)
    speed = "has bfloat16" if fast_bfloat16() else "lacks bfloat16, so moves will be slower"
    where = f"This CPU {speed}." if device == "cpu" else f"It runs on the GPU ({device})."
    return Finding(
        subject,
        f"Embedded: {_on_disk(chosen.name or EMBEDDED_MODEL)} Game text stays in this process. "
        f"{where} {why}",
    )


def _on_disk(name: str) -> str:
    folder = find_model(name)
    return f"{name}, in {folder}." if folder else f"{name}, to be downloaded on first use."
