"""Installs the game into `.venv` beside this file, then runs it. It needs only Python.

python start.py                 play, as Blue
python start.py --red human     play, with any of `play`'s options
python start.py test            run the tests, with any of pytest's options
python start.py notebooks       open the notebooks, with any of JupyterLab's options
python start.py doctor          any other `ssa-wargame` command
"""

from __future__ import annotations  # so that an old Python gets as far as being told so

import hashlib
import os
import platform
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
TORCH = "torch==2.13.0"  # the release that the tests run on
# Where OpenSpiel has wheels. Elsewhere pip would try to compile it, and fail after some minutes.
PYTHONS = ((3, 11), (3, 14))
MACHINES = ("linux x86_64", "linux aarch64", "darwin arm64", "win32 amd64")
SUPPORTED = (
    "ssa-wargame runs on 64-bit Python 3.11 to 3.14: on Linux with glibc (x86-64 or Arm), Windows "
    "on x86-64, and Macs with Apple silicon."
)
INSTALL_FAILED = (
    "The install failed; pip's message is above. It needs the network, once. If there is none, "
    "connect and run this again, or see 'An air gap' in docs/models.md."
)
# JupyterLab would otherwise ask outside hosts for news, updates and extensions.
OFFLINE = (
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
)


def unsupported() -> str | None:
    """Why the game cannot be installed with this Python, and what to do."""
    if not PYTHONS[0] <= sys.version_info[:2] <= PYTHONS[1]:
        found = ".".join(map(str, sys.version_info[:2]))
        return f"This is Python {found}. Install one of those beside it, and run this with that."
    if sys.maxsize < 2**32 or sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "This Python is a 32-bit or free-threaded build. Install the usual one."
    # On Windows the interpreter's own kind counts, since Arm machines can run an x86-64 one.
    machine = sysconfig.get_platform()[4:] if sys.platform == "win32" else platform.machine()
    found = f"{sys.platform} {machine}"
    if found in MACHINES and (sys.platform != "linux" or platform.libc_ver()[0] == "glibc"):
        return None
    advice = {
        "win32 arm64": "This Python is for Windows on Arm. Use Linux under WSL.",
        "darwin x86_64": "This Python is for Intel Macs. On Apple silicon, install a native one.",
    }
    here = advice.get(found, f"This is {found}{', without glibc' * (found in MACHINES)}.")
    return f"{here} Students need only a browser, if a class is served from another machine."


def succeeds(*arguments: str, quietly: bool = False) -> bool:
    stderr = subprocess.DEVNULL if quietly else None
    return subprocess.call([PYTHON, *arguments], stdin=subprocess.DEVNULL, stderr=stderr) == 0


def install_cpu_torch() -> None:
    """On Linux the usual torch brings gigabytes of CUDA. If this fails, that is what we get."""
    if sys.platform != "linux" or shutil.which("nvidia-smi"):
        return
    if succeeds("-m", "pip", "install", f"{TORCH}+cpu", quietly=True):
        return  # pip is set up with a source that has it
    if succeeds("-m", "pip", "install", "uv"):
        succeeds("-m", "uv", "pip", "install", "--python", PYTHON, "--torch-backend=cpu", TORCH)


def install(extra: str) -> None:
    stamp = VENV / f"installed-{extra}"
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text(encoding="utf-8") == wanted:
        return
    problem = unsupported()
    if problem:
        sys.exit(f"{SUPPORTED}\n{problem}")
    print(f"Installing into {VENV}. This takes a few minutes, once.", flush=True)
    if not (Path(PYTHON).exists() and succeeds("-c", "import pip", quietly=True)):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    # With no network, pip would try each package for some minutes before it gave up.
    probe = ("--dry-run", "--quiet", "--no-deps", "--ignore-installed", "--retries=1", "open_spiel")
    if not succeeds("-m", "pip", "install", *probe):
        sys.exit(INSTALL_FAILED)
    if not succeeds("-c", "import torch", quietly=True):
        install_cpu_torch()
    if not succeeds("-m", "pip", "install", "--editable", f"{ROOT}[{extra}]"):
        sys.exit(INSTALL_FAILED)
    stamp.write_text(wanted, encoding="utf-8")


def main(arguments: list[str]) -> int:
    command = arguments[0] if arguments and not arguments[0].startswith("-") else None
    if command == "test":
        install("test")
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    extras = dict.fromkeys(("train", "cross-play", "baselines"), "english,train,plots")
    extras |= {"notebooks": "english,notebooks"}
    install(extras.get(command or "play", "english"))
    # Ctrl-C is the child's to handle: the game saves, and says how to resume.
    signal.signal(signal.SIGINT, lambda *_: None)
    if command == "notebooks":
        lab = [PYTHON, "-m", "jupyterlab", *OFFLINE, *arguments[1:]]
        return subprocess.call(lab, cwd=ROOT / "notebooks")
    arguments = arguments if command else ["play", "--warm", *arguments]
    return subprocess.call([PYTHON, "-m", "ssa_wargame.app", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
