"""What RIS's tags mean. EndNote and RefWorks have the same fields by other names, so their readers use this too.

Programs disagree about several tags, and an entry does not say which program wrote it. So such a tag is judged by its
value, and by the entry's other lines.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ecrf.datatypes import Record
from ecrf.formats.items import ACCESSIONS, ADDRESSES, DATABASES, FILES, MORE_URLS, NAME_KEYS, date_parts
from ecrf.formats.readers.markup import strip_markup
from ecrf.formats.readers.people import parse_name, parse_names
from ecrf.formats.readers.record import Field, build_record, mark_preprint, parse_labelled_field
from ecrf.formats.readers.values import clean_text, unescape_html
from ecrf.formats.readers.vocabulary import csl_type
from ecrf.text.dates import parse_date
from ecrf.text.identifiers import parse_doi, standard_number_type
from ecrf.text.names import is_organisation
from ecrf.text.patterns import lazy, word_set

_TAGS = {
    **{"author": "AU A1", "editor": "A2 ED", "collection-editor": "A3", "translator": "A4", "title": "TI T1"},
    **{"container-title-short": "JO JA J1 J2 JI J9 NL", "collection-title": "T3", "title-short": "ST", "year": "PY Y1"},
    **{"issued": "DA", "accessed": "Y2", "volume": "VL", "issue": "IS CP", "number": "M1 C7", "page-first": "SP"},
    **{"page-last": "EP", "edition": "ET", "publisher": "PB PU", "publisher-place": "CY PP PI", "genre": "M3"},
    **{"DOI": "DO", "URL": "UR", "abstract": "AB N2", "language": "LA", "keyword": "KW", "note": "N1", "source": "DP"},
    **{"call-number": "CN", "number-of-volumes": "NV", "section": "SE", "annote": "RN"},
}
_KEYS = {tag: key for key, tags in _TAGS.items() for tag in tags.split()}
_CUSTOM_NAMES = {"L1": FILES, "AD": ADDRESSES, "AN": ACCESSIONS, "DB": DATABASES}
KNOWN_TAGS = word_set("TY ER ID T2 JF BT C3 SN L2 L3 L4 LK").union(_KEYS, _CUSTOM_NAMES) - {"NL", "PI", "RN"}
_LINK_TAGS = word_set("UR L1 L2 L3 L4 LK")
_SPARE_TAGS = word_set("AN C1 C2 C3 C4 C5 C6 C8 M2 U1 U2 U3 U4 U5")  # in which databases put their own numbers

_RUN_ON = lazy(r" ([A-Z][A-Z0-9]) - ")
_QUOTED_LIST = lazy(r'\["(.+)"\]')
_LABELLED_NUMBER = lazy(r"([0-9][0-9Xx-]{7,16}) \([A-Za-z -]{3,20}\)[;, ]*+")
_BARE_ISSN = lazy(r"[0-9]{7}[0-9Xx]")
_DESIGNATION = lazy(r"(?=.{1,60}$)(?:.*[0-9].*|[^\sa-z.]++)")  # "TR 12", "IV"
_CITED_YEAR = lazy(r"\((?:1[5-9]|20)[0-9]{2}[a-z]?[,)].{8}")
_AFFILIATION = lazy(
    r"\([^()0-9]{3}[^()]*+\) \w|(?:\w\.[ -]?){1,4} [^,]++(?:,[^,]++){3}"
)  # after "(Reed A.)" or "A. Reed,"
_SUBJECT_CLASS = lazy(r".* \[[0-9]{4}\]")
_MEETING = lazy(r"(?i)proc|conf|sympos|workshop|congress|meeting|[0-9]")
_FULL_DATE = lazy(r"[0-9]{4}/?[0-9]{2}/?[0-9]{2}")
_WORD = lazy(r"[A-Z][ivxlc]*+[a-z]++")  # and no roman number
_YEAR = lazy(r"(?:19|20)[0-9]{2}")
_DEGREE = lazy(r"(?![IVX]++$)[^\W\d_]\D++")
_WEB_LINK = lazy(r"(?i)https?://|www\.")
_PMID = lazy(r"[1-9][0-9]{0,7}")
_NAMED_PMID = lazy(
    r"(?i)(?:\b(?:pubmed|pmid|medline):? ?|\bncbi\.nlm\.nih\.gov/(?:pubmed/)?)([1-9][0-9]{0,7})(?![\w.-])"
)
_PMCID = lazy(r"PMC[0-9]{4,9}")
_MEDLINE = lazy(r"(?i)medline|pubmed|\bnlm\b")


class Line(NamedTuple):
    """One field of an entry."""

    tag: str  # RIS's tag for it; "" if RIS has none
    name: str  # its name in the file
    text: str


def build_ris_record(lines: Sequence[Line], item_type: str) -> Record:
    """Build the record of an entry."""
    parsed, item_type = parse_lines(lines, item_type)
    record = build_record((field for fields in parsed for field in fields), item_type)
    if "PMID" not in record and (pmid := _find_pmid(lines, item_type)):
        record["PMID"] = pmid
    return mark_preprint(record)


def parse_lines(lines: Sequence[Line], item_type: str) -> tuple[list[list[Field]], str]:
    """Return the fields of each line, the main one first, and the entry's type, which a note may have changed."""
    values: dict[str, list[str]] = {}
    for tag, _, text in lines:
        values.setdefault(tag, []).append(text)
    keys = _choose_keys(item_type, values)
    if item_type == "webpage" and "Y2" not in values and _YEAR.fullmatch(year := values.get("VL", [""])[0]):
        # EndNote keeps the year of access as the volume, and its day as the issue.
        day = values.get("IS", [""])[0]
        date = day if year in day else f"{day} {year}"
        is_day = not day.isdecimal() and len(date_parts(parse_date(date, stored=True))) > 1
        tags, date = (("VL", "IS"), date) if is_day else (("VL",), year)
        lines = [line._replace(tag="Y2", text=date) if line.tag in tags else line for line in lines]
    parsed = []
    for line in lines:
        fields = []
        for part in _split_line(line):
            field = _parse_line(part, keys.get(part.tag, ""), item_type)
            if field.key == "URL":
                keys["UR"] = MORE_URLS
            elif field.key == "type":
                item_type, field = str(field.value), field._replace(value="")
            fields.append(field)
        parsed.append(fields)
    return parsed, item_type


