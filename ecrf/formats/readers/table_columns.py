"""Recognises a table's header, and tells what each of its columns holds.

The names in vocabulary.py apply to all formats. Those here apply only to tables, where search services and people name
things more freely, and where several columns often say the same.
"""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import NamedTuple

from ecrf.formats.items import ACCESSIONS, ADDRESSES, DATABASES, FILES, MORE_URLS, NAME_KEYS
from ecrf.formats.readers.record import custom_key
from ecrf.formats.readers.vocabulary import csl_key, normalise_name
from ecrf.text.patterns import lazy, word_set

# Of several columns with one key, a row uses the filled one of the lowest rank. Names of rank ADDED join the list.
PREFERRED, USUAL, FALLBACK, ADDED = range(4)

# Besides vocabulary.py's keys and the shared ones there are "day"; "study", a label such as "Adler 2001"; "imprint",
# such as "Food Hist. 2001;3(2):1-20"; and "standard-number", an ISSN or an ISBN.
_NAMES = {
    PREFERRED: {
        "author": "authorfullnames authorsfullnames fullauthornames af fau authorshipsauthordisplayname",
        "container-title": "periodicalfull",
        "type": "itemtype bibliographytype",
    },
    USUAL: {
        "author": "authorsprimary primaryauthors allauthors a1 autori autorin verfasser 作者",
        "editor": "authorssecondary editornames herausgeber",
        "container-author": "bookauthors bookauthorfullnames",
        "title": "titleprimary titleofarticle titleofpaper titleofthepaper studytitle "
        "worktitle chaptertitle t1 titolo tytuł 标题 题名",
        "original-title": "originalforeigntitle",
        "title-short": "shortenedtitle",
        "container-title": "pubtitle sourcetitleanthologytitle journalconference journalorconference journalsource "
        "nameofjournal sourcename primarylocationsourcedisplayname hostvenuedisplayname jf jo t2 rivista 期刊",
        "container-title-short": "periodicalabbrev journalisoabbreviation ji",
        "collection-title": "titletertiary",
        "event-date": "conferencedate meetingdate",
        "issued": "dateofpublication publicationdateprint pd datum fecha",
        "year": "publishedyear yearofpub anno jaar 年份",
        "month": "publishedmonth pubmonth pubmonthday pubdatefreefrom pubdatefreeform",
        "day": "day publicationday",
        "accessed": "retrieveddate dateaccessed",
        "volume": "volumenumber volumeno bibliovolume",
        "issue": "biblioissue",
        "number": "artno articleno articlenumber",
        "page": "pagenos pageno",
        "page-first": "bibliofirstpage beginningpage startingpage spage sp",
        "page-last": "bibliolastpage endingpage otherpages epage",
        "number-of-pages": "numberofpages",
        "publisher": "bookpublisher publishername primarylocationsourcehostorganizationname pb",
        "publisher-place": "placeofpublication publishercity publicationplace publisherlocation",
        "DOI": "digitalobjectidentifier doinumber articledoi do",
        "URL": "links urls documenturl weblink externalurl primarylocationlandingpageurl ur",
        "standard-number": "issn issns isbn isbns issnisbn isbnissn sn bn",
        "PMID": "medlinepmid idspmid pm",
        "PMCID": "idspmcid pubmedcentralid",
        "keyword": "keywordsplus keywordsdisplayname mesh meshterms meshheadings ieeeterms inspeccontrolledterms "
        "inspecnoncontrolledterms subjectterms identifierkeywords subjects descriptors indexterms indexedkeywords "
        "emtreedrugindexterms emtreemedicalindexterms emtreedrugindextermsmajorfocus "
        "emtreemedicalindextermsmajorfocus de kw",
        "note": "personalnotes researchnotes comment comments",
        "language": "articlelanguage languageoforiginaldocument",
        "license": "primarylocationlicense",
        "genre": "reporttype",
        "type": "contenttype documentidentifier reftype typeofpublication typename typecrossref ty pt",
        "id": "referenceid ut utuniquewosid",
        "study": "study studyid studylabel authoryear authorandyear",
        "imprint": "citation journalcitation citationdetails",
        ACCESSIONS: "accession accessionnumber accessionno eid pui embaseaccessionid lensid publicationid storeid",
        ADDRESSES: "affiliation affiliations authoraffiliation authoraffiliations authorsaffiliations authoraddress "
        "authoraddresses addresses authorsrawaffiliation authorshipsrawaffiliationstrings",
        DATABASES: "database databases databasename nameofdatabase sourcedatabase subfiledatabase datasource db",
        FILES: "file files fileattachments attachment attachments pdffile filepath",
        MORE_URLS: "linkattachments sourceurls",
    },
    FALLBACK: {
        "author": "firstauthor leadauthor mainauthor authorshipsrawauthorname",
        "title": "displayname",
        "container-title": "titlesecondary",
        "container-title-short": "journalabbreviation",
        "issued": "issuedate publicationdateonline",
        "DOI": "idsdoi doilink doiurl",
        "URL": "pdflink pdfurl fulltextlink fulltexturl embaselink sourcelinkout dimensionsurl",
        "standard-number": "eissn elecissn primarylocationsourceissn",
        "abstract": "originalabstract",
        "type": "type",
        "id": "identifier itemid",
    },
    ADDED: {
        "author": "coauthor coauthors otherauthors additionalauthors secondauthor thirdauthor groupauthors "
        "corporateauthor corporateauthors"
    },
}
_KEYS = {name: (key, rank) for rank, keys in _NAMES.items() for key, names in keys.items() for name in names.split()}
_NAME_PART = lazy(
    r"(?:first(?=author))?(author|editor|)s?([0-9]{0,3})(?:((?:last|family|sur|l)name|nachname)|(?:first|given|fore|f)"
    r"names?|vorname|middle(?:name|initials?))([0-9]{0,3})"
)
_NUMBERED_ROLE = lazy(r"(author|editor)(?:name)?[0-9]{1,4}")
_COUNTER_NAMES = word_set("no nr num number")
_DIGITS_ONLY = lazy(r"[0-9][0-9./-]*+")
_LONGEST_NAME = 100

