"""Turns the fields of a BibTeX or biblatex entry into a record, and says what an entry inherits."""

from ecrf.datatypes import Record
from ecrf.formats.items import ACCESSIONS, ADDRESSES, DATABASES, FILES, MORE_URLS, NAME_KEYS, OTHER_KEYS
from ecrf.formats.readers.bibtex_names import COMMA, parse_name_list, split_outside_braces
from ecrf.formats.readers.bibtex_syntax import Value
from ecrf.formats.readers.latex import decode_latex, decode_verbatim
from ecrf.formats.readers.markup import decode_text
from ecrf.formats.readers.record import Field, build_record, is_number_an_issue, list_fed_keys, mark_preprint
from ecrf.formats.readers.values import clean_text
from ecrf.formats.readers.vocabulary import csl_key, csl_type
from ecrf.object_types import Original
from ecrf.text.dates import MONTH_ABBREVIATIONS
from ecrf.text.identifiers import parse_arxiv_id
from ecrf.text.patterns import lazy, word_set

Fields = list[tuple[str, Value]]  # (name in lower case, value), in the entry's order

PARENT_FIELDS = ("crossref", "xdata")

# These describe a volume or a meeting, and so each paper in it. A parent's DOI, pages and abstract are not inherited.
_INHERITED_FIELDS = word_set(
    "author editor booktitle booksubtitle maintitle journal journaltitle year month date publisher organization "
    "institution school address location venue eventtitle eventdate series volume number edition isbn issn language"
)
_SYNONYMS = ({"year", "date"}, {"journal", "journaltitle", "booktitle"}, {"address", "location"})
_VERBATIM_FIELDS = word_set(
    "url doi eprint file pdf ee biburl crossref crossref- xdata bdsk-url-1 bdsk-url-2 local-url urls ids"
)
_KEYS = {"type": "genre", "eid": "number", "articleno": "number", "article-number": "number"}
_CUSTOM_NAMES = {
    **dict.fromkeys(("file", "pdf", "local-url"), FILES),
    **dict.fromkeys(("affiliation", "affiliations"), ADDRESSES),
    **dict.fromkeys(("accession", "accession-number", "unique-id"), ACCESSIONS),
    **{"database": DATABASES, "url": MORE_URLS, "urls": MORE_URLS, "ids": OTHER_KEYS},
}
_GENRES = {"phdthesis": "PhD thesis", "mathesis": "Master's thesis", "techreport": "Technical report"}
_SUBTITLES = {"title": "subtitle", "booktitle": "booksubtitle", "journaltitle": "journalsubtitle"}
# The fields that may be merged into another one, and that one.
_HOSTS = {"day": "month", "eprinttype": "eprint", "archiveprefix": "eprint"} | {
    subtitle: title for title, subtitle in _SUBTITLES.items()
}
_ADDRESS = lazy(r"(?:\\url ?\{)?(?:https?|ftp)://\S++")
_COMMENT = lazy(r"(?<!\\)%[^\n%]*+(?:%[^\n%]*+)*+(\n?)")
_JOINED_LINE = lazy(r"(?<![^{}])%[ \t]*+\n")
_SEMICOLON = lazy(r"[{}]|(?<!\\);")
_BETWEEN_FILES = lazy(r"(?<!\\);")
_BETWEEN_FILE_PARTS = lazy(r"(?<!\\):")
_BRACED_LETTER = lazy(r"""\{\\(?:[`'^"~=.]|[A-Za-z]{1,20}+ ?)(?:\{\\?[A-Za-z]\}|\\?[A-Za-z])?\}""")  # {\"{u}}, {\ss}
_LINK = lazy(r"\\href ?\{([^{}]*+)\} ?\{((?:[^{}]|\{[^{}]*+\})*+)\}")
_ESCAPED_IN_PATH = lazy(r"\\([\\:;])")


