import json
from pathlib import Path

import pytest

from ssa_wargame.agents import load_policy
from ssa_wargame.envs import Side, load_game, load_scenario
from ssa_wargame.envs.core import IllegalMoveError, Order
from ssa_wargame.exercise import Exercise, replay
from ssa_wargame.exercise.classroom.pages.seat import seat_data
from ssa_wargame.exercise.record.conference import Staffing
from ssa_wargame.exercise.staff import acts
from ssa_wargame.exercise.staff.critique import critique
from ssa_wargame.exercise.staff.figures import Figures, figures_of
from ssa_wargame.exercise.staff.framework import load_framework, usual_framework
from ssa_wargame.exercise.staff.gates import roles_of
from ssa_wargame.exercise.staff.page import dissent
from ssa_wargame.experiments.exploitability import evaluate


@pytest.fixture
def staffed(tmp_path):
    started = []

    def start(scenario="drill", seed=1, seat="human", figures=True):
        scenario = load_scenario(scenario) if isinstance(scenario, str) else scenario
        path, seats = Path(tmp_path, f"{len(started)}.jsonl"), dict.fromkeys(scenario.sides, seat)
        started.append(exercise := Exercise.start(path, scenario, seats, seed=seed))
        framework = load_framework(usual_framework(scenario))
        exercise.annotate(Staffing(framework=framework, figures=figures))
        if figures and not scenario.in_words:
            figures_of(exercise.history.engine).wait()
        return exercise

    yield start
    for exercise in started:
        exercise.close()


def brief_of(exercise):
    exercise.convene()
    return exercise.history.conference.brief


@pytest.mark.parametrize("name", ["drill", "campaign", "vanguard", "fishery", "own"])
def test_every_game_has_sound_briefs_that_replay_with_no_model(staffed, example, name):
    exercise = staffed(example if name == "own" else name, seat="staff", figures=name != "vanguard")
    history, briefs = exercise.history, []
    while not history.state.over and len(briefs) < 12:
        briefs.append(brief := brief_of(exercise))
        assert critique(roles_of(history), brief, history.engine) == []
        assert all(0 < len(each.statements) <= 6 for each in brief.assessments)
        exercise.play_chances({history.engine.legal_actions(history.state.position)[0]: 1.0})
    assert [played.conference.brief for played in replay(exercise.path).moves] == briefs


@pytest.mark.parametrize("seed", range(4))
def test_the_policy_plays_what_the_page_recommends(staffed, tmp_path, seed):
    advised, policy = staffed(seed=seed), load_policy("staff", load_game("drill"))
    seats = dict.fromkeys(Side, "a policy")
    with Exercise.start(tmp_path / "alone.jsonl", policy.game.scenario, seats, seed=seed) as alone:
        while not alone.history.state.over:
            order = alone.play_chances(alone.asking(policy)()).move
            assert brief_of(advised).recommended == str(order)
            if any(o.verdict == "stop" for o in brief_of(advised).against(str(order))):
                break
            advised.order(order)


def test_the_policy_is_near_the_equilibrium():
    game = load_game("drill")
    assert evaluate(game, load_policy("staff", game)).exploitability < 0.1


def test_a_brief_is_the_same_whatever_is_hidden(staffed):
    briefs = []
    for hidden in (Order("hold"), Order("shadow", 1), Order("shadow", 2)):
        exercise = staffed()
        exercise.order(Order("wait"))
        exercise.order(hidden)
        briefs.append(brief_of(exercise))
    assert briefs[0] == briefs[1] == briefs[2]


def test_the_figures_are_the_solvers(staffed):
    exercise = staffed()
    brief, view = brief_of(exercise), exercise.history.mover_view()
    options = figures_of(exercise.history.engine).basis().analyst.explain(view).options
    worth = {str(option.order): option.value for option in options}
    for course in brief.courses:
        assert course.worth == pytest.approx(worth[course.key])
        assert course.worst <= course.worth + 1e-6


def test_a_hurried_staff_has_the_same_mix_and_no_figures_until_it_is_waited_for(staffed):
    history = staffed().history
    figures, view = Figures(history.engine), history.mover_view()
    first = figures.basis(hurried=True)
    assert (first.source, first.analyst, figures.solving) == ("mix", None, False)
    figures.wait()
    assert figures.basis().analyst
    assert (figures.probabilities(view) == first.policy.probabilities(view)).all()


def test_a_graded_class_sees_nothing_of_the_solvers(new_game):
    game = new_game(staff="headquarters", proposals=False)
    brief = seat_data(game.blue)["brief"]
    assert not {"worth", "worst"} & set(brief["columns"])
    assert "equilibrium" not in json.dumps(brief)
    game.do(game.blue, "ask", "What is each course's worth?", "operations")
    assert "worth is" not in json.dumps(seat_data(game.blue)["brief"]["questions"])


def test_dissent_is_shown_role_by_role(staffed):
    exercise = staffed(figures=False)
    exercise.order(Order("wait"))
    exercise.order(Order("shadow", 1))
    exercise.order(Order("wait"))
    brief = brief_of(exercise).model_copy(update={"recommended": "close"})
    assert dissent(brief)[-1].startswith("Legal objects. To go within 500 m is unlawful.")


def test_a_question_is_answered_from_the_roles_own_sheet_and_costs_nothing(staffed):
    exercise = staffed()
    sheet = brief_of(exercise).assessment("logistics").worksheet
    answer = acts.ask(exercise, "Logistics", "How many turns are left?").answer
    assert answer[0].text in sheet and answer[0].text.startswith("Turns left")
    assert exercise.history.moves == []
    with pytest.raises(IllegalMoveError, match="300 characters"):
        acts.ask(exercise, "legal", "why " * 100)
