"""Gathers the evidence on whether two papers are one. It does not trust a value to be in the right field.

Errata and parts are recognised mostly in English. Two rare technical terms may pass for a slip, unless the pages or the
identifiers differ.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from rapidfuzz import fuzz

from ecrf.database.matching import IDENTIFIER, NAMES, NUMBER, PAGES, TITLE, VENUE, YEAR, Matcher
from ecrf.database.matching.base import Findings, fold_value, plain_texts
from ecrf.database.matching.lexicon import Code, look_up
from ecrf.database.matching.model import CIRCUMSTANCES, STRICT, Evidence
from ecrf.database.matching.names import BEST_FINDINGS, compare_names
from ecrf.database.matching.schema import Profile
from ecrf.database.matching.titles import OTHER_LANGUAGE, bound_titles, compare_titles
from ecrf.datatypes import Record
from ecrf.schemas.paper_law import are_different_law
from ecrf.text.patterns import lazy

_MAX_CHARACTERS = 1000  # of a text in which another record's words are sought
_FRONT_PAGES = 4  # on which a column may start in every issue
_MAX_YEARS_ONLINE = 3  # before an article is printed
_ABSTRACT_CHARACTERS = 200  # that are compared
_VAGUE_FIELDS = frozenset({CIRCUMSTANCES, "date", "authors", "sort", "edition"})  # many works agree in all of these
_MAX_ODDS_BY_AUTHORS, _MAX_ODDS_BY_DATE = -0.5, -3.0  # a doubt, and not even that

# Libraries and parsers do not agree on the finer types: a paper in a series of proceedings may be any of three.
_SORTS = {
    **dict.fromkeys(("article-journal", "article-magazine", "article-newspaper"), "periodical"),
    **dict.fromkeys(("paper-conference", "chapter"), "collected"),
    **dict.fromkeys(("manuscript", "article"), "preprint"),
    **dict.fromkeys(("webpage", "post", "post-weblog"), "web"),
    **dict.fromkeys(("motion_picture", "broadcast", "song", "graphic", "map", "speech"), "media"),
    **dict.fromkeys(("legislation", "bill", "regulation", "treaty"), "law"),
    **{name: name for name in ("report", "thesis", "book", "dataset", "software", "patent", "legal_case")},
}
# A sort that a record names in its genre or in place of a venue.
_NAMED_SORT = lazy(
    r"\b(?:(?P<dataset>data ?set$|^dryad|^figshare)|(?P<software>^(?:computer )?software$)"
    r"|(?P<thesis>thesis|dissertation)"
    r"|(?P<preprint>preprints?\b|(?:ar|bior|medr|chemr|psyar)xiv|^ssrn|^corr$|^research square))"
)
# A trial's number, which databases put in place of its authors or venue, or only in its URL.
_TRIAL_NUMBER = lazy(
    r"\b(?:NCT|ISRCTN|ACTRN|ChiCTR|IRCT|DRKS|UMIN|EUCTR|CTRI|PACTR|TCTR|KCT)[-/A-Z]{0,5}\d{4}[-/\dN]{2,20}"
)
_IN_TRIAL_NUMBER = lazy(r"\d(?<=[-/A-Z].)\d{3}")  # is found much sooner
_ISBN_BODY = lazy(r"(?<![0-9])(?:97[89])?([0-9]{9})[0-9Xx](?![0-9])")  # what ISBN-10 and ISBN-13 have in common


def _prepare_isbns(value: Any) -> frozenset[str]:
    return frozenset(_ISBN_BODY.findall(" ".join(plain_texts(value)).replace("-", "")))


def _compare_isbns(a: frozenset[str], b: frozenset[str]) -> Findings:
    return {"different": -1.0} if a.isdisjoint(b) else {"the same": 1.0}


def _prepare_arxiv(custom: Any) -> Any:
    return isinstance(custom, dict) and "arxiv" in custom and IDENTIFIER.prepare(custom["arxiv"])


def _prepare_abstract(value: Any) -> str:
    text = fold_value(str(value)[: 2 * _ABSTRACT_CHARACTERS])
    return "" if "abstract" in text and len(text) < 80 else text[:_ABSTRACT_CHARACTERS]  # "No abstract is available."


def _compare_abstracts(a: str, b: str) -> Findings:
    return {"the same opening": 1.0} if fuzz.ratio(a, b, score_cutoff=80) else {"another opening": -1.0}


_TRIAL = "_trial"  # No record has this key, but `_prepare` finds its value.
# The fields that are compared one with one: their keys in a record, of which the first that it has counts, and matcher.
_FIELDS: dict[str, tuple[tuple[str, ...], Matcher]] = {
    "date": (("issued",), YEAR),
    "venue": (("container-title", "container-title-short", "event-title", "collection-title"), VENUE),
    "volume": (("volume",), NUMBER),
    "issue": (("issue",), NUMBER),
    "pages": (("page",), PAGES),
    "DOI": (("DOI",), IDENTIFIER),
    "PMID": (("PMID",), IDENTIFIER),
    "arXiv": (("custom",), Matcher(name="arxiv", prepare=_prepare_arxiv, compare=IDENTIFIER.compare)),
    "trial": ((_TRIAL,), Matcher(name="trial", prepare=plain_texts, compare=IDENTIFIER.compare)),
    "URL": (("URL",), IDENTIFIER),
    "ISBN": (("ISBN",), Matcher(name="isbn", prepare=_prepare_isbns, compare=_compare_isbns)),
    "number": (("section", "chapter-number", "number", "version"), NUMBER),
    "edition": (("edition",), NUMBER),
    "publisher": (("publisher", "authority"), VENUE),
    "abstract": (("abstract",), Matcher(name="abstract", prepare=_prepare_abstract, compare=_compare_abstracts)),
}
_PREPARERS = {key: (name, matcher.prepare) for name, (keys, matcher) in _FIELDS.items() for key in keys}
_COMPARERS = {name: matcher.compare for name, (_, matcher) in _FIELDS.items()}
_SEARCHED_KEYS = ("container-title", "publisher", "publisher-place", "collection-title", "volume", "page")


class _Paper(NamedTuple):
    """A record's values, prepared for comparing."""

    title: Any
    authors: Any
    values: dict[str, Any]  # by the names of `_FIELDS`
    sort: str
    is_garbled: bool  # whether its title starts or ends in words of other fields, or in words that have run together
    details: str  # the folded words of the venue and the like, with a space on either side of each
    beside_title: str  # those and the authors' words
    beside_authors: str  # those and the title's
    place: tuple[Any, ...]  # its date, volume, issue and pages


