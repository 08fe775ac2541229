import io
import shutil
import subprocess
import warnings
from pathlib import Path

import pytest

import ecrf
from tests.document.office.writer import (
    SAMPLES,
    TYPES,
    docx,
    note_mark,
    notes,
    paragraph,
    paragraphs,
    plain,
    run,
    table,
)

EXAMPLES = Path(__file__).resolve().parents[4] / "examples"
LIST = [
    "Brandt, E., & Sęk, Ł. (1999). Light traps and nocturnal insects. Moth Letters, 12(3), 45–67.",
    "Finch, C. (2001). Wings of the coast. Oslo: Fjord Press.",
    "———. (2004). Lamps and ledgers. In D. Reed (Ed.), Harbour life (pp. 3–20). Leeds: Aire Press.",
    "Moth Society. (n.d.). How to count moths. https://example.org/moths",
]
FRONT = ["Counting Moths", "Ann Oake and Bo Lind", "Department of Zoology, University of Northwick, 2010 Northwick"]
PROSE = [
    "Moths were first counted in 1921, and they have been counted ever since (Brandt & Sęk, 1999). Finch (2001) "
    "argued that the older lamps draw more of them, but she had only one summer's figures.",
    "1. Each lamp was watched from dusk until dawn in June 2015.",
    "2. The moths were counted, and released at the harbour wall.",
    "Counts rose by 12% between 2015 and 2017, as Finch (2004) had predicted.",
]
BACK = paragraph("Figure 1. Moths at Northwick, 1921–2017.") + table(["Finch, C. (2001)", "Oslo", "412"])
BACK += paragraphs("Appendix A", PROSE[0])


def extract(data, **options):
    return list(ecrf.load("citation").extract_file(io.BytesIO(data), **options))


def texts(data, **options):
    return [result.text for result in extract(data, **options)]


def records(data):
    with warnings.catch_warnings(action="ignore", category=ecrf.EcrfWarning):
        return [result.record for result in extract(data)]


@pytest.mark.parametrize("file_type", TYPES)
@pytest.mark.parametrize(
    "lines",
    [
        LIST,
        LIST[:1],
        ["The Book of Moths, Revised Version", *LIST[:2], "Ibid., 12."],
        [" ".join(f"[{number}] {text}" for number, text in enumerate(LIST, 1))],
        (EXAMPLES / "references.txt").read_text(encoding="utf-8").splitlines(),
    ],
    ids=["plain", "single", "odd ends", "run on", "pasted"],
)
def test_a_list_gives_the_records_of_its_text(file_type, lines):
    assert records(plain(file_type, lines)) == records("\n".join(lines).encode()) != []


@pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc is not installed")
@pytest.mark.parametrize("file_type", TYPES)
def test_what_pandoc_wrote(file_type):
    numbered = "\n".join(f"{number}. {text}" for number, text in enumerate(LIST, 1))
    markdown = f"{PROSE[0]}\n\n# Works that we cite\n\n" + numbered.replace("Moth Letters", "*Moth Letters*")
    command = ["pandoc", "--from", "markdown-smart", "--to", file_type, "-o", "-"]
    data = subprocess.run(command, input=markdown.encode(), capture_output=True, check=True).stdout
    assert records(data) == records(numbered.encode())
    first = extract(data)[0]
    assert [first.text[each.start : each.end] for each in first.runs if each.look.italic] == ["Moth Letters"]


@pytest.mark.parametrize("file_type", TYPES)
def test_what_libreoffice_wrote(file_type):
    found = records((SAMPLES / f"libreoffice.{file_type}").read_bytes())
    assert [record["title"] for record in found] == [
        *("Light-traps and β-carotene in nocturnal insects", "Wings of the coast", "Бабочки у маяка"),
        *("Lamps of the North", "Moths at Rest"),
    ]
    assert found[1]["author"] == [{"family": "Finch", "given": "Cordélia"}]


@pytest.mark.parametrize("heading", [["References"], ["6. LITERATURVERZEICHNIS"], []])
@pytest.mark.parametrize("back", ["", BACK, paragraph("We thank the keepers, who let us stay in 2015.")])
def test_a_list_is_found_in_a_whole_manuscript(heading, back):
    assert texts(docx(paragraphs(*FRONT, *PROSE, *heading, *LIST) + back)) == LIST


def test_headings_may_divide_a_list():
    bold = [run(text, "<w:b/>") for text in ("Articles", "Books")]
    assert texts(docx(paragraphs(*PROSE, "Bibliography", bold[0], LIST[0], bold[1], *LIST[1:]))) == LIST


def test_a_list_may_be_a_table_or_one_paragraph():
    rows = [(f"[{number}]", text) for number, text in enumerate(LIST, 1)]
    assert texts(docx(paragraphs(*PROSE) + table(*rows))) == list(map("\t".join, rows))
    assert texts(docx(paragraphs(*PROSE, "<w:r><w:br/></w:r>".join(map(run, ["References", *LIST]))))) == LIST


def test_a_remark_among_the_references_is_named():
    with pytest.warns(ecrf.EcrfWarning, match="set aside text among the references .'Moths were first"):
        assert texts(docx(paragraphs("References", *LIST[:2], PROSE[0], *LIST[2:]))) == LIST


def test_the_mark_of_a_note_is_not_part_of_a_reference():
    body = paragraphs(run(LIST[0]) + note_mark(1), *LIST[1:])
    assert texts(docx(body, footnotes=notes("We were not able to see this ourselves."))) == LIST


def test_prose_gives_nothing_unless_each_line_is_asked_for():
    data = docx(paragraphs(*FRONT, *PROSE) + BACK)
    with pytest.raises(ecrf.EcrfError, match="no references were found"):
        extract(data)
    assert texts(data, one_per_line=True)[:3] == FRONT
