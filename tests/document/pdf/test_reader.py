import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.datatypes import Look
from ecrf.document.pdf import pdfium, read_pages
from ecrf.errors import EcrfError
from tests.document.pdf.writer import FONTS, HEIGHT, PICTURE, WIDTH, Typesetter, lines, pdf, text

LEFT = [f"the left column, line {word}" for word in ("one", "two", "three", "four", "five")]
RIGHT = [row.replace("left", "right") for row in LEFT]
COLUMNS = "\n".join(LEFT) + "\n\n" + "\n".join(RIGHT)


def read_first_page(*drawn, **options):
    return next(read_pages(pdf(b"".join(drawn), **options), "a.pdf"))


def runs_by_text(block):
    return {block.text[run.start : run.end]: run for run in block.runs}


def test_runs_have_their_look_and_place():
    block = read_first_page(
        text(100, 200, "Bread", 1, "Courier-Bold", matrix=(20, 0, 0, 20), colour=(1, 0, 0)),
        text(100, 300, "slanted", matrix=(1, 0, 0.2, 1)),
        text(100, 400, "italic", font="Courier-Oblique"),
    )
    assert (block.source, block.number, block.page_size) == ("a.pdf", 1, (WIDTH, HEIGHT))
    assert block.text == "Bread\n\nslanted\n\nitalic"
    assert [run.look for run in block.runs] == [Look(20, True, False, 0xFF0000), *[Look(10, False, True)] * 2]
    assert block.runs[0].box == pytest.approx((100, 184, 160, 204), abs=1)
    assert block.runs[0].font == "Courier-Bold"


def test_a_bitmap_fonts_size_comes_from_its_widths():
    block = read_first_page(text(100, 100, "the bread and the oven", 0.1, "Bitmap"))
    assert block.text == "the bread and the oven"
    assert block.runs[0].look.size == pytest.approx(10, abs=0.5)


def test_a_superscript_stays_on_its_line_and_a_wide_gap_ends_a_run():
    block = read_first_page(
        text(100, 100, "Oake"), text(124, 96, "a", 7), text(150, 100, "Holt"), text(200, 100, "Adler")
    )
    assert block.text == "Oakea Holt Adler"
    assert {words: run.raised for words, run in runs_by_text(block).items()} == {
        "Oake": False,
        "a": True,
        "Holt": False,
        "Adler": False,
    }


def test_accents_join_the_letters_under_them():
    accents = text(106, 100, "´") + text(130, 100, "´") + text(142, 98, "¨")
    assert (
        read_first_page(text(100, 100, "Laszlo Ost"), accents, text(100, 200, "O´Neil ~a")).text
        == "László Öst\n\nO´Neil ~a"
    )


def test_texs_braces_and_line_end_hyphens():
    braces = text(100, 100, "f", font="CMSY10") + text(130, 100, "g", font="CMSY10")
    assert read_first_page(braces).text.replace(" ", "") == "{}"
    assert read_first_page(lines(100, 100, ["a long hyphen-", "ated word"])).text == "a long hyphen-\nated word"


@pytest.mark.parametrize("order", ["columns", "backwards", "rows"])
def test_columns_are_read_one_after_the_other(order):
    left, right = (
        [text(x, 200 + 12 * index, row) for index, row in enumerate(rows)] for x, rows in ((100, LEFT), (290, RIGHT))
    )
    by_rows = [cell for row in zip(left, right, strict=True) for cell in row]
    drawn = {"columns": left + right, "backwards": right + left, "rows": by_rows}[order]
    assert read_first_page(*drawn, text(200, 150, "A wide title", 20)).text == "A wide title\n\n" + COLUMNS


def test_a_gap_in_one_column_does_not_cut_the_other():
    left = lines(100, 200, LEFT[:2]) + lines(100, 270, LEFT[2:])
    right = lines(290, 200, RIGHT[:2]) + text(290, 240, RIGHT[2]) + lines(290, 270, RIGHT[3:])
    assert read_first_page(left, right).text.split() == COLUMNS.split()


def test_author_blocks_are_read_as_wholes_row_by_row():
    drawn = []
    for y, names in ((200, ["Ann Oake", "Bo Holt"]), (270, ["Cy Adler", "Di Baines"])):
        drawn += [text(x, y, name, font="Courier-Bold") for x, name in zip((100, 300), names, strict=True)]
        drawn += [text(x, y + 12, f"{name[:2]} College") for x, name in zip((100, 300), names, strict=True)]
    expected = "Ann Oake\nAn College\n\nBo Holt\nBo College\n\nCy Adler\nCy College\n\nDi Baines\nDi College"
    assert read_first_page(*drawn).text == expected


