import io
import re
import warnings
import zipfile
from contextlib import suppress
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

import ecrf
from ecrf.errors import EcrfError, EcrfWarning
from ecrf.formats.readers import xlsx

pytestmark = pytest.mark.filterwarnings("error::ecrf.errors.EcrfWarning")

ROWS = [["Title", "Year"], ["Bread", 2001], ["Mills", 2004]]
RECORDS = [{"title": title, "issued": {"date-parts": [[year]]}} for title, year in ROWS[1:]]
SHEET = "xl/worksheets/sheet1.xml"


def make_workbook(*sheets, formats=()):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Part {number + 1}") if number else book.active
        for row in rows:
            sheet.append(row)
    for place, number_format in formats:
        book.active[place].number_format = number_format
    book.save(file := io.BytesIO())
    return file.getvalue()


def edit(content, pattern, replacement, part=SHEET):
    """Replace the first match in one part of a workbook."""
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            text = old.read(name).decode()
            if name == part:
                text, count = re.subn(pattern, replacement, text, count=1)
                assert count
            new.writestr(name, text)
    return file.getvalue()


PLAIN = make_workbook(ROWS)


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv", "a"])
def test_a_workbook_is_known_by_its_content(read, name):
    library = read(make_workbook([["My books"], [], *([None, *row] for row in ROWS)]), name)
    assert (library.records, [entry.line for entry in library.entries]) == (RECORDS, [4, 5])
    assert library.entries[0].original == ("xlsx", "", "", (("Title", "Bread"), ("Year", "2001")), ())


@pytest.mark.parametrize(
    ("column", "value", "number_format", "expected"),
    [
        ("issued", date(2001, 3, 4), "m/d/yy", {"date-parts": [[2001, 3, 4]]}),
        ("issued", date(2001, 3, 1), '[$-de]mmm "de" yyyy', {"date-parts": [[2001, 3]]}),
        ("issued", date(2001, 1, 1), "yyyy", {"date-parts": [[2001]]}),
        ("page", date(2024, 3, 12), "d-mmm", "3-12"),
        ("page", date(1945, 1, 1), "mmm-yy", "1-45"),
        ("ISBN", 9780262033848, "0.00E+00", "9780262033848"),
        ("volume", 3.0, "0.00", "3"),
        ("volume", 0, "General", "0"),
        ("call-number", 42, "00000", "00042"),
        ("note", "one_x000D_two", "@", "one two"),
    ],
)
def test_cells_of_each_type(read, column, value, number_format, expected):
    content = make_workbook([["title", column], ["Bread", value]], formats=[("B2", number_format)])
    assert read(content).records == [{"title": "Bread", column: expected}]


def test_a_formula_gives_its_saved_result_or_a_message(read):
    content = make_workbook([ROWS[0], ["Bread", "=2000+1"], ["=A2", "=B2"]])
    with pytest.warns(EcrfWarning, match=":2: a formula has no saved result"):
        library = read(content)
    assert (library.records, library.damaged_lines) == ([{"title": "Bread"}], [3])
    assert read(edit(content, "<v ?/>|<v></v>", "<v>2001</v>")).records == RECORDS[:1]


def test_every_sheet_is_read_or_reported(read):
    content = make_workbook([["Read me"]], ROWS[:2], [], [row[::-1] for row in ROWS[::2]])
    with pytest.warns(EcrfWarning, match=':1: in the sheet "Sheet", no row names a column') as caught:
        library = read(content)
    assert (library.ids, library.records, len(caught)) == (["1", "2"], RECORDS, 1)


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        ('ref="A1:B3"', 'ref="A1"'),
        ('ref="A1:B3"', 'ref="A1:XFD1048576"'),
        ('<row r="3"', '<row r="2000000000"'),
        ('<row r="3"', '<row r="2"'),
        ('(<c r="A3".*?</c>)(<c r="B3".*?</c>)', r"\2\1"),
    ],
)
def test_stated_sizes_and_places_lose_nothing(read, pattern, replacement):
    assert read(edit(PLAIN, pattern, replacement)).records == RECORDS


def test_a_far_cell_is_kept_up_to_the_last_column(read):
    assert read(edit(PLAIN, 'r="B3"', 'r="XFD3"')).records[1] == {"title": "Mills", "custom": {"column 16384": "2004"}}
    assert read(edit(PLAIN, 'r="B3"', 'r="ZZZ3"')).damaged_lines == [3]


