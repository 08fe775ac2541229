"""Turns the fields of a BibTeX or biblatex entry into a record, including its name lists and what it inherits."""

import re

from ecrf.datatypes import Record
from ecrf.formats.items import NAME_KEYS
from ecrf.formats.readers.latex import decode_latex, decode_verbatim
from ecrf.formats.readers.people import SUFFIX, build_name, parse_given_first, parse_name, parse_names
from ecrf.formats.readers.record import Field, build_record, is_number_an_issue, mark_preprint
from ecrf.formats.readers.values import clean_text, unescape_html
from ecrf.formats.readers.vocabulary import csl_key, csl_type
from ecrf.text.identifiers import parse_arxiv_id
from ecrf.text.names import Name
from ecrf.text.patterns import lazy, word_set

Fields = list[tuple[str, str]]  # (name in lower case, LaTeX on one line), in the entry's order

# These describe a volume or a meeting, and so each paper in it. A parent's DOI, pages and abstract are not inherited.
_INHERITED_FIELDS = word_set(
    "author editor booktitle booksubtitle maintitle journal journaltitle year month date publisher organization "
    "institution school address location venue eventtitle eventdate series volume number edition isbn issn language"
)
_SYNONYMS = ({"year", "date"}, {"journal", "journaltitle", "booktitle"}, {"address", "location"})
_VERBATIM_FIELDS = word_set(
    "url doi eprint file pdf ee biburl crossref crossref- xdata bdsk-url-1 bdsk-url-2 local-url"
)
_KEYS = {"type": "genre", "eid": "number", "articleno": "number", "article-number": "number"}
_GENRES = {"phdthesis": "PhD thesis", "mathesis": "Master's thesis", "techreport": "Technical report"}
_SUBTITLES = {"title": "subtitle", "booktitle": "booksubtitle", "journaltitle": "journalsubtitle"}
_ADDRESS = lazy(r"(?:\\url ?\{)?(?:https?|ftp)://\S++")

# Name lists.
_AND = lazy(r"[{}]|(?<![^ ])(?:and|AND|And)(?![^ ])")
_COMMA = lazy(r"[{}]|(?<!\\),")
_SPACE = lazy(r"[{}]| |(?<!\\)~")
_OTHERS = lazy(r"(?i)(?:^|,? )(?:others|et\.?[ ~]al\.?)$")
_STARTS_AS_PRINTED = lazy(r"[^\W\d_]\.[ A-Z-]|\S+ (?!(?:III?|IV)$)[A-Z]{1,3}$")  # "A. Smith", "Smith AB"
_EXTENDED_NAME_PART = lazy(r"(family|given|prefix|suffix) ?= ?(.*)")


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
    if "booktitle" in present:
        present.add("booksubtitle")
    return [(name, text) for name, text in parent if name not in present]


def build_entry_record(entry_type: str, raw_fields: Fields) -> Record:
    """Build the record of an entry whose macros are expanded and whose inherited fields are included."""
    item_type = csl_type(entry_type) or "document"
    values = {name: text for name, text in reversed(raw_fields) if text}
    keys = _contextual_keys(entry_type, item_type, values)
    fields, roles = [], set()
    for name, latex in raw_fields:
        key = keys[name] if name in keys else csl_key(name)
        if not latex or key is None:
            continue
        if key in NAME_KEYS and key not in roles:
            roles.add(key)
            fields.append(Field(key, name, _parse_name_list(latex)))
            continue
        text = clean_text(
            decode_verbatim(latex) if name in _VERBATIM_FIELDS or key == "URL" else unescape_html(decode_latex(latex))
        )
        if subtitle := decode_latex(values.pop(_SUBTITLES.get(name, ""), "")):
            text = clean_text(f"{text}{' ' if text.endswith((':', '?', '!', '.')) else ': '}{subtitle}")
        if key == "genre":
            text = _GENRES.get(text, text)
        elif key == "arxiv":
            text = parse_arxiv_id(text) or text
        elif key == "month" and "day" in keys:
            text = f"{text} {values['day']}"
        fields.append(Field("" if key in roles else key, name.rstrip("-") or name, text))
    if not csl_type(entry_type) and fields:
        fields.append(Field("", "entrytype", entry_type))
    elif entry_type == "mastersthesis" and "type" not in values and fields:
        fields.append(Field("genre", "type", _GENRES["mathesis"]))
    record = build_record(fields, item_type)
    if item_type == "book" and record.get("container-title", "") == record.get("title"):
        del record["container-title"]  # a parent repeats its title as booktitle, for its children to inherit
    return mark_preprint(record)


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


