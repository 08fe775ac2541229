import io
import pickle
import textwrap

import pytest

import ecrf
from ecrf.kinds.header.blocks import find_header_in_text
from ecrf.kinds.header.kind import HEADER
from tests.document.pdf.writer import lines, pdf, text

TITLE = "Counting Moths by the Light of Porch Lamps"
ABSTRACT = (
    "We count the moths that come to porch lamps in forty gardens over three summers, and show that warm lamps draw "
    "fewer of them than cold ones do. The effect is largest in June, and it does not depend on the height of the lamp."
)
PASTED = f"""{TITLE}
Ann Oake1 and Maria Lind2
1 Department of Biology, University of Tartu, Tartu, Estonia
2 Institute of Ecology, Lund University, Lund, Sweden
{{oake,lind}}@example.org
Tel: +46 46 555 0100, Fax: +46 46 555 0101

Abstract
{textwrap.fill(ABSTRACT, 80)}

Keywords: moths, light pollution, gardens
"""
FIRST_PAGE = (
    text(70, 60, "https://doi.org/10.5555/moths.2024.17", 8, "Helvetica")
    + text(70, 120, TITLE, 18, "Helvetica")
    + text(70, 155, "Ann Oake and Maria Lind", 12, "Helvetica")
    + text(70, 175, "Institute of Ecology, Lund University, Lund, Sweden", 9, "Helvetica")
    + text(70, 215, "Abstract", 11, "Courier-Bold")
    + lines(70, 235, textwrap.wrap(ABSTRACT, 90), 10, "Helvetica")
    + text(70, 310, "1 Introduction", 11, "Courier-Bold")
    + lines(
        70, 330, ["moths have long been known to fly towards any lamp that is lit in the evening"] * 9, 10, "Helvetica"
    )
    + text(70, 720, "The data are available at https://doi.org/10.5555/data.9", 8, "Helvetica")
)
COVER = text(70, 100, "The Example Research Archive", 22) + lines(
    70, 200, ["Downloaded from the institutional repository", "To cite this version: A. Oake, 2024", "Terms of use"]
)


def values(result, label):
    return [result.text[span.start : span.end] for span in result.spans if span.label == label]


@pytest.mark.parametrize("pages", [[FIRST_PAGE], [FIRST_PAGE, COVER], [COVER, FIRST_PAGE]])
def test_a_pdf_is_read_past_any_cover_sheet(pages):
    [result] = ecrf.load("header").extract_file(io.BytesIO(pdf(*pages)))
    assert (result.record["title"], result.record["abstract"]) == (TITLE, ABSTRACT)
    assert values(result, "author") == ["Ann Oake", "Maria Lind"]
    assert result.record["DOI"] == "10.5555/moths.2024.17"


def test_a_cover_sheet_alone_is_still_read():
    errors = []
    assert not list(ecrf.load("header").extract_file(io.BytesIO(pdf(COVER)), on_error=errors.append))
    [error] = errors
    assert "no title and no author were found, as the text that starts 'The Example Research Archive" in str(error)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_pasted_header(newline):
    [result] = ecrf.load("header").extract_text(PASTED.replace("\n", newline))
    assert result.record["title"] == TITLE
    assert values(result, "author") == ["Ann Oake", "Maria Lind"]
    assert values(result, "address") == ["Tartu, Estonia", "Lund, Sweden"]
    assert values(result, "phone") + values(result, "fax") == ["46 46 555 0100", "46 46 555 0101"]
    assert values(result, "keywords") == ["moths, light pollution, gardens"]


def test_only_the_start_of_a_long_text_is_read():
    [block] = find_header_in_text(iter(lambda: "one more line", None), None)
    assert len(block.text) < 13_000


def test_a_matching_record_ends_the_title(tmp_path):
    library = tmp_path / "library.bib"
    library.write_text(f"@article{{a, title={{{TITLE}}}, author={{Ann Oake and Maria Lind}}}}")
    database = ecrf.Database(tmp_path / "papers.db")
    database.import_file(library)
    line = f"{TITLE} Ann Oake Maria Lind"
    alone, informed = ecrf.load("header").extract(line), ecrf.load("header", database=database).extract(line)
    assert "record" in informed.evidence
    assert values(alone, "title") != values(informed, "title") == [TITLE]


def test_training_and_evaluating(labelled):
    example = ecrf.Example(*labelled("{title On Moths}\n{author Ann Oake}\n{web www.example.org/ann}"))
    for base in None, "header":
        assert ecrf.evaluate(ecrf.train("header", [example] * 9, base=base), [example]).field_f1 == 1


def test_the_kind_can_be_pickled_as_a_trained_model_needs():
    assert pickle.loads(pickle.dumps(HEADER)).labels == HEADER.labels


def test_latex_is_refused_and_left_out_of_folders(tmp_path):
    (tmp_path / "a.txt").write_text(PASTED)
    (tmp_path / "a.bbl").write_text("\\begin{thebibliography}{1}\n\\bibitem{a} A. Oake. On Moths. 1999.\n")
    with pytest.warns(ecrf.EcrfWarning, match="a.bbl: left out"):
        assert [result.record["title"] for result in ecrf.load("header").extract_files([tmp_path])] == [TITLE]
    with pytest.raises(ecrf.EcrfError, match="this is LaTeX"):
        list(ecrf.load("header").extract_file(tmp_path / "a.bbl"))
