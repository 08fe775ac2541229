import pytest

from ecrf.datatypes import Block
from ecrf.kinds.header.masthead.reading import read_masthead

FRONT = """Counting Moths by the Light of Porch Lamps

Ann Oake and Maria Lind

Institute of Ecology, Lund University, Lund, Sweden

We count the moths that come to porch lamps in forty gardens over three summers, and show that warm lamps draw fewer of
them than cold ones do."""
KEYS = ("type", "container-title", "volume", "issue", "page")


def read(before="", after=""):
    return read_masthead([Block("\n\n".join(filter(None, (before, FRONT, after))))])


def year(record):
    return record["issued"]["date-parts"][0][0]


@pytest.mark.parametrize(
    ("line", "journal", "issue", "pages"),
    [
        ("Journal of Garden Ecology 14 (2019) 211–219", "Journal of Garden Ecology", None, "211-219"),
        ("Garden Ecology 14 (2019) 1-37 Submitted 4/18; Published 3/19", "Garden Ecology", None, "1-37"),
        ("Garden Ecol., Vol. 14, No. 3, Article 27. Publication date: May 2019.", "Garden Ecol", "3", "27"),
        ("J Gard Ecol. 2019;14(3):211-9", "J Gard Ecol", "3", "211-9"),
        ("Oake and Lind Garden Ecology (2019) 14:27", "Garden Ecology", None, "27"),
        ("Garden Ecology | Volume 14 | Issue 3 | March 2019 | e104417", "Garden Ecology", "3", "e104417"),
        ("Revista de Ecologia, Recife, v. 14, n. 3, p. 211-219, jul. 2019", "Revista de Ecologia", "3", "211-219"),
        ("Zeitschrift für Ökologie, Jg. 14 (2019), Heft 3, S. 211–219", "Zeitschrift für Ökologie", "3", "211-219"),
    ],
)
@pytest.mark.parametrize("place", ["before", "after"])
def test_a_journals_line(line, journal, issue, pages, place):
    record = read(**{place: line})
    record["container-title"] = record["container-title"].rstrip(".")
    assert [record.get(key) for key in KEYS] == ["article-journal", journal, "14", issue, pages]
    assert year(record) == 2019


def test_proceedings():
    record = read(
        after="Proceedings of the 12th Workshop on Garden Insects, pages 31–40, Tartu, Estonia, June 3-5, 2019."
    )
    assert (record["type"], record["page"], year(record)) == ("paper-conference", "31-40", 2019)
    assert record["container-title"] == "Proceedings of the 12th Workshop on Garden Insects"


def test_a_full_name_and_its_abbreviation_are_both_kept():
    record = read("Journal of Garden Ecology", "J. Gard. Ecol. 2019, 14, 211–219")
    assert (record["container-title"], record["container-title-short"]) == (
        "Journal of Garden Ecology",
        "J. Gard. Ecol.",
    )


def test_the_papers_own_citation_is_told_from_anothers():
    own = "Oake A, Lind M (2019). Counting moths by the light of porch lamps. Garden Ecology 14:27. doi:10.5555/ge.27"
    other = "1 See Elm B, Reed C (1998). Beetles of the hedgerow in winter. Field Notes 3:81-90. doi:10.5555/fn.81"
    assert read(after=other) == {}
    record = read(after=f"{other}\n\n{own}")
    assert (record["container-title"], record["volume"], record["DOI"]) == ("Garden Ecology", "14", "10.5555/ge.27")


@pytest.mark.parametrize(
    "line",
    [
        "Preprint submitted to Garden Ecology March 3, 2019",
        "arXiv:1903.01234v2 [q-bio.PE] 4 Mar 2019",
        "Received 3 March 2018; accepted 9 January 2019",
        "An earlier version of this paper appeared in the Proceedings of the 12th Workshop on Garden Insects, 2017.",
        "JOURNAL OF LATEX CLASS FILES, VOL. 14, NO. 8, AUGUST 2015",
        "J. ACM, Vol. 37, No. 4, Article 111. Publication date: August 2018.\n\nhttps://doi.org/XXXXXXX.XXXXXXX",
        "Garden Ecology 2023, 1, 0. https://doi.org/10.5555/ToBeAssigned",
        "Translated from Zhurnal Ekologii, Vol. 98, No. 3, pp. 301–310, March, 2019.",
        "A replication of Elm, B. (1998). Counting moths by the light of porch lamps. Field Notes, 3(2), 81–90.",
        "The data are available at https://doi.org/10.5281/zenodo.123456.",
    ],
)
def test_what_states_no_venue_gives_nothing(line):
    assert read(after=line) == {}


def test_a_paper_that_awaits_its_issue_has_no_volume_or_pages():
    record = read("Garden Ecol. 2019;00:1–9.")
    assert year(record) == 2019
    assert not record.keys() & {"volume", "page"}


def test_an_empty_page():
    assert read_masthead([Block("")]) == {}


def test_a_chapters_doi_whose_underscore_was_drawn_as_a_rule():
    assert read(after="https://doi.org/10.5555/978-3-030-00000-8 13")["DOI"] == "10.5555/978-3-030-00000-8_13"
