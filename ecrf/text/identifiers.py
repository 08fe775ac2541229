"""Reads DOIs, URLs, arXiv ids, ISBNs, ISSNs and PubMed ids, for printed and imported records alike.

Their syntax is fixed, so `find_identifiers` reads them from the whole text of a reference, whatever its labels. An
address continues past a line break if the next piece looks like more of it. The `parse_` and `search_` functions read
one field of a library. They do not verify check digits, and leave out the subject class after an arXiv id.
"""

import re
from collections.abc import Iterator, Sequence

from ecrf.datatypes import Record, Span
from ecrf.text.patterns import Substrings, lazy
from ecrf.text.typography import mend_characters

Extent = tuple[int, int]  # (start, end) in a text

# A text has one of a group's substrings wherever that group's patterns match. Looking for them is many times as fast.
_ADDRESS_SIGNS = ("/", "www.", "%2")
_ARXIV_SIGNS = ("rXiv", "rxiv", "RXIV", "abs/")
_NUMBER_SIGNS = ("ISBN", "isbn", "ISSN", "issn", "PMID", "PubMed", "PMC")
SIGNS = (*_ADDRESS_SIGNS, *_ARXIV_SIGNS, *_NUMBER_SIGNS)  # A text with none has nothing for `find_identifiers`.
_ADDRESSES, _ARXIV_NAMES, _NUMBERS = (Substrings(*signs) for signs in (_ADDRESS_SIGNS, _ARXIV_SIGNS, _NUMBER_SIGNS))

