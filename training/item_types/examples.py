"""Gathers the records from which the model of types learns.

Rendered references have true types. Real ones have none, but their fields often leave only one or two possible.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from zlib import crc32

from ecrf.datatypes import Example, Record, Span
from ecrf.kinds.citation.record.build import list_cues, read_drafts
from ecrf.kinds.citation.record.law import LAW_TYPES
from training.citation.conventions import as_example
from training.shared.rendering import Citation
from training.shared.sources import Row

VALUES = Path(__file__).with_name("values.toml")
COPIES = 40  # records for each listed value

# Rendering chooses among these at random, or prints them alike. Listed values teach some of them apart.
_MERGED = {"entry-encyclopedia": "chapter", "article-magazine": "article-newspaper", "speech": "paper-conference"}
# Labels that corpora and taggers use for one another, and how often an example gets the second for the first.
_SWAPS = (("genre", "note", 0.15), ("institution", "publisher", 0.1), ("other", "note", 1.0))
# A reference with no other keys says nothing of where its work appeared.
_BARE_KEYS = frozenset(
    {"type", "citation-number", "author", "title", "issued", "year-suffix", "status", "page", "locator"}
)
# Without one of these keys, a work of these types is printed like a book or a web page.
_MARKING_KEYS = frozenset({"genre", "number", "version"})
_SELDOM_MARKED = ("report", "standard", "post-weblog", "motion_picture")
_IMPRINT = frozenset({"publisher", "publisher-place"})
_DBLP_TYPES = {"article": "article-journal", "inproceedings": "paper-conference", "incollection": "chapter"}
_VOLUME_FACTS = {"editor": [{"family": "Oake"}], "publisher": "", "publisher-place": ""}  # keys that DBLP lacks
_SERIES = ("LNCS", "LNAI", "Lecture Notes in Computer Science")  # of proceedings
_BILL = re.compile(r"\d\w\w Cong\b")
_REPORT_SERIES = frozenset({"", "TR", "TS", "3GPP", "RFC"})
_TREATY = re.compile(r"U\.?N\.?T\.?S|I\.L\.M")


@dataclass(frozen=True, slots=True)
class Typed:
    """What `infer_item_type` is given, and the types that the work may have."""

    record: Record
    cues: tuple[str, ...]
    institution: str
    types: tuple[str, ...]


def type_rendered(citations: Sequence[Citation], random: Random) -> list[Typed]:
    """Return the rendered references with their types, a few of their labels confused as a tagger would."""
    standards = {_find_issuer(each.item) for each in citations if each.item["type"] == "standard"}
    addresses = [each.item["URL"] for each in citations if "URL" in each.item]
    examples = []
    for citation in citations:
        item_type = _refine_type(citation, standards)
        typed = _read(_confuse_labels(citation.example, item_type, random), (item_type,))
        record = typed.record
        if item_type == "motion_picture" and "genre" in record:  # Rendering gives a film the genre of any recording.
            record["genre"] = "Film"
        if item_type == "report" and record.keys() >= {"genre", "number"} and random.random() < 0.25:
            record["issue"] = record.pop("number")  # as corpora tag the "12" of "Working Paper 12"
        if item_type in LAW_TYPES:
            if random.random() < 0.15:
                record["URL"] = random.choice(addresses)
        elif _is_preprint(typed):
            typed = replace(typed, types=("article",))
        elif item_type in _SELDOM_MARKED and not (
            record.keys() & _MARKING_KEYS or {"institution", "code"} & {*typed.cues}
        ):
            typed = replace(typed, types=(_find_plain_type(record),))
        elif _BARE_KEYS.issuperset(record) and not typed.cues:
            typed = replace(typed, types=("document",))
        elif item_type == "paper-conference" and "container-title" not in record and citation.item["type"] == "speech":
            typed = replace(typed, types=("speech",))
        if not record["type"] and citation.item["type"] not in ("broadcast", "song"):
            examples.append(typed)
    return examples


def type_real(rows: Iterable[Row], random: Random) -> Iterator[Typed]:
    """Yield the real references whose fields leave few types possible."""
    for row in rows:
        typed = _read(as_example(row), ())
        record, keys = typed.record, typed.record.keys()
        if record["type"] or typed.institution or keys & _MARKING_KEYS:
            continue
        if _is_preprint(typed):
            yield replace(typed, types=("article",))
        elif "container-title" not in record:
            if "title" in record and (keys & _IMPRINT or not keys & {"volume", "DOI"}):
                may_be_law = "author" not in record or ("literal" in record["author"][0] and not keys & _IMPRINT)
                others = ("software", "dataset") if keys & {"URL", "DOI"} else ()
                yield replace(typed, types=(_find_plain_type(record), *others, *["legislation"] * may_be_law))
        elif keys & {"editor", *_IMPRINT}:
            if "issue" not in record and ("editor" in record or typed.cues):
                # Most are chapters. Saying so of a few keeps the fit from drifting to the other type.
                yield replace(typed, types=("chapter",) if random.random() < 0.08 else ("chapter", "paper-conference"))
        elif {"volume", "page"} <= keys and "journal" in row:  # The publishers' lists keep meetings apart.
            yield replace(typed, types=("article-journal",))
            if random.random() < 0.1:  # as an article is cited before it is printed
                yield _drop_keys(replace(typed, types=("article-journal",)), {"volume", "issue", "page"})
            if not typed.cues and random.random() < 0.02:  # Older styles name a journal's place.
                placed = replace(typed, record=record | {"publisher-place": ""}, types=("article-journal",))
                yield _drop_keys(placed, random.choice((set(), {"volume", "issue"})))


def type_dblp(rows: Iterable[Row], random: Random) -> Iterator[Typed]:
    """Yield DBLP's papers, as styles cite them: with an "In" before some proceedings, and sometimes without numbers."""
    for row in rows:
        if (item_type := _DBLP_TYPES.get(row["type"])) and row.get("venue") and row.get("year"):
            record: Record = {"author": [{"family": "Oake"}], "title": row["title"], "container-title": row["venue"]}
            record["issued"] = {"date-parts": [[row["year"]]]}
            for key, name in (("volume", "volume"), ("issue", "number"), ("page", "pages"), ("publisher", "publisher")):
                if row.get(name) and random.random() < 0.85:
                    record[key] = str(row[name])
            if item_type == "paper-conference" and random.random() < 0.3:
                record["container-title"] += f" {row['year']}"
            if item_type != "article-journal" and random.random() < 0.15:
                record |= {key: value for key, value in _VOLUME_FACTS.items() if random.random() < 0.6}
            if item_type == "paper-conference" and random.random() < 0.2:
                record |= {"collection-title": random.choice(_SERIES), "volume": "1", "publisher": "Springer"}
            has_in = item_type != "article-journal" and random.random() < 0.7
            yield Typed(record, ("in",) if has_in else (), "", ("article" if row["venue"] == "CoRR" else item_type,))