def inherit_fields(child_type: str, child: Fields, parent_type: str, parent: Fields) -> Fields:
    """Return the fields that `parent` adds to `child`. The title of a volume becomes its papers' booktitle."""
    if parent_type != "xdata":
        values = dict(parent)
        takes_title = child_type in (parent_type, "inbook") and not any(name == "title" for name, _ in child)
        parent = [
            (name, text) for name, text in parent if name in _INHERITED_FIELDS or (name == "title" and takes_title)
        ]
        if "title" in values and not takes_title and child_type != parent_type and not values.keys() & _SYNONYMS[1]:
            parent += [("booktitle", values["title"]), ("booksubtitle", values.get("subtitle", ""))]
    present = {name for name, text in child if text}
    present = present.union(*(group for group in _SYNONYMS if group & present))
    present |= {*PARENT_FIELDS, "ids"}
    if "booktitle" in present:
        present.add("booksubtitle")
    return [(name, text) for name, text in parent if text and name not in present]


def join_value(value: Value) -> str:
    """Return a value as LaTeX, in which a macro stands for its own name."""
    if isinstance(value, str):
        return value
    return "".join(
        piece.title() if index % 2 and piece in MONTH_ABBREVIATIONS else piece for index, piece in enumerate(value)
    )


def split_keys(value: Value) -> list[str]:
    """Split a list of citation keys."""
    return list(filter(None, map(str.strip, join_value(value).split(","))))


def split_latex_keywords(latex: str) -> list[str]:
    """Split keywords at semicolons or, if there are none, at commas. Braces protect both."""
    keywords = split_outside_braces(latex, _SEMICOLON)
    return keywords if len(keywords) > 1 else split_outside_braces(latex, COMMA)


def strip_comments(name: str, latex: str) -> str:
    """Remove what is surely a comment: the rest of a line in a list of names, or a % that only joins two lines."""
    if "%" not in latex or name in _VERBATIM_FIELDS:
        return latex
    if csl_key(name) in NAME_KEYS:
        return _COMMENT.sub(lambda comment: comment[1] or comment[0], latex)
    return _JOINED_LINE.sub("", latex)


def build_entry_record(original: Original) -> Record:
    """Build the record of an entry."""
    item_type = csl_type(original.type) or "document"
    fields = [field for field in parse_fields(original) if field.value]
    if not csl_type(original.type) and fields:
        fields.append(Field("", "entrytype", original.type))
    elif original.type == "mastersthesis" and fields and not any(field.name == "type" for field in fields):
        fields.append(Field("genre", "type", _GENRES["mathesis"]))
    record = build_record(fields, item_type)
    if item_type == "book" and record.get("container-title", "") == record.get("title"):
        del record["container-title"]  # a parent repeats its title as booktitle, for its children to inherit
    return mark_preprint(record)


def keys_of_fields(original: Original) -> list[str]:
    """Return the record's key that each of an entry's fields fed, such as "issued" or "custom.NAME"; "" for none."""
    fields = parse_fields(original)
    keys = list_fed_keys(fields, csl_type(original.type) or "document")
    hosts = {name: key for (name, _), key in zip(original.fields, keys, strict=True) if not key.startswith("custom.")}
    hosts["eprint"] = next((key for field, key in zip(fields, keys, strict=True) if field.name == "eprint"), "")
    return [key or hosts.get(_HOSTS.get(field.name, ""), "") for field, key in zip(fields, keys, strict=True)]


def parse_fields(original: Original) -> list[Field]:
    """Return a `Field` for each of an entry's fields. It has no value if it is empty, or is merged into another."""
    lines = [(name, clean_text(strip_comments(name, join_value(value)))) for name, value in original.fields]
    values = {name: latex for name, latex in reversed(lines) if latex}
    keys = _contextual_keys(original.type, csl_type(original.type) or "document", values)
    fields, roles = [], set()
    for name, latex in lines:
        key = keys[name] if name in keys else csl_key(name)
        if not latex or key is None or name.startswith("@"):
            fields.append(Field("", name, ""))
            continue
        if key in NAME_KEYS and key not in roles:
            roles.add(key)
            fields.append(Field(key, name, parse_name_list(latex)))
            continue
        text = _decode_value(name, key, latex)
        if subtitle := decode_text(values.pop(_SUBTITLES.get(name, ""), "")):
            text = clean_text(f"{text}{' ' if text.endswith((':', '?', '!', '.')) else ': '}{subtitle}")
        if key == "month" and "day" in keys:
            text = f"{text} {values['day']}"
        fields.append(Field("" if key in roles else key, _CUSTOM_NAMES.get(name) or name.rstrip("-") or name, text))
    return fields


