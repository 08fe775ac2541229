import json
import os
from pathlib import Path

import pytest
from pybtex.database import parse_file

from ecrf.formats.writers.table import WRITERS

TITLES = ["A study of plain references", "Learning from examples"]
BAD = {"empty.txt": b"", "paper.pdf": b"%PDF-1.4\nA. Author. Title. 1999.", "data.bin": bytes(range(256))}


def titles(outcome):
    return [row["record"]["title"] for row in outcome.rows]


@pytest.mark.parametrize("option", ["", "--one-per-line"])
def test_a_file(ecrf, option):
    done = ecrf(f"extract citation ./refs.txt {option}")
    assert (done.status, done.errors, titles(done)) == (0, [], TITLES)
    assert {row["source"] for row in done.rows} == {"./refs.txt"}


@pytest.mark.parametrize("argument", ["", "-", "- -o -"])
def test_standard_input(ecrf, argument):
    done = ecrf(f"extract citation {argument}", stdin=Path("refs.txt").read_bytes())
    assert (titles(done), done.rows[0]["source"]) == (TITLES, "-")


def test_texts_come_before_files(ecrf):
    first, second = Path("refs.txt").read_text("utf-8").splitlines()
    done = ecrf("extract citation refs.txt", "--text", second, "--text", first)
    assert titles(done) == TITLES[::-1] + TITLES
    assert done.rows[0]["source"] is None


def test_what_is_set_aside_is_a_warning(ecrf):
    Path("list.txt").write_bytes(b"References\n\n" + Path("refs.txt").read_bytes())
    done = ecrf("extract citation list.txt")
    [warning] = done.errors
    assert (done.status, titles(done)) == (0, TITLES)
    assert warning.startswith("ecrf: warning: list.txt: ")
    assert len(ecrf("extract citation list.txt --one-per-line").rows) == 3


def test_a_file_of_records_is_read_with_a_warning(ecrf):
    Path("library.bib").write_text("@book{key, title = {A title}}")
    assert ecrf("extract citation library.bib").failed(1, "library.bib", "ecrf db import")
    Path("library.xml").write_text("<book><title>A title</title></book>")
    done = ecrf("extract citation library.xml")
    assert (done.status, len(done.rows), len(done.errors)) == (0, 1, 1)
    assert "library.xml: read as plain text" in done.errors[0]


def test_a_named_encoding(ecrf):
    assert ecrf("extract citation --encoding cp1251", stdin="Иванов".encode("cp1251")).rows[0]["text"] == "Иванов"


