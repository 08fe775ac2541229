"""What the fields of BibTeX and biblatex mean."""

from ecrf.datatypes import Record
from ecrf.formats.items import NAME_KEYS
from ecrf.formats.readers.bibtex_names import name_list
from ecrf.formats.readers.latex import plain_text, verbatim
from ecrf.formats.readers.record import Field, build_record, number_is_issue, with_preprint_type
from ecrf.formats.readers.values import clean, unescaped
from ecrf.formats.readers.vocabulary import key_of, type_of
from ecrf.text.identifiers import parse_arxiv_id
from ecrf.text.patterns import lazy, word_set

Fields = list[tuple[str, str]]  # (name in lower case, LaTeX on one line), in the entry's order

# What describes a volume or a meeting, and so each paper in it. A parent's DOI, pages or abstract do not.
_HERITABLE = word_set(
    "author editor booktitle booksubtitle maintitle journal journaltitle year month date publisher organization "
    "institution school address location venue eventtitle eventdate series volume number edition isbn issn language"
)
_SYNONYMS = ({"year", "date"}, {"journal", "journaltitle", "booktitle"}, {"address", "location"})
_VERBATIM = word_set("url doi eprint file pdf ee biburl crossref crossref- xdata bdsk-url-1 bdsk-url-2 local-url")
_KEYS = {"type": "genre", "eid": "number", "articleno": "number", "article-number": "number"}
_GENRES = {"phdthesis": "PhD thesis", "mathesis": "Master's thesis", "techreport": "Technical report"}
_SUBTITLES = {"title": "subtitle", "booktitle": "booksubtitle", "journaltitle": "journalsubtitle"}
_ADDRESS = lazy(r"(?:\\url ?\{)?(?:https?|ftp)://\S++")


def inherited(child_type: str, child: Fields, parent_type: str, parent: Fields) -> Fields:
    """The fields that `parent` adds to `child`. The title of a volume becomes its papers' booktitle."""
    if parent_type != "xdata":
        values = dict(parent)
        takes_title = child_type in (parent_type, "inbook") and not any(name == "title" for name, _ in child)
        parent = [(name, text) for name, text in parent if name in _HERITABLE or (name == "title" and takes_title)]
        if "title" in values and not takes_title and child_type != parent_type and not values.keys() & _SYNONYMS[1]:
            parent += [("booktitle", values["title"]), ("booksubtitle", values.get("subtitle", ""))]
    taken = {name for name, text in child if text}
    taken = taken.union(*(group for group in _SYNONYMS if group & taken))
    if "booktitle" in taken:
        taken.add("booksubtitle")
    return [(name, text) for name, text in parent if name not in taken]


def entry_record(entry_type: str, raw: Fields) -> Record:
    item_type = type_of(entry_type) or "document"
    values = {name: text for name, text in reversed(raw) if text}
    keys = _keys(entry_type, item_type, values)
    fields, roles = [], set()
    for name, latex in raw:
        key = keys[name] if name in keys else key_of(name)
        if not latex or key is None:
            continue
        if key in NAME_KEYS and key not in roles:
            roles.add(key)
            fields.append(Field(key, name, name_list(latex)))
            continue
        text = clean(verbatim(latex) if name in _VERBATIM or key == "URL" else unescaped(plain_text(latex)))
        if subtitle := plain_text(values.pop(_SUBTITLES.get(name, ""), "")):
            text = clean(f"{text}{' ' if text.endswith((':', '?', '!', '.')) else ': '}{subtitle}")
        if key == "genre":
            text = _GENRES.get(text, text)
        elif key == "arxiv":
            text = parse_arxiv_id(text) or text
        elif key == "month" and "day" in keys:
            text = f"{text} {values['day']}"
        fields.append(Field("" if key in roles else key, name.rstrip("-") or name, text))
    if not type_of(entry_type) and fields:
        fields.append(Field("", "entrytype", entry_type))
    elif entry_type == "mastersthesis" and "type" not in values and fields:
        fields.append(Field("genre", "type", _GENRES["mathesis"]))
    record = build_record(fields, item_type)
    if item_type == "book" and record.get("container-title", "") == record.get("title"):
        del record["container-title"]  # repeated for its children's sake
    return with_preprint_type(record)


def _keys(entry_type: str, item_type: str, values: dict[str, str]) -> dict[str, str | None]:
    """Keys for the fields whose meaning depends on the others. None for one that is used up by another."""
    keys: dict[str, str | None] = dict(_KEYS)
    keys |= {subtitle: None for name, subtitle in _SUBTITLES.items() if name in values}
    has_container = not values.keys().isdisjoint(_SYNONYMS[1])
    if "number" in values and number_is_issue(item_type) and (entry_type == "article" or "issue" not in values):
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
    archive = plain_text(values.get("eprinttype") or values.get("archiveprefix") or "").lower()
    if "eprint" in values and (archive == "arxiv" or (not archive and parse_arxiv_id(values["eprint"]))):
        keys |= {"eprint": "arxiv", "eprinttype": None, "archiveprefix": None}
    elif "eprint" in values and archive in ("pubmed", "pmid"):
        keys |= {"eprint": "PMID", "eprinttype": None}
    return keys
