# cython: binding=False, always_allow_keywords=False
"""Reads the spelling of a word in one pass, and sorts the word into one of the classes that `words` describes."""

cimport cython
from cpython.dict cimport PyDict_Clear, PyDict_GetItemWithError, PyDict_Size
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_InternFromString
from libc.stdint cimport uint8_t, uint32_t

from ecrf.text._characters cimport PyUnicode_GetLength, PyUnicode_ReadChar, copy_codes, is_latin_capital, is_latin_small
from ecrf.text.names._lexicon cimport Lexicon

from ecrf.text.folding import fold
from ecrf.text.names.model import LETTER_SCALE, MEMO_SIZE, get_model, tie_to_model
from ecrf.text.names.words import PARTICLES, SUFFIXES

cdef enum:
    N_TABLED = 0x10000  # characters

cdef uint8_t TRAITS[N_TABLED]  # filled at each character's first sight
cdef Py_ssize_t MAX_REMEMBERED = MEMO_SIZE, LONGEST_PARTICLE = max(map(len, PARTICLES))
cdef double SCALE = LETTER_SCALE
cdef dict remembered = tie_to_model({})


cdef int find_traits(uint32_t code) except -1:
    if code < N_TABLED and TRAITS[code]:
        return TRAITS[code]
    character = chr(<object>code)
    cdef int traits = (
        KNOWN + ALPHA * character.isalpha() + UPPER * character.isupper() + LOWER * character.islower()
        + TITLE * (character.istitle() and not character.isupper()) + DIGIT * character.isdigit()
        + SPACE * character.isspace() + WORD_LETTER * (character.isalnum() and not character.isdecimal())
    )
    if code < N_TABLED:
        TRAITS[code] = <uint8_t>traits
    return traits


@cython.final
@cython.no_gc
cdef class Word:
    """A word, and what the rules of names ask of its spelling. `find_word` makes one."""


cdef Word get_word(text):
    cdef PyObject *known = PyDict_GetItemWithError(remembered, text)
    if known:
        return <Word>known
    cdef Word word = Word.__new__(Word)
    word.text, word.size = text, PyUnicode_GetLength(text)
    cdef uint32_t *codes = copy_codes(text)
    try:
        read_spelling(word, codes)
    finally:
        PyMem_Free(codes)
    if PyDict_Size(remembered) >= MAX_REMEMBERED:
        PyDict_Clear(remembered)
    remembered[text] = word
    return word


cdef int read_spelling(Word word, const uint32_t *codes) except -1:
    cdef int traits, of_all = ALPHA, of_any = 0
    cdef Py_ssize_t at, run = 0, longest = 0  # of letters
    cdef bint has_apostrophe = False
    word.is_ascii = True
    word.is_spelt_out = word.size > 1 and is_latin_capital(codes[0])
    for at in range(word.size):
        traits = find_traits(codes[at])
        of_all, of_any = of_all & traits, of_any | traits
        run = run + 1 if traits & WORD_LETTER else 0
        longest = max(longest, run)
        word.is_ascii &= codes[at] < 0x80
        word.has_stop |= codes[at] == c'.'
        has_apostrophe |= codes[at] in (c'\'', 0x2019)
        if at:
            word.has_inner_capital |= traits & (UPPER | TITLE) != 0
            word.is_spelt_out &= is_latin_small(codes[at])
    word.is_alpha, word.has_digit = word.size > 0 and of_all != 0, of_any & DIGIT != 0
    word.is_upper, word.is_lower = of_any & (UPPER | LOWER | TITLE) == UPPER, of_any & (UPPER | LOWER | TITLE) == LOWER
    word.ends_in_stop = word.size > 0 and codes[word.size - 1] == c'.'
    word.is_suffix = word.text in SUFFIXES
    word.is_particle_in_any_case = word.size <= LONGEST_PARTICLE and word.text.lower() in PARTICLES
    word.is_particle = word.is_particle_in_any_case and word.is_lower
    at = 0
    while codes[at] == c'-':
        at += 1
    if word.is_alpha:
        word.is_initial = word.size <= 2 and word.is_upper
    elif find_traits(codes[at]) & UPPER and not (word.is_suffix or has_apostrophe or word.text == "St."):
        word.is_initial = longest == 1 or (longest == 2 and (word.has_stop or word.is_upper))
    return 0