def test_a_folder_is_read_in_order_without_hidden_files_or_earlier_output(ecrf):
    for name in ("in/b.txt", "in/a", "in/sub/c.txt", "in/.hidden", "in/.git/d.txt", "in/old.bib"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("J. Smith. A title. 2001.")
    done = ecrf("extract citation in")
    assert [Path(row["source"]).as_posix() for row in done.rows] == ["in/a", "in/b.txt", "in/sub/c.txt"]
    assert (done.status, len(done.errors)) == (0, 1)
    assert "old.bib: left out" in done.errors[0]
    again = ecrf("extract citation in -o in/old.bib")
    assert (again.status, again.errors, len(parse_file("in/old.bib").entries)) == (0, [], 3)


def test_a_folder_as_windows_and_browsers_leave_it(ecrf):
    wanted = ["Mes références/Liste à lire.TXT", "Mes références/Seite.HTM"]
    for name in ("Liste à lire.TXT", "Thumbs.db", "Desktop.ini", "~$paper.docx", "Seite-Dateien/a.txt", "Scan.JPG"):
        Path("Mes références", name).parent.mkdir(exist_ok=True)
        Path("Mes références", name).write_text("J. Smith. A title. 2001.")
    Path(wanted[1]).write_bytes((Path(__file__).parents[2] / "examples/homepage.html").read_bytes())
    done = ecrf("extract citation", "Mes références")
    assert list(dict.fromkeys(Path(row["source"]).as_posix() for row in done.rows)) == wanted
    assert (done.status, len(done.errors)) == (0, 1)
    assert "Scan.JPG: left out" in done.errors[0]


@pytest.mark.parametrize("name", [*BAD, "absent.txt", "hollow"])
def test_a_bad_input_is_one_line_and_the_others_are_done(ecrf, name):
    Path("hollow").mkdir()
    if name in BAD:
        Path(name).write_bytes(BAD[name])
    done = ecrf(f"extract citation refs.txt {name} refs.txt")
    assert done.failed(1, name)
    assert titles(done) == TITLES * 2
    assert ecrf(f"extract citation {name} refs.txt -o out.bib").failed(1, name)
    assert len(parse_file("out.bib", encoding="utf-8").entries) == 2


def test_a_name_with_a_line_break_is_still_one_line(ecrf):
    assert ecrf("extract citation", "a\nb\x1b.txt").failed(1, "a b\ufffd.txt")


def test_empty_text_and_empty_standard_input(ecrf):
    assert ecrf("extract citation --text", " ").failed(1, "--text")
    assert ecrf("extract citation").failed(1, "no text")


@pytest.mark.parametrize("format", [name for name in WRITERS if name != "vcard"])
def test_when_everything_fails_nothing_is_written(ecrf, format):
    Path("out").write_text("good")
    assert ecrf(f"extract citation absent.txt -f {format} -o out").failed(1, "absent.txt")
    assert ecrf(f"extract citation absent.txt -f {format} -o new").status == 1
    assert ecrf(f"extract citation absent.txt -f {format}").out == ""
    assert Path("out").read_text() == "good"
    assert sorted(os.listdir()) == ["corpus.txt", "out", "refs.txt"]


def test_an_only_input_that_fails_midway_keeps_the_earlier_output(ecrf):
    Path("cut.txt").write_bytes(Path("refs.txt").read_bytes() + b"\n" * 70_000 + b"\0" * 100)
    Path("out.jsonl").write_text("good")
    assert ecrf("extract citation cut.txt --one-per-line -o out.jsonl").failed(1, "cut.txt")
    assert Path("out.jsonl").read_text() == "good"
    assert titles(ecrf("extract citation cut.txt --one-per-line")) == TITLES


@pytest.mark.parametrize("arguments", ["refs.txt -o ./refs.txt", "refs.txt -o link.bib", ". -o refs.txt"])
def test_an_input_is_never_overwritten(ecrf, arguments):
    if "link" in arguments:
        os.link("refs.txt", "link.bib")
    before = Path("refs.txt").read_bytes()
    assert ecrf(f"extract citation {arguments}").failed(2, "refs.txt is both an input and the output")
    assert Path("refs.txt").read_bytes() == before


def test_the_format_option_outranks_the_extension(ecrf):
    done = ecrf("extract citation refs.txt -f RIS -o out.bib")
    assert (done.status, done.out) == (0, "")
    assert Path("out.bib").read_bytes().startswith(b"TY  - JOUR")


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("citations refs.txt", 2, "no such kind"),
        ("refs.txt", 2, "ecrf extract citation refs.txt"),
        ("damaged.ecrf refs.txt", 1, "damaged.ecrf"),
        ("citation refs.txt -f mods", 2, "bibtex"),
        ("citation refs.txt -o out.docx", 2, "out.docx"),
        ("citation refs.txt -o absent/out.bib", 1, "cannot write absent/out.bib"),
        ("citation refs.txt --encoding klingon", 2, "klingon"),
        ("citation refs.txt -j -1", 2, "--jobs"),
        ("", 2, "KIND|MODEL"),
    ],
)
def test_wrong_arguments(ecrf, arguments, status, words):
    Path("damaged.ecrf").write_bytes(b"PK")
    assert ecrf(f"extract {arguments}").failed(status, words)


def test_colour_codes_are_removed_from_a_text(ecrf):
    done = ecrf("extract citation --text", "\x1b[1;31mSmith\x1b[0m, J. (2001). A title. Nature, 3(2), 1-5.")
    assert done.rows[0]["text"] == "Smith, J. (2001). A title. Nature, 3(2), 1-5."


def test_a_reference_in_place_of_a_file(ecrf):
    assert ecrf("extract citation", "Smith, J. (2001). A title. Nature, 3(2), 1-5.").failed(1, "no such file", "--text")


@pytest.mark.parametrize("options", ["", "--one-per-line -j 2"])
def test_a_line_that_is_too_long_costs_only_itself(ecrf, options):
    first, second = Path("refs.txt").read_text("utf-8").splitlines()
    Path("long.txt").write_text("\n".join([first, "a" * 300_000, second]), "utf-8")
    assert ecrf(f"extract citation long.txt -o out.jsonl {options}").failed(1, "long.txt:2:", "longer than")
    assert [json.loads(line)["text"] for line in Path("out.jsonl").read_text("utf-8").splitlines()] == [first, second]
    Path("long.txt").write_text("a" * 300_000)
    assert ecrf(f"extract citation long.txt -o out.jsonl {options}").failed(1, "long.txt:1:")
    assert Path("out.jsonl").stat().st_size


def test_an_output_that_cannot_be_written_is_refused_before_any_input_is_read(ecrf):
    assert ecrf("extract citation absent.txt -o no/out.bib").failed(1, "cannot write no/out.bib")
