# cython: binding=False, always_allow_keywords=False
"""The compiled loop over a batch's fields, which stores the plain ones and sets the others aside for their readers.

A field is plain if a glance at its edges shows what its reader would store: a number, a year, a range of pages, a
title, container or imprint with nothing to trim or move, or a plain list of authors with no word beside it. In any
doubt it is not. The tests compare this with the readers alone.
"""

from cpython.dict cimport PyDict_Contains, PyDict_GetItemWithError
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from cpython.sequence cimport PySequence_GetItem
from cpython.tuple cimport PyTuple_GetItem
from libc.stdint cimport uint32_t

from ecrf.kinds.citation.record._draft cimport Draft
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
    "volume": {"vol. ", "Vol. ", "vol.", "Vol.", "v. ", "v.", "volume ", "Volume "},
    "issue": {"no. ", "No. ", "no.", "No.", "n°", "n° "},
    "pages": {"pp. ", "Pp. ", "pp.", "pp ", "p. ", "P. ", "p.", "pages ", "page ", "S. "},
}
cdef frozenset DASHES = frozenset(("-", "–", "—", "--", " - ", " – ", " -", "- ", " –", "– "))
cdef frozenset EDITION_WORDS = frozenset("ed edn edition Edition édition Édition Aufl".split())
cdef frozenset WORDS_FOR_IN = frozenset("in In IN dans Dans en En em Em of В".split())
# Ditto marks and the words that introduce names, in lower case.
cdef frozenset WORDS_BEFORE_NAMES = frozenset(
    "ibid ibidem ebd ebenda idem eadem id ead dies ders in dans en em by".split()
)
# The first words of "s.l.", "no place" and the like, in lower case.
cdef frozenset UNKNOWN_IMPRINTS = frozenset("s n o z sine sans sin ohne no place publisher".split())

cdef struct Field:
    uint32_t *codes  # within those of the whole text, and ended by a 0 while the field is read
    Py_ssize_t start, size
    uint32_t before[3]  # the characters around it, the nearest first; 0 outside the text
    uint32_t after[2]


def store_plain_fields(drafts):
    """Store each draft's next fields up to the first that is not plain. Returns those as {label: [(draft, span)]}."""
    cdef dict others = {}
    cdef uint32_t *codes
    cdef Draft draft
    for each in drafts:
        draft = <Draft?>each
        text = draft.text
        codes = copy_codes(text)
        try:
            span = store_next_fields(draft, text, codes, PyUnicode_GetLength(text))
        finally:
            PyMem_Free(codes)
        if span is not None:
            label = <object>PyTuple_GetItem(span, 0)
            if label not in others:
                others[label] = []
            (<list>others[label]).append((draft, span))
    return others


cdef store_next_fields(Draft draft, text, uint32_t *codes, Py_ssize_t size):
    """Store a draft's next plain fields, and return the span of the one after them, or None."""
    unclaimed, fields = draft.unclaimed, draft.fields
    cdef dict record = draft.record
    cdef Py_ssize_t index, start, end
    cdef PyObject *sort
    cdef bint is_stored, has_claims = PyUnicode_GetLength(unclaimed) > 0
    cdef Field field
    for index in range(draft.n_read, len(fields)):
        span = PySequence_GetItem(fields, index)
        label = <object>PyTuple_GetItem(span, 0)
        start, end = <object>PyTuple_GetItem(span, 1), <object>PyTuple_GetItem(span, 2)
        sort = PyDict_GetItemWithError(SORTS, label)
        is_stored = sort != NULL and 0 <= start < end <= size
        if is_stored and has_claims:
            is_stored = PyUnicode_Substring(text, start, end) == PyUnicode_Substring(unclaimed, start, end)
        if is_stored and <int><object>sort == AUTHOR:
            is_stored = stands_alone(codes, size, fields, index)
        if is_stored:
            open_field(&field, codes, size, start, end)
            is_stored = store(draft, record, &field, text, label, <object>sort)
            codes[end] = field.after[0]
        if not is_stored:
            draft.n_read = index + 1
            return span
    return None


