"""Where a paper's reference lists begin and end."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from statistics import median_low

from ecrf.datatypes import Block
from ecrf.document.pdf.reader import Pages, open_pages
from ecrf.errors import EcrfError
from ecrf.kinds.citation.in_pdf.entries import Entry, cut_entries, is_below
from ecrf.kinds.citation.in_pdf.rows import CAPTION, Row, is_heading, is_list_heading, rows_of
from ecrf.kinds.citation.in_text.markers import LAST_NUMBERED, MARKER
from ecrf.kinds.citation.in_text.words import PROSE_WORDS
from ecrf.text.patterns import lazy, word_set

_DATE = lazy(r"(?<![\d.])(?:1[6-9]|20)\d\d(?!\d)|(?<=\.)(?:19|20)\d\d\b|https?:|www\.|\bn\. ?d\.|[Ii]n [Pp]ress")
_FIRST_LABEL = lazy(r"(?m)^[^\S\n]*+(?:\[1\]|\(1\)|1[.)]?)\s*+[^\W\d]")
_SENTENCE_WORDS = PROSE_WORDS | word_set("He She His Her he she his her received degree currently interests")
_LEAD_ROWS = 4  # at most, between a heading and its first reference
_LATEST_ENTRIES = 10  # which show whether the list is numbered
_CONTEXT_ROWS = 40  # of the list so far, which the model sees above the next rows
_FIRST_ROWS = 12  # under a heading, which give the list's size of type
_SAME_SIZE = 0.07  # as a share of it
_BARREN_PAGES = 2  # in a row without a reference end a list; a single one may hold a figure
# Trying a start reads all that follows it, so only so many are tried: on one page, and in a paper without a heading.
_MOST_HEADINGS, _MOST_TRIES = 10, 30


@dataclass(slots=True)
class _Stretch:
    """Rows in the list's type that follow each other on one page, with nothing else between them."""

    headed: bool  # by the heading of another part of the paper
    rows: list[Row] = field(default_factory=list)


def find_in_pdf(file: bytes | Path, source: str | None) -> Iterator[Block]:
    """The references of each of the file's lists, in order. It is an error if there are none."""
    count = 0
    with open_pages(file, source) as pages:
        pages.require_text()
        for entries in _lists(pages):
            for entry in entries:
                count += 1
                yield Block("\n".join(row.text for row in entry), source, count)
        if not count:
            raise EcrfError(
                f"{pages.name}: no reference list was found in the PDF; if it has one, copy that into a plain text file"
            )


def _lists(pages: Pages) -> Iterator[list[Entry]]:
    """Only pages whose plain text has a list's heading are laid out, and those that the list runs on to."""
    end: Row | None = None  # of the last list
    unheaded = []
    for number in range(1, pages.count + 1):
        if end and number < end.page:
            continue
        text = pages.plain_text(number)
        if _FIRST_LABEL.search(text):
            unheaded.append(number)
        if not any(map(is_list_heading, text.splitlines())):
            continue
        rows = rows_of(pages, number)
        for place in [place for place, row in enumerate(rows) if is_list_heading(row.text)][:_MOST_HEADINGS]:
            is_new = end not in rows[place:] and (end is None or end.page <= number)
            if is_new and (entries := _list_from(rows[place + 1 :], number, pages)):
                end = entries[-1][-1]
                yield entries
    if end is None:
        yield _unheaded_list(unheaded, pages)


def _unheaded_list(numbers: list[int], pages: Pages) -> list[Entry]:
    """Some journals print a numbered list with no heading. It is the last one that holds references."""
    tries = 0
    for number in reversed(numbers):
        rows = rows_of(pages, number)
        for place in reversed(range(len(rows))):
            opening = rows[place : place + _FIRST_ROWS]
            if _FIRST_LABEL.match(opening[0].text) and any(_DATE.search(row.text) for row in opening):
                if (tries := tries + 1) > _MOST_TRIES:
                    return []
                entries = _list_from(rows[place:], number, pages)
                if [_label(entry) for entry in entries[:3]] == [1, 2, 3] and _sound_share(entries) > 0.75:
                    return entries
    return []


def _list_from(rows: list[Row], number: int, pages: Pages) -> list[Entry]:
    """The list that starts with these rows, the last of page `number`."""
    if len(rows) < _FIRST_ROWS and number < pages.count:  # the heading is at the foot of its page
        number += 1
        rows = rows + rows_of(pages, number)
    opening = [row for row in rows if len(row.text) > 20][:_FIRST_ROWS]
    if not opening:
        return []
    size = next((row.size for row in opening if _DATE.search(row.text)), median_low(row.size for row in opening))
    kept: list[Row] = []
    latest: list[Entry] = []
    begun: list[Row] = []  # the start of the first reference, if a footnote or the like parts it from the rest
    barren, headed = 0, False
    while True:
        barren += 1
        for stretch in _stretches(rows, size):
            headed |= stretch.headed
            rows, begun = begun + stretch.rows, []
            if found := _references_in(rows, kept, latest, headed=headed):
                kept += rows[: rows.index(found[-1][-1]) + 1]
                latest, barren, headed = (latest + found)[-_LATEST_ENTRIES:], 0, False
            elif not kept and len(rows) <= _LEAD_ROWS:
                begun = rows
        if barren >= (_BARREN_PAGES if kept and not headed else 1) or number == pages.count:
            return cut_entries(kept)
        number += 1
        rows = rows_of(pages, number)


