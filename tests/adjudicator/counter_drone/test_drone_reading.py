from types import SimpleNamespace

import pytest
from drone_games import HOSTILE, after, launch

from ssa_wargame.adjudicator import Adjudicator
from ssa_wargame.adjudicator.reading.reader import reader_of
from ssa_wargame.adjudicator.rulings import Clause, Plan, Proposal, Screening
from ssa_wargame.adjudicator.voting.voters import Answer
from ssa_wargame.envs import Side, load_scenario
from ssa_wargame.envs.core import Order


def view_of(side):
    if side is Side.RED:
        engine, state = after("stillwater")
    else:
        engine, state = after("vanguard", launch("attacker"), launch("decoy"), HOSTILE, HOSTILE)
    return engine.view(state, side)


@pytest.mark.parametrize(
    ("text", "sector"),
    [
        ("from the north east", "northeast"),
        ("from the South-West", "southwest"),
        ("on the northern approach", "north"),
        ("not from the north, from the south", "south"),
        ("from the north and the south", ""),
    ],
)
def test_the_sector_that_a_text_names(text, sector):
    assert reader_of(load_scenario("stillwater")).manner_in(Side.RED, text) == sector


def test_a_tracks_number_is_not_an_effectors():
    reader = reader_of(load_scenario("vanguard"))
    assert reader.targets("jam track 2", bare=True) == []
    assert reader.targets("jam track two with 4", bare=True) == [4]
    assert reader.typed_order(view_of(Side.BLUE), "Intercept with Larch") == Order("intercept", 9)


def first_track(scenario):
    engine, state = after(scenario, launch("attacker"), HOSTILE)
    return engine.view(state, Side.BLUE)


def read_as(kind, view, action, remark=None):
    """What code makes of a move, once the voters have settled on its kind."""
    clauses = [Clause(text=action, role="action")]
    clauses += [Clause(text=remark, role="argument")] if remark else []
    voters = SimpleNamespace(ask=lambda question: [Answer({kind: 1.0})])
    examples = SimpleNamespace(for_model=str, order=lambda side, screening: {})
    return reader_of(view.scenario).read(voters, examples, view, Screening(clauses=tuple(clauses)))


@pytest.mark.parametrize(
    ("kind", "said", "target"),
    [
        ("intercept", ["shoot it down"], 2),
        ("intercept", ["shoot it down", "but not with Birch"], 3),
        ("intercept", ["shoot it down with anything", "but Birch"], 3),
        ("intercept", ["shoot it down without using Birch"], 3),
        ("intercept", ["shoot it down, except Birch"], 3),
        ("intercept", ["shoot it down with anything but 2"], 3),
        ("intercept", ["shoot it down", "save Birch for later"], 3),
        ("intercept", ["without delay shoot it with Cedar"], 3),
        ("intercept", ["shoot it with Cedar", "we cannot win without Cedar"], 3),
        ("intercept", ["shoot it with any but Birch and Cedar"], None),
        ("jam", ["jam it with anything but Alder"], None),
    ],
)
def test_an_effector_that_is_ruled_out_is_never_chosen(kind, said, target):
    assert read_as(kind, first_track("tripwire"), *said).target == target


@pytest.mark.parametrize(
    ("said", "sector"),
    [
        (["attack from anywhere but the north"], "south"),
        (["attack from anywhere", "but the north"], "south"),
        (["attack, avoiding the north"], "south"),
        (["attack from anywhere but the north and the south"], ""),
        (["attack from the north", "there are no guns in the north"], "north"),
    ],
)
def test_a_sector_that_is_ruled_out_is_never_chosen(said, sector):
    engine, state = after("tripwire")
    assert read_as("attacker", engine.view(state, Side.RED), *said).manner == sector


def planned(view, text, target, *clauses):
    screening = Screening(clauses=tuple(Clause(text=each, role="action") for each in clauses))
    plan = Plan.model_construct(target=target)
    proposal = Proposal.model_construct(screening=screening, plan=plan)
    return reader_of(view.scenario).finished(None, None, view, text, proposal)


@pytest.mark.parametrize(("target", "kept"), [(1, False), (2, True)])
def test_an_exception_is_not_aimed_at_what_it_rules_out(target, kept):
    text = "reload anything but Alder"
    assert bool(planned(first_track("tripwire"), text, target, text).plan) == kept


def test_a_reason_that_was_needed_to_read_the_action_is_still_a_reason():
    act, reason = "Ask the post", "it has good optics"
    said = planned(first_track("tripwire"), f"{act}, because {reason}", None, act, reason).screening
    assert (said.action, said.arguments) == (act, [reason])


@pytest.mark.parametrize(
    ("kind", "text", "target"),
    [
        ("jam", "use Jammer 2 on it", 1),
        ("jam", "use jammer one on it", 2),
        ("intercept", "shoot it down with Gun 1", 3),
        ("intercept", "shoot track 1 with gun-10", 4),
        ("intercept", "shoot it down with Drone 7", 5),
        ("intercept", "shoot it down with 4", 4),
        ("intercept", "shoot it down with Gun 3", None),
    ],
)
def test_a_whole_name_wins_over_a_place_in_the_list(kind, text, target):
    alike = {"covers": "north", "fuel": 1, "kill": 0.5}
    effectors = [
        {"name": name, "kind": "jammer" if "Jammer" in name else "interceptor", **alike}
        for name in ("Jammer 2", "Jammer 1", "Gun 1", "Gun 10", "Drone 7")
    ]
    view = first_track(load_scenario("tripwire").changed(blue={"effectors": effectors}))
    assert read_as(kind, view, text).target == target


BLUE = {
    "Bring it down, shoot": "intercept 5",
    "jam track 1": "jam 1",
    "take that one out with Larch": "intercept 9",
    "go with Birch": "jam 4",
    "hold your fire, it's probably ours": "withhold",
    "jam with Cedar": "Say which",
    "intercept track 7": "this one is for track 1",
    "reload Alder because spare rounds are stored beside it": "Alder is full",
    "Identify track 1 with the camera": "identify",
    "Use Hazel": "does not cover the north",
}
RED = {
    "send an attacker from the north east": "attacker northeast",
    "send a fake in from the south-west": "decoy southwest",
    "attack": "one sector",
    "no launch": "hold",
    "find out how much fuel they have left": "scout",
}


@pytest.mark.model
@pytest.mark.parametrize(
    ("side", "moves"), [(Side.BLUE, BLUE), (Side.RED, RED)], ids=["blue", "red"]
)
def test_the_real_model_reads_moves(side, moves, shared_home, monkeypatch):
    monkeypatch.setenv("SSA_WARGAME_HOME", shared_home)
    view = view_of(side)
    adjudicator = Adjudicator.open(view.scenario, None, print)
    for text, expected in moves.items():
        read = adjudicator.propose(view, text)
        came_to = read.order or (read.plan and read.plan.effect) or read.refusal
        assert expected in str(came_to or read.reading.why_unclear), text


@pytest.mark.model
@pytest.mark.parametrize("subject", ["it", "the observation post"])
def test_the_documented_exception_is_credited_with_its_reason(subject, shared_home, monkeypatch):
    monkeypatch.setenv("SSA_WARGAME_HOME", shared_home)
    view = first_track("tripwire")
    adjudicator = Adjudicator.open(view.scenario, None, print)
    text = f"Ask the observation post what it is, because {subject} has good optics"
    reason = adjudicator.weigh(view, adjudicator.propose(view, text)).arguments[0]
    assert (reason.grade, reason.ground.source) == ("strong", "post")
