"""Writes a record as a `<biblStruct>`. A value that TEI has no element for is a note, whose type is its key.

One pass over the record puts each value into a slot, and the slots are then joined in the schema's order. The service
writes thousands of entries for one request, so only the keys that a record has cost any time.
"""

from collections.abc import Mapping
from typing import Any

from ecrf.datatypes import Record
from ecrf.formats.items import CSL_TYPES, DATE_KEYS, NAME_KEYS, date_parts, split_pages, year_of
from ecrf.formats.writers.tei.elements import escape, list_items, render_note
from ecrf.formats.writers.tei.people import render_affiliation, render_people
from ecrf.text.patterns import word_set

# The slots. The first three describe the work itself, and go into <analytic> if it is part of something.
_TITLES, _AUTHORS, _IDS, _HOST, _HOST_PEOPLE, _EDITION, _IMPRINT, _EXTENT, _NOTE, _REST = range(10)

# For each key whose value is the text of an element: its slot, and what stands before and after that text.
_ELEMENTS = {
    "title-short": (_TITLES, '    <title type="short">', "</title>\n"),
    "original-title": (_TITLES, '    <title type="original">', "</title>\n"),
    **{key: (_IDS, f'    <idno type="{key}">', "</idno>\n") for key in ("DOI", "PMID", "PMCID", "number")},
    **{key: (_IDS, f'    <idno type="{key}">', "</idno>\n") for key in ("call-number", "citation-key")},
    "collection-title": (_HOST, '    <title level="s">', "</title>\n"),
    **{key: (_HOST, f'    <idno type="{key}">', "</idno>\n") for key in ("ISSN", "ISBN")},
    "event-title": (_HOST_PEOPLE, "    <meeting>", "</meeting>\n"),
    "edition": (_EDITION, "    <edition>", "</edition>\n"),
    "publisher": (_IMPRINT, "      <publisher>", "</publisher>\n"),
    "publisher-place": (_IMPRINT, "      <pubPlace>", "</pubPlace>\n"),
    **{key: (_IMPRINT, f'      <biblScope unit="{key}">', "</biblScope>\n") for key in ("volume", "issue", "section")},
    "chapter-number": (_IMPRINT, '      <biblScope unit="chapter">', "</biblScope>\n"),
    "number-of-pages": (_EXTENT, '    <extent><measure unit="page">', "</measure></extent>\n"),
    "number-of-volumes": (_EXTENT, '    <extent><measure unit="volume">', "</measure></extent>\n"),
    "note": (_NOTE, "  <note>", "</note>\n"),  # Clients read only the first note.
    "genre": (_REST, '  <note type="report_type">', "</note>\n"),
    "URL": (_REST, '  <ptr target="', '"/>\n'),  # Clients would list it twice if it stood any deeper.
    "locator": (_REST, "  <citedRange>", "</citedRange>\n"),
}
_PLACED_KEYS = word_set("type citation-number title container-title container-title-short issued")
_IN_SERIALS = word_set(
    "article article-journal article-magazine article-newspaper review review-book periodical legal_case legislation"
)
_IN_BOOKS = word_set("chapter paper-conference entry entry-dictionary entry-encyclopedia")


