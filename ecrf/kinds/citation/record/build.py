"""Turn the labelled spans of a reference into a CSL-JSON item."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from operator import itemgetter

from ecrf.datatypes import Record, Span
from ecrf.kinds.citation.record import numbers
from ecrf.kinds.citation.record.item_type import find_marks, item_type, type_of_genre
from ecrf.kinds.citation.record.people import find_ditto, read_people, role_in
from ecrf.kinds.citation.record.trimming import trim, with_abbreviation_stop, with_own_punctuation
from ecrf.text import dates, identifiers
from ecrf.text.patterns import lazy
from ecrf.text.typography import is_sound, mend

_IN = lazy(r"(?:[Ii]n|IN|[Dd]ans|[Ee][nm](?= ?:)|В кн\.|В сб\.)(?: ?: ?| (?![Vv]i[tv]r?o\b|[Ss]itu\b|[Ss]ilico\b))")
_IN_BEFORE = lazy(r"(?:\b(?:[Ii]n|[Dd]ans|[Ee][nm]) ?:? ?|//)[“\"‘]?$")
_GENRE_AND_NUMBER = lazy(r"(.*?[^\W\d_]\.?),? (?:(?i:no|nr|number|n°)\b\.? ?|#)?((?:[A-Z]{1,8} )?(?=\S*\d)\S+)$")
_CONNECTIVE = lazy(r"[\W_]*+(?:(?:and|und|et)[\W_]*+)?$")
_ROLE_MAY_FOLLOW = lazy(r"[ .,(\[]{0,4}+(?:[eEÉé]d|H[rg]|dir|[Oo]rg|[Cc]o[om]|[Tt]r|a c|[Рр]ед)")
_LONGEST_JOINED = 500  # characters of a place, publisher or series that later spans may add to
_LONGEST_DATE = 40  # characters of a date that a later span may complete
_CODE = lazy(r"(?!MR)(?=.*\d)[A-Z\d][A-Z\d ./-]{3,30}$")
# The links that a publisher's page puts after each reference. A span may lack the first and last brackets.
_LINK_NAMES = lazy(
    r"(?i)(?:[\W_]*+(?:article|chapter|book|cas|ads|mathscinet|math)\b)*+"  # these count only before one of the next
    r"(?:[\W_]*+(?:cross ?ref|pubmed(?: central)?|google scholar|pmc free article|green version|web of science))++"
    r"[\W_]*+"
)
_WEB_MEDIA = ("web", "print", "online", "internet")
_AND_OTHER_NAMES = lazy(r"[ .]*+(?:[,;/&]|(?:and|und|et|with) )")
_REPEATED_BY_IBID = (
    *("type", "author", "editor", "translator", "title", "container-title", "volume", "issue", "edition", "issued"),
    *("publisher", "publisher-place"),
)
_ONLY_PAGES = lazy(r"[\W_]*+(?:(?:pp?|S|[сС])\.\s?)?(\d{1,3}(?:\s?[-–]\s?\d{1,3})?)[\W_]*+")
_DITTO_STARTS = ("id", "ib", "de", "di", "ea", "eb", "он", "та", "同上")
_LABEL = itemgetter(0)  # of a span


class _Draft:
    """A record in the making."""

    __slots__ = ("contained", "date", "institutions", "labels", "notes", "record", "spans", "text")

    def __init__(self, text: str, spans: Sequence[Span]) -> None:
        self.text = text
        self.spans = spans
        self.record: Record = {"type": ""}
        self.labels: set[str] = set()
        self.notes: list[str] = []
        self.institutions: list[str] = []
        self.date = ""  # the first date as printed
        self.contained = False  # "In" stands before the container or its editors


def build_record(text: str, spans: Sequence[Span]) -> Record:
    """The CSL-JSON item that `spans` make of `text`. Labelled text that fits no other key goes to `note`."""
    draft = _Draft(text, spans)
    record = draft.record
    # What patterns read from the whole text is blanked, so that no field repeats it.
    claimed = identifiers.find_identifiers(text, spans, record)
    marked = ""
    if "[" in text or "［" in text:
        marked, marks = find_marks(text, record)
        claimed += marks
    labels = draft.labels = set(map(_LABEL, spans))
    runs = _joined(text, spans) if len(labels) < len(spans) else spans
    if claimed or "note" in labels or "url" in labels or "ccessed" in text:
        claimed += dates.find_access_date(text, spans, record)
    rest = _blanked(text, claimed) if claimed else text
    sound = is_sound(text)

    for run in runs:
        label, start, end = run[0], run[1], run[2]  # faster than unpacking a named tuple
        value = text[start:end]
        if label in _NUMBERED and value.isdecimal() and label not in record and value == rest[start:end]:
            record[label] = value  # the commonest span of all needs no reader
            continue
        if claimed and value != rest[start:end]:
            value = mend(_unclaimed_title(value, rest[start:end]) if label == "title" else rest[start:end])
        elif not sound:
            value = mend(value)
        if value and label not in _UNTRIMMED and not (value[0].isalnum() and value[-1].isalnum()):
            value = trim(value)
        if value and (left := _READERS.get(label, _read_note)(draft, value, start, end)):
            draft.notes.append(left)

    if draft.institutions:
        _place_institutions(draft)
    if draft.notes:
        record["note"] = "; ".join(draft.notes)
    record["type"] = item_type(record, marked=marked, contained=draft.contained)
    if record["type"] in ("report", "patent", "standard") and "number" not in record and "issue" in record:
        record["number"] = record.pop("issue")
    return record


def carry_over(record: Record, text: str, spans: Sequence[Span], previous: Record) -> Record:
    """`record` with the names of `previous` where a dash or "idem" stands for them; otherwise `record` itself."""
    ditto = find_ditto(text)
    source = previous.get("author") or previous.get("editor")
    if not ditto or not source:
        return record
    end, same_work = ditto
    names = [dict(name) for name in source]
    following = next((span for span in spans if span.end > end), None)
    named = following is not None and following.label in ("author", "editor", "translator")
    role = role_in(text[end : end + 24 if named or not following else max(following.start, end)])
    if not role and following and named and (others := record.get(following.label)):
        if _AND_OTHER_NAMES.match(text, end):  # "———, and B. Jones"
            role, names = following.label, names + others
        elif following.label == "author":
            return record  # the dash was a bullet
    if same_work and (own := _after_ibid(text, spans, end)).keys().isdisjoint(("title", "container-title")):
        from copy import deepcopy

        # "Ibid. 48, 696 (1935)" is another paper in the same journal.
        repeated = ("type", "author", "container-title") if {"volume", "issued"} <= own.keys() else _REPEATED_BY_IBID
        return deepcopy({key: previous[key] for key in repeated if key in previous}) | own
    return {**record, role or "author": names}


def _after_ibid(text: str, spans: Sequence[Span], end: int) -> Record:
    """What the reference says besides the "ibid." that ends at `end`, whichever label that word was given."""
    pages = _ONLY_PAGES.fullmatch(text, end)
    kept = [span for span in spans if span.label == "citation-number" or (span.end > end and not pages)]
    record = build_record(text, [*kept, Span("pages", *pages.span(1), 1.0)] if pages else kept)
    del record["type"]
    return record


def _unclaimed_title(title: str, blanked: str) -> str:
    """`title` less the identifiers and marks at its ends. One inside it is part of it."""
    first, last = len(blanked) - len(blanked.lstrip()), len(blanked.rstrip(" .,;:()[]"))
    return title[first:last] + blanked[last:]


def _blanked(text: str, extents: list[tuple[int, int]]) -> str:
    parts, done = [], 0
    for start, end in sorted(extents):
        if end > done:
            parts += [text[done:start], " " * (end - max(start, done))]
            done = end
    return "".join(parts) + text[done:]


def _joined(text: str, spans: Sequence[Span]) -> list[tuple[str, int, int]]:
    """The spans, with neighbours of one label made one where only a connective parts them."""
    runs: list[tuple[str, int, int]] = []
    last_label, last_end = "", 0
    for label, start, end, _ in spans:
        if label == last_label and label in _JOINED and _CONNECTIVE.match(text, last_end, start):
            start = runs.pop()[1]
        runs.append((label, start, end))
        last_label, last_end = label, end
    return runs


# Each reader takes a span's mended text and its offsets, and returns what it could not place.


def _people_reader(label: str) -> Callable[[_Draft, str, int, int], str]:
    def read(draft: _Draft, value: str, start: int, end: int) -> str:
        text, record = draft.text, draft.record
        if label != "author":
            cue = _IN.match(value)
            draft.contained = draft.contained or bool(cue) or _in_before(text, start)
            value = (cue and value[cue.end() :]) or value
        ditto = (not value[0].isalpha() or value[:2].lower() in _DITTO_STARTS) and find_ditto(value)
        if ditto:
            value = value[ditto[0] :]
        if text[end : end + 1] == "." and value[-1:].isupper() and "." in value[-5:]:
            value += "."
        roles, names = read_people(value, label)
        if ditto and label == "editor" and "author" in record and "editor" not in record:  # "In: Ders. (Hrsg.)"
            names = record["author"] + names
        if label == "author" and _ROLE_MAY_FOLLOW.match(text, end) and (role := _role_in_gap(draft, end)):
            roles = (role,)
        for role in roles if names else ():
            if role not in record:
                record[role] = names if len(roles) == 1 and not ditto else [dict(name) for name in names]
            elif record[role][0] == names[0]:  # GOST repeats the first author after the title
                record[role] = max(record[role], names, key=len)
            else:
                record[role] += names
        return ""

    return read


def _role_in_gap(draft: _Draft, end: int) -> str | None:
    """The role named in unlabelled text after `end`, unless it introduces the next span's people."""
    at = bisect_left(draft.spans, end, key=itemgetter(1))
    if at == len(draft.spans):
        return role_in(draft.text[end : end + 20])
    following = draft.spans[at]
    return None if following.label in ("editor", "translator") else role_in(draft.text[end : following.start])


