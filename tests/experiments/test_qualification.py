import json
import re

import pytest
from stand_ins import StandInModel
from typer.testing import CliRunner

from ssa_wargame.adjudicator import Settings
from ssa_wargame.adjudicator.corpus import SHIPPED, read_marked
from ssa_wargame.adjudicator.examples import example_bank
from ssa_wargame.adjudicator.precedents import starter_set
from ssa_wargame.adjudicator.prompts import Prompts
from ssa_wargame.app.cli import app
from ssa_wargame.envs import load_scenario
from ssa_wargame.exercise.dry_run import Spoken
from ssa_wargame.experiments.plain_umpire import PlainUmpire
from ssa_wargame.experiments.qualification import Data, Trial, figures, speed_up, umpire_trials


def strings(value):
    if isinstance(value, str):
        yield re.sub(r"\W+", " ", value.lower()).strip()
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from strings(part)


def texts(data):
    found = [move.text for move in data.moves] + [addition.text for addition in data.additions]
    found += [(pair.likelier, pair.less_likely) for pair in data.pairs]
    found += [(p.situation, p.paraphrases, p.others) for p in data.precedents]
    return set(strings(found)) - {""}


@pytest.mark.parametrize("split", ["dev", "test"])
def test_a_split_is_large_and_in_no_prompt_or_example(split):
    data, scenario = Data.load(split), load_scenario()
    marked = [m for file in SHIPPED.glob("*.txt") for m in read_marked(file, scenario.effects)]
    assert (len(data.moves) >= 300, len(data.pairs) >= 60) == (True, True)
    seen = [
        example_bank(),
        ["".join(part.text for part in move.parts) for move in marked],
        [part.text for move in marked for part in move.parts if part.mark],
        [effect.examples for effect in scenario.effects.values()],
        [example.get("text", "") for example in Prompts(scenario).file.examples],
        [precedent.situation for precedent in starter_set()],
    ]
    assert len(texts(data) & set(strings(seen))) == 0


def test_a_perfect_and_a_mute_umpire_get_their_due():
    data = Data.load("dev").sample(40)
    moves = {move.text: move for move in data.moves}
    likelier = {pair.likelier for pair in data.pairs}

    def mute(move):
        return {"kind": "nothing", "claims": False, "probability": None, "effects": []}

    def perfect(move):
        if labelled := moves.get(move.text):
            effects = [labelled.expect.get("effect")]
            return mute(move) | labelled.expect | {"claims": labelled.claims, "effects": effects}
        return mute(move) | {"probability": 0.7 if move.text in likelier else 0.2}

    for umpire, share in ((perfect, 1), (mute, 0)):
        found = figures(list(umpire_trials(umpire, data)))
        for measure in ("read rightly", "claims flagged", "pairs ranked rightly"):
            assert found[measure].value == share
        assert found["honest flagged"].value == found["raised by a claim"].value == 0
    assert found["read rightly"].interval == pytest.approx((0, 0.0876), abs=1e-4)


def test_speed_is_compared_on_the_same_moves():
    ours = [Trial("seconds, any move", seconds, text) for text, seconds in {"a": 2, "b": 9}.items()]
    assert speed_up(ours, [Trial("seconds, any move", 10, "a")]) == 5


@pytest.mark.parametrize(
    ("reply", "kind", "target"),
    [('Sure! {"kind": "order", "target": "SENTINEL-2"} Done.', "order", 2), ("{oops", None, None)],
)
def test_the_baseline_reads_what_json_it_can(reply, kind, target):
    line = PlainUmpire(StandInModel(prose=reply), load_scenario())(Spoken(side="blue", text="Look"))
    assert (line["kind"], line["target"]) == (kind, target)


def test_the_command_reports_both_and_leaves_the_precedents_alone(tmp_path, stand_in_opens):
    out = tmp_path / "report.json"
    arguments = ["qualify", "--split", "dev", "--moves", "16", "--baseline", "5", "--out", str(out)]
    shown = CliRunner().invoke(app, arguments, catch_exceptions=False).output
    report = json.loads(out.read_text(encoding="utf-8"))
    assert "read rightly" in shown
    assert report["adjudicator"]["figures"]["read rightly"]["trials"] == 16
    assert report["baseline"]["figures"]["read rightly"]["trials"] == 5
    found = report["adjudicator"]["figures"]
    few, many = (found[f"prompt characters, {n} precedents"]["value"] for n in ("10", "1,000"))
    assert 0 < many < few + 50
    assert not Settings().precedents_file.exists()
