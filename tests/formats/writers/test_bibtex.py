import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from pybtex.database import parse_string

from ecrf.formats.writers.bibtex import render_records

MACROS = {"backslash": "\\", "braceleft": "{", "braceright": "}", "asciitilde": "~", "asciicircum": "^"}
MACROS |= {"less": "<", "greater": ">"}


def read_back(*records):
    return list(parse_string("".join(render_records(records)), "bibtex").entries.values())


def typeset(value):
    """What TeX prints. A special character that is not escaped fails."""

    def token(match):
        assert not match[3], value
        return MACROS[match[1]] if match[1] else match[2] or ""

    return re.sub(r"\{\\text([a-z]+)\}|\\([&%$#_])|[{}]|([\\&%$#_~^])", token, value)


def test_an_article(article):
    [entry] = read_back(article)
    assert (entry.type, entry.key) == ("article", "vanderberg1999reading")
    assert dict(entry.fields) == {
        "title": "Reading {DNA}",
        "journal": "Nature",
        "year": "1999",
        "month": "April",
        "date": "1999-04-25",
        "volume": "12",
        "number": "3",
        "pages": "45--67",
        "doi": "10.1000/a_b",
        "url": article["URL"],
        "eprint": "1706.03762",
        "archiveprefix": "arXiv",
    }
    berg, king, agency = entry.persons["author"]
    assert (berg.first_names, berg.prelast_names, berg.last_names) == (["Zoë"], ["van", "der"], ["Berg"])
    assert (king.last_names, king.lineage_names, king.first_names) == (["King"], ["Jr."], ["M."])
    assert (agency.first_names, agency.last_names) == ([], ["{Food and Drug Administration}"])


@pytest.mark.parametrize(
    ("record", "entry_type", "fields"),
    [
        ({"type": "paper-conference", "container-title": "C"}, "inproceedings", {"booktitle": "C"}),
        (
            {"type": "chapter", "container-title": "C", "publisher": "P"},
            "incollection",
            {"booktitle": "C", "publisher": "P"},
        ),
        ({"type": "thesis", "publisher": "U"}, "phdthesis", {"school": "U"}),
        ({"type": "thesis", "genre": "M.Sc. thesis"}, "mastersthesis", {"type": "M.Sc. thesis"}),
        ({"type": "report", "publisher": "U", "number": 7}, "techreport", {"institution": "U", "number": "7"}),
        ({"type": "report", "issue": "1", "number": "7"}, "techreport", {"issue": "1", "number": "7"}),
        ({"type": "article-journal", "issue": "1", "number": "e7"}, "article", {"number": "1", "eid": "e7"}),
        ({"type": "webpage", "container-title": "Site", "PMID": "1"}, "misc", {"howpublished": "Site", "pmid": "1"}),
        ({"issued": {"literal": "n.d."}, "custom": {"9 a=b": "c"}}, "misc", {"year": "n.d.", "ab": "c"}),
        (
            {"custom": {"year": "x"}, "year": "y", "issued": {"date-parts": [[1]]}},
            "misc",
            {"year": "1", "year-": "y", "custom-year": "x"},
        ),
    ],
)
def test_fields_follow_the_type(record, entry_type, fields):
    [entry] = read_back(record)
    assert (entry.type, dict(entry.fields)) == (entry_type, fields)


@pytest.mark.parametrize(
    ("family", "given", "initials"),
    [("Watson", "JD", ["J.", "D."]), ("Watson", "J.D.", ["J.", "D."]), ("LEE", "ANN", ["ANN"]), ("Li", "Bo", ["Bo"])],
)
def test_glued_initials_are_parted(family, given, initials):
    [entry] = read_back({"author": [{"family": family, "given": given}]})
    assert entry.persons["author"][0].bibtex_first_names == initials


@given(st.text('ab AB,@"=\\{}&%$#_~^<>é\n', min_size=1).filter(str.strip))
@example("}, note = {x}}\n@misc{evil, title = {\\input{secret}")
@example("Smith AND Jones, and Co, Ltd, Inc")
def test_any_text_stays_text(text):
    people = [{"family": text, "given": text}, {"literal": text}]
    first, second = read_back({"title": text, "note": text, "URL": text, "author": people}, {"title": "Next"})
    assert typeset(first.fields["title"]) == typeset(first.fields["note"]) == " ".join(text.split())
    assert not set(first.fields["url"]) & set("\\{}")
    assert len(first.persons["author"]) == 2
    assert dict(second.fields) == {"title": "Next"}


def test_biblatex_finds_its_own_fields_and_one_publisher():
    record = {"type": "chapter", "container-title": "C", "publisher": "Wiley and Sons", "publisher-place": "Sandy Hook"}
    record |= {"event-title": "E", "event-place": "P", "number-of-volumes": "2", "container-title-short": "S"}
    [entry] = read_back(record | {"container-author": [{"family": "Reed", "given": "A."}, {"literal": "Mills Ltd"}]})
    assert dict(entry.fields) == {
        **{"booktitle": "C", "publisher": "Wiley {and} Sons", "address": "Sandy Hook", "eventtitle": "E"},
        **{"venue": "P", "volumes": "2", "shortjournal": "S", "bookauthor": "Reed, A. and {Mills Ltd}"},
    }
