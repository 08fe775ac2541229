"""Reads EndNote's tagged format, which extends that of refer, and EndNote's XML."""

from collections.abc import Iterator

from ecrf.datatypes import Record
from ecrf.formats.readers.ris_fields import Line, build_ris_record
from ecrf.formats.readers.source import Damage, Entry, Source
from ecrf.formats.readers.tagged import Draft, Syntax, read_tagged
from ecrf.formats.readers.values import clean_text
from ecrf.formats.readers.vocabulary import csl_type
from ecrf.formats.readers.xml import Element, Layout, read_elements
from ecrf.object_types import Original
from ecrf.text.patterns import lazy, word_set

# By RIS's tag: the letters of the tagged format, and the XML elements. A name with a slash includes the parent's.
_FIELDS = {
    **{"AU": "%A authors/author", "A2": "%E secondary-authors/author", "A3": "%Y tertiary-authors/author"},
    **{"A4": "%? subsidiary-authors/author", "TI": "%T title", "T2": "%B secondary-title", "T3": "%S tertiary-title"},
    **{"JF": "%J periodical/full-title", "J2": "%O alt-title periodical/abbr-1", "ST": "%! short-title"},
    **{"PY": "%D year", "DA": "%8 pub-dates/date", "VL": "%V volume", "IS": "%N number issue", "SP": "%P pages"},
    **{"NV": "%6 num-vols", "ET": "%7 edition", "SE": "%& section", "PB": "%I publisher", "CY": "%C pub-location"},
    **{"SN": "%@ isbn", "DO": "%R electronic-resource-num", "UR": "%U url", "L1": "%> pdf-urls/url"},
    **{"AB": "%X abstract", "KW": "%K keyword", "N1": "%Z notes", "RN": "%< research-notes", "LA": "%G language"},
    **{"M3": "%9 work-type", "CN": "%L call-num", "AN": "%M accession-num", "AD": "%+ auth-address"},
    **{"DB": "%~ remote-database-name", "DP": "%W remote-database-provider", "Y2": "%[ access-date", "ID": "%F"},
    **{"C1": "%1 custom1", "C2": "%2 custom2", "C3": "%3 custom3", "C4": "%4 custom4", "C5": "%# custom5"},
    **{"C6": "%$ custom6", "C7": "%] custom7", "L4": "image-urls/url"},
}
_RIS_TAGS = {name: tag for tag, names in _FIELDS.items() for name in names.split()}
# The elements that describe EndNote's own database, and not the work.
_BOOKKEEPING = word_set("database source-app rec-number foreign-keys/key ref-type")
_NAMED_BY_PARENT = word_set("author url date key full-title abbr-1 abbr-2 abbr-3")
_FACES = {"italic": "i", "bold": "b", "subscript": "sub", "superscript": "sup"}

_TYPE_NAMES = {
    **{"2": "Artwork", "4": "Bill", "5": "Book Section", "6": "Book", "7": "Case", "9": "Computer Program"},
    **{"10": "Conference Proceedings", "12": "Web Page", "13": "Generic", "14": "Hearing", "17": "Journal Article"},
    **{"19": "Magazine Article", "20": "Map", "21": "Film or Broadcast", "23": "Newspaper Article", "25": "Patent"},
    **{"26": "Personal Communication", "27": "Report", "28": "Edited Book", "31": "Statute", "32": "Thesis"},
    **{"34": "Unpublished Work", "36": "Manuscript", "43": "Electronic Article", "44": "Electronic Book"},
    **{"46": "Government Document", "47": "Conference Paper", "52": "Dictionary", "53": "Encyclopedia"},
    **{"56": "Blog", "58": "Standard", "59": "Dataset", "60": "Electronic Book Section"},
}
_TYPES = {  # those that `csl_type` does not know
    **{"conference proceedings": "paper-conference", "film or broadcast": "motion_picture", "edited book": "book"},
    **{"unpublished work": "manuscript", "electronic article": "article-journal", "electronic book": "book"},
    **{"government document": "report", "dictionary": "entry-dictionary", "encyclopedia": "entry-encyclopedia"},
    **{"electronic book section": "chapter", "electronic source": "webpage", "online database": "dataset"},
}

_LINE = lazy(r"\s*+(%[^\s%])(?:[ \t\xa0](.*))?")
_LAYOUT = Layout("records", ("record",))


def read_endnote(source: Source) -> Iterator[Entry | Damage]:
    """Yield the entries of a tagged EndNote file."""
    return read_tagged(source, _SYNTAX, _build_record)


def read_endnote_xml(source: Source) -> Iterator[Entry | Damage]:
    """Yield the entries of an EndNote XML file."""
    return source.build_originals(_build_record, _cut_originals(source))


