"""From a homepage's labelled spans to its owner's profile: tidy values, and each fact once."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from urllib.parse import unquote

from ecrf.datatypes import Block, Record, Span
from ecrf.formats.items import PERSON_KEYS
from ecrf.kinds.homepage.record_facts import distinct
from ecrf.text.patterns import lazy

_EDGES = " ,;:|/·•*–—-"
_CAPTION = lazy(
    r"(?i)^(?:(?:office|work|mailing|postal) )?"
    r"(?:e-?mail|mailto|(?:tele)?phone|tel|voice|fax|office|address|url|home ?page|web(?:site)?)\.? ?: *"
)
_HONORIFIC = lazy(r"(?i)^(?:(?:prof|dr|mrs?|ms|ing)(?:\.-?| ) ?|professor )+(?=\S+ \S|\w\w)")
_DEGREES = lazy(r"(?:,? (?:Ph\.? ?D|D\.?Phil|M\.D|M\.?Sc|P\.E)\.?){1,9}$")
_POSSESSIVE = lazy(r"['’]s$")
_SHORT_END = lazy(r"(?:\.\w+|\b(?:\w|Jr|Sr|Inc|Ltd|Co|Corp|Dept|Univ|Ave|St|Rd|Dr|Blvd|Bldg|Sci|Eng|Prof))\.$")
_AT = lazy(r"(?i) ?(?:[\[({<] ?(?:at|@|at[ -]sign) ?[\])}>]|[@＠]) ?")
_BARE_AT = lazy(r"(?i) [-_*'\"]?at[-_*'\"]? |_at_|-at-|\.at\.")
_DOT = lazy(r"(?i) ?[\[({<] ?(?:dot|period|\.) ?[\])}>] ?| [-_*'\"]?(?:dot|period)[-_*'\"]? |_dot_|-dot-| ?\. ?")
_ADDRESS = lazy(r"[\w+%][\w.+%'-]*@(?:[\w-]+\.)+[A-Za-z]{2,}")
_LONGEST_ADDRESS = 300


def build_record(block: Block, spans: Sequence[Span]) -> Record:
    """Lists of strings by label, in the page's order."""
    found: dict[str, list[tuple[str, float]]] = {}
    for span in spans:
        value = _TIDIERS.get(span.label, _tidy)(block.text[span.start : span.end])
        if any(map(str.isalnum, value)):
            found.setdefault(span.label, []).append((value, span.confidence))
    return {key: distinct(key, found[key]) for key in PERSON_KEYS if key in found}


def _tidy(text: str) -> str:
    """One line, without a caption or the punctuation of the sentence round it."""
    text = _CAPTION.sub("", " ".join(text.split()).strip(_EDGES))
    for opening, closing in ("()", "[]", "<>"):
        excess = text.count(opening) - text.count(closing)
        if text[:1] == opening and text[-1:] == closing and text.count(opening) == 1:
            text = text[1:-1]
        elif excess > 0:
            text = text[:-1] if text[-1] == opening else text + closing
        elif excess < 0:
            text = text[:-1] if text[-1] == closing else opening + text
    text = text.strip(_EDGES)
    return text if _SHORT_END.search(text[-40:]) else text.rstrip(_EDGES + ".")


def _lines(text: str) -> str:
    return _tidy(", ".join(filter(None, (line.strip(" ,;") for line in text.splitlines()))))


def _name(text: str) -> str:
    name = _POSSESSIVE.sub("", _HONORIFIC.sub("", _tidy(text)))
    return _DEGREES.sub("", name).strip(_EDGES)


def _email(text: str) -> str:
    """A usable address; or else, if its disguise needs a reader's wit, as it is printed."""
    printed = _tidy(text).rstrip(".")
    if len(printed) > _LONGEST_ADDRESS:
        return printed
    plain = _AT.sub("@", re.sub(r"\?subject=.*", "", unquote(printed)))
    plain = _DOT.sub(".", plain if "@" in plain else _BARE_AT.sub("@", plain, count=1))
    return plain if _ADDRESS.fullmatch(plain) else printed


def _number(text: str) -> str:
    return _tidy(text).rstrip(".")


def _url(text: str) -> str:
    return _CAPTION.sub("", "".join(text.split())).strip("<>()[],;.")


_TIDIERS: dict[str, Callable[[str], str]] = {
    **{"name": _name, "secretary": _name, "address": _lines, "office": _lines, "education": _lines},
    **{"email": _email, "phone": _number, "fax": _number, "url": _url},
}
