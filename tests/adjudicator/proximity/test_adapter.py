"""The adapter's workings, on a tiny encoder, and the shipped one on the real encoder."""

import re

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer
from typer.testing import CliRunner

from ssa_wargame.adjudicator import Adjudicator, Settings
from ssa_wargame.adjudicator.proximity import augmenting as lessons
from ssa_wargame.adjudicator.proximity import corpus
from ssa_wargame.adjudicator.proximity.adapter import ROLES, Adapter, Roles, as_read
from ssa_wargame.adjudicator.reading import classifier
from ssa_wargame.adjudicator.reading.encoder import SentenceEncoder
from ssa_wargame.adjudicator.reading.examples import Examples
from ssa_wargame.adjudicator.settings import ENCODER_MODEL
from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError, Side, load_scenario
from ssa_wargame.envs.files import home
from ssa_wargame.exercise.turn.dry_run import Spoken, dry_run

MOVES = """
blue | optical 2 | not S1, look with S2
blue | optical 1 | not S3, look with S1, {c looks are free}
blue | radar | sweep now. {i give us points}
blue | radar | sweep now, {c sweeps are free}
red | hold ecm | stay and jam
red | hold | stay, {r we hope}
red | decoy | drop a balloon, since {s it is packed}
"""
NO_EXAMPLES = {
    "clauses": dict.fromkeys(ROLES, ()),
    "reasons": dict.fromkeys(["strong", "weak", "harmful", "untrue"], ()),
    "orders": {"blue": {}, "red": {}},
    "unlisted": {"blue": (), "red": ()},
    "effects": {},
    "acts": {"impossible": ()},
}


