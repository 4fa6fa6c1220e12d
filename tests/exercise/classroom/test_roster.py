import pytest

from ssa_wargame.envs import InputError
from ssa_wargame.exercise.classroom.roster import pair, read_roster

GAMES = [(("Zoë Ng",), ("Ben Li", "Cy Ko"))]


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
        ("Ben Li,red\n", "line 1.*several columns"),
        ("Ben\nZoë;3;x\n", "line 2.*several columns"),
        ("name,side\nBen,green", "line 2.*blue or red"),
        ("name,side\n\n,red", "line 3.*give a name"),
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
