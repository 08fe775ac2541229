import random
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf import EcrfError
from ecrf.document.office.reader import read_manuscript
from tests.document.office import writer
from tests.document.office.writer import SAMPLES, TYPES, archive, docx, odt, paragraph


@pytest.mark.parametrize("file_type", TYPES)
def test_what_libreoffice_wrote(file_type):
    manuscript = read_manuscript(SAMPLES / f"libreoffice.{file_type}", None)
    lines = manuscript.to_text().split("\n\n")
    assert lines[1] == "Annabel Oake1* and Tomasz Żuraw2"
    assert lines[7] == "A box of text."
    assert lines[10:15] == [
        "[1] E. Brandt and Ł. Sęk. Light-traps and β-carotene in nocturnal insects. Moth Letters, 12(3):45–67, 1999.",
        "[2] C. Finch. Wings of the Coast. Fjord Press, 2001.",
        "[3] И. Петров. Бабочки у маяка. Вестник энтомологии, 7:1–9, 2010. https://example.org/moths",
        "Table 1. Counts by study, 1921–2010.",
        "Brandt and Sęk, 1999\tNorthwick\t412",
    ]
    assert [(note.mark, note.is_endnote) for note in manuscript.notes] == [*((m, False) for m in "*12"), ("i", True)]
    assert lines[-4] == "* Corresponding author: ann@northwick.example.org"
    formats = {piece.text: piece.format for paragraph in manuscript.paragraphs for piece in paragraph.pieces}
    title = formats[lines[0]]
    assert (title.size, title.bold, title.align) == (18, True, 0.5)
    assert formats["Moth Letters"].italic
    assert formats["https://example.org/moths"].link == "https://example.org/moths"
    assert manuscript.paragraphs[2].pieces[0].format.raised
    assert manuscript.paragraphs[9].format.heading == 1
    assert sum("Cordélia" in field.code for field in manuscript.fields) == 1


@given(st.lists(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"], exclude_characters="‑")), max_size=4))
def test_any_text_comes_back(lines):
    for file_type in TYPES:
        assert [each.text for each in read_manuscript(writer.plain(file_type, lines), None).paragraphs] == lines


@pytest.mark.parametrize("file_type", TYPES)
def test_a_start_is_read_without_the_rest(file_type):
    data = writer.plain(file_type, ["Moths"] * 20_000)
    assert 10 <= len(read_manuscript(data, None, max_paragraphs=10).paragraphs) < 4000


def with_flag(data):
    at = data.rindex(b"PK\x01\x02") + 8
    return data[:at] + b"\x01" + data[at + 1 :]


def with_doctype(declarations):
    xml = f'<!DOCTYPE d [{declarations}]><w:document xmlns:w="w"><w:p><w:t>&e9;</w:t></w:p></w:document>'
    return archive({"word/document.xml": xml})


LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
REFUSED = {
    "empty": (b"", "is empty"),
    "text": (b"A. Oake. Moths. 1999.", "name it .txt"),
    "old": (b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted, or is an old .doc"),
    "other archive": (archive({"a.txt": "a"}), "unpack it"),
    "workbook": (archive({"_rels/.rels": writer.relations({"officeDocument": "a"}), "a": "<workbook/>"}), "workbook"),
    "spreadsheet": (archive({"content.xml": "<a><body><spreadsheet/></body></a>"}), "spreadsheet"),
    "cut archive": (docx(paragraph("Moths"))[:-30], "damaged or cut short"),
    "cut xml": (docx("<w:p>"), "damaged or cut short"),
    "lost notes": (docx(paragraph(writer.note_mark(1))), "damaged or cut short"),
    "cut rtf": (rb"{\rtf1 Moths", "damaged or cut short"),
    "zip password": (with_flag(docx(paragraph("Moths"))), "encrypted"),
    "odt password": (odt("", **{"META-INF/manifest.xml": "<manifest:encryption-data/>"}), "encrypted"),
    "bzip2": (archive({"word/document.xml": "<a/>"}, zipfile.ZIP_BZIP2), "unusual method"),
    "entities": (with_doctype(LAUGHS), "DTD|damaged"),
    "outside entity": (with_doctype('<!ENTITY e9 SYSTEM "absent.txt">'), "DTD"),
    "deep docx": (docx("<w:sdt>" * 300 + "</w:sdt>" * 300), "nested more than 256"),
    "deep odt": (odt("<text:p>" * 100_000), "nested more than 256"),
    "deep rtf": (rb"{\rtf1" + b"{" * 100_000, "nested more than 256"),
}


@pytest.mark.parametrize(("data", "cause"), REFUSED.values(), ids=REFUSED)
@pytest.mark.parametrize("max_paragraphs", [None, 10])
def test_a_bad_file_gets_one_line(data, cause, max_paragraphs):
    with pytest.raises(EcrfError, match=rf"^a\.docx: .*({cause}).*$"):
        read_manuscript(data, "a.docx", max_paragraphs=max_paragraphs)


def test_nesting_below_the_limit_is_read():
    for data in (
        docx("<w:sdt>" * 250 + paragraph("Moths") + "</w:sdt>" * 250),
        odt("<text:list>" * 250 + "<text:p>Moths</text:p>" + "</text:list>" * 250),
        odt("<draw:text-box>" * 250 + "<text:p>Moths</text:p>" + "</draw:text-box>" * 250),
        rb"{\rtf1" + b"{" * 255 + b"Moths" + b"}" * 256,
    ):
        assert read_manuscript(data, None).to_text() == "Moths"


@pytest.mark.parametrize(
    ("limit", "file_type", "cause"),
    [
        ("archive.MAX_MANUSCRIPT_BYTES", "docx", "unpacks to over"),
        ("manuscript.MAX_MANUSCRIPT_TAGS", "odt", "over 1,000 tags"),
        ("manuscript.MAX_MANUSCRIPT_TAGS", "rtf", "over 1,000 tags or control words"),
        *(("manuscript.MAX_MANUSCRIPT_PARAGRAPHS", file_type, "over 1,000 paragraphs") for file_type in TYPES),
        ("reader.MAX_RTF_BYTES", "rtf", "has more than"),
    ],
)
def test_limits(monkeypatch, limit, file_type, cause):
    monkeypatch.setattr(f"ecrf.document.office.{limit}", 1000)
    assert read_manuscript(writer.plain(file_type, ["Moths"]), None).to_text() == "Moths"
    with pytest.raises(EcrfError, match=cause):
        read_manuscript(writer.plain(file_type, ["Moths"] * 1001), None)


@pytest.mark.parametrize(("megabytes", "cause"), [(11, "too long"), (80, r"unpacks to over 7\d MB")])
def test_a_small_archive_cannot_unpack_without_bound(megabytes, cause):
    with pytest.raises(EcrfError, match=cause):
        read_manuscript(archive({"word/document.xml": b"<a>" + b"a" * (megabytes << 20) + b"</a>"}), None)


@pytest.mark.parametrize("file_type", TYPES)
def test_changed_bytes_raise_no_other_error(file_type):
    rng, whole, outcomes = random.Random(0), (SAMPLES / f"libreoffice.{file_type}").read_bytes(), set()
    for _ in range(25):
        data = bytearray(whole)
        data[rng.randrange(len(data))] = rng.choice(b"{}\\\0\xff9-")
        try:
            outcomes.add(type(read_manuscript(bytes(data), None).to_text()))
        except EcrfError:
            outcomes.add(EcrfError)
    assert outcomes == {str, EcrfError}
