"""Libraries of the works that some citations cite, for learning and measuring what a database adds.

A record is either made from its citation's own labels, with noise, or found among records that owe nothing to those.
"""

import re
from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

from rapidfuzz import fuzz

from ecrf.database.search.held import search_texts
from ecrf.database.search.terms import stem_abbreviation
from ecrf.database.store import Store
from ecrf.datatypes import Example, Record
from ecrf.extraction.evidence.parses import is_near_copy
from ecrf.formats.readers.json_item import build_item_record
from ecrf.kinds.citation.record.build import build_record
from ecrf.object_types import Mention
from ecrf.schemas.paper import PAPER
from ecrf.text.folding import fold
from training.shared.evidence import build_store
from training.shared.sources import Row

_CANDIDATES, _MIN_SEARCH_SCORE = 10, 0.6
_MIN_TITLE_CHARACTERS, _MIN_TITLE_SIMILARITY = 15, 90
_SUBTITLE = re.compile(r"(?<=\w{3})(?: ?:|\.| [-–—]) .*")


class Source(NamedTuple):
    """A record that a library may hold."""

    record: Record
    text: str = ""  # the citation from whose labels it was made, if any


def make_source(example: Example) -> Source:
    """Return the record that an example's labels give."""
    return Source(build_record(example.text, example.spans), example.text)


def build_library(records: Iterable[Record]) -> Store:
    """Return an in-memory store into which the records have been imported."""
    return build_store(PAPER, [Mention(record, "library", str(n), False) for n, record in enumerate(records)])


def simulate_record(example: Example, random: Random) -> Record:
    """Return the example's record as a library might hold it: with gaps, other spellings, or as another version."""
    record = {key: value for key, value in build_record(example.text, example.spans).items() if key != "id"}
    if random.random() < 0.15:
        record = {key: record[key] for key in ("title", "author") if key in record}
        record["type"] = random.choice(("article-journal", "paper-conference"))
    record = {key: value for key, value in record.items() if key == "title" or random.random() > 0.1}
    if (words := record.get("container-title", "").split()) and random.random() < 0.5:
        kept = [word for word in words if stem_abbreviation(word.lower())]
        forms = "".join(word[0] for word in kept), " ".join(word[: random.randint(3, 6)] for word in kept)
        record["container-title"] = random.choice(forms) or words[0]
    if len(words := record.get("title", "").split()) > 3 and random.random() < 0.2:
        index = random.choice((0, -1, random.randrange(len(words))))
        words[index] = random.choice(("", words[index][:-1], f"{words[index]} {random.choice(words)}"))
        record["title"] = " ".join(words)
    return record


def vary_record(record: Record, other: Record, random: Random) -> Record:
    """Return a record that may differ from its citation as a catalogue's does, taking values from another work's.

    It may have another subtitle or none, a shorter name for its venue or publisher, or values that are not printed.
    Or it may be that of the volume which contains the work.
    """
    varied = dict(record)
    if "container-title" in record and record.keys() & {"editor", "publisher"} and random.random() < 0.1:
        whole = {key: record[key] for key in ("editor", "issued", "publisher", "publisher-place") if key in record}
        return whole | {"type": "book", "title": record["container-title"]}
    if "title" in record and (draw := random.random()) < 0.25:
        subtitle = f": {other.get('title', '')[:40]}" if draw < 0.07 else ""
        varied["title"] = _SUBTITLE.sub("", record["title"]) + subtitle
    for key in ("container-title", "publisher", "publisher-place"):
        if len(words := record.get(key, "").split()) > 1 and random.random() < 0.1:
            cut = random.randrange(1, len(words))
            varied[key] = " ".join(random.choice((words[:cut], words[cut:])))
    for key in ("container-title", "publisher", "publisher-place", "volume", "issue", "page", "editor"):
        if key in other and random.random() < (0.03 if key in record else 0.1 if key == "container-title" else 0.3):
            varied[key] = other[key]
    return varied


def find_dblp_sources(texts: Sequence[str], dblp: Sequence[Row]) -> list[Source]:
    """Return those of DBLP's records whose titles resemble a part of some text. Converting them all would be slow."""
    all_hits = search_texts([fold(row["title"]) for row in dblp], list(map(fold, texts)), _CANDIDATES)
    close = {index for hits in all_hits for index, score in hits if score >= _MIN_SEARCH_SCORE}
    return [Source(build_item_record(dblp[index])) for index in sorted(close)]


def find_independent_records(texts: Sequence[str], sources: Sequence[Source]) -> list[Record | None]:
    """Find each citation's work among the sources, without the citation's labels and not in a near copy of it.

    The citation must print the record's title, or nearly, and its first author's family name.
    """
    titles, folded = [fold(source.record.get("title", "")) for source in sources], list(map(fold, texts))

    def describes(index: int, text: str, words: str) -> bool:
        record, title = sources[index].record, titles[index]
        family = fold(record["author"][0].get("family", "")) if record.get("author") else ""
        return (
            len(title) >= _MIN_TITLE_CHARACTERS
            and bool(family)
            and f" {family} " in f" {words} "
            and fuzz.partial_ratio(title, words) >= _MIN_TITLE_SIMILARITY
            and not is_near_copy(text, sources[index].text)
        )

    def choose(hits: list[tuple[int, float]], text: str, words: str) -> Record | None:
        """Of several versions, take one whose year the citation prints."""
        records = [sources[index].record for index, _ in sorted(hits) if describes(index, text, words)]
        return max(records, key=lambda record: _read_year(record) in words, default=None)

    return list(map(choose, search_texts(titles, folded, _CANDIDATES), texts, folded))


def _read_year(record: Record) -> str:
    return str(record.get("issued", {}).get("date-parts", [["undated"]])[0][0])
