# cython: binding=False, always_allow_keywords=False
"""Splits the commonest lists by their form, so that they pay little or nothing for the model.

Each `skip_` function returns where the thing that starts at `at` ends, or -1 if none starts there. The codes end in a
0, which stops every scan. The tests hold the equivalent regular expressions.
"""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport uint32_t
from libc.string cimport strchr

from ecrf.text._characters cimport (
    PyUnicode_GetLength,
    PyUnicode_ReadChar,
    PyUnicode_Substring,
    copy_codes,
    is_ascii_capital,
    is_ascii_letter,
    is_latin_capital,
    is_latin_small,
)
from ecrf.text.names._words cimport get_class, get_word

from ecrf.text.names.doubts import is_lone_person, is_long_family

# In these lists, a bar ends each choice.
cdef const char *PARTICLES = b"van |Van |von |Von |de |De |den |Den |der |Der |del |Del |da |Da |di |Di |du |Du |" \
    b"dos |Dos |la |La |le |Le |ten |ter |Al |El |"
cdef const char *CONJUNCTIONS = b"and |AND |& |und |et |"

cdef enum:
    MIN_NAME_LENGTH = 4  # as in "Li A" and "A.Li"

cdef enum Order:
    INITIALS_FIRST  # "C. Oake and B. J. van Ferro"
    INITIALS_LAST  # "Oake C, van Ferro BJ" or "Oake, C., & Ferro, B. J."
    FIRST_INVERTED  # "Oake, C., B. Ferro, and A. Lee"
    GIVEN_FIRST  # "Cara Oake and Ben T. Ferro"
    ONE_INVERTED  # "Ferro, Ben T."

cdef struct Person:
    Py_ssize_t family, family_end, given, given_end