def make_archive(name):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, "x")
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (PLAIN[:-200], "a.xlsx", "damaged or cut short"),
        (edit(PLAIN, "</sheetData>", ""), "a.xlsx", "damaged or cut short"),
        (edit(PLAIN, "sheet1.xml", "gone.xml", "xl/_rels/workbook.xml.rels"), "a.xlsx", "damaged or cut short"),
        (edit(PLAIN, "<worksheet", '<!DOCTYPE w [<!ENTITY e SYSTEM "absent.txt">]><worksheet'), "a.xlsx", "has a DTD"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "a.xlsx", ".xls, or one with a password"),
        (make_archive("content.xml"), "a.ods", "save a table as .xlsx or CSV"),
        (make_archive("xl/workbook.bin"), "a.xlsb", "binary workbook"),
        (make_workbook([["Werk", "Wann"]]), "a.xlsx", 'line 1 has "Werk", "Wann"'),
        (make_workbook([]), "a.xlsx", "no row names a column"),
    ],
    ids=range(9),
)
def test_an_unusable_workbook_gets_one_error(read, content, name, cause):
    with pytest.raises(EcrfError, match=f"{name}: .*{cause}"):
        read(content, name)


def test_a_wrong_format_is_refused(read):
    with pytest.raises(EcrfError, match="an Excel workbook, not csv"):
        read(PLAIN, format="csv")
    with pytest.raises(EcrfError, match=r"not an \.xlsx workbook"):
        read("title\nBread", format="xlsx")


def test_the_limits_on_size(read, monkeypatch):
    monkeypatch.setattr(xlsx, "UNPACKED_ALLOWANCE", 0)
    with pytest.raises(EcrfError, match="unpacks to over 100 times"):
        read(edit(PLAIN, "<sheetData>", "<sheetData>" + " " * 2_000_000))
    monkeypatch.setattr(xlsx, "MAX_WORKBOOK_TEXT_BYTES", 1000)
    with pytest.raises(EcrfError, match="MB of text"):
        read(PLAIN)


def test_a_shared_string_counts_once_for_each_cell(read, monkeypatch):
    monkeypatch.setattr(xlsx, "UNPACKED_ALLOWANCE", 0)
    cells = '<row><c t="s"><v>0</v></c></row>' * 100
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    content = edit(PLAIN, "</sheetData>", f"{cells}</sheetData>")
    content = edit(
        content, "<Override", f'<Override PartName="/s" ContentType="{kind}"/><Override', "[Content_Types].xml"
    )
    with zipfile.ZipFile(file := io.BytesIO(content), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "s", f'<sst xmlns="{openpyxl.xml.constants.SHEET_MAIN_NS}"><si><t>{"x" * 30_000}</t></si></sst>'
        )
    with pytest.raises(EcrfError, match="unpacks to over 100 times"):
        read(file.getvalue())


@given(at=st.integers(0, len(PLAIN) - 1), byte=st.binary(max_size=2))
def test_any_damage_gives_entries_or_one_error(read, at, byte):
    with suppress(EcrfError), warnings.catch_warnings(action="ignore", category=EcrfWarning):
        assert read(PLAIN[:at] + byte + PLAIN[at + 1 :], "a.xlsx").records == RECORDS


def test_extracting_from_a_workbook_points_to_the_import(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(PLAIN)
    with pytest.raises(EcrfError, match="`ecrf db import` reads it"):
        list(ecrf.load("citation").extract_file(tmp_path / "a.xlsx"))


def test_a_raised_run_stays_visible(read):
    title = CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "5 "), TextBlock(InlineFont(b=True), "g"))
    assert read(make_workbook([ROWS[0], [title, 2001]])).records[0]["title"] == "10⁵ g"


@pytest.mark.parametrize("number_format", ["m/d/yy", "yyyy", "mmm-yy"])
def test_a_year_with_a_date_format_stays_that_year(read, number_format):
    assert read(make_workbook(ROWS, formats=[("B2", number_format)])).records == RECORDS


def test_a_volume_with_a_date_format_stays_a_number_but_an_old_date_stays_a_date(read):
    rows = [["Title", "Volume", "Date"], ["Rye", 12, date(1905, 6, 30)]]
    (record,) = read(make_workbook(rows, formats=[("B2", "m/d/yy")])).records
    assert (record["volume"], record["issued"]) == ("12", {"date-parts": [[1905, 6, 30]]})


def test_a_links_target_replaces_its_label_in_the_columns_of_addresses(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Title", "Link", "DOI"],
        ["Bread", "View article", "link"],
        ["Mills", "https://a.example/m", "10.1000/m"],
    ):
        book.active.append(row)
    for place in "A2", "B2", "B3", "C3":
        book.active[place].hyperlink = f"https://b.example/{place}"
    book.active["C2"].hyperlink = "https://doi.org/10.1000/b"
    book.save(tmp_path / "a.xlsx")
    assert [work.record for work in ecrf.dedupe(tmp_path / "a.xlsx").works] == [
        {"title": "Bread", "URL": "https://b.example/B2", "DOI": "10.1000/b"},
        {"title": "Mills", "URL": "https://a.example/m", "DOI": "10.1000/m"},
    ]
