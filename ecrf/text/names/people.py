"""Splits a list of people by the conventions in which lists are printed.

A list is cut at its conjunctions into groups, and each group at its commas into pieces. A piece is a list of words, and
is either a whole name ("A. Smith", "Smith AB") or half of an inverted one ("Smith", "A. B."). The convention of the
list decides which, so "Smith AB, Jones C", "Smith, A. B., & Jones, C." and "Smith, Ann, and Carl Jones" each give two
people. Where punctuation and capitals leave a choice, the model's classes of the words make it.
"""

from itertools import filterfalse

from ecrf.text.names._pieces import split_pieces
from ecrf.text.names.judgements import is_middle_name
from ecrf.text.names.words import FAMILY, GIVEN, PARTICLES, SUFFIXES, classify, is_initial
from ecrf.text.patterns import lazy, word_set

Name = dict[str, str]  # family, given, suffix; or literal
# A name and its form: "w" if it was printed whole, "i" if inverted with a comma or "r" if without one, and then the
# number of pieces in its group.
Person = tuple[Name, str]

_ATTACHMENTS = PARTICLES | SUFFIXES
_KINSHIP_WORDS = word_set("filho neto sobrinho júnior junior")  # part of a Portuguese family name
# The lookahead lists the possible first characters, so that a search skips others quickly.
_CONJUNCTION = lazy(
    r"(?=[;&/|•…،؛. Aadeouvwитκ])(?:[;&/|•…،؛]|\. ?\. ?\.| [-–—·] |(?<=[a-zß-ÿ]{3})\. (?=[A-ZÀ-Þ][\w'-]++,)|"
    r"(?<![\w'’-])(?:and|And|AND|und|with|et|och|og|en|dan|и|та|και|ve|u\.)(?![\w'’-]))"
)
_SEPARATED_BY_STOPS = lazy(r"[^ ,]++, [A-Z]{2,3}\. [^ ,]++, [A-Z]")  # "Ferris, JN. Aldag, JM. Young, L."
_GIVEN_IN_BRACKETS = lazy(r" ?\(([^(),]{1,30})\),?")  # "Marais (Jean-Luc), Tour (Anne)"
_SHORT_CONJUNCTION = lazy(r" [yeia] ")
_STOP_WITHOUT_SPACE = lazy(r"\.(?=[^\W\d_]{2}|[^\W\d_]['’])(?![^\W\d_]{2}\.)")  # as in "K.L.Marrow"
_SPELT_OUT = lazy(r"[A-ZÀ-Þ][a-zß-ÿ]++ [A-ZÀ-Þ][a-zß-ÿ]++")


def split_person(text: str) -> Name:
    """Split the name of one person, given name first or last. No letters give {}."""
    pieces = _split_pieces(text)
    if not pieces:
        return {}
    suffixes = [piece for piece in pieces[1:] if piece[0] in SUFFIXES and len(piece) == 1]
    first, *rest = [pieces[0]] + [piece for piece in pieces[1:] if piece not in suffixes]
    name = _build_inverted_name(first, [word for piece in rest for word in piece]) if rest else _split_whole_name(first)
    if suffixes:
        name["suffix"] = suffixes[0][0]
    return name


def split_people(text: str) -> list[Person]:
    """Split a list that has only people."""
    if "(" in text and "," not in text.partition("(")[0]:
        text = _GIVEN_IN_BRACKETS.sub(r", \1;", text)
    elif _SEPARATED_BY_STOPS.match(text):
        text = text.replace(". ", "; ")
    parts = _CONJUNCTION.split(text)
    if _SHORT_CONJUNCTION.search(text):
        parts = [half for part in parts for half in _cut_at_short_conjunction(part)]
    groups = [pieces for part in parts if (pieces := _split_pieces(part))]
    # Where semicolons or slashes separate people, a comma can only invert a name.
    sizes = set(map(len, groups))
    commas_invert = ((";" in text or "/" in text) and sizes <= {1, 2}) or (len(groups) > 1 and sizes == {2})
    people: list[Person] = []
    for group in groups:
        _read_group(group, people, commas_invert)
    if _are_reversed(people):
        return [({"family": name["given"], "given": name["family"]}, f"r{form[1]}") for name, form in people]
    return people


