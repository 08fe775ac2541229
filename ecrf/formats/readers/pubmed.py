"""Reads PubMed's tagged format, also called MEDLINE or NBIB. pubmed_xml.py reads its XML by the same tags."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ecrf.datatypes import Record
from ecrf.formats.items import ADDRESSES, OTHERS
from ecrf.formats.readers.markup import strip_markup
from ecrf.formats.readers.people import SUFFIX, build_name, parse_name
from ecrf.formats.readers.record import Field, build_record
from ecrf.formats.readers.source import Damage, Entry, Source
from ecrf.formats.readers.tagged import Syntax, is_indented, read_tagged
from ecrf.object_types import Original
from ecrf.text.names import Name
from ecrf.text.patterns import lazy, word_set

_KEYS = {
    **{"PMID": "PMID", "PMC": "PMCID", "TI": "title", "TT": "original-title", "AB": "abstract", "DP": "issued"},
    **{"JT": "container-title", "BTI": "container-title", "TA": "container-title-short", "CTI": "collection-title"},
    **{"VI": "volume", "IP": "issue", "PG": "page", "IS": "ISSN", "ISBN": "ISBN", "PB": "publisher", "EN": "edition"},
    **{"LA": "language", "MH": "keyword", "OT": "keyword", "GN": "note", "VTI": "volume-title"},
}
_ROLES = {"FAU": "author", "AU": "author", "CN": "author", "FED": "editor", "ED": "editor"}

_LINE = lazy(r"\s*+(?=[A-Z]{2}[A-Z \t\xa0]{2}-|[A-Z]{2,3}[ \t]-)([A-Z]{2,4})\s*+-(?:\s(.*))?")
_ARTICLE_ID = lazy(r"(.+) \[(\w++)\]")
_SHORT_NAME = lazy(r"(.+?) ([^\W\d_a-z]{1,4})(?: (\w{2,3}))?")  # "Reed AB Jr"


def read_pubmed(source: Source) -> Iterator[Entry | Damage]:
    """Yield the entries of a tagged PubMed file."""
    return read_tagged(source, _SYNTAX, _build_record)


def _build_record(original: Original) -> Record:
    return build_pubmed_record(original.fields)


def build_pubmed_record(pairs: Iterable[tuple[str, str]]) -> Record:
    """Build a record from (tag, value) pairs."""
    values = [(tag, strip_markup(text)) for tag, text in pairs]
    tags = {tag for tag, _ in values}
    keys = dict(_KEYS)
    if "BTI" in tags:
        item_type = "chapter" if "TI" in tags else "book"
        keys |= {"PL": "publisher-place", "BTI": "container-title" if "TI" in tags else "title"}
    else:
        item_type = "article" if ("PT", "Preprint") in values else "article-journal"
    if "TI" not in tags or ("TI", "[Not Available].") in values:
        keys |= {"TT": "title", "TI": ""}
    if "JT" not in tags and "BTI" not in tags:
        keys["TA"] = "container-title"
    counts = Counter(tag for tag, text in values if not text.startswith("et al"))
    fields, previous, seen = [], "", set()
    for tag, text in values:
        if tag in _ROLES:
            name = _parse_name(tag, text)
            # A short name repeats the full one beside it.
            if name and (name == OTHERS or (counts[f"F{tag}"] < counts[tag] and previous != f"F{tag}")):
                fields.append(Field(_ROLES[tag], tag, [name]))
        elif (field := _parse_field(tag, keys.get(tag, ""), text)) not in seen:  # Authors share addresses.
            seen.add(field)
            fields.append(field)
        previous = tag
    return build_record(fields, item_type)


def _parse_field(tag: str, key: str, text: str) -> Field:
    if tag in ("AID", "LID") and (match := _ARTICLE_ID.fullmatch(text)) and match[2] == "doi":
        return Field("DOI", tag, match[1])
    if tag == "IS":
        text = text.partition(" (")[0]  # "(Print)"
    elif key in ("title", "original-title") and "." not in text.rpartition(" ")[2][:-1]:
        text = text.removesuffix(".")  # PubMed ends every title with one
    return Field(key, ADDRESSES if tag == "AD" else tag, text)


def _parse_name(tag: str, text: str) -> Name:
    """Parse a group's name, a full name such as "Reed, Ann B Jr", or a short one such as "Reed AB Jr"."""
    if text.rstrip(".") == "et al":
        return OTHERS
    if tag == "CN":
        return {"literal": text}
    family, comma, given = text.partition(", ")
    if comma:
        rest, _, last = given.rpartition(" ")
        return (
            build_name(family, rest.rstrip(","), last) if rest and SUFFIX.fullmatch(last) else build_name(family, given)
        )
    if match := _SHORT_NAME.fullmatch(text):
        return build_name(match[1], " ".join(match[2]), match[3] or "")
    return parse_name(text)


def _split_tag(line: str, opening: str) -> tuple[str, str]:
    match = None if is_indented(line, opening) else _LINE.fullmatch(line)
    return (match[1], match[2] or "") if match else ("", line)


_SYNTAX = Syntax(
    "pubmed",
    "PubMed",
    _split_tag,
    start_tag="PMID",
    type_tag="",
    id_tag="PMID",
    title_tags=word_set("TI"),
    year_tags=frozenset(),
    prose_tags=word_set("AB"),
    leading_tags=word_set("AU FAU TI DP"),
    seam=lazy(r"\S(?=PMID- [0-9]++$)"),
)
