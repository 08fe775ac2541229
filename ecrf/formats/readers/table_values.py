"""Reads the cells of a table that have a syntax of their own: types, links, standard numbers, labels and citations."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from ecrf.formats.items import MORE_URLS, OTHERS, split_links
from ecrf.formats.readers.record import Field
from ecrf.formats.readers.vocabulary import csl_type, normalise_name
from ecrf.text.names import Name, is_organisation
from ecrf.text.patterns import lazy, word_set

# JabRef and LibreOffice number BibTeX's types in this order, in the column "BibliographyType".
_NUMBERED_TYPES = (
    *("article", "book", "booklet", "conference", "inbook", "incollection", "inproceedings", "journal", "manual"),
    *("mastersthesis", "misc", "phdthesis", "proceedings", "techreport", "unpublished"),
)
_MORE_TYPES = {
    **{"proceeding": "paper-conference", "conferenceproceedings": "paper-conference", "editedbook": "book"},
    **{"conferenceproceedingsarticle": "paper-conference", "bookwhole": "book", "magazine": "article-magazine"},
    **{"newspaper": "article-newspaper", "theses": "thesis", "referenceworkentry": "entry-encyclopedia"},
    **{"postedcontent": "article", "j": "article-journal"},
}
_JOURNAL_GENRES = word_set("letter note editorial editorialmaterial erratum correction comment shortsurvey datapaper")
_WORD = lazy(r"[^\W\d_]++")
_DATABASES = word_set(
    "scopus pubmed medline embase webofscience wos psycinfo cinahl cochrane googlescholar crossref openalex proquest "
    "dimensions lens ieeexplore ebsco ovid"
)
_JOURNAL_COLUMN = lazy(r"(?!.*(?:conf|proc)).*(?:journal|periodical|zeitschrift|revista|revue|rivista|期刊)|j[fo]$")
_PROCEEDINGS = lazy(
    r"(?i)\b(?:proc|conf|symp|proceedings?|conferences?|symposi\w+|workshops?|congress|meeting|lecture notes|lncs)\b"
)
# A label and its word; or a word of running text, with any PubMed label that it leads up to; or any other word.
_EXTRA_ITEM = lazy(r"(?:Citation Key|[A-Z][\w.]*+): \S++|[a-z]++ (?:PMC?ID:)?|\S++")
_PUBMED_ADDRESS = lazy(r"https?://[\w.]*ncbi\.nlm\.nih\.gov/(?:[a-z]++/)*+(?:PMC)?([0-9]++)/?")
_NUMBER_SEPARATOR = lazy(r"(?i)\((?:electronic|print|online|linking)\)|[;,|]")
_ISSN = lazy(r"([0-9]{4})-?([0-9]{3}[0-9Xx])")
_ISBN = lazy(r"(?:[0-9]-?){9}(?:(?:[0-9]-?){3})?[0-9Xx]")
_STUDY_LABEL = lazy(r"([^\W\d_][^\d(),:]{0,60}?)(,? et\.? al\.?)?,? \(?((?:1[5-9]|20)[0-9][0-9])[a-z]?\)?")
_AND = lazy(r" (?:and|&) ")
# The numbers of a citation, as in "2001 Mar 5;3(2):1-20." and in "(2001) 3:2 (1-20).". Each group is named by its key.
_CITATIONS = (
    lazy(
        r"\. (?P<issued>[0-9]{4}(?: [A-Z][A-Za-z-]{2,8}(?: [0-9]{1,2})?)?)(?=[;:.])(?:;(?P<volume>[\w -]{1,20}+))?"
        r"(?:\((?P<issue>[^()]{1,30})\))?(?::(?P<page>\w{1,20}+(?:-\w{1,20}+)?))?"
    ),
    lazy(
        r"\((?P<year>[0-9]{4})\)(?: (?P<volume>[0-9]{1,5})(?::(?P<issue>[\w-]{1,12}+))?(?: [A-Z][a-z]{2,8}(?= [A(]))?)?"
        r"(?: \((?P<page>\w{1,20}+(?:-\w{1,20}+)?)\))?(?: Article Number: (?P<number>\w{1,30}+))?"
    ),
)


@lru_cache(maxsize=256)
def find_type(column_name: str, text: str, has_container: bool) -> tuple[str, bool]:
    """Return the CSL type that a cell names, or "", and whether that type says all that the cell does."""
    if text.isdecimal() and len(text) < 3 and normalise_name(column_name) == "bibliographytype":
        return (csl_type(_NUMBERED_TYPES[int(text)]), True) if int(text) < len(_NUMBERED_TYPES) else ("", False)
    name = normalise_name(text)
    if has_container and name in _JOURNAL_GENRES:
        return "article-journal", False
    if item_type := _MORE_TYPES.get(name) or csl_type(name):
        return item_type, name != "review"
    # In "IEEE Conferences", "Book Chapter; Early Access" or "Conference Abstract", one word tells the type.
    words = [word.lower() for word in _WORD.findall(text.partition(";")[0][:100])]
    is_category = text.endswith("s") and not name.endswith("thesis")  # A plural describes no single work.
    if "conference" in words or "conferences" in words:
        return "paper-conference", is_category
    found = (_MORE_TYPES.get(form) or csl_type(form) for word in words[::-1] for form in (word, word.removesuffix("s")))
    item_type = next(filter(None, found), "")
    return item_type, is_category and bool(item_type)


def names_journal(field: Field) -> bool:
    """Whether a field is from a column that is called a journal, and is not plainly the title of proceedings."""
    return field.key == "container-title" and _is_journal(field.name, str(field.value))


@lru_cache(maxsize=1 << 10)
def _is_journal(column_name: str, text: str) -> bool:
    return bool(_JOURNAL_COLUMN.match(normalise_name(column_name))) and not _PROCEEDINGS.search(text)


def split_extra(text: str) -> list[str]:
    """Cut Zotero's Extra so that each "Label: word" stands alone, unless running text leads up to it."""
    return _EXTRA_ITEM.findall(text)


