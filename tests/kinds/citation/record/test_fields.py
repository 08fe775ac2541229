import pytest

from ecrf.kinds.citation.record.build import build_record

HEAD = "{author C. Oake}, {title Peat}, "
OAKE, FERRO = [{"family": "Oake", "given": "C."}], [{"family": "Ferro", "given": "B."}]


def on(*parts):
    return {"date-parts": [list(parts)]}


@pytest.fixture
def read(labelled):
    """Returns the fields of a reference that starts with HEAD, less its type, author and title."""

    def read_tail(marked):
        record = build_record(*labelled(HEAD + marked))
        assert (record.pop("author"), record.pop("title")) == (OAKE, "Peat")
        del record["type"]
        return record

    return read_tail


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{pages in particular 61–4}.", {"page": "61-4"}),
        ("{pages at 45}.", {"page": "45"}),
        ("{pages p. 12 et s}.", {"page": "12"}),
        ("{pages S. 3 ff}.", {"page": "3"}),
        ("{pages p. 10-30, ici p. 12}.", {"page": "10-30", "locator": "12"}),
        ("{pages S. 1-20}, {pages hier S. 3 f}.", {"page": "1-20", "locator": "3"}),
        ("{pages 1-20 (7}).", {"page": "1-20", "locator": "7"}),
        ("{pages 382 pp}.", {"number-of-pages": "382"}),
        ("{other 382 pp}.", {"number-of-pages": "382"}),
        ("{container Soil} {pages 12 45-9}.", {"container-title": "Soil", "volume": "12", "page": "45-9"}),
        ("{pages 12S}.", {"page": "12S"}),
    ],
)
def test_pinpoints_and_lengths(marked, expected, read):
    assert read(marked) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{container Phys. Lett}. {volume B716}", {"container-title": "Phys. Lett. B", "volume": "716"}),
        ("{container Acta Cryst A} {volume A12}", {"container-title": "Acta Cryst A", "volume": "A12"}),
        (
            "{container Studi}, {volume n.s., 12}",
            {"container-title": "Studi", "collection-title": "n.s.", "volume": "12"},
        ),
        ("{edition Version v1.4}. {container GitHub}", {"version": "1.4", "publisher": "GitHub"}),
        ("{container R package version} {volume 1}.{pages 2-3}.", {"genre": "R package", "version": "1.2-3"}),
        ("{identifier TS 12.345, v3.0.0}", {"number": "TS 12.345", "version": "3.0.0"}),
        ("{location s.l}., {publisher s.n}.", {}),
        ("[{location S.l.: s.n}.]", {}),
        ("{location Roma}, {publisher s. e}.", {"publisher-place": "Roma"}),
        ("{publisher Fen S.L}.", {"publisher": "Fen S.L."}),
        ("[{publisher CrossRef}] [{identifier PubMed}]", {}),
        ("{publisher Crossref}.", {"publisher": "Crossref"}),
    ],
)
def test_series_versions_and_imprints(marked, expected, read):
    assert read(marked) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{identifier doi:10.5555/a.12.Epub} {note 2001 May 3}", {"DOI": "10.5555/a.12", "note": "Epub; 2001 May 3"}),
        ("{identifier doi:10.5555/a12PMID: 1234}", {"DOI": "10.5555/a12", "PMID": "1234"}),
        ("{url https://a.org/b.epub}", {"URL": "https://a.org/b.epub"}),
        (
            "{url Viewed at <https://a.org/b}> {note on 4 May 2017}.",
            {"URL": "https://a.org/b", "accessed": on(2017, 5, 4)},
        ),
        ("[{note citado 2014 fev 26}]. {url https://a.org}", {"URL": "https://a.org", "accessed": on(2014, 2, 26)}),
        ("{date 2001}. Epub {date 2001 May 3}.", {"issued": on(2001), "note": "Epub 2001 May 3"}),
        ("{date 3.11.2004}.", {"issued": on(2004, 11, 3)}),
        (
            "{container Atti} ({date 4 maggio 1998}), {location Roma} {date 1999}",
            {"container-title": "Atti", "event-date": on(1998, 5, 4), "publisher-place": "Roma", "issued": on(1999)},
        ),
    ],
)
def test_addresses_and_dates(marked, expected, read):
    assert read(marked) == expected


def test_a_year_before_the_imprints_own_ends_the_title(labelled):
    record = build_record(*labelled("{title Peat Statistics}, {date 1990}. {publisher Fen Press}, {date 1992}."))
    assert (record["title"], record["issued"]) == ("Peat Statistics, 1990", on(1992))


@pytest.mark.parametrize(
    ("marked", "role"),
    [
        ("a cura di {editor B. Ferro}", "editor"),
        ("{editor a cura di B. Ferro}", "editor"),
        ("a cura di {author B. Ferro}", "editor"),
        ("trad. de {editor B. Ferro}", "translator"),
        ("{editor trad. de B. Ferro}", "translator"),
        ("{editor B. Ferro} (trad.)", "translator"),
        ("Hrsg. von {editor B. Ferro}", "editor"),
        ("{editor B. Ferro, organizador}", "editor"),
        ("{note Dir. B. Ferro}", "director"),
        ("{other Ferro, B. (Producer})", "producer"),
    ],
)
def test_a_role_word_counts_inside_a_field_and_beside_it(marked, role, read):
    assert read(marked) == {role: FERRO}


@pytest.mark.parametrize("host", ["dans « {container Les marais} »", "En: {container Los pantanos}"])
def test_an_unlabelled_in_introduces_a_book(host, labelled):
    assert build_record(*labelled(f"{HEAD}{host}, {{date 1999}}, {{pages 3-9}}."))["type"] == "chapter"


def test_prose_around_the_fields_stays_out(read):
    assert read("{date 1999}, which is edited from his notes; see also the review in Nature.") == {"issued": on(1999)}
