import re
import shlex
from importlib.util import find_spec

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from benchmarks import CHECKOUT, figures
from benchmarks.__main__ import app
from benchmarks.figures import Figure, shipped_figures
from ssa_wargame.app import cli
from ssa_wargame.envs import InputError

FIGURES = shipped_figures()
COMMANDS = sorted({line for f in FIGURES.values() for line in (*f.commands, *f.small)})


def remake(*arguments):
    return CliRunner().invoke(app, ["figures", *map(str, arguments)], catch_exceptions=False)


def test_every_image_in_the_docs_is_made_by_one_figure(pytestconfig):
    root = pytestconfig.rootpath
    stored = {path.name for path in (root / "docs").rglob("*.*") if path.suffix != ".md"}
    assert sorted(image for f in FIGURES.values() for image in f.images) == sorted(stored)
    for page in (root / "README.md", *(root / "docs").glob("*.md")):
        for target in re.findall(r"!\[.*?\]\((.*?)\)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).resolve() in {root / "docs" / name for name in stored}


def test_every_benchmark_belongs_to_a_figure():
    full = " ".join(f"{line} " for figure in FIGURES.values() for line in figure.commands)
    names = get_command(app).commands.keys() - {"figures"}
    assert [name for name in names if f" benchmarks {name} " not in full] == []


def test_every_command_exists_and_takes_its_options():
    for line in COMMANDS:
        program, *words = shlex.split(line)
        command = get_command(cli.app)
        if words[:2] == ["-m", "benchmarks"]:
            command, words = get_command(app), words[2:]
        elif program == "python":
            assert words[0] == "-m" and find_spec(words[1]), line
            continue
        elif program == "pytest":
            assert all((CHECKOUT / w).exists() for w in words if w[0] != "-"), line
            continue
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context(line, words)


def test_the_list_runs_nothing(tmp_path):
    listed = remake("--list", "--out", tmp_path / "out").stdout
    assert all(name in listed for name in FIGURES) and not (tmp_path / "out").exists()


def test_a_failure_loses_no_other_figure_and_only_full_sizes_reach_the_docs(tmp_path, monkeypatch):
    def figure(seconds, code):
        command = shlex.join(["python", "-c", code])
        images = {f"{seconds}.png": "made.png"}
        files = {"images": images, "results": images}
        return Figure(about="", seconds=seconds, commands=[command], **files)

    shipped = {
        "broken": figure(1, "exit('no luck')"),
        "idle": figure(2, "pass"),
        "sound": figure(3, "print(6 * 7); open('made.png', 'w').write('new')"),
    }
    monkeypatch.setattr(figures, "shipped_figures", lambda: shipped)
    (docs := tmp_path / "docs").mkdir()
    (tmp_path / "configs").mkdir()
    for name in ("1.png", "3.png"):
        (docs / name).write_bytes(b"old")
    with pytest.raises(InputError, match="Small figures"):
        remake("--small", "--docs", docs)
    with pytest.raises(InputError, match="No figure is called 'nope'"):
        remake("nope")
    result = remake("--out", tmp_path / "out", "--docs", docs)
    assert result.exit_code == 1
    assert "no luck" in result.stderr and "did not write made.png" in result.stderr
    assert [(docs / name).read_bytes() for name in ("1.png", "3.png")] == [b"old", b"new"]
    assert (tmp_path / "configs/results/proximity/sound/3.png").read_bytes() == b"new"
    assert b"\n42" in (tmp_path / "out" / "sound.txt").read_bytes()


@pytest.mark.slow
def test_a_shipped_figure_is_remade_small(tmp_path):
    assert remake("check", "elements", "--small", "--out", tmp_path).exit_code == 0
    assert "optical" in (tmp_path / "check.txt").read_text(encoding="utf-8")
    assert "kvn" in (tmp_path / "elements.txt").read_text(encoding="utf-8")
