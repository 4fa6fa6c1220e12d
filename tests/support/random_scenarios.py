"""Random scenarios of the proximity game, for Hypothesis."""

from hypothesis import strategies as st

from ssa_wargame.envs import load_scenario

CAPSTONE = load_scenario()
counts, chances = st.integers(0, 3), st.sampled_from([0, 0.3, 0.5, 0.9, 1])
payoffs, turns = st.floats(-3, 3), st.integers(1, 4)
turn_lists = st.lists(turns, max_size=3)


def section(**keys):
    return st.fixed_dictionaries(keys)


scenarios = section(
    turns=turns,
    blue=section(
        isr=st.integers(0, 9),
        burns=counts,
        orders_per_turn=st.integers(1, 3),
        sentinels=st.lists(section(blind_turns=turn_lists), min_size=1, max_size=4),
        optical=section(cost=counts, contact=chances, false_alarm=chances, payoff=payoffs),
        radar=section(cost=counts, passes=turn_lists, close=chances, payoff=payoffs),
        evade=section(from_turn=turns, payoff=payoffs),
        accuse=section(from_turn=turns, close=payoffs, shadowing=payoffs, elsewhere=payoffs),
    ),
    red=section(
        fuel=st.integers(0, 9),
        vehicles=st.sampled_from([["A"], ["A", "B"], ["A", "B", "C"]]),
        close=section(cost=counts),
        ecm=section(payoff=payoffs),
    ),
    score=section(close_to_target=payoffs, close_to_other=payoffs, shadowing_target=payoffs),
    effects=st.dictionaries(
        st.sampled_from(list(CAPSTONE.effects)),
        section(cost=counts, cap=counts, open=st.booleans()),
        max_size=4,
    ),
    cards=st.dictionaries(
        st.sampled_from(["ace", "king", "dash"]),
        section(
            effect=st.sampled_from(list(CAPSTONE.effects)),
            cost=counts,
            chance=chances,
            uses=st.integers(1, 2),
            open=st.booleans(),
        ),
        max_size=3,
    ),
    comms=st.sampled_from(["none", "heavy", {"loss": 0.9}]),
).map(lambda changes: CAPSTONE.changed(**changes | ({} if changes["effects"] else {"cards": {}})))


def _varied(scenario, cover, stations, values, loss):
    count = len(scenario.sentinels)
    radar = {"cover_factor": cover}
    if stations:
        passes = [{t: [k for k in seen if k <= count] for t, seen in s.items()} for s in stations]
        radar |= {"passes": None, "stations": [{"name": "A", "passes": each} for each in passes]}
    blue = zip(scenario.blue.sentinels, values, strict=False)
    sentinels = [each.model_dump() | {"value": value} for each, value in blue]
    return scenario.changed(blue={"radar": radar, "sentinels": sentinels}, comms={"loss": loss})


# Also with ground stations, cover between jammers, unequal SENTINELs and any loss of reports.
varied_scenarios = st.builds(
    _varied,
    scenarios,
    st.none() | chances,
    st.lists(st.dictionaries(turns, turn_lists, min_size=1), max_size=3),
    st.tuples(*[st.sampled_from([1.0, 0.0, 2.5])] * 4),
    st.sampled_from([0.0, 0.0, 0.3, 1.0]),
)