def _are_reversed(people: list[Person]) -> bool:
    """Whether a list puts family names first with nothing to show it but the names, as in "Schneider Anna"."""
    has_clear_case = False
    for name, form in people:
        given = name.get("given", "")
        if form[0] != "w" or len(name) != 2 or not _is_spelt_out([given, name["family"]]):
            return False
        first, last = classify(given)[1], classify(name["family"])[1]
        if first in "GH" or last in "FS":
            return False
        has_clear_case = has_clear_case or (first in "FS" and last == "G")
    return has_clear_case


def _cut_at_short_conjunction(text: str) -> list[str]:
    """Split at "y", "e", "i" or "a" between two whole names, but not inside "Ortega y Gasset"."""
    parts, start, previous = [], 0, 0
    for match in _SHORT_CONJUNCTION.finditer(text):
        left = text[previous : match.start()]
        right = text[match.end() : match.end() + 60].replace(",", " ").split()
        if len(right) > 1 and ("," in left or len(left.split()) > 1):
            parts.append(text[start : match.start()])
            start = match.end()
        previous = match.end()
    return [*parts, text[start:]]


def _split_pieces(text: str) -> list[list[str]]:
    """Split `text` at its commas into lists of words, without stray punctuation."""
    pieces = split_pieces(_STOP_WITHOUT_SPACE.sub(". ", text) if "." in text else text)
    for words in pieces:
        last = words[-1]
        if last[-1] == "." and len(last) > 3 and last[:-1].replace("-", "").isalpha() and last[-3] != "-":
            words[-1] = last[:-1]  # the sentence's full stop
    return pieces


def _is_all_initials(words: list[str]) -> bool:
    """Whether a piece is the second half of "Smith, A. B.", "Smith, ABC" or "Berg, A. van den"."""
    if len(words) == 1 and len(words[0]) == 3 and words[0].isupper():
        return True
    return bool(words) and is_initial(words[0]) and _ATTACHMENTS.issuperset(filterfalse(is_initial, words))


def _has_final_initials(words: list[str]) -> bool:
    """Whether a piece is a whole name like "Smith AB", "Pell JWK" or "Иванов А. П."."""
    last = words[-1]
    if len(words) < 2 or (is_initial(words[0]) and (len(words[0]) == 1 or "." in words[0])):
        return False
    if len(last) == 3 and last[2] == "." and last[1].islower():  # "Wei Li." ends a sentence
        return not last.isascii()
    if last.isupper() and last.isalpha() and len(last) in (3, 4):
        return not words[-2].isupper() and not _is_pronounceable(last)
    return is_initial(last)


def _is_pronounceable(capitals: str) -> bool:
    """Whether three or four capitals are more likely a family name ("ROY", "LUNT") than initials ("JWK", "JAM")."""
    if len(capitals) == 3:
        return capitals[1] in "IOU" or capitals[1:] == "EE"  # few given names start with these
    return (capitals[1] in "IOU" and "J" not in capitals) or sum(letter in "AEIOUY" for letter in capitals) > 1


def _is_lone_family(words: list[str]) -> bool:
    """Whether a piece is one word, apart from particles and a suffix: "Smith", "van der Berg", "Smith Jr."."""
    if words[-1] in SUFFIXES:
        words = words[:-1]
    return PARTICLES.issuperset(map(str.lower, words[:-1])) and (len(words) != 2 or words[0] not in ("Ben", "Al"))


def _is_bare_family(words: list[str]) -> bool:
    return len(words) == 1 and words[0].isalpha() and not words[0].isupper() and words[0] not in SUFFIXES


