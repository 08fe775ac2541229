"""People as vCard 4.0 (RFC 6350), for address books."""

import re
import warnings
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from ecrf.datatypes import Record, Result
from ecrf.errors import EcrfWarning
from ecrf.formats.items import name_parts, one_line
from ecrf.formats.writers.options import Options
from ecrf.formats.writers.sources import join_sources
from ecrf.object_types import Object
from ecrf.text.names import split_name

_LINE_OCTETS = 75
_URI_SIGNS = "%/:?#[]@!$&'()*+=~"  # not "," or ";", which many readers take for separators even in a URI


def render_results(results: Iterable[Result], options: Options) -> Iterator[str]:
    for result in results:
        if result.record:
            yield _render_card(result.record)
        else:
            message = f"{result.source or 'the text'}: no person was found in it, so it has no card"
            warnings.warn(message, EcrfWarning, stacklevel=1)


def render_objects(objects: Iterable[Object], options: Options) -> Iterator[str]:
    return (_render_card(stored.record, join_sources(stored, options.source_names)) for stored in objects)


def _render_card(record: Record, sources: str = "") -> str:
    return "".join(map(_fold_line, ("BEGIN:VCARD", "VERSION:4.0", *_properties(record, sources), "END:VCARD")))


def _properties(record: Record, sources: str) -> Iterator[str]:
    def values(key: str) -> list[str]:
        return [_escape(value) for value in record.get(key, ())]

    # The commonest name that is not cut to initials. A card must have FN, even if it is empty.
    name = max(record.get("name", ()), key=_is_spelt_out, default="")
    yield f"FN:{_escape(name)}"
    if name:
        family, given, suffix = map(_escape, name_parts(split_name(name)))
        yield f"N:{family};{given};;;{suffix}"
    yield from (f"TITLE:{title}" for title in values("designation"))
    yield from (f"ORG:{unit}" for unit in values("affiliation"))
    yield from (f"ADR;TYPE=work:;;{street};;;;" for street in values("address"))
    yield from (f"EMAIL;TYPE=work:{address}" for address in values("email"))
    yield from (f"TEL;TYPE=work,voice:{number}" for number in values("phone"))
    yield from (f"TEL;TYPE=work,fax:{number}" for number in values("fax"))
    for url in map(one_line, record.get("url", ())):
        yield f"URL:{'' if re.match(r'(?i)[a-z]+://', url) else 'http://'}{quote(url, _URI_SIGNS, errors='replace')}"
    # Address books show one note, and few know RELATED.
    notes = [f"{key.title()}: {value}" for key in ("office", "education", "secretary") for value in values(key)]
    if sources:
        notes.append(f"Sources: {_escape(sources)}")
    if notes:
        yield "NOTE:" + "\\n".join(notes)


def _is_spelt_out(name: str) -> bool:
    given = name_parts(split_name(name))[1]
    return any(word.isalpha() and len(word) > 1 and not word.isupper() for word in re.split(r"[ -]", given))


def _escape(value: str) -> str:
    return re.sub(r"[\\,;]", r"\\\g<0>", one_line(value))


def _fold_line(line: str) -> str:
    """Break a line after 75 octets, never inside a character. A continued line starts with a space, which counts."""
    pieces, size = [], 0
    for character in line:
        octets = len(character.encode())
        if size + octets > _LINE_OCTETS:
            pieces.append("\r\n ")
            size = 1
        pieces.append(character)
        size += octets
    return "".join(pieces) + "\r\n"