cdef void open_field(Field *field, uint32_t *codes, Py_ssize_t size, Py_ssize_t start, Py_ssize_t end) noexcept:
    cdef Py_ssize_t step
    for step in range(3):
        field.before[step] = codes[start - 1 - step] if step < start else 0
    for step in range(2):
        field.after[step] = codes[end + step] if end + step < size else 0
    field.codes, field.start, field.size = codes + start, start, end - start
    codes[end] = 0


cdef inline cut(const Field *field, text, Py_ssize_t start, Py_ssize_t end):
    """Return a part of a field, given the whole text."""
    return PyUnicode_Substring(text, field.start + start, field.start + end)


cdef bint store(Draft draft, dict record, const Field *field, text, label, int sort) except -1:
    """Store a field if it is plain, and return whether it was."""
    cdef Py_ssize_t first
    if sort == NUMBER:
        first = skip_lead_in(field, text, label)
        if first < 0 or skip_digits(field, first) < field.size:
            return False
        return put(record, label, cut(field, text, first, field.size))
    if sort == DATE:
        return store_year(draft, record, field, text)
    if sort == PAGES:
        return store_pages(record, field, text)
    if sort == AUTHOR:
        return store_authors(draft, record, field, text)
    if not has_plain_text(field):
        return False
    if sort == TITLE:
        return is_plain_title(field, text) and put(record, "title", cut(field, text, 0, field.size))
    if sort == IMPRINT:
        key = "publisher" if label == "publisher" else "publisher-place"
        if not is_plain_imprint(field, text):
            return False
    else:
        key = "container-title"
        if may_follow_in(field, text) or (may_be_preprint(field) and PyDict_Contains(record, "custom")):
            return False
    value = cut(field, text, 0, field.size)
    if field.after[0] == c'.':
        value = restore_abbreviation_stop(value, text, field.start + field.size)
    return put(record, key, value)


cdef inline bint may_be_preprint(const Field *field) noexcept:
    """Whether a container starts as "arXiv" and "preprint" do, which are no containers beside an arXiv id."""
    return field.codes[0] | 0x20 in (c'a', c'p') and field.codes[1] | 0x20 == c'r'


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


cdef Py_ssize_t skip_lead_in(const Field *field, text, label) except -2:
    """Return where a field's first number starts, or -1 if it has none or another text than a lead-in is before it."""
    cdef Py_ssize_t at = find_digit(field, 0)
    return at if at < field.size and (at == 0 or cut(field, text, 0, at) in LEAD_INS[label]) else -1


cdef Py_ssize_t find_digit(const Field *field, Py_ssize_t at) noexcept:
    while at < field.size and not is_digit(field.codes[at]):
        at += 1
    return at


cdef bint store_year(Draft draft, dict record, const Field *field, text) except -1:
    cdef int at, year = 0
    cdef bint has_suffix = c'a' <= field.codes[min(field.size, 4)] <= c'z'  # as in "2019a"
    if field.size != 4 + has_suffix or skip_digits(field, 0) != 4:
        return False
    for at in range(4):
        year = 10 * year + <int>field.codes[at] - c'0'
    if (has_suffix and not 1000 <= year < 2100) or PyDict_Contains(record, "issued") or draft.date_text:
        return False
    draft.date_text, record["issued"] = cut(field, text, 0, field.size), {"date-parts": [[year]]}
    if has_suffix:
        record["year-suffix"] = cut(field, text, 4, 5)
    return True


cdef bint store_pages(dict record, const Field *field, text) except -1:
    """Store "12-40", "pp. 12–40", or a "12" that no word for pages may follow, as one does a book's length."""
    cdef Py_ssize_t first = skip_lead_in(field, text, "pages")
    if first < 0:
        return False
    cdef Py_ssize_t dash = skip_digits(field, first), last = find_digit(field, dash)
    if dash == field.size:
        if not first and is_common_letter(field.after[field.after[0] == c' ']):
            return False
    elif not last < skip_digits(field, last) == field.size:
        return False
    elif field.codes[dash] != c'-' or last > dash + 1:
        if cut(field, text, dash, last) not in DASHES:
            return False
        return put(record, "page", cut(field, text, first, dash) + "-" + cut(field, text, last, field.size))
    return put(record, "page", cut(field, text, first, field.size))