def _is_spelt_out(words: list[str]) -> bool:
    """Whether a piece is two capitalised words, such as "Ann Smith"."""
    return len(words) == 2 and _SPELT_OUT.fullmatch(f"{words[0]} {words[1]}") is not None


def _read_group(group: list[list[str]], people: list[Person], commas_invert: bool) -> None:
    """Append the people of a group to `people`. `commas_invert` says that commas in this list only invert names."""
    whole, inverted = ("w1", "i1") if len(group) == 1 else ("w2", "i2") if len(group) == 2 else ("w3", "i3")
    if len(group) % 2 and all(map(_is_bare_family, group)):
        people += [(_build_name(words, [], ""), whole) for words in group]  # "Smith, Jones, Brown"
        return
    if len(group) > 2 and all(map(_is_spelt_out, group)):  # even "Di Wu, Le Song, Bin Yu"
        people += [({"family": family, "given": given}, whole) for given, family in group]
        return
    i = 0
    while i < len(group):
        words, last = group[i], people[-1][0] if people else {}
        i += 1
        if len(words) == 1 and words[0] in SUFFIXES and "family" in last:
            last["suffix"] = words[0]
        elif i + 1 < len(group) and group[i][0] in SUFFIXES and _is_lone_family(words):  # "Smith, Jr., John"
            people.append((_build_inverted_name(words + group[i], group[i + 1]), inverted))
            i += 2
        elif i < len(group) and _is_inverted(words, group[i], commas_invert):
            people.append((_build_inverted_name(words, group[i]), inverted))
            i += 1
        elif "given" in last and len(group) > 1 and is_initial(words[0]) and _is_all_initials(words):
            last["given"] += " " + " ".join(words)  # "Smith, A., B."
        elif len(words) < 4:
            people.append((_split_whole_name(words), whole))
        else:
            people += [(_split_whole_name(name), whole) for name in _split_run_on_names(words)]


def _is_inverted(words: list[str], following: list[str], commas_invert: bool) -> bool:
    """Whether two neighbouring pieces are one person's family and given names."""
    if len(following) == 1 and following[0] in SUFFIXES:
        return False
    if len(words) > 1 and is_initial(words[0]) and words[0].lower() not in PARTICLES:
        return False
    if words[-1] in SUFFIXES and len(words) > 2 and _has_final_initials(words[:-1]):  # "Harlan WT Jr"
        return False
    if words[-1] != "III" and _has_final_initials(words):
        return False
    if _is_all_initials(following):
        return True
    if _is_lone_family(words):
        return len(words) > 1 or "." not in words[0]
    if "." in "".join(words[1:-1]):  # "Nadia R. Korvin"
        return False
    if len(following) == 1 or commas_invert or words[0].islower() or words[-1].lower() in _KINSHIP_WORDS:
        return True
    if following[-1] in PARTICLES or _has_final_initials(following):
        return True
    if words[0].isupper() and words[-1].isupper() and not any(word.isupper() for word in following):
        return True
    first, last = classify(words[0])[1], classify(following[-1])[1]  # "García Márquez, Gabriel José" is one person
    return first not in GIVEN and classify(following[0])[1] in GIVEN and (last in "GH" or first == "S")


def _split_run_on_names(words: list[str]) -> list[list[str]]:
    """Split a piece in which the commas between people are missing: "A. Smith B. Jones", "Smith A. Jones B."."""
    initials = list(map(is_initial, words))
    if initials[0] == initials[-1]:
        return [words]
    starts = [i for i in range(len(words)) if i == 0 or initials[i] == initials[0] != initials[i - 1]]
    if len(starts) == 2 and not initials[0] and not initials[-1]:
        return [words]
    return [words[start:end] for start, end in zip(starts, [*starts[1:], len(words)], strict=True)]


