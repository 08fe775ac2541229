"""Pools of real values for the styles to print, taken from DBLP, labelled citations and the word lists."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

from training.shared.rendering.filters import WORDS
from training.shared.sources import Row, read_training_dblp

Pools = dict[str, list[str]]

_EVENT = re.compile(r"Conf|Workshop|Sympos|Meeting|Congress|Colloqui|Proceedings|\bProc\b|Tagung", re.IGNORECASE)
_MONTH = re.compile(r"\b(Jan(uary?)?|Feb(ruary?)?|March|April|May|June|July|August|(Sept|Nov|Dec)ember|O[ck]tober)\b")
_PROCEEDINGS_OF = re.compile(r"^(Proceedings|Proc\.)( of)?( the)?:? ", re.IGNORECASE)
_CUE = re.compile(r"^(?:[Ii]n|IN|[Dd]ans|[Ee]n):? ")
_SURNAME = re.compile(r"\b([A-Z][^\W\dA-Z]{2,}),? [A-Z]{1,2}\b")
_NAME = re.compile(r"[^\W\d_]+(?:[-'][^\W\d_]+)*\.?")
_BROKEN = re.compile(r" [.,]|[a-z]- | -[a-z]|[a-z]{3}[A-Z][a-z]|\w{24}|http|www\.|[\x00-\x1f]")  # left by PDF readers
# Signs that a corpus has tagged more than the one field. Reusing such a value would teach wrong labels.
_IN_TITLE = re.compile(
    r"(?i:\b(press|verlag|publishers?|version|edition|edn?|eds|pp|vol|thesis|a cura di|isbn|doi|internet(?=]))\b)"
    r"|\bIn:|\d\)?[:,;] ?\d{1,3}\b|\b\d{1,3}[-–]\d+\b|[.,] \d{1,3}$|\d: ?\d"
    r"|[.,] (The )?(Journal|Bulletin|Proceedings|Transactions|Annals|Memoirs|Revista|Revue|Zeitschrift|Universi\w+)\b"
    r"|\. (\w+ ){0,3}(Studies|Series|Monographs|Mémoires|Lecture Notes)\b"
)
_IN_IMPRINT = re.compile(r".{4} [A-Z]\. |.{60}")
_IN_PLACE = re.compile(r"Universi|Press|Societ|Institut|Muse[uo]|Verlag|Publi|Edit|Minist|Depart|(\w+ ){4}")
_OTHER_SCRIPT = re.compile("[\u0400-\u1cff\u2e80-\ud7ff]")


def listed_pools() -> Pools:
    """Return pools of the journals, publishers and places in the word lists."""
    journals, publishers, places = (
        (WORDS / f"{name}.txt").read_text(encoding="utf-8").splitlines()
        for name in ("journals", "publishers", "places")
    )
    return {
        "listed_journal": [name for name in journals if "." not in name and not name.isupper()],
        "listed_short_journal": [name for name in journals if "." in name],
        "listed_publisher": publishers,
        "listed_place": [place for place in places if "," not in place],
        "listed_full_place": [place for place in places if "," in place],
    }


@lru_cache(maxsize=1)
def dblp_pools(data: Path) -> Pools:
    """Return pools of DBLP's names, titles, venues and series."""
    pools = defaultdict(set)
    people: set[str] = set()
    for number, record in enumerate(read_training_dblp(data)):
        record_type, title = record["type"], record["title"].rstrip(".")
        if record_type == "proceedings":
            # "Topic, 7th Conference on X, City, Country, dates": only the parts that are surely a name are of use.
            for place, part in enumerate(title.split(", ")):
                if _EVENT.search(part) and len(name := _PROCEEDINGS_OF.sub("", part)) > 24 and not _MONTH.search(part):
                    pools["dblp_event"].add(name)
                elif place == 0 and " " in part and not _EVENT.search(part) and not _MONTH.search(part):
                    pools["dblp_topic"].add(part)
        elif record_type in ("book", "phdthesis"):
            if "(" not in title and not re.search(r"Aufl|[Ee]dition|\bed\b|[Vv]ol", title):
                pools["dblp_book"].add(title)
        elif number % 8 == 0 and len(title) > 12:
            pools["dblp_title"].add(title)
            people.update(record["authors"])
        if record_type in ("article", "inproceedings") and record.get("venue"):
            venue = re.sub(r" \(.*", "", record["venue"])
            pools["dblp_journal" if record_type == "article" else "dblp_acronym"].add(venue)
        if record.get("series"):
            pools["dblp_series"].add(record["series"])
    # Lists with repeats, so that a common name is drawn as often as it is met.
    names = [words for words in map(str.split, sorted(people)) if len(words) > 1 and all(map(_is_name, words))]
    return {name: sorted(values) for name, values in pools.items()} | {
        "dblp_surname": [words[-1] for words in names if not words[-1].endswith(".") and not words[-1].isupper()],
        "dblp_given": [words[0] for words in names if not words[0].endswith(".")],
    }


