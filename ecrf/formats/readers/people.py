"""Parses the names in a library's fields.

Unlike a printed list, a field often marks where each name ends. Where it does not, ecrf.text.names decides.
"""

from functools import lru_cache
from itertools import pairwise

from ecrf.formats.items import OTHERS
from ecrf.formats.readers.values import clean_text
from ecrf.text.names import Name, is_organisation, split_name, split_names
from ecrf.text.patterns import lazy

_LONGEST_CACHED_LIST = 300  # characters
_SUFFIX = r"[JS]n?r\.?|II|III|IV|[23]n?r?d|4th"
SUFFIX = lazy(_SUFFIX)
_SUFFIXED = lazy(rf"(.*[^, ])(?:, ?| (?=[JS]r))({_SUFFIX})")
_PLAIN_NAME = lazy(r"([A-Z][a-zß-ÿ]++(?:-[A-Z][a-z]++)?(?: [A-Z]\.)*+|[A-Z]\.(?: [A-Z]\.)*+) ([A-Z][a-zß-ÿ]++)")
_COMPANY = r"(?i:(?:inc|ltd|llc|llp|corp|gmbh|plc)\.?|co\.)"
_COMPANY_SUFFIX = lazy(_COMPANY)
# "Adler, R. M." or "Adler, Ruth M.": most names in a library, which need none of the further tests.
_PLAIN_INVERTED_NAME = lazy(
    rf"(?!{_COMPANY},)([A-Z][A-Za-zß-ÿ'’-]*+), "
    rf"((?:[A-Z]\.|(?!(?:{_COMPANY}|{_SUFFIX})$)[A-Z][a-zß-ÿ]++)(?:[ -]?[A-Z]\.)*+)"
)
_AND_OTHERS = lazy(r"(?i),? ?\b(?:et\.? al|and others|^others)\.?$|, et al\.?(?=;)|[,;]? ?(?:…|(?<!\.)\.\.\.)$")
_SEPARATOR = lazy(r"[;|；]| // ")
_QUOTED_ITEM = lazy(r"""(?<!\\)'((?:[^'\\]|\\.)*+)'|"([^"]*+)\"""")
_LEADING_INITIAL = lazy(r"[^\W\d_]\.")
_INITIAL_BEFORE_WORD = lazy(r"\b[^\W\d_]\. ?\w")  # which no family name has
_GLUED_TITLE = lazy(r"[a-zß-ÿ](?:Prof|Dr)\. ")
_TITLES = lazy(r"(?:(?:Prof|Dr)\. (?:[a-z]{2,5}\. ){0,3})++")
_GROUP_WITH_STOP = lazy(r"(?i) (?:[a-z]{5,40}|team)\.$")  # but not "Inc."
_AUTHOR_NUMBER = lazy(r" \([0-9]{6,}\)")  # Scopus puts one after each name
_WITH_INITIALS = lazy(r"[^\W\d_]\.[ A-Z-].*[^.]|.+ [^\W\d_a-z]{1,3}(?: [JS]r| [23][nr]d)?\.?")  # "R. Adler", "Adler RM"
_DEGREE = (
    r"(?:Ph\.?D|M\.?D|DPhil|Pharm\.?D|[BMD]Sc|MPH|MBA|MBBS|MBChB|DDS|DMD|DVM|RN|MS|MA|BS|BA|DO|F[AR]C[A-Z]{1,2}?)\.?"
)
_IN_DEGREE = lazy(r"[A-Z](?:[A-Z]|(?:h|harm)?\.?D)")  # is in each, and is quick to search for
_NAME_START = r"[A-ZÀ-Þ](?:[a-zß-ÿ]|\.)"
_GLUED_DEGREE = lazy(
    rf"[a-zß-ÿ.] [^ ,]{{2,40}}+(?:,? {_DEGREE}){{1,6}}(?!(?<=\.)[A-Z]\.)(?={_NAME_START})"
)  # "Ruth Adler MDTom"
_DEGREES = lazy(rf"(?:,? {_DEGREE}){{1,6}}(?={_NAME_START}|$)")
# Where one name may end and the next start, in a list that has lost its separators.
_SEAM_AFTER_INITIAL = lazy(r"(?<=\b[^\W\d_]\.) ?(?=(?:[a-z]{2,3} ){0,2}[^\W\d_][\w'’-]{1,40}+(?: [\w'’-]{2,40}+)?, )")
_SEAM_AT_CAPITAL = lazy(r"[^\x00-`{-\x7f](?=[^\x00-@\[-\x7f])")  # between any two characters beyond ASCII too
_FAMILY_PREFIX = lazy(r"(?<![^\W\d_])(?:Ma?c|D[aeiu]|De[ls]|L[aeo]|Van|Von|Fitz|St|Ben|El|Al)$")
_SPACED_NAME = lazy(
    r"([A-ZÀ-Þ][^\W\d_A-Z]++(?:-[^\W\d_]++)?(?: [A-Z]\.)*+) "
    r"((?:(?:v[ao]n|de[nr]?|d[aiu]|dos|l[ae]|te[nr]) )*+[A-ZÀ-Þ][^\W\d_]*[^\W\d_A-Z](?:-[^\W\d_]++)?)(?: |$)"
)


