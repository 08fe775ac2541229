"""Reads RIS, as reference managers, publishers and search services write it. ris_fields.py knows what its tags mean.

It is written here because rispy silently drops some files that such programs write.
"""

from collections.abc import Iterator

from ecrf.datatypes import Record
from ecrf.formats.readers.record import list_fed_keys
from ecrf.formats.readers.ris_fields import KNOWN_TAGS, Line, build_ris_record, parse_lines
from ecrf.formats.readers.source import Damage, Entry, Source
from ecrf.formats.readers.tagged import Syntax, read_tagged
from ecrf.formats.readers.vocabulary import csl_type
from ecrf.object_types import Original
from ecrf.text.patterns import lazy, word_set

_LINE = lazy(r"[ \t]*+([A-Za-z][A-Za-z0-9])([ \t\xa0]{0,4})[-–—](.*)")


def read_ris(source: Source) -> Iterator[Entry | Damage]:
    """Yield the entries of a RIS file."""
    return read_tagged(source, _SYNTAX, _build_record)


def keys_of_fields(original: Original) -> list[str]:
    """Return the record's key that each of an entry's fields fed, such as "issued" or "custom.NAME"; "" for none.

    A field that fed several keys, as an accession number that is also a PMID does, gets the main one.
    """
    lines, item_type = parse_lines(_list_lines(original), csl_type(original.type) or "document")
    return list_fed_keys((fields[0] for fields in lines), item_type)


def _build_record(original: Original) -> Record:
    lines, item_type = _list_lines(original), csl_type(original.type)
    if original.type and not item_type and any(line.tag != "ID" for line in lines):
        lines.append(Line("", "TY", original.type))
    return build_ris_record(lines, item_type or "document")


def _list_lines(original: Original) -> list[Line]:
    return [Line(tag, tag, text) for tag, text in original.fields]


def _split_tag(line: str, opening: str) -> tuple[str, str]:
    """Split a line into (tag, value), or return ("", line) if it has no tag.

    Loose spacing is allowed for known tags only, because "OR - 1.5" may be running text. Tags may be in lower case if
    the entry's opening line has its own so.
    """
    if match := _LINE.match(line):
        printed, gap, value = match.groups()
        tag = printed.upper()
        is_spaced = len(gap) > 1 or (tag in KNOWN_TAGS and (gap or not value[:1].strip()))
        if tag in ("ER", "TY") and opening and _is_running_text(gap, value.strip(), opening):
            return "", line
        if is_spaced and (tag in (printed, "TY") or opening.lstrip().startswith(("ty", "Ty"))):
            return tag, value
    return ("ER", "") if line.strip() == "ER" else ("", line)


def _is_running_text(gap: str, value: str, opening: str) -> bool:
    """Whether a line that would end the entry explains an abbreviation instead, as "ER - emergency room" does."""
    if not value[:1].isalpha() or csl_type(value):
        return False
    return (value[0].islower() and " " in value) or (len(gap) < 2 and "  -" in opening and not value.isupper())


_SYNTAX = Syntax(
    "ris",
    "RIS",
    _split_tag,
    start_tag="TY",
    type_tag="TY",
    id_tag="ID",
    title_tags=word_set("TI T1"),
    year_tags=word_set("PY Y1"),
    prose_tags=word_set("AB N1 N2"),
    end_tag="ER",
    leading_tags=word_set("ID AN AU A1 TI T1 PY Y1 DO"),
    list_tags=word_set("AU A1 A2 A3 A4 ED KW UR SN L1"),
    one_line_tags=word_set("TY ID PY Y1 DA Y2 VL IS SP EP"),
    note_tag="N1",
    seam=lazy(r"^ER  ?- *+(?=TY  ?- )"),
)
