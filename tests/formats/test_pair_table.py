"""The table of doubtful pairs is written for a spreadsheet, and read back however it was saved."""

import csv
import io
import random

import openpyxl
import pytest

from ecrf.errors import EcrfError, EcrfWarning
from ecrf.formats.pair_table import Pair, name_record, read_pair_table, warn_of_unknown, write_pair_table
from ecrf.object_types import Mention, Reason

ANSWER = "same (yes/no)"
RECORDS = [
    {"title": title, "author": [{"family": "Sørby", "given": "Åse"}], "container-title": "Fen Notes", "page": "3-12"}
    for title in ("Reed beds; a survey", 'Reed beds, a "survey"', "=SUM(A1)", "Über Schilf")
]
A, B, C, D = map(name_record, RECORDS)
REASONS = [Reason("pages", "the same", 1.0), Reason("title", "one word differs", -2.0)]


def make_pairs(*positions):
    mentions = [Mention(record, "fens.ris", number, False) for number, record in enumerate(RECORDS, 1)]
    return [Pair(mentions[first], mentions[second], 0.625, REASONS) for first, second in positions]


def load(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def save(path, rows, encoding="utf-8", **dialect):
    with open(path, "w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def fill(path, *answers):
    """Write a table of three pairs, and return its rows with these answers."""
    write_pair_table(make_pairs((0, 1), (1, 2), (2, 3)), path)
    rows = load(path)
    for row, answer in zip(rows[1:], answers, strict=False):
        row[0] = answer
    return rows


def answers_of(*paths):
    return {row[:3] for row in read_pair_table(*paths) if row.is_same is not None}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "pairs.csv"


def test_a_row_shows_both_records_and_the_reasons(path):
    assert write_pair_table(make_pairs((0, 2)), path) == 1
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert dict(zip(*load(path), strict=True)) == {
        **{ANSWER: "", "probability": "62%", "title 1": "Reed beds; a survey", "title 2": "'=SUM(A1)"},
        **dict.fromkeys(("authors 1", "authors 2"), "Sørby, Åse"),
        **dict.fromkeys(("details 1", "details 2"), "Fen Notes, pp. 3-12"),
        **{"for": "pages: the same", "against": "title: one word differs"},
        **{"source 1": "fens.ris [1]", "source 2": "fens.ris [3]", "record 1": A, "record 2": C},
    }


def test_a_person_is_shown_by_the_first_values():
    stream = io.StringIO()
    person = Mention({"name": ["Ida Voss"], "email": ["iv@example.org"]}, "iv.html", 1, True)
    write_pair_table([Pair(person, person, 0.5)], stream)
    assert next(csv.DictReader(io.StringIO(stream.getvalue())))["details 1"] == "Ida Voss; iv@example.org"


def test_a_name_depends_only_on_what_the_record_says():
    assert name_record({"title": "Fens", "page": "3"}) == name_record({"page": "3", "title": "Fens"})
    assert len({A, B, C, D}) == 4


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_it_is_read_however_it_was_rearranged_and_saved(path, encoding, delimiter):
    shuffler = random.Random(encoding + delimiter)
    rows = [[*row, note] for row, note in zip(fill(path, "yes", "no"), ["Notes", "a\nb", "", ""], strict=True)]
    order = shuffler.sample(range(len(rows[0])), len(rows[0]))
    rows = [[row[index] for index in order] for row in shuffler.sample(rows, len(rows))]
    save(path, [["Second screening"], [], *rows, []], encoding, delimiter=delimiter)
    assert answers_of(path) == {(A, B, True), (B, C, False)}


def test_a_workbook_is_read(path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the search"])
    sheet = book.create_sheet("Pairs")
    for row in fill(path, True, 0, 1.0):
        sheet.append(row)
    book.save(path.with_suffix(".xlsx"))
    assert answers_of(path.with_suffix(".xlsx")) == {(A, B, True), (B, C, False), (C, D, True)}


@pytest.mark.parametrize(
    ("yes", "no"), [("Yes", "NO"), ("y", "n"), (" X ", "no."), ("same", "Different"), ("1", "0"), ("TRUE", "FALSCH")]
)
def test_answers_are_understood(path, yes, no):
    assert answers_of(save(path, fill(path, yes, no, " "))) == {(A, B, True), (B, C, False)}


@pytest.mark.parametrize(
    ("answers", "message"),
    [(("yes", "maybe"), "pairs.csv:3: the answer 'maybe' is not"), (("✓", "", "x"), "pairs.csv:4: beside ticks")],
)
def test_an_unclear_answer_is_refused(path, answers, message):
    with pytest.raises(EcrfError, match=message):
        read_pair_table(save(path, fill(path, *answers)))


def test_an_answer_that_has_lost_its_records_is_refused(path):
    rows = fill(path, "yes")
    rows[1][-2:] = "", ""
    with pytest.raises(EcrfError, match=r"pairs\.csv:2: the columns"):
        read_pair_table(save(path, rows))


@pytest.mark.parametrize("content", [b"", b"title,author\nFens,Voss\n"])
def test_another_file_is_refused(path, content):
    path.write_bytes(content)
    with pytest.raises(EcrfError, match="no row names the columns"):
        read_pair_table(path)


@pytest.mark.parametrize(("names", "joins"), [((B, A), r"\S+:2;"), ((A, C), r"\S+:3 and \S+:2;")])
def test_contradictions_are_refused(path, names, joins):
    rows = fill(path, "yes", "yes", "no")
    rows[3][-2:] = names
    with pytest.raises(EcrfError, match=rf"pairs\.csv:4: this no contradicts the yes of {joins}"):
        read_pair_table(save(path, rows))


def test_answers_that_name_no_record_are_reported(path):
    rows = read_pair_table(save(path, fill(path, "yes", "no", "no")))
    with pytest.warns(EcrfWarning, match=r"pairs\.csv:3 \(also 4\): the answer was not used"):
        assert warn_of_unknown(rows, {A, B}) == rows[:1]


def test_answers_and_notes_survive_a_new_table(path):
    rows = [[*row, note] for row, note in zip(fill(path, "Y", "0"), ["Notes", "", "read", "ask"], strict=True)]
    save(path, rows, delimiter=";")
    for _ in range(2):
        assert write_pair_table(make_pairs((0, 3), (3, 2)), path, earlier=read_pair_table(path)) == 2
        assert [(row[0], *row[-3:]) for row in load(path)[1:]] == [
            *(("", A, D, ""), ("", D, C, "ask")),
            *(("yes", A, B, ""), ("no", B, C, "read")),
        ]


@pytest.mark.parametrize("answer", ["yes", "perhaps"])
def test_a_filled_table_is_not_replaced(path, answer):
    content = save(path, fill(path, answer)).read_bytes()
    with pytest.raises(EcrfError, match=r"pairs\.csv:2"):
        write_pair_table([], path)
    assert path.read_bytes() == content


def test_a_blank_table_is_replaced(path):
    fill(path)
    write_pair_table([], path)
    assert read_pair_table(path) == []


def test_csv_is_not_written_under_the_name_of_a_workbook(tmp_path):
    with pytest.raises(EcrfError, match="written as CSV"):
        write_pair_table([], tmp_path / "pairs.xlsx")


def test_records_that_are_no_papers_have_no_columns_of_titles_and_authors(path):
    first, second = (Mention({"product": [name]}, "shop.txt", 1, True) for name in ("Stock pot", "Stockpot"))
    write_pair_table([Pair(first, second, 0.5)], path)
    row = dict(zip(*load(path), strict=True))
    assert (row["details 1"], "title 1" in row, "authors 2" in row) == ("Stock pot", False, False)
    assert len(read_pair_table(path)) == 1
