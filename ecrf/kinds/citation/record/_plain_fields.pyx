# cython: binding=False, always_allow_keywords=False
"""The compiled loop over a batch's fields, which stores the plain ones and sets the others aside for their readers.

A field is plain if a glance at its edges shows what its reader would store: a number, a year, a range of pages, a
title, container or imprint with nothing to trim or move, or a plain list of authors with no word beside it. In any
doubt it is not. The tests compare this with the readers alone.
"""

from cpython.dict cimport PyDict_Contains
from cpython.mem cimport PyMem_Free
from cpython.tuple cimport PyTuple_GetItem
from libc.stdint cimport uint32_t

from ecrf.text._characters cimport (
    PyUnicode_GetLength,
    PyUnicode_Substring,
    copy_codes,
    is_ascii_capital,
    is_common_letter,
    is_digit,
    is_tidy,
)

from ecrf.kinds.citation.record.trimming import restore_abbreviation_stop
from ecrf.text.names import split_plain_list


cdef extern from "Python.h":
    Py_UCS4 PyUnicode_ReadChar(object, Py_ssize_t)

cdef enum:
    NUMBER, DATE, PAGES, AUTHOR, TITLE, CONTAINER, IMPRINT
    OPENING_QUOTE = 0x201C
    CLOSING_QUOTE = 0x201D

cdef dict SORTS = {
    **dict.fromkeys(("volume", "issue", "citation-number"), NUMBER),
    **{"date": DATE, "pages": PAGES, "author": AUTHOR, "title": TITLE, "container": CONTAINER},
    **dict.fromkeys(("publisher", "location"), IMPRINT),
}
# By label, the commonest texts before a number, which are dropped.
cdef dict LEAD_INS = {
    "citation-number": (),
    "volume": {"vol. ", "Vol. ", "v. ", "volume ", "Volume "},
    "issue": {"no. ", "No. ", "n°", "n° "},
    "pages": {"pp. ", "pp ", "p. ", "pages ", "page ", "S. "},
}
cdef frozenset DASHES = frozenset(("-", "–", "—", "--", " - ", " – ", " -", "- "))
cdef frozenset EDITION_WORDS = frozenset("ed edn edition Edition édition Édition Aufl".split())
cdef frozenset WORDS_FOR_IN = frozenset("in In IN dans Dans en En em Em of В".split())
# Ditto marks and the words that introduce names, in lower case.
cdef frozenset WORDS_BEFORE_NAMES = frozenset(
    "ibid ibidem ebd ebenda idem eadem id ead dies ders in dans en em by".split()
)
# The first words of "s.l.", "no place" and the like, in lower case.
cdef frozenset UNKNOWN_IMPRINTS = frozenset("s n o z sine sans sin ohne no place publisher".split())

cdef struct Field:
    uint32_t *codes
    Py_ssize_t size
    uint32_t before[3]  # the characters around it, the nearest first; 0 outside the text
    uint32_t after[2]


def store_plain_fields(drafts):
    """Store each draft's next fields up to the first that is not plain. Returns those as {label: [(draft, span)]}."""
    cdef dict others = {}
    cdef Py_ssize_t index
    for draft in drafts:
        text, unclaimed, record, fields = draft.text, draft.unclaimed, <dict?>draft.record, draft.fields
        for index in range(draft.n_read, len(fields)):
            span = fields[index]
            label = <object>PyTuple_GetItem(span, 0)
            if label not in SORTS or not store(draft, text, unclaimed, record, span, index):
                others.setdefault(label, []).append((draft, span))
                draft.n_read = index + 1
                break
    return others