def test_an_address_flush_right_stays_with_its_name():
    drawn = [
        text(100, y, name, font="Courier-Bold") + text(420, y, f"{name}@example.org", 8) + text(100, y + 12, "York")
        for y, name in ((200, "Ann"), (230, "Bo"))
    ]
    assert read_first_page(*drawn).text == "Ann Ann@example.org\nYork\n\nBo Bo@example.org\nYork"


def test_a_footnote_follows_the_text_that_runs_on_past_it():
    block = read_first_page(
        lines(100, 200, LEFT), text(100, 280, "A footnote.", 7), lines(290, 200, RIGHT, leading=1.6)
    )
    assert block.text == COLUMNS + "\n\nA footnote."


def test_rotated_text_comes_last_and_keeps_its_position():
    block = read_first_page(text(30, 500, "arXiv:1004.4240v1", 20, matrix=(0, 1, -1, 0)), lines(100, 200, LEFT))
    assert block.text == "\n".join(LEFT) + "\n\narXiv:1004.4240v1"
    assert block.runs[-1].box == pytest.approx((14, 500 - 17 * 12, 34, 500), abs=1)


@pytest.mark.parametrize(
    ("degrees", "matrix", "size"),
    [
        (90, "0 1 -1 0 792 0", (792, 612)),
        (180, "-1 0 0 -1 612 792", (612, 792)),
        (270, "0 -1 1 0 -180 792", (792, 612)),
    ],
)
@pytest.mark.parametrize("declared", [True, False])
def test_a_rotated_page_is_read_upright(degrees, matrix, size, declared):
    turned = f"{matrix} cm\n".encode(), lines(100, 300, LEFT), lines(290, 300, RIGHT)
    block = read_first_page(*turned, page_entries=f"/Rotate {degrees * declared}")
    assert (block.text, block.page_size) == (COLUMNS, size)
    assert block.runs[0].box[0] == pytest.approx(100, abs=1)


def test_text_outside_the_crop_box_is_not_on_the_page():
    block = read_first_page(text(10, 20, "proof"), text(100, 200, "Bread"), page_entries="/CropBox [50 50 562 742]")
    assert (block.text, block.page_size) == ("Bread", (512, 692))
    assert block.runs[0].box[:2] == pytest.approx((50, 142), abs=1)


@pytest.mark.parametrize("columns", [1, 2])
def test_page_numbers_line_numbers_and_repeated_heads_are_set_aside(columns):
    setter = Typesetter(columns, line_numbers=True)
    setter.paragraph("bread and ovens " * 1800)
    first, *others = read_pages(setter.pdf(), None)
    assert first.text.startswith("J. Bread Hist. 12 (2019) 101-118\n\nbread")
    assert [set(block.text.split()) for block in others] == [{"bread", "and", "ovens"}] * 3


def test_a_lists_numbers_are_not_line_numbers():
    items = [text(60, 200 + 24 * n, str(n + 1)) + lines(90, 200 + 24 * n, LEFT[:2]) for n in range(12)]
    assert read_first_page(*items).text == "\n".join(f"{n + 1} {LEFT[0]}\n{LEFT[1]}" for n in range(12))


def test_the_numbers_of_short_notes_are_not_line_numbers():
    notes = [text(60, 200 + 12 * n, str(n + 1)) + text(90, 200 + 12 * n, "Oake, Mills, 4.") for n in range(12)]
    assert read_first_page(*notes).text == "\n".join(f"{n + 1} Oake, Mills, 4." for n in range(12))


def test_overprinted_text_is_read_once():
    assert read_first_page(text(60, 200, "Bread"), text(60.2, 200, "Bread and ovens")).text == "Bread and ovens"


def test_only_the_pages_asked_for_are_parsed(tmp_path, monkeypatch):
    file = tmp_path / "bücher.pdf"
    file.write_bytes(pdf(*(text(100, 300, f"page {number} of the book") for number in range(1, 1001))))
    loaded, load = [], pdfium.raw.FPDF_LoadPage
    monkeypatch.setattr(pdfium.raw, "FPDF_LoadPage", lambda handle, index: loaded.append(index) or load(handle, index))
    assert next(read_pages(file, None)).text == "page 1 of the book"
    assert [block.number for block in read_pages(file, None, numbers=[700, 0, 1001])] == [700]
    assert set(loaded) == {0, 699}


def test_threads_may_read_at_once():
    files = [pdf(*[lines(100, 200, [f"file {number}", *LEFT] * 5)] * 3) for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda file: list(read_pages(file, None)), files))
    assert together == [list(read_pages(file, None)) for file in files]


def test_pdfium_is_imported_only_to_read():
    code = "import sys, ecrf.document.pdf, ecrf.kinds.citation.in_pdf; sys.exit('pypdfium2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


