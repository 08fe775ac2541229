"""Turn the parts that a marked CSL style printed into labelled pieces, with each cue word inside its field."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from training.shared.rendering.filters import WORDS
from training.shared.rendering.items import ROLES, has_institution
from training.shared.rendering.marking import Part
from training.shared.rendering.pieces import Item, Piece, mark_pieces, split_pieces

_LABELS = {
    tag: label
    for label, tags in {
        "title": "title title-short",
        "container": "container-title container-title-short event event-title",
        "series": "collection-title",
        "volume": "volume collection-number number-of-volumes",
        "issue": "issue",
        "pages": "page page-first locator section",
        "edition": "edition version",
        "publisher": "publisher",
        "location": "publisher-place event-place",
        "institution": "authority",
        "genre": "genre",
        "identifier": "number DOI ISBN",
        "url": "URL",
        "date": "issued original-date",
        "note": "accessed status first-reference-note-number",
        "other": "number-of-pages archive archive_location",
        "citation-number": "citation-number citation-label",
    }.items()
    for tag in tags.split()
}
_SEPARATE = frozenset({"identifier", "url", "note", "other"})  # neighbours with these labels are different fields
_QUOTED = re.compile(r"([“\"‘'«„‚»‹「『《]\s?)(.*?)(\s?[”\"’'»“‘«›」』》])")
_PHRASE = re.compile(r"([^\W_]+(?:(?:\. ?|[ /'’°-]|://)[^\W_]+)*[.°]?|§+|№)")


@dataclass(frozen=True, slots=True)
class _Cue:
    """An entry of words/csl_cues.toml, which explains these."""

    joins: Sequence[str]
    alone: str = ""
    terms: Sequence[str] = ()
    words: re.Pattern[str] | None = None


@dataclass(slots=True)
class _Unit:
    """A field, or a cue that has yet to find its field, with the punctuation before it."""

    gap: str
    text: str
    label: str = ""
    cues: tuple[_Cue, ...] = ()


@cache
def _read_cues() -> list[_Cue]:
    cues = tomllib.loads((WORDS / "csl_cues.toml").read_text(encoding="utf-8"))["cue"]
    return [
        _Cue(cue.get("joins", []), cue.get("alone", ""), cue.get("terms", []), re.compile("|".join(cue["words"])))
        for cue in cues
    ]


class UnlabelledError(Exception):
    """A style printed words that belong to no field that is known."""


def label_parts(parts: list[Part], item: Item) -> list[Piece]:
    """Label the parts printed for an item. The citation number is left out."""
    units, last_gap = _gather_units(parts, item)
    _attach_cues(units)
    if units and units[0].label == "citation-number":
        del units[0]
        if units:
            units[0].gap = re.sub(r"^[\s\]).:,–-]*", "", units[0].gap)
    pieces: list[Piece] = []
    is_issued = has_institution(item, is_numbered=any(unit.label in ("genre", "identifier") for unit in units))
    for unit in units:
        before, label = pieces[-1].label if pieces else "", unit.label
        if label == "publisher" and is_issued:
            label = "institution"
        elif (before, label) == ("genre", "identifier") and "number" in item and unit.gap.strip() in ("", ",", ":"):
            label = "genre"  # "Report No. 12"
        if label == before and (label not in _SEPARATE or not unit.gap.strip() or "archive" in item):
            pieces[-1].text += unit.gap + unit.text
        else:
            pieces += [Piece(unit.gap), Piece(unit.text, label)]
    pieces.append(Piece(last_gap))
    for span, gap in zip(pieces[1::2], pieces[2::2], strict=True):
        if span.text.count("(") > span.text.count(")") and gap.text.startswith(")"):
            span.text, gap.text = f"{span.text})", gap.text[1:]
    return split_pieces(mark_pieces(pieces))


def _gather_units(parts: list[Part], item: Item) -> tuple[list[_Unit], str]:
    """Return the fields and cues, and the punctuation after the last."""
    units, gap = [], ""
    for tag, text in parts:
        if not tag or not re.search(r"[\w§№]", text):
            first, *rest = _PHRASE.split(text)
            gap += first
            for phrase, after in zip(rest[::2], rest[1::2], strict=True):
                for word, cues in _read_phrase(phrase):
                    units.append(_Unit(gap + " " * word.startswith(" "), word.strip(), cues=cues))
                    gap = ""
                gap = after
            continue
        core = text.strip(" ,:;")
        before, after = text.split(core, 1)
        if (quoted := _QUOTED.fullmatch(core)) and tag in ("title", "title-short", "container-title"):
            before, core, after = before + quoted[1], quoted[2], quoted[3] + after
        kind, _, name = tag.partition(":")
        if kind == "label":
            label = _LABELS.get(name, name)
            units.append(_Unit(gap + before, core, cues=(_Cue((label, f"-{label}")), *_match_words(core))))
        elif kind == "term":
            cues = tuple(cue for cue in _read_cues() if name in cue.terms)
            # Styles redefine terms freely, so the words count first. But "Id." as this term is not "the same author".
            units.append(_Unit(gap + before, core, cues=cues if name == "ibid" else _match_words(core) + cues))
        else:
            units.append(_Unit(gap + before, core, _find_role(core, item) if tag == "names" else _LABELS.get(tag, "")))
        gap = after
    return units, gap


def _read_phrase(phrase: str) -> list[tuple[str, tuple[_Cue, ...]]]:
    """Return a literal phrase with the cues that it may be or, if it is none, each of its words with theirs."""
    if cues := _match_words(phrase):
        return [(phrase, cues)]
    return [(word, _match_words(word)) for word in re.findall(r" ?\S+", phrase)]


def _match_words(text: str) -> tuple[_Cue, ...]:
    words = " ".join(re.findall(r"[\w°]+", text.lower().replace("§", "p").replace("№", "no")))
    return tuple(cue for cue in _read_cues() if cue.words and cue.words.fullmatch(words))


def _find_role(text: str, item: Item) -> str:
    """Return the one role whose first name is in the text, or ""."""
    names = {role: item[role][0].get("family") or item[role][0]["literal"] for role in ROLES if role in item}
    words = text.casefold()
    roles = [role for role, name in names.items() if max(re.findall(r"\w+", name.casefold()), key=len) in words]
    return roles[0] if len(roles) == 1 else ""


def _attach_cues(units: list[_Unit]) -> None:
    """Merge each cue into the field after it or before it, or make it a field. Work backwards, as cues may chain."""
    for index in reversed(range(len(units))):
        unit = units[index]
        if unit.label:
            continue
        after = units[index + 1] if index + 1 < len(units) else None
        before = units[index - 1] if index else None
        joins = [label for cue in unit.cues for label in cue.joins]
        fits_after = after is not None and after.label in joins and not re.search(r"[,;)\]]", after.gap)
        if after and fits_after and not (before and f"-{before.label}" in joins[:1]):
            unit.text, unit.label = unit.text + after.gap + after.text, after.label
            del units[index + 1]
        elif before and f"-{before.label}" in joins:
            before.text += unit.gap + unit.text
            del units[index]
        elif alone := [cue.alone for cue in unit.cues if cue.alone]:
            unit.label = alone[0]
        else:
            raise UnlabelledError(unit.text)