def split_plain_list(text):
    """Split a list that keeps to one of the orders above, if its reading is beyond doubt. Empty for any other."""
    if " ." in text:
        text = text.replace(" .", ".")
    cdef Py_ssize_t size, whole = PyUnicode_GetLength(text)
    cdef uint32_t *codes = copy_codes(text)
    cdef Person *people = <Person *>PyMem_Malloc((whole // MIN_NAME_LENGTH + 1) * sizeof(Person))
    cdef list names
    try:
        if people == NULL:
            raise MemoryError
        while whole and codes[whole - 1] in (c' ', c',', c';', c':'):
            whole -= 1
        size = drop_ending(codes, drop_ending(codes, whole, b" et al|", 6), b" et al.|", 7)
        codes[size] = 0
        if size and codes[1] == c'.':
            names = split(text, codes, size, INITIALS_FIRST, people)
        else:
            names = split(text, codes, size, INITIALS_LAST, people) or split(text, codes, size, FIRST_INVERTED, people)
        if not names:
            return split(text, codes, size, ONE_INVERTED if is_inverted(codes) else GIVEN_FIRST, people)
        if len(names) > 1 or people.given_end - people.given == 1 or size < whole or has_code(codes, 0, size, c','):
            return names
        return names if is_lone_person(PyUnicode_Substring(text, 0, size), names[0]) else []
    finally:
        PyMem_Free(codes)
        PyMem_Free(people)


cdef Py_ssize_t drop_ending(const uint32_t *codes, Py_ssize_t size, const char *ending, Py_ssize_t length) noexcept:
    """Return the size of a text without an ending, which is one choice of that length."""
    return size - length if size >= length and skip_any(codes, size - length, ending) >= 0 else size


cdef list split(text, const uint32_t *codes, Py_ssize_t size, Order order, Person *people):
    """Return the names of a list in one order, or none. `people` is room for their places."""
    cdef Py_ssize_t index, at = 0, count = 0
    cdef Person *person
    cdef list names = []
    while 0 <= at < size:
        at = read_person(codes, at, size, order, people + count)
        count += 1
    if at < 0 or count == 0:
        return names
    if order == INITIALS_LAST and not has_code(codes, people.given, people.given_end, c'.'):
        person = people + count - 1  # The stop of "Smith AB, Jones C." ends the sentence.
        person.given_end -= codes[person.given_end - 1] == c'.'
    for index in range(count):
        person = people + index
        family = PyUnicode_Substring(text, person.family, person.family_end)
        if order == INITIALS_LAST:
            if has_code(codes, person.family, person.family_end, c' ') and not is_long_family(family, index == 0):
                return []
        elif order in (GIVEN_FIRST, ONE_INVERTED):
            if not is_sure_person(PyUnicode_Substring(text, person.given, skip_spelt_out(codes, person.given)), family):
                return []
        names.append({"family": family, "given": PyUnicode_Substring(text, person.given, person.given_end)})
    return names


cdef bint has_code(const uint32_t *codes, Py_ssize_t start, Py_ssize_t end, uint32_t code) noexcept:
    while start < end and codes[start] != code:
        start += 1
    return start < end


cdef bint is_sure_person(given, family) except -1:
    """Whether the classes of two words are those of a given and a family name, and of nothing else."""
    if not is_class_among(get_class(get_word(given)), b"GH", b"ONW"):
        return False
    last = get_class(get_word(family))
    return is_class_among(last, b"EFSf", b"ONW") or is_class_among(last, b"?", b"23")


cdef bint is_class_among(word_class, const char *uses, const char *barred) except -1:
    """Whether a class is of a capitalised word, with one of some uses in names, and none of some other uses."""
    if <uint32_t>PyUnicode_ReadChar(word_class, 0) != c'C':
        return False
    cdef int use = <int>PyUnicode_ReadChar(word_class, 1), other = <int>PyUnicode_ReadChar(word_class, 2)
    return strchr(uses, use) != NULL and strchr(barred, other) == NULL


cdef Py_ssize_t read_person(const uint32_t *codes, Py_ssize_t at, Py_ssize_t size, Order order,
                            Person *person) noexcept:
    """Read one name and its separator, and return their end or -1."""
    if order == INITIALS_LAST:
        return read_initials_last(codes, at, size, person)
    if order == GIVEN_FIRST:
        return read_given_first(codes, at, size, person)
    if order == ONE_INVERTED:
        return read_one_inverted(codes, size, person)
    if order == FIRST_INVERTED and at == 0:
        return read_inverted(codes, person)
    return read_initials_first(codes, at, size, person)


cdef Py_ssize_t read_given_first(const uint32_t *codes, Py_ssize_t at, Py_ssize_t size, Person *person) noexcept:
    """Read "Ben T. Ferro" and its separator, and return their end or -1."""
    person.given, person.given_end = at, skip_given(codes, at)
    if person.given_end < 0 or codes[person.given_end] != c' ':
        return -1
    person.family = person.given_end + 1
    person.family_end = skip_spelt_out(codes, person.family)
    return skip_separator(codes, person.family_end, size)


cdef Py_ssize_t read_one_inverted(const uint32_t *codes, Py_ssize_t size, Person *person) noexcept:
    """Read a whole list like "Ferro, Ben T.", and return its end or -1."""
    person.family, person.family_end = 0, skip_spelt_out(codes, 0)
    person.given = person.family_end + 2
    person.given_end = skip_given(codes, person.given)
    return size if person.given_end >= 0 and person.given_end + (codes[person.given_end] == c'.') == size else -1


cdef bint is_inverted(const uint32_t *codes) noexcept:
    return skip_any(codes, skip_spelt_out(codes, 0), b", |") >= 0


cdef Py_ssize_t read_initials_first(const uint32_t *codes, Py_ssize_t at, Py_ssize_t size, Person *person) noexcept:
    """Read "B. J. van Ferro" and its separator, and return their end or -1."""
    person.given, person.given_end = at, skip_dotted(codes, at)
    if person.given_end < 0:
        return -1
    person.family = person.given_end + (codes[person.given_end] == c' ')
    person.family_end = skip_word(codes, skip_particles(codes, person.family))
    return skip_separator(codes, person.family_end, size)


cdef Py_ssize_t read_initials_last(const uint32_t *codes, Py_ssize_t at, Py_ssize_t size, Person *person) noexcept:
    """Read "Ruiz Ferro, B. J." or "Ferro BJ" and its separator, and return their end or -1."""
    cdef Py_ssize_t way, end = skip_word(codes, skip_particles(codes, at))
    cdef Py_ssize_t ends[4]
    if end < 0:
        return -1
    if codes[end] == c' ' and is_ascii_capital(codes[end + 1]):
        if is_latin_small(codes[end + 2]) and is_latin_small(codes[end + 3]):
            end = max(end, skip_word(codes, end + 1))
    person.family, person.family_end = at, end
    at = end + (codes[end] == c',')
    person.given = at = at + (codes[at] == c' ')
    if at == end:
        return -1
    ends[0], ends[1] = skip_dotted(codes, at), skip_spaced(codes, at)
    ends[2], ends[3] = skip_four_initials(codes, at), skip_capitals(codes, at)
    for way in range(4):
        person.given_end, end = ends[way], skip_separator(codes, ends[way], size)
        if end >= 0:
            return end
    return -1


cdef Py_ssize_t read_inverted(const uint32_t *codes, Person *person) noexcept:
    """Read "Oake, C." and its separator, if an initial follows, and return their end or -1."""
    person.family, person.family_end = 0, skip_word(codes, skip_particles(codes, 0))
    person.given = skip_any(codes, person.family_end, b", |")
    person.given_end = skip_dotted(codes, person.given) if person.given >= 0 else -1
    cdef Py_ssize_t end = skip_any(codes, person.given_end, b", and |, & | and | & |, |")
    return end if end >= 0 and codes[end] and codes[end + 1] == c'.' else -1


cdef Py_ssize_t skip_any(const uint32_t *codes, Py_ssize_t at, const char *choices) noexcept:
    """Skip the first of the choices that fits. An `at` of -1 is passed on."""
    cdef Py_ssize_t count
    while at >= 0 and choices[0]:
        count = 0
        while choices[count] != c'|' and codes[at + count] == <uint32_t>choices[count]:
            count += 1
        if choices[count] == c'|':
            return at + count
        choices = strchr(choices, c'|') + 1
    return -1


cdef Py_ssize_t skip_particles(const uint32_t *codes, Py_ssize_t at) noexcept:
    """Skip any number of particles, each of which has a word after it and no initial."""
    cdef Py_ssize_t end
    while codes[at] and codes[at + 1] and codes[at + 2] and (codes[at + 2] == c' ' or codes[at + 3] == c' '):
        end = skip_any(codes, at, PARTICLES)
        if end < 0 or not codes[end] or not is_latin_small(codes[end + 1]):
            break
        at = end
    return at


cdef Py_ssize_t skip_word(const uint32_t *codes, Py_ssize_t at) noexcept:
    """Skip a capitalised word that is no suffix, and names no team."""
    cdef Py_ssize_t end = at
    if not is_latin_capital(codes[at]) and codes[at] not in (0x10C, 0x141, 0x158, 0x15A, 0x15E, 0x160, 0x17B, 0x17D):
        return -1  # Those others are Č to Ž.
    while codes[end] == c'I':
        end += 1
    if codes[at] in (c'J', c'S') and codes[at + 1] in (c'r', c'R'):
        end += 2
    if (end > at and not is_letter(codes[end])) or skip_any(codes, at, b"Collab|Group|Team|") >= 0:
        return -1
    end = at + 1
    while is_letter(codes[end]) or codes[end] in (c'\'', c'-', 0x2010, 0x2019):
        end += 1
    return end if end > at + 1 else -1


cdef Py_ssize_t skip_spelt_out(const uint32_t *codes, Py_ssize_t at) noexcept:
    """Skip a capital and two or more small letters."""
    cdef Py_ssize_t end = at + 1
    if not is_latin_capital(codes[at]):
        return -1
    while is_latin_small(codes[end]):
        end += 1
    return end if end > at + 2 else -1


cdef Py_ssize_t skip_given(const uint32_t *codes, Py_ssize_t at) noexcept:
    """Skip a given name and any initials after it: "Ben", "Ben T. J."."""
    at = skip_spelt_out(codes, at)
    while at >= 0 and codes[at] == c' ' and is_ascii_capital(codes[at + 1]) and codes[at + 2] == c'.':
        at += 3
    return at


cdef Py_ssize_t skip_dotted(const uint32_t *codes, Py_ssize_t at) noexcept:
    """Skip initials with stops: "B.", "B. J.", "B.-J.", "B. -J."."""
    cdef Py_ssize_t end = -1
    while is_latin_capital(codes[at]) and codes[at + 1] == c'.':
        end = at + 2
        at = end + (codes[end] == c' ')
        at += codes[at] == c'-'
    return end


cdef Py_ssize_t skip_spaced(const uint32_t *codes, Py_ssize_t at) noexcept:
    """Skip several initials with spaces or hyphens between them: "B J", "B-J"."""
    cdef Py_ssize_t end = at + 1
    if not is_ascii_capital(codes[at]):
        return -1
    while codes[end] in (c' ', c'-') and is_ascii_capital(codes[end + 1]):
        end += 2
    return end if end > at + 1 else -1


cdef Py_ssize_t skip_four_initials(const uint32_t *codes, Py_ssize_t at) noexcept:
    """Skip four capitals that cannot be pronounced, as "BJMA" cannot."""
    cdef Py_ssize_t count
    for count in range(4):
        if not is_ascii_capital(codes[at + count]):
            return -1
    return -1 if is_vowel(codes[at + 1]) or (is_vowel(codes[at + 2]) and is_vowel(codes[at + 3])) else at + 4


cdef Py_ssize_t skip_capitals(const uint32_t *codes, Py_ssize_t at) noexcept:
    """Skip one to three capitals."""
    cdef Py_ssize_t end = at
    while end < at + 3 and is_latin_capital(codes[end]):
        end += 1
    return end if end > at else -1


cdef Py_ssize_t skip_separator(const uint32_t *codes, Py_ssize_t at, Py_ssize_t size) noexcept:
    """Skip what follows a name: a comma or semicolon, a conjunction, both, or the list's end. -1 is passed on."""
    if at < 0:
        return -1
    if at + (codes[at] == c'.') == size:
        return size
    cdef Py_ssize_t mark = at + (codes[at] == c' '), end = mark
    cdef bint is_marked = codes[mark] in (c',', c';')
    if is_marked:
        end = mark + 1 + (codes[mark + 1] == c' ')
    if end == at or skip_any(codes, end, b"et al|") >= 0:
        return -1
    return max(skip_any(codes, end, CONJUNCTIONS), end if is_marked else -1)


cdef inline bint is_letter(uint32_t code) noexcept:
    return is_ascii_letter(code) or 0xC0 <= code <= 0x17E  # À to ž


cdef inline bint is_vowel(uint32_t code) noexcept:
    return code in (c'A', c'E', c'I', c'O', c'U', c'Y')
