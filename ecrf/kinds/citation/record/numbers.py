"""Reads volume, issue, pages and edition, and drops the words that introduce them.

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
_PAGE_RANGE = lazy(r"(?:pp\. )?([0-9]+)[-–](\d+)")
_PAGE_WORD = lazy(
    rf"(?i)^(?:pages?|pp|pgs?|págs?|pag|pagg|páginas?|seiten?|стр|article(?: (?:no|number|id))?|art\.?(?: no)?|paper|"
    rf"p(?=[. ])|(?-i:p)|(?:ss?|с|c)(?=[. ])){_WORD_END}[.: ]*|^第| ?(?:頁|页|ページ|쪽)$"
)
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
    """Read a volume. The field may also hold the issue and the pages, or be a count such as "3 vols"."""
    value = _VOLUME_WORD.sub("", value) or value
    if not value.isdecimal():
        if match := _VOLUME_COUNT.match(value):
            return _store(record, "number-of-volumes", match[1])
        if "page" not in record and (match := _VOLUME_AND_PAGES.match(value)):
            value, record["page"] = match[1], _normalise_range(match[2])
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
    if "page" not in record and (match := _PAGE_RANGE.fullmatch(value)):
        record["page"] = f"{match[1]}-{match[2]}"
        return ""
    if value.isdecimal():
        if _LENGTH_WORD_AFTER.match(following):
            return _store(record, "number-of-pages", value)
    elif read_length(value, record):
        return ""
    else:
        value = _PAGE_WORD.sub("", value) or value
    return _store(record, "page", value)


def read_length(value: str, record: Record) -> bool:
    """Put a book's length ("312 p.") into `record`, and return whether `value` was one."""
    match = _LENGTH.match(value)
    if not match or "number-of-pages" in record or (match[0][-1] in "SsCcf" and " " not in value):  # "12S" is a page
        return False
    record["number-of-pages"] = match[1]
    return True


def read_edition(value: str, record: Record) -> str:
    """Read an edition, as a bare number if it has one. A text that says more ("2nd rev. ed.") is also returned."""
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


def _normalise_range(value: str) -> str:
    """Write a range with ASCII digits and one hyphen."""
    return _DASH.sub("-", value if value.isascii() else value.translate(_FULL_WIDTH_DIGITS))


def _store(record: Record, key: str, value: str) -> str:
    """Set a key of the record. If it already holds another value, return the new one as left over."""
    value = _normalise_range(value)
    return "" if record.setdefault(key, value) == value else value
