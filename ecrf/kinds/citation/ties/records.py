"""Builds the record of a short form: from the work that it repeats, or else from what it states itself."""

from copy import deepcopy

from ecrf.datatypes import Record, Result
from ecrf.kinds.citation.record.build import build_record
from ecrf.kinds.citation.record.people import find_ditto
from ecrf.kinds.citation.ties import cues
from ecrf.kinds.citation.ties.features import is_year_a_page
from ecrf.kinds.citation.ties.forms import MAX_CHARACTERS, ShortForm, find_cues, find_start
from ecrf.kinds.citation.ties.works import Work
from ecrf.text.folding import fold

_EMPTY = ("", "in", "dans", "en", "em")  # what may be left of a field that was only "in ibid."
_NAME_KEYS = ("author", "editor")
_JOURNAL_KEYS = ("type", "container-title", "ISSN")
_BOOK_KEYS = ("container-title", "editor", "issued", "edition", "publisher", "publisher-place", "ISBN")


def build_repeat(form: ShortForm, work: Work) -> Record:
    """Return the work's record with the short form's own number and pinpoint."""
    record: Record = deepcopy(work.result.record)
    record.pop("citation-number", None)
    pinpoint = {"page": form.year} if is_year_a_page(form, work) else dict(form.pinpoint)
    if "locator" in pinpoint:
        record.pop("section", None)
    if pinpoint or form.cue not in ("ibid", "loccit"):
        record.pop("locator", None)  # It was the full citation's own pinpoint.
    if not pinpoint and work.page and (form.cue in ("ibid", "loccit") or not (form.words or form.cue != "idem")):
        pinpoint["page"] = work.page  # the same place
    elif "container-title" not in record:
        record.pop("page", None)  # It was the full citation's own pinpoint.
    return record | _read_number(form) | pinpoint


def build_orphan(result: Result, form: ShortForm) -> Record:
    """Return the record of a short form that names no work. Its text is a note, so that it cannot pass for a title."""
    text = " ".join(result.text[find_start(result.text)[1] :].split())
    return {"type": "document", **_read_number(form), "note": text, **form.pinpoint}


def build_without_cues(result: Result) -> Record:
    """Return the record that the spans give once the signal, "op. cit." and the like are blanked out."""
    text, start = result.text, find_start(result.text)[1]
    number_end = max((span.end for span in result.spans[:1] if span.label == "citation-number"), default=0)
    idem = cues.IDEM.match(text, start)
    blanks = [(number_end, idem.end() if idem else start), *(cue.span() for cue in find_cues(text[:MAX_CHARACTERS]))]
    for low, high in blanks:
        text = text[:low] + " " * (high - low) + text[max(low, high) :]
    record = build_record(text, [span for span in result.spans if fold(text[span.start : span.end]) not in _EMPTY])
    if idem or find_ditto(result.text):  # The names were carried over.
        record |= {key: result.record[key] for key in _NAME_KEYS if key in result.record}
    return record


def is_another_article(form: ShortForm, previous: Record) -> bool:
    """Whether "ibid." stands for a journal alone, as the volume of its own in "Ibid. 48, 696 (1935)" shows."""
    if form.cue != "ibid" or "container-title" not in previous:
        return False
    volume, page, year = _read_article_numbers(form)
    is_other_volume = previous["type"] == "article-journal" and volume != previous.get("volume", volume)
    return bool(volume and (year or (page and is_other_volume and "volume" in form.pinpoint)))


def build_in_same_container(result: Result, form: ShortForm, previous: Record) -> Record:
    """Return the record of a new work for whose journal or book "ibid." stands."""
    record = build_without_cues(result)
    if is_another_article(form, previous):
        volume, page, year = _read_article_numbers(form)
        if not form.words:
            names = {key: previous[key] for key in ("author",) if key in previous}
            record = {**_read_number(form), **deepcopy(names)}
        record |= {"volume": volume} | ({"page": page} if page else {})
        record |= {"issued": {"date-parts": [[int(year)]]}} if year else {}
    elif "container-title" in record:
        return record
    if previous["type"] == "article-journal" or "volume" in record:
        keys = _JOURNAL_KEYS if record.keys() & {"volume", "issued"} else (*_JOURNAL_KEYS, "volume", "issue", "issued")
        return record | deepcopy({key: previous[key] for key in keys if key in previous})
    book = previous if "container-title" in previous else {**previous, "container-title": previous.get("title")}
    return deepcopy({key: book[key] for key in _BOOK_KEYS if book.get(key)}) | record | {"type": "chapter"}


def _read_article_numbers(form: ShortForm) -> tuple[str, str, str]:
    """Return the volume, page and year of "48, 696 (1935)", "48 (1935) 696" or "1935, 48, 696". Each may be empty."""
    stated = [*form.numbers, *filter(None, [form.pinpoint.get("volume")]), *form.pinpoint.get("page", "").split(", ")]
    years = [word for word in form.tail[:2] if len(word) == 4 and word.isdecimal()]
    numbers = list(filter(None, (*stated, *(form.tail[1:2] if years == list(form.tail[:1]) else ()))))
    if len(numbers) < 2 or not numbers[-1][0].isdigit():
        return form.pinpoint.get("volume", ""), "", form.year or "".join(years[:1])
    return numbers[0], numbers[-1], form.year or "".join(years[:1])


def _read_number(form: ShortForm) -> Record:
    return {"citation-number": form.marker} if form.marker else {}
