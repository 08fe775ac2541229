import codecs
import gzip
import io
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf import EcrfError
from ecrf.document.text import read_lines
from ecrf.limits import MAX_BLOCK_CHARACTERS

LINES = ["Müller, K. (2011). “Über Größen” – ein Überblick.", "", "  Peña, J. Café society."]
CHUNK = 1 << 16


def read(content, **options):
    return list(read_lines(io.BytesIO(content), name="in.txt", **options))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be"), ("", "cp1252")],
)
@pytest.mark.filterwarnings("ignore:.*read as cp125")
def test_usual_ways_of_saving_read_alike(mark, encoding, newline):
    assert read((mark + newline.join(LINES)).encode(encoding)) == LINES
    assert read((mark + newline.join(LINES) + newline).encode(encoding)) == LINES


@pytest.mark.parametrize(("text", "encoding"), [("Иванов И. И.", "cp1251"), ("山田太郎", "shift_jis"), ("é", "utf-32")])
def test_a_named_encoding(text, encoding):
    assert read(text.encode(encoding), encoding=encoding) == [text]


@pytest.mark.parametrize("shift", range(6))
@pytest.mark.parametrize(("encoding", "tail"), [("utf-8", "𝒜é\r\nz"), ("utf-16", "𝒜é\r\nz"), ("cp1252", "éé\r\nz")])
@pytest.mark.filterwarnings("ignore:.*read as cp125")
def test_a_chunk_may_end_inside_a_character_or_a_line_end(encoding, tail, shift):
    text = "a" * (CHUNK // (2 if encoding == "utf-16" else 1) - shift) + tail
    assert read(text.encode(encoding)) == text.split("\r\n")


@given(st.lists(st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufeff"))))
def test_any_utf8_round_trips(lines):
    lines = ["first", *lines]
    assert read("".join(f"{line}\n" for line in lines).encode()) == lines


def test_joined_files_lose_each_byte_order_mark():
    assert read(2 * (codecs.BOM_UTF8 + b"a\n")) == ["a", "a"]


def test_lines_come_before_the_stream_is_used_up_and_it_stays_open():
    stream = io.BytesIO(b"line\n" * 100_000)
    lines = read_lines(stream)
    assert next(lines) == "line"
    assert stream.tell() <= 2 * CHUNK
    lines.close()
    assert not stream.closed


REFUSED = {
    "empty": (b"", "no text"),
    "blank": (codecs.BOM_UTF8 + b" \r\n\t", "no text"),
    "pdf": (b"%PDF-1.7\nplain enough", "a PDF"),
    "pdf after junk": (b"junk\n%PDF-1.4\n", "a PDF"),
    "docx": (b"PK\x03\x04word", "docx"),
    "manuscript": (b"PK\x03\x04" + bytes(26) + b"word/document.xml", "a manuscript; `ecrf extract citation`"),
    "rtf": (rb"{\rtf1 text}", "RTF"),
    "picture": (b"\x89PNG\r\n", "a picture.*OCR"),
    "zotero": (b"SQLite format 3\0", "a database"),
    "nbib": (b"\r\nPMID- 123\r\nTI  - Walls", "PubMed.*`ecrf db import`"),
    "endnote": ("%0 Book\n%T Walls".encode("utf-16"), "EndNote.*`ecrf db import`"),
    "science": (codecs.BOM_UTF8 + b"FN Clarivate Analytics Web of Science\nVR 1.0", "Web of Science.*`ecrf db import`"),
    "refworks": (b"RT Book, Whole\r\nA1 Walsh,A.", "RefWorks.*`ecrf db import`"),
    "ris": (b"TY  - BOOK\nTI  - Walls", "ecrf db import"),
    "bibtex": (b"% Encoding: UTF-8\n\n@Book{walsh2011,\n", "ecrf db import"),
    "utf-32": ("Wällé".encode("utf-32"), "--encoding"),
    "gzip": (gzip.compress(b"text"), "compressed"),
    "noise": (random.Random(0).randbytes(4000), "binary"),
    "nul": (b"a\0b\0\0c", "binary"),
    "long line": (b"a\n" + b"x" * (MAX_BLOCK_CHARACTERS + 1), "2: the line is longer"),
}


@pytest.mark.parametrize(("content", "cause"), REFUSED.values(), ids=REFUSED)
def test_what_is_not_text_is_refused_by_name(content, cause):
    with pytest.raises(EcrfError, match=f"^in.txt:.*{cause}"):
        read(content)


@pytest.mark.parametrize("line", ["RT Jones, A Lee. Walls.", "PT Lee. Walls.", "@walsh (2011). A post.", "PMID: 123"])
def test_a_reference_may_start_as_a_tag_does(line):
    assert read(f"{line}\nAB Cole. Ovens.".encode())[0] == line


def test_a_reference_may_mention_the_pdf_signature():
    assert read(b"Adobe. The %PDF-1.7 header.") == ["Adobe. The %PDF-1.7 header."]


def test_wrong_paths_streams_and_encodings(tmp_path):
    with pytest.raises(EcrfError, match="absent: no such file"):
        list(read_lines(tmp_path / "absent"))
    with pytest.raises(EcrfError, match=r"folder|permission"):
        list(read_lines(tmp_path))
    with pytest.raises(EcrfError, match="binary mode"):
        list(read_lines(io.StringIO("text")))
    for name in ("klingon", "base64"):
        with pytest.raises(EcrfError, match="unknown encoding"):
            read(b"text", encoding=name)


def test_a_stray_nul_is_dropped():
    assert read(b"Walls\0 and ovens.\nMills.") == ["Walls and ovens.", "Mills."]


@pytest.mark.parametrize(
    "line",
    [
        "\x1b[1;31mSmith\x1b[0m, J. [2001]",
        "\x1b[01;31m\x1b[KSmith\x1b[m\x1b[K, J. [2001]",
        "\x1b[38:5:208mSmith\x1b(B\x1b[m, J. [2001]",
        "\x1b]8;;https://example.org\x1b\\Smith\x1b]8;;\x07, J. [2001]",
    ],
)
def test_terminal_codes_are_not_text(line):
    assert read(f"{line}\n{line}".encode()) == ["Smith, J. [2001]"] * 2
