import pytest
from matrix_games import HARBOUR, harbour

from ssa_wargame.envs import InputError, load_scenario
from ssa_wargame.envs.matrix.checking import fact_groups, warnings
from ssa_wargame.envs.matrix.prose import statements
from ssa_wargame.envs.matrix.snow_globe import imported

AIMS = {"aims": "Win."}
SNOW_GLOBE = """\
data_directory: /data
title: 'Tea and Salt'
scenario: |
    Teeland and Saltmark share a river.
    Teeland has built a weir.
goals:
    calm: "Your goal is to keep the peace."
    flow: "Your goal is to keep the river flowing."
    spare: "Your goal is to be unused."
moves: 2
timestep: 'week'
nature: True
players:
    Queen of Teeland:
        kind: 'human'
        advisors: [Sage]
    Envoy:
        kind: 'ai'
        persona: 'the leader of Saltmark.'
        goals: [flow]
advisors:
    Sage: {persona: 'a sage', goals: [calm]}
"""


@pytest.mark.parametrize(
    ("prose", "facts"),
    [
        (
            "Dr. Ames runs the U.S. office. Rain\nfell all week.",
            ["Dr. Ames runs the U.S. office.", "Rain fell all week."],
        ),
        (
            "Avalon has a ferry. Its crew is loyal. It owes money.",
            ["Avalon has a ferry.", "Avalon's crew is loyal.", "Avalon owes money."],
        ),
        ("The dam is old. It leaks badly.", ["The dam is old. It leaks badly."]),
        (
            "# Title\n\n- Fares are **low**\n- Ships are late; crews are tired.\n\nWhat next?",
            ["Fares are low", "Ships are late.", "Crews are tired."],
        ),
    ],
)
def test_each_fact_can_stand_alone(prose, facts):
    assert statements(prose, ["Avalon"]) == facts


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"parties": {"A": AIMS}}, "parties: .*at least 2"),
        ({"parties": ["A", "B"]}, "parties: .*dictionary"),
        ({"parties": {"A": {"briefing": "Hi."}, "B": AIMS}}, "parties.A.aims: Field required"),
        ({"parties": {"A b": AIMS, "a-B": AIMS}}, "too alike"),
        ({"parties": {"Umpire": AIMS, "B": AIMS}}, "meaning of its own"),
        ({"parties": {"A": {"aim": "Win."}, "B": AIMS}}, "Did you mean 'aims'"),
        ({"situation": " "}, "situation: "),
        ({"situation": "x" * 20_000}, "situation: .*12000"),
        ({"tracks": {"tension": {"start": 11}}}, "tracks.tension: start must be from"),
        ({"tracks": {}}, "parties.Avalon.score: there is no track 'tension'"),
        ({"forces": {"F": {"party": "Z", "strength": 1}}}, "forces.F.party: there is no party 'Z'"),
        ({"forces": {"F": {"party": "Avalon", "strength": 10**6}}}, "strength: .*1000"),
        ({"injects": {9: "Rain."}}, "injects.9: the turns are 1 to 3"),
        ({"injects": {1: {"text": "Rain.", "tracks": {"tension": 5}}}}, "at most 1"),
        ({"blue": {"name": "B"}}, "under `parties`"),
    ],
)
def test_a_malformed_scenario_gets_a_clear_error(changes, message):
    with pytest.raises(InputError, match=message):
        harbour(**changes)


@pytest.mark.parametrize("name", ["debris", "standoff", "fishery"])
def test_the_shipped_scenarios_have_facts_for_every_party_and_no_warning(name):
    game = load_scenario(name)
    assert all(f"Known to {party} alone" in fact_groups(game) for party in game.parties)
    assert not warnings(game)


def test_a_scenario_can_be_extended(tmp_path):
    (path := tmp_path / "long.yaml").write_text("extends: debris\nturns: 6\n", encoding="utf-8")
    assert (load_scenario(path).turns, load_scenario(path).parties) == (
        6,
        load_scenario("debris").parties,
    )


def test_parties_may_have_names_in_any_script():
    game = harbour(parties={"東京": AIMS, "Côte d'Azur": AIMS}, forces={}, injects={})
    assert [side.key for side in game.sides] == ["party_1", "cote_d_azur"]
    assert game.side("東京") is game.sides[0] and HARBOUR["name"] == game.name


def test_a_snow_globe_game_is_imported_with_what_was_left_out(tmp_path):
    (source := tmp_path / "game.yaml").write_text(SNOW_GLOBE, encoding="utf-8")
    text, notes = imported(source)
    (path := tmp_path / "tea.yaml").write_text(text, encoding="utf-8")
    game = load_scenario(path)
    assert (game.name, game.turns) == ("tea-and-salt", 2) and "one week" in game.description
    queen, envoy = game.parties.values()
    assert (queen.aims, queen.called) == (("Keep the peace.",), ("Teeland",))
    assert (envoy.briefing, envoy.called) == ("You are the leader of Saltmark.", ("Saltmark",))
    assert game.advisers(game.sides[0]) == {"Sage": ("a sage", ("Keep the peace.",))}
    assert all(word in " ".join(notes) for word in ("nature", "spare", "data_directory", "kind"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("[flow]", "[flood]", "has no 'flood'"), ("scenario:", "story:", "scenario: Field required")],
)
def test_a_faulty_snow_globe_game_is_refused(tmp_path, old, new, message):
    (source := tmp_path / "game.yaml").write_text(SNOW_GLOBE.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        imported(source)
