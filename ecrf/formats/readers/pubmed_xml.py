"""Reads PubMed's XML, of articles and of books, by translating each record into the tags of its tagged format."""

from collections.abc import Iterator

from ecrf.formats.readers.pubmed import build_pubmed_record
from ecrf.formats.readers.source import Damage, Entry, Part, Source
from ecrf.formats.readers.values import clean_text
from ecrf.formats.readers.xml import Element, Layout, read_elements, read_text
from ecrf.object_types import Original
from ecrf.text.patterns import word_set

_LAYOUT = Layout("PubmedArticleSet", ("PubmedArticle", "PubmedBookArticle"), needs_root=False)
_TAGS = {
    **{"PMID": "PMID", "ArticleTitle": "TI", "VernacularTitle": "TT", "Title": "JT", "MedlineTA": "TA", "ISSN": "IS"},
    **{"ISSNLinking": "IS", "Volume": "VI", "Issue": "IP", "Language": "LA", "Keyword": "OT", "GeneralNote": "GN"},
    **{"BookTitle": "BTI", "CollectionTitle": "CTI", "VolumeTitle": "VTI", "Edition": "EN", "Isbn": "ISBN"},
    **{"PublisherName": "PB", "PublisherLocation": "PL", "Country": "PL", "PublicationType": "PT"},
    **{"NlmUniqueID": "JID", "CitationSubset": "SB", "CoiStatement": "COIS", "PublicationStatus": "PST"},
    **{"NameOfSubstance": "RN", "AccessionNumber": "SI"},
}
# The elements in which to look for those. Others, such as the list of references, describe other works.
_CONTAINERS = word_set(
    "MedlineCitation Article Journal JournalIssue MedlineJournalInfo KeywordList PublicationTypeList MeshHeadingList "
    "ChemicalList Chemical DataBankList DataBank AccessionNumberList PubmedData ArticleIdList BookDocument Book "
    "Publisher PubmedBookData"
)
_TEXT_ELEMENTS = word_set("ArticleTitle VernacularTitle BookTitle CollectionTitle AbstractText Keyword Citation")


def read_pubmed_xml(source: Source) -> Iterator[Entry | Damage]:
    """Yield the entries of a PubMed XML file."""
    return source.build(_build_entry, _cut_parts(source))


def _cut_parts(source: Source) -> Iterator[Part]:
    for number, line, element in read_elements(source, _LAYOUT):
        if isinstance(element, Damage):
            yield element
            continue
        pairs = [(tag, text) for tag, text in _translate(element) if text]
        pmid = next((text for tag, text in pairs if tag == "PMID"), "")
        original = Original("pubmed-xml", element.tag, pmid, tuple(_list_fields(element)))
        yield number, line, original, pairs


def _build_entry(
    source: Source, number: int, line: int, original: Original, pairs: list[tuple[str, str]]
) -> Iterator[Entry | Damage]:
    yield source.make_entry(original.key, number, build_pubmed_record(pairs), line, original)


def _list_fields(parent: Element) -> Iterator[tuple[str, str]]:
    """Yield ("Parent/Element", text) for each element that holds text, and ("Element@Attribute", value)."""
    for element in parent:
        name = element.tag[:60]
        yield from ((f"{name}@{key}", text) for key, value in element.items() if (text := clean_text(value)))
        if len(element) and name not in _TEXT_ELEMENTS and not (element.text or "").strip():
            yield from _list_fields(element)
        elif text := read_text(element):
            yield f"{parent.tag[:60]}/{name}", text


def _translate(parent: Element) -> Iterator[tuple[str, str]]:
    """Yield the (tag, value) pairs for the elements within `parent`. A value may be empty."""
    for element in parent:
        name = element.tag
        if name in _TAGS:
            yield _TAGS[name], read_text(element)
        elif name in _CONTAINERS:
            yield from _translate(element)
        elif name == "AuthorList":
            yield from _translate_people(element)
        elif name == "Abstract":
            yield "AB", " ".join(filter(None, map(_read_abstract_part, element.iterfind("AbstractText"))))
            yield "CI", _read_child(element, "CopyrightInformation")
        elif name == "PubDate":
            parts = [_read_child(element, part) for part in ("MedlineDate", "Year", "Season", "Month", "Day")]
            yield "DP", ("-" if "".join(parts).isdecimal() else " ").join(filter(None, parts))
        elif name == "Pagination":
            ends = filter(None, (_read_child(element, end) for end in ("StartPage", "EndPage")))
            yield "PG", _read_child(element, "MedlinePgn") or "-".join(ends)
        elif name == "MeshHeading":
            yield "MH", "/".join("*" * (term.get("MajorTopicYN") == "Y") + read_text(term) for term in element)
        elif name == "GrantList":
            yield from (("GR", "/".join(map(read_text, grant))) for grant in element)
        elif name in ("ArticleId", "ELocationID") and element.get("ValidYN") != "N":
            yield _translate_id(element)


def _translate_people(people: Element) -> Iterator[tuple[str, str]]:
    """Yield the names and addresses of a list of authors or editors."""
    is_editors = people.get("Type") == "editors"
    if not is_editors and people.getparent().tag == "Book" and people.xpath("../../AuthorList"):
        return  # the authors of the book, beside those of its chapter
    tag = "FED" if is_editors else "FAU"
    for person in people.xpath("Author[not(@ValidYN='N')]"):
        given = _read_child(person, "ForeName") or " ".join(_read_child(person, "Initials"))
        given = f"{given} {_read_child(person, 'Suffix')}".strip()
        if family := _read_child(person, "LastName"):
            yield tag, f"{family}, {given}"
        group = _read_child(person, "CollectiveName")
        yield (tag, f"{group}, ") if is_editors and group else ("CN", group)
        yield from (("AUID", f"{each.get('Source')}: {read_text(each)}") for each in person.iterfind("Identifier"))
        yield from (("AD", read_text(each)) for each in person.iter("Affiliation"))
    if people.get("CompleteYN") == "N":
        yield tag, "et al."


def _translate_id(element: Element) -> tuple[str, str]:
    kind, text = clean_text(element.get("IdType") or element.get("EIdType") or "pubmed"), read_text(element)
    if kind in ("pubmed", "pmc") or not text:
        return "PMC" if kind == "pmc" else "PMID", text
    return "AID" if element.tag == "ArticleId" else "LID", f"{text} [{kind}]"


def _read_abstract_part(part: Element) -> str:
    label, text = clean_text(part.get("Label", "")), read_text(part)
    return f"{label}: {text}" if text and label not in ("", "UNLABELLED") else text


def _read_child(parent: Element, name: str) -> str:
    child = parent.find(name)
    return "" if child is None else read_text(child)
