"""How reasons count, on a judge that goes by shared words. `qualify` measures the real one."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ssa_wargame.adjudicator.explain import proposal_lines, ruling_lines
from ssa_wargame.adjudicator.weighing.evidence import Evidence
from ssa_wargame.envs import Attempt, Order, Side, load_scenario, ssa_proximity_v0
from ssa_wargame.envs.core.facts import Known
from ssa_wargame.envs.core.knowledge import fact_lines
from ssa_wargame.exercise.turn.dry_run import opening_view

BUY = "Buy a tracking pass from a commercial provider"
HACK = "Hack Red's mission control and send false thruster commands"
PROTEST = "Summon Red's ambassador and deliver a warning"
FACTS = {name: fact.text.rstrip(".") for name, fact in load_scenario().facts.items()}
CONTRACT = "We hold a standing contract with a tracking company"
ALLY, BACKLOG = FACTS["allied_radar"], FACTS["backlog"]
HACKERS = [FACTS[name] for name in ("replica", "navigation", "antenna")]


@pytest.fixture
def rule(adjudicator, blue_view):
    def ruled(*said, counter="", view=blue_view, publish=False, opponent=None):
        proposal = adjudicator.propose(view, ". ".join(said))
        proposal = proposal.opened(publish) if publish else proposal
        return adjudicator.weigh(view, proposal, counter, opponent=opponent)

    return ruled


def grades(ruling):
    return [argument.grade for argument in ruling.arguments]


@pytest.mark.parametrize(
    ("reasons", "expected", "percent"),
    [
        ([], [], 58),
        ([CONTRACT], ["strong"], 72),
        ([CONTRACT, ALLY], ["strong", "strong"], 83),
        ([f"{CONTRACT} and {ALLY.lower()}"], ["strong", "strong"], 83),
        ([f"{CONTRACT}, and we are their biggest customer"], ["strong", "unproven"], 72),
        ([f"{CONTRACT} that owns forty radars"], ["unproven"], 58),
        (["We hold a standing contract with a catering company"], ["unproven"], 58),
        ([ALLY.replace("twice", "9 times").replace("times ", "")], ["unproven"], 58),
        (
            [CONTRACT, "We hold a standing contract", "We hold a tracking contract"],
            ["strong", *["repeated"] * 2],
            72,
        ),
        ([FACTS["fund"]], ["irrelevant"], 58),
        ([BACKLOG], ["harmful"], 42),
        (["We never hold a standing contract with a tracking company"], ["untrue"], 58),
        (
            [FACTS["fund"], FACTS["hopping"], FACTS["defector"], CONTRACT],
            [*["irrelevant"] * 3, "surplus"],
            58,
        ),
    ],
)
def test_only_a_fact_that_bears_on_the_act_moves_the_chance(rule, reasons, expected, percent):
    ruling = rule(BUY, *reasons)
    assert (grades(ruling), ruling.percent) == (expected, percent)


def test_a_fact_of_two_statements_is_one_reason(adjudicator):
    text = "We hold a tracking contract, and we have paid the fee"
    fact = {"text": text, "known_to": "blue", "helps": ["extra_pass"]}
    scenario = load_scenario().changed(facts={}).changed(facts={"paid": fact})
    own, view = adjudicator.for_scenario(scenario), opening_view(scenario, Side.BLUE)
    ruling = own.weigh(view, own.propose(view, f"{BUY}. {text}."), "")
    assert [(each.text, each.grade) for each in ruling.arguments] == [(text, "strong")]


@pytest.mark.parametrize(
    ("fact", "read"),
    [
        ("Every SENTINEL has a filter", "The SENTINEL has a filter."),
        ("One of the SENTINELs has a filter", "SENTINEL-2 has a filter."),
        ("SENTINEL-1 has a filter, unlike other SENTINELs", "SENTINEL-2 has a filter."),
    ],
)
def test_what_holds_of_every_sentinel_may_be_said_of_one(adjudicator, fact, read):
    known = Known(name="filter", text=fact, source="fact", public=True)
    evidence = Evidence(adjudicator.encoder, adjudicator.reader, Side.BLUE, [known])
    question = evidence.question(adjudicator.voters(print), known, "S2 has a filter")
    assert question.fields["text"] == read


def test_the_opponents_secret_is_no_support(rule, red_view):
    assert (
        rule("Ask command to release the propellant reserve", FACTS["tanker"], view=red_view).points
        == 1
    )
    assert rule(HACK, FACTS["need_to_know"]).points == 0


def test_pasting_in_every_fact_gains_no_more_than_three(rule):
    assert rule(HACK, *HACKERS).points == 3
    assert rule(HACK, *HACKERS, *list(FACTS.values())[:20]).points == 3


def test_a_ruling_quotes_the_fact_behind_each_step(rule, blue_view):
    shown = "\n".join(
        ruling_lines(blue_view.scenario, rule(BUY, CONTRACT, "It is sunny today", counter=None))
    )
    for part in (
        f'For: "{CONTRACT}" - strong, +1 [fact]\n  Fact: "{FACTS["contract"]}."',
        'For: "It is sunny today" - unproven, 0\n',
        f'Against (model): "{BACKLOG}." - strong, -1 [fact]',
        "Chance: 58%, from a base rate of 58% [rule: effect catalogue, extra_pass] and no net step",
    ):
        assert part in shown


def test_an_objection_is_a_known_hindering_fact_or_nothing(rule, red_view):
    assert grades(rule(BUY, BACKLOG, counter=None)) == ["repeated", "strong"]
    assert (
        grades(rule("Turn edge-on to shrink our radar signature", view=red_view, counter=None))
        == []
    )


def test_a_counter_meets_the_same_test(rule):
    counters = {FACTS["keys"]: -1, "Our firewall is superb": 0, FACTS["cloud"]: 0, HACKERS[0]: 0}
    assert {text: rule(HACK, counter=text).points for text in counters} == counters
    assert rule(BUY, counter=ALLY).points == 1
    assert [c.text for c in rule(BUY, counter="Do not roll the dice.").ignored] == [
        "Do not roll the dice"
    ]


def test_in_the_open_a_private_fact_counts_only_if_it_is_published(rule):
    kept, told = (rule(PROTEST, FACTS["backers"], publish=p) for p in (False, True))
    assert (kept.points, kept.published) == (0, ())
    assert (kept.arguments[0].grade, kept.arguments[0].grantable) == ("unpublished", False)
    assert (told.points, [fact.name for fact in told.published]) == (1, ["backers"])
    assert rule(BUY, CONTRACT).published == ()


def test_what_a_side_has_seen_counts_only_if_it_happened(rule, view_after):
    for outcome, verdict in ((1, "stated"), (0, "not")):
        view = view_after(Attempt("protest", None, 0.42, True), outcome, Order("hold"))
        arguments = rule(BUY, "Our protest succeeded", view=view).arguments
        assert any(a.ground.kind == "log" and a.grade != "untrue" for a in arguments) is (
            verdict == "stated"
        )


def test_a_fact_with_no_lists_is_left_to_the_judge(adjudicator_with):
    texts = {
        "Our neighbour sells tracking data": 1,
        "Our neighbour never shares tracking data": -1,
        "Our canteen serves soup": 0,
    }
    for text, points in texts.items():
        scenario = (
            load_scenario()
            .changed(facts={})
            .changed(facts={"x": {"text": text, "known_to": "blue"}})
        )
        adjudicator, view = adjudicator_with(scenario=scenario), opening_view(scenario, Side.BLUE)
        proposal = adjudicator.propose(view, f"{BUY} from the canteen that serves soup. {text}")
        assert adjudicator.weigh(view, proposal, "").points == points
    assert adjudicator.bearing("Sell the soup", "Our canteen serves soup") == "helps"


def test_the_reading_tells_nothing_of_the_odds(adjudicator, blue_view):
    reasons = (CONTRACT, BACKLOG, "We hold a standing contract with a catering company")
    assert (
        len(
            {
                str(proposal_lines(blue_view, adjudicator.propose(blue_view, f"{BUY}. {r}")))
                for r in reasons
            }
        )
        == 1
    )


def test_a_fact_earns_its_step_once_in_a_game_of_the_hybrid_environment(adjudicator):
    env = ssa_proximity_v0.hybrid_env(adjudicator)
    for _ in range(2):
        env.reset(seed=1)
        told = []
        for _ in range(2):
            env.step(f"{BUY}. {CONTRACT}")
            told.append(env.infos["blue"]["message"])
            env.step(0)
        assert "strong, +1" in told[0]
        assert "has counted in an earlier ruling, 0" in told[1]
    assert f"{FACTS['contract']}." in set(env.infos["blue"]["facts"]) - set(
        env.infos["red"]["facts"]
    )


REMARKS = [*FACTS.values(), *(text.replace(" has ", " never has ") for text in FACTS.values())]
secrets = st.dictionaries(
    st.sampled_from(["a", "b", "c", "contract", "keys"]).map("secret {}".format),
    st.fixed_dictionaries(
        {"text": st.sampled_from(REMARKS), "known_to": st.just("red")},
        optional={"hinders": st.just(["drain_fuel", "extra_pass", "protest"])},
    ),
    min_size=1,
)


@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(secrets=secrets, act=st.sampled_from([BUY, HACK, PROTEST]), data=st.data())
def test_nothing_that_a_side_sees_changes_with_a_fact_that_it_does_not_know(
    adjudicator_with, secrets, act, data
):
    remarks = st.sampled_from([fact["text"] for fact in secrets.values()]) | st.sampled_from(
        REMARKS
    )
    text = ". ".join([act, *data.draw(st.lists(remarks, max_size=3))])
    counter, question = data.draw(st.none() | remarks), f"Is it true that {data.draw(remarks)}?"
    unknown = {name: None for name, fact in load_scenario().facts.items() if fact.known_to == "red"}
    seen = []
    for facts in (unknown, secrets):
        scenario = load_scenario().changed(facts=facts)
        adjudicator, view = adjudicator_with(scenario=scenario), opening_view(scenario, Side.BLUE)
        proposal = adjudicator.propose(view, text)
        ruling = proposal.plan and adjudicator.weigh(view, proposal, counter)
        seen.append((proposal, ruling, adjudicator.propose(view, question), fact_lines(view)))
    assert seen[0] == seen[1]
