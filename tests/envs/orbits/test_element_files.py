import json
import re
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np
import pytest
from sgp4.api import Satrec
from sgp4.io import fix_checksum

from benchmarks.proximity.orbits import FORMATS, listings
from ssa_wargame.envs import InputError
from ssa_wargame.envs.orbits import element_files
from ssa_wargame.envs.orbits.element_files import ElementFiles, read_elements

AS_SAVED = {
    "clean": lambda text: text,
    "crlf and bom": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "collapsed spaces": lambda text: re.sub(" +", " ", text),
    "no checksums": lambda text: re.sub(r"(?m)^([12] .{66})\d$", r"\1", text),
    "trailing spaces": lambda text: text.replace("\n", "  \n").rstrip(),
}


@pytest.fixture
def objects(example):
    name, *lines = (found := listings(example / "iridium.tle"))[0]
    return [*found[1:], (name, *(fix_checksum(line.replace("41917", "T0042")) for line in lines))]


def refusal(path):
    with pytest.raises(InputError) as caught:
        read_elements(path)
    return str(caught.value).replace(str(path), "FILE")


@pytest.mark.parametrize("habit", AS_SAVED)
@pytest.mark.parametrize("form", FORMATS)
def test_every_format_gives_the_orbits_that_the_library_reads(saved, objects, form, habit):
    found = read_elements(saved(AS_SAVED[habit](FORMATS[form](objects))))
    assert found[-1].number == 270_042
    for elements, (name, *lines) in zip(found, objects, strict=True):
        assert elements.name == ("" if form == "2le" else name)
        ours, theirs = (
            m.sgp4(2460896.5, 0.3)[1] for m in (elements.model(), Satrec.twoline2rv(*lines))
        )
        assert np.allclose(ours, theirs, rtol=0, atol=1e-4)  # km


@pytest.mark.parametrize("name", ["no-checksum.tle", "collapsed-spaces.tle", "omm.kvn"])
def test_elements_as_people_copy_them(faults, name):
    [clean], [found] = (read_elements(faults / "elements" / n) for n in ("clean.tle", name))
    assert found[2:] == clean[2:]


def test_lines_that_lost_both_spaces_and_checksums(faults, saved):
    text = re.sub(" +", " ", (faults / "elements" / "no-checksum.tle").read_text(encoding="utf-8"))
    [clean], [found] = map(read_elements, (faults / "elements" / "clean.tle", saved(text)))
    assert found[2:] == clean[2:]


def test_a_lost_zero_is_not_made_up_from_the_next_value(faults, saved):
    first = (faults / "elements" / "clean.tle").read_text(encoding="utf-8").splitlines()[1]
    second = "2 90001  53.0000 120.0000 0001000  90.0000 270.0000 15.5123456123459"
    assert "lost or gained" in refusal(saved(f"{first}\n{second}"))


@pytest.mark.parametrize("habit", ["clean", "collapsed spaces"])
def test_no_single_slip_changes_an_orbit_silently(saved, objects, habit):
    text = AS_SAVED[habit](FORMATS["2le"](objects[:1]))
    [clean] = read_elements(saved(text))
    for place, character in enumerate(text):
        for slip in ("", *([str((int(character) + 1) % 10)] if character.isdigit() else [])):
            if (habit, character, slip) == ("collapsed spaces", "0", ""):
                continue  # neither a checksum nor a column is left to show it
            with suppress(InputError):
                [found] = read_elements(saved(text[:place] + slip + text[place + 1 :]))
                assert found[2:] == clean[2:], (place, slip)


def test_extra_columns_other_separators_and_quoted_numbers_change_nothing(saved, objects):
    def read(text):
        return [elements[2:] for elements in read_elements(saved(text))]

    tle, table, messages, xml = (FORMATS[form](objects) for form in ("3le", "csv", "json", "xml"))
    wide = "".join(f"{line}{'  0.0 1440.0' * (len(line) == 69)}\n" for line in tle.splitlines())
    assert read(wide) == read(tle)
    clean = read(table)
    assert read("".join(f"note,{line},x\n" for line in table.splitlines())) == clean
    assert read("Our catalogue\n" + table.replace(",", ";").replace("86.", "86,")) == clean
    assert read(table.replace("270042", "T0042")) == clean
    assert read(table.replace("270042", "270042.0")) == clean
    quoted = [{k: str(v) for k, v in m.items()} | {"RCS": None} for m in json.loads(messages)]
    assert read(json.dumps(quoted)) == clean
    assert read(json.dumps(quoted[0])) == clean[:1]
    assert read(xml.replace("<ndm>", '<ndm xmlns="urn:ccsds"><COMMENT>a</COMMENT>')) == clean