# Web of Science calls its columns by its tags or, in a workbook, by these names.
_WOS_TAGS = {
    **{"publicationtype": "PT", "authors": "AU", "bookauthors": "BA", "bookeditors": "BE", "bookgroupauthors": "GP"},
    **{"authorfullnames": "AF", "bookauthorfullnames": "BF", "groupauthors": "CA", "articletitle": "TI"},
    **{"sourcetitle": "SO", "bookseriestitle": "SE", "language": "LA", "documenttype": "DT", "conferencetitle": "CT"},
    **{"conferencedate": "CY", "conferencelocation": "CL", "authorkeywords": "DE", "keywordsplus": "ID"},
    **{"abstract": "AB", "addresses": "C1", "publisher": "PU", "publishercity": "PI", "issn": "SN", "eissn": "EI"},
    **{"isbn": "BN", "journalabbreviation": "J9", "journalisoabbreviation": "JI", "publicationdate": "PD"},
    **{"publicationyear": "PY", "volume": "VL", "issue": "IS", "startpage": "BP", "endpage": "EP", "doi": "DI"},
    **{"articlenumber": "AR", "earlyaccessdate": "EA", "numberofpages": "PG", "pubmedid": "PM", "utuniquewosid": "UT"},
}


class Column(NamedTuple):
    """What one column holds."""

    name: str  # as in the header
    key: str = ""  # "" for a column that goes under `custom` by its name
    rank: int = USUAL
    part: str = ""  # "family" or "given", if it holds only that part of a name
    person: str = ""  # the number that such a column has in its name, as in "Author 2 Last Name"
    tag: str = ""  # in a table of Web of Science's tags


class Columns(dict[int, Column]):
    """The named columns by index. Any other index gives a column that is called by its number."""

    def __missing__(self, index: int) -> Column:
        return Column(f"column {index + 1}")


class Header(NamedTuple):
    """The columns of one table."""

    columns: Columns
    keys: frozenset[str]
    width: int  # up to the last name
    is_ecrf_export: bool
    has_wos_tags: bool
    year_columns: tuple[int, ...]  # the indices of those that hold the year or the whole date of publication


def count_keys(names: Collection[str]) -> int:
    """Count the different things that the known names stand for."""
    return len(_find_keys(names))


def may_be_header(names: Collection[str]) -> bool:
    """Whether a row names a title, author or DOI column."""
    return not _find_keys(names).isdisjoint(("title", "author", "DOI"))


