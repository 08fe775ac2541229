"""DOIs, URLs, arXiv ids, ISBNs and their like. Their syntax is fixed, so they are read from the whole text."""

from collections.abc import Sequence

from ecrf.datatypes import Record, Span
from ecrf.text.patterns import lazy
from ecrf.text.typography import mend_characters

Extent = tuple[int, int]

_DOI = lazy(r"10(?<![^\W_iI]10)\s?\.\s?\d{4,9}(?:\.\d{1,4})?\s?(?:/|%2[Ff])\s*+(?=\S)")
_DOI_PREFIX = lazy(
    r"(?:(?:(?:https?\s?:\s?/\s?/\s?)?(?:dx\s?\.\s?|www\.)?doi\s?\.\s?org\s?/|(?:doi|DOI|Doi)\s?[:：]?)\s?){1,2}$"
)
_URL = lazy(r"(?:https?|ftp|HTTPS?|Https?)\s?:\s?/\s?/\s?(?=\w)|www(?<!\wwww)\.\s?(?=\w)")
_WORDS_FOLLOW = lazy(r"\S*[^\s./_-]\s[^\W\d_]+(?:\s|$)")
_BARE_ADDRESS = lazy(r"(?<![\w.@-])[\w-]++(?:\.[\w-]++)*\.[a-z]{2,6}(?=/|\W*$)")
_ARCHIVES = (
    r"(?:astro|hep|nucl|cond|gr|quant|math|chao|solv|alg|dg|q|adap|patt|comp|chem|atom|acc|cmp|funct|mtrl|supr|plasm)"
    r"\s?-\s?[a-z]{2,4}|math|cs|physics|nlin"
)
_ARXIV = lazy(
    r"(?:(?i:arxiv|corr\b)(?:\.org)?(?:(?:[,:/]|\s++){0,3}(?i:pre-?print|e-?prints?|arxiv|abs|pdf|vol\.)){0,4}(?:[,:./]|\s++){0,3})"
    r"(?:[a-z-]{2,8}/)?(\d\d[01]\d\s?\.\s?\d{4,5}(?:v\d+)?)(?!\d)(?:\s?\[[a-zA-Z. -]{2,20}\])?"
    rf"|(?:(?i:arxiv)(?:\s(?i:preprint\s?)(?i:arxiv)?)?\s?:?\s?)?\b((?:{_ARCHIVES})(?:\.[A-Z]{{2}})?\s?/\s?\d{{7}}(?:v\d+)?)(?!\d)"
)
_BARE_ARXIV = lazy(r"\W{0,2}(\d\d[01]\d ?\. ?\d{4,5}(?:v\d+)?)\W{0,2}$")
_OLD_ARXIV_NUMBER = lazy(r"/\s?\d{7}")
_NUMBERED = lazy(
    r"(?:ISBN|isbn)(?:-?1[03](?=[:\s]))?(?:[:：]|\s++){0,3}(?P<ISBN>97[89](?:[-‐–\s]?+\s*+\d){10}|\d(?:[-‐–\s]?+\s*+\d){8}[-‐–\s]?+\s*+[\dXx])"
    r"|(?:e-?)?(?:ISSN|issn)[\s:：]{0,3}(?P<ISSN>\d{4}[-‐–\s]?+\s*+\d{3}[\dXx])"
    r"|(?:PubMed\s)?(?:PMID|PubMed)[\s:：]{0,3}(?P<PMID>\d{1,9})"
    r"|(?:(?:PubMed\s?Central\s)?PMCID[\s:：]{0,3})?(?:PMC)?(?P<PMCID>PMC\s?\d{4,9})"
)
_BARE_ISBN = lazy(r"(?<![\d/.-])97[89](?:-?\d){10}(?!\d)")
_RUN = lazy(r"[^\s\"“”«»，。；（）]*")
_NEXT_RUN = lazy(r"(?:[^\S\n]*+\n\s*+|\s{1,3})([^\s\"“”«»，。；（）]+)")
_NOT_A_CONTINUATION = lazy(
    r"(?i)[\[<]|\((?!\d+\)\w)|(?:https?|ftp|doi|pmid|pmcid|pubmed|isbn|issn|arxiv|url|epub|accessed|retrieved|cited|last|"
    r"visited|viewed|available|consult\w+|acesso|and|in|on|pp?)\b(?![-/_])"
)
_YEAR_OR_RANGE = lazy(r"(?:(?:19|20)\d\d[a-z]?|\d{1,4}[-–]\d{1,4})[.,;)]*$")
_ADDRESS_LIKE = lazy(r"[/_=%]|\w\.\w|\w-\w+-\w|\d|^(?:html?|pdf|php|aspx?|org|com|edu|gov|net)\b")
_GLUED_FIELD = lazy(
    r"[,;.(](?=doi ?:|PMID|arXiv ?:|https? ?:|[Aa]ccessed|ISBN|URL\b|URLhttp)|\[(?=[A-Za-z]{4}|doi|pii|\s|$)"
)
_CUES = lazy(
    r"(?i)\b(?:(?:also )?(?:available|retrieved|accessed|accessible|downloaded)(?: online)?(?: (?:at|from|on|via|as))?|"
    r"online(?: at)?|url|doi|from|en ligne|disponible(?: (?:en|sur|à))?|dispon[ií]vel em|recuperado de|"
    r"retirado de|preprint at|(?:online )?(?:verfügbar|abrufbar) unter|online unter|режим доступа)\b"
)
_CLOSERS = {")": "(", "]": "[", ">": "<", "}": "{"}
_HOSTS = ("identifier", "url")