# The DOI and URL patterns match only the start; `_find_address_end` finds the rest. Any `\s` may be a line break.
_DOI = lazy(r"10(?<![^\W_iI]10)\s?\.\s?\d{4,9}(?:\.\d{1,4})?\s?(?:/|%2[Ff])\s*+(?=\S)")
_DOI_PREFIX = lazy(
    r"(?:(?:(?:https?\s?:\s?/\s?/\s?)?(?:dx\s?\.\s?|www\.)?doi\s?\.\s?org\s?/|(?:doi|DOI|Doi)\s?[:：]?)\s?){1,2}$"
)
# A field may give a DOI behind any resolver, such as doi.acm.org or a library's proxy for doi.org.
_STORED_DOI = lazy(
    r"(?i)(?:doi ?[:：]? ?|(?:https?://)?(?:[\w-]+\.)?doi[.-][\w.-]+/(?:doi/)?){0,2}(10\.[0-9.]+(?:/|%2f)) ?(?=\S)"
)
_UNBROKEN = lazy(r"\S++(?:(?<=;) 2-\S\.?)?")  # An old Wiley DOI ends in ";2-X", often with a stray space.
_PLAIN_DOI = lazy(r"(?a)10\.[0-9]++/[\w./-]++(?<!\.)")
# Each branch starts with a letter of its own, so that a search skips the others quickly.
_SCHEMES = "|".join(rf"{scheme}\s?:\s?/\s?/\s?" for scheme in ("https?", "ftp", "HTTPS?", "Https?"))
# One that may have a resolver or a year in brackets, and has nothing like the start of another field.
_USUAL_DOI = lazy(
    r"(?a)(?!.*?[.0-9](?:[A-Z][a-z]{2}|PM|ISBN|URL|accessed|eColl))(?:https?://(?:dx\.)?doi\.org/)?+"
    r"(10\.[0-9]++/\w[\w./-]*+(?:\([0-9]++\)[\w./-]++)*+)(?<!\.)"
)
_URL = lazy(rf"(?:{_SCHEMES}|www(?<!\wwww)\.\s?)(?=\w)")
_WORDS_FOLLOW = lazy(r"\S*[^\s./_-]\s[^\W\d_]+(?:\s|$)")
_BARE_ADDRESS = lazy(r"(?<![\w.@-])[\w-]++(?:\.[\w-]++)*\.[a-z]{2,6}(?=/|\W*$)")
_ARCHIVES = (
    r"(?:astro|hep|nucl|cond|gr|quant|math|chao|solv|alg|dg|q|adap|patt|comp|chem|atom|acc|cmp|funct|mtrl|supr|plasm)"
    r"\s?-\s?[a-z]{2,4}|math|cs|physics|nlin"
)
_NEW_ARXIV_ID = r"\d\d[01]\d\s?\.\s?\d{4,5}"  # "2103.09876"
_OLD_ARXIV_ID = r"(?i:[a-z-]{2,8}(?:\.[a-z]{2})?)/\d{7}"  # "hep-th/9901001"
_VERSION = r"(?:v\d+)?"
# Each branch has one group: a new id after a prefix; an old id of a well-known archive; any old id after a prefix.
_ARXIV = lazy(
    r"(?=[aAcC]|\b[a-z])(?:"  # spares most places the branches
    r"(?:(?i:arxiv|corr\b)(?:\.org)?(?:(?:[,:/]|\s++){0,3}(?i:pre-?print|e-?prints?|arxiv|abs|pdf|vol\.)){0,4}"
    r"(?:[,:./]|\s++){0,3}|^abs/)"
    rf"(?:[a-z-]{{2,8}}/)?({_NEW_ARXIV_ID}{_VERSION})(?!\d)(?:\s?\[[a-zA-Z. -]{{2,20}}\])?"
    r"|(?:(?i:arxiv)(?:\s(?i:preprint\s?)(?i:arxiv)?)?\s?:?\s?)?"
    rf"\b((?:{_ARCHIVES})(?:\.[A-Z]{{2}})?\s?/\s?\d{{7}}{_VERSION})(?!\d)"
    rf"|(?:(?i:arxiv)(?::\s?|\.org/(?:abs|pdf)/)|^abs/)({_OLD_ARXIV_ID}{_VERSION})(?!\d))"
)
_BARE_ARXIV = lazy(rf"\W{{0,2}}({_NEW_ARXIV_ID}{_VERSION})\W{{0,2}}$")
_BARE_OLD_ARXIV = lazy(rf"({_OLD_ARXIV_ID}){_VERSION}")
_OLD_ARXIV_NUMBER = lazy(r"/\s?\d{7}")
_ARXIV_NUMBER = lazy(r"[./]\s?\d{4}")
_LONGEST_ARXIV_PREFIX = 60  # characters
_ARXIV_VERSION = lazy(r"(?<=\d)v\d++$")
_ISBN_10 = r"\d(?:[-‐–\s]?+\s*+\d){8}[-‐–\s]?+\s*+[\dXx]"
# A number after its prefix. The name of the group is the record's key.
_PREFIXED_NUMBER = lazy(
    rf"(?:ISBN|isbn)(?:-?1[03](?=[:\s]))?(?:[:：]|\s++){{0,3}}(?P<ISBN>97[89](?:[-‐–\s]?+\s*+\d){{10}}|{_ISBN_10})"
    r"|(?:e-?)?(?:ISSN|issn)[\s:：]{0,3}(?P<ISSN>\d{4}[-‐–\s]?+\s*+\d{3}[\dXx])"
    r"|(?:PubMed\s)?(?:PMID|PubMed)[\s:：]{0,3}(?P<PMID>\d{1,9})"
    r"|(?:(?:PubMed\s?Central\s)?PMCID[\s:：]{0,3})?(?:PMC)?(?P<PMCID>PMC\s?\d{4,9})"
)
_BARE_NUMBER = lazy(rf"(?P<ISSN>\d{{4}}[-‐–]?\d{{3}}[\dXx](?![\d‐–-]))|(?P<ISBN>{_ISBN_10})")
_IDENTIFIER_LIST = lazy(r"\S++(?: [0-9(]\S*+)*+")
_BARE_ISBN = lazy(r"(?<![\d/.-])97[89](?:-?\d){10}(?!\d)")

