"""RIS, as reference managers, publishers and search services write it."""

from collections.abc import Iterator

from ecrf.datatypes import Record
from ecrf.document.text import without_terminal_codes
from ecrf.errors import EcrfError
from ecrf.formats.items import CSL_TYPES, NAME_KEYS
from ecrf.formats.readers.entries import Damage, Entry
from ecrf.formats.readers.people import people, person
from ecrf.formats.readers.record import Field, build_record, labelled_field, with_preprint_type
from ecrf.formats.readers.source import Source
from ecrf.formats.readers.values import clean, unescaped
from ecrf.formats.readers.vocabulary import type_of
from ecrf.text.identifiers import parse_doi, standard_number_type
from ecrf.text.patterns import lazy, word_set

_TAGS = {
    **{"author": "AU A1", "editor": "A2 ED", "collection-editor": "A3", "translator": "A4", "title": "TI T1"},
    **{"container-title-short": "JO JA J1 J2", "collection-title": "T3", "title-short": "ST", "year": "PY Y1"},
    **{"issued": "DA", "accessed": "Y2", "volume": "VL", "issue": "IS CP", "number": "M1 C7", "page-first": "SP"},
    **{"page-last": "EP", "edition": "ET", "publisher": "PB", "publisher-place": "CY PP", "genre": "M3", "DOI": "DO"},
    **{"URL": "UR", "abstract": "AB N2", "language": "LA", "keyword": "KW", "note": "N1", "source": "DP"},
    **{"call-number": "CN", "number-of-volumes": "NV", "section": "SE"},
}
_KEYS = {tag: key for key, tags in _TAGS.items() for tag in tags.split()}
_KNOWN = word_set("TY ER ID T2 JF BT C3 SN AD AN DB L1 L2 L3 L4").union(_KEYS)
_ONE_A_LINE = word_set("AU A1 A2 A3 A4 ED KW UR SN")  # an untagged line after one of these is another value
_SHORT = word_set("TY ID PY Y1 DA Y2 VL IS SP EP")  # and after one of these it is stray text

_LINE = lazy(r"[ \t]*+([A-Za-z][A-Za-z0-9])([ \t\xa0]{0,4})[-–—](.*)")

_Lines = list[tuple[str, list[str]]]  # each tag, with the lines of its value


def read_ris(source: Source) -> Iterator[Entry | Damage]:
    number = 0
    for number, (line, lines) in enumerate(_records(source), 1):
        values = [(tag, text) for tag, parts in lines if (text := clean(" ".join(parts)))]
        tags = [tag for tag, _ in values]
        if tags.count("TI") + tags.count("T1") > 1 and max(tags.count("PY"), tags.count("Y1")) > 1:
            yield source.damage(line, "the record has two titles and two years; put ER and TY lines between the works")
        else:
            yield source.entry(dict(values).get("ID", ""), number, _record(values), line)
    if not number:
        raise EcrfError(
            f"{source.name}: there is no RIS record in it; check the file, "
            "or read a plain list of references with `ecrf extract`"
        )


def _records(source: Source) -> Iterator[tuple[int, _Lines]]:
    """(first line, tags). A record ends at ER, at the next TY or with the file. Text between records is a remark."""
    lines: _Lines = []
    first, length, has_type, is_lower = 0, 0, False, False
    for number, text in enumerate(source.lines(), 1):
        tag, value = _tagged(without_terminal_codes(text), is_lower)
        if lines and (tag == "ER" or (tag == "TY" and has_type)):
            yield first, lines
            lines = []
        if tag == "ER" or not (tag or (lines and value.strip())):
            continue
        if not lines:
            first, length, has_type = number, 0, False
        source.check_length(length := length + len(text), first)
        if tag == "TY":
            has_type, is_lower = True, not text.lstrip().startswith("TY")
        if tag or lines[-1][0] in _ONE_A_LINE | _SHORT:
            lines.append((tag or ("N1" if lines[-1][0] in _SHORT else lines[-1][0]), [value]))
        else:
            lines[-1][1].append(value)
    if lines:
        yield first, lines


def _tagged(line: str, is_lower: bool) -> tuple[str, str]:
    """(tag, value), or ("", line). Loose spacing is allowed for known tags only: "OR - 1.5" may be running text."""
    if match := _LINE.match(line):
        tag, gap, value = match[1].upper(), match[2], match[3]
        is_spaced = len(gap) > 1 or (tag in _KNOWN and (gap or not value[:1].strip()))
        if is_spaced and (tag == match[1] or is_lower or tag == "TY"):
            return tag, value
    return ("ER", "") if line.strip() == "ER" else ("", line)


def _record(values: list[tuple[str, str]]) -> Record:
    stated = dict(values).get("TY", "")
    item_type = type_of(stated) or "document"
    keys = _keys(item_type, {tag for tag, _ in values})
    fields = []
    for tag, raw in values:
        key = keys.get(tag, "")
        text = raw if key == "URL" else clean(unescaped(raw))
        label, _, rest = text.partition(": ")
        field = (labelled_field(label, rest) if tag == "N1" and rest else None) or Field(key, tag, text)
        if tag == "SN":
            field = Field(_number_key(text, item_type), tag, text)
        elif tag in ("M3", "L3") and parse_doi(text):
            field = Field("DOI", tag, text)
        elif key in NAME_KEYS:
            is_list = ";" in text and not text.endswith(",")
            field = Field(key, tag, people(text) if is_list else [name] if (name := person(text)) else [])
        if field.key == "type" and field.value in CSL_TYPES:
            item_type = str(field.value)
        elif tag not in ("TY", "ID"):
            fields.append(field)
    if stated and not type_of(stated) and fields:
        fields.append(Field("", "TY", stated))
    return with_preprint_type(build_record(fields, item_type))


def _keys(item_type: str, tags: set[str]) -> dict[str, str]:
    """The tags whose meaning depends on the type, or on which others are there."""
    keys = dict(_KEYS)
    containers = ["JF", "T2", "BT", "JO", "JA", "J1", "J2"]  # the fullest first
    if item_type == "book":
        containers = ["JF", "JO"]
        keys |= {"BT": "title", "T2": "container-title" if "T3" in tags else "collection-title"}
        if "A3" in tags:
            keys |= {"A2": "collection-editor", "A3": "editor"}
    elif item_type == "paper-conference" and "C3" in tags:
        containers, keys["T2"] = ["C3"], "event-title"
    if container := next((tag for tag in containers if tag in tags), None):
        keys[container] = "container-title"
    return keys


def _number_key(text: str, item_type: str) -> str:
    """What an SN holds."""
    if item_type != "patent" and (key := standard_number_type(text)):
        return key
    if item_type in ("report", "patent", "standard"):
        return "number"
    return "ISSN" if item_type.startswith("article") else "ISBN"