def shorten_books(examples: Iterable[Typed], random: Random) -> Iterator[Typed]:
    """Yield some chapters again with a short book title, which would otherwise pass for the name of a meeting."""
    for typed in examples:
        if typed.types == ("chapter",) and "container-title" in typed.record and random.random() < 0.35:
            words = typed.record["container-title"].split()[-random.randint(1, 2) :]
            dropped = {"editor", *_IMPRINT} if typed.cues and random.random() < 0.5 else set()
            yield _drop_keys(replace(typed, record=typed.record | {"container-title": " ".join(words)}), dropped)


def drop_fields(examples: Iterable[Typed], random: Random) -> Iterator[Typed]:
    """Yield some examples again without their main fields, whose absence must say little, except of law."""
    for typed in examples:
        if typed.types[0] not in LAW_TYPES and random.random() < 0.2:
            yield _drop_keys(typed, {key for key in ("author", "title", "issued", "page") if random.random() < 0.7})


def is_held_out(venue: str) -> bool:
    """Whether the model must not learn from a DBLP venue's papers."""
    return crc32(venue.encode()) % 5 == 0


def type_listed_values(rendered: Iterable[Typed], random: Random) -> Iterator[Typed]:
    """Yield rendered records, each with one value replaced by one of values.toml."""
    by_type = defaultdict(list)
    for typed in rendered:
        by_type[typed.types[0]].append(typed)
    for item_type, table in tomllib.loads(VALUES.read_text(encoding="utf-8")).items():
        hosts = [typed for name in table.pop("like", [item_type]) for typed in by_type[name]]
        for key, values in table.items():
            for value in values.split("|"):
                for host in random.choices(hosts, k=COPIES):
                    text = re.sub("#", lambda _: str(random.randint(1, 2020)), value.strip())
                    text = text.replace("*", host.record.get(key, ""))
                    yield _give_value(host, key, text, item_type, random)