def render_entry(
    record: Record,
    index: int | None = None,
    *,
    printed: str = "",
    md5: str | None = None,
    raw_affiliations: bool = False,
) -> str:
    """Write a record. `index` is its place in a list, from 0, and `printed` the text that it was read from.

    `md5` is given, even if it is empty, for the paper that a whole document is about.
    """
    slots = [""] * 10
    for key, value in record.items():
        if key in _PLACED_KEYS or not value:
            continue
        if key in _ELEMENTS:
            slot, start, end = _ELEMENTS[key]
            slots[slot] += f"{start}{escape(value)}{end}"
        elif key in NAME_KEYS:
            people = render_people(key, value, raw_affiliations=raw_affiliations)
            slots[_AUTHORS if key == "author" else _HOST_PEOPLE] += people
        elif key == "page":
            slots[_IMPRINT] += _render_pages(escape(value))
        elif key == "custom":
            slots[_IDS] += f'    <idno type="arXiv">{escape(value["arxiv"])}</idno>\n' if value.get("arxiv") else ""
            slots[_REST] += "".join(_render_other(name, value[name]) for name in value if name != "arxiv")
        else:
            slots[_REST] += "".join(_render_others(record, key, raw_affiliations))
    titles, authors, ids, host, host_people, edition, imprint, extent, note, notes = slots

    item_type, issued = record.get("type"), record.get("issued")
    if md5:
        ids += f'    <idno type="MD5">{md5}</idno>\n'
    if item_type in ("thesis", "report") and (institution := record.get("publisher")):
        host_people += f"    <respStmt><resp>institution</resp> <orgName>{escape(institution)}</orgName></respStmt>\n"
    if issued and "season" in issued:
        notes += _render_other("season", issued["season"])
    if printed:
        notes += f'  <note type="raw_reference">{escape(printed)}</note>\n'

    container = _render_container(record, is_main=md5 is not None)
    is_part = container or md5 is not None or item_type in _IN_SERIALS or item_type in _IN_BOOKS
    if title := record.get("title"):
        titles = f'    <title level="{"a" if is_part else "m"}" type="main">{escape(title)}</title>\n{titles}'
    if is_part:
        analytic, names = f"  <analytic>\n{titles}{authors}{ids}  </analytic>\n", container + host
    else:
        analytic, names, host_people = "", titles + host + ids, authors + host_people
    if host_people and not names:
        names = "    <title/>\n"  # The schema lets no people stand alone.

    attributes = "" if index is None else f' xml:id="b{index}"'
    if item_type:
        attributes += f' type="{item_type if item_type in CSL_TYPES else "document"}"'
    if number := record.get("citation-number"):
        attributes += f' n="{escape(number)}"'
    return (
        f"<biblStruct{attributes}>\n{analytic}  <monogr>\n{names}{host_people}{edition}"
        f"    <imprint>\n{imprint}      {render_date('published', issued)}\n    </imprint>\n{extent}  </monogr>\n"
        f"{note}{notes}</biblStruct>\n"
    )


def render_date(name: str, date: Mapping[str, Any] | None) -> str:
    """Write a date of this type, which is empty if there is none. Clients read only `when`, so a range has that too."""
    if not date:
        return f'<date type="{name}"/>'
    ends = date.get("date-parts") or []
    if len(ends) == 1 == len(ends[0]) and (year := str(ends[0][0])).isdecimal() and len(year) == 4:  # as most are
        return f'<date type="{name}" when="{year}">{year}</date>'
    start, end = _format_iso(date_parts(date)) or year_of(date), _format_iso(date_parts(date, end=True))
    attributes = start and f' when="{start}"' + (end and f' from="{start}" to="{end}"')
    return f'<date type="{name}"{attributes}>{escape(date)}</date>'


def _format_iso(parts: list[int]) -> str:
    return "-".join(f"{part:0{2 if place else 4 + (part < 0)}}" for place, part in enumerate(parts))


def _render_container(record: Record, *, is_main: bool) -> str:
    """Write the titles of the journal or book. In a document's header, GROBID marks a journal's as the main one."""
    level = "j" if record.get("type") in _IN_SERIALS else "m"
    lines = ""
    if title := record.get("container-title"):
        mark = ' type="main"' if is_main and level == "j" else ""
        lines = f'    <title level="{level}"{mark}>{escape(title)}</title>\n'
    if title := record.get("container-title-short"):
        lines += f'    <title level="{level}" type="abbrev">{escape(title)}</title>\n'
    return lines


def _render_pages(pages: str) -> str:
    first, last = split_pages(pages)
    ends = last and f' from="{first}" to="{last}"'
    return f'      <biblScope unit="page"{ends}>{pages}</biblScope>\n'


def _render_others(record: Record, key: str, raw_affiliations: bool) -> list[str]:
    """Write the notes for a key. Of a header's affiliations and e-mail addresses, those that no author has are left."""
    if key not in ("affiliation", "email"):
        return [_render_other(key, record[key])]
    owned = {text for name in record.get("author") or () for text in list_items(name.get(key))}
    contents = (
        f"<email>{escape(text)}</email>" if key == "email" else render_affiliation(text, [], raw=raw_affiliations)
        for text in list_items(record[key])
        if text not in owned
    )
    return [f"  {render_note(key, content)}\n" for content in contents]


def _render_other(key: str, value: object) -> str:
    # Clients take any date in <imprint> for that of publication, so the others stand in notes.
    content = render_date(key, value) if key in DATE_KEYS and isinstance(value, dict) else escape(value)
    return content and f"  {render_note(key, content)}\n"
