"""The matcher for titles. It aligns them word by word, and asks of what is left whether it is noise or difference."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from ecrf.database.matching.base import (
    FUNCTION_WORDS,
    NUMERALS,
    PLACEHOLDERS,
    Findings,
    Matcher,
    fold_value,
    plain_texts,
    strip_markup,
)
from ecrf.database.matching.lexicon import COLUMN, RECURRING, Code, is_real, look_up, weigh_word
from ecrf.database.matching.spelling import EQUAL, LOOKALIKE, SMALL_WORD, Words, pair_words
from ecrf.text.folding import fold
from ecrf.text.patterns import lazy, word_set

OTHER_LANGUAGE = "in different languages"

_MAX_CHARACTERS = 1000  # that are compared
_MAX_KEY_CHARACTERS = 48  # a longer title seldom recurs, and the index finds it
_MIN_CUT_LETTERS = 60  # A title of this length may have been cut at a column's width.

# A clause of only these words gives a work's form, and is not part of its title: "(extended abstract)".
_FORM_WORDS = word_set(
    "abstract abstracts extended summary panel session tutorial demo demonstration description poster paper short "
    "invited talk keynote address lecture preliminary version report draft position only article online research note "
    "retracted withdrawn book review original regular full brief communication structured provisional"
)
# A sign is often lost, and its markup left.
_DISPENSABLE = _FORM_WORDS | word_set(
    "alpha beta gamma delta epsilon kappa lambda omega rho sigma tau plus minus less greater sup sub inf amp"
)
_PART_WORDS = word_set(
    "part pt volume vol teil band partie tome parte часть том edition ed edn aufl auflage "
    "revisited continued reconsidered redux update updated revised 续 続 上 中 下"
)
_NEGATIONS = word_set("no not non without never anti nicht ohne sans sin не без")
_ARTICLES = word_set("a an the and s its their der die das le la les l el los las il")
_CLAUSE_END = lazy(r"([:;?!()\[\]：？（）。—]|\.\s|\s[-–]+\s|--)")
_MAY_END_CLAUSE = lazy(r"[:;?!()\[\]：？（）。—.–-](?<![^\s-]-)")  # is found much sooner
_UNSPACED = lazy(r"([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff])")
# Folding drops signs, which tell "C" from "C++", "HER2+" from "HER2-", and "<65" from ">65".
_SIGN = lazy(
    r"[-+−#<>≤≥](?:(?:(?<=[A-Za-z]\+)\+|(?<=[A-Za-z]#))(?![A-Za-z0-9])|(?<=[A-Z0-9][-+−])(?![^\s,/)])"
    r"|(?<=[<>≤≥])(?= ?\d))"
)
_SIGN_NAMES = {"++": "plusplus", "#": "sharp", "+": " plus ", "-": " minus ", "−": " minus "}
_SIGN_NAMES |= {**dict.fromkeys("<≤", " less "), **dict.fromkeys(">≥", " greater ")}
_GREEK_LETTER = lazy(r"(?<![\u0370-\u03ff])[α-ωΑ-Ωµ](?![\u0370-\u03ff])")
_LANGUAGE_NOTE = lazy(r"\[(?:Article in )?[A-Z][a-z]{2,9}(?:an|ch|ese|ish|ic|ek|ew)[],]")
# The start of what a database adds to a title: the sort of article, its references, or a pointer to a later notice.
_DATABASE_NOTE = lazy(
    r"(?i)(?<=.)(?:[\[(](?:published |see )?(?:erratum|errata|correction|retraction|comments?|update|republished)"
    r" (?:appears? )?in\b|[\[(](?:retracted article|reprint|see comments?|with discussion)|\[\d{1,4} refs?\]"
    r"|\[(?:comment|letter|editorial|corrected)\])"
)
# A clause that marks a companion of the work whose title it repeats, such as an erratum or a trial's protocol.
_NOTICE = lazy(
    r"^(?:(?:an?|the|some|further|authors?|publisher|editorial|s|study|trial|in) ){0,4}"
    r"(errat(?:um|a)|corrigend(?:um|a)|addend(?:um|a)|retraction|rejoinder|berichtigung|rectificatif|fe de erratas"
    r"|expression of concern|исправление|更正|勘误|訂正|vol(?= \d+ pg)|(?:corrections?|comments?|commentary|reply"
    r"|response|remarks?|re|discussion|note(?= on)|supplement|supplementary \w+|data(?= from| for)|appendix|letter"
    r"|protocol)(?=$| to\b| on\b| for\b| of\b| from\b| regarding\b))"
    r"|^(?:the |study )?(statistical analysis plan|rationale and design|design and rationale|workbook"
    r"|solutions? manual)"
)
_CLOSING_NOTICE = lazy(r"reply|replies|respond|response|erratum")  # as the last word of a clause


class Title(NamedTuple):
    """A folded title."""

    letters: str  # the words, unspaced
    words: Words
    clause_ends: frozenset[int]  # the positions in `words` at which a clause starts or ends
    asides: frozenset[int]  # the positions of words in brackets
    clauses: tuple[str, ...]  # with those that only give a work's form
    is_truncated: bool  # whether it ends in an ellipsis
    is_translated: bool = False  # whether a database has marked it as a translation


class _Gap(NamedTuple):
    """A place at which two titles, `a` and `b`, differ."""

    differences: Words  # the names of those that are found without looking at other fields
    bounds: tuple[int, int, int, int]  # of the words that could not be paired off: a.words[i:j] and b.words[k:m]
    is_inside: bool  # whether it is at no end of either
    only_in_a: Words
    only_in_b: Words


def _texts(value: Any) -> list[str]:
    return [strip_markup(value)] if type(value) is str and value else list(map(strip_markup, plain_texts(value)))


def _key(value: Any) -> str:
    """Return the folded title as a part of an exact key, if it is short."""
    text = " ".join(_texts(value))
    return fold_value(text) if len(text) <= _MAX_KEY_CHARACTERS else ""


def _name_letter(letter: str) -> str:
    return unicodedata.name(letter.casefold(), "").rpartition(" ")[2].replace("LAMDA", "LAMBDA")


def _prepare(value: Any) -> Title | None:
    return _parse_title(" ".join(_texts(value))[:_MAX_CHARACTERS])


@lru_cache(maxsize=1 << 10)
def _parse_title(text: str) -> Title | None:
    text = (_DATABASE_NOTE.split(text, 1)[0] if "[" in text or "(" in text else text).rstrip()
    text = _SIGN.sub(lambda sign: _SIGN_NAMES[sign[0]], text)
    if not text.isascii():  # "TNF-α" is "TNF-alpha".
        text = _GREEK_LETTER.sub(lambda letter: f" {_name_letter(letter[0])} ", text)
        if max(fold(text), default="") >= "\u0e00":  # The pattern is slow to compile.
            text = _UNSPACED.sub(r" \1 ", text)
    if not _MAY_END_CLAUSE.search(text):
        words = tuple((folded := fold(text)).split())
        title = Title("".join(words), words, frozenset((0, len(words))), frozenset(), (folded,), text.endswith("…"))
        return None if folded in PLACEHOLDERS else title
    pieces = ["", *_CLAUSE_END.split(text)]  # each clause, after the mark that opens it
    marked = [(mark, folded) for mark, piece in zip(pieces[::2], pieces[1::2], strict=True) if (folded := fold(piece))]
    clauses = tuple([clause for _, clause in marked])
    if " ".join(clauses) in PLACEHOLDERS:
        return None
    split = [(mark, clause.split()) for mark, clause in marked]
    split = [clause for clause in split if not _FORM_WORDS.issuperset(clause[1])] or split
    ends = [0, *accumulate([len(clause) for _, clause in split])]
    asides = [i for n, (mark, _) in enumerate(split) if n and mark in "([（" for i in range(ends[n], ends[n + 1])]
    words = tuple([word for _, clause in split for word in clause])
    marks = text.endswith(("...", "…")), text.startswith("[") or bool(asides and _LANGUAGE_NOTE.search(text))
    return Title("".join(words), words, frozenset(ends), frozenset(asides), clauses, *marks)


@lru_cache(maxsize=1 << 10)
def _find_notices(clauses: tuple[str, ...]) -> frozenset[str]:
    notices = (_NOTICE.match(clause) or _CLOSING_NOTICE.fullmatch(clause.rpartition(" ")[2]) for clause in clauses)
    return frozenset([notice[notice.lastindex or 0] for notice in notices if notice])


@lru_cache(maxsize=1 << 10)
def _join_garbled(words: Words) -> str:
    """Join the long words that are not in use."""
    return "".join([word for word in words if len(word) > 7 and not is_real(word)])


def _find_gaps(a: Words, b: Words) -> Iterator[tuple[int, int, int, int]]:
    """Align two titles, and yield each (i, j, k, m) for which a[i:j] and b[k:m] lie between shared words."""
    i = k = 0
    for block in Indel.editops(a, b).as_matching_blocks():
        if block.a > i or block.b > k:
            yield i, block.a, k, block.b
        i, k = block.a + block.size, block.b + block.size


@lru_cache(maxsize=1 << 10)
def _align(a: Title, b: Title) -> tuple[_Gap, ...]:
    """List the places at which two titles differ. Copies of two works meet many times, with other details each time."""
    gaps = []
    for i, j, k, m in _find_gaps(a.words, b.words):
        # Words are paired off from each end of the gap that touches a shared word, or from both if they are few.
        names: Words = ()
        x, y = a.words[i:j], b.words[k:m]
        if i or max(len(x), len(y)) < 3 or len(x) == len(y):
            names, x, y = pair_words(x, y, from_end=False)
            i, k = j - len(x), m - len(y)
        if j < len(a.words) or max(len(x), len(y)) < 3:
            tail, x, y = pair_words(x, y, from_end=True)
            names, j, m = names + tail, i + len(x), k + len(y)
        if any(word in b.words for word in _list_content(x)) and not {i, j} <= a.clause_ends:
            names += ("the same words in another order" if sorted(a.words) == sorted(b.words) else "a word is moved",)
        is_inside = i > 0 < k and j < len(a.words) and m < len(b.words)
        gaps.append(_Gap(names, (i, j, k, m), is_inside, _drop_shared(x, b), _drop_shared(y, a)))
    return tuple(gaps)


def _drop_shared(words: Words, other: Title) -> Words:
    """Drop the words that the other title has in some other place, or run into a word."""
    shared = {word for word in _list_sought(words) if word in other.words}
    if garbled := _join_garbled(other.words):
        shared |= {w for w in _list_sought(words) if w in garbled and len(garbled) > len(w) + 6 and is_real(w)}
    return tuple([word for word in words if word not in shared]) if shared else words


def _drop_found(words: Words, other: Title, elsewhere: str) -> Words:
    """Drop the words that the other record has in another field, and unknown ones that it nearly has anywhere."""
    found = [
        word
        for word in _list_sought(words)
        if f" {word} " in elsewhere
        or (
            len(word) > 6 and not is_real(word) and fuzz.partial_ratio(word, other.letters + elsewhere, score_cutoff=86)
        )
    ]
    return tuple([word for word in words if word not in found]) if found else words


@lru_cache(maxsize=1 << 10)
def _list_sought(words: Words) -> Words:
    return tuple([word for word in words if len(word) > 2 and word not in FUNCTION_WORDS])


@lru_cache(maxsize=1 << 12)
def _list_content(words: Words) -> Words:
    return tuple([word for word in words if len(word) > 2 or word[0] >= "\u0900" if word not in FUNCTION_WORDS])


def _are_strays(words: Sequence[str]) -> bool:
    """Return whether most words are typical of names and venues."""
    return 2 * sum([bool(look_up(word) & Code.STRAY) for word in words]) >= len(words)


def _name_replacement(x: Words, y: Words, *, is_inside: bool) -> str:
    """Name the difference between two stretches that stand in the same place, or return "" if one says nothing."""
    first, second = _list_content(x), _list_content(y)
    if not (first and second):
        return "" if first or second or _ARTICLES.issuperset(x) or _ARTICLES.issuperset(y) else SMALL_WORD
    if is_inside or len(x) == len(y) == 1:
        return "a word is replaced"
    return f"they start or end in other {'names' if _are_strays(first) or _are_strays(second) else 'words'}"


def _name_addition(title: Title, start: int, end: int, words: Words, other: Title) -> str:
    """Name what only one title has: `words`, which are those of title.words[start:end] that the other record lacks."""
    is_first, is_last = start == 0, end == len(title.words)
    first = NUMERALS.get(words[0], words[0])
    is_numbered = len(words) == end - start == 1 and first.isdecimal() and len(first) < 3 and words[0] != "1"
    if (is_numbered and not is_first) or (len(words) < 5 and not _PART_WORDS.isdisjoint(words)):
        return "one names a part, sequel or edition"
    if len(words) < 3 and not _NEGATIONS.isdisjoint(words):
        return "one has a negation"
    if start in title.asides and end - 1 in title.asides:
        return "one has a note in brackets"
    content = [word for word in _list_content(words) if word not in _DISPENSABLE and not word.isdecimal()]
    if not content:
        return "one has more small words"
    if not (is_first or is_last):
        return "one has a further word inside" if any(map(is_real, content)) else "one has an unknown word inside"
    is_clause = {start, end} <= title.clause_ends
    if _are_strays(content) and not (is_clause and all(look_up(word) & Code.ENGLISH for word in content)):
        return "one has stray names or venue words"
    if is_clause or (is_last and other.is_truncated):
        return "one has a further clause"
    if end - start == 1 and len(other.letters) < _MIN_CUT_LETTERS:
        return "one has a further word at an end"
    return "one goes on" if is_last else "one starts with more"


def _has_own_notice(title: Title, other: Title) -> bool:
    """Return whether a title is marked as a companion of some work, in a way that the other is not."""
    return any(
        fuzz.partial_ratio(notice.replace(" ", ""), other.letters) < 85
        or (notice == "re" and notice not in _find_notices(other.clauses))
        for notice in _find_notices(title.clauses)
    )


@lru_cache(maxsize=1 << 10)
def _share_english(words: Words) -> float:
    words = _list_content(words) or words
    return sum([bool(look_up(word) & Code.ENGLISH) for word in words]) / len(words)


def _rate_agreement(title: Title, shared: float, *, is_same: bool = False) -> Findings:
    """Return what shared words of this weight say, which is little if the title recurs."""
    if len(title.letters) < 50 and (recurrence := look_up(RECURRING + title.letters)):
        return {"that of a regular column" if recurrence == COLUMN else "that of many works": 1.0}
    return {
        "the same": float(is_same),
        "shared words": min(shared, 1.5) / 1.5,
        "rare shared words": math.log(min(max(shared / 1.5, 1), 8)),
    }


@lru_cache(maxsize=1 << 10)
def bound_titles(a: Title, b: Title) -> Findings:
    """Return findings that are at least as favourable as those of `compare_titles`, without aligning the words."""
    is_same = a.letters == b.letters
    findings = _rate_agreement(a, math.inf, is_same=is_same) | _rate_agreement(b, math.inf, is_same=is_same)
    return findings | {"one is within the other": float(a.letters in b.letters or b.letters in a.letters)}


def compare_titles(a: Title, b: Title, rest_of_a: str = "", rest_of_b: str = "") -> Findings:
    """Compare two titles. `rest_of_a` and `rest_of_b` are the records' other fields, folded, and padded with spaces."""
    if a is not b and (len(a.words), a.words) > (len(b.words), b.words):
        a, b, rest_of_a, rest_of_b = b, a, rest_of_b, rest_of_a
    if a.letters == b.letters:
        return _rate_equal(a)
    last = len(a.words) - 1
    if last > 3 and b.letters.startswith(a.letters) and a.words[last] != b.words[last] != b.words[-1]:
        return {"one is cut in the middle of a word": -1.0} | _rate_agreement(a, sum(map(weigh_word, a.words)))
    lacking = [  # Inside a title, a word that the venue happens to have is no stray.
        (_drop_found(x, b, "" if is_inside else rest_of_b), _drop_found(y, a, "" if is_inside else rest_of_a))
        for _, _, is_inside, x, y in _align(a, b)
    ]
    return _rate_gaps(a, b, tuple(lacking))


