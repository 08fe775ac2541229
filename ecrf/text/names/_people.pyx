# cython: binding=False, always_allow_keywords=False
"""Splits groups of people by the conventions in which lists are printed.

A group is cut at its commas into pieces. A piece is a list of `Word`s, and is either a whole name ("A. Smith",
"Smith AB") or half of an inverted one ("Smith", "A. B."). The convention of the list decides which, so "Smith AB,
Jones C", "Smith, A. B., & Jones, C." and "Smith, Ann, and Carl Jones" each give two people. Where punctuation and
capitals leave a choice, the model's classes of the words make it.
"""

from ecrf.text.names._pieces cimport cut_into_pieces
from ecrf.text.names._words cimport Word, get_class, get_word

from ecrf.text.names.judgements import is_middle_name
from ecrf.text.names.words import FAMILY, GIVEN

cdef frozenset KINSHIP_WORDS = frozenset("filho neto sobrinho júnior junior".split())  # end a Portuguese family name
cdef frozenset LINKS = frozenset("yie")  # as in "Ortega y Gasset"


def split_person(text):
    """Split the name of one person, given name first or last. No letters give {}."""
    cdef list words, pieces = cut_into_pieces(text), given = [], suffixes = []
    if not pieces:
        return {}
    for words in pieces[1:]:
        (suffixes if is_lone_suffix(words) else given).extend(words)
    name = build_inverted_name(pieces[0], given, None) if given else split_whole_name(pieces[0])
    if suffixes:
        name["suffix"] = first(suffixes).text
    return name


def read_groups(parts, bint has_strong_separators):
    """Return the people in the texts of a list's groups, each with its form.

    Where strong separators, semicolons or slashes, stand between people, a comma can only invert a name.
    """
    cdef list group, groups = [], people = []
    cdef bint are_short = True, are_pairs = True
    for part in parts:
        group = cut_into_pieces(part)
        if group:
            groups.append(group)
            are_short, are_pairs = are_short and len(group) <= 2, are_pairs and len(group) == 2
    for group in groups:
        read_group(group, people, (has_strong_separators and are_short) or (len(groups) > 1 and are_pairs))
    if are_reversed(people):
        return [({"family": name["given"], "given": name["family"]}, f"r{form[1]}") for name, form in people]
    return people


cdef inline Word first(list words):
    return <Word>words[0]


cdef inline Word last(list words):
    return <Word>words[len(words) - 1]


cdef inline Word nth(list words, Py_ssize_t index):
    return <Word>words[index]


cdef inline find_use(Word word):
    """Return the character of a word's class that gives its use in names."""
    return get_class(word)[1]


cdef join(list words):
    return first(words).text if len(words) == 1 else " ".join([(<Word>word).text for word in words])


cdef bint are_reversed(list people) except -1:
    """Whether a list puts family names first with nothing to show it but the names, as in "Schneider Anna"."""
    cdef bint has_clear_case = False
    cdef Word given, family
    for name, form in people:
        if form[0] != "w" or len(name) != 2 or "given" not in name:
            return False
        given, family = get_word(name["given"]), get_word(name["family"])
        if not (given.is_spelt_out and family.is_spelt_out) or find_use(given) in "GH" or find_use(family) in "FS":
            return False
        has_clear_case = has_clear_case or (find_use(given) in "FS" and find_use(family) == "G")
    return has_clear_case


cdef bint is_lone_suffix(list words) except -1:
    return len(words) == 1 and first(words).is_suffix


cdef bint is_all_initials(list words) except -1:
    """Whether a piece is the second half of "Smith, A. B.", "Smith, ABC" or "Berg, A. van den"."""
    cdef Word word
    if len(words) == 1 and first(words).size == 3 and first(words).is_upper:
        return True
    for word in words:
        if not (word.is_initial or word.is_particle or word.is_suffix):
            return False
    return first(words).is_initial


cdef bint has_final_initials(list words) except -1:
    """Whether a piece is a whole name like "Smith AB", "Pell JWK" or "Иванов А. П."."""
    cdef Word opening = first(words), final = last(words)
    if len(words) < 2 or (opening.is_initial and (opening.size == 1 or opening.has_stop)):
        return False
    if final.size == 3 and final.ends_in_stop and final.text[1].islower():  # "Wei Li." ends a sentence
        return not final.is_ascii
    if final.is_upper and final.is_alpha and final.size in (3, 4):
        return not nth(words, len(words) - 2).is_upper and not is_pronounceable(final.text)
    return final.is_initial