def _parse_name_list(latex: str) -> list[Name]:
    """Parse a list of names. It is split before its LaTeX is decoded, because braces protect "and" and commas."""
    names = []
    for part in _split_outside_braces(latex, _AND):
        names += _parse_between_ands(_OTHERS.sub("", part))
    return [name for name in names if name]


def _parse_between_ands(latex: str) -> list[Name]:
    """Parse the text between two "and"s: one name, or several if they are separated as in print."""
    parts = _split_outside_braces(latex, _COMMA)
    if "=" in latex and (
        named := {m[1]: _decode_text(m[2]) for m in map(_EXTENDED_NAME_PART.fullmatch, parts) if m}
    ).get("family"):
        family = f"{named.get('prefix', '')} {named['family']}".strip()  # biblatex's extended format
        return [build_name(family, named.get("given", ""), named.get("suffix", ""))]
    texts = list(map(_decode_text, parts))
    if not any(texts):
        return []
    is_braced = any(part.startswith("{") and not part.startswith("{\\") for part in parts)
    if not is_braced and any(";" in text for text in texts):
        return parse_names(", ".join(texts))
    if len(parts) == 1:
        return [_parse_uninverted(parts[0], texts[0])]
    if len(parts) == 2 and SUFFIX.fullmatch(texts[1]) and " " in texts[0]:
        return [_parse_uninverted(parts[0], texts[0]) | {"suffix": texts[1]}]
    if len(parts) == 2 and (is_braced or not (_STARTS_AS_PRINTED.match(texts[0]) and " " in texts[1])):
        return [build_name(*texts)]
    if len(parts) == 3 and (is_braced or SUFFIX.fullmatch(texts[1]) or texts[1] == "Esq."):
        return [build_name(texts[0], texts[2], texts[1])]
    if len(parts) == 3 and SUFFIX.fullmatch(texts[2]):
        return [build_name(*texts)]
    return parse_names(", ".join(texts))


def _parse_uninverted(latex: str, text: str) -> Name:
    """Parse a name without commas, given both as LaTeX and as plain text. Braces group its words."""
    words = _split_outside_braces(latex, _SPACE) if "{" in latex else []
    if len(words) == 1 or " " not in text:
        return {"literal": text}
    if words and words[-1].startswith("{") and " " in (last := _decode_text(words[-1])):  # "Ann {Lloyd Webber}"
        cut = next((i for i, word in enumerate(words[1:-1], 1) if word.islower()), len(words) - 1)
        return build_name(
            clean_text(f"{_decode_text(' '.join(words[cut:-1]))} {last}"), _decode_text(" ".join(words[:cut]))
        )
    return parse_given_first(text) if text.count(" ") == 1 else parse_name(text)


def _split_outside_braces(latex: str, separator: re.Pattern[str]) -> list[str]:
    """Split at the matches of `separator` that lie outside braces. The pattern must match braces too."""
    parts, start, depth = [], 0, 0
    for match in separator.finditer(latex):
        if match[0] in "{}":
            depth += 1 if match[0] == "{" else -1
        elif depth <= 0:
            parts.append(latex[start : match.start()])
            start = match.end()
    return list(filter(None, map(str.strip, [*parts, latex[start:]])))


def _decode_text(latex: str) -> str:
    return clean_text(unescape_html(decode_latex(latex)))
