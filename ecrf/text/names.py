"""Splits a name, or a list of names, into CSL-JSON name objects.

A list is cut at its conjunctions into groups, and each group at its commas into pieces. A piece is a list of words, and
is either a whole name ("A. Smith", "Smith AB") or half of an inverted one ("Smith", "A. B."). The convention of the
list decides which, so "Smith AB, Jones C", "Smith, A. B., & Jones, C." and "Smith, Ann, and Carl Jones" each give two
people. Organisations are recognised by words such as "Council" and "Group".
"""

import re
from functools import lru_cache

from ecrf.text.patterns import lazy, word_set

Name = dict[str, str]  # family, given, suffix; or literal

_PARTICLES = word_set(
    "van von vom de der den del della delle dei degli di da das do dos du des la le las los lo ten ter te zu zum zur "
    "af av al el bin ben ibn abu op het 't st. st saint mac mc"
)
_SUFFIXES = word_set("Jr Jr. JR. jr jr. Sr Sr. Jnr Jnr. Snr II III IV 2nd 3rd 4th 2d 3d II. III. Esq Esq.")
_KINSHIP_WORDS = word_set("filho neto sobrinho júnior junior")  # part of a Portuguese family name
# Given names that are seldom family names. They tell "García Márquez, Gabriel José" from two people.
_GIVEN_NAMES = word_set(
    "alberto alejandro alfonso amparo ana andrés ángel antonio antônio augusto beatriz carlos carmen carolina cristina "
    "dolores eduardo elena enrique eugenia fernanda fernando francisco gabriel helena henrique ignacio inés isabel "
    "javier jesús joão jorge jose josé juan julio laura lucía luis luís luisa luiz manuel maria maría mario marta "
    "mercedes miguel pablo paula paulo pedro pilar rafael ramón ricardo roberto rosa sergio sofía teresa victoria "
    "ann anna anne catherine edward elizabeth jane louise margaret marie mary sarah susan"
)
_ORGANISATION_WORDS = word_set(
    "academy administration agency alliance assembly association associates authority bank board bureau center centers "
    "centre centres coalition collab collaboration collaborative collaborators college commission committee company "
    "conference congress consortium corp corporation council department dept division federation forum foundation fund "
    "gmbh government group inc initiative institute institutes institution international investigators laboratories "
    "laboratory library llc ltd ministry museum national nations network observatory office organisation organization "
    "panel parliament partnership program programme project research secretariat service services society software "
    "staff statistics survey systems taskforce team technologies trust union university contributors developers of for "
    "the für bundesamt bundesministerium gesellschaft institut ministerium universität verband verein agence centro "
    "comisión comité commissione conseil consejo conselho fundação fundación instituto istituto ministère ministerio "
    "ministério ministero organización organização sociedad sociedade société asociación associação universidad "
    "universidade università université министерство институт университет академия организация "
    "african american australian british canadian european federal global nordic regional royal united world "
    "affairs archive archives audit charity clinic collaborations collective control defence defense development "
    "directorate education energy enterprise environment environmental executive fisheries health "
    "hospital industries industry inspectorate labs league limited medical medicine municipality partners plc policy "
    "public rights safety science sciences security solutions standards study technology transport tribunal "
    "autorité banco banque bundesbank collectif fondation gobierno gouvernement governo groupe grupo ministerie "
    "secretaría secretaria stiftung zentrum"
)