def _build_inverted_name(family: list[str], given: list[str]) -> Name:
    """Build a name from the two halves of an inverted one, moving any suffix and particles to their places."""
    suffix = ""
    if len(given) > 1 and given[-1] in SUFFIXES:
        given, suffix = given[:-1], given[-1]
    elif len(family) > 1 and family[-1] in SUFFIXES:
        family, suffix = family[:-1], family[-1]
    end = len(given)
    while end > 1 and given[end - 1] in PARTICLES:  # "Beethoven, Ludwig van"
        end -= 1
    return _build_name(given[end:] + family, given[:end], suffix)


def _split_whole_name(words: list[str]) -> Name:
    """Split a name that has no comma into its family and given names."""
    if _is_spelt_out(words) and words[1] not in SUFFIXES:
        return {"family": words[1], "given": words[0]}
    suffix = ""
    if words[-1] in SUFFIXES and (len(words) > 2 or (len(words) == 2 and not words[-1].isupper())):
        words, suffix = words[:-1], words[-1]
    if len(words) == 1:
        word = words[0]
        if (word.isupper() or not word.replace("-", "").replace("'", "").replace("’", "").isalpha()) and not suffix:
            return {"literal": word}  # "UNESCO", "W3C"
        return _build_name(words, [], suffix)
    if _has_final_initials(words):
        cut = len(words) - 1
        while cut > 1 and is_initial(words[cut - 1]):
            cut -= 1
        return _build_inverted_name(words[:cut], words[cut:]) | ({"suffix": suffix} if suffix else {})
    if cut := _count_capital_family(words):
        return _build_name(words[:cut], words[cut:], suffix)
    if words[-1].endswith(("вич", "вна", "ична")) and len(words) == 3 and not words[1].endswith(("вич", "вна", ".")):
        return _build_name(words[:1], words[1:], suffix)  # family name, given name, patronymic
    cut = 0 if words[0] in PARTICLES else _find_family_start(words)
    return _build_name(words[cut:], words[:cut], suffix)


def _find_family_start(words: list[str]) -> int:
    """Return the index of the first word of the family name, in a name that starts with its given names."""
    first = last = len(words) - 1
    while first > 1 and not (is_initial(words[first - 1]) and words[first - 1].lower() not in PARTICLES):
        first -= 1
    if words[-1].lower() in _KINSHIP_WORDS:
        last = max(last - 1, first)
    for i in range(first, last):
        if words[i].islower() or words[i].lower() in PARTICLES or words[i + 1] in ("y", "i", "e"):
            return i
        if _is_in_capitals(words[i]) and _is_in_capitals(words[-1]) and not _is_in_capitals(words[0]):
            return i
        if not is_middle_name(words, i):
            return i
    return last


def _is_in_capitals(word: str) -> bool:
    return len(word) > 1 and "." not in word and word.removeprefix("Mc").removeprefix("d'").isupper()


def _count_capital_family(words: list[str]) -> int:
    """Return how many words a leading family name in capitals has, as in "de LA TOUR Agnès". "JWK Pell" has none."""
    if not _is_in_capitals(words[0]) and words[0] not in PARTICLES:
        return 0
    count = next((i for i, word in enumerate(words) if not _is_in_capitals(word) and word not in PARTICLES), 0)
    if not count or not _is_in_capitals(words[count - 1]) or _is_in_capitals(words[-1]):
        return 0
    letters = "".join(words[:count])
    if len(letters) > 3:
        return count
    next_use = classify(words[count])[1]
    if len(letters) == 3 and letters[1] in "AEIOUY" and next_use not in "FS":
        return count
    is_given = next_use in ("GHAE" if letters[1] in "IU" else "G")  # "LI Wei", but "MA Scott" has initials
    return count if is_given and classify(letters.title())[1] in FAMILY + "AH" else 0


def _build_name(family: list[str], given: list[str], suffix: str) -> Name:
    """Build a name object. A full stop after the family name is dropped, unless that name has others."""
    joined = " ".join(family)
    name = {"family": joined[:-1] if joined[-1] == "." and "." not in joined[:-1] else joined}
    if given:
        name["given"] = " ".join(given)
    if suffix:
        name["suffix"] = suffix
    return name
