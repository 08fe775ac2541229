# cython: binding=False, always_allow_keywords=False
"""The compiled reader of lists in which every name is a family name and initials.

Each `skip_` function returns where the thing that starts at `at` ends, or -1 if none starts there. The codes end in a
0, which stops every scan. The tests hold the equivalent regular expressions.
"""

from cpython.mem cimport PyMem_Free
from libc.stdint cimport uint32_t
from libc.string cimport strchr

from ecrf.text._characters cimport (
    PyUnicode_GetLength,
    PyUnicode_Substring,
    copy_codes,
    is_ascii_capital,
    is_ascii_letter,
)

# In these lists, a bar ends each choice.
cdef const char *PARTICLES = b"van |Van |von |Von |de |De |den |Den |der |Der |del |Del |da |Da |di |Di |du |Du |" \
    b"dos |Dos |la |La |le |Le |ten |ter |Al |El |"
cdef const char *CONJUNCTIONS = b"and |AND |& |und |et |"

cdef enum Order:
    INITIALS_FIRST  # "C. Oake and B. J. van Ferro"
    INITIALS_LAST  # "Oake C, van Ferro BJ" or "Oake, C., & Ferro, B. J."
    FIRST_INVERTED  # "Oake, C., B. Ferro, and A. Lee"

cdef struct Person:
    Py_ssize_t family, family_end, given, given_end


def split_initialled_list(text, is_long_family):
    """Split a list that keeps to one of the orders above. Empty for any other.

    Where initials follow several words, `is_long_family(words, is_first_name)` must confirm them as one family name.
    """
    cdef uint32_t *codes = copy_codes(text)
    try:
        if codes[0] and codes[1] == c'.':
            return split(text, codes, INITIALS_FIRST)
        names = split(text, codes, INITIALS_LAST)
        if not names:
            return split(text, codes, FIRST_INVERTED)
    finally:
        PyMem_Free(codes)
    for name in names:
        if " " in name["family"] and not is_long_family(name["family"], name is names[0]):
            return []
    last = names[len(names) - 1]
    if "." in last["given"] and "." not in names[0]["given"]:  # the stop of "Smith AB, Jones C." ends the sentence
        last["given"] = last["given"].removesuffix(".")
    return names


cdef list split(text, const uint32_t *codes, Order order):
    cdef Py_ssize_t at = 0, size = PyUnicode_GetLength(text)
    cdef Person person = Person(0, 0, 0, 0)
    cdef list names = []
    while at < size:
        if order == INITIALS_LAST:
            at = read_initials_last(codes, at, size, &person)
        elif order == FIRST_INVERTED and at == 0:
            at = read_inverted(codes, &person)
        else:
            at = read_initials_first(codes, at, size, &person)
        if at < 0:
            return []
        family = PyUnicode_Substring(text, person.family, person.family_end)
        names.append({"family": family, "given": PyUnicode_Substring(text, person.given, person.given_end)})
    return names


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
        if is_small(codes[end + 2]) and is_small(codes[end + 3]):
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
        if end < 0 or not codes[end] or not is_small(codes[end + 1]):
            break
        at = end
    return at


cdef Py_ssize_t skip_word(const uint32_t *codes, Py_ssize_t at) noexcept:
    """Skip a capitalised word that is no suffix, and names no team."""
    cdef Py_ssize_t end = at
    if not (is_capital(codes[at]) or codes[at] in (0x10C, 0x141, 0x158, 0x15A, 0x15E, 0x160, 0x17B, 0x17D)):  # Č to Ž
        return -1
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


cdef Py_ssize_t skip_dotted(const uint32_t *codes, Py_ssize_t at) noexcept:
    """Skip initials with stops: "B.", "B. J.", "B.-J.", "B. -J."."""
    cdef Py_ssize_t end = -1
    while is_capital(codes[at]) and codes[at + 1] == c'.':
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
    while end < at + 3 and is_capital(codes[end]):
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


cdef inline bint is_capital(uint32_t code) noexcept:
    return is_ascii_capital(code) or 0xC0 <= code <= 0xDE  # to Þ


cdef inline bint is_small(uint32_t code) noexcept:
    return c'a' <= code <= c'z' or 0xDF <= code <= 0xFF  # ß to ÿ


cdef inline bint is_letter(uint32_t code) noexcept:
    return is_ascii_letter(code) or 0xC0 <= code <= 0x17E  # À to ž


cdef inline bint is_vowel(uint32_t code) noexcept:
    return code in (c'A', c'E', c'I', c'O', c'U', c'Y')
