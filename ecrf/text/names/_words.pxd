cimport cython
from libc.stdint cimport uint32_t

cdef enum:  # the traits of a character, as `str` and `re` see them
    ALPHA = 1
    UPPER = 2
    LOWER = 4
    TITLE = 8
    DIGIT = 16
    SPACE = 32
    WORD_LETTER = 64  # [^\W\d_]
    KNOWN = 128


@cython.final
@cython.no_gc
cdef class Word:
    cdef readonly object text
    cdef readonly Py_ssize_t size
    cdef readonly bint is_ascii, is_alpha, is_upper, is_lower, has_digit, has_stop, has_inner_capital, ends_in_stop
    cdef readonly bint is_spelt_out  # one Latin capital and then small letters
    cdef readonly bint is_initial, is_suffix, is_particle, is_particle_in_any_case
    cdef object word_class  # None until it is needed


cdef int find_traits(uint32_t code) except -1
cdef Word get_word(text)
cdef get_class(Word word)