# The lookaheads here and in `_CONJUNCTION` list the possible first characters, so that a search skips others quickly.
_OTHERS = (
    r"[Ee]t\.? ?al(?:ii|ia)?|ET AL|(?:and|a) (?:\d+ )?(?:others|OTHERS)|and colleagues|a kol|u\. ?a|e\.a|et coll|etc|"
    r"y otros|y cols?|e outros|и др|и соавт|та ін|i in|m\.fl|ve ark|vd|dkk"
)
_AND_OTHERS = lazy(rf"& al\b\.?|\b(?=[DEPadeimuvyит])(?:{_OTHERS}|Ph\.?D|(?:Dr|Prof)(?=\. ))\b\.?")
_CUT_SHORT = lazy(rf"(?=[&Eadeimuvyит])(?:& al|\b(?:{_OTHERS}))\b")
_CJK_AND_OTHERS = lazy(r"(?:等|ほか|[ ,，、]他| 외)\W{0,2}$")
_CONJUNCTION = lazy(
    r"(?=[;&/|•…،؛. Aadeouvwитκ])(?:[;&/|•…،؛]|\. ?\. ?\.| [-–—·] |(?<=[a-zß-ÿ]{3})\. (?=[A-ZÀ-Þ][\w'-]++,)|"
    r"(?<![\w'’-])(?:and|And|AND|und|with|et|och|og|en|dan|и|та|και|ve|u\.)(?![\w'’-]))"
)
_SEPARATED_BY_STOPS = lazy(r"[^ ,]++, [A-Z]{2,3}\. [^ ,]++, [A-Z]")  # "Ferris, JN. Aldag, JM. Young, L."
_GIVEN_IN_BRACKETS = lazy(r" ?\(([^(),]{1,30})\),?")  # "Marais (Jean-Luc), Tour (Anne)"
# No person's name starts with a number, holds an abstract noun, or is capitalised but for its last word.
_ORGANISATION_LIKE = lazy(r"^\d+ |[a-z]{3}(?:ations?|ities|olog(?:y|ies)|ership)\b|^[A-Z][^.]* [a-zß-ÿ]{4,}$")
_SHORT_CONJUNCTION = lazy(r" [yeia] ")
_CJK = lazy("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_CJK_SEPARATOR = lazy(r"[,;，；、/／&＆]| and |(?<![ァ-ヿA-Z.])[・･·]|[・･](?![ァ-ヿ])")
_STOP_WITHOUT_SPACE = lazy(r"\.(?=[^\W\d_]{2}|[^\W\d_]['’])(?![^\W\d_]{2}\.)")  # as in "K.L.Marrow"
_SPELT_OUT = lazy(r"[A-ZÀ-Þ][a-zß-ÿ]++ [A-ZÀ-Þ][a-zß-ÿ]++")
_LETTERS = lazy(r"[^\W\d_]+")
_WORD = lazy(r"[^\W\d_]{2,}")

# Fast paths for the commonest lists, which have initials before or after plain family names. Each pattern reads one
# name and its separator. Its last branch takes any rest that does not fit, and the list then goes to `_split_any_list`.
_FAMILY = (
    r"((?:(?:v[ao]n|de[nr]?|d[aiu]|dos|l[ae]|te[nr]) )*+"
    r"(?![JS][rR]\b|Coll|Group|Team|I+\b)[A-ZÀ-Þ][A-Za-zÀ-ž'’-]++)"
)
_DOTTED_INITIALS = r"[A-Z]\.(?:[ -]?[A-Z]\.)*+"
_SEPARATOR_OR_REST = r"(?:,? (?:and|&) |[,;] ?|\.?$)|(?s:.+)"
_INITIALS_FIRST = lazy(f"({_DOTTED_INITIALS}) ?{_FAMILY}{_SEPARATOR_OR_REST}")
_INITIALS_LAST = lazy(rf"{_FAMILY}(?:,? |,)({_DOTTED_INITIALS}|[A-Z](?:[ -][A-Z])++|[A-Z]{{1,3}}+){_SEPARATOR_OR_REST}")
_ONE_INVERTED = lazy(rf"{_FAMILY}, ((?![JS]r|Inc|Ltd)[A-Z][a-zß-ÿ]++(?: [A-Z]\.)*+)$")


def split_names(text: str) -> list[Name]:
    """Split a list into its people and organisations, in order. "et al." is dropped."""
    if text.isalpha() and text[-1] < "\u3000":
        return [{"literal": text}]  # "Eurostat", "Aristotle"
    text = text.removesuffix(" et al").removesuffix(" et al.")
    if text[1:2] == ".":
        matches = _INITIALS_FIRST.findall(text)
        if matches[-1][0]:
            return [{"family": family, "given": given} for given, family in matches]
    elif (matches := _INITIALS_LAST.findall(text)) and matches[-1][0]:
        names = [{"family": family, "given": given} for family, given in matches]
        if "." not in matches[0][1]:  # the stop of "Smith AB, Jones C." ends the sentence
            names[-1]["given"] = matches[-1][1].removesuffix(".")
        return names
    elif match := _ONE_INVERTED.match(text):
        return [{"family": match[1], "given": match[2]}]
    return _split_any_list(text)


def split_name(text: str) -> Name:
    """Split the name of one person, given name first or last. An organisation's is `literal`; no letters give {}."""
    pieces = _split_pieces(" ".join(text.split()))
    if not pieces:
        return {}
    if is_organisation(text) or _has_cjk(text):
        return {"literal": " ".join(text.split())}
    suffixes = [piece for piece in pieces[1:] if piece[0] in _SUFFIXES and len(piece) == 1]
    first, *rest = [pieces[0]] + [piece for piece in pieces[1:] if piece not in suffixes]
    name = _build_inverted_name(first, [word for piece in rest for word in piece]) if rest else _split_whole_name(first)
    if suffixes:
        name["suffix"] = suffixes[0][0]
    return name


def is_cut_short(text: str) -> bool:
    """Whether a list of names has "et al.", in any language."""
    return bool(_CUT_SHORT.search(text) or (not text.isascii() and _CJK_AND_OTHERS.search(text)))


def is_organisation(text: str) -> bool:
    """Whether `text` has a word that marks the name of an organisation."""
    return not _ORGANISATION_WORDS.isdisjoint(_WORD.findall(text.lower()))


def _split_any_list(text: str) -> list[Name]:
    """Split a list that none of the fast patterns fits."""
    text = " ".join(_AND_OTHERS.sub(",", text).split()).replace(" .", ".").strip(" ,;:")
    if _has_cjk(text):
        return _split_cjk_list(_CJK_AND_OTHERS.sub("", text))
    if not is_organisation(text):
        if "," not in text and _ORGANISATION_LIKE.search(text):
            return [{"literal": _trim_organisation(text)}]
        if "(" in text and "," not in text.partition("(")[0]:
            text = _GIVEN_IN_BRACKETS.sub(r", \1;", text)
        elif _SEPARATED_BY_STOPS.match(text):
            text = text.replace(". ", "; ")
        return _split_people(text)
    names: list[Name] = []
    for part in text.split(";"):
        names += _split_with_organisations(part.strip(" ,"))
    return names


def _has_cjk(text: str) -> bool:
    """Whether a text has Chinese, Japanese or Korean letters. Most texts are spared the slow compiling of `_CJK`."""
    return not text.isascii() and max(text) >= "\u3040" and bool(_CJK.search(text))


def _split_cjk_list(text: str) -> list[Name]:
    """Split a list with Chinese, Japanese or Korean names, each of which is kept whole."""
    names: list[Name] = []
    for part in _CJK_SEPARATOR.split(text):
        words = part.strip(" .．。:：").split()
        if not _CJK.search(part):
            names += _split_people(part)
        elif all(map(_CJK.match, words)) and (len(words) > 2 or min(map(len, words)) > 2):  # not "森園 健一"
            names += [{"literal": word} for word in words]
        else:
            names.append({"literal": " ".join(words)})
    return names


def _split_with_organisations(text: str) -> list[Name]:
    """Split a list that has organisations. People may stand before the first of them and after the last."""
    cuts = [0, *(end for match in re.finditer(r",? (?:and|&) |, ?| ?[(\[]", text) for end in match.span()), len(text)]
    parts = [text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
    indices = [
        i
        for i, part in enumerate(parts)
        if is_organisation(part) and not _is_family_name_here(part, parts[i + 1 : i + 2])
    ]
    if not indices:
        return _split_people(text)
    first, last = indices[0], indices[-1]
    start = cuts[2 * first] if _has_people(text[: cuts[2 * first]]) else 0
    end = cuts[2 * last + 1] if _has_people(text[cuts[2 * last + 1] :]) else len(text)
    literals = [
        {"literal": literal} for part in _split_organisations(text[start:end]) if (literal := _trim_organisation(part))
    ]
    return _split_people(text[:start]) + literals + _split_people(text[end:])


def _split_organisations(text: str) -> list[str]:
    """Split adjacent organisations.

    "X Society and Y Council" are two, but "Department of Health and Human Services, Office of Care" is one.
    """
    head, conjunction, _ = text.rpartition(" & ") if " & " in text else text.rpartition(" and ")
    if not conjunction or (conjunction == " and " and head[-1:] != "," and re.search(" (?:of|for|on) ", head)):
        return [text]
    parts = re.split(r",? & |, " if conjunction == " & " else r",? and |, ", text)
    return parts if all(is_organisation(part) and len(part.split()) > 1 for part in parts) else [text]


def _is_family_name_here(part: str, following: list[str]) -> bool:
    """Whether an organisation word is a person's family name here: "Bank RA", "R. F. Service", "Board, John"."""
    words = part.split()
    if len(words) == 1:
        return bool(following) and not is_organisation(following[0]) and 0 < len(following[0].split()) <= 3
    full_words = [word for word in words if not _is_initial(word)]
    if len(full_words) == len(words) or "ollab" in part or words[0] in ("U.S.", "U.K.", "U.N."):
        return False
    return (len(full_words) == 1 and (words[0] == full_words[0] or "." in words[0])) or (
        len(words) == 3 and "." in words[1]
    )


def _has_people(text: str) -> bool:
    """Whether `text` looks like people: it has an initial, or several names of two words."""
    pieces = _split_pieces(_CONJUNCTION.sub(",", text))
    if sum(map(len, pieces)) < 2:
        return False
    return any(_is_initial(word) for piece in pieces for word in piece) or sum(len(piece) == 2 for piece in pieces) > 1


def _trim_organisation(text: str) -> str:
    """Remove a leading "on behalf of" or "the", and stray punctuation, from an organisation's name."""
    text = re.sub(r"^(?:on behalf of|for)(?: the)? |^the ", "", text.strip(" ,."))
    return text if "(" in text or "[" in text else text.rstrip(" )]")


def _split_people(text: str) -> list[Name]:
    """Split a list that has only people."""
    parts = _CONJUNCTION.split(text)
    if _SHORT_CONJUNCTION.search(text):
        parts = [half for part in parts for half in _cut_at_short_conjunction(part)]
    groups = [pieces for part in parts if (pieces := _split_pieces(part))]
    # Where semicolons or slashes separate people, a comma can only invert a name.
    commas_invert = (";" in text or "/" in text) and all(len(group) <= 2 for group in groups)
    commas_invert = commas_invert or (len(groups) > 1 and all(len(group) == 2 for group in groups))
    names: list[Name] = []
    for group in groups:
        _read_group(group, names, commas_invert)
    return names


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
    pieces = []
    for piece in _STOP_WITHOUT_SPACE.sub(". ", text).split(","):
        words = [word for raw in piece.split() if (word := raw.strip('()[]:*†‡"“”\\')).strip(".-–—_'’")]
        if words:
            last = words[-1]
            if last[-1] == "." and len(last) > 3 and last[:-1].replace("-", "").isalpha() and last[-3] != "-":
                words[-1] = last[:-1]  # the sentence's full stop
            pieces.append(words)
    return pieces


@lru_cache(maxsize=4096)
def _is_initial(word: str) -> bool:
    """Whether a word is one or more initials: "J", "J.", "JW", "J.-P.", "Yu." or "Y.-j.", but not "LEE" or "Li"."""
    if word.isalpha():
        return len(word) <= 2 and word.isupper()
    if word in _SUFFIXES or word == "St." or "'" in word or "’" in word or not word.lstrip("-")[:1].isupper():
        return False
    longest = max(map(len, _LETTERS.findall(word)), default=9)
    return longest == 1 or (longest == 2 and ("." in word or word.isupper()))


def _is_all_initials(words: list[str]) -> bool:
    """Whether a piece is the second half of "Smith, A. B.", "Smith, ABC" or "Berg, A. van den"."""
    if len(words) == 1 and len(words[0]) == 3 and words[0].isupper():
        return True
    return (
        bool(words)
        and _is_initial(words[0])
        and all(_is_initial(word) or word in _PARTICLES or word in _SUFFIXES for word in words[1:])
    )


def _has_final_initials(words: list[str]) -> bool:
    """Whether a piece is a whole name like "Smith AB", "Pell JWK" or "Иванов А. П."."""
    last = words[-1]
    if len(words) < 2 or (_is_initial(words[0]) and (len(words[0]) == 1 or "." in words[0])):
        return False
    if len(last) == 3 and last[2] == "." and last[1].islower():  # "Wei Li." ends a sentence
        return not last.isascii()
    if last.isupper() and last.isalpha() and len(last) in (3, 4):
        return not words[-2].isupper() and not _is_pronounceable(last)
    return _is_initial(last)


def _is_pronounceable(capitals: str) -> bool:
    """Whether three or four capitals are more likely a family name ("ROY", "LUNT") than initials ("JWK", "JAM")."""
    if len(capitals) == 3:
        return capitals[1] in "IOU" or capitals[1:] == "EE"  # few given names start with these
    return (capitals[1] in "IOU" and "J" not in capitals) or sum(letter in "AEIOUY" for letter in capitals) > 1


def _is_lone_family(words: list[str]) -> bool:
    """Whether a piece is one word, apart from particles and a suffix: "Smith", "van der Berg", "Smith Jr."."""
    if words[-1] in _SUFFIXES:
        words = words[:-1]
    return all(word.lower() in _PARTICLES for word in words[:-1]) and (len(words) != 2 or words[0] not in ("Ben", "Al"))


def _is_bare_family(word: str) -> bool:
    return not word.isupper() and word not in _SUFFIXES


def _is_spelt_out(words: list[str]) -> bool:
    """Whether a piece is two capitalised words, such as "Ann Smith"."""
    return len(words) == 2 and _SPELT_OUT.fullmatch(f"{words[0]} {words[1]}") is not None


def _read_group(group: list[list[str]], names: list[Name], commas_invert: bool) -> None:
    """Append the people of a group to `names`. `commas_invert` says that commas in this list only invert names."""
    if len(group) % 2 and all(len(words) == 1 and words[0].isalpha() and _is_bare_family(words[0]) for words in group):
        names += [_build_name(words, [], "") for words in group]  # "Smith, Jones, Brown"
        return
    if len(group) > 2 and all(map(_is_spelt_out, group)):
        names += [_build_name([family], [given], "") for given, family in group]  # even "Di Wu, Le Song, Bin Yu"
        return
    i = 0
    while i < len(group):
        words = group[i]
        i += 1
        if names and len(words) == 1 and words[0] in _SUFFIXES and "family" in names[-1]:
            names[-1]["suffix"] = words[0]
            continue
        if i + 1 < len(group) and group[i][0] in _SUFFIXES and _is_lone_family(words):  # "Smith, Jr., John"
            names.append(_build_inverted_name(words + group[i], group[i + 1]))
            i += 2
        elif i < len(group) and _is_inverted(words, group[i], commas_invert):
            names.append(_build_inverted_name(words, group[i]))
            i += 1
        elif names and _is_all_initials(words) and _is_initial(words[0]) and len(group) > 1 and "given" in names[-1]:
            names[-1]["given"] += " " + " ".join(words)  # "Smith, A., B."
        else:
            names += map(_split_whole_name, _split_run_on_names(words))


def _is_inverted(words: list[str], following: list[str], commas_invert: bool) -> bool:
    """Whether two neighbouring pieces are one person's family and given names."""
    if len(following) == 1 and following[0] in _SUFFIXES:
        return False
    if len(words) > 1 and _is_initial(words[0]) and words[0].lower() not in _PARTICLES:
        return False
    if words[-1] in _SUFFIXES and len(words) > 2 and _has_final_initials(words[:-1]):  # "Harlan WT Jr"
        return False
    if words[-1] != "III" and _has_final_initials(words):
        return False
    if _is_all_initials(following):
        return True
    if _is_lone_family(words):
        return len(words) > 1 or "." not in words[0]
    if any("." in word for word in words[1:-1]):  # "Nadia R. Korvin"
        return False
    if len(following) == 1 or commas_invert or words[0].islower() or words[-1].lower() in _KINSHIP_WORDS:
        return True
    if following[-1] in _PARTICLES or _has_final_initials(following):
        return True
    if words[0].isupper() and words[-1].isupper() and not any(word.isupper() for word in following):
        return True
    if words[0].lower() in _GIVEN_NAMES:
        return False
    return following[-1].lower() in _GIVEN_NAMES or (words[0].endswith("ez") and following[0].lower() in _GIVEN_NAMES)


def _split_run_on_names(words: list[str]) -> list[list[str]]:
    """Split a piece in which the commas between people are missing: "A. Smith B. Jones", "Smith A. Jones B."."""
    if len(words) < 4:
        return [words]
    initials = [_is_initial(word) for word in words]
    if initials[0] == initials[-1]:
        return [words]
    starts = [i for i in range(len(words)) if i == 0 or initials[i] == initials[0] != initials[i - 1]]
    if len(starts) == 2 and not initials[0] and not initials[-1]:
        return [words]
    return [words[start:end] for start, end in zip(starts, [*starts[1:], len(words)], strict=True)]


def _build_inverted_name(family: list[str], given: list[str]) -> Name:
    """Build a name from the two halves of an inverted one, moving any suffix and particles to their places."""
    suffix = ""
    if len(given) > 1 and given[-1] in _SUFFIXES:
        given, suffix = given[:-1], given[-1]
    elif len(family) > 1 and family[-1] in _SUFFIXES:
        family, suffix = family[:-1], family[-1]
    end = len(given)
    while end > 1 and given[end - 1] in _PARTICLES:  # "Beethoven, Ludwig van"
        end -= 1
    return _build_name(given[end:] + family, given[:end], suffix)


def _split_whole_name(words: list[str]) -> Name:
    """Split a name that has no comma into its family and given names."""
    if _is_spelt_out(words) and words[1] not in _SUFFIXES:
        return {"family": words[1], "given": words[0]}
    suffix = ""
    if words[-1] in _SUFFIXES and (len(words) > 2 or (len(words) == 2 and not words[-1].isupper())):
        words, suffix = words[:-1], words[-1]
    if len(words) == 1:
        word = words[0]
        if (word.isupper() or not word.replace("-", "").replace("'", "").replace("’", "").isalpha()) and not suffix:
            return {"literal": word}  # "UNESCO", "W3C"
        return _build_name(words, [], suffix)
    cut = len(words) - 1
    if _has_final_initials(words):
        while cut > 1 and _is_initial(words[cut - 1]):
            cut -= 1
        return _build_inverted_name(words[:cut], words[cut:]) | ({"suffix": suffix} if suffix else {})
    capitals = [word.isupper() and len(word) > 1 and "." not in word for word in words]
    if capitals[0] and not capitals[-1] and _is_capital_family(words[: capitals.index(False)]):  # "DUVERNAY Agnès"
        cut = capitals.index(False)
        return _build_name(words[:cut], words[cut:], suffix)
    if words[-1].endswith(("вич", "вна", "ична")) and len(words) == 3 and not words[1].endswith(("вич", "вна", ".")):
        return _build_name(words[:1], words[1:], suffix)  # family name, given name, patronymic
    if _is_initial(words[0]):  # all that follows the initials is the family name, unless it is "J. Edgar Hoover"
        cut = max(i for i in range(cut) if _is_initial(words[i])) + 1
        return _build_name(words[cut:], words[:cut], suffix)
    if cut > 1 and (words[-1].lower() in _KINSHIP_WORDS or words[-2].endswith(("ez", "García"))):
        cut -= 1
    for i in range(1, cut):
        if words[i] in ("y", "i", "e") and i > 1:
            cut = i - 1
            break
        if words[i].lower() in _PARTICLES or words[i].islower() or (capitals[i] and capitals[-1] and not capitals[0]):
            cut = i
            break
    if words[0] in _PARTICLES:
        cut = 0
    return _build_name(words[cut:], words[:cut], suffix)


def _is_capital_family(words: list[str]) -> bool:
    """Whether capitals at the start of a name are a family name, not bare initials as in "JWK Pell"."""
    letters = "".join(words)
    return len(letters) > 3 or (len(letters) == 3 and letters[1] in "AEIOUY")


def _build_name(family: list[str], given: list[str], suffix: str) -> Name:
    """Build a name object. A full stop after the family name is dropped, unless that name has others."""
    name = {"family": " ".join(family)}
    if name["family"][-1] == "." and "." not in name["family"][:-1]:
        name["family"] = name["family"][:-1]
    if given:
        name["given"] = " ".join(given)
    if suffix:
        name["suffix"] = suffix
    return name