def read_sort(record: Record) -> str:
    """Return the sort of work that a record states, or "". Exports call an entry an article for want of a type."""
    venue = record.get("container-title")
    for text in (record.get("genre"), venue):
        if text and (named := _find_named_sort(str(text)[:_MAX_CHARACTERS])):
            return named
    sort = _SORTS.get(str(record.get("type")), "")
    if sort == "web" and _prepare_arxiv(record.get("custom")):
        return "preprint"
    if not sort or (sort == "periodical" and (not venue or ("volume" not in record and names_meeting(record)))):
        return "published" if venue else ""
    return sort


@lru_cache(maxsize=1 << 12)
def _find_named_sort(text: str) -> str | None:
    return named.lastgroup if (named := _NAMED_SORT.search(text.lower())) else None


def names_meeting(record: Record) -> bool:
    """Return whether a record's venue is a conference or the like."""
    return bool((venue := VENUE.prepare(record.get("container-title"))) and venue.category == "meeting")


@lru_cache(maxsize=1 << 14)
def _is_out_of_place(word: str) -> bool:
    code = look_up(word)
    return bool(code & Code.STRAY and not code & Code.ENGLISH) if code else len(word) > 17 and word.isascii()


def _prepare(profile: Profile) -> _Paper:
    """Prepare a record, and keep the result in its profile."""
    record = profile.record
    names = str(author[:3] if type(author := record.get("author")) is list else author)[:80]
    text = f"{names} {record.get('container-title')} {record.get('URL')}"
    if _IN_TRIAL_NUMBER.search(text) and (trial := _TRIAL_NUMBER.search(text)):
        record = record | {_TRIAL: trial[0].rstrip("/")}
    values = {}
    for key in filter(record.__contains__, _PREPARERS):
        name, prepare = _PREPARERS[key]
        if name not in values and (value := prepare(record[key])):
            values[name] = value
    details = fold_value([record[key] for key in _SEARCHED_KEYS if key in record])[:_MAX_CHARACTERS]
    title, authors = TITLE.prepare(record.get("title")), NAMES.prepare(record.get("author") or record.get("editor"))
    is_garbled = bool(title) and any(map(_is_out_of_place, title.words[:2] + title.words[-2:]))
    details = f" {details} {values.get('date', ('',))[0]} "
    place = values.get("date"), values.get("volume"), values.get("issue"), values.get("pages")
    rests = details + (authors.text if authors else ""), f" {profile.text}{details}"
    paper = profile.prepared = _Paper(title, authors, values, read_sort(record), is_garbled, details, *rests, place)
    return paper