def parse_name(text: str) -> Name:
    """Parse one name, given name first or last. A trailing comma marks a literal name. Empty if there is none."""
    if (match := _PLAIN_INVERTED_NAME.fullmatch(text)) and not _is_organisation_name(match[2]):
        return {"family": match[1], "given": match[2]}
    if _AND_OTHERS.fullmatch(text.rstrip(",")):
        return OTHERS
    if match := _PLAIN_NAME.fullmatch(text):
        return {"literal": text} if _is_organisation_name(text) else {"family": match[2], "given": match[1]}
    parts = [part for part in map(str.strip, text.split(",")) if part]
    if not parts:
        return {}
    if parts[1:] == ["null"]:  # how RefWorks writes a missing given name
        return {"family": parts[0]}
    if len(parts) == 1 and text.endswith(","):
        return {"literal": parts[0]}
    if len(parts) == 1:
        return {"literal": text} if " " not in text else dict(_split_name(text))
    if len(parts) == 3 and SUFFIX.fullmatch(parts[1]):
        parts = [parts[0], parts[2], parts[1]]
    if text.endswith(",") and any(map(is_organisation, parts)):
        return {"literal": text.rstrip(", ")}
    if any(_is_organisation_name(part) or _COMPANY_SUFFIX.fullmatch(part) for part in parts[:2]):
        return {"literal": text}
    if len(parts) == 2 and not SUFFIX.fullmatch(parts[1]):
        return build_name(*parts)
    if len(parts) == 3 and SUFFIX.fullmatch(parts[2]):
        return build_name(*parts)
    return dict(_split_name(text))


def build_name(family: str, given: str, suffix: str = "") -> Name:
    """Build a name from known parts. Particles join the family name: "Post, Rachel van der" gives "van der Post"."""
    if not family or not (given or suffix):
        return {"literal": family or given} if family or given else {}
    if not suffix and (match := _SUFFIXED.fullmatch(family)):  # as Pandoc and bibutils write it
        family, suffix = match.groups()
    elif not suffix and "," in given and (match := _SUFFIXED.fullmatch(given)):
        given, suffix = match.groups()
    if given[:1].isupper() and " " in given and given.rpartition(" ")[2].islower():
        particles = split_name(f"X, {given}").get("family", "").removesuffix("X")
        if particles and given.endswith(f" {particles.strip()}"):
            family, given = particles + family, given[: -len(particles)]
    return {part: text for part, text in (("family", family), ("given", given), ("suffix", suffix)) if text}


def parse_given_first(text: str) -> Name:
    """Parse a name that is known to be a person's, given name first. So "Ann Service" is no organisation."""
    if match := _PLAIN_NAME.fullmatch(text):
        return {"family": match[2], "given": match[1]}
    text = clean_text(text)
    if text[-5:-4] == " " and text[-4:].isdecimal():  # DBLP numbers namesakes: "Wei Wang 0001"
        text = text[:-5]
    given, _, family = text.rpartition(" ")
    if not given:
        return {"literal": text} if text else {}
    name = _split_name(text)
    is_namesake = "literal" in name and " " not in given and is_organisation(text)
    return {"family": family, "given": given} if is_namesake else dict(name)


def parse_names(text: str) -> list[Name]:
    """Parse a list of names, separated by semicolons, bars, "and" or commas, or quoted like a Python list.

    Names that were run together are parted too. A list that ends in "et al." or an ellipsis gets `OTHERS` as its last
    name.
    """
    if ", " in text and (names := _parse_plain_list(text)):
        return names
    if len(text) > _LONGEST_CACHED_LIST:
        return _parse_list(text)
    return [name.copy() for name in _parse_cached_list(text)]


@lru_cache(maxsize=1 << 12)
def _parse_cached_list(text: str) -> list[Name]:
    """The exports of a search repeat many lists. The result is shared, so callers must copy it."""
    return _parse_list(text)


def _parse_list(text: str) -> list[Name]:
    text = (_AUTHOR_NUMBER.sub("", text) if "(" in text else text).replace(". -", ".-")
    text, is_cut = _AND_OTHERS.subn("", text) if _may_be_cut(text) else (text, 0)
    has_title = "Dr. " in text or "Prof. " in text
    if (_IN_DEGREE.search(text) and _GLUED_DEGREE.search(text)) or (has_title and _GLUED_TITLE.search(text)):
        text = _TITLES.sub(";", _DEGREES.sub(";", text))
        text = "; ".join(name for part in text.split(";") for name in _split_run_together(part))
    return [*_parse_whole_list(text), OTHERS] if is_cut else _parse_whole_list(text)


def _may_be_cut(text: str) -> bool:
    """Whether `_AND_OTHERS`, which is slow to search for, might be found."""
    folded = text.casefold()
    return "et al" in folded or "et. al" in folded or "others" in folded or "…" in text or "..." in text


