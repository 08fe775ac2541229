"""Reads volume, issue, pages, edition and version, and drops the words that introduce them.

Each reader puts what it understands into the record, and returns the text that it could not place.
"""

from ecrf.datatypes import Record
from ecrf.text.patterns import lazy

_WORD_END = r"(?![^\W\d_])"  # like \b, but a digit may follow: "vol12"
_VOLUME_WORD = lazy(
    r"(?i)^(?:volumes?|volumen|vols?|band|bd|jahrgang|jahrg|jg|jaargang|année|anno|año|ano|cilt|tome|tomo|том|"
    rf"[vtт](?=[. ])){_WORD_END}[.: ]*|^[第제] ?|[巻卷권]$|\.? ?(?:jg|jahrgang|bd|band)$"
)
_VOLUME_COUNT = lazy(r"(?i)(\d{1,3}) (?:vols?|volumes|bde|bände|tomes|tomos|v|т)\.?$")
_PART = lazy(r"(?i)(?:suppl|pt|part|spec)")
_ISSUE_WORDS = (
    r"(?i:(?:issues?|iss|numbers?|num[ée]ro|número|núm|num|nos?|nr|n\.? ?[°ºo]s?|n(?=[. ])|heft|h(?=\.)|fasc|вып|sayı)"
    rf"{_WORD_END}|[№#第제])[.: ]*"
)
_ISSUE_WORD = lazy(rf"^{_ISSUE_WORDS}|[号號期호]$")
# "12(3)", "12, no. 3", "12 Suppl 1", "12巻3号" or "12.3". The first group is the volume, and the last the issue.
_VOLUME_AND_ISSUE = lazy(
    r"(\w{1,12}?(?:[-/]\w{1,8})?)[巻卷권]?(?: ?[(（]([^()（）]{1,30})[)）]?|"
    rf"[,.]? ?(?<![A-Za-z]){_ISSUE_WORDS}(.{{1,20}})|"
    r",? ((?i:suppl|pt|part)\b.{0,12})|(?<=[巻卷])(\d+)[号期]|(?<=\d)\.(\d{1,2}(?:[-–/]\d\d?)?))$"
)
# "12: 45-67" or "12(3): 45-67"
_VOLUME_AND_PAGES = lazy(r"(\d{1,4}(?: ?\([^()]{1,20}\))?) ?: ?(\w+(?: ?[-–] ?\w+)?)$")
_PAGE_WORD = lazy(
    rf"(?i)^(?:pages?|pp|pgs?|págs?|pag|pagg|páginas?|seiten?|стр|article(?: (?:no|number|id))?|art\.?(?: no)?|paper|"
    rf"blz|str|p(?=[. ])|(?-i:p)|(?:ss?|с|c)(?=[. ])){_WORD_END}[.: ]*|^第| ?(?:頁|页|ページ|쪽)$"
)
# The words before a pinpoint, and those after it that mean "and the following pages".
_PINPOINT_LEAD_IN = lazy(
    r"(?i)(?:(?:see|at|on|here|esp(?:ecially)?|(?:in )?particular(?:ly)?|notably|ici|notamment|surtout|"
    r"spéc(?:ialement)?|(?:en|in) partic(?:ulier|ular|olare)?|à la|aux|hier|(?:ins)?bes(?:ondere|onders)?|qui|"
    r"soprattutto|spec|alle|a|aquí|especialmente|en|sobretudo)\b[., ]++)++(?=.*\d)"
)
_FOLLOWING_PAGES = lazy(
    r"(?<=\d)(?: ?(?:ff|sqq?|sgg?|segg?|et seqq?|et (?:ss?|suiv(?:antes)?)|[ey] (?:ss?|s[ei]?g[gs]?)|e\.v|ss)|"
    r" (?:f|s|i n(?:ast)?)|f)\.?$"
)
# A range or first page, then the place in it that is meant: "12-40, here 15", "12-40 (15)" or "12-40 (p. 15)".
_PAGES_AND_PINPOINT = lazy(
    r"(\d++ ?[-–] ?\d++)(?:,? ([^\W\d_].{1,60})| \(((?:[^\W\d_]{1,9}\.? ){0,3}\d[^()a-z]*+(?:ff?\.?|n\. ?\d++)?)\)?)$"
)
_FIRST_AND_LAST = lazy(r"(\d{1,6})(?:[-–](\d{1,6}))?")
# A journal's series before its volume: "n.s., 12" or "3rd ser., 12".
_SERIES_AND_VOLUME = lazy(
    r"(?i)(n\. ?[sf]\b\.?|n[sf]\b|new ser(?:ies|\.)|nouv(?:elle|\.) s[ée]r(?:ie|\.)|nuova serie|neue folge|"
    r"s[ée]r(?:ies|ie|\.) (?:\d\d?|[IVX]{1,4})\b|\d\d?(?:st|nd|rd|th|e|a) s[ée]r(?:ies|ie|\.)),? ?(\w.*)"
)
_VERSION_NUMBER = r"v?(\d[\w.+-]{0,20}+(?: ?\([\w. ]{1,20}\))?)"
_VERSION_WORD = r"(?i:versi[oó]ne?|versão|версия|release|vers?\b\.?|v(?=\d|\. ?\d+\.\d| \d+\.\d)\.?)"
_VERSION = lazy(rf"(?:((?:R|Python|Stata) (?:package|module)|[Ss]oftware),? )?{_VERSION_WORD}:? ?{_VERSION_NUMBER}")
_PACKAGE_VERSION = lazy(r"\b((?:R|Python) package) version:? v?(\d++(?:[.-]\d++){0,4})")
_VERSION_AT_END = lazy(rf"(?:,? (?=[Vv]\d+\.\d)|, | \(){_VERSION_WORD} ?{_VERSION_NUMBER}\)?$")
_DASH = lazy(r" ?[-‐‑‒–—―−~〜～－]++ ?|(?<=\d) (?:à|to|bis|a) (?=\d)")
# A book's number of pages: "312 p." or "xii+312 pp".
_LENGTH = lazy(r"(?i)(?:[ivxlc]{1,7} ?[-,+] ?)?\+?(\d{1,4}) ?(?:pp?|pages|págs?|páginas|seiten|s|с|c|стр|f)\.?$")
_LENGTH_WORD_AFTER = lazy(r" ?(?:pp?|pages|S|с)\b\.?+(?! ?\d)(?:\W|$)")
_EDITION_WORDS = r"(?:edition|édition|edición|edição|edizione|edn|[eé]d|auflage|aufl|изд(?:ание)?|vyd|wyd|uppl|druk|版)"
_EDITION_NUMBER = lazy(r"(?i)(?:第|ed\.? )? ?(\d{1,2})(?!\d) ?(?:(?:st|nd|rd|th|d|e|ème|re|\.? ?[ªºa]|-?е|판)(?!\w))?")
_EDITION_WORD = lazy(rf"(?i){_EDITION_WORDS}")
_EDITION_AT_END = lazy(rf"(?i)(?:[,.] | \()((?:\d\d?\S{{0,3}}|[a-z]{{3,7}}\.?) {_EDITION_WORDS})\.?\)?$")
_ORDINALS = {
    word: str(number)
    for words in (
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
        "première deuxième troisième quatrième cinquième",
        "primera segunda tercera cuarta quinta",
        "erste zweite dritte vierte fünfte",
    )
    for number, word in enumerate(words.split(), 1)
}
_FULL_WIDTH_DIGITS = {0xFF10 + digit: str(digit) for digit in range(10)}


