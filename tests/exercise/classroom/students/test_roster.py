import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from ssa_wargame.envs import InputError
from ssa_wargame.exercise.classroom.students.register import Entry
from ssa_wargame.exercise.classroom.students.roster import Roster, pair, preview
from ssa_wargame.exercise.classroom.students.roster_layout import Layout

GAMES = [(("Zoë Ng",), ("Ben Li", "Cy Ko"))]


def read_roster(text, **layout):
    return Roster(text, Layout(**layout)).teams()


@pytest.mark.parametrize(
    "text",
    [
        "name,team,side\nBen Li,a,red\nZoë Ng,,\nCy Ko,A,\n",
        "\ufeffName;Team;Side\r\n\r\nBen Li;a;Red\r\n;;\r\nZoe\u0308 Ng;;\r\nCy Ko;a;RED\r\n",
        "Class 2B\n\nRow\tGroup\tFirst name\tLast name\n1\t\tZoë\tNg\n2\t7\tBen\tLi\n3\t7\tCy\tKo",
        'sep=,\n"name", "team"\n" Zoë\u00a0Ng ",\n"Ben Li", 1\n"Cy Ko", 1',
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(text):
    assert pair(read_roster(text), "pairs") == GAMES


@pytest.mark.parametrize("heading", ["", "Name\n"])
def test_a_plain_list_is_one_name_a_line(heading):
    teams = read_roster(f"{heading}Ng, Zoë\r\n\r\n  Ben Li\nCy Ko")
    assert pair(teams, "pairs") == [(("Ng, Zoë",), ("Ben Li",)), (("Cy Ko",), ())]
    assert pair(teams, "red")[0] == ((), ("Ng, Zoë",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\n", "no names"),
        ("Ben Li,red\n", "several columns. Choose the one with the names"),
        ("Nom;Prénom\nNg;Zoë\n", "Choose the one with the names"),
        ("Surname,Initials\nNg,Z\n", "Only half of each name"),
        ("name,side\nBen,green", "line 2.*blue or red"),
        ("A\n" * 5001, "5,000 lines"),
        ("name" + "," * 2000 + "x", "2,000 columns"),
        ("name,team,side\nA,1,red\nB,1,blue", "both sides"),
        ("Zo\ufffd Ng", "CSV UTF-8"),
        ("name,team\n" + "A,1\n" * 31, "line 32: team '1' has over 30"),
        ("A\n" * 1001, "1,000 students"),
    ],
)
def test_a_doubtful_roster_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        read_roster(text)


@pytest.mark.parametrize(
    "text",
    [
        "Name,Student ID,E-mail\nSam Li,17,sam@example.edu\nSam Li,18,\n",
        "Sam Li <17, sam@example.edu>\nSam Li <18>\n",
    ],
)
def test_a_students_id_and_email_are_carried(text):
    games = [(("Sam Li <17, sam@example.edu>",), ("Sam Li <18>",))]
    assert pair(read_roster(text), "pairs") == games


def students(letters, form):
    return [form.format(c=c, lower=c.lower(), n=11 + "ABCD".index(c)) for c in letters]


def alone(*names):
    return [(name,) for name in names]


CANVAS, MOODLE = "Family{c}, Given{c} <s{n}>", "Given{c} Family{c} <{lower}@example.edu>"
EXPORTS = {
    "canvas-gradebook": (alone(*students("AB", CANVAS)), [2, 3, 6]),
    "canvas-groups": ([tuple(students(team, CANVAS)) for team in ("AB", "CD")], []),
    "moodle": ([tuple(students(team, MOODLE)) for team in ("AB", "CD")], []),
    "forename": (alone(*students("AB", "Given{c} Family <{lower}@example.edu>")), []),
    "name-surname": (alone("Given FamilyA", "Given FamilyB"), []),
    "nickname": (alone("FamilyA, GivenA", 'FamilyB, GivenB "Bee"'), []),
    "title-and-total": (alone(*students("AB", "Given{c} Family{c}")), [1, 5]),
    "no-team": (alone(*students("ABCD", "Given{c} Family{c}")), []),
    "same-name": (alone("Family, Given <11>", "Family, Given <12>"), []),
}


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"], ids=repr)
@pytest.mark.parametrize("name", EXPORTS)
def test_exports_and_spreadsheets(faults, name, ending):
    text = (faults / "rosters" / f"{name}.csv").read_text(encoding="utf-8")
    roster = Roster(text.replace("\n", ending))
    teams, left_out = EXPORTS[name]
    assert [team.names for team in roster.teams()] == teams
    assert [row.line for row in roster.left_out] == left_out


@pytest.mark.parametrize("separator", ";\t|")
@pytest.mark.parametrize("name", sorted(EXPORTS.keys() - {"nickname"}))
def test_another_separator_changes_nothing(faults, name, separator):
    lines = (faults / "rosters" / f"{name}.csv").read_text(encoding="utf-8").splitlines()
    csv.writer(saved := io.StringIO(), delimiter=separator).writerows(csv.reader(lines))
    assert [team.names for team in read_roster(saved.getvalue())] == EXPORTS[name][0]


@pytest.mark.parametrize(
    ("row", "why"),
    [
        (",3,", "has no name"),
        ("Ng, Zoë,3,A", "has more values than there are headings"),
        ('"Zoë Ng,3,A', "has a quote that is not closed"),
        ("name,id,team", "repeats the headings"),
        ("Ben Li,1,B", "repeats line 2"),
        ("Class average,,", "does not look like a student"),
        ("Total enrolled,2,", "does not look like a student"),
        ("Team Alpha,,", "does not look like a student"),
        ("Generated 2026-01-01", "does not look like a student"),
        ("Student,number,group", "repeats the headings"),
        ("Ng, Zoë,3,", "has more values than there are headings"),
    ],
)
def test_a_doubtful_row_is_listed_and_costs_no_other(row, why):
    shown = preview(f'name,id,team\nBen Li,1,\n{row}\n"Ko, Cy",2,', "pairs")
    assert shown["games"] == [(("Ben Li <1>",), ("Ko, Cy <2>",))]
    assert [(row["line"], row["why"]) for row in shown["left_out"]] == [(3, why)]


@pytest.mark.parametrize(
    ("text", "seated", "left_out"),
    [
        ('Name,Team\nSam Li,A\nZoë Ng,"\nAl Wu,B\nBo Yu,"', ["Sam Li", "Al Wu"], [3, 5]),
        ('Name,Team,Note\nSam Li,A,"Away,\nback soon"\nAl Wu,B,', ["Sam Li", "Al Wu"], []),
        ("Last name,First name,ID,Essay\nPoints,,,100\nLi,Sam,,90", ["Sam Li"], [2]),
        ("Nombre\nSam Li\nAl Wu", ["Sam Li", "Al Wu"], [1]),
        ("Team 1\nTeam 2", ["Team 1", "Team 2"], []),
        ("Sam Li\nSam Li 2\nSam Li (1234)", ["Sam Li", "Sam Li 2", "Sam Li (1234)"], []),
    ],
)
def test_who_is_seated_and_which_lines_are_listed(text, seated, left_out):
    roster = Roster(text)
    assert [student.name for _, student in roster.students] == seated
    assert [row.line for row in roster.left_out] == left_out


@pytest.mark.parametrize(
    ("team", "seats"), [("🚀", 1), ("Not assigned", 2), ("(none)", 2), ("n.a.", 2), ("\u2014", 2)]
)
def test_only_a_team_shares_a_seat(team, seats):
    assert (
        len(read_roster(f"Name,Group,Team\nSam Li,Mon,{team}\nAl Wu,Tue,{team}\nC,,x")) == seats + 1
    )


def test_the_instructor_overrules_each_guess():
    text = "Nom;Prénom;Équipe;Courriel\nNg;Zoë;1;z@example.edu\nTotal;;1;t@example.edu"
    shown = preview(text, "pairs")
    assert (shown["separator"], shown["heading"], shown["columns"]) == (";", 1, {"email": 3})
    assert shown["samples"][1] == "Prénom (Zoë)" and shown["problem"]
    columns = {"last": 0, "first": 1, "team": 2}
    assert [t.names for t in read_roster(text, columns=columns)] == [("Zoë Ng",)]
    assert len(read_roster("Li,Sam\nNg,Zoë", columns={"last": 0, "first": 1}, seated=[1])) == 2
    assert [t.names for t in read_roster(text, columns=columns, seated=[3])] == [
        ("Zoë Ng", "Total")
    ]
    assert len(read_roster("Name\nBen", heading=0)) == 2
    assert read_roster("Ng,Zoë", separator="")[0].names == ("Ng,Zoë",)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Name,Surname\nZoë Ng,Ng", "Zoë Ng"),
        ("Name,Surname\nLee,Lee", "Lee Lee"),
        ("Student,First Name,Last Name\n17,Zoë,Ng", "Zoë Ng <17>"),
        ("StudentFirstName\tStudent's last name\nZoë\tNg", "Zoë Ng"),
        ("1. Zoë Ng", "Zoë Ng"),
        ("Player, Gary", "Player, Gary"),
        ("Li, Sam, Jr.", "Li, Sam, Jr."),
        ("name,id\nZoë Ng,N/A", "Zoë Ng"),
        ("Last Name,Preferred First Name\nNg,Zoë", "Zoë Ng"),
        ("Surname,Other Names\nNg,Zoë", "Zoë Ng"),
        ("Name;Vorname\nNg;Zoë", "Zoë Ng"),
        ("First,Family\nZoë,Ng", "Zoë Ng"),
        ("Name,First Name,Last Name\nZo,Zoë,Ng", "Zoë Ng"),
        ("Name,Nickname\nZoë,Zo", "Zoë"),
        ("Name,Adviser name\nZoë Ng,Ben Li", "Zoë Ng"),
        ("Name (Last, First)\nNg, Zoë", "Ng, Zoë"),
        ("Student #,Name of Student\n17,Zoë Ng", "Zoë Ng <17>"),
        ("Name,Last\nZoë Ng,2026-01-01", "Zoë Ng"),
        ("Name,Team\nS01,A", "S01"),
        ("Name, Team\nZoë Ng, A,", "Zoë Ng"),
        ("Name,Q1,Q2\nZoë Ng,9,8", "Zoë Ng"),
    ],
)
def test_a_name_is_whole_and_only_a_name(text, name):
    assert [team.names for team in read_roster(text)] == [(name,)]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["name", "team", "Zoë", "Total", "7", "a@b", *' ,;\t"\n\r-<>'])))
def test_no_row_goes_unaccounted_for(pieces):
    roster = Roster("".join(pieces))
    if roster.students:
        lines = [row.line for row, _ in roster.students] + [row.line for row in roster.left_out]
        rows, heading = roster.grid.rows, roster.grid.heading
        assert sorted(lines) == [r.line for r in rows if r is not heading or r.line in lines]
        for _, student in roster.students:
            TypeAdapter(Entry).validate_python(str(student))