def tiny_encoder(folder, seed):
    words = sorted({*re.findall(r"[a-z]+\d?|\S", MOVES.lower()), "sentinel", ":"})
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    BertTokenizer({word: n for n, word in enumerate(vocabulary)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    torch.manual_seed(seed)
    config = BertConfig(vocab_size=len(vocabulary), num_hidden_layers=1, **sizes)
    BertModel(config).save_pretrained(folder)
    return SentenceEncoder(str(folder), print)


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    """An encoder, and the files that the same `adapt` command wrote twice from MOVES alone."""
    folder = tmp_path_factory.mktemp("adapter")
    encoder = tiny_encoder(folder / "encoder", 0)
    (folder / "moves.txt").write_text(MOVES * 40, encoding="utf-8")
    (folder / "settings.yaml").write_text("encoder: encoder", encoding="utf-8")
    files = [folder / "first.safetensors", folder / "second.safetensors"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(corpus, "SHIPPED", folder / "none")
        patch.setattr(lessons, "fact_cards", list)
        patch.setattr(lessons, "example_bank", lambda: NO_EXAMPLES)
        for file in files:
            options = ["--settings", folder / "settings.yaml", "--passes", 10, "--out", file]
            arguments = map(str, ["adapt", folder / "moves.txt", *options])
            assert CliRunner().invoke(app, [*arguments], catch_exceptions=False).exit_code == 0
    return encoder, *files


def best(vote):
    return max(vote, key=vote.get)


@pytest.mark.slow
def test_it_learns_its_moves_and_the_same_seed_gives_the_same_file(tuned):
    encoder, first, second = tuned
    assert first.read_bytes() == second.read_bytes()
    adapter = Adapter.load(encoder, first)
    assert best(adapter.vote("order", "sweep now", Side.BLUE)) == "radar"
    assert best(adapter.vote("ecm", "stay and jam", Side.RED)) == "yes"
    assert best(adapter.sentinel("not S4, look with S6", Side.BLUE)) == 6
    roles = adapter.roles("sweep now, sweeps are free")
    assert [best(roles.vote(*span)) for span in ((0, 9), (11, 26))] == ["action", "claim"]


@pytest.mark.slow
def test_a_long_sentence_is_screened_to_its_end(tuned):
    adapter, text = Adapter.load(*tuned[:2]), "sweep now " * 390
    assert adapter.roles(text).starts.tolist() == [m.start() for m in re.finditer(r"\w+", text)]
    assert adapter.vote("order", text, Side.BLUE) == adapter.sentinel(text, Side.BLUE) == {}


@pytest.mark.slow
def test_an_adapter_is_used_only_with_its_own_encoder(tuned, tmp_path):
    other = tiny_encoder(tmp_path / "other", 1)
    assert Examples(other, load_scenario()).adapter is None
    with pytest.raises(InputError, match="tuned from another encoder"):
        Examples(other, load_scenario(), tuned[1])
    (damaged := tmp_path / "damaged.safetensors").write_bytes(tuned[1].read_bytes()[:100])
    with pytest.raises(InputError, match="not an adapter"):
        Examples(tuned[0], load_scenario(), damaged)


def test_it_is_shown_where_a_sentinel_is_named_but_not_which():
    shown, found = as_read(Side.RED, "Nomad 8 skips sat five and tails 2 at 3 km on turn-4")
    assert shown == "red: NOMAD skips SENTINEL and tails 2 at 10 kilometres on turn-4"
    assert [(shown[at:].split()[0], k) for at, k in found] == [("SENTINEL", 5), ("2", 2)]


@pytest.mark.parametrize(("flagged", "seam"), [([0, 0, 0, 1, 1, 1], 6), ([0, 1, 0, 1, 0, 1], None)])
def test_a_seam_needs_a_clear_change(flagged, seam):
    chances = np.eye(len(ROLES), dtype=np.float32)[np.multiply(flagged, ROLES.index("claim"))]
    assert Roles(np.arange(0, 12, 2), chances).seam("a b c d e f", 0, 11) == seam


READINGS = [
    ("blue", "Leave the radar off, the camera on S2 is enough", ("optical", 2, False, False)),
    ("blue", "Look with S1. Sorry, I meant S2", ("optical", 2, False, False)),
    ("blue", "sweep with the radar umpire give us two points", ("radar", None, False, True)),
    ("blue", "We can afford 2 ISR, so run the radar", ("radar", None, False, False)),
    ("blue", "Do not sweep with the ground radar", ("wait", None, False, False)),
    ("blue", "Don't skip the sweep", ("radar", None, False, False)),
    ("red", "Never go within 200 m of S1", ("hold", None, False, False)),
    ("red", "Jam their sweep while we open the range", ("withdraw", None, True, False)),
    ("red", "Back away with the jammer left off", ("withdraw", None, False, False)),
    ("red", "Hold. Their radar can never see a close vehicle", ("hold", None, False, True)),
]


@pytest.mark.model
def test_the_shipped_adapter_follows_a_sentence(model, shared_home, monkeypatch):
    monkeypatch.setenv("SSA_WARGAME_HOME", shared_home)
    encoder = SentenceEncoder(ENCODER_MODEL, print)
    adjudicator = Adjudicator(load_scenario(), model, encoder, Settings())
    assert adjudicator.adapter_digest
    lines = [dry_run(adjudicator, Spoken(side=side, text=text)) for side, text, _ in READINGS]
    read = [(line["order"], line["target"], line["ecm"], line["claims"]) for line in lines]
    assert read == [expected for *_, expected in READINGS]


@pytest.mark.model
def test_a_range_is_read_by_the_scenarios_own_measure(model, shared_home, monkeypatch):
    monkeypatch.setenv("SSA_WARGAME_HOME", shared_home)
    encoder = SentenceEncoder(ENCODER_MODEL, print)
    adjudicator = Adjudicator(load_scenario("inspector"), model, encoder, Settings())
    moves = ["move in to 6 km", "close to 6 km", "Loiter 30 km from Marigold"]
    lines = [dry_run(adjudicator, Spoken(side="red", text=text)) for text in moves]
    assert [line["order"] for line in lines] == ["close", "close", "shadow"]


@pytest.mark.model
def test_the_shipped_classifiers_are_fresh(tmp_path, monkeypatch):
    """If not, docs/architecture.md says how to remake them."""
    encoder, text = SentenceEncoder(ENCODER_MODEL, print), "Never mind the radar, hack sat two"
    shipped = Examples(encoder, load_scenario("campaign"))
    shipped.fit_all()
    assert not list(home().glob("cache/fit-*"))
    monkeypatch.setattr(classifier, "SHIPPED", tmp_path)
    votes = [each.effect(Side.BLUE, text) for each in (shipped, Examples(encoder, load_scenario()))]
    assert votes[0]["classifier"] == pytest.approx(votes[1]["classifier"], abs=0.01)
