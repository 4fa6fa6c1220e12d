"""The advice service with no transport, and with no solver but for what a test hands it."""

import json
from random import Random

import jsonschema
import numpy as np
import pytest

from ssa_wargame.agents.counter_drone import buckets, policy
from ssa_wargame.agents.counter_drone.service import AdviceService, knowledge_of, query_of, worlds
from ssa_wargame.agents.counter_drone.service import service as service_module
from ssa_wargame.agents.counter_drone.service.messages import MAX_BYTES, BlueQuery, Offline, schema
from ssa_wargame.agents.counter_drone.service.replies import die_for
from ssa_wargame.agents.counter_drone.service.solving import Progress
from ssa_wargame.agents.solver.bucket_strategy import BucketStrategy
from ssa_wargame.envs import Attempt, InputError, Side, load_engine, load_game, load_scenario
from ssa_wargame.envs.counter_drone import doctrine
from ssa_wargame.envs.files import CONFIGS, home

TRACK = {"ring": "outer", "sector": "north", "readings": ["hostile"]}
INNER = TRACK | {"ring": "inner"}
QUERY = {"turn": 3, "tracks": [TRACK]}
LAUNCH = {"kind": "decoy", "sector": "north"}
BLUE, RED = "solver/query/blue/q", "solver/query/red/q"
DEGRADE, ROE = "world/degrade", "world/roe"


@pytest.fixture(autouse=True)
def no_shipped_policy(tmp_path, monkeypatch):
    monkeypatch.setattr(policy, "SHIPPED", tmp_path)


class Desk:
    def __init__(self, scenario="tripwire", **options):
        self.service, self.sent = AdviceService(load_scenario(scenario), **options), []
        self.service.publish = lambda topic, m: self.sent.append((topic, m.model_dump_json()))

    @property
    def world(self):
        return self.service.worlds.present

    def ask(self, topic, message):
        self.sent.clear()
        payload = message if isinstance(message, bytes) else json.dumps(message).encode()
        self.service.receive(f"{self.service.prefix}/{topic}", payload)
        [(self.topic, answer)] = self.sent
        return json.loads(answer)


def strategies_for(scenario, **weights):
    """Blue's has one bucket, which is QUERY's."""
    site, own = scenario.site, knowledge_of(scenario, BlueQuery(**QUERY))
    doctrine.apply_rules(site, own, actions := [0] * doctrine.RULE_COUNT)
    row = np.array([[weights.get(rule, 0.0) for rule in doctrine.RULES]])
    keys = np.array([buckets.blues_bucket(site, own, actions)])
    return [BucketStrategy.of(keys, row, 0 * row), policy.scripts(site)[1]]


def solve(world, iterations=worlds.FIRST_POLICY, **weights):
    world.take(Progress(iterations, 1, strategies_for(world.scenario, **weights)))


def weights_in(reply):
    return {each["rule"]: each["weight"] for each in reply["rules"] if each["weight"]}


@pytest.mark.parametrize(("name", "games"), [("tripwire", 40), ("vanguard", 8), ("stillwater", 4)])
def test_every_view_of_a_real_game_makes_the_round_trip_and_gets_a_legal_order(name, games):
    desk, engine, dice, identified = Desk(name), load_engine(name), Random(0), 0
    scenario = engine.scenario
    for seed in range(games):
        state = engine.settle(engine.opening(), seed)[0]
        while (side := state.mover) is not None:
            own, legal = engine.view(state, side).own, engine.legal_actions(state.position)
            query = query_of(scenario, own)
            text = query.model_dump_json(exclude_defaults=True)
            unsaid = {"favours": 0} | ({"decided": ()} if side is Side.BLUE else {})
            assert knowledge_of(scenario, query.model_validate_json(text)) == own._replace(**unsaid)
            assert desk.ask(f"solver/query/{side.key}/q", text.encode())["action"] in legal
            move, identified = dice.choice(legal), identified + ("known_as" in text)
            if side is Side.BLUE and own.favours == 2 and own.at >= scenario.lanes and seed % 2:
                move = Attempt("identify", None, 1.0)
            state = engine.settle(engine.apply(state, move), seed)[0]
    assert identified
    with pytest.raises(InputError, match="not this side's move"):
        query_of(scenario, engine.view(state, Side.BLUE).own)


def test_the_script_answers_until_there_is_a_policy_and_says_so():
    desk = Desk(prefix="site/north")
    solve(desk.world, worlds.FIRST_POLICY - 1, withhold=1)
    reply = desk.ask(BLUE, QUERY)
    assert desk.topic == "site/north/solver/reply/q"
    assert (reply["source"], reply["iterations"], reply["track"]) == ("script", 0, 3)
    assert reply["order"] == "intercept with Birch"
    solve(desk.world, withhold=1)
    reply = desk.ask(BLUE, QUERY)
    assert (reply["source"], reply["iterations"]) == ("solver", worlds.FIRST_POLICY)
    assert reply["order"] == "withhold"