def are_unrelated(a: Profile, b: Profile) -> bool:
    """Return whether two records plainly differ, judging by little more than their titles, identifiers and pages.

    Titles that are not alike as wholes need a shared identifier or first page, or else most words in common and no
    ranges of pages that lie apart. Cases and acts also differ by their courts and numbers.
    """
    if are_different_law(a.record, b.record):
        return True
    if a.text == b.text:
        return False
    short, long = (a.text, b.text) if (len(a.text), a.text) <= (len(b.text), b.text) else (b.text, a.text)
    if not short or len(long) > _MAX_CHARACTERS or fuzz.ratio(short, long, score_cutoff=72):
        return False
    for key in ("DOI", "PMID"):
        if key in a.record and key in b.record and IDENTIFIER.key(a.record[key]) == IDENTIFIER.key(b.record[key]) != "":
            return False
    x, y = PAGES.prepare(a.record.get("page")), PAGES.prepare(b.record.get("page"))
    if x and y and min(x.first, y.first) > 1:
        if x.first == y.first and not _share_only_a_page(a, b, x.last, y.last):
            return False
        if 0 < min(x.last, y.last) < max(x.first, y.first) and short not in long:  # other words, and other pages
            return True
    words = short.split() if short[-1] < "\u0e00" else short
    return 3 * sum([len(word) for word in words if word not in long]) > len(short)


def _share_only_a_page(a: Profile, b: Profile, last: int, other_last: int) -> bool:
    """Return whether two imported records that start on one page have other last pages and other first authors.

    In a large library, most records start on the page of some other journal's article of that year, volume and issue.
    """
    if a.parsed or b.parsed or not (last and other_last) or abs(last - other_last) < 2:
        return False
    first, other = (NAMES.key(each.record.get("author") or "") for each in (a, b))
    return bool(first and other) and first != other


def limit_odds(first: Profile, second: Profile, evidence: Evidence) -> float:
    """Return the highest log-odds of two records that can be compared in no more than their authors and dates.

    The model was fitted to few such pairs. A date alone says nothing. With authors it may be a short citation of the
    titled record, but not if the untitled one describes its work in some other way.
    """
    if not _VAGUE_FIELDS.issuperset(evidence):
        return math.inf
    titled, other = (first, second.prepared) if first.prepared.title else (second, first.prepared)
    if titled.text and f" {titled.text} " in other.beside_title:  # The title was read as another field.
        return math.inf
    if "authors" not in evidence:
        return _MAX_ODDS_BY_DATE
    return _MAX_ODDS_BY_AUTHORS if titled.text and other.values.keys() - {"date"} else math.inf