VALID = pdf(lines(100, 200, LEFT))
ENCRYPTION = f"/Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}>>> /ID [<00> <00>]"
BAD = {
    "the file is empty": b"",
    "not a PDF": b"Oake, A. (1999). Bread.",
    "a web page": b"<!DOCTYPE html><title>Sign in</title>",
    "truncated or damaged": VALID[: len(VALID) // 2],
    "encrypted": pdf(lines(100, 200, LEFT), trailer=ENCRYPTION),
    "empty": pdf(),
    "pages are empty": pdf(b"", b""),
    "needs OCR": pdf(PICTURE, PICTURE),
    "a scan": pdf(PICTURE + text(100, 700, "Downloaded from the library")),
    "fonts give no usable text": pdf(lines(100, 200, ["\x01\x03\x04\x05!\x06#$%"] * 9, 0.1, "Bitmap")),
    "no usable text": pdf(lines(100, 200, ["7KH EUHDG DQG WKH RYHQ"] * 9, 0.1, "Bitmap")),
}


@pytest.mark.parametrize("cause", BAD)
def test_bad_input_gets_one_line_that_names_the_cause(cause, tmp_path):
    (tmp_path / "a.pdf").write_bytes(BAD[cause])
    for file in (BAD[cause], tmp_path / "a.pdf"):
        with pytest.raises(EcrfError, match=rf"^a\.pdf: .*{cause}.*$"):
            list(read_pages(file, "a.pdf"))


def test_a_missing_file_and_a_page_over_the_limit(tmp_path, monkeypatch):
    with pytest.raises(EcrfError, match=r"absent\.pdf: no such file"):
        next(read_pages(tmp_path / "absent.pdf", None))
    monkeypatch.setattr(pdfium, "MAX_PDF_PAGE_CHARACTERS", 50)
    with pytest.raises(EcrfError, match="page 1 has more than 50 characters"):
        list(read_pages(VALID, None))


def test_a_scan_with_a_text_layer_and_a_picture_for_a_cover_are_read():
    assert read_first_page(PICTURE, lines(100, 200, LEFT * 3)).text == "\n".join(LEFT * 3)
    assert [block.text for block in read_pages(pdf(PICTURE, text(100, 200, "Bread")), None)] == ["", "Bread"]


def test_damaged_files_are_read_or_refused():
    generator, outcomes = random.Random(0), set()
    for _ in range(300):
        file = bytearray(VALID)
        for _ in range(5):
            file[generator.randrange(len(file))] = generator.choice(b"0123456789-. /<>[]x")
        try:
            outcomes.add(bool(list(read_pages(bytes(file), None))))
        except EcrfError:
            outcomes.add(False)
    assert outcomes == {True, False}


@given(st.lists(st.tuples(st.integers(20, 450), st.integers(30, 760), st.integers(4, 24)), min_size=1, max_size=26))
def test_every_word_is_in_exactly_one_run(positions):
    words = [f"Q{chr(97 + number)}" * 2 for number in range(len(positions))]
    block = read_first_page(*(text(x, y, word, size) for word, (x, y, size) in zip(words, positions, strict=True)))
    assert all(run.start < run.end <= later.start for run, later in pairwise(block.runs))
    assert "".join(block.text[run.start : run.end] for run in block.runs).replace(" ", "") == "".join(
        block.text.split()
    )
    assert sorted(filter(str.islower, block.text)) == sorted(filter(str.islower, "".join(words)))


def test_a_few_words_that_a_viewer_shows_sideways_are_read():
    assert read_first_page(text(100, 200, "Bread"), page_entries="/Rotate -90").text == "Bread"


def test_a_half_read_file_does_not_crash_python_at_its_exit(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf(*[lines(100, 200, LEFT)] * 3))
    code = """
import atexit, pathlib
from ecrf.document.pdf import read_pages
pages, late = (read_pages(pathlib.Path("a.pdf"), None) for _ in range(2))
atexit.register(next, late)
next(pages), next(late)
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0
    assert "a.pdf: Python is exiting" in done.stderr


def test_characters_beyond_the_basic_plane_and_halves_of_them(monkeypatch):
    monkeypatch.setitem(FONTS, "Mapped", "/Type1 /BaseFont /Courier /ToUnicode 7 0 R")  # the second page's stream
    meanings = b"1 begincodespacerange <00> <FF> endcodespacerange 2 beginbfchar <41> <D835DC00> <42> <D800> endbfchar"
    block = next(read_pages(pdf(text(100, 200, "xAy and xBy", font="Mapped"), meanings), None))
    assert (block.text, block.runs[0].end) == ("x\U0001d400y and x\ufffdy", 11)
