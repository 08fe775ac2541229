"""Moves the fields of a case or a statute to the keys that CSL has for law.

The tagger labels a name as the title, a reporter or code as the container, a court as an institution, a section as
pages, and a docket or act number as an identifier.
"""

from itertools import pairwise

from ecrf.datatypes import Span
from ecrf.kinds.citation.record import numbers
from ecrf.kinds.citation.record.draft import Draft
from ecrf.kinds.citation.record.trimming import trim
from ecrf.text.patterns import lazy
from ecrf.text.typography import mend

LAW_TYPES = frozenset({"legal_case", "legislation", "bill", "treaty"})

# A sign or word for a part of a law. A capital "S." is the German for "page".
_SECTION_WORD = lazy(
    r"(?:(?P<section>§§?|ss?\b|[Ss]ec(?:t(?:ions?)?|s)?\b)|¶|(?i:art(?:icles?|s|igo|ículo|ikel|icolo)?|sch(?:edule)?|"
    r"reg|pt|para(?:graph)?s?|rn|rdnr|párr|FJ)\b)\.? ?"
)
_FIRST_PAGE_AND_PINPOINT = lazy(r"(\d++)(?:, (?:at )?| at | \(|,? \[)(\d[^()]*+)\)?$")
_NUMBER_WORD = lazy(r"(?i)(?:(?:case|app(?:lication)?|pourvoi|req|az)\b\.? )?(?:(?:no|nr|núm|n)\b\.? |n[°º] ?)?(?=\w)")
_NEUTRAL_NUMBER = lazy(r"\d{1,5}")
# A last word that keeps the stop after it: "Co.", "S.D.N.Y.", "9th Cir.".
_ABBREVIATED = lazy(r"(?:\.[^\W\d]{1,5}|Bl|\b(?:Co|Inc|Ltd|Corp|Bros|Cir|Cong|Ct|App|Supp|Stat|Reg|Ann|Rec|al|civ|L))$")


def cites_section(draft: Draft) -> bool:
    """Whether the reference has a section or paragraph where others have pages."""
    text = draft.text
    return "§" in text or any(span.label == "pages" and _SECTION_WORD.match(text, span.start) for span in draft.spans)


def settle_law(draft: Draft) -> None:
    """Recast a draft whose type is one of `LAW_TYPES`."""
    record = draft.record
    is_case = record["type"] == "legal_case"
    if draft.institutions:
        record["authority"] = ", ".join(dict.fromkeys(draft.institutions))
    _restore_stops(draft)
    _join_name(draft)
    _place_numbers(draft)
    _place_pages(draft, is_case)
    _place_reporter_year(draft)
    if not is_case:
        _complete_title(draft)


def _restore_stops(draft: Draft) -> None:
    for key in ("title", "container-title", "authority"):
        value = draft.record.get(key, "")
        if _ABBREVIATED.search(value[-8:]) and f"{value}." in draft.text:
            draft.record[key] = f"{value}."


def _join_name(draft: Draft) -> None:
    """Return to the title a party or an act that was read as its author. A state that is printed as one stays."""
    record = draft.record
    spans = [span for span in draft.spans if span.label != "citation-number"][:2]
    if "author" not in record or spans[0].label != "author":
        return
    name = _read(draft, spans[0])
    if "title" not in record:
        if not name.isupper() and " " in name:
            record["title"] = name
            del record["author"]
    elif record["type"] == "legal_case" and spans[-1].label == "title" and not name.isupper():
        record["title"] = f"{mend(draft.text[spans[0].start : spans[-1].start]).rstrip()} {record['title']}"
        del record["author"]
    if "author" not in record:
        draft.cut_roles = tuple(role for role in draft.cut_roles if role != "author")


def _place_numbers(draft: Draft) -> None:
    """Make the first identifier the number. In "[2009] EWCA Civ 18", that is whatever number follows the court."""
    record = draft.record
    codes = list(draft.codes)
    for court, span in pairwise(draft.spans):
        value = _read(draft, span)
        is_neutral = court.label == "institution" and draft.text[: court.start].endswith("] ")
        if is_neutral and _NEUTRAL_NUMBER.fullmatch(value) and "container-title" not in record:
            codes.insert(0, value)
            for key in ("volume", "page"):
                if record.get(key) == value:
                    del record[key]
            break
    if codes and "number" not in record:
        record["number"] = codes[0]
        draft.notes = [note for note in draft.notes if note != codes[0]]
    if "number" in record and (word := _NUMBER_WORD.match(record["number"])):
        record["number"] = record["number"][word.end() :]


def _place_pages(draft: Draft, is_case: bool) -> None:
    """Tell the first page from a statute's section and from a pinpoint."""
    record = draft.record
    spans = [span for span in draft.spans if span.label in ("pages", "locator")]
    if not spans or "page" not in record:
        return
    parts: dict[str, list[str]] = {}
    for span in spans:
        value = _read(draft, span)
        read_as = {value, numbers.normalise_range(numbers.strip_page_words(value))}
        draft.notes = [note for note in draft.notes if note not in read_as]
        if sign := "§" if "§" in draft.text[max(span.start - 2, 0) : span.start] else "":
            value = f"{sign} {value}"
        if word := _SECTION_WORD.match(value):
            is_bare = word["section"] and not is_case
            parts.setdefault("locator" if is_case else "section", []).append(value[word.end() :] if is_bare else value)
            continue
        is_pinpoint = value.startswith("at ") or draft.text.endswith(" at ", 0, span.start)
        value = numbers.strip_page_words(numbers.strip_lead_in(value)).strip("[]")
        if "page" in parts or (is_case and (is_pinpoint or "container-title" not in record)):
            parts.setdefault("locator", []).append(value)
        elif pinned := _FIRST_PAGE_AND_PINPOINT.match(value):
            parts["page"], parts["locator"] = [pinned[1]], [numbers.strip_page_words(pinned[2])]
        else:
            parts["page"] = [value]
    record.pop("page")
    record.pop("locator", None)
    record |= {key: text for key, values in parts.items() if (text := numbers.normalise_range(", ".join(values)))}


def _place_reporter_year(draft: Draft) -> None:
    """Make the year of "NJW 1993, 3011" the volume, where the decision has a date of its own."""
    for container, date in pairwise(draft.spans):
        if (container.label, date.label) == ("container", "date") and "volume" not in draft.record:
            year = _read(draft, date)
            if year.isdecimal() and year in draft.notes:
                draft.notes.remove(year)
                draft.record["volume"] = year


def _complete_title(draft: Draft) -> None:
    """Give an act what is part of its name: the year of "Theft Act 1968", or all of "Legge 7 agosto 1990, n. 241"."""
    record = draft.record
    labels = [span.label for span in draft.spans]
    if "title" not in record or "title" not in labels or labels[(index := labels.index("title")) + 1 :][:1] != ["date"]:
        return
    title, date, *rest = draft.spans[index : index + 3]
    year = draft.text[title.end : date.end]
    if len(year) == 5 and year[0].isspace() and year[1:].isdecimal():
        record["title"] += f" {year[1:]}"
    elif record["title"].count(" ") < 2 and date.end - date.start > 4 and rest and rest[0].label == "identifier":
        record["title"] = mend(draft.text[title.start : rest[0].end])


def _read(draft: Draft, span: Span) -> str:
    """Return a field's text, with the bracket that closes "s. 4(1)", which lies outside the span."""
    value = trim(mend(draft.text[span.start : span.end]))
    return f"{value})" if value.count("(") > value.count(")") and draft.text.startswith(")", span.end) else value
