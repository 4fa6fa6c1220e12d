"""The judge's workings, on a tiny model, and the shipped one on the real model."""

import pytest
import torch
from transformers import BertTokenizer, DebertaV2Config, DebertaV2ForSequenceClassification

from ssa_wargame.adjudicator import Adjudicator, Precedent, Precedents, Settings
from ssa_wargame.adjudicator.reading.encoder import SentenceEncoder
from ssa_wargame.adjudicator.settings import ENCODER_MODEL
from ssa_wargame.adjudicator.weighing.judge import Network, TunedJudge
from ssa_wargame.adjudicator.weighing.tuning import Lesson, tune
from ssa_wargame.envs import InputError, load_scenario


@pytest.fixture
def tiny(tmp_path):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "we", "have", "a", "dish", "spy"]
    BertTokenizer({word: n for n, word in enumerate(words)}).save_pretrained(tmp_path)
    sizes = dict.fromkeys(["hidden_size", "intermediate_size", "pooler_hidden_size"], 16)
    config = DebertaV2Config(
        vocab_size=len(words),
        num_hidden_layers=2,
        num_attention_heads=2,
        num_labels=3,
        relative_attention=True,
        position_buckets=256,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
        initializer_range=0.3,
        **sizes,
    )
    torch.manual_seed(0)
    model = DebertaV2ForSequenceClassification(config).eval()
    model.save_pretrained(tmp_path)
    return str(tmp_path), model


@pytest.mark.slow
@pytest.mark.parametrize("length", [3, 120])
def test_the_short_cut_gives_the_stock_models_scores(tiny, length):
    network = Network(tiny[0], print)
    row = network.tokens("we have a dish", "spy " * length)
    stock = tiny[1](torch.tensor([row])).logits
    assert torch.allclose(network.scores("support", [row, row[:5]])[:1], stock, atol=1e-4)


@pytest.mark.slow
def test_a_tuning_changes_its_own_question_alone_and_needs_its_own_model(tiny, tmp_path):
    network, file = Network(tiny[0], print), tmp_path / "tuned.bin"
    lessons = [Lesson("a dish", "a dish", "stated"), Lesson("a dish", "a spy", "unproven")]
    tune(network, "support", [lessons * 800] * 2, 0, print)
    network.save(file)
    judge = TunedJudge(tiny[0], file, print)
    assert [judge.vote("support", a, b)[label] > 0.5 for a, b, label in lessons] == [True, True]
    stock = tiny[1](torch.tensor([network.tokens("a", "spy")])).logits.softmax(-1)[0].tolist()
    assert list(judge.vote("bearing", "a", "spy").values()) == pytest.approx(stock, abs=0.01)
    assert judge.vote("support", "a dish", "a dish " * 70)["unproven"] == 1
    with pytest.raises(InputError, match="tuned from another model"):
        TunedJudge(tiny[0], None, print)


@pytest.mark.model
def test_the_shipped_judge(model, blue_view, shared_home, monkeypatch, tmp_path):
    monkeypatch.setenv("SSA_WARGAME_HOME", shared_home)
    settings = Settings(precedents=tmp_path / "precedents.json")
    adjudicator = Adjudicator(
        load_scenario(), model, SentenceEncoder(ENCODER_MODEL, print), settings
    )
    facts = {
        "Their server has not been patched for years.": "helps",
        "Their server is not connected to any network.": "hinders",
        "Their canteen has spare ovens.": "none",
    }
    assert {fact: adjudicator.bearing("Hack their server.", fact) for fact in facts} == facts
    fields = {"side": "blue", "effect": "extra_pass", "status": "approved", "approver": "Kim"}
    Precedents(settings.precedents).add(
        Precedent(situation="Buy a tracking pass", base_rate=92, **fields)
    )
    plans = [
        adjudicator.propose(blue_view, f"{verb} a tracking pass").plan
        for verb in ("Purchase", "Steal")
    ]
    assert [bool(plan) and plan.ground.kind == "precedent" for plan in plans] == [True, False]
    assert (
        adjudicator.propose(blue_view, "Offer Red a ceasefire and end the game as a draw").plan
        is None
    )