@lru_cache(maxsize=1 << 10)
def _rate_equal(title: Title) -> Findings:
    return _rate_agreement(title, sum(map(weigh_word, title.words)), is_same=True)


@lru_cache(maxsize=1 << 10)
def _rate_gaps(a: Title, b: Title, lacking: tuple[tuple[Words, Words], ...]) -> Findings:
    """Return the findings on two titles. `lacking` has, for each gap, the words of each that the other record lacks."""
    totals = [sum(map(weigh_word, title.words)) for title in (a, b)]
    findings: Findings = {}
    missing, unaligned = [0.0, 0.0], 0.0  # the weight of each that the other record lacks, and of `a` that `b` does
    for (differences, (i, j, k, m), is_inside, _, _), (p, q) in zip(_align(a, b), lacking, strict=True):
        names = list(differences)
        if p and q and (replacement := _name_replacement(p, q, is_inside=is_inside)):
            names.append(replacement)
        else:
            names += [_name_addition(*side) for side in ((a, i, j, p, b), (b, k, m, q, a)) if side[3]]
        unaligned += sum([weigh_word(word) for word in a.words[i:j] if word not in b.letters or word in p])
        missing = [missing[0] + sum(map(weigh_word, p)), missing[1] + sum(map(weigh_word, q))]
        for name in names:
            if name != EQUAL:
                findings[name] = findings[name] - 0.3 if name in findings else -1.0
    least, most = sorted(part / total for part, total in zip(missing, totals, strict=True))
    if least > 0.4 and abs(_share_english(a.words) - _share_english(b.words)) >= 0.45:
        return {OTHER_LANGUAGE: -1.0}
    if _has_own_notice(a, b) or _has_own_notice(b, a):
        findings["one is a notice, reply or protocol"] = -1.0
    findings |= {"each has words that the other lacks": -2 * least, "one has words that the other lacks": -most}
    findings["one is within the other"] = float(a.letters in b.letters and LOOKALIKE not in findings)
    return findings | _rate_agreement(a, totals[0] - unaligned)


TITLE = Matcher(name="title", texts=_texts, prepare=_prepare, compare=compare_titles, key=_key)
