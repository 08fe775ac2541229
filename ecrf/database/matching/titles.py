"""The matcher for titles. It forgives a typo, but takes another word or number for another work.

Titles are aligned word by word, in any script, and the level depends on what is left in the gaps. These make no
difference: case, accents, markup, function words, the form of a numeral or a Greek letter, an acronym in place of its
words, and a clause such as "(extended abstract)". The levels are explained at the end of the file.
"""

import unicodedata
from typing import Any, NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, Indel

from ecrf.database.matching.base import (
    CONFLICT,
    FUNCTION_WORDS,
    NUMERALS,
    PLACEHOLDERS,
    Matcher,
    fold_value,
    plain_texts,
    strip_markup,
)
from ecrf.database.matching.spelling import Difference, classify_difference, is_mistyped
from ecrf.text.folding import fold
from ecrf.text.patterns import lazy, word_set

Words = tuple[str, ...]

_MAX_CHARACTERS = 1000  # that are compared
_MAX_KEY_CHARACTERS = 48  # a longer title seldom recurs, and the index finds it

_IGNORED = FUNCTION_WORDS - word_set("d e l o y")  # "vitamin D"
# A clause of only these words gives a work's form, and is not part of its title: "(extended abstract)".
_FORM_WORDS = word_set(
    "abstract abstracts extended summary panel session tutorial demo demonstration description poster paper short "
    "invited talk keynote address lecture preliminary version report draft experience position only article online "
    "research note retracted withdrawn book review original regular full brief communication"
)
# A title of only these words heads a column, or a part that any book has.
_GENERIC_WORDS = word_set(
    "editorial editorials editor editors guest chief introduction preface foreword afterword conclusion conclusions "
    "letter letters message chair chairs president note notes news book books review reviews erratum errata "
    "corrigendum correction corrections reply response comment comments commentary discussion index author authors "
    "subject contents table front back matter cover special issue section this column corner forum obituary memoriam "
    "announcement announcements call papers abstracts acknowledgments acknowledgements reviewers board welcome "
    "program committee correspondence calendar references bibliography appendix overview summary "
    "vorwort einleitung geleitwort avant propos presentation presentacion introduccion prologo editoriale "
    "предисловие введение от редактора редакции 前 言 序 编 者 按 巻 頭 卷 首 语"
)
_CLAUSE_END = lazy(r"[:;?!()\[\]：？（）。—]|\.\s|\s[-–]+\s|--")
_UNSPACED = lazy(r"([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff])")
_SIGN = lazy(r"(?<=[A-Za-z0-9])(?:\+\+?|#)(?![A-Za-z0-9])")
_GREEK_LETTER = lazy(r"(?<![\u0370-\u03ff])[α-ωΑ-Ωµ](?![\u0370-\u03ff])")
_GREEK_WORD = lazy(r"[\u0370-\u03ff]{3}")
_FORM_HEADING = lazy(r"^(?:a )?(?:tutorial|panel|report) on ")
_EDITION = lazy(
    r"\b(\d+|[a-z]+) (?:(?:rev|revised|and|updated|expanded|enlarged|uberarb|erw) ){0,9}"
    r"(?:edition|edn|ed|auflage|aufl)\b"
)
# The start of a notice about another work, such as an erratum, whose title repeats that work's.
_NOTICE = lazy(
    r"(?:(?:a|an|the|some|further|author|authors|publisher|editorial|s) )*"
    r"(errat(?:um|a)|corrigend(?:um|a)|addend(?:um|a)|retraction|rejoinder|berichtigung|rectificatif|fe de erratas"
    r"|expression of concern|исправление|更正|勘误|訂正|(?:corrections?|comments?|commentary|reply|response|remarks?|re"
    r"|discussion|note(?= on)|supplement|supplementary material|appendix|letter)(?=$| to\b| on\b| for\b| of\b))"
)
_DIVISIONS = word_set("part parts pt volume vol book chapter teil band partie tome parte часть том")
_SEQUELS = word_set("revisited continued reconsidered redux update revised 续 続 上 中 下")


class Title(NamedTuple):
    """A folded title, in the several forms that the comparison needs."""

    letters: str  # every word, unspaced
    all_words: Words  # every word
    words: Words  # those that carry meaning, with numerals as digits
    clauses: tuple[Words, ...]  # the same words, as punctuation groups them
    edition: str  # "" if the title states none
    notices: Words  # words such as "erratum" or "reply" that start a clause
    is_truncated: bool  # whether it ends in an ellipsis


def _texts(value: Any) -> list[str]:
    return [strip_markup(text) for text in plain_texts(value)]


