import pytest
from matrix_games import HARBOUR, harbour

from ssa_wargame.envs import InputError, Side, load_scenario
from ssa_wargame.exercise import replay
from ssa_wargame.exercise.classroom.pages.seat import seat_data
from ssa_wargame.exercise.staff.framework import MAX_DOCTRINE, load_framework
from ssa_wargame.exercise.staff.reading import doctrine_on
from ssa_wargame.exercise.staff.words import check_models

WATCH = """\
phases: [watch, decide]
roles:
  lookout: {phase: watch, work: estimate, hands_to: planner}
  planner:
    phase: decide
    work: courses
    gates: {check: always, orders: optical, consults: lookout, missing: a clear sky}
"""


@pytest.fixture
def written(tmp_path):
    def write(text=WATCH, **files):
        for name, content in files.items():
            (tmp_path / f"{name}.md").write_text(content, encoding="utf-8")
        (path := tmp_path / "watch.yaml").write_text(text, encoding="utf-8")
        return path

    return write


def test_an_instructors_file_is_a_staff_and_its_record_needs_no_file(written, open_room, new_game):
    path = written()
    game = new_game(room=open_room(frameworks=[str(path)]), staff="watch")
    assert [role["name"] for role in seat_data(game.blue)["brief"]["roles"]] == [
        "lookout",
        "planner",
    ]
    game.orders("optical 1")
    assert "Missing: a clear sky, from Lookout." in seat_data(game.blue)["notice"][0]
    path.unlink()
    assert replay(game.hosted.exercise.path).conference.halts == game.history.conference.halts


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("hands_to: planner", "hands_to: planer", "hands_to: there is no 'planer'"),
        ("phase: decide", "phase: watch", "planner must work in a later phase"),
        ("phase: decide", "phase: act", "phase: there is no 'act'"),
        ("work: courses", "work: review", "exactly one of them `work: courses`"),
        ("consults: lookout", "consults: legal", "consults: there is no 'legal'"),
        ("check: always", "check: weather", "check"),
        ("lookout", "Red Team", "not 'red team'"),
        ("work: courses", "work: courses\n    files: ../secret.md", "in the framework's folder"),
        ("work: courses", "work: courses\n    files: absent.md", "absent.md"),
        ("phases:", "version: 2\nphases:", "version"),
    ],
)
def test_a_framework_that_cannot_be_followed_names_the_cause(written, old, new, problem):
    with pytest.raises(InputError, match=problem):
        load_framework(written(WATCH.replace(old, new)))


def test_a_gate_on_an_order_that_the_game_lacks_is_refused(written, open_room, new_game):
    room = open_room(frameworks=[str(written(WATCH.replace("optical", "opticl")))])
    with pytest.raises(InputError, match=r"planner has a gate on 'opticl'.*optical"):
        new_game(room=room, staff="watch")
    assert not room.games


def test_a_long_manual_cannot_drown_a_short_one(written):
    long = "\n\n".join(f"The radar sweep of sector {n} needs a clear horizon." for n in range(500))
    text = WATCH + "    files: [long.md, short.md]\n    budget: 25\n"
    role = load_framework(written(text, long=long, short="A radar sweep warns them.")).roles
    found = [*doctrine_on(role["planner"], "radar sweep horizon")]
    assert {each.source for each in found} == {"long.md", "short.md"}
    assert sum(len(each.text.split()) for each in found) <= 25


def test_doctrine_past_the_limit_is_refused(written):
    with pytest.raises(InputError, match="over the limit"):
        load_framework(written(WATCH + "    files: long.md\n", long="Be bold.\n\n" * MAX_DOCTRINE))


def test_a_framework_names_a_model_and_cannot_give_its_host(written):
    framework = load_framework(written(WATCH + "    model: large\n"))
    check_models(framework, ["large"])
    with pytest.raises(InputError, match="under `staff_models` in the settings"):
        check_models(framework, [])
    with pytest.raises(InputError, match="model"):
        load_framework(written(WATCH + "    model: {backend: openai}\n"))


def test_a_partys_adviser_is_a_role_on_its_staff_alone():
    advisers = {"Hawk": {"persona": "a hawk", "goals": "Seize the quay."}, "Counsel": {}}
    parties = HARBOUR["parties"] | {"Avalon": HARBOUR["parties"]["Avalon"] | {"advisers": advisers}}
    scenario, cabinet = harbour(parties=parties), load_framework("cabinet")
    first, second = (cabinet.staff_of(scenario, side) for side in scenario.sides[:2])
    assert first["Hawk"].goals == ("Seize the quay.",)
    assert first["Hawk"].hands_to == ("strategist",)
    assert set(first) - set(second) == {"Hawk", "Counsel (adviser)"}


def test_a_role_is_found_however_it_is_typed():
    framework = load_framework("headquarters")
    assert framework.role_named(load_scenario(), Side.RED, " LEGAL ") == "legal"
    with pytest.raises(InputError, match="The roles are intelligence, logistics"):
        framework.role_named(load_scenario(), Side.RED, "cook")
