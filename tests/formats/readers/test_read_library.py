import bz2
import gzip
import json
import lzma
import warnings
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import ecrf
from ecrf.document.text import read_lines
from ecrf.errors import EcrfError, EcrfWarning
from ecrf.formats.items import invert_name, separate_initials
from ecrf.formats.readers import FORMATS, read_library, source

SAMPLES = {
    "bibtex": "@book{a,\n  author = {Müller, Jörg},\n  title = {Études},\n  year = 1999\n}\n",
    "ris": "TY  - BOOK\nID  - a\nAU  - Müller, Jörg\nTI  - Études\nPY  - 1999\nER  - \n",
    "csv": 'id,type,author,title,year\na,book,"Müller, Jörg",Études,1999\n',
    "csl": '[\n{"id": "a", "type": "book", "author": [{"family": "Müller", "given": "Jörg"}],\n'
    '"title": "Études", "issued": {"date-parts": [[1999]]}}\n]\n',
    "jsonl": '{"id": "a", "type": "book", "authors": ["Jörg Müller"], "title": "Études", "year": 1999}\n',
    "dblp": '<dblp>\n<book key="a"><author>Jörg Müller</author><title>Études</title><year>1999</year></book>\n</dblp>',
    "endnote": "%0 Book\n%F a\n%A Müller, Jörg\n%T Études\n%D 1999\n",
    "endnote-xml": "<xml><records>\n<record><rec-number>a</rec-number><ref-type>6</ref-type><contributors><authors>"
    "<author>Müller, Jörg</author></authors></contributors><titles><title>Études</title></titles>"
    "<dates><year>1999</year></dates></record>\n</records></xml>",
    "pubmed": "PMID- a\nFAU - Müller, Jörg\nBTI - Études\nDP  - 1999\n",
    "pubmed-xml": "<PubmedArticleSet>\n<PubmedBookArticle><BookDocument><PMID>a</PMID><Book><AuthorList><Author>"
    "<LastName>Müller</LastName><ForeName>Jörg</ForeName></Author></AuthorList><BookTitle>Études</BookTitle>"
    "<PubDate><Year>1999</Year></PubDate></Book></BookDocument></PubmedBookArticle>\n</PubmedArticleSet>",
    "refworks": "RT Book, Whole\nID a\nA1 Müller,Jörg\nT1 Études\nYR 1999\n",
    "wos": "FN Clarivate Analytics Web of Science\nVR 1.0\nPT B\nAU Müller, Jörg\nTI Études\nPY 1999\nUT a\nER\n\nEF",
}
# What the id of a sample adds to its record.
ID_VALUES = {"pubmed": {"PMID": "a"}, "pubmed-xml": {"PMID": "a"}, "wos": {"custom": {"accession": "a"}}}
TAGGED_AND_XML = ["ris", "pubmed", "endnote", "wos", "refworks", "dblp", "pubmed-xml", "endnote-xml"]
RECORD = {
    **{"type": "book", "author": [{"family": "Müller", "given": "Jörg"}], "title": "Études"},
    "issued": {"date-parts": [[1999]]},
}
SAVED = {
    "plain": str.encode,
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Markdown": lambda text: f"```\n{text}\n```\n".encode(),
    **{module.__name__: lambda text, module=module: module.compress(text.encode()) for module in (gzip, lzma, bz2)},
}
# Entries, and those with a title, an author and a date.
EXPORTS = {
    "asreview_medical.ris": (8, 8, 7, 7),
    "pubmed_gambling.ris": (46, 46, 46, 46),
    "zotero_law.csl.json": (1018, 1018, 782, 991),
    "zotero_vision.bib": (232, 232, 232, 232),
    "zotero_vision.csv": (217, 217, 217, 217),
    "plume/compiler.bib": (90, 90, 90, 90),
    "plume/crossrefs.bib": (916, 916, 0, 916),
    "plume/bibstring-unabbrev.bib": (0, 0, 0, 0),
}
EXTENSIONS = ["jsonl", "json", "bib", "ris", "csv"]


def test_every_format_has_a_sample():
    assert sorted([*SAMPLES, "xlsx"]) == sorted(FORMATS)  # a workbook is not text, and has tests of its own


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("format", SAMPLES)
def test_each_format_is_recognised_however_it_was_saved(read, format, saved):
    library = read(SAVED[saved](SAMPLES[format]))
    assert (library.ids, library.records, library.damages) == (["a"], [RECORD | ID_VALUES.get(format, {})], [])


@pytest.mark.parametrize("name", ["a.txt", "a.ris", "a.xml"])
@pytest.mark.parametrize("preface", ["", "Dear Ann,\nhere are the hits.\n\n"])
@pytest.mark.parametrize("seam", ["\n\n", "\n", "", "\n\nSecond search\n\n"])
@pytest.mark.parametrize("format", TAGGED_AND_XML)
def test_joined_and_misnamed_files_with_a_preface(read, format, seam, preface, name):
    text = SAMPLES[format].replace("PMID- a", "PMID- 7").rstrip()
    library = read(preface + text + seam + text, name)
    assert (library.records, library.damages) == (read(text).records * 2, [])
    assert [entry.original.format for entry in library.entries] == [format] * 2


