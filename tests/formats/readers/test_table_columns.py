import pytest

PAPER = {
    **{"title": "Bread", "container-title": "Ovens", "volume": "3", "issue": "2", "page": "1-20"},
    "author": [{"family": "Adler", "given": "Ruth"}, {"family": "Baines", "given": "Tom"}],
    "issued": {"date-parts": [[2001]]},
}
INVERTED, DIRECT = "Adler, Ruth; Baines, Tom", "Ruth Adler; Tom Baines"
# Each layout is its header and its row, with "¦" between cells.
LAYOUTS = {
    "Web of Science": (
        "PT¦AU¦AF¦TI¦SO¦ID¦NR¦PY¦VL¦IS¦BP¦EP¦UT",
        f"J¦Adler, R; Baines, T¦{INVERTED}¦Bread¦Ovens¦RYE¦62¦2001¦3¦2¦1¦20¦WOS:1",
    ),
    "Web of Science's workbook": (
        "Publication Type¦Authors¦Author Full Names¦Article Title¦Source Title¦Keywords Plus¦Cited Reference Count¦"
        "Publication Year¦Volume¦Issue¦Start Page¦End Page¦UT (Unique WOS ID)",
        f"J¦Adler, R; Baines, T¦{INVERTED}¦Bread¦Ovens¦RYE¦62¦2001¦3¦2¦1¦20¦WOS:1",
    ),
    "Covidence": (
        "Title¦Authors¦Published Year¦Journal¦Volume¦Issue¦Pages¦Study",
        f"Bread¦{INVERTED}¦2001¦Ovens¦3¦2¦1-20¦X 1999",
    ),
    "OpenAlex": (
        "display_name¦publication_year¦primary_location.source.display_name¦biblio.volume¦biblio.issue¦"
        "biblio.first_page¦biblio.last_page¦authorships.author.display_name",
        "Bread¦2001¦Ovens¦3¦2¦1¦20¦Ruth Adler|Tom Baines",
    ),
    "RefWorks": (
        "Authors, Primary¦Title Primary¦Periodical Full¦Pub Year¦Volume¦Issue¦Start Page¦Other Pages",
        "Adler,Ruth;Baines,Tom¦Bread¦Ovens¦2001¦3¦2¦1¦20",
    ),
    "Springer": (
        "Item Title¦Publication Title¦Journal Volume¦Journal Issue¦Authors¦Publication Year¦Pages",
        "Bread¦Ovens¦3¦2¦Ruth AdlerTom Baines¦2001¦1-20",
    ),
    "PubMed": (
        "Title¦Authors¦Citation¦First Author¦Journal/Book¦Publication Year¦Create Date",
        "Bread¦Ruth Adler, Tom Baines.¦Ovens. 2001;3(2):1-20.¦Adler R¦Ovens¦2001¦2002/01/05",
    ),
    "Scopus": (
        "Authors¦Author full names¦Title¦Year¦Source title¦Volume¦Issue¦Page start¦Page end¦Source",
        "Adler R.; Baines T.¦Adler, Ruth (1234567); Baines, Tom (2345678)¦Bread¦2001¦Ovens¦3¦2¦1¦20¦Scopus",
    ),
    "Dimensions": (
        "Rank¦Title¦Source title/Anthology title¦PubYear¦Volume¦Issue¦Pagination¦Authors",
        f"1¦Bread¦Ovens¦2001¦3¦2¦1-20¦{INVERTED}",
    ),
    "Lens": (
        "Title¦Publication Year¦Source Title¦Author/s¦Volume¦Issue Number¦Start Page¦End Page",
        f"Bread¦2001¦Ovens¦{DIRECT}¦3¦2¦1¦20",
    ),
    "ProQuest": ("Title¦Authors¦issue¦pages¦pubtitle¦year¦volume", f"Bread¦{INVERTED}¦2¦1-20¦Ovens¦2001¦3"),
    "JabRef": (
        "BibliographyType¦Identifier¦Author¦Title¦Journal¦Volume¦Number¦Pages¦Year",
        f"7¦a¦{INVERTED}¦Bread¦Ovens¦3¦2¦1--20¦2001",
    ),
    "typed by hand": (
        "No.¦Author(s)¦Title (in English)¦Name of journal¦Vol.¦No.¦Page no.¦Year",
        f"17¦{DIRECT}¦Bread¦Ovens¦3¦2¦1-20¦2001",
    ),
}


def read_layout(read, name):
    [entry] = read("\n".join(LAYOUTS[name]).replace("¦", "\t")).entries
    return entry


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_gives_the_same_paper(read, name):
    record = read_layout(read, name).record
    assert {key: record.get(key) for key in PAPER} == PAPER


@pytest.mark.parametrize("name", ["Web of Science", "Web of Science's workbook"])
def test_web_of_science_has_its_own_meanings(read, name):
    entry = read_layout(read, name)
    assert (entry.id, entry.record["type"], entry.record["keyword"]) == ("WOS:1", "article-journal", "RYE")
    assert entry.record["custom"]["accession"] == "WOS:1"


def test_a_publication_title_is_the_title_if_no_other_column_is(read):
    assert read("Publication Title,Authors\nBread,").records == [{"title": "Bread"}]


@pytest.mark.filterwarnings("ignore:.*left out a row above")
def test_real_tables_of_the_same_papers_agree(data, read_file):
    if not (folder := data / "exports").is_dir():
        pytest.skip("the exports of real databases are absent")
    embase, covidence, eppi = (
        sorted(
            (record["title"], record["author"][0]["family"], record.get("DOI"), record.get("volume"))
            for record in read_file(folder / name).records
        )
        for name in ("embase.xlsx", "covidence.csv", "eppi-reviewer.xlsx")
    )
    assert (len(embase), len({*embase} & {*covidence})) == (10, 8)  # Covidence has two other papers.
    assert [paper[:2] for paper in eppi] == [paper[:2] for paper in embase]
