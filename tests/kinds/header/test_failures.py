import io

import pytest

import ecrf
from tests.document.pdf.writer import lines, pdf

GOOD = "Counting Moths by Porch Lamps\nAnn Oake and Maria Lind"
PROSE = ["moths have long been known to fly towards any lamp that is lit in the evening"] * 12


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "almost no text"),
        ("12 34", "almost no text"),
        ("12 % 34 ( 56 ) 78 = 90", "mostly digits and signs"),
        ("\n".join(PROSE), "'moths have long .* does not look like a first page"),
    ],
)
def test_a_text_with_no_title_and_no_author_is_an_error(text, cause):
    with pytest.raises(ecrf.EcrfError, match=f"no title and no author.*{cause}"):
        ecrf.load("header").extract(text)


def test_the_other_texts_are_still_read():
    errors = []
    results = ecrf.load("header").extract_many([GOOD, "12 34", GOOD], on_error=errors.append)
    assert [bool(result.record) for result in results] == [True, False, True]
    assert [str(error)[:16] for error in errors] == ["text 2: no title"]


def test_the_other_files_are_still_read():
    errors = []
    files = [(io.BytesIO(pdf(lines(70, 80, PROSE))), "inner.pdf"), (io.StringIO(GOOD), "good.txt")]
    results = ecrf.load("header").extract_files(files, on_error=errors.append)
    assert [result.source for result in results] == ["good.txt"]
    assert [str(error)[:19] for error in errors] == ["inner.pdf: no title"]