def read_volume(value: str, record: Record) -> str:
    """Read a volume. The field may also hold the series, issue and pages, or be a count such as "3 vols"."""
    if (value.count(".") > 1 or value[:3].lower() == "ver") and read_version(value, record):
        return ""
    value = _VOLUME_WORD.sub("", value) or value
    if not value.isdecimal():
        if " " in value and "collection-title" not in record and (match := _SERIES_AND_VOLUME.fullmatch(value)):
            record["collection-title"] = match[1]
            return read_volume(match[2], record)
        if match := _VOLUME_COUNT.match(value):
            return _store(record, "number-of-volumes", match[1])
        if "page" not in record and (match := _VOLUME_AND_PAGES.match(value)):
            value, record["page"] = match[1], normalise_range(match[2])
        if "issue" not in record and (match := _VOLUME_AND_ISSUE.match(value)):
            value = match[1]
            read_issue(match[match.lastindex or 2], record)
        elif "issue" not in record and _ISSUE_WORD.match(value):
            return read_issue(value, record)
    return _store(record, "volume", value)


def read_issue(value: str, record: Record) -> str:
    """Read an issue. A part or supplement is appended to the issue that the record already has."""
    if record.get("issue", "").isdecimal() and _PART.match(value):  # "12(3 Pt 1)"
        value = f"{record.pop('issue')} {value}"
    return _store(record, "issue", _ISSUE_WORD.sub("", value) or value)


