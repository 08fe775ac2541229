"""`ecrf.dedupe` merges the exports of a search, counts truthfully, and follows a user's answers."""

import csv
import io
import json
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import ecrf
from ecrf.formats.pair_table import name_record, read_pair_table

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
FILES = ["pubmed.nbib", "embase.ris", "scopus.csv"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES / "search", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def written(method, **options):
    stream = io.StringIO()
    method(stream, **options)
    return stream.getvalue()


def groups_of(works):
    return {frozenset((mention.source, mention.id) for mention in work.mentions) for work in works}


def answer(*rows, path="answers.csv"):
    """Write a table of (mention, mention, answer)."""
    lines = [f"{word},{name_record(first.record)},{name_record(second.record)}\n" for first, second, word in rows]
    Path(path).write_text("same (yes/no),record 1,record 2\n" + "".join(lines))
    return path


def test_the_counts_add_up():
    result = ecrf.dedupe(FILES)
    assert (result.records, result.duplicates, len(result.works)) == (10, 3, 7)
    assert [source[:3] for source in result.sources] == [
        ("pubmed.nbib", 3, 1),
        ("embase.ris", 4, 2),
        ("scopus.csv", 3, 2),
    ]
    assert [work.id for work in result.works] == list(range(1, 8))


def test_a_record_that_fits_two_works_is_in_doubt_with_both():
    doubts = ecrf.dedupe(FILES).doubts
    assert {frozenset(work.mentions[0].source for work in doubt[:2]) for doubt in doubts} >= {
        frozenset(("scopus.csv", other)) for other in FILES[:2]
    }


def test_a_doubt_says_why():
    result = ecrf.dedupe(FILES)
    doubt, row = result.doubts[0], next(csv.DictReader(io.StringIO(written(result.write_pairs))))
    assert (doubt.verdict, doubt.mentions) == ("overruled", (1, 1))
    assert any(reason.weight > 0 and reason.finding in row["for"] for reason in doubt.reasons)
    assert "also fits another work" in row["against"]


def test_nothing_of_the_merged_records_is_lost():
    text = written(ecrf.dedupe(FILES).write, format="ris", sources=True).partition("ER  -")[0]
    for part in "KW  - telemedicine", "KW  - Hip Fractures", "99000101", "10.5555/jgr.2019.0211", *FILES:
        assert part in text


@pytest.mark.parametrize("format", ["bibtex", "ris", "csv"])
def test_entries_are_written_as_a_database_would_export_them(format):
    result = ecrf.dedupe(EXAMPLES / "library.bib")
    with ecrf.Database("library.db") as database:
        database.import_file(EXAMPLES / "library.bib")
        assert groups_of(database) == groups_of(result.works)
        exported = written(database.export, format=format)
    assert sorted(written(result.write, format=format).split()) == sorted(exported.split())


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_files_and_records_changes_nothing(seed):
    def run():
        result = ecrf.dedupe(shuffler.sample(FILES, 3))
        pairs = [(row["record 1"], row["record 2"]) for row in csv.DictReader(io.StringIO(written(result.write_pairs)))]
        return pairs, [written(result.write, format=format, sources=True) for format in ("ris", "bibtex", "csl", "csv")]

    shuffler = random.Random(seed)
    before = run()
    for name in FILES[:2]:
        entries = Path(name).read_text().strip("\n").split("\n\n")
        Path(name).write_text("\n\n".join(shuffler.sample(entries, len(entries))) + "\n")
    assert run() == before


def test_workers_give_the_same_result():
    alone = ecrf.dedupe(FILES).works
    with ThreadPoolExecutor(2) as threads:
        assert ecrf.dedupe(FILES, executor=threads).works == alone
    assert ecrf.dedupe(FILES, executor=2).works == alone


def test_a_file_that_is_given_twice_counts_once():
    with pytest.warns(ecrf.EcrfWarning, match=r"\./embase\.ris is the same file as embase\.ris"):
        result = ecrf.dedupe(["embase.ris", "./embase.ris"])
    assert (result.records, result.duplicates, len(result.sources)) == (4, 0, 1)


def test_a_copy_of_a_file_is_counted():
    shutil.copy("embase.ris", "copy.ris")
    with pytest.warns(ecrf.EcrfWarning, match=r"copy\.ris has the same records as embase\.ris"):
        result = ecrf.dedupe(["embase.ris", "copy.ris"])
    assert (result.records, result.duplicates) == (8, 4)


def test_identical_rows_are_duplicates():
    Path("rows.csv").write_text("id,title,author,year\n" + "a1,Tides of the northern fens,Ida Voss,1999\n" * 3)
    result = ecrf.dedupe("rows.csv")
    assert (result.records, result.duplicates, len(result.works[0].mentions)) == (3, 2, 3)


def test_macros_come_from_the_other_files():
    Path("a.bib").write_text("@article{voss, title = {Tides}, journal = fn}")
    Path("strings.bib").write_text('@string{fn = "Fen Notes"}')
    assert ecrf.dedupe(["a.bib", "strings.bib"]).works[0].record["container-title"] == "Fen Notes"


def test_a_yes_joins_and_a_no_settles():
    first, second = ([work.mentions[0] for work in doubt[:2]] for doubt in ecrf.dedupe(FILES).doubts[:2])
    result = ecrf.dedupe(FILES, answers=[answer((*first, "yes")), answer((*second, "no"), path="more.csv")])
    assert (result.duplicates, result.answered, result.doubts) == (4, 2, ())
    assert groups_of(result.works) >= {frozenset((mention.source, mention.id) for mention in first)}


def test_a_no_undoes_a_merge_for_every_copy_and_under_other_names():
    pair = next(work.mentions for work in ecrf.dedupe(FILES).works if len(work.mentions) == 2)
    Path("renamed.ris").write_text(Path("embase.ris").read_text() * 2)
    result = ecrf.dedupe(["renamed.ris", "pubmed.nbib"], answers=answer((*pair, "no")))
    works = [work for work in result.works if work.record["title"].startswith("Fear")]
    assert sorted([mention.source for mention in work.mentions] for work in works) == [
        ["pubmed.nbib"],
        ["renamed.ris"] * 2,
    ]


def test_an_answer_for_an_absent_record_is_reported_and_kept():
    pair = next(work.mentions for work in ecrf.dedupe(FILES).works if len(work.mentions) == 2)
    with pytest.warns(ecrf.EcrfWarning, match=r"answers\.csv:2: the answer was not used"):
        result = ecrf.dedupe("embase.ris", answers=answer((*pair, "no")))
    result.write_pairs("answers.csv")
    assert (result.answered, [row.is_same for row in read_pair_table("answers.csv")]) == (0, [False])


def test_faults_are_raised_or_warned_of_unless_they_are_collected():
    Path("torn.jsonl").write_text(json.dumps({"title": "Tides"}) + '\n{"title": \n')
    with pytest.raises(ecrf.EcrfError, match=r"absent\.ris"):
        ecrf.dedupe(["absent.ris", *FILES])
    with pytest.warns(ecrf.EcrfWarning, match=r"torn\.jsonl:2"):
        ecrf.dedupe("torn.jsonl")
    errors = []
    absent, torn = ecrf.dedupe(["absent.ris", "torn.jsonl"], on_error=errors.append).sources
    assert (len(errors), absent.failure, torn.records, torn.damaged) == (2, str(errors[0]), 1, 1)


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ([], {}, "no files"),
        ("a\0.ris", {}, "no path"),
        (None, {}, "got NoneType"),
        (io.StringIO("embase.ris"), {}, "got StringIO"),
        (FILES, {"format": "word"}, "no library format"),
        (FILES, {"answers": 3}, "got int"),
        (FILES, {"executor": "two"}, "no executor"),
    ],
)
def test_wrong_arguments_are_refused(files, options, message):
    with pytest.raises(ecrf.EcrfError, match=message):
        ecrf.dedupe(files, **options)


