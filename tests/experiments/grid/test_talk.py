from collections import Counter
from types import SimpleNamespace

import pytest

from ssa_wargame.adjudicator import Precedent, Precedents, Proposal, Settings
from ssa_wargame.adjudicator.reading.reader import example_bank
from ssa_wargame.adjudicator.rulings import Reading, Screening
from ssa_wargame.envs import InputError, Order, load_scenario
from ssa_wargame.envs.core import Side
from ssa_wargame.envs.files import CONFIGS
from ssa_wargame.exercise.turn.dry_run import opening_view
from ssa_wargame.experiments.grid.phrasings import load_phrasings
from ssa_wargame.experiments.grid.plan import load_plan
from ssa_wargame.experiments.grid.talk import Talker
from ssa_wargame.experiments.results import load_results

PHRASINGS = load_phrasings("default")
RADAR, WAIT = Order("radar"), Order("wait")
TALK = {"none": {}, "plain": {"agent": 0}, "chatty": {"agent": 0.5}}


def reading_all_as(order):
    heard = []

    def propose(view, text):
        heard.append(text)
        return Proposal(screening=Screening(), reading=Reading(kind="order"), order=order)

    return Talker(SimpleNamespace(propose=propose), PHRASINGS, once=False), heard


def test_the_phrasings_cover_every_effect_and_are_not_the_adjudicators_examples():
    scenario = load_scenario()
    assert PHRASINGS.exceptions.keys() >= scenario.effects.keys()
    known = repr([example_bank(), scenario.effects]).lower()
    for texts in (*PHRASINGS.orders.values(), *PHRASINGS.exceptions.values()):
        for text in texts:
            said = {text.replace("{k}", k).lower().rstrip(".") for k in "123"}
            assert not any(f"'{one}{end}'" in known for one in said for end in ("", ".")), text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("s{k} run away", "run away", "needs {k}"),
        ("  radar:", "  rader:", "'rader' is not one of"),
        ("  refuel:", "  resupply:", "effects of drill: refuel"),
    ],
)
def test_a_bad_list_of_phrasings_is_refused(config, tmp_path, old, new, message):
    text = (CONFIGS / "phrasings" / "proximity" / "default.yaml").read_text(encoding="utf-8")
    (tmp_path / "mine.yaml").write_text(text.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        load_plan(config(talk=TALK, phrasings="mine.yaml"))


def test_a_misreading_is_played(blue_view):
    said = reading_all_as(WAIT)[0].say(blue_view, Order("optical", 2), 0, seed=1)
    assert (said.move, said.misread) == (WAIT, True)
    assert said.text in PHRASINGS.of(Order("optical", 2), blue_view.scenario) and "2" in said.text


def test_after_three_refused_phrasings_the_order_comes_from_the_menu(blue_view):
    talker, heard = reading_all_as(None)
    said = talker.say(blue_view, WAIT, 0, seed=1)
    assert (said.move, said.text, said.refused, said.misread) == (WAIT, None, 3, False)
    assert len(set(heard)) == 3


def test_exceptions_come_at_their_share_over_all_effects_and_nest_between_shares(blue_view):
    talker, _ = reading_all_as(WAIT)
    few, many = (
        {seed: talker.say(blue_view, WAIT, share, seed).meant for seed in range(2000)}
        for share in (0.1, 0.3)
    )
    assert Counter(few.values())[WAIT] == pytest.approx(1800, abs=40)
    assert Counter(many.values())[WAIT] == pytest.approx(1400, abs=60)
    assert all(many[seed] == meant for seed, meant in few.items() if meant != WAIT)
    blues = {name for name, effect in blue_view.scenario.effects.items() if effect.side == "blue"}
    assert set(many.values()) == {WAIT, *blues}


@pytest.mark.parametrize("rulings", ["each", "once"])
def test_a_run_in_words_repeats_from_the_cache_whatever_the_users_precedents(
    run, stand_in_opens, model, rulings
):
    keys = {"agents": "doctrine", "talk": TALK, "games": 6, "rulings": rulings}
    first = run(**keys).folder
    model.down = True
    precedents = [
        Precedent(side=e.side, situation=e.summary, effect=name, base_rate=97, approver="An umpire")
        for name, e in load_scenario().effects.items()
    ]
    Precedents(Settings().precedents_file).add(
        *(precedent.model_copy(update={"status": "approved"}) for precedent in precedents)
    )
    second = run("again", **keys).folder
    assert (first / "episodes.jsonl").read_bytes() == (second / "episodes.jsonl").read_bytes()

    found = load_results(first)
    assert found.manifest["model.model.digest"].item() == "stand-in"
    counts = found.episodes.groupby("talk")[["texts", "exceptions"]].sum()
    assert counts.texts["none"] == 0 < counts.texts["plain"] and counts.exceptions["chatty"] > 0
    moves = found.moves.join(found.episodes["side"].rename("side_of_agent"), on="episode")
    assert moves[moves.side != moves.side_of_agent].text.isna().all()
    games = found.episodes.set_index(["talk", "side", "game"])
    understood = games.loc["plain"].query("misread == 0")
    assert len(understood) and understood.score.equals(games.loc["none"].score[understood.index])


def test_the_manifest_has_the_settings_that_a_host_took(run, stand_in_opens, model, monkeypatch):
    took = model.identity.model_copy(update={"backend": "openai", "settings": {"seed": 0}})
    model.identity = took.model_copy(update={"settings": {"seed": 0, "temperature": 0}})
    monkeypatch.setattr(model, "_receive", lambda _: setattr(model, "identity", took))
    found = load_results(run(agents="doctrine", sides="blue", talk=TALK, games=2).folder)
    assert list(found.manifest.filter(like="model.model.settings")) == ["model.model.settings.seed"]


def test_a_model_that_is_down_fails_only_the_cells_that_ask_it(run, stand_in_opens, model):
    model.down = True
    cells = run(agents="doctrine", sides="blue", talk=TALK, games=2).cells
    assert [row["error"] for row in cells] == [None, *["The model is down."] * 2]


def test_a_speaker_uses_the_scenarios_own_names():
    named = [{"name": name} for name in ("ALPHA", "BRAVO", "CHARLIE")]
    view = opening_view(load_scenario().changed(blue={"sentinels": named}), Side.BLUE)
    talker, heard = reading_all_as(None)
    for seed in range(20):
        talker.say(view, Order("optical", 2), 0, seed)
    assert "BRAVO" in str(heard) and "SENTINEL" not in str(heard)


@pytest.mark.parametrize("rulings", ["each", "once"])
def test_a_talker_says_what_it_chooses_and_spends_its_facts(run, stand_in_opens, rulings):
    talk = {"none": {}, "chosen": {"agent": "chosen"}, "all": {"agent": 0}}
    found = load_results(run(agents="talkers:Scripted", talk=talk, games=3, rulings=rulings).folder)
    moves = found.moves.join(found.episodes["talk"], on="episode")
    tried = moves[moves.effect.notna() & (moves.meant == moves.effect)]
    assert set(tried.talk) == {"chosen", "all"}
    chances = {("extra_pass", 0.72), ("protest", 0.72), ("decoy", 0.83), ("mask", 0.58)}
    assert set(zip(tried.effect, tried.chance, strict=True)) == chances
    orders = moves[moves.effect.isna()].groupby("talk").text.count()
    assert orders["chosen"] == 0 < orders["all"]


def test_a_share_is_a_chance_or_chosen(config):
    with pytest.raises(InputError, match="from 0 to 1, or chosen"):
        load_plan(config(talk={"odd": {"agent": "often"}}))