cdef bint is_pronounceable(capitals) except -1:
    """Whether three or four capitals are more likely a family name ("ROY", "LUNT") than initials ("JWK", "JAM")."""
    if len(capitals) == 3:
        return capitals[1] in "IOU" or capitals[1:] == "EE"  # few given names start with these
    return (capitals[1] in "IOU" and "J" not in capitals) or sum(map(capitals.count, "AEIOUY")) > 1


cdef bint is_lone_family(list words) except -1:
    """Whether a piece is one word, apart from particles and a suffix: "Smith", "van der Berg", "Smith Jr."."""
    cdef Py_ssize_t i, count = len(words) - last(words).is_suffix
    for i in range(count - 1):
        if not nth(words, i).is_particle_in_any_case:
            return False
    return count != 2 or first(words).text not in ("Ben", "Al")


cdef bint are_bare_families(list group) except -1:
    cdef list words
    for words in group:
        if len(words) != 1 or not first(words).is_alpha or first(words).is_upper or first(words).is_suffix:
            return False
    return True


cdef bint are_spelt_out(list group) except -1:
    """Whether each piece is two capitalised words, such as "Ann Smith"."""
    cdef list words
    for words in group:
        if len(words) != 2 or not (first(words).is_spelt_out and last(words).is_spelt_out):
            return False
    return True


cdef int read_group(list group, list people, bint commas_invert) except -1:
    """Append the people of a group to `people`. `commas_invert` says that commas in this list only invert names."""
    cdef Py_ssize_t i = 0, size = len(group)
    cdef list words
    whole, inverted = ("w1", "i1") if size == 1 else ("w2", "i2") if size == 2 else ("w3", "i3")
    if size % 2 and are_bare_families(group):  # "Smith, Jones, Brown"
        people.extend([(build_name(words, [], None), whole) for words in group])
        return 0
    if size > 2 and are_spelt_out(group):  # even "Di Wu, Le Song, Bin Yu"
        people.extend([({"family": last(words).text, "given": first(words).text}, whole) for words in group])
        return 0
    while i < size:
        words, previous = group[i], people[len(people) - 1][0] if people else ()
        i += 1
        if is_lone_suffix(words) and "family" in previous:
            previous["suffix"] = first(words).text
        elif i + 1 < size and first(group[i]).is_suffix and is_lone_family(words):  # "Smith, Jr., John"
            people.append((build_inverted_name(words + group[i], group[i + 1], None), inverted))
            i += 2
        elif i < size and is_inverted(words, group[i], commas_invert):
            people.append((build_inverted_name(words, group[i], None), inverted))
            i += 1
        elif size > 1 and first(words).is_initial and is_all_initials(words) and "given" in previous:
            previous["given"] += " " + join(words)  # "Smith, A., B."
        elif len(words) < 4:
            people.append((split_whole_name(words), whole))
        else:
            people.extend([(split_whole_name(name), whole) for name in split_run_on_names(words)])
    return 0


cdef bint is_inverted(list words, list following, bint commas_invert) except -1:
    """Whether two neighbouring pieces are one person's family and given names."""
    cdef Py_ssize_t i, size = len(words)
    cdef Word opening = first(words), final = last(words)
    if is_lone_suffix(following) or (size > 1 and opening.is_initial and not opening.is_particle_in_any_case):
        return False
    if final.is_suffix and size > 2 and has_final_initials(words[:size - 1]):  # "Harlan WT Jr"
        return False
    if has_final_initials(words) and final.text != "III":
        return False
    if is_all_initials(following):
        return True
    if is_lone_family(words):
        return size > 1 or not opening.has_stop
    for i in range(1, size - 1):
        if nth(words, i).has_stop:  # "Nadia R. Korvin"
            return False
    if len(following) == 1 or commas_invert or opening.is_lower or final.text.lower() in KINSHIP_WORDS:
        return True
    if last(following).is_particle or has_final_initials(following):
        return True
    if opening.is_upper and final.is_upper and not any([(<Word>word).is_upper for word in following]):
        return True
    if find_use(opening) in GIVEN or find_use(first(following)) not in GIVEN:
        return False
    return find_use(last(following)) in "GH" or find_use(opening) == "S"  # "García Márquez, Gabriel José"


cdef list split_run_on_names(list words):
    """Split a piece in which the commas between people are missing: "A. Smith B. Jones", "Smith A. Jones B."."""
    cdef bint initials_lead = first(words).is_initial
    cdef Py_ssize_t i, start = 0
    cdef list names = []
    if initials_lead != last(words).is_initial:
        for i in range(1, len(words)):
            if nth(words, i).is_initial == initials_lead != nth(words, i - 1).is_initial:
                names.append(words[start:i])
                start = i
    names.append(words[start:])
    return names