def _decode_value(name: str, key: str, latex: str) -> str:
    if _CUSTOM_NAMES.get(name) == FILES:
        return "; ".join(filter(None, map(_decode_path, _BETWEEN_FILES.split(latex))))
    if name == "ids":
        return "; ".join(split_keys(latex))
    if key == "keyword":
        return "; ".join(filter(None, map(decode_text, split_latex_keywords(latex))))
    if key in ("note", "annote", "") and name not in _VERBATIM_FIELDS:
        latex = _LINK.sub(lambda link: link[0] if link[1] in link[2] else rf"{link[0]} (\url{{{link[1]}}})", latex)
    text = clean_text(decode_verbatim(latex)) if name in _VERBATIM_FIELDS or key == "URL" else decode_text(latex)
    if key == "genre":
        return _GENRES.get(text, text)
    return parse_arxiv_id(text) or text if key == "arxiv" else text


def _decode_path(link: str) -> str:
    """Return the path of an attached file. JabRef, Zotero and Mendeley write "description:path:type"."""
    link = link.replace("$\\backslash$", "\\")
    parts = _BETWEEN_FILE_PARTS.split(link)
    if len(parts) == 3 and not parts[1].startswith("//"):
        link = _ESCAPED_IN_PATH.sub(r"\1", parts[1])
    link = _BRACED_LETTER.sub(lambda letter: decode_latex(letter[0]), link.replace("\\;", ";"))
    return clean_text(decode_verbatim(link))


def _contextual_keys(entry_type: str, item_type: str, values: dict[str, str]) -> dict[str, str | None]:
    """Map the fields whose meaning depends on the other fields to their keys.

    "" sends a field to `custom`. None drops it, because it is merged into another field.
    """
    keys: dict[str, str | None] = dict(_KEYS)
    keys |= {subtitle: None for name, subtitle in _SUBTITLES.items() if name in values}
    has_container = not values.keys().isdisjoint(_SYNONYMS[1])
    if "number" in values and is_number_an_issue(item_type) and (entry_type == "article" or "issue" not in values):
        keys |= {"number": "issue", "issue": ""}
    if _ADDRESS.fullmatch(values.get("howpublished", "")):
        keys["howpublished"] = "URL"
    else:
        keys["howpublished"] = "" if has_container else "container-title"
    if has_container:
        keys["venue"] = "event-place"
    if "journal" in values and "booktitle" in values:
        keys["booktitle" if entry_type == "article" else "journal"] = ""
    if "address" in values:
        keys["location"] = "event-place"  # as the ACM's library writes them
    if "publisher" in values:
        keys |= {"institution": "", "school": ""}
    elif "institution" not in values and "school" not in values:
        keys["organization"] = "publisher"
    if entry_type == "inbook" and not has_container and values.get("chapter", "").count(" ") > 1:
        keys |= {"chapter": "title", "title": "container-title"}  # the chapter is named, not numbered
    if len(day := values.get("day", "")) <= 2 and day.isdecimal() and values.get("month", "").isalpha():
        keys["day"] = None
    archive = decode_latex(values.get("eprinttype") or values.get("archiveprefix") or "").lower()
    if "eprint" in values and (archive == "arxiv" or (not archive and parse_arxiv_id(values["eprint"]))):
        keys |= {"eprint": "arxiv", "eprinttype": None, "archiveprefix": None}
    elif "eprint" in values and archive in ("pubmed", "pmid"):
        keys |= {"eprint": "PMID", "eprinttype": None}
    return keys
