import json
import re

import pytest
from stand_ins import StandInModel
from typer.testing import CliRunner

from ssa_wargame.adjudicator import Adjudicator, Settings
from ssa_wargame.adjudicator.precedents.store import starter_set
from ssa_wargame.adjudicator.proximity.corpus import SHIPPED, read_marked
from ssa_wargame.adjudicator.reading.reader import example_bank
from ssa_wargame.adjudicator.reading.text import clean
from ssa_wargame.adjudicator.voting.prompts import Prompts
from ssa_wargame.adjudicator.voting.weights import WeightsFile, keep_fit
from ssa_wargame.adjudicator.weighing.practice import SHIPPED as JUDGED
from ssa_wargame.adjudicator.weighing.voice import in_voice
from ssa_wargame.app.cli import app
from ssa_wargame.envs import Side, load_scenario
from ssa_wargame.exercise.turn.dry_run import Spoken
from ssa_wargame.experiments.proximity.plain_umpire import PlainUmpire
from ssa_wargame.experiments.qualification import fitting
from ssa_wargame.experiments.qualification.data import Data
from ssa_wargame.experiments.qualification.fitting import fit, fitted_weights
from ssa_wargame.experiments.qualification.trials import Trial, figures, speed_up, umpire_trials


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
    found += [(p.situation, p.paraphrases, p.others) for p in data.acts]
    found += [case.reason for case in data.reasons] + [
        each.text for each in (*data.typed, *data.facts)
    ]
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
        [
            json.loads(line)
            for file in JUDGED.glob("*.jsonl")
            for line in file.read_bytes().splitlines()
        ],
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
    assert report["without_model"]["figures"].keys() >= {"read rightly", "questions played"}
    assert not Settings().precedents_file.exists()


class Knowing(StandInModel):
    """Knows which of the split's acts are alike, which the stand-in judge mostly does not."""

    def __init__(self, data):
        super().__init__("knowing")
        self.alike = {
            in_voice(clean(text), Side[act.side.upper()])
            for act in (*data.acts, *data.precedents)
            for text in act.paraphrases
        }

    def _answer(self, question):
        if question.endswith("same act?"):
            return {"yes" if re.search("Second: (.*)", question)[1] in self.alike else "no": 1.0}
        return super()._answer(question)


def test_a_model_gets_a_say_only_where_it_earns_one(adjudicator_with):
    data = Data.load("dev").sample(60)
    say = {
        q: w["model"] for q, w in fitted_weights(fit(adjudicator_with(Knowing(data)), data)).items()
    }
    assert say.pop("likeness") > 1
    assert set(say.values()) == {0}


def test_a_model_that_earns_a_say_is_heard_on_every_item_that_it_could_swing(
    adjudicator_with, monkeypatch
):
    monkeypatch.setattr(fitting, "ASKED", 4)
    data = Data.load("dev").sample(60)
    fits = fit(adjudicator_with(Knowing(data)), data)
    assert fits["likeness"].weights["model"] > 1
    assert fits["likeness"].asked > 4 == fits["order"].asked


def test_play_uses_the_fit_and_a_smaller_one_never_replaces_it(adjudicator, model):
    def fitted(items, weight):
        return WeightsFile(version=1, model="m", items=items, weights={"order": {"model": weight}})

    assert keep_fit(adjudicator.weights_file, fitted(50, 1.25))
    assert not keep_fit(adjudicator.weights_file, fitted(10, 2))
    for backend, expected in ((model, True), (StandInModel("another"), False)):
        later = Adjudicator(load_scenario(), backend, adjudicator.encoder, judge=adjudicator.judge)
        assert (later.weights["order"]["model"] == 1.25) is expected