def _parse_whole_list(text: str) -> list[Name]:
    if text.startswith(("['", '["')):
        parts = [single.replace("\\", "") or double for single, double in _QUOTED_ITEM.findall(text)]
    elif _SEPARATOR.search(text):
        parts = [part.strip().removeprefix("and ").removeprefix("& ") for part in _SEPARATOR.split(text)]
        if _GROUP_WITH_STOP.search(parts[-1]) and is_organisation(parts[-1]):
            parts[-1] = parts[-1][:-1]
    elif len(parts := _split_run_together(text)) == 1 and not all(map(_is_inverted, parts := text.split(" and "))):
        return _parse_printed_list(text)
    return [name for part in parts for name in _split_listed_people(part) or [parse_name(part)] if name]


def _parse_plain_list(text: str) -> list[Name]:
    """Parse a list of plain inverted names, as most are. Empty for any other."""
    names: list[Name] = []
    for match in map(_PLAIN_INVERTED_NAME.fullmatch, text.split("; " if ";" in text else " and ")):
        if not match:
            return []
        family, given = match.groups()
        if given[1] != "." and _is_organisation_name(given):
            return []
        names.append({"family": family, "given": given})
    return names


def _split_listed_people(text: str) -> list[Name]:
    """Split "Adler R, Baines TM", which stands before a group's name in PubMed. Empty for what may be one name."""
    pieces = text.split(", ")
    if len(pieces) < 2 or " " not in pieces[0] or not all(" " in piece for piece in pieces[1:]):
        return []
    if len(pieces) == 2 and not all(map(_WITH_INITIALS.fullmatch, pieces)):
        return []
    names = split_names(text)
    return names if len(names) >= len(pieces) and sum("given" in name for name in names) > 1 else []


def split_spaced_names(text: str) -> list[Name]:
    """Guess the names in "Ruth Adler Tom Baines Mia Corvin". Empty unless there are three: two may be one long name."""
    names: list[Name] = []
    start = 0
    while "," not in text and (match := _SPACED_NAME.match(text, start)):
        names.append({"family": match[2], "given": match[1]})
        start = match.end()
    is_list = start == len(text) and len(names) > 2 and not is_organisation(text)
    return names if is_list and len(_split_run_together(text)) == 1 else []


def _split_run_together(text: str) -> list[str]:
    """Split "Ruth AdlerTom Baines", "Adler, RuthBaines, Tom" or "Adler, R.Baines, T.". Other text stays whole."""
    if " and " in text or "&" in text:
        return [text]
    commas = text.count(",")
    seams = [seam.end() for seam in _SEAM_AT_CAPITAL.finditer(text, 1, len(text) - 1)]
    cuts = [i for i in seams if text[i].isupper() and _ends_word_unspaced(text, i)]
    if commas:
        cuts = sorted({*cuts, *(seam.end() for seam in _SEAM_AFTER_INITIAL.finditer(text))})
    mark = "," if commas else " "  # which each name must have
    parts, start = [], 0
    for cut, following in pairwise([*cuts, len(text)]):
        if text.find(mark, start, cut - 1) >= 0 and text.find(mark, cut, following) >= 0:
            parts.append(text[start:cut].strip())
            start = cut
    if not parts:
        return [text]
    parts.append(text[start:])
    if commas:
        is_list = len(parts) == commas and not SUFFIX.fullmatch(text.rpartition(", ")[2])
        is_list = is_list and not any(_INITIAL_BEFORE_WORD.search(part.partition(",")[0]) for part in parts)
    else:
        is_list = len(parts) > 2 or not is_organisation(text)
    return parts if is_list else [text]


def _ends_word_unspaced(text: str, end: int) -> bool:
    """Whether a word ends in lower case just before `end`, and is no prefix such as "Mc"."""
    return text[end - 1].islower() and not _FAMILY_PREFIX.search(text, max(0, end - 4), end)


def _parse_printed_list(text: str) -> list[Name]:
    """Parse a list that is written as in a printed reference, even if it is all in lower case."""
    if not text.islower():
        return split_names(text) if text else []
    # Initials and family names are told apart by their capitals.
    titled = text.title().replace(" And ", " and ")
    return [{part: value.lower() for part, value in name.items()} for name in split_names(titled)]


def _is_inverted(text: str) -> bool:
    """Whether `text` is certainly one inverted name: "Smith, Ann B.", but not "Ann Smith, Bo Li"."""
    family, comma, given = text.partition(", ")
    if not comma or "," in given or "&" in given or _LEADING_INITIAL.match(family):
        return False
    return " " not in family or " " not in given


def _is_organisation_name(text: str) -> bool:
    """Whether `text` names an organisation. "Bank" alone, or in "Randolph E. Bank", may be a family name."""
    return " " in text and "." not in text[:-1] and is_organisation(text)


@lru_cache(maxsize=1 << 16)
def _split_name(text: str) -> Name:
    """Split one name. The result is cached and shared, so callers must copy it."""
    name = split_name(text)
    if "literal" in name and "." in text and len(names := split_names(text)) == 1 and "family" in names[0]:
        return names[0]  # "R. F. Service"
    return name or ({"literal": text} if any(map(str.isalnum, text)) else {})
