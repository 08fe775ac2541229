"""Reads RIS, as reference managers, publishers and search services write it.

It is written here because rispy silently drops some files that such programs write.
"""

from collections.abc import Iterator

from ecrf.datatypes import Original, Record
from ecrf.document.text import strip_terminal_codes
from ecrf.errors import EcrfError
from ecrf.formats.items import ACCESSIONS, ADDRESSES, CSL_TYPES, DATABASES, FILES, MORE_URLS, NAME_KEYS
from ecrf.formats.readers.people import parse_name, parse_names
from ecrf.formats.readers.record import Field, build_record, list_fed_keys, mark_preprint, parse_labelled_field
from ecrf.formats.readers.source import Damage, Entry, Source
from ecrf.formats.readers.values import clean_text, unescape_html
from ecrf.formats.readers.vocabulary import csl_type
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
_CUSTOM_NAMES = {"L1": FILES, "AD": ADDRESSES, "AN": ACCESSIONS, "DB": DATABASES}
_KNOWN_TAGS = word_set("TY ER ID T2 JF BT C3 SN AD AN DB L1 L2 L3 L4").union(_KEYS)
_LIST_TAGS = word_set("AU A1 A2 A3 A4 ED KW UR SN")  # an untagged line after one of these is another value
_SINGLE_LINE_TAGS = word_set("TY ID PY Y1 DA Y2 VL IS SP EP")  # and after one of these it is a note

_LINE = lazy(r"[ \t]*+([A-Za-z][A-Za-z0-9])([ \t\xa0]{0,4})[-–—](.*)")

_TaggedLines = list[tuple[str, list[str]]]  # each tag, with the lines of its value


def read_ris(source: Source) -> Iterator[Entry | Damage]:
    """Yield the entries of a RIS file."""
    number = 0
    for number, (line, lines) in enumerate(_split_records(source), 1):
        values = [(tag, text) for tag, parts in lines if (text := clean_text(" ".join(parts)))]
        tags = [tag for tag, _ in values]
        if tags.count("TI") + tags.count("T1") > 1 and max(tags.count("PY"), tags.count("Y1")) > 1:
            yield source.make_damage(
                line, "the record has two titles and two years; put ER and TY lines between the works"
            )
        else:
            fields = tuple(pair for pair in values if pair[0] != "TY")
            original = Original("ris", dict(values).get("TY", ""), dict(values).get("ID", ""), fields)
            yield source.make_entry(original.key, number, _build_ris_record(original), line, original)
    if not number:
        raise EcrfError(
            f"{source.name}: there is no RIS record in it; check the file, "
            "or read a plain list of references with `ecrf extract`"
        )


def keys_of_fields(original: Original) -> list[str]:
    """Return the record's key that each of an entry's fields fed, such as "issued" or "custom.NAME"; "" for none."""
    return list_fed_keys(*_parse_fields(original))


def _split_records(source: Source) -> Iterator[tuple[int, _TaggedLines]]:
    """Yield (first line, tagged values) for each record.

    A record ends at ER, at the next TY or at the end of the file. Text between records is ignored.
    """
    lines: _TaggedLines = []
    first_line, length, has_type, is_lower = 0, 0, False, False
    for number, text in enumerate(source.lines(), 1):
        tag, value = _split_tag(strip_terminal_codes(text), is_lower)
        if lines and (tag == "ER" or (tag == "TY" and has_type)):
            yield first_line, lines
            lines = []
        if tag == "ER" or not (tag or (lines and value.strip())):
            continue
        if not lines:
            first_line, length, has_type = number, 0, False
        source.check_length(length := length + len(text), first_line)
        if tag == "TY":
            has_type, is_lower = True, not text.lstrip().startswith("TY")
        if tag or lines[-1][0] in _LIST_TAGS | _SINGLE_LINE_TAGS:
            lines.append((tag or ("N1" if lines[-1][0] in _SINGLE_LINE_TAGS else lines[-1][0]), [value]))
        else:
            lines[-1][1].append(value)
    if lines:
        yield first_line, lines


def _split_tag(line: str, is_lower: bool) -> tuple[str, str]:
    """Split a line into (tag, value), or return ("", line) if it has no tag.

    Loose spacing is allowed for known tags only, because "OR - 1.5" may be running text. `is_lower` says that this
    record writes its tags in lower case.
    """
    if match := _LINE.match(line):
        tag, gap, value = match[1].upper(), match[2], match[3]
        is_spaced = len(gap) > 1 or (tag in _KNOWN_TAGS and (gap or not value[:1].strip()))
        if is_spaced and (tag == match[1] or is_lower or tag == "TY"):
            return tag, value
    return ("ER", "") if line.strip() == "ER" else ("", line)


def _build_ris_record(original: Original) -> Record:
    fields, item_type = _parse_fields(original)
    if original.type and not csl_type(original.type) and any(field.value for field in fields):
        fields.append(Field("", "TY", original.type))
    return mark_preprint(build_record(fields, item_type))


def _parse_fields(original: Original) -> tuple[list[Field], str]:
    """Return a `Field` for each of an entry's lines, and its CSL type."""
    values = original.fields
    item_type = csl_type(original.type) or "document"
    keys = _tag_keys(item_type, {tag for tag, _ in values})
    fields: list[Field] = []
    for tag, raw in values:
        key = keys.get(tag, "")
        text = raw if key == "URL" else clean_text(unescape_html(raw))
        label, _, rest = text.partition(": ")
        field = (parse_labelled_field(label, rest) if tag == "N1" and rest else None) or Field(key, tag, text)
        if tag in _CUSTOM_NAMES:
            field = Field("", _CUSTOM_NAMES[tag], text)
        elif tag == "UR" and any(other.key == "URL" for other in fields):
            field = Field("", MORE_URLS, text)
        elif tag == "SN":
            field = Field(_number_key(text, item_type), tag, text)
        elif tag in ("M3", "L3") and parse_doi(text):
            field = Field("DOI", tag, text)
        elif key in NAME_KEYS:
            is_list = ";" in text and not text.endswith(",")
            field = Field(key, tag, parse_names(text) if is_list else [name] if (name := parse_name(text)) else [])
        if field.key == "type" and field.value in CSL_TYPES:
            item_type = str(field.value)
        fields.append(Field("", tag, "") if tag == "ID" or field.key == "type" else field)
    return fields, item_type


def _tag_keys(item_type: str, tags: set[str]) -> dict[str, str]:
    """Map each tag to its key. The meaning of some depends on the type, or on which other tags are present."""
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
    """Return the key for an SN value, which may be an ISSN, an ISBN or the number of a report."""
    if item_type != "patent" and (key := standard_number_type(text)):
        return key
    if item_type in ("report", "patent", "standard"):
        return "number"
    return "ISSN" if item_type.startswith("article") else "ISBN"
