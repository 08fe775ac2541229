"""Makes the spans of a batch from its fields, each with the trailing punctuation that belongs to it."""

from ecrf.datatypes import Span
from ecrf.text.composing import compose

from libc.stdint cimport int64_t


cdef extern from "Python.h":
    Py_ssize_t PyUnicode_GetLength(object) except -1
    Py_UCS4 PyUnicode_ReadChar(object, Py_ssize_t) except? 0xFFFFFFFF

cdef enum:
    LONGEST_EXTENSION = 4  # characters

cdef dict OPENING_MARKS = {")": "(", "]": "[", "”": "“", "»": "«", "）": "（", "］": "［"}  # by closing mark
cdef object new_tuple = tuple.__new__  # makes a Span without calling its constructor, which is written in Python


def make_spans(list texts not None, list bounds not None, list labels not None, const int64_t[::1] label_ids not None,
               const int64_t[::1] begins not None, const int64_t[::1] ends not None,
               const double[::1] confidences not None):
    """Return a tuple of spans for each text. Text s has the fields bounds[s]:bounds[s + 1] of the four arrays."""
    cdef Py_ssize_t s, k, end, first, stop, count = label_ids.shape[0]
    cdef list spans, by_text = []
    if len(bounds) != len(texts) + 1 or not count == begins.shape[0] == ends.shape[0] == confidences.shape[0]:
        raise ValueError("the fields' arrays disagree in length")
    for s in range(len(texts)):
        text, spans, first, stop = texts[s], [], bounds[s], bounds[s + 1]
        for k in range(first, stop):
            if not (0 <= k and stop <= count and 0 <= label_ids[k] < len(labels)):
                raise ValueError("a field lies outside the arrays")
            end = extend_span(text, begins[k], ends[k])
            if k + 1 < stop:  # "%" may be a field of its own
                end = min(end, begins[k + 1])
            spans.append(new_tuple(Span, (labels[label_ids[k]], begins[k], end, confidences[k])))
        by_text.append(tuple(spans))
    return by_text


cpdef Py_ssize_t extend_span(text, Py_ssize_t start, Py_ssize_t end) except -1:
    """Return the end of the span text[start:end] after taking in the trailing punctuation that belongs to it.

    That is an initial's full stop, a mark such as "?" or "%", and a bracket or quote that was opened inside the span.
    """
    cdef Py_ssize_t size = PyUnicode_GetLength(text), limit = min(end + LONGEST_EXTENSION, size)
    cdef Py_UCS4 mark
    while end < limit:
        mark = PyUnicode_ReadChar(text, end)
        if mark == ".":
            if not (ends_in_initial(text, start, end)
                    or end + 1 < size and is_unclosed(text, start, end, PyUnicode_ReadChar(text, end + 1))):
                break
        elif mark not in "?!+%？！" and not is_unclosed(text, start, end, mark):
            break
        end += 1
    return end


cdef bint ends_in_initial(text, Py_ssize_t start, Py_ssize_t end) except -1:
    cdef Py_UCS4 last = PyUnicode_ReadChar(text, end - 1)
    cdef Py_UCS4 previous = PyUnicode_ReadChar(text, end - 2) if end - 2 >= start else 0
    if last < 128 and not "A" <= last <= "Z":
        return False
    if last < 128 and previous < 128:
        return not ("A" <= previous <= "Z" or "a" <= previous <= "z" or "0" <= previous <= "9")
    before = compose(text[max(start, end - 8):end])  # enough for two letters and their accents
    return before[len(before) - 1].isupper() and not (len(before) > 1 and before[len(before) - 2].isalnum())


cdef bint is_unclosed(text, Py_ssize_t start, Py_ssize_t end, Py_UCS4 mark) except -1:
    """Whether text[start:end] leaves open a bracket or quote that `mark` would close."""
    opening = OPENING_MARKS.get(mark) if mark not in " ,;:" else None  # those are most marks
    return opening is not None and text.count(opening, start, end) > text.count(mark, start, end)