def _key(value: Any) -> str:
    """Return the folded title as a part of an exact key, if it is short."""
    text = " ".join(_texts(value))
    return fold_value(text) if len(text) <= _MAX_KEY_CHARACTERS else ""


def _list_content_words(text: str) -> Words:
    """Split folded text into words, drop the function words, and write numerals as digits."""
    words = (text if text.isascii() else _UNSPACED.sub(r" \1 ", text)).split()
    return tuple([NUMERALS.get(word, word) for word in words if word not in _IGNORED])


def _letter_name(letter: str) -> str:
    return unicodedata.name(letter.casefold(), "").rpartition(" ")[2].replace("LAMDA", "LAMBDA")


def _prepare(value: Any) -> Title | None:
    text = " ".join(_texts(value))[:_MAX_CHARACTERS].rstrip()
    # Folding drops signs, which tell "C", "C++" and "C#" apart.
    text = _SIGN.sub(lambda sign: " plus" * len(sign[0]) if "+" in sign[0] else " sharp", text)
    # "TNF-α" is "TNF-alpha". Skipping ASCII titles, here and for unspaced scripts, saves a sixth of the time.
    if not text.isascii() and not _GREEK_WORD.search(text):
        text = _GREEK_LETTER.sub(lambda letter: f" {_letter_name(letter[0])} ", text)
    pieces = [piece for piece in map(fold, _CLAUSE_END.split(text)) if piece]
    folded = " ".join(pieces)
    if folded in PLACEHOLDERS:
        return None
    edition, clauses, notices = "", [], []
    for piece in pieces:
        if notice := _NOTICE.match(piece):
            notices.append(notice[1])
        if match := _EDITION.search(piece):
            number = NUMERALS.get(match[1], match[1])
            if number.isdecimal() or number in ("new", "revised"):
                edition, piece = number, piece[: match.start()] + piece[match.end() :]
        if words := _list_content_words(_FORM_HEADING.sub("", piece)):
            clauses.append(words)
    clauses = [clause for clause in clauses if not _FORM_WORDS.issuperset(clause)] or clauses or [tuple(folded.split())]
    words = tuple([word for clause in clauses for word in clause])
    is_truncated = text.endswith(("...", "…"))
    return Title(
        folded.replace(" ", ""), tuple(folded.split()), words, tuple(clauses), edition, tuple(notices), is_truncated
    )


def _is_clearly_different(a: str, b: str) -> bool:
    """Return whether two folded titles have a low similarity, and the longer lacks a third of the shorter's words."""
    if len(a) > len(b):
        a, b = b, a
    if len(b) > _MAX_CHARACTERS or fuzz.ratio(a, b, score_cutoff=75):
        return False
    if a[-1] >= "\u0e00":
        return Indel.similarity(a, b) < 1.2 * len(a)
    if b.startswith(a[:20]):
        return False
    return 3 * sum([len(word) for word in a.split() if word not in b]) > len(a)


def _is_generic(title: Title) -> bool:
    return all(word in _GENERIC_WORDS or word.isdecimal() for word in title.words) and not title.words[0].isdecimal()


def _is_short(words: Words) -> bool:
    """Return whether there are under three words, or under six characters of an unspaced script."""
    return len(words) < (6 if len(words[0]) == 1 and not words[0].isascii() else 3)


def _discount_common_title(a: Title, b: Title, level: str) -> str:
    """Return `level`, or a weaker one if the title is so short or generic that many works have it."""
    if _is_generic(a) or _is_generic(b):
        return "short" if "guest" in a.words and "guest" in b.words else "generic"  # Guest editors seldom recur.
    if min(len(a.words), len(b.words)) == 1:
        return "one word"
    return "short" if level != "doubtful" and (_is_short(a.words) or _is_short(b.words)) else level


def _is_part_marker(extra: Words) -> bool:
    """Return whether words that only one title has make it a part or a sequel: "II", "Part B", "revisited"."""
    if extra == ("1",):  # It is just as often a footnote mark.
        return False
    ends = (extra[0], extra[-1]) if len(extra) < 3 else extra[:1]
    if any(word in _SEQUELS or (word.isdecimal() and len(word) < 3) for word in ends):
        return True
    return any(word in _DIVISIONS and len(after) < 3 for word, after in zip(extra, (*extra[1:], "")))  # noqa: B905


def _find_gaps(a: Words, b: Words) -> list[tuple[int, int, int, int]]:
    """Align two titles, and return each (i, j, k, m) for which a[i:j] and b[k:m] lie between shared words."""
    gaps, i, k = [], 0, 0
    for block in Indel.editops(a, b).as_matching_blocks():
        if block.a > i or block.b > k:
            gaps.append((i, block.a, k, block.b))
        i, k = block.a + block.size, block.b + block.size
    return gaps