cdef bint store(draft, text, unclaimed, dict record, span, Py_ssize_t index) except -1:
    """Store the draft's field `index` if it is plain, and return whether it was."""
    label = <object>PyTuple_GetItem(span, 0)
    cdef Py_ssize_t start = <object>PyTuple_GetItem(span, 1), end = <object>PyTuple_GetItem(span, 2)
    cdef Py_ssize_t step, first, size = PyUnicode_GetLength(text)
    cdef int sort = SORTS[label]
    cdef Field field
    if not 0 <= start < end <= size:
        return False
    value = PyUnicode_Substring(text, start, end)
    if PyUnicode_GetLength(unclaimed) and value != PyUnicode_Substring(unclaimed, start, end):
        return False
    for step in range(3):
        field.before[step] = <uint32_t>PyUnicode_ReadChar(text, start - 1 - step) if step < start else 0
    for step in range(2):
        field.after[step] = <uint32_t>PyUnicode_ReadChar(text, end + step) if end + step < size else 0
    field.codes, field.size = copy_codes(value), end - start
    try:
        if sort == NUMBER:
            first = skip_lead_in(&field, value, label)
            return first >= 0 and skip_digits(&field, first) == field.size and put(record, label, value[first:])
        if sort == DATE:
            return store_year(draft, record, &field, value)
        if sort == PAGES:
            return store_pages(record, &field, value)
        if sort == AUTHOR:
            return stands_alone(text, draft.fields, index) and store_authors(draft, record, &field, value)
        if not has_plain_text(&field):
            return False
        if sort == TITLE:
            return is_plain_title(&field, value) and put(record, "title", value)
        if sort == IMPRINT:
            key = "publisher" if label == "publisher" else "publisher-place"
            if not is_plain_imprint(&field, value):
                return False
        else:
            key = "container-title"
            if PyDict_Contains(record, "custom") or may_follow_in(&field, value):  # "arXiv" may be no container
                return False
        return put(record, key, restore_abbreviation_stop(value, text, end) if field.after[0] == c'.' else value)
    finally:
        PyMem_Free(field.codes)


cdef bint put(dict record, key, value) except -1:
    """Set a key, and return True, unless the record has it already."""
    if PyDict_Contains(record, key):
        return False
    record[key] = value
    return True


cdef Py_ssize_t skip_digits(const Field *field, Py_ssize_t at) noexcept:
    while is_digit(field.codes[at]):
        at += 1
    return at


cdef Py_ssize_t skip_lead_in(const Field *field, value, label) except -2:
    """Return where a field's first number starts, or -1 if it has none or another text than a lead-in is before it."""
    cdef Py_ssize_t at = find_digit(field, 0)
    return at if at < field.size and (at == 0 or PyUnicode_Substring(value, 0, at) in LEAD_INS[label]) else -1


cdef Py_ssize_t find_digit(const Field *field, Py_ssize_t at) noexcept:
    while at < field.size and not is_digit(field.codes[at]):
        at += 1
    return at


cdef bint store_year(draft, dict record, const Field *field, value) except -1:
    cdef int at, year = 0
    if field.size != 4 or skip_digits(field, 0) != 4 or PyDict_Contains(record, "issued") or draft.date_text:
        return False
    for at in range(4):
        year = 10 * year + <int>field.codes[at] - c'0'
    draft.date_text, record["issued"] = value, {"date-parts": [[year]]}
    return True


cdef bint store_pages(dict record, const Field *field, value) except -1:
    """Store "12-40", "pp. 12–40", or a "12" that no word for pages may follow, as one does a book's length."""
    cdef Py_ssize_t first = skip_lead_in(field, value, "pages")
    if first < 0:
        return False
    cdef Py_ssize_t dash = skip_digits(field, first), last = find_digit(field, dash)
    pages = PyUnicode_Substring(value, first, dash)
    if dash == field.size:
        return (first or not is_common_letter(field.after[field.after[0] == c' '])) and put(record, "page", pages)
    if not last < skip_digits(field, last) == field.size or PyUnicode_Substring(value, dash, last) not in DASHES:
        return False
    return put(record, "page", pages + "-" + PyUnicode_Substring(value, last, field.size))


cdef bint stands_alone(text, fields, Py_ssize_t index) except -1:
    """Whether no word, such as "editors" or "et al.", stands between a field and its neighbours."""
    cdef Py_ssize_t size = PyUnicode_GetLength(text), start = fields[index][1], end = fields[index][2]
    cdef Py_ssize_t low = fields[index - 1][2] if index else 0
    cdef Py_ssize_t high = fields[index + 1][1] if index + 1 < len(fields) else size
    if not 0 <= low <= start <= end <= high <= size or has_letter(text, low, start) or has_letter(text, end, high):
        return False
    return high == size or PyUnicode_ReadChar(text, high) != c'e'


