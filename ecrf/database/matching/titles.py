"""Titles, compared word by word: a slip is forgiven, but another word or number makes another work."""

import unicodedata
from typing import Any, NamedTuple

from ecrf.database.matching import fuzzy
from ecrf.database.matching.base import (
    CONFLICT,
    FUNCTION_WORDS,
    NUMERALS,
    PLACEHOLDERS,
    Matcher,
    folded,
    plain_texts,
    without_markup,
)
from ecrf.database.matching.spelling import Difference, difference, is_mistyped
from ecrf.text.folding import fold
from ecrf.text.patterns import lazy, word_set

Words = tuple[str, ...]

_LONGEST = 1000  # characters compared
_LONGEST_KEY = 48  # a longer title seldom recurs, and the index finds it

_IGNORED = FUNCTION_WORDS - word_set("d e l o y")  # "vitamin D"
# A clause of only these words tells a work's form, and is no part of its name: "(extended abstract)".
_FORM = word_set(
    "abstract abstracts extended summary panel session tutorial demo demonstration description poster paper short "
    "invited talk keynote address lecture preliminary version report draft experience position only article online "
    "research note retracted withdrawn book review original regular full brief communication"
)
# A title of only these words heads a column, or a part that any book has.
_GENERIC = word_set(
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
# A clause that starts so announces a piece about another work, and goes on to that work's title.
_NOTICE = lazy(
    r"(?:(?:a|an|the|some|further|author|authors|publisher|editorial|s) )*"
    r"(errat(?:um|a)|corrigend(?:um|a)|addend(?:um|a)|retraction|rejoinder|berichtigung|rectificatif|fe de erratas"
    r"|expression of concern|исправление|更正|勘误|訂正|(?:corrections?|comments?|commentary|reply|response|remarks?|re"
    r"|discussion|note(?= on)|supplement|supplementary material|appendix|letter)(?=$| to\b| on\b| for\b| of\b))"
)
_DIVISIONS = word_set("part parts pt volume vol book chapter teil band partie tome parte часть том")
_SEQUELS = word_set("revisited continued reconsidered redux update revised 续 続 上 中 下")


class Title(NamedTuple):
    letters: str  # every word, unspaced
    spelt: Words  # every word
    words: Words  # those that carry meaning, with numerals as digits
    clauses: tuple[Words, ...]  # the same words, as punctuation groups them
    edition: str
    notices: Words
    cut: bool  # whether it ends in an ellipsis


def _texts(value: Any) -> list[str]:
    if type(value) is str and value:
        return [without_markup(value)]
    return [without_markup(text) for text in plain_texts(value)]


def _key(value: Any) -> str:
    text = " ".join(_texts(value))
    return folded(text) if len(text) <= _LONGEST_KEY else ""


def _meaningful(text: str) -> Words:
    words = (text if text.isascii() else _UNSPACED.sub(r" \1 ", text)).split()
    return tuple([NUMERALS.get(word, word) for word in words if word not in _IGNORED])


def _letter_name(letter: str) -> str:
    return unicodedata.name(letter.casefold(), "").rpartition(" ")[2].replace("LAMDA", "LAMBDA")


def _prepare(value: Any) -> Title | None:
    text = " ".join(_texts(value))[:_LONGEST].rstrip()
    if "+" in text or "#" in text:  # "C", "C++" and "C#"
        text = _SIGN.sub(lambda sign: " plus" * len(sign[0]) if "+" in sign[0] else " sharp", text)
    if not text.isascii() and not _GREEK_WORD.search(text):  # "TNF-α" and "TNF-alpha"
        text = _GREEK_LETTER.sub(lambda letter: f" {_letter_name(letter[0])} ", text)
    pieces = [piece for piece in map(fold, _CLAUSE_END.split(text)) if piece]
    whole = " ".join(pieces)
    if whole in PLACEHOLDERS:
        return None
    edition, clauses, notices = "", [], []
    for piece in pieces:
        if notice := _NOTICE.match(piece):
            notices.append(notice[1])
        if stated := _EDITION.search(piece):
            number = NUMERALS.get(stated[1], stated[1])
            if number.isdecimal() or number in ("new", "revised"):
                edition, piece = number, piece[: stated.start()] + piece[stated.end() :]
        if words := _meaningful(_FORM_HEADING.sub("", piece)):
            clauses.append(words)
    clauses = [clause for clause in clauses if not _FORM.issuperset(clause)] or clauses or [tuple(whole.split())]
    words = tuple([word for clause in clauses for word in clause])
    cut = text.endswith(("...", "…"))
    return Title(whole.replace(" ", ""), tuple(whole.split()), words, tuple(clauses), edition, tuple(notices), cut)


def _unlike(a: str, b: str) -> bool:
    """Whether the shorter lacks much of the other's letters, and a third of its own words."""
    if len(a) > len(b):
        a, b = b, a
    if len(b) > _LONGEST or fuzzy.ratio(a, b, score_cutoff=75):
        return False
    if a[-1] >= "\u0e00":
        return fuzzy.Indel.similarity(a, b) < 1.2 * len(a)
    if b.startswith(a[:20]):
        return False
    return 3 * sum([len(word) for word in a.split() if word not in b]) > len(a)


def _is_generic(title: Title) -> bool:
    return all(word in _GENERIC or word.isdecimal() for word in title.words) and not title.words[0].isdecimal()


def _is_short(words: Words) -> bool:
    return len(words) < (6 if len(words[0]) == 1 and not words[0].isascii() else 3)


def _agreement(a: Title, b: Title, level: str) -> str:
    """Agreement counts for less on a title that many works have."""
    if _is_generic(a) or _is_generic(b):
        return "short" if "guest" in a.words and "guest" in b.words else "generic"  # A guest writes once.
    if min(len(a.words), len(b.words)) == 1:
        return "one word"
    return "short" if level != "doubtful" and (_is_short(a.words) or _is_short(b.words)) else level


def _marks_a_part(extra: Words) -> bool:
    """Whether words that only one title has make it a part or a sequel: "II", "Part B", "revisited"."""
    if extra == ("1",):  # as often the mark of a footnote
        return False
    ends = (extra[0], extra[-1]) if len(extra) < 3 else extra[:1]
    if any(word in _SEQUELS or (word.isdecimal() and len(word) < 3) for word in ends):
        return True
    return any(word in _DIVISIONS and len(after) < 3 for word, after in zip(extra, (*extra[1:], "")))  # noqa: B905


def _gaps(a: Words, b: Words) -> list[tuple[int, int, int, int]]:
    """The stretches a[i:j] and b[k:l] between the words that the two share."""
    gaps, i, k = [], 0, 0
    for block in fuzzy.Indel.editops(a, b).as_matching_blocks():
        if block.a > i or block.b > k:
            gaps.append((i, block.a, k, block.b))
        i, k = block.a + block.size, block.b + block.size
    return gaps


def _spelling_out(short: Words, long: Words, from_end: bool) -> list[int]:
    """How many words at one end of `long` the word at that end of `short` is the acronym of, if it is one."""
    acronym = short[-1 if from_end else 0]
    words = long[-len(acronym) :] if from_end else long[: len(acronym)]
    return [len(words)] if len(acronym) > 1 and "".join([word[0] for word in words]) == acronym else []


def _pair_off(x: Words, y: Words, from_end: bool) -> tuple[list[Difference], Words, Words]:
    """Pair the words of a gap from one end while they resemble each other. Returns how they differ, and the rest."""
    found = []
    while x and y:
        options = []
        for m, n in ((1, 1), (2, 1), (1, 2), (3, 1), (1, 3)):  # a space may have been lost or gained
            if m <= len(x) and n <= len(y):
                p, q = ("".join(x[-m:]), "".join(y[-n:])) if from_end else ("".join(x[:m]), "".join(y[:n]))
                if m == n or abs(len(p) - len(q)) <= min(3, len(p) // 4):
                    options.append((p != q, Difference.SLIP if p == q else difference(p, q), m, n))
        options += [(True, Difference.SLIP, 1, n) for n in _spelling_out(x, y, from_end)]
        options += [(True, Difference.SLIP, m, 1) for m in _spelling_out(y, x, from_end)]
        _, kind, m, n = min(options)
        if kind > Difference.LOOKALIKE:
            break
        found.append(kind)
        x, y = (x[:-m], y[:-n]) if from_end else (x[m:], y[n:])
    return found, x, y


def _is_mistyped_function_word(words: Words) -> bool:
    if len(words) > 1 or not 1 < len(words[0]) < 6 or words[0] in ("not", "non", "no") or not words[0].isalpha():
        return False
    return any(
        fuzzy.OSA.distance(words[0], word) == 1 for word in ("the", "and", "for", "of", "in", "on", "to", "with")
    )


def _starts_clause(title: Title, place: int) -> bool:
    for clause in title.clauses:
        place -= len(clause)
        if place <= 0:
            break
    return place == 0


def _compare(a: Title, b: Title) -> str:
    if a.letters == b.letters:
        return _agreement(a, b, "same")
    if a.edition != b.edition and a.edition and b.edition:
        return "numbered"
    if bool(a.notices) != bool(b.notices):
        notices, other = (a.notices, b) if a.notices else (b.notices, a)
        if fuzzy.Indel.similarity(notices[0], other.letters[: len(notices[0]) + 8]) < 1.7 * len(notices[0]) and (
            notices[0].replace(" ", "") not in other.letters
        ):
            return "notice"
    if (len(a.words), a) > (len(b.words), b):
        a, b = b, a
    level = _compare_words(a, b)
    if level in ("inserted", "part", "rephrased", "reworded", "different"):
        level = _compare_spelling(a, b) or level
    return "part" if {a.edition, b.edition} - {"", "1"} and a.edition != b.edition and level in _AGREEING else level


def _compare_spelling(a: Title, b: Title) -> str:
    """The level of titles that only seem to differ, as a slip or a cut has made or unmade a word. Else ""."""
    short, long = (a.spelt, b.spelt) if len(a.letters) <= len(b.letters) else (b.spelt, a.spelt)
    last = len(short) - 1
    if 4 <= last < len(long) and short[:last] == long[:last] and long[last] not in NUMERALS:
        stub, word = short[last], long[last]
        if len(stub) < len(word) and word.startswith(stub) and word.isalpha() and long[last + 1 :]:
            return "cut"
    if fuzzy.ratio(a.letters, b.letters, score_cutoff=85) and all(
        is_mistyped(a.spelt[i:j], b.spelt[k:m]) for i, j, k, m in _gaps(a.spelt, b.spelt)
    ):
        return _agreement(a, b, "doubtful")
    return ""


def _compare_words(a: Title, b: Title) -> str:
    """`a` has no more words than `b`."""
    if "".join(a.words) == "".join(b.words) or sorted(a.clauses) == sorted(b.clauses):
        return _agreement(a, b, "same")
    kinds: list[Difference] = []
    replaced = unshared = 0
    extras: list[tuple[Title, int, Words]] = []  # words that only one title has, and where they start in it
    for i, j, k, m in _gaps(a.words, b.words):
        head, x, y = _pair_off(a.words[i:j], b.words[k:m], from_end=False)
        i, k = j - len(x), m - len(y)
        tail, x, y = _pair_off(x, y, from_end=True)
        kinds += head + tail
        if x and y:
            if x == a.words[-1:] and i + 1 == len(a.words) and y[0].startswith(x[0]) and x[0].isalpha():
                extras.append((b, k, y))  # cut in the middle of a word
                continue
            if any(difference(p, q) is Difference.NUMBER for p, q in ((x[0], y[0]), (x[-1], y[-1])) if p != q):
                return "numbered"
            replaced, unshared = replaced + 1, unshared + len(x)
        elif x or y:
            extras.append((a, i, x) if x else (b, k, y))
            unshared += len(x)
    if 2 * unshared > len(a.words) or (replaced and len(a.words) < 3):
        return "different"
    # Where some words are plainly mistyped, the unclear ones probably are too.
    slips = kinds.count(Difference.SLIP)
    kept = [extra for extra in extras if not _is_mistyped_function_word(extra[2])]
    doubts = len(kinds) - slips + len(extras) - len(kept)
    if replaced or len({id(title) for title, _, _ in kept}) > 1:
        if slips + doubts >= 2 * (replaced + len(kept)) and fuzzy.ratio(a.letters, b.letters) >= 88:
            return _agreement(a, b, "doubtful")
        if replaced or 2 * sum(len(words) for _, _, words in kept) > len(a.words):
            return "rephrased" if unshared > 1 or replaced + len(kept) > 1 else "reworded"
    if any(_marks_a_part(words) for _, _, words in kept):
        return "part"
    if len({id(title) for title, _, _ in kept}) > 1:
        return "inserted"
    truncated = (a.cut or kept) and b.letters.startswith(a.letters)
    if kinds.count(Difference.LOOKALIKE) > len(kinds) / 2 and not truncated:
        return "lookalike"
    if kept:
        return _compare_lengths(a, b, kept)
    return _agreement(a, b, "doubtful" if doubts == 1 and not slips else "misspelt")


def _compare_lengths(a: Title, b: Title, extras: list[tuple[Title, int, Words]]) -> str:
    """One title has every word of the other, and `extras` besides."""
    long = extras[0][0]
    short = a if long is b else b
    if _is_generic(short):
        return "slight"
    whole_clauses = all(
        (start == 0 or _starts_clause(long, start)) and _starts_clause(long, start + len(words))
        for _, start, words in extras
    )
    _, start, words = extras[0]
    at_end = start + len(words) == len(long.words)
    if whole_clauses:
        return "slight" if _is_short(short.words) else "subtitle"
    if at_end and (short.cut or len(words) > 1 or (len(short.words) > start and short.words[-1] != words[0])):
        return "slight" if _is_short(short.words) else "cut"
    if len(extras) == 1 and start == 0 and _FORM.issuperset(words) and len(words) > 1:
        return _agreement(a, b, "subtitle")
    if len(extras) == 1 and start == 0 and len(words) > 1 and not _is_short(short.words):
        return "headed"
    return "inserted" if sum(len(words) for _, _, words in extras) <= len(short.words) else "different"


_AGREEING = ("same", "short", "one word", "misspelt", "doubtful", "subtitle", "cut", "headed", "slight")

TITLE = Matcher(
    name="title",
    texts=_texts,
    prepare=_prepare,
    compare=_compare,
    levels={
        **{"same": 7.0, "misspelt": 6.0, "short": 4.5, "one word": 3.0, "generic": -1.0, "doubtful": 2.0},
        **{"subtitle": 4.5, "cut": 4.0, "headed": 2.5, "slight": 0.0, "inserted": -1.0, "lookalike": -1.0},
        **{
            "part": -3.0,
            "rephrased": -4.0,
            "reworded": -5.0,
            "different": -9.0,
            "numbered": CONFLICT,
            "notice": CONFLICT,
        },
    },
    barring=frozenset({"part", "reworded", "different"}),
    key=_key,
    unlike=_unlike,
)
