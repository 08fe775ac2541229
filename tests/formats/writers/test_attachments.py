"""A header's entry links to its file, as JabRef and Zotero read such links."""

import io
import os
from dataclasses import replace
from pathlib import Path

import pytest

import ecrf
from ecrf.formats.writers import bibtex, ris
from tests.database.invented import cited, header


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.mkdir("papers")
    Path("papers/a.pdf").touch()


@pytest.mark.parametrize(
    ("output", "link"), [("a.bib", "papers/a.pdf"), ("papers/a.bib", "a.pdf"), ("out/a.bib", "../papers/a.pdf")]
)
def test_a_relative_path_starts_from_the_library(output, link):
    os.mkdir("out")
    ecrf.write(header(1, [], "./papers/a.pdf"), output)
    assert f"file = {{{link}}}" in Path(output).read_text()


@pytest.mark.parametrize("spell", [str, os.path.abspath])
def test_a_stream_gets_the_path_as_it_was_given(spell):
    ecrf.write(header(1, [], spell("papers/a.pdf")), text := io.StringIO(), format="ris")
    assert f"L1  - {spell('papers/a.pdf')}\r\n" in text.getvalue()


def test_references_corrections_and_streams_have_no_link():
    own = header(1, [], "papers/a.pdf")
    others = [replace(own, source="-"), replace(own, source="pasted"), replace(own, corrected=True)]
    ecrf.write([*others, cited(2, source=own.source)], text := io.StringIO(), format="bibtex")
    assert "file =" not in text.getvalue()


@pytest.mark.parametrize(
    ("files", "field"),
    [
        ("/a/50%_b  c.pdf; /d.docx", "/a/50%_b  c.pdf;/d.docx"),
        ("/a/Mills: a history.pdf", r":/a/Mills\: a history.pdf:PDF"),
        ("/a/Reed; Hale.odt", r":/a/Reed\; Hale.odt:"),
        (r"C:\Papers\a.PDF", r":C\:\\Papers\\a.PDF:PDF"),
        ("/a/{b} c}.pdf", "/a/{b} c%7D.pdf"),
    ],
)
def test_bibtex_escapes_what_parts_its_links(files, field):
    assert f"file = {{{field}}}," in "".join(bibtex.render_records([{"custom": {"file": files}}]))


def test_ris_writes_a_url_for_a_path_that_a_line_would_change():
    assert "L1  - a%20%20b.pdf\r\nL1  - c d.pdf" in "".join(
        ris.render_records([{"custom": {"file": "a  b.pdf; c d.pdf"}}])
    )