def _cut_originals(source: Source) -> Iterator[tuple[int, int, Original] | Damage]:
    for number, line, element in read_elements(source, _LAYOUT):
        if isinstance(element, Damage):
            yield element
            continue
        fields = tuple(_list_fields(element))
        values = dict(fields)
        type_name = clean_text(element.xpath("string(ref-type/@name)")) or values.get("ref-type", "")
        original = Original("endnote-xml", _TYPE_NAMES.get(type_name, type_name), values.get("rec-number", ""), fields)
        yield number, line, original


def _build_record(original: Original) -> Record:
    names, type_name = {name for name, _ in original.fields}, original.type.lower()
    item_type = _TYPES.get(type_name) or csl_type(type_name) or ("" if type_name else _infer_type(names))
    tags = dict(_RIS_TAGS)
    if type_name == "edited book" and names.isdisjoint(("%E", "secondary-authors/author")):
        tags |= {"%A": "ED", "authors/author": "ED"}
    if item_type in ("report", "patent", "standard", "thesis"):
        tags |= {"%N": "M1", "number": "M1"}
    if "secondary-title" in names:  # The periodical is looked up in a list of terms, and may be another's.
        tags["periodical/full-title"] = ""
    if "%J" in names and item_type == "paper-conference":
        tags |= {"%J": "C3", "%3": ""}
    container = next((text for name, text in original.fields if name == "secondary-title"), None)
    lines = []
    for name, text in original.fields:
        tag = tags.get(name, "")
        if tag == "SP" and item_type in ("book", "thesis") and "-" not in text and "–" not in text:
            lines.append(Line("N1", name, f"number-of-pages: {text}"))
        elif name not in _BOOKKEEPING and not (text == container and "periodical/" in name):
            lines.append(Line(tag, name, text))
    if original.type and not item_type and lines:
        lines.append(Line("", "type", original.type))
    return build_ris_record(lines, item_type or "document")


def _infer_type(names: set[str]) -> str:
    """Tell the type of an entry that gives none, by its fields, as refer does."""
    if "%J" in names or {"%B", "%V", "%N"} <= names:
        return "article-journal"
    if "%I" in names:
        return "chapter" if "%B" in names else "book"
    return ""


def _list_fields(parent: Element) -> Iterator[tuple[str, str]]:
    """Yield (name, text) for each element within `parent` that holds text."""
    for element in parent:
        if any(child.tag != "style" for child in element) and not (element.text or "").strip():
            yield from _list_fields(element)
            continue
        name = element.tag
        if name in _NAMED_BY_PARENT and (name != "url" or parent.tag in ("pdf-urls", "image-urls")):
            name = f"{parent.tag[:40]}/{name}"
        text = _read_styled_text(element)
        # EndNote parts the items of these lists by carriage returns.
        items = text.splitlines() if name in ("auth-address", "keyword", "url", "isbn") else [text]
        yield from ((name, cleaned) for item in items if (cleaned := clean_text(item)))


def _read_styled_text(element: Element) -> str:
    """Return an element's text, with HTML's tags for its styles. The indentation of the XML is left out."""
    pieces = [element.text or ""]
    for style in element:
        text = "".join(style.itertext())
        for face in dict.fromkeys(style.get("face", "").split()) if text.strip() else ():
            if tag := _FACES.get(face):
                text = f"<{tag}>{text}</{tag}>"
        tail = style.tail or ""
        pieces += text, "" if "\n" in tail and tail.isspace() else tail
    return "".join(pieces)


def _split_tag(line: str, opening: str) -> tuple[str, str]:
    match = _LINE.fullmatch(line)
    return (match[1], match[2] or "") if match else ("", line)


def _starts_entry(tag: str, draft: Draft) -> bool:
    """Whether a tag starts another entry. The type, %0, may be absent or come late, so empty lines count too."""
    if tag in ("%0", "%T") and tag in draft.tags:
        return tag in ("%0", draft.values[0][0]) or "" in draft.loose
    if "" not in draft.loose:
        return False
    if tag == "%0":
        return len(draft.tags) > 1 or "%T" not in draft.tags
    if tag not in ("%A", "%E") or "%T" not in draft.tags:
        return False
    if tag in draft.tags:
        return draft.is_dense or tag != draft.values[-1][0]
    return draft.is_dense and "%0" not in draft.tags


_SYNTAX = Syntax(
    "endnote",
    "EndNote",
    _split_tag,
    start_tag="%0",
    type_tag="%0",
    id_tag="%F",
    title_tags=word_set("%T"),
    year_tags=word_set("%D"),
    prose_tags=word_set("%X %Z %<"),
    leading_tags=word_set("%A %T %D"),
    list_tags=word_set("%A %E %Y %? %K %U %> %+ %@"),
    seam=lazy(r"\S(?=%0 [A-Z][A-Za-z ]{2,30}$)"),
    starts_entry=_starts_entry,
)
