"""Every writer, cut short as a full disk would cut it."""

import ast
import os
import stat
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from ssa_wargame.adjudicator.voting import weights
from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError
from ssa_wargame.envs.core import saving
from ssa_wargame.envs.core.saving import write_whole
from ssa_wargame.exercise.classroom.links import Links
from ssa_wargame.exercise.record.file import RecordWriter, read_record
from ssa_wargame.experiments.plots import plot_exploitability
from ssa_wargame.experiments.results import write_csv
from ssa_wargame.experiments.training.log import TrainingLog

resource = pytest.importorskip("resource")
ROOT = Path(__file__).parents[1]


@contextmanager
def room_for(size):
    """The system itself refuses each file's bytes past `size`."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def command(line, typed=""):
    result = CliRunner().invoke(app, line.split(), typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder): path.read_bytes() for path in files}


def played():
    command("play --scenario drill --red doctrine --seed 1 --record game.jsonl", "wait\n" * 9)
    command("review game.jsonl --html first.html")  # compiles the solver, which numba caches


def approved():
    command("precedents starter")
    command("precedents approve 1 --approver Umpire")


def fit():
    weights.keep_fit(Path("fit.json"), weights.read_fit(weights.SHIPPED))


def table():
    write_csv(pd.DataFrame({"score": range(100)}), Path("table.csv"))


def plot():
    plot_exploitability({"random": 1.0}, "drill", Path("plot.png"))


def solved():
    command("solve drill --target 0.01 --out policy.safetensors")


# What happens first, and what is then cut short.
WRITERS = {
    "scenario build": (None, "scenario build campaign --out built.yaml"),
    "scenario draw": (None, "scenario draw campaign --out ."),
    "review": (played, "review game.jsonl --html review.html"),
    "solve": (solved, solved),
    "precedents": (approved, "precedents retire 1"),
    "promote": (approved, "precedents promote --scenario drill --out cards.yaml"),
    "weights": (fit, fit),
    "table": (table, table),
    "plot": (plot, plot),
    "keys": (lambda: Links(Path("keys.json")), lambda: Links(Path("keys.json")).revoke("umpire")),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_writer_that_is_cut_short_leaves_the_old_file_or_none(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, then = WRITERS[name]
    write = then if callable(then) else lambda: command(then)
    if first:
        first()
    before = contents(tmp_path)
    with pytest.raises(InputError, match="cannot be written: File too large"), room_for(50):
        write()
    assert contents(tmp_path) == before
    write()


@pytest.mark.slow
@pytest.mark.parametrize("config", ["torch-ppo", "psro-exact"])
def test_training_that_runs_out_of_room_keeps_its_checkpoint(config, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command(f"train {config} --scenario drill --iterations 1 --out run")
    kept = contents(tmp_path / "run" / "checkpoint-1")
    largest = max(map(len, kept.values()))
    with pytest.raises(InputError, match="the run stopped"), room_for(largest - 1):
        command("train --resume run --iterations 2")
    assert contents(tmp_path / "run" / "checkpoint-1") == kept
    assert not [*tmp_path.rglob(".*draft"), *tmp_path.rglob("*.tmp")]
    command("train --resume run --iterations 2")


def test_logs_gain_whole_lines_or_none(tmp_path):
    record, log = RecordWriter(tmp_path / "game.jsonl"), TrainingLog(tmp_path, 0, 10**7)
    record.append("start")
    log.add(1, {"loss": 0.5, "rest": None})
    for path, add in (
        (record.path, lambda: record.append("note")),
        (tmp_path / "progress.csv", lambda: log.add(2, {"loss": 0.25, "rest": None})),
    ):
        before = path.read_bytes()
        with pytest.raises(InputError, match="cannot be written"), room_for(len(before) + 3):
            add()
        assert path.read_bytes() == before
    record.append("note")
    record.close()
    log.close()
    assert [entry["n"] for entry in read_record(record.path).entries] == [1, 2]
    assert pd.read_csv(tmp_path / "progress.csv")["loss"].tolist() == [0.5, 0.25]


def test_rows_wait_while_a_spreadsheet_holds_the_table(tmp_path, monkeypatch):
    def locked(*_, **__):
        raise PermissionError

    log = TrainingLog(tmp_path, 0, 3)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", locked)
        log.add(1, {"loss": 0.5})
    log.add(2, {"loss": 0.25})
    log.close()
    assert pd.read_csv(tmp_path / "progress.csv")["iteration"].tolist() == [1, 2]


def test_no_other_code_writes_a_file():
    """So what is shown above of `write_whole` holds for every writer, and for the next one."""
    writes = {"write_text", "write_bytes", "save_file", "savefig", "copyfile", "rename"}
    found = set()
    for folder in ("envs", "agents", "adjudicator", "exercise", "experiments", "app"):
        for path in (ROOT / folder).rglob("*.py"):
            for call in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(call, ast.Call):
                    name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
                    modes = [str(a.value) for a in call.args if isinstance(a, ast.Constant)]
                    opens = name == "open" and set("".join(modes)) & set("wax")
                    if opens or (name in writes and call.args):
                        found.add(path.relative_to(ROOT).as_posix())
    logs = {"exercise/record/file.py", "experiments/training/log.py"}
    assert found == {"envs/core/saving.py", "experiments/plots.py"} | logs


def test_a_file_keeps_its_link_and_its_permissions(tmp_path):
    real, link = tmp_path / ("n" * 250), tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o640)
    link.symlink_to(real)
    write_whole(link, b"new")
    assert link.is_symlink() and real.read_bytes() == b"new"
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    with pytest.raises(InputError, match="already exists"):
        write_whole(link, b"newer", new=True)
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(InputError, match="not a file"):
        write_whole(pipe, b"")


def test_a_private_file_is_never_open_to_others(tmp_path):
    def content():
        (draft,) = tmp_path.glob("*.tmp")
        yield oct(stat.S_IMODE(draft.stat().st_mode)).encode()

    write_whole(tmp_path / "keys", content(), private=True)
    assert (tmp_path / "keys").read_bytes() == b"0o600"


@pytest.mark.parametrize(("refusals", "left"), [(2, b"new"), (99, b"old")])
def test_a_file_that_windows_holds_open_is_waited_for(refusals, left, tmp_path, monkeypatch):
    (path := tmp_path / "held").write_bytes(b"old")
    tries, replace = iter(range(99)), Path.replace

    def windows(source, target):
        if next(tries) < refusals:
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", windows)
    monkeypatch.setattr(saving, "RENAME_WAITS", (0,) * 5)
    try:
        write_whole(path, b"new")
    except InputError as error:
        assert "Close any program that has it open" in str(error)
    assert contents(tmp_path) == {Path("held"): left}
