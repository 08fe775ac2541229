from pathlib import Path

import pytest

from tests.formats.writers.tei.checks import parse

HEADER = "Counting Moths by the Light of Porch Lamps\nAnn Oake and Maria Lind\nLund University, Lund, Sweden\n"


def count_entries(name):
    return len(parse(Path(name).read_text("utf-8")).findall(".//biblStruct"))


def test_the_commands_write_it(ecrf):
    assert ecrf("extract citation refs.txt --db a.db --save -o a.tei.xml").status == 0
    assert ecrf("db export a.db -o b.tei").status == ecrf("db export a.db -o a.bib").status == 0
    assert ecrf("dedupe a.bib -f tei -o c.xml").status == 0
    assert list(map(count_entries, ["a.tei.xml", "b.tei", "c.xml"])) == [2, 2, 2]
    assert ecrf("extract homepage refs.txt -f tei").failed(2, "only papers")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("inputs", "name"), [("citation refs.txt", "a.txt"), ("header a.md b.md", "a.tei.xml")])
def test_it_is_refused_as_input(ecrf, inputs, name, encoding):
    for each in ("a.md", "b.md"):
        Path(each).write_text(HEADER)
    Path(name).write_text(ecrf(f"extract {inputs} -f tei").out, encoding, newline="\r\n")
    for command in ("extract citation", "extract header", "train citation -o m.ecrf", "db import a.db", "dedupe"):
        outcome = ecrf(command, name)
        assert (outcome.status, outcome.out) == (1, "")
        assert f"{name}: this is TEI, which ecrf writes but does not read" in outcome.errors[0]