@pytest.mark.parametrize("format", TAGGED_AND_XML)
def test_extract_points_a_library_to_import(tmp_path, format):
    (tmp_path / "a.txt").write_text(SAMPLES[format], encoding="utf-8")
    with pytest.raises(EcrfError, match="`ecrf db import` reads it"):
        list(read_lines(tmp_path / "a.txt"))


@pytest.mark.parametrize(
    "text",
    [
        *("@book{, year = 1999}", "TY  - BOOK\nPY  - 1999\nER  -", "title,type,year\n,book,1999"),
        *('[{"type": "book", "issued": "1999"}]', '{"type": "book", "year": 1999}'),
        "<dblp><book><year>1999</year></book></dblp>",
    ],
)
def test_an_entry_without_id_title_or_author_is_not_damaged(read, text):
    library = read(text)
    assert (library.ids, library.records, library.damages) == (
        ["1"],
        [{"type": "book", "issued": RECORD["issued"]}],
        [],
    )


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b" \n", "a.bib", "no text in it"),
        (bytes(range(32)) * 9, "a.bib", "binary data"),
        (gzip.compress(SAMPLES["ris"].encode())[:-12], "a.ris.gz", "damaged or cut short"),
        (b"Walsh, A. (2011). Walls.", "a.bib", "no BibTeX entry"),
        (b"Walsh, A. (2011). Walls.", "a.ris", "no RIS record"),
        (b"Walsh, A. (2011). Walls.", "a.nbib", "no PubMed record"),
        (b"<?xml version='1.0'?><modsCollection><mods/>", "a.xml", "<modsCollection>.*DBLP, EndNote and PubMed"),
        (b'<rdf:RDF\n xmlns:rdf="urn:rdf"></rdf:RDF>', "a.rdf", "<rdf:RDF>.*DBLP, EndNote and PubMed"),
        (b"PK\x03\x04xl/", "a.xlsx", "workbook is damaged"),
        (b"---\nreferences:\n- author:\n  - family: Walsh\n", "a.yaml", "no row names a column"),
        (b"Notes\nOn walls\nand ovens\nby us\nAuthors\nA. Walsh\n", "a.txt", "no row names a column"),
    ],
    ids=range(11),
)
def test_a_file_that_is_no_library_gets_one_error(read, content, name, cause):
    with pytest.raises(EcrfError, match=f"{name}: .*{cause}"):
        read(content, name)


def test_a_missing_file_a_folder_and_an_unknown_format_are_refused(tmp_path):
    for path, format, cause in [
        ("gone", None, "no such file"),
        (".", None, "folder|permission"),
        (".", "x", "unknown"),
    ]:
        with pytest.raises(EcrfError, match=cause):
            list(read_library(tmp_path / path, format=format))


@pytest.mark.parametrize("format", SAMPLES)
def test_an_entry_past_the_limit_is_refused(read, monkeypatch, format):
    monkeypatch.setattr(source, "MAX_ENTRY_CHARACTERS", 1000)
    with pytest.raises(EcrfError, match="longer than 1,000 characters"):
        read(SAMPLES[format].replace("Études", "x" * 3_000_000))


@pytest.mark.parametrize("format", SAMPLES)
@given(at=st.integers(0, 150), cut=st.integers(0, 9), inserted=st.text('@{}[]()<>"\\,;=#%&$-\n\x00 a1é'))
@example(at=13, cut=1, inserted="\x00")  # in BibTeX, this is inside the name "author"
def test_any_edit_gives_entries_damage_or_one_error(read, format, at, cut, inserted):
    text = SAMPLES[format]
    with suppress(EcrfError), warnings.catch_warnings(action="ignore", category=EcrfWarning):
        for record in read(text[:at] + inserted + text[at + cut :], format=format).records:
            assert all(record.values())
            assert "\\u0000" not in json.dumps(record).replace("\\\\", "")


@pytest.mark.parametrize(
    ("name", "key"), [*((f"sh{control}elf", "shelf") for control in "\x00\x07\x7f\x9f"), ("\x00", "unnamed")]
)
@pytest.mark.parametrize(
    "text",
    [
        "@book{a, title = {Walls}, NAME = {B4}}",
        "TY  - BOOK\nTI  - Walls\nN1  - custom.NAME: B4\nER  -",
        "title,container-title,publisher-place,extra,NAME\nWalls,,,,B4",
        '[{"title": "Walls", "custom": {"NAME": "B4"}}]',
        '{"title": "Walls", "NAME": "B4"}',
    ],
    ids=["bibtex", "ris", "csv", "csl", "jsonl"],
)
def test_control_characters_are_removed_from_the_name_of_an_unknown_field(read, text, name, key):
    assert read(text.replace("NAME", name)).records[0]["custom"] == {key: "B4"}