def _stretches(rows: list[Row], size: float) -> list[_Stretch]:
    """Headings, captions, tables and text in another size part the rows, and are left out."""
    stretches = [_Stretch(False)]
    for _, group in groupby(rows, lambda row: (row.page, row.paragraph)):
        paragraph = list(group)
        foreign = _is_float(paragraph)
        for row in paragraph:
            if is_list_heading(row.text) and row.opens:
                continue
            above = stretches[-1].rows[-1] if stretches[-1].rows else None
            if not foreign and is_heading(row, size):
                stretches.append(_Stretch(True))
            elif foreign or abs(row.size - size) > _SAME_SIZE * size * (1 if row.opens else 2):
                stretches.append(_Stretch(False))
            elif above and is_below(row, above) and row.baseline - above.baseline > 3.5 * size:
                stretches.append(_Stretch(False, [row]))
            else:
                stretches[-1].rows.append(row)
    return stretches


def _is_float(paragraph: list[Row]) -> bool:
    """Whether it is a caption, or some rows or a column of a table."""
    return (
        bool(CAPTION.match(paragraph[0].text))
        or sum(row.cells > 2 for row in paragraph) > len(paragraph) / 2
        or (len(paragraph) > 3 and all(len(row.text) < 16 for row in paragraph))
    )


def _references_in(rows: list[Row], kept: list[Row], latest: list[Entry], *, headed: bool) -> list[Entry]:
    """The model's references that end in `rows`, if they belong to the list whose rows so far are `kept`.

    `latest` are that list's last references.
    """
    if not rows or (headed and not kept):
        return []
    own = set(rows)
    context = [] if headed else kept[-_CONTEXT_ROWS:]
    entries = [entry for entry in cut_entries(context + rows) if entry[-1] in own]
    ending = [entry for entry in entries if entry[0] not in own]  # of the reference that the last stretch began
    entries = entries[len(ending) :]
    last = latest[-1] if latest else []
    labels = [label for label in map(_label, latest) if label]
    if len(labels) > len(latest) / 2:  # a name, too, may start with a number
        counted = _counted(entries, labels[-1] + 1)
        if headed:  # then the numbers may as well be those of an appendix's steps
            return counted if _sound_share(counted) > 0.75 and _label(counted[0]) == labels[-1] + 1 else []
        return ending + counted if counted or _is_unfinished(last, rows) else []
    if not kept and entries and _label(entries[0]) and len(counted := _counted(entries, _label(entries[0]))) > 1:
        entries = counted
    else:
        entries = _without_notes(entries, rows[-1])
    if headed:  # a heading may divide a list, but it far more often ends it
        sound = [entry for entry in entries if _is_sound(entry) and not _label(entry)]
        return entries if len(sound) >= 3 and sum(map(len, sound)) >= 0.8 * len(rows) else []
    if _sound_share(entries) < 0.5 or (not kept and rows.index(entries[0][0]) > _LEAD_ROWS):
        return ending if ending and _is_unfinished(last, rows) else []
    return ending + entries


def _without_notes(entries: list[Entry], last_row: Row) -> list[Entry]:
    """Drop what follows the last sound reference, but for one that the end of the page may have cut short."""
    if len(entries) > 1 and entries[-1][-1] is last_row and _is_sound(entries[-2]) and not _is_prose(entries[-1]):
        return entries
    return entries[: max((place for place, entry in enumerate(entries, 1) if _is_sound(entry)), default=0)]


def _counted(entries: list[Entry], due: int) -> list[Entry]:
    """The entries up to the last whose number runs on. A sound reference may follow a longer jump."""
    end = 0
    for place, entry in enumerate(entries, 1):
        label = _label(entry)
        if label == 1 and due > 2:  # another list begins
            break
        if due <= label <= due + (50 if _is_sound(entry) else 3):
            end, due = place, label + 1
    return entries[:end]


def _is_unfinished(last: Entry, rows: list[Row]) -> bool:
    """Whether the reference may go on in these rows, which start a new column."""
    if is_below(rows[0], last[-1]):
        return False
    fills_line = last[-1].right > max(row.right for row in last) - 2 * last[-1].size
    return fills_line or not _is_sound(last) or bool(_DATE.match(rows[0].text))


def _label(entry: Entry) -> int:
    """The reference's number, or 0."""
    marker = MARKER.match(entry[0].text) if entry else None
    return int(marker[marker.lastindex]) if marker and marker.lastindex and marker.lastindex <= LAST_NUMBERED else 0


def _is_prose(entry: Entry) -> bool:
    words = [word.rstrip(",.") for row in entry for word in row.text.split()]
    return sum(word in _SENTENCE_WORDS for word in words) > max(2, 0.075 * len(words))


def _is_sound(entry: Entry) -> bool:
    """Whether it is plainly a reference. The others count as such only among those that are."""
    dated = any(_DATE.search(row.text) for row in entry)
    return dated and sum(len(row.text) for row in entry) > 30 and not _is_prose(entry)


def _sound_share(entries: list[Entry]) -> float:
    return sum(map(_is_sound, entries)) / max(len(entries), 1)
