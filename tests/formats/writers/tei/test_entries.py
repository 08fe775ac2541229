import pytest
from grobid_tei_xml import parse_citation_xml
from hypothesis import given
from hypothesis import strategies as st

from ecrf.formats.items import CSL_TYPES, NAME_KEYS, TEXT_KEYS
from ecrf.formats.writers.tei.entries import render_entry
from tests.formats.writers.tei.checks import compare, list_missing, parse

CHAPTER = {
    "type": "chapter",
    "citation-number": "12",
    "author": [
        {"family": "van Dam", "given": "Anna Maria Lou", "suffix": "Jr."},
        {"literal": "World Health Organization"},
        {"literal": "王小明"},
    ],
    "editor": [{"family": "Reed", "given": "D."}],
    "translator": [{"family": "Lind", "given": "M."}, {"literal": "Fen Translation Service"}],
    "title": 'Peat & <b>"its"</b> uses',
    "container-title": "Fuels of the North",
    "collection-title": "Fen Studies",
    "edition": "2",
    "publisher": "Fen Press",
    "publisher-place": "Ely",
    "issued": {"date-parts": [[1999, 5, 3]]},
    "accessed": {"date-parts": [[2020, 1]]},
    "volume": "3",
    "page": "311-8",
    "locator": "315",
    "number-of-volumes": "4",
    "DOI": "10.1000/a<b>",
    "ISBN": "978-3-16-148410-0",
    "URL": 'https://example.org/?a=1&b="2"',
    "note": "Reprinted",
    "custom": {"arxiv": "1706.03762", "et-al": "author", "shelf mark": ["QX 12", "QX 13"]},
}


def test_each_value_has_its_element():
    entry = parse(render_entry(CHAPTER, 7))
    assert list(entry.attrib.values()) == ["b7", "chapter", "12"]
    expected = {
        "analytic/title[@level='a'][@type='main']": CHAPTER["title"],
        "analytic/author/persName/forename[@type='middle']": "Maria Lou",
        "analytic/author/persName/genName": "Jr.",
        "analytic/author[2]/orgName": "World Health Organization",
        "analytic/author[3]/orgName": None,
        "monogr/title[@level='m']": "Fuels of the North",
        "monogr/title[@level='s']": "Fen Studies",
        "monogr/idno[@type='ISBN']": "978-3-16-148410-0",
        "monogr/respStmt[resp='translator']/persName/surname": "Lind",
        "monogr/edition": "2",
        "monogr/imprint/pubPlace": "Ely",
        "monogr/imprint/biblScope[@from='311'][@to='318']": "311-8",
        "monogr/extent/measure[@unit='volume']": "4",
        "note[@type='accessed']/date[@when='2020-01']": "2020-01",
        "note[@type='shelf_mark']": "QX 12; QX 13",
        "citedRange": "315",
    }
    assert {path: entry.findtext(path) for path in expected} == expected
    assert list_missing(entry, CHAPTER) == []


def test_a_client_reads_the_record_and_takes_no_translator_for_an_editor():
    biblio = parse_citation_xml(render_entry(CHAPTER))
    compare(biblio, CHAPTER)
    assert (biblio.book_title, biblio.journal, biblio.institution) == ("Fuels of the North", None, None)


def test_a_work_that_stands_alone_has_no_analytic_part():
    record = {"type": "thesis", "title": "Peat", "author": [{"literal": "Oake"}], "publisher": "Ely University"}
    entry = parse(text := render_entry(record))
    assert (entry.find("analytic"), entry.findtext("monogr/title[@level='m']")) == (None, "Peat")
    assert parse_citation_xml(text).institution == "Ely University"


@pytest.mark.parametrize(
    ("issued", "attributes", "text"),
    [
        ({"date-parts": [[1999]]}, {"when": "1999"}, "1999"),
        ({"date-parts": [["1999", "5"]]}, {"when": "1999-05"}, "1999-05"),
        ({"date-parts": [[1999], [2001, 2]]}, {"when": "1999", "from": "1999", "to": "2001-02"}, "1999/2001-02"),
        ({"date-parts": [[850]]}, {"when": "0850"}, "850"),
        ({"date-parts": [[-380]]}, {"when": "-0380"}, "-380"),
        ({"literal": "about 1850 <?>"}, {"when": "1850"}, "about 1850 <?>"),
        ({"literal": "no date"}, {}, "no date"),
        (None, {}, None),
    ],
)
def test_dates(issued, attributes, text):
    date = parse(render_entry({"issued": issued})).find("monogr/imprint/date")
    assert (date.attrib, date.text) == ({"type": "published", **attributes}, text)


def test_an_authors_details_and_those_of_no_author():
    author = {
        "family": "Oake",
        "given": "Ann",
        "affiliation": ["Fen College, Ely, England", "Peat Board"],
        "address": ["Ely, England", "1 Mill Lane"],
        "email": ["oake@example.org"],
        "orcid": ["0000-0002-1825-0097"],
        "url": ["https://example.org/oake"],
    }
    record = {"author": [author], "affiliation": ["Peat Board", "Moth Trust"], "email": ["desk@example.org"]}
    entry = parse(text := render_entry(record))
    assert ["".join(each.itertext()) for each in entry.iter("affiliation")] == [*author["affiliation"], "Moth Trust"]
    assert [each.text for each in entry.iter("addrLine")] == author["address"]
    assert list_missing(entry, record) == []
    compare(biblio := parse_citation_xml(text), record)
    assert (biblio.authors[0].orcid, biblio.authors[0].affiliation.institution) == (author["orcid"][0], "Fen College")


def test_forbidden_characters_are_replaced_and_the_others_kept():
    text = render_entry({"title": "a\x00b\x0cc\ud800d\uffffe\x85f\rg\th]]>"})
    assert parse(text).findtext(".//title") == "a\ufffdb c\ufffdd\ufffde\x85f\rg\th]]>"


TEXTS = st.text(st.sampled_from("a1 -<>&\"'\x00\x0b\n\x9f\ud800\ufffeé"), min_size=1, max_size=5)
NAMES = st.dictionaries(st.sampled_from(["family", "given", "suffix", "literal", "email", "affiliation"]), TEXTS)


@given(
    st.dictionaries(st.sampled_from(sorted(TEXT_KEYS)), TEXTS, max_size=40),
    st.dictionaries(st.sampled_from(["author", "editor", min(NAME_KEYS - {"author"})]), st.lists(NAMES, max_size=3)),
    st.dictionaries(TEXTS, TEXTS),
    st.sampled_from(sorted(CSL_TYPES)) | TEXTS,
)
def test_any_record_is_well_formed_and_in_the_schemas_order(texts, names, custom, item_type):
    record = texts | names | {"custom": custom, "type": item_type}
    assert parse(render_entry(record, 0, printed=item_type, raw_affiliations=True)).tag == "biblStruct"
