# cython: binding=False, always_allow_keywords=False
"""The compiled loop that cuts a list of names into pieces and words."""

from cpython.mem cimport PyMem_Free
from libc.stdint cimport uint32_t

from ecrf.text._characters cimport PyUnicode_GetLength, PyUnicode_Substring, copy_codes
from ecrf.text.names._words cimport ALPHA, SPACE, WORD_LETTER, Word, find_traits, get_word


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