def _choose_keys(item_type: str, values: dict[str, list[str]]) -> dict[str, str]:
    """Map each tag to its key. The meaning of some depends on the type, or on the entry's other values."""
    keys = dict(_KEYS)
    containers = ["JF", "T2", "BT", "JO", "JA", "J1", "J2"]  # the fullest first
    if item_type == "book":
        containers = ["JF", "JO"]
        keys |= {"BT": "title", "T2": "container-title" if "T3" in values else "collection-title"}
        if "A3" in values:
            keys |= {"A2": "collection-editor", "A3": "editor"}
    elif item_type == "paper-conference" and _names_proceedings(values):
        containers, keys["T2"] = ["C3"], "event-title"
    elif item_type == "legal_case":
        keys["PB"] = "authority"
    elif item_type == "software":
        keys["ET"] = "version"
    if container := next((tag for tag in containers if tag in values), None):
        keys[container] = "container-title"
    if item_type in ("book", "thesis") and "EP" not in values and values.get("SP", [""])[0].isdecimal():
        keys["SP"] = "number-of-pages"
    if item_type == "thesis" and _DEGREE.fullmatch(values.get("VL", [""])[0]):
        keys["VL"] = "" if "M3" in values else "genre"
    if " through " in values.get("Y2", [""])[0]:  # as Scopus gives the days of a conference
        keys["Y2"] = "event-date"
    if "JI" in values:
        keys["J9"] = ""  # the same abbreviation, in capitals
    if miscellany := values.get("M1"):
        has_citations = any(map(_CITED_YEAR.search, miscellany))
        if has_citations or len(miscellany) > 1 or not _DESIGNATION.fullmatch(miscellany[0]):
            keys["M1"] = ""
        elif miscellany == values.get("IS"):
            keys["M1"] = "issue"
        if has_citations and item_type.startswith("article"):
            keys["A2"] = ""  # the authors of the works that it cites
    if all(_WORD.fullmatch(values.get(tag, [""])[0]) for tag in ("SP", "EP")):
        keys["SP"] = keys["EP"] = ""  # "No Pagination Specified", split like a range
    return keys


def _names_proceedings(values: dict[str, list[str]]) -> bool:
    """Whether a conference paper's C3 is the title of its proceedings, and not its authors' institutions or numbers."""
    if len(values.get("C3", ())) != 1 or _NAMED_PMID.search(text := values["C3"][0]):
        return False
    return "T2" not in values or "AD" not in values or bool(_MEETING.search(text)) or not is_organisation(text)


