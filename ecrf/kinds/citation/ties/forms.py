"""Takes a text apart as a short form. Its words decide, since a tagger has little to go on in so short a text."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ecrf.datatypes import Span
from ecrf.kinds.citation.ties import cues
from ecrf.text.folding import fold
from ecrf.text.patterns import lazy
from ecrf.text.typography import mend

MAX_CHARACTERS = 400  # of a text that are read; a short form ends well before that

_REPORTER = r" (?!I[bd])(?:[A-Z][a-z]{0,4}\. ?){1,4}(?:\dd|\dth)?,? ?at \d"  # after its volume, as in "347 U.S. at 491"
_MARKER = lazy(
    r"[\s;•*·▪◦]{0,9}(?:\[\^?(\w{1,12})\][.:]?|\((\d{1,4})\)\.?|([⁰¹²³⁴-⁹]{1,4})|"
    rf"(?!(?:19|20)\d\d )(\d{{1,4}})(?:[.)]|(?=\s|[^\W\d_]{{2}})(?!{_REPORTER})))?[\s(]{{0,9}}"
)
_NUMBER = r"(?:\d{1,5}[a-z]?|(?-i:(?=[ivxl])l?x{0,3}(?:ix|iv|v?i{0,3})(?<=[ivxl])))"
_RANGE = rf"{_NUMBER}(?: ?[-–—‑−/] ?{_NUMBER})?(?:(?= ?(?:ff?|ss?|sq?q|sgg?)\b)|(?![^\W_]))"
_FOLLOWING = r"(?-i: ?(?:ff?|(?:et |e |y )?(?:ss?|sq?q|se?gg?|seq|suiv)|и сл)\b\.?(?! ?\d))?"
_YEAR = r"(?:1[5-9]|20)\d\d"
_LIST = rf"{_RANGE}{_FOLLOWING}(?:(?:,| and| et| und| e) (?!{_YEAR}\b){_RANGE}{_FOLLOWING}){{0,9}}"
_END = r"(?= ?(?:$|[.,;:()\[\]。，]|(?:nn?|note|at|pp?)\b))"
_SUBSECTIONS = r"(?:\(\w{1,4}\)){1,6}"
_LEVEL = r"\d{1,9}(?:[a-z]{1,4}\b)?"
_SECTION = rf"{_LEVEL}(?:[-–.]{_LEVEL}){{0,5}}(?:{_SUBSECTIONS}(?:[-–]{_SUBSECTIONS})?)?"  # "2000e-5(f)(1)"
# One place in a work. A number with no word before it counts only where a clause ends.
_LOCATOR = lazy(
    rf"(?i)(?<![\w'’-])(?![ ,.])(?!(?<=[^\W\d]\.)(?-i:[A-Z]))"
    rf"(?:(?:{cues.PAGE_WORDS})\.? ?(?P<page>(?<![^\W\d_](?=[^\W\d_])){_LIST})|"
    rf"(?:{cues.VOLUME_WORDS})(?:\.? ?(?=\d)|\. ?| )(?P<volume>\d{{1,3}}|[ivxl]{{1,6}})\b|"
    rf"(?P<part>(?:§§|¶¶) ?{_SECTION}(?:, {_SECTION}){{1,9}}|(?:{cues.PART_WORDS})\.? ?{_SECTION}|"
    r"\[\d{1,3}\](?:[-–]\[\d{1,3}\])?)|"
    r"(?P<tome>(?<![^,.)] )(?-i:[IVX]{1,5})(?=[,:] ?(?:pp?\. ?|S\. ?)?\d)|\d{1,3}(?=: ?\d))|"
    rf"(?!{_YEAR}[a-z]?\b)(?<![\da-z][./])(?:(?=\d)|(?<=[,:.] )(?![ivx]\. \w))(?P<bare>{_LIST}){_END})|"
    r"第?(?P<unspaced>\d{1,4}(?:[-–]\d{1,4})?) ?[頁页쪽면]"
)
_PROSE_END = lazy(r"(?:(?<!\S)[a-zà-ÿа-я]{4,30}[.?!:][”’»\"]? |[^\d.,]{12}[.,]?[”’»\"]? \()$")  # before an "ibid."
_NOTE_FOLLOWS = lazy(r"(?i)(?:supra|above|oben|notes?|nota|n|fn|anm)\b")
_NOTE_WORDS = ("note", "notes", "nota", "notas", "n", "nn", "fn")
_NEW_SENTENCE = lazy(r"\. [^\W\d]")
_BETWEEN_LOCATORS = lazy(r"[ .,:()]{0,5}")
_DASH = lazy(r" ?[-–—‑−] ?")
_FOLLOWING_PAGES = lazy(r"(?<=\d) ?(?:ff?|(?:et |e |y )?(?:ss?|sq?q|se?gg?|seq|suiv)|и сл)\b\.?")
_NUMERAL = lazy(r"(?<=[^\W\d_]{2} )[IVX]{1,5}(?=[,:;”\"’')]|\.?$|\.? [\d(])")  # as in "Henry V, 12"
_DATED = lazy(rf"({_YEAR})([a-z]?)")
_UNSPACED = lazy(r"[\u3040-\u30ff\u3400-\u9fff]")


class ShortForm(NamedTuple):
    """What a text states if it is a short form. Words are folded."""

    marker: str  # the number of its own note
    has_signal: bool  # such as "See"
    cue: str  # a sort of `cues.CUE`, "idem", or ""
    has_idem: bool
    note: str  # the number of the note that it refers to
    head: str  # the text between the signal and the pinpoint, without cues
    words: tuple[str, ...]  # of the head, without fillers, initials and numbers
    initials: tuple[str, ...]
    numbers: tuple[str, ...]  # of the head, without the year
    numerals: tuple[str, ...]  # the Roman ones that follow a word directly
    year: str
    year_suffix: str
    pinpoint: dict[str, str]  # its "page", "volume" and "locator"
    is_page_bare: bool  # whether the page has no word such as "p."
    tail: tuple[str, ...]  # the words and numbers after the pinpoint


def read_short_form(text: str) -> ShortForm:
    """Split a text into marker, signal, cue, head, pinpoint and tail. Each may be missing."""
    text = " ".join(mend(text[:MAX_CHARACTERS]).split())
    marker, start, has_signal = find_start(text)
    text = text[start:]
    if idem := cues.IDEM.match(text):
        text = text[idem.end() :]
    found = find_cues(text)
    cue = next((each for each in found if each["note"]), found[0] if found else None)
    for each in reversed(found):
        text = f"{text[: each.start()]}, {text[each.end() :]}"
    head, pinpoint, is_page_bare, tail = _split_at_pinpoint(text)
    if (cue or idem) and _NEW_SENTENCE.match(tail):
        tail = ""

    words, initials, numbers, dates = [], [], [], []
    for word in split_words(head):
        if dated := _DATED.fullmatch(word):
            dates.append(dated.groups())
        elif word[0].isdigit():
            numbers.append(word)
        elif len(word) == 1 and word < "\u3040":
            initials.append(word)
        elif word not in cues.FILLERS:
            words.append(word)
    year, year_suffix = dates.pop() if dates else ("", "")
    if (cue or idem) and year and not (pinpoint or words or numbers or year_suffix or "(" in head):
        year, pinpoint = "", {"page": year}  # "Ibid., 1727"
    return ShortForm(
        marker=marker,
        has_signal=has_signal,
        cue=(cue and cue.lastgroup) or ("idem" if idem else ""),
        has_idem=bool(idem),
        note=(cue and cue["number"]) or "",
        head=head,
        words=tuple(words),
        initials=tuple(initial for initial in initials if f"{initial.upper()}." in head and initial != "v"),
        numbers=(*numbers, *(date for date, _ in dates)),
        numerals=tuple(_NUMERAL.findall(text, 0, len(head) + 1)),
        year=year,
        year_suffix=year_suffix,
        pinpoint=pinpoint,
        is_page_bare=is_page_bare,
        tail=tuple(split_words(tail)),
    )


def drop_prose(text: str, spans: Sequence[Span]) -> str:
    """Cut off the unlabelled sentences before and after a citation's fields. The note's number stays."""
    fields = [span for span in spans if span.label != "citation-number"]
    if not fields:
        return text
    marker_end = spans[0].end + 1 if spans[0].label == "citation-number" else 0
    before, after = text[marker_end : fields[0].start], text[fields[-1].end :][:MAX_CHARACTERS]
    if _is_prose(after) and not any(map(str.isdigit, after[:15])):
        text = text[: fields[-1].end]
    if _is_prose(before[-MAX_CHARACTERS:]):
        text = f"{text[:marker_end]} {text[fields[0].start :]}"
    return text


def _is_prose(text: str) -> bool:
    return sum(map(str.islower, text.split())) > 3 and not find_cues(text)


def has_cue(text: str) -> bool:
    """Whether a text has a word such as "ibid." or "op. cit."."""
    return read_short_form(text).cue not in ("", "idem")


def is_cross_reference(text: str) -> bool:
    """Whether a text only points to the passage at another note."""
    if "text" not in text and "testo" not in text and "discussion" not in text:
        return False
    words = {word for word in split_words(text[find_start(text)[1] : MAX_CHARACTERS]) if not word.isdecimal()}
    return words - cues.FILLERS <= cues.CROSS_REFERENCE_WORDS and not words.isdisjoint(_NOTE_WORDS)


def find_start(text: str) -> tuple[str, int, bool]:
    """Return the note's number, the offset at which the citation starts, and whether a signal stands before it."""
    marker = _MARKER.match(text)
    assert marker  # All of it is optional.
    number, start = fold(marker[marker.lastindex]) if marker.lastindex else "", marker.end()
    rest, has_signal = text[start:MAX_CHARACTERS], False
    while (signal := cues.SIGNAL.search(rest)) and _introduces_citation(signal):
        rest, start, has_signal = rest[signal.end() :], start + signal.end(), True
    for cue in _match_cues(rest)[:1]:
        if cue["ibid"] and _PROSE_END.search(rest, 0, cue.start()):
            start += cue.start()
    return number, start, has_signal


