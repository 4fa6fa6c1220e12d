import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from matplotlib.figure import Figure
from stand_ins import StandInEncoder

from ssa_wargame.adjudicator.settings import DoctrineSettings
from ssa_wargame.adjudicator.weighing.doctrine import Library
from ssa_wargame.adjudicator.weighing.documents import Folder, read_parts
from ssa_wargame.envs import InputError, load_scenario

FACT = "The forecast is clear at all three sites."


def library(folder, **settings):
    return Library(StandInEncoder(), load_scenario(), DoctrineSettings(folder=folder, **settings))


def pdf(path, text):
    figure = Figure()
    figure.text(0.1, 0.5, text)
    figure.savefig(path)


def test_text_markdown_and_pdf_are_found_with_their_place(tmp_path):
    (tmp_path / "a.txt").write_bytes(
        b"\xef\xbb\xbfThe forecast is clear\r\nat all three sites.\r\n"
    )
    (tmp_path / "b.md").write_text(f"# Weather\n\n- **{FACT}**\n- Other.\n", encoding="utf-8")
    pdf(tmp_path / "c.PDF", FACT)
    found = library(tmp_path).search(FACT)[:3]
    assert [(fact.name, fact.text) for fact, _ in found] == [
        ("a.txt, passage 1", FACT),
        ("b.md, Weather, passage 1", FACT),
        ("c.PDF, page 1, passage 1", FACT),
    ]


def test_a_word_file_is_read_as_its_author_sees_it(tmp_path):
    document = docx.Document()
    document.add_heading("Weather", 2)
    paragraph = document.add_paragraph("The forecast is ")
    for tag, inner in (("del", "<w:delText>poor</w:delText>"), ("ins", "<w:t>clear</w:t>")):
        paragraph._p.append(parse_xml(f"<w:{tag} {nsdecls('w')}><w:r>{inner}</w:r></w:{tag}>"))
    paragraph.add_run(" at all three sites.")
    paragraph.add_run(" For the umpire alone.").font.hidden = True
    document.add_heading("Sites", 1)
    for cell, text in zip(document.add_table(1, 2).row_cells(0), ("North", "open"), strict=True):
        cell.text = text
    document.save(tmp_path / "a.docx")
    (tmp_path / "~$a.docx").write_bytes(b"Word's lock")
    found = [(p.source, p.text) for p in library(tmp_path).passages if p.kind == "doctrine"]
    assert [(source, text.split()) for source, text in found] == [
        ("a.docx, Weather", FACT.split()),
        ("a.docx, Sites", ["North", "open"]),
    ]


def test_a_word_file_loses_no_word_that_shows_and_gains_none_that_is_hidden(tmp_path):
    document = docx.Document()
    document.styles.add_style("Umpire", 1).font.hidden = True
    document.styles.add_style("Answer", 1).base_style = document.styles["Umpire"]
    document.add_paragraph("The answer.", "Answer")
    document.add_heading(rule := "3.1 Blue shall not move within fifty kilometres of Red unasked.")
    paragraph = document.add_paragraph("Do ")
    paragraph.add_run("not ").font.hidden = False
    one, two = (f"<m:r><m:t>{n}</m:t></m:r>" for n in (1, 2))
    for inner in (one, f"<m:f><m:num>{one}</m:num><m:den>{two}</m:den></m:f>"):
        paragraph._p.append(parse_xml(f"<m:oMath {nsdecls('m')}>{inner}</m:oMath>"))
    paragraph._p.append(parse_xml(f"<w:r {nsdecls('w')}><w:sym/></w:r>"))
    document.save(tmp_path / "a.docx")
    texts = [text for _, text in read_parts(tmp_path / "a.docx")]
    assert texts == ["", f"{rule}\n\nDo not 1[equation][symbol]"]


def test_files_that_are_not_read_are_named(tmp_path):
    for name in ("a.txt", "b.doc", "c.pptx", ".DS_Store", "Thumbs.db"):
        (tmp_path / name).write_text(FACT, encoding="utf-8")
    assert Folder.at(tmp_path).notice.startswith("Not read as doctrine: b.doc, c.pptx. Save")


def test_the_budget_and_each_sources_cap_hold(tmp_path):
    for name in "abcd":
        (tmp_path / f"{name}.txt").write_text(f"{FACT}\n\n" * 9, encoding="utf-8")
    found = library(tmp_path, tokens=50, tokens_per_source=20).search(FACT)
    assert [fact.name[:5] for fact, _ in found] == ["a.txt"] * 2 + ["b.txt"] * 2 + ["c.txt"]


def test_an_argument_that_doctrine_supports_cites_it(adjudicator_with, blue_view, tmp_path):
    (tmp_path / "met.md").write_text(f"# Weather\n{FACT}", encoding="utf-8")
    adjudicator = adjudicator_with(doctrine={"folder": tmp_path})
    proposal = adjudicator.propose(
        blue_view, f"Buy a tracking pass from a commercial provider. {FACT}"
    )
    (argument,) = adjudicator.weigh(blue_view, proposal, "").arguments
    assert (argument.ground.kind, argument.ground.source) == (
        "doctrine",
        "met.md, Weather, passage 1",
    )
    assert argument.ground.passage == FACT


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "café".encode("cp1252"), "UTF-8"),
        ("a.pdf", b"not a PDF", "cannot be read as a PDF"),
        ("a.txt", "Hold.".encode("utf-16-le"), "UTF-8"),
        ("a.docx", b"", "cannot be read as a Word file"),
        ("a.doc", b"", "holds no doctrine"),
    ],
)
def test_an_unreadable_source_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        library(tmp_path)


def test_a_scan_is_refused(tmp_path):
    pdf(tmp_path / "scan.pdf", "")
    with pytest.raises(InputError, match="OCR"):
        library(tmp_path)
