import pytest
from pydantic import ValidationError
from stand_ins import StandInModel

from ssa_wargame.adjudicator import Decision, ModelError, Precedents, Settings
from ssa_wargame.adjudicator.proximity.menu import menu_order
from ssa_wargame.envs import Attempt, IllegalMoveError, Order, Side
from ssa_wargame.exercise import Exercise, read_record, replay
from ssa_wargame.exercise.record.pinning import pinned
from ssa_wargame.exercise.record.reask import reask

BUY = "Buy a tracking pass from a commercial provider"
WAIT, HOLD = Order("wait"), Order("hold")


def umpire(kind, **fields):
    return Decision(kind=kind, umpire="Umpire", reason="For the test", **fields)


def to_gate(exercise, text=BUY, declared=False):
    exercise.propose(text)
    exercise.confirm(open=declared)
    return exercise.weigh()


def stored():
    return Precedents(Settings().precedents_file).all()


def test_an_exceptions_effect_shows_in_the_next_view(exercise_with):
    exercise = exercise_with(umpire=True)
    to_gate(exercise)
    exercise.decide(umpire("override", outcome="success"))
    exercise.roll()
    exercise.order(HOLD)
    blue, red = (exercise.history.view(side) for side in Side)
    assert (blue.budget, [report.sensor for report in blue.reports]) == (7, ["extra_pass"])
    assert "extra_pass" not in str(red.log)


def test_a_declared_exception_reaches_the_opponent_who_may_argue(exercise_with):
    exercise = exercise_with()
    exercise.propose("Hack Red's mission control and send false thruster commands")
    exercise.confirm(open=True)
    exercise.counter("Our command link is encrypted")
    assert [(a.by, a.points) for a in exercise.weigh().arguments] == [("opponent", -1)]
    exercise.decide()
    exercise.roll()
    assert "drain_fuel" in str(exercise.history.view(Side.RED).log)


def test_nobody_argues_against_a_secret_exception(exercise_with):
    exercise = exercise_with()
    exercise.propose(BUY)
    exercise.confirm()
    with pytest.raises(IllegalMoveError, match="no open exception"):
        exercise.counter("No")


def test_a_first_instance_waits_and_its_approval_lets_the_next_through(exercise_with):
    exercise = exercise_with(umpire=True)
    to_gate(exercise)
    for way_round in (exercise.decide, lambda: exercise.decide(Decision(kind="precedent"))):
        with pytest.raises(IllegalMoveError, match="First instance"):
            way_round()
    for way_round in (exercise.roll, lambda: exercise.order(WAIT), lambda: exercise.propose(BUY)):
        with pytest.raises(IllegalMoveError):
            way_round()
    exercise.decide(umpire("change", chance=0.83))
    assert exercise.roll().move == Attempt("extra_pass", None, 0.83)
    # The objection costs a step, so 83% comes of a base rate of 92%.
    assert [(p.base_rate, p.approver, p.first_turn) for p in stored()] == [(92, "Umpire", 1)]

    later = exercise_with(umpire=True, name="later.jsonl")
    assert to_gate(later).percent == 83
    assert later.decide().kind == "precedent"


def test_low_confidence_waits_even_under_a_precedent(exercise_with, adjudicator_with):
    first = exercise_with(umpire=True)
    to_gate(first)
    first.decide(umpire("accept"))
    later = exercise_with(umpire=True, name="later.jsonl")
    later.use(adjudicator_with(min_confidence=1))
    assert to_gate(later).holds[0].startswith("Low confidence")
    assert later.waits_for_umpire


def test_with_no_umpire_a_ruling_is_unreviewed_and_binds_nobody(exercise_with):
    exercise = exercise_with()
    to_gate(exercise)
    assert exercise.decide().kind == "unreviewed"
    assert [precedent.status for precedent in stored()] == ["proposed"]


@pytest.mark.parametrize(
    ("decision", "move"),
    [
        (umpire("accept", once=True), Attempt("extra_pass", None, 0.42)),
        (umpire("change", effect="protest", once=True), Attempt("protest", None, 0.42, True)),
        (umpire("change", order=Order("optical", 1)), Order("optical", 1)),
        (umpire("override", outcome="shortfall"), Attempt("extra_pass", None, 0.0)),
    ],
)
def test_what_the_umpire_decides_is_played(exercise_with, decision, move):
    exercise = exercise_with(umpire=True)
    to_gate(exercise)
    exercise.decide(decision)
    assert exercise.roll().move == move
    assert replay(exercise.path).moves[0].case.decision == decision
    assert stored() == ()


def test_a_refused_exception_costs_nothing(exercise_with):
    exercise = exercise_with(umpire=True)
    before = exercise.history.state
    to_gate(exercise)
    exercise.decide(umpire("override", outcome="refused"))
    assert (exercise.history.state, exercise.history.case) == (before, None)


@pytest.mark.parametrize(
    "changes", [{"effect": "dash"}, {"effect": "nuke"}, {"order": Order("radar")}]
)
def test_the_umpire_too_is_held_to_the_catalogue_and_the_rules(exercise_with, changes):
    exercise = exercise_with(umpire=True)
    to_gate(exercise)
    with pytest.raises(IllegalMoveError):
        exercise.decide(umpire("change", **changes))
    assert replay(exercise.path).case.stage == "gate"


@pytest.mark.parametrize("missing", ["umpire", "reason"])
def test_a_decision_needs_a_name_and_a_reason(missing):
    with pytest.raises(ValidationError, match="a decision needs"):
        Decision(**{"kind": "accept", "umpire": "Umpire", "reason": "Fine"} | {missing: " "})


