# cython: binding=False, always_allow_keywords=False
"""The compiled loops that cut a list of names into groups, and those into pieces and words."""

from cpython.mem cimport PyMem_Free
from libc.stdint cimport uint32_t

from ecrf.text._characters cimport (
    PyUnicode_GetLength,
    PyUnicode_Substring,
    copy_codes,
    is_latin_capital,
    is_latin_small,
)
from ecrf.text.names._words cimport ALPHA, DIGIT, SPACE, WORD_LETTER, Word, find_traits, get_word

cdef frozenset CONJUNCTIONS = frozenset("and And AND und with et och og en dan и та και ve".split())
cdef Py_ssize_t LONGEST_CONJUNCTION = max(map(len, CONJUNCTIONS))


def split_groups(text):
    """Split a list at its conjunctions, at marks that are stronger than a comma, and at the stop in "Oake. Lee, B"."""
    cdef Py_ssize_t end, at = 0, start = 0, size = PyUnicode_GetLength(text)
    cdef uint32_t *codes = copy_codes(text)
    cdef list groups = []
    try:
        while at < size:
            end = skip_conjunction(text, codes, at) if is_in_word(codes[at]) else skip_strong_mark(codes, at)
            if end > at:
                groups.append(PyUnicode_Substring(text, start, at))
                at = start = end
            else:
                at = max(skip_word(codes, at), at + 1)
    finally:
        PyMem_Free(codes)
    groups.append(PyUnicode_Substring(text, start, size))
    return groups


cdef Py_ssize_t skip_conjunction(text, const uint32_t *codes, Py_ssize_t at) except -1:
    """Return the end of the word at `at` if it is a conjunction, and otherwise `at`."""
    cdef Py_ssize_t end = skip_word(codes, at)
    if codes[at] == c'u' and codes[at + 1] == c'.':  # for "und"
        return at if is_in_word(codes[at + 2]) else at + 2
    if end - at > LONGEST_CONJUNCTION or c'B' <= codes[at] <= c'Z':
        return at
    return end if PyUnicode_Substring(text, at, end) in CONJUNCTIONS else at


cdef Py_ssize_t skip_strong_mark(const uint32_t *codes, Py_ssize_t at) except -1:
    """Return the end of the mark at `at` if it separates groups, and otherwise `at`."""
    if codes[at] in (c';', c'&', c'/', c'|', 0x2022, 0x2026, 0x60C, 0x61B):  # • … and the Arabic comma and semicolon
        return at + 1
    if codes[at] == c' ' and codes[at + 1] in (c'-', 0x2013, 0x2014, 0xB7) and codes[at + 2] == c' ':  # – — ·
        return at + 3
    if codes[at] != c'.':
        return at
    cdef Py_ssize_t second = at + 1 + (codes[at + 1] == c' '), end
    if codes[second] == c'.':
        end = second + 1 + (codes[second + 1] == c' ')
        return end + 1 if codes[end] == c'.' else at
    if at < 3 or second == at + 1 or not is_latin_capital(codes[second]):
        return at
    if not (is_latin_small(codes[at - 1]) and is_latin_small(codes[at - 2]) and is_latin_small(codes[at - 3])):
        return at
    end = skip_word(codes, second + 1)
    return second if end > second + 1 and codes[end] == c',' else at


cdef Py_ssize_t skip_word(const uint32_t *codes, Py_ssize_t at) except -1:
    while is_in_word(codes[at]):
        at += 1
    return at


cdef inline bint is_in_word(uint32_t code) except -1:
    return find_traits(code) & (WORD_LETTER | DIGIT) != 0 or code in (c'_', c'-', c'\'', 0x2019)


def split_pieces(text):
    """Return the texts of the words that `cut_into_pieces` finds."""
    return [[word.text for word in words] for words in cut_into_pieces(text)]


cdef list cut_into_pieces(text):
    """Split a list of names at its commas into lists of `Word`s.

    Brackets, quotes and footnote marks are cut off each word, and the sentence's full stop off a piece's last. A word
    of mere punctuation is dropped, as is a piece with no word.
    """
    cdef Py_ssize_t at, start, end, done = 0, size = PyUnicode_GetLength(text)
    cdef bint has_sentence_stop = False
    cdef uint32_t *codes = copy_codes(text)
    cdef list pieces = [], words = []
    try:
        for at in range(size + 1):
            if at == size or codes[at] == c',' or find_traits(codes[at]) & SPACE:
                start, end, done = done, at, at + 1
            elif codes[at] == c'.' and starts_glued_word(codes + at + 1):
                start, end, done = done, at + 1, at + 1
            else:
                continue
            while start < end and is_stray(codes[start]):
                start += 1
            while start < end and is_stray(codes[end - 1]):
                end -= 1
            if not is_mere_punctuation(codes, start, end):
                words.append(get_word(PyUnicode_Substring(text, start, end)))
                has_sentence_stop = ends_sentence(codes, start, end)
            if words and (at == size or codes[at] == c','):
                if has_sentence_stop:
                    words.append(get_word((<Word>words.pop()).text.removesuffix(".")))
                pieces.append(words)
                words = []
    finally:
        PyMem_Free(codes)
    return pieces


cdef bint starts_glued_word(const uint32_t *codes) except -1:
    """Whether what follows a stop is a word that has lost its space, as in "K.L.Marrow", and no initial."""
    if not find_traits(codes[0]) & WORD_LETTER:
        return False
    return codes[2] != c'.' if find_traits(codes[1]) & WORD_LETTER else codes[1] in (c'\'', 0x2019)


cdef bint ends_sentence(const uint32_t *codes, Py_ssize_t start, Py_ssize_t end) except -1:
    """Whether a word has a stop after three or more letters and hyphens, unlike "Yu." and "Y-j."."""
    cdef Py_ssize_t at
    if end - start <= 3 or codes[end - 1] != c'.' or codes[end - 3] == c'-':
        return False
    for at in range(start, end - 1):
        if codes[at] != c'-' and not find_traits(codes[at]) & ALPHA:
            return False
    return True


cdef inline bint is_stray(uint32_t code) noexcept:
    return code in (c'(', c')', c'[', c']', c':', c'*', c'"', c'\\', 0x2020, 0x2021, 0x201C, 0x201D)  # † ‡ “ ”


cdef bint is_mere_punctuation(const uint32_t *codes, Py_ssize_t start, Py_ssize_t end) noexcept:
    while start < end and codes[start] in (c'.', c'-', c'_', c'\'', 0x2013, 0x2014, 0x2019):  # – — ’
        start += 1
    return start == end