def _compare_sorts(sorts: set[str], *, parsed: bool) -> Findings:
    """Compare two different sorts. A parser infers those of articles, chapters and books, and is often wrong."""
    if sorts == {"report", "preprint"}:
        return {}
    if "published" in sorts:  # One has a venue, and says no more.
        return {} if sorts & {"periodical", "collected", "book", "web"} else {"only one has a venue": -1.0}
    if sorts == {"periodical", "collected"}:
        return {} if parsed else {"an article and a paper in a collection": -1.0}
    if parsed and "book" in sorts:
        return {"only one seems to be a book": -1.0}
    if sorts <= {"book", "report", "thesis", "preprint"} or sorts in ({"web", "report"}, {"web", "preprint"}):
        return {"related sorts, such as a book and a report": -1.0}
    return {"different sorts": -1.0}


def _compare_urls(a: _Paper, b: _Paper) -> Findings:
    findings = IDENTIFIER.compare(a.values["URL"], b.values["URL"])
    if min(findings.values()) > 0:
        return {"the same": 1.0}
    if any(name in paper.values for paper in (a, b) for name in ("pages", "volume", "DOI", "PMID", "arXiv")):
        return {}  # Each database links to its own page about a published work.
    (host, _, path), (other_host, _, other_path) = (paper.values["URL"][0].partition("/") for paper in (a, b))
    if host.split(".")[-2:] != other_host.split(".")[-2:]:
        return {"different sites": -1.0}
    return {"the same": 1.0} if path == other_path != "" else {"two pages of one site": -1.0}


def _reconsider_place(evidence: Evidence, a: _Paper, b: _Paper) -> None:
    """Revise the findings on the date and place, where `a` has a value of `b` in another field or is an early copy."""
    year, other_year = a.values.get("date", (0,))[0], b.values.get("date", (0,))[0]
    numbers = [str(year), *a.values.get("volume", ()), *a.values.get("issue", ()), *a.values.get("number", ())]
    numbers = [number for number in numbers if len(number) > 1]  # A single digit recurs by chance.
    if "different" in evidence.get("volume", ()) and b.values["volume"][0] in numbers:
        evidence["volume"] = {"misplaced in one": -1.0}
    if "other pages" in evidence.get("pages", ()) and str(b.values["pages"].first) in numbers:
        evidence["pages"] = {"misplaced in one": -1.0}
    if "different" in evidence.get("issue", ()) and "pages" not in a.values and "pages" in b.values:
        first, last, _ = b.values["pages"]
        if not last and str(first) in numbers:  # An article's number stands for its issue.
            del evidence["issue"]
    opens_issue = "one is numbered from page 1" in evidence.get("pages", ()) and "the same" in evidence.get("issue", ())
    if opens_issue and a.values["pages"].last and b.values["pages"].last:
        evidence["pages"] = {"other pages": -1.0, "two ranges that do not overlap": -1.0}
    if other_year and not year and a.title and str(other_year) in a.title.letters + a.details:
        evidence["date"] = {"the same year": 1.0}
    if not 0 < other_year - year <= _MAX_YEARS_ONLINE:
        return
    volume, other_volume = (paper.values.get("volume", ("",))[0] for paper in (a, b))
    pages = a.values.get("pages")
    is_unplaced = not volume and (not pages or pages.first == 1 or pages.is_article_number)
    is_one_journal = other_volume and min(evidence.get("venue", {}).values(), default=0) > 0
    if is_unplaced and is_one_journal:
        evidence["date"] = {"earlier in one, which is not yet in a volume": -1.0}


def compare_papers(first: Profile, second: Profile) -> Evidence:
    """Return the evidence on two papers, by field."""
    *_, (evidence, _) = compare_in_stages(first, second)
    return evidence


