"""What the model of types sees of a record: its shape, and the words of some of its values."""

from itertools import combinations

from ecrf.datatypes import Record
from ecrf.text.folding import fold
from ecrf.text.patterns import lazy, word_set

MAX_WORDS = 24  # of one value

# A record with an author, a container, a volume or issue, and no other keys than these is nearly always an article.
# Only its container's words are weighed.
_PLAIN_KEYS = word_set(
    "type citation-number author title container-title issued year-suffix status volume issue page locator note "
    "DOI URL PMID PMCID ISSN accessed medium custom"
)
_PAIRED = word_set(
    "author editor container-title publisher publisher-place volume issue page number genre URL DOI in institution day "
    "organisation code"
)
_TEXT_SLOTS = {
    **{"container-title": "container", "genre": "genre", "note": "genre", "publisher": "publisher"},
    **{"number": "number", "collection-title": "series"},
}
_HOST = lazy(r"(?:\w++://)?(?:www\.)?([^/]{0,80})")
_DIGITS = lazy(r"\d+")
_ACRONYM = lazy(r"\W*[A-Z][A-Za-z]{0,5}[A-Z]{2}(?:\W*(\d\d))?(?![a-z])")
_UNSPACED = lazy(r"[\u3040-\u9fff\uac00-\ud7af]")  # Chinese, Japanese and Korean


def is_plain(record: Record) -> bool:
    """Whether a record has the keys of a journal article, and no others."""
    return (
        ("volume" in record or "issue" in record)
        and "container-title" in record
        and "author" in record
        and _PLAIN_KEYS.issuperset(record)
    )


def describe_plain(container: str) -> tuple[tuple[str, ...], list[tuple[str, list[str]]]]:
    """Return the shape and the words of a plain record. The words are weighed whole, which is the quickest way."""
    return ("plain",), [("journal", split_words(fold(container)))]


def find_shape(record: Record, cues: tuple[str, ...]) -> tuple[str, ...]:
    """Return a record's keys, its cues, and the forms of its author, date and pages."""
    shape = [*record, *cues]
    if _has_corporate_author(record):
        shape.append("organisation")
    if "issued" in record:
        parts = record["issued"]["date-parts"]
        shape.append("period" if len(parts) > 1 else ("year", "month", "day")[len(parts[0]) - 1])
    if "-" in record.get("page", ""):
        shape.append("range")
    return tuple(sorted(shape))  # so that styles with other orders of fields share a cached score


def describe_shape(shape: tuple[str, ...]) -> list[str]:
    """Return the features of a shape: each part, the pairs of the main ones, and the absence of the first few."""
    parts = set(shape) - {"type", "citation-number", "year-suffix"}
    parts |= {f"no-{key}" for key in ("author", "title", "container-title") if key not in parts}
    paired = sorted(part for part in parts if part.removeprefix("no-") in _PAIRED)
    return ["any", *sorted(parts), *map("+".join, combinations(paired, 2))]


def list_words(record: Record, institution: str) -> list[tuple[str, list[str]]]:
    """Return the words that tell of a record's type, by slot. A word has its own weights in each slot."""
    slots = [(slot, split_words(record[key])) for key, slot in _TEXT_SLOTS.items() if key in record]
    if institution:
        slots.append(("publisher", split_words(institution)))
    if "title" in record:
        # A title names its subject, and not its type, except in law, whose works have no personal author.
        slots.append(("opening", record["title"].split(None, 1)[:1]))
        if "author" not in record or _has_corporate_author(record):
            slots.append(("title", split_words(record["title"])))
    if "URL" in record and (host := _HOST.match(record["URL"])):
        slots.append(("address", host[1].split(".")[:MAX_WORDS]))
    if "DOI" in record:
        slots.append(("address", [f"doi{record['DOI'][3:].partition('/')[0]}"]))
    return slots


def split_words(value: str) -> list[str]:
    return value.split(None, MAX_WORDS)[:MAX_WORDS]


def describe_word(slot: str, word: str) -> list[str]:
    """Return the features of a printed word: itself, its start and end, and whether it is an acronym."""
    if slot == "journal" and word.isascii():
        return [word]
    word = word[:40]
    folded = word.lower() if word.isascii() and word.isalpha() else fold(word)
    if slot in ("address", "opening") and folded.isascii():
        return [folded]
    if not folded.isascii() and _UNSPACED.search(folded):
        return [folded[index : index + 2] for index in range(len(folded) - 1)]
    if folded.isalpha() and (word.istitle() or word.islower()):  # most words
        return [folded, f"{folded[:5]}-", f"-{folded[-6:]}"] if len(folded) > 5 else [folded]
    features = ["<year>"] if len(folded) == 4 and folded.isdecimal() else []
    if not (word.istitle() or word.islower()) and (acronym := _ACRONYM.match(word)):
        features.append("<acronym and year>" if acronym[1] else "<acronym>")
    parts = [folded] if folded.isalpha() else _DIGITS.sub(" 0 ", folded).split()
    if len(parts) > 1:
        features.append("".join(parts))  # "U.S.C." as "USC"
    for part in parts[:4]:
        features.append(part)
        if len(part) > 5:
            features += (f"{part[:5]}-", f"-{part[-6:]}")  # The end is the head of a compound, as in "Masterarbeit".
    return features


def _has_corporate_author(record: Record) -> bool:
    return "author" in record and "literal" in record["author"][0]