def test_the_order_is_drawn_on_the_weights_shown_by_the_seed_and_the_id():
    desk, drawn = Desk(seed=7), set()
    solve(desk.world, engage=0.6, withhold=0.4)
    for name in map(str, range(20)):
        reply = desk.ask(f"solver/query/blue/{name}", QUERY)
        assert weights_in(reply) == pytest.approx({"engage": 0.6, "withhold": 0.4})
        assert reply["rule"] == ("engage" if die_for(7, name) < 0.6 else "withhold")
        drawn.add(reply["rule"])
    assert len(drawn) == 2 and die_for(7, "a") != die_for(8, "a")


def test_a_modification_informs_the_next_reply():
    desk = Desk()
    prefer = desk.ask(BLUE, QUERY)["if_modified"]["withhold"]
    reply = desk.ask(BLUE, QUERY | {"prefer": prefer})
    assert weights_in(reply)["withhold"] == 0.5 and "gains weight" in reply["note"]


def test_a_change_reaches_the_next_advice_and_a_return_loses_nothing():
    desk = Desk()
    solve(desk.world, withhold=1)
    status = desk.ask(DEGRADE, {"preset": "heavy"})
    assert (status["world"]["loss"], status["policy"], status["iterations"]) == (0.3, "script", 0)
    reply = desk.ask(BLUE, QUERY)
    assert (reply["source"], reply["order"]) == ("script", "intercept with Cedar")
    assert "communications hedge" in [each["rule"] for each in reply["rules"]]
    assert desk.ask(ROE, {"roe": "green"})["world"] == reply["world"] | {"roe": ["green"] * 4}
    assert doctrine.RULES[doctrine.ESCALATION] not in str(desk.ask(BLUE, QUERY))
    desk.ask(ROE, {"roe": None})
    desk.ask(DEGRADE, {"loss": 0})
    assert desk.ask(BLUE, QUERY)["source"] == "solver"


def test_only_the_latest_worlds_are_kept():
    desk = Desk()
    for loss in (0.1, 0.2, 0.3, 0, 0.4, 0.5):
        desk.ask(DEGRADE, {"loss": loss})
    assert [each.loss for each in desk.service.worlds.kept] == [0.3, 0, 0.4, 0.5]


def test_a_stored_policy_answers_until_the_live_solve_passes_it():
    game = load_game("tripwire+heavy")
    stored = policy.DoctrinePolicy(game, strategies_for(game.scenario, withhold=1), 500_000)
    stored.save(home() / "solved" / policy.file_name(game))
    desk = Desk()
    desk.ask(ROE, {"roe": "red"})
    assert desk.ask(DEGRADE, {"loss": 0.3})["policy"] == "script"
    assert desk.ask(ROE, {"roe": ["amber", "amber", "red", "red"]})["policy"] == "stored"
    solve(desk.world, 500_000, engage=1)
    assert desk.ask(BLUE, QUERY)["rule"] == "withhold" and desk.world.measure_is_due
    desk.world.exploitability, desk.world.measured_at = 0.1, 500_000
    solve(desk.world, 500_001, engage=1)
    assert desk.ask(BLUE, QUERY)["rule"] == "engage" and desk.world.exploitability is None


def test_a_full_world_is_solved_no_further(monkeypatch):
    desk = Desk()
    desk.world.take(Progress(1, worlds.MAX_INFOSETS, []))
    monkeypatch.setattr(desk.service._stopping, "wait", lambda _: None)
    desk.service._work(process=None)
    assert json.loads(desk.sent[-1][1])["solver"] == "full"


def track(**changes):
    return QUERY | {"tracks": [TRACK | changes]}


