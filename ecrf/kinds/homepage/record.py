"""Builds the profile of a homepage's owner from the labelled spans."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from urllib.parse import unquote

from ecrf.datatypes import Block, Record, Span
from ecrf.formats.items import PERSON_KEYS
from ecrf.kinds.homepage.duplicates import merge_duplicates
from ecrf.text.patterns import lazy

_SEPARATORS = " ,;:|/·•*–—-"
_CAPTION = lazy(
    r"(?i)^(?:(?:office|work|mailing|postal) )?"
    r"(?:e-?mail|mailto|(?:tele)?phone|tel|voice|fax|office|address|url|home ?page|web(?:site)?)\.? ?: *"
)
_HONORIFIC = lazy(r"(?i)^(?:(?:prof|dr|mrs?|ms|ing)(?:\.-?| ) ?|professor )+(?=\S+ \S|\w\w)")
_DEGREES = lazy(r"(?:,? (?:Ph\.? ?D|D\.?Phil|M\.D|M\.?Sc|P\.E)\.?){1,9}$")
_POSSESSIVE = lazy(r"['’]s$")
_ABBREVIATION_AT_END = lazy(
    r"(?:\.\w+|\b(?:\w|Jr|Sr|Inc|Ltd|Co|Corp|Dept|Univ|Ave|St|Rd|Dr|Blvd|Bldg|Sci|Eng|Prof))\.$"
)
_AT = lazy(r"(?i) ?(?:[\[({<] ?(?:at|@|at[ -]sign) ?[\])}>]|[@＠]) ?")
_BARE_AT = lazy(r"(?i) [-_*'\"]?at[-_*'\"]? |_at_|-at-|\.at\.")
_DOT = lazy(r"(?i) ?[\[({<] ?(?:dot|period|\.) ?[\])}>] ?| [-_*'\"]?(?:dot|period)[-_*'\"]? |_dot_|-dot-| ?\. ?")
_ADDRESS = lazy(r"[\w+%][\w.+%'-]*@(?:[\w-]+\.)+[A-Za-z]{2,}")
_MAX_EMAIL_LENGTH = 300


def build_record(block: Block, spans: Sequence[Span]) -> Record:
    """Return a list of tidied values for each label, in the page's order and with each fact once."""
    values: dict[str, list[tuple[str, float]]] = {}
    for span in spans:
        value = _TIDIERS.get(span.label, _tidy)(block.text[span.start : span.end])
        if any(map(str.isalnum, value)):
            values.setdefault(span.label, []).append((value, span.confidence))
    return {key: merge_duplicates(key, values[key]) for key in PERSON_KEYS if key in values}


def _tidy(text: str) -> str:
    """Put a value on one line, drop its caption and the punctuation around it, and balance its brackets."""
    text = _CAPTION.sub("", " ".join(text.split()).strip(_SEPARATORS))
    for opening, closing in ("()", "[]", "<>"):
        excess = text.count(opening) - text.count(closing)
        if text[:1] == opening and text[-1:] == closing and text.count(opening) == 1:
            text = text[1:-1]
        elif excess > 0:
            text = text[:-1] if text[-1] == opening else text + closing
        elif excess < 0:
            text = text[:-1] if text[-1] == closing else opening + text
    text = text.strip(_SEPARATORS)
    return text if _ABBREVIATION_AT_END.search(text[-40:]) else text.rstrip(_SEPARATORS + ".")


def _tidy_lines(text: str) -> str:
    """Tidy a value whose lines are its parts, such as a postal address, and join them with commas."""
    return _tidy(", ".join(filter(None, (line.strip(" ,;") for line in text.splitlines()))))


def _tidy_name(text: str) -> str:
    """Tidy a name, and drop its honorifics, degrees and possessive ending."""
    name = _POSSESSIVE.sub("", _HONORIFIC.sub("", _tidy(text)))
    return _DEGREES.sub("", name).strip(_SEPARATORS)


def _tidy_email(text: str) -> str:
    """Undo a disguise such as "ann [at] host". If that gives no valid address, return the text as printed."""
    printed = _tidy(text).rstrip(".")
    if len(printed) > _MAX_EMAIL_LENGTH:
        return printed
    plain = _AT.sub("@", re.sub(r"\?subject=.*", "", unquote(printed)))
    plain = _DOT.sub(".", plain if "@" in plain else _BARE_AT.sub("@", plain, count=1))
    return plain if _ADDRESS.fullmatch(plain) else printed


def _tidy_number(text: str) -> str:
    return _tidy(text).rstrip(".")


def _tidy_url(text: str) -> str:
    return _CAPTION.sub("", "".join(text.split())).strip("<>()[],;.")


_TIDIERS: dict[str, Callable[[str], str]] = {
    **{
        "name": _tidy_name,
        "secretary": _tidy_name,
        "address": _tidy_lines,
        "office": _tidy_lines,
        "education": _tidy_lines,
    },
    **{"email": _tidy_email, "phone": _tidy_number, "fax": _tidy_number, "url": _tidy_url},
}