def _split_line(line: Line) -> list[Line]:
    """Split a line that holds several values, or that runs on into the next tag."""
    tag, name, text = line
    if tag in ("SN", "CY", "AD") and (quoted := _QUOTED_LIST.fullmatch(text)):
        return [Line(tag, name, item) for item in quoted[1].split('", "')]
    if tag == "SN" and not _LABELLED_NUMBER.sub("", text):
        return [Line(tag, name, number) for number in _LABELLED_NUMBER.findall(text)]
    if (tag in _LINK_TAGS or tag in ("DO", "SN", "AN")) and " - " in text:
        first, *rest = _RUN_ON.split(text)
        if " " not in first:
            return [Line(tag, name, first), *map(Line, rest[::2], rest[::2], rest[1::2])]
    return [line]


def _parse_line(line: Line, key: str, item_type: str) -> Field:
    """Make the field for a line. `key` is what its tag means in this entry, unless its value shows otherwise."""
    tag, name, text = line
    if tag not in _LINK_TAGS:
        text = strip_markup(clean_text(unescape_html(text)))
    if tag == "ID":
        return Field("", name, "")
    if tag in _CUSTOM_NAMES:
        return Field("", _CUSTOM_NAMES[tag], text)
    if tag in ("L2", "L4") and not _WEB_LINK.match(text):
        return Field("", FILES, text)
    if key == "event-date":
        return Field(key, name, text.replace(" through ", " - "))
    if tag == "UR" and text.startswith("<Go to "):  # a link that only EndNote can follow
        return Field("", name, text)
    if key == MORE_URLS:
        return Field("", MORE_URLS, text)
    if tag == "N1":
        label, _, rest = text.partition(": ")
        return (parse_labelled_field(label, rest) if rest else None) or Field(key, name, text)
    if tag == "SN":
        key = _choose_number_key(text, item_type)
        return Field(key, name, f"{text[:4]}-{text[4:]}" if key == "ISSN" and _BARE_ISSN.fullmatch(text) else text)
    if key in NAME_KEYS and not (tag == "A2" and _lists_cited_authors(text, item_type)):
        is_list = ";" in text and not text.endswith(",")
        return Field(key, name, parse_names(text) if is_list else [person] if (person := parse_name(text)) else [])
    if tag in ("M1", "CY") and item_type.startswith("article") and _AFFILIATION.match(text):
        return Field("", ADDRESSES, text)
    return Field(_correct_key(tag, key, text, item_type), name, text)


def _correct_key(tag: str, key: str, text: str, item_type: str) -> str:
    """Return the key for a value that is not what its tag usually holds; otherwise `key`."""
    if tag in ("M3", "L3") and parse_doi(text):
        return "DOI"
    if tag in _SPARE_TAGS and _PMCID.fullmatch(text):
        return "PMCID"
    if tag == "M1" and not key and (csl_type(text) or item_type == "thesis"):
        return "genre"
    if tag == "CP" and text.count(" ") > 2:
        return "event-title"
    is_online_date = tag == "ET" and _FULL_DATE.fullmatch(text)
    return "" if tag == "A2" or is_online_date or (tag == "M3" and _SUBJECT_CLASS.fullmatch(text)) else key


def _lists_cited_authors(text: str, item_type: str) -> bool:
    """Whether an A2 value is a run of names parted by commas, and too long to be the work's editors."""
    return ";" not in text and text.count(",") > (3 if item_type.startswith("article") else 15)


def _choose_number_key(text: str, item_type: str) -> str:
    """Return the key for an SN value, which may be an ISSN, an ISBN or the number of a report."""
    if item_type != "patent" and (key := standard_number_type(text)):
        return key
    if item_type in ("report", "patent", "standard"):
        return "number"
    return "ISSN" if item_type.startswith("article") else "ISBN"


def _find_pmid(lines: Sequence[Line], item_type: str) -> str:
    """Return the number that an entry shows to be its PMID, by a prefix or by the database that it names; or ""."""
    for tag, _, text in lines:
        if (tag in _SPARE_TAGS or tag in _LINK_TAGS) and (named := _NAMED_PMID.search(text)):
            return named[1]
    databases = " ".join(text for tag, _, text in lines if tag in ("DB", "DP"))
    numbers = {tag: text for tag, _, text in lines if tag in ("C2", "C5", "AN", "ID") and _PMID.fullmatch(text)}
    if not databases or item_type != "article-journal":
        return ""
    if _MEDLINE.search(databases) and (number := numbers.get("AN") or numbers.get("C5")):
        return number
    # A small number may be the user's own. Beside a numeric AN, C2 is PubMed Central's number without its prefix.
    tags = ("ID",) if _MEDLINE.search(databases) else () if "AN" in numbers else ("C2", "C5")
    return next((numbers[tag] for tag in tags if len(numbers.get(tag, "")) > 6), "")
