"""The manual's code runs, its commands and links exist, and its tables say what the code does."""

import inspect
import re
import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from typer.main import get_command

from benchmarks.__main__ import app as benchmarks
from ssa_wargame.adjudicator.settings import load_settings
from ssa_wargame.app import cli
from ssa_wargame.envs import Side, load_engine, load_scenario
from ssa_wargame.envs.core import Scenario
from ssa_wargame.envs.local import local_layout
from ssa_wargame.envs.proximity.changes import Effect
from ssa_wargame.envs.tensors import layout_of
from ssa_wargame.exercise.staff.framework import load_framework

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md", *(ROOT / "configs").rglob("README.md")]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)

# What the docs, notebooks and examples have ever told users to import. Never remove a line.
PUBLIC_IMPORTS = """
from ssa_wargame.adjudicator import Adjudicator, register_backend
from ssa_wargame.adjudicator.explain import outcome_lines
from ssa_wargame.agents import ViewPolicy, carry_policy, load_policy
from ssa_wargame.agents import save_policy
from ssa_wargame.agents.counter_drone.advice import advise
from ssa_wargame.agents.counter_drone.service import query_of
from ssa_wargame.agents.learner import Figures, LearnerConfig, Positive, Schedule, Width
from ssa_wargame.agents.network import Layer, NetworkPolicy
from ssa_wargame.agents.solver.anytime import run
from ssa_wargame.agents.solver.cfr import Solver
from ssa_wargame.agents.solver.explain import Analyst
from ssa_wargame.agents.solver.form import SequenceForm
from ssa_wargame.agents.torch_learner import learned_response
from ssa_wargame.agents.training_config import load_training
from ssa_wargame.envs import Attempt, IllegalMoveError, Order, ProximityGame, Side, load_engine
from ssa_wargame.envs import load_game, load_scenario, ssa_proximity_v0
from ssa_wargame.envs import counter_drone_v0, matrix_v0
from ssa_wargame.envs.describe import describe_order, describe_view, order_cost
from ssa_wargame.envs.files import CONFIGS
from ssa_wargame.envs.hybrid import Verdict
from ssa_wargame.envs.interfaces.flat import FlatEnv
from ssa_wargame.envs.local import local_layout
from ssa_wargame.envs.orbits.build import build
from ssa_wargame.envs.orbits.recipe import load_recipe
from ssa_wargame.envs.tables import openspiel_tables, tabulate
from ssa_wargame.envs.tensors import layout_of
from ssa_wargame.exercise import Exercise, read_record, replay
from ssa_wargame.exercise.card_price import price_card
from ssa_wargame.exercise.command import Command
from ssa_wargame.exercise.players import load_player
from ssa_wargame.exercise.price import price
from ssa_wargame.exercise.turn.dry_run import best_chances
from ssa_wargame.experiments.comparison import compare
from ssa_wargame.experiments.cross_play import exact_cross_play
from ssa_wargame.experiments.evaluation.one_exception import against_each, limit, one_exception
from ssa_wargame.experiments.exploitability import best_response, evaluate, exploitability
from ssa_wargame.experiments.grid.plan import load_plan
from ssa_wargame.experiments.grid.runner import run_plan
from ssa_wargame.experiments.price_of_words import plot_changes, shipped_words, words_of
from ssa_wargame.experiments.results import load_results
from ssa_wargame.experiments.sampling import estimate, play_out
from ssa_wargame.experiments.teaching import policy_exercise, rule_exercise, small
from ssa_wargame.experiments.teaching.audit_exercise import check_audit, docket
from ssa_wargame.experiments.teaching.cfr_exercise import check_average, check_regret_matching
from ssa_wargame.experiments.teaching.cfr_exercise import check_regrets
from ssa_wargame.experiments.teaching.curves import learn, solve
from ssa_wargame.experiments.teaching.decisions import final_calls, reached, state_after
from ssa_wargame.experiments.teaching.decisions import strategy_map
from ssa_wargame.experiments.teaching.game_tree import Tree
from ssa_wargame.experiments.teaching.pictures import plot_paths
from ssa_wargame.experiments.teaching.leaning import leaning
from ssa_wargame.experiments.teaching.pictures import heatmap, plot_cross_play, plot_explanation
from ssa_wargame.experiments.teaching.pictures import plot_final_calls, plot_hunt, plot_intervals
from ssa_wargame.experiments.teaching.pictures import plot_strategy_map, use_style
from ssa_wargame.experiments.teaching.prices import card_prices, surprises
import ssa_wargame.experiments.teaching.rerun
"""