def read_pages(value: str, record: Record, following: str) -> str:
    """Read pages, or a book's length. `following` is the text after the span, where the "p." of "312 p." may stand."""
    if value.isdecimal():
        if _LENGTH_WORD_AFTER.match(following):
            return _store(record, "number-of-pages", value)
    elif read_length(value, record):
        return ""
    elif (pinpoint := strip_lead_in(value)) != value:
        return _store(record, "locator" if "page" in record else "page", strip_page_words(pinpoint))
    else:
        value = strip_page_words(value)
        match = _PAGES_AND_PINPOINT.match(value) if " " in value else None
        if match and "page" not in record:
            pinpoint = strip_page_words(strip_lead_in(match[2] or match[3]))
            if (match[3] and pinpoint[0].isdecimal()) or _PINPOINT_LEAD_IN.match(match[2] or ""):
                record["page"] = normalise_range(match[1])
                return read_locator(pinpoint, record)
    if "page" in record and _lies_within(value, record["page"]):
        return read_locator(value, record)
    return _store(record, "page", value)


def read_locator(value: str, record: Record) -> str:
    """Read a pinpoint that stands beside the work's own pages."""
    return _store(record, "locator", value)


def _lies_within(value: str, pages: str) -> bool:
    """Whether a page or range is a part of the range `pages`, whose end may be shortened, as in "311-18"."""
    inner, outer = _FIRST_AND_LAST.fullmatch(value), _FIRST_AND_LAST.fullmatch(pages)
    if not inner or not outer or not outer[2] or inner.groups() == outer.groups():
        return False
    return int(outer[1]) <= int(inner[1]) <= int(outer[1][: -len(outer[2])] + outer[2])


def strip_lead_in(value: str) -> str:
    """Return "p. 12" for "especially p. 12"."""
    lead_in = " " in value and value[0].isalpha() and _PINPOINT_LEAD_IN.match(value)
    return value[lead_in.end() :] if lead_in else value


def strip_page_words(value: str) -> str:
    """Return "12" for "p. 12" or "S. 12 ff."."""
    value = _PAGE_WORD.sub("", value) or value
    return value if value[-1:].isdigit() else _FOLLOWING_PAGES.sub("", value)


def read_length(value: str, record: Record) -> bool:
    """Put a book's length ("312 p.") into `record`, and return whether `value` was one."""
    match = _LENGTH.match(value)
    if not match or "number-of-pages" in record or (match[0][-1] in "SsCcf" and " " not in value):  # "12S" is a page
        return False
    record["number-of-pages"] = match[1]
    return True


def read_edition(value: str, record: Record) -> str:
    """Read an edition, as a bare number if it has one. A text that says more ("2nd rev. ed.") is also returned."""
    if read_version(value, record):
        return ""
    if "edition" in record:
        return value
    word, _, rest = value.partition(" ")
    if match := _EDITION_NUMBER.match(value):
        record["edition"], rest = str(int(match[1])), value[match.end() :]
    elif word.lower() in _ORDINALS:
        record["edition"] = _ORDINALS[word.lower()]
    else:
        return _store(record, "edition", value)
    return value if _EDITION_WORD.sub("", rest).strip(" .,") else ""


def take_trailing_edition(value: str, record: Record) -> str:
    """Move the numbered edition that ends a title or note into `record`, and return the rest."""
    match = _EDITION_AT_END.search(". " + value if len(value) < 16 else value[-30:])
    if match and (match[1][0].isdigit() or match[1].split()[0].lower() in _ORDINALS):
        return value if read_edition(match[1], record) else value[: -len(match[0])]
    return value


def read_version(value: str, record: Record) -> bool:
    """Put a version ("v1.4", "R package version 2.0-1") into `record`, and return whether `value` was one."""
    if "version" in record or not (match := _VERSION.fullmatch(value)):
        return False
    record["version"] = match[2]
    if match[1]:
        record.setdefault("genre", match[1])
    return True


def find_package_version(text: str, record: Record) -> list[tuple[int, int]]:
    """Put the "R package version 2.0-1" of a text into `record`. Returns its (start, end) in a list, or []."""
    if not (match := _PACKAGE_VERSION.search(text)):
        return []
    record["genre"], record["version"] = match.groups()
    return [match.span()]


def take_trailing_version(value: str, record: Record) -> str:
    """Move the version that ends "Peatmap (Version 2.1)" or "TS 12.345 v3.0.0" into `record`, and return the rest."""
    if "version" in record or not (match := _VERSION_AT_END.search(value, max(len(value) - 60, 1))):
        return value
    record["version"] = match[1]
    return value[: match.start()]


def normalise_range(value: str) -> str:
    """Write a range with ASCII digits and one hyphen."""
    return _DASH.sub("-", value if value.isascii() else value.translate(_FULL_WIDTH_DIGITS))


def _store(record: Record, key: str, value: str) -> str:
    """Set a key of the record. If it already holds another value, return the new one as left over."""
    value = normalise_range(value)
    return "" if record.setdefault(key, value) == value else value