@pytest.mark.parametrize("method", ["write", "write_report", "write_pairs"])
def test_no_input_or_filled_table_is_replaced(method):
    result = ecrf.dedupe(FILES)
    for path in "scopus.csv", answer((*result.works[0].mentions[:2], "no")):
        content = Path(path).read_bytes()
        with pytest.raises(ecrf.EcrfError, match="write to another file"):
            getattr(result, method)(path)
        assert Path(path).read_bytes() == content


def test_named_streams_give_what_their_files_give():
    parted = answer((*ecrf.dedupe(FILES).works[0].mentions[:2], "no"))
    expected = ecrf.dedupe(FILES, answers=parted)
    *streams, answers = [(io.BytesIO(Path(path).read_bytes()), path) for path in (*FILES, parted)]
    for path in *FILES, parted:
        Path(path).write_text("This file must not be read.")
    result = ecrf.dedupe(streams, answers=answers, executor=2)
    assert (result.works, result.sources, result.answered) == (expected.works, expected.sources, 1)
    with pytest.raises(ecrf.EcrfError, match="this is a table of pairs"):
        ecrf.dedupe(answers)


def test_streams_of_one_name_are_counted_apart():
    result = ecrf.dedupe([(io.BytesIO(Path(path).read_bytes()), "export.txt") for path in FILES[:2]])
    assert [(each.source, each.records) for each in result.sources] == [("export.txt", 3), ("export (2).txt", 4)]


def test_a_search_needs_neither_numpy_nor_sqlite(tmp_path):
    (tmp_path / "search.csv").write_text("title,year\nSalt mills,2001\nSalt mill,2001\nTides,1999\n")
    code = "import ecrf, sys; ecrf.dedupe(sys.argv[1]); print({'numpy', 'sqlite3'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path / "search.csv"], text=True) == "set()\n"