@pytest.mark.parametrize(
    ("form", "old", "new", "message"),
    [
        ("3le", "219.7901", "219.7902", "FILE, line 3: bad checksum: the line ends in '5'"),
        ("3le", "  86.3960 219.7901", " 86.3960  219.7901", "FILE, line 3: this line of elements"),
        ("3le", "86.3960", "86.396", "FILE, line 3: this line of elements has lost or gained"),
        ("kvn", "86.396 [deg]", "1.5 [rad]", "INCLINATION is in 'rad'. Give it in deg."),
        ("kvn", "\nCCSDS_OMM_VERS", "\nCOMMENT", "a second OBJECT_NAME. Start each object with"),
        ("kvn", "BSTAR", "B", "FILE, line 1: this object has no BSTAR."),
        ("3le", "2 41918", "2 41981", "FILE, line 3: this is object 41981, but line 2 is"),
        ("3le", "\n2 41918", "\n#", "FILE, line 4: expected line 2 of the elements that start on"),
        ("3le", "\n1 41918", "\n#", "FILE, line 3: line 2 of a set of elements has no line 1"),
        ("csv", "MEAN_ANOMALY", "ANOMALY", "FILE, line 1: no column for MEAN_ANOMALY."),
        ("csv", ",86.396,", ",186.396,", "FILE, line 2: INCLINATION is 186.396, which is imposs"),
        ("csv", ",86.396,", ",nan,", "FILE, line 2: INCLINATION is 'nan'."),
        ("csv", ",86.396,", ",86,396,", "FILE, line 2: 22 values under 21 headings."),
        ("csv", "2025-08-06T", "06/08/2025 ", "FILE, line 2: EPOCH is '06/08/2025 "),
        ("csv", "SGP4", "SGP4-XP", "FILE, line 2: MEAN_ELEMENT_THEORY is 'SGP4-XP'."),
        ("json", '"BSTAR": 1.3', '"B": 1.3', "FILE, line 25: this object has no BSTAR."),
        ("json", '"IRIDIUM 109"', "IRIDIUM", "FILE, line 26: not valid JSON"),
        ("json", "[", "[" * 100_000, "FILE, line 1: nested too deeply"),
        ("xml", ">41919<", ">I1919<", "FILE, line 7: 'I1919' is not a catalogue number"),
        ("xml", "</ndm>", "", "not valid XML: no element found"),
        ("xml", "<ndm>", '<!DOCTYPE n [<!ENTITY a "a">]><ndm>', "FILE, line 2: OMM has no DOCTYPE"),
        ("xml", "<ndm>", "<a>" * 99, "FILE, line 2: nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_with_its_file_and_line(saved, objects, form, old, new, message):
    assert message in refusal(saved(FORMATS[form](objects).replace(old, new, 1)))


@pytest.mark.parametrize("form", FORMATS)
def test_elements_of_the_extended_theory_are_refused(saved, objects, form):
    name, one, two = objects[0]
    text = FORMATS[form]([(name, fix_checksum(f"{one[:62]}4{one[63:]}"), two)])
    assert "SGP4-XP elements (ephemeris type 4)" in refusal(saved(text))


@pytest.mark.parametrize(
    ("written", "drag"), [("87000-10", 0.87e-10), ("+87000-9", 0.87e-9), ("-87000+1", -8.7)]
)
def test_each_way_of_writing_the_drag(saved, objects, written, drag):
    _, one, two = objects[0]
    [found] = read_elements(saved(f"{fix_checksum(one[:53] + written + one[61:])}\n{two}"))
    assert found.values[-1] == drag


def test_what_is_not_a_file_of_elements_is_refused(saved, tmp_path):
    for content in ("", "[]", "No GP data found", "<html></html>"):
        assert refusal(saved(content)).startswith("FILE: no elements found.")
    assert refusal(saved(b"a\n\xff")) == "FILE, line 2: not UTF-8 text. Save it as UTF-8."
    assert "not UTF-8 text" in refusal(saved("IRIDIUM".encode("utf-16-le")))
    assert refusal(tmp_path / "absent") == "FILE: No such file or directory."


def test_the_limits(saved, objects, monkeypatch):
    monkeypatch.setattr(element_files, "MAX_SETS", 7)
    assert "limit of 7 sets" in refusal(saved(FORMATS["3le"](objects)))
    monkeypatch.setattr(element_files, "MAX_MEGABYTES", 1)
    assert "limit of 1 MB" in refusal(saved(" " * (2**20 + 1)))


def test_objects_are_picked_by_number_or_name(saved, objects):
    twin = ("IRIDIUM 109", *objects[2][1:])
    known = ElementFiles([saved(FORMATS["3le"]([*objects, twin]))])
    assert {known.pick(key).number for key in ("t0042", "270042", "iridium  106")} == {270_042}
    with pytest.raises(InputError, match="2 objects are named 'IRIDIUM 109', among them 41919, 4"):
        known.pick("IRIDIUM 109")
    with pytest.raises(InputError, match=r"no object 'IRIDUM 114'\. Did you mean 'IRIDIUM 114'"):
        known.pick("IRIDUM 114")


def test_of_several_sets_the_nearest_to_the_start_is_used_or_else_the_newest(saved, objects):
    name, one, two = objects[0]
    history = [
        (name, fix_checksum(one.replace("25218", f"25{day}")), two) for day in (100, 300, 200)
    ]
    path = saved(FORMATS["3le"](history))
    assert ElementFiles([path]).pick(name).line == 5
    assert ElementFiles([path], datetime(2025, 7, 1, tzinfo=UTC)).pick(name).line == 8