cdef dict build_inverted_name(list family, list given, Word outer_suffix):
    """Build a name from the two halves of an inverted one, moving any suffix and particles to their places."""
    cdef Word suffix = None
    if len(given) > 1 and last(given).is_suffix:
        given, suffix = given[:len(given) - 1], last(given)
    elif len(family) > 1 and last(family).is_suffix:
        family, suffix = family[:len(family) - 1], last(family)
    cdef Py_ssize_t end = len(given)
    while end > 1 and nth(given, end - 1).is_particle:  # "Beethoven, Ludwig van"
        end -= 1
    if end < len(given):
        family, given = given[end:] + family, given[:end]
    return build_name(family, given, suffix if outer_suffix is None else outer_suffix)


cdef dict split_whole_name(list words):
    """Split a name that has no comma into its family and given names."""
    cdef Py_ssize_t cut, size = len(words)
    cdef Word suffix = None
    if size == 2 and first(words).is_spelt_out and last(words).is_spelt_out and not last(words).is_suffix:
        return {"family": last(words).text, "given": first(words).text}
    if last(words).is_suffix and (size > 2 or (size == 2 and not last(words).is_upper)):
        words, suffix, size = words[:size - 1], last(words), size - 1
    if size == 1:
        text = first(words).text
        is_spelt = first(words).is_alpha or text.replace("-", "").replace("'", "").replace("’", "").isalpha()
        if suffix is None and (first(words).is_upper or not is_spelt):
            return {"literal": text}  # "UNESCO", "W3C"
        return build_name(words, [], suffix)
    if has_final_initials(words):
        cut = size - 1
        while cut > 1 and nth(words, cut - 1).is_initial:
            cut -= 1
        return build_inverted_name(words[:cut], words[cut:], suffix)
    cut = count_capital_family(words)
    if cut:
        return build_name(words[:cut], words[cut:], suffix)
    if size == 3 and last(words).text.endswith(("вич", "вна", "ична")):
        if not nth(words, 1).text.endswith(("вич", "вна", ".")):
            return build_name(words[:1], words[1:], suffix)  # family name, given name, patronymic
    cut = 0 if first(words).is_particle else find_family_start(words)
    return build_name(words[cut:], words[:cut], suffix)


cdef Py_ssize_t find_family_start(list words) except -1:
    """Return the index of the first word of the family name, in a name that starts with its given names."""
    cdef Py_ssize_t i, earliest = len(words) - 1, latest = earliest
    cdef Word word
    while earliest > 1:
        word = nth(words, earliest - 1)
        if word.is_initial and not word.is_particle_in_any_case:
            break
        earliest -= 1
    if earliest < latest and last(words).text.lower() in KINSHIP_WORDS:
        latest -= 1
    texts = [word.text for word in words] if earliest < latest else None
    for i in range(earliest, latest):
        word = nth(words, i)
        if word.is_lower or word.is_particle_in_any_case or nth(words, i + 1).text in LINKS:
            return i
        if is_in_capitals(word) and is_in_capitals(last(words)) and not is_in_capitals(first(words)):
            return i
        if not is_middle_name(texts, i):
            return i
    return latest


cdef bint is_in_capitals(Word word) except -1:
    if word.has_stop or not word.has_inner_capital:
        return word.size > 1 and not word.has_stop and word.is_upper
    return word.text.removeprefix("Mc").removeprefix("d'").isupper()


cdef Py_ssize_t count_capital_family(list words) except -1:
    """Return how many words a leading family name in capitals has, as in "de LA TOUR Agnès". "JWK Pell" has none."""
    cdef Py_ssize_t count = 0
    while count < len(words) and (is_in_capitals(nth(words, count)) or nth(words, count).is_particle):
        count += 1
    if count in (0, len(words)) or not is_in_capitals(nth(words, count - 1)) or is_in_capitals(last(words)):
        return 0
    letters = join(words[:count]).replace(" ", "")
    if len(letters) > 3:
        return count
    next_use = find_use(nth(words, count))
    if len(letters) == 3 and letters[1] in "AEIOUY" and next_use not in "FS":
        return count
    is_given = next_use in ("GHAE" if letters[1] in "IU" else "G")  # "LI Wei", but "MA Scott" has initials
    return count if is_given and find_use(get_word(letters.title())) in FAMILY + "AH" else 0


cdef dict build_name(list family, list given, Word suffix):
    """Build a name object. A full stop after the family name is dropped, unless that name has others."""
    joined = join(family)
    cdef dict name = {"family": joined.rstrip(".") if last(family).ends_in_stop and joined.count(".") == 1 else joined}
    if given:
        name["given"] = join(given)
    if suffix is not None:
        name["suffix"] = suffix.text
    return name