@pytest.mark.parametrize("steps", [0, 1])
def test_a_model_that_is_down_spends_no_move(exercise_with, model, steps):
    exercise = exercise_with(umpire=True)
    before = exercise.history.state
    if steps:
        exercise.propose(f"{BUY}. We hold a standing contract with a tracking company")
        exercise.confirm()
    model.down = True
    with pytest.raises(ModelError):
        exercise.weigh() if steps else exercise.propose(BUY)
    assert (exercise.history.state, exercise.history.case) == (before, None)
    assert any(entry.get("error") for entry in read_record(exercise.path).entries)

    exercise.refer(BUY)
    exercise.decide(umpire("change", effect="extra_pass"))
    assert exercise.roll().move == Attempt("extra_pass", None, 0.58)


def test_a_game_resumes_at_every_stage_and_ends_the_same(exercise_with):
    steps = [
        lambda e: e.propose(BUY),
        Exercise.confirm,
        Exercise.weigh,
        Exercise.decide,
        Exercise.roll,
    ]
    straight, broken = exercise_with(), exercise_with(name="broken.jsonl")
    for step in steps:
        step(straight)
        broken.close()
        broken = Exercise.resume(broken.path)
        step(broken)
        assert broken.history.case == straight.history.case
    broken.close()
    assert broken.history.state == straight.history.state


def test_a_secret_roll_shifts_no_other(exercise_with):
    rolls = []
    for name in ("plain", "secret"):
        exercise = exercise_with(name=name)
        exercise.order(Order("optical", 1))
        if name == "secret":
            to_gate(exercise, "Send a tanker to refuel NOMAD-7")
            exercise.decide()
        rolls.append((exercise.roll() if name == "secret" else exercise.order(HOLD)).rolls[-1])
    assert rolls[0] == rolls[1]


@pytest.fixture
def challenged(exercise_with):
    exercise = exercise_with(umpire=True)
    to_gate(exercise)
    exercise.decide(umpire("accept"))
    exercise.roll()
    exercise.order(HOLD)
    exercise.challenge(Side.BLUE, "The contract was not counted")
    return exercise


def test_an_upheld_challenge_changes_nothing(challenged):
    before = challenged.history.state
    with pytest.raises(IllegalMoveError, match="in hand"):
        challenged.order(WAIT)
    challenged.review(umpire("accept"))
    assert replay(challenged.path).state == before


def test_a_correction_is_a_further_entry_and_uses_the_same_die(challenged):
    written, die = challenged.path.read_bytes(), challenged.history.moves[0].rolls[0].value
    challenged.review(umpire("change", chance=0.97))
    assert challenged.path.read_bytes().startswith(written)
    (corrected,) = replay(challenged.path).moves
    assert (corrected.move.chance, corrected.rolls[0].value) == (0.97, die)
    assert [precedent.base_rate for precedent in stored()] == [97]


def test_only_a_sides_own_ruling_can_be_challenged(challenged):
    challenged.review(umpire("accept"))
    with pytest.raises(IllegalMoveError, match="Red has had no ruling"):
        challenged.challenge(Side.RED, "Did Blue do something?")


def test_a_game_never_switches_model(exercise_with, adjudicator_with):
    with exercise_with() as exercise:
        exercise.propose("Stand by")
    with (
        Exercise.resume(exercise.path) as resumed,
        pytest.raises(ModelError, match="cannot switch"),
    ):
        resumed.use(adjudicator_with(StandInModel("another")))


def test_a_record_pins_the_model_but_names_no_host_and_no_code():
    def pin(settings=None, **model):
        identity = {"backend": "ollama", "model": "m:1", "digest": "d", "settings": {}} | model
        return pinned(settings or Settings(), {"model": identity}).model

    local = pin(host="http://127.0.0.1:1234")
    assert (local.backend, local.name, local.host) == ("ollama", "m:1", "http://127.0.0.1:1234")
    with pytest.raises(ModelError, match="name that host"):
        pin(host="http://elsewhere.invalid")
    assert (
        pin(Settings().with_model(host="class.invalid"), host="http://x.invalid").host
        == "class.invalid"
    )
    assert pin(backend="os:abort", host="this process").backend == "auto"


def test_asking_again_reports_drift(exercise_with, model):
    exercise = exercise_with()
    to_gate(exercise)
    contents = read_record(exercise.path)
    same = list(reask(contents, "stand-in", StandInModel()))
    assert len(same) == len(model.prompts)
    assert not any(drift.changed or drift.distance for drift in same)
    drifted = reask(contents, "stand-in", StandInModel(act="impossible"))
    assert [(d.question, d.distance) for d in drifted if d.changed] == [("act", 0.5)]


@pytest.mark.parametrize("line", ["optical 2", "2", " Optical  SENTINEL–2. ", "optical2"])
def test_the_menu_reads_an_order_as_typed(blue_view, line):
    assert menu_order(blue_view, line) == Order("optical", 2)


@pytest.mark.parametrize(
    "line", ["99", "-1", "optical", "optical 0", "optical 9", "radar", "wait ecm"]
)
def test_the_menu_refuses_with_a_reason(blue_view, line):
    with pytest.raises(IllegalMoveError):
        menu_order(blue_view, line)


def test_the_menu_leaves_english_to_the_model(blue_view, view_after):
    assert menu_order(blue_view, "wait for the pass") is None
    with pytest.raises(IllegalMoveError, match="that SENTINEL only"):
        menu_order(view_after(WAIT, Order("shadow", 1), WAIT), "close 2")