def find_identifiers(text: str, spans: Sequence[Span], record: Record) -> list[Extent]:
    """Put the first identifier of each sort into `record`, and return where they stand with their prefixes."""
    found: list[Extent] = []
    if "/" in text or "www." in text:
        if match := _DOI.search(text):
            end = _address_end(text, match.end(), spans, is_doi=True)
            if end > match.end():
                record["DOI"] = _closed_up(text[match.start() : end]).replace("%2F", "/").replace("%2f", "/")
                prefix = _DOI_PREFIX.search(text, max(match.start() - 40, 0), match.start())
                found.append(((prefix or match).start(), end))
        if match := _URL.search(text):
            title = next((span for span in spans if span.label == "title" and span.start <= match.start()), None)
            if title and _WORDS_FOLLOW.match(text, match.end(), title.end):  # the title mentions a site
                match = _URL.search(text, title.end)
        if match:
            # A resolver's address says no more than the DOI; another address may follow it.
            if found and found[0][0] <= match.start() < found[0][1]:
                match = _URL.search(text, found[0][1])
            if match:
                end = _address_end(text, match.end(), spans, is_doi=False)
                url = _closed_up(text[match.start() : end])
                if not (found and url.endswith("doi.org/" + record["DOI"])):
                    record["URL"] = url
                found.append((match.start(), end))
    mentioned = ("X" in text and ("rXiv" in text or "RXIV" in text)) or ("x" in text and "rxiv" in text)
    if (mentioned or ("/" in text and ("abs/" in text or _OLD_ARXIV_NUMBER.search(text)))) and (
        match := _ARXIV.search(text)
    ):
        record["custom"] = {"arxiv": _closed_up(match[1] or match[2])}
        found.append(match.span())
    if "IS" in text or "PM" in text or "PubMed" in text or "isbn" in text or "issn" in text:
        for match in _NUMBERED.finditer(text):
            if (key := match.lastgroup) and key not in record:
                record[key] = _closed_up(match[key]).replace("–", "-")
                found.append(match.span())
    return found


def read_unprefixed(value: str, label: str, record: Record) -> str:
    """Read an identifier that only its label gives away, and return what is left of `value` beside cue words."""
    if label == "url" and "URL" not in record and (match := _BARE_ADDRESS.search(value)):
        record["URL"] = _closed_up(value[match.start() :])
        value = value[: match.start()]
    elif "custom" not in record and (match := _BARE_ARXIV.match(value)):
        record["custom"] = {"arxiv": _closed_up(match[1])}
        return ""
    elif "ISBN" not in record and (match := _BARE_ISBN.search(value)):
        record["ISBN"] = match[0]
        value = value[: match.start()] + value[match.end() :]
    return "" if is_cue(value) else value


def is_cue(value: str) -> bool:
    """Whether `value` only introduces an address, as "Available at:" does."""
    return not any(map(str.isalnum, _CUES.sub("", value)))


def _closed_up(value: str) -> str:
    return "".join(mend_characters(value).split())


def _address_end(text: str, start: int, spans: Sequence[Span], *, is_doi: bool) -> int:
    """The end of a DOI or URL that goes on at `start`, across any line breaks in it."""
    end = run.end() if (run := _RUN.match(text, start)) else start
    span_end = max((span.end for span in spans if span.label in _HOSTS and span.start <= start < span.end), default=0)
    while (run := _NEXT_RUN.match(text, end)) and _continues(text[end - 1], run[1], run.start(1) < span_end, is_doi):
        end = run.end()
    if glued := _GLUED_FIELD.search(text, start, end):
        end = glued.start()
    unopened = {
        closer: text.count(closer, start, end) - text.count(opener, start, end) for closer, opener in _CLOSERS.items()
    }
    while end > start:
        last = text[end - 1]
        if unopened.get(last, 0) > 0:
            unopened[last] -= 1
        elif last not in ".,;:'’．" and not last.isspace():
            break
        end -= 1
    return end


def _continues(last: str, run: str, same_span: bool, is_doi: bool) -> bool:
    """Whether `run`, after white space, goes on with an address whose last character so far is `last`."""
    if last in ",;>]" or _NOT_A_CONTINUATION.match(run):
        return False
    if last in "-_=&?%~#" or (last == "/" and is_doi) or (run[0] in "/._-" and run[1:2].isalnum()):
        return True
    if _YEAR_OR_RANGE.match(run):
        return same_span and is_doi and last != ")"
    if same_span:
        return bool(_ADDRESS_LIKE.search(run)) or (last in "./" and run[0].islower())
    if last not in "./" or run[0].isupper():
        return last == "/" and "/" in run
    return bool(_ADDRESS_LIKE.search(run)) and (is_doi or last == "/" or not run[0].isdigit())