def _introduces_citation(signal: re.Match[str]) -> bool:
    """Whether a signal starts the text or ends its opening prose. One after a citation introduces another."""
    before = signal.string[: signal.start()]
    if not before:
        return True
    if len(before.split()) <= 6 and _NOTE_FOLLOWS.match(signal.string, signal.end()):
        return False  # "Oake (see note 3)"
    is_in_title = signal[0][0].isupper() and not before.rstrip().endswith((".", ":", ";"))
    return not (is_in_title or _LOCATOR.search(before) or find_cues(before))


def find_cues(text: str) -> list[re.Match[str]]:
    """Find the words that point back, but for "idem"."""
    return list(_match_cues(text)) or ([] if text.isascii() else list(cues.UNSPACED_CUE.finditer(text)))


@lru_cache(maxsize=1)  # Screening, `find_start` and `read_short_form` mostly ask about the same text, in a row.
def _match_cues(text: str) -> tuple[re.Match[str], ...]:
    return tuple(cues.CUE.finditer(text))


def split_words(text: str) -> list[str]:
    """Return the folded words of a text. Each Chinese or Japanese character counts as one."""
    return fold(text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)).split()


def _split_at_pinpoint(text: str) -> tuple[str, dict[str, str], bool, str]:
    """Return the text before the first run of locators, their values, whether the page is bare, and the rest."""
    locator = _LOCATOR.search(text)
    if not locator:
        return text, {}, False, ""
    head, end, is_page_bare = text[: locator.start()], 0, False
    pinpoint: dict[str, str] = {}
    while locator and (sort := locator.lastgroup):
        key = {"part": "locator", "volume": "volume", "tome": "volume"}.get(sort, "page")
        if sort == "page" and is_page_bare and "volume" not in pinpoint:  # "2, p. 33"
            pinpoint["volume"] = pinpoint.pop("page")
        if key == "page":
            if "page" in pinpoint:
                break
            pinpoint[key], is_page_bare = _DASH.sub("-", _FOLLOWING_PAGES.sub("", locator[sort])), sort == "bare"
        else:
            pinpoint[key] = ", ".join(filter(None, (pinpoint.get(key), locator[sort])))
        end = locator.end()
        gap = _BETWEEN_LOCATORS.match(text, end)
        locator = gap and _LOCATOR.match(text, gap.end())
    return head, pinpoint, is_page_bare, text[end:]