def _match_acronym(short: Words, long: Words, from_end: bool) -> list[int]:
    """Return [n] if the word at one end of `short` is the acronym of n words at that end of `long`, or else []."""
    acronym = short[-1 if from_end else 0]
    words = long[-len(acronym) :] if from_end else long[: len(acronym)]
    return [len(words)] if len(acronym) > 1 and "".join([word[0] for word in words]) == acronym else []


def _pair_words(x: Words, y: Words, from_end: bool) -> tuple[list[Difference], Words, Words]:
    """Pair the words of a gap, from one end, for as long as they resemble each other.

    Return each pair's difference, and the words that are left on either side.
    """
    differences = []
    while x and y:
        options = []
        for m, n in ((1, 1), (2, 1), (1, 2), (3, 1), (1, 3)):  # a space may have been lost or gained
            if m <= len(x) and n <= len(y):
                p, q = ("".join(x[-m:]), "".join(y[-n:])) if from_end else ("".join(x[:m]), "".join(y[:n]))
                if m == n or abs(len(p) - len(q)) <= min(3, len(p) // 4):
                    options.append((p != q, Difference.TYPO if p == q else classify_difference(p, q), m, n))
        options += [(True, Difference.TYPO, 1, n) for n in _match_acronym(x, y, from_end)]
        options += [(True, Difference.TYPO, m, 1) for m in _match_acronym(y, x, from_end)]
        _, difference, m, n = min(options)
        if difference > Difference.LOOKALIKE:
            break
        differences.append(difference)
        x, y = (x[:-m], y[:-n]) if from_end else (x[m:], y[n:])
    return differences, x, y


def _is_mistyped_function_word(words: Words) -> bool:
    if len(words) > 1 or not 1 < len(words[0]) < 6 or words[0] in ("not", "non", "no") or not words[0].isalpha():
        return False
    return any(OSA.distance(words[0], word) == 1 for word in ("the", "and", "for", "of", "in", "on", "to", "with"))


def _is_clause_boundary(title: Title, place: int) -> bool:
    """Return whether a clause ends just before title.words[place]."""
    for clause in title.clauses:
        place -= len(clause)
        if place <= 0:
            break
    return place == 0


def _compare(a: Title, b: Title) -> str:
    if a.letters == b.letters:
        return _discount_common_title(a, b, "same")
    if a.edition != b.edition and a.edition and b.edition:
        return "numbered"
    if bool(a.notices) != bool(b.notices):
        notices, other = (a.notices, b) if a.notices else (b.notices, a)
        if Indel.similarity(notices[0], other.letters[: len(notices[0]) + 8]) < 1.7 * len(notices[0]) and (
            notices[0].replace(" ", "") not in other.letters
        ):
            return "notice"
    if (len(a.words), a) > (len(b.words), b):
        a, b = b, a
    level = _compare_words(a, b)
    if level in ("inserted", "part", "rephrased", "reworded", "different"):
        level = _compare_spelling(a, b) or level
    one_is_later_edition = a.edition != b.edition and bool({a.edition, b.edition} - {"", "1"})
    return "part" if one_is_later_edition and level in _AGREEING_LEVELS else level


def _compare_spelling(a: Title, b: Title) -> str:
    """Return the level of titles that differ only by a truncation inside a word or by typos, or else "".

    This looks at all the words, since a typo can turn a function word into a content word, or the reverse.
    """
    short, long = (a.all_words, b.all_words) if len(a.letters) <= len(b.letters) else (b.all_words, a.all_words)
    last = len(short) - 1
    if 4 <= last < len(long) and short[:last] == long[:last] and long[last] not in NUMERALS:
        stub, word = short[last], long[last]
        if len(stub) < len(word) and word.startswith(stub) and word.isalpha() and long[last + 1 :]:
            return "cut"
    if fuzz.ratio(a.letters, b.letters, score_cutoff=85) and all(
        is_mistyped(a.all_words[i:j], b.all_words[k:m]) for i, j, k, m in _find_gaps(a.all_words, b.all_words)
    ):
        return _discount_common_title(a, b, "doubtful")
    return ""


def _compare_words(a: Title, b: Title) -> str:
    """Return the level that the titles' content words give. `a` has no more of them than `b`."""
    if "".join(a.words) == "".join(b.words) or sorted(a.clauses) == sorted(b.clauses):
        return _discount_common_title(a, b, "same")
    differences: list[Difference] = []
    replaced = unshared = 0
    extras: list[tuple[Title, int, Words]] = []  # words that only one title has, and where they start in it
    for i, j, k, m in _find_gaps(a.words, b.words):
        head, x, y = _pair_words(a.words[i:j], b.words[k:m], from_end=False)
        i, k = j - len(x), m - len(y)
        tail, x, y = _pair_words(x, y, from_end=True)
        differences += head + tail
        if x and y:
            if x == a.words[-1:] and i + 1 == len(a.words) and y[0].startswith(x[0]) and x[0].isalpha():
                extras.append((b, k, y))  # cut in the middle of a word
                continue
            if any(classify_difference(p, q) is Difference.NUMBER for p, q in ((x[0], y[0]), (x[-1], y[-1])) if p != q):
                return "numbered"
            replaced, unshared = replaced + 1, unshared + len(x)
        elif x or y:
            extras.append((a, i, x) if x else (b, k, y))
            unshared += len(x)
    if 2 * unshared > len(a.words) or (replaced and len(a.words) < 3):
        return "different"
    # Where some words are plainly mistyped, the unclear ones probably are too.
    typos = differences.count(Difference.TYPO)
    real_extras = [extra for extra in extras if not _is_mistyped_function_word(extra[2])]
    unclear = len(differences) - typos + len(extras) - len(real_extras)
    if replaced or len({id(title) for title, _, _ in real_extras}) > 1:
        if typos + unclear >= 2 * (replaced + len(real_extras)) and fuzz.ratio(a.letters, b.letters) >= 88:
            return _discount_common_title(a, b, "doubtful")
        if replaced or 2 * sum(len(words) for _, _, words in real_extras) > len(a.words):
            return "rephrased" if unshared > 1 or replaced + len(real_extras) > 1 else "reworded"
    if any(_is_part_marker(words) for _, _, words in real_extras):
        return "part"
    if len({id(title) for title, _, _ in real_extras}) > 1:
        return "inserted"
    truncated = (a.is_truncated or real_extras) and b.letters.startswith(a.letters)
    if differences.count(Difference.LOOKALIKE) > len(differences) / 2 and not truncated:
        return "lookalike"
    if real_extras:
        return _classify_extras(a, b, real_extras)
    return _discount_common_title(a, b, "doubtful" if unclear == 1 and not typos else "misspelt")


def _classify_extras(a: Title, b: Title, extras: list[tuple[Title, int, Words]]) -> str:
    """Return the level for a title that has every word of the other, and `extras` besides."""
    long = extras[0][0]
    short = a if long is b else b
    if _is_generic(short):
        return "slight"
    whole_clauses = all(
        (start == 0 or _is_clause_boundary(long, start)) and _is_clause_boundary(long, start + len(words))
        for _, start, words in extras
    )
    _, start, words = extras[0]
    at_end = start + len(words) == len(long.words)
    if whole_clauses:
        return "slight" if _is_short(short.words) else "subtitle"
    if at_end and (short.is_truncated or len(words) > 1 or (len(short.words) > start and short.words[-1] != words[0])):
        return "slight" if _is_short(short.words) else "cut"
    if len(extras) == 1 and start == 0 and _FORM_WORDS.issuperset(words) and len(words) > 1:
        return _discount_common_title(a, b, "subtitle")
    if len(extras) == 1 and start == 0 and len(words) > 1 and not _is_short(short.words):
        return "headed"
    return "inserted" if sum(len(words) for _, _, words in extras) <= len(short.words) else "different"


_AGREEING_LEVELS = ("same", "short", "one word", "misspelt", "doubtful", "subtitle", "cut", "headed", "slight")

TITLE = Matcher(
    name="title",
    texts=_texts,
    prepare=_prepare,
    compare=_compare,
    levels={
        "same": 7.0,
        "misspelt": 6.0,  # the same but for clear typos
        "short": 4.5,  # the same, but of only two content words
        "one word": 3.0,  # the same, but of only one
        "generic": -1.0,  # the same, but a heading such as "Editorial"
        "doubtful": 2.0,  # the same but for what is probably a typo
        "subtitle": 4.5,  # one has a further clause
        "cut": 4.0,  # one is truncated
        "headed": 2.5,  # one has more words in front
        "slight": 0.0,  # one extends the other, which is short or generic
        "inserted": -1.0,  # one has another word inside it
        "lookalike": -1.0,  # two known words are as near as a typo: "rats" and "cats"
        "part": -3.0,  # only one names a part, a sequel or an edition
        "rephrased": -4.0,  # several words are replaced
        "reworded": -5.0,  # one word is replaced
        "different": -9.0,  # most words are replaced
        "numbered": CONFLICT,  # a number differs
        "notice": CONFLICT,  # one is an erratum, a comment or a reply
    },
    veto_levels=frozenset({"part", "reworded", "different"}),
    key=_key,
    is_clearly_different=_is_clearly_different,
)