def _in_before(text: str, start: int) -> bool:
    before = text[max(start - 7, 0) : start]
    return ("n" in before or "m" in before or "/" in before) and bool(_IN_BEFORE.search(before))


def _read_title(draft: _Draft, value: str, start: int, end: int) -> str:
    value = with_own_punctuation(value, draft.text, start, end)
    if not (value[0].isalnum() and value[-1].isalnum()):
        value = trim(value)
    if value[-2:-1] == ".":  # "in the U.S."
        value = with_abbreviation_stop(value, draft.text, end)
    if value.endswith(("ed.)", "ed", "edn", "dition", "dition)", "Aufl")):
        value = numbers.without_edition(value, draft.record)
    if "title" in draft.record:
        return value
    if value:
        draft.record["title"] = value
    return ""


def _read_container(draft: _Draft, value: str, start: int, end: int) -> str:
    if value[0] in "IiDdEeВ" and (cue := _IN.match(value)):
        value, draft.contained = trim(value[cue.end() :]), True
    elif value.startswith(("of ", "En ", "Em ")) and (value[0] == "o" or draft.labels & {"editor", "publisher"}):
        value, draft.contained = value[3:], True  # "Vol. 6 of Works"
    elif not draft.contained:
        draft.contained = _in_before(draft.text, start)
    if not value or ("custom" in draft.record and value.lower() in ("arxiv", "arxiv preprint", "preprint")):
        return ""
    if "container-title" in draft.record:
        return value
    draft.record["container-title"] = with_abbreviation_stop(value, draft.text, end)
    return ""


