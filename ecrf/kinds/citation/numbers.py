"""Volume, issue, pages and edition, without the words that introduce them.

Each reader puts what it understands into the record and returns what it could not place.
"""

from ecrf.patterns import lazy
from ecrf.results import Record

_END = r"(?![^\W\d_])"
_VOLUME_WORD = lazy(
    rf"(?i)^(?:volumes?|volumen|vols?|band|bd|jahrgang|jg|tome|tomo|том|[vtт](?=[. ])|第){_END}[.: ]*|^第|[巻卷권]$"
)
_ISSUE_WORDS = (
    r"(?i:(?:issues?|iss|numbers?|num[ée]ro|número|núm|num|nos?|nr|n\.? ?[°ºo]s?|n(?=[. ])|heft|h(?=\.)|fasc|вып|sayı)"
    rf"{_END}|[№#第제])[.: ]*"
)
_ISSUE_WORD = lazy(rf"^{_ISSUE_WORDS}|[号號期호]$")
_VOLUME_AND_ISSUE = lazy(
    r"(\w{1,12}?(?:[-/]\w{1,8})?)[巻卷권]?(?: ?[(（]([^()（）]{1,30})[)）]?|"
    rf"[,.]? ?(?<![A-Za-z]){_ISSUE_WORDS}(.{{1,20}})|"
    r",? ((?i:suppl|pt|part)\b.{0,12})|(?<=[巻卷])(\d+)[号期])$"
)
_VOLUME_AND_PAGES = lazy(r"(\d{1,4}(?: ?\([^()]{1,20}\))?) ?: ?(\w+(?: ?[-–] ?\w+)?)$")
_PAGE_WORD = lazy(
    rf"(?i)^(?:pages?|pp|pgs?|págs?|pag|pagg|páginas?|seiten?|стр|article(?: (?:no|number|id))?|art\.?(?: no)?|paper|"
    rf"p(?=[. ])|(?-i:p)|(?:ss?|с|c)(?=[. ])){_END}[.: ]*|^第| ?(?:頁|页|ページ|쪽)$"
)
_DASH = lazy(r" ?[-‐‑‒–—―−~〜～－]+ ?")
_LENGTH = lazy(r"(?i)(?:[ivxlc]{1,7} ?[,+] ?)?\+?(\d{1,4}) ?(?:pp?|pages|págs?|páginas|seiten|s|с|c|стр|f)\.?$")
_LENGTH_WORD_AFTER = lazy(r" ?(?:pp?|pages|S|с)\b\.?(?! ?\d)(?:\W|$)")
_EDITION_WORDS = r"(?:edition|édition|edición|edição|edizione|edn|[eé]d|auflage|aufl|изд(?:ание)?|vyd|wyd|uppl|druk|版)"
_EDITION = lazy(
    rf"(?i)第? ?(\d{{1,2}})(?!\d) ?(?:st|nd|rd|th|d|e|ème|re|\.? ?[ªºa]|-?е)?\.? ?(?:{_EDITION_WORDS}\.?)?$"
)
_EDITION_WORD = lazy(rf"(?i)\b{_EDITION_WORDS}\b\.?")
_EDITION_AT_END = lazy(rf"(?i)(?:[,.] | \()((?:\d\d?\S{{0,3}}|[a-z]{{3,7}}\.?) {_EDITION_WORDS})\.?\)?$")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_FULL_WIDTH = {0xFF10 + digit: str(digit) for digit in range(10)}


def read_volume(value: str, record: Record) -> str:
    if not value.isdecimal():
        value = _VOLUME_WORD.sub("", value) or value
    if not value.isdecimal():
        if "page" not in record and (match := _VOLUME_AND_PAGES.match(value)):
            value, record["page"] = match[1], _range(match[2])
        if "issue" not in record and (match := _VOLUME_AND_ISSUE.match(value)):
            value = match[1]
            read_issue(match[match.lastindex or 2], record)
        elif "issue" not in record and _ISSUE_WORD.match(value):
            return read_issue(value, record)
    return _put(record, "volume", value)


def read_issue(value: str, record: Record) -> str:
    if not value.isdecimal():
        value = _ISSUE_WORD.sub("", value) or value
    return _put(record, "issue", value)


def read_pages(value: str, record: Record, following: str) -> str:
    """`following` is the text after the span, where the "p." of a book's length may stand."""
    first, _, last = value.replace("–", "-").partition("-")
    if first.isdecimal() and last.isdecimal() and first.isascii() and "page" not in record:
        record["page"] = f"{first}-{last}"
        return ""
    if value.isdecimal():
        if following.strip(" .,;") and _LENGTH_WORD_AFTER.match(following):
            return _put(record, "number-of-pages", value)
    elif value[-1].isalpha() and read_length(value, record):
        return ""
    else:
        value = _PAGE_WORD.sub("", value) or value
    return _put(record, "page", value)


def read_length(value: str, record: Record) -> bool:
    """Put a book's length ("312 p.") into `record`. False if `value` is anything else."""
    match = _LENGTH.match(value)
    if not match or "number-of-pages" in record or (match[0][-1] in "SsCcf" and " " not in value):  # "12S" is a page
        return False
    record["number-of-pages"] = match[1]
    return True


def read_edition(value: str, record: Record) -> str:
    if match := _EDITION.match(value):
        return _put(record, "edition", match[1])
    words, ordinals = _EDITION_WORD.sub("", value).strip(" .,"), _ORDINALS.split()
    if "edition" in record:
        return value
    record["edition"] = str(ordinals.index(words.lower()) + 1) if words.lower() in ordinals else words or value
    return ""


def without_edition(value: str, record: Record) -> str:
    """A title or note less the edition that ends it, which goes into `record`."""
    match = _EDITION_AT_END.search(". " + value[-30:] if len(value) < 16 else value[-30:])
    if (
        not match
        or "edition" in record
        or not (match[1][0].isdigit() or match[1].split()[0].lower() in _ORDINALS.split())
    ):
        return value
    read_edition(match[1], record)
    return value[: -len(match[0])]


def _range(value: str) -> str:
    return _DASH.sub("-", value.translate(_FULL_WIDTH))


def _put(record: Record, key: str, value: str) -> str:
    if not (value.isascii() and value.isalnum()):
        value = _range(value)
    return "" if record.setdefault(key, value) == value else value