REFUSED = [
    (BLUE, b"", "not valid JSON"),
    (BLUE, b"\xff\xfa{}", "not valid JSON"),
    (BLUE, b"[" * MAX_BYTES, "not valid JSON"),
    (BLUE, b" " * (MAX_BYTES + 1), "over the limit of 16,384 bytes"),
    (BLUE, b'{"turn": 1, "turn": 2}', "'turn' is repeated"),
    (BLUE, [], "one JSON object"),
    (BLUE, {"version": 2, "novel": 1}, "speaks 1, not 2"),
    (BLUE, {"turn": 1, "track": []}, "Did you mean 'tracks'?"),
    (BLUE, QUERY | {"turn": True}, "turn: Input should be a valid integer"),
    (BLUE, QUERY | {"turn": 5}, "has 4 turns"),
    (BLUE, QUERY | {"turn": 4}, "outer ring is empty on turn 4"),
    (BLUE, {"turn": 1, "tracks": [INNER]}, "inner ring is empty on turn 1"),
    (BLUE, QUERY | {"tracks": [TRACK, TRACK]}, "holds at most 1"),
    (BLUE, QUERY | {"tracks": [INNER, TRACK]}, "exactly one"),
    (BLUE, QUERY | {"tracks": [INNER, TRACK | {"in_hand": True}]}, "inner ring first"),
    (BLUE, track(sector="east"), "'east' is not one of: north, south"),
    (BLUE, track(number=9), "it can be 3, not 9"),
    (BLUE, track(readings=["unknown"]), "no track reads unknown"),
    (BLUE, track(readings=["hostile"] * 2), "read only once"),
    (BLUE, track(readings=["friendly"], known_as="decoy"), "no decoy reads friendly"),
    (BLUE, track(survived="Alder"), "has had no order"),
    (BLUE, track(ring="inner", sector="south", survived="birch"), "Birch does not cover"),
    (BLUE, QUERY | {"fuel": {"Alder": 3}}, "holds at most 2"),
    (BLUE, QUERY | {"fuel": {"Alder": 1, "alder": 2}}, "given twice"),
    (BLUE, QUERY | {"fuel": {"\ud800": -1}}, "fuel"),
    (BLUE, QUERY | {"tallies": {"friendly": 3}}, "count 4 lanes"),
    (BLUE, QUERY | {"tallies": {"empty": 2}}, "at most 1"),
    (BLUE, QUERY | {"tallies": {"strikes": 3}}, "at most 2"),
    (BLUE, track(readings=["friendly"]) | {"tallies": {"friendly": 0}}, "aloft too"),
    (BLUE, QUERY | {"prefer": ["panic"]}, "not one of: identity gate"),
    (RED, {"turn": 4, "drones_left": 0}, "nothing is launched"),
    (RED, {"turn": 1, "drones_left": 2, "lane": 2}, "there are 1"),
    (RED, {"turn": 3, "drones_left": 2}, "from 0 to 1"),
    (RED, {"turn": 2, "drones_left": 1}, "last_launch"),
    (RED, {"turn": 2, "drones_left": 2, "last_launch": LAUNCH}, "has been none"),
    (DEGRADE, {}, "one of the two"),
    (DEGRADE, {"loss": 30}, "less than or equal to 1"),
    (DEGRADE, b'{"loss": NaN}', "loss"),
    (ROE, {"roe": "pink"}, "'green', 'amber' or 'red'"),
    (ROE, {"roe": ["red"] * 5}, "has 4 turns"),
    ("solver/query/green/q", QUERY, "SIDE is blue or red"),
    ("solver/query/blue/" + "x" * 129, QUERY, "up to 128"),
    ("solver/query/blue/#", QUERY, "not one of the topics"),
]


def test_a_bad_message_gets_its_cause_and_changes_nothing():
    desk = Desk()
    before = desk.ask(BLUE, QUERY)
    for topic, message, cause in REFUSED:
        refusal = desk.ask(topic, message)
        assert cause in refusal["error"] and "service failed" not in refusal["error"]
        name = "q" if topic.endswith("/q") else "world" if topic in (DEGRADE, ROE) else "unknown"
        assert (desk.topic, refusal["id"]) == (f"ssa-wargame/solver/reply/{name}", name)
    assert desk.ask(BLUE, QUERY) == before


def test_numbers_may_have_a_point_and_names_any_case():
    desk, typed = Desk(), track(sector="North") | {"turn": 3.0, "fuel": {"BIRCH": 0.0}}
    assert desk.ask(BLUE, typed) == desk.ask(BLUE, QUERY | {"fuel": {"Birch": 0}})


def test_a_fault_of_its_own_is_answered_too(monkeypatch):
    monkeypatch.setattr(service_module, "reply_to", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in Desk().ask(BLUE, QUERY)["error"]


def test_advice_goes_on_when_the_solver_cannot(monkeypatch, caplog):
    def no_process():
        raise OSError("Out of memory.")

    monkeypatch.setattr(service_module, "SolverProcess", no_process)
    desk = Desk()
    desk.service._keep_solving()
    assert json.loads(desk.sent[-1][1])["solver"] == "failed"
    assert caplog.text.count("Out of memory") == service_module.STARTS
    assert desk.ask(BLUE, QUERY)["source"] == "script"


def test_another_game_or_a_bad_prefix_is_refused():
    with pytest.raises(InputError, match="only for counter_drone"):
        Desk("drill")
    for prefix in ("", "a/", "a/#", "a b", "$SYS"):
        with pytest.raises(InputError, match="cannot start a topic"):
            Desk(prefix=prefix)


def test_the_published_schema_is_the_models_and_fits_real_messages():
    published = json.loads((CONFIGS / "schemas" / "advice-1.json").read_text(encoding="utf-8"))
    assert published == schema(), "Write it again with `ssa-wargame advise --schema`."
    desk, red = Desk(), {"turn": 2, "drones_left": 1, "last_launch": LAUNCH}
    examples = [
        ("BlueQuery", QUERY),
        ("RedQuery", red),
        ("Degrade", {"preset": "light"}),
        ("Roe", {"roe": "red"}),
        ("Roe", {"roe": ["amber", "red"]}),
        ("Reply", desk.ask(BLUE, QUERY)),
        ("Reply", desk.ask(RED, red)),
        ("Refusal", desk.ask(RED, QUERY)),
        ("Status", desk.ask(ROE, {"roe": None})),
        ("Offline", Offline().model_dump()),
    ]
    for kind, message in examples:
        jsonschema.Draft202012Validator(published | {"$ref": f"#/$defs/{kind}"}).validate(message)