def find_word(text):
    """Return the `Word` of a text. It is shared."""
    return get_word(text)


def is_initial(text):
    """Whether a word is one or more initials: "J", "J.", "JW", "J.-P.", "Yu." or "Y.-j.", but not "LEE" or "Li"."""
    return get_word(text).is_initial


def classify(text):
    """Return a word's class."""
    return get_class(get_word(text))


def classify_all(text):
    """Return the class of each word of a text."""
    return tuple([get_class(get_word(each)) for each in text.split()])


cdef get_class(Word word):
    if word.word_class is None:
        word.word_class = find_class(word if word.is_alpha else get_word(word.text.strip('()[],;:*†‡"“”')))
    return word.word_class


cdef find_class(Word word):
    text = word.text
    if word.is_particle:
        return f"l=-{text}"
    if word.has_stop and not word.is_initial and text[1:2] == "." and text[0].isupper():  # "A.B.Oake"
        return "I--"
    cdef char shape = find_shape(word)
    if word.is_suffix or word.has_digit or (word.is_initial and len(text.rstrip(".")) == 1):
        return spell_class(shape, c'-', c'-')
    uses = find_uses(word)
    cdef char name = <char>PyUnicode_ReadChar(uses, 0), other = <char>PyUnicode_ReadChar(uses, 1)
    if shape in (c'I', c'i'):  # "AG" and "U.S." may be more than initials
        return spell_class(shape, c'-', c'o' if other in (c'O', c'N') else c'-')
    if shape == c'C' and word.size == 2 and name != c'-':  # "Sá" is not "SA"
        return spell_class(shape, name, c'-')
    if shape == c'l' and word.size <= 3 and other in (c'O', c'N'):
        return f"l=O{text}"
    return spell_class(shape, name, other)


cdef spell_class(char shape, char name, char other):
    """Return a class as an interned string, which is quick to compare as a key."""
    cdef char[4] spelling = [shape, name, other, 0]
    return PyUnicode_InternFromString(spelling)


cdef char find_shape(Word word) except 0:
    if word.is_suffix:
        return c'J'
    if word.has_digit:
        return c'9'
    if word.is_initial and word.text[1:] not in ("f.", ".g."):  # "Cf." and "E.g." are not like "Th." and "Y.-j."
        return c'I' if word.has_stop else c'i'
    if word.is_particle_in_any_case:
        return c'P'
    if word.is_upper:
        return c'T' if word.size == 3 else c'U'
    if word.ends_in_stop:
        return c'.'
    if word.is_lower:
        return c'l'
    return c'M' if word.is_alpha and word.has_inner_capital and not word.text.startswith(("Mc", "Mac")) else c'C'


cdef find_uses(Word word):
    """Return the last two characters of a class. A compound that is not listed goes by its longest part."""
    if word.size and <uint32_t>PyUnicode_ReadChar(word.text, 0) >= 0x530:  # the model knows no script after Cyrillic
        return "?0"
    cdef Lexicon lexicon = get_model().lexicon
    folded = word.text.lower() if word.is_alpha and word.is_ascii else fold(word.text)
    if " " in folded:
        uses = lexicon.look_up(folded.replace(" ", ""))
        if uses:
            return uses
        folded = max(folded.split(), key=count_bytes)
    cdef Py_ssize_t size
    cdef const char *spelling = PyUnicode_AsUTF8AndSize(folded, &size)
    return lexicon.find_class(spelling, size) or find_unlisted_uses(lexicon.sum_runs(spelling, size) / SCALE)


cdef find_unlisted_uses(double log_odds):
    """Grade the log-odds, from its letters alone, that a word is an ordinary word and not a name."""
    return "?0" if log_odds < -1.5 else "?1" if log_odds < 0.5 else "?2" if log_odds < 2.5 else "?3"


def count_bytes(text):
    return len(text.encode())