# An address is made of pieces without white space.
_PIECE = lazy(r"[^\s\"“”«»，。；（）]*")
_NEXT_PIECE = lazy(r"(?:[^\S\n]*+\n\s*+|\s{1,3})([^\s\"“”«»，。；（）]+)")
_NOT_A_CONTINUATION = lazy(
    r"(?i)[\[<]|\((?!\d+\)\w)|(?:https?|ftp|doi|pmid|pmcid|pubmed|isbn|issn|arxiv|url|epub|accessed|retrieved|cited|last|"
    r"visited|viewed|available|consult\w+|acesso|and|in|on|pp?)\b(?![-/_])"
)
_YEAR_OR_RANGE = lazy(r"(?:(?:19|20)\d\d[a-z]?|\d{1,4}[-–]\d{1,4})[.,;)]*$")
_ADDRESS_LIKE = lazy(r"[/_=%]|\w\.\w|\w-\w+-\w|\d|^(?:html?|pdf|php|aspx?|org|com|edu|gov|net)\b")
# TeX draws an underscore as a rule, so a chapter's DOI comes out of a PDF with a space before the chapter's number.
_ENDS_IN_ISBN, _CHAPTER_NUMBER = lazy(r"/97[89]-[\d-]{13}$"), lazy(r"(?m) (\d{1,3})(?=\.?$|\. )")
# Where another field follows an address without a space.
_GLUED_FIELD = lazy(
    r"[,;.(](?=doi ?:|PMID|arXiv ?:|https? ?:|[Aa]ccessed|ISBN|URL\b|URLhttp)|\[(?=[A-Za-z]{4}|doi|pii|\s|$)"
)
# A word that starts the next field, and ends the piece or precedes a colon: "10.5555/a.12.Epub 2019".
_GLUED_WORD = lazy(
    r"(?:Epub|eCollection|PMID|PMCID|PubMed|Available|Accessed|Retrieved|Cited|Published|Erratum|Acesso|"
    r"Dispon[ií]vel|Disponible)(?::|$)"
)
_CUES = lazy(
    r"(?i)\b(?:(?:also )?(?:available|retrieved|accessed|accessible|downloaded|viewed)(?: online)?"
    r"(?: (?:at|from|on|via|as|through))?|"
    r"online(?: at| unter)?|url|doi|from|en ligne|disponible(?: (?:en|sur|à))?|dispon[ií]vel em|recuperado de|"
    r"retirado de|preprint at|(?:online )?(?:verfügbar|abrufbar) unter|режим доступа)\b"
)
_CLOSERS = {")": "(", "]": "[", ">": "<", "}": "{"}
_SOUND_IDENTIFIERS = {
    "DOI": lazy(r"^10\.[0-9]{4,9}(?:\.[0-9]++)*+/(?!\S*://)\S++(?<![./,;:_-])"),
    "PMID": lazy(r"[1-9][0-9]{0,8}"),
    "PMCID": lazy(r"PMC[0-9]{4,9}"),
    "custom.arxiv": lazy(rf"(?:{_NEW_ARXIV_ID}|{_OLD_ARXIV_ID}){_VERSION}"),
}
_STANDARD_NUMBER = lazy(r"[0-9][0-9-]{6,16}+[Xx]?")
_ADDRESS_LABELS = ("identifier", "url")


def find_identifiers(text: str, spans: Sequence[Span], record: Record) -> list[Extent]:
    """Put the first identifier of each type in a printed text into `record`.

    Returns where they stand, prefixes included. A doi.org address gives only `DOI`.
    """
    extents: list[Extent] = []
    if _ADDRESSES.occur_in(text):
        doi, doi_extent = _find_doi(text, spans)
        if doi:
            record["DOI"] = doi
            extents.append(doi_extent)
        url, url_extent = _find_url(text, spans, doi_extent)
        if url:
            if not (doi and _decode_percents(url).endswith(f"doi.org/{doi}")):
                record["URL"] = url
            extents.append(url_extent)
    if match := _search_arxiv(text):
        record["custom"] = {"arxiv": _close_up(match[match.lastindex or 0])}
        extents.append(match.span())
    if _NUMBERS.occur_in(text):
        for match in _PREFIXED_NUMBER.finditer(text):
            if (key := match.lastgroup) and key not in record:
                record[key] = _close_up(match[key]).replace("–", "-")
                extents.append(match.span())
    return extents


def read_unprefixed(value: str, label: str, record: Record) -> str:
    """Put an identifier without a prefix into `record`, from a span labelled "identifier" or "url".

    Returns the rest of `value`, or "" if only cue words are left.
    """
    if label == "url" and "URL" not in record and (match := _BARE_ADDRESS.search(value)):
        record["URL"] = _close_up(value[match.start() :])
        value = value[: match.start()]
    elif "custom" not in record and (match := _BARE_ARXIV.match(value)):
        record["custom"] = {"arxiv": _close_up(match[1])}
        return ""
    elif "ISBN" not in record and (match := _BARE_ISBN.search(value)):
        record["ISBN"] = match[0]
        value = value[: match.start()] + value[match.end() :]
    return "" if is_cue(value) else value


def is_cue(value: str) -> bool:
    """Whether `value` has no words but those that introduce an address, such as "Available at"."""
    return not any(map(str.isalnum, _CUES.sub("", value)))


