"""Installs the game into `.venv` beside this file, then runs it. It needs only Python 3.11+.

python start.py                 play, as Blue
python start.py --red human     play, with any of `play`'s options
python start.py test            run the tests, with any of pytest's options
python start.py notebooks       open the notebooks, with any of JupyterLab's options
python start.py doctor          any other `ssa-wargame` command
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
TORCH = "torch==2.13.0"  # the release that the tests run on
# JupyterLab would otherwise ask outside hosts for news, updates and extensions.
OFFLINE = (
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
)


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
    print(f"Installing into {VENV}. This takes a few minutes, once.", flush=True)
    if not (Path(PYTHON).exists() and succeeds("-c", "import pip", quietly=True)):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    if not succeeds("-c", "import torch", quietly=True):
        install_cpu_torch()
    if not succeeds("-m", "pip", "install", "--editable", f"{ROOT}[{extra}]"):
        sys.exit("The install failed; pip's message is above. Run this again to carry on.")
    stamp.write_text(wanted, encoding="utf-8")


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before any install could check)
        sys.exit("ssa-wargame needs Python 3.11 or later.")
    command = arguments[0] if arguments and not arguments[0].startswith("-") else None
    if command == "test":
        install("test")
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    extras = dict.fromkeys(("train", "cross-play", "baselines", "bench"), "english,train,plots")
    extras |= {"notebooks": "english,notebooks", "figures": "english,train,notebooks"}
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