cdef bint stands_alone(const uint32_t *codes, Py_ssize_t size, fields, Py_ssize_t index) except -1:
    """Whether no word, such as "editors" or "et al.", stands between a field and its neighbours."""
    cdef Py_ssize_t start = find_edge(fields, index, 1), end = find_edge(fields, index, 2)
    cdef Py_ssize_t low = find_edge(fields, index - 1, 2) if index else 0
    cdef Py_ssize_t high = find_edge(fields, index + 1, 1) if index + 1 < len(fields) else size
    if not 0 <= low <= start <= end <= high <= size:
        return False
    return not (has_letter(codes, low, start) or has_letter(codes, end, high) or codes[high] == c'e')


cdef Py_ssize_t find_edge(fields, Py_ssize_t index, Py_ssize_t place) except? -1:
    """Return the start of a field, whose place in its span is 1, or its end, whose place is 2."""
    return <object>PyTuple_GetItem(PySequence_GetItem(fields, index), place)


cdef bint has_letter(const uint32_t *codes, Py_ssize_t start, Py_ssize_t end) noexcept:
    while start < end and not is_common_letter(codes[start]):
        start += 1
    return start < end


cdef bint store_authors(Draft draft, dict record, const Field *field, text) except -1:
    cdef uint32_t last = field.codes[field.size - 1]
    cdef Py_ssize_t at
    if not is_ascii_capital(field.codes[0]) or last >= 0x80 or not is_tidy(field.codes, field.size):
        return False
    if PyDict_Contains(record, "author") or draft.has_patent_roles:
        return False
    if field.codes[0] in (c'B', c'D', c'E', c'I') and first_word(field, text).lower() in WORDS_BEFORE_NAMES:
        return False
    value = cut(field, text, 0, field.size)
    if is_ascii_capital(last) and field.after[0] == c'.':  # the last stop of "Oake, A. B."
        for at in range(max(field.size - 5, 0), field.size):
            if field.codes[at] == c'.':
                value += "."
                break
    names = split_plain_list(value)
    if not names:
        return False
    if " et al" in value:
        draft.cut_roles += ("author",)
    return put(record, "author", names)


cdef first_word(const Field *field, text):
    cdef Py_ssize_t end = 0
    while is_common_letter(field.codes[end]):
        end += 1
    return cut(field, text, 0, end)


cdef bint has_plain_text(const Field *field) noexcept:
    """Whether a field needs no mending and no trimming."""
    cdef uint32_t first = field.codes[0], last = field.codes[field.size - 1]
    if not (is_common_letter(first) or is_digit(first)) or not (is_common_letter(last) or is_digit(last)):
        return False
    return is_tidy(field.codes, field.size)


cdef bint is_plain_title(const Field *field, text) except -1:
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
    return field.codes[at] | 0x20 not in (c'e', 0xE9, c'a') or cut(field, text, at, field.size) not in EDITION_WORDS


cdef bint is_plain_imprint(const Field *field, text) except -1:
    """Whether a publisher or place is a name, and neither a link in brackets nor a word for an unknown one."""
    if not is_ascii_capital(field.codes[0]) or field.before[0] == c'[' or field.before[1] == c'[':
        return False
    return first_word(field, text).lower() not in UNKNOWN_IMPRINTS


cdef inline bint is_quote(uint32_t code) noexcept:
    return code in (c'"', OPENING_QUOTE, CLOSING_QUOTE)


cdef bint may_follow_in(const Field *field, text) except -1:
    """Whether a word for "in" may open a container, or stand before it. Those with a stop are Russian."""
    cdef uint32_t mark = field.before[1]
    if field.before[0] in (c',', c'.'):  # a mark with no space after it
        if is_common_letter(mark) and mark >= 0x400:
            return True
    elif field.before[0] != c' ' or is_common_letter(mark) or mark in (c' ', c':', c'/', 0xAB):
        return True
    elif mark == c'.' and field.before[2] >= 0x400 and is_common_letter(field.before[2]):
        return True
    return first_word(field, text) in WORDS_FOR_IN
