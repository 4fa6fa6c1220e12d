"""What release 0.2.0 stored opens whole. `expected.json` has what that release made of it."""

import csv
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from ruamel.yaml import YAML
from safetensors.numpy import load_file
from stand_ins import StandInJudge, StandInModel
from typer.testing import CliRunner

from ssa_wargame.adjudicator import Adjudicator, load_settings
from ssa_wargame.agents import load_policy
from ssa_wargame.agents.training_config import load_training
from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError, Side, load_game, load_scenario, ssa_proximity_v0
from ssa_wargame.envs.proximity.migrations import COSTS_AT_BASE_RATES
from ssa_wargame.exercise import replay
from ssa_wargame.experiments.results import load_results

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected.json").read_text(encoding="utf-8"))
BUY = "Buy a tracking pass from a commercial provider"
REWORDED = {  # in a replay: how 0.2.0 put it, and how it is put now
    "Roll: 87 on d100, needing 100 or less.": "No roll.",
    "challenged turn 1's ruling:": "challenged ruling 1:",
}


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    """Opening a file may write to it, or beside it."""
    shutil.copytree(HERE, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.py*"))
    monkeypatch.chdir(tmp_path)


def run(*arguments, typed=()):
    result = CliRunner().invoke(app, list(arguments), input="".join(f"{t}\n" for t in typed))
    assert result.exit_code == 0, f"{result.output}{result.exception!r}"
    return result.stdout


def read(path):
    text = Path(path).read_text(encoding="utf-8")
    return json.loads(text) if str(path).endswith(".json") else YAML(typ="safe").load(text)


def rows(text):
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff"))))


def unwrapped(screen):
    return " ".join(screen.replace("│", " ").split())


def assert_holds(now, then, within=1e-6, at=""):
    """All that was there is there still. A mapping may have gained keys."""
    if isinstance(then, dict):
        for key in then:
            assert key in now, f"{at}/{key}"
            assert_holds(now[key], then[key], within, f"{at}/{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), at
        for place, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, within, f"{at}/{place}")
    else:
        assert now == (pytest.approx(then, abs=within) if isinstance(then, float) else then), at


def at_released_costs(scenario):
    """A file that extends a shipped scenario follows its catalogue, where it sets no cost."""
    now, effects = load_scenario().effects, scenario.effects
    inherited = (n for n in COSTS_AT_BASE_RATES if n in effects and effects[n].cost == now[n].cost)
    return scenario.changed(effects={n: {"cost": COSTS_AT_BASE_RATES[n]} for n in inherited})


def moves(record):
    return [f"{played.side.key}: {played.move}" for played in replay(Path(record)).moves]


def chances(policy, scenario, histories):
    """The policy's chance of each legal action, after each history."""
    game, found = load_game(scenario), []
    policy = load_policy(policy, game)
    for history in histories:
        state = game.new_initial_state()
        for action in history:
            state.apply_action(action)
        given = policy.action_probabilities(state)
        found.append([float(given.get(action, 0)) for action in state.legal_actions()])
    return found


def ruled(text, side, *options):
    Path("move.jsonl").write_text(json.dumps({"side": side, "text": text}), encoding="utf-8")
    return json.loads(run("rule", "move.jsonl", *options))


# Records


@pytest.mark.parametrize("record", EXPECTED["records"])
def test_a_record_verifies_and_replays(record):
    then = EXPECTED["records"][record]
    verified, shown = (unwrapped(run(*c, record)) for c in (["verify"], ["replay", "--reveal"]))
    assert [line for line in then["verify"] if line not in verified] == []
    assert moves(record) == then["moves"]
    for line in then["replay"]:
        for old, new in REWORDED.items():
            line = line.replace(old, new)
        assert line in shown
    assert Path(record).read_bytes() == (HERE / record).read_bytes()


def test_a_replay_for_one_side_keeps_the_others_secret():
    blue, red = (run("replay", "records/umpired.jsonl", "--side", side.key) for side in Side)
    assert "extra_pass" in blue and "decoy" not in blue
    assert "decoy" in red and "extra_pass" not in red


def test_a_review_gives_the_same_costs():
    assert_holds(json.loads(run("review", "records/umpired.jsonl", "--json")), EXPECTED["review"])


def test_a_review_page_has_every_ruling():
    run("review", "records/umpired.jsonl", "--html", "review.html")
    page = Path("review.html").read_text(encoding="utf-8")
    for words in (BUY, "The provider had a clear sky", "The sky was clear", "decoy at SENTINEL-3"):
        assert words in page


def test_a_campaign_resumes_with_its_partner_and_its_kept_order():
    record, then = "records/campaign.jsonl", EXPECTED["resumed"]
    run("play", "--record", record, typed=then["typed"])
    assert moves(record) == then["moves"]
    assert Path(record).read_bytes().startswith((HERE / record).read_bytes())
    run("verify", record)


def test_a_ruling_in_hand_resumes_at_the_terminal():
    record, then = EXPECTED["class"]["waiting"]["record"], EXPECTED["class"]["waiting"]
    run("play", "--record", record, "--umpire-name", "Kim", typed=["accept: It is on file"])
    assert moves(record) == then["moves"]
    run("verify", record)


# Settings and precedents


def test_settings_keep_their_values():
    settings = load_settings("settings/settings.yaml")
    assert_holds(settings.model_dump(mode="json"), EXPECTED["settings"])
    assert settings.precedents.samefile("settings/precedents.json")
    assert settings.doctrine.folder.samefile("settings/doctrine")


@pytest.mark.slow
@pytest.mark.parametrize("then", EXPECTED["precedents"], ids=lambda then: then["case"])
def test_a_precedent_binds_as_it_did(then, stand_in_opens):
    if then["case"] == "under an edited effect":  # version 1 did not say under what terms
        assert ruled(then["text"], then["side"], *then["options"])["ground"] == "rule"
        run("precedents", "edit", "1", *then["options"])
    assert_holds(ruled(then["text"], then["side"], *then["options"]), then["ruled"])


def test_precedents_are_kept_when_one_is_added():
    options = ["--effect", "refuel", "--base-rate", "17", "--settings", "settings/settings.yaml"]
    run("precedents", "add", "red", "Dock with a tanker", "--approver", "Kim", *options)
    *kept, added = read("settings/precedents.json")["precedents"]
    assert_holds(kept, read(HERE / "settings/precedents.json")["precedents"])
    assert added["id"] == len(kept) + 1


def test_precedents_become_the_same_cards():
    options = ["--scenario", "drill", "--settings", "settings/settings.yaml"]
    run("precedents", "promote", "1", "2", "--out", "cards.yaml", *options)
    then = read("scenarios/cards.yaml")
    then["cards"]["decoy_p2"]["cost"] = load_scenario().effects["decoy"].cost
    assert_holds(read("cards.yaml"), then)


# Scenarios


@pytest.mark.parametrize("file", EXPECTED["scenarios"])
def test_a_scenario_has_the_same_rules(file):
    if "bare-key" in file:  # it may as well be a section whose lines were commented out
        with pytest.raises(InputError, match="write `effects: null`"):
            load_scenario(file)
        Path(file).write_text(f"{Path(file).read_text('utf-8').strip()} null", encoding="utf-8")
    then, scenario = EXPECTED["scenarios"][file], load_scenario(file)
    released = at_released_costs(scenario) if "extends" in read(file) else scenario
    assert (scenario.name, released.digest) == (then["name"], then["digest"])
    state = load_game(scenario).new_initial_state()
    assert len(state.information_state_tensor(0)) == then["tensor"]
    for action in then["history"]:
        state.apply_action(action)
    assert state.is_terminal()
    assert state.returns() == pytest.approx(then["returns"])


@pytest.mark.parametrize("name", ["built", "cards", "mine"])
def test_a_scenario_keeps_what_its_file_says(name):
    written = read(file := f"scenarios/{name}.yaml")
    for key in ("extends", "comms"):
        written.pop(key, None)
    written["effects"] = {k: v for k, v in written.get("effects", {}).items() if v}
    assert_holds(load_scenario(file).model_dump(mode="json"), json.loads(json.dumps(written)))


def test_a_recipe_builds_the_same_scenario():
    run("scenario", "build", "scenarios/orbits/recipe.yaml", "--out", "built.yaml")
    now, then = read("built.yaml"), read("scenarios/built.yaml")
    for name in COSTS_AT_BASE_RATES:
        then["effects"][name]["cost"] = load_scenario().effects[name].cost
    assert_holds(now, then)
    built = at_released_costs(load_scenario("built.yaml"))
    assert built.digest == load_scenario("scenarios/built.yaml").digest


# Policies and training


@pytest.mark.parametrize("policy", EXPECTED["policies"])
def test_a_policy_gives_the_same_chances(policy):
    then = EXPECTED["policies"][policy]
    assert_holds(chances(policy, then["scenario"], then["histories"]), then["chances"], 1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("policy", EXPECTED["evaluations"])
def test_a_policy_is_as_exploitable(policy):
    scenario = EXPECTED["policies"][policy]["scenario"]
    found = json.loads(run("evaluate", policy, "--scenario", scenario, "--json"))
    assert_holds(found, EXPECTED["evaluations"][policy], 1e-5)


@pytest.mark.slow
def test_a_solve_resumes():
    options = ["--resume", "policies/solve.safetensors", "--iterations", "10", "--json"]
    assert_holds(json.loads(run("solve", "drill", *options)), EXPECTED["solve"])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["drill", "mine"])
def test_a_training_config_trains(name):
    run("train", f"training/{name}.yaml", "--out", "again")
    assert_holds(read("again/config.yaml"), EXPECTED["configs"][name])
    assert Path("again/policy.safetensors").is_file()


@pytest.mark.slow
@pytest.mark.parametrize("folder", EXPECTED["checkpoints"])
def test_a_checkpoint_opens_whole_and_resumes(folder):
    then, scenario = EXPECTED["checkpoints"][folder], f"{folder}/scenario.yaml"
    config, rules = load_training(f"{folder}/config.yaml")
    stored, again = Path(folder, "checkpoint-2", "learner"), Path("again")
    again.mkdir()
    with config.start(load_game(rules)) as learner:
        learner.restore(stored)
        learner.save(again)
    for file in stored.glob("*.safetensors"):
        np.testing.assert_equal(load_file(again / file.name), load_file(file))
    run("train", "--resume", folder)
    before, after = (
        rows((root / folder / "progress.csv").read_text(encoding="utf-8"))
        for root in (HERE, Path())
    )
    assert_holds(after[: len(before)], before)  # with their times, so they were not done again
    assert len(after) == read(HERE / folder / "config.yaml")["iterations"]
    found = chances(f"{folder}/policy.safetensors", scenario, then["histories"])
    # The learners that sample play other games now, so their last steps differ.
    assert_holds(found, then["chances"], 1e-5 if config.learner == "psro" else 0.05)


# Runs


def lines(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def test_a_run_and_a_class_load_as_tables():
    results = load_results("runs/finished", "class")
    for name, then in EXPECTED["tables"].items():
        assert_holds(json.loads(getattr(results, name).to_json(orient="columns")), then)


def test_a_run_compares_as_it_did():
    assert_holds(json.loads(run("compare", "runs/finished", "--json")), EXPECTED["compare"])


@pytest.mark.slow
@pytest.mark.parametrize(("out", "sittings"), [("runs/stopped", 2), ("runs/afresh", 1)])
def test_a_runs_config_gives_the_same_games(out, sittings):
    run("run", "runs/grid.yaml", "--out", out)
    assert_holds(lines(f"{out}/episodes.jsonl"), lines("runs/finished/episodes.jsonl"))
    assert_holds(read(f"{out}/report.json"), read("runs/finished/report.json"))
    assert len(read(f"{out}/manifest.json")["sittings"]) == sittings


# A class


@pytest.mark.slow
def test_a_class_opens_with_its_links_and_its_ruling_in_hand(serve):
    then, served = EXPECTED["class"], serve(stand_ins=True)
    http, console = served.http, f"/api/console/{then['umpire']}"

    def get(path):
        return http.get(path).raise_for_status()

    assert served.token == then["instructor"]
    assert served.umpire.endswith(f"/go/{then['umpire']}")
    for link, sheet in then["seats"].items():
        get(f"/go/{link}")
        assert_holds(get(f"/api/seat/{link}").json(), sheet)
    for link in then["revoked"]:
        assert http.get(f"/go/{link}").status_code == then["refusal"]
    export = rows(then["export"])
    for row in export:
        if row["decisions"] == "0":  # 0.2.0 gave a cost of 0 to a student who had given no order
            row.update(decision_cost="", cost_is_estimate="")
    assert_holds(rows(get(f"/api/class/{served.token}/results.csv").text), export)

    finished, waiting = then["finished"], then["waiting"]
    assert "A solar storm is forecast." in get(f"/go/{finished['link']}/review/mine").text
    saved = get(f"/go/{served.token}/record/{finished['game']}")
    assert saved.content == (HERE / finished["record"]).read_bytes()

    ((held,),) = get(console).json()["queue"]
    attempt = waiting["held"]["attempt"]
    attempt["target"] = attempt.pop("sentinel")
    assert_holds(held, waiting["held"])
    decision = {"kind": "accept", "umpire": "Kim", "reason": "It is on file"}
    verdict = {"ticket": held["ticket"], "decision": decision, "scrutiny": {"seconds": 30}}
    http.post(f"{console}/games/{held['game']}/decision", json=verdict).raise_for_status()
    assert moves(waiting["record"])[0] == waiting["moves"][0]
    run("verify", waiting["record"])


# Qualification and adapters


@pytest.mark.slow
def test_a_new_qualification_report_reads_as_an_old_one(stand_in_opens):
    """No command reads a report, so what must last is the keys that a user's script reads."""

    def keys(report):
        found = set(report) | {f"model.{key}" for key in report["model"]}
        for name in ("adjudicator", "baseline"):
            figures, trials = report[name]["figures"], report[name]["trials"]
            found |= {f"{name}.figures.{key}" for key in figures["read rightly"]}
            found |= {f"{name}.trials.{key}" for key in trials[0]}
        return found

    options = ["--split", "dev", "--fit", "none", "--moves", "2", "--baseline", "1"]
    run("qualify", *options, "--out", "report.json")
    assert keys(read("qualification/report.json")) <= keys(read("report.json"))


@pytest.mark.slow
def test_an_adapter_votes_as_it_did_and_reads_a_move():
    """Its encoder is tiny and random, so the votes mean nothing. No command shows them."""
    from ssa_wargame.adjudicator.reading.encoder import SentenceEncoder

    settings, then = load_settings("adapter/settings.yaml"), EXPECTED["adapter"]
    encoder = SentenceEncoder(settings.encoder, print)
    adjudicator = Adjudicator(
        load_scenario("drill"), StandInModel(), encoder, settings, judge=StandInJudge()
    )
    adapter, text = adjudicator.examples.adapter, then["text"]
    assert adjudicator.adapter_digest == then["digest"]
    for question, vote in then["votes"].items():
        assert_holds(adapter.vote(question, text, Side.RED), vote, 1e-4)
    assert_holds(list(adapter.sentinel(text, Side.RED).values()), then["sentinel"], 1e-4)
    assert_holds(adapter.roles(text).vote(0, len(text)), then["roles"], 1e-4)

    env = ssa_proximity_v0.hybrid_env(adjudicator)
    env.reset(seed=1)
    env.step(then["move"])
    assert then["reading"] in env.infos["blue"]["message"]