def read(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def blocks(page, *languages):
    return [text for language, text in BLOCK.findall(read(page)) if language in languages]


def prose(page):
    return BLOCK.sub("", read(page))


def save_files(page, folder):
    """Saves each block that starts with `# NAME`. An indented one goes on with the last of them."""
    scripts, path = [], None
    for text in blocks(page, "python", "yaml"):
        if named := re.match(r"# ([\w/-]+\.(?:py|yaml))\n", text):
            (path := folder / named[1]).parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8")
        elif text.startswith(" "):
            path.write_text(f"{path.read_text(encoding='utf-8')}\n{text}", encoding="utf-8")
        else:
            scripts.append(text)
    return scripts


def run(folder, *arguments):
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, capture_output=True, encoding="utf-8", input=""
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@each([page for page in MANUAL if blocks(page, "python")])
def test_the_python_runs(page, tmp_path):
    scripts = save_files(page, tmp_path)
    imports = [f"import {path.stem}" for path in tmp_path.glob("*.py")]
    run(tmp_path, "-c", "\n".join([*scripts, *imports]))


def test_the_guides_game_is_the_examples_and_can_be_solved(tmp_path):
    example = (ROOT / "examples" / "own_game.py").read_text(encoding="utf-8")
    first, *rest = blocks("writing.md", "python")
    excerpts = [first[first.index("BLUE, RED") :], *(b for b in rest if b.startswith(" "))]
    assert len(excerpts) > 4 and [text for text in excerpts if text not in example] == []
    save_files("writing.md", tmp_path)
    command = "-m ssa_wargame.app --plugin own_game.py solve own_game.yaml --no-save"
    assert "21,871 histories, 2,536 information sets" in run(tmp_path, *command.split())


def test_the_guide_has_each_required_method_and_every_signature_is_right():
    shown = dict(re.findall(r"`(\w+)\((self[^)]*)\)`", prose("writing.md")))
    assert shown.keys() >= Scenario.__abstractmethods__
    for name, parameters in shown.items():
        assert ", ".join(inspect.signature(getattr(Scenario, name)).parameters) == parameters


def test_the_example_files_load(tmp_path):
    for page in MANUAL:
        save_files(page, tmp_path)
    harbour = load_scenario(tmp_path / "harbour.yaml")
    assert "keys" not in harbour.facts and "Sudmark's economy" in harbour.facts["exports"].text
    assert len(load_scenario(tmp_path / "mill.yaml").prose_facts(None)) == 3
    assert load_scenario(tmp_path / "quarry.yaml").targets == ["Ash", "Oak"]
    blue, red = load_engine(tmp_path / "two-cards.yaml").orders
    assert [str(order) for order in (blue[11], red[12])] == ["commercial_pass", "dash 1"]
    load_framework(tmp_path / "watch.yaml").check_fits(load_scenario())
    assert load_settings(tmp_path / "settings.yaml").model.api_key_env == "MODEL_KEY"
    assert load_settings(tmp_path / "kit" / "settings.yaml").model.backend == "embedded"


def commands(page):
    """Each line of a shell block, and each span of code, that starts as a command does."""
    lines = [line for text in blocks(page, "") for line in text.splitlines()]
    lines += re.findall(r"^\$ (.*)", "".join(blocks(page, "console")), re.MULTILINE)
    lines += re.findall(r"`([^`]+)`", prose(page))
    ours = get_command(cli.app)
    for line in lines:
        line = re.sub(r"^(python -m )?benchmarks ", "benchmarks ", line)
        line = re.sub(r"^python start.py (?!test|notebooks)", "ssa-wargame ", line)
        first, _, rest = line.partition(" ")
        if first in ("ssa-wargame", "benchmarks"):
            root = ours if first == "ssa-wargame" else get_command(benchmarks)
            yield root, shlex.split(rest, comments=True)
        elif first in ours.commands and re.search(r" --\w", line):
            yield ours, shlex.split(line)
        elif line.startswith("python -m "):
            assert find_spec(line.split()[2]), line


def options(command):
    return {name for each in command.params for name in (*each.opts, *each.secondary_opts)}


def every_option(command):
    return options(command).union(*map(every_option, getattr(command, "commands", {}).values()))


@each(MANUAL)
def test_each_command_and_option_exists(page):
    for command, words in commands(page):
        line = " ".join(words)
        words = words[2:] if words[:1] == ["--plugin"] else words
        while words and hasattr(command, "commands"):
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        assert {word for word in words if word.startswith("--")} <= options(command), line
    known = every_option(get_command(cli.app)) | {"--help", "--slow", "--models"}
    assert set(re.findall(r"`(--[\w-]+)", prose(page))) <= known


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each(PAGES)
def test_links_and_anchors_resolve(page):
    for link in re.findall(r"\]\(([^)]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_each_page_that_the_source_names_exists():
    folders = [
        "envs",
        "agents",
        "adjudicator",
        "exercise",
        "experiments",
        "app",
        "configs",
        "examples",
        "notebooks",
    ]
    files = [ROOT / "start.py", *(path for name in folders for path in (ROOT / name).rglob("*"))]
    texts = (path for path in files if path.suffix in (".py", ".yaml", ".txt", ".ipynb", ".js"))
    named = {name for path in texts for name in re.findall(r"docs/([\w-]+\.md)", read(path))}
    assert named and named <= {page.name for page in MANUAL}


@pytest.mark.parametrize("line", PUBLIC_IMPORTS.strip().splitlines(), ids=lambda x: x.split()[1])
def test_a_public_import_still_works(line):
    exec(line, {})


def test_every_key_of_an_effect_is_documented():
    table = read("reference.md").partition("### Effects")[2].partition("| `kind` |")[0]
    keys = " ".join(re.findall(r"^\| ([^|]+) \|", table, re.MULTILINE))
    assert set(re.findall(r"`(\w+)`", keys)) == Effect.model_fields.keys()


def test_the_table_of_scenarios_is_those_that_ship():
    table = read("reference.md").partition("## Scenarios")[2].partition("###")[0]
    shipped = (ROOT / "configs" / "scenarios").glob("*.yaml")
    turns = {path.stem: str(load_scenario(path.stem).turns) for path in shipped}
    assert dict(re.findall(r"^\| `(\w+)` \| (\d+) \|", table, re.MULTILINE)) == turns


def test_the_tensor_table_is_the_layout():
    layout, page = layout_of(load_engine("capstone")), read("reference.md")
    rows = re.findall(r"^\| `(\w+)` \| (\([\d, ]+\)) \|", page, re.MULTILINE)
    assert rows == [(name, str(shape)) for name, shape in layout.shapes.items()]
    assert f"{layout.size} numbers from 0 to 1. The first {layout.present_size}," in page


def test_every_part_of_an_assets_observation_is_named():
    section = read("reference.md").partition("### Control by asset")[2].partition("##")[0]
    for side in Side:
        layout = local_layout(load_engine("campaign"), side)
        phrases = [f"| {layout.size} numbers |", *(f"`{part}`" for part in layout.shapes)]
        assert [phrase for phrase in phrases if phrase not in section] == []