def _is_name(word: str) -> bool:
    return word[0].isupper() and _NAME.fullmatch(word) is not None


def real_pools(rows: Sequence[Row]) -> Pools:
    """Return pools of the field values of labelled citations, without their cue words and outer punctuation."""
    pools = defaultdict(set)
    for row in rows:
        for start, end, label in row["spans"]:
            if label == "author":
                pools["real_surname"].update(_SURNAME.findall(row["text"][start:end]))
    for pool, value, _ in read_values(rows):
        pools[f"real_{pool}"].add(value)
    return {name: sorted(values) for name, values in pools.items() if values}


def read_values(rows: Iterable[Row]) -> Iterator[tuple[str, str, Row]]:
    """Yield each reusable value of labelled citations, after the name of its pool and before its citation."""
    for row in rows:
        labels = {label for _, _, label in row["spans"]}
        for start, end, label in row["spans"]:
            value = row["text"][start:end]
            pool = _pool_of(label, value, labels)
            if pool and (value := _clean_value(value, label)) and is_single_field(value, pool):
                yield pool, value, row


def _pool_of(label: str, value: str, labels: set[str]) -> str | None:
    """Return the name of the pool for a field's value, or None. `labels` are all those of its citation."""
    if label == "title":
        return "title" if "container" in labels else "book"
    if label == "container":
        if _EVENT.search(value):
            return None  # these often hold a place or a date as well
        if labels & {"editor", "publisher"}:
            return "book"
        return "journal" if "volume" in labels and not re.search(r"\d", value) else None
    if label in ("publisher", "location") and not re.search(r"[\d:;]", value.rstrip(":; ")):
        return label
    return None


def _clean_value(value: str, label: str) -> str:
    """Strip a value's cue word and outer punctuation. Return "" if it is too damaged to reuse."""
    value = value.strip(" .,:;\"“”‘’'«»„_*")
    if label == "container":
        value = _CUE.sub("", value)
    unbalanced = any(value.count(left) != value.count(right) for left, right in ("()", "[]", "“”", "«»"))
    unbalanced |= value.count("‘") > value.count("’")
    if len(value) < 3 or value[0] in "([" or unbalanced or value.count('"') % 2:
        return ""
    return "" if _BROKEN.search(value) or _OTHER_SCRIPT.search(value) else value


def is_single_field(value: str, pool: str) -> bool:
    """Say whether a value seems to hold only the field of its pool, and no imprint or locator besides."""
    places, publishers = _read_imprints()
    _, *later_parts = re.split(r"[.,:;] | \(", value.rstrip(")"))
    if pool == "location":
        return not (value in publishers or _IN_IMPRINT.match(value) or _IN_PLACE.search(value))
    if pool == "publisher":
        return not (
            _IN_IMPRINT.match(value) or value in places or any(_starts_with_place(part) for part in later_parts)
        )
    if pool == "journal":
        return True
    return not (_IN_TITLE.search(value) or any(part in publishers or part in places for part in later_parts))


@cache
def _read_imprints() -> tuple[frozenset[str], frozenset[str]]:
    listed = listed_pools()
    return frozenset(listed["listed_place"]), frozenset(listed["listed_publisher"])


def _starts_with_place(text: str) -> bool:
    words = text.split()
    return any(" ".join(words[:count]) in _read_imprints()[0] for count in (1, 2))