def _give_value(host: Typed, key: str, value: str, item_type: str, random: Random) -> Typed:
    """Return a copy with the value. Half the copies lose most else, so that the value must tell the type by itself."""
    is_stripped = random.random() < 0.5
    if is_stripped:
        spared = {"author", "title", "issued", *random.sample(sorted(host.record), min(2, len(host.record)))}
        host = Typed({name: host.record[name] for name in host.record if name in spared}, (), "", ())
    record = dict(host.record)
    if key == "genre":
        record.pop("genre", None)
        record.pop("note", None)
        key = random.choice(("genre", "genre", "note"))
    elif item_type in LAW_TYPES:  # An act is printed without an author, or under its state.
        for role in ("author", "editor", "translator"):
            record.pop(role, None)
        record |= random.choice(({}, {"author": [{"literal": "Brasil"}]}))
        record |= random.choice(({}, {"URL": ""}))
    elif key == "container-title" and item_type in ("article", "article-journal", "paper-conference"):
        record |= random.choice(({}, {"volume": "1"}))
    return Typed(record | {key: value}, host.cues, host.institution, (item_type,))


def _drop_keys(typed: Typed, keys: set[str]) -> Typed:
    return replace(typed, record={key: value for key, value in typed.record.items() if key not in keys})


def _refine_type(citation: Citation, standards: set[str]) -> str:
    """Return the type to learn. Rendering calls a bill or a treaty legislation, and many a standard a report."""
    item_type: str = citation.item["type"]
    if item_type == "legislation":
        text = citation.example.text
        return "bill" if _BILL.search(text) else "treaty" if _TREATY.search(text) else item_type
    if item_type in ("report", "standard"):
        return "standard" if _find_issuer(citation.item) in standards - _REPORT_SERIES else "report"
    return _MERGED.get(item_type, item_type)


def _is_preprint(typed: Typed) -> bool:
    """Whether an arXiv id is all that a reference says of where its work appeared."""
    record = typed.record
    return "custom" in record and not (typed.institution or record.keys() & {"container-title", "genre", *_IMPRINT})


def _find_plain_type(record: Record) -> str:
    """Return the type of a work with no genre and no number."""
    if "URL" in record and not record.keys() & {"publisher-place", "ISBN", "edition"}:
        return "webpage"
    return "book" if record.keys() & {*_IMPRINT, "editor", "ISBN", "edition", "collection-title"} else "document"


def _find_issuer(item: Record) -> str:
    issuer, space, _ = str(item.get("number", "")).partition(" ")
    return issuer if space else ""


def _confuse_labels(example: Example, item_type: str, random: Random) -> Example:
    swaps = {label: other for label, other, share in _SWAPS if random.random() < share}
    if item_type in ("software", "dataset") and random.random() < 0.2:
        swaps["publisher"] = "container"
    if item_type in ("book", "report", "standard") and random.random() < (0.02 if item_type == "book" else 0.2):
        swaps["publisher"] = "institution"
    spans = [span._replace(label=swaps.get(span.label, span.label)) for span in example.spans]
    if item_type == "legal_case" and spans[0].label == "title" and random.random() < 0.1:
        _, start, end, _ = spans[0]
        if (comma := example.text.find(", ", start, end)) > 0:  # a firm that is taken for an author
            spans[:1] = Span("author", start, comma), Span("title", comma + 2, end)
    return replace(example, spans=tuple(spans))


def _read(example: Example, types: tuple[str, ...]) -> Typed:
    [draft] = read_drafts([(example.text, example.spans)])
    return Typed(draft.record, list_cues(draft), ", ".join(draft.institutions), types)