def parse_doi(text: str) -> str:
    """Return the DOI of a field that holds nothing else but a prefix, such as a resolver's address; otherwise ""."""
    if _PLAIN_DOI.fullmatch(text):  # This is nearly every DOI of a large library, at a tenth of the cost.
        return text
    if match := _USUAL_DOI.fullmatch(text):
        return match[1]
    if not (match := _STORED_DOI.match(text)):
        return ""
    end = _find_address_end(text, match.end(), [Span("identifier", 0, len(text))], is_doi=True)
    if end <= match.end():
        return ""
    if not is_cue(text[end:]):
        # In print, a bracket or semicolon may start the next field. Here it is part of the DOI, if no words follow.
        if not _UNBROKEN.fullmatch(text, match.end()):
            return ""
        end = len(text.rstrip("."))
    return _decode_doi(_close_up(text[match.start(1) : end]), is_address=match.start(1) > 0)


def search_doi(text: str) -> str:
    """Return the first DOI anywhere in a field, or ""."""
    return _find_doi(text, [Span("identifier", 0, len(text))])[0]


def parse_arxiv_id(text: str) -> str:
    """Return the arXiv id, without its version, of a field that holds nothing else but a prefix; otherwise ""."""
    return _unversioned_id(_BARE_ARXIV.match(text) or _BARE_OLD_ARXIV.fullmatch(text) or _ARXIV.fullmatch(text))


def search_arxiv_id(text: str, *, at_start: bool = False) -> str:
    """Return the first arXiv id that a field marks as one, without its version; or ""."""
    return _unversioned_id(_ARXIV.match(text) if at_start else _search_arxiv(text))


def strip_prefix(key: str, text: str) -> str:
    """Remove a prefix such as "ISBN" or "arXiv:" from a field that holds one identifier of the type `key`."""
    if key == "arxiv":
        match = _ARXIV.fullmatch(text)
        return _close_up(match[match.lastindex or 0]) if match else text
    match = _PREFIXED_NUMBER.fullmatch(text)
    return _close_up(match[key]).replace("–", "-") if match and match.lastgroup == key else text


def standard_number_type(text: str) -> str:
    """Return "ISSN" or "ISBN" if `text` starts with such a number, with or without its prefix; otherwise ""."""
    match = _BARE_NUMBER.match(text) or _PREFIXED_NUMBER.match(text)
    return match.lastgroup if match and match.lastgroup in ("ISSN", "ISBN") else ""


def is_identifier_list(text: str) -> bool:
    """Whether `text` has the shape of one or more identifiers, as "1234-5678, 2345-6789" does, and no further words."""
    return bool(_IDENTIFIER_LIST.fullmatch(text))


def find_dois(text: str) -> Iterator[tuple[str, Extent]]:
    """Yield each DOI of a printed text, and its extent with its prefix."""
    position = 0
    while match := _DOI.search(text, position):
        doi, extent = _read_doi(text, match, ())
        position = max(extent[1], match.end())
        if doi:
            yield doi, extent


def _find_doi(text: str, spans: Sequence[Span]) -> tuple[str, Extent]:
    """Return the first DOI, or "", and its extent with its prefix."""
    return _read_doi(text, match, spans) if (match := _DOI.search(text)) else ("", (0, 0))


def _read_doi(text: str, match: re.Match[str], spans: Sequence[Span]) -> tuple[str, Extent]:
    end = _find_address_end(text, match.end(), spans, is_doi=True)
    if end <= match.end():
        return "", (0, 0)
    prefix = _DOI_PREFIX.search(text, max(match.start() - 40, 0), match.start())
    printed = text[match.start() : end]
    if _ENDS_IN_ISBN.search(printed) and (chapter := _CHAPTER_NUMBER.match(text, end)):
        printed, end = f"{printed}_{chapter[1]}", chapter.end()
    doi = _decode_doi(_close_up(printed), is_address="/" in text[max(match.start() - 2, 0) : match.start()])
    return doi, ((prefix or match).start(), end)


def _decode_doi(doi: str, *, is_address: bool) -> str:
    """Undo the percent-encoding of a DOI from an address, or of one whose slash is encoded. Others keep their "%"."""
    return _decode_percents(doi) if is_address or "/" not in doi else doi


def _find_url(text: str, spans: Sequence[Span], doi_extent: Extent) -> tuple[str, Extent]:
    """Return the first URL that is neither a site named in the title nor the DOI's prefix, or "", and its extent."""
    if match := _URL.search(text):
        title = next((span for span in spans if span.label == "title" and span.start <= match.start()), None)
        if title and _WORDS_FOLLOW.match(text, match.end(), title.end):
            match = _URL.search(text, title.end)
    if match and doi_extent[0] <= match.start() < doi_extent[1]:
        match = _URL.search(text, doi_extent[1])
    if not match:
        return "", (0, 0)
    end = _find_address_end(text, match.end(), spans, is_doi=False)
    return _close_up(text[match.start() : end]), (match.start(), end)


