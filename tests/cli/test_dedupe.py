import shutil
from pathlib import Path

import pytest

DEDUPE = "dedupe pubmed.nbib embase.ris scopus.csv"


@pytest.fixture(autouse=True)
def search(folder):
    shutil.copytree(Path(__file__).resolve().parents[2] / "examples" / "search", folder, dirs_exist_ok=True)


def answer_first_pair(word):
    header, rest = Path("pairs.csv").read_text("utf-8").split("\n", 1)
    Path("pairs.csv").write_text(f"{header}\n{word}{rest}", "utf-8")


def test_works_go_to_standard_output_and_counts_to_standard_error(ecrf):
    done = ecrf(DEDUPE, "--sources")
    assert (done.status, len(done.rows), sorted(done.rows[0]["sources"])) == (0, 7, sorted(DEDUPE.split()[1:]))
    assert done.errors[:6] == [
        *(" 3 from pubmed.nbib", " 4 from embase.ris", " 3 from scopus.csv"),
        *("10 records identified", " 3 duplicates removed", " 7 records left"),
    ]
    assert "--pairs" in done.errors[-2]
    assert "--report" in done.errors[-1]


def test_the_output_has_no_more_duplicates(ecrf):
    assert ecrf(DEDUPE, "-o", "unique.ris", "--report", "report.html").out == ""
    assert "0 duplicates removed" in ecrf("dedupe unique.ris").errors
    assert "<b>3</b> duplicates removed" in Path("report.html").read_text("utf-8")


def test_jobs_change_nothing(ecrf):
    Path("torn.csv").write_text('title,author,year\n"Tides,Voss,1999\nReeds,Voss,2001\nFens,Voss\n')
    assert ecrf(DEDUPE, "torn.csv", "-j", "2") == ecrf(DEDUPE, "torn.csv")


def test_one_table_is_handed_back_and_written_again(ecrf):
    ecrf(DEDUPE, "--pairs", "pairs.csv")
    answer_first_pair("Yes")
    assert ecrf(DEDUPE, "--pairs", "pairs.csv", "-o", "unique.ris").failed(1, "pairs.csv:2", "filled in")
    assert not Path("unique.ris").exists()
    for _ in range(2):
        done = ecrf(DEDUPE, "--pairs", "pairs.csv", "--answers", "pairs.csv")
        assert (done.status, len(done.rows)) == (0, 6)
        assert " 1 answer followed" in done.errors


def test_a_table_in_the_wrong_place_is_named(ecrf):
    ecrf(DEDUPE, "--pairs", "pairs.csv")
    assert ecrf("dedupe pairs.csv").failed(1, "pairs.csv", "give it as the answers")
    assert ecrf(DEDUPE, "-o", "pairs.csv").failed(1, "table of pairs")
    answer_first_pair("perhaps")
    assert ecrf(DEDUPE, "--answers", "pairs.csv").failed(1, "pairs.csv:2", "perhaps")


def test_what_cannot_be_read_is_reported_and_the_rest_is_written(ecrf):
    Path("torn.jsonl").write_text('{"title": "Tides"}\n{"title": \n')
    done = ecrf("dedupe torn.jsonl embase.ris")
    assert (done.status, len(done.rows)) == (1, 5)
    assert done.errors[0].startswith("ecrf: error: torn.jsonl:")
    assert done.errors[1] == "1 from torn.jsonl (1 entry could not be read)"


def test_a_mistyped_export_leaves_an_earlier_output_alone(ecrf):
    Path("unique.ris").write_text("earlier")
    done = ecrf("dedupe absent.ris embase.ris -o unique.ris")
    assert (done.status, Path("unique.ris").read_text()) == (1, "earlier")
    assert "absent.ris" in done.errors[0]
    assert "nothing was written" in done.errors[1]


@pytest.mark.parametrize("content", ["", "title,author\n"])
def test_without_records_an_earlier_output_stays(ecrf, content):
    Path("none.csv").write_text(content)
    Path("unique.ris").write_text("earlier")
    assert ecrf("dedupe none.csv -o unique.ris").failed(1)
    assert Path("unique.ris").read_text() == "earlier"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("-o ./embase.ris", "both an input and the output"),
        ("--report embase.ris", "both an input and the output"),
        ("--pairs scopus.csv", "both an input and the output"),
        ("-o out.csv --pairs ./out.csv", "-o and --pairs both name"),
        ("--report refs.txt", "ends in .html"),
        ("--pairs pairs.ris", "ends in .csv"),
        ("-o out.vcf", "can be written as vcard"),
        ("-o out.docx", "names no format"),
        ("--from word", "no library format"),
        ("-", "name of a file"),
    ],
)
def test_wrong_usage_writes_nothing(ecrf, folder, options, words):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert ecrf(f"{DEDUPE} {options}").failed(2, words)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_report_that_cannot_be_written_stops_the_run_at_once(ecrf):
    assert ecrf(DEDUPE, "--pairs", "pairs.csv", "--report", "absent/report.html").failed(1, "cannot write")
    assert not Path("pairs.csv").exists()


def list_groups(done):
    return sorted(sorted(map(str, row["mentions"])) for row in done.rows)


def test_a_database_follows_a_table_of_dedupe(ecrf):
    ecrf(DEDUPE, "--pairs", "pairs.csv")
    Path("pairs.csv").write_text(Path("pairs.csv").read_text("utf-8").replace("\n,", "\nno,"), "utf-8")
    ecrf("db import library.db scopus.csv embase.ris pubmed.nbib")
    assert ecrf("db settle library.db pairs.csv").status == 0
    assert list_groups(ecrf("db export library.db")) == list_groups(ecrf(DEDUPE, "--answers", "pairs.csv"))


def test_dedupe_follows_a_table_of_a_database(ecrf):
    ecrf("db import library.db pubmed.nbib")
    ecrf("db review library.db 1 2 -o pairs.csv")
    answer_first_pair("y")
    assert [len(row["mentions"]) for row in ecrf("dedupe pubmed.nbib --answers pairs.csv").rows] == [2, 1]


def test_a_folder_stands_for_its_libraries(ecrf):
    Path("search/more").mkdir(parents=True)
    for name in "search/a.ris", "search/more/savedrecs.txt":
        Path(name).write_text(f"TY  - BOOK\nTI  - Cutting peat\nAU  - Oake, Alma\nPY  - 1963\nN1  - {name}\nER  -")
    Path("search/notes.txt").write_text("Searched in May.")
    done = ecrf("dedupe search -o search/unique.ris --pairs search/pairs.csv --report search/report.html")
    assert "notes.txt: left out, as no library" in done.errors[0]
    assert {"2 records identified", "1 record left"} <= set(done.errors)
    assert ecrf("dedupe search -o search/unique.ris").status == 2  # The output is now an input.
    Path("search/unique.ris").unlink()
    assert ecrf("db import a.db search").status == 0
    assert ecrf("db stats a.db").rows[0]["mentions"] == 2
