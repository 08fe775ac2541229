"""Reads RefWorks' tagged format."""

from collections.abc import Iterator

from ecrf.datatypes import Record
from ecrf.formats.readers.ris_fields import Line, build_ris_record
from ecrf.formats.readers.source import Damage, Entry, Source
from ecrf.formats.readers.tagged import Syntax, is_indented, read_tagged
from ecrf.formats.readers.vocabulary import csl_type
from ecrf.object_types import Original
from ecrf.text.patterns import lazy, word_set

_RIS_TAGS = {
    **{tag: tag for tag in word_set("ID A1 A2 A3 A4 T1 T2 T3 JF JO IS SP AB PB PP SN AD AN LA DO DB CN ST")},
    **{"YR": "PY", "FD": "DA", "VO": "VL", "OP": "EP", "K1": "KW", "NO": "N1", "ED": "ET", "LK": "UR", "UL": "UR"},
    **{"RD": "Y2", "DS": "DP"},
}
_OTHER_TAGS = word_set("RT SR A5 A6 AV CL SF OT WT WV WP OL IP CR PMID PMCID").union(f"U{n}" for n in range(1, 16))
_TYPES = {
    **{"Book, Whole": "book", "Book, Edited": "book", "Conference Proceedings": "paper-conference"},
    **{"Journal, Electronic": "article-journal", "Dissertation/Thesis": "thesis", "Unpublished Material": "manuscript"},
    **{
        "Dissertation/Thesis, Unpublished": "thesis",
        "Case/Court Decisions": "legal_case",
        "Video/ DVD": "motion_picture",
    },
}
_LINE = lazy(r"\s*+([A-Z][A-Z0-9]{1,4})(?:[ \t\xa0](.*))?")


def read_refworks(source: Source) -> Iterator[Entry | Damage]:
    """Yield the entries of a tagged RefWorks file."""
    return read_tagged(source, _SYNTAX, _build_record)


def _build_record(original: Original) -> Record:
    lines = [
        Line("N1", tag, f"{tag}: {text}") if tag in ("PMID", "PMCID") else Line(_RIS_TAGS.get(tag, ""), tag, text)
        for tag, text in original.fields
    ]
    return build_ris_record(lines, _TYPES.get(original.type) or csl_type(original.type) or "document")


def _split_tag(line: str, opening: str) -> tuple[str, str]:
    """Split a line into (tag, value). Only a known tag counts, since the rest of a long value is not indented."""
    match = _LINE.fullmatch(line)
    if match and (match[1] in _RIS_TAGS or match[1] in _OTHER_TAGS) and not is_indented(line, opening):
        return match[1], match[2] or ""
    return "", line


_SYNTAX = Syntax(
    "refworks",
    "RefWorks",
    _split_tag,
    start_tag="RT",
    type_tag="RT",
    id_tag="ID",
    title_tags=word_set("T1"),
    year_tags=word_set("YR"),
    prose_tags=word_set("AB NO"),
    leading_tags=word_set("ID A1 T1 YR"),
    list_tags=word_set("A1 A2 A3 A4 K1"),
    seam=lazy(r"\S(?<![A-Z])(?=RT (?:Journal|Book|Conference|Report|Dissertation|Generic|Web)[\w ,/]{0,20}$)"),
)