def _read_date(draft: _Draft, value: str, start: int, end: int) -> str:
    record = draft.record
    if "issued" not in record:
        if len(value) == 4 and value.isdecimal() and not draft.date:
            draft.date, record["issued"] = value, {"date-parts": [[int(value)]]}
            return ""
        if "]" in value or "[" in value:  # the brackets of "[1903] 2007" may lie outside the span
            value = mend(draft.text[max(start - 1, 0) : end + 1])
        whole = f"{draft.date} {value}" if draft.date else value
        if draft.date and draft.notes[-1:] == [draft.date]:  # a month that came before its year
            draft.notes.pop()
        if dates.read_date(whole, record):
            draft.date = whole[:_LONGEST_DATE] if "issued" in record else ""
            return ""
        draft.date = whole if len(whole) <= _LONGEST_DATE else ""
        return whole
    issued, parts = record["issued"]["date-parts"][0], dates.date_parts(value)
    online = "URL" in record or record.get("medium") == "Web"
    if len(parts) == 3 and online and "accessed" not in record and (len(issued) == 3 or parts[0] != issued[0]):
        record["accessed"] = {"date-parts": [parts]}
        return ""
    whole = value if parts else f"{draft.date} {value}"  # "2011. ... 20 June"
    parts = dates.date_parts(whole)
    if parts[: len(issued)] != issued:
        return value
    if len(parts) > len(issued):
        dates.read_date(whole, record)
        return ""
    return "" if value == str(issued[0]) else value


def _read_pages(draft: _Draft, value: str, start: int, end: int) -> str:
    return numbers.read_pages(value, draft.record, draft.text[end : end + 10])


