"""What the model of types sees of a record: its shape, and the words of some of its values."""

from itertools import combinations

from ecrf.datatypes import Record
from ecrf.text.folding import fold
from ecrf.text.patterns import lazy, word_set
from ecrf.text.scripts import has_cjk

Value = tuple[str, str | frozenset[str]]  # a slot, and its text or the record's shape

_MAX_WORDS = 24  # of one value
_START, _END = 5, 6  # letters of a long word
_UNWEIGHED_KEYS = word_set("type citation-number year-suffix")
_PLAIN_SHAPE = ("shape", frozenset({"plain"}))

# A record with an author, a container, a volume or issue, and no other keys than these is nearly always an article.
# Only its container's words are weighed.
_PLAIN_KEYS = word_set(
    "type citation-number author title container-title issued year-suffix status volume issue page locator note "
    "DOI URL PMID PMCID ISSN accessed medium custom"
)
_PAIRED = word_set(
    "author editor container-title publisher publisher-place volume issue page number genre URL DOI in institution day "
    "organisation code no-author no-container-title"
)
_TEXT_SLOTS = (
    *(("container-title", "container"), ("genre", "genre"), ("note", "genre"), ("publisher", "publisher")),
    *(("number", "number"), ("collection-title", "series"), ("title", "opening")),
)
_HOST = lazy(r"(?:\w++://)?(?:www\.)?([^/]{0,80})")
_DIGITS = lazy(r"\d+")
_ACRONYM = lazy(r"\W*[A-Z][A-Za-z]{0,5}[A-Z]{2}(?:\W*(\d\d))?(?![a-z])")


def is_plain(record: Record) -> bool:
    """Whether a record has the keys of a journal article, and no others."""
    return (
        ("volume" in record or "issue" in record)
        and "container-title" in record
        and "author" in record
        and _PLAIN_KEYS.issuperset(record)
    )


def list_plain_values(container: str) -> list[Value]:
    """Return the values of a plain record."""
    return [_PLAIN_SHAPE, ("journal", fold(container))]


def list_values(record: Record, cues: tuple[str, ...], institution: str) -> list[Value]:
    """Return what tells of a record's type, by slot. A word has its own weights in each slot.

    The shape is the record's keys, its cues, and the forms of its author, date and pages.
    """
    values: list[Value] = [(slot, record[key]) for key, slot in _TEXT_SLOTS if key in record]
    shape = [*record, *cues]
    if is_corporate := "author" in record and "literal" in record["author"][0]:
        shape.append("organisation")
    if "issued" in record:
        parts = record["issued"]["date-parts"]
        shape.append("period" if len(parts) > 1 else ("year", "month", "day")[len(parts[0]) - 1])
    if "page" in record and "-" in record["page"]:
        shape.append("range")
    values.append(("shape", frozenset(shape)))
    if institution:
        values.append(("publisher", institution))
    # A title names its subject, and not its type, except in law, whose works have no personal author.
    if (is_corporate or "author" not in record) and "title" in record:
        values.append(("title", record["title"]))
    if "URL" in record and (host := _HOST.match(record["URL"])):
        values.append(("address", host[1].replace(".", " ")))
    if "DOI" in record:
        values.append(("address", f"doi{record['DOI'][3:].partition('/')[0]}"))
    return values


def find_extents(slot: str) -> tuple[int, int, int]:
    """Return how many of a slot's words are weighed, and how many letters of a word's start and of its end."""
    n_words = 1 if slot == "opening" else _MAX_WORDS
    return (n_words, 0, 0) if slot in ("journal", "address", "opening") else (n_words, _START, _END)


def describe_value(slot: str, value: str | frozenset[str]) -> list[str]:
    """Return the features of a value, which the model sums without listing them."""
    if not isinstance(value, str):
        return describe_shape(value)
    return [feature for word in value.split()[: find_extents(slot)[0]] for feature in describe_word(slot, word)]


def describe_shape(shape: frozenset[str]) -> list[str]:
    """Return the features of a shape: each part, the pairs of the main ones, and the absence of the first few."""
    parts = [f"no-{key}" for key in ("author", "title", "container-title") if key not in shape]
    parts += shape - _UNWEIGHED_KEYS
    return ["any", *parts, *map("+".join, combinations(sorted(_PAIRED.intersection(parts)), 2))]


def describe_word(slot: str, word: str) -> list[str]:
    """Return the features of a printed word: itself, its start and end, and whether it is an acronym."""
    if slot == "journal" and word.isascii():
        return [word]
    word = word[:40]
    folded = fold(word)
    if slot in ("address", "opening") and folded.isascii():
        return [folded]
    if has_cjk(folded):
        return [folded[index : index + 2] for index in range(len(folded) - 1)]
    features = ["<year>"] if len(folded) == 4 and folded.isdecimal() else []
    if not (word.istitle() or word.islower()) and (acronym := _ACRONYM.match(word)):
        features.append("<acronym and year>" if acronym[1] else "<acronym>")
    parts = [folded] if folded.isalpha() else _DIGITS.sub(" 0 ", folded).split()
    if len(parts) > 1:
        features.append("".join(parts))  # "U.S.C." as "USC"
    for part in parts[:4]:
        features.append(part)
        if len(part) > _START:  # The end is the head of a compound, as in "Masterarbeit".
            features += (f"{part[:_START]}-", f"-{part[-_END:]}")
    return features