def is_certain_header(names: Collection[str]) -> bool:
    """Whether a row is a header even if it stands among entries: it names a title and more, and holds no values."""
    if any(map(str.isdecimal, names)) or any(map(_DIGITS_ONLY.fullmatch, names)):
        return False
    if max(map(len, names), default=0) > _LONGEST_NAME:
        return False
    keys = _find_keys(names) - {"issue"}  # "No" may be an answer
    return "title" in keys and len(keys) > 1


def parse_header(cells: Mapping[int, str]) -> Header:
    """Tell what each column holds, from the filled cells of a header."""
    names = {index: custom_key(cell) for index, cell in cells.items()}
    spelt, normal = set(names.values()), set(map(normalise_name, names.values()))
    is_ecrf_export = {"container-title", "publisher-place", "extra"} <= spelt or {"author-details", "extra"} <= spelt
    if is_ecrf_export:
        columns = {index: Column(name, "" if name == "source" else csl_key(name)) for index, name in names.items()}
    else:
        columns = _settle_columns({index: _look_up(name) for index, name in names.items()})
    has_long_names = "articletitle" in normal and not normal.isdisjoint(("utuniquewosid", "keywordsplus"))
    has_tags = "TI" in spelt and "TY" not in spelt and not spelt.isdisjoint(("PT", "UT", "DT", "NR"))
    if has_tags or has_long_names:
        for index, column in columns.items():
            tag = _WOS_TAGS.get(normalise_name(column.name), column.name)
            columns[index] = column._replace(tag=tag, key={"ID": "keyword", "NR": "", "SP": ""}.get(tag, column.key))
    keys = frozenset(column.key for column in columns.values())
    years = tuple(index for index, column in columns.items() if column.key in ("year", "issued"))
    width = max(columns, default=-1) + 1
    return Header(Columns(columns), keys, width, is_ecrf_export, has_tags or has_long_names, years)


def _find_keys(names: Collection[str]) -> set[str]:
    return {_look_up(name).key for name in names if len(name) <= _LONGEST_NAME} - {""}


@lru_cache(maxsize=4096)
def _look_up(name: str) -> Column:
    """Tell what a column holds by its name alone. A remark in brackets, as in "Title (English)", may be ignored."""
    normal = normalise_name(name)
    if known := _KEYS.get(normal):
        return Column(name, *known)
    if match := _NUMBERED_ROLE.fullmatch(normal):
        return Column(name, match[1], ADDED)
    if match := _NAME_PART.fullmatch(normal):
        return Column(name, match[1] or "author", FALLBACK, "family" if match[3] else "given", match[2] or match[4])
    if key := csl_key(name):
        return Column(name, key)
    bare, bracket, _ = name.partition("(")
    if bracket and (key := _look_up(bare).key) in ("title", "author", "year", "issued", "container-title", "DOI"):
        return Column(name, key, FALLBACK)
    return Column(name)


def _settle_columns(columns: dict[int, Column]) -> dict[int, Column]:
    """Decide the meanings that depend on the other columns."""
    keys = {column.key for column in columns.values()}
    has_family = any(column.part == "family" for column in columns.values())
    has_given = any(column.part == "given" for column in columns.values())
    start = min((index for index, column in columns.items() if column.key in ("title", "volume")), default=0)
    # "Source" is the journal if no other column is. Otherwise it names a database, or is the whole citation.
    stand_in = "" if "container-title" in keys else "source" if "source" in keys else "event-title"
    seen, settled = set(), {}
    for index, column in columns.items():
        name = normalise_name(column.name)
        if name in _COUNTER_NAMES and index < start:  # It numbers the rows.
            column = Column(column.name)
        elif stand_in and column.key == stand_in and name != "librarycatalog":
            column = column._replace(key="container-title")
        elif name == "source":
            column = column._replace(key="imprint")
        elif name in ("publicationtitle", "booktitle", "publication") and "title" not in keys:
            column = column._replace(key="title")
            keys.add("title")
        elif name == "author" and has_given and not has_family:
            column = column._replace(part="family")
        elif column.key in NAME_KEYS and name in seen:
            column = column._replace(rank=ADDED)
        seen.add(name)
        settled[index] = column
    return settled
