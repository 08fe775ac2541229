"""Compares TEI with the records that it was written from: as grobid-tei-xml reads it, and as TEI's schema wants it."""

import re
from xml.etree import ElementTree

from ecrf.formats.items import NAME_KEYS, as_text, date_parts, split_keywords, split_pages, year_of

TEI = "{http://www.tei-c.org/ns/1.0}"
# The orders that TEI P5 allows, of the children that ecrf writes.
_CHILDREN = {
    "teiCorpus": "teiHeader (TEI )+",
    "TEI": "teiHeader text ",
    "teiHeader": "fileDesc encodingDesc (profileDesc )?",
    "fileDesc": "titleStmt publicationStmt sourceDesc ",
    "listBibl": "(biblStruct )+",
    "biblStruct": "(analytic )?monogr (note |ptr |citedRange )*",
    "analytic": "(title |author |idno )*",
    "monogr": "((title |idno )+(author |editor |meeting |respStmt )*)?(edition )?imprint (extent )*",
    "imprint": "(publisher |pubPlace |biblScope |date )+",
    "respStmt": "resp (persName |orgName |name )",
}
_SAME = {
    **{"volume": "volume", "issue": "issue", "publisher": "publisher", "series_title": "collection-title"},
    **{"doi": "DOI", "pmid": "PMID", "pmcid": "PMCID", "issn": "ISSN"},
}


def parse(text):
    """Parse TEI whose elements must be in the schema's order, and drop the namespace from their tags."""
    root = ElementTree.fromstring(text.encode())
    for element in root.iter():
        element.tag = element.tag.removeprefix(TEI)
    for element in root.iter():
        children = "".join(f"{child.tag} " for child in element)
        assert re.fullmatch(_CHILDREN.get(element.tag, ".*"), children), (element.tag, children)
    return root


def list_missing(element, record):
    """List the values of a record that are neither in an element's text nor in its attributes."""
    held = " ".join([*element.itertext(), *(value for each in element.iter() for value in each.attrib.values())])
    words = " ".join(f"{''.join(element.itertext())} {held}".split())
    return [text for text in _list_texts(record) if as_text(text) not in words]


def _list_texts(record):
    for key, value in record.items():
        if key == "keyword":
            yield from split_keywords(value)
        elif key == "custom":
            yield from _list_texts(value)
        elif key in NAME_KEYS and isinstance(value, list):
            yield from (text for name in value for text in _list_texts(name))
        else:
            yield from value if isinstance(value, list) else [value]


def compare(biblio, record):
    """Assert that what grobid-tei-xml has read is what the record says."""
    assert {name: getattr(biblio, name) or None for name in _SAME} == {name: record.get(_SAME[name]) for name in _SAME}
    assert biblio.arxiv_id == record.get("custom", {}).get("arxiv")
    if title := record.get("title"):
        assert biblio.title == title
    if container := record.get("container-title"):  # With no other title, the parser takes a book's for the work's.
        assert container == (biblio.journal or biblio.book_title or biblio.title)
    issued = record.get("issued")
    assert list(map(int, re.findall(r"\d+", biblio.date or ""))) == (
        date_parts(issued) or list(map(int, year_of(issued).split()))
    )
    assert (biblio.pages or "") == "-".join(filter(None, split_pages(record.get("page", ""))))
    assert biblio.url == record.get("URL") or (biblio.doi and "doi.org/" in record["URL"])
    assert biblio.note == record.get("note")
    for people, names in ((biblio.authors, record.get("author", [])), (biblio.editors or [], record.get("editor", []))):
        assert len(people) == len(names)
        for person, name in zip(people, names, strict=True):
            assert person.surname == (name.get("family") or name["literal"])
            assert " ".join(filter(None, (person.given_name, person.middle_name))) == name.get("given", "")
            assert person.full_name.endswith(name.get("suffix", ""))
            assert person.email == name.get("email", [None])[0]
            if "affiliation" in name:
                place, affiliation = person.affiliation.address, name["affiliation"][0]
                assert affiliation.startswith(person.affiliation.institution)
                assert affiliation.endswith(place.addr_line if place else person.affiliation.institution)
