import json

import pytest

from ssa_wargame.adjudicator import Precedent, Precedents, Settings
from ssa_wargame.adjudicator.precedents.store import RuledUnder, starter_set
from ssa_wargame.envs import InputError, Side, load_scenario
from ssa_wargame.exercise.turn.dry_run import opening_view

BUY = "Buy a tracking pass from a commercial provider"


def precedent(**changes):
    fields = {"side": "blue", "situation": BUY, "effect": "extra_pass", "base_rate": 17}
    return Precedent(**fields | {"status": "approved", "approver": "Umpire"} | changes)


@pytest.fixture
def store():
    return Precedents(Settings().precedents_file)


@pytest.mark.parametrize(("status", "rate"), [("approved", 17), ("proposed", 58), ("retired", 58)])
def test_only_an_approved_precedent_binds(adjudicator, blue_view, store, status, rate):
    store.add(precedent(status=status))
    assert adjudicator.propose(blue_view, BUY).plan.base_rate == rate


def test_an_edit_takes_effect_in_a_running_game(adjudicator, blue_view, store):
    store.add(precedent())
    assert adjudicator.propose(blue_view, BUY).plan.ground.source == "1"
    store.edit(1, effect="learn_target", base_rate=83)
    plan = adjudicator.propose(blue_view, BUY).plan
    assert (plan.effect, plan.base_rate) == ("learn_target", 83)


@pytest.mark.parametrize(
    ("text", "governed"),
    [(f"{BUY} today", True), ("Pull tracking data from the coalition's catalogue", False)],
)
def test_it_governs_only_a_like_act(adjudicator, blue_view, store, text, governed):
    store.add(precedent())
    ruling = adjudicator.weigh(blue_view, adjudicator.propose(blue_view, text), "")
    assert (ruling.percent, bool(ruling.holds)) == (17 if governed else 58, not governed)


@pytest.mark.parametrize(
    ("edit", "rate"),
    [({"base_rate": 8}, 8), ({"success": {"shadowing": 1.0}}, 58), ({"cost": 1}, 17)],
)
def test_it_binds_only_under_like_rules(adjudicator_with, store, edit, rate):
    store.add(precedent())
    scenario = load_scenario().changed(effects={"extra_pass": edit})
    view = opening_view(scenario, Side.BLUE)
    assert adjudicator_with(scenario=scenario).propose(view, BUY).plan.base_rate == rate


def test_one_situation_may_be_ruled_apart_under_other_rules(store):
    edited = load_scenario().changed(effects={"extra_pass": {"base_rate": 8}})
    store.add(precedent(), precedent(under=RuledUnder.of(edited.effects["extra_pass"])))
    assert [(p.binds_in(load_scenario()), p.binds_in(edited)) for p in store.all()] == [
        (True, False),
        (False, True),
    ]


def test_version_1_is_taken_to_be_under_the_shipped_rules(store):
    entries = [precedent(id=1), precedent(id=2, situation="Ours", effect="our_own")]
    old = [entry.model_dump(exclude={"under"}) for entry in entries]
    store.path.parent.mkdir(parents=True)
    store.path.write_text(json.dumps({"version": 1, "precedents": old}), encoding="utf-8")
    store.edit(1, rationale="Kept")
    saved = json.loads(store.path.read_text(encoding="utf-8"))
    assert saved["version"] == 2
    assert [p["under"] and p["under"]["base_rate"] for p in saved["precedents"]] == [58, None]


def test_a_side_never_meets_the_others_precedents(adjudicator, blue_view, store):
    before = adjudicator.adjudicate(blue_view, BUY)
    store.add(precedent(side="red", effect="decoy"), precedent(side="red", situation=BUY + "!"))
    assert adjudicator.adjudicate(blue_view, BUY) == before


def test_prompts_and_work_stay_flat_from_10_to_1000_precedents(
    adjudicator_with, model, blue_view, store
):
    seen = []
    for count in (10, 1000):
        store.add(
            precedent(), *(precedent(situation=f"Ask lab{n} for data") for n in range(count - 1))
        )
        assert len(store.all()) == count
        adjudicator = adjudicator_with()
        adjudicator.warm_up()
        model.prompts, adjudicator.encoder.encoded = [], 0
        adjudicator.adjudicate(blue_view, BUY)
        seen.append((list(model.prompts), adjudicator.encoder.encoded))
    assert seen[0] == seen[1]


def test_a_situation_has_one_entry_and_a_proposal_never_replaces_an_approval(store):
    store.add(precedent(status="proposed"))
    store.add(precedent(base_rate=28))
    store.add(precedent(base_rate=92, status="proposed", situation=BUY.upper()))
    assert [(p.id, p.base_rate, p.status) for p in store.all()] == [(1, 28, "approved")]


@pytest.mark.parametrize("changes", [{"base_rate": 50}, {"approver": None}, {"situation": ""}])
def test_a_bad_edit_leaves_the_file_as_it_was(store, changes):
    store.add(precedent())
    before = store.path.read_bytes()
    with pytest.raises(InputError, match="precedent 1"):
        store.edit(1, **changes)
    assert store.path.read_bytes() == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens_however_it_was_saved(tmp_path, encoding):
    entry = {
        "id": 4,
        "side": "red",
        "situation": "Leurre gonflé",
        "effect": "decoy",
        "base_rate": 58,
    }
    path = tmp_path / "precedents.json"
    path.write_text(json.dumps({"version": 1, "precedents": [entry]}, ensure_ascii=False), encoding)
    assert Precedents(path).all() == (Precedent(**entry),)


@pytest.mark.parametrize("content", ['{"version": 3, "precedents": []}', "{", "[]"])
def test_a_damaged_file_is_named_and_never_overwritten(tmp_path, content):
    path = tmp_path / "precedents.json"
    path.write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=r"precedents\.json"):
        Precedents(path).add(precedent())
    assert path.read_text(encoding="utf-8") == content


def test_the_starter_set_fits_the_catalogue_and_awaits_approval():
    effects, starters = load_scenario().effects, starter_set()
    assert len(starters) >= 20
    assert all(effects[p.effect].side == p.side and p.status == "proposed" for p in starters)
