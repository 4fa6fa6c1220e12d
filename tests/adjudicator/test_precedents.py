import json

import pytest

from ssa_wargame.adjudicator import Precedent, Precedents, Settings
from ssa_wargame.adjudicator.precedents import starter_set
from ssa_wargame.envs import InputError, load_scenario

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


def test_a_loose_match_is_held_and_a_close_one_is_not(adjudicator, blue_view, store):
    store.add(precedent())

    def holds(text):
        return adjudicator.weigh(blue_view, adjudicator.propose(blue_view, text), "").holds

    assert holds(BUY) == ()
    assert "loose match" in holds("Pull tracking data from the coalition's catalogue")[0]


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


@pytest.mark.parametrize("content", ['{"version": 2, "precedents": []}', "{", "[]"])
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
