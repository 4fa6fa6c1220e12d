import re
import sys

import nbformat
import numpy as np
import pytest
from matplotlib import rc_context

from ssa_wargame.envs import InputError
from ssa_wargame.experiments.teaching import rerun
from ssa_wargame.experiments.teaching.rerun import NOTEBOOKS, chosen_notebooks, executed

PLOTS = {
    "1-first-game": 3,
    "2-cfr-and-learning": 5,
    "3-price-of-words": 5,
    "4-three-decisions": 4,
    "5-workbook": 1,
    "6-counter-drone": 1,
}
LOCAL_PATH = re.compile(r"(?<![\w.:])/(tmp|home|root|work|Users|usr|var|opt)/|\b[A-Z]:\\")


def stored(name):
    return nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def printed(notebook):
    parts = (o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs(notebook))
    return "\n".join(parts)


def assert_ran_cleanly(notebook, plots):
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert [o for o in outputs(notebook) if "ename" in o or o.get("name") == "stderr"] == []
    assert sum("image/png" in output.get("data", {}) for output in outputs(notebook)) == plots
    for output in outputs(notebook):
        output.get("data", {}).pop("image/png", None)
    assert not LOCAL_PATH.search(nbformat.writes(notebook))


def test_every_notebook_is_tested_and_in_the_docs(pytestconfig):
    page = (pytestconfig.rootpath / "docs" / "teaching.md").read_text(encoding="utf-8")
    assert [path.stem for path in chosen_notebooks([])] == list(PLOTS)
    assert all(f"(../notebooks/{name}.ipynb)" in page for name in PLOTS)


@pytest.mark.parametrize("name", PLOTS)
def test_a_stored_notebook_has_its_plots_and_no_trace_of_a_machine(name):
    nbformat.validate(notebook := stored(name))
    assert_ran_cleanly(notebook, PLOTS[name])
    assert (NOTEBOOKS / f"{name}.ipynb").stat().st_size < 400_000
    for cell in notebook.cells:
        assert all((NOTEBOOKS / to).is_file() for to in re.findall(r"]\((.+?\.ipynb)", cell.source))


def test_the_workbook_is_stored_unsolved():
    text = printed(stored("5-workbook"))
    assert text.count("Not attempted.") == 7 and "Right." not in text


@pytest.fixture(scope="module")
def tried():
    """Runs a cell of notebook 2 with other settings, and returns the exploitability it plots."""
    cells = [c.source for c in stored("2-cfr-and-learning").cells if c.cell_type == "code"]
    names = {}
    with rc_context():
        exec("\n".join(cells[:3]).replace("%matplotlib inline", ""), names)

    def run(marker, **settings):
        (source,) = (cell for cell in cells if marker in cell)
        for name, value in settings.items():
            source, found = re.subn(rf"(?m)^{name} = .*", f"{name} = {value}", source)
            assert found == 1
        exec(source.replace("plot_paths(", "figure = plot_paths("), names)
        *squares, errors = names["figure"].axes
        assert squares[0].lines[1].get_xydata()[0] == pytest.approx([0.34, 0.2], abs=1e-4)
        return [np.array(line.get_ydata()) for line in errors.lines]

    return run


def circles(exploitability):
    return exploitability[-200:].mean() > 0.1 and np.ptp(exploitability[-500:]) > 0.1


def test_regret_matching_does_what_notebook_2_says(tried):
    current, average = tried("FIRST_REGRETS")
    assert current[0] == pytest.approx((0.55 + 0.025) / 2)
    assert circles(current) and average[-1] < 0.02
    later, longer = tried("FIRST_REGRETS", STEPS=10_000)
    assert circles(later) and longer[-1] / average[-1] == pytest.approx(1 / 3, abs=0.05)
    assert tried("FIRST_REGRETS", FIRST_REGRETS=[[1, 9], [1, 9]])[1][-1] < 0.02


def test_the_magnets_do_what_notebook_2_says(tried):
    none, fixed, moving = tried("FOLLOW")
    assert circles(none) and moving[-1] < 1e-4
    assert fixed[-200:] == pytest.approx(0.035, abs=1e-3)
    assert tried("FOLLOW", PULL=1)[1][50:] / fixed[-1] == pytest.approx(5, abs=0.5)
    weak = tried("FOLLOW", PULL=0.05, STEPS=2000)[1]
    assert weak[-1] < fixed[-1] and np.ptp(weak[300:]) > 0.01
    assert circles(tried("FOLLOW", FOLLOW=1)[2])
    assert all(map(circles, tried("FOLLOW", STEP=3)))
    _, fixed, moving = tried("FOLLOW", STEP=3, PULL=0.5)
    assert np.ptp(fixed[-200:]) < 1e-6 and moving[-1] < 0.01


def test_notebook_2_points_to_what_the_trainer_has(pytestconfig):
    (text,) = (c.source for c in stored("2-cfr-and-learning").cells if "the trainer |" in c.source)
    trainer = (pytestconfig.rootpath / "agents" / "torch_learner.py").read_text(encoding="utf-8")
    named = re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\|.*\|(.*)\|$", text)))
    assert named and [name for name in named if f".{name}" not in trainer] == []


def test_a_rerun_overwrites_no_ones_work(tmp_path):
    (tmp_path / "5-workbook.ipynb").write_bytes(b"mine")
    with pytest.raises(InputError, match="already holds files"):
        rerun.main(out=tmp_path)
    with pytest.raises(InputError, match="full run"):
        rerun.main(in_place=True, small=True)
    with pytest.raises(InputError, match="No notebook has 'six'"):
        rerun.main(["six"])


@pytest.fixture
def run_small(tmp_path, monkeypatch):
    """Runs a notebook in an empty folder, and sees that it leaves nothing but kept prices."""
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    folder = tmp_path / "elsewhere"
    folder.mkdir()

    def run(notebook):
        last = "import sys; assert not {'transformers', 'ray'} & set(sys.modules); sys.executable"
        notebook.cells.append(nbformat.v4.new_code_cell(last))
        nbformat.write(notebook, tmp_path / "notebook.ipynb")
        done = executed(tmp_path / "notebook.ipynb", folder, small=True)
        assert done.cells.pop().outputs[0].data["text/plain"] == repr(sys.executable)
        assert not any(folder.iterdir())
        assert {path.name for path in tmp_path.glob("home/*")} <= {"prices", "solved"}
        return done

    return run


@pytest.mark.slow
@pytest.mark.parametrize("name", PLOTS)
def test_a_notebook_runs_from_any_folder(name, run_small, pytestconfig):
    notebook, plots = stored(name), PLOTS[name]
    if name == "5-workbook":  # as shipped, and then again with the instructors' answers
        answers = pytestconfig.rootpath / "examples" / "workbook_solutions.py"
        again = [c.source for c in notebook.cells if c.cell_type == "code" and "marks" in c.source]
        sources = [answers.read_text(encoding="utf-8"), *again[1:]]
        notebook.cells += map(nbformat.v4.new_code_cell, sources)
        plots += 1
    assert_ran_cleanly(done := run_small(notebook), plots)
    if name == "5-workbook":
        assert printed(done).count("Not attempted.") == printed(done).count("Right.") == 7