def _search_arxiv(text: str) -> re.Match[str] | None:
    if _ARXIV_NAMES.occur_in(text) or ("/" in text and _OLD_ARXIV_NUMBER.search(text)):
        # The pattern is slow at each place that it tries, so it starts shortly before the first number.
        number = _ARXIV_NUMBER.search(text)
        return number and _ARXIV.search(text, number.start() - _LONGEST_ARXIV_PREFIX)
    return None


def _unversioned_id(match: re.Match[str] | None) -> str:
    return _ARXIV_VERSION.sub("", _close_up(match[match.lastindex or 0])) if match else ""


def _close_up(value: str) -> str:
    """Remove the white space and the ligatures that typesetting put into an identifier."""
    return "".join(mend_characters(value).split())


def _decode_percents(address: str) -> str:
    """Decode escapes such as "%2F", unless that gives control characters or broken UTF-8."""
    if "%" not in address:
        return address
    from urllib.parse import unquote  # slow to import, and rarely needed

    decoded = unquote(address)
    return decoded.strip() if decoded.isprintable() and "\ufffd" not in decoded else address


def _find_address_end(text: str, start: int, spans: Sequence[Span], *, is_doi: bool) -> int:
    """Return the end of a DOI or URL that continues at `start`, across line breaks and before closing punctuation."""
    end = piece.end() if (piece := _PIECE.match(text, start)) else start
    span_end = max(
        (span.end for span in spans if span.label in _ADDRESS_LABELS and span.start <= start < span.end), default=0
    )
    while (piece := _NEXT_PIECE.match(text, end)) and _is_continuation(
        text[end - 1], piece[1], piece.start(1) < span_end, is_doi
    ):
        end = piece.end()
    if glued := _GLUED_FIELD.search(text, start, end):
        end = glued.start()
    if (glued := _GLUED_WORD.search(text, start + 1, end)) and text[glued.start() - 1] in ",;.(0123456789":
        end = glued.start() - (text[glued.start() - 1] == "(")
    unopened: dict[str, int] = {}
    while end > start:
        last = text[end - 1]
        if last in _CLOSERS and last not in unopened:
            unopened[last] = text.count(last, start, end) - text.count(_CLOSERS[last], start, end)
        if unopened.get(last, 0) > 0:
            unopened[last] -= 1
        elif last not in ".,;:'’．" and not last.isspace():
            break
        end -= 1
    return end


def _is_continuation(last: str, piece: str, same_span: bool, is_doi: bool) -> bool:
    """Whether `piece`, after white space, continues an address whose last character so far is `last`.

    `same_span` says that the model put the piece in the address's own span.
    """
    if last in ",;>]" or _NOT_A_CONTINUATION.match(piece) or (is_doi and _DOI.match(piece)):
        return False
    if last in "-_=&?%~#" or (last == "/" and is_doi) or (piece[0] in "/._-" and piece[1:2].isalnum()):
        return True
    if _YEAR_OR_RANGE.match(piece):
        return same_span and is_doi and last != ")"
    if same_span:
        return bool(_ADDRESS_LIKE.search(piece)) or (last in "./" and piece[0].islower())
    if last not in "./" or piece[0].isupper():
        return last == "/" and "/" in piece
    return bool(_ADDRESS_LIKE.search(piece)) and (is_doi or last == "/" or not piece[0].isdigit())


def is_sound_identifier(key: str, text: str) -> bool:
    """Return whether the value of a key such as "DOI" or "ISBN" is well formed, with the right check digits."""
    if key in _SOUND_IDENTIFIERS:
        return bool(_SOUND_IDENTIFIERS[key].fullmatch(text))
    numbers = [number.replace("-", "").upper() for number in _STANDARD_NUMBER.findall(text)]
    lengths = (8,) if key == "ISSN" else (10, 13)
    return bool(numbers) and all(len(number) in lengths and _has_right_check_digit(number) for number in numbers)


def _has_right_check_digit(number: str) -> bool:
    digits = ["0123456789X".index(digit) for digit in reversed(number)]
    if len(digits) == 13:
        return (sum(digits[::2]) + 3 * sum(digits[1::2])) % 10 == 0
    return sum(weight * digit for weight, digit in enumerate(digits, 1)) % 11 == 0
