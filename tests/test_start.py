import runpy
import shutil
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("platform", "gpu", "cpu_first"),
    [("linux", None, True), ("linux", "nvidia-smi", False), ("darwin", None, False)],
)
def test_a_cpu_torch_is_installed_first_on_linux_without_a_gpu(
    platform, gpu, cpu_first, pytestconfig, tmp_path, monkeypatch
):
    for name in ("start.py", "pyproject.toml"):
        shutil.copy(pytestconfig.rootpath / name, tmp_path)
    start, commands = runpy.run_path(str(tmp_path / "start.py")), []

    def call(command, **options):
        commands.append(" ".join(command))
        return "import torch" in command

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        patch.setitem(start["install"].__globals__, "unsupported", lambda: None)
        patch.setattr(shutil, "which", lambda name: gpu)
        patch.setattr(subprocess, "call", call)
        patch.setattr("venv.create", lambda folder, **options: folder.mkdir())
        start["install"]("train")
    installs = [command for command in commands if "pip install" in command][1:]
    assert installs[0].endswith("+cpu") is cpu_first
    assert installs[-1].endswith("[train]")


def test_with_no_network_it_stops_at_the_first_request(pytestconfig, tmp_path, monkeypatch):
    for name in ("start.py", "pyproject.toml"):
        shutil.copy(pytestconfig.rootpath / name, tmp_path)
    start, commands = runpy.run_path(str(tmp_path / "start.py")), []
    monkeypatch.setattr(subprocess, "call", lambda command, **_: commands.append(command) or 1)
    monkeypatch.setattr("venv.create", lambda folder, **options: folder.mkdir())
    with pytest.raises(SystemExit, match="needs the network"):
        start["install"]("english")
    assert len(commands) == 1


def test_notebooks_installs_its_extra_and_opens_jupyterlab_offline(pytestconfig, monkeypatch):
    main, calls = runpy.run_path(str(pytestconfig.rootpath / "start.py"))["main"], []
    monkeypatch.setitem(main.__globals__, "install", calls.append)
    monkeypatch.setattr(subprocess, "call", lambda command, cwd: calls.append((command, cwd)))
    monkeypatch.setattr("signal.signal", lambda *_: None)
    main(["notebooks", "--no-browser"])
    extras, (command, folder) = calls
    assert "notebooks" in extras.split(",") and any(folder.glob("*.ipynb"))
    assert command[1:3] == ["-m", "jupyterlab"] and command[-1] == "--no-browser"
    assert "--LabApp.news_url=None" in command


@pytest.mark.parametrize(
    ("python", "system", "machine", "message"),
    [
        ((3, 14), "linux", "aarch64", None),
        ((3, 11), "darwin", "arm64", None),
        ((3, 12), "win32", "amd64", None),
        ((3, 15), "linux", "x86_64", "This is Python 3.15"),
        ((3, 9), "darwin", "arm64", "This is Python 3.9"),
        ((3, 12), "darwin", "x86_64", "Intel Macs"),
        ((3, 12), "win32", "arm64", "Windows on Arm"),
    ],
)
def test_a_machine_with_no_wheels_is_told_so_before_any_install(
    python, system, machine, message, pytestconfig, tmp_path, monkeypatch
):
    for name in ("start.py", "pyproject.toml"):
        shutil.copy(pytestconfig.rootpath / name, tmp_path)
    start = runpy.run_path(str(tmp_path / "start.py"))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", python)
        patch.setattr(sys, "platform", system)
        patch.setattr("platform.machine", lambda: machine)
        patch.setattr("platform.libc_ver", lambda: ("glibc", "2.36"))
        patch.setattr("sysconfig.get_platform", lambda: f"win-{machine}")
        if message is None:
            assert start["unsupported"]() is None
        else:
            with pytest.raises(SystemExit, match=message):
                start["install"]("english")
    assert not (tmp_path / ".venv").exists()