@pytest.fixture(scope="module")
def exports(data, read_file):
    folder = data / "references" / "exports"
    with warnings.catch_warnings(action="error", category=EcrfWarning):
        paths, companions = folder.rglob("*.*"), sorted(folder.glob("plume/*.bib"))
        return {path.relative_to(folder).as_posix(): read_file(path, companions=companions) for path in paths}


def test_every_real_export_comes_in_whole(exports):
    assert [library.damages for library in exports.values()] == [[]] * len(EXPORTS)
    counts = {
        name: (
            len(library.records),
            *(sum(key in one for one in library.records) for key in ("title", "author", "issued")),
        )
        for name, library in exports.items()
    }
    assert counts == EXPORTS


@pytest.fixture
def written_and_read(read_file, tmp_path):
    def written_and_read(records, extension):
        objects = [ecrf.Object(id=1, kind="paper", record=record, mentions=(), provenance={}) for record in records]
        ecrf.write(objects, tmp_path / f"out.{extension}")
        library = read_file(tmp_path / f"out.{extension}")
        assert library.damages == []
        return library.records

    return written_and_read


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize(
    "title", ["Reading DNA", '=50% of {R&D}, "a_b" \\ ~ <i> $5; Part: 2', "读 DNA", "--x ``y'' ---"]
)
def test_an_own_export_comes_back_the_same(written_and_read, article, extension, title):
    record = article | {"title": title, "abstract": "Aims: few; see below", "language": "en"}
    assert written_and_read([record], extension) == [record]


@pytest.mark.parametrize("extension", ["csv", "ris"])
def test_custom_values_stay_apart_from_the_others(written_and_read, article, extension):
    custom = {"Date added": "2021-03-18", "shelf": "B4; Row: 2", "language": "Old Norse"}
    record = article | {"event-title": "Milling; Part: 2", "note": "Signed", "custom": custom}
    assert written_and_read([record], extension) == [record]


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("ends", [[[1990], [1992]], [[1990, 11], [1991, 2]], [[1990, 5, 30], [1990, 6, 2]]])
def test_a_range_of_dates_keeps_its_end(written_and_read, article, extension, ends):
    record = article | {"issued": {"date-parts": ends}}
    assert written_and_read([record], extension) == [record]


def essentials(record):
    """What identifies a work, less the differences that docs/formats.md lists."""
    names = [invert_name(separate_initials(name)) for role in ("author", "editor") for name in record.get(role, [])]
    dates = record.get("issued", {}).get("date-parts")
    return [record["title"], names, dates, *map(record.get, ("volume", "page", "publisher"))]


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_real_libraries_survive_an_export(written_and_read, exports, extension):
    records = [record for library in exports.values() for record in library.records]
    pairs = zip(map(essentials, records), map(essentials, written_and_read(records, extension)), strict=True)
    # One name has given names as its suffix, which only JSON can tell from other uses of commas.
    expected = [["Hobsbawm, Hobsbawm, Eric J."]] * ("json" not in extension)
    assert [[name for name in old[1] if name not in new[1]] for old, new in pairs if old != new] == expected


@pytest.mark.parametrize("extension", ["bib", "ris", "csv", "json"])
@pytest.mark.parametrize("key", ["2004A&A...418..989N", "müller2004", "王2004"])
def test_a_library_key_survives_an_export(tmp_path, key, extension):
    (tmp_path / "in.bib").write_text(f"@book{{{key}, title = {{Peat}}}}", encoding="utf-8")
    with ecrf.Database(":memory:") as first, ecrf.Database(":memory:") as second:
        first.import_file(tmp_path / "in.bib")
        first.export(tmp_path / f"out.{extension}")
        second.import_file(tmp_path / f"out.{extension}")
        assert second.get(1).mentions[0].id == key


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("container", [{}, {"container-title": "Mills"}])
def test_the_rarer_keys_come_back_the_same(written_and_read, extension, container):
    record = {"type": "paper-conference", "title": "Walls", "publisher": "Wiley and Sons", "publisher-place": "A and B"}
    record |= {"container-author": [{"family": "Reed", "given": "A."}, {"family": "Oake", "given": "B."}], **container}
    keys = "event-title event-place title-short container-title-short call-number number-of-volumes section source"
    record |= {key: f"X{number}" for number, key in enumerate(keys.split())}
    assert written_and_read([record], extension) == [record]


@pytest.mark.parametrize("text", ["@book{a, author = {King Jr., M. L.}}", "TY  - BOOK\nAU  - King Jr., M. L."])
def test_a_suffix_beside_the_family_name(read, text):
    assert read(text).records[0]["author"] == [{"family": "King", "given": "M. L.", "suffix": "Jr."}]