def is_database_name(text: str) -> bool:
    """Whether `text` names a well-known bibliographic database."""
    return normalise_name(text) in _DATABASES


def join_lists(texts: Iterable[str]) -> str:
    """Join lists that are parted by semicolons or bars into one, without repeats."""
    items = []
    for text in texts:
        # Semicolons also part the names before an address, as in "(Adler R.; Baines T.) Mill Institute".
        items += [text] if text.startswith(("(", "[")) else text.replace("|", ";").split(";")
    return "; ".join(dict.fromkeys(filter(None, map(str.strip, items))))


def split_urls(main: list[str], further: list[str]) -> Iterator[Field]:
    """Make fields of the links in a row's cells. The first of `main` is the URL, and all others are kept beside it."""
    urls = list(dict.fromkeys(url for text in main + further for url in split_links(text)))
    if main and urls:
        yield Field("URL", "URL", urls.pop(0))
    yield Field("", MORE_URLS, "; ".join(urls))


def strip_pubmed_address(key: str, text: str) -> str:
    """Return the PMID or PMCID that a link to PubMed ends in. Other text is unchanged."""
    match = _PUBMED_ADDRESS.fullmatch(text)
    return text if not match else f"PMC{match[1]}" if key == "PMCID" else match[1]


def split_standard_numbers(cells: Iterable[tuple[str, str]]) -> Iterator[Field]:
    """Sort the numbers in (column name, text) pairs into ISSNs and ISBNs by their form, since exports mix them up."""
    numbers: dict[str, dict[str, None]] = {"ISSN": {}, "ISBN": {}}
    for name, text in cells:
        key = "ISBN" if normalise_name(name).startswith(("isbn", "bn")) else "ISSN"
        for part in filter(None, map(str.strip, _NUMBER_SEPARATOR.split(text))):
            if part.isdecimal() and len(part) in ((5, 6, 7) if key == "ISSN" else (9,)):  # It has lost leading zeros.
                part = part.zfill(8 if key == "ISSN" else 10)
            words = part.split()
            if all(_ISSN.fullmatch(word) or _ISBN.fullmatch(word) for word in words):
                for word in words:
                    issn = _ISSN.fullmatch(word)
                    numbers["ISSN" if issn else "ISBN"][f"{issn[1]}-{issn[2].upper()}" if issn else word] = None
            else:
                numbers[key][part] = None
    return (Field(key, key, ", ".join(found)) for key, found in numbers.items())


def parse_study_label(text: str) -> list[Field]:
    """Read the family names and the year in a label such as "Adler (2001)" or "Adler et al. 2001". Empty for others."""
    if not (match := _STUDY_LABEL.fullmatch(text)):
        return []
    names: list[Name] = [
        {"literal": name} if " " in name and is_organisation(name) else {"family": name}
        for name in _AND.split(match[1])
    ]
    return [Field("author", "author", [*names, OTHERS] if match[2] else names), Field("year", "year", match[3])]


def parse_citation(text: str) -> list[Field]:
    """Read the date, volume, issue and pages in a journal citation of PubMed's or Embase's style. Empty for others."""
    match = next(filter(None, (pattern.search(text) for pattern in _CITATIONS)), None)
    return [Field(key, key, value) for key, value in match.groupdict().items() if value] if match else []