cdef bint has_letter(text, Py_ssize_t start, Py_ssize_t end) except -1:
    cdef Py_ssize_t at
    for at in range(start, end):
        if is_common_letter(<uint32_t>PyUnicode_ReadChar(text, at)):
            return True
    return False


cdef bint store_authors(draft, dict record, const Field *field, value) except -1:
    cdef uint32_t last = field.codes[field.size - 1]
    cdef Py_ssize_t at
    if not is_ascii_capital(field.codes[0]) or last >= 0x80 or not is_tidy(field.codes, field.size):
        return False
    if PyDict_Contains(record, "author") or draft.has_patent_roles:
        return False
    if field.codes[0] in (c'B', c'D', c'E', c'I') and first_word(field, value).lower() in WORDS_BEFORE_NAMES:
        return False
    if is_ascii_capital(last) and field.after[0] == c'.':  # the last stop of "Oake, A. B."
        for at in range(max(field.size - 5, 0), field.size):
            if field.codes[at] == c'.':
                value += "."
                break
    names = split_plain_list(value)
    if not names:
        return False
    if " et al" in value:
        draft.cut_roles.append("author")
    return put(record, "author", names)


cdef first_word(const Field *field, value):
    cdef Py_ssize_t end = 0
    while is_common_letter(field.codes[end]):
        end += 1
    return PyUnicode_Substring(value, 0, end)


cdef bint has_plain_text(const Field *field) noexcept:
    """Whether a field needs no mending and no trimming."""
    cdef uint32_t first = field.codes[0], last = field.codes[field.size - 1]
    if not (is_common_letter(first) or is_digit(first)) or not (is_common_letter(last) or is_digit(last)):
        return False
    return is_tidy(field.codes, field.size)


cdef bint is_plain_title(const Field *field, value) except -1:
    """Whether no mark beside a title belongs to it, and it ends in neither an abbreviation nor an edition."""
    cdef uint32_t before = field.before[0], after = field.after[0]
    cdef Py_ssize_t at
    if not (is_quote(before) or before == 0 or (before == c' ' and field.before[1] != 0xAB)):  # «
        return False
    if after == c' ':
        if field.after[1] in (c'?', c'!', 0xBB):  # French spacing
            return False
    elif not (is_quote(after) or after in (0, c'.', c',')):
        return False
    if is_quote(before) or is_quote(after):
        for at in range(field.size):
            if is_quote(field.codes[at]) or field.codes[at] == 0x201E:  # „
                return False
    at = field.size
    while at and field.codes[at - 1] != c' ':
        at -= 1
    if field.size > 1 and field.codes[field.size - 2] == c'.':
        return False
    return PyUnicode_Substring(value, at, field.size) not in EDITION_WORDS


cdef bint is_plain_imprint(const Field *field, value) except -1:
    """Whether a publisher or place is a name, and neither a link in brackets nor a word for an unknown one."""
    if not is_ascii_capital(field.codes[0]) or field.before[0] == c'[' or field.before[1] == c'[':
        return False
    return first_word(field, value).lower() not in UNKNOWN_IMPRINTS


cdef inline bint is_quote(uint32_t code) noexcept:
    return code in (c'"', OPENING_QUOTE, CLOSING_QUOTE)


cdef bint may_follow_in(const Field *field, value) except -1:
    """Whether a word for "in" may open a container, or stand before it. Those with a stop are Russian."""
    cdef uint32_t mark = field.before[1]
    if field.before[0] != c' ' or is_common_letter(mark) or mark in (c' ', c':', c'/', 0xAB):
        return True
    if mark == c'.' and field.before[2] >= 0x400 and is_common_letter(field.before[2]):
        return True
    return first_word(field, value) in WORDS_FOR_IN