def compare_in_stages(first: Profile, second: Profile) -> Iterator[tuple[Evidence, bool]]:
    """Yield the evidence as it grows, and whether it is final. It is one dict, which the next stage changes.

    Titles and authors take the longest to compare, so until their turn they are taken to agree as well as they can.
    """
    a, b = first.prepared or _prepare(first), second.prepared or _prepare(second)
    evidence = _compare_details(a, b, parsed=first.parsed or second.parsed)
    has_same_identifier = _has_same_identifier(evidence)
    has_titles = a.title and b.title
    has_authors = a.authors and b.authors and "trial" not in evidence  # Each catalogue puts its own there.
    is_promising = has_same_identifier or (has_titles and a.title.letters == b.title.letters)
    if has_titles:
        evidence["title"] = {} if is_promising else bound_titles(a.title, b.title)
    if has_authors:
        evidence["authors"] = BEST_FINDINGS
    evidence[CIRCUMSTANCES] = _list_circumstances(first, second, evidence, has_same_identifier=has_same_identifier)
    if has_titles:
        if not is_promising:
            yield evidence, False
        evidence["title"] = compare_titles(a.title, b.title, a.beside_title, b.beside_title)
        if has_same_identifier and OTHER_LANGUAGE in evidence["title"]:
            evidence["title"] = {f"{OTHER_LANGUAGE}, under one identifier": 1.0}
    if has_authors:
        if not is_promising:
            yield evidence, False
        evidence["authors"] = compare_names(a.authors, b.authors, a.beside_authors, b.beside_authors)
    yield evidence, True


def _compare_details(a: _Paper, b: _Paper, *, parsed: bool) -> Evidence:
    """Return the evidence on all but titles and authors."""
    x, y = a.values, b.values
    evidence = {name: _COMPARERS[name](x[name], y[name]) for name in x if name in y}
    if "URL" in evidence:
        evidence["URL"] = _compare_urls(a, b)
    if "publisher" in evidence and ("venue" in x or "venue" in y):
        del evidence["publisher"]  # Publishers merge, and databases name a journal's differently.
    if ("edition" in x) != ("edition" in y) and (x.get("edition") or y["edition"])[0] != "1":
        evidence["edition"] = {"only one is a later edition": -1.0}
    if a.sort and b.sort:
        evidence["sort"] = {} if a.sort == b.sort else _compare_sorts({a.sort, b.sort}, parsed=parsed)
    if "trial" in evidence or a.sort == b.sort == "thesis":  # Each catalogue names and describes these in its own way.
        for name in ("venue", "pages", "URL"):
            evidence.pop(name, None)
    if a.place == b.place:
        return evidence
    _reconsider_place(evidence, a, b)
    _reconsider_place(evidence, b, a)
    has_same_page = "the same first page" in evidence.get("pages", ()) and x["pages"].first > _FRONT_PAGES
    # A set of books may have one DOI.
    if (has_same_page or _has_same_identifier(evidence)) and "book" not in (a.sort, b.sort):
        for name in ("volume", "issue"):
            if min(evidence.get(name, {}).values(), default=0) < 0:
                evidence[name] = {"different, but a page or identifier is the same": -1.0}
    return evidence


def _has_same_identifier(evidence: Evidence) -> bool:
    return "the same" in evidence.get("DOI", ()) or "the same" in evidence.get("PMID", ())


def _list_circumstances(first: Profile, second: Profile, evidence: Evidence, *, has_same_identifier: bool) -> Findings:
    a, b = first.prepared, second.prepared
    is_parsed, is_garbled = first.parsed or second.parsed, a.is_garbled or b.is_garbled
    is_confirmed = has_same_identifier or "the same last page" in evidence.get("pages", ())
    x, y = first.record, second.record
    is_printed_alike = x.get("container-title") == y.get("container-title") and x.get("author") == y.get("author")
    return {
        STRICT: "date" in a.values and "date" in b.values and not (is_parsed or is_garbled or is_confirmed),
        "one was parsed": is_parsed,
        # One source prints its records alike, and seldom gives one work two titles.
        "printed alike": is_printed_alike,
        "one is a translation": bool((a.title and a.title.is_translated) or (b.title and b.title.is_translated)),
        "a title is garbled": is_garbled,
        "one has no title": "title" not in evidence,
        "only one has authors": bool(a.authors) != bool(b.authors),
        # A record that lacks what its match has is often spoilt in other ways.
        "only one has the date": ("date" in a.values) != ("date" in b.values),
        "only one has the venue": ("venue" in a.values) != ("venue" in b.values),
        "only one has the pages": ("pages" in a.values) != ("pages" in b.values),
    }