def _appender(key: str) -> Callable[[_Draft, str, int, int], str]:
    def read(draft: _Draft, value: str, start: int, end: int) -> str:
        if value.startswith(("of ", "coll. ", "= ")):  # "vol. 3 of Soils", "coll. « Sols »", "(= Schriften 3)"
            value = trim(value.partition(" ")[2]) or value
        value = with_abbreviation_stop(value, draft.text, end)
        if (known := draft.record.setdefault(key, value)) != value:
            if len(known) > _LONGEST_JOINED:
                return value
            draft.record[key] = f"{known}; {value}"
        return ""

    return read


def _read_institution(draft: _Draft, value: str, start: int, end: int) -> str:
    if "ollab" in value:  # a physics collaboration signs the paper
        draft.record.setdefault("author", []).append({"literal": value})
    else:
        draft.institutions.append(with_abbreviation_stop(value, draft.text, end))
    return ""


def _place_institutions(draft: _Draft) -> None:
    """A thesis's university or a report's issuer is its publisher."""
    record, value = draft.record, ", ".join(draft.institutions)
    if "publisher" not in record:
        record["publisher"] = value
    elif type_of_genre(record.get("genre", "")) == "thesis":
        draft.notes.append(record["publisher"])
        record["publisher"] = value
    else:
        draft.notes.append(value)


def _read_genre(draft: _Draft, value: str, start: int, end: int) -> str:
    record = draft.record
    if value.lower() in _WEB_MEDIA:
        return "" if record.setdefault("medium", value) == value else value
    if identifiers.is_cue(value) or numbers.read_length(value, record):
        return ""
    if "genre" in record:
        return value
    if len(value) < 200 and "number" not in record and (match := _GENRE_AND_NUMBER.match(value)):
        value, record["number"] = match[1].removesuffix(" No.").removesuffix(" no."), match[2]
    genre, comma, school = value.partition(", ")
    if comma and type_of_genre(genre) == "thesis" and not type_of_genre(school):
        value = genre
        draft.institutions.append(school)
    record["genre"] = value
    return ""


def _read_identifier(draft: _Draft, value: str, start: int, end: int) -> str:
    value = trim(identifiers.read_unprefixed(value, "identifier", draft.record))
    # Without a venue or a publisher, a code such as "BROWN-HET-840" numbers a report.
    is_code = draft.labels.isdisjoint(("container", "publisher")) and _CODE.match(value)
    if value and "number" not in draft.record and ("genre" in draft.record or is_code):
        draft.record["number"] = value
        return ""
    return value


def _read_url(draft: _Draft, value: str, start: int, end: int) -> str:
    return trim(identifiers.read_unprefixed(value, "url", draft.record))


def _read_citation_number(draft: _Draft, value: str, start: int, end: int) -> str:
    return "" if draft.record.setdefault("citation-number", value) == value else value


def _read_note(draft: _Draft, value: str, start: int, end: int) -> str:
    record = draft.record
    if identifiers.is_cue(value) or dates.read_status(value, record) or numbers.read_length(value, record):
        return ""
    if _LINK_NAMES.fullmatch(value):
        return ""
    if "date" not in draft.labels and "issued" not in record and dates.read_published(value, record):
        return ""
    if value.lower() in _WEB_MEDIA or ("genre" not in record and len(value) < 80 and type_of_genre(value) == "thesis"):
        return _read_genre(draft, value, start, end)
    return numbers.without_edition(value, record)


_READERS: dict[str, Callable[[_Draft, str, int, int], str]] = {
    "author": _people_reader("author"),
    "editor": _people_reader("editor"),
    "translator": _people_reader("translator"),
    "title": _read_title,
    "container": _read_container,
    "date": _read_date,
    "volume": lambda draft, value, start, end: numbers.read_volume(value, draft.record),
    "issue": lambda draft, value, start, end: numbers.read_issue(value, draft.record),
    "pages": _read_pages,
    "edition": lambda draft, value, start, end: numbers.read_edition(value, draft.record),
    "publisher": _appender("publisher"),
    "location": _appender("publisher-place"),
    "series": _appender("collection-title"),
    "institution": _read_institution,
    "genre": _read_genre,
    "identifier": _read_identifier,
    "url": _read_url,
    "citation-number": _read_citation_number,
}
_NUMBERED = frozenset({"volume", "issue", "citation-number"})
_UNTRIMMED = frozenset({"author", "editor", "translator", "title"})  # their readers need the edges
_JOINED = frozenset({"author", "editor", "translator", "title", "container", "location", "publisher", "institution"})
